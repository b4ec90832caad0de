"""The passes in order."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from eddyflow.ir import Block, Instruction, Tensor, Trace, Type
from eddyflow.passes.batches import split_batch
from eddyflow.passes.dead_code import remove_dead_code
from eddyflow.passes.elementwise import EpilogueFinder, compute_before_broadcast, follow_layout
from eddyflow.passes.fusion import find_virtual, is_scalar
from eddyflow.passes.hosting import host_if_needed
from eddyflow.passes.layout import layout_of
from eddyflow.passes.lists import drop_unread_items, forward_constant_items
from eddyflow.passes.products import plan_product
from eddyflow.passes.projections import hoist_projections
from eddyflow.passes.reductions import split_long_reduction
from eddyflow.passes.rewriting import PREPARED, PURE, Walk
from eddyflow.passes.winograd import use_winograd
from eddyflow.target import Target


@dataclass
class Optimized:
    """A program that is ready for code generation.

    A tensor that it uses and does not make is prepared: it follows from constants and from variables that the
    program does not write.
    """

    block: Block
    written: dict[str, Type]
    once: dict[Instruction, Instruction]  # the outermost loop in which an instruction need run only once
    virtual: set[Tensor]


def optimize(trace: Trace, target: Target) -> Optimized:
    remove_dead_code(trace.root)
    forward_constant_items(trace)
    drop_unread_items(trace.root)
    split_batch(trace)
    for rule in (
        compute_before_broadcast,
        hoist_projections,
        functools.partial(use_winograd, target=target),
        follow_layout,
        functools.partial(plan_product, target=target),
        split_long_reduction,
        EpilogueFinder(),
    ):
        Walk(trace).run(rule)
    remove_dead_code(trace.root)

    prepared: set[Instruction] = set()
    once: dict[Instruction, Instruction] = {}

    def place(walk: Walk, made: Instruction) -> None:
        if made.op not in PURE and made.op != "load":
            return
        level, result = walk.level(made.results[0]), made.results[0]
        if level == PREPARED and layout_of(result).root is result:
            prepared.add(made)
            return
        host_if_needed(made)
        cheap = made.op in ("load", "dims", "host") or (is_scalar(result) and made.op not in ("reduce", "gemm"))
        if level < len(walk.loops) and walk.loops and not cheap:
            once[made] = walk.loops[max(level, 0)]

    (walk := Walk(trace)).run(place)
    for block in [trace.root, *(inner for made in trace.root.walk() for inner in made.blocks)]:
        block.instructions = [made for made in block.instructions if made not in prepared]
    remove_dead_code(trace.root)
    remaining = set(trace.root.walk())
    once = {made: loop for made, loop in once.items() if made in remaining}
    written = {name: trace.variables[name] for name in sorted(walk.written)}
    return Optimized(trace.root, written, once, find_virtual(trace.root, once))
