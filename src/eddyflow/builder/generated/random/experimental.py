"""The ops of `ops.random.experimental`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope


@operator(group="random.experimental")
class StatelessShuffle(OperandOp):
    OP_NAME = "StatelessShuffle"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, *,
        name: str | None = None,
    ) -> StatelessShuffle:
        """The rows in an order that depends on the key and the counter alone."""
        return StatelessShuffle(build(scope, StatelessShuffle.OP_NAME, [value, key, counter, alg], {}, name))
