"""The nn ops against plain NumPy loops, and gradients against the ops that they are the transposes of."""

import itertools

import numpy as np
import pytest
from support import MODES, run_op

from eddyflow import dtypes, errors
from eddyflow.ops.nn import sliding

rng = np.random.default_rng(0)
in_both_modes = pytest.mark.parametrize("mode", MODES)


def normal(*shape):
    return rng.standard_normal(shape).astype(np.float32)


def close(got, expected):
    assert np.shape(got) == np.shape(expected)
    np.testing.assert_allclose(got, expected, rtol=1e-4, atol=1e-4)


def convolution(x, filter, step, rate, pads):
    x = np.pad(x, [(0, 0), pads[:2], pads[2:], (0, 0)])
    height, width, inputs, _ = filter.shape
    spans = ((height - 1) * rate + 1, (width - 1) * rate + 1)
    windows = np.lib.stride_tricks.sliding_window_view(x, spans, (1, 2))[:, ::step, ::step, :, ::rate, ::rate]
    groups = x.shape[-1] // inputs
    pairs = zip(np.split(windows, groups, 3), np.split(filter, groups, 3), strict=True)
    return np.concatenate([np.einsum("nyxcij,ijco->nyxo", *pair) for pair in pairs], -1)


X, IMAGES, GRID = normal(3, 5), normal(2, 7, 8, 4), np.arange(9, dtype=np.float32).reshape(1, 3, 3, 1)
PROBABILITIES = np.exp(X) / np.exp(X).sum(1, keepdims=True)
POOL = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "SAME"}
PLAIN = {"strides": [1, 1, 1, 1], "padding": "VALID"}
SCALE, OFFSET, MEAN, VARIANCE = np.abs(normal(4, 4))
FILTER = normal(2, 3, 4, 4)


def image(rows):
    return np.float32(rows)[None, ..., None]


VALUES = [
    ("Relu", [[-1.0, np.nan, 2.0]], {}, [0, np.nan, 2]),
    ("Relu6", [[-1, 3, 9]], {}, [0, 3, 6]),
    ("Elu", [X], {}, np.where(X < 0, np.expm1(X), X)),
    ("Softplus", [[-200.0, 0.0, 200.0]], {}, [0, np.log(2), 200]),
    ("LeakyReluGrad", [[1.0, 1.0], [-1.0, 1.0]], {"alpha": 0.25}, [0.25, 1]),
    ("BiasAdd", [IMAGES, X.ravel()[:7]], {"data_format": "NCHW"}, IMAGES + X.ravel()[:7, None, None]),
    ("Softmax", [X + 100], {}, PROBABILITIES),
    ("SparseSoftmaxCrossEntropyWithLogits", [X, [0, 4, 2]], {}, -np.log(PROBABILITIES[[0, 1, 2], [0, 4, 2]])),
    ("MaxPool", [-GRID], POOL, image([[0, -2], [-6, -8]])),
    ("AvgPool", [GRID], POOL, image([[2, 3.5], [6.5, 8]])),
    ("AvgPoolGrad", [GRID.shape, image([[4, 2], [2, 1]])], POOL, np.ones_like(GRID)),
    ("MaxPoolGrad", [GRID * 0, *[image([[1, 2], [3, 4]])] * 2], POOL, image([[1, 0, 2], [0, 0, 0], [3, 0, 4]])),
    ("Dilation2D", [GRID, image([[9, 0], [0, 0]])[0]], {**PLAIN, "rates": [1] * 4}, image([[9, 10], [12, 13]])),
    ("LRN", [np.full((1, 1, 1, 3), 2, np.float32)], {"depth_radius": 1}, [[[2 / np.sqrt([9, 13, 9])]]]),
    (
        "FusedBatchNormV3",
        [IMAGES, SCALE, OFFSET, MEAN, VARIANCE],
        {"is_training": False},
        (IMAGES - MEAN) / np.sqrt(VARIANCE + 1e-4) * SCALE + OFFSET,
    ),
    (
        "FusedBatchNorm",
        [IMAGES, SCALE, OFFSET, MEAN[:0], MEAN[:0]],
        {"epsilon": 0.0},
        (IMAGES - IMAGES.mean((0, 1, 2))) / IMAGES.std((0, 1, 2)) * SCALE + OFFSET,
    ),
    ("InTopKV2", [[[1.0, 2.0], [2.0, 2.0], [np.nan, 1.0], [1.0, 2.0]], [0, 0, 1, 7], 1], {}, [0, 1, 0, 0]),
    ("NthElement", [X, 1], {"reverse": True}, np.sort(X)[:, -2]),
    ("IsotonicRegression", [[3.0, 1.0, 2.0]], {}, [3, 1.5, 1.5]),
    ("_FusedMatMul", [X, X.T, [MEAN[:3]]], {"fused_ops": ["BiasAdd", "Relu"]}, np.maximum(X @ X.T + MEAN[:3], 0)),
    (
        "_FusedConv2D",
        [IMAGES, FILTER, [MEAN], []],
        {**PLAIN, "num_args": 1, "fused_ops": ["BiasAdd", "Relu6"]},
        np.clip(convolution(IMAGES, FILTER, 1, 1, [0] * 4) + MEAN, 0, 6),
    ),
    ("CTCLoss", [np.zeros((2, 1, 2), np.float32), np.zeros((1, 2), np.int64), [0], [2]], {}, [-np.log(0.75)]),
]


@in_both_modes
@pytest.mark.parametrize(("op", "inputs", "attrs", "expected"), VALUES, ids=[each[0] for each in VALUES])
def test_first_output(op, inputs, attrs, expected, mode):
    got = run_op(op, *inputs, mode=mode, **attrs)
    close(got[0] if isinstance(got, list) else got, expected)


def check_convolution(mode, step, rate, inputs, pads):
    filter = normal(3, 2, inputs, 8)
    attrs = {"strides": [1, step, step, 1], "dilations": [1, rate, rate, 1], "padding": "EXPLICIT", "mode": mode}
    attrs["explicit_paddings"] = [0, 0, *pads, 0, 0]
    expected = convolution(IMAGES, filter, step, rate, pads)
    close(run_op("Conv2D", IMAGES, filter, **attrs), expected)
    # The op is linear in each input, so each gradient is fixed by its products with other inputs.
    gradient, other_images, other_filter = normal(*expected.shape), normal(*IMAGES.shape), normal(*filter.shape)
    by_input = run_op("Conv2DBackpropInput", IMAGES.shape, filter, gradient, **attrs)
    close(np.vdot(by_input, other_images), np.vdot(gradient, convolution(other_images, filter, step, rate, pads)))
    by_filter = run_op("Conv2DBackpropFilter", IMAGES, filter.shape, gradient, **attrs)
    close(np.vdot(by_filter, other_filter), np.vdot(gradient, convolution(IMAGES, other_filter, step, rate, pads)))


@pytest.mark.parametrize("pads", [(0, 0, 0, 0), (1, 2, 7, 0)])
def test_convolutions_of_every_stride_rate_and_grouping(pads):
    for step, rate, inputs in itertools.product((1, 2, 4), (1, 2), (4, 2, 1)):
        check_convolution("interpret", step, rate, inputs, pads)


@pytest.mark.parametrize(("step", "rate", "inputs"), [(2, 1, 4), (1, 2, 2), (3, 2, 1)])
def test_compiled_convolutions(step, rate, inputs):
    check_convolution("native", step, rate, inputs, (1, 2, 3, 0))


def test_interpreter_convolves_large_inputs_in_pieces(monkeypatch):
    monkeypatch.setattr(sliding, "EAGER_ELEMENTS", 50)
    check_convolution("interpret", 2, 1, 1, (1, 1, 0, 0))


@in_both_modes
def test_depthwise_convolution_with_channels_first(mode):
    got = run_op("DepthwiseConv2dNative", IMAGES.transpose(0, 3, 1, 2), FILTER, data_format="NCHW", mode=mode, **PLAIN)
    close(got.transpose(0, 2, 3, 1), convolution(IMAGES, FILTER.reshape(2, 3, 1, 16), 1, 1, [0] * 4))


@in_both_modes
@pytest.mark.parametrize("k", [0, 1, 5, 40, 200])
def test_top_k_keeps_ties_in_order(k, mode):
    x = rng.integers(0, 20, (2, 200), np.int32)
    values, indices = run_op("TopKV2", x, k, index_type=dtypes.int64, mode=mode)
    np.testing.assert_array_equal(indices, np.argsort(-x, kind="stable")[:, :k], strict=True)
    np.testing.assert_array_equal(values, -np.sort(-x)[:, :k])


@in_both_modes
def test_block_lstm_is_its_cell_repeated_and_then_zero(mode):
    x, (cell, hidden), weights = normal(3, 2, 3), normal(2, 2, 4), [normal(7, 16), *normal(3, 4), normal(16)]
    outputs = run_op("BlockLSTM", np.int64(2), x, cell, hidden, *weights, use_peephole=True, mode=mode)
    for time in range(2):
        _, cell, *_, hidden = run_op(
            "LSTMBlockCell", x[time], cell, hidden, *weights, use_peephole=True, mode="interpret"
        )
    close(outputs[6][1:], [hidden, hidden * 0])


@in_both_modes
@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("BiasAdd", [X, [1.0]], {}, "one value for each channel"),
        ("SparseSoftmaxCrossEntropyWithLogits", [X, [0, 5, 0]], {}, "label 5"),
        ("Conv2D", [IMAGES, normal(1, 1, 3, 2)], PLAIN, "do not divide"),
        ("Conv2D", [GRID, normal(6, 1, 1, 1)], PLAIN, "does not fit"),
        ("Conv2DBackpropInput", [IMAGES.shape, FILTER, IMAGES], PLAIN, "same shape"),
        ("MaxPoolGradWithArgmax", [GRID, image([[1, 1], [1, 1]]), np.full((1, 2, 2, 1), 9)], POOL, "index 9"),
        ("TopKV2", [X, 6], {}, "6 largest"),
        ("CTCLoss", [X[:1, None], np.array([[0, 0], [0, 1]]), [0, 1], [1]], {}, "more labels than steps"),
    ],
)
def test_bad_input_is_refused(op, inputs, attrs, message, mode):
    with pytest.raises(errors.InvalidArgumentError, match=message):
        run_op(op, *inputs, mode=mode, **attrs)
