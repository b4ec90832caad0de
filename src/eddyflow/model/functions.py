"""The `tf.function`s that a TensorFlow 2 model saves as methods, such as the `__call__` of a TensorFlow Hub model.

The graph holds their bodies but no node that calls them, so one is added when a function is first used.
"""

from __future__ import annotations

import threading
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from eddyflow import checkpointing, dtypes, errors
from eddyflow.formats.checkpoint import read_checkpoint
from eddyflow.formats.tensors import to_bytes
from eddyflow.graph import Endpoint, FunctionRef, Graph, Node, meta, savers
from eddyflow.graph.variables import variable_nodes
from eddyflow.model import structures
from eddyflow.model.signature import BoundSignature
from eddyflow.model.specs import SignatureSpec, TensorSpec, composite_spec
from eddyflow.model.structures import Slot
from eddyflow.session import Session

_ADDING = threading.RLock()


def saved_functions(session: Session) -> dict[str, SavedFunction]:
    """The functions of a model's root object, by name."""
    objects = session.graph.meta.object_graph_def.nodes if session.graph.meta is not None else []
    children = [child for child in objects[0].children if 0 <= child.node_id < len(objects)] if objects else []
    return {
        child.local_name: SavedFunction(session, child.local_name, objects[child.node_id].function)
        for child in children
        if objects[child.node_id].function.concrete_functions
    }


class SavedFunction:
    """Called with the arguments that the Python function took; it gives results of the same nesting.

    It was saved once for each combination of types, shapes and Python values that it was traced with.
    """

    def __init__(self, session: Session, name: str, proto: Any) -> None:
        self.name = name
        self._parameters, self._defaults = _parameters(proto.function_spec)
        self._traces = [_Trace(session, name, each, self._parameters) for each in proto.concrete_functions]

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        if twice := keywords.keys() & self._parameters[: len(positional)]:
            raise errors.InvalidArgumentError(f"{self.name!r} got {errors.some(twice)} both by position and by keyword")
        given = {**self._defaults, **_by_name(self._parameters, positional), **keywords}
        for exact in (True, False):
            for trace in self._traces:
                values: list[Any] = []
                left_out = {key: value for key, value in self._defaults.items() if key not in trace.arguments}
                if structures.match(trace.arguments | left_out, given, values, exact):
                    return trace.call(values)
        options = "".join(f"\n  {trace.arguments}" for trace in self._traces)
        raise errors.InvalidArgumentError(f"{self.name!r} was not saved for these arguments; it takes one of:{options}")

    @property
    def signature(self) -> BoundSignature:
        """The function as a signature, with every argument that is no tensor at its default, or else false."""

        def departures(trace: _Trace) -> int:
            plain = {key: value for key, value in trace.arguments.items() if not any(structures.slots(value))}
            return sum(value != self._defaults.get(key, False) and bool(value) for key, value in plain.items())

        return min(self._traces, key=departures).signature

    def __repr__(self) -> str:
        return f"<SavedFunction {self.name}({', '.join(self._parameters)})>"


def _parameters(spec: Any) -> tuple[list[str], dict[str, Any]]:
    """The names of a function's positional parameters, and the defaults of all."""
    fields = {each.key: structures.decode(each.value) for each in spec.fullargspec.named_tuple_value.values}
    names, defaults, keyword_only = (fields.get(key) for key in ("args", "defaults", "kwonlydefaults"))
    if not (
        isinstance(names, tuple | list | None)
        and isinstance(defaults, tuple | list | None)
        and isinstance(keyword_only, dict | None)
    ):
        raise errors.DataLossError("the parameters of a saved function are damaged")
    names = list(map(str, names or ()))
    by_name = dict(zip(reversed(names), reversed(defaults or ()), strict=False))
    return names[int(spec.is_method) :], by_name | (keyword_only or {})


def _by_name(parameters: list[str], positional: tuple[Any, ...]) -> dict[str, Any]:
    return {parameters[k] if k < len(parameters) else f"args_{k}": value for k, value in enumerate(positional)}


class _Trace:
    """One concrete function."""

    def __init__(self, session: Session, owner: str, name: str, parameters: list[str]) -> None:
        self.session, self.owner, self.name, self.parameters = session, owner, name, parameters
        saved = session.graph.meta.object_graph_def.concrete_functions
        if name not in saved:
            raise errors.DataLossError(f"the model does not describe its function {name!r}")
        self.proto = saved[name]

    @cached_property
    def arguments(self) -> dict[str, Any]:
        match structures.decode(self.proto.canonicalized_input_signature):
            case [tuple() | list() as positional, dict() as keywords]:
                return _by_name(self.parameters, tuple(positional)) | keywords
        raise errors.DataLossError(f"the arguments of the saved function {self.name!r} are damaged")

    @cached_property
    def results(self) -> Any:
        return structures.decode(self.proto.output_signature)

    def call(self, values: list[Any]) -> Any:
        outputs = self.signature(**dict(zip(self.signature.inputs, values, strict=True)))
        return structures.fill(self.results, iter(outputs.values()).__next__)

    @cached_property
    def signature(self) -> BoundSignature:
        graph, scope = self.session.graph, f"saved_functions/{self.name}"
        types = list(graph.function(self.name).arguments.values())
        inputs, outputs = {}, {}
        fed: list[Endpoint] = []
        with _ADDING:
            for path, slot in structures.slots(self.arguments):
                key = "_".join(map(str, path))
                names = [f"{scope}/{key}_{part}" if part else f"{scope}/{key}" for part in range(slot.count)]
                for name, dtype in zip(names, types[len(fed) :], strict=False):
                    fed.append(_add(graph, Node(name, "Placeholder", attrs={"dtype": dtype, "shape": slot.shape})))
                inputs[key] = _spec(graph, slot, [f"{name}:0" for name in names])
            _add_call(graph, scope, self.name, [*fed, *map(_Captures(graph).tensor, self.proto.bound_inputs)])
        start = 0
        for position, (path, slot) in enumerate(structures.slots(self.results)):
            key = "_".join(map(str, path)) if isinstance(self.results, Mapping) else f"output_{position}"
            outputs[key] = _spec(graph, slot, [f"{scope}:{start + part}" for part in range(slot.count)])
            start += slot.count
        return BoundSignature(
            self.session, self.owner, SignatureSpec(inputs, outputs or {"op": TensorSpec((scope,), None, None, "op")})
        )


def _spec(graph: Graph, slot: Slot, names: list[str]) -> TensorSpec:
    if slot.type_spec is None:
        return TensorSpec(tuple(names), slot.dtype, slot.shape)
    return composite_spec(graph, tuple(names), slot.type_spec)


def _add(graph: Graph, node: Node) -> Endpoint:
    """Add a node, unless a session on the same graph has done so."""
    if node.name not in graph.nodes:
        graph.add(node)
    return node.name, 0


def _add_call(graph: Graph, name: str, callee: str, inputs: list[Endpoint]) -> Endpoint:
    function = graph.function(callee)
    types = {"Tin": list(function.arguments.values()), "Tout": list(function.result_types.values())}
    return _add(graph, Node(name, "StatefulPartitionedCall", inputs, [], {"f": FunctionRef(callee), **types}))


class _Captures:
    """The graph's tensor for each object that a function closes over."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.objects = graph, graph.meta.object_graph_def.nodes

    def tensor(self, number: int) -> Endpoint:
        graph, name = self.graph, f"saved_objects/{number}"
        saved = self.objects[number] if 0 <= number < len(self.objects) else None
        kind = saved and saved.WhichOneof("kind")
        if saved and kind == "variable" and (node := self._variables.get(number)):
            return node.name, 0
        if saved and kind == "constant":
            return graph.endpoint(saved.constant.operation)
        if saved and kind == "asset" and 0 <= saved.asset.asset_file_def_index < len(assets := meta.asset_files(graph)):
            path = np.array(to_bytes(meta.asset_path(graph, assets[saved.asset.asset_file_def_index])), object)
            return _add(graph, Node(name, "Const", attrs={"dtype": dtypes.string, "value": path}))
        if saved and kind == "resource":
            makers = (self.objects[each.node_id] for each in saved.children if each.local_name == "_create_resource")
            for maker in (each for found in makers for each in found.function.concrete_functions):
                return _add_call(graph, name, maker, [])
        raise errors.UnimplementedError(
            f"the function closes over the saved object {number} ({kind}), which has no tensor"
        )

    @cached_property
    def _variables(self) -> dict[int, Node]:
        """Names can repeat, so the link from an object to its node is its key in the checkpoint."""
        graph = self.graph
        nodes = variable_nodes(graph.nodes)
        by_key = {place.key: nodes.get(name) for name, place in next(savers.layouts(graph, nodes)).variables.items()}
        saved = (
            checkpointing.saved_objects(read_checkpoint(graph.folder / "variables" / "variables"))
            if graph.folder
            else []
        )
        keys = (
            (number, attribute.checkpoint_key) for number, each in enumerate(saved) for attribute in each.attributes
        )
        return {number: node for number, key in keys if (node := by_key.get(key))}
