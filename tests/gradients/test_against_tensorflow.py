"""TensorFlow gives the same gradients, its graphs have gradients here, and it runs those built here."""

import contextlib

import numpy as np
import pytest
from random_programs import InEddyflow, InTensorFlow, inputs, program

import eddyflow as ef
from eddyflow import training

tf = pytest.importorskip("tensorflow")
v1 = tf.compat.v1


def assert_all_close(actual, expected, tolerance=1e-9):
    for each, wanted in zip(actual, expected, strict=True):
        np.testing.assert_allclose(each, wanted, rtol=tolerance, atol=tolerance)


def taped_gradients(seed):
    values = [tf.Variable(each) for each in inputs(seed)]
    with tf.GradientTape() as tape:
        y = program(InTensorFlow(tf), seed, *values)
    return [tf.convert_to_tensor(g) for g in tape.gradient(y, values, unconnected_gradients="zero")]


def built_gradients(seed):
    ops, (x, *weights) = ef.Ops(graph := ef.Graph()), inputs(seed)
    values = [ops.placeholder(ef.float64, shape=[None if seed % 2 else 2, 3], name="x"), *map(ops.variable, weights)]
    return graph, ops.gradients(program(InEddyflow(ops), seed, *values), values), {"x:0": x}


def run_in_tensorflow(graph, fetches, feeds, targets):
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(v1.GraphDef.FromString(graph.to_proto().SerializeToString()), name="")
        session.run(targets)
        return session.run([each.name for each in fetches], feeds)


@contextlib.contextmanager
def graph_mode(style):
    (v1.disable_control_flow_v2 if style == "frames" else v1.enable_control_flow_v2)()
    try:
        with tf.Graph().as_default() as graph:
            yield graph
    finally:
        v1.enable_control_flow_v2()


@pytest.mark.parametrize("seed", range(100))
def test_random_programs(seed):
    graph, gradients, feeds = built_gradients(seed)
    mode = "native" if seed % 10 == 1 else "interpret"
    assert_all_close(ef.Session(graph, mode=mode).run(gradients, feeds), taped_gradients(seed))


@pytest.mark.parametrize("seed", [1, 2, 5, 6])
def test_tensorflow_runs_a_built_gradient(seed):
    graph, gradients, feeds = built_gradients(seed)
    assert_all_close(run_in_tensorflow(graph, gradients, feeds, graph.initializers), taped_gradients(seed))


@pytest.mark.parametrize("seed", [1, 2, 5, 6, 7])
@pytest.mark.parametrize("style", ["frames", "functions"])
def test_an_imported_program(style, seed):
    x, *weights = inputs(seed)
    with graph_mode(style) as source:
        held = [v1.Variable(each, use_resource=style == "functions" or seed % 2 == 1) for each in weights]
        y = program(InTensorFlow(tf), seed, v1.placeholder(tf.float64, [None, 3], name="x"), *held)
        v1.variables_initializer(held, name="init")
    ops = ef.Ops(graph := ef.Graph.from_proto(source.as_graph_def()))
    gradients = ops.gradients(ops.output(y.name), [ops.output(name) for name in ("x", *(each.name for each in held))])
    expected = taped_gradients(seed)
    with ef.Session(graph, mode="native" if seed < 3 else "interpret") as session:
        session.run(targets=["init"])
        assert_all_close(session.run(gradients, {"x": x}), expected)
    assert_all_close(run_in_tensorflow(graph, gradients, {"x:0": x}, "init"), expected)


def test_tensorflow_runs_a_second_order_gradient_from_a_saved_model(tmp_path):
    ops = ef.Ops(graph := ef.Graph())
    x, w = ops.placeholder(ef.float64, shape=[None]), ops.variable(np.float64(2))

    def power(count, base):
        return ops.while_loop(lambda ops, i, y: i < count, lambda ops, i, y: (i + 1, y * base()), [0, x])[1]

    [first] = ops.gradients(power(2, lambda: power(1, lambda: x * w)), x)  # of w**2 * x**5
    outputs = {"first": first, "second": ops.gradients(first, x)[0]}
    ef.Session(graph).export(tmp_path / "model", {"serving_default": ef.Signature(inputs={"x": x}, outputs=outputs)})
    loaded = tf.saved_model.load(str(tmp_path / "model"))
    found = loaded.signatures["serving_default"](x=tf.constant([1.0, 2.0], tf.float64))
    assert_all_close([found["first"], found["second"]], [[20, 320], [80, 640]])


def test_a_keras_model_is_fine_tuned(tmp_path):
    layers, rng = tf.keras.layers, np.random.default_rng(0)
    stack = [layers.Embedding(20, 4), layers.Conv1D(4, 2), layers.BatchNormalization(), layers.LSTM(5), layers.Dense(2)]
    original = tf.keras.Sequential([tf.keras.Input([6], dtype="int32", name="ids"), *stack])
    original.export(str(tmp_path / "model"), verbose=False)
    ids = rng.integers(20, size=(3, 6), dtype=np.int32)
    with tf.GradientTape() as tape:
        expected_loss = tf.reduce_sum(tf.sin(original(ids)))
    tf.keras.optimizers.SGD(0.5).apply(
        tape.gradient(expected_loss, original.trainable_weights), original.trainable_weights
    )

    model = ef.load(tmp_path / "model")
    ops, signature = ef.Ops(model.graph), model.signatures["serving_default"]
    [x], [y] = ([ops.output(each.name) for each in side.values()] for side in (signature.inputs, signature.outputs))
    step = training.GradientDescent(0.5).minimize(ops.math.sin(y))
    model.session.run(targets=[step], feeds={x: ids})
    assert_all_close(model(ids=ids).values(), [original(ids)], 1e-4)


def test_a_function_keeps_the_gradient_that_its_library_names():
    from tensorflow.python.framework.function import Defun

    with graph_mode("frames") as source:
        halved = Defun(tf.float32, tf.float32, func_name="halved")(lambda x, g: g * 0.5)
        plain = Defun(tf.float32, func_name="plain")(lambda x: x * x)
        marked = Defun(tf.float32, func_name="marked", grad_func=halved)(lambda x: x * 100)
        tf.identity(marked(plain(tf.constant(3.0, name="x"))), name="y")
    ops = ef.Ops(graph := ef.Graph.from_proto(source.as_graph_def()))
    assert ef.Session(graph).run(ops.gradients(ops.output("y"), ops.output("x"))) == [3]


def test_a_gradient_loop_with_stacks_is_refused():
    with graph_mode("frames") as source:
        x = tf.constant(2.0, name="x")
        [slope] = tf.gradients(tf.while_loop(lambda y: y < 9, lambda y: y * y, [x]), x)
    ops = ef.Ops(ef.Graph.from_proto(source.as_graph_def()))
    with pytest.raises(ef.errors.UnimplementedError, match="StackPopV2"):
        ops.gradients(ops.output(slope.name), ops.output("x"))
