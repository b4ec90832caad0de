"""Which state a variable node means, and where a checkpoint keeps it."""

from __future__ import annotations

from collections.abc import Mapping

from eddyflow import errors
from eddyflow.graph.node import Node, PartialShape

VARIABLE_OPS = frozenset({"Variable", "VariableV2", "VarHandleOp"})
ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
"""The shared name by which TensorFlow marks a resource that is shared with nothing."""


def variable_name(node: Node) -> str:
    """The identity of a variable node's state: nodes with the same name share it."""
    shared, container = node.attrs.get("shared_name", ""), node.attrs.get("container", "")
    name = node.name if shared in ("", ANONYMOUS) else shared
    return f"{container}::{name}" if container else name


def declared_shape(node: Node) -> PartialShape:
    """The shape that a variable node states. The first Variable op could not tell a scalar from an unknown shape."""
    shape = node.attrs.get("shape")
    return (shape or None) if node.op == "Variable" else shape


def variable_nodes(nodes: Mapping[str, Node]) -> dict[str, Node]:
    """The first node of each variable, by the variable's name."""
    found: dict[str, Node] = {}
    for node in nodes.values():
        if node.op in VARIABLE_OPS:
            if "dtype" not in node.attrs:
                raise errors.InvalidArgumentError(f"the variable {node.name!r} has no attribute 'dtype'")
            found.setdefault(variable_name(node), node)
    return found
