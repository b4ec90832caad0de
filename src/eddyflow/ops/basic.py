"""Constants, placeholders, and ops that pass their input on."""

from __future__ import annotations

import numpy as np

from eddyflow import errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Tensor
from eddyflow.ops.registry import Context, Value, op


@op("Const", "HostConst")
def const(*, value: np.ndarray) -> Tensor:
    """A tensor that the graph holds."""
    return ir.constant(value)


@op("Placeholder", "PlaceholderV2")
def placeholder(*, dtype: DType, shape: PartialShape, context: Context) -> Tensor:
    """A tensor that each run must feed."""
    described = "any shape" if shape is None else f"shape {list(shape)}"
    raise errors.InvalidArgumentError(f"{context.node.name!r} must be fed: expected {dtype} of {described}")


@op("PlaceholderWithDefault", ignores="shape")
def placeholder_with_default(input: Tensor) -> Tensor:
    """`input`, unless the run feeds something else."""
    return input


@op("Identity", "RefIdentity")
def identity(input: Value) -> Value:
    """`input` itself. Of a ref it shares the storage, so later updates show through."""
    return input


@op("StopGradient", "Snapshot", "DeepCopy", "GuaranteeConst", "LoopCond", "DebugGradientIdentity")
@op("PreventGradient", ignores="message")
def same_value(input: Tensor) -> Tensor:
    """The value of `input`."""
    return input


@op("IdentityN")
def identity_n(input: list[Tensor]) -> list[Tensor]:
    """Each tensor of `input`."""
    return input


@op("NoOp", "ControlTrigger")
def no_op() -> None:
    """Nothing: a place for control edges to meet."""
