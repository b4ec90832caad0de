"""Moving a session's state to and from checkpoints. The graph's own save and restore ops never run."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from google.protobuf.message import DecodeError

from eddyflow import dtypes, errors
from eddyflow.formats import schema
from eddyflow.formats.checkpoint import Checkpoint, files_of, record_latest, write_checkpoint
from eddyflow.formats.files import PathLike
from eddyflow.graph import Endpoint, Graph, Node, savers
from eddyflow.graph.savers import Layout, Place, SavedTable
from eddyflow.graph.variables import declared_shape, variable_name
from eddyflow.variable_map import accepts_shape

if TYPE_CHECKING:
    from eddyflow.session import Session

Contents = Mapping[SavedTable, Sequence[np.ndarray]]
"""The keys and the values of some tables."""


def restore(session: Session, checkpoint: Checkpoint, must_match: bool = True) -> list[str]:
    """Set what the checkpoint holds, all of it or none, and return the names of the variables that it lacks.

    `must_match` is for one that the user chose. Any other came with the graph, and must lie where the graph may read.
    """
    for path in () if must_match else files_of(checkpoint.prefix):
        session.store.permit(path)
    graph, known = session.graph, session.variables
    nodes = known.nodes
    found = _match(graph, nodes, checkpoint)
    # A model may have saved nothing, and still have variables that its set-up op fills with the paths of assets.
    is_empty = all(key == savers.OBJECT_GRAPH_KEY for key in checkpoint)
    if not found.variables and not found.tables and (must_match or (nodes and not is_empty)):
        raise errors.NotFoundError(
            f"the checkpoint '{checkpoint.prefix}' matches no variable: "
            f"it holds {errors.some(checkpoint)}, and the graph has {errors.some(nodes)}"
        )
    arrays = {name: _read(graph, nodes[name], checkpoint, place) for name, place in found.variables.items()}
    contents = {table: (checkpoint[table.keys], checkpoint[table.values]) for table in found.tables}
    variables = {name: known.variable(name) for name in arrays}
    with session.store.lock.exclusive():
        write_tables(session, contents)
        for name, array in arrays.items():
            variables[name].set(array, shared=True)  # so that whether it is still as restored shows in its identity
    return [name for name in nodes if name not in arrays]


def save(session: Session, prefix: PathLike) -> None:
    """Write the variables that have a value, and the saved tables, under the names that the graph's saver uses."""
    graph, store = session.graph, session.store
    nodes = session.variables.nodes
    places: dict[str, Place] = {}
    for layout in savers.layouts(graph, nodes):
        places = layout.variables | places
    with store.lock.exclusive():
        held = {name: store.variables[name] for name in nodes if name in store.variables}
        values = {name: variable.snapshot() for name, variable in held.items() if variable.array is not None}
        contents = read_tables(session)
    arrays: dict[Any, Any] = {}
    for name, value in values.items():
        # Two savers may give one key to different variables; the later variable then goes under its own name.
        key = places[name].key, places[name].spec
        arrays[(name, "") if key in arrays else key] = value
    for table, pair in contents.items():
        arrays.update(zip((table.keys, table.values), pair, strict=True))
    if not arrays:
        reason = "no variable has a value yet" if nodes else "the graph has no variables"
        raise errors.FailedPreconditionError(f"there is nothing to save: {reason}")
    if (objects := savers.object_graph(graph)) is not None:
        arrays[savers.OBJECT_GRAPH_KEY] = objects
    write_checkpoint(prefix, arrays, {places[name].key: nodes[name].attrs["dtype"] for name in values})
    record_latest(prefix)


def read_tables(session: Session) -> Contents:
    """The contents of the tables that the graph's savers keep."""
    layouts = islice(savers.layouts(session.graph, {}), 2)
    tables = {table.handle: table for layout in reversed([*layouts]) for table in layout.tables}
    return {table: _export(session, table) for table in tables.values()}


def write_tables(session: Session, contents: Contents) -> None:
    """Replace the contents of tables, all or none."""
    before = {table: _export(session, table) for table in contents}
    try:
        for table, pair in contents.items():
            _import(session, table, pair)
    except BaseException:
        for table, pair in before.items():
            _import(session, table, pair)
        raise


def _export(session: Session, table: SavedTable) -> list[np.ndarray]:
    graph = session.graph.copy()
    types = {"Tkeys": table.key_dtype, "Tvalues": table.value_dtype}
    name = graph.add(Node("<export>", _table_op(graph, table, "Export"), [table.handle], [], types)).name
    return session.run_once([], fetches=[f"{name}:0", f"{name}:1"], graph=graph)


def _import(session: Session, table: SavedTable, pair: Sequence[np.ndarray]) -> None:
    graph = session.graph.copy()
    types = {"Tin": table.key_dtype, "Tout": table.value_dtype}
    fed = [
        graph.add(Node(key, "Placeholder", attrs={"dtype": dtype})).name
        for key, dtype in zip(("<keys>", "<values>"), types.values(), strict=True)
    ]
    inputs = [table.handle, *((name, 0) for name in fed)]
    name = graph.add(Node("<import>", _table_op(graph, table, "Import"), inputs, [], types)).name
    session.run_once([name], dict(zip(fed, pair, strict=True)), graph=graph)


def _table_op(graph: Graph, table: SavedTable, verb: str) -> str:
    name, index = table.handle
    return f"LookupTable{verb}{'V2' if graph.output_types(graph.node(name))[index] is dtypes.resource else ''}"


def _match(graph: Graph, nodes: Mapping[str, Node], checkpoint: Checkpoint) -> Layout:
    """For each variable and table, the most trusted of its places that the checkpoint has."""
    found = Layout()
    tables: dict[Endpoint, SavedTable] = {}
    for layout in chain(savers.layouts(graph, nodes), _object_names(checkpoint)):
        for name, place in layout.variables.items():
            if name in nodes and place.key in checkpoint:
                found.variables.setdefault(name, place)
        for table in layout.tables:
            if table.keys in checkpoint and table.values in checkpoint:
                tables.setdefault(table.handle, table)
        if len(found.variables) == len(nodes) and (layout.variables or layout.tables):
            break
    found.tables = list(tables.values())
    return found


def _object_names(checkpoint: Checkpoint) -> Iterator[Layout]:
    """An object-based checkpoint also records the name that each variable had. Names that repeat say nothing."""
    keys: dict[str, list[str]] = {}
    for each in saved_objects(checkpoint):
        for attribute in each.attributes:
            keys.setdefault(attribute.full_name, []).append(attribute.checkpoint_key)
    yield Layout({name: Place(found[0]) for name, found in keys.items() if len(found) == 1})


def saved_objects(checkpoint: Checkpoint) -> Sequence[Any]:
    """The objects of an object-based checkpoint; none for one that goes by names."""
    if savers.OBJECT_GRAPH_KEY not in checkpoint:
        return []
    try:
        return schema.TrackableObjectGraph.FromString(checkpoint[savers.OBJECT_GRAPH_KEY].item()).nodes
    except (DecodeError, TypeError, ValueError):
        raise errors.DataLossError(f"the list of objects in the checkpoint '{checkpoint.prefix}' is damaged") from None


def _read(graph: Graph, node: Node, checkpoint: Checkpoint, place: Place) -> np.ndarray:
    array, dtype, shape = checkpoint.slice(place.key, place.spec), node.attrs["dtype"], declared_shape(node)
    saved = checkpoint.entries[place.key].dtype
    if place.converted and not (dtype.is_object or saved.is_object):
        array, saved = array.astype(dtype.numpy, copy=False), dtype
    if place.converted and shape is not None and math.prod(sizes := [dim or 0 for dim in shape]) == array.size > 0:
        array = array.reshape(sizes)
    if saved.storage is not dtype.storage or not accepts_shape(graph, node, array.shape):
        raise errors.InvalidArgumentError(
            f"the variable {variable_name(node)!r} is {dtype} of shape {shape if shape is None else list(shape)}, "
            f"but {place.key!r} in the checkpoint '{checkpoint.prefix}' is {saved} of shape {list(array.shape)}"
        )
    return array
