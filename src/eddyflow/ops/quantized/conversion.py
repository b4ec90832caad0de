"""From floats to codes, back again, and from wide codes to narrow ones."""

from __future__ import annotations

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.math.rounding import round_half_away, times
from eddyflow.ops.quantized.ranges import LARGEST_INT32_FLOAT, Range, along, clip, code_limits, double, single
from eddyflow.ops.registry import op

FRACTION_BITS = 16


def scale_to_fit(code: ir.Operand, bound: Tensor) -> Tensor:
    """The factor that takes `bound` to `code`, or the largest float where their signs differ."""
    return ir.select(bound * code > 0, code / bound, dtypes.limits(bound.dtype)[1])


@op("QuantizeV2")
def quantize(
    input: Tensor,
    min_range: Tensor,
    max_range: Tensor,
    *,
    T: DType,
    mode: str,
    round_mode: str,
    narrow_range: bool,
    axis: int,
    ensure_minimum_range: float,
) -> tuple[Tensor, Tensor, Tensor]:
    """The codes of floats, and the range that they stand for, which always holds zero."""
    ir.check(round_mode != "HALF_TO_EVEN" or mode == "SCALED", "HALF_TO_EVEN needs mode SCALED, but it is {}", mode)
    low, high = along(min_range, input, axis), along(max_range, input, axis)
    ir.check(~(high < low), "max_range cannot be under min_range")
    least_width = ir.maximum(ir.maximum(ir.absolute(low), ir.absolute(high)), 1) * ensure_minimum_range
    low = ir.minimum(low, 0)
    high = ir.maximum(ir.maximum(high, low + least_width), 0)
    lowest, highest = code_limits(T)
    if mode == "MIN_FIRST":
        codes = Range(T, low, high).encode(input)
    else:
        if mode == "SCALED":
            scale = ir.minimum(scale_to_fit(lowest + narrow_range, low), scale_to_fit(highest, high))
            low, high = (lowest + narrow_range) / scale, highest / scale
            scaled = times(clip(input, low, high), scale)
            codes = ir.apply("rint", scaled) if round_mode == "HALF_TO_EVEN" else round_half_away(scaled)
        else:
            scaled = times(clip(input, low, high) - low, single((highest - lowest) / double(high - low)))
            codes = round_half_away(scaled + lowest) if lowest else scaled + 0.5
        codes = ir.cast(ir.minimum(codes, LARGEST_INT32_FLOAT), T)
    shape = () if axis == -1 else min_range.shape
    return codes, ir.reshape(low, shape), ir.reshape(high, shape)


@op("Dequantize")
def dequantize(
    input: Tensor, min_range: Tensor, max_range: Tensor, *, mode: str, narrow_range: bool, axis: int, dtype: DType
) -> Tensor:
    """The floats that codes stand for."""
    low, high = along(min_range, input, axis), along(max_range, input, axis)
    lowest, highest = code_limits(input.dtype)
    if mode == "MIN_FIRST":
        values = Range(input.dtype, low, high).decode(input)
    elif mode == "SCALED":
        values = single(input) * (
            ir.maximum(low / (lowest + narrow_range), high / highest) if lowest else high / highest
        )
    else:
        values = times(single(input) - lowest, (high - low) / (highest - lowest)) + low
    return ir.cast(values, dtype)


def _narrowed(codes: Tensor, source: Range, target: Range) -> Tensor:
    """32-bit codes as 8-bit ones, in fixed point."""
    if (source.dtype, target.dtype.storage) != (dtypes.int32, dtypes.uint8):
        raise errors.UnimplementedError(
            f"can requantize only qint32 to quint8, but got {source.dtype} to {target.dtype}"
        )
    one, width = 2**FRACTION_BITS, double(target.high - target.low)

    def fixed(x: Tensor) -> Tensor:
        return ir.cast(ir.select(target.is_point, 0, x), dtypes.int64)

    scale = fixed(double(source.high - source.low) * (255 * one) / width)
    middle = fixed((source.low + source.high) * 0.5 * single(255 / width) * one)
    start = fixed(round_half_away(double(target.low) * 255 * one / width))
    narrow = (((ir.cast(codes, dtypes.int64) * scale) >> 32) + (middle - start + one // 2)) >> FRACTION_BITS
    return ir.cast(clip(narrow, 0, 255), dtypes.uint8)


@op("Requantize")
def requantize(
    input: Tensor,
    input_min: Tensor,
    input_max: Tensor,
    requested_output_min: Tensor,
    requested_output_max: Tensor,
    *,
    out_type: DType,
) -> tuple[Tensor, Tensor, Tensor]:
    """Narrower codes, over a given range."""
    target = Range(out_type, ir.reshape(requested_output_min, ()), ir.reshape(requested_output_max, ()))
    ir.check((target.low <= 0) & (target.low <= target.high), "requested_output_min must be at most 0 and the maximum")
    return _narrowed(input, Range.of(input, input_min, input_max), target), target.low, target.high


@op("RequantizationRange")
def requantization_range(input: Tensor, input_min: Tensor, input_max: Tensor) -> tuple[Tensor, Tensor]:
    """The range of the values that codes hold, extended down to zero."""
    source = Range.of(input, input_min, input_max)
    return ir.minimum(source.exact_value(ir.reduce("min", input)), 0), source.exact_value(ir.reduce("max", input))


@op("QuantizeDownAndShrinkRange")
def quantize_down_and_shrink_range(
    input: Tensor, input_min: Tensor, input_max: Tensor, *, out_type: DType
) -> tuple[Tensor, Tensor, Tensor]:
    """Narrower codes, over the range that the values use."""
    target = Range(out_type, *requantization_range(input, input_min, input_max))
    return _narrowed(input, Range.of(input, input_min, input_max), target), target.low, target.high
