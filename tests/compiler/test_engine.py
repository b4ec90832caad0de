import io
import sys
import time

import numpy as np
import pytest
from compiling import build, normal

import eddyflow as ef
from eddyflow.engine import compilation, progress
from eddyflow.jit import cache


@pytest.fixture
def compiles(monkeypatch, tmp_path):
    """A list that grows with each program that is compiled, from an empty cache."""
    seen, compile_trace = [], compilation.compile_trace
    monkeypatch.setenv("EDDYFLOW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        compilation, "compile_trace", lambda trace, stage: seen.append(trace) or compile_trace(trace, stage)
    )
    return seen


@pytest.fixture
def saved(tmp_path):
    def network(ops, x):
        hidden = ops.math.tanh(x @ normal(40, 70)) * ops.variable(normal(70))
        return ops.identity(ops.gather(hidden, [2, 0], 0), name="y")

    graph, [x], _ = build(network, [normal(3, 40)])
    graph.save(path := tmp_path / "graph.pb")
    return lambda rows=3: ef.Session(ef.Graph.load(path)).run("y", {x.name: normal(rows, 40)})


def test_many_lengths_and_batches_take_three_compiles(compiles):
    graph, [x], [y] = build(lambda ops, x: ops.scan(lambda ops, s, row: s + row, x, x[0]), [normal(1, 1)])
    session = ef.Session(graph)
    for length, batch in [(n, 2) for n in range(1, 200)] + [(n, n % 7) for n in range(1, 200)]:
        fed = normal(length, batch)
        np.testing.assert_allclose(session.run(y, {x: fed}), fed.cumsum(0) + fed[0], atol=1e-4)
    assert len(compiles) == 3


def test_a_fed_axis_is_compiled_in_and_checked(compiles):
    graph, [x, axis], [y] = build(lambda ops, x, axis: ops.sum(x, axis), [normal(2, 3), np.array(0, np.int32)])
    session = ef.Session(graph)
    for k in (0, 1, 0, 1):
        np.testing.assert_allclose(session.run(y, {x: normal(2, 3), axis: k}), normal(2, 3).sum(k), atol=1e-6)
    assert len(compiles) == 2


def test_a_warm_start_compiles_nothing(compiles, saved):
    np.testing.assert_array_equal(saved(), saved())
    assert len(compiles) == 1


def test_an_error_from_cached_code_names_its_node(compiles, tmp_path):
    graph, [x, i], [y] = build(lambda ops, x, i: ops.gather(x, i, 0, name="pick"), [normal(3), np.array([0], "i4")])
    graph.save(path := tmp_path / "graph.pb")
    for _ in range(2):
        with pytest.raises(ef.errors.InvalidArgumentError, match=r"7 is not in \[0, 3\)\s+at node 'pick'"):
            ef.Session(ef.Graph.load(path)).run(y.name, {x.name: normal(3), i.name: [1, 7]})
    assert len(compiles) == 1


def test_a_damaged_entry_is_rebuilt(compiles, saved):
    expected = saved()
    for path in cache.folder().iterdir():
        path.write_bytes(path.read_bytes()[:-9] + b"corrupted")
    np.testing.assert_array_equal(saved(), expected)
    assert len(compiles) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(compiles, saved, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EDDYFLOW_CACHE", str(tmp_path / "file" / "cache"))
    np.testing.assert_array_equal(saved(), saved())


def test_the_cache_is_bounded(compiles, saved, monkeypatch):
    monkeypatch.setattr(ef.limits, "cache_bytes", 30_000)
    for rows in range(3, 10):
        saved(rows)
    assert 0 < sum(path.stat().st_size for path in cache.folder().iterdir()) <= 30_000


def test_copies_of_a_session_share_their_code(compiles):
    graph, [x], [y] = build(lambda ops, x: x * ops.variable(2.0), [normal(4)])
    session = ef.Session(graph)
    np.testing.assert_array_equal(session.run(y, {x: normal(4)}), session.copy().run(y, {x: normal(4)}))
    assert len(compiles) == 1


def test_a_result_is_the_callers_own():
    graph, [x], results = build(lambda ops, x: [x, x + 1.0, x + 1.0, ops.constant(normal(5))], [normal(5)])
    session, fed = ef.Session(graph), normal(5)
    for result in session.run(results, {x: fed}):
        assert np.isfinite(result).all()
        result[:] = np.nan
    assert np.isfinite([fed, *session.run(results, {x: fed})]).all()


def test_a_long_compile_shows_progress_on_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.compiling() as next_stage:
        next_stage()
        deadline = time.monotonic() + 60
        while "optimising" not in terminal.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    assert "optimising" in terminal.getvalue()


def test_a_fault_of_the_compiler_leaves_the_run_to_the_interpreter(monkeypatch):
    monkeypatch.setattr(compilation, "generate", lambda *_: {}["lost"])
    graph, [x], [y] = build(lambda ops, x: x + x, [normal(3)])
    with pytest.warns(RuntimeWarning, match="the compiler failed.*lost"):
        assert ef.Session(graph).run(y, {x: [1, 2, 3]}).tolist() == [2, 4, 6]
