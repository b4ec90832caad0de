"""Sorting values into bins, and counting them."""

from __future__ import annotations

import itertools

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.math.segments import unsorted_segments
from eddyflow.ops.registry import op

_MOST_COMPARISONS = 256
"""With more boundaries than this, a binary search beats comparing with each."""


def _weights_or_ones(values: Tensor, weights: Tensor) -> Tensor:
    def given() -> list[Tensor]:
        ir.same_shape(weights.shape, values.shape, "the values and their weights")
        return [ir.assume_shape(weights, values.shape)]

    if weights.shape == values.shape:
        return weights
    return ir.cond(dims.equal(weights.size, 0), lambda: [ir.full(values.shape, 1, weights.dtype)], given)[0]


def _count(
    values: Tensor, size: Tensor, weights: Tensor, binary: bool, rows: Tensor | None = None, height: Dim = 1
) -> Tensor:
    """The weight of each value below `size`: in one vector, or in the one of `height` rows that `rows` gives."""
    ir.check(size.rank == 0, "size must be a scalar, but has shape {}", size.shape)
    width = size.item()
    ir.check(width >= 0, "size cannot be negative, but is {}", width)
    ir.check(values >= 0, "the values to count cannot be negative")
    shape = ir.valid_shape([width] if rows is None else [height, width])
    values = ir.cast(values, dtypes.int64)
    bins = ir.select(values < width, values if rows is None else rows * width + values, -1)
    weights = _weights_or_ones(values, weights)
    totals = unsorted_segments(
        "add", ir.full(values.shape, 1, weights.dtype) if binary else weights, bins, height * width
    )
    return ir.reshape(ir.minimum(totals, 1) if binary else totals, shape)


@op("Bincount")
def bincount(arr: Tensor, size: Tensor, weights: Tensor) -> Tensor:
    """How often each value below `size` occurs, or the sum of its weights."""
    return _count(arr, size, weights, False)


@op("DenseBincount")
def dense_bincount(input: Tensor, size: Tensor, weights: Tensor, *, binary_output: bool) -> Tensor:
    """The counts of the values of a vector, or of each row of a matrix."""
    ir.check(input.rank <= 2, "expected at most two axes, but got shape {}", input.shape)
    if input.rank < 2:
        return _count(input, size, weights, binary_output)
    return _count(input, size, weights, binary_output, ir.iota(input.shape[0])[:, None], input.shape[0])


@op("SparseBincount")
def sparse_bincount(
    indices: Tensor, values: Tensor, dense_shape: Tensor, size: Tensor, weights: Tensor, *, binary_output: bool
) -> Tensor:
    """The counts of the values of a sparse vector, or of each row of a sparse matrix."""
    extents = dense_shape.dims()
    ir.check(values.rank == dense_shape.rank == 1 and len(extents) > 0, "values and dense_shape must be vectors")
    ir.same_shape(indices.shape, (values.size, len(extents)), "the indices and the values with their axes")
    for axis, extent in enumerate(extents):
        ir.check_range(indices[:, axis], extent)
    if len(extents) == 1:
        return _count(values, size, weights, binary_output)
    rows = ir.assume_shape(indices[:, 0], values.shape)
    return _count(values, size, weights, binary_output, rows, extents[0])


@op("RaggedBincount")
def ragged_bincount(splits: Tensor, values: Tensor, size: Tensor, weights: Tensor, *, binary_output: bool) -> Tensor:
    """The counts of the values of each row of a ragged matrix."""
    ir.check(splits.rank == 1 and splits.size > 0, "splits must be a vector that is not empty")
    length, height = values.size, splits.size - 1
    spans_values = dims.equal(splits[0].item(), 0) & dims.equal(splits[-1].item(), length)
    ir.check(spans_values, "splits must start at 0 and end at the number of values, {}", length)
    ends = ir.narrow(splits, 0, 1, height)
    rows_ending = ir.scatter(ir.zeros([length + 1], dtypes.int64), ends, ir.full([height], 1, dtypes.int64), "add")
    rows = ir.reshape(ir.scan("add", ir.narrow(rows_ending, 0, 0, length), 0), values.shape)
    return _count(values, size, weights, binary_output, rows, height)


@op("Bucketize")
def bucketize(input: Tensor, *, boundaries: list[float]) -> Tensor:
    """How many of the sorted `boundaries` each element has reached. NaN has reached them all."""
    ir.check(not any(b < a for a, b in itertools.pairwise(boundaries)), "the boundaries must be sorted")
    x = ir.cast(input, dtypes.float32) if input.dtype.is_integer else input
    edges = ir.cast(ir.constant(boundaries, dtypes.float32), x.dtype)
    if len(boundaries) > _MOST_COMPARISONS:
        return ir.host(lambda a, v: np.searchsorted(a, v, "right"), [edges, x], [(dtypes.int32, x.shape)])[0]
    return ir.reduce("add", ir.cast(~(x[..., None] < edges), dtypes.int32), [-1])


@op("HistogramFixedWidth")
def histogram_fixed_width(values: Tensor, value_range: Tensor, nbins: Tensor, *, dtype: DType) -> Tensor:
    """The counts in `nbins` equal parts of a range. Values outside it count for the nearest end."""
    ir.same_shape(value_range.shape, (2,), "value_range and a pair")
    ir.check(nbins.rank == 0, "nbins must be a scalar, but has shape {}", nbins.shape)
    count, low, high = nbins.item(), value_range[0], value_range[1]
    ir.check(count > 0, "nbins must be positive, but is {}", count)
    ir.check(low < high, "value_range must be increasing")
    ir.check(ir.equal(values, values), "the values of a histogram cannot be NaN")
    values, low, high = (ir.cast(x, dtypes.float64) for x in (values, low, high))
    bins = ir.minimum((ir.maximum(values, low) - low) / ((high - low) / count), count - 1)
    return unsorted_segments("add", ir.full(values.shape, 1, dtype), ir.cast(bins, dtypes.int64), count)
