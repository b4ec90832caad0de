"""Gradients that users define: for a Python function, or for an op type."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from eddyflow import errors
from eddyflow.builder import FunctionBuilder, Operand, Ops, Output, convert, nests
from eddyflow.builder.facts import merge_shapes
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import FLAT, RULES, ForwardOp, Gradients, Rule
from eddyflow.gradients.sums import IndexedSlices, is_differentiable

F = TypeVar("F", bound=Callable[..., Any])


def register_gradient(op_type: str, *, replace: bool = False) -> Callable[[F], F]:
    """Make `function(ops, op, *gradients of the outputs)` the gradient of an op type.

    It returns one gradient for each input, or None where an input has none. `op` is a `ForwardOp`.
    """

    def register(function: F) -> F:
        if not replace and (op_type in RULES or op_type in FLAT):
            raise errors.AlreadyExistsError(f"{op_type} already has a gradient; pass replace=True to change it")

        def gradient(ops: Emitter, op: ForwardOp, *gradients: Operand | None) -> Gradients:
            pairs = zip(gradients, op.outputs, strict=True)
            given = [ops.or_zeros(g, y) if y.dtype.is_floating or y.dtype.is_complex else g for g, y in pairs]
            return _one_each(ops, function(Ops(ops.scope), op, *given), op.inputs)

        FLAT.discard(op_type)
        RULES[op_type] = Rule(gradient)
        return function

    return register


def custom_gradient(function: Callable[..., tuple[Any, Callable[..., Any]]]) -> Callable[..., Any]:
    """Give `function(ops, *inputs)` the gradient that it returns beside its result.

    That is a function `(ops, *gradients of the results)` with one gradient for each input. It is stored in the graph,
    so it survives saving. Only the inputs get a gradient: pass variables in, rather than closing over them.
    """

    @functools.wraps(function)
    def wrapper(ops: Ops, *arguments: Any, **options: Any) -> Any:
        inputs = [ops.convert(argument) for argument in arguments]
        returned, backward = function(ops, *inputs, **options)
        if ops.scope.is_eager or not inputs:
            return returned
        results = [ops.convert(each) for each in nests.flatten(returned)]
        body = FunctionBuilder(ops.scope, f"{function.__name__}_gradient", [each.fact.varying() for each in results])
        inner = Emitter(body.scope)
        with body.activated():
            found = _one_each(inner, backward(Ops(body.scope), *body.arguments), inputs)
            gradient = body.finish([_dense(inner, g, x) for g, x in zip(found, inputs, strict=True)])
        marker = ops.build(
            "IdentityN",
            [*results, *inputs, *body.captures],
            _gradient_function=gradient,
            _gradient_inputs=[len(results) + k for k in range(len(inputs))],
        )
        return nests.pack(returned, marker.outputs)

    return wrapper


def _dense(ops: Emitter, g: Any, x: Output) -> Operand:
    return ops.UnsortedSegmentSum(*g, ops.dim(x, 0)) if isinstance(g, IndexedSlices) else ops.or_zeros(g, x)


def _one_each(ops: Emitter, returned: Any, inputs: Sequence[Operand]) -> list[Any]:
    """What a user's function returned, checked against the inputs."""
    is_single = isinstance(returned, IndexedSlices) or not isinstance(returned, list | tuple)
    found = [returned] if is_single else list(returned)
    if len(found) != len(inputs):
        raise errors.InvalidArgumentError(f"expected a gradient for each of {len(inputs)} inputs, but got {len(found)}")
    for position, (g, x) in enumerate(zip(found, inputs, strict=True)):
        if g is None or isinstance(g, IndexedSlices) or x.dtype.is_object or not is_differentiable(x.dtype):
            continue
        found[position] = g = convert(ops.scope, g, x.dtype)
        if g.dtype is not x.dtype:
            raise errors.InvalidArgumentError(f"the gradient of input {position} must be {x.dtype}, but is {g.dtype}")
        merge_shapes(g.shape, x.shape)
    return found
