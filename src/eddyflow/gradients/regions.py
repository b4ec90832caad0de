"""Loops and branches as differentiation sees them, whether they are functions or wired by hand.

A gradient never runs a forward loop or branch again. It extends the original to keep what the way back needs, so
random numbers and side effects happen once. A run that asks for no gradient prunes the additions away.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from eddyflow.builder import Operation, Output, Scope
from eddyflow.gradients.emitter import Emitter


class Region(ABC):
    """The body of a loop, or one branch."""

    @abstractmethod
    def outer(self, value: Output) -> Output | None:
        """The tensor around the region that `value` always equals, if it is one that comes in from there."""

    def is_boundary(self, value: Output) -> bool:
        """Whether a walk back through the region ends at `value`."""
        return self.outer(value) is not None


class Extensible:
    """Something that gradients add to."""

    def commit(self) -> None:
        """Make the additions so far part of the graph."""


class Carried(NamedTuple):
    """A value that changes from one iteration to the next. A hand-wired loop need not let it out."""

    initial: Output
    argument: Output
    result: Output
    final: Output | None


class Loop(Region, Extensible):
    """A loop, and the region of its body."""

    operation: Operation  # the one that names it
    carried: list[Carried]
    passed: dict[Output, Output]  # from an output that no iteration changes to its input

    def is_boundary(self, value: Output) -> bool:
        return super().is_boundary(value) or any(value is each.argument for each in self.carried)

    def final(self, variable: Carried) -> Output:
        """A variable's value after the loop."""
        assert variable.final is not None
        return variable.final

    @abstractmethod
    def before(self) -> Emitter:
        """Builds ops that run once, as the loop starts."""

    @abstractmethod
    def carry(self, initial: Output, step: Callable[[Emitter, Output], Output]) -> Output:
        """Add a loop variable, and return its final value."""

    @abstractmethod
    def inner(self, outer: Output) -> list[Output]:
        """What stands for an outer tensor in the loop."""


class Branch(Region):
    """One path of a choice."""

    results: list[Output]


class Choice(Extensible, ABC):
    """Regions of which one runs: an If, a Case, or a call, which has one and no `selector`."""

    operation: Operation
    op_type: str
    selector: Output | None
    branches: Sequence[Branch]
    outputs: list[Output]

    @abstractmethod
    def export(self, branch: Branch, value: Output, filler: Callable[[Emitter], Output]) -> Output:
        """Add an output that is `value` if its branch is taken, and what `filler` builds if not."""


def beside(value: Output) -> Emitter:
    """Builds forward ops in the body and the frame of `value`."""
    operation = value.operation
    _ = value.fact  # finding it also finds the frame
    controls = (operation,) if operation.frame_depth > 0 else ()
    return Emitter(Scope(operation.body).replace(prefix="kept/", controls=controls))
