"""A timeout or Ctrl-C ends a run, and leaves a session that works. The bounds allow for a busy machine."""

import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from support import MODES

import eddyflow as ef
from eddyflow.errors import DeadlineExceededError

ENDLESS = np.int64(2**62)
signals = pytest.mark.skipif(sys.platform == "win32", reason="it sets a timer that sends a signal")

BODIES = {
    "scalar": lambda ops, x, total: x * 0.5 + 1.0,
    "product": lambda ops, x, total: ops.math.tanh(x @ x),
    "inner loop": lambda ops, x, total: ops.while_loop(lambda ops, j, y: j < 3, lambda ops, j, y: (j + 1, -y), [0, x])[
        1
    ],
    "update": lambda ops, x, total: ops.with_control_dependencies([total.assign_add(np.ones(999))]).identity(x),
}


def looping(body, mode):
    """A session, a function of the trips and the timeout, and a variable whose elements stay equal."""
    ops = ef.Ops(graph := ef.Graph())
    n, total = ops.placeholder(ef.int64, shape=[]), ops.variable(np.zeros(999))
    start = [np.int64(0), np.ones((96, 96) if body == "product" else (), np.float32)]
    ends = ops.while_loop(lambda ops, i, x: i < n, lambda ops, i, x: (i + 1, BODIES[body](ops, x, total)), start)
    session = ef.Session(graph, mode=mode)

    def run(trips, timeout=None):
        return session.run(ends, {n: trips}, timeout=timeout)[0]

    assert run(2) == 2
    return session, run, total


@contextmanager
def ctrl_c_after(seconds):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def in_another_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


@signals
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("body", BODIES)
def test_an_endless_loop_is_stopped_and_the_session_goes_on(body, mode):
    session, run, total = looping(body, mode)
    start = time.monotonic()
    with pytest.raises(DeadlineExceededError):
        run(ENDLESS, timeout=0.05)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.05):
        run(ENDLESS)
    assert time.monotonic() - start < 10
    assert in_another_thread(lambda: run(3, timeout=60)) == 3
    assert len(set(session.variables[total])) == 1


def test_ctrl_c_during_a_compile_leaves_nothing_that_crashes_later():
    script = """if True:
        import gc
        import llvmlite.binding as llvm
        import eddyflow as ef

        def interrupt(module):
            raise KeyboardInterrupt

        ops = ef.Ops(graph := ef.Graph())
        y = ops.placeholder(ef.float32, name="x") * 123.0
        session, verify, llvm.ModuleRef.verify = ef.Session(graph), llvm.ModuleRef.verify, interrupt
        for _ in range(5):
            try:
                session.run(y, {"x": 1.0})
            except KeyboardInterrupt as error:
                error.cycle = error
            else:
                raise AssertionError("nothing was compiled")
            gc.collect()
        llvm.ModuleRef.verify = verify
        assert session.run(y, {"x": 2.0}) == 246
    """
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)


def test_a_timeout_ends_the_wait_for_another_run():
    session, run, _ = looping("update", "native")
    with session.store.lock.exclusive(), pytest.raises(DeadlineExceededError):
        in_another_thread(lambda: run(1, timeout=0.01))
    assert run(1) == 1


@signals
@pytest.mark.parametrize("timeout", [None, 60])
@pytest.mark.parametrize("mode", MODES)
def test_ctrl_c_at_any_moment_of_short_runs_leaves_no_lock_held(mode, timeout):
    ops = ef.Ops(graph := ef.Graph())
    total = ops.variable(np.zeros(3))
    step, read = total.assign_add(np.ones(3)), -total
    session, delays = ef.Session(graph, mode=mode), random.Random(0)

    def work(timeout):
        session.run(targets=[step], timeout=timeout)
        return session.run(read, timeout=timeout)

    work(timeout)
    for _ in range(400):
        with suppress(KeyboardInterrupt), ctrl_c_after(delays.uniform(1e-4, 5e-4)):
            for _ in range(10_000):
                work(timeout)
    assert len(set(in_another_thread(lambda: work(5)))) == 1
