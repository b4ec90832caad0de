"""What a signature takes and gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.dtypes import DType
from eddyflow.formats import schema, tensors
from eddyflow.graph import Graph, PartialShape, parse_endpoint

PREDICT = "tensorflow/serving/predict"
Names = Mapping[str, Any] | Iterable[Any] | str
"""Tensors by key, or one or several tensors whose keys are their names."""


@dataclass(frozen=True, slots=True)
class TensorSpec:
    """An input or an output. `kind` is "dense", "sparse", "ragged", "composite", or "op" for a node that only runs.

    `names` are the tensors that make it up: one if it is dense; indices, values and dense shape if it is sparse; flat
    values and then the row splits, outermost first, if it is ragged.
    """

    names: tuple[str, ...]
    dtype: DType | None
    shape: PartialShape
    kind: str = "dense"

    @property
    def name(self) -> str:
        """The name of the tensor, or of the first of them."""
        return self.names[0]

    def __str__(self) -> str:
        if self.kind == "op":
            return "op"
        return f"{'' if self.kind == 'dense' else self.kind + ' '}{self.dtype or '?'} {format_shape(self.shape)}"


@dataclass(frozen=True)
class SignatureSpec:
    """Inputs and outputs by key. `defaults` has values for inputs that a call may leave out."""

    inputs: dict[str, TensorSpec]
    outputs: dict[str, TensorSpec]
    method_name: str = PREDICT
    defaults: dict[str, np.ndarray] = field(default_factory=dict)


def format_shape(shape: PartialShape) -> str:
    """A shape for people: `[?, 3]`, or `[...]` where the rank is unknown."""
    return "[...]" if shape is None else f"[{', '.join('?' if size is None else str(size) for size in shape)}]"


def read_signature(graph: Graph, proto: Any) -> SignatureSpec:
    """What a SignatureDef says, with keys sorted."""
    inputs, outputs = (
        {key: _read_info(graph, side[key]) for key in sorted(side)} for side in (proto.inputs, proto.outputs)
    )
    defaults = {key: tensors.to_array(value) for key, value in proto.defaults.items() if key in inputs}
    return SignatureSpec(inputs, outputs, proto.method_name, defaults)


def _read_info(graph: Graph, info: Any) -> TensorSpec:
    shape = tensors.to_shape(info.tensor_shape) if info.HasField("tensor_shape") else None
    if info.HasField("coo_sparse"):
        parts = info.coo_sparse
        names = parts.indices_tensor_name, parts.values_tensor_name, parts.dense_shape_tensor_name
        return TensorSpec(names, graph.dtype_of(names[1]), shape, "sparse")
    if info.HasField("composite_tensor"):
        names = tuple(each.name for each in info.composite_tensor.components)
        return composite_spec(graph, names, info.composite_tensor.type_spec)
    node = graph.nodes.get(parse_endpoint(info.name)[0])
    if node and ":" not in info.name and graph.output_count(node) == 0:
        return TensorSpec((info.name,), None, None, "op")
    # The graph is believed before the signature, which may state a wrong type.
    return TensorSpec((info.name,), graph.dtype_of(info.name) or dtypes.BY_NUMBER.get(info.dtype), shape)


def composite_spec(graph: Graph, names: tuple[str, ...], type_spec: Any) -> TensorSpec:
    """The spec of a value made of several tensors, from its TypeSpecProto."""
    classes = schema.TypeSpecProto
    kinds = {classes.SPARSE_TENSOR_SPEC: "sparse", classes.RAGGED_TENSOR_SPEC: "ragged"}
    kind, state = kinds.get(type_spec.type_spec_class), type_spec.type_state.tuple_value.values
    if not state or not names or kind is None or (kind == "sparse" and len(names) != 3):
        return TensorSpec(names, None, None, "composite")
    return TensorSpec(
        names, graph.dtype_of(names[kind == "sparse"]), tensors.to_shape(state[0].tensor_shape_value), kind
    )


def name_tensors(graph: Graph, given: Names) -> dict[str, TensorSpec]:
    """The specs of tensors that the user names."""
    if not isinstance(given, Mapping):
        names = [getattr(each, "name", each) for each in ([given] if isinstance(given, str) else given)]
        given = {name.removesuffix(":0"): name for name in names}
    return {key: tensor_spec(graph, getattr(each, "name", each)) for key, each in given.items()}


def tensor_spec(graph: Graph, name: str) -> TensorSpec:
    """What the graph itself says of a tensor, or of a node with no outputs."""
    if name in graph.nodes and graph.output_count(graph.nodes[name]) == 0:
        return TensorSpec((name,), None, None, "op")
    node_name, index = graph.endpoint(name)
    node = graph.nodes[node_name]
    shapes = node.attrs.get("output_shapes") or node.attrs.get("_output_shapes", ())
    shape = node.attrs.get("shape") if node.op.startswith("Placeholder") else None
    if shape is None and isinstance(shapes, list) and index < len(shapes) and isinstance(shapes[index], tuple):
        shape = shapes[index]
    return TensorSpec((f"{node_name}:{index}",), graph.dtype_of(name), shape)
