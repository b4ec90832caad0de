"""Where a checkpoint keeps a graph's state, read off the graph's restore ops without running them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from eddyflow import limits
from eddyflow.dtypes import DType
from eddyflow.graph import meta
from eddyflow.graph.graph import Graph
from eddyflow.graph.node import Endpoint, Node
from eddyflow.graph.protos import parse_endpoint
from eddyflow.graph.variables import VARIABLE_OPS, variable_name
from eddyflow.graph.walks import upstream

OBJECT_GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH"
RESTORE_OPS = ("Restore", "RestoreSlice", "RestoreV2")
_CALLS = ("PartitionedCall", "StatefulPartitionedCall")
_CONVERSIONS = ("Reshape", "Cast")


@dataclass(frozen=True, slots=True)
class Place:
    """A tensor of a checkpoint, or the part of it that `spec` gives. `converted`: the saver casts or reshapes it."""

    key: str
    spec: str = ""
    converted: bool = False


@dataclass(frozen=True, slots=True)
class SavedTable:
    """A mutable table, whose handle is a tensor of the graph, and the two tensors that hold its contents."""

    handle: Endpoint
    keys: str
    values: str
    key_dtype: DType
    value_dtype: DType


@dataclass
class Layout:
    """The places of variables, by name, and of tables."""

    variables: dict[str, Place] = field(default_factory=dict)
    tables: list[SavedTable] = field(default_factory=list)


def layouts(graph: Graph, variables: Mapping[str, Node]) -> Iterator[Layout]:
    """The ways in which a checkpoint may name the graph's state, the most trusted first. Each is found on demand."""
    main = graph.meta.saver_def.restore_op_name if graph.meta is not None else ""
    yield _Saver(graph).layout([parse_endpoint(main)[0]])
    yield _Saver(graph).layout([name for name in graph.nodes if name.endswith("restore_all") and name != main])
    described = meta.variable_defs(graph)
    parts = {name: described[node.name] for name, node in variables.items() if node.name in described}
    yield Layout({name: _part(each.save_slice_info_def) for name, each in parts.items() if _is_part(each)})
    yield Layout({name: Place(name) for name in variables})
    yield Layout({name: Place(node.name) for name, node in variables.items()})


def _is_part(variable_def: Any) -> bool:
    return bool(variable_def.save_slice_info_def.full_name)


def _part(info: Any) -> Place:
    spans = ":".join(f"{start},{size}" for start, size in zip(info.var_offset, info.var_shape, strict=False))
    return Place(info.full_name, " ".join([*map(str, info.full_shape), spans]))


def object_graph(graph: Graph) -> np.ndarray | None:
    """The description of its objects that a TensorFlow 2 model writes into each checkpoint."""
    if graph.meta is None or not graph.meta.HasField("object_graph_def"):
        return None
    save = graph.nodes.get(parse_endpoint(graph.meta.saver_def.save_tensor_name)[0])
    last = graph.nodes.get(save.inputs[-1][0]) if save and save.inputs else None
    return last.attrs.get("value") if last and last.op == "Const" else None


@dataclass(frozen=True)
class _Scope:
    """The nodes of the graph or of one call, and where that call's arguments come from."""

    nodes: Mapping[str, Node]
    arguments: Mapping[str, Endpoint] = field(default_factory=dict)
    caller: _Scope | None = None


class _Saver:
    """Follows each assignment under a restore op back to its variable, and to the name that it reads."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.found, self.visited = graph, Layout(), 0

    def layout(self, roots: Sequence[str]) -> Layout:
        top = _Scope(self.graph.nodes)
        work = [(top, upstream(top.nodes, roots), 0)]
        for scope, nodes, depth in work:
            self.visited += len(nodes)
            limits.check("call_depth", depth, "the depth of calls in the saver")
            limits.check("inlined_nodes", self.visited, "the number of nodes in the saver")
            for node in nodes:
                if node.op in _CALLS or self.graph.has_function(node.op):
                    function = self.graph.function(node.attrs.get("f", "") if node.op in _CALLS else node.op)
                    arguments = dict(zip(function.arguments, node.inputs, strict=False))
                    work.append((_Scope(function.nodes, arguments, scope), list(function.nodes.values()), depth + 1))
                elif node.op in ("Assign", "AssignVariableOp") and len(node.inputs) == 2:
                    self._note_variable(scope, node)
                elif node.op in ("LookupTableImport", "LookupTableImportV2") and len(node.inputs) == 3:
                    self._note_table(scope, node)
        return self.found

    def _note_variable(self, scope: _Scope, node: Node) -> None:
        _, target, _, _ = _source(scope, node.inputs[0])
        if target and target.op in VARIABLE_OPS and (place := _place(scope, node.inputs[1])):
            self.found.variables.setdefault(variable_name(target), place)

    def _note_table(self, scope: _Scope, node: Node) -> None:
        home, table, index, _ = _source(scope, node.inputs[0])
        keys, values = (_place(scope, edge) for edge in node.inputs[1:])
        if table and not home.caller and keys and values and "Tin" in node.attrs and "Tout" in node.attrs:
            types = node.attrs["Tin"], node.attrs["Tout"]
            self.found.tables.append(SavedTable((table.name, index), keys.key, values.key, *types))


def _source(scope: _Scope, edge: Endpoint) -> tuple[_Scope, Node | None, int, bool]:
    """The scope, node and output that a tensor is a copy of, and whether it was converted on the way."""
    converted, seen = False, set()
    while (id(scope), edge) not in seen:
        seen.add((id(scope), edge))
        node = scope.nodes.get(edge[0])
        if scope.caller and edge[0] in scope.arguments:
            scope, edge = scope.caller, scope.arguments[edge[0]]
        elif node and node.inputs and node.op in ("Identity", *_CONVERSIONS):
            edge, converted = node.inputs[0], converted or node.op in _CONVERSIONS
        else:
            return scope, node, edge[1], converted
    return scope, None, 0, False


def _place(scope: _Scope, edge: Endpoint) -> Place | None:
    scope, restore, index, converted = _source(scope, edge)
    if restore is None or restore.op not in RESTORE_OPS:
        return None
    texts = []
    for operand in restore.inputs[1:3]:
        _, constant, _, _ = _source(scope, operand)
        value = constant.attrs.get("value") if constant and constant.op == "Const" else None
        if value is None or value.dtype != object or index >= value.size:
            return None
        texts.append(value.flat[index].decode("utf-8", "surrogateescape"))
    return replace(Place(*texts), converted=converted) if texts else None
