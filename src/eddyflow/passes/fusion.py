"""Which tensors never reach memory, because the kernel that uses them computes them as it goes."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from eddyflow.ir import Block, Instruction, Tensor, dims
from eddyflow.passes.layout import layout_of

CORES = ("reduce", "gemm", "mix")
"""A kernel has at most one of these. What it fuses after that is its epilogue."""

_DEEPEST = 100
_CHEAP = frozenset({"add", "sub", "mul", "neg", "abs", "max", "min", "select", "cast", "eq", "ne", "lt", "le"})

# The operands that an instruction's kernel computes element by element. It reads the others from memory.
_COMPUTED = dict.fromkeys(("map", "copy", "reduce", "scan", "concat", "update", "scatter", "store"), slice(None)) | {
    "gather": slice(1, 2),
    "list_set": slice(1, 2),
    "reshape": slice(None),
}


class Use(NamedTuple):
    """One evaluation of a tensor: in which kernel, and through which views."""

    kernel: tuple[Instruction, int]
    block: Block
    views: tuple[Instruction, ...] = ()
    repeats: bool = False  # some elements are asked for more than once
    takes_core: bool = True


def is_scalar(x: Tensor) -> bool:
    """Whether a tensor lives in a register."""
    return x.content is None and all(dim == 1 for dim in x.shape)


def find_virtual(program: Block, once: dict[Instruction, Instruction]) -> set[Tensor]:
    """The tensors that have no memory of their own."""
    finder = _Finder(once)
    finder.visit(program)
    return finder.virtual


class _Finder:
    def __init__(self, once: dict[Instruction, Instruction]) -> None:
        self.once = once
        self.virtual: set[Tensor] = set()
        self.uses: dict[Tensor, set[Use | None]] = defaultdict(set)  # None: it must be in memory
        self.depth: dict[Tensor, int] = defaultdict(int)
        self.with_core: set[tuple[Instruction, int]] = set()

    def visit(self, block: Block, then: Block | None = None) -> None:
        for result in block.results:
            self.uses[result].add(None)
        if then:
            self.visit(then)
        for instruction in reversed(block.instructions):
            if instruction.op == "loop":
                self.visit(*instruction.blocks)
            else:
                for inner in instruction.blocks:
                    self.visit(inner)
            self._decide(instruction, block)

    def _decide(self, made: Instruction, block: Block) -> None:
        result = made.results[0] if len(made.results) == 1 else None
        uses = self.uses.pop(result, set()) if result is not None else set()
        fused = result is not None and not is_scalar(result) and self._fuses(made, uses, block)
        if fused and result is not None:
            self.virtual.add(result)
        computed = range(len(made.operands))[_COMPUTED.get(made.op, slice(0))]
        for position, operand in enumerate(made.operands):
            passed: set[Use | None]
            if made.op == "view":
                passed = (
                    {use and _through(made, use) for use in uses} if fused else {_through(made, Use((made, 0), block))}
                )
            elif position not in computed or (made.op == "reshape" and fused):
                passed = {None}
            else:
                passed = uses if fused else {Use((made, 0 if made.op == "map" else position), block)}
                if made.op not in ("map", "copy", "concat", "update", "store", "list_set"):
                    passed = {use and use._replace(views=(*use.views, made), takes_core=False) for use in passed}
                if made.op == "gather" and operand.size != made.results[0].size:
                    passed = {use and use._replace(repeats=True) for use in passed}
            self.uses[operand] |= passed
            if fused and result is not None:
                self.depth[operand] = max(self.depth[operand], self.depth[result] + 1)

    def _fuses(self, made: Instruction, uses: set[Use | None], block: Block) -> bool:
        result = made.results[0]
        if made.op in ("view", "reshape"):
            return layout_of(result).root is not result
        if made.op not in ("map", "gather", "iota", *CORES) or None in uses or not uses:
            return False
        if made.op == "iota":
            return True
        known = [use for use in uses if use]
        hoisted = self.once.get(made)
        if self.depth[result] > _DEEPEST or any(
            use.repeats or use.block is not block or self.once.get(use.kernel[0]) is not hoisted for use in known
        ):
            return False
        if made.op not in CORES:
            return len(known) == 1 or (len(known) == 2 and _is_trivial(made))
        if len(known) > 1 or not known[0].takes_core or known[0].kernel in self.with_core:
            return False
        self.with_core.add(known[0].kernel)
        return True


def _is_trivial(made: Instruction) -> bool:
    """Whether computing it twice costs less than a trip through memory: one cheap step from one large tensor."""
    large = [layout_of(x).root for x in made.operands if layout_of(x).root.size == made.results[0].size]
    plain = len(set(large)) == 1 and (large[0].producer is None or large[0].producer.op not in ("map", *CORES))
    return made.op == "map" and made.attrs["function"] in _CHEAP and plain


def _through(view: Instruction, use: Use) -> Use:
    shape, rows = view.results[0].shape, view.attrs["indices"]
    broadcasts = any(size != 1 and all(row[axis] == 0 for row in rows) for axis, size in enumerate(shape))
    grows = dims.bounds(view.results[0].size - view.operands[0].size)[1] > 0
    overlaps = grows and any(sum(factor != 0 for factor in row[:-1]) > 1 for row in rows)
    return Use(use.kernel, use.block, (*use.views, view), use.repeats or broadcasts or overlaps, takes_core=False)
