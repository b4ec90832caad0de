"""Where and when a request runs, and the bounds on how many wait and for how long."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from time import monotonic, thread_time
from typing import Any

from eddyflow import errors
from eddyflow.jit.threads import available_cores
from eddyflow.serving.batching import Batcher
from eddyflow.serving.settings import Settings
from eddyflow.serving.version import Arrays, Endpoint, Keys

# Handing a run to a thread costs more than a small model does. So a kind of call that was quick several times in a
# row runs on the event loop itself, until it is slow once.
_QUICK_SECONDS = 0.0005
_STREAK = 3
_SMALL_REQUEST = 64 * 2**10
_MOST_KINDS = 1024
_MOST_SEEN, _LARGEST_SEEN = 4, 4 * 2**20


class RequestTooLargeError(errors.ResourceExhaustedError):
    """HTTP has a status of its own for this."""


class Dispatcher:
    """Runs requests. `waiting` counts those that are queued, in a batch or on a worker."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.waiting = settings, 0
        self._pool = ThreadPoolExecutor(settings.workers or max(4, available_cores()), "eddyflow-serve")
        self._batcher = Batcher(settings, self._on_worker) if settings.batching else None

    async def run(
        self, endpoint: Endpoint, inputs: Arrays, keys: Keys, size: int, timeout: float | None = None
    ) -> Arrays:
        """The outputs for a request of `size` bytes. `timeout` may shorten the server's own."""
        inputs = endpoint.arrange(inputs)
        kind = _kind(inputs, keys)
        if size <= _SMALL_REQUEST and endpoint.streaks.get(kind, 0) >= _STREAK:
            started = monotonic()
            try:
                return endpoint.run(inputs, keys)
            finally:
                if monotonic() - started > _QUICK_SECONDS:
                    endpoint.streaks[kind] = 0
        timeout = self.settings.timeout if timeout is None else min(timeout, self.settings.timeout)
        outputs = await self._queue(endpoint, inputs, keys, timeout)
        if size <= _LARGEST_SEEN and len(endpoint.seen) < _MOST_SEEN:
            endpoint.seen[kind] = inputs, keys
        return outputs

    def check_size(self, size: int, what: str) -> None:
        """Refuse a request that is, or would unpack to, more bytes than are allowed."""
        if size > (most := self.settings.max_request_bytes):
            raise RequestTooLargeError(f"{what} would take more than the limit of {most:,} bytes (--max-request-bytes)")

    async def _queue(self, endpoint: Endpoint, inputs: Arrays, keys: Keys, timeout: float) -> Arrays:
        if self.waiting >= self.settings.max_queue:
            raise errors.UnavailableError(f"the queue is full, with {self.waiting} requests (--max-queue); try again")
        self.waiting += 1
        endpoint.version.users += 1
        try:
            # The run stops itself at the deadline, but not within one long op, so the answer does not wait for it.
            async with asyncio.timeout(timeout):
                run = self._batcher.run if self._batcher else self._on_worker
                return await run(endpoint, inputs, keys, monotonic() + timeout)
        except (TimeoutError, errors.DeadlineExceededError):
            raise errors.DeadlineExceededError(f"the request took more than {timeout:g} s (--timeout)") from None
        finally:
            self.waiting -= 1
            endpoint.version.users -= 1

    async def _on_worker(self, endpoint: Endpoint, inputs: Arrays, keys: Keys, deadline: float) -> Arrays:
        loop = asyncio.get_running_loop()
        outputs, seconds = await loop.run_in_executor(self._pool, _timed_run, endpoint, inputs, keys, deadline)
        if not endpoint.version.is_open_ended and not self._batcher:
            if len(endpoint.streaks) >= _MOST_KINDS:
                endpoint.streaks.clear()
            kind = _kind(inputs, keys)
            endpoint.streaks[kind] = endpoint.streaks.get(kind, 0) + 1 if seconds < _QUICK_SECONDS else 0
        return outputs

    def close(self) -> None:
        """Drop what is queued. A run that is under way ends at its deadline."""
        self._pool.shutdown(wait=False, cancel_futures=True)


def _kind(inputs: Arrays, keys: Keys) -> tuple[Any, ...]:
    return keys, *inputs, *[array.shape for array in inputs.values()]


def _timed_run(endpoint: Endpoint, inputs: Arrays, keys: Keys, deadline: float) -> tuple[Arrays, float]:
    """The time is the thread's own, since the clock would also count its waits for the interpreter's lock."""
    if (left := deadline - monotonic()) <= 0:
        raise errors.DeadlineExceededError("the request ran out of time in the queue")
    started = thread_time()
    return endpoint.run(inputs, keys, left), thread_time() - started
