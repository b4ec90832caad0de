"""Reading and writing at indices that are data."""

from __future__ import annotations

import operator

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.arguments import axis_of, require_min_rank, require_rank, vector
from eddyflow.ops.array.coordinates import coordinate, flatten_indices, locate_nd, merge_leading, take, unravel
from eddyflow.ops.registry import op


def gather_batched(params: Tensor, indices: Tensor, axis: int, batch_dims: int = 0) -> Tensor:
    """Slices along `axis`. The first `batch_dims` axes of `params` and `indices` go together."""
    require_min_rank(params, 1, "params")
    batch = batch_dims + indices.rank if batch_dims < 0 else batch_dims
    fits = 0 <= batch <= min(indices.rank, axis)
    ir.check(fits, "batch_dims {} does not suit axis {} and indices of shape {}", batch_dims, axis, indices.shape)
    ir.same_shape(params.shape[:batch], indices.shape[:batch], "the batch axes of params and indices")
    picks = indices.shape[batch:]
    shape = (*params.shape[:axis], *picks, *params.shape[axis + 1 :])
    if 0 in shape:
        return ir.zeros(shape, params.dtype)
    if not batch:
        return ir.gather(params, indices, axis)
    ir.check_range(indices, params.shape[axis])
    indices = ir.assume_shape(indices, params.shape[:batch] + picks)
    leading = [coordinate(params.shape[k], k, axis + len(picks)) for k in range(axis)]
    return take(params, [*leading, ir.reshape(indices, (*params.shape[:batch], *[1] * (axis - batch), *picks))])


@op("Gather", ignores="validate_indices")
@op("GatherV2")
def gather(params: Tensor, indices: Tensor, axis: Tensor | None = None, *, batch_dims: int = 0) -> Tensor:
    """The slices of `params` that `indices` name along one axis."""
    return gather_batched(params, indices, 0 if axis is None else axis_of(axis, params.rank), batch_dims)


def _index_depth(x: Tensor, indices: Tensor) -> int:
    require_min_rank(indices, 1, "indices")
    depth = operator.index(indices.shape[-1])
    ir.check(depth <= x.rank, "indices of {} coordinates are too long for shape {}", depth, x.shape)
    return depth


def _ignores_bad_indices(policy: str) -> bool:
    known = policy in ("", "DEFAULT", "ERROR", "IGNORE")
    ir.check(known, "bad_indices_policy must be DEFAULT, ERROR or IGNORE, but is {}", policy)
    return policy == "IGNORE"


@op("GatherNd")
def gather_nd(params: Tensor, indices: Tensor, *, bad_indices_policy: str = "") -> Tensor:
    """The slices that the last axis of `indices` addresses. An ignored bad index gives zeros."""
    require_min_rank(params, 1, "params")
    depth = _index_depth(params, indices)
    rows = merge_leading(params, depth)
    if not _ignores_bad_indices(bad_indices_policy):
        return ir.gather(rows, flatten_indices(indices, params.shape[:depth]))
    positions, valid = locate_nd(indices, params.shape[:depth])
    picked = ir.gather(rows, ir.select(valid, positions, 0))
    return ir.select(valid[(..., *[None] * (params.rank - depth))], picked, ir.zeros((), params.dtype))


def scatter_nd_into(
    x: Tensor, indices: Tensor, updates: Tensor, function: str | None = None, bad_indices_policy: str = ""
) -> Tensor:
    """`x` with `updates` assigned to, or combined by `function` with, the slices that `indices` address."""
    require_min_rank(x, 1, "the scattered tensor")
    if indices.size == 0 and updates.size == 0:
        return x
    if indices.rank == 1:
        indices = indices[:, None]  # a vector of rows, as TensorFlow reads it
    depth = _index_depth(x, indices)
    expected = indices.shape[:-1] + x.shape[depth:]
    ir.same_shape(updates.shape, expected, "the updates and the slices that they change")
    indices = merge_leading(indices, indices.rank - 1)
    updates = ir.reshape(ir.assume_shape(updates, expected), (indices.shape[0], *x.shape[depth:]))
    rows = merge_leading(x, depth)
    if not _ignores_bad_indices(bad_indices_policy):
        return ir.reshape(ir.scatter(rows, flatten_indices(indices, x.shape[:depth]), updates, function), x.shape)
    positions, valid = locate_nd(indices, x.shape[:depth])
    spare = ir.pad(rows, [(0, 1)] + [(0, 0)] * (rows.rank - 1))
    changed = ir.scatter(spare, ir.select(valid, positions, rows.shape[0]), updates, function)
    return ir.reshape(ir.narrow(changed, 0, 0, rows.shape[0]), x.shape)


def _scatter_tensor(x: Tensor, indices: Tensor, updates: Tensor, function: str | None, policy: str) -> Tensor:
    if indices.size != 0:
        require_min_rank(indices, 2, "indices")  # only the ops on variables take a vector
    return scatter_nd_into(x, indices, updates, function, policy)


@op("ScatterNd")
def scatter_nd(indices: Tensor, updates: Tensor, shape: Tensor, *, bad_indices_policy: str) -> Tensor:
    """Zeros, with `updates` added at `indices`."""
    require_rank(shape, 1, "the shape")
    zeros = ir.zeros(shape.dims(), updates.dtype)
    return _scatter_tensor(zeros, indices, updates, "or" if updates.dtype.is_bool else "add", bad_indices_policy)


@op("ScatterNdNonAliasingAdd")
def scatter_nd_non_aliasing_add(input: Tensor, indices: Tensor, updates: Tensor, *, bad_indices_policy: str) -> Tensor:
    """A copy of `input` with `updates` added at `indices`."""
    return scatter_nd_into(input, indices, updates, "or" if input.dtype.is_bool else "add", bad_indices_policy)


def _define_updates(suffix: str, function: str | None) -> None:
    @op(f"TensorScatter{suffix}")
    def tensor_scatter(tensor: Tensor, indices: Tensor, updates: Tensor, *, bad_indices_policy: str) -> Tensor:
        """A copy of `tensor` with the addressed slices replaced by, or combined with, `updates`."""
        return _scatter_tensor(tensor, indices, updates, function, bad_indices_policy)

    def inplace(x: Tensor, i: Tensor, v: Tensor) -> Tensor:
        """`x` with the rows `i`, which wrap around, replaced by or combined with those of `v`."""
        require_min_rank(x, 1, "x")
        require_rank(i, 1, "i")
        return x if x.size == 0 else ir.scatter(x, i % dims.maximum(x.shape[0], 1), v, function)

    if function not in ("min", "max"):
        op(f"Inplace{suffix}")(inplace)


for _suffix, _function in {"Update": None, "Add": "add", "Sub": "sub", "Min": "min", "Max": "max"}.items():
    _define_updates(_suffix, _function)


@op("UnravelIndex")
def unravel_index(indices: Tensor, dims: Tensor) -> Tensor:
    """The coordinates of row-major positions, one row for each axis."""
    ir.check(indices.rank <= 1, "indices must be a scalar or a vector, but have shape {}", indices.shape)
    require_rank(dims, 1, "dims")
    shape = vector(dims, "dims")
    positive = len(shape) > 0 and ir.dims.every(dim > 0 for dim in shape)
    ir.check(positive, "dims must be positive, but got {}", shape)
    count = ir.dims.product(shape)
    ir.check(count <= int(dtypes.limits(indices.dtype)[1]), "the size of {} does not fit in {}", shape, indices.dtype)
    ir.check_range(indices, count)
    return ir.stack(unravel(indices, shape))
