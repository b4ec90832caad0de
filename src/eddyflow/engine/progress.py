"""A line on the terminal that shows how far a long compile has got."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STAGES = ("tracing", "optimising", "writing kernels", "making machine code")
QUIET_SECONDS = 1.5


@contextmanager
def compiling() -> Iterator[Callable[[], None]]:
    """Yields the function to call at the end of each stage."""
    done, stage = threading.Event(), 0

    def advance() -> None:
        nonlocal stage
        stage += 1

    def draw() -> None:
        if done.wait(QUIET_SECONDS):
            return
        from tqdm import tqdm

        with tqdm(total=len(STAGES), leave=False, bar_format="compiling |{bar:20}| {elapsed} {desc}") as bar:
            while not done.is_set():
                bar.n = stage
                bar.set_description_str(STAGES[stage])
                done.wait(0.2)

    if not (sys.stderr and sys.stderr.isatty()):
        yield advance
        return
    (thread := threading.Thread(target=draw, daemon=True)).start()  # LLVM reports nothing while it works
    try:
        yield advance
    finally:
        done.set()
        thread.join()
