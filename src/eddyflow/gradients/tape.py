"""How the backward pass gets at forward tensors: as they are, computed again, or kept for it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.builder import (
    Fact,
    FunctionBuilder,
    Operand,
    Operation,
    Output,
    Scope,
    add_node,
    called_functions,
    control,
    has_effect,
)
from eddyflow.gradients.emitter import Emitter, Forward, is_known
from eddyflow.gradients.functional import BRANCHES, LOOPS, passes_unchanged
from eddyflow.gradients.regions import Branch, Choice, Loop, Region, beside
from eddyflow.gradients.sums import element_shape, empty_list
from eddyflow.gradients.wired import routing
from eddyflow.graph import PartialShape

_DEEPEST_RECOMPUTATION = 6


class Taped(Forward):
    """A forward tensor in a rule's hands. Nothing is kept unless an op takes it."""

    def __init__(self, tape: Tape, value: Output) -> None:
        self._tape, self._value = tape, value

    @property
    def original(self) -> Output:
        return self._value

    @property
    def dtype(self) -> dtypes.DType:
        return self._value.dtype

    @property
    def shape(self) -> PartialShape:
        return gradient_shape(self._value)

    def as_output(self) -> Output:
        return self._tape.fetch(self._value)

    def measured_shape(self) -> Output:
        return self._tape.shape(self._value)

    def measured(self, op_type: str, *arguments: Any) -> Output:
        return self._tape.measure(self._value, op_type, *arguments)


def gradient_shape(value: Output) -> PartialShape:
    """The shape of a tensor's gradient."""
    fact = value.fact
    return fact.shape if fact.dtype is not dtypes.resource else fact.content.shape if fact.content else None


class Tape:
    """The outermost level, where the backward pass sits beside the forward one and simply uses its tensors."""

    region: Region | None = None
    is_in_loop = False

    def __init__(self, scope: Scope) -> None:
        self.ops = Emitter(scope)
        self.fetch, self.shape, self.measure = cache(self._fetch), cache(self._shape), cache(self._measure)

    def __getitem__(self, value: Output) -> Taped:
        return Taped(self, value)

    def _fetch(self, value: Output) -> Output:
        return value

    def _shape(self, value: Output) -> Output:
        return self.ops.apply("VariableShape" if value.dtype is dtypes.resource else "Shape", self.fetch(value))

    def _measure(self, value: Output, op_type: str, *arguments: Any) -> Output:
        return self.ops.apply(op_type, value, *arguments)

    def is_free(self, value: Output, depth: int = _DEEPEST_RECOMPUTATION) -> bool:
        """Whether a tensor is the same in every iteration of the loop around it, and so need not be pushed."""
        return False

    def steady_reader(self, handle: Output) -> tuple[LoopTape, Output] | None:
        """The outermost loop around here that leaves a variable alone, and the variable's handle outside it."""
        return None


class InnerTape(Tape, ABC):
    """The tape of a region."""

    region: Region

    def __init__(self, scope: Scope, parent: Tape, region: Region) -> None:
        super().__init__(scope)
        self.parent, self.region, self.is_in_loop = parent, region, parent.is_in_loop
        self._kept: dict[Output, Output] = {}

    @abstractmethod
    def _keep(self, value: Output) -> Output:
        """Extend the forward region to hand over a tensor."""

    def _outer(self, value: Output) -> Output | None:
        return self.region.outer(value)

    def _earliest(self, value: Output) -> Output:
        """The first tensor of the region that is sure to equal `value`."""
        while not self.region.is_boundary(value):
            operation = value.operation
            if operation.type in LOOPS and passes_unchanged(operation, value.index):
                source = operation.inputs[value.index]
            elif operation.type in ("Identity", "RefIdentity", "StopGradient") or routing(operation) == "Switch":
                source = operation.inputs[0]
            else:
                break
            if source.fact.is_ref and not value.fact.is_ref:
                break
            value = source
        return value

    def _fetch(self, value: Output) -> Output:
        value = self._earliest(value)
        if (outer := self._outer(value)) is not None:
            return self.parent.fetch(outer)
        if value not in self._kept:
            self._kept[value] = self._obtain(value)
        return self._kept[value]

    def _obtain(self, value: Output) -> Output:
        operation, fact = value.operation, value.fact
        if fact.elements is not None and None not in fact.elements:
            return self.ops.constant(np.reshape(fact.elements, fact.shape), fact.dtype)  # type: ignore[arg-type]
        if operation.type == "ReadVariableOp" and (reader := self.steady_reader(operation.inputs[0])):
            return reader[0].read(reader[1], value.dtype)
        if operation.type != "Const" and not self.is_free(value):
            return self._keep(value)
        inputs = [self.fetch(x) for x in operation.inputs]
        attrs = {name: operation.attributes[name] for name in operation.signature.attrs}
        with self.ops.scope.body.activated():
            return add_node(self.ops.scope, operation.type, inputs, attrs).outputs[value.index]

    def _shape(self, value: Output) -> Output:
        value = self._earliest(value)
        if (outer := self._outer(value)) is not None:
            return self.parent.shape(outer)
        if value in self._kept or value.dtype is dtypes.resource or self.is_free(value):
            return super()._shape(value)
        # Numbers in a list are opaque to the compiler, but it knows the shape of an item, even of an empty one.
        ops = beside(value)
        token = ops.Fill(ops.concat([[0], ops.Shape(value)]), 0)
        return self.ops.StridedSlice(self.ops.Shape(self.fetch(token)), [1], [0], [1], end_mask=1)

    def _measure(self, value: Output, op_type: str, *arguments: Any) -> Output:
        value = self._earliest(value)
        if (outer := self._outer(value)) is not None:
            return self.parent.measure(outer, op_type, *arguments)
        return self.fetch(beside(value).apply(op_type, value, *arguments))

    def is_free(self, value: Output, depth: int = _DEEPEST_RECOMPUTATION) -> bool:
        operation = (value := self._earliest(value)).operation
        if not self.is_in_loop:
            return False
        if (outer := self._outer(value)) is not None:
            return isinstance(self.region, Loop) or self.parent.is_free(outer, depth)
        if operation.type == "ReadVariableOp":
            return self.steady_reader(operation.inputs[0]) is not None
        if not depth or not operation.node.inputs or routing(operation) or operation.signature.stateful:
            return operation.type == "Const"
        is_call = bool(called_functions(operation.body.graph, operation.node))
        return not is_call and all(self.is_free(x, depth - 1) for x in operation.inputs)

    def steady_reader(self, handle: Output) -> tuple[LoopTape, Output] | None:
        outer = self.region.outer(self._earliest(handle))
        return None if outer is None else self.parent.steady_reader(outer)


class BranchTape(InnerTape):
    """A branch keeps a tensor as one more result of its choice."""

    region: Branch

    def __init__(self, scope: Scope, parent: Tape, choice: Choice, branch: Branch) -> None:
        super().__init__(scope, parent, branch)
        self._choice = choice

    def _keep(self, value: Output) -> Output:
        dtype, shape = value.dtype, value.shape
        if self._choice.selector is None or (is_known(shape) and not dtype.is_object):
            exported = self._choice.export(self.region, value, lambda ops: ops.zeros_like(value).as_output())
            return self.parent.fetch(exported)
        # No filler would have the same shape. A list of one item or none takes nothing from what is known of it.
        ops = beside(value)
        box = ops.TensorListPushBack(empty_list(ops, dtype, shape), value)
        box = self.parent.fetch(self._choice.export(self.region, box, lambda ops: empty_list(ops, dtype, shape)))
        return _pop(self.ops, box, value)[1]


class LoopTape(InnerTape):
    """A loop pushes a tensor on a list in each iteration, and the backward loop pops it."""

    region: Loop

    def __init__(self, parent: Tape, loop: Loop) -> None:
        self._body = FunctionBuilder(parent.ops.scope, "while_gradient_body")
        super().__init__(self._body.scope, parent, loop)
        self.is_in_loop = True
        self.read, self._is_written = cache(self._read), cache(lambda outer: _is_written(loop.inner(outer)))
        self.next: dict[Output, Operand] = {}  # what each argument of the backward body is in the next iteration
        self._initial: list[Output] = []
        trips = loop.carry(loop.before().constant(0), lambda ops, count: ops.AddV2(count, 1))
        remaining = self.add_variable(parent.fetch(trips), trips)
        self.next[remaining] = self.ops.Sub(remaining, 1)

    def add_variable(self, initial: Operand, like: Output) -> Output:
        """A variable of the backward loop, shaped as the gradient of `like`. The caller sets its `next` value."""
        self._initial.append(initial := initial.as_output())
        shape = () if initial.dtype is dtypes.variant else gradient_shape(like)
        return self._body.add_argument(Fact(initial.dtype, shape, content=initial.fact.content))

    def collect(self, item: Operand) -> Output:
        """A variable of the backward loop that lists `item` from every iteration."""
        empty = empty_list(self.parent.ops, item.dtype, item.shape)
        items = self.add_variable(empty, empty)
        self.next[items] = self.ops.TensorListPushBack(items, item)
        return items

    def finish(self) -> dict[Output, Output]:
        """Add the backward loop, and return the final value of each variable."""
        scope, arguments = self.parent.ops.scope, self._body.arguments
        cond = FunctionBuilder(scope, "while_gradient_cond", [argument.fact for argument in arguments])
        holds = Emitter(cond.scope).Greater(cond.arguments[0], 0)
        results = [self.next[argument].as_output() for argument in arguments]
        loop = control.add_while(scope, cond, holds, self._body, results, self._initial)
        return dict(zip(arguments, loop.outputs, strict=False))

    def _outer(self, value: Output) -> Output | None:
        outer = self.region.outer(value)
        return None if outer is not None and value.fact.is_ref and self._is_written(outer) else outer

    def _keep(self, value: Output) -> Output:
        empty = empty_list(self.region.before(), value.dtype, value.shape)
        full = self.region.carry(empty, lambda ops, items: ops.TensorListPushBack(items, value))
        items = self.add_variable(self.parent.fetch(full), full)
        self.next[items], item = _pop(self.ops, items, value)
        return item

    def steady_reader(self, handle: Output) -> tuple[LoopTape, Output] | None:
        outer = self.region.outer(self._earliest(handle))
        if outer is None or self._is_written(outer):
            return None
        return self.parent.steady_reader(outer) or (self, outer)

    def _read(self, handle: Output, dtype: dtypes.DType) -> Output:
        """Read a variable once, when the loop could first have. Going through the loop, it precedes any later write."""
        ops = self.region.before()
        inputs = [each.initial for each in self.region.carried if each.initial.operation.node.inputs]
        waits = [*ops.scope.controls, *(ops.Identity(x) for x in inputs if x.dtype is not dtypes.variant)]
        value = Emitter(ops.scope.with_control_dependencies(waits)).ReadVariableOp(handle, dtype=dtype)
        return self.parent.fetch(self.region.carry(value, lambda _, same: same))


def _pop(ops: Emitter, items: Output, like: Output) -> tuple[Output, Output]:
    rest, item = ops.TensorListPopBack(items, element_shape(like.shape), element_dtype=like.dtype)
    item.operation.facts = [rest.fact, like.fact.varying()]
    return rest, item


def _is_written(handles: list[Output]) -> bool:
    """Whether any op that handles or refs lead to may change their variable."""
    work, seen = list(handles), set(handles)
    while work:
        for user in (handle := work.pop()).consumers:
            onward = _onward(user, handle)
            if not onward and has_effect(user.body.graph, user.node):
                return True
            work += [x for x in onward if x not in seen]
            seen.update(onward)
    return False


def _onward(user: Operation, handle: Output) -> list[Output]:
    """What a handle or a ref becomes in an op that only passes it on."""
    functions = called_functions(user.body.graph, user.node)
    if not (functions or routing(user) or user.type in ("Identity", "RefIdentity", "IdentityN")):
        return []
    positions = [k - (user.type in BRANCHES) for k, x in enumerate(user.inputs) if x is handle]
    outputs = [user.outputs[k] for k in positions] if user.type in LOOPS else user.outputs
    arguments = [user.body.root.view(each).arguments[k] for each in functions for k in positions]
    return [x for x in (*outputs, *arguments) if x.dtype is dtypes.resource or x.fact.is_ref]
