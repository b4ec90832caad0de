"""While, If, Case and calls as regions. Their functions are copied, since other nodes may call them too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from eddyflow.builder import Fact, FunctionView, Operation, Output, Scope, called_functions
from eddyflow.builder.facts import join
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.regions import Branch, Carried, Choice, Loop
from eddyflow.graph import Function, FunctionRef, Graph

LOOPS = ("While", "StatelessWhile")
BRANCHES = ("If", "StatelessIf", "Case", "StatelessCase")
CALLS = ("PartitionedCall", "StatefulPartitionedCall")


def _copy(function: Function, name: str) -> Function:
    nodes = {key: replace(x, inputs=[*x.inputs], controls=[*x.controls]) for key, x in function.nodes.items()}
    arguments, result_types = dict(function.arguments), dict(function.result_types)
    return Function(name, arguments, nodes, [*function.results], result_types, [*function.control_results])


class Draft(FunctionView):
    """A copy of a function that can take more nodes, arguments and results."""

    def __init__(self, graph: Graph, reference: FunctionRef, arguments: Sequence[Fact]) -> None:
        super().__init__(graph, _copy(graph.function(reference), reference.name), arguments)
        self.ops = Emitter(Scope(self).replace(prefix="kept/"))

    def _insert(self, operation: Operation, inputs: Sequence[Output]) -> None:
        self.nodes[operation.name] = operation.node

    def _fresh(self, stem: str) -> str:
        while (name := self.unique_name(stem)) in self.function.arguments or name in self.function.result_types:
            pass
        return name

    def add_argument(self, fact: Fact) -> Output:
        """One more argument."""
        self.function.arguments[name := self._fresh("kept_argument")] = fact.dtype
        self.arguments.append(self._argument(name, fact))
        return self.arguments[-1]

    def add_result(self, value: Output) -> None:
        """One more result."""
        self.function.results.append(value.endpoint)
        self.function.result_types[self._fresh("kept_result")] = value.dtype

    def publish(self) -> FunctionRef:
        """Add the function as it is now to the library."""
        while self.graph.signature(name := self.root.function_name(f"{self.function.name}_keeping")):
            pass
        return FunctionRef(self.graph.add_function(_copy(self.function, name)).name)


def _add_output(operation: Operation, fact: Fact) -> Output:
    operation.facts = [*(output.fact for output in operation.outputs), fact]
    operation.outputs.append(Output(operation, len(operation.outputs), fact.dtype))
    return operation.outputs[-1]


def _restate(operation: Operation, attrs: dict[str, Any]) -> None:
    """Give an op other attributes, and bring those that describe its outputs up to date."""
    node = operation.node
    node.attrs = {name: node.attrs[name] for name in node.attrs if name != "_output_shapes"} | attrs
    if "output_shapes" in node.attrs:
        node.attrs |= {"output_shapes": [output.shape for output in operation.outputs]}
    operation.body.graph.touch()


def passes_unchanged(operation: Operation, position: int) -> bool:
    """Whether the body of a While returns one of its arguments as it came."""
    body = operation.body.graph.function(operation.attributes["body"])
    if position >= len(body.results):  # an addition that is not yet committed
        return False
    name, index = body.results[position]
    while node := body.nodes.get(name):
        inner = operation.body.root.view(operation.attributes["body"]).operation(name) if node.op in LOOPS else None
        if node.op != "Identity" and not (inner and passes_unchanged(inner, index)):
            return False
        name, index = node.inputs[index]
    return name == list(body.arguments)[position]


class WhileLoop(Loop):
    """A While op."""

    def __init__(self, operation: Operation) -> None:
        self.operation, attrs = operation, operation.attributes
        inputs, outputs = operation.inputs, operation.outputs
        self.passed = {outputs[k]: x for k, x in enumerate(inputs) if passes_unchanged(operation, k)}
        facts = [self.passed.get(output, output).fact for output in outputs]
        self._cond, self._body = (Draft(operation.body.graph, attrs[name], facts) for name in ("cond", "body"))
        rows = [Carried(*row) for row in zip(inputs, self._body.arguments, self._body.results, outputs, strict=True)]
        self.carried = [row for row in rows if row.final not in self.passed]
        self._invariants = {row.argument: row.initial for row in rows if row.final in self.passed}
        self._added: list[Output] = []

    def outer(self, value: Output) -> Output | None:
        return self._invariants.get(value)

    def inner(self, outer: Output) -> list[Output]:
        positions = [k for k, x in enumerate(self.operation.inputs) if x is outer]
        return [draft.arguments[k] for draft in (self._cond, self._body) for k in positions]

    def before(self) -> Emitter:
        operation = self.operation
        waits = [*operation.control_inputs, *(x.operation for x in operation.inputs[:1] if operation.frame_depth)]
        return Emitter(Scope(operation.body).replace(prefix=f"{operation.name}/kept/", controls=tuple(waits)))

    def carry(self, initial: Output, step: Callable[[Emitter, Output], Output]) -> Output:
        fact = initial.fact.varying()
        self._cond.add_argument(fact)
        self._body.add_result(step(self._body.ops, self._body.add_argument(fact)))
        self._added.append(initial)
        return _add_output(self.operation, fact)

    def commit(self) -> None:
        operation = self.operation
        if self._added:
            for initial in self._added:
                operation.node.inputs.append(initial.endpoint)
                operation.body.rewired(operation, initial.operation, initial.operation)
            self._added = []
            types = [output.dtype for output in operation.outputs]
            _restate(operation, {"T": types, "cond": self._cond.publish(), "body": self._body.publish()})


class _Callee(Branch):
    def __init__(self, graph: Graph, reference: FunctionRef, inputs: Sequence[Output]) -> None:
        self.draft = Draft(graph, reference, [x.fact for x in inputs])
        self.results = self.draft.results
        self._inputs = dict(zip(self.draft.arguments, inputs, strict=True))

    def outer(self, value: Output) -> Output | None:
        return self._inputs.get(value)


def callees(operation: Operation) -> list[FunctionRef]:
    """The functions of an op, with that for true first."""
    attrs = operation.attributes
    if "then_branch" in attrs:
        return [attrs["then_branch"], attrs["else_branch"]]
    return called_functions(operation.body.graph, operation.node)


class FunctionChoice(Choice):
    """An If, a Case or a call."""

    branches: list[_Callee]

    def __init__(self, operation: Operation) -> None:
        self.operation, self.op_type = operation, operation.type.removeprefix("Stateless")
        inputs = operation.inputs
        self.selector = inputs.pop(0) if operation.type in BRANCHES else None
        self.branches = [_Callee(operation.body.graph, each, inputs) for each in callees(operation)]
        self.outputs = list(operation.outputs)
        self._is_extended = False

    def export(self, branch: Branch, value: Output, filler: Callable[[Emitter], Output]) -> Output:
        fact = value.fact._replace(is_ref=False)
        for each in self.branches:
            each.draft.add_result(result := value if each is branch else filler(each.draft.ops))
            fact = fact if each is branch else join(fact, result.fact)
        self._is_extended = True
        return _add_output(self.operation, fact)

    def commit(self) -> None:
        if not self._is_extended:
            return
        operation, functions = self.operation, [each.draft.publish() for each in self.branches]
        attrs: dict[str, Any] = {"Tout": [output.dtype for output in operation.outputs]}
        if self.op_type == "If":
            attrs["then_branch"], attrs["else_branch"] = functions
        elif self.op_type == "Case":
            attrs["branches"] = functions
        else:
            attrs["f"] = functions[0]
        if operation.type not in BRANCHES + CALLS:  # the op's type was the function itself
            operation.node.op = "StatefulPartitionedCall"
            operation.node.attrs = operation.signature.defaults | {"Tin": [x.dtype for x in operation.inputs]}
        _restate(operation, attrs)
        self._is_extended = False
