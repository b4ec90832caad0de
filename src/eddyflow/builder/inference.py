"""Shapes at build time, from tracing an op's one definition over symbolic dimensions."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.builder.declared import RULES
from eddyflow.builder.facts import SHAPE_TYPES, Fact, of_array
from eddyflow.graph import FunctionRef, Graph, Node, OpSignature, find_signature
from eddyflow.ops import find_kernel
from eddyflow.state import Store, Variable

_UNEXPECTED = (ArithmeticError, AssertionError, LookupError, TypeError, ValueError)  # a run reports these
_IGNORE_RANK = ("Reshape", "Size")


def infer(signature: OpSignature, attrs: Mapping[str, Any], inputs: Sequence[Fact]) -> Sequence[Fact]:
    """The facts of an op's outputs. Inputs that no run could accept are an InvalidArgumentError."""
    if rule := RULES.get(signature.name):
        return rule(unknown(signature, attrs), attrs, inputs)
    values = [attrs.get(name) for name in signature.attrs]
    if find_signature(signature.name) is not signature or find_kernel(signature.name) is None:
        return unknown(signature, attrs)
    try:
        hash(key := tuple([_Items(value) if type(value) is list else value for value in values]))
    except TypeError:  # a tensor or a function
        return _infer(signature, attrs, inputs)
    return _remembered(signature.name, key, tuple(inputs))


def unknown(signature: OpSignature, attrs: Mapping[str, Any]) -> list[Fact]:
    """What the signature alone says of the outputs."""
    return [Fact(dtype, is_ref=output.is_ref) for output in signature.outputs for dtype in output.dtypes(attrs)]


class _Items(tuple[Any, ...]):
    """A list attribute as part of a key."""


@lru_cache(maxsize=1 << 14)
def _remembered(op_type: str, values: tuple[Any, ...], inputs: tuple[Fact, ...]) -> Sequence[Fact]:
    signature = find_signature(op_type)
    assert signature is not None
    attrs = {
        name: list(value) if type(value) is _Items else value
        for (name, attribute), value in zip(signature.attrs.items(), values, strict=True)
        if value is not None or attribute.kind == "shape"
    }
    return _infer(signature, attrs, inputs)


def _infer(signature: OpSignature, attrs: Mapping[str, Any], inputs: Sequence[Fact]) -> Sequence[Fact]:
    declared = unknown(signature, attrs)
    try:
        results = _trace(signature, attrs, inputs, len(declared))
    except errors.InvalidArgumentError:
        results = _without_data(signature, attrs, inputs, len(declared))
        if results is None:
            raise
    return tuple(map(_refined, declared, results)) if results and len(results) == len(declared) else declared


def _without_data(
    signature: OpSignature, attrs: Mapping[str, Any], inputs: Sequence[Fact], count: int
) -> list[Any] | None:
    """The results if the fault is in values that decide no shape, such as a zero divisor: then it waits for a run."""
    known = [position for position, fact in enumerate(inputs) if fact.elements is not None]
    for hidden in (known, *([position] for position in known)):
        blurred = [fact._replace(elements=None) if k in hidden else fact for k, fact in enumerate(inputs)]
        with suppress(errors.InvalidArgumentError):
            results = _trace(signature, attrs, blurred, count)
            shapes = [result.shape for result in results or () if isinstance(result, ir.Tensor)]
            if results is not None and not any(leaf.kind == "value" for leaf in ir.dims.leaves(shapes)):
                return results
    return None


def _trace(signature: OpSignature, attrs: Mapping[str, Any], inputs: Sequence[Fact], count: int) -> list[Any] | None:
    """The op's results over stand-ins for its inputs, or None where it has no static form."""
    kernel, trace = find_kernel(signature.name), ir.Trace()
    assert kernel is not None
    if any(each.is_ref and each.dtype is dtypes.string for each in signature.inputs):
        return None  # the old form of a resource's handle
    if signature.name in _IGNORE_RANK and inputs[0].shape is None:
        inputs = [inputs[0]._replace(shape=(None,)), *inputs[1:]]
    try:
        run = kernel.bind(signature, attrs)
        with trace.recording(), np.errstate(all="ignore"):
            return run(
                [_stand_in(trace, fact) for fact in inputs], _Context(Node("", signature.name, attrs=attrs), count)
            )
    except errors.InvalidArgumentError:
        raise
    except (errors.Error, ir.Uncompilable, ir.Unreachable, *_UNEXPECTED):
        return None


def _stand_in(trace: ir.Trace, fact: Fact) -> Any:
    if fact.dtype is dtypes.resource and fact.content:
        return ir.handle(_StandInVariable(_stand_in(trace, fact.content)))
    if fact.shape is None or fact.dtype in (dtypes.resource, dtypes.variant):
        raise ir.Uncompilable("too little is known of an input")
    if fact.elements is not None:
        scalar = ir.Type(fact.dtype, ())
        elements = [trace.parameter(scalar).item() if each is None else each for each in fact.elements]
        array = np.empty(len(elements), object)
        array[:] = elements
        return ir.from_dims(array.reshape(fact.shape), fact.dtype)  # type: ignore[arg-type]
    tensor = trace.parameter(ir.Type(fact.dtype.storage, fact.shape))
    return _StandInVariable(tensor) if fact.is_ref else tensor


def _refined(fact: Fact, result: Any) -> Fact:
    if isinstance(result, _StandInVariable):
        result = result.value
    if not isinstance(result, ir.Tensor):
        return fact
    fact = fact._replace(shape=_static(result.shape))
    if fact.dtype not in SHAPE_TYPES or fact.is_ref:
        return fact
    if result.array is not None:
        return of_array(result.array, fact.dtype)
    return fact if result.elements is None else fact._replace(elements=_static(result.elements.ravel().tolist()))


def _static(dims: Sequence[ir.Dim]) -> tuple[int | None, ...]:
    return tuple(None if isinstance(dim, ir.Sym) else int(dim) for dim in dims)


class _StandInVariable(Variable):
    """A variable of which only the type is known."""

    def __init__(self, value: ir.Tensor) -> None:
        super().__init__("", value.dtype)
        self.value = value

    def is_initialized(self) -> bool:
        return True

    def read(self) -> ir.Tensor:
        return self.value

    def write(self, value: ir.Tensor) -> None:
        ir.same_dtype([self.value, value])
        self.value = value


class _Context:
    """What an op sees while only its shapes are wanted: state that is thrown away, and no functions."""

    path = ""

    def __init__(self, node: Node, count: int) -> None:
        self.node, self.graph, self.store = node, Graph(), Store()
        self.wanted: Collection[int] = range(count)
        self.scratch: dict[Any, Any] = {}
        self.deadline: float | None = None

    def call(self, function: FunctionRef, arguments: Sequence[Any], wanted: Collection[int] | None = None) -> list[Any]:
        raise ir.Uncompilable("functions are not followed")
