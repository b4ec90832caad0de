"""Which state a variable node means, and where a checkpoint keeps it."""

from __future__ import annotations

from eddyflow.graph.node import Node

VARIABLE_OPS = frozenset({"Variable", "VariableV2", "VarHandleOp"})
ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
"""The shared name by which TensorFlow marks a resource that is shared with nothing."""


def variable_name(node: Node) -> str:
    """The identity of a variable node's state: nodes with the same name share it."""
    shared, container = node.attrs.get("shared_name", ""), node.attrs.get("container", "")
    name = node.name if shared in ("", ANONYMOUS) else shared
    return f"{container}::{name}" if container else name
