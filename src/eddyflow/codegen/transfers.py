"""Values that cross the edge of a branch or a loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from eddyflow.codegen import elements, kernels, lists
from eddyflow.codegen.machine import Buffer, Machine, extents, own_symbols
from eddyflow.ir import Tensor
from eddyflow.passes.fusion import is_scalar
from eddyflow.passes.layout import whole_of
from eddyflow.passes.liveness import Liveness


class Landing:
    """Where every path leaves its value of one tensor."""

    def __init__(self, machine: Machine, tensor: Tensor) -> None:
        self.machine, self.tensor = machine, tensor
        self.cell = machine.code.cell(elements.held_as(tensor.dtype)) if is_scalar(tensor) else None
        self.buffer = None if self.cell else machine.take(tensor)
        self.symbols = [(atom, position, machine.code.cell()) for atom, position in own_symbols(tensor)]

    def arrive(self) -> None:
        """Define the tensor where the paths have met."""
        self.machine.symbols.update({atom: cell.get() for atom, _, cell in self.symbols})
        if self.cell:
            self.machine.registers[self.tensor] = self.cell.get()
        elif self.buffer:
            self.machine.settle(self.tensor, self.buffer)


def transfer(
    machine: Machine, live: Liveness, landings: Sequence[Landing], sources: Sequence[Tensor], owned: Collection[Tensor]
) -> None:
    """Move values to their landings, all at once. A tensor that is `owned` may give its memory away."""
    moves: list[tuple[Buffer, Tensor, Tensor]] = []
    for landing, source in zip(landings, sources, strict=True):
        for _, position, cell in landing.symbols:
            cell.set(machine.integer(extents(source)[position]))
        if landing.cell:
            landing.cell.set(machine.register(source))
        elif landing.buffer and _home(machine, source) is not landing.buffer:
            moves.append((landing.buffer, landing.tensor, source))
    readers = Counter(root for source in sources for root in live.roots([source]))
    movable = {root for root in owned if readers[root] == 1}
    overwritten = {buffer for buffer, _, _ in moves}
    direct, spare = [], []
    for buffer, tensor, source in moves:
        if any(machine.homes.get(root) in overwritten for root in live.roots([source])):
            spare.append(machine.take(tensor))
            put(machine, spare[-1], source, movable)
            source, content = Tensor(source.dtype, source.shape), source.content
            source.content = content
            machine.settle(source, spare[-1])
            movable.add(source)
        direct.append((buffer, source))
    for buffer, source in direct:
        put(machine, buffer, source, movable)
    for buffer in spare:
        machine.give_back(buffer)


def _home(machine: Machine, x: Tensor) -> Buffer | None:
    root = whole_of(x)
    return None if root is None or is_scalar(root) else machine.homes.get(root)


def put(machine: Machine, buffer: Buffer, x: Tensor, movable: Collection[Tensor] = ()) -> None:
    """Make a buffer hold `x`: by trading memory if `x` can spare its own, otherwise by a copy."""
    home = _home(machine, x)
    if home and home.is_slot and buffer.is_slot and whole_of(x) in movable:
        machine.swap(home, buffer)
    elif x.content:
        lists.copy(machine, buffer, x)
    else:
        kernels.write(machine, machine.make_room(buffer, x), x)
