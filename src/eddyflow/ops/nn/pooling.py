"""Pools, greyscale dilation, and their gradients."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Shape, Tensor, dims, scalars
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.nn.layout import channels_last, flat, in_format, per_axis
from eddyflow.ops.nn.sliding import Sliding
from eddyflow.ops.registry import op


def _pool(
    shape: Sequence[ir.Dim],
    ksize: list[int],
    strides: list[int],
    padding: str,
    data_format: str,
    explicit: Sequence[int] = (),
) -> Sliding:
    """The windows of a pool over an input of `shape`. Everything is in `data_format`."""
    source = per_axis(shape, len(ksize), data_format, "the shape of the input")
    sizes = per_axis(ksize, len(ksize), data_format, "ksize")
    if sizes[0] != 1 or sizes[-1] != 1:
        ir.check(min(sizes) > 0, "ksize must be positive, but is {}", ksize)
        raise errors.UnimplementedError(f"this op pools only along spatial axes, but ksize is {ksize}")
    skips_channels = per_axis(strides, len(ksize), data_format, "strides")[-1] != 1
    ir.check(not skips_channels, "a spatial pool cannot stride over channels, but strides is {}", strides)
    sliding = Sliding.of(source, sizes[1:-1], strides, padding, data_format, explicit_paddings=explicit)
    narrow = dims.every(dims.maximum(axis.before, axis.after) < axis.size for axis in sliding.axes if explicit)
    ir.check(narrow, "paddings must be smaller than the window, but are {} for a ksize of {}", explicit, ksize)
    return sliding


def _window_sizes(sliding: Sliding, dtype: DType) -> Tensor:
    """How many elements of the input each window holds, in a shape that broadcasts to the output."""
    total = ir.constant(1, dtypes.int64)
    for position, axis in enumerate(sliding.axes):
        if axis.before == 0 and axis.after == 0:
            total = total * axis.size
            continue
        start = ir.iota(axis.count) * axis.step - axis.before
        inside = ir.minimum(start + axis.size, axis.length) - ir.maximum(start, 0)
        total = total * ir.reshape(inside, (axis.count, *[1] * (sliding.rank - position)))
    return ir.cast(total, dtype)


@op("AvgPool", "AvgPool3D")
def avg_pool(value: Tensor, *, ksize: list[int], strides: list[int], padding: str, data_format: str) -> Tensor:
    """The mean of each window. Padding does not count."""
    sliding = _pool(value.shape, ksize, strides, padding, data_format)
    total = ir.reduce("add", sliding.windows(widened(channels_last(value, data_format))), sliding.taps)
    return in_format(ir.cast(total / _window_sizes(sliding, total.dtype), value.dtype), data_format)


@op("AvgPoolGrad", "AvgPool3DGrad")
def avg_pool_grad(
    orig_input_shape: Tensor, grad: Tensor, *, ksize: list[int], strides: list[int], padding: str, data_format: str
) -> Tensor:
    """Each gradient shared evenly over its window."""
    require_rank(orig_input_shape, 1, "orig_input_shape")
    require_rank(grad, len(ksize), "the gradient")
    shape = ir.valid_shape(orig_input_shape.dims())
    sliding = _pool(shape, ksize, strides, padding, data_format)
    batch, *_, channels = per_axis(shape, len(ksize), data_format, "orig_input_shape")
    gradient = widened(sliding.output_like(channels_last(grad, data_format), batch, channels))
    shares = sliding.covering(gradient / _window_sizes(sliding, gradient.dtype))
    touches = sliding.phases(ir.full([*(axis.size for axis in sliding.axes), 1], True, dtypes.bool))
    blocks = ir.reduce("add", ir.select(touches, shares[(..., *[None] * sliding.rank, slice(None))], 0), sliding.taps)
    return in_format(ir.cast(sliding.interleave(blocks), grad.dtype), data_format)


@op("MaxPool", "MaxPool3D")
def max_pool(
    input: Tensor,
    *,
    ksize: list[int],
    strides: list[int],
    padding: str,
    data_format: str,
    explicit_paddings: Sequence[int] = (),
) -> Tensor:
    """The largest element of each window, or of each group of channels."""
    require_rank(input, len(ksize), "the input")
    x = channels_last(input, data_format)
    *others, group = per_axis(ksize, x.rank, data_format, "ksize")
    if group > 1 and set(others) == {1}:
        if ksize != strides:
            raise errors.UnimplementedError(f"a pool of channels needs strides of {ksize}, but got {strides}")
        whole = dims.equal(x.shape[-1] % group, 0)
        ir.check(whole, "{} channels are no multiple of {}", x.shape[-1], group, error=errors.UnimplementedError)
        grouped = ir.reshape(x, (*x.shape[:-1], x.shape[-1] // group, group))
        return in_format(ir.reduce("max", grouped, [-1]), data_format)
    sliding = _pool(input.shape, ksize, strides, padding, data_format, explicit_paddings)
    return in_format(ir.reduce("max", sliding.windows(x, dtypes.limits(x.dtype)[0]), sliding.taps), data_format)


@op("MaxPoolV2")
def max_pool_v2(input: Tensor, ksize: Tensor, strides: Tensor, *, padding: str, data_format: str) -> Tensor:
    """MaxPool, with the windows given as inputs."""
    require_rank(input, 4, "the input")
    return max_pool(input, ksize=ksize.ints(), strides=strides.ints(), padding=padding, data_format=data_format)


def positions(shape: Shape) -> Tensor:
    """The flat index of each element."""
    return ir.reshape(ir.iota(dims.product(shape)), shape)


def _lowest_windows(sliding: Sliding, x: Tensor) -> Tensor:
    return sliding.windows(x, scalars.identity("max", x.dtype))


def _winners(sliding: Sliding, shape: Shape, scores: Tensor) -> Tensor:
    """The flat index, in an input of `shape`, of the first element with the best score of each window."""
    image = (1, *shape[1:-1], 1)
    size = dims.product(image)
    nowhere = ir.as_tensor(size - 1, dtypes.int32)
    places = sliding.windows(ir.reshape(ir.iota(size, dtypes.int32), image), nowhere)
    beaten = scores < ir.reduce("max", scores, sliding.taps, keep_dims=True)
    place = ir.reduce("min", ir.select(beaten, nowhere, places), sliding.taps)
    images = positions((shape[0], *[1] * (len(shape) - 1)))
    return (images * size + ir.cast(place, dtypes.int64)) * shape[-1] + ir.iota(shape[-1])


def add_at(shape: Shape, places: Tensor, values: Tensor) -> Tensor:
    """Zeros of `shape`, with each of `values` added at its flat position."""
    ir.same_shape(values.shape, places.shape, "the gradient and the op's output")
    total = ir.scatter(ir.zeros([dims.product(shape)], values.dtype), flat(places), flat(values), "add")
    return ir.reshape(total, shape)


def _pool_winners(input: Tensor, output: Tensor, sliding: Sliding, data_format: str) -> tuple[Shape, Tensor]:
    """The shape of a max pool's input with channels last, and the flat index there of each output."""
    require_rank(output, input.rank, "orig_output")
    x = channels_last(input, data_format)
    sliding.output_like(channels_last(output, data_format), x.shape[0], x.shape[-1])
    return x.shape, _winners(sliding, x.shape, _lowest_windows(sliding, x))


@op("MaxPoolGrad", "MaxPool3DGrad")
def max_pool_grad(
    orig_input: Tensor,
    orig_output: Tensor,
    grad: Tensor,
    *,
    ksize: list[int],
    strides: list[int],
    padding: str,
    data_format: str,
    explicit_paddings: Sequence[int] = (),
) -> Tensor:
    """Each gradient sent to the first largest element of its window."""
    sliding = _pool(orig_input.shape, ksize, strides, padding, data_format, explicit_paddings)
    shape, winners = _pool_winners(orig_input, orig_output, sliding, data_format)
    return in_format(add_at(shape, winners, channels_last(grad, data_format)), data_format)


@op("MaxPoolGradV2")
def max_pool_grad_v2(
    orig_input: Tensor,
    orig_output: Tensor,
    grad: Tensor,
    ksize: Tensor,
    strides: Tensor,
    *,
    padding: str,
    data_format: str,
) -> Tensor:
    """MaxPoolGrad, with the windows given as inputs."""
    return max_pool_grad(
        orig_input,
        orig_output,
        grad,
        ksize=ksize.ints(),
        strides=strides.ints(),
        padding=padding,
        data_format=data_format,
    )


@op("MaxPoolGradGrad", "MaxPool3DGradGrad")
def max_pool_grad_grad(
    orig_input: Tensor,
    orig_output: Tensor,
    grad: Tensor,
    *,
    ksize: list[int],
    strides: list[int],
    padding: str,
    data_format: str,
) -> Tensor:
    """The element of `grad` at the first largest element of each window."""
    ir.same_shape(grad.shape, orig_input.shape, "the gradient and the pool's input")
    sliding = _pool(orig_input.shape, ksize, strides, padding, data_format)
    _, winners = _pool_winners(orig_input, orig_output, sliding, data_format)
    return in_format(ir.gather(flat(channels_last(grad, data_format)), winners), data_format)


@op("MaxPoolGradGradV2")
def max_pool_grad_grad_v2(
    orig_input: Tensor,
    orig_output: Tensor,
    grad: Tensor,
    ksize: Tensor,
    strides: Tensor,
    *,
    padding: str,
    data_format: str,
) -> Tensor:
    """MaxPoolGradGrad, with the windows given as inputs."""
    return max_pool_grad_grad(
        orig_input,
        orig_output,
        grad,
        ksize=ksize.ints(),
        strides=strides.ints(),
        padding=padding,
        data_format=data_format,
    )


def _image_starts(shape: Shape, include_batch_in_index: bool) -> Tensor:
    """What an argmax lacks of a flat index."""
    return positions((shape[0], 1, 1, 1)) * (0 if include_batch_in_index else dims.product(shape[1:]))


@op("MaxPoolWithArgmax")
def max_pool_with_argmax(
    input: Tensor, *, ksize: list[int], strides: list[int], padding: str, include_batch_in_index: bool, Targmax: DType
) -> tuple[Tensor, Tensor]:
    """The largest element of each window, and its flat index. As in TensorFlow, channels are never pooled."""
    sliding = _pool(input.shape, [*ksize[:-1], 1], [*strides[:-1], 1], padding, "NHWC")
    windows = _lowest_windows(sliding, input)
    argmax = _winners(sliding, input.shape, windows) - _image_starts(input.shape, include_batch_in_index)
    return ir.reduce("max", windows, sliding.taps), ir.cast(argmax, Targmax)


def _flat_argmax(input: Tensor, argmax: Tensor, sliding: Sliding, include_batch_in_index: bool) -> Tensor:
    argmax = sliding.output_like(ir.cast(argmax, dtypes.int64), input.shape[0], input.shape[-1])
    return argmax + _image_starts(input.shape, include_batch_in_index)


@op("MaxPoolGradWithArgmax")
def max_pool_grad_with_argmax(
    input: Tensor,
    grad: Tensor,
    argmax: Tensor,
    *,
    ksize: list[int],
    strides: list[int],
    padding: str,
    include_batch_in_index: bool,
) -> Tensor:
    """Each gradient sent to the element that `argmax` names."""
    sliding = _pool(input.shape, ksize, strides, padding, "NHWC")
    return add_at(input.shape, _flat_argmax(input, argmax, sliding, include_batch_in_index), grad)


@op("MaxPoolGradGradWithArgmax")
def max_pool_grad_grad_with_argmax(
    input: Tensor,
    grad: Tensor,
    argmax: Tensor,
    *,
    ksize: list[int],
    strides: list[int],
    padding: str,
    include_batch_in_index: bool,
) -> Tensor:
    """The elements of `grad` that `argmax` names."""
    ir.same_shape(grad.shape, input.shape, "the gradient and the pool's input")
    sliding = _pool(input.shape, ksize, strides, padding, "NHWC")
    return ir.gather(flat(grad), _flat_argmax(input, argmax, sliding, include_batch_in_index))


def _dilation(
    input: Tensor, filter: Tensor, strides: list[int], rates: list[int], padding: str
) -> tuple[Sliding, Tensor]:
    """The windows of a dilation, and their sums with the filter, in which padding has the lowest value."""
    require_rank(input, 4, "the input")
    require_rank(filter, 3, "the filter")
    ir.same_shape(input.shape[-1:], filter.shape[-1:], "the channels of the input and of the filter")
    sliding = Sliding.of(input.shape, filter.shape[:2], strides, padding, dilations=rates)
    inside = sliding.windows(ir.full((1, *input.shape[1:3], 1), True, dtypes.bool))
    return sliding, ir.select(inside, sliding.windows(input) + filter, dtypes.limits(input.dtype)[0])


@op("Dilation2D")
def dilation(input: Tensor, filter: Tensor, *, strides: list[int], rates: list[int], padding: str) -> Tensor:
    """The largest sum of an element and the filter in each window."""
    sliding, sums = _dilation(input, filter, strides, rates, padding)
    return ir.reduce("max", sums, sliding.taps)


@op("Dilation2DBackpropInput")
def dilation_input_gradient(
    input: Tensor, filter: Tensor, out_backprop: Tensor, *, strides: list[int], rates: list[int], padding: str
) -> Tensor:
    """Each gradient sent to the element with the largest sum."""
    sliding, sums = _dilation(input, filter, strides, rates, padding)
    return add_at(input.shape, _winners(sliding, input.shape, sums), out_backprop)


@op("Dilation2DBackpropFilter")
def dilation_filter_gradient(
    input: Tensor, filter: Tensor, out_backprop: Tensor, *, strides: list[int], rates: list[int], padding: str
) -> Tensor:
    """Each gradient sent to the tap with the largest sum."""
    sliding, sums = _dilation(input, filter, strides, rates, padding)
    beaten = sums < ir.reduce("max", sums, sliding.taps, keep_dims=True)
    winners = ir.reduce("min", ir.select(beaten, filter.size, positions(filter.shape)), sliding.taps)
    return add_at(filter.shape, winners, out_backprop)
