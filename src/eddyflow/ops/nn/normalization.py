"""Batch normalisation and local response normalisation."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.nn.layout import channels_last, in_format
from eddyflow.ops.registry import op


def _per_channel(x: Tensor, **vectors: Tensor) -> list[Tensor]:
    """The vectors, checked to have a value for each channel of `x`, and in its dtype."""
    for name, vector in vectors.items():
        ir.same_shape(vector.shape, x.shape[-1:], f"{name} and the channels of the input")
    return [ir.cast(ir.assume_shape(vector, x.shape[-1:]), x.dtype) for vector in vectors.values()]


def _features(x: Tensor, data_format: str) -> Tensor:
    ir.check(x.rank in (4, 5), "the input must have 4 or 5 axes, but has shape {}", x.shape)
    return widened(channels_last(x, data_format))


def _channel_sums(x: Tensor) -> Tensor:
    return ir.reduce("add", x, range(x.rank - 1))


def normalize(x: Tensor, scale: Tensor, offset: Tensor, mean: Tensor, variance: Tensor, epsilon: float) -> Tensor:
    """Normalise the last axis by known statistics, in one multiply-add that can fold into what comes before."""
    scale, offset, mean, variance = _per_channel(x, scale=scale, offset=offset, mean=mean, variance=variance)
    factor = scale / ir.sqrt(variance + epsilon)
    return x * factor + (offset - mean * factor)


@op("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
def fused_batch_norm(
    x: Tensor,
    scale: Tensor,
    offset: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float,
    exponential_avg_factor: float,
    data_format: str,
    is_training: bool,
) -> tuple[Tensor, ...]:
    """The normalised input, the running mean and variance, and the mean and variance that the gradient needs."""
    values, unused = _features(x, data_format), ir.zeros((), scale.dtype)
    if not is_training:
        y = normalize(values, scale, offset, mean, variance, epsilon)
        return in_format(ir.cast(y, x.dtype), data_format), mean, variance, mean, variance, unused

    factor, shift = _per_channel(values, scale=scale, offset=offset)
    count = dims.product(values.shape[:-1])
    batch_mean = _channel_sums(values) / count
    centered = values - batch_mean
    batch_variance = _channel_sums(centered * centered) / count
    y = centered * (factor / ir.sqrt(batch_variance + epsilon)) + shift
    running = [batch_mean, batch_variance * (ir.as_tensor(count, values.dtype) / dims.maximum(count - 1, 1))]
    if exponential_avg_factor != 1:
        pairs = zip(_per_channel(values, mean=mean, variance=variance), running, strict=True)
        running = [old * (1 - exponential_avg_factor) + new * exponential_avg_factor for old, new in pairs]
    statistics = (ir.cast(each, scale.dtype) for each in (*running, batch_mean, batch_variance))
    return in_format(ir.cast(y, x.dtype), data_format), *statistics, unused


@op("FusedBatchNormGrad", "FusedBatchNormGradV2", "FusedBatchNormGradV3")
def fused_batch_norm_grad(
    y_backprop: Tensor,
    x: Tensor,
    scale: Tensor,
    reserve_space_1: Tensor,
    reserve_space_2: Tensor,
    reserve_space_3: Tensor | None = None,
    *,
    epsilon: float,
    data_format: str,
    is_training: bool,
) -> tuple[Tensor, ...]:
    """The gradients of the input, the scale and the offset."""
    ir.same_shape(y_backprop.shape, x.shape, "the gradient and the input")
    values, gradient = _features(x, data_format), _features(ir.assume_shape(y_backprop, x.shape), data_format)
    scale, mean, variance = _per_channel(values, scale=scale, mean=reserve_space_1, variance=reserve_space_2)
    centered, inverse = values - mean, 1 / ir.sqrt(variance + epsilon)
    total, moment = _channel_sums(gradient), _channel_sums(gradient * centered)
    if is_training:
        count = dims.product(values.shape[:-1])
        gradient = gradient - total / count - centered * (moment * inverse * inverse / count)
    x_backprop = in_format(ir.cast(gradient * (scale * inverse), x.dtype), data_format)
    dtype = reserve_space_1.dtype
    unused = ir.zeros((0,), dtype)
    return x_backprop, ir.cast(moment * inverse, dtype), ir.cast(total, dtype), unused, unused


@op("BatchNormWithGlobalNormalization")
def global_batch_norm(
    t: Tensor,
    m: Tensor,
    v: Tensor,
    beta: Tensor,
    gamma: Tensor,
    *,
    variance_epsilon: float,
    scale_after_normalization: bool,
) -> Tensor:
    """The first batch normalisation, in which the scale is optional."""
    require_rank(t, 4, "the input")
    scale = gamma if scale_after_normalization else ir.full(m.shape, 1, t.dtype)
    return ir.cast(normalize(widened(t), scale, beta, m, v, variance_epsilon), t.dtype)


@op("BatchNormWithGlobalNormalizationGrad")
def global_batch_norm_grad(
    t: Tensor,
    m: Tensor,
    v: Tensor,
    gamma: Tensor,
    backprop: Tensor,
    *,
    variance_epsilon: float,
    scale_after_normalization: bool,
) -> tuple[Tensor, ...]:
    """The gradients of the input, the mean, the variance, the offset and the scale."""
    scale = gamma if scale_after_normalization else ir.full(m.shape, 1, t.dtype)
    dx, dg, db, *_ = fused_batch_norm_grad(
        backprop, t, scale, m, v, epsilon=variance_epsilon, data_format="NHWC", is_training=False
    )
    variance = v + variance_epsilon
    dm, dv = -db * scale / ir.sqrt(variance), dg * scale / variance * -0.5
    return dx, dm, dv, db, dg if scale_after_normalization else ir.zeros(dg.shape, t.dtype)


def _neighbour_sums(x: Tensor, radius: int) -> Tensor:
    """For each channel, the sum of those within `radius` of it."""
    require_rank(x, 4, "the input")
    ir.check(radius >= 0, "depth_radius cannot be negative, but is {}", radius)
    reach = dims.minimum(radius, x.shape[3])
    windows = ir.windows(ir.pad(x, [(0, 0)] * 3 + [(reach, reach)]), [3], [2 * reach + 1], [1], [1])
    return ir.assume_shape(ir.reduce("add", ir.move_axis(windows, 4, 3), [3]), x.shape)


def _inverse_power(x: Tensor, exponent: float) -> Tensor:
    if exponent in (0.5, 0.75):  # the usual ones, for which square roots are much cheaper
        root = ir.sqrt(x)
        return 1 / (root if exponent == 0.5 else root * ir.sqrt(root))
    return x**-exponent


@op("LRN")
def local_response_norm(input: Tensor, *, depth_radius: int, bias: float, alpha: float, beta: float) -> Tensor:
    """Each element divided by a power of the sum of squares of its neighbouring channels."""
    x = widened(input)
    return ir.cast(x * _inverse_power(_neighbour_sums(x * x, depth_radius) * alpha + bias, beta), input.dtype)


@op("LRNGrad")
def local_response_norm_grad(
    input_grads: Tensor,
    input_image: Tensor,
    output_image: Tensor,
    *,
    depth_radius: int,
    bias: float,
    alpha: float,
    beta: float,
) -> Tensor:
    """The gradient of LRN."""
    for other in (input_grads, output_image):
        ir.same_shape(other.shape, input_image.shape, "the input, the output and the gradient")
    x, y, gradient = (
        widened(ir.assume_shape(each, input_image.shape)) for each in (input_image, output_image, input_grads)
    )
    norm = _neighbour_sums(x * x, depth_radius) * alpha + bias
    through_norm = x * _neighbour_sums(gradient * y / norm, depth_radius) * (2 * alpha * beta)
    return ir.cast(gradient * _inverse_power(norm, beta) - through_norm, input_image.dtype)
