"""The models of the race, written in TensorFlow as their users would write them. Weights are random."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from measure import import_tensorflow

tf = import_tensorflow()

import tf_keras as keras  # noqa: E402  (after TensorFlow has been made quiet)


class Workload(NamedTuple):
    """`build(size, random)` gives a function, its inputs and its variables. `size` scales a width."""

    build: Callable
    frames: bool  # a GraphDef with Enter and Switch, and not a SavedModel
    stateful: bool


WORKLOADS: dict[str, Workload] = {}


def workload(frames=False, stateful=False):
    def register(build):
        WORKLOADS[build.__name__] = Workload(build, frames, stateful)
        return build

    return register


def dense(random, *shape):
    return (random.standard_normal(shape) / np.sqrt(shape[0])).astype(np.float32)


def normal(random, *shape):
    return random.standard_normal(shape).astype(np.float32)


def lstm(xs, kernel, bias, units):
    """Time-major LSTM in the shape that dynamic_rnn gives it: TensorArrays and one kernel."""
    steps, zeros = tf.shape(xs)[0], tf.zeros([tf.shape(xs)[1], units])
    inputs = tf.TensorArray(tf.float32, steps).unstack(xs)

    def step(t, h, c, outputs):
        i, j, f, o = tf.split(tf.concat([inputs.read(t), h], 1) @ kernel + bias, 4, 1)
        c = c * tf.sigmoid(f + 1.0) + tf.sigmoid(i) * tf.tanh(j)
        h = tf.tanh(c) * tf.sigmoid(o)
        return t + 1, h, c, outputs.write(t, h)

    start = (0, zeros, zeros, tf.TensorArray(tf.float32, steps))
    return tf.while_loop(lambda t, *_: t < steps, step, start, maximum_iterations=steps)[3].stack()


@workload(frames=True)
def collatz(size, random):
    """Scalar work only: a cond in a loop in a loop."""

    def run(limit):
        def hop(n, count):
            return tf.cond(tf.equal(n % 2, 0), lambda: n // 2, lambda: 3 * n + 1), count + 1

        def start(n, total):
            return n + 1, tf.while_loop(lambda m, _: m > 1, hop, (n, total))[1]

        return tf.while_loop(lambda n, _: n < limit, start, (np.int64(1), np.int64(0)))[1]

    return run, {"limit": np.int64(size(400))}, []


@workload(frames=True)
def rk4(size, random):
    """Lorenz-96 by Runge-Kutta: many small elementwise ops per iteration."""

    def slope(x):
        ring = tf.concat([x[-2:], x, x[:1]], 0)
        return (ring[3:] - ring[:-3]) * ring[1:-2] - x + 0.5

    def step(i, x, dt=0.001):
        a = slope(x)
        b = slope(x + dt / 2 * a)
        c = slope(x + dt / 2 * b)
        return i + 1, x + dt / 6 * (a + 2 * b + 2 * c + slope(x + dt * c))

    def run(x, steps):
        return tf.while_loop(lambda i, _: i < steps, step, (0, x))[1]

    return run, {"x": normal(random, size(40)), "steps": np.int32(1000)}, []


@workload(frames=True)
def tree_stack(size, random):
    """A shift-reduce tree network: TensorListPushBack and TensorListPopBack under a cond."""
    width, leaves = size(32), 500
    kernel = dense(random, 2 * width, width)
    moves, depth, left = [], 0, leaves
    while left or depth > 1:
        shift = left > 0 and (depth < 2 or random.random() < 0.5)
        moves.append(shift)
        depth, left = depth + (1 if shift else -1), left - shift

    def pop(stack):
        return tf.raw_ops.TensorListPopBack(input_handle=stack, element_shape=[1, width], element_dtype=tf.float32)

    def run(words, shifts):
        def reduce(stack):
            stack, right = pop(stack)
            stack, left = pop(stack)
            return stack, tf.tanh(tf.concat([left, right], 1) @ kernel)

        def step(i, at, stack):
            stack, top = tf.cond(shifts[i], lambda: (stack, tf.gather(words, at)[None]), lambda: reduce(stack))
            stack = tf.raw_ops.TensorListPushBack(input_handle=stack, tensor=top)
            return i + 1, at + tf.cast(shifts[i], tf.int32), stack

        empty = tf.raw_ops.EmptyTensorList(element_shape=[1, width], max_num_elements=leaves, element_dtype=tf.float32)
        return pop(tf.while_loop(lambda i, *_: i < tf.size(shifts), step, (0, 0, empty))[2])[1]

    return run, {"words": normal(random, leaves, width), "shifts": np.array(moves)}, []


@workload(frames=True, stateful=True)
def sgd_loop(size, random):
    """Logistic regression, one sample an iteration: AssignSubVariableOp inside a frame."""
    features, rows = size(64), 2000
    weights = tf.Variable(np.zeros(features, np.float32))

    def run(xs, ys):
        def step(i):
            with tf.control_dependencies([i]):
                error = tf.sigmoid(tf.reduce_sum(weights.read_value() * xs[i])) - ys[i]
            with tf.control_dependencies([weights.assign_sub(0.01 * error * xs[i], read_value=False)]):
                return [i + 1]

        with tf.control_dependencies(tf.nest.flatten(tf.while_loop(lambda i: i < tf.shape(xs)[0], step, [0]))):
            return weights.read_value()

    return run, {"xs": normal(random, rows, features), "ys": random.integers(0, 2, rows).astype(np.float32)}, [weights]


@workload(frames=True)
def lstm_frames(size, random):
    """One utterance through a TensorFlow 1 LSTM."""
    units, features = size(128), size(40)
    kernel, bias = dense(random, features + units, 4 * units), dense(random, 4 * units)
    return lambda xs: lstm(xs, kernel, bias, units), {"xs": normal(random, 200, 1, features)}, []


@workload()
def keras_bilstm(size, random):
    """A Keras text classifier: Embedding, masked bidirectional LSTM, Dense."""
    layers = [
        keras.layers.Embedding(5000, size(64), mask_zero=True),
        keras.layers.Bidirectional(keras.layers.LSTM(size(64))),
        keras.layers.Dense(4, "softmax"),
    ]
    model = keras.Sequential(layers)
    model.build((None, None))
    return model, {"tokens": random.integers(1, 5000, (8, 100)).astype(np.int32)}, model.variables


@workload()
def greedy_decode(size, random):
    """A GRU decoder that feeds back its argmax: the trip count depends on the data."""
    units, words = size(96), size(256)
    table, out = normal(random, words, units), dense(random, units, words)
    gates, new = dense(random, 2 * units, 2 * units), dense(random, 2 * units, units)

    def step(t, word, h, said):
        x = tf.gather(table, word)
        reset, keep = tf.split(tf.sigmoid(tf.concat([x, h], 1) @ gates), 2, 1)
        h = keep * h + (1 - keep) * tf.tanh(tf.concat([x, reset * h], 1) @ new)
        word = tf.argmax(h @ out, 1, tf.int32)
        return t + 1, word, h, said.write(t, word)

    def run(h):
        start = (0, tf.zeros(tf.shape(h)[:1], tf.int32), h, tf.TensorArray(tf.int32, 100))
        return tf.while_loop(lambda t, _, h, __: (t < 100) & (tf.norm(h) > 1e-3), step, start)[3].stack()

    return run, {"h": normal(random, 1, units)}, []


def descend(loss, variables, rate):
    """One step of gradient descent on `loss()`; returns the loss from before the step."""
    value = loss()
    gradients = tf.gradients(value, variables)
    with tf.control_dependencies([value, *gradients]):
        updates = [v.assign_sub(rate * g, read_value=False) for v, g in zip(variables, gradients, strict=True)]
    with tf.control_dependencies(updates):
        return tf.identity(value)


@workload(stateful=True)
def lstm_training(size, random):
    """Backpropagation through time: the gradient loop pops what the forward loop pushed."""
    units, features = size(64), size(32)
    state = [tf.Variable(dense(random, features + units, 4 * units)), tf.Variable(dense(random, 4 * units))]

    def run(xs, ys):
        return descend(lambda: tf.reduce_mean(tf.square(lstm(xs, *state, units) - ys)), state, 5.0)

    return run, {"xs": normal(random, 50, 8, features), "ys": normal(random, 50, 8, units)}, state


@workload(frames=True, stateful=True)
def mlp_training(size, random):
    """One small training step per call."""
    widths = [size(64), size(64), size(32), 10]
    state = [tf.Variable(dense(random, a, b)) for a, b in itertools.pairwise(widths)]

    def run(x, labels):
        def loss():
            logits = tf.nn.relu(tf.nn.relu(x @ state[0]) @ state[1]) @ state[2]
            return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))

        return descend(loss, state, 0.1)

    return run, {"x": normal(random, 32, widths[0]), "labels": random.integers(0, 10, 32)}, state


@workload()
def mlp_one_row(size, random):
    """One row through a small Keras network: the cost of a call."""
    model = keras.Sequential([keras.layers.Dense(n, "relu") for n in (size(64), size(64), 4)])
    model.build((None, size(32)))
    return model, {"x": normal(random, 1, size(32))}, model.variables


def image_model(application, side, random, batch=1):
    """Batch-norm statistics come from one batch, so that activations stay in a trained model's range."""
    model = application(weights=None, input_shape=(side, side, 3), classifier_activation=None)
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
    model(normal(random, 4, side, side, 3), training=True)
    return lambda x: model(x, training=False), {"x": normal(random, batch, side, side, 3)}, model.variables


@workload()
def mobilenet_v2(size, random):
    """Depthwise and pointwise convolutions, one image."""
    return image_model(keras.applications.MobileNetV2, size(224), random)


@workload()
def resnet50(size, random):
    """Large convolutions, one image."""
    return image_model(keras.applications.ResNet50, size(224), random)


def encoder(size, random, batch):
    """A six-layer encoder of MiniLM's size."""

    def gelu(x):
        return 0.5 * x * (1 + tf.math.erf(x * 0.5**0.5))

    x = first = keras.Input((None, 384))
    for _ in range(6):
        x = keras.layers.LayerNormalization()(x + keras.layers.MultiHeadAttention(12, 32)(x, x))
        x = keras.layers.LayerNormalization()(x + keras.layers.Dense(384)(keras.layers.Dense(1536, gelu)(x)))
    model = keras.Model(first, x)
    return lambda x: model(x, training=False), {"x": normal(random, batch, size(128), 384)}, model.variables


@workload()
def transformer(size, random):
    """Attention and large products, one sentence."""
    return encoder(size, random, 1)


@workload()
def mobilenet_v2_batch16(size, random):
    return image_model(keras.applications.MobileNetV2, size(224), random, 16)


@workload()
def resnet50_batch16(size, random):
    return image_model(keras.applications.ResNet50, size(224), random, 16)


@workload()
def transformer_batch16(size, random):
    return encoder(size, random, 16)


@workload()
def densenet121(size, random):
    """Concatenations, and batch norm before each convolution."""
    return image_model(keras.applications.DenseNet121, size(224), random)


@workload()
def efficientnet_b0(size, random):
    """Swish, squeeze and excitation, and 5 by 5 depthwise windows."""
    return image_model(keras.applications.EfficientNetB0, size(224), random)


@workload()
def inception_v3(size, random):
    """Parallel branches, oblong windows and average pools."""
    return image_model(keras.applications.InceptionV3, size(299), random)
