"""Sparse ops against literals."""

import numpy as np
import pytest
from support import MODES, add, const, run_op

import eddyflow as ef


def i64(value):
    return np.array(value, np.int64)


def sparse(indices, values, shape):
    return [i64(indices).reshape(len(values), len(shape)), values, i64(shape)]


A = sparse([[0, 1], [2, 0], [2, 2]], [1.0, -2.0, -3.0], [3, 3])
B = sparse([[0, 0], [2, 0]], [5.0, 2.0], [3, 3])
SHUFFLED = [A[0][::-1], A[1][::-1], A[2]]
DENSE = np.array([[0, 1, 0], [0, 0, 0], [-2, 0, -3]], np.float32)
SETS = sparse([[0, 0], [0, 1], [0, 2], [1, 0]], [b"b", b"a", b"b", b"c"], [2, 3])
NONE = np.zeros(0, np.float32)

VALUES = [
    ("SparseToDense", [A[0], A[2], A[1], 0.0], {}, DENSE),
    ("SparseToDense", [[2, 0], [3], b"x", b""], {"validate_indices": False}, [b"x", b"", b"x"]),
    ("SparseReorder", SHUFFLED, {}, tuple(A[:2])),
    ("SparseReshape", [A[0], A[2], i64([-1])], {}, ([[1], [6], [8]], [9])),
    (
        "SparseConcat",
        [[*pair] for pair in zip(A, B, strict=True)],
        {"concat_dim": -1},
        ([[0, 1], [0, 3], [2, 0], [2, 2], [2, 3]], [1, 5, -2, -3, 2], [3, 6]),
    ),
    ("SparseSlice", [*A, i64([1, 1]), i64([9, 2])], {}, ([[1, 1]], [-3], [2, 2])),
    ("SparseSliceGrad", [[7.0], A[0], i64([1, 1]), i64([[1, 1]])], {}, [0, 0, 7]),
    ("SparseSplit", [i64(1), *A], {"num_split": 2}, ([[0, 1], [2, 0]], [[2, 0]], [1, -2], [-3], [3, 2], [3, 1])),
    (
        "SparseFillEmptyRows",
        [*SHUFFLED, 9.0],
        {},
        ([[0, 1], [1, 0], [2, 2], [2, 0]], [1, 9, -3, -2], [False, True, False], [2, 3, 0]),
    ),
    ("SparseFillEmptyRowsGrad", [i64([2, 0]), [1.0, 2.0, 4.0]], {}, ([4, 1], 2)),
    ("SparseAdd", [*A, *B, 1.5], {}, ([[0, 0], [0, 1], [2, 2]], [5, 1, -3], [3, 3])),
    ("SparseAddGrad", [[1.0, 2.0, 3.0], A[0], B[0], i64([[0, 0], [0, 1], [2, 2]])], {}, ([2, 0, 3], [1, 0])),
    ("SparseSparseMaximum", [*A, *B], {}, ([[0, 0], [0, 1], [2, 0], [2, 2]], [5, 1, 2, 0])),
    ("SparseDenseCwiseMul", [*A, [[2.0], [3.0], [4.0]]], {}, [2, -8, -12]),
    ("SparseReduceSum", [*A, [0]], {"keep_dims": True}, [[-2, 1, -3]]),
    ("SparseReduceMax", [*A, -1], {}, [1, 0, -2]),
    ("SparseReduceSumSparse", [*A, [1]], {}, ([[0], [2]], [1, -5], [3])),
    ("SparseSoftmax", A, {}, [1, 1 / (1 + np.exp(-1)), 1 / (1 + np.e)]),
    ("SparseTensorDenseAdd", [*A, DENSE], {}, 2 * DENSE),
    ("SparseTensorDenseMatMul", [*A, DENSE + 1], {"adjoint_a": True, "adjoint_b": True}, DENSE.T @ (DENSE + 1).T),
    ("SetSize", SETS, {}, [2, 1]),
    (
        "DenseToSparseSetOperation",
        [[[b"a"], [b"a"]], *SETS],
        {"set_operation": "b-a"},
        ([[0, 0], [1, 0]], [b"b", b"c"], [2, 1]),
    ),
    (
        "DenseToDenseSetOperation",
        [[[3, 1]], [[1, 2]]],
        {"set_operation": "union"},
        ([[0, 0], [0, 1], [0, 2]], [1, 2, 3], [1, 3]),
    ),
    ("EditDistance", [*SETS, *sparse([[0, 0], [0, 1]], [b"a", b"c"], [3, 2])], {}, [1, np.inf, 0]),
    (
        "DenseCountSparseOutput",
        [[[1, 1], [0, 3]], NONE],
        {"binary_output": False},
        ([[0, 1], [1, 0], [1, 3]], [2, 1, 1], [2, 4]),
    ),
]

ERRORS = [
    ("SparseToDense", [SHUFFLED[0], A[2], A[1], 0.0], {}, "out of order"),
    ("SparseToDense", [A[0], i64([3, 2]), A[1], 0.0], {"validate_indices": False}, "outside"),
    ("SparseReorder", [A[0], [1.0], A[2]], {}, "3 indices for 1 values"),
    ("SparseReshape", [A[0], A[2], i64([2, -1])], {}, "cannot reshape"),
    ("SparseFillEmptyRows", [A[0], A[1], i64([2, 3]), 0.0], {}, "row 2"),
    ("SparseAdd", [*A, *B[:2], i64([3, 4]), 0.0], {}, "same shape"),
    ("DeserializeSparse", [[b"\xff"] * 3], {"dtype": ef.dtypes.float32}, "not a serialized tensor"),
    ("TakeManySparseFromTensorsMap", [i64([4])], {"dtype": ef.dtypes.float32}, "unknown"),
]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("op", "inputs", "attrs", "expected"), VALUES, ids=[case[0] for case in VALUES])
def test_values(op, inputs, attrs, expected, mode):
    results = run_op(op, *inputs, mode=mode, **attrs)
    for got, wanted in zip(results, expected, strict=True) if isinstance(expected, tuple) else [(results, expected)]:
        assert np.shape(got) == np.shape(wanted)
        assert got.tolist() == wanted if got.dtype == object else np.allclose(got, wanted, rtol=1e-6, atol=0)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("op", "inputs", "attrs", "message"), ERRORS, ids=[case[0] for case in ERRORS])
def test_errors(op, inputs, attrs, message, mode):
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        run_op(op, *inputs, mode=mode, **attrs)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("pack", "packing", "unpack", "unpacking"),
    [
        ("SerializeSparse", {}, "DeserializeSparse", {}),
        ("SerializeManySparse", {}, "DeserializeManySparse", {}),
        ("SerializeManySparse", {"out_type": ef.dtypes.variant}, "DeserializeSparse", {}),
        ("AddManySparseToTensorsMap", {"shared_name": "m"}, "TakeManySparseFromTensorsMap", {"shared_name": "m"}),
    ],
)
def test_packing_round_trip(pack, packing, unpack, unpacking, mode):
    graph = ef.Graph()
    packed = add(graph, pack, *(const(graph, part) for part in A), **packing)
    name = add(graph, unpack, packed, dtype=ef.dtypes.float32, **unpacking)
    for got, wanted in zip(ef.Session(graph, mode=mode).run([f"{name}:{k}" for k in range(3)]), A, strict=True):
        np.testing.assert_array_equal(got, wanted)
