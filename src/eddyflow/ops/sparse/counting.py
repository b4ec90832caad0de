"""Counting values into a sparse result."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.array.coordinates import true_positions
from eddyflow.ops.array.searching import upper_bound
from eddyflow.ops.registry import op
from eddyflow.ops.sparse.entries import Sparse, combine, group


def _count(
    rows: Tensor, batch: tuple[Dim, ...], values: Tensor, weights: Tensor, minlength: int, maxlength: int, binary: bool
) -> tuple[Tensor, ...]:
    """The total weight of each value in each row. With no `batch` axis there is one row."""
    ir.check(values >= 0, "the values cannot be negative")
    if dims.equal(weights.size, 0):
        weights = ir.full(values.shape, 1, weights.dtype)
    ir.same_shape(weights.shape, values.shape, "the weights and the values")
    bins = ir.cast(ir.reshape(values, (values.size,)), dtypes.int64)
    width = maxlength if maxlength >= 0 else dims.maximum(ir.reduce("max", bins).item(), max(minlength, 1) - 1) + 1
    x = Sparse(ir.stack([rows, bins] if batch else [bins], 1), ir.reshape(weights, bins.shape), (*batch, width))
    x = x.take(true_positions(bins < width))
    x.positions()
    indices, labels = group(x.indices)
    count = indices.shape[0]
    return Sparse(
        indices, ir.full([count], 1, weights.dtype) if binary else combine("add", x.values, labels, count), x.shape
    ).outputs()


@op("DenseCountSparseOutput")
def dense_count_sparse_output(
    values: Tensor, weights: Tensor, *, minlength: int, maxlength: int, binary_output: bool
) -> tuple[Tensor, ...]:
    """The counts of the values in a vector, or in each row of a matrix."""
    ir.check(values.rank in (1, 2), "the values must be a vector or a matrix, but have shape {}", values.shape)
    rows = ir.iota(values.size) // dims.maximum(values.shape[-1], 1)
    return _count(rows, values.shape[:-1], values, weights, minlength, maxlength, binary_output)


@op("SparseCountSparseOutput")
def sparse_count_sparse_output(
    indices: Tensor,
    values: Tensor,
    dense_shape: Tensor,
    weights: Tensor,
    *,
    minlength: int,
    maxlength: int,
    binary_output: bool,
) -> tuple[Tensor, ...]:
    """The counts of the values in a sparse vector, or in each row of a sparse matrix."""
    x = Sparse.of(indices, values, dense_shape)
    ir.check(x.rank > 0, "the dense shape cannot be empty")
    x.positions()
    return _count(x.indices[:, 0], x.shape[:-1][:1], x.values, weights, minlength, maxlength, binary_output)


@op("RaggedCountSparseOutput")
def ragged_count_sparse_output(
    splits: Tensor, values: Tensor, weights: Tensor, *, minlength: int, maxlength: int, binary_output: bool
) -> tuple[Tensor, ...]:
    """The counts of the values in each row of a ragged tensor."""
    require_rank(splits, 1, "splits")
    spans = dims.equal(splits[0].item(), 0) & dims.equal(splits[-1].item(), values.size)
    ir.check(spans & (splits.size > 1), "the splits must run from 0 to {}", values.size)
    rows = upper_bound(splits[None, 1:], ir.iota(values.size)[None], out_type=dtypes.int64)[0]
    return _count(rows, (splits.size - 1,), values, weights, minlength, maxlength, binary_output)
