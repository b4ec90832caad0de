"""Reading the features of a whole batch of tf.Example messages in a few calls of protobuf.

Protobuf merges messages that are laid end to end: it appends their repeated fields. So a batch is joined, with a mark
between its members, and parsed once under a schema that keeps every value in one list. The marks say where each
member's values end. They are random, so that data cannot hold them.
"""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from google.protobuf.message import DecodeError

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import schema
from eddyflow.ops.text import bulk

_MERGED = schema.message_classes(
    """merged
    message Entries = 1 keys bytes[], 2 values bytes[]
    message Map = 1 entries Entries
    message Example = 1 features Map
    message SequenceExample = 1 features Map, 2 feature_lists Map
    message Strings = 1 value bytes[]
    message FloatBits = 1 value fixed32[]
    message Integers = 1 value int64[]
    message Feature = 1 string Strings, 2 float32 FloatBits, 3 int64 Integers"""
)
_MARK = secrets.token_bytes(8)
_MARK_VALUES: dict[DType, np.ndarray] = {
    dtypes.string: bulk.vector([_MARK]),
    dtypes.float32: np.frombuffer(_MARK, np.uint32),
    dtypes.int64: np.frombuffer(_MARK, np.int64),
}
_FEATURE_MARKS = {
    dtype: _MERGED["Feature"](**{dtype.name: {"value": values.tolist()}}).SerializeToString()
    for dtype, values in _MARK_VALUES.items()
}
_MARKED_MAP = {"entries": {"keys": [_MARK], "values": [b""]}}
_EXAMPLE_MARK = _MERGED["SequenceExample"](features=_MARKED_MAP, feature_lists=_MARKED_MAP).SerializeToString()


class Column(NamedTuple):
    """One feature across a batch: all its values, how many each member has, and whether it has the feature at all."""

    values: np.ndarray
    counts: np.ndarray
    present: np.ndarray


class Entries:
    """The entries of one map field across a batch."""

    def __init__(self, merged: Any, size: int) -> None:
        self.keys, self.values, self.size = merged.entries.keys[:], merged.entries.values[:], size
        if len(self.keys) != len(self.values) or self.keys.count(_MARK) != size:
            raise DecodeError("an entry is incomplete")

    def select(self, keys: Sequence[bytes]) -> np.ndarray:
        """A matrix of the serialized value of each key in each member, with None where there is none."""
        numbers = {key: number for number, key in enumerate([*keys, _MARK])}
        found = np.fromiter(map(numbers.get, self.keys, repeat(-1)), np.intp, len(self.keys))
        marks = found == len(keys)
        # The last two rows take the marks and the entries that nobody asked for. Of a repeated key the last holds.
        table = np.empty((len(keys) + 2, self.size), object)
        table[found, marks.cumsum() - marks] = bulk.vector(self.values)
        return table[[numbers[key] for key in keys]]


def read_batch(records: list[bytes], kind: str) -> list[Entries]:
    """The entries of each map of some serialized messages, whose `kind` is Example or SequenceExample."""

    def merge(records: list[bytes]) -> list[Entries]:
        merged = _MERGED[kind].FromString(_EXAMPLE_MARK.join([*records, b""]))
        return [Entries(getattr(merged, field.name), len(records)) for field in merged.DESCRIPTOR.fields]

    with suppress(DecodeError):
        return merge(records)
    # Either a record is broken, or it leaves out an empty key or value, which writing it again puts in.
    rewritten = []
    for number, record in enumerate(records):
        try:
            rewritten.append(getattr(schema, kind).FromString(record).SerializeToString())
        except DecodeError:
            raise errors.InvalidArgumentError(
                f"record {number} is not a serialized tf.{kind}: it starts with {record[:40]!r}"
            ) from None
    return merge(rewritten)


def read_steps(feature_list: bytes | None) -> list[bytes]:
    """The serialized features of a FeatureList."""
    try:
        return _MERGED["Strings"].FromString(feature_list or b"").value[:]
    except DecodeError:
        raise errors.InvalidArgumentError("a feature list is malformed") from None


def _read_values(features: list[bytes], dtype: DType) -> tuple[np.ndarray, np.ndarray]:
    """The values of some serialized features, and the number in each."""
    merged = _MERGED["Feature"].FromString(_FEATURE_MARKS[dtype].join([*features, b""]))
    for field, _ in merged.ListFields():
        if field.name != dtype.name:
            raise DecodeError(f"it holds {field.name}")
    mark, listed = _MARK_VALUES[dtype], getattr(merged, dtype.name).value
    values = bulk.vector(listed[:]) if dtype is dtypes.string else np.array(listed, mark.dtype)
    ends = np.flatnonzero(values == mark[-1:])
    if len(mark) == 2:
        ends = ends[values[ends - 1] == mark[0]]
    if len(ends) != len(features):
        raise DecodeError("it is cut short")
    kept = np.ones(len(values), bool)
    kept[ends] = kept[ends - len(mark) + 1] = False
    counts = ends + 1 - len(mark)
    counts[1:] -= ends[:-1] + 1
    return values[kept].view(dtype.numpy), counts


def read_columns(features: np.ndarray, keys: Sequence[bytes], types: Sequence[DType]) -> list[Column]:
    """A column for each row of a matrix of serialized features. A feature with no list in it counts as absent."""
    present = features.astype(bool)
    columns: dict[int, Column] = {}
    for dtype in dict.fromkeys(types):
        chosen = [number for number, each in enumerate(types) if each is dtype]
        given = present[chosen]
        try:
            values, found = _read_values(features[chosen][given].tolist(), dtype)
        except DecodeError as error:
            if len(chosen) > 1:  # find the one at fault
                for number in chosen:
                    read_columns(features[number, None], [keys[number]], [dtype])
            raise errors.InvalidArgumentError(f"cannot read {dtype} from {keys[chosen[0]]!r}: {error}") from None
        counts, start = np.zeros(given.shape, np.int64), 0
        counts[given] = found
        for number, row, total in zip(chosen, counts, counts.sum(1).tolist(), strict=True):
            columns[number] = Column(values[start : start + total], row, present[number])
            start += total
    return [columns[number] for number in range(len(types))]
