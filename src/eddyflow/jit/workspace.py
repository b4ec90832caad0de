"""The memory of one run, and the Python that the run calls back."""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, limits
from eddyflow.codegen import abi
from eddyflow.ir.callbacks import host_results
from eddyflow.ir.checks import format_message
from eddyflow.jit import threads
from eddyflow.jit.memory import address_of, aligned_words, array_at, python_function
from eddyflow.state.lock import check_deadline


class Workspace:
    """Calling it is the program's callback. It is reused by later runs, one at a time."""

    def __init__(self, interface: abi.Interface, thread_count: int) -> None:
        self.interface = interface
        self.words = aligned_words(interface.words)
        self.words[abi.LIMIT] = min(limits.run_bytes, 2**62)
        if interface.parallel and thread_count > 1:
            self.words[abi.POOL], self.words[abi.THREADS] = threads.pool_address(thread_count), thread_count
        self.deadline: float | None = None
        self.strings: list[np.ndarray] = []  # native code holds only their addresses, until the run ends
        self._results: list[np.ndarray] = []
        self._view = self.words.data
        self._free = python_function("PyMem_RawFree", None, ctypes.c_void_p)

    def __call__(self) -> None:
        check_deadline(self.deadline)
        if (number := self._view[abi.SITE]) == abi.POLL:
            return
        site = self.interface.sites[number - abi.FIRST_SITE]
        try:
            self._call_host(site)
        except errors.Error as error:
            raise self._located(error, site) from error.__cause__
        except MemoryError as cause:
            raise self._located(errors.ResourceExhaustedError(f"out of memory: {cause}"), site) from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as cause:
            raise self._located(
                errors.InvalidArgumentError(f"the op does not take its inputs: {cause}"), site
            ) from cause

    def _reported(self, site: abi.Site) -> Iterator[int]:
        return iter(self._view[self.interface.mailbox + len(site.loops) :])

    def _call_host(self, site: abi.Site) -> None:
        words = self._reported(site)
        arrays = [
            array_at(next(words), [*itertools.islice(words, rank)], dtypes.BY_NAME[name].numpy)
            for name, rank in site.inputs
        ]
        with np.errstate(all="ignore"):
            results = host_results(site.function(*arrays), [dtypes.BY_NAME[name] for name, _ in site.outputs])
        self._results = [np.asarray(array, order="C") for array in results]
        self.strings += [array for array in self._results if array.dtype.hasobject]
        reply: list[int] = []
        for array, (_, rank) in zip(self._results, site.outputs, strict=True):
            if array.ndim != rank:
                raise errors.InvalidArgumentError(f"the result should have rank {rank}, but has shape {array.shape}")
            reply += [address_of(array), *array.shape]
        self.words[self.interface.mailbox : self.interface.mailbox + len(reply)] = reply

    def failure(self, number: int) -> errors.Error:
        """The error that a run ended with."""
        site = self.interface.sites[number - abi.FIRST_SITE]
        words = self._reported(site)

        def filled(value: Any) -> Any:
            return (
                [filled(each) for each in value] if isinstance(value, list) else next(words) if value is None else value
            )

        return self._located(getattr(errors, site.error)(format_message(site.message, filled(site.values))), site)

    def _located(self, error: errors.Error, site: abi.Site) -> errors.Error:
        loops = [*zip(site.loops, self._view[self.interface.mailbox :], strict=False)]
        where = site.where + "".join(f", iteration {count} of {name!r}" for name, count in reversed(loops))
        return error.at(site.node, where) if site.node and not error.node else error

    def __del__(self) -> None:
        if not hasattr(self, "_free"):  # Ctrl-C, or a lack of memory, cut __init__ short
            return
        for block in self._view[abi.HEADER + abi.SLOT_BLOCK : self.interface.mailbox : abi.SLOT_WORDS]:
            self._free(block)
