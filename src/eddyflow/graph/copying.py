"""Copying nodes and functions from one graph into another."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from eddyflow import errors
from eddyflow.graph.graph import Graph
from eddyflow.graph.node import Endpoint, Function, FunctionRef, Node

_COLOCATION = "loc:@"
_CUSTOM_GRADIENT = "_gradient_function"


def with_functions(graph: Graph, node: Node, change: Callable[[FunctionRef], FunctionRef]) -> Node:
    """A copy of a node of `graph`, which calls `change(function)` wherever it named a function."""
    node = replace(node, inputs=list(node.inputs), controls=list(node.controls))
    if graph.has_function(node.op):
        return replace(node, op=change(FunctionRef(node.op, node.attrs)).name, attrs={})

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(each) for each in value]
        return change(value) if graph.has_function(value.name) else value

    signature = graph.signature(node.op)
    declared = [each.name for each in signature.attrs.values() if "func" in each.kind] if signature else []
    if names := [name for name in (*declared, _CUSTOM_GRADIENT) if name in node.attrs]:
        node.attrs = {**node.attrs, **{name: changed(node.attrs[name]) for name in names}}
    return node


def free_name(stem: str, is_taken: Callable[[str], Any]) -> str:
    """The first of `stem`, `stem_1`, `stem_2`, ... that is not taken."""
    return next(name for k in itertools.count() if not is_taken(name := f"{stem}_{k}" if k else stem))


class FunctionCopier:
    """Copies functions into another library as they are asked for, under names that are free there."""

    def __init__(self, source: Graph, target: Graph) -> None:
        self.source, self.target = source, target
        self._names: dict[Function, str] = {}

    def __call__(self, reference: FunctionRef) -> FunctionRef:
        function = self.source.function(reference)
        if function not in self._names:
            claimed = set(self._names.values())
            name = free_name(function.name, lambda each: each in claimed or self.target.signature(each))
            self._names[function] = name
            nodes = {key: with_functions(self.source, node, self) for key, node in function.nodes.items()}
            self.target.add_function(replace(function, name=name, nodes=nodes))
        return FunctionRef(self._names[function])


def import_graph(
    target: Graph, source: Graph, prefix: str = "", input_map: Mapping[Endpoint, Endpoint] | None = None
) -> None:
    """Add every node of `source` under a prefix. What took a key of `input_map` takes that tensor of `target` instead.

    Frames and shared state get the prefix too, so two imports of one graph have nothing in common.
    """
    input_map = input_map or {}
    if taken := next((prefix + name for name in source.nodes if prefix + name in target.nodes), None):
        raise errors.InvalidArgumentError(f"the graph already has a node named {taken!r}; import under a prefix")
    copier = FunctionCopier(source, target)
    nodes = [with_functions(source, node, copier) for node in source.nodes.values()]
    for node in nodes:
        node.name = prefix + node.name
        node.inputs = [input_map.get(edge) or (prefix + edge[0], edge[1]) for edge in node.inputs]
        node.controls = [
            input_map[name, 0][0] if (name, 0) in input_map and source.node(name).op == "Placeholder" else prefix + name
            for name in node.controls
        ]
        renamed: dict[str, Any] = {
            key: prefix + node.attrs[key] for key in ("frame_name", "shared_name") if node.attrs.get(key)
        }
        if "_class" in node.attrs:
            renamed["_class"] = [each.replace(_COLOCATION, _COLOCATION + prefix, 1) for each in node.attrs["_class"]]
        if renamed:
            node.attrs = {**node.attrs, **renamed}
        target.add(node)
    target.initializers += [prefix + name for name in source.initializers]
