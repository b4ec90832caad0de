"""Arrays whose handles go on a stack, as they do in the gradient of nested loops.

Compiled code must know which array a handle means. So all the arrays that such a node makes are traced as one
`Lineage`, which archives the items of each when the next is made, and the stack holds their numbers.
"""

from __future__ import annotations

import copy

from eddyflow import dtypes, errors, ir
from eddyflow.graph import Graph
from eddyflow.ir import Declared, Dim, Tensor, dims, lists
from eddyflow.ops.containers.tensor_array import Gradient, TensorArray
from eddyflow.ops.registry import Context

_OLDEST = ir.Cell(lambda: ir.constant(False))
"""The elder of cells that every loop must carry, wherever they are first used."""
_PASSING = ("Identity", "Enter", "RefEnter", "Switch", "RefSwitch")


def is_stacked(context: Context) -> bool:
    """Whether the graph pushes this node's first output on a stack."""
    if _stacked_nodes not in context.scratch:
        context.scratch[_stacked_nodes] = _stacked_nodes(context.graph)
    return context.path in context.scratch[_stacked_nodes]


def _stacked_nodes(graph: Graph) -> set[str]:
    found = set()
    for node in graph.nodes.values():
        if node.op in ("StackPush", "StackPushV2") and len(node.inputs) == 2:
            name, index = node.inputs[1]
            passed = set()
            while (source := graph.nodes.get(name)) and source.op in _PASSING and source.inputs and name not in passed:
                passed.add(name)
                name, index = source.inputs[0]
            if index == 0:
                found.add(name)
    return found


class Lineage(TensorArray):
    """The newest array that a node has made, and the items of those before it."""

    def __init__(self, declared: Declared, grows: bool, clears: bool, uniform: bool) -> None:
        super().__init__(declared, grows, clears, uniform, _OLDEST)
        self.archive = ir.Cell(lambda: lists.new(Declared()), _OLDEST)
        self.recalled_gradients: dict[str, tuple[Gradient, ir.Cell]] = {}

    def allocate(self, size: Dim) -> None:
        self.archive.set(lists.push(self.archive.get(), self.slots.get()))
        super().allocate(size)

    def number(self) -> Tensor:
        """What stands for the newest array on a stack."""
        return ir.from_dims(lists.length(self.archive.get()))


class Recalled(TensorArray):
    """An array of a lineage, by its number. It serves only to find its gradient."""

    def __init__(self, lineage: Lineage, number: Tensor) -> None:
        super().__init__(Declared(lineage.dtype), uniform=lineage.uniform)
        self._lineage = lineage
        self._number = ir.Cell(lambda: number)
        self._number.set(number)
        at, archive = number.item(), lineage.archive.get()
        archived = at < lists.length(archive)
        self.slots.set(*ir.cond(archived, lambda: [lists.get_item(archive, at)], lambda: [lineage.slots.get()]))

    def reserve(self, size: Dim) -> None:
        raise ir.Uncompilable("an array is written through a handle from a stack")

    def mark(self, start: Dim, count: Dim = 1) -> None:
        raise ir.Uncompilable("an array is read through a handle from a stack")

    def gradient(self, source: str) -> Gradient:
        """Gradient loops meet the arrays newest first, and are done with one before the next, so one place serves."""
        unused = ir.Cell(lambda: ir.constant(dims.LARGEST, dtypes.int64), _OLDEST)
        shared, owner = self._lineage.recalled_gradients.setdefault(source, (Gradient(self._lineage), unused))
        number, previous = self._number.get(), owner.get()
        message = "compiled code cannot return to the gradient of an array from a stack; use mode='interpret'"
        ir.check(number <= previous, message, error=errors.UnimplementedError)

        def start_afresh() -> list[Tensor]:
            shared.clear()
            return []

        ir.cond(number < previous, start_afresh, list)
        owner.set(number)
        gradient = copy.copy(shared)
        gradient.forward = self
        return gradient
