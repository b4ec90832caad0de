"""Ops whose results have sizes that depend on the data."""

from __future__ import annotations

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import axis_of, require_min_rank, require_rank
from eddyflow.ops.array.coordinates import merge_leading, true_positions, unravel
from eddyflow.ops.array.joining import split_by
from eddyflow.ops.registry import Context, op

_MOST_MASKS = 4  # with more partitions, one sort costs less than a pass for each


@op("Where")
def where(input: Tensor) -> Tensor:
    """The coordinates of the elements that are not zero, one row each."""
    require_min_rank(input, 1, "the input")
    mask = input if input.dtype.is_bool else ir.not_equal(input, 0)
    positions = true_positions(merge_leading(mask, mask.rank))
    return ir.stack(unravel(positions, input.shape), 1)


def _as_rows(data: Tensor, labels: Tensor, what: str) -> tuple[Tensor, Tensor]:
    """The slices of `data` that the elements of `labels` stand for, and those elements, both flattened."""
    ir.same_shape(data.shape[: labels.rank], labels.shape, f"the leading axes of the data and the {what}")
    data = ir.assume_shape(data, labels.shape + data.shape[labels.rank :])
    return merge_leading(data, labels.rank), merge_leading(labels, labels.rank)


def count_labels(labels: Tensor, count: Dim, dtype: DType = dtypes.int64) -> Tensor:
    """How often each number below `count` is in a vector."""
    return ir.scatter(ir.zeros([count], dtype), labels, ir.full(labels.shape, 1, dtype), "add")


@op("DynamicPartition")
def dynamic_partition(data: Tensor, partitions: Tensor, *, num_partitions: int) -> list[Tensor]:
    """Deal the slices of `data` out to the outputs that `partitions` names."""
    rows, labels = _as_rows(data, partitions, "partitions")
    ir.check_range(labels, num_partitions, "partition")
    if num_partitions <= _MOST_MASKS:
        return [ir.gather(rows, true_positions(ir.equal(labels, k))) for k in range(num_partitions)]
    return split_by(ir.gather(rows, ir.argsort(labels)), 0, count_labels(labels, num_partitions).dims())


@op("DynamicStitch", "ParallelDynamicStitch")
def dynamic_stitch(indices: list[Tensor], data: list[Tensor]) -> Tensor:
    """Put each slice of the data in the row that its index names. The last one for a row wins."""
    pieces = [_as_rows(x, at, "indices") for x, at in zip(data, indices, strict=True)]
    places = ir.concat([at for _, at in pieces], 0)
    count = dims.maximum(ir.reduce("max", places).item(), -1) + 1
    if places.array is not None:
        sources = ir.scatter(ir.full([count], -1, dtypes.int64), places, ir.iota(places.size))
        if sources.array is not None and np.all(sources.array >= 0):  # a gather keeps shape arithmetic symbolic
            return ir.gather(ir.concat([rows for rows, _ in pieces], 0), sources)
    merged = ir.zeros((count, *pieces[0][0].shape[1:]), data[0].dtype)
    for rows, at in pieces:
        merged = ir.scatter(merged, at, rows)
    return merged


_FEW_ROWS = 128  # a dict is faster than NumPy's set-up


def _first_seen(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row of a matrix first is, and the number of each row among those. No NaN equals another."""
    if rows.shape[1] == 1 and rows.dtype != object and len(rows) > _FEW_ROWS:
        column = ir.scalars.widen(rows[:, 0])
        if column.dtype.kind == "i" and column.min() >= 0 and (span := int(column.max()) + 1) <= 4 * len(rows):
            np.minimum.at(first := np.full(span, len(rows)), labels := column, np.arange(len(rows)))
        else:
            _, first, labels = np.unique(column, True, True, equal_nan=False)
        order = np.argsort(first)
        numbers = np.empty_like(order)
        numbers[order] = np.arange(order.size)
        return first[order[: np.count_nonzero(first < len(rows))]], numbers.take(labels)
    seen: dict[object, int] = {}
    keys = rows[:, 0].tolist() if rows.shape[1] == 1 else map(tuple, ir.scalars.widen(rows).tolist())
    earliest = np.fromiter(map(seen.setdefault, keys, range(len(rows))), np.int64, len(rows))
    first = np.fromiter(seen.values(), np.int64, len(seen))
    return first, np.searchsorted(first, earliest)


@op("Unique", "UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2")
def unique(
    x: Tensor, axis: Tensor | None = None, *, out_idx: DType, context: Context
) -> tuple[Tensor, Tensor, Tensor | None]:
    """The distinct slices in order of first appearance, which of them each slice is, and how often each appears."""
    if axis is not None:
        require_rank(axis, 1, "the axis")
    if axis is None or dims.equal(axis.size, 0):
        require_rank(x, 1, "x")
        along = 0
    else:
        along = axis_of(axis, x.rank)
    rows = ir.move_axis(x, along, 0)
    rows = ir.reshape(rows, (rows.shape[0], dims.product(rows.shape[1:])))
    first, labels = ir.host(_first_seen, [rows], [(dtypes.int64, [None]), (out_idx, rows.shape[:1])])
    counts = count_labels(labels, first.size, out_idx) if 2 in context.wanted else None
    return ir.gather(x, first, along), labels, counts


def _absent(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    if x.dtype != object:
        return np.flatnonzero(np.isin(ir.scalars.widen(x), ir.scalars.widen(y), invert=True))
    excluded = set(y.tolist())
    return np.flatnonzero([value not in excluded for value in x.tolist()])


@op("ListDiff")
def list_diff(x: Tensor, y: Tensor, *, out_idx: DType) -> tuple[Tensor, Tensor]:
    """The elements of `x` that are not in `y`, and their positions."""
    require_rank(x, 1, "x")
    require_rank(y, 1, "y")
    [positions] = ir.host(_absent, [x, y], [(out_idx, [None])])
    return ir.gather(x, positions), positions
