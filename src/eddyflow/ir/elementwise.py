"""The `map` primitive: a scalar function over broadcast operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.ir import scalars, shapes
from eddyflow.ir.checks import same_dtype
from eddyflow.ir.dims import Sym
from eddyflow.ir.movement import broadcast_shapes, stretch
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import constant, folds, numpy_form, primitive

Operand = Tensor | Sym | bool | int | float | complex | bytes

numpy_form("map")(scalars.evaluate)


def as_tensor(value: Operand, dtype: DType) -> Tensor:
    """A number or a dimension as a scalar of `dtype`. A tensor is returned as it is."""
    if isinstance(value, Tensor):
        return value
    return shapes.from_dims(value, dtype) if isinstance(value, Sym) else constant(value, dtype)


def apply(function: str, *operands: Operand) -> Tensor:
    """A function of `scalars.FUNCTIONS`. Operands broadcast, and at least one is a tensor."""
    dtype = next(x.dtype for x in operands if isinstance(x, Tensor))
    tensors = [as_tensor(x, dtype) for x in operands]
    same_dtype(tensors)
    return _map(function, tensors, scalars.result_dtype(function, dtype))


def select(condition: Operand, x: Operand, y: Operand) -> Tensor:
    """`x` where `condition` holds, otherwise `y`. All three broadcast, and `x` or `y` is a tensor."""
    dtype = next(value.dtype for value in (x, y) if isinstance(value, Tensor))
    tensors = [as_tensor(condition, dtypes.bool), as_tensor(x, dtype), as_tensor(y, dtype)]
    same_dtype(tensors[1:])
    if not tensors[0].dtype.is_bool:
        raise errors.InvalidArgumentError(f"a condition must be bool, but got {tensors[0].dtype}")
    if tensors[0].array is not None and not tensors[0].rank:
        return stretch(tensors[1 if tensors[0] else 2], broadcast_shapes(*(each.shape for each in tensors)))
    return _map("select", tensors, dtype)


def cast(x: Tensor, dtype: DType) -> Tensor:
    """Convert to another dtype. Floats become integers by rounding toward zero."""
    if x.dtype is dtype.storage:
        return x
    if x.dtype.is_object or dtype.is_object:
        raise errors.UnimplementedError(f"cannot cast {x.dtype} to {dtype}")
    return _map("cast", [x], dtype.storage)


def bitcast(x: Tensor, dtype: DType) -> Tensor:
    """The same bits as another dtype of the same size."""
    if x.dtype.size != dtype.size or x.dtype.is_object or dtype.is_object:
        raise errors.InvalidArgumentError(f"cannot reinterpret {x.dtype} as {dtype}")
    return x if x.dtype is dtype.storage else _map("bitcast", [x], dtype.storage)


def _map(function: str, operands: list[Tensor], dtype: DType) -> Tensor:
    shape = broadcast_shapes(*(x.shape for x in operands))
    if not folds(operands, shape):
        if (folded := shapes.fold(function, operands, dtype)) is not None:
            return folded
        if (kept := _unchanged(function, operands)) is not None:
            return stretch(kept, shape)
        operands = [stretch(x, shape) if x.rank else x for x in operands]
    return primitive("map", operands, dtype, shape, function=function, to=dtype)


def _unchanged(function: str, operands: list[Tensor]) -> Tensor | None:
    """The operand that the function returns exactly, whatever its value."""
    if function not in ("mul", "div") or operands[0].dtype.is_complex:
        return None
    for kept, other in (operands, operands[::-1])[: 1 + (function == "mul")]:
        if other.array is not None and other.array.size == 1 and np.all(other.array == 1):
            return kept
    return None


def _named(function: str) -> Callable[..., Tensor]:
    def call(*operands: Any) -> Tensor:
        return apply(function, *operands)

    return call


maximum, minimum, equal, not_equal = map(_named, ("max", "min", "eq", "ne"))
exp, log, sqrt, tanh, sigmoid, floor, absolute = map(_named, ("exp", "log", "sqrt", "tanh", "sigmoid", "floor", "abs"))
