"""Array ops against NumPy and literals."""

import numpy as np
import pytest
from support import MODES, run_op

import eddyflow as ef
from eddyflow import ir
from eddyflow.ops.array import filling, joining, selecting, shapes, slicing

X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
M = X[1]
IMAGE = np.arange(32, dtype=np.float32).reshape(1, 4, 4, 2)
ROWS = np.sort(np.random.default_rng(0).integers(0, 50, (2, 100)).astype(np.int32))
PROBES = np.array([[-1, 0, 17, 49, 50]] * 2, np.int32)
NAN = float("nan")

VALUES = [
    ("Shape", [X], {}, [2, 3, 4]),
    ("Size", [X], {}, 24),
    ("Rank", [X], {}, 3),
    ("Reshape", [X, [4, -1]], {}, X.reshape(4, 6)),
    ("Reshape", [X[:0], [0, -1]], {}, np.zeros((0, 12))),
    ("Squeeze", [X[:1, :, :1]], {}, X[0, :, 0]),
    ("Squeeze", [X[:1, :, :1]], {"squeeze_dims": [-1]}, X[:1, :, 0]),
    ("ExpandDims", [M, -1], {}, M[..., None]),
    ("EnsureShape", [M], {"shape": (None, 4)}, M),
    ("Transpose", [X, [2, 0, 1]], {}, X.transpose(2, 0, 1)),
    ("ConjugateTranspose", [M * 1j, [1, 0]], {}, M.T * -1j),
    ("InvertPermutation", [[2, 0, 1]], {}, [1, 2, 0]),
    ("BroadcastTo", [M[:1], [2, 3, 4]], {}, np.broadcast_to(M[:1], X.shape)),
    ("BroadcastArgs", [[2, 1], [3]], {}, [2, 3]),
    ("BroadcastGradientArgs", [[2, 1, 1], [1, 3]], {}, ([1, 2], [0, 1])),
    ("BroadcastGradientArgs", [[1, 3], [1, 3]], {}, ([], [])),
    ("Fill", [[2], b"a"], {}, [b"a", b"a"]),
    ("ZerosLike", [[b"a"]], {}, [b""]),
    ("OnesLike", [M], {}, np.ones((3, 4))),
    ("OneHot", [[1, -1, 0], 2, 5, 0], {"axis": 0}, [[0, 0, 5], [5, 0, 0]]),
    ("StridedSlice", [X, [0, 9], [0, -9], [1, -2]], {"ellipsis_mask": 1}, X[..., 9:-9:-2]),
    ("StridedSlice", [X, [-1, 0], [0, 0], [1, 1]], {"shrink_axis_mask": 1, "new_axis_mask": 2}, X[-1, None]),
    ("StridedSliceGrad", [[5], [1], [5], [2], [7, 8]], {}, [0, 7, 0, 8, 0]),
    ("TensorStridedSliceUpdate", [[1, 2, 3], [1], [0], [1], 9], {"end_mask": 1}, [1, 9, 9]),
    ("Slice", [M, [1, 1], [-1, 2]], {}, M[1:, 1:3]),
    ("ConcatV2", [[M, M[:, :1], M[:, :0]], -1], {}, np.hstack([M, M[:, :1]])),
    ("ConcatOffset", [1, [[2, 3], [2, 5]]], {}, ([0, 0], [0, 3])),
    ("Pack", [[M, -M]], {"axis": 1}, np.stack([M, -M], 1)),
    ("Unpack", [X], {"num": 3, "axis": -2}, tuple(X.swapaxes(0, 1))),
    ("Split", [2, X], {"num_split": 2}, tuple(np.split(X, 2, 2))),
    ("SplitV", [M, [-1, 1], 1], {"num_split": 2}, (M[:, :3], M[:, 3:])),
    ("Tile", [M, [2, 3]], {}, np.tile(M, (2, 3))),
    ("PadV2", [M, [[1, 0], [0, 2]], 7.0], {}, np.pad(M, [(1, 0), (0, 2)], constant_values=7)),
    ("MirrorPad", [M, [[2, 1], [0, 3]]], {"mode_attr": "REFLECT"}, np.pad(M, [(2, 1), (0, 3)], "reflect")),
    ("MirrorPad", [M, [[3, 1], [1, 4]]], {"mode_attr": "SYMMETRIC"}, np.pad(M, [(3, 1), (1, 4)], "symmetric")),
    ("MirrorPadGrad", [[1, 2, 3, 4, 5, 6], [[2, 1]]], {"mode_attr": "REFLECT"}, [3, 12, 6]),
    ("ReverseV2", [X, [0, -1]], {}, X[::-1, :, ::-1]),
    ("ReverseSequence", [[[1, 2], [3, 4], [5, 6]], [2, 3]], {"seq_dim": 0, "batch_dim": 1}, [[3, 6], [1, 4], [5, 2]]),
    ("Roll", [X, [1, -6, 1], [1, 2, 1]], {}, np.roll(X, (2, -6), (1, 2))),
    ("GatherV2", [X, [[2], [0]], 1], {}, X[:, [[2], [0]]]),
    ("GatherV2", [X, [[3, 0], [1, 1]], 2], {"batch_dims": 1}, [X[0][:, [3, 0]], X[1][:, [1, 1]]]),
    ("GatherNd", [X, [[1, 2], [0, 1]]], {}, X[[1, 0], [2, 1]]),
    ("GatherNd", [[5, 6], [[1], [2]]], {"bad_indices_policy": "IGNORE"}, [6, 0]),
    ("ScatterNd", [[[1], [1], [0]], [1, 2, 4], [3]], {}, [4, 3, 0]),
    ("ScatterNd", [[[1], [3]], [1, 2], [3]], {"bad_indices_policy": "IGNORE"}, [0, 1, 0]),
    ("TensorScatterMax", [[[1, 2], [3, 4]], [[0, 1], [1, 1]], [9, 0]], {}, [[1, 9], [3, 4]]),
    ("InplaceSub", [[1, 2], [-1], [5]], {}, [1, -3]),
    ("UnravelIndex", [[5, 22], [2, 3, 4]], {}, [[0, 1], [1, 2], [1, 2]]),
    ("Where", [X % 5], {}, np.argwhere(X % 5)),
    ("Where", [np.zeros((0, 2), bool)], {}, np.zeros((0, 2))),
    ("DynamicPartition", [M, [1, 0, 1]], {"num_partitions": 2}, (M[1:2], M[::2])),
    ("DynamicPartition", [[1, 2, 3], [4, 0, 4]], {"num_partitions": 5}, ([2], [], [], [], [1, 3])),
    ("DynamicStitch", [[[2, 0], 2, 1], [[5, 6], 7, 8]], {}, [6, 8, 7]),
    ("UniqueWithCounts", [[b"b", b"a", b"b"]], {}, ([b"b", b"a"], [0, 1, 0], [2, 1])),
    ("Unique", [[NAN, 0.0, NAN, -0.0]], {}, ([NAN, 0, NAN], [0, 1, 2, 1])),
    ("UniqueV2", [[[1, 2, 1], [3, 4, 3]], [1]], {}, ([[1, 2], [3, 4]], [0, 1, 0])),
    ("ListDiff", [[4, 1, 4, 2], [1]], {}, ([4, 4, 2], [0, 2, 3])),
    ("LowerBound", [ROWS, PROBES], {}, [row.searchsorted(PROBES[0]) for row in ROWS]),
    ("UpperBound", [ROWS, PROBES], {}, [row.searchsorted(PROBES[0], "right") for row in ROWS]),
    ("UpperBound", [[[1, 3, 3]], [[3, 0]]], {}, [[3, 0]]),
    ("SpaceToBatchND", [[[1, 2, 3]], [2], [[1, 0]]], {}, [[0, 2], [1, 3]]),
    ("BatchToSpaceND", [[[0, 2], [1, 3]], [2], [[1, 0]]], {}, [[1, 2, 3]]),
    ("SpaceToDepth", [IMAGE[:, :2, :2]], {"block_size": 2}, [[[[0, 1, 2, 3, 8, 9, 10, 11]]]]),
    ("DepthToSpace", [M[None, :1, None]], {"block_size": 2}, M[0].reshape(1, 2, 2, 1)),
    ("Diag", [[1, 2]], {}, [[1, 0], [0, 2]]),
    ("DiagPart", [M[:, :3]], {}, M.diagonal()),
    ("MatrixDiagV3", [[[9, 1], [2, 3]], [0, 1], -1, -1, 7], {}, [[2, 1], [7, 3]]),
    ("MatrixDiagPartV3", [X, -1, 0.0], {}, X.diagonal(-1, 1, 2)),
    ("MatrixSetDiag", [[[1, 2, 3], [4, 5, 6]], [0, 0]], {}, [[0, 2, 3], [4, 0, 6]]),
    ("MatrixBandPart", [X, 1, -1], {}, np.triu(X, -1)),
    ("Bitcast", [M], {"type": ef.dtypes.uint8}, M.view(np.uint8).reshape(3, 4, 4)),
    ("Bitcast", [M[:, :2]], {"type": ef.dtypes.int64}, M.view(np.int64)[:, 0]),
    ("Bitcast", [M[:, :2]], {"type": ef.dtypes.complex64}, M.view(np.complex64)[:, 0]),
    ("CheckNumerics", [M], {"message": "m"}, M),
    (
        "ExtractImagePatches",
        [IMAGE[:, :2, :2, :1]],
        {"ksizes": [1, 1, 2, 1], "strides": [1, 2, 1, 1], "rates": [1] * 4, "padding": "SAME"},
        [[[[0, 2], [2, 0]]]],
    ),
]

ERRORS = [
    ("Reshape", [X, [5, -1]], {}, "cannot reshape"),
    ("Reshape", [X, [-1, -1]], {}, "only one dimension"),
    ("Squeeze", [X], {"squeeze_dims": [0]}, "cannot squeeze"),
    ("EnsureShape", [M], {"shape": (None, 5)}, "not compatible"),
    ("InvertPermutation", [[0, 0]], {}, "twice"),
    ("Fill", [[-1], 0], {}, "negative"),
    ("StridedSlice", [M, [3], [4], [1]], {"shrink_axis_mask": 1}, "out of range"),
    ("Slice", [M, [2, 0], [2, 1]], {}, "cannot take"),
    ("Split", [0, M], {"num_split": 2}, "equal parts"),
    ("SplitV", [M, [1, 1], 0], {"num_split": 2}, "do not add up"),
    ("Pad", [M, [[-1, 0], [0, 0]]], {}, "negative"),
    ("MirrorPad", [M, [[3, 0], [0, 0]]], {"mode_attr": "REFLECT"}, "too wide"),
    ("ReverseSequence", [M, [1, 5, 1]], {"seq_dim": 1}, "sequence length 5"),
    ("GatherV2", [M, [[4], [0], [0]], 1], {"batch_dims": 1}, "index 4"),
    ("GatherNd", [M, [[0, 4]]], {}, "outside"),
    ("TensorScatterUpdate", [M, [[3]], M[:1]], {}, "index 3"),
    ("DynamicPartition", [[1], [2]], {"num_partitions": 2}, "partition 2"),
    ("DynamicStitch", [[[-1]], [[1]]], {}, "index -1"),
    ("CheckNumerics", [[1.0, NAN]], {"message": "the {loss}"}, "the {loss}"),
]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("op", "inputs", "attrs", "expected"), VALUES, ids=[case[0] for case in VALUES])
def test_values(op, inputs, attrs, expected, mode):
    results = run_op(op, *inputs, mode=mode, **attrs)
    for got, wanted in zip(results, expected, strict=True) if isinstance(expected, tuple) else [(results, expected)]:
        assert np.shape(got) == np.shape(wanted)
        np.testing.assert_array_equal(got, wanted)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("op", "inputs", "attrs", "message"), ERRORS, ids=[case[0] for case in ERRORS])
def test_errors(op, inputs, attrs, message, mode):
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        run_op(op, *inputs, mode=mode, **attrs)


@pytest.fixture
def batch():
    """A traced tensor of shape [n, 3, 4], whose n only the run knows."""
    with ir.Trace().recording() as trace:
        yield trace.parameter(ir.Type(ef.dtypes.float32, (None, 3, 4)))


def ints(value):
    return ir.constant(value, ef.dtypes.int32)


def test_shape_arithmetic_folds(batch):
    shape = shapes.shape_of(batch, out_type=ef.dtypes.int32)
    rows = shape[slicing.slice_key(ints([0]), ints([1]), ints([1]), 0, 0, 0, 0, 1)]
    assert shapes.reshape(batch, joining.pack([rows, ints(-1)], axis=0)).shape == (batch.shape[0], 12)


def test_the_shape_of_a_reduction_stays_symbolic(batch):
    shape = shapes.shape_of(batch, out_type=ef.dtypes.int32)
    kept = selecting.dynamic_stitch([ints([0, 1, 2]), ints([1])], [shape, filling.fill(ints([1]), ints(1))])
    assert kept.dims() == [batch.shape[0], 1, 4]


def test_gradient_axes_need_no_batch_size(batch):
    own = ir.from_dims(batch.shape)
    for other, expected in [(batch.shape, []), ((4,), [0, 1]), ((batch.shape[0], 1, 4), [1])]:
        assert [axes.ints() for axes in shapes.broadcast_gradient_args(own, ir.from_dims(other))] == [[], expected]
    with pytest.raises(ir.NeedsValue):
        shapes.broadcast_gradient_args(own, ir.from_dims((5, 3, 4)))
