"""How parsed features become dense, sparse and ragged tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Dim, Shape, Tensor
from eddyflow.ops.parsing import wire
from eddyflow.ops.ragged import rows
from eddyflow.ops.text import bulk

Output = tuple[DType, Sequence[Dim | None]]


@dataclass
class Layout:
    """The features that an op reads from one map of a message. Their keys come apart: sparse, dense, then ragged."""

    sparse_types: Sequence[DType]
    dense_types: Sequence[DType]
    dense_shapes: Sequence[PartialShape]
    ragged_types: Sequence[DType] = ()
    split_types: Sequence[DType] = ()

    def __post_init__(self) -> None:
        matched = len(self.dense_shapes) == len(self.dense_types) and len(self.split_types) == len(self.ragged_types)
        ir.check(matched, "each dense feature needs one shape, and each ragged feature one type of splits")
        self.shapes = [shape for shape in self.dense_shapes if shape is not None and None not in shape[1:]]
        ir.check(len(self.shapes) == len(self.dense_shapes), "only the first dimension of a feature can be unknown")
        self.types = [*self.sparse_types, *self.dense_types, *self.ragged_types]

    def check_keys(self, sparse: Tensor, dense: Tensor, ragged: Tensor) -> None:
        """Check that there is a key for each feature."""
        for keys, types in ((sparse, self.sparse_types), (dense, self.dense_types), (ragged, self.ragged_types)):
            ir.same_dim(keys.size, len(types), "expected {} keys, but got {}", len(types), keys.size)

    def by_kind(self, items: list) -> tuple[list, list, list]:
        """One item for each feature, parted into sparse, dense and ragged."""
        first, second = len(self.sparse_types), len(self.sparse_types) + len(self.dense_types)
        return items[:first], items[first:second], items[second:]

    def sparse_outputs(self, rank: int) -> list[list[Output]]:
        """The indices, values and shapes of the sparse features."""
        return [
            [(dtypes.int64, [None, rank]) for _ in self.sparse_types],
            [(dtype, [None]) for dtype in self.sparse_types],
            [(dtypes.int64, [rank]) for _ in self.sparse_types],
        ]


def _sparse(values: Sequence[np.ndarray], levels: Sequence[list[np.ndarray]], batched: bool) -> list[np.ndarray]:
    indices, shapes, first = [], [], 0 if batched else 1
    known: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}  # most features have the same counts: one in each record
    for counts in levels:
        if (key := b"".join(level.tobytes() for level in counts)) not in known:
            known[key] = rows.to_sparse(counts)
        positions, shape = known[key]
        indices.append(positions[:, first:])
        shapes.append(shape[first:])
    return [*indices, *values, *shapes]


def _refuse(key: bytes, wrong: np.ndarray, problem: str, place: str = "record") -> None:
    if wrong.any():
        raise errors.InvalidArgumentError(f"the feature {key!r} of {place} {wrong.argmax()} {problem}")


def _dense(key: bytes, column: wire.Column, shape: tuple, default: np.ndarray) -> np.ndarray:
    values, counts, present = column
    if shape[:1] == (None,):
        size = max(math.prod(shape[1:]), 1)
        _refuse(key, counts % size != 0, f"does not hold a multiple of {size} values")
        filled = rows.padded(values, counts, default.reshape(()))
        return filled.reshape(len(counts), filled.shape[1] // size, *shape[1:])
    size = math.prod(shape)
    if (other := counts != size).any():
        _refuse(key, other & present, f"does not hold the {size} values of shape {list(shape)}")
        if not default.size:
            _refuse(key, other, "is missing, and has no default")
        filled = np.empty((len(counts), size), values.dtype)
        filled[other], filled[present] = default.ravel(), values.reshape(-1, size)
        values = filled
    return values.reshape(len(counts), *shape)


class Features(Layout):
    """The features of an Example, or the context of a SequenceExample."""

    def check_defaults(self, defaults: Sequence[Tensor]) -> None:
        """A feature of unknown length needs a value to pad with; any other a whole default, or an empty one."""
        for default, shape in zip(defaults, self.shapes, strict=True):
            if shape[:1] == (None,):
                ir.same_dim(default.size, 1, "padding must be one value, but has shape {}", default.shape)
            else:
                same = default.rank == len(shape) and ir.dims.every(map(ir.dims.equal, default.shape, shape))  # type: ignore[arg-type]
                fits = ir.dims.some([ir.dims.equal(default.size, 0), same])
                ir.check(fits, "a feature of shape {} cannot have a default of shape {}", shape, default.shape)

    def outputs(self, batch: Shape) -> list[list[Output]]:
        """Sparse indices, values and shapes; dense values; ragged values and splits."""
        return [
            *self.sparse_outputs(len(batch) + 1),
            [(dtype, [*batch, *shape]) for dtype, shape in zip(self.dense_types, self.shapes, strict=True)],
            [(dtype, [None]) for dtype in self.ragged_types],
            [(dtype, [ir.dims.product(batch) + 1]) for dtype in self.split_types],
        ]

    def read(
        self, entries: wire.Entries, keys: list[bytes], defaults: Sequence[np.ndarray], batched: bool
    ) -> list[np.ndarray]:
        """The arrays that `outputs` describes."""
        sparse, dense, ragged = self.by_kind(wire.read_columns(entries.select(keys), keys, self.types))
        filled = map(_dense, self.by_kind(keys)[1], dense, self.shapes, defaults)
        return [
            *_sparse([column.values for column in sparse], [[column.counts] for column in sparse], batched),
            *(array if batched else array[0, ...] for array in filled),
            *(column.values for column in ragged),
            *(rows.splits_of(column.counts) for column in ragged),
        ]


class FeatureLists(Layout):
    """The features of a SequenceExample that have a value at each step."""

    def outputs(self, batch: Shape) -> list[list[Output]]:
        """Sparse indices, values and shapes; dense values and lengths; ragged values, outer and inner splits."""
        ir.check(all(None not in shape for shape in self.shapes), "the shape of one step must be known")
        return [
            *self.sparse_outputs(len(batch) + 2),
            [(dtype, [*batch, None, *shape]) for dtype, shape in zip(self.dense_types, self.shapes, strict=True)],
            [(dtypes.int64, batch) for _ in self.dense_types],
            [(dtype, [None]) for dtype in self.ragged_types],
            [(dtype, [ir.dims.product(batch) + 1]) for dtype in self.split_types],
            [(dtype, [None]) for dtype in self.split_types],
        ]

    def read(self, entries: wire.Entries, keys: list[bytes], optional: list[bool], batched: bool) -> list[np.ndarray]:
        """The arrays that `outputs` describes. A dense feature that is `optional` has no steps where it is missing."""
        read = []
        for key, dtype, lists in zip(keys, self.types, entries.select(keys), strict=True):
            steps = list(map(wire.read_steps, lists))
            [column] = wire.read_columns(bulk.vector(chain.from_iterable(steps))[None], [key], [dtype])
            read.append((key, column, bulk.lengths(steps), np.equal(lists, np.array(None))))
        sparse, dense, ragged = self.by_kind(read)
        filled, lengths = [], []
        for (key, column, counts, missing), shape, may_lack in zip(dense, self.shapes, optional, strict=True):
            _refuse(key, missing & (not may_lack), "is missing, which allow_missing would permit")
            size = math.prod(shape)  # type: ignore[arg-type]
            _refuse(key, column.counts != size, f"does not hold the {size} values of shape {list(shape)}", "step")
            values = column.values.reshape(len(column.counts), *shape)
            filled.append(rows.padded(values, counts, b"" if values.dtype == object else 0))
            lengths.append(counts)
        levels = [[counts, column.counts] for _, column, counts, _ in sparse]
        return [
            *_sparse([column.values for _, column, *_ in sparse], levels, batched),
            *(array if batched else array[0, ...] for array in (*filled, *lengths)),
            *(column.values for _, column, *_ in ragged),
            *(rows.splits_of(counts) for _, _, counts, _ in ragged),
            *(rows.splits_of(column.counts) for _, column, *_ in ragged),
        ]
