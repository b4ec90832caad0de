"""Between numbers and their text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.formats.tensors import to_bytes
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk

_HEXADECIMAL = re.compile(rb"\s*[-+]?0[xX]")
_ESCAPES = {
    **{value: b"\\%03o" % value for value in (*range(32), 127)},
    **{ord(raw): b"\\" + shown.encode() for raw, shown in zip("\n\r\t\"'\\", "nrt\"'\\", strict=True)},
}


def parse_numbers(strings: list[bytes], dtype: DType) -> np.ndarray:
    """A vector of the numbers that the strings spell."""
    if b"_" not in b"".join(strings):  # which Python allows between digits
        with suppress(ValueError, OverflowError):
            return np.fromiter(map(float if dtype.is_floating else int, strings), dtype.numpy, len(strings))
    return np.array([_parse_number(string, dtype) for string in strings], dtype.numpy)


def _parse_number(string: bytes, dtype: DType) -> Any:
    with suppress(ValueError, OverflowError):
        if dtype.is_floating and _HEXADECIMAL.match(string):
            return float.fromhex(string.decode())
        if b"_" not in string:
            return float(string) if dtype.is_floating else dtype.numpy.type(int(string))
    raise errors.InvalidArgumentError(f"{string[:80]!r} is not a number of type {dtype}")


@op("StringToNumber")
def string_to_number(string_tensor: Tensor, *, out_type: DType) -> Tensor:
    """The number that each string spells."""
    return bulk.transform(lambda strings: parse_numbers(strings, out_type), string_tensor, dtype=out_type)


@op("AsString")
def as_string(input: Tensor, *, precision: int, scientific: bool, shortest: bool, width: int, fill: str) -> Tensor:
    """Each element as C's printf writes it."""
    dtype = input.dtype
    if dtype is dtypes.variant:
        raise errors.UnimplementedError("AsString is not supported for variants")
    fractional = dtype.is_floating or dtype.is_complex
    plain = precision < 0 and not scientific and not shortest
    ir.check(fractional or plain, "precision, scientific and shortest do not apply to {}", dtype)
    ir.check(not (scientific and shortest), "scientific and shortest exclude each other")
    ir.check(fill in ("", " ", "+", "-", "0", "#"), "fill must be one of ' +-0#', but is '{}'", fill)
    letter = "g" if shortest else "e" if scientific else "f" if fractional else "s" if dtype.is_object else "d"
    flag = "" if dtype.is_unsigned and fill in (" ", "+") else fill
    form = f"%{flag}{width if width > 0 else ''}{f'.{precision}' if precision >= 0 else ''}{letter}".encode()

    def write(values: list[Any]) -> Iterable[bytes]:
        if dtype.is_bool:
            return map((b"false", b"true").__getitem__, values)
        if dtype.is_complex:
            return (b"(%s,%s)" % (form % value.real, form % value.imag) for value in values)
        return map(form.__mod__, values)

    return bulk.transform(write, input)


def _element(value: Any) -> bytes:
    match value:
        case bytes():
            return b'"%s"' % b"".join(_ESCAPES.get(byte) or bytes([byte]) for byte in value)
        case complex() | np.complexfloating():
            return b"(%g,%g)" % (value.real, value.imag)
        case int() | np.integer() | np.bool_():
            return b"%d" % int(value)
    # Few digits if they give the number back, otherwise enough for any.
    kind, few, enough = (np.float64, 15, 17) if isinstance(value, float) else (np.float32, 6, 9)
    text = b"%.*g" % (few, float(value))
    return text if kind(text) == kind(value) else b"%.*g" % (enough, float(value))


def summary(array: Any, edge: int, depth: int = 0) -> bytes:
    """An array in brackets, with only `edge` elements from both ends of each axis, or all if `edge` is negative."""
    if not isinstance(array, np.ndarray):
        return _element(array)
    if not array.ndim:
        return _element(array[()])
    if not array.size:
        return b"[]"
    shown: Iterable[int | None] = range(len(array))
    if 0 <= 2 * edge < len(array):
        shown = [*range(edge), None, *range(len(array) - edge, len(array))]
    between = b" " if array.ndim == 1 else b"\n" * (array.ndim - 1) + b" " * (depth + 1)
    return b"[%s]" % between.join(b"..." if at is None else summary(array[at], edge, depth + 1) for at in shown)


@op("StringFormat")
def string_format(inputs: list[Tensor], *, template: str, placeholder: str, summarize: int) -> Tensor:
    """The template, with a summary of one tensor for each placeholder."""
    first, *rest = to_bytes(template).split(to_bytes(placeholder))
    ir.check(len(rest) == len(inputs), "the template has {} placeholders, for {} tensors", len(rest), len(inputs))

    def compute(*arrays: np.ndarray) -> bytes:
        return first + b"".join(summary(array, summarize) + text for array, text in zip(arrays, rest, strict=True))

    return ir.host(compute, inputs, [(dtypes.string, ())])[0]
