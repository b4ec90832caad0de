"""What a MetaGraphDef says beside its graph: collections, the set-up op and assets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from google.protobuf.message import DecodeError

from eddyflow import errors
from eddyflow.formats import schema
from eddyflow.graph.graph import Graph
from eddyflow.graph.protos import parse_endpoint

INIT_SIGNATURE = "__saved_model_init_op"
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op", "serving_init_op")
_ASSET_COLLECTIONS = ("saved_model_assets", "serving_assets")
_VARIABLE_COLLECTIONS = ("variables", "local_variables")


def _collection(graph: Graph, key: str) -> Any:
    known = graph.meta is not None and key in graph.meta.collection_def
    return graph.meta.collection_def[key] if known else schema.CollectionDef()


def _parsed(kind: Any, rows: Any, key: str) -> list[Any]:
    try:
        return [kind.FromString(row) for row in rows]
    except DecodeError:
        raise errors.DataLossError(f"the graph's collection {key!r} is damaged") from None


def collected_nodes(graph: Graph, key: str) -> list[str]:
    """The nodes of a collection, but for those that have since been cut from the graph."""
    names = (parse_endpoint(name)[0] for name in _collection(graph, key).node_list.value)
    return [name for name in names if name in graph.nodes]


def variable_defs(graph: Graph, collections: Iterable[str] = _VARIABLE_COLLECTIONS) -> dict[str, Any]:
    """The VariableDef of each variable that the collections list, by the name of its node."""
    return {
        parse_endpoint(each.variable_name)[0]: each
        for key in collections
        for each in _parsed(schema.VariableDef, _collection(graph, key).bytes_list.value, key)
    }


def init_ops(graph: Graph) -> list[str]:
    """The nodes that set an exported model up once its variables are restored."""
    if graph.meta is not None and INIT_SIGNATURE in graph.meta.signature_def:
        return [parse_endpoint(info.name)[0] for info in graph.meta.signature_def[INIT_SIGNATURE].outputs.values()]
    return next(filter(None, (collected_nodes(graph, key) for key in _INIT_COLLECTIONS)), [])


def asset_files(graph: Graph) -> list[Any]:
    """The AssetFileDefs. A session bundle's AssetFile has the same fields."""
    if graph.meta is not None and graph.meta.asset_file_def:
        return list(graph.meta.asset_file_def)
    return [
        asset
        for key in _ASSET_COLLECTIONS
        for asset in _parsed(schema.AssetFileDef, (each.value for each in _collection(graph, key).any_list.value), key)
    ]


def asset_path(graph: Graph, asset: Any) -> str:
    """Where an asset is now. The path in the graph is that of the machine which exported it."""
    return str(graph.folder / "assets" / asset.filename) if graph.folder else asset.filename


def asset_feeds(graph: Graph) -> dict[str, str]:
    """The path to feed to each tensor that stands for an asset."""
    return {
        asset.tensor_info.name: asset_path(graph, asset)
        for asset in asset_files(graph)
        if parse_endpoint(asset.tensor_info.name)[0] in graph.nodes
    }
