"""Reading and writing files: failures become Eddyflow's errors, and a write is whole or absent."""

from __future__ import annotations

import errno
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from eddyflow import errors, limits

PathLike = str | os.PathLike[str]

_WRITING = threading.RLock()
_ERROR_CLASSES: dict[int | None, type[errors.Error]] = {
    errno.ENOENT: errors.NotFoundError,
    errno.ENOTDIR: errors.NotFoundError,
    errno.EEXIST: errors.AlreadyExistsError,
    errno.EACCES: errors.PermissionDeniedError,
    errno.EPERM: errors.PermissionDeniedError,
    errno.EROFS: errors.PermissionDeniedError,
    errno.ENOSPC: errors.ResourceExhaustedError,
    errno.EDQUOT: errors.ResourceExhaustedError,
    errno.EFBIG: errors.ResourceExhaustedError,
    errno.EMFILE: errors.ResourceExhaustedError,
    errno.EISDIR: errors.FailedPreconditionError,
    errno.ENAMETOOLONG: errors.InvalidArgumentError,
}
# Files that are given by mistake: where the mark stands, the mark, and what to say.
_FOREIGN_MARKS = [
    (0, b"version https://git-lfs", "a Git LFS pointer; fetch the file itself with `git lfs pull`"),
    (0, b"\x89HDF\r\n", "an HDF5 file, as Keras writes; export a SavedModel with Keras's `model.export()`"),
    (0, b"PK\x03\x04", "a zip archive; unpack it or, if it is a Keras model, export it with `model.export()`"),
    (0, b"\x1f\x8b", "a gzip archive; unpack it first"),
    (4, b"TFL3", "a TFLite model; use the graph or SavedModel that it was converted from"),
    (0, b"\x93NUMPY", "a NumPy array"),
    (0, b"<!DOCTYPE html", "a web page; the download may have failed"),
    (0, b"<html", "a web page; the download may have failed"),
]


@contextmanager
def reporting(verb: str, path: PathLike) -> Iterator[None]:
    """Turn the system's errors into Eddyflow's."""
    try:
        with limits.memory_for(f"'{path}'"):
            yield
    except OSError as error:
        error_class = _ERROR_CLASSES.get(error.errno, errors.UnknownError)
        raise error_class(f"cannot {verb} '{path}': {error.strerror or error}") from error


def resolve(path: PathLike) -> Path:
    """An absolute path with no link in it."""
    if "\0" in os.fspath(path):
        raise errors.InvalidArgumentError(f"{os.fspath(path)!r} is not a path")
    resolved = os.path.realpath(path)
    # At a circle of links `realpath` gives up, and leaves those after it as they are.
    if os.path.realpath(resolved) != resolved:
        raise errors.InvalidArgumentError(f"the links in '{path}' go round in a circle")
    return Path(resolved)


def folders_of(path: Path) -> list[Path]:
    """The folder of a file and, since a cache of downloads is made of links, the one in which it really lies."""
    return [path.parent, resolve(path).parent]


def lies_in(resolved: Path, roots: Iterable[Path]) -> bool:
    """Whether a resolved path is one of `roots`, or inside one."""
    return any(resolved.is_relative_to(resolve(root)) for root in roots)


def foreign_kind(data: bytes) -> str | None:
    """What a file that begins with `data` is, where it is plainly none of TensorFlow's."""
    if not data:
        return "empty"
    return next((kind for offset, mark, kind in _FOREIGN_MARKS if data.startswith(mark, offset)), None)


def temporary_beside(path: Path) -> Path:
    """An unused name in the same folder, from which a rename to `path` is atomic."""
    return path.with_name(f".eddyflow-{os.urandom(8).hex()}.tmp")


@contextmanager
def durable(path: Path) -> Iterator[BinaryIO]:
    """A new file whose contents are on the disk when the block ends."""
    with open(path, "xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Put a folder's renames on the disk, so that they keep their order through a power cut."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Take turns with other writers into a folder: threads and, where the system can, processes. Says if it can."""
    if sys.platform == "win32":
        with _WRITING:
            yield False
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        alone = False
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            alone = True
        yield alone
    finally:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # closing would not do, had a child process been forked meanwhile
        os.close(descriptor)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write, with its folder made. Whatever happens, `path` holds the old contents or the new."""
    target = Path(os.path.realpath(path))
    with reporting("write", path):
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = temporary_beside(target)
        try:
            with durable(temporary) as file:
                if target.is_file():  # what is private stays so while it is written
                    temporary.chmod(target.stat().st_mode & 0o777)
                yield file
            replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)


def write_atomically(path: PathLike, data: bytes) -> None:
    """`replacing`, for contents that are at hand."""
    with replacing(path) as file:
        file.write(data)


def replace(source: Path, target: Path) -> None:
    """Rename a file over `target`, keeping the permissions that `target` had."""
    if target.is_file():
        source.chmod(target.stat().st_mode & 0o777)
    os.replace(source, target)
    sync_folder(target.parent)
