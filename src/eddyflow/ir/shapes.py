"""Small integer tensors that carry their values as dimensions, so that shape arithmetic folds."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import dims
from eddyflow.ir.dims import Dim, Shape, Sym
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import constant, current
from eddyflow.ir.types import Type

MOST_ELEMENTS = 32
_CARRIERS = (dtypes.int32, dtypes.int64, dtypes.bool)
_LARGEST_FACTOR = 2**20  # beyond it arithmetic is taken for hashing, which must wrap, and is not folded

_FUNCTIONS: dict[str, Callable[..., Dim]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
    "floordiv": lambda a, b: 0 if b == 0 else a // b,
    "floormod": lambda a, b: 0 if b == 0 else a % b,
    "max": dims.maximum,
    "min": dims.minimum,
    "eq": dims.equal,
    "ne": lambda a, b: dims.negate(dims.equal(a, b)),
    "lt": operator.lt,
    "le": operator.le,
    "select": dims.select,
}
_LOGIC: dict[str, Callable[..., Dim]] = {"and": dims.minimum, "or": dims.maximum, "not": dims.negate}


def from_dims(values: Dim | Sequence[Dim] | np.ndarray, dtype: DType = dtypes.int64) -> Tensor:
    """A scalar of one dimension, or a tensor of several."""
    elements = np.empty((), object)
    if isinstance(values, Sym):
        elements[()] = values
    else:
        elements = np.array(values, object)
    flat = tuple(elements.ravel().tolist())
    if not any(isinstance(value, Sym) for value in flat):
        return constant(elements.astype(np.int64).astype(dtype.numpy), dtype)
    if dtype not in _CARRIERS:
        return ir.cast(from_dims(elements), dtype)
    if not elements.ndim and (atom := flat[0].atom) and atom.kind == "value" and atom.args[0].dtype is dtype:
        return atom.args[0]
    [tensor] = current().emit("dims", [], [Type(dtype, elements.shape)], values=flat)
    tensor.carried = flat
    return tensor


def to_dims(x: Tensor) -> list[Dim]:
    """The flattened values of an integer or bool tensor of static size."""
    if not (x.dtype.is_integer or x.dtype.is_bool):
        raise errors.InvalidArgumentError(f"expected integers, but got {x.dtype}")
    if (known := x.array if x.array is not None else x.elements) is not None:
        return known.ravel().tolist()
    if x.rank:
        flat = ir.reshape(x, (x.size,))
        return [to_dims(flat[position])[0] for position in range(x.size)]
    if (made := x.made_by("map")) and made.attrs["function"] == "cast":
        source = made.operands[0].dtype
        if source.is_integer and source.size < x.dtype.size and not x.dtype.is_unsigned:
            return to_dims(made.operands[0])
    if x.dtype is dtypes.uint64:
        return to_dims(ir.cast(x, dtypes.int64))
    low, high = dtypes.limits(x.dtype)
    return [dims.symbol("value", (x,), int(low), int(high), current().atoms)]


def carries(dtype: DType, shape: Shape) -> bool:
    """Whether a tensor of this type can carry its values."""
    return dtype in _CARRIERS and dims.is_static(shape) and bool(dims.product(shape) <= MOST_ELEMENTS)


def known_elements(tensors: Sequence[Tensor]) -> list[np.ndarray] | None:
    """The values of each tensor as dimensions, where all are known and some are not constant."""
    if not any(x.elements is not None for x in tensors):
        return None
    if not all(x.elements is not None or (x.array is not None and carries(x.dtype, x.shape)) for x in tensors):
        return None
    return [x.elements if x.elements is not None else x.numpy().astype(object) for x in tensors]


def fold(function: str, operands: Sequence[Tensor], dtype: DType) -> Tensor | None:
    """A scalar function of tensors that carry their values, if it can be done on dimensions."""
    elements = known_elements(operands) if dtype in _CARRIERS else None
    if elements is None or any(leaf.kind == "value" for x in elements for leaf in dims.leaves(x.ravel().tolist())):
        return None  # data wraps when it overflows, and dimensions do not
    if function == "cast":
        return None if dtype.is_bool else from_dims(elements[0], dtype)
    if function in ("div", "rem") and all(dims.bounds(dim)[0] >= 0 for x in elements for dim in x.flat):
        function = "floordiv" if function == "div" else "floormod"
    rule = (_LOGIC if dtype.is_bool and function in _LOGIC else _FUNCTIONS).get(function)
    if rule is None:
        return None
    together = np.broadcast(*elements)
    values: list[Any] = [rule(*group) for group in together]
    factors = (factor for value in values if isinstance(value, Sym) for factor in value.terms.values())
    if any(abs(factor) > _LARGEST_FACTOR for factor in factors):
        return None
    return from_dims(np.array(values, object).reshape(together.shape), dtype)
