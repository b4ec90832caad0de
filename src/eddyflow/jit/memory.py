"""Arrays and addresses, where Python and generated code meet."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from eddyflow.codegen import abi

_SMALLEST_SHELVED = 2**17


@cache
def python_function(name: str, result: Any, *parameters: Any) -> Any:
    """A function of Python's C interface, under a prototype that no other library shares."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


def address_of(array: np.ndarray) -> int:
    return ctypes.c_size_t.from_address(id(array) + object.__basicsize__).value


def _aligned_bytes(size: int, alignment: int = abi.ALIGNMENT) -> np.ndarray:
    block = np.empty(size + alignment, np.uint8)
    start = -address_of(block) % alignment
    return block[start : start + size]


class Shelf:
    """Keeps copies of arrays, each from the start of a cache line.

    Large ones lie end to end in blocks for which NumPy asks for huge pages. On scattered small pages, weights that
    should fit a cache collide in it.
    """

    def __init__(self) -> None:
        self._room, self._used = np.empty(0, np.uint8), 0

    def copy(self, array: np.ndarray) -> np.ndarray:
        size = -(-array.nbytes // abi.ALIGNMENT) * abi.ALIGNMENT
        if size < _SMALLEST_SHELVED:
            place = _aligned_bytes(size)
        else:
            if size > len(self._room):
                self._room = _aligned_bytes(max(size, self._used) + abi.HUGE_PAGE, abi.HUGE_PAGE)
            place, self._room, self._used = self._room, self._room[size:], self._used + size
        np.copyto(copy := place[: array.nbytes].view(array.dtype).reshape(array.shape), array)
        return copy


def aligned_words(count: int) -> np.ndarray:
    words = _aligned_bytes(8 * count).view(np.int64)
    words[:] = 0
    return words


def array_at(address: int, shape: Sequence[int], dtype: np.dtype[Any]) -> np.ndarray:
    """A read-only view of memory. For strings, which are addresses there, a new array of them."""
    if 0 in shape:
        return np.empty(shape, dtype)
    kind = "|O" if dtype.hasobject else f"|V{dtype.itemsize}"
    described = {"version": 3, "data": (address, True), "shape": tuple(shape), "typestr": kind}
    array = np.asarray(SimpleNamespace(__array_interface__=described))
    return array.copy() if dtype.hasobject else array.view(dtype)
