"""Primitives that make a tensor from nothing, from pieces, or from another with some elements changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import dims, scalars, shapes
from eddyflow.ir.checks import check, normalize_axis, same_dtype, same_shape, valid_shape
from eddyflow.ir.dims import Dim, Shape
from eddyflow.ir.elementwise import Operand, as_tensor, cast, select
from eddyflow.ir.movement import Indices, affine, check_indices, expand_dims, locate, numpy_view, reshape, stretch
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import active, numpy_form, primitive
from eddyflow.ir.types import Type


def full(shape: Sequence[Dim], value: Operand, dtype: DType) -> Tensor:
    """A tensor with one value everywhere."""
    return stretch(reshape(as_tensor(value, dtype), ()), valid_shape(shape))


def zeros(shape: Sequence[Dim], dtype: DType) -> Tensor:
    """Zeros, or empty strings."""
    return full(shape, b"" if dtype is dtypes.string else 0, dtype)


def blank(shape: Shape, dtype: DType) -> Tensor:
    """A tensor of which the caller will `update` every element."""
    trace = active()
    return zeros(shape, dtype) if trace is None else trace.emit("blank", [], [Type(dtype, shape)], pure=False)[0]


@numpy_form("iota")
def _numpy_iota(*, length: int, to: DType) -> np.ndarray:
    return np.arange(length).astype(to.numpy)


def iota(length: Dim, dtype: DType = dtypes.int64) -> Tensor:
    """0, 1, ... up to `length`."""
    shape = valid_shape([length])
    if dtype not in (dtypes.int32, dtypes.int64):
        return cast(iota(length), dtype)
    return primitive("iota", [], dtype, shape, length=shape[0], to=dtype)


@numpy_form("concat")
def _numpy_concat(*pieces: np.ndarray, axis: int) -> np.ndarray:
    return np.concatenate(pieces, axis)


def concat(pieces: Sequence[Tensor], axis: int) -> Tensor:
    """Join tensors along an axis."""
    same_dtype(pieces)
    first = pieces[0]
    axis = normalize_axis(axis, first.rank)
    others = first.shape[:axis] + first.shape[axis + 1 :]
    for piece in pieces[1:]:
        check(piece.rank == first.rank, "cannot join shapes {} and {}", first.shape, piece.shape)
        others = same_shape(others, piece.shape[:axis] + piece.shape[axis + 1 :], "the other axes of joined tensors")
    shape = (*others[:axis], dims.total(piece.shape[axis] for piece in pieces), *others[axis:])
    pieces = [assume_shape(x, (*others[:axis], x.shape[axis], *others[axis:])) for x in pieces]
    pieces = [piece for piece in pieces if piece.shape[axis] != 0] or pieces[:1]
    if len(pieces) == 1:
        return pieces[0]
    if shapes.carries(first.dtype, shape) and any(x.array is None for x in pieces) and all(map(_is_sparse, pieces)):
        elements = [np.array(x.dims(), object).reshape(x.shape) for x in pieces]
        return shapes.from_dims(np.concatenate(elements, axis), first.dtype)
    return primitive("concat", pieces, first.dtype, shape, axis=axis)


def _is_sparse(x: Tensor) -> bool:
    """Whether its values cost little as dimensions."""
    return x.array is not None or x.elements is not None or (dims.is_static(x.shape) and bool(x.size <= 4))


def assume_shape(x: Tensor, shape: Shape) -> Tensor:
    """`x` under a shape that has been checked to equal its own."""
    if x.shape == shape:
        return x
    return ir.movement.unchecked_view(x, shape, tuple(affine(x.rank, {axis: 1}) for axis in range(x.rank)))


def stack(pieces: Sequence[Tensor], axis: int = 0) -> Tensor:
    """Join tensors of one shape along a new axis."""
    return concat([expand_dims(piece, axis) for piece in pieces], axis)


@numpy_form("update")
def _numpy_update(x: np.ndarray, value: np.ndarray, *, indices: Indices) -> np.ndarray:
    result = x.copy()
    numpy_view(result, to=value.shape, indices=indices, writeable=True)[...] = value
    return result


def unchecked_update(x: Tensor, value: Tensor, indices: Indices) -> Tensor:
    """`x` with `value` written where `indices`, which are within bounds, put it."""
    same_dtype([x, value])
    return x if 0 in value.shape else primitive("update", [x, value], x.dtype, x.shape, indices=indices)


def update(x: Tensor, value: Tensor, starts: Sequence[Dim], steps: Sequence[int] | None = None) -> Tensor:
    """`x` with `value`, of the same rank, written from `starts`. In place where `x` is not used again."""
    places = enumerate(zip(starts, steps or [1] * x.rank, strict=True))
    indices = tuple(affine(value.rank, {axis: step}, start) for axis, (start, step) in places)
    check_indices(x.shape, value.shape, indices)
    return unchecked_update(x, value, indices)


def assign(x: Tensor, key: Any, value: Operand) -> Tensor:
    """`x` after NumPy's `x[key] = value`, for a basic index. In place where `x` is not used again."""
    shape, indices = locate(x.shape, key)
    return unchecked_update(x, ir.broadcast_to(as_tensor(value, x.dtype), shape), indices)


def pad(x: Tensor, widths: Sequence[tuple[Dim, Dim]], value: Operand | None = None) -> Tensor:
    """Add elements before and after each axis. They are zero unless `value` is given."""
    check(len(widths) == x.rank, "expected paddings for {} axes, but got {}", x.rank, len(widths))
    check(dims.every(w >= 0 for pair in widths for w in pair), "paddings cannot be negative, but got {}", widths)
    shape = valid_shape([before + dim + after for dim, (before, after) in zip(x.shape, widths, strict=True)])
    if shape == x.shape:
        return x

    def filling(size: Sequence[Dim]) -> Tensor:
        return zeros(size, x.dtype) if value is None else full(size, value, x.dtype)

    def place(result: Tensor, piece: Tensor, starts: Sequence[Dim]) -> Tensor:
        return unchecked_update(result, piece, tuple(affine(x.rank, {k: 1}, at) for k, at in enumerate(starts)))

    inside = [before for before, _ in widths]
    if ir.tracing.folds([x], shape) or not dims.is_static(shape) or dims.product(shape) < 4096:
        return place(filling(shape), x, inside)
    result = blank(shape, x.dtype)
    for axis, (before, after) in enumerate(widths):
        for start, width in ((0, before), (before + x.shape[axis], after)):
            border = filling((*x.shape[:axis], width, *shape[axis + 1 :]))
            result = place(result, border, [*inside[:axis], start] + [0] * (x.rank - axis - 1))
    return place(result, x, inside)


def check_range(indices: Tensor, limit: Dim, what: str = "index") -> None:
    """Check that every element of `indices` is in [0, limit)."""
    if indices.size == 0:
        return
    if indices.size != 1:
        indices = cast(indices, dtypes.int64)
        lowest = ir.reduce("min", indices)
        worst = select(lowest < 0, lowest, ir.reduce("max", indices)).item()
    else:
        worst = indices.item()
    holds = ((worst >= 0) & (worst < limit)) | dims.equal(indices.size, 0)
    check(holds, "{} {} is not in [0, {})", what, worst, limit)


@numpy_form("gather")
def _numpy_gather(x: np.ndarray, indices: np.ndarray, *, axis: int) -> np.ndarray:
    return x[(slice(None),) * axis + (indices, ...)]


def gather(x: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    """Take slices along one axis, whose place the axes of `indices` take. The range is checked."""
    axis = normalize_axis(axis, x.rank)
    check(indices.dtype.is_integer, "indices must be integers, but got {}", indices.dtype)
    check_range(indices, x.shape[axis])
    shape = (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :])
    if indices.size == 1:
        rows = [affine(len(shape), {k + (indices.rank - 1) * (k > axis): 1}) for k in range(x.rank)]
        rows[axis] = affine(len(shape), {}, indices.item())
        return ir.movement.unchecked_view(x, shape, tuple(rows))
    if x.elements is not None and indices.array is not None and shapes.carries(x.dtype, shape):
        return shapes.from_dims(_numpy_gather(x.elements, indices.array, axis=axis), x.dtype)
    return primitive("gather", [x, indices], x.dtype, shape, axis=axis)


@numpy_form("scatter")
def _numpy_scatter(x: np.ndarray, indices: np.ndarray, updates: np.ndarray, *, function: str | None) -> np.ndarray:
    result = x.copy()
    if function is None:
        result[indices] = updates
    elif isinstance(combine := scalars.FUNCTIONS[function], np.ufunc):
        combine.at(result, indices, updates)
    else:
        for at, row in zip(indices, updates, strict=True):
            result[at] = combine(result[at], row)
    return result


def scatter(x: Tensor, indices: Tensor, updates: Tensor, function: str | None = None) -> Tensor:
    """`x[indices[k]] = function(x[indices[k]], updates[k])` for each `k` in order, or plain assignment.

    `indices` is a vector, and its range is checked. In place where `x` is not used again.
    """
    same_dtype([x, updates])
    check(x.rank > 0 and indices.rank == 1, "cannot scatter into shape {} at indices of {}", x.shape, indices.shape)
    shape = (indices.shape[0], *x.shape[1:])
    same_shape(updates.shape, shape, "the updates and the rows that they change")
    check_range(indices, x.shape[0])
    return primitive("scatter", [x, indices, assume_shape(updates, shape)], x.dtype, x.shape, function=function)


def is_iota(x: Tensor) -> bool:
    """Whether `x` is known to be 0, 1, 2 and so on."""
    if x.array is not None:
        return x.rank == 1 and np.array_equal(x.array, np.arange(x.array.size))
    return x.made_by("iota") is not None
