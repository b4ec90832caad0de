"""Reversing and rolling."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import require_min_rank, require_rank, vector
from eddyflow.ops.array.coordinates import coordinate, take
from eddyflow.ops.registry import op


@op("ReverseV2")
def reverse_v2(tensor: Tensor, axis: Tensor) -> Tensor:
    """Reverse along the listed axes."""
    if not tensor.rank:
        return tensor
    require_rank(axis, 1, "the axes")
    axes = [ir.normalize_axis(each, tensor.rank) for each in axis.ints()]
    ir.check(len(set(axes)) == len(axes), "an axis is given twice in {}", axes)
    return ir.flip(tensor, axes)


@op("Reverse")
def reverse(tensor: Tensor, dims: Tensor) -> Tensor:
    """Reverse along the axes that are marked true."""
    if not tensor.rank:
        return tensor
    require_rank(dims, 1, "dims")
    return ir.flip(tensor, [axis for axis, marked in enumerate(vector(dims, "dims", tensor.rank)) if marked])


@op("ReverseSequence")
def reverse_sequence(input: Tensor, seq_lengths: Tensor, *, seq_dim: int, batch_dim: int) -> Tensor:
    """Reverse the first `seq_lengths[b]` steps of each sequence `b`."""
    distinct = seq_dim != batch_dim and 0 <= seq_dim < input.rank and 0 <= batch_dim < input.rank
    ir.check(distinct, "seq_dim {} and batch_dim {} must be two axes of shape {}", seq_dim, batch_dim, input.shape)
    batch = input.shape[batch_dim]
    ir.same_shape(seq_lengths.shape, (batch,), "seq_lengths and the batch")
    ir.check_range(seq_lengths, input.shape[seq_dim] + 1, "the sequence length")
    rank = max(seq_dim, batch_dim) + 1
    at = [coordinate(input.shape[axis], axis, rank) for axis in range(rank)]
    lengths = ir.reshape(ir.cast(ir.assume_shape(seq_lengths, (batch,)), dtypes.int64), at[batch_dim].shape)
    at[seq_dim] = ir.select(at[seq_dim] < lengths, lengths - 1 - at[seq_dim], at[seq_dim])
    return take(input, at)


@op("Roll")
def roll(input: Tensor, shift: Tensor, axis: Tensor) -> Tensor:
    """Shift elements along axes; those that leave one end come back at the other."""
    require_min_rank(input, 1, "the input")
    ir.same_shape(shift.shape, axis.shape, "shift and axis")
    axes = axis.ints()
    totals: dict[int, Dim] = {}
    for named, amount in zip(axes, vector(shift, "shift", len(axes)), strict=True):
        along = ir.normalize_axis(named, input.rank)
        totals[along] = totals.get(along, 0) + amount
    for along, amount in totals.items():
        size = input.shape[along]
        moved = amount % dims.maximum(size, 1)
        input = ir.concat(
            [ir.narrow(input, along, size - moved, moved), ir.narrow(input, along, 0, size - moved)], along
        )
    return input
