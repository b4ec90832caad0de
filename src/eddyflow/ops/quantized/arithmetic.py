"""Layers over codes. Each gives its codes and the two ends of their range."""

from __future__ import annotations

import functools

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.array.shapes import reshape
from eddyflow.ops.math.products import mat_mul
from eddyflow.ops.nn.activations import bias_add
from eddyflow.ops.nn.convolution import Convolution
from eddyflow.ops.nn.pooling import avg_pool, max_pool
from eddyflow.ops.quantized.ranges import Range, clip, code_limits, double
from eddyflow.ops.registry import op

Quantized = tuple[Tensor, Tensor, Tensor]


def _centered(codes: Tensor, range_: Range) -> Tensor:
    """Codes counted from that of zero. They are float64, which sums their products exactly and has a fast product."""
    return double(codes) - range_.unclipped_code(0)


def _product(values: Tensor, a: Range, b: Range, dtype: DType) -> Quantized:
    step, (lowest, highest) = a.step * b.step, code_limits(dtype)
    return ir.cast(ir.cast(values, dtypes.int64), dtype), step * lowest, step * highest


@op("QuantizedMatMul", ignores="Tactivation")
def quantized_mat_mul(
    a: Tensor,
    b: Tensor,
    min_a: Tensor,
    max_a: Tensor,
    min_b: Tensor,
    max_b: Tensor,
    *,
    Toutput: DType,
    transpose_a: bool,
    transpose_b: bool,
) -> Quantized:
    """The product of two matrices."""
    left, right = Range.of(a, min_a, max_a), Range.of(b, min_b, max_b)
    ir.check((left.high > left.low) & (right.high > right.low), "each maximum must be above its minimum")
    values = mat_mul(_centered(a, left), _centered(b, right), transpose_a=transpose_a, transpose_b=transpose_b)
    return _product(values, left, right, Toutput)


@op("QuantizedConv2D")
def quantized_conv(
    input: Tensor,
    filter: Tensor,
    min_input: Tensor,
    max_input: Tensor,
    min_filter: Tensor,
    max_filter: Tensor,
    *,
    out_type: DType,
    strides: list[int],
    padding: str,
    dilations: list[int],
) -> Quantized:
    """A convolution."""
    left, right = Range.of(input, min_input, max_input), Range.of(filter, min_filter, max_filter)
    convolution = Convolution.of(
        input.shape, filter.shape, "NHWC", strides=strides, padding=padding, dilations=dilations
    )
    return _product(convolution.forward(_centered(input, left), _centered(filter, right)), left, right, out_type)


@op("QuantizedMul")
def quantized_mul(
    x: Tensor, y: Tensor, min_x: Tensor, max_x: Tensor, min_y: Tensor, max_y: Tensor, *, Toutput: DType
) -> Quantized:
    """The product of elements, which broadcast."""
    left, right = Range.of(x, min_x, max_x), Range.of(y, min_y, max_y)
    return _product(_centered(x, left) * _centered(y, right), left, right, Toutput)


def _sum_range(a: Range, b: Range, headroom_bits: int, dtype: DType) -> Range:
    reach = functools.reduce(ir.maximum, (a.high, -a.low, b.high, -b.low)) * 2**headroom_bits
    return Range(dtype, -reach, reach)


@op("QuantizedBiasAdd")
def quantized_bias_add(
    input: Tensor,
    bias: Tensor,
    min_input: Tensor,
    max_input: Tensor,
    min_bias: Tensor,
    max_bias: Tensor,
    *,
    out_type: DType,
) -> Quantized:
    """One number added to each channel."""
    left, right = Range.of(input, min_input, max_input), Range.of(bias, min_bias, max_bias)
    total = _sum_range(left, right, 17, out_type)
    codes = bias_add(total.encode(left.decode(input)), total.encode(right.decode(bias)) + total.exact_code(0))
    return codes, total.low, total.high


@op("QuantizedAdd")
def quantized_add(
    x: Tensor, y: Tensor, min_x: Tensor, max_x: Tensor, min_y: Tensor, max_y: Tensor, *, Toutput: DType
) -> Quantized:
    """The sum of elements, which broadcast."""
    left, right = Range.of(x, min_x, max_x), Range.of(y, min_y, max_y)
    total = _sum_range(left, right, 14, Toutput)

    def widen(codes: Tensor, source: Range) -> Tensor:
        if codes.size == 1 and (codes is y or y.size != 1):
            return double(total.exact_code(source.exact_value(codes)))
        zero, one = (total.unclipped_code(source.exact_value(ir.constant(code, codes.dtype))) for code in (0, 1))
        return zero + double(codes) * (one - zero)

    return ir.cast(clip(widen(x, left) + widen(y, right), *code_limits(Toutput)), Toutput), total.low, total.high


@op("QuantizedReluX")
def quantized_relu_x(
    features: Tensor, max_value: Tensor | float | None, min_features: Tensor, max_features: Tensor, *, out_type: DType
) -> Quantized:
    """Codes clipped to those of zero and of `max_value`."""
    range_ = Range.of(features, min_features, max_features)
    codes = ir.maximum(features, range_.exact_code(0))
    codes = codes if max_value is None else ir.minimum(codes, range_.exact_code(max_value))
    return ir.cast(codes, out_type), range_.low, range_.high


@op("QuantizedRelu")
def quantized_relu(features: Tensor, min_features: Tensor, max_features: Tensor, *, out_type: DType) -> Quantized:
    """The code of zero in place of lower ones."""
    return quantized_relu_x(features, None, min_features, max_features, out_type=out_type)


@op("QuantizedRelu6")
def quantized_relu6(features: Tensor, min_features: Tensor, max_features: Tensor, *, out_type: DType) -> Quantized:
    """Codes clipped to those of 0 and 6."""
    return quantized_relu_x(features, 6, min_features, max_features, out_type=out_type)


def _in_same_range(codes: Tensor, low: Tensor, high: Tensor) -> Quantized:
    return codes, ir.reshape(low, ()), ir.reshape(high, ())


@op("QuantizedMaxPool")
def quantized_max_pool(
    input: Tensor, min_input: Tensor, max_input: Tensor, *, ksize: list[int], strides: list[int], padding: str
) -> Quantized:
    """The largest code of each window."""
    codes = max_pool(input, ksize=ksize, strides=strides, padding=padding, data_format="NHWC")
    return _in_same_range(codes, min_input, max_input)


@op("QuantizedAvgPool")
def quantized_avg_pool(
    input: Tensor, min_input: Tensor, max_input: Tensor, *, ksize: list[int], strides: list[int], padding: str
) -> Quantized:
    """The mean code of each window, rounded to even."""
    means = avg_pool(double(input), ksize=ksize, strides=strides, padding=padding, data_format="NHWC")
    return _in_same_range(ir.cast(ir.apply("rint", means), input.dtype), min_input, max_input)


@op("QuantizedReshape")
def quantized_reshape(tensor: Tensor, shape: Tensor, input_min: Tensor, input_max: Tensor) -> Quantized:
    """The same codes in another shape."""
    return _in_same_range(reshape(tensor, shape), input_min, input_max)


@op("QuantizedConcat")
def quantized_concat(
    concat_dim: Tensor, values: list[Tensor], input_mins: list[Tensor], input_maxes: list[Tensor]
) -> Quantized:
    """Tensors joined along an axis, in a range that covers all of theirs."""
    require_rank(concat_dim, 0, "concat_dim")
    ranges = [*map(Range.of, values, input_mins, input_maxes)]
    low = ir.minimum(functools.reduce(ir.minimum, (each.low for each in ranges)), 0)
    high = functools.reduce(ir.maximum, (each.high for each in ranges))
    if not values[0].dtype.is_unsigned:
        high = ir.maximum(-low, ir.absolute(high))
        low = -high
    total = Range(values[0].dtype, low, high)
    pieces = [
        ir.select(ir.equal(own.low, low) & ir.equal(own.high, high), codes, total.encode(own.decode(codes)))
        for codes, own in zip(values, ranges, strict=True)
    ]
    return ir.concat(pieces, concat_dim.ints()[0]), low, high
