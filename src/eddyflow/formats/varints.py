"""Unsigned integers in seven-bit groups, lowest first."""

from __future__ import annotations

from eddyflow import errors


def read(data: bytes, position: int) -> tuple[int, int]:
    """The integer at `position`, and the position after it."""
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    raise errors.DataLossError("a stored length is cut short or malformed")


def read_many(data: bytes, position: int, count: int) -> tuple[list[int], int]:
    """`count` integers in a row, and the position after them."""
    run = data[position : position + count]
    if len(run) == count and run.isascii():
        return list(run), position + count
    values = []
    for _ in range(count):
        value, position = read(data, position)
        values.append(value)
    return values, position


def encode(*values: int) -> bytes:
    """The bytes of some integers in a row."""
    data = bytearray()
    for value in values:
        while value >= 0x80:
            data.append(value & 0x7F | 0x80)
            value >>= 7
        data.append(value)
    return bytes(data)
