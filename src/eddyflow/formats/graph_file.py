"""Graph files: GraphDef, MetaGraphDef and SavedModel, binary or text, told apart by their contents."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from eddyflow import errors, limits
from eddyflow.formats import files, schema, table
from eddyflow.formats.files import PathLike

SAVED_MODEL_FILES = ("saved_model.pb", "saved_model.pbtxt")
_TEXT_SUFFIXES = (".pbtxt", ".txt", ".pbtext", ".prototxt", ".textproto", ".txtpb")
_KINDS = ("GraphDef", "MetaGraphDef", "SavedModel")
_FIRST_FIELD = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\n]*+)*+(\w+)\s*[:{<\[]")
_OP_NAME = re.compile(r"[\w>./-]+")


@dataclass(frozen=True)
class GraphFile:
    """What a graph file holds. `meta` is None for a plain GraphDef; `digest` identifies the contents."""

    path: Path
    graph_def: Any
    meta: Any
    digest: bytes
    is_saved_model: bool


def read_graph_file(path: PathLike, tags: str | Iterable[str] | None = None) -> GraphFile:
    """Read the graph that `path` means: a file, a SavedModel, a folder of versions or a checkpoint."""
    with files.reporting("read", path):
        file = locate(Path(path))
        limits.check("graph_bytes", file.stat().st_size, f"the size in bytes of '{file}'")
        data = file.read_bytes()
    message = _parse(data, file)
    digest = hashlib.sha256(data)
    kind = message.DESCRIPTOR.name
    meta = message if kind == "MetaGraphDef" else None
    if kind == "SavedModel":
        index = _choose_meta_graph(message, tags, file)
        meta = message.meta_graphs[index]
        digest.update(b"%d" % index)
    graph_def = message if meta is None else meta.graph_def
    count = len(graph_def.node) + sum(len(function.node_def) for function in graph_def.library.function)
    limits.check("graph_nodes", count, f"the number of nodes in '{file}'")
    return GraphFile(file.absolute(), graph_def, meta, digest.digest(), kind == "SavedModel")


def write_graph_file(path: PathLike, message: Any) -> None:
    """Write a message atomically: as text where the name ends in .pbtxt or the like, otherwise binary."""
    if Path(path).suffix.lower() in _TEXT_SUFFIXES:
        from google.protobuf import text_format

        data = text_format.MessageToString(message, descriptor_pool=schema.POOL).encode()
    else:
        data = serialize(message)
    files.write_atomically(path, data)


def serialize(message: Any) -> bytes:
    """The binary form of a graph, refused where it would be too large to read back."""
    data = message.SerializeToString(deterministic=True)
    limits.check("graph_bytes", len(data), "the size in bytes of the graph")
    return data


def locate(path: Path) -> Path:
    """The file that holds the graph which `path` means."""
    if path.is_dir():
        return _locate_in(path)
    if path.suffix == ".index" or not path.exists():
        meta = Path(str(path).removesuffix(".index") + ".meta")
        if meta.is_file():
            return meta
        if Path(f"{path}.index").is_file():
            raise errors.NotFoundError(f"'{path}' is a checkpoint with no graph: there is no '{meta.name}' beside it")
    if not path.exists():
        siblings = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
        raise errors.NotFoundError(f"there is no file or folder '{path}'{errors.suggest(path.name, siblings)}")
    return path


def _saved_model_in(folder: Path) -> Path | None:
    return next((folder / name for name in SAVED_MODEL_FILES if (folder / name).is_file()), None)


def _locate_in(folder: Path) -> Path:
    from eddyflow.formats.checkpoint import latest_checkpoint

    if file := _saved_model_in(folder):
        return file
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    versions = [entry for entry in entries if entry.name.isdecimal() and entry.is_dir()]
    versions.sort(key=lambda entry: int(entry.name), reverse=True)
    for version in versions:
        if file := _saved_model_in(version):
            return file
    latest = latest_checkpoint(folder)
    if latest and Path(f"{latest}.meta").is_file():
        return Path(f"{latest}.meta")
    for suffix in (".meta", ".pb", ".pbtxt"):
        found = [entry for entry in entries if entry.suffix == suffix and entry.is_file()]
        if len(found) == 1:
            return found[0]
        if found:
            names = ", ".join(entry.name for entry in found[:10])
            raise errors.InvalidArgumentError(f"'{folder}' holds several graphs ({names}); give the path of one")
    if versions:
        return _locate_in(versions[0])
    held = "a checkpoint but no graph" if latest else "no model"
    raise errors.NotFoundError(
        f"'{folder}' holds {held}: expected saved_model.pb, numbered versions, or a .meta, .pb or .pbtxt file"
    )


def _choose_meta_graph(saved_model: Any, tags: str | Iterable[str] | None, path: Path) -> int:
    offered = [set(meta.meta_info_def.tags) for meta in saved_model.meta_graphs]
    if tags is None and len(offered) == 1:
        return 0
    wanted = {"serve"} if tags is None else set(filter(None, tags.split(",")) if isinstance(tags, str) else tags)
    if wanted not in offered:
        raise errors.NotFoundError(
            f"'{path}' has no graph with the tags {sorted(wanted)}; "
            f"set tags to one of {', '.join(str(sorted(each)) for each in offered)}"
        )
    return offered.index(wanted)


def _holds_nodes(message: Any) -> bool:
    """Whether the bytes were really of this kind: protobuf parses much that is not."""
    kind = message.DESCRIPTOR.name
    if kind == "SavedModel":
        return any(map(_holds_nodes, message.meta_graphs))
    nodes = (message.graph_def if kind == "MetaGraphDef" else message).node
    return bool(nodes and nodes[0].name and _OP_NAME.fullmatch(nodes[0].op))


def _is_empty_graph(message: Any) -> bool:
    return message.DESCRIPTOR.name == "GraphDef" and not message.node and message.versions.producer > 0


def _parse(data: bytes, path: Path) -> Any:
    if foreign := files.foreign_kind(data):
        raise errors.DataLossError(f"'{path}' is not a TensorFlow graph: it is {foreign}")
    if first := _FIRST_FIELD.match(data):
        for kind in _KINDS:
            message = getattr(schema, kind)()
            if first[1].decode() in message.DESCRIPTOR.fields_by_name:
                return parse_text(data, message, path)
    likely = (
        "SavedModel" if path.name in SAVED_MODEL_FILES else "MetaGraphDef" if path.suffix == ".meta" else "GraphDef"
    )
    empty = None
    for kind in sorted(_KINDS, key=lambda kind: kind != likely):
        try:
            message = getattr(schema, kind).FromString(data)
        except DecodeError:
            continue
        if _holds_nodes(message):
            return message
        empty = message if _is_empty_graph(message) else empty
    if empty is not None:
        return empty
    raise errors.DataLossError(f"'{path}' is not a TensorFlow graph: {_diagnose(data, path)}")


def _diagnose(data: bytes, path: Path) -> str:
    if data.endswith(table.MAGIC) or ".data-0" in path.name:
        return "it is part of a checkpoint, which holds only variables; load the .meta file or the SavedModel"
    # An ONNX model opens with its IR version, where a SavedModel has the number 1, and then its producer or graph.
    if path.suffix == ".onnx" or re.match(rb"\x08[\x02-\x20][\x12\x1a\x22\x28\x32\x3a]", data):
        return "it is an ONNX model; use the graph or SavedModel that it was converted from"
    if first := _FIRST_FIELD.match(data):
        return f"it is text that begins with the field {first[1].decode()!r}, which no graph has"
    if data.lstrip()[:1] in (b"{", b"[") and data.rstrip()[-1:] in (b"}", b"]"):
        return "it is JSON, as Keras and TensorFlow.js write; export a SavedModel instead"
    return f"its {len(data):,} bytes are no GraphDef, MetaGraphDef or SavedModel; it may be cut short or damaged"


def parse_text(data: bytes, message: Any, path: Path) -> Any:
    """Fill `message` from protobuf's text format."""
    from google.protobuf import text_format

    try:
        return text_format.Parse(data.decode("utf-8-sig", "surrogateescape"), message, descriptor_pool=schema.POOL)
    except (text_format.ParseError, ValueError, RecursionError) as error:
        reason = str(error).encode("utf-8", "replace").decode()
        reason = reason if len(reason) < 400 else f"{reason[:200]} ... {reason[-200:]}"
        raise errors.DataLossError(
            f"'{path}' is a text {message.DESCRIPTOR.name} that is cut short or damaged: {reason}"
        ) from None
