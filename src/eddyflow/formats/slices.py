"""Parts of a tensor, as checkpoints name those of a partitioned variable."""

from __future__ import annotations

from typing import Any

from eddyflow import errors
from eddyflow.formats import tensors

Extents = tuple[tuple[int, int], ...]
"""A start and a length for each dimension. The length -1 is the whole dimension."""

Box = tuple[range, ...]
"""The indices that a part covers in each dimension."""


def read_extents(proto: Any) -> Extents:
    """The extents of a TensorSliceProto."""
    return tuple((extent.start, extent.length if extent.HasField("length") else -1) for extent in proto.extent)


def to_box(extents: Extents, shape: tuple[int, ...]) -> Box | None:
    """The indices that the extents cover; None where they do not lie inside `shape`."""
    if len(extents) != len(shape):
        return None
    box = []
    for (start, length), size in zip(extents, shape, strict=True):
        if length != -1 and not 0 <= start <= start + length <= size:
            return None
        box.append(range(size) if length == -1 else range(start, start + length))
    return tuple(box)


def parse_spec(spec: str) -> tuple[tuple[int, ...], Box]:
    """The whole shape and the part that a spec such as "4 6 0,2:-" gives: rows 0 and 1 of a 4 by 6 matrix."""
    try:
        *sizes, part = spec.split()
        shape = tuple(map(int, sizes))
        pairs = [("0,-1" if text == "-" else text).split(",") for text in part.split(":")]
        box = to_box(tuple((int(start), int(length)) for start, length in pairs), shape)
    except ValueError:
        box = None
    if box is None:
        raise errors.InvalidArgumentError(
            f"expected a shape and a slice inside it, as in '4 6 0,2:-', but got {spec!r}"
        )
    return shape, box


def overlap(first: Box, second: Box) -> Box:
    """The indices that two boxes share."""
    return tuple(range(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(first, second, strict=True))


def within(inner: Box, outer: Box) -> tuple[slice, ...]:
    """The index that picks `inner` from an array that holds `outer`."""
    return tuple(slice(a.start - b.start, a.stop - b.start) for a, b in zip(inner, outer, strict=True))


def part_key(name: str, extents: Extents) -> bytes:
    """The table key of a part, in TensorFlow's order-preserving code."""
    escapes = {0x00: b"\x00\xff", 0xFF: b"\xff\x00"}
    escaped = b"".join(escapes.get(byte, bytes([byte])) for byte in tensors.to_bytes(name))
    rank = bytes([1, len(extents)]) if extents else b"\0"
    return b"\0" + escaped + b"\0\1" + rank + b"".join(_signed(number) for pair in extents for number in pair)


def _signed(number: int) -> bytes:
    """Two's complement in as few bytes as will do, with as many leading bits flipped as there are bytes."""
    size = (~number if number < 0 else number).bit_length() // 7 + 1
    return ((number % (1 << 8 * size)) ^ ((1 << size) - 1 << 7 * size)).to_bytes(size, "big")
