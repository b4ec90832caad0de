"""Arrays and addresses, where Python and generated code meet."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from eddyflow.codegen import abi


@cache
def python_function(name: str, result: Any, *parameters: Any) -> Any:
    """A function of Python's C interface, under a prototype that no other library shares."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


def address_of(array: np.ndarray) -> int:
    return ctypes.c_size_t.from_address(id(array) + object.__basicsize__).value


def aligned_empty(shape: Sequence[int], dtype: np.dtype[Any]) -> np.ndarray:
    """An array that starts a cache line."""
    size = math.prod(shape) * dtype.itemsize
    block = np.empty(size + abi.ALIGNMENT, np.uint8)
    start = -address_of(block) % abi.ALIGNMENT
    return block[start : start + size].view(dtype).reshape(shape)


def aligned_words(count: int) -> np.ndarray:
    words = aligned_empty([count], np.dtype(np.int64))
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
