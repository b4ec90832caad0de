"""Factorisations of batches of matrices, and the functions of a matrix that rest on them."""

from __future__ import annotations

import functools

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.linalg.batches import each_matrix, matrix_shape, on_host, refuse_nan, square_shape, where_finite
from eddyflow.ops.linalg.elimination import factorize
from eddyflow.ops.linalg.solvers import matrix_triangular_solve
from eddyflow.ops.math.products import adjoint_of, transposed
from eddyflow.ops.registry import op

Array = np.ndarray


def _is_lower(order: Dim) -> Tensor:
    return ir.iota(order)[:, None] >= ir.iota(order)


def _cholesky(a: Array) -> Array:
    try:
        return np.linalg.cholesky(a)
    except np.linalg.LinAlgError:
        return each_matrix(_cholesky, a) if a.ndim > 2 else np.tril(np.full_like(a, np.nan))


@op("Cholesky", "BatchCholesky")
def cholesky(input: Tensor) -> Tensor:
    """The lower triangle `L` with `L @ adjoint(L) == input`, or NaN where `input` is not positive definite."""
    square_shape(input)
    return on_host(_cholesky, [input], [(input.dtype, input.shape)])[0]


@op("CholeskyGrad", "BatchCholeskyGrad")
def cholesky_grad(l: Tensor, grad: Tensor) -> Tensor:  # noqa: E741
    """The symmetric gradient of a Cholesky factorisation's input, from the factor and its gradient."""
    _, order = square_shape(l)
    ir.same_shape(l.shape, grad.shape, "a factor and its gradient")
    is_lower = _is_lower(order)
    middle = transposed(ir.select(is_lower, l, 0)) @ ir.select(is_lower, grad, 0)
    middle = ir.select(is_lower, middle, transposed(middle)) * 0.5
    solve = functools.partial(matrix_triangular_solve, l, lower=True, adjoint=True)
    return solve(transposed(solve(middle)))


@op("Lu")
def lu(input: Tensor, *, output_idx_type: DType) -> tuple[Tensor, ...]:
    """Both triangles of `input[p] == L @ U` in one matrix, and the order of rows `p`."""
    batch, order = square_shape(input)
    return tuple(on_host(factorize, [input], [(input.dtype, input.shape), (output_idx_type, (*batch, order))]))


@op("Qr")
def qr(input: Tensor, *, full_matrices: bool) -> tuple[Tensor, ...]:
    """An orthonormal `q` and an upper triangle `r` whose product is `input`."""
    batch, rows, columns = matrix_shape(input)
    inner = rows if full_matrices else dims.minimum(rows, columns)
    outputs = [(input.dtype, (*batch, rows, inner)), (input.dtype, (*batch, inner, columns))]
    return tuple(on_host(lambda a: np.linalg.qr(a, "complete" if full_matrices else "reduced"), [input], outputs))


@op("Svd", "BatchSvd")
def svd(input: Tensor, *, compute_uv: bool, full_matrices: bool) -> tuple[Tensor, ...]:
    """The singular values, largest first, and the left and right singular vectors as columns."""
    batch, rows, columns = matrix_shape(input)
    dtype, count = input.dtype, dims.minimum(rows, columns)
    decompose = functools.partial(np.linalg.svd, full_matrices=full_matrices, compute_uv=compute_uv)
    left, right = (rows, columns) if full_matrices else (count, count)
    outputs = [(dtype, (*batch, rows, left)), (dtype, (*batch, count)), (dtype, (*batch, right, columns))]
    results = on_host(functools.partial(where_finite, decompose), [input], outputs if compute_uv else outputs[1:2])
    if not compute_uv:
        return results[0], ir.zeros((), dtype), ir.zeros((), dtype)
    return results[1], results[0], adjoint_of(results[2])


@op("SelfAdjointEigV2", "BatchSelfAdjointEigV2")
def self_adjoint_eig_v2(input: Tensor, *, compute_v: bool) -> tuple[Tensor, ...]:
    """The eigenvalues, smallest first, and the eigenvectors of a Hermitian matrix given by its lower triangle."""
    batch, order = square_shape(input)
    refuse_nan(ir.select(_is_lower(order), input, 0))
    outputs = [(input.dtype, (*batch, order)), (input.dtype, input.shape)]
    if compute_v:
        return tuple(on_host(np.linalg.eigh, [input], outputs))
    return *on_host(np.linalg.eigvalsh, [input], outputs[:1]), ir.zeros((), input.dtype)


@op("SelfAdjointEig", "BatchSelfAdjointEig")
def self_adjoint_eig(input: Tensor) -> Tensor:
    """A row of eigenvalues above a row for each eigenvector."""
    values, vectors = self_adjoint_eig_v2(input, compute_v=True)
    return ir.concat([values[..., None, :], transposed(vectors)], -2)


@op("Eig")
def eig(input: Tensor, *, compute_v: bool, Tout: DType) -> tuple[Tensor, ...]:
    """The eigenvalues and the right eigenvectors of a general matrix."""
    batch, order = square_shape(input)
    outputs = [(Tout, (*batch, order)), (Tout, input.shape)]
    if compute_v:
        return tuple(on_host(np.linalg.eig, [input], outputs))
    return *on_host(np.linalg.eigvals, [input], outputs[:1]), ir.zeros((), Tout)


@op("MatrixDeterminant", "BatchMatrixDeterminant")
def matrix_determinant(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    batch, _ = square_shape(input)
    return on_host(np.linalg.det, [input], [(input.dtype, batch)])[0]


@op("LogMatrixDeterminant")
def log_matrix_determinant(input: Tensor) -> tuple[Tensor, ...]:
    """The sign of each determinant, and the logarithm of its magnitude."""
    batch, _ = square_shape(input)
    return tuple(on_host(np.linalg.slogdet, [input], [(input.dtype, batch)] * 2))


def _matrix_function(name: str, x: Tensor) -> Tensor:
    def of_one(a: Array) -> Array:
        import scipy.linalg

        result = getattr(scipy.linalg, name)(a)
        if x.dtype.is_complex or not np.iscomplexobj(result):
            return result
        is_real = np.abs(result.imag).max() <= 1e-6 * np.abs(result.real).max()
        return result.real if is_real else np.full_like(a, np.nan)

    square_shape(x)
    precise = ir.cast(x, dtypes.complex128 if x.dtype.is_complex else dtypes.float64)
    of_all = functools.partial(where_finite, functools.partial(each_matrix, of_one))
    return on_host(of_all, [precise], [(x.dtype, x.shape)])[0]


@op("MatrixExponential")
def matrix_exponential(input: Tensor) -> Tensor:
    """The exponential of each matrix."""
    return _matrix_function("expm", input)


@op("MatrixLogarithm")
def matrix_logarithm(input: Tensor) -> Tensor:
    """The principal logarithm of each matrix."""
    return _matrix_function("logm", input)


@op("MatrixSquareRoot")
def matrix_square_root(input: Tensor) -> Tensor:
    """The principal square root of each matrix. It is NaN for a real matrix whose root is not real."""
    return _matrix_function("sqrtm", input)
