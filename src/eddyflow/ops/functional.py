"""Calls, branches and loops over library functions."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.graph import FunctionRef, PartialShape
from eddyflow.ir import Tensor
from eddyflow.ops.containers.optionals import call_branch
from eddyflow.ops.registry import Context, op


def truth(x: Tensor) -> Tensor:
    """A scalar is true unless it is zero or empty; any other tensor unless it has no elements."""
    if x.rank:
        return ir.as_tensor(x.size > 0, dtypes.bool)
    return x if x.dtype.is_bool else ir.not_equal(x, ir.zeros((), x.dtype))


@op("PartitionedCall", "StatefulPartitionedCall", ignores="config config_proto executor_type")
def call(args: list[Tensor], *, f: FunctionRef, context: Context) -> list[Tensor]:
    """The results of the function `f`."""
    return context.call(f, args, context.wanted)


@op("If", "StatelessIf", ignores="output_shapes")
def if_op(
    cond: Tensor, input: list[Tensor], *, then_branch: FunctionRef, else_branch: FunctionRef, context: Context
) -> list[Tensor]:
    """The results of one of two functions of `input`."""
    branches = [then_branch, else_branch]
    return ir.cond(
        truth(cond),
        lambda: call_branch(branches, 0, input, context),
        lambda: call_branch(branches, 1, input, context),
    )


@op("Case", "StatelessCase", ignores="output_shapes")
def case_op(
    branch_index: Tensor, input: list[Tensor], *, branches: list[FunctionRef], context: Context
) -> list[Tensor]:
    """The results of the function that `branch_index` picks; out of range, of the last."""
    ir.check(branch_index.rank == 0, "the branch index must be a scalar, but has shape {}", branch_index.shape)
    last = len(branches) - 1
    index = ir.select(branch_index < 0, last, branch_index)

    def among(low: int, high: int) -> Sequence[Any]:
        if low == high:
            return call_branch(branches, low, input, context)
        middle = (low + high) // 2
        return ir.cond(index <= middle, lambda: among(low, middle), lambda: among(middle + 1, high))

    return list(among(0, last))


@op("While", "StatelessWhile", ignores="output_shapes parallel_iterations")
def while_op(input: list[Tensor], *, cond: FunctionRef, body: FunctionRef, context: Context) -> list[Tensor]:
    """Apply `body` to the values for as long as `cond` of them holds."""
    carried = context.wanted
    return ir.while_loop(
        lambda *values: truth(context.call(cond, values)[0]),
        lambda *values: context.call(body, values, carried),
        _only(input, carried),
    )


@op("For")
def for_op(
    start: Tensor, limit: Tensor, delta: Tensor, input: list[Tensor], *, body: FunctionRef, context: Context
) -> list[Tensor]:
    """Apply `body(index, *values)` for each index from `start` toward `limit`, by `delta`."""
    ir.check(start.rank == limit.rank == delta.rank == 0, "start, limit and delta must be scalars")
    valid = ((delta > 0) & (start <= limit)) | ((delta < 0) & (start >= limit)) | ir.equal(start, limit)
    ir.check(valid, "cannot count from {} to {} by {}", start, limit, delta)
    return ir.while_loop(
        lambda index, *_: ir.select(delta > 0, index < limit, index > limit),
        lambda index, *values: [index + delta, *context.call(body, [index, *values])],
        [start, *input],
    )[1:]


@op("DeviceIndex")
def device_index(*, device_names: list[str]) -> Tensor:
    """The position of the CPU among `device_names`, or their number if it is not there."""
    return ir.constant([*device_names, "CPU"].index("CPU"), dtypes.int32)


@op("FakeParam")
def fake_param(*, dtype: DType, shape: PartialShape) -> Tensor:
    """A stand-in for a result that only the other branch of a conditional has."""
    if dtype is dtypes.variant:
        return ir.lists.new(ir.Declared())
    return ir.zeros([dim or 0 for dim in shape or ()], dtype)


@op("ToBool")
def to_bool(input: Tensor) -> Tensor:
    """Whether a tensor counts as true in a condition."""
    return truth(input)


def _only(values: Sequence[Any], positions: Collection[int]) -> list[Any]:
    return [value if position in positions else None for position, value in enumerate(values)]
