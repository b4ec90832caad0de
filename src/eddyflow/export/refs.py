"""Ref edges that `tf.saved_model.load` cannot take, and their replacement by resource handles.

That loader copies a signature's nodes into a function. It breaks each loop by putting a placeholder on some edge, and
fails if the edge has to carry a ref. A function cannot return a ref either.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from eddyflow import dtypes
from eddyflow.dtypes import DType
from eddyflow.graph import Endpoint, Graph, Node, find_signature, walks
from eddyflow.graph.copying import free_name
from eddyflow.graph.variables import declared_shape
from eddyflow.lowering.plan import ROUTING

_VARIABLES = ("Variable", "VariableV2")
_PASSING = {"RefIdentity", *ROUTING}
_IRREGULAR_FORMS = {
    "IsVariableInitialized": "VarIsInitializedOp",
    **{op: f"{op}VariableOp" for op in ("Assign", "AssignAdd", "AssignSub")},
}


def as_value(graph: Graph, tensor: str) -> str:
    """The name of a tensor with the same value that is not a ref. It is added if need be."""
    edge = graph.endpoint(tensor)
    if edge[1] not in _ref_outputs(graph.nodes[edge[0]]):
        return tensor
    name = free_name(f"{edge[0]}/value", graph.__contains__)
    return f"{graph.add(Node(name, 'Identity', [edge], [], {'T': graph.dtype_of(tensor)})).name}:0"


def make_loadable(graph: Graph, roots: Collection[str], fed: Collection[Endpoint]) -> None:
    """Turn the ref variables into resource variables, if `roots` need both a loop and a ref that is passed on.

    Every node keeps its name, and one that gave a ref gives the handle.
    """
    needed = walks.upstream(graph.nodes, roots)
    passed_on = (graph.nodes[x.inputs[k][0]].op not in _VARIABLES for x in needed for k in _ref_inputs(x))
    if not any(ROUTING.get(node.op) == "NextIteration" for node in needed) or not any(passed_on):
        return
    refs = _variable_refs(graph)
    if any(edge in refs for edge in fed) or not all(_has_resource_form(node, refs) for node in graph):
        return
    keeps_shapes = all(node.attrs["validate_shape"] for node in graph if node.op == "Assign")
    old, graph.nodes = graph.nodes, {}
    rewriter = _Rewriter(old, refs, keeps_shapes)
    for node in old.values():
        for each in rewriter.rewrite(node):
            graph.add(each)


def _ref_inputs(node: Node) -> list[int]:
    return _ref_positions(node, "inputs")


def _ref_outputs(node: Node) -> list[int]:
    return _ref_positions(node, "outputs")


def _ref_positions(node: Node, side: str) -> list[int]:
    arguments = getattr(find_signature(node.op), side, ())
    if not any(each.is_ref for each in arguments):
        return []
    flags = [each.is_ref for each in arguments for _ in range(each.count(node.attrs))]
    return [position for position, is_ref in enumerate(flags) if is_ref]


def _variable_refs(graph: Graph) -> dict[Endpoint, DType]:
    """The edges that carry a ref to a variable, and that variable's dtype."""
    users = walks.consumers(graph.nodes)
    refs = {(node.name, 0): node.attrs["dtype"] for node in graph if node.op in _VARIABLES}
    work = list(refs)
    for edge in work:
        for user in users[edge[0]]:
            if any(user.inputs[k] == edge for k in _ref_inputs(user)):
                found = [(user.name, k) for k in _ref_outputs(user) if (user.name, k) not in refs]
                refs |= dict.fromkeys(found, refs[edge])
                work += found
    return refs


def _resource_form(op: str) -> str:
    return op.removeprefix("Ref") if op in _PASSING else _IRREGULAR_FORMS.get(op, f"Resource{op}")


def _has_resource_form(node: Node, refs: Collection[Endpoint]) -> bool:
    of_variables = [node.inputs[k] in refs for k in _ref_inputs(node)]
    return not any(of_variables) or (all(of_variables) and find_signature(_resource_form(node.op)) is not None)


class _Rewriter:
    def __init__(self, nodes: Collection[str], refs: dict[Endpoint, DType], keeps_shapes: bool) -> None:
        self.names, self.refs, self.keeps_shapes = set(nodes), refs, keeps_shapes

    def rewrite(self, node: Node) -> Iterator[Node]:
        """The nodes that take the place of one."""
        if node.op in _VARIABLES:
            attrs = {name: value for name, value in node.attrs.items() if name != "_output_shapes"}
            shape = declared_shape(node) if self.keeps_shapes else None
            yield replace(node, op="VarHandleOp", attrs={**attrs, "shape": shape})
            return
        taken, inputs = _ref_inputs(node), list(node.inputs)
        # An op sees a ref's value as it is once all else that the op needs has come. A Merge waits for nothing.
        waits = [] if ROUTING.get(node.op) == "Merge" else [*node.controls, *(name for name, _ in inputs)]
        for position, edge in enumerate(node.inputs):
            if edge in self.refs and position not in taken:
                controls = [name for name in dict.fromkeys(waits) if name != edge[0] or name in node.controls]
                inputs[position] = self._name(node, "read"), 0
                yield Node(inputs[position][0], "ReadVariableOp", [edge], controls, {"dtype": self.refs[edge]})
        if taken and node.inputs[taken[0]] in self.refs:
            yield from self._on_handles(replace(node, inputs=inputs))
        else:
            yield replace(node, inputs=inputs)

    def _on_handles(self, node: Node) -> Iterator[Node]:
        form = find_signature(op := _resource_form(node.op))
        assert form is not None
        dtype = dtypes.resource if node.op in _PASSING else self.refs[node.inputs[0]]
        attrs = {**node.attrs, "T": dtype, "dtype": dtype}
        made = replace(node, op=op, attrs={name: attrs[name] for name in form.attrs if name in attrs})
        if form.outputs:
            yield made
        else:
            yield (write := replace(made, name=self._name(node, "write")))
            yield replace(
                node, op="Identity", inputs=node.inputs[:1], controls=[write.name], attrs={"T": dtypes.resource}
            )

    def _name(self, node: Node, role: str) -> str:
        self.names.add(name := free_name(f"{node.name}/{role}", self.names.__contains__))
        return name
