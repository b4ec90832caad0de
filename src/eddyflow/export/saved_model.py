"""Writing a SavedModel in the form that every loader takes: one graph, a saver, signatures and a set-up op."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder import Operand, Operation, Ops, Output
from eddyflow.export import refs, tables
from eddyflow.formats import files, folders, schema, tensors
from eddyflow.formats.checkpoint import write_checkpoint
from eddyflow.formats.files import PathLike
from eddyflow.formats.graph_file import write_graph_file
from eddyflow.graph import VARIABLE_OPS, Graph, Node, meta, variable_name, walks
from eddyflow.graph.copying import free_name
from eddyflow.graph.variables import variable_nodes
from eddyflow.model import specs
from eddyflow.session import Session

_MODEL_FILES = ("saved_model.pb", "saved_model.pbtxt")
_OWN_ENTRIES = (*_MODEL_FILES, "variables", "assets", "fingerprint.pb")


@dataclass(frozen=True)
class Signature:
    """A way to call a graph: tensors by key, as operands or names. An output may also be an op that only runs."""

    inputs: Mapping[str, Any]
    outputs: Mapping[str, Any]
    method_name: str = specs.PREDICT


def export_saved_model(session: Session, path: PathLike, signatures: Mapping[str, Any]) -> None:
    """Write the graph with the session's present state. A SavedModel that is already at `path` is replaced whole.

    Each of `signatures` is a `Signature`, or one of a loaded model's.
    """
    source, target = session.graph, Path(os.path.realpath(path))
    described = {key: _signature_def(source, key, each) for key, each in signatures.items()}
    needed = {name.partition(":")[0] for each in described.values() for name in _tensor_names(each)}
    variables = variable_nodes(source.nodes)
    with session.store.lock.exclusive():
        held = {name: session.store.variables.get(name) for name in variables}
        values = {name: each.snapshot() for name, each in held.items() if each and each.array is not None}
        set_up = {node.name for node in walks.upstream(source.nodes, meta.init_ops(source))}
        kept = (
            x for x in source.nodes.values() if tables.is_table(x) and (tables.is_mutable(x) or x.name not in set_up)
        )
        contents = tables.contents(session, kept)
    _require_values(source, described.values(), values)

    graph = _without_initial_values(source, needed)
    mutable = [name for name in contents if tables.is_mutable(graph.nodes[name])]
    model = schema.SavedModel(saved_model_schema_version=1)
    meta_graph = model.meta_graphs.add(meta_info_def={"tags": ["serve"]}, signature_def=described)
    _avoid_refs(graph, meta_graph.signature_def.values())
    graph.nodes = {name: _with_own_name(node) for name, node in graph.nodes.items()}
    ops = Ops(graph)
    if values or mutable:
        _add_saver(ops, meta_graph, {name: variables[name].name for name in values}, mutable)
    steps = [ops.operation(name) for name in (*meta.init_ops(source), *graph.initializers)]
    steps += [tables.import_op(ops, name, *pair) for name, pair in contents.items() if name not in mutable]
    if steps:
        meta_graph.collection_def["saved_model_main_op"].node_list.value.append(ops.group(steps, name="set_up").name)
    graph.initializers = []
    meta_graph.graph_def.CopyFrom(graph.to_proto())
    _drop_stale_hints(graph, meta_graph.graph_def)
    arrays = values | {key: x for name in mutable for key, x in zip(_table_keys(name), contents[name], strict=True)}

    with files.reporting("write the SavedModel", path):
        others = _entries_to_keep(target)
        with folders.staged(target) as folder:
            _copy_assets(session, meta_graph, folder / "assets")
            (folder / "variables").mkdir()
            if arrays:
                types = {name: variables[name].attrs["dtype"] for name in values}
                write_checkpoint(folder / "variables" / "variables", arrays, types)
            write_graph_file(folder / "saved_model.pb", model)
            for entry in others:
                if entry.is_dir() and not entry.is_symlink():
                    shutil.copytree(entry, folder / entry.name, symlinks=True)
                else:
                    shutil.copy2(entry, folder / entry.name, follow_symlinks=False)


def _entries_to_keep(target: Path) -> list[Path]:
    """What else the folder of an earlier SavedModel holds."""
    entries = list(target.iterdir()) if target.is_dir() else []
    if target.is_file() or (entries and not any(entry.name in _MODEL_FILES for entry in entries)):
        raise errors.AlreadyExistsError(f"'{target}' exists and is not a SavedModel; export to a new or empty folder")
    return [entry for entry in entries if entry.name not in _OWN_ENTRIES]


def _signature_def(graph: Graph, key: str, signature: Any) -> Any:
    if spec := getattr(signature, "spec", None):
        stored = graph.meta.signature_def.values() if graph.meta is not None else ()
        if found := [each for each in stored if _same_tensors(specs.read_signature(graph, each), spec)]:
            return found[0]
    elif not isinstance(signature, Signature):
        raise errors.InvalidArgumentError(f"the signature {key!r} must be an ef.Signature, but is {signature!r:.80}")
    inputs, outputs = (
        {k: _tensor_info(graph, x) for k, x in side.items()} for side in (signature.inputs, signature.outputs)
    )
    return schema.SignatureDef(inputs=inputs, outputs=outputs, method_name=signature.method_name)


def _same_tensors(a: specs.SignatureSpec, b: specs.SignatureSpec) -> bool:
    return (a.inputs, a.outputs, a.method_name) == (b.inputs, b.outputs, b.method_name)


def _tensor_info(graph: Graph, value: Any) -> Any:
    ops = Ops(graph)
    if isinstance(value, Operand) and value.home.body is not ops.scope.body:
        raise errors.InvalidArgumentError(f"{value.name!r} is not a tensor at the top level of the session's graph")
    spec = specs.tensor_spec(graph, getattr(value, "name", value))
    if spec.dtype is None:
        return schema.TensorInfo(name=spec.name)
    shape = ops.output(spec.name).shape if spec.shape is None else spec.shape
    return schema.TensorInfo(name=spec.name, dtype=spec.dtype.number, tensor_shape=tensors.from_shape(shape))


def _tensor_names(signature_def: Any) -> list[str]:
    return [info.name for side in (signature_def.inputs, signature_def.outputs) for info in side.values()]


def _require_values(graph: Graph, signature_defs: Iterable[Any], values: Collection[str]) -> None:
    for each in signature_defs:
        fed = {graph.endpoint(info.name) for info in each.inputs.values() if info.name}
        roots = [info.name.partition(":")[0] for info in each.outputs.values() if info.dtype]
        for name in variable_nodes({node.name: node for node in walks.upstream(graph.nodes, roots, fed)}):
            if name not in values:
                raise errors.FailedPreconditionError(f"cannot export: the variable {name!r} is uninitialised")


def _without_initial_values(source: Graph, needed: Collection[str]) -> Graph:
    """A copy without the initializers of variables and tables, whose present state is exported instead."""
    graph = source.copy()
    spare: set[str] = set()
    for name in source.initializers:
        parts = walks.upstream(source.nodes, [name])
        if any(node.op in VARIABLE_OPS or tables.is_table(node) for node in parts):
            graph.initializers.remove(name)
        # What `ops.variable` built for an initial value may be as large as the variable.
        if name.endswith("/Assign"):
            own = (node for node in parts if node.name.startswith(name.removesuffix("Assign")))
            spare.update(node.name for node in own if node.op not in (*VARIABLE_OPS, "ReadVariableOp"))
    roots = [name for name in graph.nodes if name not in spare]
    kept = {node.name for node in walks.upstream(graph.nodes, [*roots, *needed, *graph.initializers])}
    graph.nodes = {name: node for name, node in graph.nodes.items() if name in kept}
    return graph


def _avoid_refs(graph: Graph, signature_defs: Collection[Any]) -> None:
    outputs = [info for each in signature_defs for info in each.outputs.values() if info.name]
    for info in outputs:
        if info.dtype:
            info.name = refs.as_value(graph, info.name)
    fed = [graph.endpoint(info.name) for each in signature_defs for info in each.inputs.values() if info.name]
    refs.make_loadable(graph, [info.name.partition(":")[0] for info in outputs], fed)


def _with_own_name(node: Node) -> Node:
    """A variable's node, saying which variable it is without the help of an object graph."""
    if node.op != "VarHandleOp":
        return node
    return replace(node, attrs={**node.attrs, "shared_name": variable_name(node).rpartition("::")[2]})


def _drop_stale_hints(graph: Graph, graph_def: Any) -> None:
    """A loaded node's device and shapes are those of another machine and version, and can make TensorFlow refuse it."""
    for proto in graph_def.node:
        if not graph.nodes[proto.name].origin:
            proto.device = ""
            if "_output_shapes" in proto.attr:
                del proto.attr["_output_shapes"]


def _table_keys(name: str) -> tuple[str, str]:
    return f"{name}-keys", f"{name}-values"


def _add_saver(root: Ops, meta_graph: Any, variables: Mapping[str, str], mutable: Sequence[str]) -> None:
    """Add the ops that save and restore these variables, given by their nodes' names, and these tables."""
    ops, graph = root.with_sub_scope("save"), root.scope.graph
    holders = [ops.output(name) for name in variables.values()]
    current = [_read(ops, holder) for holder in holders]
    current += [output for name in mutable for output in tables.export_op(ops, name)]
    keys = [*variables, *(key for name in mutable for key in _table_keys(name))]
    prefix = ops.apply("PlaceholderWithDefault", "model", shape=(), name="filename")
    save = ops.build("SaveV2", prefix, keys, [""] * len(keys), current)
    saved = ops.with_control_dependencies([save]).apply("Identity", prefix, name="control_dependency")
    restored = iter(ops.build("RestoreV2", prefix, keys, [""] * len(keys), dtypes=[x.dtype for x in current]))
    assigns = [_assign(ops, holder, next(restored)) for holder in holders]
    imports = [tables.import_op(ops, name, next(restored), next(restored)) for name in mutable]
    saver = meta_graph.saver_def
    saver.filename_tensor_name, saver.save_tensor_name, saver.version = prefix.name, saved.name, schema.SaverDef.V2
    saver.restore_op_name = ops.group([*assigns, *imports], name="restore_all").name

    known = meta.variable_defs(graph)
    for holder, read, assign in zip(holders, current, assigns, strict=False):
        node = holder.operation.node
        trainable = known[node.name].trainable if node.name in known else node.attrs.get("_trainable", True)
        described = schema.VariableDef(
            variable_name=holder.name,
            initializer_name=assign.name,
            snapshot_name=read.name,
            is_resource=holder.dtype is dtypes.resource,
            trainable=trainable and read.dtype.is_floating,
        )
        for key in ("variables", "trainable_variables")[: 1 + described.trainable]:
            meta_graph.collection_def[key].bytes_list.value.append(described.SerializeToString())


def _read(ops: Ops, holder: Output) -> Output:
    if holder.dtype is dtypes.resource:
        return ops.apply("ReadVariableOp", holder, dtype=holder.operation.attributes["dtype"])
    return ops.apply("Identity", holder)


def _assign(ops: Ops, holder: Output, value: Output) -> Operation:
    if holder.dtype is dtypes.resource:
        return ops.build("AssignVariableOp", holder, ops.apply("Identity", value))
    return ops.build("Assign", holder, value, validate_shape=False)


def _copy_assets(session: Session, meta_graph: Any, folder: Path) -> None:
    names: dict[Path, str] = {}
    for asset in meta.asset_files(session.graph):
        source = session.store.permit(meta.asset_path(session.graph, asset))
        if not source.exists():
            raise errors.NotFoundError(f"cannot export: the model's asset '{source}' is missing")
        if source not in names:
            names[source] = free_name(Path(asset.filename).name, lambda name: name in names.values())
            for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
                if file.is_dir():
                    continue
                copy = folder / names[source] / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                with open(session.store.permit(file), "rb") as reader, files.durable(copy) as writer:
                    shutil.copyfileobj(reader, writer)
        meta_graph.asset_file_def.add(tensor_info=asset.tensor_info, filename=names[source])
