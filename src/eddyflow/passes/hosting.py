"""Arithmetic that has no native form is called back in NumPy."""

from __future__ import annotations

import functools

from eddyflow import dtypes
from eddyflow.dtypes import DType
from eddyflow.ir import Instruction
from eddyflow.ir.tracing import NUMPY_FORMS

_FLOATS = (dtypes.float16, dtypes.bfloat16, dtypes.float32, dtypes.float64)
_SUBBYTE = (dtypes.int4, dtypes.uint4, dtypes.int2, dtypes.uint2)


def has_arithmetic(dtype: DType) -> bool:
    return dtype.is_bool or dtype in _FLOATS or (dtype.is_integer and dtype not in _SUBBYTE)


def host_if_needed(made: Instruction) -> None:
    function = made.attrs.get("function")
    computes = made.op == "contract" or (
        made.op in ("map", "reduce", "scan", "scatter") and function not in (None, "select", "bitcast")
    )
    if computes and (
        made.op == "contract" or not all(has_arithmetic(x.dtype) for x in (*made.operands, *made.results))
    ):
        made.op, made.attrs = (
            "host",
            {"function": functools.partial(NUMPY_FORMS[made.op], **made.attrs), "stateful": False},
        )
