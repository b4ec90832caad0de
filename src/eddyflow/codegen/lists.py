"""Lists in memory: one block with no pointers in it, so that a list is copied, or nested, as plain bytes.

The block is a header, a heap of records and a table of entries, which is itself on the heap. A record is an item's
bytes and then its extents. The length is not stored: it is a dimension. An entry past the length keeps its record for
the next push, so a stack makes no garbage.
"""

from __future__ import annotations

from eddyflow import errors
from eddyflow.codegen import abi, kernels, runtime
from eddyflow.codegen.code import Index, Value
from eddyflow.codegen.machine import Buffer, Machine, extents, own_symbols
from eddyflow.ir import Dim, Instruction, Tensor, dims, lists

_USED, _TABLE, _ENTRIES = range(3)  # the header's words
_HEADER_BYTES = 32
_OFFSET, _ROOM, _SIZE, _ENTRY_WORDS = range(4)
_UNSET = -1


def _entry(block: Value, index: Index) -> Value:
    return block.at(block[_TABLE]).word(index * _ENTRY_WORDS)


def _extents_at(size: Index) -> Index:
    return (size + 7) & -8


def _append(workspace: Value, slot: Value, size: Value) -> tuple[Value, Value]:
    """Take `size` more bytes of the heap. Gives the block and their offset, or returns null from the function."""
    code = workspace.code
    alignment = code.select(size >= abi.ALIGNMENT, abi.ALIGNMENT, 8)
    offset = (slot.word(abi.SLOT_DATA).load("ptr")[_USED] + alignment - 1) & -alignment
    end = code.intrinsic("sadd.sat", offset, size)
    block = code.helper(runtime.extend, "ptr", workspace, slot, end, attributes="alwaysinline")
    with code.when(block.equals(0), rare=True):
        code.leave(block)
    block[_USED] = end
    return block, offset


def _add_entries(workspace: Value, slot: Value, start: Value, stop: Value) -> None:
    """Make the entries from `start` to `stop` exist, unset. Returns the block, or null."""
    code = workspace.code
    had = slot.word(abi.SLOT_DATA).load("ptr")[_ENTRIES]
    with code.when(stop > had, rare=True):
        entries = code.smaller(code.intrinsic("smax", stop, had * 2), 2**56)
        block, offset = _append(workspace, slot, code.value(entries * (8 * _ENTRY_WORDS)))
        code.copy(block.at(offset), block.at(block[_TABLE]), had * (8 * _ENTRY_WORDS))
        block[_TABLE], block[_ENTRIES] = offset, entries
        for index in code.range(had, entries):
            _entry(block, index)[_OFFSET] = _entry(block, index)[_ROOM] = 0
    block = slot.word(abi.SLOT_DATA).load("ptr")
    for index in code.range(start, stop):
        _entry(block, index)[_SIZE] = _UNSET
    code.leave(block)


def _claim(workspace: Value, slot: Value, index: Value, size: Value, rank: Value) -> None:
    """Return the record for an item of `size` bytes, or null."""
    code = workspace.code
    needed = _extents_at(code.smaller(size, 2**60)) + rank * 8
    room = _entry(slot.word(abi.SLOT_DATA).load("ptr"), index)[_ROOM]
    with code.when(needed > room):
        room = code.intrinsic("smax", needed, room * 2)  # an item that keeps growing wastes no more than its size
        block, offset = _append(workspace, slot, room)
        _entry(block, index)[_OFFSET], _entry(block, index)[_ROOM] = offset, room
    block = slot.word(abi.SLOT_DATA).load("ptr")
    _entry(block, index)[_SIZE] = size
    code.leave(block.at(_entry(block, index)[_OFFSET]))


def _fill(machine: Machine, buffer: Buffer, source: Value, size: Index) -> None:
    machine.code.copy(machine.reserve(buffer, size), source, size)


def copy(machine: Machine, buffer: Buffer, x: Tensor) -> None:
    """Put a copy of a list in a buffer."""
    block = machine.address(machine.homes[x])
    _fill(machine, buffer, block, block[_USED])
    machine.charge(1000)


def start(machine: Machine, buffer: Buffer, length: Dim) -> None:
    """Put a list of unset slots in a buffer."""
    block = machine.reserve(buffer, _HEADER_BYTES)
    block[_USED], block[_TABLE], block[_ENTRIES] = _HEADER_BYTES, 0, 0
    resize(machine, buffer, 0, length)


def resize(machine: Machine, buffer: Buffer, old: Dim, new: Dim) -> None:
    if dims.bounds(new - old)[1] > 0:
        span = machine.integer(old), machine.integer(new)
        machine.allocated(machine.code.helper(_add_entries, "ptr", machine.workspace, machine.slot(buffer), *span))


def _record(machine: Machine, buffer: Buffer, index: Index, size: Index, shape: tuple[Dim, ...]) -> Value:
    arguments = machine.workspace, machine.slot(buffer), index, size, len(shape)
    record = machine.allocated(machine.code.helper(_claim, "ptr", *arguments))
    for position, dim in enumerate(shape):
        record.at(_extents_at(size))[position] = machine.integer(dim)
    return record


def set_item(machine: Machine, buffer: Buffer, index: Dim, item: Tensor) -> None:
    if item.content:
        block = machine.address(machine.homes[item])
        machine.code.copy(
            _record(machine, buffer, machine.integer(index), block[_USED], extents(item)), block, block[_USED]
        )
    else:
        size = machine.size_in_bytes(item.shape, item.dtype)
        kernels.write(machine, _record(machine, buffer, machine.integer(index), size, item.shape), item)


def has_item(machine: Machine, x: Tensor, index: Dim) -> Value:
    return _entry(machine.address(machine.homes[x]), machine.integer(index))[_SIZE].differs(_UNSET)


def get_item(machine: Machine, buffer: Buffer, made: Instruction) -> None:
    """Copy an item, which is set, into a buffer."""
    block, item = machine.address(machine.homes[made.operands[0]]), made.results[0]
    entry = _entry(block, machine.integer(made.attrs["index"]))
    record, size = block.at(entry[_OFFSET]), entry[_SIZE]
    for atom, position in own_symbols(item):
        machine.symbols[atom] = record.at(_extents_at(size))[position]
    if item.content:
        _fill(machine, buffer, record, size)
    else:
        machine.code.copy(machine.make_room(buffer, item), record, machine.size_in_bytes(item.shape, item.dtype))
        machine.charge(item.size)


def from_rows(machine: Machine, buffer: Buffer, rows: Tensor) -> None:
    start(machine, buffer, rows.shape[0])
    size = machine.size_in_bytes(rows.shape[1:], rows.dtype)
    with kernels.dense(machine, rows) as source:
        for index in machine.code.range(0, machine.integer(rows.shape[0])):
            machine.code.copy(_record(machine, buffer, index, size, rows.shape[1:]), source.at(index * size), size)
    machine.charge(rows.size)


def to_rows(machine: Machine, base: Value, made: Instruction) -> None:
    """Stack the items at `base`. The second operand is what an unset slot gives."""
    code, (x, zero), shape = machine.code, made.operands, made.results[0].shape
    assert x.content and x.content.item
    block, size = machine.address(machine.homes[x]), machine.size_in_bytes(shape[1:], zero.dtype)
    for index in code.range(0, machine.integer(shape[0])):
        entry, row = _entry(block, index), base.at(index * size)
        for is_set in [True] if x.content.full else code.either(entry[_SIZE].differs(_UNSET)):
            if not is_set:
                kernels.fill(machine, row, shape[1:], zero)
                continue
            record = block.at(entry[_OFFSET])
            for position, (dim, known) in enumerate(zip(shape[1:], x.content.item.shape, strict=True)):
                if dim != known:
                    with code.when(record.at(_extents_at(entry[_SIZE]))[position].differs(machine.integer(dim)), True):
                        machine.fail(errors.InvalidArgumentError, lists.RAGGED, [index, shape[1:]])
            code.copy(row, record, size)
    machine.charge(dims.product(shape))
