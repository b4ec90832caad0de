"""Evaluating a plan. The same code interprets it, or records it when a trace is active."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir, limits
from eddyflow.graph import FunctionRef
from eddyflow.lowering.plan import Plan, Planner, Step
from eddyflow.lowering.regions import trace_frames
from eddyflow.lowering.tokens import interpret_frames
from eddyflow.state import Store, Variable
from eddyflow.state.lock import check_deadline


@dataclass
class Evaluation:
    """One run, or one tracing of a run."""

    planner: Planner
    store: Store
    deadline: float | None = None
    scratch: dict[Any, Any] = field(default_factory=dict)
    depth: int = 0
    traced_nodes: int = 0

    def results(self, plan: Plan, arguments: Sequence[Any], caller: ir.Origin | None = None) -> list[Any]:
        """The plan's results for these feeds or arguments, with refs read."""
        if plan.routed:
            route = trace_frames if ir.tracing.active() else interpret_frames
            results = route(plan, arguments, lambda step, inputs: self.apply(step, inputs, caller), self.deadline)
        else:
            values = {plan.entry: arguments}
            for step in plan.steps:
                values[step] = self.apply(step, [edge and values[edge[0]][edge[1]] for edge in step.inputs], caller)
                for finished in step.last_use_of:
                    del values[finished]
            results = [edge and values[edge[0]][edge[1]] for edge in plan.results]
        return [self.read(value) for value in results]

    def read(self, value: Any) -> Any:
        """The tensor that a ref holds now, or any other value as it is."""
        if not isinstance(value, Variable) or ir.tracing.active():
            return value.read() if isinstance(value, Variable) else value
        with self.store.lock.exclusive(self.deadline):
            return value.read()

    def apply(self, step: Step, inputs: list[Any], caller: ir.Origin | None) -> list[Any]:
        """The outputs of one step. A step that only routes has its inputs read."""
        node, trace = step.node, ir.tracing.active()
        origin = ir.Origin(node.name, node.op, node.origin, caller)
        context = _Context(self, step, origin)
        try:
            if trace:
                trace.origin = origin
                self.traced_nodes += 1
                limits.check("inlined_nodes", self.traced_nodes, "the number of nodes with functions inlined")
            if step.routing:
                return [self.read(value) for value in inputs]
            if trace or step.calls or not any(map(_is_variable, inputs)):
                outputs = step.run(inputs, context)
            else:
                with self.store.lock.exclusive(self.deadline):
                    outputs = step.run(inputs, context)
            if step.wanted and max(step.wanted) >= len(outputs):
                raise errors.InvalidArgumentError(f"output {max(step.wanted)} is used, but there are {len(outputs)}")
            return outputs
        except errors.Error as error:
            raise error if error.node else error.at(origin.path, origin.describe()) from error.__cause__
        except ir.Uncompilable as reason:
            reason.origin = reason.origin or origin
            raise
        except MemoryError as cause:
            exhausted = errors.ResourceExhaustedError(f"out of memory: {cause}")
            raise exhausted.at(origin.path, origin.describe()) from None
        except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as cause:
            if trace:
                refusal = ir.Uncompilable(f"the op cannot be traced with these inputs ({cause!r})")
                refusal.origin = origin
                raise refusal from cause
            shown = ", ".join(f"{x.dtype}{list(x.shape)}" for x in inputs if isinstance(x, ir.Tensor))
            invalid = errors.InvalidArgumentError(f"the op does not take these inputs ({shown}): {cause}")
            raise invalid.at(origin.path, origin.describe()) from cause


def _is_variable(value: Any) -> bool:
    if isinstance(value, ir.Tensor):
        return value.dtype is dtypes.resource and not value.rank and isinstance(value.numpy()[()], Variable)
    return isinstance(value, Variable)


class _Context:
    __slots__ = ("_evaluation", "_origin", "_step", "deadline", "graph", "node", "scratch", "store", "wanted")

    def __init__(self, evaluation: Evaluation, step: Step, origin: ir.Origin) -> None:
        self._evaluation, self._step, self._origin = evaluation, step, origin
        self.node = step.node
        self.wanted: Collection[int] = step.wanted
        self.graph, self.store = evaluation.planner.graph, evaluation.store
        self.scratch, self.deadline = evaluation.scratch, evaluation.deadline

    @property
    def path(self) -> str:
        return self._origin.path

    def call(self, function: FunctionRef, arguments: Sequence[Any], wanted: Collection[int] | None = None) -> list[Any]:
        evaluation = self._evaluation
        check_deadline(self.deadline)
        plan = evaluation.planner.function(function, wanted, self._step.runs_all_effects)
        if plan.unsupported:
            raise errors.UnimplementedError(f"{function.name!r} needs unsupported ops: {', '.join(plan.unsupported)}")
        if len(arguments) != (count := len(self.graph.function(function).arguments)):
            raise errors.InvalidArgumentError(f"{function.name!r} takes {count} arguments, but got {len(arguments)}")
        if ir.tracing.active() and evaluation.depth > _DEEPEST_INLINING:
            raise ir.Uncompilable("the calls are recursive, or nested too deeply to inline")
        limits.check("call_depth", evaluation.depth, "the depth of calls")
        evaluation.depth += 1
        try:
            return evaluation.results(plan, [evaluation.read(value) for value in arguments], self._origin)
        except RecursionError:
            raise errors.ResourceExhaustedError("calls are nested deeper than Python's recursion limit") from None
        finally:
            evaluation.depth -= 1
            if trace := ir.tracing.active():
                trace.origin = self._origin


_DEEPEST_INLINING = 48


def interpret(planner: Planner, plan: Plan, store: Store, feeds: Sequence[Any], deadline: float | None) -> list[Any]:
    """Run a plan with NumPy, from tensors to tensors."""
    with np.errstate(all="ignore"), ExitStack() as clean_up:
        return Evaluation(planner, store, deadline, {ExitStack: clean_up}).results(plan, feeds)
