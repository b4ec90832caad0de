"""Index arithmetic that turns addressing by several coordinates into a gather or scatter along one axis."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims


def coordinate(length: Dim, axis: int, rank: int, dtype: DType = dtypes.int64) -> Tensor:
    """0, 1, ... along one of `rank` axes, ready to broadcast along the others."""
    return ir.reshape(ir.iota(length, dtype), [length if k == axis else 1 for k in range(rank)])


def ravel(coordinates: Sequence[Tensor], shape: Sequence[Dim]) -> Tensor:
    """The row-major position in `shape` of coordinates that broadcast together. One axis keeps its dtype."""
    if len(coordinates) == 1:
        return coordinates[0]
    steps = zip(coordinates, ir.movement.strides_of(tuple(shape)), strict=True)
    terms = [ir.cast(each, dtypes.int64) * stride for each, stride in steps]
    return functools.reduce(operator.add, terms) if terms else ir.constant(0, dtypes.int64)


def unravel(positions: Tensor, shape: Sequence[Dim]) -> list[Tensor]:
    """The coordinates of row-major positions that lie within `shape`."""
    found = []
    for dim in reversed(shape[1:]):
        divisor = dims.maximum(dim, 1)
        above = positions / divisor
        found.append(positions - above * divisor)
        positions = above
    return [positions, *reversed(found)] if shape else []


def merge_leading(x: Tensor, count: int) -> Tensor:
    """`x` with its first `count` axes made one."""
    return ir.reshape(x, (dims.product(x.shape[:count]), *x.shape[count:]))


def take(x: Tensor, coordinates: Sequence[Tensor]) -> Tensor:
    """NumPy's `x[*coordinates]`, for coordinates that the caller knows to be within their axes."""
    count = len(coordinates)
    return ir.gather(merge_leading(x, count), ravel(coordinates, x.shape[:count]))


def locate_nd(indices: Tensor, shape: Sequence[Dim]) -> tuple[Tensor, Tensor]:
    """For each index along the last axis of `indices`, its position in `shape` and whether it lies inside."""
    outer = indices.shape[:-1]
    columns = [ir.cast(indices[..., axis], dtypes.int64) for axis in range(len(shape))]
    inside = [(column >= 0) & (column < dim) for column, dim in zip(columns, shape, strict=True)]
    valid = functools.reduce(operator.and_, inside) if inside else ir.full(outer, True, dtypes.bool)
    return ir.broadcast_to(ravel(columns, shape), outer), valid


def flatten_indices(indices: Tensor, shape: Sequence[Dim]) -> Tensor:
    """The row-major position in `shape` of each index along the last axis of `indices`, for a gather or scatter.

    Several coordinates are checked here; a single one is left to the check of the gather or scatter itself.
    """
    if len(shape) == 1:
        return indices[..., 0]
    positions, valid = locate_nd(indices, shape)
    ir.check(valid, "an index is outside of shape {}", shape)
    return positions


def true_positions(mask: Tensor) -> Tensor:
    """The positions at which a bool vector is true, in order."""
    ranks = ir.scan("add", ir.cast(mask, dtypes.int64), 0)
    count = dims.clamp(ir.reduce("add", ranks[-1:]).item(), 0, mask.size)
    # The false ones all land in a spare slot at the end.
    slots = ir.select(mask, ranks - 1, count)
    return ir.narrow(ir.scatter(ir.zeros([count + 1], dtypes.int64), slots, ir.iota(mask.size)), 0, 0, count)
