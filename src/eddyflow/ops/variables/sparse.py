"""Reading and changing parts of a variable. Compiled, each costs only the elements that it touches."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.array.gathering import gather_batched, gather_nd, scatter_nd_into
from eddyflow.ops.array.slicing import slice_key
from eddyflow.ops.registry import op
from eddyflow.ops.variables.access import read_variable
from eddyflow.state import Variable

_COMBINERS = {"Update": None, "Add": "add", "Sub": "sub", "Mul": "mul", "Div": "div", "Min": "min", "Max": "max"}


@op("ResourceGather", ignores="validate_indices")
def resource_gather(resource: Variable, indices: Tensor, *, batch_dims: int, dtype: DType) -> Tensor:
    """The rows at `indices`, after `batch_dims` axes that the variable and the indices share."""
    axis = batch_dims + indices.rank if batch_dims < 0 else batch_dims
    return gather_batched(read_variable(resource, dtype=dtype), indices, axis, batch_dims)


@op("ResourceGatherNd")
def resource_gather_nd(resource: Variable, indices: Tensor, *, dtype: DType) -> Tensor:
    """The slices that the last axis of `indices` addresses."""
    return gather_nd(read_variable(resource, dtype=dtype), indices)


@op("StridedSliceAssign", "ResourceStridedSliceAssign")
def strided_slice_assign(
    ref: Variable,
    begin: Tensor,
    end: Tensor,
    strides: Tensor,
    value: Tensor,
    *,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> Variable:
    """Replace a slice of the variable by `value`, which broadcasts."""
    key = slice_key(begin, end, strides, begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    ref.write(ir.assign(ref.read(), key, value))
    return ref


def _define_scatter_nd(suffix: str, function: str | None) -> None:
    @op(f"ScatterNd{suffix}", f"ResourceScatterNd{suffix}", ignores="use_locking")
    def scatter_nd(ref: Variable, indices: Tensor, updates: Tensor, *, bad_indices_policy: str) -> Variable:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        ref.write(scatter_nd_into(ref.read(), indices, updates, function, bad_indices_policy))
        return ref


def _define_scatter(suffix: str, function: str | None) -> None:
    @op(f"Scatter{suffix}", f"ResourceScatter{suffix}", ignores="use_locking")
    def scatter(ref: Variable, indices: Tensor, updates: Tensor) -> Variable:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        current = ref.read()
        ir.check(current.rank > 0, "cannot scatter into a scalar variable")
        row, count = current.shape[1:], indices.size
        if function == "div" and updates.dtype.is_integer:
            ir.check(ir.not_equal(updates, 0), "integer division by zero")
        if updates.rank:
            ir.same_shape(updates.shape, (*indices.shape, *row), "the updates and the rows that they change")
        rows = ir.reshape(updates, (count, *row)) if updates.rank else ir.broadcast_to(updates, (count, *row))
        ref.write(ir.scatter(current, ir.reshape(indices, (count,)), rows, function))
        return ref


for _suffix, _function in _COMBINERS.items():
    _define_scatter(_suffix, _function)
    if _function not in ("mul", "div"):
        _define_scatter_nd(_suffix, _function)
