"""A graph as one HTML page that works offline. The page's own files are in page/."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import math
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.formats import files, tensors
from eddyflow.formats.files import PathLike
from eddyflow.graph import FunctionRef, Graph, Node
from eddyflow.graph.attributes import StoredAttrs
from eddyflow.graph.walks import consumers
from eddyflow.model import Model
from eddyflow.model.specs import format_shape
from eddyflow.tools import boxes, census
from eddyflow.tools.text import count

_PAGE = Path(__file__).with_name("page")
_LONGEST_VALUE = 200
_MOST_ELEMENTS = 16


def draw(source: Graph | Model | PathLike, path: PathLike | None = None) -> str:
    """The page that shows a graph, a model or a model's file. With a `path`, it is also written there."""
    graph = source.graph if isinstance(source, Model) else source if isinstance(source, Graph) else Graph.load(source)
    file = graph.file
    title = "Graph" if file is None else file.path.parent.name if file.is_saved_model else file.path.name
    bodies = census.bodies(graph, graph.nodes.values())
    data = [_body(graph, name, nodes) for name, nodes in bodies.items()]
    script = "\n".join((_PAGE / name).read_text(encoding="utf-8") for name in ("dagre.min.js", "page.js"))
    page = Template((_PAGE / "page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        summary=f"{count(len(graph.nodes), 'node')}, {count(len(bodies) - 1, 'function')} in use",
        licence=(_PAGE / "dagre.LICENSE.txt").read_text(encoding="utf-8"),
        style=(_PAGE / "page.css").read_text(encoding="utf-8"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    if path is not None:
        files.write_atomically(path, page.encode("utf-8", "replace"))
    return page


def notebook_html(source: Graph | Model) -> str:
    """The page in a frame, under a model's signatures."""
    signatures = source.signatures.values() if isinstance(source, Model) else ()
    text = "\n".join(map(repr, (source, *signatures)))
    style = "width: 100%; height: 560px; border: 1px solid #8884"
    frame = f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(draw(source))}"></iframe>'
    return f'<pre style="white-space: pre-wrap">{html.escape(text)}</pre>{frame}'


def _body(graph: Graph, name: str, nodes: Mapping[str, Node]) -> dict[str, Any]:
    """The graph itself, or one function. A constant that has one user is not drawn, but is listed with that user."""
    users = consumers(nodes)
    hidden = {
        each
        for each, node in nodes.items()
        if node.op == "Const" and len(users[each]) == 1 and users[each][0].op != "Const"
    }
    arguments = dict.fromkeys(edge[0] for node in nodes.values() for edge in node.inputs if edge[0] not in nodes)
    nodes = {**{each: Node(each, "argument" if name else "missing") for each in arguments}, **nodes}
    numbers = {each: number for number, each in enumerate(nodes)}
    rows = [
        {
            "name": node.name,
            "op": node.op,
            "inputs": [[numbers[source], index] for source, index in node.inputs],
            "controls": [numbers[source] for source in node.controls if source in numbers],
            "attrs": {key: _show_attribute(node, key) for key in node.attrs if key not in ("_class", "config_proto")},
            "calls": list(census.callees(graph, node)),
        }
        for node in nodes.values()
    ]
    shown = {each: number for each, number in numbers.items() if each not in hidden}
    return {"name": name, "nodes": rows, "box": boxes.arrange(nodes, shown).to_json()}


def _show_attribute(node: Node, key: str) -> str:
    try:
        if isinstance(node.attrs, StoredAttrs) and key in node.attrs.proto.attr:
            stored = node.attrs.proto.attr[key].tensor
            if math.prod(shape := tensors.known_shape(stored.tensor_shape)) > _MOST_ELEMENTS:  # weights stay undecoded
                return f"{tensors.to_dtype(stored.dtype)} {format_shape(shape)}"
        text = _show(node.attrs[key])
    except errors.Error as error:
        text = f"unreadable: {error.message}"
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _show(value: Any) -> str:
    match value:
        case list():
            return f"[{', '.join(map(_show, value[:_LONGEST_VALUE]))}]"
        case None | tuple():
            return format_shape(value)
        case np.ndarray():
            values = f" {value.tolist()}" if value.size <= _MOST_ELEMENTS else ""
            return f"{dtypes.of_numpy(value.dtype)} {format_shape(value.shape)}{values}"
        case FunctionRef():
            return value.name
    return repr(value)
