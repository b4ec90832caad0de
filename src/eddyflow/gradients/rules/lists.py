"""Gradients of tensor lists and of TensorArrays.

The gradient of a list is a list that may be shorter and have unset slots: what is missing is zero. The gradient of a
TensorArray is such a list too, and travels along the array's flow.
"""

from __future__ import annotations

from typing import Any

from eddyflow import dtypes
from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule
from eddyflow.gradients.sums import ListItem, empty_list, reaching, zero


def _versions(name: str) -> str:
    return f"TensorArray{name} TensorArray{name}V2 TensorArray{name}V3"


def _item(ops: Emitter, g: Operand, index: Any, like: Operand) -> Operand:
    """The gradient of the item `like`, from a list that reaches its slot."""
    return ops.shaped(ops.TensorListGetItem(g, index, ops.shape(like), element_dtype=like.dtype), like.shape)


def _rows(ops: Emitter, g: Operand, indices: Operand, like: Operand) -> tuple[Operand, Operand]:
    """The list made long enough for `indices`, and the gradient of the rows `like` that went to them."""
    g = reaching(ops, g, ops.Max(ops.concat([[-1], indices]), 0))
    return g, ops.shaped(ops.TensorListGather(g, indices, ops.row_shape(like), element_dtype=like.dtype), like.shape)


def _scattered(ops: Emitter, g: Operand, indices: Operand) -> Operand:
    """The gradient of a list that the rows at `indices`, which may repeat, were gathered from."""
    count = ops.Max(ops.concat([[-1], indices]), 0) + 1
    return ops.TensorListFromTensor(ops.UnsortedSegmentSum(g, indices, count), -1)


def _joined(ops: Emitter, g: Operand, lengths: Operand, like: Operand) -> Operand:
    """The gradient of the tensor `like` that was split into items of these lengths."""
    g = ops.TensorListResize(g, ops.dim(lengths, 0))
    item_shape = ops.concat([[-1], ops.row_shape(like)])
    return ops.shaped(ops.TensorListConcatV2(g, item_shape, lengths, element_dtype=like.dtype)[0], like.shape)


@rule("TensorListPushBack")
def push_back(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    before, item = op.inputs
    index = ops.length(before)
    if item.dtype is not dtypes.variant:
        g = ops.TensorListResize(g, index + 1)
        rest, popped = ops.TensorListPopBack(g, ops.shape(item), element_dtype=item.dtype)
        return [rest, ops.shaped(popped, item.shape)]
    # An unset slot cannot stand for a list, so a gradient that is too short gets an empty one.
    nothing = zero(ops, item)
    return ops.branch(
        ops.TensorListLength(g) > index,
        lambda ops: ops.TensorListPopBack(g, -1, element_dtype=dtypes.variant),
        lambda ops: [g, nothing],
    )


@rule("TensorListPopBack")
def pop_back(ops: Emitter, op: ForwardOp, g: Operand | None, g_item: Operand | None) -> Gradients:
    rest, item = op.outputs
    if g_item is None and item.dtype is not dtypes.variant:
        return [g]
    g = ops.TensorListResize(empty_list(ops, item.dtype) if g is None else g, ops.length(rest))
    return [ops.TensorListPushBack(g, zero(ops, item) if g_item is None else g_item)]


@rule("TensorListGetItem")
def get_item(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ListItem(op.inputs[1], g)]


@rule("TensorListSetItem")
def set_item(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    _, index, item = op.inputs
    g = reaching(ops, g, index)
    return [lambda: ops.TensorListSetItem(g, index, ops.zeros_like(item)), None, lambda: _item(ops, g, index, item)]


@rule("TensorListFromTensor")
def from_tensor(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x = op.inputs[0]
    g = ops.TensorListResize(g, ops.dim(x, 0))
    return [ops.shaped(ops.TensorListStack(g, ops.row_shape(x), element_dtype=x.dtype), x.shape)]


@rule("TensorListStack")
def stack(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.TensorListFromTensor(g, -1)]


@rule("TensorListResize")
def resize(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.TensorListResize(g, ops.Minimum(ops.TensorListLength(g), ops.length(op.inputs[0])))]


@rule("TensorListGather")
def gather(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [_scattered(ops, g, op.inputs[1])]


@rule("TensorListScatter TensorListScatterV2")
def scatter(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [_rows(ops, g, op.inputs[1], op.inputs[0])[1]]


@rule("TensorListScatterIntoExistingList")
def scatter_into(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    before, x, indices = op.inputs
    g, rows = _rows(ops, g, indices, x)
    rest = ops.TensorListScatterIntoExistingList(g, ops.ZerosLike(rows), indices)
    return [ops.TensorListResize(rest, ops.length(before)), rows]


@rule("TensorListConcat TensorListConcatV2")
def concat(ops: Emitter, op: ForwardOp, g: Operand, _: None) -> Gradients:
    return [ops.TensorListSplit(g, -1, op.outputs[1])]


@rule("TensorListSplit")
def split(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [_joined(ops, g, op.inputs[2], op.inputs[0])]


@rule(_versions("Read"))
def array_read(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, None, ListItem(op.inputs[1], g)]


@rule(_versions("Write"))
def array_write(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """A slot is written once, so nothing earlier looks at its gradient and it need not be cleared."""
    _, index, item, _ = op.inputs
    g = reaching(ops, g, index)
    return [None, None, lambda: _item(ops, g, index, item), g]


@rule(_versions("Gather"))
def array_gather(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, None, _scattered(ops, g, op.inputs[1])]


@rule(_versions("Scatter"))
def array_scatter(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, None, lambda: _rows(ops, g, op.inputs[1], op.inputs[2])[1], g]


@rule(_versions("Concat"))
def array_concat(ops: Emitter, op: ForwardOp, g: Operand, _: None) -> Gradients:
    return [None, ops.TensorListSplit(g, -1, op.outputs[1])]


@rule(_versions("Split"))
def array_split(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, lambda: _joined(ops, g, op.inputs[2], op.inputs[1]), None, g]
