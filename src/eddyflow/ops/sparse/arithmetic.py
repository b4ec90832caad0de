"""Arithmetic and reductions on sparse tensors."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.array.coordinates import take, true_positions
from eddyflow.ops.array.gathering import scatter_nd_into
from eddyflow.ops.array.selecting import count_labels
from eddyflow.ops.registry import op
from eddyflow.ops.sparse.entries import Sparse, columns, combine, from_columns, group, union, values_at


def _aligned(a: Sparse, b: Sparse) -> tuple[Sparse, Tensor, Tensor]:
    """`a` over the indices of both, the values of `b` there, and where both have an entry."""
    ir.check(a.rank > 0, "the dense shape cannot be empty")
    shape = ir.same_shape(a.shape, b.shape)
    indices, left, right = union(a.indices, b.indices)
    count = indices.shape[0]
    shared = (count_labels(left, count) > 0) & (count_labels(right, count) > 0)
    return Sparse(indices, combine("add", a.values, left, count), shape), combine("add", b.values, right, count), shared


@op("SparseAdd")
def sparse_add(
    a_indices: Tensor,
    a_values: Tensor,
    a_shape: Tensor,
    b_indices: Tensor,
    b_values: Tensor,
    b_shape: Tensor,
    thresh: Tensor,
) -> tuple[Tensor, ...]:
    """The sum. Where two entries add up to less than `thresh` in magnitude, none is kept."""
    require_rank(thresh, 0, "thresh")
    a, other, shared = _aligned(Sparse.of(a_indices, a_values, a_shape), Sparse.of(b_indices, b_values, b_shape))
    total = Sparse(a.indices, a.values + other, a.shape)
    return total.take(true_positions(~shared | (ir.absolute(total.values) >= thresh))).outputs()


@op("SparseAddGrad")
def sparse_add_grad(
    backprop_val_grad: Tensor, a_indices: Tensor, b_indices: Tensor, sum_indices: Tensor
) -> tuple[Tensor, ...]:
    """The gradient of the sum at the entries of each operand."""
    return tuple(values_at(sum_indices, backprop_val_grad, indices) for indices in (a_indices, b_indices))


def _define_extremum(name: str, function: str) -> None:
    @op(name)
    def extremum(
        a_indices: Tensor, a_values: Tensor, a_shape: Tensor, b_indices: Tensor, b_values: Tensor, b_shape: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The larger or the smaller value wherever either has an entry. A missing one counts as zero."""
        a, other, _ = _aligned(Sparse.of(a_indices, a_values, a_shape), Sparse.of(b_indices, b_values, b_shape))
        return a.indices, ir.apply(function, a.values, other)


def _define_elementwise(name: str, function: str) -> None:
    @op(name)
    def with_dense(sp_indices: Tensor, sp_values: Tensor, sp_shape: Tensor, dense: Tensor) -> Tensor:
        """Each value combined with the element at its index of `dense`, which broadcasts."""
        x = Sparse.of(sp_indices, sp_values, sp_shape)
        shape = (1,) * (x.rank - dense.rank) + dense.shape
        fits = (dims.equal(own, 1) | dims.equal(own, dim) for own, dim in zip(shape, x.shape, strict=False))
        ir.check(dense.rank <= x.rank and dims.every(fits), "cannot broadcast shape {} to {}", dense.shape, x.shape)
        x.positions()
        at = [column * dims.negate(dims.equal(dim, 1)) for column, dim in zip(columns(x.indices), shape, strict=True)]
        others = take(ir.reshape(dense, shape), at)
        if function == "div" and dense.dtype.is_integer:
            ir.check(ir.not_equal(others, 0), "integer division by zero")
        return ir.apply(function, x.values, others)


def _define_reduction(name: str, function: str) -> None:
    @op(name + "Sparse")
    def to_sparse(
        input_indices: Tensor, input_values: Tensor, input_shape: Tensor, reduction_axes: Tensor, *, keep_dims: bool
    ) -> tuple[Tensor, ...]:
        """The reduction of the entries that there are, as a sparse tensor."""
        x = _collapsed(Sparse.of(input_indices, input_values, input_shape), reduction_axes, keep_dims)
        indices, labels = group(x.indices)
        return Sparse(indices, combine(function, x.values, labels, indices.shape[0]), x.shape).outputs()

    @op(name)
    def to_dense(
        input_indices: Tensor, input_values: Tensor, input_shape: Tensor, reduction_axes: Tensor, *, keep_dims: bool
    ) -> Tensor:
        """The reduction of the entries that there are, and zero where there are none."""
        x = _collapsed(Sparse.of(input_indices, input_values, input_shape), reduction_axes, keep_dims)
        positions, size = x.positions(), dims.product(ir.valid_shape(x.shape))
        result = combine(function, x.values, positions, size)
        return ir.reshape(
            result if function == "add" else ir.select(count_labels(positions, size) > 0, result, 0), x.shape
        )


def _collapsed(x: Sparse, axes: Tensor, keep_dims: bool) -> Sparse:
    """The entries with `axes` removed, or made 1, so that those which reduce together share an index."""
    ir.check(axes.rank <= 1, "the axes must be a scalar or a vector, but have shape {}", axes.shape)
    reduced = {ir.normalize_axis(axis, x.rank) for axis in axes.ints()}
    kept = [axis for axis in range(x.rank) if keep_dims or axis not in reduced]
    coordinates = [x.indices[:, axis] * int(axis not in reduced) for axis in kept]
    shape = tuple(1 if axis in reduced else x.shape[axis] for axis in kept)
    return Sparse(from_columns(coordinates, x.values.size), x.values, shape)


_define_extremum("SparseSparseMaximum", "max")
_define_extremum("SparseSparseMinimum", "min")
_define_elementwise("SparseDenseCwiseAdd", "add")
_define_elementwise("SparseDenseCwiseMul", "mul")
_define_elementwise("SparseDenseCwiseDiv", "div")
_define_reduction("SparseReduceSum", "add")
_define_reduction("SparseReduceMax", "max")


@op("SparseSoftmax")
def sparse_softmax(sp_indices: Tensor, sp_values: Tensor, sp_shape: Tensor) -> Tensor:
    """The softmax over the entries along the last axis, in row-major order."""
    x = Sparse.of(sp_indices, sp_values, sp_shape).ordered()
    ir.check(x.rank >= 2, "the sparse tensor must have rank 2 or more, but has shape {}", x.shape)
    rows, labels = group(x.indices[:, :-1])
    powers = ir.exp(x.values - ir.gather(combine("max", x.values, labels, rows.shape[0]), labels))
    return powers / ir.gather(combine("add", powers, labels, rows.shape[0]), labels)


@op("SparseTensorDenseAdd")
def sparse_tensor_dense_add(a_indices: Tensor, a_values: Tensor, a_shape: Tensor, b: Tensor) -> Tensor:
    """A sparse tensor plus a dense one of the same shape."""
    a = Sparse.of(a_indices, a_values, a_shape)
    ir.same_shape(a.shape, b.shape)
    return scatter_nd_into(b, a.indices, a.values, "add")


@op("SparseTensorDenseMatMul")
def sparse_tensor_dense_mat_mul(
    a_indices: Tensor, a_values: Tensor, a_shape: Tensor, b: Tensor, *, adjoint_a: bool, adjoint_b: bool
) -> Tensor:
    """A sparse matrix times a dense one."""
    a = Sparse.of(a_indices, a_values, a_shape)
    ir.check(a.rank == b.rank == 2, "both operands must be matrices, but have shapes {} and {}", a.shape, b.shape)
    wide = dtypes.float32 if b.dtype.is_floating and b.dtype.size < 4 else b.dtype
    values, right = _conjugate(a.values, adjoint_a), _conjugate(ir.transpose(b, [1, 0]) if adjoint_b else b, adjoint_b)
    outer, inner = int(adjoint_a), int(not adjoint_a)
    ir.same_dim(a.shape[inner], right.shape[0], "cannot multiply shapes {} and {}", a.shape, b.shape)
    product = ir.zeros((a.shape[outer], right.shape[1]), wide)
    if 0 not in product.shape + right.shape:
        terms = ir.cast(values, wide)[:, None] * ir.cast(ir.gather(right, a.indices[:, inner]), wide)
        product = ir.scatter(product, a.indices[:, outer], terms, "add")
    return ir.cast(product, b.dtype)


def _conjugate(x: Tensor, wanted: bool) -> Tensor:
    return ir.apply("conj", x) if wanted and x.dtype.is_complex else x
