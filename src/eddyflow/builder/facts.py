"""What is known of a tensor while its graph is being built."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir.shapes import MOST_ELEMENTS

SHAPE_TYPES = (dtypes.int32, dtypes.int64)


class Fact(NamedTuple):
    """A tensor's type, as far as the graph alone decides it."""

    dtype: DType
    shape: PartialShape = None
    elements: tuple[int | None, ...] | None = None  # of a small integer tensor, flattened; None where unknown
    content: Fact | None = None  # what a variable's handle refers to, or each item of a list
    is_ref: bool = False
    value_shape: PartialShape = None  # of each value, for the handle of a table with scalar keys

    def varying(self) -> Fact:
        """What still holds of another value of the same type."""
        return self._replace(elements=None, is_ref=False)


def of_array(array: np.ndarray, dtype: DType) -> Fact:
    """The fact of a known value."""
    small = dtype in SHAPE_TYPES and array.size <= MOST_ELEMENTS
    return Fact(dtype, array.shape, tuple(array.ravel().tolist()) if small else None)


def as_shape(shape: Iterable[Any] | None) -> PartialShape:
    """A shape from any sequence, in which None and -1 stand for an unknown dimension."""
    return None if shape is None else tuple(None if dim is None or dim == -1 else dim.__index__() for dim in shape)


def join(a: Fact, b: Fact) -> Fact:
    """What holds of a value that is one or the other."""
    shape = None
    if a.shape is not None and b.shape is not None and len(a.shape) == len(b.shape):
        shape = tuple(x if x == y else None for x, y in zip(a.shape, b.shape, strict=True))
    content = join(a.content, b.content) if a.content and b.content else None
    return Fact(
        a.dtype, shape, None, content, a.is_ref and b.is_ref, a.value_shape if a.value_shape == b.value_shape else None
    )


def merge_shapes(a: PartialShape, b: PartialShape) -> PartialShape:
    """The shape of a value that has both."""
    if a is None or b is None:
        return b if a is None else a
    if len(a) != len(b) or any(x != y and None not in (x, y) for x, y in zip(a, b, strict=True)):
        raise errors.InvalidArgumentError(f"expected shape {list(b)}, but got {list(a)}")
    return tuple(y if x is None else x for x, y in zip(a, b, strict=True))
