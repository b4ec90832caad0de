"""The ops that TensorFlow's graph optimisers write, as the ops that they were made from."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from eddyflow import errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.array.padding import mirror_pad
from eddyflow.ops.image.resizing import resize_bilinear
from eddyflow.ops.math.products import mat_mul
from eddyflow.ops.nn.activations import bias_add, elu, leaky_relu, relu, relu6, softplus
from eddyflow.ops.nn.convolution import Convolution, convolve
from eddyflow.ops.nn.layout import channels_last, in_format
from eddyflow.ops.nn.normalization import fused_batch_norm, normalize
from eddyflow.ops.registry import Context, op

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "Identity": lambda x: x,
    "Relu": relu,
    "Relu6": relu6,
    "Elu": elu,
    "Tanh": ir.tanh,
    "Sigmoid": ir.sigmoid,
    "GeluExact": lambda x: x * 0.5 * (1 + ir.apply("erf", x * math.sqrt(0.5))),
    "GeluApproximate": lambda x: x * 0.5 * (1 + ir.tanh((x + x * x * x * 0.044715) * math.sqrt(2 / math.pi))),
    "_MklSwish": lambda x: x * ir.sigmoid(x),
    "_MklFusedMish": lambda x: x * ir.tanh(softplus(x)),
    "_FusedHardSwish": lambda x: x * relu6(x + 3) * (1 / 6),
}
_ARGUMENTS = {"BiasAdd": 1, "Add": 1, "FusedBatchNorm": 4}


def _finish(
    x: Tensor,
    steps: Sequence[str],
    args: Sequence[Tensor],
    epsilon: float = 0,
    alpha: float = 0,
    data_format: str = "NHWC",
) -> Tensor:
    """Apply the fused `steps`, each of which takes its operands from the front of `args`."""
    if unknown := set(steps) - {*_ACTIVATIONS, *_ARGUMENTS, "LeakyRelu"}:
        raise errors.UnimplementedError(f"the fused ops {sorted(unknown)} are not supported")
    needed = sum(_ARGUMENTS.get(step, 0) for step in steps)
    ir.check(needed == len(args), "the fused ops {} take {} arguments, but got {}", steps, needed, len(args))
    rest = iter(args)
    for step in steps:
        if step == "BiasAdd":
            x = bias_add(x, next(rest), data_format=data_format)
        elif step == "Add":
            x = x + next(rest)
        elif step == "FusedBatchNorm":
            scale, offset, mean, variance = (ir.cast(next(rest), x.dtype) for _ in range(4))
            x = in_format(normalize(channels_last(x, data_format), scale, offset, mean, variance, epsilon), data_format)
        else:
            x = leaky_relu(x, alpha=alpha) if step == "LeakyRelu" else _ACTIVATIONS[step](x)
    return x


@op("_FusedMatMul")
def fused_mat_mul(
    a: Tensor,
    b: Tensor,
    args: list[Tensor],
    *,
    transpose_a: bool,
    transpose_b: bool,
    fused_ops: list[str],
    epsilon: float,
    leakyrelu_alpha: float,
) -> Tensor:
    """A matrix product, then `fused_ops`."""
    product = mat_mul(a, b, transpose_a=transpose_a, transpose_b=transpose_b)
    return _finish(product, fused_ops, args, epsilon, leakyrelu_alpha)


@op("_FusedConv2D", "_FusedDepthwiseConv2dNative", ignores="use_cudnn_on_gpu num_args")
def fused_convolution(
    input: Tensor,
    filter: Tensor,
    args: list[Tensor],
    host_args: Sequence[Tensor] = (),
    *,
    strides: list[int],
    padding: str,
    dilations: list[int],
    explicit_paddings: Sequence[int] = (),
    data_format: str,
    fused_ops: list[str],
    epsilon: float,
    leakyrelu_alpha: float,
    context: Context,
) -> Tensor:
    """A convolution, then `fused_ops`."""
    if host_args:
        raise errors.UnimplementedError("host_args are for GPU kernels, and are not supported")
    output = convolve(
        input,
        filter,
        strides=strides,
        padding=padding,
        dilations=dilations,
        explicit_paddings=explicit_paddings,
        data_format=data_format,
        context=context,
    )
    return _finish(output, fused_ops, args, epsilon, leakyrelu_alpha, data_format)


@op("_FusedBatchNormEx")
def fused_batch_norm_ex(
    x: Tensor,
    scale: Tensor,
    offset: Tensor,
    mean: Tensor,
    variance: Tensor,
    side_input: list[Tensor],
    *,
    epsilon: float,
    exponential_avg_factor: float,
    activation_mode: str,
    data_format: str,
    is_training: bool,
) -> tuple[Tensor, ...]:
    """Batch normalisation, plus the side inputs, then an activation."""
    y, *statistics = fused_batch_norm(
        *(x, scale, offset, mean, variance),
        epsilon=epsilon,
        exponential_avg_factor=exponential_avg_factor,
        data_format=data_format,
        is_training=is_training,
    )
    return _finish(y, [*["Add"] * len(side_input), activation_mode], side_input), *statistics


@op("FusedPadConv2D")
def pad_and_convolve(
    input: Tensor, paddings: Tensor, filter: Tensor, *, mode: str, strides: list[int], padding: str
) -> Tensor:
    """MirrorPad, then a convolution."""
    padded = mirror_pad(input, paddings, mode=mode)
    return Convolution.of(padded.shape, filter.shape, "NHWC", strides=strides, padding=padding).forward(padded, filter)


@op("FusedResizeAndPadConv2D")
def resize_pad_and_convolve(
    input: Tensor,
    size: Tensor,
    paddings: Tensor,
    filter: Tensor,
    *,
    resize_align_corners: bool,
    mode: str,
    strides: list[int],
    padding: str,
) -> Tensor:
    """A bilinear resize, MirrorPad, then a convolution."""
    resized = resize_bilinear(input, size, align_corners=resize_align_corners, half_pixel_centers=False)
    return pad_and_convolve(
        ir.cast(resized, input.dtype), paddings, filter, mode=mode, strides=strides, padding=padding
    )
