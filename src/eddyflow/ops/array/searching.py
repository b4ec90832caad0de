"""Finding where values belong in sorted rows."""

from __future__ import annotations

from collections.abc import Callable

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.array.coordinates import coordinate, take
from eddyflow.ops.registry import op

_SHORT_ROW = 64  # up to here, comparing with the whole row beats bisecting it


def count_before(rows: Tensor, values: Tensor, before: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """For each of `values[b]`, the length of the prefix of `rows[b]` for which `before(element, value)` holds."""
    require_rank(rows, 2, "the sorted inputs")
    require_rank(values, 2, "the values")
    batch, length = rows.shape
    ir.same_dim(batch, values.shape[0], "shapes {} and {} must have as many rows", rows.shape, values.shape)
    values = ir.assume_shape(values, (batch, values.shape[1]))
    if dims.bounds(length)[1] <= _SHORT_ROW:
        return ir.reduce("add", ir.cast(before(rows[:, None], values[..., None]), dtypes.int64), [2])

    def advance(step: Tensor, count: Tensor) -> list[Tensor]:
        probe = ir.minimum(count + step, length)
        passed = before(take(rows, [coordinate(batch, 0, 2), probe - 1]), values)
        return [ir.select(step > 1, (step + 1) // 2, 0), ir.select(passed, probe, count)]

    start = [ir.from_dims(length), ir.zeros(values.shape, dtypes.int64)]
    return ir.while_loop(lambda step, _: step > 0, advance, start)[1]


@op("LowerBound")
def lower_bound(sorted_inputs: Tensor, values: Tensor, *, out_type: DType) -> Tensor:
    """The first place in its row where each value can be inserted."""
    return ir.cast(count_before(sorted_inputs, values, lambda element, value: element < value), out_type)


@op("UpperBound")
def upper_bound(sorted_inputs: Tensor, values: Tensor, *, out_type: DType) -> Tensor:
    """The last place in its row where each value can be inserted."""
    return ir.cast(count_before(sorted_inputs, values, lambda element, value: ~(value < element)), out_type)
