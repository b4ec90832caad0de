"""Formulas of several steps on float16 and bfloat16, which would lose accuracy by rounding at each."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor


def widened(x: Tensor) -> Tensor:
    """A narrow float as float32. Anything else is returned as it is."""
    return ir.cast(x, dtypes.float32) if x.dtype.is_floating and x.dtype.size < 4 else x
