"""One loaded version of a model, and its signatures as requests see them."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import schema, tensors
from eddyflow.graph import parse_endpoint
from eddyflow.model import BoundSignature, Model, TensorSpec
from eddyflow.model.specs import format_shape
from eddyflow.serving import messages

Arrays = dict[str, np.ndarray]
Keys = tuple[str, ...] | None
"""Some outputs of a signature, or None for all."""

_OPEN_ENDED = ("While", "Enter", "For", "Queue", "Iterator", "Dataset")


class Version:
    """`users` counts the requests that wait on it; it is not closed until they are answered."""

    def __init__(self, name: str, number: int, model: Model) -> None:
        self.name, self.number, self.model = name, number, model
        self.users = 0
        self.is_open_ended = _is_open_ended(model)
        self.endpoints = {key: Endpoint(self, signature) for key, signature in model.signatures.items()}
        # TensorFlow Serving does not hold a request to a placeholder's shape, and its clients count on that.
        for signature in model.signatures.values():
            for spec in signature.inputs.values():
                node = model.graph.nodes.get(parse_endpoint(spec.name)[0])
                if node and node.op.startswith("Placeholder"):
                    node.attrs = {**node.attrs, "shape": None}

    def endpoint(self, key: str) -> Endpoint:
        """The signature with a key. An empty key means the default."""
        if found := self.endpoints.get(key or "serving_default"):
            return found
        if not key and len(self.endpoints) == 1:
            return next(iter(self.endpoints.values()))
        raise errors.InvalidArgumentError(
            f'Serving signature name: "{key or "serving_default"}" not found in signature def; '
            f"the model has {errors.some(self.endpoints)}"
        )

    def signature_defs(self) -> Any:
        """The SignatureDefMap: what the file states or, for a plain graph, what was inferred."""
        if self.model.stored_signatures:
            return messages.SignatureDefMap(signature_def=dict(self.model.graph.meta.signature_def))
        return messages.SignatureDefMap(signature_def={key: each.describe() for key, each in self.endpoints.items()})


class Endpoint:
    """A signature of a version.

    `streaks` counts, for each kind of call, how many in a row were quick. `seen` keeps a few calls, to warm up the
    next version with.
    """

    def __init__(self, version: Version, signature: BoundSignature) -> None:
        self.version, self.signature, self.key = version, signature, signature.key
        self.streaks: dict[Any, int] = {}
        self.seen: dict[Any, tuple[Arrays, Keys]] = {}
        self._defaults = signature.spec.defaults
        self._order = [*dict.fromkeys([*self._defaults, *signature.inputs])]
        specs = [*signature.inputs.values(), *signature.outputs.values()]
        self._ops = [key for key, spec in signature.outputs.items() if spec.kind == "op"]
        self._composite = next((spec for spec in specs if spec.kind not in ("dense", "op")), None)
        self.has_rows = all(
            spec.kind == "dense" and (spec.shape is None or spec.shape[:1] == (None,)) for spec in specs
        )

    def dtype(self, key: str) -> DType:
        """The type of an input."""
        if (spec := self.signature.inputs.get(key)) is None:
            raise errors.InvalidArgumentError(
                f"input tensor alias not found in signature: {key:.200}. "
                f"Inputs expected to be in the set {{{','.join(self.signature.inputs)}}}."
            )
        return spec.dtype or dtypes.float32

    def only_input(self) -> str:
        """The input that a request means when it names none."""
        inputs = self.signature.inputs
        keys = list(inputs) if len(inputs) == 1 else [key for key in inputs if key not in self._defaults]
        if len(keys) != 1:
            raise errors.InvalidArgumentError(
                f"the signature {self.key!r} has the inputs {errors.some(inputs)}: name each, in a JSON object"
            )
        return keys[0]

    def select(self, keys: Collection[str]) -> Keys:
        """An output filter, in the signature's order."""
        known = self.signature.outputs
        for key in keys:
            if key not in known:
                raise errors.InvalidArgumentError(
                    f"output tensor alias not found in signature: {key:.200} "
                    f"Outputs expected to be in the set {{{','.join(known)}}}."
                )
        chosen = tuple(key for key in known if key in keys)
        return chosen if 0 < len(chosen) < len(known) else None

    def arrange(self, inputs: Arrays) -> Arrays:
        """The inputs and their defaults in one fixed order, since each order would be compiled apart."""
        if self._composite:
            raise errors.UnimplementedError(f"only dense tensors are served, but {self.key!r} has {self._composite}")
        if len(self._order) == len(inputs) == 1:
            return inputs
        given = self._defaults | inputs
        return {key: given[key] for key in self._order if key in given}

    def run(self, inputs: Arrays, keys: Keys, timeout: float | None = None) -> Arrays:
        """The outputs for arranged inputs."""
        try:
            plain = keys is None and timeout is None
            outputs = self.signature(**inputs) if plain else self.signature.run(inputs, keys, timeout)
        except errors.InvalidArgumentError as error:
            for key, array in inputs.items():
                if (spec := self.signature.inputs.get(key)) and not _fits(array.shape, spec):
                    error.trail.append(f"the input {key!r} is declared {spec}, but got {format_shape(array.shape)}")
            raise
        for key in self._ops:
            outputs.pop(key, None)
        return outputs

    def describe(self) -> Any:
        """The SignatureDef."""
        inputs, outputs = _infos(self.signature.inputs), _infos(self.signature.outputs)
        return schema.SignatureDef(inputs=inputs, outputs=outputs, method_name=self.signature.method_name)


def _infos(specs: Mapping[str, TensorSpec]) -> dict[str, Any]:
    return {
        key: schema.TensorInfo(
            name=spec.name, dtype=spec.dtype and spec.dtype.number, tensor_shape=tensors.from_shape(spec.shape)
        )
        for key, spec in specs.items()
    }


def _fits(shape: tuple[int, ...], spec: TensorSpec) -> bool:
    declared = shape if spec.shape is None else spec.shape
    return len(declared) == len(shape) and all(a in (None, b) for a, b in zip(declared, shape, strict=True))


def _is_open_ended(model: Model) -> bool:
    """Whether the graph loops or waits, so that the shapes of a call say little about its time."""
    assert model.graph.file is not None
    proto = model.graph.file.graph_def
    nodes = itertools.chain(proto.node, *(function.node_def for function in proto.library.function))
    return any(word in op for op in {node.op for node in nodes} for word in _OPEN_ENDED)
