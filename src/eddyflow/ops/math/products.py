"""Matrix products."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.math.complex import conj
from eddyflow.ops.registry import op


def transposed(x: Tensor) -> Tensor:
    """Each matrix of the last two axes, transposed."""
    ir.check(x.rank >= 2, "matrices need two axes or more, but got shape {}", x.shape)
    return ir.move_axis(x, -1, -2)


def adjoint_of(x: Tensor) -> Tensor:
    """Each matrix of the last two axes, transposed and conjugated."""
    return conj(transposed(x))


@op("MatMul", ignores="grad_a grad_b")
def mat_mul(a: Tensor, b: Tensor, *, transpose_a: bool, transpose_b: bool) -> Tensor:
    """The product of two matrices."""
    ir.check(a.rank == b.rank == 2, "expected two matrices, but got shapes {} and {}", a.shape, b.shape)
    return ir.contract(transposed(a) if transpose_a else a, transposed(b) if transpose_b else b)


@op("SparseMatMul", ignores="a_is_sparse b_is_sparse")
def sparse_mat_mul(a: Tensor, b: Tensor, *, transpose_a: bool, transpose_b: bool) -> Tensor:
    """The float32 product of two dense matrices that may hold many zeros."""
    a, b = ir.cast(a, dtypes.float32), ir.cast(b, dtypes.float32)
    return mat_mul(a, b, transpose_a=transpose_a, transpose_b=transpose_b)


@op("BatchMatMul", ignores="grad_x grad_y")
def batch_mat_mul(x: Tensor, y: Tensor, *, adj_x: bool, adj_y: bool) -> Tensor:
    """The products of two equal batches of matrices."""
    ir.same_shape(x.shape[:-2], y.shape[:-2], "the two batches")
    return batch_mat_mul_v2(x, y, adj_x=adj_x, adj_y=adj_y)


@op("BatchMatMulV2", "BatchMatMulV3", ignores="grad_x grad_y")
def batch_mat_mul_v2(x: Tensor, y: Tensor, *, adj_x: bool, adj_y: bool, Tout: DType | None = None) -> Tensor:
    """The products of two batches of matrices, which broadcast."""
    if Tout:
        x, y = ir.cast(x, Tout), ir.cast(y, Tout)
    return ir.matmul(adjoint_of(x) if adj_x else x, adjoint_of(y) if adj_y else y)
