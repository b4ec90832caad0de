"""Mutexes, which make a part of a graph a critical section. Only the interpreter runs them."""

from __future__ import annotations

import threading
from contextlib import ExitStack

from eddyflow import dtypes, ir
from eddyflow.graph import variable_name
from eddyflow.ir import Tensor
from eddyflow.ops.registry import Context, op
from eddyflow.ops.waiting import Attempts, at_end_of_run, wait_for
from eddyflow.state import Resource


class Mutex(Resource):
    """A lock that a run holds until it consumes it, or ends."""

    def __init__(self) -> None:
        self.lock = threading.Lock()

    def copy(self) -> Mutex:
        return Mutex()


@op("MutexV2", ignores="container shared_name")
def mutex(*, context: Context) -> Mutex:
    """The session's mutex of this node's name."""
    return context.store.resource(("mutex", variable_name(context.node)), Mutex)


@op("MutexLock")
def mutex_lock(mutex: Mutex, *, context: Context) -> Tensor:
    """Wait for the mutex, and give the token that releases it."""
    ir.require_eager("a mutex can block")

    def acquire() -> Attempts:
        while not mutex.lock.acquire(blocking=False):
            yield
        token = at_end_of_run(context).enter_context(ExitStack())
        token.callback(mutex.lock.release)
        return [ir.handle(token, dtypes.variant)]

    return wait_for(acquire(), context)[0]


@op("ConsumeMutexLock")
def consume_mutex_lock(mutex_lock: Tensor) -> None:
    """Release a mutex."""
    token = mutex_lock.numpy().item()
    ir.check(isinstance(token, ExitStack), "expected the lock of a mutex")
    token.close()
