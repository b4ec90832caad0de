"""Stacks, on which a loop leaves values for its gradient."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, lists
from eddyflow.ops.containers import items
from eddyflow.ops.containers.lineage import Lineage, Recalled
from eddyflow.ops.registry import op
from eddyflow.state import Resource


class Stack(Resource):
    """A list in a cell. A negative `limit` allows any number of items."""

    def __init__(self, dtype: DType, limit: Dim) -> None:
        self.slots = ir.Cell(lambda: lists.new(ir.Declared(dtype.storage, limit=limit)))
        self.slots.set(self.slots.initial())
        self.lineage: Lineage | None = None  # while tracing, that of the arrays whose numbers it holds


@op("Stack", "StackV2", ignores="stack_name")
def stack(max_size: Tensor | None = None, *, elem_type: DType) -> Stack:
    """A new, empty stack."""
    return Stack(elem_type, -1 if max_size is None else items.scalar(max_size, "max_size"))


@op("StackPush", "StackPushV2", ignores="swap_memory")
def push(handle: Stack, elem: Tensor) -> Tensor:
    """Put `elem` on the stack, and pass it on."""
    item = elem
    if elem.dtype is dtypes.resource and isinstance(array := elem.numpy().item(), Lineage):
        if handle.lineage not in (None, array):
            raise ir.Uncompilable("one stack holds the arrays of several nodes")
        handle.lineage, item = array, array.number()
    handle.slots.set(items.push(handle.slots.get(), item))
    return elem


@op("StackPop", "StackPopV2")
def pop(handle: Stack, *, elem_type: DType) -> Tensor:
    """Take the newest item off the stack."""
    slots = handle.slots.get()
    items.check_dtype(slots, elem_type)
    last = lists.length(slots) - 1
    ir.check(last >= 0, "cannot pop from an empty stack")
    item = lists.get_item(slots, last)
    handle.slots.set(lists.resize(slots, last))
    return ir.handle(Recalled(handle.lineage, item)) if handle.lineage else item


@op("StackClose", "StackCloseV2")
def close(handle: Stack) -> None:
    """Nothing: a stack goes when its run ends."""
