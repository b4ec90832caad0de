"""Factorisations and solvers, by the identities that define them, and Fourier transforms against NumPy."""

import functools

import numpy as np
import pytest
from support import MODES, run_op

import eddyflow as ef

RANDOM = np.random.default_rng(0)
close = functools.partial(np.testing.assert_allclose, atol=1e-9)


@pytest.fixture(params=MODES)
def run(request):
    return functools.partial(run_op, mode=request.param)


def normal(*shape):
    return RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape)


def adjoint(x):
    return x.conj().mT


A, B = normal(2, 4, 4), normal(2, 4, 3)
POSITIVE = A @ adjoint(A) + np.eye(4)


def test_cholesky_marks_only_the_indefinite_matrix(run):
    good, bad = run("Cholesky", np.stack([POSITIVE[0], -POSITIVE[1]]))
    close(good @ adjoint(good), POSITIVE[0])
    assert np.isnan(bad.diagonal()).all()


@pytest.mark.parametrize("order", [0, 4, 20])
def test_lu(run, order):
    a = normal(2, order, order)
    packed, rows = run("Lu", a)
    close((np.tril(packed, -1) + np.eye(order)) @ np.triu(packed), np.take_along_axis(a, rows[..., None], -2))


def test_qr_svd_and_eigenvectors(run):
    q, r = run("Qr", B, full_matrices=True)
    close(q @ r, B)
    s, u, v = run("Svd", B)
    close(u * s[:, None] @ adjoint(v), B)
    e, v = run("SelfAdjointEigV2", np.tril(POSITIVE))
    close(POSITIVE @ v, v * e[:, None])
    e, v = run("Eig", A, Tout=ef.dtypes.complex128)
    close(A @ v, v * e[:, None])


def test_svd_of_a_matrix_with_infinities_is_nan(run):
    s, _, _ = run("Svd", np.float32([[[np.inf, 1], [1, 1]], [[2, 0], [0, 1]]]))
    np.testing.assert_array_equal(s, [[np.nan, np.nan], [2, 1]])


def test_functions_of_a_matrix(run):
    sign, logarithm = run("LogMatrixDeterminant", A)
    close(sign * np.exp(logarithm), run("MatrixDeterminant", A))
    close(run("MatrixInverse", A, adjoint=True) @ adjoint(A), [np.eye(4)] * 2)
    close(np.linalg.matrix_power(run("MatrixSquareRoot", A), 2), A)
    close(run("MatrixExponential", run("MatrixLogarithm", A)), A)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("adjoined", [False, True])
def test_triangular_solves(run, lower, adjoined):
    def as_used(matrix):
        return adjoint(matrix) if adjoined else matrix

    triangle = np.tril(A[0]) if lower else np.triu(A[0])
    for rhs in (B, normal(7, 4, 2)):
        close(as_used(triangle) @ run("MatrixTriangularSolve", A[0], rhs, lower=lower, adjoint=adjoined), rhs)
    main, side = A[0, :2]
    bands = np.stack([main, side] if lower else [side, main])
    banded = np.diag(main) + (np.diag(side[1:], -1) if lower else np.diag(side[:-1], 1))
    close(as_used(banded) @ run("BandedTriangularSolve", bands, B, lower=lower, adjoint=adjoined), B)


def test_general_and_tridiagonal_solves(run):
    close(A @ run("MatrixSolve", A, B), B)
    solution = run("TridiagonalSolve", A[:, :3], B)
    close(run("TridiagonalMatMul", A[:, :1], A[:, 1:2], A[:, 2:3], solution), B)


@pytest.mark.parametrize("fast", [False, True])
def test_least_squares(run, fast):
    for matrix, rhs in ((B, A), (B.mT, A[:, :3])):
        close(run("MatrixSolveLs", matrix, rhs, np.float64(0), fast=fast), np.linalg.pinv(matrix) @ rhs)


@pytest.mark.parametrize(
    ("op", "inputs", "expected"),
    [
        ("FFT", [B], np.fft.fft(B)),
        ("IFFT3D", [B], np.fft.ifftn(B)),
        ("RFFT", [A.real, [3]], np.fft.rfft(A.real, 3)),
        ("RFFT", [np.zeros((2, 0)), [4]], np.zeros((2, 3))),
        ("IRFFT2D", [B, [3, 5]], np.fft.irfft2(B, (3, 5))),
        ("FFTND", [B, [2], [0]], np.fft.fft(B, axis=0)),
    ],
)
def test_fourier(run, op, inputs, expected):
    types = {"Tcomplex": ef.dtypes.complex128} | ({"Treal": ef.dtypes.float64} if "RFFT" in op else {})
    close(run(op, *inputs, **types), expected)


@pytest.mark.parametrize(
    ("op", "inputs", "message"),
    [
        ("Cholesky", [B], "square"),
        ("Lu", [np.ones((2, 2))], "not invertible"),
        ("MatrixInverse", [np.ones((2, 2))], "not invertible"),
        ("MatrixSolve", [A, B.mT], "does not fit"),
        ("RFFT", [[1.0, 2.0], [3]], "too short"),
    ],
)
def test_error(run, op, inputs, message):
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        run(op, *inputs)
