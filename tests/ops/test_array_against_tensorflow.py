"""The corners of the array, sparse and random ops, and the bits of the stateless ones, against TensorFlow."""

import inspect

import numpy as np
import pytest
from support import as_array, run_op

import eddyflow as ef

tf = pytest.importorskip("tensorflow")
RNG = np.random.default_rng(0)
FLOATS = [ef.dtypes.float16, ef.dtypes.bfloat16, ef.dtypes.float32, ef.dtypes.float64]
KEYED = [np.array([2**63 + 5], np.uint64), np.array([2**64 - 2, 7], np.uint64), 1]
SEED = [-3, 4]


def floats(*shape):
    return RNG.normal(size=shape).astype(np.float32)


def i64(value):
    return np.array(value, np.int64)


def sparse(*shape, density=0.5):
    indices = np.argwhere(RNG.random(shape) < density)
    return [indices, RNG.integers(0, 4, len(indices), np.int32), i64(shape)]


def patches(size, stride, padding, **more):
    return {"ksizes": [1, *size, 1], "strides": [1, *stride, 1], "padding": padding, **more}


CASES = [
    *[
        (op, [[3, 5], *KEYED], {"dtype": dtype})
        for dtype in FLOATS
        for op in ("StatelessRandomUniformV2", "StatelessRandomNormalV2")
    ],
    *[("StatelessTruncatedNormal", [[201], SEED], {"dtype": dtype}) for dtype in FLOATS],
    ("StatelessRandomUniformInt", [[9], SEED, i64(-(2**62)), i64(2**62 + 9)], {}),
    ("StatelessRandomUniformInt", [[9], SEED, 3, 3], {}),
    ("StatelessRandomGetKeyCounter", [SEED], {}),
    ("StatelessRandomGammaV2", [[90, 4], SEED, [0.05, 1.0, 1.1, 30.0]], {}),
    *[
        ("StatelessRandomPoisson", [[40, 4], SEED, np.array([0, 2, 10, 99], t)], {"dtype": ef.dtypes.int32})
        for t in ("f2", "f4", "f8", "i4")
    ],
    ("StatelessRandomBinomial", [[30, 2, 5], SEED, [[7.0], [90.0]], [0.0, 0.05, 0.4, 0.7, 1.0]], {}),
    ("StatelessMultinomial", [floats(2, 100), 5, SEED], {}),
    ("StatelessShuffle", [floats(9, 2), *KEYED], {}),
    ("ComputeAccidentalHits", [i64([[1, 2], [0, 4], [3, 3]]), i64([3, 1, 0])], {"num_true": 2}),
    *[
        case
        for align in ("LEFT_RIGHT", "RIGHT_LEFT", "LEFT_LEFT", "RIGHT_RIGHT")
        for case in [
            ("MatrixDiagPartV3", [floats(2, 3, 5), [-2, 3], 9.0], {"align": align}),
            ("MatrixDiagV3", [floats(2, 4, 3), [-2, 1], 4, 3, 9.0], {"align": align}),
            ("MatrixSetDiagV3", [floats(4, 3), floats(2, 3), [-2, -1]], {"align": align}),
        ]
    ],
    ("MatrixDiagV2", [floats(2), 1, -1, 5, 9.0], {}),
    ("MatrixDiagV2", [floats(2), 1, 5, 5, 9.0], {}),
    ("MatrixDiagPartV2", [floats(2, 2), 2, 0.0], {}),
    ("MatrixDiagPart", [floats(2, 0, 3)], {}),
    ("MatrixDiag", [floats(2, 0)], {}),
    ("ExtractImagePatches", [floats(2, 6, 7, 2)], patches([2, 3], [2, 3], "SAME", rates=[1, 2, 1, 1])),
    ("ExtractImagePatches", [floats(1, 2, 2, 1)], patches([3, 1], [1, 1], "VALID", rates=[1] * 4)),
    ("ExtractVolumePatches", [floats(1, 3, 4, 5, 2)], patches([2, 2, 3], [1, 2, 2], "SAME")),
    ("SpaceToBatch", [floats(2, 3, 4, 2), [[1, 0], [1, 1]]], {"block_size": 2}),
    ("BatchToSpace", [floats(8, 3, 2, 1), [[1, 0], [1, 1]]], {"block_size": 2}),
    ("Reshape", [floats(0, 4, 6), [0, -1, 2]], {}),
    ("Reshape", [floats(3, 0), [-1, 5]], {}),
    ("Reverse", [floats(2, 3), [False, True]], {}),
    ("GatherV2", [floats(0, 3), [0], 0], {}),
    ("GatherV2", [floats(3, 0), [5], 0], {}),
    ("GatherV2", [floats(2, 3, 4), [[1], [2]], 1], {"batch_dims": -1}),
    ("GatherNd", [floats(2, 3), np.zeros((4, 0), np.int32)], {}),
    ("GatherNd", [floats(0, 3), np.zeros((0, 2), np.int32)], {}),
    ("ScatterNd", [[1, 2], floats(2, 3), [4, 3]], {}),
    ("ScatterNd", [[1, 2], 5.0, [4, 3]], {}),
    ("ScatterNd", [[1], floats(3), [4, 3]], {}),
    ("ScatterNd", [[1], floats(1), [4]], {}),
    ("ScatterNd", [[[1], [1]], [True, True], [3]], {}),
    ("ScatterNd", [[[1], [1]], [b"a", b"b"], [3]], {}),
    ("TensorScatterUpdate", [floats(2, 3), [1, 2], 5.0], {}),
    ("TensorScatterUpdate", [floats(2, 3), [1], floats(3)], {}),
    ("TensorScatterUpdate", [[b"a", b"b"], [[1]], [b"c"]], {}),
    ("MirrorPad", [floats(0, 3), [[0, 0], [2, 1]]], {"mode_attr": "REFLECT"}),
    ("MirrorPadGrad", [floats(7, 6), [[2, 2], [2, 2]]], {"mode_attr": "SYMMETRIC"}),
    ("Roll", [floats(0, 3), 1, 0], {}),
    ("Tile", [floats(2, 1), [0, 3]], {}),
    ("Tile", [floats(2, 1), [1, -1]], {}),
    ("OneHot", [np.array([255, 3], np.uint8), 300, 1, 0], {}),
    ("Where", [True], {}),
    ("Where", [np.array([0, 1j], np.complex64)], {}),
    ("Bitcast", [floats(3).astype(np.complex128)], {"type": ef.dtypes.float16}),
    ("UniqueWithCountsV2", [RNG.integers(0, 2, (2, 9, 1)), [-2]], {}),
    ("Unique", [floats(0)], {}),
    ("SparseFillEmptyRows", [*sparse(9, 2, 2, density=0.1), 7], {}),
    ("SparseFillEmptyRows", [*sparse(0, 2), 7], {}),
    ("SparseReduceMaxSparse", [*sparse(3, 4, 2), [0, -1]], {"keep_dims": True}),
    ("SparseReduceSum", [*sparse(3, 4), np.zeros(0, np.int32)], {}),
    ("SparseReduceSum", [*sparse(3, 4), [0, 1]], {}),
    ("SparseSlice", [*sparse(4, 5), i64([5, 1]), i64([2, 2])], {}),
    ("SparseReshape", [*sparse(2, 3, 4)[::2], i64([4, -1])], {}),
    ("SparseToDense", [i64([[]]), i64([]), [3], 0], {}),
    *[
        ("SparseToSparseSetOperation", [*sparse(2, 3, 4), *sparse(2, 3, 5)], {"set_operation": name})
        for name in ("a-b", "intersection")
    ],
    ("DenseToDenseSetOperation", [[[1]], [[1]]], {"set_operation": "a-b"}),
    ("EditDistance", [*sparse(9, 90), *sparse(8, 70)], {"normalize": False}),
    ("SparseCountSparseOutput", [*sparse(3, 6), floats(0)], {"binary_output": True, "maxlength": 3}),
    ("RaggedCountSparseOutput", [i64([0, 3, 3, 4]), [1, 1, 0, 2], floats(4)], {"binary_output": False, "minlength": 7}),
    ("DenseCountSparseOutput", [[4, 1, 4], floats(3)], {"binary_output": False}),
]


def oracle(op, inputs, attrs):
    """TensorFlow's outputs as a list, or None if it refuses the inputs."""
    function = getattr(tf.raw_ops, op)
    given = {
        name: tf.constant(as_array(x)) for name, x in zip(inspect.signature(function).parameters, inputs, strict=False)
    }
    options = {
        name.removesuffix("_attr"): value.name if isinstance(value, ef.dtypes.DType) else value
        for name, value in attrs.items()
    }
    try:
        return [np.asarray(x) for x in tf.nest.flatten(function(**given, **options))]
    except tf.errors.InvalidArgumentError:
        return None


# Both modes run one definition, so a sample is enough to compile.
RUNS = [(*case, "interpret") for case in CASES] + [(*case, "native") for case in CASES[::5]]


@pytest.mark.parametrize(("op", "inputs", "attrs", "mode"), RUNS, ids=[f"{run[0]}-{run[3]}" for run in RUNS])
def test_same_as_tensorflow(op, inputs, attrs, mode):
    expected = oracle(op, inputs, attrs)
    if expected is None:
        with pytest.raises(ef.errors.InvalidArgumentError):
            run_op(op, *inputs, mode=mode, **attrs)
        return
    results = run_op(op, *inputs, mode=mode, **attrs)
    for got, wanted in zip(results if len(expected) > 1 else [results], expected, strict=True):
        assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
        if ef.dtypes.of_numpy(got.dtype).is_floating:
            np.testing.assert_allclose(got.astype(float), wanted.astype(float), rtol=2e-6)
        else:
            np.testing.assert_array_equal(got, wanted)
