"""Ragged tensors as dense and as sparse tensors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Dim, Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.registry import op


def nested_counts(nested_splits: Sequence[np.ndarray], size: int) -> list[np.ndarray]:
    """The row lengths of each level of a ragged tensor with `size` values."""
    totals = [*(splits.size - 1 for splits in nested_splits[1:]), size]
    return list(map(rows.counts_of, nested_splits, totals))


@op("RaggedTensorToSparse")
def ragged_tensor_to_sparse(rt_nested_splits: list[Tensor], rt_dense_values: Tensor) -> tuple[Tensor, ...]:
    """The indices, values and dense shape of a ragged tensor."""
    values = rt_dense_values
    ir.check(values.rank > 0, "the values cannot be a scalar")
    rank = len(rt_nested_splits) + values.rank

    def compute(shape: np.ndarray, *nested_splits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        uniform = [np.full(shape[:axis].prod(), shape[axis]) for axis in range(1, len(shape))]
        indices, bounds = rows.to_sparse([*nested_counts(nested_splits, shape[0]), *uniform])
        return indices, np.append(bounds[: len(nested_splits) + 1], shape[1:])

    outputs = ((dtypes.int64, (values.size, rank)), (dtypes.int64, (rank,)))
    indices, shape = ir.host(compute, [ir.from_dims(values.shape), *rt_nested_splits], outputs)
    return indices, ir.reshape(values, [values.size]), shape


def _level(partition: np.ndarray, kind: str, parents: int) -> np.ndarray:
    """The lengths of `parents` rows. Values in row -1 are not counted."""
    if kind == "ROW_SPLITS":
        counts = rows.counts_of(partition)
    elif (partition[1:] < partition[:-1]).any() or partition.min(initial=0) < 0:
        raise errors.InvalidArgumentError(f"row ids must not be negative or fall, but are {partition}")
    else:
        counts = np.bincount(partition, minlength=parents)
    if len(counts) > parents:
        raise errors.InvalidArgumentError(f"a partition has {len(counts)} rows, but there are only {parents}")
    return np.append(counts, np.zeros(parents - len(counts), np.int64)) if len(counts) < parents else counts


def _sources(wanted: np.ndarray, size: np.ndarray, *partitions: np.ndarray, kinds: list[str]) -> np.ndarray:
    """For each cell of the dense result, the position of its value, or `size` for the default."""
    if kinds[0] == "FIRST_DIM_SIZE":
        parents, partitions, kinds = int(partitions[0].item()), partitions[1:], kinds[1:]
    else:
        parents = partitions[0].size - 1
    cells = np.arange(parents if wanted[0] < 0 else wanted[0])
    np.minimum(cells, parents, out=cells)
    for partition, kind, width in zip(partitions, kinds, wanted[1:].tolist(), strict=True):
        # One more row, with nothing in it, stands for every row that is not there.
        counts = np.append(_level(partition, kind, parents), 0)
        splits, columns = rows.splits_of(counts), np.arange(counts.max() if width < 0 else width)
        parents = int(splits[-1])
        cells = np.where(columns < counts[cells, None], splits[cells, None] + columns, parents)
    if parents > size:
        raise errors.InvalidArgumentError(f"the rows hold {parents} values, but there are {size}")
    return cells if parents == size else np.where(cells == parents, size, cells)


@op("RaggedTensorToTensor")
def ragged_tensor_to_tensor(
    shape: Tensor,
    values: Tensor,
    default_value: Tensor,
    row_partition_tensors: list[Tensor],
    *,
    row_partition_types: list[str],
) -> Tensor:
    """A ragged tensor cut or padded to `shape`, in which -1 stands for the greatest length."""
    kinds = row_partition_types
    levels = kinds[1:] if kinds[:1] == ["FIRST_DIM_SIZE"] else kinds
    known = set(levels) <= {"ROW_SPLITS", "VALUE_ROWIDS"} and kinds[:1] != ["VALUE_ROWIDS"]
    ir.check(known and len(kinds) == len(row_partition_tensors), "cannot partition rows by {}", kinds)
    ir.check(default_value.rank < values.rank, "a default of shape {} is too large", default_value.shape)
    outer, inner = len(levels) + 1, values.shape[1:]
    wanted: list[Dim] = shape.dims() if shape.rank else [-1] * (outer + len(inner))
    ir.check(len(wanted) == outer + len(inner), "the shape {} should have rank {}", wanted, outer + len(inner))
    for given, dim in zip(wanted[outer:], inner, strict=True):
        fits = ir.dims.some([given < 0, ir.dims.equal(given, dim)])
        ir.check(fits, "values of shape {} do not fit the shape {}", values.shape, wanted)
    [cells] = ir.host(
        lambda *arrays: _sources(*arrays, kinds=kinds),
        [ir.from_dims(wanted[:outer]), ir.from_dims(values.shape[0]), *row_partition_tensors],
        [(dtypes.int64, [dim if isinstance(dim, int) and dim >= 0 else None for dim in wanted[:outer]])],
    )
    return ir.gather(ir.concat([values, ir.broadcast_to(default_value, (1, *inner))], 0), cells)
