"""TFRecord files. The features of their tf.Examples are columns, beside one that holds the records as they are."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
from google.protobuf.message import DecodeError

from eddyflow import errors
from eddyflow.formats import schema
from eddyflow.formats.table import checksum
from eddyflow.scoring.matching import RECORD
from eddyflow.scoring.sources.source import CHUNK_BYTES, CHUNK_ROWS, Chunk, Source

_TYPES = {"bytes_list": pa.binary(), "float_list": pa.float32(), "int64_list": pa.int64()}
_HEAD, _TAIL = struct.Struct("<QI"), struct.Struct("<I")


class TfRecordSource(Source):
    def __init__(self, path: Path) -> None:
        """A first pass finds the features, since any record may bring a new one."""
        super().__init__(path)
        kinds: dict[str, str] = {}
        lists, binary = set(), set()
        for self.rows, record in enumerate(self._records(), 1):  # noqa: B020
            for name, (kind, values) in _features(record).items():
                if kinds.setdefault(name, kind) != kind:
                    raise errors.InvalidArgumentError(
                        f"{self.place(self.rows)}: the feature {name!r} is a {kind}, but was a {kinds[name]} before"
                    )
                if len(values) != 1:
                    lists.add(name)
                if kind == "bytes_list" and name not in binary and not all(map(_is_text, values)):
                    binary.add(name)
        types = {n: pa.string() if k == "bytes_list" and n not in binary else _TYPES[k] for n, k in kinds.items()}
        fields = [(name, pa.list_(types[name]) if name in lists else types[name]) for name in sorted(types)]
        self.schema = pa.schema([*fields, (RECORD, pa.binary())] if self.rows else [])

    def _records(self) -> Iterator[bytes]:
        with io.BufferedReader(self.open()) as file:
            for number in count(1):
                if not (head := file.read(_HEAD.size)):
                    return
                if len(head) == _HEAD.size and checksum(head[:8]) == _HEAD.unpack(head)[1]:
                    record = file.read(min(_HEAD.unpack(head)[0], 1 << 31))
                    if file.read(_TAIL.size) == _TAIL.pack(checksum(record)):
                        yield record
                        continue
                hint = "; the name of a compressed file must end in .gz" if number == 1 else ""
                raise errors.DataLossError(f"{self.place(number)}: the record is damaged or cut short{hint}")

    def _read(self, part: int) -> Iterator[Chunk]:
        records: list[bytes] = []
        size = 0
        for number, record in enumerate(self._records(), 1):
            records.append(record)
            size += len(record)
            if size >= CHUNK_BYTES // 4 or len(records) == CHUNK_ROWS // 4 or number == self.rows:
                yield Chunk(self._batch(records), range(number - len(records) + 1, number + 1))
                records, size = [], 0

    def _batch(self, records: list[bytes]) -> pa.RecordBatch:
        lists = {field.name for field in self.schema if pa.types.is_list(field.type)}
        rows = [
            {name: values if name in lists else values[0] for name, (_, values) in _features(record).items()}
            | {RECORD: record}
            for record in records
        ]
        return pa.RecordBatch.from_pylist(rows, self.schema)


def _features(record: bytes) -> dict[str, tuple[str, list[Any]]]:
    """The kind and the values of each feature. A record that is no Example has none, but a model may still read it."""
    try:
        features = schema.Example.FromString(record).features.feature
    except DecodeError:
        return {}
    kinds = ((name, feature, feature.WhichOneof("kind")) for name, feature in features.items())
    return {name: (kind, [*getattr(feature, kind).value]) for name, feature, kind in kinds if kind}


def _is_text(value: bytes) -> bool:
    return value.decode(errors="ignore").encode() == value
