import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from compiling import agree, build, normal
from scipy import special
from support import run_op

import eddyflow as ef
from eddyflow.engine import compilation
from eddyflow.jit import compiler
from eddyflow.target import Target, host_target


@pytest.mark.parametrize("m, k, n", [(1, 7, 3), (1, 130, 200), (5, 1, 17), (13, 33, 65), (97, 300, 130), (40, 64, 1)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_products_of_every_layout(m, k, n, dtype):
    weights = normal(k, n, dtype=dtype)

    def products(ops, a, b, turned_a, turned_b):
        fed = ops.linalg.mat_mul(turned_a, turned_b, transpose_a=True, transpose_b=True)
        return ops.math.tanh(a @ weights * 0.1 + weights[0]), a @ b, fed

    def feeds(m, n):
        return [normal(*shape, dtype=dtype) for shape in [(m, k), (k, n), (k, m), (n, k)]]

    agree(products, feeds(m, n), feeds(m + 7, n + 19), feeds(2, 1), feeds(0, 5))


def test_batched_products_and_integers():
    def feeds(batch):
        return [normal(batch, 3, 9, 20), normal(1, 3, 20, 35), (normal(batch, 4, 5) * 1e4).astype(np.int32)]

    agree(lambda ops, a, b, i: (a @ b, i @ ops.linalg.transpose(i, [0, 2, 1])), feeds(2), feeds(5))


@pytest.mark.parametrize("side, channels", [(16, 64), (23, 40), (9, 96)])
def test_winograd(side, channels):
    filter = normal(3, 3, channels, 72) / 20

    def convolve(ops, x):
        return ops.nn.relu(ops.nn.conv2d(x, filter, [1, 1, 1, 1], "SAME") + filter[0, 0, 0])

    shapes = [(2, side, side), (1, side + 3, 5), (3, 1, 1), (1, 0, 4)]
    assert "mix" in agree(convolve, *([normal(*shape, channels)] for shape in shapes))


@pytest.mark.parametrize("axes", [axes for count in (1, 2, 3) for axes in itertools.combinations(range(3), count)])
def test_reductions_on_every_axis(axes):
    def reductions(ops, x):
        return [reduce(x * 2.0, list(axes)) for reduce in (ops.sum, ops.max)] + [ops.any(x > 2.5, list(axes))]

    agree(reductions, [normal(64, 30, 70)], [normal(3, 301, 131)], [normal(2, 0, 1)], [normal(1, 1, 1)])


@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32, np.int64, np.complex128])
def test_transposes(dtype):
    def turned(ops, x):
        return [ops.linalg.transpose(x, order) for order in ([0, 2, 1], [2, 1, 0], [1, 2, 0])]

    agree(turned, *([np.abs(normal(*shape) * 50).astype(dtype)] for shape in [(5, 37, 66), (70, 130, 19), (1, 3, 2)]))


def test_a_dimension_that_may_be_one_broadcasts():
    shapes = [((3, 20), (3, 20)), ((5, 40), (1, 1)), ((1, 1), (4, 33)), ((2, 1), (1, 17))]
    agree(lambda ops, a, b: a * b + a, *([normal(*a), normal(*b)] for a, b in shapes))


@pytest.mark.parametrize(
    "op, exact, low, high",
    [
        ("Exp", np.exp, -87, 88.7),
        ("Expm1", np.expm1, -40, 88),
        ("Tanh", np.tanh, -12, 12),
        ("Sigmoid", special.expit, -80, 40),
        ("Erf", special.erf, -5, 5),
        ("Log", np.log, 1e-30, 50),
        ("Log1p", np.log1p, -0.999, 50),
        ("Sin", np.sin, -3e4, 3e7),
        ("Cos", np.cos, -50, 50),
    ],
)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_polynomials_are_within_four_ulp(op, exact, low, high, dtype):
    if dtype is np.float64 and op in ("Erf", "Sin", "Cos"):
        pytest.skip("the C library computes it")
    small = np.geomspace(1e-20, 1, 20_000)
    x = np.concatenate([np.linspace(low, high, 200_000), small, -small[-small > low]]).astype(dtype)
    expected = exact(x.astype(np.float64 if op == "Erf" else np.longdouble))
    assert (np.abs(run_op(op, x) - expected) / np.spacing(np.abs(expected).astype(dtype))).max() < 4
    special_points = np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 3e38, -3e38], dtype)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(run_op(op, special_points), exact(special_points), rtol=1e-6)


def test_powers():
    special_points = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5, 3e38]
    x, y = np.meshgrid(*[np.concatenate([normal(100) * 4, special_points]).astype(np.float32)] * 2)
    with np.errstate(all="ignore"):
        expected = np.power(x, y, dtype=np.float64).astype(np.float32)
    np.testing.assert_allclose(run_op("Pow", x, y), expected, rtol=2e-7, atol=2e-38)


@pytest.mark.parametrize("width, side, stride", [(28, 3, 1), (31, 3, 2), (23, 5, 1)])
def test_windows_that_share_their_loads(width, side, stride):
    def layer(ops, x, w):
        y = ops.nn.depthwise_conv2d_native(x, w, [1, stride, stride, 1], "SAME")
        return ops.nn.max_pool(ops.nn.relu(y), [1, 3, 3, 1], [1, 1, 1, 1], "SAME")

    agree(layer, *([normal(n, 20, width, 40), normal(side, side, 40, 1)] for n in (1, 2)))


def test_a_long_program_is_split_into_functions():
    def chain(ops, x, n):
        def body(ops, i, x):
            for step in range(700):
                x = (x * 3 + step) % 1009 + i
            return i + 1, x

        return ops.while_loop(lambda ops, i, x: i < n, body, [0, x])[1]

    agree(chain, [np.array(5, np.int32), np.array(3, np.int32)])


@pytest.mark.skipif(not host_target().has("avx512f"), reason="the other tests already use narrow vectors")
def test_the_kernels_without_avx512():
    chosen = "winograd or batched or transposes or polynomials or broadcasts or (every_layout and 13-33)"
    command = [sys.executable, "-m", "pytest", "-q", "-x", __file__, "-k", chosen]
    done = subprocess.run(command, env=os.environ | {"EDDYFLOW_DISABLE_FEATURES": "avx512"}, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_code_is_emitted_for_aarch64(monkeypatch):
    target, objects = Target("aarch64-unknown-linux-gnu", "generic", "+neon"), []

    def emit_only(text, _):
        objects.append(compile_module(text, target))
        raise KeyboardInterrupt

    compile_module = compiler.compile_module
    monkeypatch.setattr(compiler, "compile_module", emit_only)
    monkeypatch.setattr(compilation, "host_target", lambda: target)
    graph, [x], results = build(lambda ops, x: ops.nn.softmax(x @ normal(70, 90)), [normal(300, 70)])
    with pytest.raises(KeyboardInterrupt):
        ef.Session(graph).run(results, {x: normal(300, 70)})
    elf_machine = int.from_bytes(objects[0][18:20], "little")
    assert objects[0][:4] == b"\x7fELF" and elf_machine == 183
