"""Elementwise math, reductions, products, segments and counting, against NumPy and literals."""

import math

import numpy as np
import pytest
import scipy.special
from support import MODES, as_array, run_op

import eddyflow as ef

pytestmark = pytest.mark.parametrize("mode", MODES)
inf, nan = math.inf, math.nan
NO_WEIGHTS = np.zeros(0, np.float32)


def normal(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape).astype(np.float32)


X, Y = normal(3, 4), normal(4)
Z = (X + 1j * Y).astype(np.complex64)
UNIT = np.float32([0.1, 0.5, 0.9])
ROWS = np.float32([[1, 2], [3, -4], [5, 6]])

VALUES = [
    ("Atanh", [UNIT], {}, np.arctanh(UNIT)),
    ("Rsqrt", [np.float16([4, 0])], {}, np.float16([0.5, inf])),
    ("Round", [[0.5, 1.5, -2.5]], {}, [0.0, 2.0, -2.0]),
    ("IsFinite", [[1, inf, nan]], {}, [True, False, False]),
    ("PopulationCount", [np.int8([-1, 5])], {}, np.uint8([8, 2])),
    ("SqrtGrad", [[0.0, 2.0], [0.0, 1.0]], {}, [0.0, 0.25]),
    ("RsqrtGrad", [[inf, 2.0], [0.0, 1.0]], {}, [0.0, -4.0]),
    ("ReciprocalGrad", [[inf, 2.0], [0.0, 1.0]], {}, [0.0, -4.0]),
    ("Angle", [Z], {}, np.angle(Z)),
    ("Add", [[b"a", b"b"], b"c"], {}, [b"ac", b"bc"]),
    ("Div", [[-7, 7], 2], {}, [-3, 3]),
    ("FloorDiv", [[-7, 7], 2], {}, [-4, 3]),
    ("FloorDiv", [np.zeros(0, np.int32), 0], {}, np.zeros(0, np.int32)),
    ("Mod", [[-7, 7], 2], {}, [-1, 1]),
    ("FloorMod", [[-7.5, 7.5], -2.0], {}, [-1.5, -0.5]),
    ("Pow", [[2, -3], [10, 3]], {}, [1024, -27]),
    ("Maximum", [[nan, 1.0], [1.0, nan]], {}, [nan, nan]),
    ("ClipByValue", [X, -0.5, 0.5], {}, X.clip(-0.5, 0.5)),
    ("SquaredDifference", [Z, Z[0]], {}, (abs(Z - Z[0]) ** 2).astype(np.complex64)),
    ("DivNoNan", [[1.0, 1.0], [0.0, 2.0]], {}, [0.0, 0.5]),
    ("Xlogy", [[0.0, 2.0], [0.0, math.e]], {}, [0.0, 2.0]),
    ("AddN", [[X, X, X]], {}, 3 * X),
    ("Cross", [X.T, X.T[::-1]], {}, np.cross(X.T, X.T[::-1])),
    ("Greater", [[1e-40, 1e-30], 0.0], {}, [False, True]),
    ("Equal", [[1, 2], [1, 2, 3]], {"incompatible_shape_error": False}, False),
    ("LeftShift", [np.uint8([1, 1]), np.uint8([3, 200])], {}, np.uint8([8, 128])),
    ("Select", [[True, False, True], ROWS, -ROWS], {}, ROWS * np.float32([[1], [-1], [1]])),
    ("SelectV2", [Y > 0, X, 0.0], {}, np.where(Y > 0, X, 0)),
    ("Cast", [[-1.9, 1.9]], {"DstT": ef.dtypes.int32}, [-1, 1]),
    ("Cast", [[1.9999]], {"DstT": ef.dtypes.float16, "Truncate": True}, np.float16([1.999])),
    ("Sum", [X, [-1]], {"keep_dims": True}, X.sum(-1, keepdims=True)),
    ("Max", [NO_WEIGHTS, 0], {}, -inf),
    ("Mean", [np.int8([100, 100, 101]), 0], {}, np.int8(100)),
    ("Mean", [NO_WEIGHTS, 0], {}, nan),
    ("EuclideanNorm", [Z, 0], {}, np.linalg.norm(Z, axis=0).astype(np.complex64)),
    ("ArgMax", [[[nan, 2.0, 2.0], [nan, nan, nan]], 1], {}, np.int64([1, 0])),
    ("ArgMin", [X, 0], {}, X.argmin(0)),
    ("Cumsum", [[1, 2, 3], 0], {"exclusive": True, "reverse": True}, [5, 3, 0]),
    ("Cumprod", [X, 1], {}, X.cumprod(1)),
    ("CumulativeLogsumexp", [[-1000.0, 1000.0, 0.0], 0], {"exclusive": True}, [-inf, -1000, 1000]),
    ("Range", [5, 0, -2], {}, [5, 3, 1]),
    ("Range", [0.0, 1.0, 0.4], {}, [0, 0.4, 0.8]),
    ("LinSpace", [1.0, 2.0, 3], {}, [1, 1.5, 2]),
    ("LinSpace", [1.0, 2.0, 1], {}, [1.0]),
    ("MatMul", [X, X], {"transpose_a": True}, X.T @ X),
    ("BatchMatMulV2", [np.stack([Z, 2 * Z]), Z], {"adj_y": True}, np.stack([Z, 2 * Z]) @ Z.conj().T),
    ("BatchMatMulV3", [np.int8([[100]]), np.int8([[100]])], {"Tout": ef.dtypes.int32}, [[10000]]),
    ("Einsum", [[Y]], {"equation": "i->ii"}, np.diag(Y)),
    ("SegmentMax", [ROWS, [0, 2, 2]], {}, np.float32([[1, 2], [0, 0], [5, 6]])),
    ("SegmentMean", [ROWS, [0, 0, 1]], {}, np.float32([[2, -1], [5, 6]])),
    ("SegmentProdV2", [ROWS, [0, 0, 0], 2], {}, np.float32([[15, -48], [1, 1]])),
    ("UnsortedSegmentSum", [ROWS, [1, -1, 1], 2], {}, np.float32([[0, 0], [6, 8]])),
    ("UnsortedSegmentMin", [[3, 1], [0, 0], 2], {}, [1, 2**31 - 1]),
    ("SparseSegmentSqrtN", [ROWS, [0, 0, 2, 2], [0, 0, 0, 0]], {}, np.float32([[6, 8]])),
    ("SparseSegmentMeanGrad", [[2.0, 5.0], [0, 2, 2], [0, 0, 1], 3], {}, [1.0, 0.0, 6.0]),
    ("Bincount", [[1, 1, 7], 3, NO_WEIGHTS], {}, [0.0, 2.0, 0.0]),
    ("DenseBincount", [[[1, 1], [0, 2], [0, 1]], 2, ROWS], {}, np.float32([[0, 3], [3, 0], [5, 6]])),
    (
        "RaggedBincount",
        [np.int64([0, 0, 3]), [1, 1, 0], 2, NO_WEIGHTS],
        {"binary_output": True},
        np.float32([[0, 0], [1, 1]]),
    ),
    ("Bucketize", [[-1, 0, 5, nan]], {"boundaries": [0.0, 2.0]}, [0, 1, 2, 2]),
    ("Bucketize", [[-1, 7, 999]], {"boundaries": [*map(float, range(300))]}, [0, 8, 300]),
    ("HistogramFixedWidth", [[-1, 0, 1.5, 2, 5, 15], [0.0, 5.0], 5], {}, [2, 1, 1, 0, 2]),
    ("BesselI0e", [X], {}, scipy.special.i0e(X)),
    ("Polygamma", [[0, 1, 1.5], 1.0], {}, [-np.euler_gamma, math.pi**2 / 6, nan]),
    ("Betainc", [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], 0.25], {}, [1, 0.25, nan]),
    ("IgammaGradA", [1.0, [0.0, 1.0]], {}, [0, -np.euler_gamma / math.e - scipy.special.exp1(1)]),
]


@pytest.mark.parametrize(("op", "inputs", "attrs", "expected"), VALUES, ids=[row[0] for row in VALUES])
def test_value(mode, op, inputs, attrs, expected):
    result, expected = run_op(op, *inputs, mode=mode, **attrs), as_array(expected)
    if expected.dtype.kind in "fc":
        np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-6, strict=True)
    else:
        np.testing.assert_array_equal(result, expected, strict=True)


def test_next_after_steps_through_zero_and_denormals(mode):
    start, goal = np.float32([0, 0, -1e-45, 1, -1, inf, 2, nan]), np.float32([1, -1, 1, 0, -2, 0, 2, 0])
    np.testing.assert_array_equal(run_op("NextAfter", start, goal, mode=mode), np.nextafter(start, goal))


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("iij->ji", [(3, 3, 2)]),
        ("ij,k->kj", [(2, 3), (4,)]),
        ("bij,bjk->kib", [(2, 3, 4), (2, 4, 5)]),
        ("abcd,dce->abe", [(2, 3, 4, 5), (5, 4, 2)]),
        ("...ij,...jk->...ik", [(2, 1, 3, 4), (5, 4, 2)]),
    ],
)
def test_einsum(mode, equation, shapes):
    inputs = [normal(*shape) for shape in shapes]
    result = run_op("Einsum", inputs, equation=equation, mode=mode)
    np.testing.assert_allclose(result, np.einsum(equation, *inputs), atol=1e-5, strict=True)


ERRORS = [
    ("FloorMod", [[1, 2], [1, 0]], {}, "division by zero"),
    ("Pow", [2, -1], {}, "negative powers"),
    ("AddN", [[X, Y]], {}, "same shape"),
    ("Select", [Y > 0, X, X], {}, "same shape"),
    ("Sum", [X, [0, -2]], {}, "distinct"),
    ("ArgMax", [NO_WEIGHTS, 0], {}, "empty"),
    ("Range", [0, 5, -1], {}, "do not lead"),
    ("MatMul", [X, X], {}, "cannot multiply"),
    ("Einsum", [[X, Y]], {"equation": "ij,i->j"}, "label i"),
    ("Einsum", [[X]], {"equation": "ij"}, "not an equation"),
    ("SegmentSum", [ROWS, [1, 0, 1]], {}, "sorted"),
    ("UnsortedSegmentSum", [ROWS, [0, 2, 1], 2], {}, r"2 is not in \[0, 2\)"),
    ("Bincount", [[-1], 3, NO_WEIGHTS], {}, "negative"),
]


@pytest.mark.parametrize(("op", "inputs", "attrs", "message"), ERRORS, ids=[row[0] for row in ERRORS])
def test_error(mode, op, inputs, attrs, message):
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        run_op(op, *inputs, mode=mode, **attrs)
