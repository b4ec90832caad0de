"""What all optimizers share: gradients, slots, and the order of updates."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from eddyflow import dtypes, errors
from eddyflow.builder import Body, Operand, OperandLike, Operation, Ops, Output, Scope, convert, syntax
from eddyflow.dtypes import DType
from eddyflow.gradients import IndexedSlices, differentiate
from eddyflow.gradients.emitter import Emitter
from eddyflow.training.variables import Holder, new_holder, trainable_variables

Gradient: TypeAlias = Operand | IndexedSlices
Pairs: TypeAlias = Iterable[tuple[Gradient | None, Operand]]


class Update(NamedTuple):
    """One variable's part of a training step. With `rows`, `gradient` is for those rows only."""

    ops: Emitter
    variable: Holder
    gradient: Operand
    rows: Operand | None
    slots: Mapping[str, Holder]
    counters: Mapping[str, Operand]  # as they are after this step, so "step" is 1 the first time

    def scalar(self, value: OperandLike) -> Operand:
        """A hyperparameter in the variable's dtype."""
        return as_type(self.ops, value, self.variable.dtype)


def as_type(ops: Emitter, value: OperandLike, dtype: DType = dtypes.float64) -> Operand:
    """A number or an operand as a tensor of `dtype`."""
    return ops.cast(convert(ops.scope, value, dtype), dtype)


class Optimizer(ABC):
    """Builds training steps. A hyperparameter is a number or a scalar operand, such as a placeholder.

    State is kept in variables named after those that they serve, so checkpoints hold it.
    """

    def __init__(self, learning_rate: OperandLike, name: str | None = None) -> None:
        self.learning_rate, self.name = learning_rate, name or type(self).__name__
        self._slots: dict[Output, dict[str, Holder]] = {}
        self._counters: dict[Body, dict[str, Holder]] = {}

    def minimize(self, loss: Operand, variables: Sequence[Operand] | None = None, name: str | None = None) -> Operation:
        """The op that takes one step. `loss`, fetched in the same run, is that from before the step."""
        pairs = self.compute_gradients(loss, variables)
        return self._apply(pairs, name, [Emitter(syntax.scope_of(loss)).Identity(loss)])

    def compute_gradients(
        self, loss: Operand, variables: Sequence[Operand] | None = None
    ) -> list[tuple[Gradient, Operand]]:
        """(gradient, variable) for each variable that `loss` depends on: by default, of the trainable ones."""
        scope = Scope(loss.home.body)
        chosen = trainable_variables(scope.graph) if variables is None else [*dict.fromkeys(variables)]
        pairs = [(g, x) for g, x in zip(differentiate(scope, loss, chosen), chosen, strict=True) if g is not None]
        if not pairs:
            names = errors.some([Holder(each).name for each in chosen])
            raise errors.InvalidArgumentError(f"{loss.name!r} has no gradient for any variable; there are {names}")
        return pairs

    def apply_gradients(self, pairs: Pairs, name: str | None = None) -> Operation:
        """The op that applies each (gradient, variable), once all the gradients are computed."""
        return self._apply(pairs, name, [])

    def slot(self, variable: Operand, name: str) -> Operand:
        """A variable that the optimizer keeps for `variable`."""
        slots = self._slots.get(Holder(variable).output, {})
        if name not in slots:
            raise errors.NotFoundError(f"{self.name} has no slot {name!r} for {variable.name!r}; it has {[*slots]}")
        return slots[name].variable

    @property
    def slot_names(self) -> list[str]:
        """The names that `slot` takes."""
        return list(self.initial_slots())

    def initial_slots(self) -> Mapping[str, float]:
        """The value that each slot starts with."""
        return {}

    def initial_counters(self) -> Mapping[str, tuple[float, DType]]:
        """The first value and the type of each scalar that all variables share."""
        return {"step": (0, dtypes.int64)}

    def advance(self, ops: Emitter, counters: Mapping[str, Operand]) -> dict[str, Operand]:
        """The counters one step later."""
        return {"step": counters["step"] + 1}

    def prepare(self, gradient: IndexedSlices, ops: Emitter, variable: Holder) -> Gradient:
        """A sparse gradient as `update` wants it: by default, with each row once."""
        return without_repeats(ops, gradient)

    @abstractmethod
    def update(self, update: Update) -> Sequence[Operation]:
        """The ops that change one variable and its slots."""

    def _apply(self, pairs: Pairs, name: str | None, after: list[Operand]) -> Operation:
        given = [(gradient, Holder(variable)) for gradient, variable in pairs if gradient is not None]
        if not given:
            raise errors.InvalidArgumentError("there are no gradients to apply")
        if len({variable.output for _, variable in given}) < len(given):
            raise errors.InvalidArgumentError("a variable comes more than once; add up its gradients first")
        outside = Scope(syntax.scope_of([[gradient, variable.output] for gradient, variable in given]).target)
        ops = Emitter(outside.with_sub_scope(self.name))
        given = [(self._converted(ops, gradient, variable), variable) for gradient, variable in given]
        # No variable changes while a gradient may still read it.
        ready = [*after, *(part for g, _ in given for part in (g if isinstance(g, IndexedSlices) else [g]))]
        gate = Ops(ops.scope).group(ready, name="ready")
        holders = self._counters_in(outside)
        counters = self.advance(ops, {key: each.read(ops) for key, each in holders.items()})
        changes: list[Operation] = []
        for gradient, variable in given:
            gated = Emitter(ops.scope.with_sub_scope("update").with_control_dependencies([gate]))
            values, rows = gradient if isinstance(gradient, IndexedSlices) else (gradient, None)
            changes += self.update(Update(gated, variable, values, rows, self._slots_of(outside, variable), counters))
        changes += [each.write(gated, counters[key]) for key, each in holders.items()]
        return Ops(outside).group(changes, name=name or "train")

    def _converted(self, ops: Emitter, gradient: Any, variable: Holder) -> Gradient:
        if not isinstance(gradient, IndexedSlices):
            return convert(ops.scope, gradient, variable.dtype)
        parts = convert(ops.scope, gradient.values, variable.dtype), convert(ops.scope, gradient.indices)
        return self.prepare(IndexedSlices(*parts), ops, variable)

    def _counters_in(self, scope: Scope) -> dict[str, Holder]:
        home = scope.with_init_scope().body
        if home not in self._counters:
            starts = self.initial_counters().items()
            self._counters[home] = {key: new_holder(scope, f"{self.name}/{key}", *start) for key, start in starts}
        return self._counters[home]

    def _slots_of(self, scope: Scope, variable: Holder) -> dict[str, Holder]:
        if variable.output not in self._slots:
            starts = self.initial_slots().items()
            self._slots[variable.output] = {k: variable.companion(scope, f"{self.name}/{k}", x) for k, x in starts}
        return self._slots[variable.output]


def without_repeats(ops: Emitter, gradient: IndexedSlices) -> IndexedSlices:
    """The same gradient, with each row once."""
    rows, positions = ops.Unique(gradient.indices)
    return IndexedSlices(ops.UnsortedSegmentSum(gradient.values, positions, ops.Size(rows)), rows)


def clip_by_global_norm(pairs: Pairs, limit: OperandLike) -> list[tuple[Gradient, Operand]]:
    """The (gradient, variable) pairs, scaled alike so that the norm of all gradients together is at most `limit`."""
    given = [(gradient, variable) for gradient, variable in pairs if gradient is not None]
    ops = Emitter(syntax.scope_of([gradient for gradient, _ in given]).with_sub_scope("clip"))
    given = [(without_repeats(ops, g) if isinstance(g, IndexedSlices) else g, variable) for g, variable in given]
    values = [g.values if isinstance(g, IndexedSlices) else g for g, _ in given]
    norm = ops.Sqrt(ops.AddN([ops.cast(ops.total(each * ops.conj(each)), dtypes.float64) for each in values]))
    bound = as_type(ops, limit)
    factor = bound / ops.Maximum(norm, bound)
    scaled = [each * ops.cast(factor, each.dtype) for each in values]
    return [
        (g._replace(values=each) if isinstance(g, IndexedSlices) else each, variable)
        for (g, variable), each in zip(given, scaled, strict=True)
    ]
