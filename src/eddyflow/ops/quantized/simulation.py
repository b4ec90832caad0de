"""Ops that round floats as quantisation would, for training, and their straight-through gradients."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.rounding import round_half_away, times
from eddyflow.ops.quantized.conversion import scale_to_fit
from eddyflow.ops.quantized.ranges import along, clip
from eddyflow.ops.registry import Context, op


def _nudged(low: Tensor, high: Tensor, num_bits: int, narrow_range: bool) -> tuple[Tensor, Tensor, Tensor]:
    """The range moved so that zero falls on a step, and that step."""
    ir.check(2 <= num_bits <= 16, "num_bits must be from 2 to 16, but is {}", num_bits)
    lowest, highest = int(narrow_range), 2**num_bits - 1
    step = (high - low) / (highest - lowest)
    zero = round_half_away(clip(lowest - low / step, lowest, highest))
    return times(lowest - zero, step), times(highest - zero, step), step


def _fixed_range(low: float, high: float) -> tuple[Tensor, Tensor]:
    ir.check(low < high, "min must be under max, but they are {} and {}", low, high)
    return ir.constant(low, dtypes.float32), ir.constant(high, dtypes.float32)


def _learned_range(inputs: Tensor, low: Tensor, high: Tensor, context: Context) -> tuple[Tensor, Tensor, Tensor]:
    """The range, and where it is still all zero, as it is before training."""
    per_channel = "PerChannel" in context.node.op
    ir.check(inputs.rank >= per_channel, "the inputs need an axis of channels, but are a scalar")
    shape = inputs.shape[-1:] if per_channel else ()
    for bound in (low, high):
        ir.same_shape(bound.shape, shape, "min or max, and the channels that have their own range,")
    low, high = ir.assume_shape(low, shape), ir.assume_shape(high, shape)
    return low, high, ir.equal(low, 0) & ir.equal(high, 0)


@op("FakeQuantWithMinMaxArgs")
def fake_quant(inputs: Tensor, *, min: float, max: float, num_bits: int, narrow_range: bool) -> Tensor:
    """Clip to a fixed range, and round to its steps."""
    given_low, given_high = _fixed_range(min, max)
    low, high, step = _nudged(given_low, given_high, num_bits, narrow_range)
    scale = (2**num_bits - 1 - narrow_range) / (given_high - given_low)
    return ir.floor(times(clip(inputs, low, high) - low, scale) - ir.floor(0.5 - low * scale) + 0.5) * step


@op("FakeQuantWithMinMaxArgsGradient")
def fake_quant_gradient(
    gradients: Tensor, inputs: Tensor, *, min: float, max: float, num_bits: int, narrow_range: bool
) -> Tensor:
    """The gradients of the inputs that are within the range."""
    ir.same_shape(gradients.shape, inputs.shape, "the gradients and the inputs")
    low, high, _ = _nudged(*_fixed_range(min, max), num_bits, narrow_range)
    return ir.select((inputs >= low) & (inputs <= high), gradients, 0)


@op("FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel")
def fake_quant_with_vars(
    inputs: Tensor, min: Tensor, max: Tensor, *, num_bits: int, narrow_range: bool, context: Context
) -> Tensor:
    """Clip to a learned range, and round to its steps."""
    given_low, given_high, unset = _learned_range(inputs, min, max, context)
    low, high, step = _nudged(given_low, given_high, num_bits, narrow_range)
    rounded = ir.floor((clip(inputs, low, high) - low) / step - ir.floor(0.5 - low / step) + 0.5) * step
    return ir.select(unset, 0, rounded)


def _clip_gradients(gradients: Tensor, below: Tensor, above: Tensor, axes: list[int]) -> tuple[Tensor, ...]:
    """The gradients of a clip's input, and those of its two bounds, summed over `axes`."""
    ir.same_shape(gradients.shape, below.shape, "the gradients and the inputs")
    bounds = (ir.reduce("add", ir.select(side, gradients, 0), axes) for side in (below, above))
    return ir.select(below | above, 0, gradients), *bounds


@op("FakeQuantWithMinMaxVarsGradient", "FakeQuantWithMinMaxVarsPerChannelGradient")
def fake_quant_with_vars_gradient(
    gradients: Tensor, inputs: Tensor, min: Tensor, max: Tensor, *, num_bits: int, narrow_range: bool, context: Context
) -> tuple[Tensor, ...]:
    """The gradients of the inputs and of the two ends of the range."""
    given_low, given_high, unset = _learned_range(inputs, min, max, context)
    low, high, _ = _nudged(given_low, given_high, num_bits, narrow_range)
    return _clip_gradients(
        gradients, (inputs < low) & ~unset, (inputs > high) & ~unset, [*range(inputs.rank - min.rank)]
    )


def _other_axes(x: Tensor, axis: int) -> list[int]:
    return [other for other in range(x.rank) if other != axis]


@op("QuantizeAndDequantizeV2", "QuantizeAndDequantizeV4")
def quantize_and_dequantize(
    input: Tensor,
    input_min: Tensor,
    input_max: Tensor,
    *,
    signed_input: bool,
    num_bits: Dim,
    range_given: bool,
    round_mode: str = "HALF_TO_EVEN",
    narrow_range: bool = False,
    axis: int = -1,
) -> Tensor:
    """Round to steps that are symmetric about zero, over a given range or that of the input."""
    most = 61 if signed_input else 62
    ir.check((num_bits > 0) & (num_bits <= most), "num_bits must be from 1 to {}, but is {}", most, num_bits)
    if not range_given:
        input_min, input_max = (ir.reduce(end, input, _other_axes(input, axis)) for end in ("min", "max"))
    low, high = along(input_min, input, axis), along(input_max, input, axis)
    if range_given:
        ir.check(low <= high, "input_min cannot be above input_max")
    count = ir.constant(1, dtypes.int64) << (num_bits - signed_input)
    lowest, highest = (
        ir.cast((int(narrow_range) - count) * int(signed_input), input.dtype),
        ir.cast(count - 1, input.dtype),
    )
    from_low, from_high = scale_to_fit(lowest, low), scale_to_fit(highest, high)
    by_low = from_low < from_high
    step = ir.select(by_low, low / lowest, high / highest)
    if range_given:
        input = clip(input, ir.select(by_low, low, lowest * step), ir.select(by_low, highest * step, high))
    scaled = times(input, ir.minimum(from_low, from_high))
    return (ir.floor(scaled + 0.5) if round_mode == "HALF_UP" else ir.apply("rint", scaled)) * step


@op("QuantizeAndDequantize")
def first_quantize_and_dequantize(
    input: Tensor, *, signed_input: bool, num_bits: int, range_given: bool, input_min: float, input_max: float
) -> Tensor:
    """QuantizeAndDequantizeV2, with the range as attributes."""
    low, high = ir.constant(input_min, input.dtype), ir.constant(input_max, input.dtype)
    return quantize_and_dequantize(
        input, low, high, signed_input=signed_input, num_bits=num_bits, range_given=range_given
    )


@op("QuantizeAndDequantizeV3")
def quantize_and_dequantize_v3(
    input: Tensor,
    input_min: Tensor,
    input_max: Tensor,
    num_bits: Tensor,
    *,
    signed_input: bool,
    range_given: bool,
    narrow_range: bool,
    axis: int,
) -> Tensor:
    """QuantizeAndDequantizeV2, with the number of bits as an input."""
    require_rank(num_bits, 0, "num_bits")
    return quantize_and_dequantize(
        input,
        input_min,
        input_max,
        signed_input=signed_input,
        num_bits=num_bits.item(),
        range_given=range_given,
        narrow_range=narrow_range,
        axis=axis,
    )


@op("QuantizeAndDequantizeV4Grad")
def quantize_and_dequantize_gradient(
    gradients: Tensor, input: Tensor, input_min: Tensor, input_max: Tensor, *, axis: int
) -> tuple[Tensor, ...]:
    """The gradients of the inputs that are within the range. The range itself gets zeros."""
    ir.same_shape(gradients.shape, input.shape, "the gradients and the input")
    inside = (input >= along(input_min, input, axis)) & (input <= along(input_max, input, axis))
    return ir.select(inside, gradients, 0), *(ir.zeros(bound.shape, input.dtype) for bound in (input_min, input_max))
