"""The `@op` decorator, and how a node's inputs and attributes reach the function that defines its op."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.graph import FunctionRef, Graph, Node, OpSignature
from eddyflow.state import Resource, Store, Variable

Value = ir.Tensor | Variable
"""What an edge carries. An input with this annotation gets a ref as it is; any other reads it."""

F = TypeVar("F", bound=Callable[..., Any])
_KERNELS: dict[str, Kernel] = {}


class Context(Protocol):
    """What an op gets through a keyword parameter named `context`."""

    node: Node
    graph: Graph
    store: Store
    wanted: Collection[int]  # the outputs that are used; None may be returned for the others
    scratch: dict[Any, Any]  # lives as long as the run
    deadline: float | None

    @property
    def path(self) -> str:
        """The node's name, under those of the nodes that called its function."""

    def call(self, function: FunctionRef, arguments: Sequence[Any], wanted: Collection[int] | None = None) -> list[Any]:
        """The results of a library function; None for those that are not `wanted`."""


@dataclass
class Kernel:
    """The definition of an op."""

    function: Callable[..., Any]
    ignores: frozenset[str]

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())

    @cached_property
    def keywords(self) -> list[str]:
        """The attributes that it takes, and perhaps `context`."""
        return [each.name for each in self._parameters if each.kind is each.KEYWORD_ONLY]

    @cached_property
    def _converters(self) -> list[Callable[[Any], Any]]:
        known = inspect.unwrap(self.function).__globals__
        return [_converter(each.annotation, known) for each in self._parameters if each.kind is not each.KEYWORD_ONLY]

    def bind(self, signature: OpSignature, attrs: Mapping[str, Any]) -> Callable[[Sequence[Any], Context], list[Any]]:
        """The op with a node's attributes, as a function from flat inputs to flat outputs."""
        self._check_attributes(signature, attrs)
        options = {name: attrs[name] for name in self.keywords if name in signature.attrs and name in attrs}
        function, takes_context = self.function, "context" in self.keywords
        converters = self._converters + self._converters[-1:] * len(signature.inputs)
        places: list[tuple[Callable[[Any], Any], Any]] = []
        count = 0
        for argument, convert in zip(signature.inputs, converters, strict=False):
            size = argument.count(attrs)
            places.append((convert, slice(count, count + size) if argument.is_list else count))
            count += size

        def run(inputs: Sequence[Any], context: Context) -> list[Any]:
            if len(inputs) != count:
                raise errors.InvalidArgumentError(f"expected {count} inputs, but the node has {len(inputs)}")
            given = [convert(inputs[at]) if type(at) is int else [*map(convert, inputs[at])] for convert, at in places]
            result = function(*given, **options, context=context) if takes_context else function(*given, **options)
            return [result] if type(result) is ir.Tensor and signature.outputs else _flatten(result, signature)

        return run

    def _check_attributes(self, signature: OpSignature, attrs: Mapping[str, Any]) -> None:
        arguments = (*signature.inputs, *signature.outputs)
        implied = {name for each in arguments for name in (each.type_attr, each.number_attr, each.type_list_attr)}
        for name, attribute in signature.attrs.items():
            if name not in attrs:
                if name not in implied and name not in self.ignores:
                    raise errors.InvalidArgumentError(f"the attribute {name!r} is missing")
                continue
            if name in self.ignores:
                continue
            value = attrs[name]
            for each in (value if isinstance(value, list) else [value]) if attribute.allowed else ():
                if each not in (attribute.allowed or ()):
                    raise errors.InvalidArgumentError(f"{name} must be one of {attribute.allowed}, but is {each!r}")
            if attribute.minimum is not None and (value if attribute.kind == "int" else len(value)) < attribute.minimum:
                raise errors.InvalidArgumentError(f"{name} is {value}, under the minimum of {attribute.minimum}")
            if name not in implied and name not in self.keywords and not np.array_equal(value, attribute.default):
                raise errors.UnimplementedError(f"{signature.name} is not supported with {name}={value!r}")


def _read(value: Any) -> Any:
    return value.read() if isinstance(value, Variable) else value


def _converter(annotation: Any, known: Mapping[str, Any]) -> Callable[[Any], Any]:
    name = annotation.removesuffix(" | None") if isinstance(annotation, str) else ""
    if name in ("Value", "list[Value]"):
        return lambda value: value
    kind = known.get(name, annotation)
    if not (isinstance(kind, type) and issubclass(kind, Resource)):
        return _read

    def unwrap(value: Any) -> Resource:
        if isinstance(value, ir.Tensor) and value.dtype is dtypes.resource and value.size == 1:
            value = value.numpy().item()
        if not isinstance(value, kind):
            got = value.dtype if isinstance(value, ir.Tensor) else type(value).__name__
            raise errors.InvalidArgumentError(f"expected the handle of a {kind.__name__}, but got a {got}")
        return value

    return unwrap


def _flatten(result: Any, signature: OpSignature) -> list[Any]:
    """Results beyond the signature's are dropped, so that versions of an op can share a definition."""
    flat: list[Any] = []
    for argument, value in zip(signature.outputs, result if type(result) is tuple else (result,), strict=False):
        if argument.is_list:
            flat += value
        elif isinstance(value, Resource) and (argument.dtype is dtypes.resource or not isinstance(value, Variable)):
            flat.append(ir.handle(value))
        else:
            flat.append(value)
    return flat


def op(*names: str, ignores: str = "") -> Callable[[F], F]:
    """Define the op types `names` by a function.

    Positional parameters take the inputs in order: a list for a list input, and the resource behind a handle or a
    ref where the annotation is a `Resource` class. Keyword-only parameters take the attributes of those names. Any
    other attribute must have its default, or be one of the words of `ignores`. The function returns one output or a
    tuple of them, with a list for a list output.
    """

    def register(function: F) -> F:
        for name in names:
            if name in _KERNELS:
                raise errors.AlreadyExistsError(f"the op {name!r} is already defined")
            _KERNELS[name] = Kernel(function, frozenset(ignores.split()))
        return function

    return register


@cache
def kernels() -> Mapping[str, Kernel]:
    """Every op's definition, by op type."""
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], "eddyflow.ops."):
        importlib.import_module(module.name)
    return _KERNELS


def find_kernel(op_type: str) -> Kernel | None:
    """The definition of an op type, if there is one."""
    return kernels().get(op_type)
