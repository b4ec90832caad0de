"""The process's pool of worker threads. They start on first need, and sleep between runs."""

from __future__ import annotations

import contextlib
import ctypes
import math
import os
import threading
from functools import cache
from pathlib import Path

from eddyflow.codegen import abi
from eddyflow.codegen.pool import pool_module
from eddyflow.jit import compiler
from eddyflow.jit.memory import aligned_words, python_function
from eddyflow.target import host_target

MOST_THREADS = 256
_lock = threading.Lock()


@cache
def available_cores() -> int:
    """The cores that this process may use, by its affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with contextlib.suppress(OSError, ValueError):
            quota, period = (int(word) for name in files for word in Path("/sys/fs/cgroup", name).read_text().split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


class _Pool:
    def __init__(self) -> None:
        target = host_target()
        self.library = compiler.link(compiler.compile_module(pool_module(target), target), "dispatch", "work")
        self.words = aligned_words(abi.POOL_HEADER + MOST_THREADS * abi.THREAD_WORDS)
        self.words[abi.POOL_DISPATCH] = self.library["dispatch"]
        self.wanted = 0
        python_function("Py_IncRef", None, ctypes.py_object)(self)  # workers still spin while Python shuts down
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._restart)

    def grow(self, workers: int) -> None:
        work = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)(self.library["work"])
        self.wanted = max(self.wanted, workers)
        for number in range(int(self.words[abi.POOL_WORKERS]) + 1, self.wanted + 1):
            lock = python_function("PyThread_allocate_lock", ctypes.c_void_p)()
            python_function("PyThread_acquire_lock", ctypes.c_int, ctypes.c_void_p, ctypes.c_int)(lock, 1)
            self.words[abi.POOL_HEADER + number * abi.THREAD_WORDS + abi.THREAD_LOCK] = lock
            arguments = self.words.ctypes.data, number
            threading.Thread(target=work, args=arguments, name=f"eddyflow-{number}", daemon=True).start()
            self.words[abi.POOL_WORKERS] = number

    def _restart(self) -> None:
        """A forked child has none of its parent's threads."""
        self.words[abi.POOL_WORKERS :] = 0
        self.grow(self.wanted)


_pool = cache(_Pool)


def pool_address(threads: int) -> int:
    """The pool, with enough workers for a run on this many threads."""
    with _lock:
        _pool().grow(min(threads, MOST_THREADS) - 1)
        return _pool().words.ctypes.data
