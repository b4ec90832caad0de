"""Which tensors a gradient passes between, with each loop and each choice taken as one step."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from graphlib import TopologicalSorter
from typing import TypeAlias

from eddyflow import errors
from eddyflow.builder import FunctionBuilder, Operation, Output
from eddyflow.gradients.functional import BRANCHES, CALLS, LOOPS, FunctionChoice, WhileLoop, callees
from eddyflow.gradients.regions import Carried, Choice, Loop, Region
from eddyflow.gradients.registry import FLAT, RULES, rule_name
from eddyflow.gradients.sums import is_differentiable
from eddyflow.gradients.wired import Conditional, FrameLoop, Guards, is_loop_merge, routing

Step: TypeAlias = Operation | Loop | Choice
Edges: TypeAlias = dict[Output, list[Output]]


def refusal(operation: Operation, reason: str) -> errors.Error:
    """The error for an op that a gradient cannot pass."""
    return errors.UnimplementedError(reason).at(operation.name, f"at node {operation.name!r} ({operation.type})")


def captured_from(value: Output) -> Output | None:
    """The outer tensor that a function being built took `value` from."""
    body = value.operation.body
    return body.origin_of(value) if isinstance(body, FunctionBuilder) and not value.operation.node.inputs else None


def declared_gradient(operation: Operation) -> str | None:
    """The library's gradient for the function that an op calls."""
    called = callees(operation) if operation.type not in LOOPS + BRANCHES else []
    return operation.body.graph.gradient_function(called[0].name) if called else None


class Structure:
    """What one differentiation has found out about the graph."""

    def __init__(self) -> None:
        self.guards = Guards()
        self.step_of = cache(self._step_of)
        self.sources = cache(self._sources)
        self.boundary = cache(self._boundary)
        self._frames: dict[Output, FrameLoop] = {}
        self._open: list[str] = []

    def _step_of(self, operation: Operation) -> Step:
        if operation.type in RULES or declared_gradient(operation):
            return operation
        if operation.type in LOOPS:
            return WhileLoop(operation)
        if operation.type in BRANCHES + CALLS or operation.body.graph.has_function(operation.type):
            return FunctionChoice(operation)
        if routing(operation) == "Exit" and FrameLoop.is_ordinary(operation):
            leaving = operation.inputs[0]
            predicate = leaving.operation.inputs[1]
            if predicate not in self._frames:
                self._frames[predicate] = FrameLoop(leaving.operation, leaving.index)
            if any(each.final is operation.outputs[0] for each in self._frames[predicate].carried):
                return self._frames[predicate]
        if routing(operation) == "Merge" and not is_loop_merge(operation):
            deciding = self.guards.deciding(operation)
            return operation if deciding is None else Conditional(self.guards, deciding, [operation])
        return operation

    def _sources(self, value: Output) -> list[Output]:
        """The tensors that the gradient of `value` goes to."""
        step = self.step_of(value.operation)
        if isinstance(step, Loop):
            found = [step.passed[value]] if value in step.passed else self._loop_sources(step, value)
        elif isinstance(step, Choice):
            found = self._choice_sources(step, step.outputs.index(value))
        else:
            found = _op_sources(value)
        return [x for x in dict.fromkeys(found) if is_differentiable(x.dtype)]

    def _choice_sources(self, choice: Choice, position: int) -> list[Output]:
        names = [each.name for each in callees(choice.operation)]
        if set(names) & set(self._open):
            raise refusal(choice.operation, "cannot differentiate a recursive function")
        self._open += names
        found = [each.outer(x) for each in choice.branches for x in self.boundary(each, each.results[position])]
        del self._open[len(self._open) - len(names) :]
        return [x for x in found if x is not None]

    def _loop_sources(self, loop: Loop, value: Output) -> list[Output]:
        reached = self.feeding(loop, [each for each in loop.carried if each.final is value])
        invariants = [loop.outer(x) for each in reached for x in self.boundary(loop, each.result)]
        return [*(each.initial for each in reached), *(x for x in invariants if x is not None)]

    def feeding(self, loop: Loop, variables: Iterable[Carried]) -> list[Carried]:
        """These loop variables, and all that they depend on over any number of iterations."""
        by_argument = {each.argument: each for each in loop.carried}
        reached = list(variables)
        for each in reached:
            found = (by_argument.get(x) for x in self.boundary(loop, each.result))
            reached += [x for x in found if x is not None and x not in reached]
        return reached

    def _boundary(self, region: Region, result: Output) -> list[Output]:
        """The tensors at the start of a region that the gradient of `result` reaches."""
        return [value for value in self.edges(region, [result]) if region.is_boundary(value)]

    def edges(self, region: Region | None, results: Iterable[Output]) -> Edges:
        """Each tensor that the gradients of `results` reach within a region, with its sources."""
        edges: Edges = {}
        work = list(results)
        while work:
            if (value := work.pop()) in edges:
                continue
            ends = region is not None and region.is_boundary(value)
            if region is not None and not ends and is_loop_merge(value.operation):
                raise refusal(value.operation, "cannot differentiate a loop variable that has no Switch of its own")
            edges[value] = [] if ends else self.sources(value)
            work += edges[value]
        return edges

    def schedule(self, edges: Edges, active: Collection[Output]) -> list[tuple[Step, list[Output]]]:
        """The steps between active tensors, from last to first, each with its active outputs."""
        inner = {value: [x for x in edges[value] if x in active] for value in edges if value in active}
        steps = {value: self.step_of(value.operation) for value, sources in inner.items() if sources}
        self._join_conditionals(inner, steps)
        outputs = defaultdict(list)
        needs: dict[Step, list[Step]] = defaultdict(list)
        for value, step in steps.items():
            outputs[step].append(value)
            needs[step] += [steps[x] for x in inner[value] if x in steps]
        return [(step, outputs[step]) for step in reversed(list(TopologicalSorter(needs).static_order()))]

    def _join_conditionals(self, edges: Edges, steps: dict[Output, Step]) -> None:
        """Merges with equally many others upstream are independent, so those of one predicate can be one step."""
        if not any(isinstance(step, Conditional) for step in steps.values()):
            return
        needs: dict[Step, list[Step]] = defaultdict(list)
        for value, step in steps.items():
            needs[step] += [steps[x] for x in edges[value] if x in steps]
        depth: dict[Step, int] = {}
        groups = defaultdict(list)
        for step in TopologicalSorter(needs).static_order():
            depth[step] = max((depth[each] for each in needs[step]), default=0) + isinstance(step, Conditional)
            if isinstance(step, Conditional):
                groups[step.selector, depth[step]].append(step.operation)
        for (predicate, _), merges in groups.items():
            joined = Conditional(self.guards, predicate, merges)
            steps.update(dict.fromkeys(joined.outputs, joined))


def _op_sources(value: Output) -> list[Output]:
    operation = value.operation
    if (outer := captured_from(value)) is not None:
        return [outer]
    if operation.type.startswith("StackPop"):
        raise refusal(operation, "cannot differentiate a gradient loop that keeps its values on stacks")
    if rule_name(operation) in FLAT or is_loop_merge(operation):
        return []
    if routing(operation) == "Exit":
        return _entering(operation)
    if "_gradient_inputs" in operation.attributes:
        return [operation.inputs[k] for k in operation.attributes["_gradient_inputs"]]
    return [operation.inputs[value.index]] if rule_name(operation) == "IdentityN" else operation.inputs


def _entering(exit_: Operation) -> list[Output]:
    """All that enters a frame on the way to an Exit."""
    found, work, seen = [], [(x, 1) for x in exit_.inputs], set()
    while work:
        value, depth = work.pop()
        if not depth:
            found.append(value)
        elif (operation := value.operation) not in seen:
            seen.add(operation)
            depth += {"Exit": 1, "Enter": -1}.get(routing(operation) or "", 0)
            work += [(x, depth) for x in operation.inputs]
    return found


def depending_on(edges: Edges, starts: Iterable[Output]) -> set[Output]:
    """The tensors that depend on any of `starts`, and those of `starts` that the edges reach."""
    users = defaultdict(list)
    for value, sources in edges.items():
        for source in sources:
            users[source].append(value)
    found, work = set(), [x for x in starts if x in edges]
    while work:
        if (value := work.pop()) not in found:
            found.add(value)
            work += users[value]
    return found
