"""Convolutions of any rank and their gradients, each as one contraction of windows.

A depthwise convolution is a grouped one with a group for each channel, so the two share everything but the product.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from eddyflow import ir
from eddyflow.ir import Dim, Shape, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.nn.layout import channels_last, in_format, per_axis
from eddyflow.ops.nn.sliding import Sliding, piecewise
from eddyflow.ops.registry import Context, op


@dataclass(frozen=True)
class Convolution:
    """The fit of an input `[N, *spatial, groups * inputs]` and a filter `[*sizes, inputs, groups * outputs]`."""

    sliding: Sliding
    batch: Dim
    groups: Dim
    inputs: Dim
    outputs: Dim
    data_format: str

    @staticmethod
    def of(shape: Sequence[Dim], filter: Sequence[Dim], data_format: str, **attrs: Any) -> Convolution:
        """From the shape of the input in `data_format`, that of the filter, and the arguments of `Sliding.of`."""
        message = "an input of shape {} does not fit a filter of shape {}: {}"
        ranks = len(shape) == len(filter) == len(attrs["strides"])
        ir.check(ranks, message, shape, filter, "both need an axis for each entry of strides")
        source = per_axis(ir.valid_shape(shape), len(shape), data_format, "the input")
        *sizes, inputs, outputs = ir.valid_shape(filter)
        ir.check((inputs > 0) & (source[-1] > 0), message, shape, filter, "there are no channels")
        groups = source[-1] // inputs
        divides = dims.equal(source[-1] % inputs, 0) & dims.equal(outputs % dims.maximum(groups, 1), 0)
        ir.check(divides, message, shape, filter, "the channels do not divide into groups")
        sliding = Sliding.of(source, sizes, data_format=data_format, **attrs)
        return Convolution(sliding, source[0], groups, inputs, outputs // groups, data_format)

    def forward(self, input: Tensor, filter: Tensor) -> Tensor:
        """The output."""
        windows = self.sliding.windows(channels_last(input, self.data_format))
        return in_format(piecewise(lambda part: self._multiply(part, filter), windows), self.data_format)

    def input_gradient(self, filter: Tensor, gradient: Tensor) -> Tensor:
        """The gradient of the input."""
        rank, steps = self.sliding.rank, tuple(axis.step for axis in self.sliding.axes)
        phases = self.sliding.phases(_split(filter, self.groups, self.outputs))
        # As a filter from outputs to blocks of inputs: [*depths, outputs, groups, *steps, inputs].
        back = ir.transpose(phases, [*range(rank), -1, -2, *range(rank, 2 * rank + 1)])

        def blocks(windows: Tensor) -> Tensor:
            product = _grouped_product(_split(windows, self.groups, self.outputs), back, rank)
            shape = (*windows.shape[: rank + 1], *steps, self.groups * self.inputs)
            return ir.reshape(ir.move_axis(product, rank + 1, -2), shape)

        covering = self.sliding.covering(self._output_like(gradient))
        return in_format(self.sliding.interleave(piecewise(blocks, covering)), self.data_format)

    def filter_gradient(self, input: Tensor, gradient: Tensor) -> Tensor:
        """The gradient of the filter."""
        rank = self.sliding.rank
        windows, gradient = self.sliding.windows(channels_last(input, self.data_format)), self._output_like(gradient)
        places, taps = range(rank + 1), self.sliding.taps
        if self.groups == 1:
            return ir.contract(ir.transpose(windows, [*taps, -1, *places]), gradient, depth=rank + 1)
        windows, gradient = _split(windows, self.groups, self.inputs), _split(gradient, self.groups, self.outputs)
        if self.inputs == 1:
            spread = gradient[(*[slice(None)] * (rank + 1), *[None] * rank)]
            grouped = ir.cast(ir.reduce("add", widened(windows) * widened(spread), places), input.dtype)
        else:
            rows = ir.transpose(windows, [-2, *taps, -1, *places])
            grouped = ir.move_axis(ir.contract(rows, ir.move_axis(gradient, -2, 0), batch=1, depth=rank + 1), 0, -2)
        return ir.reshape(grouped, (*grouped.shape[:rank], self.inputs, self.groups * self.outputs))

    def _multiply(self, windows: Tensor, filter: Tensor) -> Tensor:
        rank = self.sliding.rank
        if self.groups == 1:
            return ir.contract(windows, filter, depth=rank + 1)
        windows, filter = _split(windows, self.groups, self.inputs), _split(filter, self.groups, self.outputs)
        product = _grouped_product(windows, filter, rank)
        return ir.reshape(product, (*product.shape[:-2], self.groups * self.outputs))

    def _output_like(self, gradient: Tensor) -> Tensor:
        require_rank(gradient, self.sliding.rank + 2, "out_backprop")
        gradient = channels_last(gradient, self.data_format)
        return self.sliding.output_like(gradient, self.batch, self.groups * self.outputs)


def _split(x: Tensor, groups: Dim, each: Dim) -> Tensor:
    return ir.reshape(x, (*x.shape[:-1], groups, each))


def _grouped_product(windows: Tensor, filter: Tensor, rank: int) -> Tensor:
    """`[N, *places, *taps, G, I]` times `[*taps, I, G, *O]`, summed over the taps and I: `[N, *places, G, *O]`."""
    places, (groups, inputs) = windows.shape[: rank + 1], windows.shape[-2:]
    shape = (*places, *filter.shape[rank + 1 :])
    if groups == 1:
        product = ir.contract(windows[..., 0, :], filter[(*[slice(None)] * (rank + 1), 0)], depth=rank + 1)
        return ir.reshape(product, shape)
    if inputs != 1:
        product = ir.contract(ir.move_axis(windows, -2, 0), ir.move_axis(filter, rank + 1, 0), 1, rank + 1)
        return ir.move_axis(product, 0, rank + 1)
    # Depthwise: there is nothing for a matrix product to reuse. The groups go last, where they are contiguous.
    spread = tuple(dim for dim in filter.shape[rank + 2 :] if dim != 1)
    weights = ir.move_axis(ir.reshape(filter, (*filter.shape[:rank], groups, *spread)), rank, -1)
    values = ir.reshape(windows, (*windows.shape[:-2], *[1] * len(spread), groups))
    total = ir.reduce("add", widened(values) * widened(weights), range(rank + 1, 2 * rank + 1))
    return ir.reshape(ir.move_axis(ir.cast(total, windows.dtype), -1, rank + 1), shape)


def _is_depthwise(context: Context) -> bool:
    return "Depthwise" in context.node.op


def _grouped_shape(context: Context, input: Sequence[Dim], filter: Sequence[Dim], data_format: str) -> Shape:
    """The shape of the filter. A depthwise one, `[H, W, C, M]`, has the elements of a grouped `[H, W, 1, C * M]`."""
    if not _is_depthwise(context):
        return tuple(filter)
    message = "an input of shape {} does not fit a depthwise filter of shape {}"
    ir.check(len(input) == len(filter) == 4, message, input, filter)
    channels = ir.same_dim(per_axis(input, 4, data_format, "the input")[-1], filter[2], message, input, filter)
    return (*filter[:2], 1, channels * filter[3])


@op("Conv2D", "Conv3D", "DepthwiseConv2dNative", ignores="use_cudnn_on_gpu")
def convolve(
    input: Tensor,
    filter: Tensor,
    *,
    strides: list[int],
    padding: str,
    dilations: list[int],
    explicit_paddings: Sequence[int] = (),
    data_format: str = "NHWC",
    context: Context,
) -> Tensor:
    """Correlate the input with a bank of filters."""
    shape = _grouped_shape(context, input.shape, filter.shape, data_format)
    attrs = {"strides": strides, "padding": padding, "dilations": dilations, "explicit_paddings": explicit_paddings}
    return Convolution.of(input.shape, shape, data_format, **attrs).forward(input, ir.reshape(filter, shape))


@op("Conv")
def conv(
    input: Tensor,
    filter: Tensor,
    *,
    strides: list[int],
    padding: str,
    dilations: list[int],
    explicit_paddings: list[int],
    data_format: str,
    batch_dims: int,
    groups: int,
) -> Tensor:
    """A convolution with any number of batch axes and of spatial axes."""
    ir.check(0 <= batch_dims <= input.rank - 2, "batch_dims is {} for an input of shape {}", batch_dims, input.shape)
    batch = input.shape[:batch_dims]
    x = ir.reshape(input, (dims.product(batch), *input.shape[batch_dims:]))
    attrs = {"strides": strides, "padding": padding, "explicit_paddings": explicit_paddings}
    convolution = Convolution.of(x.shape, filter.shape, data_format, dilations=dilations or None, **attrs)
    agrees = dims.equal(convolution.groups, groups) | (groups == 1)
    ir.check(agrees, "groups is {}, but the channels make {}", groups, convolution.groups)
    y = convolution.forward(x, filter)
    return ir.reshape(y, (*batch, *y.shape[1:]))


def _sizes(given: Tensor, what: str) -> Shape:
    """A shape that an op is given as a vector, or in some versions by a tensor that has it."""
    if given.rank > 3:
        return given.shape
    require_rank(given, 1, what)
    return tuple(given.dims())


@op("Conv2DBackpropInput", "Conv2DBackpropInputV2", ignores="use_cudnn_on_gpu")
@op("Conv3DBackpropInput", "Conv3DBackpropInputV2", "DepthwiseConv2dNativeBackpropInput")
def convolution_input_gradient(
    input_sizes: Tensor,
    filter: Tensor,
    out_backprop: Tensor,
    *,
    strides: list[int],
    padding: str,
    dilations: list[int],
    explicit_paddings: Sequence[int] = (),
    data_format: str = "NHWC",
    context: Context,
) -> Tensor:
    """The gradient of a convolution's input, which is also the transposed convolution."""
    source = _sizes(input_sizes, "input_sizes")
    if len(source) == 2 and filter.rank == out_backprop.rank == 4:
        batch, channels = out_backprop.shape[0], filter.shape[2]
        source = (batch, channels, *source) if data_format == "NCHW" else (batch, *source, channels)
    shape = _grouped_shape(context, source, filter.shape, data_format)
    if 0 in source or 0 in shape:
        return ir.zeros(source, filter.dtype)
    attrs = {"strides": strides, "padding": padding, "dilations": dilations, "explicit_paddings": explicit_paddings}
    return Convolution.of(source, shape, data_format, **attrs).input_gradient(ir.reshape(filter, shape), out_backprop)


@op("Conv2DBackpropFilter", "Conv2DBackpropFilterV2", ignores="use_cudnn_on_gpu")
@op("Conv3DBackpropFilter", "Conv3DBackpropFilterV2", "DepthwiseConv2dNativeBackpropFilter")
def convolution_filter_gradient(
    input: Tensor,
    filter_sizes: Tensor,
    out_backprop: Tensor,
    *,
    strides: list[int],
    padding: str,
    dilations: list[int],
    explicit_paddings: Sequence[int] = (),
    data_format: str = "NHWC",
    context: Context,
) -> Tensor:
    """The gradient of a convolution's filter."""
    sizes = _sizes(filter_sizes, "filter_sizes")
    shape = _grouped_shape(context, input.shape, sizes, data_format)
    if 0 in shape:
        return ir.zeros(sizes, input.dtype)
    attrs = {"strides": strides, "padding": padding, "dilations": dilations, "explicit_paddings": explicit_paddings}
    gradient = Convolution.of(input.shape, shape, data_format, **attrs).filter_gradient(input, out_backprop)
    return ir.reshape(gradient, sizes)
