"""Lengths, case, trimming, substrings and Base64."""

from __future__ import annotations

import base64
import binascii

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk


def _character_bounds(strings: list[bytes]) -> tuple[bytes, np.ndarray, np.ndarray]:
    """The strings joined, the position of every character and of the end, and the splits of the characters."""
    data = b"".join(strings)
    starts = bulk.character_starts(data)
    return data, np.append(starts, len(data)), np.searchsorted(starts, rows.splits_of(bulk.lengths(strings)))


@op("StringLength")
def string_length(input: Tensor, *, unit: str) -> Tensor:
    """The number of bytes or UTF-8 characters in each string."""
    count = bulk.lengths if unit == "BYTE" else lambda strings: np.diff(_character_bounds(strings)[2])
    return bulk.transform(count, input, dtype=dtypes.int32)


def _change_case(input: Tensor, encoding: str, method: str) -> Tensor:
    ir.check(encoding in ("", "utf-8"), "the encoding must be '' (ASCII) or 'utf-8', but is '{}'", encoding)
    of_bytes, of_text = getattr(bytes, method), getattr(str, method)

    def of_utf8(string: bytes) -> bytes:
        # TensorFlow hands ICU a C string, which ends at the first NUL.
        return of_text(string.partition(b"\0")[0].decode(errors="replace")).encode()

    return bulk.transform(lambda strings: map(of_utf8 if encoding else of_bytes, strings), input)


@op("StringLower")
def string_lower(input: Tensor, *, encoding: str) -> Tensor:
    """Each string in lower case."""
    return _change_case(input, encoding, "lower")


@op("StringUpper")
def string_upper(input: Tensor, *, encoding: str) -> Tensor:
    """Each string in upper case."""
    return _change_case(input, encoding, "upper")


@op("StringStrip")
def string_strip(input: Tensor) -> Tensor:
    """Each string without the ASCII white space at its ends."""
    return bulk.transform(lambda strings: map(bytes.strip, strings), input)


def _substrings(strings: list[bytes], positions: np.ndarray, counts: np.ndarray, unit: str) -> np.ndarray:
    if unit == "BYTE":
        data, bounds, splits = b"".join(strings), None, rows.splits_of(bulk.lengths(strings))
    else:
        data, bounds, splits = _character_bounds(strings)
    sizes = np.diff(splits)
    if (outside := (positions > sizes) | (positions < -sizes)).any():
        at = outside.argmax()
        raise errors.InvalidArgumentError(f"position {positions[at]} is outside {strings[at]!r}, the string at {at}")
    starts = positions + np.where(positions < 0, splits[1:], splits[:-1])
    left = splits[1:] - starts
    # A negative count takes all the bytes that are left, but no characters.
    stops = starts + np.where(counts < 0, left if bounds is None else 0, np.minimum(counts, left))
    return bulk.cut(data, starts, stops) if bounds is None else bulk.cut(data, bounds[starts], bounds[stops])


@op("Substr")
def substr(input: Tensor, pos: Tensor, len: Tensor, *, unit: str) -> Tensor:
    """Up to `len` bytes or characters of each string from `pos`, which counts from the end if it is negative."""

    def compute(*arrays: np.ndarray) -> np.ndarray:
        strings, positions, counts = np.broadcast_arrays(*arrays)
        return _substrings(strings.ravel().tolist(), positions.ravel(), counts.ravel(), unit).reshape(strings.shape)

    shape = ir.broadcast_shapes(input.shape, ir.same_shape(pos.shape, len.shape, "pos and len"))
    return ir.host(compute, [input, pos, len], [(dtypes.string, shape)])[0]


@op("EncodeBase64")
def encode_base64(input: Tensor, *, pad: bool) -> Tensor:
    """Each string in URL-safe Base64."""
    padding = b"" if pad else b"="
    return bulk.transform(lambda strings: (base64.urlsafe_b64encode(s).rstrip(padding) for s in strings), input)


# The other alphabet's two characters become ones that no alphabet has.
_FROM_URL_SAFE = bytes.maketrans(b"-_+/", b"+/!!")


def _from_base64(text: bytes) -> bytes:
    try:
        padding = b"" if text.endswith(b"=") else b"=" * (-len(text) % 4)
        return binascii.a2b_base64(text.translate(_FROM_URL_SAFE) + padding, strict_mode=True)
    except binascii.Error as error:
        raise errors.InvalidArgumentError(f"{text[:40]!r} is not URL-safe Base64 (with - and _): {error}") from None


@op("DecodeBase64")
def decode_base64(input: Tensor) -> Tensor:
    """The bytes that each string of URL-safe Base64 stands for. Padding is optional."""
    return bulk.transform(lambda strings: map(_from_base64, strings), input)
