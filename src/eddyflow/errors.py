"""The errors that Eddyflow raises: TensorFlow's status classes under one base."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable
from itertools import islice


class Error(Exception):
    """Base of every Eddyflow error. `node` names the node that failed, where there is one."""

    code = 2

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.node: str | None = None
        self.trail: list[str] = []

    def at(self, node: str, where: str) -> Error:
        """Add a line that says where the error arose. The first node given is the one at fault."""
        self.node = self.node or node
        self.trail.append(where)
        return self

    def __str__(self) -> str:
        return "\n  ".join([self.message, *self.trail])


class CancelledError(Error):
    """The run was cancelled, or its session or queue was closed."""

    code = 1


class UnknownError(Error):
    """A failure of no other class."""

    code = 2


class InvalidArgumentError(Error):
    """A feed, an operand or an attribute has a value that the op does not take."""

    code = 3


class DeadlineExceededError(Error):
    """The run took longer than its timeout."""

    code = 4


class NotFoundError(Error):
    """A file, node, function or resource does not exist."""

    code = 5


class AlreadyExistsError(Error):
    """Something that would be created is there already."""

    code = 6


class PermissionDeniedError(Error):
    """The graph asked for something that it is not allowed."""

    code = 7


class ResourceExhaustedError(Error):
    """A limit on memory, size or depth was reached."""

    code = 8


class FailedPreconditionError(Error):
    """State is not ready: most often a variable or table is uninitialised."""

    code = 9


class AbortedError(Error):
    """The operation was given up because of a concurrent one."""

    code = 10


class OutOfRangeError(Error):
    """A counter, queue or reader is past its end."""

    code = 11


class UnimplementedError(Error):
    """Eddyflow lacks an op, or one of its attributes or dtypes."""

    code = 12


class InternalError(Error):
    """An invariant of Eddyflow's own does not hold."""

    code = 13


class UnavailableError(Error):
    """A service cannot be reached for now."""

    code = 14


class DataLossError(Error):
    """A file is damaged."""

    code = 15


class UnauthenticatedError(Error):
    """The request has no valid credentials."""

    code = 16


def suggest(name: str, known: Iterable[str]) -> str:
    """A clause that offers the known names nearest to `name`, or nothing where none is near."""
    near = difflib.get_close_matches(name, [*dict.fromkeys(known)], n=3)
    return f"; did you mean {' or '.join(map(repr, near))}?" if near else ""


def some(names: Collection[str]) -> str:
    """The first few of many names, and how many more there are."""
    shown = ", ".join(map(repr, islice(names, 3))) or "none"
    return f"{shown} and {len(names) - 3} more" if len(names) > 3 else shown
