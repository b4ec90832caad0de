"""Reductions and running totals along axes."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor, dims
from eddyflow.ops.math.complex import conj
from eddyflow.ops.math.precision import widened
from eddyflow.ops.registry import op


def _axes(input: Tensor, reduction_indices: Tensor) -> list[int]:
    axes = [ir.normalize_axis(axis, input.rank) for axis in reduction_indices.ints()]
    ir.check(len(set(axes)) == len(axes), "the axes to reduce must be distinct, but are {}", axes)
    return axes


def _one_axis(input: Tensor, axis: Tensor) -> int:
    ir.check(axis.rank == 0, "the axis must be a scalar, but has shape {}", axis.shape)
    return ir.normalize_axis(axis.ints()[0], input.rank)


def _define(name: str, function: str, meaning: str) -> None:
    def kernel(input: Tensor, reduction_indices: Tensor, *, keep_dims: bool) -> Tensor:
        return ir.reduce(function, input, _axes(input, reduction_indices), keep_dims)

    kernel.__doc__ = f"{meaning} along some axes."
    op(name)(kernel)


_define("Sum", "add", "The sum")
_define("Prod", "mul", "The product")
_define("Max", "max", "The largest element")
_define("Min", "min", "The smallest element")
_define("All", "and", "Whether every element is true")
_define("Any", "or", "Whether any element is true")


@op("Mean")
def mean(input: Tensor, reduction_indices: Tensor, *, keep_dims: bool) -> Tensor:
    """The average along some axes. Integers are summed in 64 bits, and round toward zero."""
    axes = _axes(input, reduction_indices)
    count = dims.product(input.shape[axis] for axis in axes)
    if input.dtype.is_integer:
        terms, count = (
            ir.cast(input, dtypes.uint64 if input.dtype.is_unsigned else dtypes.int64),
            dims.maximum(count, 1),
        )
    else:
        terms = widened(input)
    return ir.cast(ir.reduce("add", terms, axes, keep_dims) / count, input.dtype)


@op("EuclideanNorm")
def euclidean_norm(input: Tensor, reduction_indices: Tensor, *, keep_dims: bool) -> Tensor:
    """The root of the sum of squared magnitudes along some axes."""
    terms = widened(input)
    total = ir.reduce("add", terms * conj(terms), _axes(input, reduction_indices), keep_dims)
    return ir.cast(ir.sqrt(ir.cast(total, dtypes.float64 if total.dtype.is_integer else total.dtype.real)), input.dtype)


def first_extreme(function: str, x: Tensor, axis: int, dtype: DType = dtypes.int64) -> Tensor:
    """The first position of the "max" or the "min" along an axis. NaN is skipped."""
    x, length = widened(x), x.shape[axis]
    ir.check(length > 0, "axis {} of shape {} is empty, so it has no {}", axis, x.shape, function)
    if x.dtype.is_bool:
        x = ir.cast(x, dtypes.uint8)
    elif x.dtype.is_floating:
        x = ir.select(ir.equal(x, x), x, -math.inf if function == "max" else math.inf)
    counter = dtypes.int32 if dims.bounds(length)[1] < 2**31 else dtypes.int64
    positions = ir.reshape(ir.iota(length, counter), (length,) + (1,) * (x.rank - axis - 1))
    is_extreme = ir.equal(x, ir.reduce(function, x, [axis], keep_dims=True))
    return ir.cast(ir.reduce("min", ir.select(is_extreme, positions, length - 1), [axis]), dtype)


@op("ArgMax")
def arg_max(input: Tensor, dimension: Tensor, *, output_type: DType) -> Tensor:
    """The first position of the largest element along an axis. NaN is skipped."""
    return first_extreme("max", input, _one_axis(input, dimension), output_type)


@op("ArgMin")
def arg_min(input: Tensor, dimension: Tensor, *, output_type: DType) -> Tensor:
    """The first position of the smallest element along an axis. NaN is skipped."""
    return first_extreme("min", input, _one_axis(input, dimension), output_type)


def _running(
    scan: Callable[[Tensor, int], Tensor], start: float, x: Tensor, axis: Tensor, exclusive: bool, reverse: bool
) -> Tensor:
    along = _one_axis(x, axis)
    flipped = [along] if reverse else []
    totals = scan(ir.flip(x, flipped), along)
    if exclusive:
        shifted = ir.pad(totals, [(int(each == along), 0) for each in range(x.rank)], start)
        totals = ir.narrow(shifted, along, 0, x.shape[along])
    return ir.flip(totals, flipped)


@op("Cumsum")
def cumsum(x: Tensor, axis: Tensor, *, exclusive: bool, reverse: bool) -> Tensor:
    """The running sum along an axis."""
    return _running(lambda terms, along: ir.scan("add", terms, along), 0, x, axis, exclusive, reverse)


@op("Cumprod")
def cumprod(x: Tensor, axis: Tensor, *, exclusive: bool, reverse: bool) -> Tensor:
    """The running product along an axis."""
    return _running(lambda terms, along: ir.scan("mul", terms, along), 1, x, axis, exclusive, reverse)


@op("CumulativeLogsumexp")
def cumulative_logsumexp(x: Tensor, axis: Tensor, *, exclusive: bool, reverse: bool) -> Tensor:
    """The logarithm of the running sum of exponentials along an axis."""

    def scan(terms: Tensor, along: int) -> Tensor:
        return ir.host(lambda a: np.logaddexp.accumulate(a, along), [terms], [(x.dtype, x.shape)])[0]

    return _running(scan, -math.inf, x, axis, exclusive, reverse)
