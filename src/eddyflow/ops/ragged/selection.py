"""Making ragged tensors, and picking their rows."""

from __future__ import annotations

import numpy as np

from eddyflow import dtypes, errors, ir, limits
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.registry import op


def _ranges(starts: np.ndarray, stops: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts, stops, steps = np.broadcast_arrays(*np.atleast_1d(starts, stops, steps))
    if not steps.all():
        raise errors.InvalidArgumentError("a range cannot have a delta of 0")
    if starts.dtype.kind == "i":
        counts = np.maximum(-((starts.astype(np.int64) - stops) // steps), 0)
    else:
        counts = np.maximum(np.ceil((stops - starts) / steps).astype(float), 0)
    if not (total := counts.sum(dtype=float)) < 2**31:
        raise errors.InvalidArgumentError(f"the ranges hold too many values: {total}")
    counts = counts.astype(np.int64)
    if starts.dtype.kind == "i":
        return rows.splits_of(counts), starts.repeat(counts) + rows.ranges(0, counts) * steps.repeat(counts)
    # Each value is the one before it plus the step, rounded, so rows of one length are summed together.
    limits.check("run_bytes", int(total) * starts.itemsize, "the size in bytes of the ranges")
    splits, values = rows.splits_of(counts), steps.repeat(counts)
    for count in np.unique(counts[counts > 0]):
        chosen = counts == count
        places = splits[:-1][chosen, None] + np.arange(count)
        values[places[:, 0]] = starts[chosen]
        values[places] = values[places].cumsum(1)
    return splits, values


@op("RaggedRange")
def ragged_range(starts: Tensor, limits: Tensor, deltas: Tensor, *, Tsplits: DType) -> tuple[Tensor, ...]:
    """A row for each range. Any of the three inputs may be a scalar."""
    inputs = [starts, limits, deltas]
    shapes = [x.shape for x in inputs if x.rank] or [(1,)]
    for shape in shapes:
        ir.same_shape(shape, shapes[0][:1], "starts, limits and deltas, as scalars or vectors,")
    return tuple(ir.host(_ranges, inputs, [(Tsplits, [shapes[0][0] + 1]), (starts.dtype, [None])]))


@op("RaggedGather")
def ragged_gather(
    params_nested_splits: list[Tensor], params_dense_values: Tensor, indices: Tensor, *, OUTPUT_RAGGED_RANK: int
) -> tuple[list[Tensor], Tensor]:
    """The rows of a ragged tensor that `indices` picks."""
    ir.check(params_dense_values.rank > 0, "the values cannot be a scalar")
    levels = indices.rank + len(params_nested_splits) - 1
    ir.check(levels == OUTPUT_RAGGED_RANK, "the result has ragged rank {}, not {}", levels, OUTPUT_RAGGED_RANK)
    ir.check_range(indices, params_nested_splits[0].size - 1)

    def compute(picked: np.ndarray, *nested_splits: np.ndarray) -> np.ndarray | list[np.ndarray]:
        shape, picked = picked.shape, picked.ravel()
        results = [np.arange(np.prod(shape[:axis]) + 1) * shape[axis] for axis in range(1, len(shape))]
        for splits in nested_splits:
            if not (splits.size and picked.max(initial=-1) < splits.size - 1):
                raise errors.InvalidArgumentError("the splits of one level point beyond the rows of the next")
            counts = rows.counts_of(splits - splits[0])[picked]
            results.append(rows.splits_of(counts))
            picked = rows.ranges(splits[picked], counts)
        return [*results[len(results) - levels :], picked] if levels else picked

    outputs = [(params_nested_splits[0].dtype, [None])] * levels + [(dtypes.int64, [None])]
    *splits, positions = ir.host(compute, [indices, *params_nested_splits], outputs)
    return splits, ir.gather(params_dense_values, positions)


@op("RaggedFillEmptyRows")
def ragged_fill_empty_rows(
    value_rowids: Tensor, values: Tensor, nrows: Tensor, default_value: Tensor
) -> tuple[Tensor, ...]:
    """Put the default into each empty row: the row ids, the values, which rows were empty and where each value went."""
    rows.require_rank(1, value_rowids=value_rowids, values=values)
    rows.require_rank(0, nrows=nrows, default_value=default_value)
    ir.same_shape(value_rowids.shape, values.shape, "the row ids and the values")
    shape = ir.valid_shape([nrows.item()])
    ir.check_range(value_rowids, shape[0], "row id")

    def compute(ids: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, ...]:
        counts = np.bincount(ids, minlength=int(count))
        filled, places = np.maximum(counts, 1), np.empty_like(ids)
        places[np.argsort(ids, kind="stable")] = rows.ranges(rows.splits_of(filled)[:-1], counts)
        return rows.row_ids(filled), counts == 0, places

    outputs = [(dtypes.int64, [None]), (dtypes.bool, shape), (dtypes.int64, values.shape)]
    ids, empty, places = ir.host(compute, [value_rowids, nrows], outputs)
    return ids, ir.scatter(ir.broadcast_to(default_value, ids.shape), places, values), empty, places


@op("RaggedFillEmptyRowsGrad")
def ragged_fill_empty_rows_grad(reverse_index_map: Tensor, grad_values: Tensor) -> tuple[Tensor, Tensor]:
    """The gradients of the values that were there, and of the default."""
    rows.require_rank(1, reverse_index_map=reverse_index_map, grad_values=grad_values)
    of_defaults = ir.scatter(grad_values, reverse_index_map, ir.zeros(reverse_index_map.shape, grad_values.dtype))
    return ir.gather(grad_values, reverse_index_map), ir.reduce("add", of_defaults)
