"""Adam and its relatives, in plain ops, so that one formula serves a whole variable or some of its rows.

The scalar factors are worked out in float64: in a narrower type, 1 - beta2 loses most of its digits.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from eddyflow import dtypes
from eddyflow.builder import Operand, OperandLike, Operation
from eddyflow.dtypes import DType
from eddyflow.gradients import IndexedSlices
from eddyflow.gradients.emitter import Emitter
from eddyflow.training.optimizer import Gradient, Optimizer, Update, as_type
from eddyflow.training.variables import Holder


class Adam(Optimizer):
    """Descent along the recent mean of the gradient, divided by the root of its recent mean square.

    The means of every row decay at each step. With `lazy`, a sparse gradient changes only its own rows.
    """

    def __init__(
        self,
        learning_rate: OperandLike = 0.001,
        *,
        beta1: OperandLike = 0.9,
        beta2: OperandLike = 0.999,
        epsilon: OperandLike = 1e-8,
        lazy: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, name)
        self.beta1, self.beta2, self.epsilon, self.lazy = beta1, beta2, epsilon, lazy

    def initial_slots(self) -> Mapping[str, float]:
        return {"m": 0, "v": 0}

    def prepare(self, gradient: IndexedSlices, ops: Emitter, variable: Holder) -> Gradient:
        if self.lazy or not variable.shape:
            return super().prepare(gradient, ops, variable)
        return ops.UnsortedSegmentSum(*gradient, variable.shape[0])

    def update(self, update: Update) -> Sequence[Operation]:
        holders = [update.variable, update.slots["m"], update.slots["v"]]
        value, m, v = (each.read(update.ops, update.rows) for each in holders)
        m += (update.gradient - m) * update.scalar(1 - as_type(update.ops, self.beta1))
        v = self._second_moment(update, v)
        results = [value - self._change(update, m, v, as_type(update.ops, update.counters["step"])), m, v]
        # A ref is read when its consumer runs, so nothing is written before all is computed.
        ops = Emitter(update.ops.scope.with_control_dependencies(results))
        return [each.write(ops, result, update.rows) for each, result in zip(holders, results, strict=True)]

    def _second_moment(self, update: Update, v: Operand) -> Operand:
        return v + (update.gradient * update.gradient - v) * update.scalar(1 - as_type(update.ops, self.beta2))

    def _change(self, update: Update, m: Operand, v: Operand, step: Operand) -> Operand:
        rate, beta1, beta2 = (as_type(update.ops, each) for each in (self.learning_rate, self.beta1, self.beta2))
        corrected = rate * update.ops.Sqrt(1 - beta2**step) / (1 - beta1**step)
        return m * update.scalar(corrected) / (update.ops.Sqrt(v) + update.scalar(self.epsilon))


class Adamax(Adam):
    """Adam with a decaying maximum of the gradient's size in place of its root mean square."""

    def _second_moment(self, update: Update, v: Operand) -> Operand:
        return update.ops.Maximum(v * update.scalar(self.beta2), abs(update.gradient))

    def _change(self, update: Update, m: Operand, v: Operand, step: Operand) -> Operand:
        corrected = as_type(update.ops, self.learning_rate) / (1 - as_type(update.ops, self.beta1) ** step)
        return m * update.scalar(corrected) / (v + update.scalar(self.epsilon))


class Nadam(Adam):
    """Adam with Nesterov's momentum, which warms up as in Keras."""

    def initial_counters(self) -> Mapping[str, tuple[float, DType]]:
        return {**super().initial_counters(), "momentum_product": (1, dtypes.float64)}

    def advance(self, ops: Emitter, counters: Mapping[str, Operand]) -> dict[str, Operand]:
        later = super().advance(ops, counters)
        momentum = self._momentum(ops, as_type(ops, later["step"]))
        return later | {"momentum_product": counters["momentum_product"] * momentum}

    def _momentum(self, ops: Emitter, step: Operand) -> Operand:
        return as_type(ops, self.beta1) * (1 - 0.5 * 0.96**step)

    def _change(self, update: Update, m: Operand, v: Operand, step: Operand) -> Operand:
        now, coming = self._momentum(update.ops, step), self._momentum(update.ops, step + 1)
        rate, product = as_type(update.ops, self.learning_rate), update.counters["momentum_product"]
        ahead = m * update.scalar(rate * coming / (1 - product * coming))
        ahead += update.gradient * update.scalar(rate * (1 - now) / (1 - product))
        size = update.ops.Sqrt(v / update.scalar(1 - as_type(update.ops, self.beta2) ** step))
        return ahead / (size + update.scalar(self.epsilon))
