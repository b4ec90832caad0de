"""The ops of `ops.bitwise`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope


@operator(group="bitwise")
class BitwiseAnd(OperandOp):
    OP_NAME = "BitwiseAnd"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> BitwiseAnd:
        """The bools or bits that are set in both."""
        return BitwiseAnd(build(scope, BitwiseAnd.OP_NAME, [x, y], {}, name))


@operator(group="bitwise")
class BitwiseOr(OperandOp):
    OP_NAME = "BitwiseOr"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> BitwiseOr:
        """The bools or bits that are set in either."""
        return BitwiseOr(build(scope, BitwiseOr.OP_NAME, [x, y], {}, name))


@operator(group="bitwise")
class BitwiseXor(OperandOp):
    OP_NAME = "BitwiseXor"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> BitwiseXor:
        """The bits that are set in just one."""
        return BitwiseXor(build(scope, BitwiseXor.OP_NAME, [x, y], {}, name))


@operator(group="bitwise")
class Invert(OperandOp):
    OP_NAME = "Invert"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Invert:
        """Each bool, or each bit of an integer, flipped."""
        return Invert(build(scope, Invert.OP_NAME, [x], {}, name))


@operator(group="bitwise")
class LeftShift(OperandOp):
    OP_NAME = "LeftShift"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> LeftShift:
        """`x << y`, with the count clamped to the width of the type."""
        return LeftShift(build(scope, LeftShift.OP_NAME, [x, y], {}, name))


@operator(group="bitwise")
class RightShift(OperandOp):
    OP_NAME = "RightShift"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> RightShift:
        """`x >> y`, with the count clamped to the width of the type. A sign is kept."""
        return RightShift(build(scope, RightShift.OP_NAME, [x, y], {}, name))
