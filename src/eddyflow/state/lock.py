"""The lock that lets runs read variables side by side, and write them alone.

Ctrl-C can strike as any Python function starts and after any call returns. So whatever is taken here is recorded
within the same call, and given back by C code or by the first call of a `finally`.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from eddyflow import errors

T = TypeVar("T")


class StateLock:
    """Many readers or one writer. A reader holds the mutex only to sign in; a writer keeps it, and waits for those."""

    def __init__(self) -> None:
        self.readers: list[None] = []
        self._mutex = threading.RLock()
        self._patient_writer = _Turn(self._mutex, self.readers, None)

    def read(self, run: Callable[[Any, float | None], T], arguments: Any, deadline: float | None) -> T:
        """Call `run(arguments, deadline)` as a reader."""
        entered = False
        try:
            with self._mutex if deadline is None else _Turn(self._mutex, (), deadline):
                entered = True
                self.readers.append(None)
            return run(arguments, deadline)
        finally:
            if entered:
                self.readers.pop()

    def exclusive(self, deadline: float | None = None) -> Any:
        """Be the writer for the length of a `with` block. The same thread may enter again."""
        return self._patient_writer if deadline is None else _Turn(self._mutex, self.readers, deadline)


class _Turn:
    """Holds a mutex, from the moment when `readers` is empty."""

    def __init__(self, mutex: Any, readers: Sequence[None], deadline: float | None) -> None:
        self._mutex, self._readers, self._deadline = mutex, readers, deadline

    def __enter__(self) -> None:
        held = [False]
        try:
            while True:
                held[:] = map(self._mutex.acquire, (True,), (0.02,))
                if held[0]:
                    break
                check_deadline(self._deadline)
            while self._readers:
                check_deadline(self._deadline)
                time.sleep(5e-5)
        except BaseException:
            if held[0]:
                self._mutex.release()
            raise

    __exit__ = property(attrgetter("_mutex.__exit__"))


def check_deadline(deadline: float | None) -> None:
    """Raise if a time of `time.monotonic` has passed."""
    if deadline is not None and time.monotonic() > deadline:
        raise errors.DeadlineExceededError("the run did not end within its timeout")
