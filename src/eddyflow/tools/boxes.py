"""A graph as nested boxes, one for each scope and each frame, with the edges between the items of each box."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from eddyflow.graph import Node
from eddyflow.graph.roles import frames_around

MOST_ITEMS = 80
"""A box with more items is divided, so that each layout stays quick and readable."""

_DEEPEST = 40
_SERIES = re.compile(r"_\d+")


@dataclass(eq=False)
class Box:
    """`kind` is "scope", "frame", or "series" for a division made here. An item that is an int is a node."""

    label: str
    kind: str = "scope"
    items: list[Box | int] = field(default_factory=list)
    edges: dict[tuple[int, int], bool] = field(default_factory=dict)  # between positions; whether it carries data
    size: int = 0

    def to_json(self) -> dict[str, Any]:
        items = [item.to_json() if isinstance(item, Box) else item for item in self.items]
        edges = [[*ends, int(data)] for ends, data in self.edges.items()]
        return {"label": self.label, "kind": self.kind, "size": self.size, "items": items, "edges": edges}


def arrange(nodes: Mapping[str, Node], numbers: Mapping[str, int]) -> Box:
    """The outermost box. Only the nodes in `numbers` are shown."""
    root, frames = Box(""), frames_around(nodes)
    boxes: dict[tuple[Box, str, str], Box] = {}
    scopes = {name.rpartition("/")[0] for name in numbers}
    for name, number in numbers.items():
        box = root
        for label, kind in _path(name, name in scopes, frames.get(name, ()))[:_DEEPEST]:
            if (box, label, kind) not in boxes:
                box.items.append(boxes.setdefault((box, label, kind), Box(label, kind)))
            box = boxes[box, label, kind]
        box.items.append(number)
    labels = {number: name.rpartition("/")[2] for name, number in numbers.items()}
    _tidy(root, labels)
    places: dict[int, list[tuple[Box, int]]] = {}
    _locate(root, [], places)
    for name, number in numbers.items():
        sources = [*((edge[0], True) for edge in nodes[name].inputs), *((each, False) for each in nodes[name].controls)]
        for source, data in sources:
            for (box, start), (_, end) in zip(places.get(numbers.get(source, -1), ()), places[number], strict=False):
                if start != end:
                    box.edges[start, end] = data or box.edges.get((start, end), False)
                    break
    return root


def _path(name: str, is_scope: bool, frames: tuple[str, ...]) -> list[tuple[str, str]]:
    """The boxes around a node. A frame stands where its name puts it, and a node in it keeps the rest of its own."""
    path: list[tuple[str, str]] = []
    outer: list[str] = []
    for frame in frames:
        parts = frame.removesuffix("while_context").strip("/").split("/")
        *scopes, label = _after(parts, outer) or parts[-1:]
        path += [*((scope, "scope") for scope in scopes), (label, "frame")]
        outer = parts
    parts = name.split("/")
    return path + [(scope, "scope") for scope in _after(parts if is_scope else parts[:-1], outer)]


def _after(parts: list[str], outer: list[str]) -> list[str]:
    shared = next(
        (k for k, (a, b) in enumerate(zip(parts, outer, strict=False)) if a != b), min(len(parts), len(outer))
    )
    return parts[shared:]


def _tidy(box: Box, labels: Mapping[int, str]) -> Box | int:
    """Dissolve the scopes that hold one item, and divide the boxes that hold too many."""
    box.items = [_tidy(item, labels) if isinstance(item, Box) else item for item in box.items]
    if len(box.items) > MOST_ITEMS:
        series: dict[str, list[Box | int]] = defaultdict(list)
        for item in box.items:
            series[_SERIES.sub("", _label(item, labels))].append(item)
        grouped = (
            [_series(f"{stem} ({len(items)})", items, labels)] if len(items) > 4 else items
            for stem, items in series.items()
        )
        box.items = _pages([item for items in grouped for item in items], labels)
    if len(box.items) == 1 and box.kind == "scope" and box.label:
        [only] = box.items
        if isinstance(only, Box):
            only.label = f"{box.label}/{only.label}"
        return only
    return box


def _label(item: Box | int, labels: Mapping[int, str]) -> str:
    return item.label if isinstance(item, Box) else labels[item]


def _series(label: str, items: list[Box | int], labels: Mapping[int, str]) -> Box:
    return Box(label, "series", _pages(items, labels))


def _pages(items: list[Box | int], labels: Mapping[int, str]) -> list[Box | int]:
    while len(items) > MOST_ITEMS:
        runs = (items[start : start + MOST_ITEMS // 2] for start in range(0, len(items), MOST_ITEMS // 2))
        ends = ((_label(run[0], labels).split(" … ")[0], _label(run[-1], labels).split(" … ")[-1], run) for run in runs)
        items = [Box(f"{first} … {last}", "series", run) for first, last, run in ends]
    return items


def _locate(box: Box, around: list[tuple[Box, int]], places: dict[int, list[tuple[Box, int]]]) -> None:
    """Note each node's position in every box around it, and count the nodes of each box."""
    for position, item in enumerate(box.items):
        if isinstance(item, Box):
            _locate(item, [*around, (box, position)], places)
        else:
            places[item] = [*around, (box, position)]
        box.size += item.size if isinstance(item, Box) else 1
