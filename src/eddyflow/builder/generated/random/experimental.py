"""The ops of `ops.random.experimental`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from numpy.typing import ArrayLike

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.ops import Shape as _Shape
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType
from eddyflow.graph import FunctionRef


@operator(group="random.experimental")
class StatelessShuffle(OperandOp):
    OP_NAME = "StatelessShuffle"
    output = output("output")

    @staticmethod
    def create(scope: Scope, value: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, *, name: str | None = None) -> StatelessShuffle:
        """The StatelessShuffle op."""
        return StatelessShuffle(build(scope, StatelessShuffle.OP_NAME, [value, key, counter, alg], {}, name))
