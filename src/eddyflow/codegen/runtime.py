"""The services that a program calls: memory that grows, and the switch between native code and Python."""

from __future__ import annotations

import mmap
import sys

from eddyflow.codegen import abi
from eddyflow.codegen.code import Value
from eddyflow.target import Target

_NANOSECONDS_BETWEEN_POLLS = 20_000_000


def reserve(workspace: Value, slot: Value, size: Value) -> None:
    """Return the data of a slot with room for `size` bytes, or null. What it held may be lost."""
    _ensure(workspace, slot, size, 0)


def extend(workspace: Value, slot: Value, size: Value) -> None:
    """Like `reserve`, but the slot keeps what it held, and leaves room to grow further."""
    _ensure(workspace, slot, size, 1)


def _ensure(workspace: Value, slot: Value, size: Value, keep: int) -> None:
    code = workspace.code
    with code.when(code.compare("uge", size, slot[abi.SLOT_CAPACITY]), rare=True):
        code.leave(code.helper(_grow, "ptr", workspace, slot, size, code.value(keep, "i1")))
    code.leave(slot.word(abi.SLOT_DATA).load("ptr"))


def _grow(workspace: Value, slot: Value, size: Value, keep: Value) -> None:
    code, old = workspace.code, slot[abi.SLOT_CAPACITY]
    room = workspace[abi.LIMIT] - workspace[abi.ALLOCATED] + old
    with code.when((size < 0) | (size >= room)):
        code.leave(0, "ptr")
    capacity = code.smaller(code.intrinsic("smax", size + 1, code.select(keep, old * 2, old + (old >> 2))), room)
    block = code.external("PyMem_RawMalloc", "ptr", capacity + abi.ALIGNMENT)
    with code.when(block.equals(0)):
        code.leave(0, "ptr")
    if sys.platform == "linux":
        with code.when(code.value(capacity) >= 2 * abi.HUGE_PAGE):
            page = block.at(-block.to("ptrtoint", "i64") & (mmap.PAGESIZE - 1))
            code.external("madvise", "i32", page, capacity - mmap.PAGESIZE, code.value(mmap.MADV_HUGEPAGE, "i32"))
    data = block.at(-block.to("ptrtoint", "i64") & (abi.ALIGNMENT - 1))
    code.copy(data, slot.word(abi.SLOT_DATA).load("ptr"), code.select(keep, old, 0))
    code.external("PyMem_RawFree", "void", slot.word(abi.SLOT_BLOCK).load("ptr"))
    slot[abi.SLOT_DATA], slot[abi.SLOT_CAPACITY], slot[abi.SLOT_BLOCK] = data, capacity, block
    workspace[abi.ALLOCATED] = workspace[abi.ALLOCATED] + capacity - old
    code.leave(data)


def is_time_to_poll(workspace: Value) -> None:
    """Return whether Python is due a turn. Each costs a wait for the interpreter's lock, so the clock spaces them."""
    code = workspace.code
    name, long = ("_timespec64_get", "i32") if sys.platform == "win32" else ("timespec_get", "i64")
    code.external(name, "i32", moment := code.local("[2 x i64]"), code.value(1, "i32"))
    now = moment[0] * 10**9 + moment.word(1).load(long).to("zext", "i64")
    with code.when(due := code.compare("ugt", now - workspace[abi.LAST_POLL], _NANOSECONDS_BETWEEN_POLLS)):
        workspace[abi.LAST_POLL] = now
    code.leave(due)


def float_mode(anchor: Value, target: Target) -> Value:
    """The processor's floating-point control word."""
    code = anchor.code
    if not target.is_x86:
        return code.external("llvm.aarch64.get.fpcr", "i64")
    code.external("llvm.x86.sse.stmxcsr", "void", place := code.local("i32"))
    return place.load("i32").to("zext", "i64")


def set_float_mode(mode: Value, target: Target, flush: bool = False) -> None:
    """Set the control word; with `flush`, so that denormals count as zero, as they do in TensorFlow."""
    code = mode.code
    if target.is_x86:
        (place := code.local("i32")).store((mode | 0x8040 * flush).to("trunc", "i32"))
        code.external("llvm.x86.sse.ldmxcsr", "void", place)
    else:
        code.external("llvm.aarch64.set.fpcr", "void", mode | flush << 24)


def release_interpreter(workspace: Value) -> None:
    """Let other Python threads run."""
    workspace[abi.THREAD_STATE] = workspace.code.external("PyEval_SaveThread", "ptr")


def acquire_interpreter(workspace: Value) -> None:
    """Take the interpreter's lock, unless this thread has it."""
    state = workspace.word(abi.THREAD_STATE).load("ptr")
    with workspace.code.when(state.differs(0)):
        workspace.code.external("PyEval_RestoreThread", "void", state)
        workspace[abi.THREAD_STATE] = 0
