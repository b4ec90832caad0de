"""C's rounding, which decides pixels and quantized codes."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Tensor


def round_half_away(x: Tensor) -> Tensor:
    """The nearest whole number, and of two the one further from zero."""
    whole = ir.apply("trunc", x)
    return whole + ir.apply("trunc", (x - whole) * 2)
