"""The ops of `ops.linalg`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="linalg")
class BandPart(OperandOp):
    OP_NAME = "MatrixBandPart"
    band = output("band")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, num_lower: OperandLike, num_upper: OperandLike, *, name: str | None = None,
    ) -> BandPart:
        """Zero all but a band around the main diagonal. A negative count keeps that whole triangle."""
        return BandPart(build(scope, BandPart.OP_NAME, [input, num_lower, num_upper], {}, name))


@operator(group="linalg")
class BandedTriangularSolve(OperandOp):
    OP_NAME = "BandedTriangularSolve"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, *, lower: bool = True, adjoint: bool = False,
        name: str | None = None,
    ) -> BandedTriangularSolve:
        """Solve triangular systems given by their diagonals from the top one down, aligned LEFT_RIGHT."""
        return BandedTriangularSolve(build(
            scope, BandedTriangularSolve.OP_NAME, [matrix, rhs], {"lower": lower, "adjoint": adjoint}, name,
        ))


@operator(group="linalg")
class BatchCholesky(OperandOp):
    OP_NAME = "BatchCholesky"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchCholesky:
        """The lower triangle `L` with `L @ adjoint(L) == input`, or NaN where `input` is not positive definite."""
        return BatchCholesky(build(scope, BatchCholesky.OP_NAME, [input], {}, name))


@operator(group="linalg")
class BatchCholeskyGrad(OperandOp):
    OP_NAME = "BatchCholeskyGrad"
    output = output("output")

    @staticmethod
    def create(scope: Scope, l: OperandLike, grad: OperandLike, *, name: str | None = None) -> BatchCholeskyGrad:
        """The symmetric gradient of a Cholesky factorisation's input, from the factor and its gradient."""
        return BatchCholeskyGrad(build(scope, BatchCholeskyGrad.OP_NAME, [l, grad], {}, name))


@operator(group="linalg")
class BatchMatrixBandPart(OperandOp):
    OP_NAME = "BatchMatrixBandPart"
    band = output("band")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, num_lower: OperandLike, num_upper: OperandLike, *, name: str | None = None,
    ) -> BatchMatrixBandPart:
        """Zero all but a band around the main diagonal. A negative count keeps that whole triangle."""
        return BatchMatrixBandPart(build(scope, BatchMatrixBandPart.OP_NAME, [input, num_lower, num_upper], {}, name))


@operator(group="linalg")
class BatchMatrixDeterminant(OperandOp):
    OP_NAME = "BatchMatrixDeterminant"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchMatrixDeterminant:
        """The determinant of each matrix."""
        return BatchMatrixDeterminant(build(scope, BatchMatrixDeterminant.OP_NAME, [input], {}, name))


@operator(group="linalg")
class BatchMatrixDiag(OperandOp):
    OP_NAME = "BatchMatrixDiag"
    output = output("output")

    @staticmethod
    def create(scope: Scope, diagonal: OperandLike, *, name: str | None = None) -> BatchMatrixDiag:
        """Matrices with the given diagonals. A size of -1 is the least that holds them; with both, they are square."""
        return BatchMatrixDiag(build(scope, BatchMatrixDiag.OP_NAME, [diagonal], {}, name))


@operator(group="linalg")
class BatchMatrixDiagPart(OperandOp):
    OP_NAME = "BatchMatrixDiagPart"
    diagonal = output("diagonal")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchMatrixDiagPart:
        """Some diagonals of each matrix."""
        return BatchMatrixDiagPart(build(scope, BatchMatrixDiagPart.OP_NAME, [input], {}, name))


@operator(group="linalg")
class BatchMatrixInverse(OperandOp):
    OP_NAME = "BatchMatrixInverse"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, adjoint: bool = False, name: str | None = None,
    ) -> BatchMatrixInverse:
        """The inverse of each matrix, or of its adjoint."""
        return BatchMatrixInverse(build(scope, BatchMatrixInverse.OP_NAME, [input], {"adjoint": adjoint}, name))


@operator(group="linalg")
class BatchMatrixSetDiag(OperandOp):
    OP_NAME = "BatchMatrixSetDiag"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, diagonal: OperandLike, *, name: str | None = None,
    ) -> BatchMatrixSetDiag:
        """The matrices with some diagonals replaced."""
        return BatchMatrixSetDiag(build(scope, BatchMatrixSetDiag.OP_NAME, [input, diagonal], {}, name))


@operator(group="linalg")
class BatchMatrixSolve(OperandOp):
    OP_NAME = "BatchMatrixSolve"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, *, adjoint: bool = False, name: str | None = None,
    ) -> BatchMatrixSolve:
        """The `x` with `matrix @ x == rhs`."""
        return BatchMatrixSolve(build(scope, BatchMatrixSolve.OP_NAME, [matrix, rhs], {"adjoint": adjoint}, name))


@operator(group="linalg")
class BatchMatrixSolveLs(OperandOp):
    OP_NAME = "BatchMatrixSolveLs"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, l2_regularizer: OperandLike, *, fast: bool = True,
        name: str | None = None,
    ) -> BatchMatrixSolveLs:
        """The least-squares solution. Only the `fast` way is regularised, and only the other takes any rank."""
        return BatchMatrixSolveLs(build(
            scope, BatchMatrixSolveLs.OP_NAME, [matrix, rhs, l2_regularizer], {"fast": fast}, name,
        ))


@operator(group="linalg")
class BatchMatrixTriangularSolve(OperandOp):
    OP_NAME = "BatchMatrixTriangularSolve"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, *, lower: bool = True, adjoint: bool = False,
        name: str | None = None,
    ) -> BatchMatrixTriangularSolve:
        """The `x` with `matrix @ x == rhs`, reading one triangle of `matrix`. The batches broadcast."""
        return BatchMatrixTriangularSolve(build(
            scope, BatchMatrixTriangularSolve.OP_NAME, [matrix, rhs], {"lower": lower, "adjoint": adjoint}, name,
        ))


@operator(group="linalg")
class BatchSelfAdjointEig(Op):
    OP_NAME = "BatchSelfAdjointEigV2"
    e = output("e")
    v = output("v")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, compute_v: bool = True, name: str | None = None,
    ) -> BatchSelfAdjointEig:
        """The eigenvalues, smallest first, and the eigenvectors of a Hermitian matrix given by its lower triangle."""
        return BatchSelfAdjointEig(build(scope, BatchSelfAdjointEig.OP_NAME, [input], {"compute_v": compute_v}, name))


@operator(group="linalg")
class BatchSvd(Op):
    OP_NAME = "BatchSvd"
    s = output("s")
    u = output("u")
    v = output("v")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, compute_uv: bool = True, full_matrices: bool = False,
        name: str | None = None,
    ) -> BatchSvd:
        """The singular values, largest first, and the left and right singular vectors as columns."""
        return BatchSvd(build(
            scope, BatchSvd.OP_NAME, [input], {"compute_uv": compute_uv, "full_matrices": full_matrices}, name,
        ))


@operator(group="linalg")
class Cholesky(OperandOp):
    OP_NAME = "Cholesky"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Cholesky:
        """The lower triangle `L` with `L @ adjoint(L) == input`, or NaN where `input` is not positive definite."""
        return Cholesky(build(scope, Cholesky.OP_NAME, [input], {}, name))


@operator(group="linalg")
class CholeskyGrad(OperandOp):
    OP_NAME = "CholeskyGrad"
    output = output("output")

    @staticmethod
    def create(scope: Scope, l: OperandLike, grad: OperandLike, *, name: str | None = None) -> CholeskyGrad:
        """The symmetric gradient of a Cholesky factorisation's input, from the factor and its gradient."""
        return CholeskyGrad(build(scope, CholeskyGrad.OP_NAME, [l, grad], {}, name))


@operator(group="linalg")
class ConjugateTranspose(OperandOp):
    OP_NAME = "ConjugateTranspose"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, perm: OperandLike, *, name: str | None = None) -> ConjugateTranspose:
        """Permute the axes, and conjugate complex values."""
        return ConjugateTranspose(build(scope, ConjugateTranspose.OP_NAME, [x, perm], {}, name))


@operator(group="linalg")
class Cross(OperandOp):
    OP_NAME = "Cross"
    product = output("product")

    @staticmethod
    def create(scope: Scope, a: OperandLike, b: OperandLike, *, name: str | None = None) -> Cross:
        """The cross products of the vectors along the last axis."""
        return Cross(build(scope, Cross.OP_NAME, [a, b], {}, name))


@operator(group="linalg")
class Det(OperandOp):
    OP_NAME = "MatrixDeterminant"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Det:
        """The determinant of each matrix."""
        return Det(build(scope, Det.OP_NAME, [input], {}, name))


@operator(group="linalg")
class Eig(Op):
    OP_NAME = "Eig"
    e = output("e")
    v = output("v")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, Tout: DType, *, compute_v: bool = True, name: str | None = None,
    ) -> Eig:
        """The eigenvalues and the right eigenvectors of a general matrix."""
        return Eig(build(scope, Eig.OP_NAME, [input], {"compute_v": compute_v, "Tout": Tout}, name))


@operator(group="linalg")
class Einsum(OperandOp):
    OP_NAME = "Einsum"
    output = output("output")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], equation: str, *, name: str | None = None) -> Einsum:
        """The sum of products of one or two tensors that `equation` describes, such as `ij,jk->ik`."""
        return Einsum(build(scope, Einsum.OP_NAME, [inputs], {"equation": equation}, name))


@operator(group="linalg")
class EuclideanNorm(OperandOp):
    OP_NAME = "EuclideanNorm"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> EuclideanNorm:
        """The root of the sum of squared magnitudes along some axes."""
        return EuclideanNorm(build(
            scope, EuclideanNorm.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name,
        ))


@operator(group="linalg")
class Inv(OperandOp):
    OP_NAME = "MatrixInverse"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, adjoint: bool = False, name: str | None = None) -> Inv:
        """The inverse of each matrix, or of its adjoint."""
        return Inv(build(scope, Inv.OP_NAME, [input], {"adjoint": adjoint}, name))


@operator(group="linalg")
class LogMatrixDeterminant(Op):
    OP_NAME = "LogMatrixDeterminant"
    sign = output("sign")
    log_abs_determinant = output("log_abs_determinant")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> LogMatrixDeterminant:
        """The sign of each determinant, and the logarithm of its magnitude."""
        return LogMatrixDeterminant(build(scope, LogMatrixDeterminant.OP_NAME, [input], {}, name))


@operator(group="linalg")
class Lu(Op):
    OP_NAME = "Lu"
    lu = output("lu")
    p = output("p")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, output_idx_type: DType = _dtypes.int32, name: str | None = None,
    ) -> Lu:
        """Both triangles of `input[p] == L @ U` in one matrix, and the order of rows `p`."""
        return Lu(build(scope, Lu.OP_NAME, [input], {"output_idx_type": output_idx_type}, name))


@operator(group="linalg")
class MatMul(OperandOp):
    OP_NAME = "MatMul"
    product = output("product")

    @staticmethod
    def create(
        scope: Scope, a: OperandLike, b: OperandLike, *, transpose_a: bool = False, transpose_b: bool = False,
        grad_a: bool = False, grad_b: bool = False, name: str | None = None,
    ) -> MatMul:
        """The product of two matrices."""
        return MatMul(build(
            scope, MatMul.OP_NAME, [a, b], {"transpose_a": transpose_a, "transpose_b": transpose_b, "grad_a": grad_a,
            "grad_b": grad_b}, name,
        ))


@operator(group="linalg")
class MatrixDiag(OperandOp):
    OP_NAME = "MatrixDiagV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, diagonal: OperandLike, k: OperandLike, num_rows: OperandLike, num_cols: OperandLike,
        padding_value: OperandLike, *, name: str | None = None,
    ) -> MatrixDiag:
        """Matrices with the given diagonals. A size of -1 is the least that holds them; with both, they are square."""
        return MatrixDiag(build(scope, MatrixDiag.OP_NAME, [diagonal, k, num_rows, num_cols, padding_value], {}, name))


@operator(group="linalg")
class MatrixDiagPart(OperandOp):
    OP_NAME = "MatrixDiagPartV2"
    diagonal = output("diagonal")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, k: OperandLike, padding_value: OperandLike, *, name: str | None = None,
    ) -> MatrixDiagPart:
        """Some diagonals of each matrix."""
        return MatrixDiagPart(build(scope, MatrixDiagPart.OP_NAME, [input, k, padding_value], {}, name))


@operator(group="linalg")
class MatrixDiagPartV3(OperandOp):
    OP_NAME = "MatrixDiagPartV3"
    diagonal = output("diagonal")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, k: OperandLike, padding_value: OperandLike, *, align: str = "RIGHT_LEFT",
        name: str | None = None,
    ) -> MatrixDiagPartV3:
        """Some diagonals of each matrix."""
        return MatrixDiagPartV3(build(
            scope, MatrixDiagPartV3.OP_NAME, [input, k, padding_value], {"align": align}, name,
        ))


@operator(group="linalg")
class MatrixDiagV3(OperandOp):
    OP_NAME = "MatrixDiagV3"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, diagonal: OperandLike, k: OperandLike, num_rows: OperandLike, num_cols: OperandLike,
        padding_value: OperandLike, *, align: str = "RIGHT_LEFT", name: str | None = None,
    ) -> MatrixDiagV3:
        """Matrices with the given diagonals. A size of -1 is the least that holds them; with both, they are square."""
        return MatrixDiagV3(build(
            scope, MatrixDiagV3.OP_NAME, [diagonal, k, num_rows, num_cols, padding_value], {"align": align}, name,
        ))


@operator(group="linalg")
class MatrixExponential(OperandOp):
    OP_NAME = "MatrixExponential"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> MatrixExponential:
        """The exponential of each matrix."""
        return MatrixExponential(build(scope, MatrixExponential.OP_NAME, [input], {}, name))


@operator(group="linalg")
class MatrixLogarithm(OperandOp):
    OP_NAME = "MatrixLogarithm"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> MatrixLogarithm:
        """The principal logarithm of each matrix."""
        return MatrixLogarithm(build(scope, MatrixLogarithm.OP_NAME, [input], {}, name))


@operator(group="linalg")
class MatrixSetDiag(OperandOp):
    OP_NAME = "MatrixSetDiagV3"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, diagonal: OperandLike, k: OperandLike, *, align: str = "RIGHT_LEFT",
        name: str | None = None,
    ) -> MatrixSetDiag:
        """The matrices with some diagonals replaced."""
        return MatrixSetDiag(build(scope, MatrixSetDiag.OP_NAME, [input, diagonal, k], {"align": align}, name))


@operator(group="linalg")
class MatrixSolveLs(OperandOp):
    OP_NAME = "MatrixSolveLs"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, l2_regularizer: OperandLike, *, fast: bool = True,
        name: str | None = None,
    ) -> MatrixSolveLs:
        """The least-squares solution. Only the `fast` way is regularised, and only the other takes any rank."""
        return MatrixSolveLs(build(scope, MatrixSolveLs.OP_NAME, [matrix, rhs, l2_regularizer], {"fast": fast}, name))


@operator(group="linalg")
class Qr(Op):
    OP_NAME = "Qr"
    q = output("q")
    r = output("r")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, full_matrices: bool = False, name: str | None = None) -> Qr:
        """An orthonormal `q` and an upper triangle `r` whose product is `input`."""
        return Qr(build(scope, Qr.OP_NAME, [input], {"full_matrices": full_matrices}, name))


@operator(group="linalg")
class QuantizedMatMul(Op):
    OP_NAME = "QuantizedMatMul"
    out = output("out")
    min_out = output("min_out")
    max_out = output("max_out")

    @staticmethod
    def create(
        scope: Scope, a: OperandLike, b: OperandLike, min_a: OperandLike, max_a: OperandLike, min_b: OperandLike,
        max_b: OperandLike, *, Toutput: DType = _dtypes.qint32, transpose_a: bool = False, transpose_b: bool = False,
        Tactivation: DType = _dtypes.quint8, name: str | None = None,
    ) -> QuantizedMatMul:
        """The product of two matrices."""
        return QuantizedMatMul(build(
            scope, QuantizedMatMul.OP_NAME, [a, b, min_a, max_a, min_b, max_b], {"Toutput": Toutput,
            "transpose_a": transpose_a, "transpose_b": transpose_b, "Tactivation": Tactivation}, name,
        ))


@operator(group="linalg")
class SelfAdjointEig(Op):
    OP_NAME = "SelfAdjointEigV2"
    e = output("e")
    v = output("v")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, compute_v: bool = True, name: str | None = None) -> SelfAdjointEig:
        """The eigenvalues, smallest first, and the eigenvectors of a Hermitian matrix given by its lower triangle."""
        return SelfAdjointEig(build(scope, SelfAdjointEig.OP_NAME, [input], {"compute_v": compute_v}, name))


@operator(group="linalg")
class Solve(OperandOp):
    OP_NAME = "MatrixSolve"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, *, adjoint: bool = False, name: str | None = None,
    ) -> Solve:
        """The `x` with `matrix @ x == rhs`."""
        return Solve(build(scope, Solve.OP_NAME, [matrix, rhs], {"adjoint": adjoint}, name))


@operator(group="linalg")
class Sqrtm(OperandOp):
    OP_NAME = "MatrixSquareRoot"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Sqrtm:
        """The principal square root of each matrix. It is NaN for a real matrix whose root is not real."""
        return Sqrtm(build(scope, Sqrtm.OP_NAME, [input], {}, name))


@operator(group="linalg")
class Svd(Op):
    OP_NAME = "Svd"
    s = output("s")
    u = output("u")
    v = output("v")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, compute_uv: bool = True, full_matrices: bool = False,
        name: str | None = None,
    ) -> Svd:
        """The singular values, largest first, and the left and right singular vectors as columns."""
        return Svd(build(scope, Svd.OP_NAME, [input], {"compute_uv": compute_uv, "full_matrices": full_matrices}, name))


@operator(group="linalg")
class TensorDiag(OperandOp):
    OP_NAME = "Diag"
    output = output("output")

    @staticmethod
    def create(scope: Scope, diagonal: OperandLike, *, name: str | None = None) -> TensorDiag:
        """A tensor of twice the rank, with `diagonal[i]` at `[i, i]` and zeros elsewhere."""
        return TensorDiag(build(scope, TensorDiag.OP_NAME, [diagonal], {}, name))


@operator(group="linalg")
class TensorDiagPart(OperandOp):
    OP_NAME = "DiagPart"
    diagonal = output("diagonal")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> TensorDiagPart:
        """The elements at `[i, i]`, where `i` spans half of the axes."""
        return TensorDiagPart(build(scope, TensorDiagPart.OP_NAME, [input], {}, name))


@operator(group="linalg")
class Transpose(OperandOp):
    OP_NAME = "Transpose"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, perm: OperandLike, *, name: str | None = None) -> Transpose:
        """Permute the axes."""
        return Transpose(build(scope, Transpose.OP_NAME, [x, perm], {}, name))


@operator(group="linalg")
class TriangularSolve(OperandOp):
    OP_NAME = "MatrixTriangularSolve"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, matrix: OperandLike, rhs: OperandLike, *, lower: bool = True, adjoint: bool = False,
        name: str | None = None,
    ) -> TriangularSolve:
        """The `x` with `matrix @ x == rhs`, reading one triangle of `matrix`. The batches broadcast."""
        return TriangularSolve(build(
            scope, TriangularSolve.OP_NAME, [matrix, rhs], {"lower": lower, "adjoint": adjoint}, name,
        ))


@operator(group="linalg")
class TridiagonalMatMul(OperandOp):
    OP_NAME = "TridiagonalMatMul"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, superdiag: OperandLike, maindiag: OperandLike, subdiag: OperandLike, rhs: OperandLike, *,
        name: str | None = None,
    ) -> TridiagonalMatMul:
        """The product of a tridiagonal matrix, given by its diagonals as rows, and `rhs`."""
        return TridiagonalMatMul(build(scope, TridiagonalMatMul.OP_NAME, [superdiag, maindiag, subdiag, rhs], {}, name))


@operator(group="linalg")
class TridiagonalSolve(OperandOp):
    OP_NAME = "TridiagonalSolve"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, diagonals: OperandLike, rhs: OperandLike, *, partial_pivoting: bool = True,
        perturb_singular: bool = False, name: str | None = None,
    ) -> TridiagonalSolve:
        """Solve systems given by their upper, main and lower diagonals. A singular one gives NaN."""
        return TridiagonalSolve(build(
            scope, TridiagonalSolve.OP_NAME, [diagonals, rhs], {"partial_pivoting": partial_pivoting,
            "perturb_singular": perturb_singular}, name,
        ))
