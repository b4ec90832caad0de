"""Eager mode: each op runs as it is built, by the same definition that a session uses."""

from __future__ import annotations

import itertools
import os
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numpy as np

from eddyflow import dtypes, errors, ir, state
from eddyflow.builder.bodies import Body, GraphBody
from eddyflow.builder.facts import Fact, of_array
from eddyflow.builder.inference import unknown
from eddyflow.builder.nodes import build, constant
from eddyflow.builder.operands import Operation, Output
from eddyflow.builder.scope import Scope
from eddyflow.builder.variables import Variable
from eddyflow.graph import Graph, Node
from eddyflow.lowering.evaluation import Evaluation
from eddyflow.lowering.plan import ROUTING, Planner, Step
from eddyflow.ops import find_kernel
from eddyflow.ops.waiting import Waiting

_EVERYWHERE = [Path(os.path.abspath(os.sep))]


class EagerBody(Body):
    """Keeps state and no nodes, so a value lives only as long as its operands."""

    is_eager = True

    def __init__(self) -> None:
        super().__init__(Graph(), {})
        self.store = state.Store()
        self._planner = Planner(self.graph)
        self._serials = itertools.count(1)

    def unique_name(self, name: str) -> str:
        return f"{name}_{next(self._serials)}"

    def release_name(self, name: str) -> None:
        pass

    def keep(self, variable: Variable) -> None:
        held = variable.handle.value.numpy().item()
        # The handle has the variable itself; the store must hold it only for graphs that use it by name.
        weakref.finalize(variable.handle.operation, self.store.variables.pop, held.name, None)

    def add(self, node: Node, inputs: Sequence[Output], facts: Sequence[Fact] | None = None) -> Operation:
        signature, kernel = self.signature(node.op), find_kernel(node.op)
        if kernel is None:
            why = "steers a graph, and means nothing in eager mode" if node.op in ROUTING else "is not supported"
            raise errors.UnimplementedError(f"{node.op} {why}")
        declared = unknown(signature, node.attrs)
        step = Step(node, wanted=set(range(len(declared))))
        step.run = kernel.bind(signature, node.attrs)
        with np.errstate(all="ignore"), ExitStack() as clean_up:
            evaluation = Evaluation(self._planner, self._store_for(node), None, {ExitStack: clean_up})
            try:
                values = evaluation.apply(step, [x.value for x in inputs], None)
            except Waiting:
                raise errors.FailedPreconditionError(
                    f"{node.op} would have to wait, which an eager op cannot"
                ) from None
        values = [x if fact.is_ref else evaluation.read(x) for fact, x in zip(declared, values, strict=True)]
        node.inputs = []
        operation = Operation(self, node, list(map(_fact_of, declared, values)))
        operation.values = values
        return operation

    def _store_for(self, node: Node) -> state.Store:
        """State that has no shared name lives only as long as its handle. The caller's own ops may use any file."""
        if node.attrs.get("shared_name"):
            return self.store
        store = state.Store()
        store.lock, store.allowed = self.store.lock, _EVERYWHERE
        return store

    def capture(self, output: Output) -> Output:
        if not output.operation.body.is_eager:
            raise errors.InvalidArgumentError(f"{output.name!r} is part of a graph, so it has no value in eager mode")
        return output

    def value_of(self, output: Output) -> np.ndarray:
        return np.array(Evaluation(self._planner, self.store).read(output.value).numpy(), order="C")


def _fact_of(declared: Fact, value: ir.Tensor | state.Variable) -> Fact:
    if isinstance(value, state.Variable):
        return declared._replace(shape=value.declared_shape)
    array = value.numpy()
    if declared.dtype is dtypes.resource and not array.ndim and isinstance(held := array.item(), state.Variable):
        return Fact(dtypes.resource, (), content=Fact(held.dtype, held.declared_shape))
    return of_array(array, declared.dtype)._replace(is_ref=declared.is_ref)


@cache
def body() -> EagerBody:
    """The one place for eager ops, so that the operands of any two `Ops()` go together."""
    return EagerBody()


def bring_into(root: GraphBody, output: Output) -> Output:
    """An eager tensor as a constant of a graph, or an eager variable as a variable of it.

    The graph of an `ef.function` shares the variable. Any other graph gets a copy that starts at the present value.
    """
    scope, content = Scope(root), output.fact.content
    with root.activated():
        if output.dtype not in (dtypes.resource, dtypes.variant):
            return constant(scope, output.numpy(), output.dtype)
        if content is None:
            raise errors.InvalidArgumentError(
                f"{output.name!r} is an eager list or resource, which a graph cannot hold"
            )
        held = output.value.numpy().item()
        if held not in root.eager_handles:
            if root.shares_eager_state:
                attrs = {"dtype": content.dtype, "shape": content.shape, "shared_name": held.name}
                handle = build(scope, "VarHandleOp", (), attrs, held.name).outputs[0]
            else:
                handle = Variable.create(
                    scope.with_name(held.name), held.snapshot(), content.dtype, content.shape
                ).handle
            root.eager_handles[held] = output, handle
        return root.eager_handles[held][1]
