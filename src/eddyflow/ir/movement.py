"""Movement: primitives that rearrange elements and compute nothing.

`view` is the one primitive behind transposes, slices, broadcasts and windows. Each index of its source is an
affine function of the result's indices. Every function here keeps those indices within bounds.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from eddyflow import errors
from eddyflow.ir import dims, shapes
from eddyflow.ir.checks import check, normalize_axis, valid_shape
from eddyflow.ir.dims import Dim, Shape, Sym
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import numpy_form, primitive

Affine = tuple[Dim, ...]
"""A factor for each index of some space, and last an offset."""
Indices = tuple[Affine, ...]


def affine(rank: int, factors: dict[int, Dim], offset: Dim = 0) -> Affine:
    """An index over a space of `rank` axes, from its non-zero factors."""
    return (*(factors.get(axis, 0) for axis in range(rank)), offset)


def identity_indices(shape: Shape) -> Indices:
    """The indices that read a tensor of `shape` as it is."""
    return tuple(affine(len(shape), {axis: int(dim != 1)}) for axis, dim in enumerate(shape))


def compose(outer: Affine, inner: Indices, rank: int) -> Affine:
    """`outer` over the space of `rank` axes that its own indices are functions of."""
    result: list[Dim] = [*[0] * rank, outer[-1]]
    for factor, row in zip(outer, inner, strict=False):
        if factor != 0:
            result = [old if new == 0 else old + factor * new for old, new in zip(result, row, strict=True)]
    return tuple(result)


def strides_of(shape: Shape) -> Shape:
    """The row-major strides of a shape, in elements."""
    return tuple(dims.product(shape[axis + 1 :]) for axis in range(len(shape)))


@numpy_form("view")
def numpy_view(x: np.ndarray, *, to: tuple[int, ...], indices: Any, writeable: bool = False) -> np.ndarray:
    if 0 in to:
        return np.empty(to, x.dtype)
    corner: Any = (*(slice(row[-1], None) for row in indices), ...)
    start = x[corner]
    strides = [sum(row[axis] * step for row, step in zip(indices, x.strides, strict=True)) for axis in range(len(to))]
    if x.dtype.isbuiltin == 2:  # the array interface has no spelling for ml_dtypes' types
        return as_strided(start.view(f"u{x.itemsize}"), to, strides, writeable=writeable).view(x.dtype)
    return as_strided(start, to, strides, writeable=writeable)


def unchecked_view(x: Tensor, shape: Shape, indices: Indices) -> Tensor:
    """A view whose indices the caller knows to be within bounds."""
    if inner := x.made_by("view"):
        x, indices = inner.operands[0], tuple(compose(row, indices, len(shape)) for row in inner.attrs["indices"])
    if 1 in shape:
        indices = tuple((*(0 if n == 1 else f for f, n in zip(row, shape, strict=False)), row[-1]) for row in indices)
    if shape == x.shape and indices == identity_indices(shape):
        return x
    if x.elements is not None and shapes.carries(x.dtype, shape) and not dims.leaves(indices):
        return shapes.from_dims(numpy_view(x.elements, to=shape, indices=indices), x.dtype)  # type: ignore[arg-type]
    return primitive("view", [x], x.dtype, shape, to=shape, indices=indices)


def check_indices(source: Shape, shape: Shape, indices: Indices) -> None:
    """Check that `indices`, over a space of `shape`, stay within `source`."""
    inside = []
    for row, limit in zip(indices, source, strict=True):
        ends = [(factor, factor * (dim - 1)) for factor, dim in zip(row, shape, strict=False) if factor != 0]
        low = row[-1] + dims.total(dims.select(factor < 0, end, 0) for factor, end in ends)
        high = row[-1] + dims.total(dims.select(factor < 0, 0, end) for factor, end in ends)
        inside += [low >= 0, high < limit]
    empty = dims.some(dims.equal(dim, 0) for dim in shape)
    starts = [row[-1] for row in indices]
    check(dims.every(inside) | empty, "a region of shape {} at {} does not fit in shape {}", shape, starts, source)


def view(x: Tensor, shape: Sequence[Dim], indices: Sequence[Affine]) -> Tensor:
    """`result[i] = x[indices(i)]`, with one `affine` for each axis of `x`. Bounds are checked."""
    shape, indices = valid_shape(shape), tuple(indices)
    check_indices(x.shape, shape, indices)
    return unchecked_view(x, shape, indices)


def transpose(x: Tensor, order: Sequence[int]) -> Tensor:
    """Axis `k` of the result is axis `order[k]` of `x`."""
    order = [axis + x.rank if axis < 0 else axis for axis in order]
    if sorted(order) != list(range(x.rank)):
        raise errors.InvalidArgumentError(f"{order} is not a permutation of {x.rank} axes")
    indices = tuple(affine(x.rank, {order.index(axis): 1}) for axis in range(x.rank))
    return unchecked_view(x, tuple(x.shape[axis] for axis in order), indices)


def move_axis(x: Tensor, source: int, destination: int) -> Tensor:
    """Move one axis, and keep the order of the others."""
    order = list(range(x.rank))
    order.insert(normalize_axis(destination, x.rank), order.pop(normalize_axis(source, x.rank)))
    return transpose(x, order)


def broadcast_shapes(*given: Shape) -> Shape:
    """The shape that these broadcast to. A run-time dimension may turn out to be 1."""
    result = given[0]
    for shape in given[1:]:
        if shape == result or not shape:
            continue
        rank = max(len(shape), len(result))
        merged: list[Dim] = []
        for a, b in zip((1,) * (rank - len(result)) + result, (1,) * (rank - len(shape)) + shape, strict=True):
            if a != b and a != 1 and b != 1:
                fits = dims.equal(a, b) | dims.equal(a, 1) | dims.equal(b, 1)
                check(fits, "shapes {} and {} do not broadcast", result, shape)
                a = a if not isinstance(a, Sym) else b if not isinstance(b, Sym) else dims.stretched(a, b)
            merged.append(b if a == 1 else a)
        result = tuple(merged)
    return result


def stretch(x: Tensor, shape: Shape) -> Tensor:
    """Broadcast to a shape that is known to fit."""
    if x.shape == shape:
        return x
    skipped = len(shape) - x.rank
    steps = (1 if dim == shape[skipped + axis] else dims.negate(dims.equal(dim, 1)) for axis, dim in enumerate(x.shape))
    return unchecked_view(x, shape, tuple(affine(len(shape), {skipped + k: step}) for k, step in enumerate(steps)))


def broadcast_to(x: Tensor, shape: Sequence[Dim]) -> Tensor:
    """Repeat `x` along new leading axes and along its axes of size 1."""
    shape = valid_shape(shape)
    fits = (dims.equal(a, b) | dims.equal(a, 1) for a, b in zip(x.shape[::-1], shape[::-1], strict=False))
    check(x.rank <= len(shape) and dims.every(fits), "cannot broadcast shape {} to {}", x.shape, shape)
    return stretch(x, shape)


@numpy_form("reshape")
def _numpy_reshape(x: np.ndarray, *, to: tuple[int, ...]) -> np.ndarray:
    return x.reshape(to)


def reshape(x: Tensor, shape: Sequence[Dim]) -> Tensor:
    """The same elements in row-major order. Every dimension is given: there is no -1."""
    if tuple(shape) == x.shape:
        return x
    shape = valid_shape(shape)
    check(dims.equal(x.size, dims.product(shape)), "cannot reshape {} to {}: the sizes differ", x.shape, shape)
    if x.array is None:
        if (split := _splitting(x.shape, shape)) is not None:
            return unchecked_view(x, shape, split)
        if x.elements is not None and dims.is_static(shape):
            return shapes.from_dims(x.elements.reshape(shape), x.dtype)
        inner = x.made_by("reshape") or x.made_by("view")
        if inner and (inner.op == "reshape" or _is_split(inner.operands[0].shape, x.shape, inner.attrs["indices"])):
            return reshape(inner.operands[0], shape)
    return primitive("reshape", [x], x.dtype, shape, to=shape)


def _is_split(old: Shape, new: Shape, indices: Indices) -> bool:
    return indices == _splitting(old, new)


def _splitting(old: Shape, new: Shape) -> Indices | None:
    """The indices of a reshape that joins no axes, and so is a view."""
    rows, axis = [], 0
    for dim in old:
        start = axis
        while dims.product(new[start:axis]) != dim:
            if axis == len(new):
                return None
            axis += 1
        group = new[start:axis]
        steps = zip(group, strides_of(group), strict=True)
        rows.append(affine(len(new), {start + k: step for k, (size, step) in enumerate(steps) if size != 1}))
    return tuple(rows) if all(dim == 1 for dim in new[axis:]) else None


@numpy_form("copy")
def _numpy_copy(x: np.ndarray) -> np.ndarray:
    return x


def materialize(x: Tensor) -> Tensor:
    """The same value, which compiled code lays out in memory in row-major order."""
    return primitive("copy", [x], x.dtype, x.shape)


def expand_dims(x: Tensor, axis: int) -> Tensor:
    """Insert an axis of size 1."""
    axis = normalize_axis(axis, x.rank + 1)
    return reshape(x, (*x.shape[:axis], 1, *x.shape[axis:]))


def narrow(x: Tensor, axis: int, start: Dim, length: Dim) -> Tensor:
    """`length` elements of one axis from `start`. Unlike a Python slice it does not clamp, but checks."""
    axis = normalize_axis(axis, x.rank)
    size = x.shape[axis]
    fits = (start >= 0) & (length >= 0) & (length <= size) & (start <= size - length)
    check(fits, "cannot take {} elements from {} along axis {} of shape {}", length, start, axis, x.shape)
    rows = tuple(affine(x.rank, {k: 1}, start if k == axis else 0) for k in range(x.rank))
    return unchecked_view(x, (*x.shape[:axis], length, *x.shape[axis + 1 :]), rows)


def flip(x: Tensor, axes: Sequence[int]) -> Tensor:
    """Reverse along some axes."""
    flipped = {normalize_axis(axis, x.rank) for axis in axes}
    return index(x, tuple(slice(None, None, -1 if axis in flipped else 1) for axis in range(x.rank)))


def windows(x: Tensor, axes: Sequence[int], sizes: Sequence[Dim], steps: Sequence[int], rates: Sequence[int]) -> Tensor:
    """Sliding windows. Each of `axes` now counts windows, and their own axes are added last, in order."""
    rank, shape = x.rank + len(axes), [*x.shape, *sizes]
    rows = [affine(rank, {axis: 1}) for axis in range(x.rank)]
    for k, (axis, size, step, rate) in enumerate(zip(axes, sizes, steps, rates, strict=True)):
        check(step > 0 and rate > 0, "strides and dilations must be positive, but got {} and {}", steps, rates)
        shape[axis] = dims.maximum((x.shape[axis] - (size - 1) * rate - 1) // step + 1, 0)
        rows[axis] = affine(rank, {axis: step, x.rank + k: rate})
    return unchecked_view(x, valid_shape(shape), tuple(rows))


def index(x: Tensor, key: Any) -> Tensor:
    """NumPy's basic indexing, with dimensions for integers."""
    return unchecked_view(x, *locate(x.shape, key))


def locate(source: Shape, key: Any) -> tuple[Shape, Indices]:
    """The shape and the indices of the region that a basic index picks."""
    parts = list(key) if isinstance(key, tuple) else [key]
    named = sum(part is not None and part is not ... for part in parts)
    check(named <= len(source), "{} indices are too many for shape {}", named, source)
    gap = next((k for k, part in enumerate(parts) if part is ...), len(parts))
    parts[gap : gap + 1] = [slice(None)] * (len(source) - named)
    rank = sum(part is None or isinstance(part, slice) for part in parts)
    shape: list[Dim] = []
    rows: list[Affine] = []
    for part in parts:
        if part is None:
            shape.append(1)
            continue
        size = source[len(rows)]
        if isinstance(part, slice):
            start, length, step = _resolve(part, size)
            rows.append(affine(rank, {len(shape): step}, start))
            shape.append(length)
        else:
            at = part if isinstance(part, Sym) else int(part)
            check((at >= -size) & (at < size), "index {} is out of range for axis {} of {}", at, len(rows), source)
            rows.append(affine(rank, {}, dims.select(at < 0, at + size, at)))
    return tuple(shape), tuple(rows)


def _resolve(part: slice, size: Dim) -> tuple[Dim, Dim, int]:
    step = 1 if part.step is None else int(part.step)
    check(step != 0, "a slice's step cannot be zero")
    low, high = (0, size) if step > 0 else (-1, size - 1)

    def bound(given: Any, default: Dim) -> Dim:
        if given is None:
            return default
        at = given if isinstance(given, Sym) else int(given)
        return dims.select(at < 0, dims.maximum(at + size, low), dims.minimum(at, high))

    start, stop = bound(part.start, low if step > 0 else high), bound(part.stop, high if step > 0 else low)
    return start, dims.maximum(dims.ceil_div(stop - start if step > 0 else start - stop, abs(step)), 0), step
