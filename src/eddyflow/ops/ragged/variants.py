"""Ragged tensors wrapped as variants, which is how `map_fn` carries them through a loop."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.ragged.conversion import nested_counts
from eddyflow.ops.registry import op

_REASON = "ragged tensors are held in variants"


@dataclass
class Ragged:
    """What one variant holds."""

    nested_splits: Sequence[np.ndarray]
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.nested_splits[0]) - 1 if self.nested_splits else len(self.values)

    def row(self, number: int) -> Ragged:
        """One row, which has one ragged axis fewer."""
        if not self.nested_splits:
            return Ragged([], self.values[number, ...])
        (start, stop), inner = self.nested_splits[0][number : number + 2], []
        for splits in self.nested_splits[1:]:
            inner.append(splits[start : stop + 1] - splits[start])
            start, stop = splits[start], splits[stop]
        return Ragged(inner, self.values[start:stop])


@op("RaggedTensorToVariant")
def ragged_tensor_to_variant(rt_nested_splits: list[Tensor], rt_dense_values: Tensor, *, batched_input: bool) -> Tensor:
    """A ragged tensor as one variant, or as a vector of them with one for each row."""
    ir.require_eager(_REASON)
    whole = Ragged([splits.numpy() for splits in rt_nested_splits], rt_dense_values.numpy())
    if not batched_input:
        return ir.handle(whole, dtypes.variant)
    nested_counts(whole.nested_splits, len(whole.values))
    return ir.constant(np.fromiter(map(whole.row, range(len(whole))), object), dtypes.variant)


def _unwrap(encoded: Tensor) -> list[Ragged]:
    ir.require_eager(_REASON)
    parts = encoded.numpy().ravel().tolist()
    if not all(isinstance(part, Ragged) for part in parts):
        raise errors.InvalidArgumentError("a variant does not hold a ragged tensor")
    return parts


@op("RaggedTensorFromVariant")
def ragged_tensor_from_variant(
    encoded_ragged: Tensor, *, input_ragged_rank: int, output_ragged_rank: int, Tvalues: DType, Tsplits: DType
) -> tuple[list[Tensor], Tensor]:
    """The ragged tensors in some variants, stacked along the axes of those."""
    parts = _unwrap(encoded_ragged)
    shape = encoded_ragged.numpy().shape
    rank = max(output_ragged_rank - len(shape), 0) if input_ragged_rank < 0 else input_ragged_rank
    for part in parts:
        ir.check(len(part.nested_splits) == rank, "expected ragged rank {}, not {}", rank, len(part.nested_splits))
        ir.check(part.values.dtype == Tvalues.numpy, "expected values of {}, not {}", Tvalues, part.values.dtype)
    if not shape:
        nested_splits, values = parts[0].nested_splits, parts[0].values
    elif output_ragged_rank == 0 and len(shape) == 1:
        nested_splits, values = [], np.stack([part.values for part in parts]) if parts else np.empty(0)
    else:
        levels = [np.full(math.prod(shape[:axis]), shape[axis]) for axis in range(1, len(shape))]
        levels.append(np.fromiter(map(len, parts), np.int64))
        for level in range(rank):
            levels.append(np.concatenate([np.diff(part.nested_splits[level]) for part in parts] or [levels[-1]]))
        nested_splits = list(map(rows.splits_of, levels))
        values = np.concatenate(
            [part.values for part in parts if len(part.values)] or [p.values for p in parts] or [np.empty(0)]
        )
    ir.check(len(nested_splits) == output_ragged_rank, "the result has ragged rank {}", len(nested_splits))
    return [ir.constant(splits, Tsplits) for splits in nested_splits], ir.constant(values, Tvalues)
