"""From a plan and the feeds at hand to a compiled program."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.codegen.entry import generate
from eddyflow.engine.patterns import FeedPattern
from eddyflow.ir import dims
from eddyflow.jit import compiler
from eddyflow.jit.executable import Compiled
from eddyflow.jit.recipe import Recipe
from eddyflow.lowering.evaluation import Evaluation
from eddyflow.lowering.plan import Plan, Planner
from eddyflow.ops import find_kernel
from eddyflow.passes.pipeline import Optimized, optimize
from eddyflow.state import Store
from eddyflow.state.variable import Unsettled
from eddyflow.target import host_target


def trace_run(
    planner: Planner, plan: Plan, store: Store, pattern: FeedPattern, arrays: Sequence[np.ndarray]
) -> tuple[ir.Trace, FeedPattern]:
    """Trace a run, with the pattern narrowed as far as tracing needs to know more of the feeds."""
    while True:
        trace = ir.Trace()
        try:
            with trace.recording(), np.errstate(all="ignore"):
                results = Evaluation(planner, store).results(plan, _feeds(trace, pattern, arrays))
                trace.root.results = [trace.operand(result) for result in results]
            if any(result.content for result in results):
                raise ir.Uncompilable("a list is fetched")
            return trace, pattern
        except ir.Uncompilable as reason:
            every_symbol = {dim for shape in pattern.shapes for dim in shape if dim < 0}
            if isinstance(reason, ir.NeedsValue):
                narrower = pattern.narrowed(arrays, *_feeds_behind(reason.subject, trace, pattern))
            else:
                switches = {k for k, array in enumerate(arrays) if array.dtype.kind in "bi"}
                narrower = pattern.narrowed(arrays, set() if isinstance(reason, Unsettled) else switches, every_symbol)
            if narrower == pattern:
                raise
            pattern = narrower


def _feeds(trace: ir.Trace, pattern: FeedPattern, arrays: Sequence[np.ndarray]) -> list[ir.Tensor]:
    symbols: dict[int, ir.Dim] = {}
    feeds = []
    for position, (shape, array) in enumerate(zip(pattern.shapes, arrays, strict=True)):
        x = trace.parameter(ir.Type(dtypes.of_numpy(array.dtype), tuple(None if dim < 0 else dim for dim in shape)))
        x.shape = tuple(symbols.setdefault(dim, own) for dim, own in zip(shape, x.shape, strict=True))
        feeds.append(ir.constant(array.copy()) if position in pattern.fixed else x)
    return feeds


def _feeds_behind(subject: ir.Tensor | ir.Sym, trace: ir.Trace, pattern: FeedPattern) -> tuple[set[int], set[int]]:
    """The feeds whose values, and the symbols whose sizes, a value is computed from."""
    positions = {x: position for position, x in enumerate(trace.root.parameters)}
    values, symbols, seen = set(), set(), set()
    work: list[ir.Tensor | dims.Atom] = [subject] if isinstance(subject, ir.Tensor) else [*dims.leaves([subject])]
    while work:
        if (item := work.pop()) in seen:
            continue
        seen.add(item)
        if isinstance(item, dims.Atom):
            if item.kind == "dim" and item.args[0] in positions:
                symbols.add(pattern.shapes[positions[item.args[0]]][item.args[1]])
            else:
                work.append(item.args[0])
        elif item in positions:
            values.add(positions[item])
            work += dims.leaves(item.shape)
        elif item.producer and not item.producer.blocks:
            work += [*item.producer.operands, *item.producer.symbols()]
        elif item.array is None:  # it comes through control flow, from who knows where
            work += positions
    return values, symbols


def is_built_in(plan: Plan) -> bool:
    """Whether no op of a plan is defined by the user, whose definition may differ in the next process."""
    kernels = (find_kernel(op) for op in {step.node.op for step in plan.all_steps()})
    return all(kernel is None or kernel.function.__module__.startswith("eddyflow.ops.") for kernel in kernels)


def optimized(trace: ir.Trace) -> Optimized:
    with np.errstate(all="ignore"):
        return optimize(trace, host_target())


def compile_trace(trace: ir.Trace, next_stage: Callable[[], None]) -> Compiled:
    next_stage()
    target, program = host_target(), optimized(trace)
    next_stage()
    text, interface, bound = generate(program, target)
    next_stage()
    variables = {name: (type_.dtype.name, tuple(map(int, type_.shape))) for name, type_ in trace.variables.items()}  # type: ignore[arg-type]
    return Compiled(
        compiler.compile_module(text, target), interface, Recipe.of(bound), variables, list(program.written)
    )
