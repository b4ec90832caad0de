"""The ops of `ops.dtypes`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="dtypes")
class AsString(OperandOp):
    OP_NAME = "AsString"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, precision: int = -1, scientific: bool = False, shortest: bool = False,
        width: int = -1, fill: str = "", name: str | None = None,
    ) -> AsString:
        """Each element as C's printf writes it."""
        return AsString(build(
            scope, AsString.OP_NAME, [input], {"precision": precision, "scientific": scientific, "shortest": shortest,
            "width": width, "fill": fill}, name,
        ))


@operator(group="dtypes")
class Cast(OperandOp):
    OP_NAME = "Cast"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, DstT: DType, *, Truncate: bool = False, name: str | None = None) -> Cast:
        """`x` as another dtype. With `Truncate`, a float drops the bits that do not fit instead of rounding."""
        return Cast(build(scope, Cast.OP_NAME, [x], {"DstT": DstT, "Truncate": Truncate}, name))


@operator(group="dtypes")
class Complex(OperandOp):
    OP_NAME = "Complex"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, real: OperandLike, imag: OperandLike, *, Tout: DType = _dtypes.complex64, name: str | None = None,
    ) -> Complex:
        """Complex numbers from their two parts."""
        return Complex(build(scope, Complex.OP_NAME, [real, imag], {"Tout": Tout}, name))


@operator(group="dtypes")
class ToBool(OperandOp):
    OP_NAME = "ToBool"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> ToBool:
        """Whether a tensor counts as true in a condition."""
        return ToBool(build(scope, ToBool.OP_NAME, [input], {}, name))
