"""Twenty steps of each optimizer, on a dense and a sparse gradient, for resource and ref variables."""

import numpy as np
import pytest

import eddyflow as ef
from eddyflow import training

tf = pytest.importorskip("tensorflow")
v1, keras = tf.compat.v1.train, tf.keras.optimizers

rng = np.random.default_rng(0)
START, ROWS, RATE = [rng.normal(size=(6, 3)), rng.normal(size=(3, 2))], rng.integers(6, size=(20, 4)), 0.125
STEPS_DONE = tf.Variable(0, dtype=tf.int64)

PAIRS = {
    "GradientDescent": ({}, lambda: v1.GradientDescentOptimizer(RATE)),
    "Momentum": ({}, lambda: v1.MomentumOptimizer(RATE, 0.9)),
    # TensorFlow rounds a rate to float32, which twenty steps of this one amplify; 0.875 is exact.
    "Momentum-nesterov": (
        {"momentum": 0.875, "nesterov": True},
        lambda: v1.MomentumOptimizer(RATE, 0.875, use_nesterov=True),
    ),
    "Adagrad": ({}, lambda: v1.AdagradOptimizer(RATE)),
    "AdagradDA": ({"l1": 0.01, "l2": 0.5}, lambda: v1.AdagradDAOptimizer(RATE, STEPS_DONE, 0.1, 0.01, 0.5)),
    "Adadelta": ({"epsilon": 0.01}, lambda: v1.AdadeltaOptimizer(RATE, epsilon=0.01)),
    "RMSProp": ({"momentum": 0.5}, lambda: v1.RMSPropOptimizer(RATE, momentum=0.5)),
    "RMSProp-centered": ({"centered": True}, lambda: v1.RMSPropOptimizer(RATE, centered=True)),
    "Ftrl": (
        {"l1": 0.01, "l2": 0.5, "l2_shrinkage": 0.25},
        lambda: v1.FtrlOptimizer(RATE, -0.5, 0.1, 0.01, 0.5, l2_shrinkage_regularization_strength=0.25),
    ),
    "Adam": ({}, lambda: v1.AdamOptimizer(RATE)),
    "Adamax": ({}, lambda: keras.Adamax(RATE, epsilon=1e-8)),
    "Nadam": ({}, lambda: keras.Nadam(RATE, epsilon=1e-8)),
}


def trained_by_tensorflow(optimizer):
    table, matrix = variables = [tf.Variable(each) for each in START]
    for count, rows in enumerate(ROWS):
        STEPS_DONE.assign(count)
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.sin(tf.gather(table, rows) @ matrix + 1))
        gradients = tape.gradient(loss, variables)
        if isinstance(optimizer, keras.Optimizer):  # Keras squares the parts of a repeated row one by one
            gradients = map(tf.convert_to_tensor, gradients)
        optimizer.apply_gradients(list(zip(gradients, variables, strict=True)))
    return [each.numpy() for each in variables]


def ref_variable(ops, value):
    ref = ops.ref_variable(value.shape, ef.float64)
    ops.with_init_scope().assign(ref, value)
    return ref


@pytest.mark.parametrize("name", PAIRS)
def test_twenty_steps(name):
    options, theirs = PAIRS[name]
    expected = trained_by_tensorflow(theirs())
    for new_variable, mode in (ef.Ops.variable, "native"), (ef.Ops.variable, "interpret"), (ref_variable, "native"):
        ops = ef.Ops(graph := ef.Graph())
        table, matrix = (new_variable(ops, each) for each in START)
        rows = ops.placeholder(ef.int64, shape=[4])
        optimizer = getattr(training, name.partition("-")[0])(RATE, **options)
        step = optimizer.minimize(ops.math.sin(ops.gather(table, rows, 0) @ matrix + 1))
        session = ef.Session(graph, mode=mode)
        for each in ROWS:
            session.run(targets=[step], feeds={rows: each})
        for found, wanted in zip(session.run([table, matrix]), expected, strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-5, atol=1e-5)
