"""The ops of `ops.data`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.ops import Shape as _Shape
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="data")
class LeakyReluGrad(OperandOp):
    OP_NAME = "LeakyReluGrad"
    backprops = output("backprops")

    @staticmethod
    def create(
        scope: Scope, gradients: OperandLike, features: OperandLike, *, alpha: float = 0.2, name: str | None = None,
    ) -> LeakyReluGrad:
        """The gradients, scaled by `alpha` where the features are not positive."""
        return LeakyReluGrad(build(scope, LeakyReluGrad.OP_NAME, [gradients, features], {"alpha": alpha}, name))


@operator(group="data")
class OptionalFromValue(OperandOp):
    OP_NAME = "OptionalFromValue"
    optional = output("optional")

    @staticmethod
    def create(scope: Scope, components: Iterable[OperandLike], *, name: str | None = None) -> OptionalFromValue:
        """An optional that holds `components`."""
        return OptionalFromValue(build(scope, OptionalFromValue.OP_NAME, [components], {}, name))


@operator(group="data")
class OptionalGetValue(Op):
    OP_NAME = "OptionalGetValue"
    components = output_list("components")

    @staticmethod
    def create(
        scope: Scope, optional: OperandLike, output_types: Sequence[DType], output_shapes: Sequence[_Shape], *,
        name: str | None = None,
    ) -> OptionalGetValue:
        """The components of an optional that has a value."""
        return OptionalGetValue(build(
            scope, OptionalGetValue.OP_NAME, [optional], {"output_types": output_types, "output_shapes": output_shapes},
            name,
        ))


@operator(group="data")
class OptionalHasValue(OperandOp):
    OP_NAME = "OptionalHasValue"
    has_value = output("has_value")

    @staticmethod
    def create(scope: Scope, optional: OperandLike, *, name: str | None = None) -> OptionalHasValue:
        """Whether the optional has a value."""
        return OptionalHasValue(build(scope, OptionalHasValue.OP_NAME, [optional], {}, name))


@operator(group="data")
class OptionalNone(OperandOp):
    OP_NAME = "OptionalNone"
    optional = output("optional")

    @staticmethod
    def create(scope: Scope, *, name: str | None = None) -> OptionalNone:
        """An optional with no value."""
        return OptionalNone(build(scope, OptionalNone.OP_NAME, [], {}, name))
