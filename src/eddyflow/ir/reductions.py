"""Primitives that combine elements: reductions, scans and contractions."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable

import numpy as np

from eddyflow import dtypes
from eddyflow.ir import dims, scalars, shapes
from eddyflow.ir.assembly import assume_shape, full
from eddyflow.ir.checks import check, normalize_axis, same_dim, same_dtype
from eddyflow.ir.elementwise import apply, cast
from eddyflow.ir.movement import broadcast_shapes, reshape, stretch
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import numpy_form, primitive


def _ufunc(function: str) -> np.ufunc:
    ufunc = scalars.FUNCTIONS[function]
    assert isinstance(ufunc, np.ufunc)
    return ufunc


@numpy_form("reduce")
def _numpy_reduce(x: np.ndarray, *, function: str, axes: tuple[int, ...]) -> np.ndarray:
    dtype = dtypes.of_numpy(x.dtype)
    wide = np.result_type(x.dtype, np.float64) if function == "add" and x.dtype.kind in "fc" else x.dtype
    start = scalars.identity(function, dtype)
    return np.asarray(_ufunc(function).reduce(x, axes, wide, initial=start)).astype(x.dtype, copy=False)


def _is_narrow(x: Tensor) -> bool:
    return x.dtype.is_floating and x.dtype.size < 4


def reduce(function: str, x: Tensor, axes: Iterable[int] | None = None, keep_dims: bool = False) -> Tensor:
    """Combine along `axes` (default: all) by add, mul, max, min, and, or. The order is unspecified."""
    reduced = tuple(range(x.rank) if axes is None else sorted({normalize_axis(axis, x.rank) for axis in axes}))
    shape = tuple(dim for axis, dim in enumerate(x.shape) if axis not in reduced)
    if all(x.shape[axis] == 1 for axis in reduced):
        result = reshape(x, shape)
    elif any(x.shape[axis] == 0 for axis in reduced):
        result = full(shape, scalars.identity(function, x.dtype), x.dtype)
    elif x.elements is not None and not shape:
        pieces = (shapes.from_dims(dim, x.dtype) for dim in x.dims())
        result = functools.reduce(lambda a, b: apply(function, a, b), pieces)
    elif _is_narrow(x):
        result = cast(reduce(function, cast(x, dtypes.float32), reduced), x.dtype)
    else:
        result = primitive("reduce", [x], x.dtype, shape, function=function, axes=reduced)
    return reshape(result, [1 if axis in reduced else dim for axis, dim in enumerate(x.shape)]) if keep_dims else result


@numpy_form("scan")
def _numpy_scan(x: np.ndarray, *, function: str, axis: int) -> np.ndarray:
    return _ufunc(function).accumulate(x, axis, x.dtype)


def scan(function: str, x: Tensor, axis: int) -> Tensor:
    """The running add, mul, max or min along an axis, each element included in its own result."""
    return primitive("scan", [x], x.dtype, x.shape, function=function, axis=normalize_axis(axis, x.rank))


@numpy_form("contract")
def _numpy_contract(a: np.ndarray, b: np.ndarray, *, batch: int, depth: int) -> np.ndarray:
    count, inner = math.prod(a.shape[:batch]), math.prod(b.shape[batch : batch + depth])
    rows, columns = a.shape[batch : a.ndim - depth], b.shape[batch + depth :]
    result = a.reshape(count, math.prod(rows), inner) @ b.reshape(count, inner, math.prod(columns))
    return result.reshape(a.shape[:batch] + rows + columns)


def contract(a: Tensor, b: Tensor, batch: int = 0, depth: int = 1) -> Tensor:
    """`a[B..., M..., K...]` times `b[B..., K..., N...]`, summed over K, giving `[B..., M..., N...]`.

    There are `batch` axes B and `depth` axes K. Views cost nothing here: a convolution is a contraction of `windows`.
    """
    same_dtype([a, b])
    message = "cannot multiply shapes {} and {}"
    check(min(a.rank, b.rank) >= batch + depth, message, a.shape, b.shape)
    if _is_narrow(a):
        return cast(contract(cast(a, dtypes.float32), cast(b, dtypes.float32), batch, depth), a.dtype)
    rows, columns = a.shape[batch : a.rank - depth], b.shape[batch + depth :]
    pairs = zip(a.shape[:batch] + a.shape[a.rank - depth :], b.shape, strict=False)
    shared = tuple(same_dim(x, y, message, a.shape, b.shape) for x, y in pairs)
    shape = shared[:batch] + rows + columns
    if 0 in shared + shape:
        return full(shape, 0, a.dtype)
    operands = [assume_shape(a, shared[:batch] + rows + shared[batch:]), assume_shape(b, shared + columns)]
    return primitive("contract", operands, a.dtype, shape, batch=batch, depth=depth)


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """The matrix product over the last two axes. Leading axes broadcast."""
    check(a.rank >= 2 and b.rank >= 2, "matrices need two axes or more, but got {} and {}", a.shape, b.shape)
    leading = broadcast_shapes(a.shape[:-2], b.shape[:-2])
    a = stretch(a, leading + a.shape[-2:])
    if dims.product(b.shape[:-2]) == 1:
        return contract(a, reshape(b, b.shape[-2:]))
    return contract(a, stretch(b, leading + b.shape[-2:]), batch=len(leading))
