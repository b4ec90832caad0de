"""Values on their way in and out of a run."""

from __future__ import annotations

from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape

_to_bytes = np.frompyfunc(lambda item: item.encode() if isinstance(item, str) else bytes(memoryview(item)), 1, 1)


def to_array(value: Any, dtype: DType, shape: PartialShape, name: str) -> np.ndarray:
    """A feed as a contiguous, aligned array of `dtype`. It is not copied if it is one already."""
    try:
        array = _convert(value, dtype)
    except (OverflowError, TypeError, ValueError) as cause:
        raise errors.InvalidArgumentError(f"cannot feed {name!r}, which takes {dtype}: {cause}") from None
    if shape is not None and (
        len(shape) != array.ndim or any(a not in (None, b) for a, b in zip(shape, array.shape, strict=True))
    ):
        raise errors.InvalidArgumentError(f"{name!r} takes shape {list(shape)}, but got {list(array.shape)}")
    return array


def _convert(value: Any, dtype: DType) -> np.ndarray:
    if dtype is dtypes.string:
        items = np.asarray(value, object)
        if {*map(type, items.ravel().tolist())} <= {bytes}:
            return np.array(items, order="C")  # a copy, which keeps the strings alive whatever the caller does
        return np.require(_to_bytes(items, out=np.empty(items.shape, object)), requirements="C")
    if dtype.is_object:
        return np.require(value, object, "C")
    given = np.asarray(value)
    if given.dtype.kind in "SUT" or (given.dtype.kind == "c" and not dtype.is_complex):
        raise TypeError(f"got {dtypes.of_numpy(given.dtype)}")
    if given.dtype.kind == "O" and any(item is None for item in given.flat):
        raise TypeError("got None")
    with np.errstate(all="ignore"):
        array = np.require(given, dtype.numpy, ("C", "A", "E"))
    if array.dtype is not dtype.numpy:  # compiled code knows a dtype by its address
        array = array.view(dtype.numpy)
    if array.dtype != given.dtype and array.dtype.kind in "iub" and not np.array_equal(array, given):
        raise ValueError(f"it cannot hold {given[array != given].flat[0]}")
    return array
