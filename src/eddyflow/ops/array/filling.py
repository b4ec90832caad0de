"""Ops that make a tensor from a shape and a value or two."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank, scalar, vector
from eddyflow.ops.array.coordinates import coordinate
from eddyflow.ops.containers.lists import zeros_like_list
from eddyflow.ops.registry import op


@op("Fill")
def fill(dims: Tensor, value: Tensor) -> Tensor:
    """One value everywhere."""
    ir.check(value.rank <= 1 and ir.dims.equal(value.size, 1), "the value must be a scalar, but is {}", value.shape)
    return ir.full(vector(dims, "the shape"), value, value.dtype)


@op("Empty", ignores="init")
def empty(shape: Tensor, *, dtype: DType) -> Tensor:
    """A tensor whose values do not matter. They are zeros."""
    return ir.zeros(vector(shape, "the shape"), dtype)


@op("ZerosLike")
def zeros_like(x: Tensor) -> Tensor:
    """Zeros of the shape and dtype of `x`; for a list, a list of zeros."""
    if ir.lists.is_list(x):
        return zeros_like_list(x)
    return ir.zeros(x.shape, x.dtype)


@op("OnesLike")
def ones_like(x: Tensor) -> Tensor:
    """Ones of the shape and dtype of `x`."""
    return ir.full(x.shape, 1, x.dtype)


@op("OneHot")
def one_hot(indices: Tensor, depth: Tensor, on_value: Tensor, off_value: Tensor, *, axis: int) -> Tensor:
    """Along a new axis, `on_value` at each index and `off_value` elsewhere."""
    ir.check(-1 <= axis <= indices.rank, "the axis must be -1 or in [0, {}], but is {}", indices.rank, axis)
    require_rank(on_value, 0, "on_value")
    require_rank(off_value, 0, "off_value")
    wide = dtypes.int64 if indices.dtype is dtypes.int64 else dtypes.int32
    hot = ir.expand_dims(ir.cast(indices, wide), axis)
    classes = coordinate(scalar(depth, "the depth"), axis % hot.rank, hot.rank, wide)
    return ir.select(ir.equal(hot, classes), on_value, off_value)
