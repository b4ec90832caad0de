"""Reductions over rows that share a segment id: sorted, unsorted, and of gathered rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims, scalars
from eddyflow.ops.math.precision import widened
from eddyflow.ops.registry import op


def _combined(function: str, rows: Tensor, ids: Tensor, count: Dim, start: Any = None) -> Tensor:
    start = scalars.identity(function, rows.dtype) if start is None else start
    return ir.scatter(ir.full((count, *rows.shape[1:]), start, rows.dtype), ids, rows, function)


def _sizes(ids: Tensor, count: Dim, rank: int) -> Tensor:
    """How many rows each segment has, shaped to broadcast over a result of `rank` axes."""
    sizes = _combined("add", ir.full(ids.shape, 1, dtypes.int64), ids, count)
    return ir.reshape(sizes, (count,) + (1,) * (rank - 1))


def _normalized(rows: Tensor, ids: Tensor, kind: str) -> Tensor:
    """One row for each segment, divided by the segment's size for a "Mean" and by its root for a "SqrtN"."""
    if kind == "Sum":
        return rows
    sizes = ir.cast(ir.maximum(_sizes(ids, rows.shape[0], rows.rank), 1), rows.dtype)
    return rows / (sizes if kind == "Mean" else ir.sqrt(sizes))


def _given_count(num_segments: Tensor) -> Dim:
    count = num_segments.item()
    ir.check(count >= 0, "num_segments cannot be negative, but is {}", count)
    return count


def _sorted_count(rows: Tensor, ids: Tensor, num_segments: Tensor | None = None) -> Dim:
    """The number of segments, after checking that `ids` is a sorted vector with an id for each row."""
    message = "expected a segment id for each row, but got ids of shape {} for rows of shape {}"
    ir.check(rows.rank > 0 and ids.rank == 1 and dims.equal(ids.size, rows.shape[0]), message, ids.shape, rows.shape)
    pairs = dims.maximum(ids.size - 1, 0)
    ir.check(ir.narrow(ids, 0, 0, pairs) <= ir.narrow(ids, 0, ids.size - pairs, pairs), "segment ids must be sorted")
    if num_segments is not None:
        return _given_count(num_segments)
    return dims.maximum(ir.reduce("max", ids).item(), -1) + 1


def unsorted_segments(function: str, data: Tensor, ids: Tensor, count: Dim) -> Tensor:
    """Combine the slices of `data` by their ids into `count` rows. A negative id drops its slice."""
    ir.same_shape(data.shape[: ids.rank], ids.shape, "the segment ids and the leading axes of the data")
    rows, ids = ir.reshape(data, (ids.size, *data.shape[ids.rank :])), ir.reshape(ids, (ids.size,))
    start = dtypes.limits(data.dtype)[function == "min"] if function in ("max", "min") else None
    if ids.array is not None and ids.array.min(initial=0) >= 0:
        return _combined(function, rows, ids, count, start)
    ids = ir.cast(ids, dtypes.int64)
    highest = ir.reduce("max", ids).item()
    ir.check(highest < count, "segment id {} is not in [0, {})", highest, count)
    with_spare_row = _combined(function, rows, ir.select(ids < 0, count, ids), count + 1, start)
    return ir.narrow(with_spare_row, 0, 0, count)


def _define_dense(kind: str, function: str) -> None:
    @op(f"UnsortedSegment{kind}")
    def unsorted(data: Tensor, segment_ids: Tensor, num_segments: Tensor) -> Tensor:
        """Combine the slices that share an id. A negative id drops its slice."""
        return unsorted_segments(function, data, segment_ids, _given_count(num_segments))

    @op(f"Segment{kind}")
    def sorted_(data: Tensor, segment_ids: Tensor) -> Tensor:
        """Combine each run of rows with one id. The maximum and the minimum of no rows are zero."""
        count = _sorted_count(data, segment_ids)
        result = _combined(function, data, segment_ids, count)
        return ir.select(_sizes(segment_ids, count, data.rank) > 0, result, 0) if function in ("max", "min") else result

    @op(f"Segment{kind}V2")
    def sorted_v2(data: Tensor, segment_ids: Tensor, num_segments: Tensor) -> Tensor:
        """Combine each run of rows with one id, into a given number of segments."""
        count = _sorted_count(data, segment_ids, num_segments)
        ir.check_range(segment_ids, count, "segment id")
        return unsorted_segments(function, data, segment_ids, count)


for _kind, _function in {"Sum": "add", "Prod": "mul", "Max": "max", "Min": "min"}.items():
    _define_dense(_kind, _function)


def _averaged(kind: str, rows: Tensor, ids: Tensor, num_segments: Tensor | None = None) -> Tensor:
    sums = _combined("add", rows, ids, _sorted_count(rows, ids, num_segments))
    return _normalized(sums, ids, kind)


@op("SegmentMean")
def segment_mean(data: Tensor, segment_ids: Tensor) -> Tensor:
    """The average of each run of rows with one id."""
    return _averaged("Mean", data, segment_ids)


def _sorted_unique(indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(indices, return_inverse=True)


def _define_sparse(kind: str) -> None:
    @op(f"SparseSegment{kind}", f"SparseSegment{kind}WithNumSegments", ignores="sparse_gradient")
    def forward(data: Tensor, indices: Tensor, segment_ids: Tensor, num_segments: Tensor | None = None) -> Tensor:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        ir.check(indices.rank == 1, "indices must be a vector, but have shape {}", indices.shape)
        return ir.cast(_averaged(kind, widened(ir.gather(data, indices)), segment_ids, num_segments), data.dtype)

    @op(f"SparseSegment{kind}Grad")
    def dense_grad(grad: Tensor, indices: Tensor, segment_ids: Tensor, output_dim0: Tensor) -> Tensor:
        """The gradient for every row of the data."""
        ir.check(grad.rank > 0, "the gradient cannot be a scalar")
        shares = ir.gather(_normalized(widened(grad), segment_ids, kind), segment_ids)
        return ir.cast(_combined("add", shares, indices, output_dim0.item()), grad.dtype)

    @op(f"SparseSegment{kind}GradV2")
    def sparse_grad(
        grad: Tensor, indices: Tensor, segment_ids: Tensor, dense_output_dim0: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The gradient for just the rows that were picked, and their indices in order."""
        ir.check_range(indices, dense_output_dim0.item())
        picked, places = ir.host(_sorted_unique, [indices], [(indices.dtype, [None]), (dtypes.int64, indices.shape)])
        return dense_grad(grad, places, segment_ids, ir.from_dims(picked.size)), picked


for _kind in ("Sum", "Mean", "SqrtN"):
    _define_sparse(_kind)
