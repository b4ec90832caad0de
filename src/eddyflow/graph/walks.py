"""Walks over a graph's edges."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from eddyflow.graph.node import Endpoint, Node

INPUT_OPS = frozenset(
    {"Placeholder", "PlaceholderV2", "IteratorGetNext", "IteratorGetNextSync"}
    | {f"QueueDequeue{count}{version}" for count in ("", "Many", "UpTo") for version in ("", "V2")}
)
"""The ops at which data enters a graph. To call a model, their outputs are fed."""


def upstream(nodes: Mapping[str, Node], roots: Iterable[str], cut: Collection[Endpoint] = ()) -> list[Node]:
    """The nodes that `roots` need, themselves included, where the tensors in `cut` are given."""
    found = [nodes[name] for name in dict.fromkeys(roots) if name in nodes]
    seen = {node.name for node in found}
    for node in found:
        for name in (*(edge[0] for edge in node.inputs if edge not in cut), *node.controls):
            if name not in seen and name in nodes:
                seen.add(name)
                found.append(nodes[name])
    return found


def consumers(nodes: Mapping[str, Node]) -> dict[str, list[Node]]:
    """The nodes that take each node's outputs or wait for it."""
    found: dict[str, list[Node]] = {name: [] for name in nodes}
    for node in nodes.values():
        for name in dict.fromkeys((*(edge[0] for edge in node.inputs), *node.controls)):
            if name in found:
                found[name].append(node)
    return found


def downstream(users: Mapping[str, list[Node]], roots: Iterable[str]) -> set[str]:
    """The names of the nodes that need any of `roots`, themselves included. `users` is from `consumers`."""
    found = set(roots)
    work = list(found)
    while work:
        for user in users[work.pop()]:
            if user.name not in found:
                found.add(user.name)
                work.append(user.name)
    return found
