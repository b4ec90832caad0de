"""What a node does besides giving its outputs."""

from __future__ import annotations

from eddyflow import dtypes
from eddyflow.graph import Function, FunctionRef, Graph, Node

_ONLY_READ = frozenset(
    ("ReadVariableOp", "ResourceGather", "ResourceGatherNd", "VariableShape", "VarIsInitializedOp", "VarHandleOp")
) | {"LookupTableFindV2", "LookupTableSizeV2", "LookupTableExportV2"}


def called_functions(graph: Graph, node: Node) -> list[FunctionRef]:
    """The functions that a node names."""
    if graph.has_function(node.op):
        return [FunctionRef(node.op, node.attrs)]
    signature = graph.signature(node.op)
    declared = signature.attrs.values() if signature else ()
    single = [node.attrs[each.name] for each in declared if each.kind == "func" and each.name in node.attrs]
    lists = [node.attrs.get(each.name, ()) for each in declared if each.kind == "list(func)"]
    return [each for each in (*single, *(each for group in lists for each in group)) if graph.has_function(each.name)]


def has_effect(graph: Graph, node: Node) -> bool:
    """Whether a node must run even if its outputs are not used: it changes a resource, or is run for nothing else."""
    work = [node]
    seen: set[Function] = set()
    while work:
        current = work.pop()
        signature = graph.signature(current.op)
        if signature is None:
            return True
        if not signature.stateful or current.op in _ONLY_READ:
            continue
        if called := called_functions(graph, current):
            functions = {graph.function(reference) for reference in called} - seen
            seen |= functions
            work += [inner for function in functions for inner in function.nodes.values()]
        elif not signature.outputs or any(each.dtype is dtypes.resource or each.is_ref for each in signature.inputs):
            return True
    return False
