"""Slices, and their gradients and updates."""

from __future__ import annotations

from typing import Any

from eddyflow import ir
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.arguments import require_rank, vector
from eddyflow.ops.registry import op


def slice_key(
    begin: Tensor,
    end: Tensor,
    strides: Tensor,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> tuple[Any, ...]:
    """The inputs and masks of a strided slice as a key for `ir.index` and `ir.assign`."""
    for given, what in ((begin, "begin"), (end, "end"), (strides, "strides")):
        require_rank(given, 1, what)
    ir.check(ellipsis_mask & (ellipsis_mask - 1) == 0, "a slice can have only one ellipsis")
    steps = strides.dims()
    starts, stops = vector(begin, "begin", len(steps)), vector(end, "end", len(steps))
    key: list[Any] = []
    for k, (start, stop, step) in enumerate(zip(starts, stops, steps, strict=True)):
        if ellipsis_mask >> k & 1:
            key.append(...)
        elif new_axis_mask >> k & 1:
            key.append(None)
        elif shrink_axis_mask >> k & 1:
            ir.check(step > 0, "a single index needs a positive stride, but got {}", step)
            key.append(start)
        else:
            key.append(slice(None if begin_mask >> k & 1 else start, None if end_mask >> k & 1 else stop, step))
    return tuple(key)


@op("StridedSlice")
def strided_slice(
    input: Tensor,
    begin: Tensor,
    end: Tensor,
    strides: Tensor,
    *,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> Tensor:
    """Python's basic indexing."""
    return input[slice_key(begin, end, strides, begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)]


@op("StridedSliceGrad")
def strided_slice_grad(
    shape: Tensor,
    begin: Tensor,
    end: Tensor,
    strides: Tensor,
    dy: Tensor,
    *,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> Tensor:
    """Zeros of `shape`, with `dy` where the slice was taken."""
    key = slice_key(begin, end, strides, begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    zeros = ir.zeros(vector(shape, "the shape"), dy.dtype)
    region, _ = ir.movement.locate(zeros.shape, key)
    ir.same_shape(dy.shape, region, "the gradient and the slice")
    return ir.assign(zeros, key, ir.assume_shape(dy, region))


@op("TensorStridedSliceUpdate")
def tensor_strided_slice_update(
    input: Tensor,
    begin: Tensor,
    end: Tensor,
    strides: Tensor,
    value: Tensor,
    *,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> Tensor:
    """`input` with a slice replaced by `value`, which broadcasts."""
    key = slice_key(begin, end, strides, begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    return ir.assign(input, key, value)


@op("Slice")
def slice_(input: Tensor, begin: Tensor, size: Tensor) -> Tensor:
    """A box of `size` from `begin`. A size of -1 reaches the end of its axis."""
    box = zip(vector(begin, "begin", input.rank), vector(size, "size", input.rank), strict=True)
    for axis, (start, length) in enumerate(box):
        input = ir.narrow(input, axis, start, dims.select(dims.equal(length, -1), input.shape[axis] - start, length))
    return input
