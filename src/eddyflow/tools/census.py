"""What a graph is made of, through the functions that it calls: op types and loops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from eddyflow import errors
from eddyflow.graph import FunctionRef, Graph, Node
from eddyflow.graph.roles import frames_around

_MOST_LOOPS = 10_000


def callees(graph: Graph, node: Node) -> dict[str, Mapping[str, Node]]:
    """The nodes of each function that a node may call, by the function's name."""
    signature = graph.signature(node.op)
    references = [FunctionRef(node.op, node.attrs)] if graph.has_function(node.op) else []
    for name, attribute in signature.attrs.items() if signature else ():
        if "func" in attribute.kind and name in node.attrs:
            references += node.attrs[name] if attribute.kind == "list(func)" else [node.attrs[name]]
    found: dict[str, Mapping[str, Node]] = {}
    for reference in references:
        try:
            found[reference.name] = graph.function(reference).nodes
        except errors.Error:  # only a run that needs the function has to fail
            continue
    return found


def bodies(graph: Graph, nodes: Iterable[Node]) -> dict[str, Mapping[str, Node]]:
    """These nodes, under the name "", and those of each function that they may call, callers first."""
    found: dict[str, Mapping[str, Node]] = {"": {node.name: node for node in nodes}}
    work = [found[""]]
    for body in work:
        for node in body.values():
            for name, inner in callees(graph, node).items():
                if name not in found:
                    found[name] = inner
                    work.append(inner)
    return found


def op_counts(graph: Graph, nodes: Iterable[Node]) -> Counter[str]:
    """How many nodes there are of each op type. A function counts once, however often it is called."""
    every = (node.op for body in bodies(graph, nodes).values() for node in body.values())
    return Counter(op for op in every if not graph.has_function(op))


def loops(graph: Graph) -> list[dict[str, Any]]:
    """Each frame and each While, every one followed by those inside it."""
    found: list[dict[str, Any]] = []
    seen: set[tuple[str, int]] = set()
    work: list[tuple[str, Mapping[str, Node], tuple[str, ...]]] = [("", graph.nodes, ())]
    while work and len(found) < _MOST_LOOPS:
        function, nodes, outer = work.pop()
        frames = frames_around(nodes)
        sizes = Counter(around[:depth] for around in frames.values() for depth in range(1, len(around) + 1))
        for around, size in sizes.items():
            found.append({"path": (*outer, *around), "kind": "frame", "nodes": size, "function": function})
        for node in nodes.values():
            around, called = (*outer, *frames.get(node.name, ())), callees(graph, node)
            if node.op in ("While", "StatelessWhile", "For"):
                around = (*around, f"{function}/{node.name}")
                size = sum(map(len, called.values()))
                found.append({"path": around, "name": node.name, "kind": node.op, "nodes": size, "function": function})
            for name, body in called.items():
                if (name, len(around)) not in seen and len(around) < 64:
                    seen.add((name, len(around)))
                    work.append((name, body, around))
    found.sort(key=lambda loop: loop["path"])
    return [
        {"name": (path := loop.pop("path"))[-1].removesuffix("/while_context"), "depth": len(path) - 1, **loop}
        for loop in found
    ]
