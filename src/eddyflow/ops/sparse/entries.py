"""A checked sparse tensor, and the ordering and grouping of coordinates that the sparse ops are built on."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Shape, Tensor, dims
from eddyflow.ops.array.arguments import require_rank, vector
from eddyflow.ops.array.coordinates import locate_nd


@dataclass(frozen=True)
class Sparse:
    """The entries of a sparse tensor. They need not be in order, distinct or within `shape`."""

    indices: Tensor
    values: Tensor
    shape: Shape

    @staticmethod
    def of(indices: Tensor, values: Tensor, shape: Tensor) -> Sparse:
        """From an op's three inputs, whose shapes must agree."""
        indices, dense = checked_indices(indices, shape)
        require_rank(values, 1, "the values of a sparse tensor")
        count = ir.same_dim(
            indices.shape[0], values.size, "there are {} indices for {} values", indices.shape[0], values.size
        )
        return Sparse(ir.assume_shape(indices, (count, len(dense))), ir.assume_shape(values, (count,)), dense)

    @property
    def rank(self) -> int:
        return len(self.shape)

    def outputs(self) -> tuple[Tensor, Tensor, Tensor]:
        """As an op's three outputs."""
        return self.indices, self.values, ir.from_dims(self.shape)

    def take(self, positions: Tensor) -> Sparse:
        """Some of the entries."""
        return Sparse(ir.gather(self.indices, positions), ir.gather(self.values, positions), self.shape)

    def ordered(self) -> Sparse:
        """With the entries in row-major order."""
        return self.take(sorting_order(self.indices))

    def positions(self) -> Tensor:
        """The row-major position of each entry, which must be within the shape."""
        positions, inside = locate_nd(self.indices, self.shape)
        ir.check(inside, "an index is outside of shape {}", self.shape)
        return positions

    def check_canonical(self) -> None:
        """Check that the entries are within the shape, in order and distinct."""
        self.positions()
        ir.check(_ascending(self.indices, strictly=True), "the indices are out of order or repeated; see SparseReorder")


def checked_indices(indices: Tensor, shape: Tensor) -> tuple[Tensor, Shape]:
    """The int64 coordinates and the dense shape of a sparse tensor, checked to have one rank."""
    require_rank(indices, 2, "the indices of a sparse tensor")
    require_rank(shape, 1, "the shape of a sparse tensor")
    message = "indices of shape {} do not suit a dense shape of rank {}"
    rank = operator.index(ir.same_dim(indices.shape[1], shape.size, message, indices.shape, shape.size))
    dense = tuple(vector(shape, "the dense shape", rank))
    ir.check(dims.every(dim >= 0 for dim in dense), "a dense shape cannot be negative, but is {}", dense)
    return ir.cast(ir.assume_shape(indices, (indices.shape[0], rank)), dtypes.int64), tuple(
        dims.maximum(dim, 0) for dim in dense
    )


def columns(indices: Tensor) -> list[Tensor]:
    """The coordinates along each axis."""
    return [indices[:, axis] for axis in range(indices.shape[1])]


def from_columns(coordinates: Sequence[Tensor], count: Dim) -> Tensor:
    """The matrix of `count` indices with these coordinates."""
    return ir.stack(coordinates, 1) if coordinates else ir.zeros((count, 0), dtypes.int64)


def _ascending(indices: Tensor, strictly: bool) -> Tensor:
    pairs = dims.maximum(indices.shape[0] - 1, 0)
    holds = ir.full([pairs], not strictly, dtypes.bool)
    for column in reversed(columns(indices)):
        earlier, later = ir.narrow(column, 0, 0, pairs), ir.narrow(column, 0, dims.minimum(column.size, 1), pairs)
        holds = (earlier < later) | ir.equal(earlier, later) & holds
    return ir.reduce("and", holds)


def _lexical_order(indices: np.ndarray) -> np.ndarray:
    return np.lexsort(indices.T[::-1]) if indices.size else np.arange(len(indices))


def sorting_order(indices: Tensor) -> Tensor:
    """The stable order that sorts the rows of a matrix. Rows that are in order already, as most are, cost no sort."""
    count = indices.shape[0]
    [order] = ir.cond(
        _ascending(indices, strictly=False),
        lambda: [ir.iota(count)],
        lambda: ir.host(_lexical_order, [indices], [(dtypes.int64, [count])]),
    )
    return order


def group_rows(indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of a matrix in order, and which of them each row is."""
    order = _lexical_order(indices)
    rows = indices[order]
    starts = np.ones(len(rows), bool)
    starts[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    labels = np.empty_like(order)
    labels[order] = np.cumsum(starts) - 1
    return rows[starts], labels


def group(indices: Tensor) -> tuple[Tensor, Tensor]:
    """`group_rows` of a tensor."""
    outputs: list[tuple[dtypes.DType, list[Dim | None]]] = [
        (dtypes.int64, [None, indices.shape[1]]),
        (dtypes.int64, [indices.shape[0]]),
    ]
    distinct, labels = ir.host(group_rows, [indices], outputs)
    return distinct, labels


def combine(function: str, values: Tensor, labels: Tensor, count: Dim) -> Tensor:
    """The sum or the maximum of the values that have each label below `count`."""
    return ir.scatter(
        ir.full([count], ir.scalars.identity(function, values.dtype), values.dtype), labels, values, function
    )


def union(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The indices that are in either matrix, in order, and where among them those of each are."""
    require_rank(a, 2, "the indices of a sparse tensor")
    distinct, labels = group(ir.concat([a, b], 0))
    return distinct, ir.narrow(labels, 0, 0, a.shape[0]), ir.narrow(labels, 0, a.shape[0], b.shape[0])


def values_at(indices: Tensor, values: Tensor, wanted: Tensor) -> Tensor:
    """The value of the entry at each of the `wanted` indices, or zero where there is none."""
    distinct, own, theirs = union(indices, wanted)
    return ir.gather(combine("add", values, own, distinct.shape[0]), theirs)
