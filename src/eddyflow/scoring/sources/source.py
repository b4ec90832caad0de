"""What every format provides."""

from __future__ import annotations

import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from eddyflow import errors
from eddyflow.formats import files

CHUNK_BYTES, CHUNK_ROWS = 8 << 20, 65536


class Chunk(NamedTuple):
    """Some rows, and the number by which a message names each."""

    batch: pa.RecordBatch
    numbers: Sequence[int]


class Source(ABC):
    """A file of rows. It holds nothing open, so it can be sent to a worker."""

    schema: pa.Schema
    rows: int | None = None  # for the progress bar; it may be an estimate
    parts = 1  # how many stretches of the file can be read apart
    decimal = "."

    def __init__(self, path: Path) -> None:
        self.name, self.path = str(path), path.absolute()
        self.notes: list[str] = []

    def read(self, part: int) -> Iterator[Chunk]:
        """The rows of one part, in order."""
        with reading(self.name):
            yield from self._read(part)

    @abstractmethod
    def _read(self, part: int) -> Iterator[Chunk]: ...

    def place(self, number: int) -> str:
        """Where a row is, for a message."""
        return f"'{self.name}', row {number}"

    def open(self) -> pa.NativeFile:
        """The file's bytes, decompressed if its suffix says so."""
        return pa.input_stream(str(self.path))


def rows_per_chunk(row_bytes: float) -> int:
    return max(1, min(CHUNK_ROWS, int(CHUNK_BYTES / max(row_bytes, 1))))


@contextmanager
def reading(path: files.PathLike) -> Iterator[None]:
    """Turn the failures of the libraries that decode files into Eddyflow's errors."""
    with files.reporting("read", path):
        try:
            yield
        except (pa.ArrowException, zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise errors.DataLossError(f"cannot read '{path}': {error}") from None
