"""Random graphs, shapes and dtypes: native code against the interpreter, and against TensorFlow if it is there."""

import importlib.util
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import eddyflow as ef

EXAMPLES = int(os.environ.get("EDDYFLOW_EXAMPLES", 40))
SIZES = st.sampled_from([1, 2, 3, 5, 8, 16, 17, 33])
DTYPES = st.sampled_from([np.float32, np.float32, np.float64, np.int32, np.int64])
LARGEST = 60_000
STEPS = []


def step(function):
    """A step takes the builder, `draw` and a tensor. Every step keeps small whole numbers exact."""
    STEPS.append(function)
    return function


def an_axis(draw, x):
    return draw(st.integers(0, len(x.shape) - 1))


def numbers(draw, shape, dtype):
    return np.random.default_rng(draw(st.integers(0, 99))).integers(-3, 4, shape).astype(dtype)


def bounded(ops, x):
    return ops.math.floor_mod(x, 7) - 3


@step
def unary(ops, draw, x):
    return draw(st.sampled_from([ops.math.neg, ops.math.abs, ops.math.sign, ops.nn.relu, ops.zeros_like]))(x)


@step
def broadcast(ops, draw, x):
    shape = [size if draw(st.booleans()) else 1 for size in x.shape[an_axis(draw, x) :]]
    function = draw(st.sampled_from([ops.math.add, ops.math.sub, ops.math.mul, ops.math.maximum, ops.math.minimum]))
    return bounded(ops, function(x, numbers(draw, shape, x.dtype.numpy)))


@step
def with_itself(ops, draw, x):
    other = ops.reverse(x, [an_axis(draw, x)])
    return ops.select(x > other, x - other, bounded(ops, x * other))


@step
def transpose(ops, draw, x):
    return ops.linalg.transpose(x, draw(st.permutations(range(len(x.shape)))))


@step
def reshape(ops, draw, x):
    shape, axis = list(x.shape), an_axis(draw, x)
    if axis and draw(st.booleans()):
        return ops.reshape(x, [*shape[: axis - 1], -1, *shape[axis + 1 :]])
    first = next(factor for factor in (2, 3, 1) if shape[axis] % factor == 0)
    return ops.reshape(x, [*shape[:axis], first, -1, *shape[axis + 1 :]]) if len(shape) < 4 else x


@step
def take_slice(ops, draw, x):
    axis = an_axis(draw, x)
    part = slice(draw(st.integers(0, x.shape[axis] - 1)), None, draw(st.sampled_from([1, 2, -1, -3])))
    return x[(*[slice(None)] * axis, part)]


@step
def join(ops, draw, x):
    return ops.concat([x, -x, x][: draw(st.integers(2, 3))], an_axis(draw, x))


@step
def pad(ops, draw, x):
    return ops.pad(x, [[draw(st.integers(0, 2)), draw(st.integers(0, 1))] for _ in x.shape], x.dtype.numpy.type(1))


@step
def reduce(ops, draw, x):
    function = draw(st.sampled_from([ops.sum, ops.max, ops.min]))
    reduced = bounded(ops, function(x, sorted({an_axis(draw, x), an_axis(draw, x)}), keep_dims=True))
    return x - reduced if draw(st.booleans()) else reduced


@step
def accumulate(ops, draw, x):
    return bounded(ops, ops.math.cumsum(x, an_axis(draw, x), reverse=draw(st.booleans())))


@step
def gather(ops, draw, x):
    axis = an_axis(draw, x)
    return ops.gather(x, np.abs(numbers(draw, [draw(SIZES)], np.int32)) % x.shape[axis], axis)


@step
def scatter(ops, draw, x):
    rows = np.abs(numbers(draw, [x.shape[0], 1], np.int32)) % x.shape[0]
    return bounded(ops, ops.tensor_scatter_nd_add(x, rows, x))


@step
def multiply(ops, draw, x):
    if len(x.shape) < 2:
        return x
    if draw(st.booleans()):
        adjoint = draw(st.booleans())
        return bounded(ops, ops.train.batch_mat_mul(x, -x, x.dtype, adj_x=adjoint, adj_y=not adjoint))
    return bounded(ops, ops.train.batch_mat_mul(x, numbers(draw, [x.shape[-1], draw(SIZES)], x.dtype.numpy), x.dtype))


@step
def convolve(ops, draw, x):
    if len(x.shape) != 3 or x.dtype is not ef.float32:
        return x
    side, stride, depthwise = draw(st.integers(1, 3)), draw(st.integers(1, 2)), draw(st.booleans())
    weights = numbers(draw, [side, side, x.shape[-1], 1 if depthwise else min(draw(SIZES), 17)], np.float32)
    function = ops.nn.depthwise_conv2d_native if depthwise else ops.nn.conv2d
    return bounded(ops, function(x[None], weights, [1, stride, stride, 1], "SAME")[0])


@step
def cast(ops, draw, x):
    return ops.dtypes.cast(x, ef.dtypes.of_numpy(np.dtype(draw(DTYPES))))


def same_type_steps(ops, draw, x):
    for function in draw(st.lists(st.sampled_from([unary, broadcast, with_itself, accumulate, scatter]), max_size=3)):
        x = function(ops, draw, x)
    return x


@step
def loop(ops, draw, x):
    trips = draw(st.integers(0, 3))

    def body(ops, i, a, b):
        return i + 1, same_type_steps(ops, draw, b), bounded(ops, a + x)

    _, a, b = ops.while_loop(lambda ops, i, *_: i < trips, body, [0, x, -x])
    return ops.ensure_shape(a - b, x.shape)


@step
def branch(ops, draw, x):
    positive = ops.sum(x, list(range(len(x.shape)))) > 0
    return ops.ensure_shape(ops.cond(positive, lambda ops: same_type_steps(ops, draw, x), lambda ops: x), x.shape)


def random_graph(draw):
    """A graph, its results, and feeds for two runs. The second is compiled for any size of one more feed."""
    ops = ef.Ops(graph := ef.Graph())
    shape, dtype = draw(st.lists(SIZES, min_size=1, max_size=3)), np.dtype(draw(DTYPES))
    rows = ops.placeholder(ef.dtypes.of_numpy(dtype), shape=[None, *shape[1:]], name="rows")
    tensors = [ops.ensure_shape(rows[: shape[0]], shape)]
    for function in draw(st.lists(st.sampled_from(STEPS), min_size=3, max_size=10)):
        result = function(ops, draw, tensors[-draw(st.integers(1, min(len(tensors), 2)))])
        if np.prod(result.shape) <= LARGEST and max(result.shape) <= 200:
            tensors.append(result)
    results = [each.as_output().name for each in (tensors[-1], draw(st.sampled_from(tensors)))]
    return graph, results, [{"rows:0": numbers(draw, [shape[0] + more, *shape[1:]], dtype)} for more in (0, 2)]


def run_in_tensorflow(graph, results, feeds, folder):
    import tensorflow as tf

    graph.save(folder / "graph.pb")
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True  # it can take -transpose(-x) for -x
    with tf.Graph().as_default(), tf.compat.v1.Session(config=config) as session:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString((folder / "graph.pb").read_bytes()), name="")
        return [session.run(results, each) for each in feeds]


def run_in_interpreter(graph, results, feeds, folder):
    return [ef.Session(graph, mode="interpret").run(results, each) for each in feeds]


NEEDS_TENSORFLOW = pytest.mark.skipif(not importlib.util.find_spec("tensorflow"), reason="TensorFlow is absent")


@pytest.mark.parametrize("reference", [run_in_interpreter, pytest.param(run_in_tensorflow, marks=NEEDS_TENSORFLOW)])
@settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck])
@given(data=st.data())
def test_native_code_gives_the_same_numbers(reference, tmp_path, data):
    graph, results, feeds = random_graph(data.draw)
    session = ef.Session(graph)
    for each, expected in zip(feeds, reference(graph, results, feeds, tmp_path), strict=True):
        assert not session.explain(results, each).interpreted_ops
        for got, wanted in zip(session.run(results, each), expected, strict=True):
            np.testing.assert_array_equal(got, wanted, strict=True)
