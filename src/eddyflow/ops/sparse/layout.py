"""Sparse ops that move entries and compute nothing."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import axis_of, require_rank, vector
from eddyflow.ops.array.coordinates import locate_nd, ravel, true_positions, unravel
from eddyflow.ops.array.selecting import count_labels
from eddyflow.ops.array.shapes import infer_shape
from eddyflow.ops.registry import op
from eddyflow.ops.sparse.entries import Sparse, checked_indices, columns, from_columns, sorting_order, values_at


@op("SparseToDense")
def sparse_to_dense(
    sparse_indices: Tensor,
    output_shape: Tensor,
    sparse_values: Tensor,
    default_value: Tensor,
    *,
    validate_indices: bool,
) -> Tensor:
    """A dense tensor with the values, or one value, at the indices and the default elsewhere."""
    require_rank(default_value, 0, "default_value")
    indices = sparse_indices if sparse_indices.rank > 1 else ir.reshape(sparse_indices, (sparse_indices.size, 1))
    values = sparse_values if sparse_values.rank else ir.broadcast_to(sparse_values, indices.shape[:1])
    x = Sparse.of(indices, values, output_shape)
    if validate_indices:
        x.check_canonical()
    background = ir.full([dims.product(ir.valid_shape(x.shape))], default_value, values.dtype)
    return ir.reshape(ir.scatter(background, x.positions(), x.values), x.shape)


@op("SparseReorder")
def sparse_reorder(input_indices: Tensor, input_values: Tensor, input_shape: Tensor) -> tuple[Tensor, ...]:
    """The entries in row-major order."""
    return Sparse.of(input_indices, input_values, input_shape).ordered().outputs()


@op("SparseReshape")
def sparse_reshape(input_indices: Tensor, input_shape: Tensor, new_shape: Tensor) -> tuple[Tensor, Tensor]:
    """The indices of the same entries under another shape, of which one dimension may be -1."""
    indices, old = checked_indices(input_indices, input_shape)
    require_rank(new_shape, 1, "the new shape")
    wanted = new_shape.dims()
    vague = dims.some(dims.equal(dim, -1) for dim in wanted) & dims.some(dims.equal(dim, 0) for dim in wanted)
    ir.check(dims.negate(vague), "cannot infer a dimension of {}, which has a zero", wanted)
    new = infer_shape(old, wanted)
    fits = dims.every(dim >= 0 for dim in new) & dims.equal(dims.product(old), dims.product(new))
    ir.check(fits, "cannot reshape a sparse tensor from {} to {}", old, wanted)
    if dims.is_static(old):
        ir.check(dims.product(old) <= dims.LARGEST, "shape {} has too many elements", old)
    positions = ir.broadcast_to(ravel(columns(indices), old), indices.shape[:1])
    return from_columns(unravel(positions, new), indices.shape[0]), ir.from_dims(new)


def _along(axis: int, value: Dim, others: Sequence[Dim]) -> tuple[Dim, ...]:
    return (*others[:axis], value, *others[axis + 1 :])


@op("SparseConcat")
def sparse_concat(
    indices: list[Tensor], values: list[Tensor], shapes: list[Tensor], *, concat_dim: int
) -> tuple[Tensor, ...]:
    """Join along an axis, with the entries in row-major order."""
    pieces = [Sparse.of(*parts) for parts in zip(indices, values, shapes, strict=True)]
    first = pieces[0]
    axis = ir.normalize_axis(concat_dim, first.rank)
    shifted = []
    length: Dim = 0
    for piece in pieces:
        ir.check(piece.rank == first.rank, "cannot join shapes {} and {}", first.shape, piece.shape)
        ir.same_shape(_along(axis, 0, first.shape), _along(axis, 0, piece.shape), "the other axes of joined tensors")
        shifted.append(piece.indices + ir.from_dims(_along(axis, length, [0] * first.rank)))
        length += piece.shape[axis]
    joined = Sparse(ir.concat(shifted, 0), ir.concat([x.values for x in pieces], 0), _along(axis, length, first.shape))
    return joined.ordered().outputs()


def _box(x: Sparse, start: Sequence[Dim], size: Sequence[Dim]) -> Sparse:
    moved = Sparse(x.indices - ir.from_dims(start), x.values, tuple(size))
    return moved.take(true_positions(locate_nd(moved.indices, size)[1]))


@op("SparseSlice")
def sparse_slice(indices: Tensor, values: Tensor, shape: Tensor, start: Tensor, size: Tensor) -> tuple[Tensor, ...]:
    """The entries within a box, which is cut off at the end of each axis."""
    x = Sparse.of(indices, values, shape)
    starts, sizes = vector(start, "start", x.rank), vector(size, "size", x.rank)
    ir.check(dims.every(length >= 0 for length in sizes), "a size cannot be negative, but got {}", sizes)
    room = (dims.maximum(dim - at, 0) for dim, at in zip(x.shape, starts, strict=True))
    return _box(x, starts, list(map(dims.minimum, sizes, room))).outputs()


@op("SparseSliceGrad")
def sparse_slice_grad(
    backprop_val_grad: Tensor, input_indices: Tensor, input_start: Tensor, output_indices: Tensor
) -> Tensor:
    """The gradient of each entry that the slice kept, and zero for the others."""
    require_rank(output_indices, 2, "output_indices")
    start = ir.from_dims(vector(input_start, "input_start", operator.index(output_indices.shape[1])))
    return values_at(output_indices + start, backprop_val_grad, input_indices)


@op("SparseSplit")
def sparse_split(
    split_dim: Tensor, indices: Tensor, values: Tensor, shape: Tensor, *, num_split: int
) -> tuple[list[Tensor], ...]:
    """Cut along an axis into nearly equal pieces, the longer ones first."""
    x = Sparse.of(indices, values, shape)
    require_rank(split_dim, 0, "split_dim")
    axis = axis_of(split_dim, x.rank)
    ir.check(x.shape[axis] >= num_split, "cannot split a size of {} into {} parts", x.shape[axis], num_split)
    x.positions()
    each, extra = x.shape[axis] // num_split, x.shape[axis] % num_split
    edges = [k * each + dims.minimum(k, extra) for k in range(num_split + 1)]
    pieces = [
        _box(x, _along(axis, start, [0] * x.rank), _along(axis, stop - start, x.shape)).outputs()
        for start, stop in itertools.pairwise(edges)
    ]
    return tuple(map(list, zip(*pieces, strict=True)))


@op("SparseFillEmptyRows")
def sparse_fill_empty_rows(
    indices: Tensor, values: Tensor, dense_shape: Tensor, default_value: Tensor
) -> tuple[Tensor, ...]:
    """The entries sorted by row, with a default in each empty row; which rows those are; and where each entry went."""
    x = Sparse.of(indices, values, dense_shape)
    require_rank(default_value, 0, "default_value")
    ir.check(x.rank > 0, "the dense shape cannot be empty")
    rows, count = x.indices[:, 0], x.shape[0]
    ir.check_range(rows, count, "row")
    lengths = count_labels(rows, count)
    empty = ir.equal(lengths, 0)
    added = ir.scan("add", ir.cast(empty, dtypes.int64), 0)
    total = rows.size + dims.maximum(ir.reduce("add", added[-1:]).item(), 0)
    ranks = ir.scatter(ir.zeros(rows.shape, dtypes.int64), sorting_order(rows[:, None]), ir.iota(rows.size))
    slots = ranks + ir.gather(added, rows)
    # The last slot of every row first gets the index of a default, which a real entry then overwrites.
    defaults = ir.pad(ir.iota(count)[:, None], [(0, 0), (0, x.rank - 1)])
    filled = ir.scatter(ir.zeros((total, x.rank), dtypes.int64), ir.scan("add", lengths, 0) + added - 1, defaults)
    background = ir.full([total], default_value, values.dtype)
    return ir.scatter(filled, slots, x.indices), ir.scatter(background, slots, x.values), empty, slots


@op("SparseFillEmptyRowsGrad")
def sparse_fill_empty_rows_grad(reverse_index_map: Tensor, grad_values: Tensor) -> tuple[Tensor, Tensor]:
    """The gradient of the original values, and that of the default."""
    require_rank(reverse_index_map, 1, "reverse_index_map")
    require_rank(grad_values, 1, "grad_values")
    defaults = ir.scatter(grad_values, reverse_index_map, ir.zeros(reverse_index_map.shape, grad_values.dtype))
    return ir.gather(grad_values, reverse_index_map), ir.reduce("add", defaults)
