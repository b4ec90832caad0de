"""Kernels for op types that are not TensorFlow's own."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from eddyflow import errors, ir
from eddyflow.graph import OpSignature, parse_signature, register_signature
from eddyflow.ops import Context, find_kernel, op

F = TypeVar("F", bound=Callable[..., Any])


def kernel(signature: str) -> Callable[[F], F]:
    """Define an op by a function over the primitives of `eddyflow.ir`, so that it compiles and fuses like any other.

    `signature` is spelt as in `Scale(x: T) -> (y: T); T: type; factor: float = 1`. The function takes the inputs in
    order, and attributes as keyword-only parameters.
    """
    parsed = parse_signature(signature)

    def register(function: F) -> F:
        _define(parsed, function)
        return function

    return register


def numpy_kernel(signature: str, shapes: Callable[..., Sequence[Sequence[Any]]] | None = None) -> Callable[[F], F]:
    """Define an op by a function of NumPy arrays, which must not write to them.

    `shapes` is called like the function, but with shapes for arrays, and lists the shape of each output; None is a
    dimension that depends on the data. With it compiled code calls the function; without it a run is interpreted.
    """
    parsed = parse_signature(signature)

    def register(function: F) -> F:
        keywords = [each for each in inspect.signature(function).parameters.values() if each.kind is each.KEYWORD_ONLY]

        def definition(*inputs: Any, context: Context, **attrs: Any) -> Any:
            types = [dtype for output in parsed.outputs for dtype in output.dtypes(context.node.attrs)]

            def compute(*arrays: np.ndarray) -> Any:
                result = function(*_grouped(parsed.inputs, context, arrays), **attrs)
                parts = zip(parsed.outputs, [result] if len(parsed.outputs) == 1 else result or (), strict=True)
                flat = [array for output, part in parts for array in (part if output.is_list else [part])]
                return flat[0] if len(types) == 1 else flat

            flat = [x for each in inputs for x in (each if isinstance(each, list) else [each])]
            if shapes is None:
                ir.require_eager(f"the kernel of {parsed.name} does not state its shapes")
                arrays = ir.callbacks.host_results(compute(*(x.numpy() for x in flat)), types)
                results = list(map(ir.constant, arrays, types))
            else:
                stated = shapes(*_grouped(parsed.inputs, context, [x.shape for x in flat]), **attrs)
                results = ir.host(compute, flat, list(zip(types, stated, strict=True)), parsed.stateful)
            return tuple(_grouped(parsed.outputs, context, results))

        own = inspect.signature(definition).parameters
        definition.__signature__ = inspect.Signature([own["inputs"], own["context"], *keywords])  # type: ignore[attr-defined]
        _define(parsed, definition)
        return function

    return register


def _define(signature: OpSignature, definition: Callable[..., Any]) -> None:
    if find_kernel(signature.name):
        raise errors.AlreadyExistsError(f"the op {signature.name!r} is already defined")
    parameters = inspect.signature(definition).parameters.values()
    for name in (each.name for each in parameters if each.kind is each.KEYWORD_ONLY and each.default is each.empty):
        if name not in (*signature.attrs, "context"):
            raise errors.InvalidArgumentError(f"the kernel takes {name!r}, which is no attribute of {signature.name}")
    register_signature(signature)
    op(signature.name)(definition)


def _grouped(arguments: Sequence[Any], context: Context, flat: Sequence[Any]) -> list[Any]:
    """One value for each input or output of a signature, with a list for a list."""
    values = iter(flat)
    return [
        [next(values) for _ in range(each.count(context.node.attrs))] if each.is_list else next(values)
        for each in arguments
    ]
