"""What a model takes, gives and holds, as plain data."""

from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.formats.checkpoint import read_checkpoint
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph, meta, parse_endpoint, tensor_name
from eddyflow.graph.roles import Roles
from eddyflow.graph.variables import declared_shape
from eddyflow.graph.walks import upstream
from eddyflow.lowering.plan import ROUTING
from eddyflow.model import BoundSignature, Model, TensorSpec, load, specs
from eddyflow.ops import find_kernel
from eddyflow.session import Session
from eddyflow.tools import census
from eddyflow.tools.features import parsed_features
from eddyflow.tools.samples import Sample, find_sample

Report = dict[str, Any]
_FILE_OPS = ("Save", "Restore", "MergeV2Checkpoints", "ShardedFile")  # `restore` and `save` do their work
_MOST_TRIALS = 6


def inspect(path: PathLike, init: bool = False, **options: Any) -> Report:
    """Describe a model or a bare checkpoint. `options` are those of `ef.load`.

    To find a command that works, the model is run on made-up inputs.
    """
    problems = []
    try:
        model = load(path, **options)
    except errors.Error as error:
        try:
            graph = Graph.load(path, options.get("tags"))
        except errors.Error:
            return _inspect_checkpoint(path, error)
        problems.append(_message(error))
        bare = graph.copy()
        bare.file = None  # so that the session does not set it up
        model = Model(Session(bare))
    else:
        graph = model.graph
    roles = Roles(model.graph)
    report = {
        "path": os.fspath(path),
        **_origin(graph),
        "signatures": {key: _signature(model, each) for key, each in _stated(model).items()},
        "functions": list(model.functions),
        "inputs": _tensors(specs.name_tensors(graph, map(tensor_name, roles.inputs))),
        "likely_outputs": {} if _stated(model) else _tensors(specs.name_tensors(graph, roles.outputs)),
        "init_ops": roles.init_ops,
        "train_ops": roles.train_ops,
        "variables": list(_variables(model)),
        "tables": list(_tables(model.graph)),
        "assets": [asset.filename for asset in meta.asset_files(graph)],
        "loops": census.loops(model.graph),
        "ops": dict((ops := census.op_counts(model.graph, model.graph.nodes.values())).most_common()),
        "unsupported": _unsupported(ops),
        "problems": problems,
    }
    report["run"] = None if problems else _suggest(model, report, init, options)
    return report


def _message(error: errors.Error) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"


def _stated(model: Model) -> Mapping[str, BoundSignature]:
    return model.signatures if model.stored_signatures or model.functions else {}


def _origin(graph: Graph) -> Report:
    info = graph.meta.meta_info_def if graph.meta is not None else None
    kind = "SavedModel" if graph.file and graph.file.is_saved_model else "MetaGraph" if info else "GraphDef"
    return {
        "format": kind,
        "file": str(graph.file.path) if graph.file else None,
        "producer": graph.producer,
        "tensorflow_version": (info and info.tensorflow_version) or None,
        "tags": list(info.tags) if info else [],
        "node_count": len(graph.nodes),
        "function_count": len(graph.function_names),
    }


def _typed(dtype: Any, shape: Any) -> Report:
    return {"dtype": dtype and dtype.name, "shape": None if shape is None else list(shape)}


def _tensors(side: Mapping[str, TensorSpec]) -> Report:
    return {
        key: {"tensors": list(each.names), "kind": each.kind, **_typed(each.dtype, each.shape)}
        for key, each in side.items()
    }


def _signature(model: Model, signature: BoundSignature) -> Report:
    spec = signature.spec
    ends = (parse_endpoint(name)[0] for output in spec.outputs.values() for name in output.names)
    fed = {parse_endpoint(name) for each in spec.inputs.values() for name in each.names}
    ops = census.op_counts(model.graph, upstream(model.graph.nodes, ends, fed))
    sides = {"inputs": _tensors(spec.inputs), "outputs": _tensors(spec.outputs)}
    features = {name: _typed(each.dtype, each.shape) for name, each in parsed_features(signature).items()}
    return {"method": spec.method_name, **sides, "features": features, "unsupported": _unsupported(ops)}


def _unsupported(ops: Mapping[str, int]) -> list[str]:
    return sorted(op for op in ops if op not in ROUTING and not op.startswith(_FILE_OPS) and not find_kernel(op))


def _variables(model: Model) -> Iterator[Report]:
    for name, node in model.variables.nodes.items():
        array = model.variables.variable(name).array
        shape = declared_shape(node) if array is None else array.shape
        yield {"name": name, **_typed(node.attrs["dtype"], shape), "initialized": array is not None}


def _tables(graph: Graph) -> Iterator[Report]:
    for node in graph.nodes.values():
        if "HashTable" in node.op and "key_dtype" in node.attrs and "value_dtype" in node.attrs:
            types = {side: str(node.attrs[side]) for side in ("key_dtype", "value_dtype")}
            yield {"name": node.name, "op": node.op, **types}


def _choices(model: Model, report: Report) -> Iterator[tuple[BoundSignature, list[str]]]:
    """What a first run might compute, the best first, with the options that choose it."""
    if signatures := _stated(model) or {name: each.signature for name, each in model.functions.items()}:

        def rank(key: str) -> tuple[bool, bool]:
            return any(
                each.dtype is dtypes.string for each in signatures[key].inputs.values()
            ), key != "serving_default"

        for key in sorted(signatures, key=rank):
            yield signatures[key], [] if key == "serving_default" else ["--signature", key]
    for key in report["likely_outputs"]:
        yield Model(model.session, outputs=[key]).signature(), ["--output", key]


def _suggest(model: Model, report: Report, init: bool, options: Mapping[str, Any]) -> Report | None:
    """A `run` command, tried out, and what that run compiles to."""
    tried: list[tuple[BoundSignature, list[str], Sample]] = []
    if init:
        model.session.initialize()
    for signature, choice in _choices(model, report):
        sample = find_sample(signature)
        if isinstance(sample.error, errors.FailedPreconditionError) and not init:
            with contextlib.suppress(errors.Error):
                model.session.initialize()
                init, sample = True, find_sample(signature)
        tried.append((signature, choice, sample))
        if not sample.error or len(tried) == _MOST_TRIALS:
            break
    if not tried:
        return None
    signature, choice, sample = tried[0] if tried[-1][2].error else tried[-1]
    words = ["eddyflow", "run", report["path"], *(["--init"] if init else [])]
    for name in ("tags", "checkpoint", "allow"):
        given = options.get(name) or []
        if isinstance(given, str | os.PathLike):
            given = [given]
        elif name == "tags" and given:
            given = [",".join(given)]
        words += [word for value in given for word in (f"--{name}", os.fspath(value))]
    # Where empty strings did not do, the model most likely decodes a file.
    files = {key: "@FILE" for key in sample.texts if sample.error and signature.inputs[key].dtype is dtypes.string}
    words += [*(word for key, text in (sample.texts | files).items() for word in ("--input", f"{key}={text}")), *choice]
    result: Report = {"command": shlex.join(words), "error": sample.error and _message(sample.error)}
    if not sample.error:
        explanation = signature.explain(**sample.values(signature))
        result |= {
            "host_ops": explanation.host_ops,
            "interpreted_ops": explanation.interpreted_ops,
            "reasons": explanation.reasons,
        }
    return result


def _inspect_checkpoint(path: PathLike, no_graph: errors.Error) -> Report:
    try:
        checkpoint = read_checkpoint(path)
    except errors.Error as error:
        raise (error if os.fspath(path).endswith(".index") else no_graph) from None
    # A graph that is there but cannot be read is not passed over in favour of its checkpoint.
    if not isinstance(no_graph, errors.NotFoundError) and (Path(path).is_dir() or Path(path).suffix == ".meta"):
        raise no_graph from None
    entries = checkpoint.entries.items()
    variables = [{"name": name, **_typed(entry.dtype, entry.shape), "initialized": True} for name, entry in entries]
    return {"path": os.fspath(path), "format": "checkpoint", "file": str(checkpoint.prefix), "variables": variables}
