"""Tensors as bytes: raw memory, TensorProto messages and compressed strings."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from eddyflow import dtypes, errors, ir, limits
from eddyflow.dtypes import DType
from eddyflow.formats import schema, tensors
from eddyflow.ir import Tensor
from eddyflow.ops.ragged.rows import require_rank
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk

_WINDOW_BITS = {"ZLIB": zlib.MAX_WBITS, "GZIP": zlib.MAX_WBITS + 16}


def _numbers(data: bytes, shape: tuple[int, ...], size: int, dtype: DType, little_endian: bool) -> np.ndarray:
    """The numbers in strings of `size` bytes that lie end to end."""
    if size % dtype.size:
        raise errors.InvalidArgumentError(f"{size} bytes are not a whole number of {dtype} values")
    values = np.frombuffer(data, np.uint8) != 0 if dtype.is_bool else np.frombuffer(data, dtype.numpy)
    if not little_endian:
        values = values.view(f"u{dtype.real.size}").byteswap().view(dtype.numpy)
    return values.reshape(*shape, size // dtype.size)


@op("DecodeRaw")
def decode_raw(bytes: Tensor, *, out_type: DType, little_endian: bool) -> Tensor:
    """The numbers that strings of one length hold, along a new last axis."""

    def compute(array: np.ndarray) -> np.ndarray:
        strings = array.ravel().tolist()
        if len(sizes := set(map(len, strings))) > 1:
            raise errors.InvalidArgumentError(
                f"the strings must have one length, but have {min(sizes)} to {max(sizes)}"
            )
        return _numbers(b"".join(strings), array.shape, max(sizes, default=0), out_type, little_endian)

    return ir.host(compute, [bytes], [(out_type, [*bytes.shape, None])])[0]


@op("DecodePaddedRaw")
def decode_padded_raw(input_bytes: Tensor, fixed_length: Tensor, *, out_type: DType, little_endian: bool) -> Tensor:
    """The numbers that strings hold, once each is cut or filled with zeros to `fixed_length` bytes."""
    require_rank(0, fixed_length=fixed_length)
    length = fixed_length.item()
    ir.check(length > 0, "fixed_length must be positive, but is {}", length)

    def compute(array: np.ndarray, size: np.ndarray) -> np.ndarray:
        limits.check("run_bytes", array.size * int(size), "the size in bytes of the padded strings")
        return _numbers(array.astype(f"S{size}").tobytes(), array.shape, int(size), out_type, little_endian)

    return ir.host(compute, [input_bytes, fixed_length], [(out_type, [*input_bytes.shape, length // out_type.size])])[0]


@op("DecodeCompressed")
def decode_compressed(bytes: Tensor, *, compression_type: str) -> Tensor:
    """Each string decompressed."""
    if not compression_type:
        return bytes
    ir.check(compression_type in _WINDOW_BITS, "the compression must be ZLIB or GZIP, but is '{}'", compression_type)
    return bulk.transform(lambda strings: (_inflate(string, compression_type) for string in strings), bytes)


def _inflate(data: bytes, compression: str) -> bytes:
    result = b""
    while data:
        stream = zlib.decompressobj(_WINDOW_BITS[compression])
        try:
            result += stream.decompress(data, limits.tensor_bytes + 1)
        except zlib.error as error:
            raise errors.DataLossError(f"a string is not valid {compression} data: {error}") from None
        limits.check("tensor_bytes", len(result), "the size of a decompressed string")
        data = stream.unused_data
    return result


@op("SerializeTensor")
def serialize_tensor(tensor: Tensor, *, T: DType) -> Tensor:
    """A tensor as a serialized TensorProto."""

    def compute(array: np.ndarray) -> bytes:
        if T.is_object:
            return tensors.from_array(array, T).SerializeToString()
        shape = tensors.from_shape(array.shape)
        return schema.TensorProto(
            dtype=T.number, tensor_shape=shape, tensor_content=array.tobytes()
        ).SerializeToString()

    return ir.host(compute, [tensor], [(dtypes.string, ())])[0]


def _tensor_proto(serialized: bytes) -> Any:
    try:
        return schema.TensorProto.FromString(serialized)
    except DecodeError:
        raise errors.InvalidArgumentError(f"{serialized[:40]!r} is not a serialized tensor") from None


@op("ParseTensor")
def parse_tensor(serialized: Tensor, *, out_type: DType) -> Tensor:
    """The tensor that a serialized TensorProto holds."""
    require_rank(0, serialized=serialized)
    if serialized.array is None:
        ir.require_eager("the rank of a parsed tensor depends on the data")
    proto = _tensor_proto(serialized.numpy().item())
    if (found := tensors.to_dtype(proto.dtype)) is not out_type:
        raise errors.InvalidArgumentError(f"expected a serialized tensor of {out_type}, but it holds {found}")
    return ir.constant(tensors.to_array(proto), out_type)
