"""Elementwise arithmetic on two or more tensors."""

from __future__ import annotations

import functools
import operator

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor, scalars
from eddyflow.ops.containers.lists import add_lists
from eddyflow.ops.math.complex import conj
from eddyflow.ops.math.precision import widened
from eddyflow.ops.registry import op


@op("Add", "AddV2")
def add(x: Tensor, y: Tensor) -> Tensor:
    """`x + y`. Strings are joined."""
    if x.dtype is dtypes.string:
        return ir.host(operator.add, [x, y], [(x.dtype, ir.broadcast_shapes(x.shape, y.shape))])[0]
    return x + y


@op("Sub")
def sub(x: Tensor, y: Tensor) -> Tensor:
    """`x - y`."""
    return x - y


@op("Mul")
def mul(x: Tensor, y: Tensor) -> Tensor:
    """`x * y`."""
    return x * y


def _check_right_operand(x: Tensor, y: Tensor, comparison: str, message: str) -> None:
    """Check `comparison(0, y)` for each element of `y` that is used: with an empty result none is."""
    if y.array is not None:
        holds: ir.Dim = bool(scalars.FUNCTIONS[comparison](0, y.array).all())
    else:
        holds = ir.reduce("and", ir.apply(comparison, 0, y)).item()
    ir.check(holds | ir.dims.equal(x.size, 0), message)


def _divide(function: str, x: Tensor, y: Tensor) -> Tensor:
    if y.dtype.is_integer:
        _check_right_operand(x, y, "ne", "integer division by zero")
    return ir.apply(function, x, y)


@op("Div", "RealDiv")
def div(x: Tensor, y: Tensor) -> Tensor:
    """`x / y`. Integers round toward zero."""
    return _divide("div", x, y)


@op("TruncateDiv")
def truncate_div(x: Tensor, y: Tensor) -> Tensor:
    """`x / y` rounded toward zero."""
    return ir.apply("trunc", x / y) if x.dtype.is_floating else div(x, y)


@op("FloorDiv")
def floor_div(x: Tensor, y: Tensor) -> Tensor:
    """`x / y` rounded down."""
    return _divide("floordiv", x, y)


@op("Mod", "TruncateMod")
def truncate_mod(x: Tensor, y: Tensor) -> Tensor:
    """The remainder of `x / y`, with the sign of `x`."""
    return _divide("rem", x, y)


@op("FloorMod")
def floor_mod(x: Tensor, y: Tensor) -> Tensor:
    """The remainder of `x / y`, with the sign of `y`."""
    return _divide("floormod", x, y)


@op("Pow")
def pow_(x: Tensor, y: Tensor) -> Tensor:
    """`x` to the power of `y`."""
    if y.dtype is x.dtype and y.array is not None and not y.rank and (exponent := y.array.item()) in (2, 3):
        base = widened(x)
        return ir.cast(base * base if exponent == 2 else base * base * base, x.dtype)
    if y.dtype.is_integer and not y.dtype.is_unsigned:
        _check_right_operand(x, y, "le", "integers cannot be raised to negative powers")
    return x**y


@op("Maximum")
def maximum(x: Tensor, y: Tensor) -> Tensor:
    """The larger of `x` and `y`, or NaN if either is."""
    return ir.maximum(x, y)


@op("Minimum")
def minimum(x: Tensor, y: Tensor) -> Tensor:
    """The smaller of `x` and `y`, or NaN if either is."""
    return ir.minimum(x, y)


@op("ClipByValue")
def clip_by_value(t: Tensor, clip_value_min: Tensor, clip_value_max: Tensor) -> Tensor:
    """`t` brought within two bounds, each a scalar or of its shape."""
    for bound in (clip_value_min, clip_value_max):
        if bound.rank:
            ir.same_shape(t.shape, bound.shape, "a tensor and its bounds")
    if t.dtype.is_complex:
        bounded = (t, clip_value_min, clip_value_max)
        parts = (clip_by_value(*(ir.apply(part, x) for x in bounded)) for part in ("real", "imag"))
        return ir.apply("complex", *parts)
    return ir.maximum(ir.minimum(t, clip_value_max), clip_value_min)


@op("SquaredDifference")
def squared_difference(x: Tensor, y: Tensor) -> Tensor:
    """The squared magnitude of `x - y`."""
    difference = x - y
    return conj(difference) * difference


@op("Atan2")
def atan2(y: Tensor, x: Tensor) -> Tensor:
    """The angle of the point `(x, y)`."""
    return ir.apply("atan2", y, x)


def _zero_with(guard: Tensor, value: Tensor) -> Tensor:
    return ir.select(ir.equal(guard, 0), 0, value)


@op("DivNoNan")
def div_no_nan(x: Tensor, y: Tensor) -> Tensor:
    """`x / y`, or zero where `y` is zero."""
    quotient = _zero_with(y, x / y)
    return _zero_with(x * conj(y), quotient) if x.dtype.is_complex else quotient


@op("MulNoNan")
def mul_no_nan(x: Tensor, y: Tensor) -> Tensor:
    """`x * y`, or zero where `y` is zero."""
    return _zero_with(y, x * y)


@op("Xdivy")
def xdivy(x: Tensor, y: Tensor) -> Tensor:
    """`x / y`, or zero where `x` is zero."""
    return _zero_with(x, x / y)


@op("Xlogy")
def xlogy(x: Tensor, y: Tensor) -> Tensor:
    """`x * log(y)`, or zero where `x` is zero."""
    return _zero_with(x, x * ir.log(y))


@op("Xlog1py")
def xlog1py(x: Tensor, y: Tensor) -> Tensor:
    """`x * log(1 + y)`, or zero where `x` is zero."""
    return _zero_with(x, x * ir.apply("log1p", y))


@op("NextAfter")
def next_after(x1: Tensor, x2: Tensor) -> Tensor:
    """The float next to `x1` in the direction of `x2`."""
    integer = dtypes.int32 if x1.dtype.size == 4 else dtypes.int64
    sign_bit = dtypes.limits(integer)[0]

    def ordinal(x: Tensor) -> Tensor:
        # Integers order denormals too, which float comparisons take for zero.
        bits = ir.bitcast(x, integer)
        return ir.select(bits < 0, sign_bit - bits, bits)

    start, goal = ordinal(x1), ordinal(x2)
    moved = ir.select(start < goal, start + 1, start - 1)
    stepped = ir.bitcast(ir.select((moved < 0) | (start < 0), sign_bit - moved, moved), x1.dtype)
    unordered = ir.not_equal(x1, x1) | ir.not_equal(x2, x2)
    return ir.select(unordered, x1 + x2, ir.select(ir.equal(start, goal), x2, stepped))


@op("AddN")
@op("AccumulateNV2", ignores="shape")
def add_n(inputs: list[Tensor]) -> Tensor:
    """The sum of tensors of one shape, or of lists."""
    if inputs[0].dtype is dtypes.variant:
        return functools.reduce(add_lists, inputs)
    shape = functools.reduce(lambda a, b: ir.same_shape(a, b, "the terms of a sum"), (x.shape for x in inputs))
    return functools.reduce(operator.add, (ir.assume_shape(x, shape) for x in inputs))


@op("Cross")
def cross(a: Tensor, b: Tensor) -> Tensor:
    """The cross products of the vectors along the last axis."""
    shape = ir.same_shape(a.shape, b.shape)
    ir.check(a.rank > 0 and ir.dims.equal(shape[-1], 3), "the last axis must have size 3, but the shape is {}", shape)
    a, b = (ir.assume_shape(x, (*shape[:-1], 3)) for x in (a, b))
    return ir.stack([a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in ((1, 2), (2, 0), (0, 1))], -1)
