"""When memory is last read, and which reads of a variable must copy it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eddyflow.ir import Block, Instruction, Tensor
from eddyflow.passes.fusion import is_scalar

_NONE: frozenset[Tensor] = frozenset()


class Liveness:
    """Uses of memory. A use of a virtual tensor is a use of all that it is computed from."""

    def __init__(self, virtual: set[Tensor]) -> None:
        self.virtual = virtual
        self._roots: dict[Tensor, frozenset[Tensor]] = {}
        self._reads: dict[Instruction, frozenset[Tensor]] = {}
        self._stores: dict[Instruction, frozenset[str]] = {}

    def roots(self, tensors: Iterable[Tensor]) -> frozenset[Tensor]:
        """The tensors in memory that reading these reads."""
        return _NONE.union(*map(self._roots_of, tensors))

    def _roots_of(self, x: Tensor) -> frozenset[Tensor]:
        if x not in self.virtual or x.producer is None:
            return _NONE if is_scalar(x) or x.array is not None else frozenset([x])
        if x not in self._roots:
            self._roots[x] = self.roots(x.producer.operands)
        return self._roots[x]

    def is_virtual(self, instruction: Instruction) -> bool:
        return bool(instruction.results) and instruction.results[0] in self.virtual

    def reads(self, instruction: Instruction) -> frozenset[Tensor]:
        """What an instruction reads when it runs, at any depth."""
        if instruction not in self._reads:
            inner = (self.block_reads(block) for block in instruction.blocks)
            own = _NONE if self.is_virtual(instruction) else self.roots(instruction.operands)
            self._reads[instruction] = own.union(*inner)
        return self._reads[instruction]

    def block_reads(self, block: Block) -> frozenset[Tensor]:
        return self.roots(block.results).union(*map(self.reads, block.instructions))

    def last_reads(self, instructions: Sequence[Instruction], later: Iterable[Tensor]) -> dict[Tensor, int]:
        """The position of the last instruction to read each tensor. Those read `later` get the length."""
        last = {root: position for position, each in enumerate(instructions) for root in self.reads(each)}
        return last | dict.fromkeys(later, len(instructions))

    def stores(self, instruction: Instruction) -> frozenset[str]:
        """The variables that an instruction may write, at any depth."""
        if instruction not in self._stores:
            own = frozenset([instruction.attrs["variable"]] if instruction.op == "store" else [])
            inner = (self.stores(each) for block in instruction.blocks for each in block.instructions)
            self._stores[instruction] = own.union(*inner)
        return self._stores[instruction]

    def overwritten_loads(self, instructions: Sequence[Instruction], last: dict[Tensor, int]) -> set[Instruction]:
        """The loads whose variable is written while their value is still needed."""
        found: set[Instruction] = set()
        pending: dict[str, list[Instruction]] = {}
        for position, each in enumerate(instructions):
            if each.op == "load":
                pending.setdefault(each.attrs["variable"], []).append(each)
            for name in self.stores(each):
                safe_until = position if each.op == "store" else position - 1
                found.update(load for load in pending.pop(name, ()) if last.get(load.results[0], -1) > safe_until)
        return found
