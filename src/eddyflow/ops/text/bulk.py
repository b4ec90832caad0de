"""Ways to work on many strings with no Python code for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor


def vector(strings: Iterable[bytes]) -> np.ndarray:
    """A vector of strings."""
    return np.fromiter(strings, object)


def lengths(items: Sequence[Any]) -> np.ndarray:
    """The length of each item."""
    return np.fromiter(map(len, items), np.int64, len(items))


def cut(data: bytes, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """A vector of slices of `data`."""
    return vector([data[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)])


def transform(function: Callable[..., Any], x: Tensor, *options: Tensor, dtype: DType = dtypes.string) -> Tensor:
    """A tensor of the shape of `x`, from `function(the elements of x as a list, *the values of scalar options)`.

    The function returns a vector or any iterable.
    """
    for option in options:
        ir.check(option.rank == 0, "expected a scalar, but got shape {}", option.shape)

    def compute(array: np.ndarray, *values: np.ndarray) -> np.ndarray:
        result = function(array.ravel().tolist(), *(value.item() for value in values))
        flat = result if isinstance(result, np.ndarray) else np.fromiter(result, dtype.numpy, array.size)
        return flat.reshape(array.shape)

    return ir.host(compute, [x, *options], [(dtype, x.shape)])[0]


def character_starts(data: bytes) -> np.ndarray:
    """The position of each byte of UTF-8 text that does not continue a character."""
    return np.flatnonzero(np.frombuffer(data, np.int8) >= -0x40)
