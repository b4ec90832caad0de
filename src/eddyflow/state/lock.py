"""The lock that lets runs read variables side by side, and write them alone."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from eddyflow import errors


class StateLock:
    """Many readers or one writer.

    A reader appends to `readers` and then looks at `writing`; a writer sets `writing` and then waits for `readers`
    to empty. That keeps a reader's cost at two list operations.
    """

    def __init__(self) -> None:
        self.readers: list[None] = []
        self.writing = 0
        self._writer = threading.RLock()

    def start_reading(self, deadline: float | None = None) -> None:
        """Enter as a reader. To leave, pop `readers`."""
        self.readers.append(None)
        if self.writing:
            self.readers.pop()
            self._acquire(deadline)
            self.readers.append(None)
            self._writer.release()

    def start_writing(self, deadline: float | None = None) -> None:
        """Enter as the writer. The same thread may enter again."""
        self._acquire(deadline)
        self.writing += 1
        try:
            while self.readers:
                check_deadline(deadline)
                time.sleep(5e-5)
        except BaseException:
            self.stop_writing()
            raise

    def stop_writing(self) -> None:
        """Leave as the writer."""
        self.writing -= 1
        self._writer.release()

    @contextmanager
    def exclusive(self, deadline: float | None = None) -> Iterator[None]:
        """Be the writer for the length of a block."""
        self.start_writing(deadline)
        try:
            yield
        finally:
            self.stop_writing()

    def _acquire(self, deadline: float | None) -> None:
        while not self._writer.acquire(True, 0.02):
            check_deadline(deadline)


def check_deadline(deadline: float | None) -> None:
    """Raise if a time of `time.monotonic` has passed."""
    if deadline is not None and time.monotonic() > deadline:
        raise errors.DeadlineExceededError("the run did not end within its timeout")
