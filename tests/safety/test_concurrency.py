"""Many threads on one session."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from compiling import normal
from support import MODES

import eddyflow as ef
from eddyflow.formats.checkpoint import read_checkpoint

pytestmark = pytest.mark.parametrize("mode", MODES)


def counting(mode):
    """A session, a step that adds one to every element of `w`, and a read. Both are long enough to overlap."""
    ops = ef.Ops(graph := ef.Graph())
    w = ops.variable(np.zeros(100_000, np.float32), name="w")
    step, read = w.assign_add(np.ones(100_000, np.float32)), ops.identity(w)
    session = ef.Session(graph, mode=mode)
    return session, lambda: session.run(targets=[step]), lambda: session.run(read)


@contextmanager
def meanwhile(*functions):
    """Call each function again and again in a thread of its own. Gives a list that grows with each call."""
    done, calls = threading.Event(), []

    def repeat(function):
        while not done.wait(1e-4):
            calls.append(function())

    with ThreadPoolExecutor(len(functions)) as pool:
        futures = [pool.submit(repeat, function) for function in functions]
        try:
            while len(calls) < 4 and not any(future.done() for future in futures):
                done.wait(1e-3)
            yield calls
        finally:
            done.set()
        for future in futures:
            future.result()


def test_no_update_is_lost_and_none_is_seen_by_half(mode):
    session, step, read = counting(mode)
    with meanwhile(step, step, step) as steps:
        for _ in range(60):
            assert np.ptp(read()) == np.ptp(session.variables["w"]) == 0
    assert set(read()) == {len(steps)}


def test_a_save_an_export_and_a_copy_during_training_hold_whole_variables(mode, tmp_path):
    session, step, _ = counting(mode)
    with meanwhile(step, step):
        for _ in range(8):
            assert np.ptp(read_checkpoint(session.save(tmp_path / "c"))["w"]) == 0
            assert np.ptp(session.copy().variables["w"]) == 0
        session.export(tmp_path / "model", {})
    assert np.ptp(read_checkpoint(tmp_path / "model")["w"]) == 0


def test_close_during_runs(mode):
    def until_closed(function):
        with suppress(ef.errors.FailedPreconditionError):
            assert (result := function()) is None or np.ptp(result) == 0

    for _ in range(5):
        session, step, read = counting(mode)
        with meanwhile(*(lambda each=each: until_closed(each) for each in (step, read, read))):
            session.close()
        with pytest.raises(ef.errors.FailedPreconditionError, match="closed"):
            read()


def test_threads_that_compile_and_run_at_once_each_get_their_own_answer(mode):
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[None, 64])
    y = ops.apply("Cumsum", x @ ops.variable(normal(64, 64)), 0)
    session = ef.Session(graph, mode=mode)

    def check(rows):
        expected = (normal(rows, 64) @ normal(64, 64)).cumsum(0)
        np.testing.assert_allclose(session.run(y, {x: normal(rows, 64)}), expected, atol=1e-2)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(check, range(1, 400, 3)))


def test_a_read_follows_each_update_of_weights_that_it_has_prepared(mode):
    ops = ef.Ops(graph := ef.Graph())
    x, w = ops.placeholder(ef.float32, shape=[8, 64]), ops.variable(np.zeros((64, 64), np.float32))
    step, y = w.assign_add(np.ones((64, 64), np.float32)), x @ (w * 2.0)
    session = ef.Session(graph, mode=mode)
    for count in range(4):
        assert set(session.run(y, {x: np.ones((8, 64), np.float32)}).flat) == {128 * count}
        session.run(targets=[step])
