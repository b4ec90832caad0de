"""TensorFlow, where it is installed, as the source of expected values."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from eddyflow import checkpointing, dtypes, errors
from eddyflow.engine.feeds import to_array
from eddyflow.graph import Graph, Node, meta, parse_endpoint, tensor_name, variable_name
from eddyflow.graph.roles import Roles
from eddyflow.graph.variables import VARIABLE_OPS
from eddyflow.graph.walks import upstream
from eddyflow.session import Session


@cache
def tensorflow() -> Any:
    """The `tensorflow.compat.v1` module."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        import tensorflow.compat.v1 as tf
    except ImportError:
        raise errors.FailedPreconditionError(
            "verify needs TensorFlow; install it with: pip install tensorflow"
        ) from None
    return tf


def run(session: Session, fetches: Sequence[str], feeds: Mapping[str, Any], targets: Sequence[str]) -> list[np.ndarray]:
    """TensorFlow's results for a run that starts from the session's present state."""
    tf, graph = tensorflow(), session.graph
    arrays = {
        name: to_array(value, graph.dtype_of(name) or dtypes.float32, None, name) for name, value in feeds.items()
    }
    tables = checkpointing.read_tables(session)
    set_up = meta.init_ops(graph) or Roles(graph).table_initializers
    roots = [parse_endpoint(name)[0] for name in (*fetches, *feeds, *targets)]
    # What the run does not need may hold ops that this TensorFlow no longer has.
    needed = {node.name for node in upstream(graph.nodes, [*roots, *set_up, *(table.handle[0] for table in tables)])}
    try:
        with tf.Graph().as_default(), tf.Session() as theirs:
            tf.import_graph_def(_graph_def(graph, needed), name="")
            _copy_state(session, theirs, needed, {})  # the set-up op may read variables
            assets = {name: path for name, path in meta.asset_feeds(graph).items() if parse_endpoint(name)[0] in needed}
            theirs.run(set_up, _tensors(theirs, assets))
            _copy_state(session, theirs, needed, tables)  # and it may have changed some
            results = theirs.run(
                [[*_tensors(theirs, dict.fromkeys(fetches))], list(targets)], _tensors(theirs, arrays)
            )[0]
    except (tf.errors.OpError, ValueError) as error:
        reason = " ".join(str(getattr(error, "message", error)).split())
        raise errors.FailedPreconditionError(f"TensorFlow cannot make this run: {reason:.600}") from None
    by_name = dict(zip(dict.fromkeys(fetches), results, strict=True))
    return [_as_array(by_name[name]) for name in fetches]


def _tensors(theirs: Any, values: Mapping[str, Any]) -> dict[Any, Any]:
    return {theirs.graph.get_tensor_by_name(tensor_name(parse_endpoint(name))): value for name, value in values.items()}


def _as_array(value: Any) -> np.ndarray:
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    return array.view(array.dtype[0]) if array.dtype.names else array  # a quantized type is a record of one integer


def _graph_def(graph: Graph, needed: set[str]) -> Any:
    proto = graph.to_proto()
    nodes = [node for node in proto.node if node.name in needed]
    del proto.node[:]
    for node in nodes:
        node.device = ""
        for stale in ("_output_shapes", "_class"):
            node.attr.pop(stale, None)
        if node.op == "VarHandleOp":
            node.attr["shared_name"].s = variable_name(graph.nodes[node.name]).encode()
    proto.node.extend(nodes)
    return tensorflow().GraphDef.FromString(proto.SerializeToString())


def _copy_state(session: Session, theirs: Any, needed: set[str], tables: checkpointing.Contents) -> None:
    tf, assignments, feeds = tensorflow(), [], {}

    def fed(array: np.ndarray, dtype: dtypes.DType) -> Any:
        feeds[placeholder := tf.placeholder(tf.as_dtype(dtype.number))] = array
        return placeholder

    for node in (session.graph.nodes[name] for name in needed):
        if node.op in VARIABLE_OPS and session.variables.variable(node.name).array is not None:
            handle, value = (
                theirs.graph.get_tensor_by_name(f"{node.name}:0"),
                fed(session.variables[node.name], node.attrs["dtype"]),
            )
            if node.op == "VarHandleOp":
                assignments.append(tf.raw_ops.AssignVariableOp(resource=handle, value=value))
            else:
                assignments.append(tf.raw_ops.Assign(ref=handle, value=value, validate_shape=False).op)
    for table, (keys, values) in tables.items():
        handle = theirs.graph.get_tensor_by_name(tensor_name(table.handle))
        fill = tf.raw_ops.LookupTableImportV2 if handle.dtype == tf.resource else tf.raw_ops.LookupTableImport
        assignments.append(
            fill(table_handle=handle, keys=fed(keys, table.key_dtype), values=fed(values, table.value_dtype))
        )
    theirs.run(assignments, feeds)


def apply(node: Node, inputs: Sequence[np.ndarray], types: Sequence[dtypes.DType]) -> list[np.ndarray] | None:
    """TensorFlow's outputs for one stateless node; None where it cannot run that node alone."""
    graph = Graph()
    names = [graph.add(Node(f"input_{k}", "Placeholder", attrs={"dtype": dtype})).name for k, dtype in enumerate(types)]
    alone = graph.add(Node("node", node.op, [(name, 0) for name in names], [], dict(node.attrs)))
    fetches = [f"node:{index}" for index in range(graph.output_count(alone) or 0)]
    try:
        return run(Session(graph), fetches, dict(zip(names, inputs, strict=True)), [])
    except errors.Error:
        return None
