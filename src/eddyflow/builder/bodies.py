"""The places that hold nodes: a graph's top level, a function of its library, and a function being built."""

from __future__ import annotations

import contextvars
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

import numpy as np

from eddyflow import builder, errors
from eddyflow.builder.facts import Fact
from eddyflow.builder.operands import Operation, Output
from eddyflow.builder.propagation import facts_of
from eddyflow.dtypes import DType
from eddyflow.graph import Endpoint, Function, FunctionRef, Graph, Node, OpSignature, op_types

_active: contextvars.ContextVar[Body | None] = contextvars.ContextVar("body", default=None)
active = _active.get


class Body:
    """Nodes that may refer to each other by name, seen as operations."""

    is_eager = False
    function: Function | None = None

    def __init__(self, graph: Graph, nodes: dict[str, Node], parent: Body | None = None) -> None:
        self.graph, self.nodes, self.parent = graph, nodes, parent
        self.depth: int = parent.depth + 1 if parent else 0
        self._operations: dict[str, Operation] = {}
        self._name_counts: dict[str, int] = {}
        self._users: dict[str, dict[str, None]] = defaultdict(dict)
        self._indexed = 0

    @cached_property
    def root(self) -> GraphBody:
        """The top level of its graph."""
        return GraphBody.of(self.graph)

    def operation(self, name: str) -> Operation:
        """The operation of that name."""
        if name not in self._operations:
            if name not in self.nodes:
                raise errors.NotFoundError(f"there is no node named {name!r}{errors.suggest(name, self.nodes)}")
            self._operations[name] = Operation(self, self.nodes[name])
        return self._operations[name]

    def operations(self) -> list[Operation]:
        """Every operation, in the order of the file and then of building."""
        return [self.operation(name) for name in self.nodes]

    def output(self, endpoint: Endpoint) -> Output:
        """The output at an endpoint."""
        return self.operation(endpoint[0]).output(endpoint[1])

    def signature(self, op_type: str) -> OpSignature:
        """The signature of an op type, or of a function of the library."""
        signature = self.graph.signature(op_type)
        if signature is None:
            raise errors.NotFoundError(f"there is no op type {op_type!r}{errors.suggest(op_type, op_types())}")
        return signature

    def output_types(self, node: Node) -> list[DType]:
        """The dtypes of a node's outputs."""
        return self.graph.output_types(node, self.function)

    def consumers(self, name: str) -> list[Operation]:
        """The operations that depend directly on a node. Only the nodes added since the last call are indexed."""
        added = list(itertools.islice(reversed(self.nodes.values()), len(self.nodes) - self._indexed))
        for node in reversed(added):
            for source in (*(source for source, _ in node.inputs), *node.controls):
                self._users[source][node.name] = None
        self._indexed = len(self.nodes)
        return [self.operation(user) for user in self._users.get(name, ())]

    def rewired(self, user: Operation, old: Operation, new: Operation) -> None:
        """Record that an input of `user` moved from one operation to another."""
        if old.name not in (*(source for source, _ in user.node.inputs), *user.node.controls):
            self._users[old.name].pop(user.name, None)
        self._users[new.name][user.name] = None
        self.graph.touch()

    def unique_name(self, name: str) -> str:
        """Claim `name`, or if it is taken the first free one of `name_1`, `name_2`, ..."""
        counts, unique = self._name_counts, name
        while unique in counts or unique in self.nodes:
            counts[name] = count = counts.get(name, 0) + 1
            unique = f"{name}_{count}"
        counts[unique] = 0
        return unique

    def release_name(self, name: str) -> None:
        """Give up a claim, so that a node can take the name."""
        self._name_counts.pop(name, None)

    def keep(self, variable: builder.Variable) -> None:
        """Record a new variable."""
        self.root.variables.append(variable)

    def add(self, node: Node, inputs: Sequence[Output], facts: Sequence[Fact] | None = None) -> Operation:
        """Take in a new node, whose inputs are all of this body."""
        operation = Operation(self, node, facts_of(self, node, [x.fact for x in inputs]) if facts is None else facts)
        self._insert(operation, inputs)
        self._operations[node.name] = operation
        return operation

    def _insert(self, operation: Operation, inputs: Sequence[Output]) -> None:
        raise errors.FailedPreconditionError("a function of the library cannot be changed")

    def capture(self, output: Output) -> Output:
        """What stands for `output` here."""
        if output.operation.body is not self:
            raise errors.InvalidArgumentError(f"{output.name!r} belongs to another graph, or to another function")
        return output

    def control(self, operation: Operation) -> list[Operation]:
        """What a node here must wait for, so as to run after `operation`."""
        if operation.body.is_eager:
            return []
        if operation.body is not self:
            raise errors.InvalidArgumentError(f"{operation.name!r} belongs to another graph, or to another function")
        return [operation] if operation.name in self.nodes else []

    def value_of(self, output: Output) -> np.ndarray:
        """The value of an output, which only eager mode has."""
        raise errors.FailedPreconditionError(f"{output.name!r} is part of a graph; run a session to get its value")

    def is_within(self, other: Body) -> bool:
        """Whether it is `other`, or a function being built inside it. Eager mode is around every body."""
        return self is other or other.is_eager or (self.parent is not None and self.parent.is_within(other))

    @contextmanager
    def activated(self) -> Iterator[Self]:
        """Send here the ops that are built through the scopes and operands of the bodies around it."""
        token = _active.set(self)
        try:
            yield self
        finally:
            _active.reset(token)


class GraphBody(Body):
    """The top level of a graph."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph, graph.nodes)
        self.shares_eager_state = False
        self.variables: list[builder.Variable] = []  # those that were built here
        self.eager_handles: dict[object, tuple[Output, Output]] = {}  # for a variable, its handle there and here
        self._views: dict[Any, FunctionView] = {}
        self._function_counts: dict[str, int] = defaultdict(int)
        self._inferring: set[str] = set()

    @staticmethod
    def of(graph: Graph) -> GraphBody:
        """The one body of a graph."""
        if graph.body is None:
            graph.body = GraphBody(graph)
        return graph.body

    def _insert(self, operation: Operation, inputs: Sequence[Output]) -> None:
        self.graph.add(operation.node)

    def capture(self, output: Output) -> Output:
        if output.operation.body.is_eager:
            return builder.eager.bring_into(self, output)
        return super().capture(output)

    def function_name(self, stem: str) -> str:
        """The next of `stem_1`, `stem_2`, ..."""
        self._function_counts[stem] += 1
        return f"{stem}_{self._function_counts[stem]}"

    def view(self, reference: FunctionRef | str, arguments: Sequence[Fact] | None = None) -> FunctionView:
        """A function of the library as operations, with shapes that follow from those of its arguments."""
        function = self.graph.function(reference)
        facts = tuple(map(Fact, function.arguments.values()) if arguments is None else arguments)
        if (given := [fact.dtype for fact in facts]) != (taken := list(function.arguments.values())):
            raise errors.InvalidArgumentError(f"the function {function.name!r} takes {taken}, but got {given}")
        if (function, facts) not in self._views:
            self._views[function, facts] = FunctionView(self.graph, function, facts)
        return self._views[function, facts]

    def result_facts(self, reference: FunctionRef, arguments: Sequence[Fact]) -> list[Fact]:
        """The facts of a function's results."""
        if reference.name in self._inferring:
            return [Fact(dtype) for dtype in self.graph.function(reference).result_types.values()]
        self._inferring.add(reference.name)
        try:
            return [result.fact._replace(is_ref=False) for result in self.view(reference, arguments).results]
        finally:
            self._inferring.remove(reference.name)


class FunctionBody(Body):
    """A body with arguments. Each is the output of an operation of the type "_Arg", which has no node in `nodes`."""

    def __init__(self, graph: Graph, nodes: dict[str, Node], parent: Body | None = None) -> None:
        super().__init__(graph, nodes, parent)
        self.arguments: list[Output] = []

    def _argument(self, name: str, fact: Fact) -> Output:
        self._operations[name] = Operation(self, Node(name, "_Arg"), [fact._replace(is_ref=False)])
        return self._operations[name].outputs[0]


class FunctionView(FunctionBody):
    """A function of the library, to be read."""

    function: Function

    def __init__(self, graph: Graph, function: Function, arguments: Sequence[Fact]) -> None:
        super().__init__(graph, function.nodes)
        self.function = function
        self.arguments = list(map(self._argument, function.arguments, arguments))

    @property
    def results(self) -> list[Output]:
        """The outputs that it returns."""
        return [self.output(endpoint) for endpoint in self.function.results]
