"""The ops of `ops.summary`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope


@operator(group="summary")
class HistogramSummary(OperandOp):
    OP_NAME = "HistogramSummary"
    summary = output("summary")

    @staticmethod
    def create(scope: Scope, tag: OperandLike, values: OperandLike, *, name: str | None = None) -> HistogramSummary:
        """A histogram of finite values."""
        return HistogramSummary(build(scope, HistogramSummary.OP_NAME, [tag, values], {}, name))


@operator(group="summary")
class MergeSummary(OperandOp):
    OP_NAME = "MergeSummary"
    summary = output("summary")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], *, name: str | None = None) -> MergeSummary:
        """The values of all the summaries. No two may have one tag."""
        return MergeSummary(build(scope, MergeSummary.OP_NAME, [inputs], {}, name))


@operator(group="summary")
class ScalarSummary(OperandOp):
    OP_NAME = "ScalarSummary"
    summary = output("summary")

    @staticmethod
    def create(scope: Scope, tags: OperandLike, values: OperandLike, *, name: str | None = None) -> ScalarSummary:
        """A number under each tag."""
        return ScalarSummary(build(scope, ScalarSummary.OP_NAME, [tags, values], {}, name))


@operator(group="summary")
class TensorSummary(OperandOp):
    OP_NAME = "TensorSummaryV2"
    summary = output("summary")

    @staticmethod
    def create(
        scope: Scope, tag: OperandLike, tensor: OperandLike, serialized_summary_metadata: OperandLike, *,
        name: str | None = None,
    ) -> TensorSummary:
        """A whole tensor, with metadata that says which plugin shows it."""
        return TensorSummary(build(scope, TensorSummary.OP_NAME, [tag, tensor, serialized_summary_metadata], {}, name))
