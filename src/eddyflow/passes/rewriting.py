"""A walk over a program that knows how often each value changes, and lets a rule replace instructions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from eddyflow.ir import Block, Instruction, Tensor, Trace, dims, movement
from eddyflow.passes.fusion import is_scalar
from eddyflow.passes.layout import layout_of

PREPARED, PER_RUN = -1, 0
"""Levels. A value of level `n` above these changes with the `n`-th of the loops around it, and no inner one."""

PURE = frozenset("map view reshape copy iota dims concat update gather scatter reduce scan contract gemm mix".split())  # noqa: SIM905
LARGEST_PREPARED_PRODUCT = 2**21
_MOST_GROWTH = 16


class Walk:
    """Visits instructions in order. A rule gives a tensor to stand for the result, or None to keep the instruction."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.loops: list[Instruction] = []
        self.levels: dict[Tensor, int] = dict.fromkeys(trace.root.parameters, PER_RUN)
        self.written = _stored(trace.root.walk())
        self._stores: list[set[str]] = []
        self._replaced: dict[Tensor, Tensor] = {}

    def level(self, *values: Any) -> int:
        """The level of tensors and dimensions together."""
        symbols = (max(self.level(atom.args[0]), PER_RUN) for atom in dims.leaves(values))
        tensors = (self._level_of(x) for x in values if isinstance(x, Tensor))
        return max((*symbols, *tensors), default=PREPARED)

    def _level_of(self, x: Tensor) -> int:
        if x not in self.levels:  # a constant, or just made by a rule
            self.levels[x] = PREPARED if x.producer is None else self._level_made(x.producer)
        return self.levels[x]

    def _level_made(self, made: Instruction) -> int:
        if made.op == "load":
            name = made.attrs["variable"]
            return sum(name in stores for stores in self._stores) if name in self.written else PREPARED
        if made.op not in PURE:
            return len(self.loops)
        level = self.level(*made.operands, *made.attrs.values(), made.results[0].shape)
        return level if level > PREPARED or _worth_preparing(made) else PER_RUN

    def run(self, rule: Callable[[Walk, Instruction], Tensor | None]) -> None:
        self.trace.forget_expressions()
        with self.trace.recording():
            self._visit(self.trace.root, rule)

    def _visit(self, block: Block, rule: Callable[[Walk, Instruction], Tensor | None]) -> None:
        old, block.instructions = block.instructions, []
        for made in old:
            before, made.operands = made.operands, [self._replaced.get(x, x) for x in made.operands]
            self._visit_inner(made, rule)
            self.trace.origin = made.origin
            self.levels.update(dict.fromkeys(made.results, self._level_made(made)))
            new = rule(self, made)
            if new is None and made.op == "view" and made.operands != before and not is_scalar(made.results[0]):
                new = movement.unchecked_view(made.operands[0], made.results[0].shape, made.attrs["indices"])
            if new is None:
                block.instructions.append(made)
            elif not made.results[0].rank:  # a dimension may name it, so it must stay itself
                made.op, made.operands, made.attrs = "view", [self.trace.operand(new)], {"to": (), "indices": ()}
                block.instructions.append(made)
            else:
                self._replaced[made.results[0]] = self.trace.operand(new)
        block.results = [self._replaced.get(x, x) for x in block.results]

    def _visit_inner(self, made: Instruction, rule: Callable[[Walk, Instruction], Tensor | None]) -> None:
        if made.op == "loop":
            head, body = made.blocks
            self.loops.append(made)
            self._stores.append(_stored(each for block in made.blocks for each in block.walk()))
            self.levels.update(dict.fromkeys(head.parameters, len(self.loops)))
            with self.trace.inside(head):
                self._visit(head, rule)
                with self.trace.inside(body):
                    self._visit(body, rule)
            del self.loops[-1], self._stores[-1]
            return
        for block in made.blocks:
            with self.trace.inside(block):
                self._visit(block, rule)


def _stored(instructions: Iterable[Instruction]) -> set[str]:
    return {made.attrs["variable"] for made in instructions if made.op == "store"}


def _worth_preparing(made: Instruction) -> bool:
    """Preparing is speculative, so it must be unable to fail, and must not blow a small tensor up."""
    if made.op in ("gather", "scatter") and (made.operands[1].array is None or made.operands[1].size > 1024):
        return False
    if made.op in ("gemm", "mix"):
        return False
    floor = LARGEST_PREPARED_PRODUCT if made.op == "contract" else 4096
    given = sum(int(layout_of(x).root.size) for x in made.operands)
    return made.op == "view" or int(made.results[0].size) <= max(_MOST_GROWTH * given, floor)
