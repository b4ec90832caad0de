"""Gradients of gathers and scatters. A gather of whole rows has a sparse gradient."""

from __future__ import annotations

from functools import partial
from typing import Any

from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule
from eddyflow.gradients.sums import IndexedSlices


def _scattered(ops: Emitter, g: Operand, x: Operand, indices: Operand, axis: Any, batch_dims: Any) -> Operand:
    """The transpose of any gather. Both sides are seen as [batch, outer, gathered, inner]."""
    shape, picked = ops.shape(x), ops.shape(indices)
    batch, outer = ops.Prod(ops.part(shape, 0, batch_dims), 0), ops.Prod(ops.part(shape, batch_dims, axis), 0)
    size, inner = ops.dim(x, axis), ops.Prod(ops.part(shape, axis + 1), 0)
    count = ops.Prod(ops.part(picked, batch_dims), 0)
    starts = ops.Reshape(ops.Range(0, batch * outer, 1) * size, ops.vector([batch, outer, 1]))
    rows = ops.AddV2(ops.Reshape(ops.cast(indices, "int32"), ops.vector([batch, 1, count])), starts)
    values = ops.Reshape(g, ops.vector([batch, outer, count, inner]))
    return ops.Reshape(ops.UnsortedSegmentSum(values, rows, batch * outer * size), shape)


@rule("Gather GatherV2 ResourceGather")
def gather(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, indices = op.inputs[:2]
    batch_dims = op.attrs.get("batch_dims", 0)
    if batch_dims < 0:
        batch_dims = ops.rank(indices) + batch_dims
    axis = ops.ints(op.inputs[2]) if op.type == "GatherV2" else batch_dims
    if isinstance(axis, Operand) or axis < 0:
        axis = ops.FloorMod(axis, ops.rank(x))
    if isinstance(axis, Operand) or axis != 0:
        return [_scattered(ops, g, x, indices, axis, batch_dims)]
    if indices.shape is None or len(indices.shape) != 1:
        count = ops.Prod(ops.shape(indices), 0)
        g, indices = ops.Reshape(g, ops.concat([ops.vector([count]), ops.row_shape(x)])), ops.Reshape(indices, [-1])
    return [IndexedSlices(g, indices)]


@rule("GatherNd ResourceGatherNd")
def gather_nd(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, indices = op.inputs
    if indices.shape is not None and indices.shape[1:] == (1,):
        return [IndexedSlices(g, ops.Reshape(indices, [-1]))]
    return [ops.ScatterNd(indices, g, ops.cast(ops.shape(x), indices.dtype))]


@rule("ScatterNd")
def scatter_nd(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, ops.GatherNd(g, op.inputs[0])]


@rule("TensorScatterAdd ScatterNdNonAliasingAdd")
def tensor_scatter_add(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [g, None, lambda: ops.GatherNd(g, op.inputs[1])]


@rule("TensorScatterSub")
def tensor_scatter_sub(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [g, None, lambda: -ops.GatherNd(g, op.inputs[1])]


@rule("TensorScatterUpdate")
def tensor_scatter_update(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    _, indices, updates = op.inputs
    rest = lambda: ops.TensorScatterUpdate(g, indices, ops.zeros_like(updates))  # noqa: E731
    return [rest, None, lambda: ops.GatherNd(g, indices)]


@rule("TensorScatterMax TensorScatterMin")
def tensor_scatter_extreme(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    (x, indices, updates), y = op.inputs, op.outputs[0]
    kept = ops.cast(ops.Equal(x, y), g.dtype)
    taken = ops.cast(ops.Equal(updates, ops.GatherNd(y, indices)), g.dtype)
    share = g / ops.TensorScatterAdd(kept, indices, taken)
    return [share * kept, None, ops.GatherNd(share, indices) * taken]


@rule("TopK TopKV2")
def top_k(ops: Emitter, op: ForwardOp, g: Operand, _: None) -> Gradients:
    last = ops.rank(op.inputs[0]) - 1
    return [_scattered(ops, g, op.inputs[0], op.outputs[1], last, last)]


@rule("OneHot")
def one_hot(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    on = ops.total(g * ops.like(op, "OneHot", *op.inputs[:2], ops.constant(1, g.dtype), 0))
    return [None, None, on, lambda: ops.total(g) - on]


@rule("DynamicPartition")
def dynamic_partition(ops: Emitter, op: ForwardOp, *parts: Operand | None) -> Gradients:
    x, partitions = op.inputs
    shape = ops.shape(partitions)
    positions = ops.like(op, "DynamicPartition", ops.Reshape(ops.Range(0, ops.Prod(shape, 0), 1), shape), partitions)
    return [ops.Reshape(ops.DynamicStitch(positions, list(map(ops.or_zeros, parts, op.outputs))), ops.shape(x))]


@rule("DynamicStitch ParallelDynamicStitch")
def dynamic_stitch(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    all_indices = op.inputs[: op.attrs["N"]]
    return [*(None for _ in all_indices), *(partial(ops.GatherV2, g, indices, 0) for indices in all_indices)]


@rule("SparseToDense")
def sparse_to_dense(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    indices, _, values, _ = op.inputs
    picked = ops.GatherNd(g, ops.Reshape(indices, ops.vector([-1, ops.rank(op.outputs[0])])))
    return [None, None, lambda: ops.unbroadcast(picked, values, [None]), lambda: ops.total(g) - ops.total(picked)]


@rule("SparseTensorDenseAdd")
def sparse_dense_add(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, lambda: ops.GatherNd(g, op.inputs[0]), None, g]
