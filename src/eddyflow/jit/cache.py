"""The disk cache of compiled code. It holds code that will be run, so it is private and checksummed.

Whatever goes wrong with it costs only time.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import llvmlite
import numpy as np
import platformdirs

from eddyflow import limits
from eddyflow.formats.files import temporary_beside

_SUFFIX = ".code"
_WRITES_BETWEEN_TRIMS = 64
_ABOVE_THE_COMPILER = ("builder", "cli", "export", "gradients", "scoring", "serving", "tools", "training")


@cache
def _compiler() -> str:
    """What tells this compiler from any other. Times and sizes would not: many installers give every file one time."""
    digest, package = hashlib.sha256(), os.path.dirname(os.path.dirname(__file__))
    for place, folders, names in os.walk(package):
        folders[:] = sorted({*folders} - {"__pycache__", *(_ABOVE_THE_COMPILER if place == package else ())})
        for name in sorted(names):
            with contextlib.suppress(OSError), open(os.path.join(place, name), "rb", buffering=0) as file:
                digest.update(os.fsencode(name) + b"\0" + file.read())
    return repr((sys.version, llvmlite.__version__, np.__version__, digest.hexdigest()))


def key(*parts: object) -> str:
    """The name of the entry for these inputs to this compiler."""
    return hashlib.sha256(repr((_compiler(), parts)).encode()).hexdigest()


def folder() -> Path:
    return Path(os.environ.get("EDDYFLOW_CACHE") or platformdirs.user_cache_dir("eddyflow"))


def _is_private(status: os.stat_result) -> bool:
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def read(name: str) -> bytes | None:
    """An entry, if it is there, whole, and could have been written by nobody else."""
    path = folder() / (name + _SUFFIX)
    try:
        with path.open("rb") as file:
            checksum, content = file.read(32), file.read()
            if not _is_private(os.fstat(file.fileno())) or checksum != _checksum(name, content):
                return None
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content


_written = [0, 0]  # entries and bytes since the last trim


def write(name: str, content: bytes) -> None:
    path = folder() / (name + _SUFFIX)
    temporary = temporary_beside(path)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(_checksum(name, content) + content)
        temporary.replace(path)
        _written[:] = _written[0] + 1, _written[1] + len(content)
        if _written[0] % _WRITES_BETWEEN_TRIMS == 1 or _written[1] > limits.cache_bytes // 16:
            _written[1] = 0
            _trim(path.parent)
    except OSError:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _trim(place: Path) -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    entries = [(entry.stat(), entry.path) for entry in os.scandir(place) if entry.name.endswith(_SUFFIX)]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        if (total := total + status.st_size) > limits.cache_bytes:
            os.unlink(path)
