"""What generated code and the Python around it agree on. Positions count 8-byte words."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

ALIGNMENT, HUGE_PAGE = 64, 2**21

# A workspace is this header, then the slots, the mailbox and the arena. Each concurrent run has its own.
ALLOCATED, LIMIT, POOL, THREADS, SITE, THREAD_STATE, FLOAT_MODE, LAST_POLL, HEADER = range(9)

# A slot is a block of memory that grows on demand, and stays for the next run.
SLOT_DATA, SLOT_CAPACITY, SLOT_BLOCK, SLOT_WORDS = range(4)

# The table of bindings starts with these, and goes on with the addresses that `Interface.bindings` describes.
ARRAY_TYPE, NEW_ARRAY, FIRST_BINDING = range(3)

# What a run returns instead of results. From FIRST_SITE on it is the place in the program that failed.
PYTHON_ERROR, DONE, MISMATCH, POLL, FIRST_SITE = range(-1, 4)

# The thread pool. Words that different threads write are 16 apart, so that they share no pair of cache lines.
POOL_DISPATCH, POOL_WORKERS = range(2)
POOL_BUSY, POOL_ACTIVE = 16, 32
JOB_EPOCH, JOB_FUNCTION, JOB_ARGUMENTS, JOB_COUNT, JOB_SHARES = range(48, 53)
POOL_HEADER, THREAD_WORDS = 64, 32
THREAD_NEXT, THREAD_ASLEEP, THREAD_LOCK = 0, 16, 17


@dataclass
class Site:
    """A place where the program can fail or call Python. What it reports is in the mailbox.

    That is the iteration of each of `loops`, and then one integer for each None in `values` if it has failed, or
    the address and the dimensions of each array if it calls `function`.
    """

    node: str
    where: str
    loops: list[str]
    error: str = ""
    message: str = ""
    values: Any = ()
    function: Any = None
    inputs: list[tuple[str, int]] = field(default_factory=list)  # dtypes and ranks
    outputs: list[tuple[str, int]] = field(default_factory=list)


@dataclass
class Interface:
    """How to call a program. It takes a workspace, the bindings, a callback, the feeds and the written variables."""

    slots: int = 0
    mailbox: int = 0
    words: int = 0
    bindings: list[str | int] = field(default_factory=list)  # a dtype's name, or the number of a prepared value
    sites: list[Site] = field(default_factory=list)
    string_results: list[int] = field(default_factory=list)  # they come as addresses
    parallel: bool = False
