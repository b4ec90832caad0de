"""Ops that look at how values are represented."""

from __future__ import annotations

import math

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor, dims
from eddyflow.ops.registry import op


def _unsigned(size: int) -> DType:
    return dtypes.BY_NAME[f"uint{8 * size}"]


def _regroup(x: Tensor, dtype: DType) -> Tensor:
    """The little-endian bytes of a real tensor as a vector of another real dtype."""
    old, new = x.dtype.size, dtype.size
    words = ir.bitcast(x, _unsigned(old))
    if old > new:
        words = ir.cast(words[..., None] >> ir.iota(old // new, words.dtype) * (8 * new), _unsigned(new))
    elif old < new:
        parts = ir.cast(ir.reshape(words, (x.size // (new // old), new // old)), _unsigned(new))
        words = ir.reduce("add", parts << ir.iota(new // old, parts.dtype) * (8 * old), [1])
    return ir.bitcast(ir.reshape(words, (words.size,)), dtype)


@op("Bitcast")
def bitcast(input: Tensor, *, type: DType) -> Tensor:
    """The same bytes as another dtype. A last axis is added for a narrower one, and consumed for a wider one."""
    old, new = input.dtype.size, type.size
    if old == new and input.dtype.is_complex == type.is_complex:
        return ir.bitcast(input, type)
    shape = (*input.shape, old // new) if old > new else input.shape
    if old < new:
        fits = input.rank > 0 and dims.equal(shape[-1], new // old)
        ir.check(fits, "to become {}, {} needs a last axis of {}, but has {}", type, input.dtype, new // old, shape)
        shape = shape[:-1]
    if input.dtype.is_complex:
        input = ir.stack([ir.apply("real", input), ir.apply("imag", input)], -1)
    if not type.is_complex:
        return ir.reshape(_regroup(input, type), shape)
    parts = ir.reshape(_regroup(input, type.real), (*shape, 2))
    return ir.apply("complex", parts[..., 0], parts[..., 1])


@op("CheckNumerics", "CheckNumericsV2")
def check_numerics(tensor: Tensor, *, message: str) -> Tensor:
    """`tensor`, once it is checked to be finite."""
    ir.check(ir.absolute(tensor) < math.inf, "{} : Tensor had Inf or NaN values", message)
    return tensor
