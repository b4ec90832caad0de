"""Conversion between dtypes."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.math.complex import real
from eddyflow.ops.registry import op


@op("Cast")
def cast(x: Tensor, *, DstT: DType, Truncate: bool) -> Tensor:
    """`x` as another dtype. With `Truncate`, a float drops the bits that do not fit instead of rounding."""
    if not DstT.is_complex:
        x = real(x)
    if Truncate and x.dtype.real.is_floating and DstT.real.is_floating:
        x = _truncated(x, DstT.real)
    return ir.cast(x, DstT)


def _truncated(x: Tensor, target: DType) -> Tensor:
    import ml_dtypes

    if x.dtype.is_complex:
        return ir.apply("complex", *(_truncated(ir.apply(part, x), target) for part in ("real", "imag")))
    dropped = ml_dtypes.finfo(x.dtype.numpy).nmant - ml_dtypes.finfo(target.numpy).nmant
    if dropped <= 0:
        return x
    bits = ir.bitcast(x, dtypes.as_dtype(f"int{8 * x.dtype.size}"))
    return ir.select(ir.equal(x, x), ir.bitcast(bits & -(1 << dropped), x.dtype), x)
