"""The features that a signature reads from serialized tf.Example inputs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eddyflow import dtypes
from eddyflow.dtypes import DType
from eddyflow.graph import Endpoint, Node, PartialShape, parse_endpoint
from eddyflow.graph.walks import upstream
from eddyflow.model import BoundSignature
from eddyflow.tools import census


@dataclass(frozen=True)
class Feature:
    """The shape is None for a list of any length."""

    dtype: DType
    shape: PartialShape

    @property
    def sample(self) -> Any:
        """A value that the parser accepts."""
        value = "" if self.dtype is dtypes.string else 1 if self.dtype.is_integer else 0.5
        size = math.prod(dim or 1 for dim in self.shape or ())
        return value if size == 1 else [value] * size


def parsed_features(signature: BoundSignature) -> dict[str, Feature]:
    """The features by name; none for a signature that parses no Examples."""
    graph = signature.session.graph
    ends = (parse_endpoint(name)[0] for spec in signature.outputs.values() for name in spec.names)
    fed = {parse_endpoint(name) for spec in signature.inputs.values() for name in spec.names}
    bodies = census.bodies(graph, upstream(graph.nodes, ends, fed)).values()
    return dict(pair for body in bodies for node in body.values() for pair in _features(body, node))


def _features(nodes: Mapping[str, Node], node: Node) -> Iterator[tuple[str, Feature]]:
    attrs = node.attrs
    if node.op == "ParseSingleExample":
        keys = [*attrs.get("sparse_keys", ()), *attrs.get("dense_keys", ())]
    elif node.op in ("ParseExample", "ParseExampleV2"):
        end = 5 if node.op == "ParseExampleV2" else 2 + attrs.get("Nsparse", 0) + attrs.get("Ndense", 0)
        keys = [key for edge in node.inputs[2:end] for key in _constant_strings(nodes, edge)]
    else:
        return
    features = [
        *(Feature(dtype, None) for dtype in attrs.get("sparse_types", ())),
        *map(Feature, attrs.get("Tdense", ()), attrs.get("dense_shapes", ())),
        *(Feature(dtype, None) for dtype in attrs.get("ragged_value_types", ())),
    ]
    if len(keys) == len(features):  # not so where the graph computes its keys
        yield from zip(keys, features, strict=True)


def _constant_strings(nodes: Mapping[str, Node], edge: Endpoint) -> list[str]:
    node = nodes.get(edge[0])
    value = node.attrs.get("value") if node and node.op == "Const" else None
    return [key.decode("utf-8", "replace") for key in value.flat] if value is not None and value.dtype == object else []
