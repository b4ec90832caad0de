"""Mutable state, as tracing sees it."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import active, current
from eddyflow.ir.types import Type

clock = itertools.count()


class Cell:
    """A place that holds one tensor or list for the length of a run.

    Loops and branches carry it as one more value, so it costs nothing. `initial` makes the content that it has
    until it is set, from nothing but constants. A cell made late for an older resource, perhaps inside a loop,
    names one of that resource's cells as its `elder` and then lives as long.
    """

    def __init__(self, initial: Callable[[], Tensor], elder: Cell | None = None) -> None:
        self.initial = initial
        self.birth: int = elder.birth if elder else next(clock)
        self._own: dict[Cell, Tensor] = {}

    def get(self) -> Tensor:
        trace = active()
        found = (trace.cells if trace else self._own).get(self)
        return self.initial() if found is None else found

    def set(self, value: Tensor) -> None:
        trace = active()
        (trace.cells if trace else self._own)[self] = value


class Stale:
    """Marks a variable that has been stored to, so that the next read loads it again."""

    def __init__(self, loop: int | None = None) -> None:
        self.loop = loop  # the loop at whose head it was set


def load(name: str, type_: Type) -> Tensor:
    """The present value of a variable, which outlives the run and so stays in memory."""
    trace = current()
    trace.variables[name] = type_
    return trace.emit("load", [], [type_], variable=name, after=trace.cells.get(name))[0]


def store(name: str, value: Tensor) -> None:
    """Overwrite a variable with a value of its own type."""
    trace = current()
    trace.emit("store", [value], [], pure=False, variable=name)
    trace.cells[name] = Stale()
