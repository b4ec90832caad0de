"""The ops of `ops.debugging`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope


@operator(group="debugging")
class CheckNumerics(OperandOp):
    OP_NAME = "CheckNumericsV2"
    output = output("output")

    @staticmethod
    def create(scope: Scope, tensor: OperandLike, message: str, *, name: str | None = None) -> CheckNumerics:
        """`tensor`, once it is checked to be finite."""
        return CheckNumerics(build(scope, CheckNumerics.OP_NAME, [tensor], {"message": message}, name))
