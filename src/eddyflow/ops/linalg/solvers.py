"""Linear systems: general, least-squares, triangular, banded and tridiagonal."""

from __future__ import annotations

import functools

import numpy as np

from eddyflow import ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.linalg.batches import each_matrix, matrix_shape, on_host, refuse_nan, square_shape, where_finite
from eddyflow.ops.math.products import adjoint_of
from eddyflow.ops.registry import op

Array = np.ndarray


def _system(matrix: Tensor, rhs: Tensor, equations: Dim, broadcasts: bool = False) -> list[Tensor]:
    """Both sides with one batch shape, after checking that `rhs` has a row for each equation."""
    ir.same_dtype([matrix, rhs])
    ours, (theirs, rows, _) = matrix_shape(matrix)[0], matrix_shape(rhs)
    ir.same_dim(equations, rows, "a matrix of shape {} does not fit a right side of shape {}", matrix.shape, rhs.shape)
    batch = ir.broadcast_shapes(ours, theirs) if broadcasts else ir.same_shape(ours, theirs, "the two batches")
    return [ir.broadcast_to(x, batch + x.shape[-2:]) for x in (matrix, rhs)]


@op("MatrixInverse", "BatchMatrixInverse")
def matrix_inverse(input: Tensor, *, adjoint: bool) -> Tensor:
    """The inverse of each matrix, or of its adjoint."""
    square_shape(input)
    refuse_nan(input)
    return on_host(np.linalg.inv, [adjoint_of(input) if adjoint else input], [(input.dtype, input.shape)])[0]


@op("MatrixSolve", "BatchMatrixSolve")
def matrix_solve(matrix: Tensor, rhs: Tensor, *, adjoint: bool) -> Tensor:
    """The `x` with `matrix @ x == rhs`."""
    matrix, rhs = _system(matrix, rhs, square_shape(matrix)[1])
    refuse_nan(matrix)
    sides = [adjoint_of(matrix) if adjoint else matrix, rhs]
    return on_host(lambda a, b: np.linalg.solve(a, b) if b.size else b.copy(), sides, [(rhs.dtype, rhs.shape)])[0]


def _ridge(a: Array, b: Array, penalty: Array) -> Array:
    """Least squares by the normal equations, in the smaller of their two forms."""
    adjoint, is_tall = a.conj().mT, a.shape[-2] >= a.shape[-1]
    gram = (adjoint @ a if is_tall else a @ adjoint) + max(float(penalty), 0) * np.eye(min(a.shape[-2:]))
    np.linalg.cholesky(gram)  # refuses a matrix without full rank
    return np.linalg.solve(gram, adjoint @ b) if is_tall else adjoint @ np.linalg.solve(gram, b)


def _least_norm(a: Array, b: Array, _: Array) -> Array:
    return where_finite(functools.partial(np.linalg.pinv, rtol=None), a) @ b


@op("MatrixSolveLs", "BatchMatrixSolveLs")
def matrix_solve_ls(matrix: Tensor, rhs: Tensor, l2_regularizer: Tensor, *, fast: bool) -> Tensor:
    """The least-squares solution. Only the `fast` way is regularised, and only the other takes any rank."""
    batch, rows, columns = matrix_shape(matrix)
    ir.check(l2_regularizer.rank == 0, "l2_regularizer must be a scalar, but has shape {}", l2_regularizer.shape)
    inputs = [*_system(matrix, rhs, rows), l2_regularizer]
    return on_host(_ridge if fast else _least_norm, inputs, [(rhs.dtype, (*batch, columns, rhs.shape[-1]))])[0]


def _substitute(a: Array, b: Array, lower: bool) -> Array:
    """Solve triangular systems in Python steps over the rows or over the batch, whichever are fewer."""
    import scipy.linalg

    order = a.shape[-1]
    if dims.product(a.shape[:-2]) <= order:
        [solve] = scipy.linalg.get_blas_funcs(["trsm"], [a, b])
        return each_matrix(functools.partial(solve, 1, lower=lower), a, b)
    x = np.empty_like(b)
    for k in range(order) if lower else reversed(range(order)):
        row, known = slice(k, k + 1), slice(k) if lower else slice(k + 1, None)
        x[..., row, :] = (b[..., row, :] - a[..., row, known] @ x[..., known, :]) / a[..., row, row]
    return x


@op("MatrixTriangularSolve", "BatchMatrixTriangularSolve")
def matrix_triangular_solve(matrix: Tensor, rhs: Tensor, *, lower: bool, adjoint: bool) -> Tensor:
    """The `x` with `matrix @ x == rhs`, reading one triangle of `matrix`. The batches broadcast."""
    matrix, rhs = _system(matrix, rhs, square_shape(matrix)[1], broadcasts=True)
    solve = functools.partial(_substitute, lower=lower != adjoint)
    return on_host(solve, [adjoint_of(matrix) if adjoint else matrix, rhs], [(rhs.dtype, rhs.shape)])[0]


@op("BandedTriangularSolve")
def banded_triangular_solve(matrix: Tensor, rhs: Tensor, *, lower: bool, adjoint: bool) -> Tensor:
    """Solve triangular systems given by their diagonals from the top one down, aligned LEFT_RIGHT."""
    _, bands, order = matrix_shape(matrix)
    ir.check(bands > 0, "a banded matrix needs a diagonal, but has shape {}", matrix.shape)
    matrix, rhs = _system(matrix, rhs, order, broadcasts=True)

    def solve(diagonals: Array, b: Array) -> Array:
        import scipy.linalg

        # Diagonals come aligned by row, and LAPACK's by column: those of the transpose, in the other order.
        [routine] = scipy.linalg.get_lapack_funcs(["tbtrs"], [diagonals, b])
        stored = diagonals[::-1].conj() if adjoint else diagonals[::-1]
        x, zero_pivot = routine(stored, b, uplo="U" if lower else "L", trans="N" if adjoint else "T")
        return np.full_like(b, np.nan) if zero_pivot else x

    return on_host(functools.partial(each_matrix, solve), [matrix, rhs], [(rhs.dtype, rhs.shape)])[0]


def _tridiagonal(diagonals: Array, b: Array, perturb: bool) -> Array:
    import scipy.linalg

    above, main, below = diagonals
    if len(main) == 1:
        return b / main if main[0] else np.full_like(b, np.nan)
    [solve] = scipy.linalg.get_lapack_funcs(["gtsv"], [diagonals, b])
    *_, x, zero_pivot = solve(below[1:], main, above[:-1], b)
    if zero_pivot and perturb:
        nudge = np.finfo(b.dtype).eps * (np.abs(diagonals).max() or 1)
        *_, x, zero_pivot = solve(below[1:], main + nudge, above[:-1], b)
    return np.full_like(b, np.nan) if zero_pivot else x


@op("TridiagonalSolve")
def tridiagonal_solve(diagonals: Tensor, rhs: Tensor, *, partial_pivoting: bool, perturb_singular: bool) -> Tensor:
    """Solve systems given by their upper, main and lower diagonals. A singular one gives NaN."""
    _, bands, order = matrix_shape(diagonals)
    ir.check(dims.equal(bands, 3), "expected three diagonals, but got shape {}", diagonals.shape)
    ir.check(partial_pivoting or not perturb_singular, "perturb_singular needs partial_pivoting")
    solve = functools.partial(each_matrix, functools.partial(_tridiagonal, perturb=perturb_singular))
    return on_host(solve, _system(diagonals, rhs, order), [(rhs.dtype, rhs.shape)])[0]


@op("TridiagonalMatMul")
def tridiagonal_mat_mul(superdiag: Tensor, maindiag: Tensor, subdiag: Tensor, rhs: Tensor) -> Tensor:
    """The product of a tridiagonal matrix, given by its diagonals as rows, and `rhs`."""
    batch, order, _ = matrix_shape(rhs)
    for diagonal in (superdiag, maindiag, subdiag):
        ir.same_shape(diagonal.shape, (*batch, 1, order), "a diagonal and a row as long as a column of rhs")
    above, main, below = (ir.reshape(x, (*batch, order, 1)) for x in (superdiag, maindiag, subdiag))

    def padded(x: Tensor, before: int, after: int) -> Tensor:
        return ir.narrow(ir.pad(x, [(0, 0)] * len(batch) + [(before, after), (0, 0)]), -2, 0, order)

    from_next = padded(above[..., :-1, :] * rhs[..., 1:, :], 0, 1)
    from_previous = padded(below[..., 1:, :] * rhs[..., :-1, :], 1, 0)
    return main * rhs + from_next + from_previous
