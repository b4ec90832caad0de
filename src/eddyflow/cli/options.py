"""The options that several commands share: which model, which signature, and on what inputs."""

from __future__ import annotations

import argparse
from typing import Any

from eddyflow import errors
from eddyflow.graph import parse_endpoint
from eddyflow.model import BoundSignature, Model, SignatureSpec, TensorSpec, load, specs
from eddyflow.session import MODES
from eddyflow.tools import values


def add_model(parser: argparse.ArgumentParser) -> None:
    """The model, and the options of `ef.load`."""
    parser.add_argument("model", metavar="MODEL", help="a SavedModel, .pb, .pbtxt, .meta or checkpoint folder")
    group = parser.add_argument_group("loading")
    group.add_argument("--tags", help="which graph of a SavedModel, such as serve,gpu")
    group.add_argument("--checkpoint", metavar="PREFIX", help="restore this checkpoint")
    group.add_argument("--init", action="store_true", help="initialise tables, and variables that have no value")
    group.add_argument("--mode", choices=MODES, default="native", help="compile the graph, or interpret it with NumPy")
    group.add_argument("--threads", type=int, metavar="N", help="the most cores that a run uses")
    group.add_argument("--seed", type=int, metavar="N", help="make random ops repeat")
    group.add_argument("--allow", action="append", default=[], metavar="PATH", help="let the graph read and write here")


def load_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `ef.load`."""
    return {name: getattr(arguments, name) for name in ("tags", "checkpoint", "mode", "threads", "seed", "allow")}


def load_model(arguments: argparse.Namespace) -> Model:
    """The model that the options of `add_model` describe."""
    model = load(arguments.model, **load_options(arguments))
    if arguments.init:
        model.session.initialize()
    return model


def add_outputs(parser: argparse.ArgumentParser) -> None:
    """The choice of what to compute."""
    parser.add_argument("--signature", metavar="KEY", help="the default is serving_default, or the only one")
    parser.add_argument(
        "--output", action="append", default=[], metavar="NAME", help="a key of the signature, a tensor or an op"
    )


def add_call(parser: argparse.ArgumentParser) -> None:
    """The model, the outputs and the inputs."""
    add_model(parser)
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="FILE.npy, a literal such as '[[1, 2]]', @FILE for a file's bytes, or zeros:SHAPE, ones:SHAPE or "
        "random:SHAPE with a shape such as 1x28x28",
    )
    add_outputs(parser)


def choose_signature(model: Model, key: str | None, inputs: list[str], outputs: list[str]) -> BoundSignature:
    """The signature with a key, widened by the inputs and narrowed to the outputs, which may also name tensors."""
    graph = model.graph
    if key is None and outputs and all(parse_endpoint(name)[0] in graph.nodes for name in outputs):
        offered = {name for signature in model.stored_signatures.values() for name in signature.outputs}
        if not offered.intersection(outputs):
            model = Model(model.session, outputs={name: name for name in outputs})
    base = model.signature(key)

    def find(name: str, known: dict[str, TensorSpec], side: str) -> TensorSpec:
        if name not in known and parse_endpoint(name)[0] not in graph.nodes:
            hint = errors.suggest(name, [*known, *graph.nodes]) or f"; the {side}s are {errors.some(known)}"
            raise errors.NotFoundError(f"{name!r} is neither an {side} of {base.key!r} nor a tensor{hint}")
        return known.get(name) or specs.tensor_spec(graph, name)

    given = {name: find(name, base.inputs, "input") for name in inputs}
    taken = {parse_endpoint(spec.name) for spec in given.values()}
    rest = {name: spec for name, spec in base.inputs.items() if parse_endpoint(spec.name) not in taken}
    wanted = {name: find(name, base.outputs, "output") for name in outputs} or base.outputs
    defaults = {name: value for name, value in base.spec.defaults.items() if name in rest}
    return BoundSignature(model.session, base.key, SignatureSpec(given | rest, wanted, base.method_name, defaults))


def prepare_call(arguments: argparse.Namespace) -> tuple[BoundSignature, dict[str, Any]]:
    """The signature and the inputs that the options of `add_call` describe."""
    texts: dict[str, str] = {}
    for option in arguments.input:
        name, equals, text = option.partition("=")
        if not equals or name in texts:
            problem = f"{name!r} is given twice" if equals else f"got {option!r}"
            raise errors.InvalidArgumentError(f"--input takes NAME=VALUE, once for each input, but {problem}")
        texts[name] = text
    signature = choose_signature(load_model(arguments), arguments.signature, list(texts), arguments.output)
    return signature, {name: values.parse(signature, name, text) for name, text in texts.items()}
