"""The nested arguments and results of saved functions, as StructuredValue messages describe them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import schema, tensors
from eddyflow.graph import PartialShape
from eddyflow.model.specs import format_shape


@dataclass(frozen=True, eq=False)
class Slot:
    """The place of a tensor. For a sparse or ragged one, `type_spec` is its TypeSpecProto and `count` its tensors."""

    name: str
    dtype: DType | None
    shape: PartialShape
    type_spec: Any = None
    count: int = 1

    def __repr__(self) -> str:
        return f"{self.dtype} {format_shape(self.shape)}" if self.type_spec is None else "a composite tensor"


def decode(proto: Any) -> Any:
    """Python values, lists, tuples and dicts, with a `Slot` for each tensor. A named tuple becomes a plain one."""
    match kind := proto.WhichOneof("kind"):
        case None | "none_value":
            return None
        case "list_value":
            return [decode(each) for each in proto.list_value.values]
        case "tuple_value":
            return tuple(decode(each) for each in proto.tuple_value.values)
        case "named_tuple_value":
            return tuple(decode(each.value) for each in proto.named_tuple_value.values)
        case "dict_value":
            return {key: decode(proto.dict_value.fields[key]) for key in sorted(proto.dict_value.fields)}
        case "tensor_spec_value" | "bounded_tensor_spec_value":
            spec = getattr(proto, kind)
            return Slot(spec.name, tensors.to_dtype(spec.dtype), tensors.to_shape(spec.shape))
        case "type_spec_value":
            return Slot("", None, None, proto.type_spec_value, _component_count(proto.type_spec_value))
        case "tensor_shape_value":
            return tensors.to_shape(proto.tensor_shape_value)
        case "tensor_dtype_value":
            return tensors.to_dtype(proto.tensor_dtype_value)
        case "tensor_value" | "numpy_value":
            return tensors.to_array(getattr(proto, kind)).tolist()
    return getattr(proto, kind)


def _component_count(spec: Any) -> int:
    state = spec.type_state.tuple_value.values
    if spec.type_spec_class == schema.TypeSpecProto.RAGGED_TENSOR_SPEC and len(state) > 2:
        return state[2].int64_value + 1
    return 3 if spec.type_spec_class == schema.TypeSpecProto.SPARSE_TENSOR_SPEC else spec.num_flat_components


def slots(structure: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Slot]]:
    """Each slot and the keys that lead to it, in the order of a function's flat arguments or results."""
    if isinstance(structure, Slot):
        yield path, structure
    elif isinstance(structure, dict | list | tuple):
        for key, each in structure.items() if isinstance(structure, dict) else enumerate(structure):
            yield from slots(each, (*path, key))


def fill(structure: Any, value_of: Callable[[], Any]) -> Any:
    """The structure with the next value in place of each slot."""
    if isinstance(structure, dict):
        return {key: fill(each, value_of) for key, each in structure.items()}
    if isinstance(structure, list | tuple):
        return type(structure)([fill(each, value_of) for each in structure])
    return value_of() if isinstance(structure, Slot) else structure


def match(structure: Any, given: Any, found: list[Any], exact: bool) -> bool:
    """Whether `given` has the structure; if so its tensors are added to `found`. With `exact`, no array is cast."""
    if isinstance(structure, Slot):
        found.append(given)
        return given is not None and (structure.type_spec is not None or _fits(structure, given, exact))
    if isinstance(structure, dict):
        same = isinstance(given, Mapping) and given.keys() == structure.keys()
        return same and all(match(each, given[key], found, exact) for key, each in structure.items())
    if isinstance(structure, list | tuple):
        same = isinstance(given, list | tuple) and len(given) == len(structure)
        return same and all(match(each, item, found, exact) for each, item in zip(structure, given, strict=True))
    return not isinstance(given, np.ndarray) and bool(structure == given)


def _fits(slot: Slot, value: Any, exact: bool) -> bool:
    try:
        array = np.asarray(value)
        dtype = dtypes.of_numpy(array.dtype)
    except (ValueError, errors.Error):
        return False
    if slot.dtype is None or dtype.is_object != slot.dtype.is_object or isinstance(value, Mapping):
        return False
    if dtype is not slot.dtype and (exact or not np.can_cast(array.dtype, slot.dtype.numpy, "same_kind")):
        return False
    shape = array.shape if slot.shape is None else slot.shape
    return len(shape) == array.ndim and all(a in (None, b) for a, b in zip(shape, array.shape, strict=True))
