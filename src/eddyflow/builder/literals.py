"""Python values as arrays and as attributes."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.builder.facts import as_shape
from eddyflow.builder.operands import Operand, Operation
from eddyflow.dtypes import DType
from eddyflow.graph import Attribute, FunctionRef

_DEFAULTS = {"f": dtypes.float32, "c": dtypes.complex64}
_WIDENING = (dtypes.bool, dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64, dtypes.complex64)


def operands_in(value: Any) -> Iterator[Operand]:
    """The operands in a value that may be a nested list."""
    if isinstance(value, Operand):
        yield value
    elif isinstance(value, Operation):
        yield from value.outputs
    elif isinstance(value, list | tuple):
        for item in value:
            if type(item) not in (int, float):
                yield from operands_in(item)


def natural_dtype(value: Any) -> DType:
    """An array's own dtype. Python's floats are float32, and its ints are int32 where they fit."""
    if type(value) is float:
        return dtypes.float32
    array = as_numpy(value)
    items = value
    while isinstance(items, list | tuple) and items:
        items = items[0]
    if hasattr(items, "__array__") and array.dtype == np.asarray(items).dtype:
        return dtypes.of_numpy(array.dtype)
    if array.dtype.kind == "i":
        return dtypes.int32 if np.array_equal(array, array.astype(np.int32)) else dtypes.int64
    return _DEFAULTS.get(array.dtype.kind) or dtypes.of_numpy(array.dtype)


def fitting_dtype(values: Sequence[Any], attribute: Attribute | None = None) -> DType:
    """The dtype for literals that must share one, where no operand decides it."""
    arrays = [value for value in values if hasattr(value, "__array__")]
    found = [natural_dtype(value) for value in arrays or values if as_numpy(value).size or arrays]
    dtype = max(found, key=lambda each: _WIDENING.index(each) if each in _WIDENING else len(_WIDENING), default=None)
    default = attribute.default if attribute else None
    if dtype is None or (dtype is dtypes.int32 and default is dtypes.int64 and not arrays):
        dtype = default or dtype or dtypes.float32
    if attribute is None or not attribute.allowed or dtype in attribute.allowed or (found and not dtype.is_integer):
        return dtype
    return next((each for each in _WIDENING[1:] if each in attribute.allowed), dtype)


def as_numpy(value: Any) -> np.ndarray:
    """A value as NumPy reads it, not copied."""
    try:
        return np.asarray(value)
    except ValueError as cause:
        raise errors.InvalidArgumentError(f"cannot make a tensor of {value!r:.80}: {cause}") from None


def to_array(value: Any, dtype: DType) -> np.ndarray:
    """A read-only copy of a value. Floats are rounded to fit; any other loss is an error."""
    try:
        array = _strings(value) if dtype is dtypes.string else _numbers(as_numpy(value), dtype)
    except (OverflowError, TypeError, ValueError) as cause:
        raise errors.InvalidArgumentError(f"cannot make a {dtype} tensor of {value!r:.80}: {cause}") from None
    array.flags.writeable = False
    return array


def _strings(value: Any) -> np.ndarray:
    array = np.array(value, object)
    for position, item in np.ndenumerate(array):
        if not isinstance(item, str | bytes):
            raise TypeError(f"{item!r} is not a string")
        array[position] = item.encode() if isinstance(item, str) else bytes(item)
    return array


def _numbers(given: np.ndarray, dtype: DType) -> np.ndarray:
    if dtype.is_object or given.dtype.kind in "OSUT" or (given.dtype.kind == "c" and not dtype.is_complex):
        raise TypeError("its elements are of another kind")
    if given.dtype == dtype.numpy:
        return given.copy()
    with np.errstate(all="ignore"):
        array = given.astype(dtype.numpy, order="C")
    if array.dtype.kind in "iub" and not np.array_equal(array, given):
        raise ValueError(f"it cannot hold {given[array != given].flat[0]}")
    return array


def to_attribute(attribute: Attribute, value: Any) -> Any:
    """A value as `Node.attrs` holds it, checked against the attribute's declaration."""
    kind = attribute.kind.removeprefix("list(").removesuffix(")")
    is_list = kind != attribute.kind
    try:
        if is_list and isinstance(value, str | bytes):
            raise TypeError
        items = [_element(kind, item) for item in (value if is_list else [value])]
    except (AttributeError, TypeError, ValueError):
        raise errors.InvalidArgumentError(f"{attribute.name} takes {attribute.kind}, but got {value!r:.80}") from None
    for item in items if attribute.allowed else ():
        if item not in (attribute.allowed or ()):
            raise errors.InvalidArgumentError(f"{attribute.name} must be one of {attribute.allowed}, but is {item!r}")
    if attribute.minimum is not None and (size := len(items) if is_list else items[0]) < attribute.minimum:
        what = f"the length of {attribute.name}" if is_list else attribute.name
        raise errors.InvalidArgumentError(f"{what} must be at least {attribute.minimum}, but is {size}")
    return items if is_list else items[0]


def _element(kind: str, value: Any) -> Any:
    match kind, value:
        case ("type", DType()) | ("string", str()) | ("func", FunctionRef()):
            return value
        case "bool", _ if value in (False, True):
            return bool(value)
        case "int", _:
            return operator.index(value)
        case "float", _:
            return float(np.float32(value.__float__()))  # as a file would hold it
        case "string", bytes():
            return value.decode("utf-8", "surrogateescape")
        case "type", _ if value is not None:
            return dtypes.as_dtype(value)
        case "shape", _ if all(dim is None or dim >= 0 for dim in as_shape(value) or ()):
            return as_shape(value)
        case "tensor", _:
            return to_array(value, natural_dtype(value))
        case "func", str():
            return FunctionRef(value)
    raise TypeError
