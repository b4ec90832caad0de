"""Gradients of reductions, running totals and segment reductions."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule
from eddyflow.gradients.sums import IndexedSlices


def _axes(ops: Emitter, op: ForwardOp) -> Any:
    """The reduced axes, as a vector with none negative."""
    x, axes = op.inputs
    return ops.FloorMod(ops.Reshape(ops.ints(axes), [-1]), ops.Maximum(ops.rank(x), 1))


def _with_kept_axes(ops: Emitter, op: ForwardOp, reduced: Operand) -> Operand:
    """A value of the result's shape, made to broadcast against the input."""
    x = op.inputs[0]
    if op.attrs["keep_dims"] or op.outputs[0].shape == ():
        return reduced
    if not isinstance(axes := _axes(ops, op), Operand):
        return reduce(ops.ExpandDims, sorted(set(axes.tolist())), reduced)
    is_reduced = ops.Any(ops.Equal(ops.ExpandDims(axes, 1), ops.Range(0, ops.rank(x), 1)), 0)
    return ops.Reshape(reduced, ops.SelectV2(is_reduced, 1, ops.shape(x)))


@rule("Sum")
def sum_(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.BroadcastTo(_with_kept_axes(ops, op, g), ops.shape(op.inputs[0]))]


@rule("Mean")
def mean(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    count = ops.Prod(ops.GatherV2(ops.shape(op.inputs[0]), _axes(ops, op), 0), 0)
    return sum_(ops, op, g / ops.cast(count, g.dtype))


@rule("Max Min")
def extreme(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """Ties share the gradient equally."""
    x, axes = op.inputs
    chosen = ops.cast(ops.Equal(x, _with_kept_axes(ops, op, op.outputs[0])), g.dtype)
    return [chosen * (_with_kept_axes(ops, op, g) / ops.Sum(chosen, axes, keep_dims=True))]


@rule("Prod")
def prod(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """The product of the others, as that of those before times that of those after: zeros need no care."""
    x, reduced = op.inputs[0], _axes(ops, op)
    kept = ops.ListDiff(ops.Range(0, ops.rank(x), 1), reduced)[0]
    order = ops.concat([reduced, kept])
    sizes = [ops.Prod(ops.GatherV2(ops.shape(x), axes, 0), 0) for axes in (reduced, kept)]
    columns = ops.Reshape(ops.Transpose(ops.conj(x), order), ops.vector(sizes))
    others = ops.Cumprod(columns, 0, exclusive=True) * ops.Cumprod(columns, 0, exclusive=True, reverse=True)
    others = ops.Transpose(ops.Reshape(others, ops.GatherV2(ops.shape(x), order, 0)), ops.InvertPermutation(order))
    return [_with_kept_axes(ops, op, g) * others]


@rule("EuclideanNorm")
def euclidean_norm(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [op.inputs[0] * _with_kept_axes(ops, op, g / op.outputs[0])]


@rule("L2Loss")
def l2_loss(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [op.inputs[0] * g]


def _backwards(op: ForwardOp) -> dict[str, bool]:
    return {"exclusive": op.attrs["exclusive"], "reverse": not op.attrs["reverse"]}


@rule("Cumsum")
def cumsum(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.Cumsum(g, op.inputs[1], **_backwards(op))]


@rule("Cumprod")
def cumprod(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """Dividing the factor out fails at a zero, so the first zero gets the products with it left out."""
    x, axis = ops.conj(op.inputs[0]), op.inputs[1]
    is_zero = ops.Equal(x, 0)
    zeros_so_far = ops.Cumsum(ops.cast(is_zero, np.int32), axis, reverse=op.attrs["reverse"])
    patched = ops.SelectV2(ops.LogicalAnd(is_zero, ops.Equal(zeros_so_far, 1)), 1, x)
    at_zero = ops.Cumsum(g * ops.like(op, "Cumprod", patched, axis), axis, **_backwards(op))
    elsewhere = ops.Cumsum(g * ops.conj(op.outputs[0]), axis, **_backwards(op))
    return [ops.SelectV2(is_zero, at_zero, elsewhere / ops.SelectV2(is_zero, 1, x))]


def _spread(ops: Emitter, op: ForwardOp, per_segment: Operand) -> Operand:
    """For each row of the data, its segment's value; zero for a row that a negative id drops."""
    ids = op.inputs[1]
    if not op.type.startswith("Unsorted"):
        return ops.GatherV2(per_segment, ids, 0)
    spare = ops.Fill(ops.concat([[1], ops.shape(per_segment)[1:]]), ops.constant(0, per_segment.dtype))
    return ops.GatherV2(ops.ConcatV2([spare, per_segment], 0), ops.Maximum(ids + 1, 0), 0)


def _by_segment(ops: Emitter, op: ForwardOp, reduction: str, x: Operand) -> Operand:
    family = "UnsortedSegment" if op.type.startswith("Unsorted") else "Segment"
    return ops.apply(family + reduction, x, *op.inputs[1:])


@rule("SegmentSum UnsortedSegmentSum")
def segment_sum(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [_spread(ops, op, g)]


@rule("SegmentMean")
def segment_mean(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    spread = _spread(ops, op, g)
    return [spread / _spread(ops, op, _by_segment(ops, op, "Sum", ops.OnesLike(spread)))]


@rule("SegmentMax SegmentMin UnsortedSegmentMax UnsortedSegmentMin")
def segment_extreme(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    chosen = ops.cast(ops.Equal(op.inputs[0], _spread(ops, op, op.outputs[0])), g.dtype)
    return [chosen * _spread(ops, op, ops.DivNoNan(g, _by_segment(ops, op, "Sum", chosen)))]


@rule("SegmentProd UnsortedSegmentProd")
def segment_prod(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x = ops.conj(op.inputs[0])
    is_zero = ops.Equal(x, 0)
    patched = ops.SelectV2(is_zero, 1, x)
    is_only_zero = ops.Equal(_spread(ops, op, _by_segment(ops, op, "Sum", ops.cast(is_zero, g.dtype))), 1)
    at_zero = ops.where(is_only_zero, _spread(ops, op, g * _by_segment(ops, op, "Prod", patched)))
    return [ops.SelectV2(is_zero, at_zero, _spread(ops, op, g * ops.conj(op.outputs[0])) / patched)]


@rule("SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN")
@rule("SparseSegmentSumWithNumSegments SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments")
def sparse_segment(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    indices, ids = op.inputs[1:3]
    rows = ops.GatherV2(g, ids, 0)
    if not op.type.startswith("SparseSegmentSum"):
        counts = ops.GatherV2(ops.SegmentSum(ops.OnesLike(rows), ids), ids, 0)
        rows = rows / (ops.Sqrt(counts) if "SqrtN" in op.type else counts)
    return [IndexedSlices(rows, indices)]
