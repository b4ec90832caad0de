"""Between NumPy arrays and TensorProto, and the dtypes and shapes that files state."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, limits
from eddyflow.dtypes import DType
from eddyflow.formats import schema, varints

_REF_OFFSET = 100
_MAX_RANK = 64  # NumPy's
# The field that lists a type's values, and the NumPy type of its entries. Narrow integers use int_val.
_VALUE_FIELDS: dict[DType, tuple[str, Any]] = {
    dtypes.float32: ("float_val", np.float32),
    dtypes.float64: ("double_val", np.float64),
    dtypes.int64: ("int64_val", np.int64),
    dtypes.uint32: ("uint32_val", np.uint32),
    dtypes.uint64: ("uint64_val", np.uint64),
    dtypes.bool: ("bool_val", np.bool_),
    dtypes.complex64: ("scomplex_val", np.float32),
    dtypes.complex128: ("dcomplex_val", np.float64),
    dtypes.float16: ("half_val", np.int32),
    dtypes.bfloat16: ("half_val", np.int32),
}


def to_dtype(number: int) -> DType:
    """The type with a number in files. A ref type gives its base."""
    found = dtypes.BY_NUMBER.get(number - _REF_OFFSET if number > _REF_OFFSET else number)
    if found is None:
        raise errors.InvalidArgumentError(f"{number} is not the number of a dtype")
    return found


def to_shape(proto: Any) -> tuple[int | None, ...] | None:
    """A TensorShapeProto as a tuple, with None for an unknown dimension, or None for an unknown rank."""
    return None if proto.unknown_rank else tuple([dim.size if dim.size >= 0 else None for dim in proto.dim])


def from_shape(shape: Iterable[int | None] | None) -> Any:
    """The TensorShapeProto of a shape."""
    if shape is None:
        return schema.TensorShapeProto(unknown_rank=True)
    return schema.TensorShapeProto(dim=[{"size": -1 if size is None else int(size)} for size in shape])


def known_shape(proto: Any) -> tuple[int, ...]:
    """The shape of a stored tensor: every dimension known, and one that an array can have."""
    shape = tuple([dim.size for dim in proto.dim])
    if proto.unknown_rank or min(shape, default=0) < 0:
        raise errors.InvalidArgumentError(f"a stored tensor needs a known shape, but has {to_shape(proto)}")
    if len(shape) > _MAX_RANK or math.prod(filter(None, shape)) >= 2**59:
        raise errors.InvalidArgumentError(f"no tensor can have the shape {list(shape[: _MAX_RANK + 1])}")
    return shape


def allocate(shape: Sequence[int], dtype: DType) -> np.ndarray:
    """An unfilled array of a size that a file claims."""
    what = f"a {dtype} tensor of shape {list(shape)}"
    limits.check("tensor_bytes", math.prod(shape) * dtype.size, f"the size in bytes of {what}")
    with limits.memory_for(what):
        return np.empty(shape, dtype.numpy)


def string_array(values: Sequence[bytes]) -> np.ndarray:
    """A vector of strings."""
    return np.fromiter(values, object, len(values))


def to_bytes(value: Any) -> bytes:
    """An element of a string tensor, from bytes or text."""
    if isinstance(value, str):
        return value.encode("utf-8", "surrogateescape")
    if not isinstance(value, bytes | bytearray | memoryview):
        raise errors.InvalidArgumentError(f"a string tensor holds bytes or str, not {type(value).__name__}")
    return bytes(value)


def split_strings(data: bytes, start: int, lengths: Sequence[int]) -> np.ndarray:
    """The strings of the given lengths that fill `data` from `start` to its end."""
    if start + sum(lengths) != len(data):
        raise errors.DataLossError(f"strings of {sum(lengths)} bytes in all are stored in {len(data) - start}")
    strings = []
    for length in lengths:
        strings.append(data[start : start + length])
        start += length
    return string_array(strings)


def listed_values(proto: Any, dtype: DType) -> np.ndarray:
    """The values in a TensorProto's typed field, as a vector."""
    if dtype is dtypes.string:
        return string_array(proto.string_val)
    if dtype.is_floating and dtype.size == 1:
        return np.frombuffer(proto.float8_val, dtype.numpy)
    field, entry_type = _VALUE_FIELDS.get(dtype, ("int_val", np.int32))
    entries = getattr(proto, field)
    values = np.fromiter(entries, entry_type, len(entries))
    if field == "half_val":
        return values.astype(np.uint16).view(dtype.numpy)
    if dtype.is_complex:
        return values[: len(values) // 2 * 2].view(dtype.numpy)
    return values.astype(dtype.numpy, copy=False)


def listed(array: np.ndarray, dtype: DType) -> Any:
    """A TensorProto with only the typed field that `listed_values` reads."""
    values = np.ascontiguousarray(array).reshape(-1)
    if dtype is dtypes.string:
        return schema.TensorProto(string_val=values.tolist())
    if dtype.is_object or (dtype.is_floating and dtype.size == 1):
        raise errors.UnimplementedError(f"a {dtype} tensor cannot be saved in a V1 checkpoint")
    field, entry_type = _VALUE_FIELDS.get(dtype, ("int_val", np.int32))
    entries = values.view(np.uint16) if field == "half_val" else values.view(entry_type) if dtype.is_complex else values
    return schema.TensorProto(**{field: entries.astype(entry_type).tolist()})


def _packed_values(content: bytes, dtype: DType, shape: tuple[int, ...]) -> np.ndarray:
    count = math.prod(shape)
    if dtype is dtypes.string:
        lengths, start = varints.read_many(content, 0, count)
        return split_strings(content, start, lengths)
    if len(content) != count * dtype.size:
        raise errors.InvalidArgumentError(
            f"a {dtype} tensor of shape {list(shape)} needs {count * dtype.size} bytes, but holds {len(content)}"
        )
    # Compiled code counts on a bool being 0 or 1.
    return np.frombuffer(content, np.uint8) != 0 if dtype.is_bool else np.frombuffer(content, dtype.numpy)


def to_array(proto: Any) -> np.ndarray:
    """The value of a TensorProto. It may be read-only. A quantized type gives its plain integers."""
    dtype, shape = to_dtype(proto.dtype), known_shape(proto.tensor_shape)
    if dtype in (dtypes.resource, dtypes.variant):
        raise errors.UnimplementedError(f"a stored {dtype} tensor cannot be read as an array")
    count = math.prod(shape)
    if count and (content := proto.tensor_content):
        return _packed_values(content, dtype, shape).reshape(shape)
    values = listed_values(proto, dtype)
    if len(values) >= count:
        return values[:count].reshape(shape)
    # A short list repeats its last value, and an empty one means zeros.
    array = allocate(shape, dtype)
    flat = array.reshape(-1)
    flat[: len(values)] = values
    flat[len(values) :] = values[-1:] if len(values) else b"" if dtype is dtypes.string else 0
    return array


def from_array(array: Any, dtype: DType | None = None) -> Any:
    """The TensorProto of an array, converted to `dtype` where one is given."""
    if dtype is None:
        dtype = dtypes.of_numpy(np.asarray(array).dtype)
    if dtype in (dtypes.resource, dtypes.variant):
        raise errors.UnimplementedError(f"a {dtype} tensor cannot be stored")
    values = np.asarray(array, dtype.numpy)
    proto = schema.TensorProto(dtype=dtype.number, tensor_shape=from_shape(values.shape))
    if dtype is dtypes.string:
        proto.string_val.extend(map(to_bytes, values.reshape(-1)))
    elif values.size == 1 and dtype in (dtypes.int32, dtypes.int64, dtypes.bool):
        # As TensorFlow writes them: some of its tools read an axis or a flag from this field alone.
        getattr(proto, _VALUE_FIELDS.get(dtype, ("int_val",))[0]).append(values.item())
    else:
        proto.tensor_content = values.tobytes()
    return proto
