"""The optimizers whose update is one of TensorFlow's Apply ops. A sparse gradient changes only its own rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from eddyflow.builder import OperandLike, Operation, Ops
from eddyflow.gradients import IndexedSlices
from eddyflow.gradients.emitter import Emitter
from eddyflow.training.optimizer import Gradient, Optimizer, Update
from eddyflow.training.variables import Holder


def _apply(update: Update, kind: str, scalars: Mapping[str, Any], **attrs: Any) -> list[Operation]:
    """Add the op `Apply<kind>`, in the form for this variable and this gradient. Slots come in their order."""
    ops = update.ops
    op_type = update.variable.op_type(f"Apply{kind}" if update.rows is None else f"SparseApply{kind}")
    holders = [each.output for each in (update.variable, *update.slots.values())]
    named = {"grad": update.gradient, "indices": update.rows}
    arguments = ops.scope.body.signature(op_type).inputs[len(holders) :]
    for each in arguments:
        if each.name in scalars:
            named[each.name] = scalars[each.name] if each.dtype else update.scalar(scalars[each.name])
    return [Ops(ops.scope).build(op_type, *holders, *(named[each.name] for each in arguments), **attrs)]


class GradientDescent(Optimizer):
    """A step of `learning_rate` against the gradient."""

    def __init__(self, learning_rate: OperandLike = 0.01, *, name: str | None = None) -> None:
        super().__init__(learning_rate, name)

    def prepare(self, gradient: IndexedSlices, ops: Emitter, variable: Holder) -> Gradient:
        return gradient  # the update is linear, so rows may repeat

    def update(self, update: Update) -> Sequence[Operation]:
        ops, variable, rate = Ops(update.ops.scope), update.variable, update.scalar(self.learning_rate)
        if update.rows is None:
            return [ops.build(variable.op_type("ApplyGradientDescent"), variable.output, rate, update.gradient)]
        return [ops.build(variable.op_type("ScatterAdd"), variable.output, update.rows, update.gradient * -rate)]


class Momentum(Optimizer):
    """Descent along a decaying sum of the gradients, or with `nesterov` along that sum one step ahead."""

    def __init__(
        self,
        learning_rate: OperandLike = 0.01,
        momentum: OperandLike = 0.9,
        *,
        nesterov: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, name)
        self.momentum, self.nesterov = momentum, nesterov

    def initial_slots(self) -> Mapping[str, float]:
        return {"momentum": 0}

    def update(self, update: Update) -> Sequence[Operation]:
        scalars = {"lr": self.learning_rate, "momentum": self.momentum}
        return _apply(update, "Momentum", scalars, use_nesterov=self.nesterov)


class Adagrad(Optimizer):
    """Each element's step is divided by the root of the sum of its squared gradients."""

    def __init__(
        self, learning_rate: OperandLike = 0.001, *, initial_accumulator: float = 0.1, name: str | None = None
    ) -> None:
        super().__init__(learning_rate, name)
        self.initial_accumulator = initial_accumulator

    def initial_slots(self) -> Mapping[str, float]:
        return {"accumulator": self.initial_accumulator}

    def update(self, update: Update) -> Sequence[Operation]:
        return _apply(update, "Adagrad", {"lr": self.learning_rate})


class AdagradDA(Optimizer):
    """Adagrad by dual averaging, whose `l1` makes a linear model sparse. It discards the variable's first value."""

    def __init__(
        self,
        learning_rate: OperandLike = 0.001,
        *,
        initial_accumulator: float = 0.1,
        l1: OperandLike = 0.0,
        l2: OperandLike = 0.0,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, name)
        self.initial_accumulator, self.l1, self.l2 = initial_accumulator, l1, l2

    def initial_slots(self) -> Mapping[str, float]:
        return {"gradient_accumulator": 0, "gradient_squared_accumulator": self.initial_accumulator}

    def update(self, update: Update) -> Sequence[Operation]:
        scalars = {"lr": self.learning_rate, "l1": self.l1, "l2": self.l2, "global_step": update.counters["step"]}
        return _apply(update, "AdagradDA", scalars)


class Adadelta(Optimizer):
    """Each element's step is scaled by the ratio of its recent steps to its recent gradients."""

    def __init__(
        self,
        learning_rate: OperandLike = 0.001,
        *,
        rho: OperandLike = 0.95,
        epsilon: OperandLike = 1e-8,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, name)
        self.rho, self.epsilon = rho, epsilon

    def initial_slots(self) -> Mapping[str, float]:
        return {"accum": 0, "accum_update": 0}

    def update(self, update: Update) -> Sequence[Operation]:
        return _apply(update, "Adadelta", {"lr": self.learning_rate, "rho": self.rho, "epsilon": self.epsilon})


class RMSProp(Optimizer):
    """Each element's step is divided by the root of its recent mean square, or if `centered` of its variance."""

    def __init__(
        self,
        learning_rate: OperandLike = 0.001,
        *,
        decay: OperandLike = 0.9,
        momentum: OperandLike = 0.0,
        epsilon: OperandLike = 1e-10,
        centered: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, name)
        self.decay, self.momentum, self.epsilon, self.centered = decay, momentum, epsilon, centered

    def initial_slots(self) -> Mapping[str, float]:
        return ({"mg": 0} if self.centered else {}) | {"rms": 1, "momentum": 0}

    def update(self, update: Update) -> Sequence[Operation]:
        scalars = {"lr": self.learning_rate, "rho": self.decay, "momentum": self.momentum, "epsilon": self.epsilon}
        return _apply(update, "CenteredRMSProp" if self.centered else "RMSProp", scalars)


class Ftrl(Optimizer):
    """Follow the regularised leader. `l2` only stabilises; `l2_shrinkage` is a penalty on the variable's size."""

    def __init__(
        self,
        learning_rate: OperandLike = 0.001,
        *,
        learning_rate_power: OperandLike = -0.5,
        initial_accumulator: float = 0.1,
        l1: OperandLike = 0.0,
        l2: OperandLike = 0.0,
        l2_shrinkage: OperandLike = 0.0,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, name)
        self.learning_rate_power, self.initial_accumulator = learning_rate_power, initial_accumulator
        self.l1, self.l2, self.l2_shrinkage = l1, l2, l2_shrinkage

    def initial_slots(self) -> Mapping[str, float]:
        return {"accum": self.initial_accumulator, "linear": 0}

    def update(self, update: Update) -> Sequence[Operation]:
        rates = {"lr": self.learning_rate, "lr_power": self.learning_rate_power}
        return _apply(update, "FtrlV2", rates | {"l1": self.l1, "l2": self.l2, "l2_shrinkage": self.l2_shrinkage})
