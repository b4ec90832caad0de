"""The contents of a session's lookup tables, and the ops that put them back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.builder import Operation, Ops
from eddyflow.graph import Node
from eddyflow.session import Session

_KINDS = ("HashTable", "MutableHashTable", "MutableHashTableOfTensors", "MutableDenseHashTable")


def is_table(node: Node) -> bool:
    """Whether a node gives the handle of a table."""
    return node.op.removesuffix("V2") in _KINDS


def is_mutable(node: Node) -> bool:
    """Whether a table's node is one that can change after it is set up."""
    return node.op.startswith("Mutable")


def export_op(ops: Ops, name: str) -> Operation:
    """The op whose outputs are the keys and the values of a table."""
    table = ops.operation(name)
    types = {"Tkeys": table.attributes["key_dtype"], "Tvalues": table.attributes["value_dtype"]}
    return ops.build(_op_type("Export", table), table, **types)


def import_op(ops: Ops, name: str, keys: Any, values: Any) -> Operation:
    """The op that gives a table its contents."""
    table = ops.operation(name)
    types = {"Tin": table.attributes["key_dtype"], "Tout": table.attributes["value_dtype"]}
    return ops.build(_op_type("Import", table), table, keys, values, **types)


def _op_type(verb: str, table: Operation) -> str:
    return f"LookupTable{verb}{'V2' if table.output().dtype is dtypes.resource else ''}"


def contents(session: Session, nodes: Iterable[Node]) -> dict[str, list[np.ndarray]]:
    """The keys and the values of each of these tables that has been set up. The nodes need not be in the graph."""
    graph = session.graph.copy()
    ops, found = Ops(graph), {}
    for node in nodes:
        if node.name not in graph:
            graph.add(node)
        try:
            fetches = [output.name for output in export_op(ops, node.name)]
            found[node.name] = session.run_once([], fetches=fetches, graph=graph)
        except errors.FailedPreconditionError:
            continue
    return found
