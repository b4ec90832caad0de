"""Building a function of the library, and copying one into another body."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder.bodies import FunctionBody
from eddyflow.builder.effects import has_effect
from eddyflow.builder.facts import Fact
from eddyflow.builder.nodes import add_node, convert
from eddyflow.builder.operands import Operation, Output
from eddyflow.builder.scope import Scope
from eddyflow.graph import Function, FunctionRef


class FunctionBuilder(FunctionBody):
    """A function under construction, whose ops may use the tensors of the bodies around it.

    Build with `scope`, inside `with builder.activated()`, and then call `finish`. The caller passes the arguments and
    then the keys of `captures`. Ops on one resource run in the order in which they were built.
    """

    def __init__(self, outer: Scope, name: str, arguments: Iterable[Fact] = ()) -> None:
        super().__init__(outer.graph, {}, outer.target)
        self.name = name
        self.scope = Scope(self).with_device(outer.device)
        self.captures: dict[Output, Output] = {}  # from a tensor of the parent to its argument here
        self.outer_controls: list[Operation] = []  # what the caller must wait for
        self._copies: dict[Output, Output] = {}
        self._effects: list[str] = []
        self._last_write: dict[Output | None, str] = {}
        self._reads: dict[Output | None, list[str]] = defaultdict(list)
        self._finished = False
        for fact in arguments:
            self.add_argument(fact)

    def add_argument(self, fact: Fact) -> Output:
        """One more argument, after the others and before the captures."""
        self.arguments.append(self._argument(self.unique_name("argument"), fact))
        return self.arguments[-1]

    def capture(self, output: Output) -> Output:
        """A constant is copied, so that it stays one. Any other tensor from outside becomes an argument."""
        source = output.operation
        if source.body is self:
            return output
        assert self.parent is not None
        if source.type == "Const" and self.is_within(source.body) and not source.node.controls and _is_small(output):
            if output not in self._copies:
                with self.activated():
                    self._copies[output] = add_node(self.scope, "Const", (), source.attributes).outputs[0]
            return self._copies[output]
        return self.captured(self.parent.capture(output))

    def captured(self, outer: Output) -> Output:
        """The argument that takes a tensor of the parent."""
        if outer not in self.captures:
            self.captures[outer] = self._argument(self.unique_name("captured"), outer.fact)
        return self.captures[outer]

    def origin_of(self, inner: Output) -> Output | None:
        """The outer tensor that `inner` was captured or copied from."""
        return next((outer for outer, x in (*self.captures.items(), *self._copies.items()) if x is inner), None)

    def control(self, operation: Operation) -> list[Operation]:
        if operation.body is self:
            return super().control(operation)
        assert self.parent is not None
        self.outer_controls += self.parent.control(operation)
        return []

    def _insert(self, operation: Operation, inputs: Sequence[Output]) -> None:
        node = operation.node
        if self._finished:
            raise errors.FailedPreconditionError(f"the tensors of {self.name!r} cannot be used outside it; return them")
        self.nodes[node.name] = node
        if not operation.signature.stateful:
            return
        writes = has_effect(self.graph, node)
        # Effects that name no resource, such as printing, keep their order among themselves.
        resources: list[Output | None] = [x for x in inputs if x.dtype is dtypes.resource]
        for resource in resources or [None] * writes:
            earlier = [self._last_write.get(resource), *(self._reads.pop(resource, ()) if writes else ())]
            node.controls += [name for name in earlier if name and name != node.name and name not in node.controls]
            if writes:
                self._last_write[resource] = node.name
            else:
                self._reads[resource].append(node.name)
        if writes:
            self._effects.append(node.name)

    def result(self, value: Any, dtype: dtypes.DType | None = None) -> Output:
        """An operand or a literal as a tensor of this function."""
        with self.activated():
            return self.capture(convert(self.scope, value, dtype))

    def finish(self, results: Sequence[Any], captures: Sequence[Output] | None = None) -> FunctionRef:
        """Add the function to the library. `captures` orders its last arguments, and may have some that it ignores."""
        outputs = [self.result(value) for value in results]
        arguments = [*self.arguments, *map(self.captured, captures or self.captures)]
        stem = name = re.sub(r"\W", "_", self.name, flags=re.ASCII)
        while self.graph.signature(name) is not None:
            name = self.root.function_name(stem)
        self.function = Function(
            name,
            {argument.operation.name: argument.dtype for argument in arguments},
            self.nodes,
            [output.endpoint for output in outputs],
            {self.unique_name("result"): output.dtype for output in outputs},
            self._effects,
        )
        self.graph.add_function(self.function)
        self._finished = True
        return FunctionRef(name)


def _is_small(output: Output) -> bool:
    return output.operation.attributes["value"].size <= 1024


def inline(scope: Scope, reference: FunctionRef | str, arguments: Sequence[Output]) -> list[Output]:
    """Copy a function's nodes into a scope, with `arguments` for its own, and return its results."""
    function = scope.graph.function(reference)
    outputs = {name: [argument] for name, argument in zip(function.arguments, arguments, strict=True)}
    copies: dict[str, Operation] = {}
    needs = {name: [*(source for source, _ in node.inputs), *node.controls] for name, node in function.nodes.items()}
    try:
        order = [name for name in TopologicalSorter(needs).static_order() if name in needs]
    except CycleError:
        raise errors.UnimplementedError(f"cannot inline {function.name!r}, which holds a hand-wired loop") from None
    for name in order:
        node = function.nodes[name]
        here = scope.replace(name=name, controls=(*scope.controls, *(copies[each] for each in node.controls)))
        copies[name] = add_node(here, node.op, [outputs[source][k] for source, k in node.inputs], node.attrs)
        outputs[name] = copies[name].outputs
    return [outputs[source][k] for source, k in function.results]
