"""Element types. Each `DType` is a singleton, so `is` and `==` agree."""

from __future__ import annotations

import builtins
import importlib
from functools import cached_property
from typing import Any

import numpy as np

from eddyflow import errors

BY_NAME: dict[str, DType] = {}
BY_NUMBER: dict[int, DType] = {}


class DType:
    """An element type: its TensorFlow name, its number in files and the NumPy type that stores it."""

    def __init__(self, name: str, number: int, kind: str, size: int, storage: str | None = None) -> None:
        self.name, self.number, self.size = name, number, size
        self._storage = storage or name
        self.is_bool = kind == "bool"
        self.is_unsigned = kind == "unsigned"
        self.is_integer = kind in ("signed", "unsigned")
        self.is_floating = kind == "float"
        self.is_complex = kind == "complex"
        self.is_quantized = kind == "quantized"
        self.is_object = kind == "object"
        BY_NAME[name] = BY_NUMBER[number] = self

    @cached_property
    def numpy(self) -> np.dtype[Any]:
        """The NumPy type of this type's arrays."""
        if self._storage not in np.sctypeDict:
            import ml_dtypes  # noqa: F401  (registers the narrow types with NumPy)
        return np.dtype(self._storage)

    @property
    def storage(self) -> DType:
        """The type that a run holds it as: a plain integer for a quantized type, otherwise itself."""
        return BY_NAME[self._storage] if self.is_quantized else self

    @property
    def real(self) -> DType:
        """The type of a complex type's parts, otherwise itself."""
        return {complex64: float32, complex128: float64}.get(self, self)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)


float32 = DType("float32", 1, "float", 4)
float64 = DType("float64", 2, "float", 8)
int32 = DType("int32", 3, "signed", 4)
uint8 = DType("uint8", 4, "unsigned", 1)
int16 = DType("int16", 5, "signed", 2)
int8 = DType("int8", 6, "signed", 1)
string = DType("string", 7, "object", 8, "object")
complex64 = DType("complex64", 8, "complex", 8)
int64 = DType("int64", 9, "signed", 8)
bool = DType("bool", 10, "bool", 1)
qint8 = DType("qint8", 11, "quantized", 1, "int8")
quint8 = DType("quint8", 12, "quantized", 1, "uint8")
qint32 = DType("qint32", 13, "quantized", 4, "int32")
bfloat16 = DType("bfloat16", 14, "float", 2)
qint16 = DType("qint16", 15, "quantized", 2, "int16")
quint16 = DType("quint16", 16, "quantized", 2, "uint16")
uint16 = DType("uint16", 17, "unsigned", 2)
complex128 = DType("complex128", 18, "complex", 16)
float16 = DType("float16", 19, "float", 2)
resource = DType("resource", 20, "object", 8, "object")
variant = DType("variant", 21, "object", 8, "object")
uint32 = DType("uint32", 22, "unsigned", 4)
uint64 = DType("uint64", 23, "unsigned", 8)
float8_e5m2 = DType("float8_e5m2", 24, "float", 1)
float8_e4m3fn = DType("float8_e4m3fn", 25, "float", 1)
float8_e4m3fnuz = DType("float8_e4m3fnuz", 26, "float", 1)
float8_e4m3b11fnuz = DType("float8_e4m3b11fnuz", 27, "float", 1)
float8_e5m2fnuz = DType("float8_e5m2fnuz", 28, "float", 1)
int4 = DType("int4", 29, "signed", 1)
uint4 = DType("uint4", 30, "unsigned", 1)
int2 = DType("int2", 31, "signed", 1)
uint2 = DType("uint2", 32, "unsigned", 1)
float4_e2m1fn = DType("float4_e2m1fn", 33, "float", 1)

_BY_NUMPY: dict[np.dtype[Any], DType] = {}


def of_numpy(dtype: np.dtype[Any]) -> DType:
    """The type of an array. Object and text arrays are strings."""
    if found := _BY_NUMPY.get(dtype):
        return found
    found = string if dtype.kind in "OSUT" else BY_NAME.get(dtype.name)
    if found is None:
        raise errors.InvalidArgumentError(f"NumPy's {dtype} has no tensor type")
    _BY_NUMPY[dtype] = found
    return found


def as_dtype(value: Any) -> DType:
    """A `DType` from itself, its name or anything that `np.dtype` takes."""
    if isinstance(value, DType):
        return value
    if isinstance(value, str) and value in BY_NAME:
        return BY_NAME[value]
    return of_numpy(np.dtype(value))


def limits(dtype: DType) -> tuple[builtins.bool | int | float, builtins.bool | int | float]:
    """The lowest and the highest finite value of a real type."""
    if dtype.is_bool:
        return False, True
    library = importlib.import_module("ml_dtypes" if dtype.numpy.isbuiltin == 2 else "numpy")
    if dtype.is_floating:
        floats = library.finfo(dtype.numpy)
        return float(floats.min), float(floats.max)
    integers = library.iinfo(dtype.numpy)
    return int(integers.min), int(integers.max)
