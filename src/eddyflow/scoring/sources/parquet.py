"""Parquet files, whose parts are runs of row groups."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from eddyflow.scoring.sources.source import CHUNK_BYTES, Chunk, Source, rows_per_chunk

_PART_BYTES = 4 * CHUNK_BYTES


class ParquetSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with pq.ParquetFile(self.path) as file:
            self.schema, self._metadata = file.schema_arrow, file.metadata
        self._parts: list[tuple[int, list[int]]] = []  # the rows before each, and its row groups
        rows, size = 0, _PART_BYTES
        for index in range(self._metadata.num_row_groups):
            if size >= _PART_BYTES:
                self._parts.append((rows, []))
                size = 0
            self._parts[-1][1].append(index)
            rows, size = rows + self._metadata.row_group(index).num_rows, size + self._size(index)
        self.rows, self.parts = rows, len(self._parts)

    def _size(self, index: int) -> int:
        """About how large a row group is in memory, where repeated values take far more room than in the file."""
        group = self._metadata.row_group(index)
        return max(group.total_byte_size, 4 * sum(group.column(k).num_values for k in range(group.num_columns)))

    def _read(self, part: int) -> Iterator[Chunk]:
        done, groups = self._parts[part]
        widest = max(self._size(index) / max(1, self._metadata.row_group(index).num_rows) for index in groups)
        # Without a buffer size, Arrow would hold each column of a row group whole, however large it is.
        with pq.ParquetFile(
            self.path, metadata=self._metadata, buffer_size=1 << 18, pre_buffer=False, page_checksum_verification=True
        ) as file:
            for batch in file.iter_batches(rows_per_chunk(widest), groups):
                yield Chunk(batch, range(done + 1, (done := done + batch.num_rows) + 1))
