"""The sorted key-value table (LevelDB's) in which checkpoints keep their index.

A table is data blocks, an index block that points at them, and a footer that points at the index block.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator, Mapping
from typing import Any

import google_crc32c

from eddyflow import errors, limits
from eddyflow.formats import files, varints

MAGIC = struct.pack("<Q", 0xDB4775248B80FB57)
_FOOTER_SIZE = 48
_TRAILER = struct.Struct("<BI")  # after each block: its compression and its checksum
_BLOCK_SIZE = 256 * 1024
_RESTART_INTERVAL = 16
_MOST_KEY_EXPANSION = 64  # writers store every sixteenth key whole


def checksum(*parts: Any) -> int:
    """The masked CRC-32C of some bytes or byte arrays in a row."""
    crc = 0
    for part in parts:
        crc = google_crc32c.extend(crc, part)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def read_table(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The keys and values of a table, in order, with checksums verified."""
    if len(data) < _FOOTER_SIZE or not data.endswith(MAGIC):
        foreign = files.foreign_kind(data)
        raise errors.DataLossError(f"it is {foreign or 'cut short, or no checkpoint: the closing mark is missing'}")
    (_, _, offset, size), _ = varints.read_many(data[-_FOOTER_SIZE:], 0, 4)
    end = 0
    for _, handle in _entries(_block(data, offset, size)):
        (offset, size), _ = varints.read_many(handle, 0, 2)
        if offset < end:
            raise errors.DataLossError("its blocks overlap")
        end = offset + size + _TRAILER.size
        yield from _entries(_block(data, offset, size))


def _block(data: bytes, offset: int, size: int) -> bytes:
    end = offset + size
    if end + _TRAILER.size > len(data):
        raise errors.DataLossError("a block lies past the end of the file")
    block = data[offset:end]
    compression, expected = _TRAILER.unpack_from(data, end)
    if checksum(block, data[end : end + 1]) != expected:
        raise errors.DataLossError(f"the block at byte {offset} fails its checksum")
    if compression > 1:
        raise errors.DataLossError(f"a block has the unknown compression {compression}")
    return _decompress_snappy(block) if compression else block


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each key is stored as the length that it shares with the one before, and the rest."""
    end = len(block) - 4 * (int.from_bytes(block[-4:], "little") + 1)
    if end < 0:
        raise errors.DataLossError("a block is malformed")
    position, key, room = 0, b"", _MOST_KEY_EXPANSION * len(block)
    while position < end:
        (shared, unshared, size), key_start = varints.read_many(block, position, 3)
        value_start = key_start + unshared
        position = value_start + size
        if shared > len(key) or position > end:
            raise errors.DataLossError("an entry overruns its block")
        if (room := room - shared) < 0:
            raise errors.DataLossError("a block's keys are out of all proportion to its size")
        key = key[:shared] + block[key_start:value_start]
        yield key, block[value_start:position]


def _decompress_snappy(data: bytes) -> bytes:
    """Snappy is a run of literals and of copies from earlier output: too little to take a dependency for."""
    size, position = varints.read(data, 0)
    limits.check("tensor_bytes", size, "the size in bytes of a compressed block")
    output = bytearray()
    while position < len(data) and len(output) <= size:
        kind, length = data[position] & 3, data[position] >> 2
        width = (max(length - 59, 0), 1, 2, 4)[kind]
        operand = int.from_bytes(data[position + 1 : position + 1 + width], "little")
        position += 1 + width
        if kind == 0:
            length = (operand if width else length) + 1
            output += data[position : position + length]
            position += length
            continue
        distance, length = (length >> 3 << 8 | operand, (length & 7) + 4) if kind == 1 else (operand, length + 1)
        if not 0 < distance <= len(output):
            break
        pattern = output[len(output) - distance : len(output) - distance + length]
        output += (pattern * (length // distance + 1))[:length]
    if position != len(data) or len(output) != size:
        raise errors.DataLossError("a compressed block is malformed")
    return bytes(output)


def build_table(entries: Mapping[bytes, bytes]) -> bytes:
    """The bytes of a table with these entries."""
    output = bytearray()

    def append_block(items: list[tuple[bytes, bytes]]) -> bytes:
        block = _build_block(items)
        handle = varints.encode(len(output), len(block))
        output.extend(block + _TRAILER.pack(0, checksum(block, b"\0")))
        return handle

    index, pending, size = [], [], 0
    for number, (key, value) in enumerate(sorted(entries.items()), 1):
        pending.append((key, value))
        size += len(key) + len(value)
        if size >= _BLOCK_SIZE or number == len(entries):
            index.append((key, append_block(pending)))
            pending, size = [], 0
    handles = append_block([]) + append_block(index)
    return bytes(output) + handles.ljust(_FOOTER_SIZE - len(MAGIC), b"\0") + MAGIC


def _build_block(items: list[tuple[bytes, bytes]]) -> bytes:
    block, restarts, previous = bytearray(), [0], b""
    for number, (key, value) in enumerate(items):
        if number and number % _RESTART_INTERVAL == 0:
            restarts.append(len(block))
            previous = b""
        shared = len(os.path.commonprefix([previous, key]))  # noqa: RUF071
        block += varints.encode(shared, len(key) - shared, len(value)) + key[shared:] + value
        previous = key
    return bytes(block) + struct.pack(f"<{len(restarts) + 1}I", *restarts, len(restarts))
