"""How an op waits for another node, or another run, without holding up the rest of its own."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

from eddyflow import errors
from eddyflow.ops.registry import Context

Attempts = Generator[None, None, list[Any]]
"""An op's work. It yields whenever it cannot go on yet, and returns the op's outputs."""

MAY_WAIT = ("QueueEnqueue", "QueueDequeue", "MutexLock")
"""How the names of the ops that wait begin. The token interpreter runs any plan that has one."""


class Waiting(Exception):
    """The op has begun, and the interpreter is to `resume` it later."""

    def __init__(self, attempts: Attempts, context: Context) -> None:
        self._attempts, self._store = attempts, context.store

    def resume(self) -> list[Any] | None:
        """The op's outputs, or None if it must wait longer."""
        if self._store.closed:
            raise errors.CancelledError("the session was closed while the op waited")
        try:
            return next(self._attempts)
        except StopIteration as finished:
            return finished.value


def at_end_of_run(context: Context) -> ExitStack:
    """Takes what must be undone however the run ends."""
    return context.scratch[ExitStack]


def wait_for(attempts: Attempts, context: Context) -> list[Any]:
    """The outputs of `attempts` if they come at once. Otherwise the node is set aside until they do."""
    waiting = Waiting(attempts, context)
    if (outputs := waiting.resume()) is None:
        at_end_of_run(context).callback(attempts.close)
        raise waiting
    return outputs
