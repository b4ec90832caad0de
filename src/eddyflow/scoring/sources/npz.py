"""NumPy's .npz archives: each array is a column, read a stretch of its first axis at a time."""

from __future__ import annotations

import math
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy

from eddyflow import errors
from eddyflow.scoring.columns import to_column
from eddyflow.scoring.sources.source import Chunk, Source, rows_per_chunk


class _Member:
    """An array whose rows are taken in order."""

    def __init__(self, file: IO[bytes]) -> None:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        self.shape, self._by_columns, self.dtype = read_header(file)
        self.row_bytes = math.prod(self.shape[1:]) * self.dtype.itemsize
        self._file, self._rest = file, np.empty((0, *self.shape[1:]), self.dtype)

    def take(self, count: int) -> pa.Array:
        if count and not len(self._rest):
            # The rows of an array in Fortran's order are scattered over the file, so it is read whole.
            rows = self.shape[0] if self._by_columns else count
            flat = np.frombuffer(self._file.read(rows * self.row_bytes), self.dtype)
            self._rest = flat.reshape((rows, *self.shape[1:]), order="F" if self._by_columns else "C")
        array, self._rest = self._rest[:count], self._rest[count:]
        array = array.astype(self.dtype.newbyteorder("="), copy=False)
        return pa.array(array) if self.dtype.kind in "mM" else to_column(array, self.shape[1:], as_text=False)


class NpzSource(Source):
    rows: int

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with self._members() as members:
            for name, member in members.items():
                if member.dtype.kind in "OVc" or not member.shape:
                    kind = "pickled objects, which are unsafe to read" if member.dtype.hasobject else member.dtype
                    problem = f"holds {kind}" if member.shape else "is a scalar"
                    raise errors.InvalidArgumentError(f"'{self.name}': the array {name!r} {problem}, and is no column")
            lengths = {name: member.shape[0] for name, member in members.items()}
            if len(set(lengths.values())) > 1:
                raise errors.InvalidArgumentError(f"'{self.name}': the arrays differ in length: {lengths}")
            self.rows = max(lengths.values(), default=0)
            self.schema = pa.schema({name: member.take(0).type for name, member in members.items()})

    @contextmanager
    def _members(self) -> Iterator[dict[str, _Member]]:
        with zipfile.ZipFile(self.path) as archive, ExitStack() as stack:
            opened = ((name, stack.enter_context(archive.open(name))) for name in archive.namelist())
            yield {name.removesuffix(".npy"): _Member(file) for name, file in opened}

    def _read(self, part: int) -> Iterator[Chunk]:
        with self._members() as members:
            size = rows_per_chunk(sum(member.row_bytes for member in members.values()))
            for start in range(0, self.rows, size):
                numbers = range(start + 1, min(start + size, self.rows) + 1)
                yield Chunk(pa.record_batch([m.take(len(numbers)) for m in members.values()], self.schema), numbers)
