"""Memory stays flat. Each case has a process of its own, in which no earlier test has left room to grow into."""

import ctypes
import gc
import os
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import eddyflow as ef
from eddyflow.ir.program import Instruction


def runs(folder):
    """A training step with a loop and a list, a call of Python with strings, and a run that fails."""
    ops = ef.Ops(graph := ef.Graph())
    x, k = ops.placeholder(ef.float32, shape=[None, 3]), ops.placeholder(ef.int32, shape=[])
    rows = ops.scan(lambda ops, state, row: state + row, x, np.zeros(3, np.float32))
    step = ops.variable(np.zeros(3, np.float32)).assign_add(ops.gather(rows, k, 0))
    text, session = ops.apply("AsString", k), ef.Session(graph)

    def run(number):
        with suppress(ef.errors.InvalidArgumentError):
            feeds = {x: np.ones((1 + number % 5, 3), np.float32), k: np.array(9 * (number % 10 == 0), np.int32)}
            session.run([rows, text] if number % 4 == 0 else rows, feeds, [step])

    return run


def uncached_cycles(folder):
    from eddyflow.jit import cache

    cache.read = lambda name: None
    return cycles(folder)


def unoptimised_cycles(folder):
    """All of a compile but LLVM's passes."""
    import llvmlite.binding as llvm

    llvm.ModulePassManager.run = llvm.create_pass_builder = lambda *_: None
    return uncached_cycles(folder)


def cycles(folder):
    """Load, compile or take from the cache, link, run and close."""
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[])
    ef.Session(graph).export(folder, {"serving_default": ef.Signature({"x": x}, {"y": x * ops.variable(2.0)})})

    def cycle(number):
        model = ef.load(folder)
        assert model(x=number)["y"] == 2 * number
        model.close()

    return cycle


def growth(case, count):
    """The bytes that the process gains over `count` calls, after a fifth as many to settle."""
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        call = case(folder)
        for calls in (count // 5, count):
            for number in range(calls):
                call(number)
            gc.collect()
            getattr(ctypes.CDLL(None), "malloc_trim", int)(0)  # what is free does not count
            sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE"))
    return sizes[1] - sizes[0]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("case", "count", "allowed"),
    [
        ("runs", 100_000, 2**19),
        ("cycles", 1000, 2**21),
        ("unoptimised_cycles", 1000, 2**21),
        pytest.param("uncached_cycles", 1000, 2**21, marks=pytest.mark.xfail(reason="llvmlite's pass builder leaks")),
    ],
)
def test_memory_is_flat(case, count, allowed):
    gained = subprocess.check_output([sys.executable, __file__, case, str(count)], timeout=900)
    assert int(gained) < allowed


@pytest.mark.parametrize("mode", ["native", "interpret"])
def test_close_frees_the_weights_without_waiting_for_the_collector(mode, tmp_path):
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[])
    y = x * ops.variable(np.ones(9, np.float32), name="w")
    ef.Session(graph).export(tmp_path, {"serving_default": ef.Signature({"x": x}, {"y": y})})
    model = ef.load(tmp_path, mode=mode)
    for _ in range(2):  # the first run compiles, and the compiler's garbage may wait
        gc.collect()
        model(x=1.0)
    weights = weakref.ref(model.session.store.variables["w"].array)
    gc.disable()
    try:
        model.close()
        assert weights() is None
    finally:
        gc.enable()


def test_nothing_of_a_trace_with_symbolic_sizes_outlives_its_session():
    def traced():
        gc.collect()
        return sum(type(each) is Instruction for each in gc.get_objects())

    def run():
        ops = ef.Ops(graph := ef.Graph())
        x = ops.placeholder(ef.float32, shape=[None])
        y, session = ops.apply("Fill", ops.shape(x) * 2, 1.0), ef.Session(graph)
        assert [session.run(y, {x: np.ones(size)}).size for size in (2, 3)] == [4, 6]

    before = traced()
    run()
    assert traced() <= before


if __name__ == "__main__":
    print(growth(globals()[sys.argv[1]], int(sys.argv[2])))
