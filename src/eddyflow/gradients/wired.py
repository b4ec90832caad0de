"""Frames and Switch/Merge conditionals as regions. They are extended in their own style, with no node changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, reduce

from eddyflow import dtypes
from eddyflow.builder import Operation, Output, control
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.regions import Branch, Carried, Choice, Loop, beside
from eddyflow.lowering.plan import ROUTING

Literal = tuple[Output, int]
"""A predicate, and the output of its Switches that must be live."""


def routing(operation: Operation) -> str | None:
    """Which of the five routing ops this is, ref or not."""
    return ROUTING.get(operation.type)


def is_loop_merge(operation: Operation) -> bool:
    """Whether an op is a Merge with a back edge."""
    return routing(operation) == "Merge" and any(routing(x.operation) == "NextIteration" for x in operation.inputs)


def predicate_of(switch: Operation) -> Output:
    """What a Switch tests, with any Identity looked through."""
    predicate = switch.inputs[1]
    while predicate.operation.type == "Identity":
        predicate = predicate.operation.inputs[0]
    return predicate


class Guards:
    """The conditions under which each tensor is live."""

    def __init__(self) -> None:
        self._known: dict[Operation, frozenset[Literal]] = {}

    def of(self, value: Output) -> frozenset[Literal]:
        """The literals that must all hold."""
        stack, entered = [value.operation], set()
        while stack:
            operation = stack[-1]
            if operation in self._known:
                stack.pop()
            elif operation in entered:
                self._known[stack.pop()] = self._derive(operation)
            else:
                entered.add(operation)
                sources = (*(x.operation for x in operation.inputs), *operation.control_inputs)
                stack += [each for each in sources if routing(each) != "NextIteration" and each not in entered]
        return self._of_output(value)

    def _of_output(self, value: Output) -> frozenset[Literal]:
        found = self._known.get(value.operation, frozenset())
        return found | {(predicate_of(value.operation), value.index)} if routing(value.operation) == "Switch" else found

    def _derive(self, operation: Operation) -> frozenset[Literal]:
        inputs = [x for x in operation.inputs if routing(x.operation) != "NextIteration"]
        if routing(operation) == "Merge" and inputs:
            return reduce(frozenset.intersection, map(self._of_output, inputs))
        if routing(operation) == "Exit":
            return self._known.get(inputs[0].operation, frozenset())
        controls = (self._known.get(each, frozenset()) for each in operation.control_inputs)
        return frozenset().union(*map(self._of_output, inputs), *controls)

    def deciding(self, merge: Operation) -> Output | None:
        """The predicate that picks between the two inputs of a Merge, if one does."""
        if len(merge.inputs) != 2:
            return None
        first, second = map(self.of, merge.inputs)
        found = [predicate for predicate, side in first if (predicate, 1 - side) in second]
        return min(found, key=lambda predicate: predicate.name, default=None)


class FrameLoop(Loop):
    """An ordinary frame: each variable has an Enter, a Merge, a Switch on one predicate, and a NextIteration."""

    def __init__(self, switch: Operation, leaving_side: int) -> None:
        self._predicate, self._leaving_side = switch.inputs[1], leaving_side
        self.carried, self.passed, self._enters = [], {}, []
        for each in self._predicate.consumers:
            merge = each.inputs[0].operation
            if routing(each) == "Switch" and is_loop_merge(merge):
                ends = {routing(x.operation): x.operation for x in merge.inputs}
                exits = [x.outputs[0] for x in each.outputs[leaving_side].consumers if routing(x) == "Exit"]
                initial, result = ends["Enter"].inputs[0], ends["NextIteration"].inputs[0]
                self.carried.append(Carried(initial, merge.outputs[0], result, exits[0] if exits else None))
                self._enters.append(ends["Enter"])
        self.operation = self._predicate.operation

    @staticmethod
    def is_ordinary(exit_: Operation) -> bool:
        """Whether an Exit lets a loop variable out as its Switch gives it."""
        switch = exit_.inputs[0].operation
        if routing(switch) != "Switch":
            return False
        kinds = sorted(routing(x.operation) or "" for x in switch.inputs[0].operation.inputs)
        return kinds == ["Enter", "NextIteration"]

    def outer(self, value: Output) -> Output | None:
        operation = value.operation
        return operation.inputs[0] if routing(operation) == "Enter" and operation.attributes["is_constant"] else None

    def inner(self, outer: Output) -> list[Output]:
        frame = self._enters[0].attributes["frame_name"]
        return [x.outputs[0] for x in outer.consumers if routing(x) == "Enter" and x.attributes["frame_name"] == frame]

    def final(self, variable: Carried) -> Output:
        if variable.final is not None:
            return variable.final
        ops = self._plain_ops()
        return ops.Exit(ops.Switch(variable.argument, self._predicate)[self._leaving_side])

    def _plain_ops(self) -> Emitter:
        return Emitter(self.before().scope.with_control_dependencies([]))

    @cached_property
    def _pivot(self) -> Operation:
        """An op that is live when the loop is entered. A counter is the least likely to have been pruned."""
        enter = min(self._enters, key=lambda each: each.outputs[0].dtype is not dtypes.int32)
        ops = beside(enter.inputs[0])
        return Emitter(ops.scope.with_control_dependencies(enter.control_inputs)).Identity(enter.inputs[0]).operation

    def before(self) -> Emitter:
        return Emitter(beside(self._pivot.outputs[0]).scope.with_control_dependencies([self._pivot]))

    def carry(self, initial: Output, step: Callable[[Emitter, Output], Output]) -> Output:
        attrs = {name: self._enters[0].attributes[name] for name in ("frame_name", "parallel_iterations")}
        ops = self._plain_ops()
        entered = ops.Enter(initial, **attrs)
        merged = ops.Merge([entered, entered])[0]
        sides = ops.Switch(merged, self._predicate)
        staying = ops.Identity(sides[1 - self._leaving_side])
        control.close_loop(merged, ops.NextIteration(step(ops, staying)))
        return ops.Exit(sides[self._leaving_side])


class _Side(Branch):
    def __init__(self, guards: Guards, literal: Literal, merges: Sequence[Operation]) -> None:
        self._guards, self.literal = guards, literal
        self.results = [next(x for x in merge.inputs if literal in guards.of(x)) for merge in merges]

    def outer(self, value: Output) -> Output | None:
        operation = value.operation
        if routing(operation) == "Switch" and (predicate_of(operation), value.index) == self.literal:
            value = operation.inputs[0]
        return None if self.literal in self._guards.of(value) else value


class Conditional(Choice):
    """Merges that one predicate decides, and that do not depend on each other."""

    selector: Output
    op_type = "If"

    def __init__(self, guards: Guards, predicate: Output, merges: Sequence[Operation]) -> None:
        self.operation, self.selector = merges[0], predicate
        self.branches = [_Side(guards, (predicate, side), merges) for side in (1, 0)]
        self.outputs = [merge.outputs[0] for merge in merges]

    def export(self, branch: Branch, value: Output, filler: Callable[[Emitter], Output]) -> Output:
        ops = beside(self.selector)
        other = ops.Switch(filler(ops), self.selector)[self.branches.index(branch)]
        return Emitter(ops.scope.with_control_dependencies([])).Merge([value, other])[0]
