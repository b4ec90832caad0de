"""Sparse and ragged values, and the plain tensors that a graph takes and gives in their place."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from eddyflow import errors
from eddyflow.model.specs import TensorSpec


class SparseValue(NamedTuple):
    """`values[i]` stands at `indices[i]` of an array of shape `dense_shape`."""

    indices: np.ndarray
    values: np.ndarray
    dense_shape: np.ndarray


class RaggedValue(NamedTuple):
    """Rows of different lengths. Each of `nested_row_splits`, outermost first, says where its rows begin and end."""

    flat_values: np.ndarray
    nested_row_splits: tuple[np.ndarray, ...]

    def to_list(self) -> list[Any]:
        """The rows as nested lists."""
        rows = np.asarray(self.flat_values).tolist()
        for splits in reversed(self.nested_row_splits):
            rows = [rows[start:stop] for start, stop in pairwise(splits)]
        return rows


def split(key: str, spec: TensorSpec, value: Any) -> Sequence[Any]:
    """The value of each of an input's tensors."""
    if spec.kind == "dense":
        return [value]
    try:
        parts = {"sparse": _split_sparse, "ragged": _split_ragged}.get(spec.kind, _as_given)(value, len(spec.names))
    except TypeError:
        parts = []
    if len(parts) != len(spec.names):
        forms = {
            "sparse": "(indices, values, dense_shape) or a SciPy sparse array",
            "ragged": "nested lists or a RaggedValue",
        }
        expected = forms.get(spec.kind, f"its {len(spec.names)} component tensors")
        raise errors.InvalidArgumentError(f"the input {key!r} is {spec}: expected {expected}, but got {value!r:.80}")
    return parts


def _as_given(value: Any, count: int) -> list[Any]:
    return list(value)


def _split_sparse(value: Any, count: int) -> list[Any]:
    if hasattr(value, "tocoo"):
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()  # which also puts them in the row-major order that sparse ops expect
        return [np.stack(entries.coords, axis=1), entries.data, entries.shape]
    if hasattr(value, "dense_shape"):
        return [value.indices, value.values, value.dense_shape]
    return list(value) if isinstance(value, tuple) else []


def _split_ragged(value: Any, count: int) -> list[Any]:
    if hasattr(value, "nested_row_splits"):
        return [value.flat_values, *value.nested_row_splits]
    splits = []
    for _ in range(count - 1):
        if isinstance(value, str | bytes) or any(isinstance(row, str | bytes) for row in value):
            return []
        splits.append(np.cumsum([0, *map(len, value)]))
        value = [item for row in value for item in row]
    return [value, *splits]


def join(spec: TensorSpec, parts: Sequence[np.ndarray]) -> Any:
    """An output, from the values of its tensors."""
    match spec.kind:
        case "dense":
            return parts[0]
        case "sparse":
            return SparseValue(*parts)
        case "ragged":
            return RaggedValue(parts[0], tuple(parts[1:]))
    return None if spec.kind == "op" else tuple(parts)
