"""Elements in memory and in registers. Narrow floats are held as float32, and types with no arithmetic as bits."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.codegen.code import Code, Index, Value
from eddyflow.dtypes import DType

_FLOATS = {dtypes.float32: "float", dtypes.float64: "double"}
NARROW = (dtypes.float16, dtypes.bfloat16)


@dataclass(frozen=True, slots=True)
class Lanes:
    """How many elements one step handles. Those outside `mask` must not be touched in memory."""

    count: int = 1
    mask: Value | None = None


ONE = Lanes()


def stored_as(dtype: DType) -> str:
    return _FLOATS.get(dtype) or f"i{8 * dtype.size}"


def held_as(dtype: DType) -> str:
    return "i1" if dtype.is_bool else "float" if dtype in NARROW else stored_as(dtype)


def from_memory(value: Value, dtype: DType) -> Value:
    if dtype is dtypes.float16:
        return value.to("bitcast", "half").to("fpext", "float")
    if dtype is dtypes.bfloat16:
        return (value.to("zext", "i32") << 16).to("bitcast", "float")
    return value.differs(0) if dtype.is_bool else value


def to_memory(value: Value, dtype: DType) -> Value:
    if dtype is dtypes.float16:
        return value.to("fptrunc", "half").to("bitcast", "i16")
    if dtype is dtypes.bfloat16:
        bits = value.to("bitcast", "i32")
        nearest_even = bits + 0x7FFF + ((bits >> 16) & 1)
        return (value.code.select(value.differs(value), bits | 0x400000, nearest_even) >> 16).to("trunc", "i16")
    return value.to("zext", "i8") if dtype.is_bool else value


def rounded(value: Value, dtype: DType) -> Value:
    """A result, with no more precision than its dtype has."""
    return from_memory(to_memory(value, dtype), dtype) if dtype in NARROW else value


def literal(code: Code, number: Any, dtype: DType) -> Value:
    """A constant of a numeric dtype."""
    array, element = np.asarray(number, dtype.numpy), held_as(dtype)
    if element in ("float", "double"):
        return code.value(float(array.astype(np.float64).item()), element)
    return code.value(int.from_bytes(array.tobytes(), "little"), element)


def load(base: Value, index: Index, dtype: DType, step: Index = 0, lanes: Lanes = ONE) -> Value:
    """Elements from `index`, `step` apart. If they are all the same element, a scalar."""
    code, element = base.code, stored_as(dtype)
    pointer = base.at(index, element)
    known = step if type(step) is int and pointer.lanes == 1 else None
    if lanes.count == 1 or known == 0:
        return from_memory(pointer.load(element), dtype)
    if known == 1 and lanes.mask is None:
        value = pointer.load(element, lanes.count)
    elif known == -1 and lanes.mask is None:
        value = pointer.at(1 - lanes.count, element).load(element, lanes.count).pick(range(lanes.count - 1, -1, -1))
    else:
        zero = code.value(0, element, lanes.count)
        name, pointer = ("load", pointer) if known == 1 else ("gather", _each(pointer, step, element, lanes))
        arguments = pointer, _mask(code, lanes), zero
        value = code.overloaded(f"masked.{name}", [zero, pointer], element, *arguments, lanes=lanes.count)
    return from_memory(value, dtype)


def load_or_repeat(base: Value, index: Index, dtype: DType, step: Value, lanes: Lanes) -> Value:
    """`load`, for a step that is 0 or 1."""
    code, element = base.code, stored_as(dtype)
    pointer = base.at(index, element)
    first = code.spread(pointer.load(element), lanes.count)
    mask = _mask(code, lanes) & step.differs(0)
    value = code.overloaded("masked.load", [first, pointer], element, pointer, mask, first, lanes=lanes.count)
    return from_memory(value, dtype)


def store(base: Value, index: Index, dtype: DType, value: Value, step: Index = 1, lanes: Lanes = ONE) -> None:
    """Write elements from `index`, `step` apart."""
    code, element = base.code, stored_as(dtype)
    pointer, value = base.at(index, element), code.spread(to_memory(value, dtype), lanes.count)
    adjacent = type(step) is int and step == 1
    if lanes.count == 1 or (adjacent and lanes.mask is None):
        pointer.store(value)
    else:
        name, pointer = ("store", pointer) if adjacent else ("scatter", _each(pointer, step, element, lanes))
        code.overloaded(f"masked.{name}", [value, pointer], "void", value, pointer, _mask(code, lanes))


def _each(pointer: Value, step: Index, element: str, lanes: Lanes) -> Value:
    return pointer.at(pointer.code.steps(lanes.count) * step, element)


def _mask(code: Code, lanes: Lanes) -> Value:
    return code.value(1, "i1", lanes.count) if lanes.mask is None else lanes.mask
