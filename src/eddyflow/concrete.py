"""`ef.function`: a Python function traced into a graph, to be called on arrays or inside another graph."""

from __future__ import annotations

import functools
import inspect
import re
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

from eddyflow import dtypes, errors
from eddyflow.builder import FunctionBuilder, Operand, Ops, Output, Scope, bodies, eager, literals, nests, syntax
from eddyflow.builder.control import add_caller
from eddyflow.builder.facts import as_shape, merge_shapes
from eddyflow.builder.nodes import constant, convert
from eddyflow.dtypes import DType
from eddyflow.export import Signature
from eddyflow.formats.files import PathLike
from eddyflow.graph import FunctionRef, Graph
from eddyflow.graph.copying import FunctionCopier
from eddyflow.session import Session


@dataclass(frozen=True)
class TensorType:
    """The dtype and the shape of an argument. None is any dimension, or any shape."""

    dtype: DType
    shape: Sequence[int | None] | None = None

    def __post_init__(self) -> None:
        self.__dict__.update(dtype=dtypes.as_dtype(self.dtype), shape=as_shape(self.shape))


class ConcreteFunction:
    """One trace of `function(ops, *operands)`. It shares the eager variables that it uses.

    Arrays give arrays, by compiled code. Eager operands give eager operands. Operands of a graph give a call in it.
    """

    def __init__(self, function: Callable[..., Any], inputs: Sequence[TensorType], mode: str = "native") -> None:
        self.name = re.sub(r"\W", "", getattr(function, "__name__", ""), flags=re.ASCII).strip("_") or "function"
        self._parameters = _parameters_of(function)
        bound = _bind(self._parameters, self.name, inputs, {})
        if len(bound.args) != len(inputs) or not all(isinstance(each, TensorType) for each in inputs):
            raise errors.InvalidArgumentError(
                f"expected a TensorType for each parameter of {self.name}{self._parameters}"
            )
        self.graph = Graph()
        ops = Ops(self.graph)
        self._root = ops.scope.body.root
        self._root.shares_eager_state = True
        with self._root.activated():
            self._inputs = {
                key: ops.apply("Placeholder", dtype=each.dtype, shape=each.shape, name=key.strip("_") or None)
                for key, each in zip(_keys(bound), inputs, strict=True)
            }
            body = FunctionBuilder(ops.scope, f"{self.name}_function", [x.fact for x in self._inputs.values()])
            with body.activated():
                self._returned = function(Ops(body.scope), *body.arguments)
            results = [body.result(value) for value in nests.flatten(self._returned)]
            self._reference, self._captures = body.finish(results), list(body.captures)
            self._result_facts = [result.fact.varying() for result in results]
            # State that goes by a node's name, such as a random stream, must not be another function's too.
            scope = ops.scope.with_name(eager.body().unique_name(self.name))
            self._call = self._add_call(scope, self._reference, [*self._inputs.values(), *self._captures])
        self.signature = Signature(
            self._inputs, dict(zip(_result_keys(self._returned), self._call.outputs, strict=True))
        )
        self.session = Session(self.graph, mode=mode)
        self.session.store = eager.body().store
        self._copies: weakref.WeakKeyDictionary[Graph, FunctionRef] = weakref.WeakKeyDictionary()

    @functools.cached_property
    def _run(self) -> Callable[..., Sequence[Any]]:
        return self.session.callable(self._call.outputs, list(self._inputs.values()), [self._call])

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != len(self._inputs):
            args = _bind(self._parameters, self.name, args, kwargs).args
        if any(isinstance(value, Operand) for value in args):
            return self.call(Ops(syntax.scope_of(*args)), *args)
        if (inner := bodies.active()) is not None:
            return self.call(Ops(Scope(inner)), *args)
        return nests.pack(self._returned, self._run(*args))

    def call(self, ops: Ops, /, *args: Any) -> Any:
        """Add a call to the graph of `ops`, or run it now if `ops` is eager."""
        scope = ops.scope
        if len(args) != len(self._inputs):
            raise errors.InvalidArgumentError(f"{self.name} takes {len(self._inputs)} arguments, but got {len(args)}")
        given = [convert(scope, value, each.dtype) for value, each in zip(args, self._inputs.values(), strict=True)]
        for value, (key, each) in zip(given, self._inputs.items(), strict=True):
            if value.dtype is not each.dtype:
                raise errors.InvalidArgumentError(f"{self.name} takes {each.dtype} for {key!r}, but got {value.dtype}")
            merge_shapes(value.shape, each.shape)
        if scope.is_eager:
            arrays = self._run(*(value.numpy() for value in given))
            outputs = [
                constant(scope, array, fact.dtype) for array, fact in zip(arrays, self._result_facts, strict=True)
            ]
            return nests.pack(self._returned, outputs)
        if scope.graph not in self._copies:
            self._copies[scope.graph] = FunctionCopier(self.graph, scope.graph)(self._reference)
        handles = {inside: outside for outside, inside in self._root.eager_handles.values()}
        captures = [
            handles[x] if x in handles else constant(scope.unnamed(), x.operation.attributes["value"], x.dtype)
            for x in self._captures
        ]
        operation = self._add_call(scope, self._copies[scope.graph], [*given, *captures])
        return operation if self._returned is None else nests.pack(self._returned, operation.outputs)

    def export(self, path: PathLike) -> None:
        """Write a SavedModel that has this function as its default signature."""
        self.session.export(path, {"serving_default": self.signature})

    def _add_call(self, scope: Scope, reference: FunctionRef, inputs: Sequence[Output]) -> Any:
        attrs = {"f": reference, "Tin": [x.dtype for x in inputs], "Tout": [fact.dtype for fact in self._result_facts]}
        return add_caller(
            scope.with_name(scope.name or self.name), "StatefulPartitionedCall", inputs, attrs, self._result_facts
        )

    def __repr__(self) -> str:
        shown = ", ".join(f"{key}: {x.dtype} {x.shape}" for key, x in self._inputs.items())
        return f"<ConcreteFunction {self.name}({shown})>"


class TracedFunction:
    """A Python function that is traced once for each combination of its arguments' dtypes and shapes."""

    def __init__(self, function: Callable[..., Any], mode: str = "native") -> None:
        functools.update_wrapper(self, function)
        self._function, self._mode, self._parameters = function, mode, _parameters_of(function)
        self._traces: dict[tuple[TensorType, ...], ConcreteFunction] = {}
        self._tracing = threading.RLock()

    def concrete(self, *inputs: TensorType) -> ConcreteFunction:
        """The trace for arguments of these types."""
        with self._tracing:
            if inputs not in self._traces:
                self._traces[inputs] = ConcreteFunction(self._function, inputs, self._mode)
            return self._traces[inputs]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        args = _bind(self._parameters, getattr(self, "__name__", "the function"), args, kwargs).args
        return self.concrete(*map(_type_of, args))(*args)


@overload
def function(python_function: Callable[..., Any], /, *, mode: str = ...) -> TracedFunction: ...
@overload
def function(
    python_function: Callable[..., Any], /, inputs: Sequence[TensorType], *, mode: str = ...
) -> ConcreteFunction: ...
@overload
def function(*, inputs: Sequence[TensorType], mode: str = ...) -> Callable[[Callable[..., Any]], ConcreteFunction]: ...
@overload
def function(*, mode: str = ...) -> Callable[[Callable[..., Any]], TracedFunction]: ...
def function(
    python_function: Any = None, /, inputs: Sequence[TensorType] | None = None, *, mode: str = "native"
) -> Any:
    """Trace `python_function(ops, *operands)`: now if `inputs` gives the types, otherwise when it is called."""
    if python_function is None:
        return functools.partial(function, inputs=inputs, mode=mode)
    return TracedFunction(python_function, mode) if inputs is None else ConcreteFunction(python_function, inputs, mode)


def _type_of(value: Any) -> TensorType:
    if isinstance(value, Operand):
        return TensorType(value.dtype, value.shape)
    return TensorType(literals.fitting_dtype([value]), literals.as_numpy(value).shape)


def _parameters_of(function: Callable[..., Any]) -> inspect.Signature:
    """The parameters after `ops`. Those that only a keyword can give are not tensors, and keep their defaults."""
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise errors.InvalidArgumentError("a traced function takes an Ops as its first parameter")
    return inspect.Signature([each for each in parameters[1:] if each.kind < each.KEYWORD_ONLY])


def _bind(
    parameters: inspect.Signature, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> inspect.BoundArguments:
    try:
        bound = parameters.bind(*args, **kwargs)
    except TypeError as cause:
        raise errors.InvalidArgumentError(f"cannot call {name}{parameters}: {cause}") from None
    bound.apply_defaults()
    return bound


def _keys(bound: inspect.BoundArguments) -> list[str]:
    return [
        key
        for name, value in bound.arguments.items()
        for key in ([f"{name}_{k}" for k in range(len(value))] if isinstance(value, tuple) else [name])
    ]


def _result_keys(returned: Any) -> list[str]:
    count = len(nests.flatten(returned))
    if isinstance(returned, Mapping) and all(len(nests.flatten(value)) == 1 for value in returned.values()):
        return [str(key) for key in returned]
    return [f"output_{k}" for k in range(count)]
