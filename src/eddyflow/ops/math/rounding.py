"""Rounding as C does it, for formulas whose last bit decides a pixel or a quantized code."""

from __future__ import annotations

import math

from eddyflow import ir
from eddyflow.ir import Tensor


def round_half_away(x: Tensor) -> Tensor:
    """The nearest whole number, and of two the one further from zero."""
    whole = ir.apply("trunc", x)
    return whole + ir.apply("trunc", (x - whole) * 2)


def times(a: Tensor, b: ir.Operand) -> Tensor:
    """A product that is rounded before it is used. Compiled code would fuse a plain one with the addition after it."""
    product = ir.apply("mul", a, b)
    return ir.select(ir.equal(product, product), product, math.nan)
