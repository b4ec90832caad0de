"""Made-up inputs that a signature accepts, for when the user has none at hand."""

from __future__ import annotations

import itertools
import json
import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.graph import Node, parse_endpoint
from eddyflow.graph.walks import consumers, upstream
from eddyflow.model import BoundSignature, TensorSpec
from eddyflow.tools import values
from eddyflow.tools.features import parsed_features

_SECONDS = 20.0
_SIZES = (1, 8, 32, 64, 224)
_NEARBY_NODES = 40

Shape = tuple[int, ...]


@dataclass
class Sample:
    """Inputs as the command line spells them. `error` is why the best guess did not run, if it did not."""

    texts: dict[str, str]
    error: errors.Error | None = None

    def values(self, signature: BoundSignature) -> dict[str, Any]:
        """The arrays."""
        return {key: values.parse(signature, key, text) for key, text in self.texts.items()}


def complete(signature: BoundSignature, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given inputs, with made-up values for the other ones that the signature needs."""
    if not signature.required_inputs(given=given):
        return dict(given)
    return {**find_sample(signature, given).values(signature), **given}


def find_sample(signature: BoundSignature, given: Mapping[str, Any] | None = None) -> Sample:
    """Try shapes for the missing inputs, in the interpreter and on a copy of the state, until a run succeeds."""
    given, deadline = given or {}, time.monotonic() + _SECONDS
    needed = {key: signature.inputs[key] for key in signature.required_inputs(given=given)}
    example = {name: feature.sample for name, feature in parsed_features(signature).items()}
    first: Sample | None = None
    with signature.session.copy() as session:
        session.mode = "interpret"
        trial = BoundSignature(session, signature.key, signature.spec)
        for shapes in _guesses(signature, needed):
            sample = Sample({key: _spell(needed[key], shape, example) for key, shape in shapes.items()})
            try:
                trial.run({**sample.values(signature), **given}, timeout=max(deadline - time.monotonic(), 1.0))
                return sample
            except errors.Error as error:
                sample.error, first = error, first or sample
                if not isinstance(error, errors.InvalidArgumentError) or time.monotonic() > deadline:
                    return first if isinstance(error, errors.InvalidArgumentError) else sample
    assert first is not None
    return first


def _spell(spec: TensorSpec, shape: Shape, example: Mapping[str, Any]) -> str:
    """One is a valid length, index and rate of keeping; false is what flags such as `training` should be."""
    dtype = spec.dtype or dtypes.float32
    if spec.kind == "sparse":
        return repr(([[0] * len(shape or (1,))], [b"" if dtype.is_object else 1], list(shape or (1,))))
    if spec.kind == "ragged":
        return repr(values.fill("ones", shape, dtype).tolist())
    if dtype is dtypes.string and example:
        return json.dumps(example)
    if dtype.is_bool or dtype.is_object:
        return values.spell_fill("zeros", shape) if shape else "false" if dtype.is_bool else ""
    if shape:
        return values.spell_fill("ones" if dtype.is_integer else "random", shape)
    return "1" if dtype.is_integer or "keep" in spec.name else "0.5"


def _guesses(signature: BoundSignature, needed: Mapping[str, TensorSpec]) -> Iterator[dict[str, Shape]]:
    """Combinations of each input's shapes, those that depart least from the first guesses first."""
    options = [_shapes(signature, spec) for spec in needed.values()]
    seen = set()
    # Sizes often have to agree, so those of the inputs whose rank is known first grow together.
    growing = [
        shapes if spec.shape is not None else shapes[:1] for shapes, spec in zip(options, needed.values(), strict=True)
    ]
    in_step = (tuple(shapes[min(k, len(shapes) - 1)] for shapes in growing) for k in range(len(_SIZES)))
    ranked = sorted(itertools.islice(itertools.product(*map(range, map(len, options))), 100_000), key=sum)
    mixed = (tuple(shapes[k] for shapes, k in zip(options, choice, strict=True)) for choice in ranked)
    for shapes in itertools.chain(in_step, mixed):
        if shapes not in seen:
            seen.add(shapes)
            yield dict(zip(needed, shapes, strict=True))


def _shapes(signature: BoundSignature, spec: TensorSpec) -> list[Shape]:
    """The shapes worth trying for one input: a batch of one, with usual sizes or those of the weights that it meets."""
    if spec.shape is not None and None not in spec.shape[1:]:
        return list(dict.fromkeys(tuple(batch if dim is None else dim for dim in spec.shape) for batch in (1, 8, 32)))
    near = _nearby_sizes(signature, spec)
    if spec.shape is None:
        found = [(), (1,), (1, 1), *((*head, size) for head in ((1,), (1, 8), (224,), (1, 224)) for size in near)]
        return list(dict.fromkeys([*found, *((1, 32, 32, channels) for channels in (3, 1))]))
    declared, last = spec.shape, len(spec.shape) - 1
    pairs = [*((size, size) for size in _SIZES), *((size, width) for size in (1, 32) for width in near)]
    return list(
        dict.fromkeys(
            tuple(
                dim if dim is not None else 1 if not k else width if k == last else size
                for k, dim in enumerate(declared)
            )
            for size, width in pairs
        )
    )


def _nearby_sizes(signature: BoundSignature, spec: TensorSpec) -> list[int]:
    """The sizes that an input is soon reshaped to, and those of the weights that it meets."""
    nodes = signature.session.graph.nodes
    users, reached = consumers(nodes), [parse_endpoint(spec.name)[0]]
    for name in itertools.islice(reached, _NEARBY_NODES):
        reached += [user.name for user in users.get(name, ()) if user.name not in reached]
    reshapes = (nodes[name] for name in reached[:_NEARBY_NODES] if name in nodes and nodes[name].op == "Reshape")
    sizes = [_row_size(nodes, node.inputs[1][0]) for node in reshapes if len(node.inputs) == 2]
    for node in upstream(nodes, reached[:_NEARBY_NODES])[: 4 * _NEARBY_NODES]:
        shape = node.attrs["value"].shape if node.op == "Const" else node.attrs.get("shape") or ()
        sizes += shape[-2:-1]
    return [size for size in dict.fromkeys(sizes) if size and size > 1][:6]


def _row_size(nodes: Mapping[str, Node], shape: str) -> int:
    """The product of the sizes that a Reshape states outright."""
    names = [name for name, _ in nodes[shape].inputs] if shape in nodes and nodes[shape].op == "Pack" else [shape]
    stated = (nodes[name].attrs["value"] for name in names if name in nodes and nodes[name].op == "Const")
    return math.prod(max(int(size), 1) for sizes in stated for size in sizes.flat)
