"""Writing a folder so that it appears whole, or not at all."""

from __future__ import annotations

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eddyflow.formats import files

_CURRENT_FOLDER, _RENAME_EXCHANGE = -100, 2


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `target` when the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{target.name[:50]}.staging-"
    staging = target.with_name(prefix + os.urandom(8).hex())
    with files.locked(target.parent) as alone:
        for entry in target.parent.iterdir() if alone else ():
            if entry.name.startswith(prefix):  # a killed process left it
                shutil.rmtree(entry, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            files.sync_folder(staging)
            if target.exists():
                shutil.copymode(target, staging)
                _exchange(staging, target)
            else:
                staging.rename(target)
            files.sync_folder(target.parent)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _exchange(a: Path, b: Path) -> None:
    """Swap two folders: in one step where the file system can, and otherwise with both whole at every moment."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if swap and not swap(_CURRENT_FOLDER, os.fsencode(a), _CURRENT_FOLDER, os.fsencode(b), _RENAME_EXCHANGE):
        return
    aside = b.rename(files.temporary_beside(b))
    try:
        a.rename(b)
    except BaseException:
        aside.rename(b)
        raise
    aside.rename(a)
