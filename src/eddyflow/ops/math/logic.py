"""Comparisons, operations on bools and bits, and choices."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor, dims
from eddyflow.ops.registry import op


def _broadcasts(x: Tensor, y: Tensor) -> bool:
    """The answer decides the rank of a comparison's result, so it must be known while tracing."""
    pairs = zip(x.shape[::-1], y.shape[::-1], strict=False)
    return all(a == b or dims.equal(a, 1) | dims.equal(b, 1) | dims.equal(a, b) for a, b in pairs)


@op("Equal")
def equal(x: Tensor, y: Tensor, *, incompatible_shape_error: bool) -> Tensor:
    """`x == y`. Shapes that do not broadcast give an error, or a single False."""
    return ir.equal(x, y) if incompatible_shape_error or _broadcasts(x, y) else ir.constant(False)


@op("NotEqual")
def not_equal(x: Tensor, y: Tensor, *, incompatible_shape_error: bool) -> Tensor:
    """`x != y`. Shapes that do not broadcast give an error, or a single True."""
    return ir.not_equal(x, y) if incompatible_shape_error or _broadcasts(x, y) else ir.constant(True)


@op("ApproximateEqual")
def approximate_equal(x: Tensor, y: Tensor, *, tolerance: float) -> Tensor:
    """Whether `x` and `y` differ by no more than `tolerance`."""
    ir.same_shape(x.shape, y.shape)
    return ir.absolute(x - y) <= tolerance


@op("Less")
def less(x: Tensor, y: Tensor) -> Tensor:
    """`x < y`."""
    return x < y


@op("LessEqual")
def less_equal(x: Tensor, y: Tensor) -> Tensor:
    """`x <= y`."""
    return x <= y


@op("Greater")
def greater(x: Tensor, y: Tensor) -> Tensor:
    """`x > y`."""
    return x > y


@op("GreaterEqual")
def greater_equal(x: Tensor, y: Tensor) -> Tensor:
    """`x >= y`."""
    return x >= y


@op("LogicalAnd", "BitwiseAnd")
def and_(x: Tensor, y: Tensor) -> Tensor:
    """The bools or bits that are set in both."""
    return x & y


@op("LogicalOr", "BitwiseOr")
def or_(x: Tensor, y: Tensor) -> Tensor:
    """The bools or bits that are set in either."""
    return x | y


@op("BitwiseXor")
def xor(x: Tensor, y: Tensor) -> Tensor:
    """The bits that are set in just one."""
    return x ^ y


@op("LeftShift")
def left_shift(x: Tensor, y: Tensor) -> Tensor:
    """`x << y`, with the count clamped to the width of the type."""
    return x << y


@op("RightShift")
def right_shift(x: Tensor, y: Tensor) -> Tensor:
    """`x >> y`, with the count clamped to the width of the type. A sign is kept."""
    return x >> y


@op("Select")
def select(condition: Tensor, t: Tensor, e: Tensor) -> Tensor:
    """`t` where `condition` holds, otherwise `e`. A scalar chooses whole tensors, and a vector rows."""
    shape = ir.same_shape(t.shape, e.shape, "the two choices")
    covered = shape[: condition.rank] if condition.rank <= 1 else shape
    ir.same_shape(condition.shape, covered, "the condition and what it chooses")
    condition = ir.reshape(ir.assume_shape(condition, covered), covered + (1,) * (len(shape) - len(covered)))
    return select_v2(condition if covered else ir.reshape(condition, ()), *(ir.assume_shape(x, shape) for x in (t, e)))


@op("SelectV2")
def select_v2(condition: Tensor, t: Tensor, e: Tensor) -> Tensor:
    """`t` where `condition` holds, otherwise `e`. All three broadcast."""
    if t.dtype in (dtypes.variant, dtypes.resource) and not (condition.rank or t.rank or e.rank):
        return ir.cond(condition, lambda: [t], lambda: [e])[0]
    return ir.select(condition, t, e)
