"""Ops that pass a gradient on unchanged, and ops that pass none."""

from __future__ import annotations

from typing import Any

from eddyflow import errors
from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, flat, rule

flat("StopGradient ZerosLike OnesLike Floor Ceil Round Rint Sign FloorDiv TruncateDiv")
flat("TensorListReserve EmptyTensorList")
# As in TensorFlow, a gradient does not go through a write to a variable.
flat("Assign AssignAdd AssignSub ScatterUpdate ScatterAdd ScatterSub ScatterMul ScatterDiv ScatterMin ScatterMax")
flat("ScatterNdUpdate ScatterNdAdd ScatterNdSub")


@rule("Identity RefIdentity Snapshot DeepCopy GuaranteeConst PlaceholderWithDefault EnsureShape Print", sparse=True)
@rule("ReadVariableOp CheckNumerics CheckNumericsV2 DebugGradientIdentity DebugIdentity DebugIdentityV2", sparse=True)
@rule("IdentityN Enter RefEnter", sparse=True)
def identity(ops: Emitter, op: ForwardOp, *gradients: Any) -> Gradients:
    return gradients


@rule("Switch RefSwitch", sparse=True)
def switch(ops: Emitter, op: ForwardOp, *sides: Any) -> Gradients:
    """A Switch at the start of a loop's body, or of the branch that the gradient itself is in: one side is live."""
    live = [g for g in sides if g is not None]
    return live if len(live) == 1 else ops.Merge(live)[:1]


@rule("AddN AccumulateNV2", sparse=True)
def add_n(ops: Emitter, op: ForwardOp, g: Any) -> Gradients:
    return [g] * len(op.inputs)


@rule("PreventGradient")
def prevent_gradient(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    raise errors.InvalidArgumentError(f"the graph forbids a gradient here: {op.attrs['message']}")


@rule("FakeQuantWithMinMaxArgs")
def fake_quant(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.like(op, "FakeQuantWithMinMaxArgsGradient", g, *op.inputs)]


@rule("FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel")
def fake_quant_with_range(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return ops.like(op, f"{op.type}Gradient", g, *op.inputs)
