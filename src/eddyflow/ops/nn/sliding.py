"""The geometry that convolutions and pools share: windows over the spatial axes of `[N, *spatial, C]`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eddyflow import errors, ir
from eddyflow.ir import Dim, Operand, Shape, Tensor, dims
from eddyflow.ops.nn.layout import per_axis

EAGER_ELEMENTS = 2**23
"""NumPy copies out the windows that it computes with, so the interpreter takes about this many elements at a time."""


@dataclass(frozen=True)
class Axis:
    """Windows of `size` taps that are `rate` apart, one every `step`, along an axis padded `before` and `after`."""

    length: Dim
    size: Dim
    step: int
    rate: int
    before: Dim
    after: Dim
    count: Dim

    @staticmethod
    def of(length: Dim, size: Dim, step: int, rate: int, padding: str | tuple[int, int]) -> Axis:
        """The windows under SAME, VALID or explicit padding."""
        ir.check(step > 0 and rate > 0, "strides and dilations must be positive, but got {} and {}", step, rate)
        ir.check(size > 0, "a window cannot be empty, but has size {}", size)
        span = (size - 1) * rate + 1
        if padding == "SAME":
            count = dims.ceil_div(length, step)
            needed = dims.maximum(span - 1 - (length - 1) % step, 0)
            return Axis(length, size, step, rate, needed // 2, needed - needed // 2, count)
        before, after = (0, 0) if isinstance(padding, str) else padding
        room = length + before + after - span + step
        ir.check(room > -step, "a window that spans {} does not fit in an axis of {}", span, length)
        return Axis(length, size, step, rate, before, after, dims.maximum(room // step, 0))

    @property
    def depth(self) -> Dim:
        """The most windows that can touch one block of `step` elements."""
        return self.size if self.step == 1 else dims.ceil_div((self.size - 1) * self.rate + 1, self.step)

    @property
    def blocks(self) -> Dim:
        """How many blocks of `step` elements of the padded axis hold a part of the axis itself."""
        return dims.ceil_div(self.before % self.step + self.length, self.step)


@dataclass(frozen=True)
class Sliding:
    """Windows along each spatial axis."""

    axes: tuple[Axis, ...]

    @staticmethod
    def of(
        shape: Shape,
        sizes: Sequence[Dim],
        strides: Sequence[int],
        padding: str,
        data_format: str = "NHWC",
        dilations: Sequence[int] | None = None,
        explicit_paddings: Sequence[int] = (),
    ) -> Sliding:
        """From a shape with channels last, the spatial window sizes, and an op's attributes in `data_format`."""
        rank = len(shape)
        steps = per_axis(strides, rank, data_format, "strides")
        rates = per_axis([1] * rank if dilations is None else dilations, rank, data_format, "dilations")
        if {steps[0], steps[-1], rates[0], rates[-1]} != {1}:
            raise errors.UnimplementedError("strides and dilations must be 1 along the batch and the channels")
        paddings = _paddings(padding, explicit_paddings, rank, data_format)
        return Sliding(tuple(map(Axis.of, shape[1:-1], sizes, steps[1:-1], rates[1:-1], paddings)))

    @property
    def rank(self) -> int:
        """The number of spatial axes."""
        return len(self.axes)

    @property
    def counts(self) -> Shape:
        """The spatial shape of the output."""
        return tuple(axis.count for axis in self.axes)

    @property
    def taps(self) -> range:
        """The axes of `windows` that run within a window."""
        return range(self.rank + 1, 2 * self.rank + 1)

    def windows(self, x: Tensor, fill: Operand | None = None) -> Tensor:
        """`[N, *spatial, C]` as `[N, *counts, *sizes, C]`, padded with `fill` or zeros."""
        padded = ir.pad(x, [(0, 0), *((axis.before, axis.after) for axis in self.axes), (0, 0)], fill)
        return self._slide(padded, [(axis.count, axis.size, axis.step, axis.rate) for axis in self.axes])

    def output_like(self, gradient: Tensor, batch: Dim, channels: Dim) -> Tensor:
        """`gradient`, checked to have the shape of the output."""
        shape = (batch, *self.counts, channels)
        ir.same_shape(gradient.shape, shape, "the gradient and the op's output, with channels last,")
        return ir.assume_shape(gradient, shape)

    # The transpose of a strided convolution is a plain one that yields a block of `step` elements at each place:
    # `interleave(sum over depths of covering(gradient) * phases(filter))`. No zeros are put between the gradients.

    def covering(self, y: Tensor) -> Tensor:
        """`[N, *counts, C]` as `[N, *blocks, *depths, C]`: the outputs whose windows touch each block."""
        widths, windows = [], []
        for position, axis in enumerate(self.axes, 1):
            rate = axis.rate if axis.step == 1 else 1
            first, reach = axis.before // axis.step, (axis.depth - 1) * rate
            skipped = dims.clamp(first - reach, 0, axis.count)
            y = ir.narrow(y, position, skipped, axis.count - skipped)
            widths.append((dims.maximum(reach - first, 0), dims.maximum(first + axis.blocks - axis.count, 0)))
            windows.append((axis.blocks, axis.depth, 1, rate))
        return self._slide(ir.pad(y, [(0, 0), *widths, (0, 0)]), windows)

    def phases(self, filter: Tensor) -> Tensor:
        """`[*sizes, ...]` as `[*depths, *steps, ...]`: the tap, or zero, between an output and a place in a block."""
        for position, axis in reversed(list(enumerate(self.axes))):
            if axis.step > 1 and axis.rate > 1:
                spread = ir.zeros(_with(filter.shape, position, (axis.size - 1) * axis.rate + 1), filter.dtype)
                filter = ir.assign(spread, (*[slice(None)] * position, slice(None, None, axis.rate)), filter)
            missing = axis.depth * axis.step - filter.shape[position]
            filter = ir.pad(filter, [(0, missing * (k == position)) for k in range(filter.rank)])
            filter = ir.reshape(filter, _with(filter.shape, position, axis.depth, axis.step))
        split = 2 * self.rank
        order = [*range(0, split, 2), *range(1, split, 2), *range(split, filter.rank)]
        return ir.flip(ir.transpose(filter, order), range(self.rank))

    def interleave(self, blocks: Tensor) -> Tensor:
        """`[N, *blocks, *steps, C]` as `[N, *spatial, C]`."""
        order = [0, *(k + shift for k in range(1, self.rank + 1) for shift in (0, self.rank)), -1]
        shape = (blocks.shape[0], *(axis.blocks * axis.step for axis in self.axes), blocks.shape[-1])
        x = ir.reshape(ir.transpose(blocks, order), shape)
        for position, axis in enumerate(self.axes, 1):
            x = ir.narrow(x, position, axis.before % axis.step, axis.length)
        return x

    def _slide(self, x: Tensor, windows: Sequence[tuple[Dim, Dim, int, int]]) -> Tensor:
        counts, sizes, steps, rates = zip(*windows, strict=True)
        view = ir.move_axis(ir.windows(x, range(1, self.rank + 1), sizes, steps, rates), self.rank + 1, -1)
        return ir.assume_shape(view, (x.shape[0], *counts, *sizes, x.shape[-1]))


def _with(shape: Shape, axis: int, *new: Dim) -> Shape:
    return (*shape[:axis], *new, *shape[axis + 1 :])


def _paddings(padding: str, explicit: Sequence[int], rank: int, data_format: str) -> Sequence[str | tuple[int, int]]:
    if padding != "EXPLICIT":
        ir.check(not explicit, "explicit_paddings must be empty under {} padding, but is {}", padding, explicit)
        return [padding] * (rank - 2)
    valid = len(explicit) == 2 * rank and min(explicit) >= 0
    ir.check(valid, "explicit_paddings must be {} numbers, none negative, but is {}", 2 * rank, explicit)
    pairs = per_axis(list(zip(explicit[::2], explicit[1::2], strict=True)), rank, data_format, "explicit_paddings")
    ir.check(pairs[0] == pairs[-1] == (0, 0), "the batch and the channels cannot be padded, but got {}", explicit)
    return pairs[1:-1]


def piecewise(function: Callable[[Tensor], Tensor], windows: Tensor) -> Tensor:
    """`function(windows)`, where it keeps the first two axes. The interpreter splits those to bound its memory."""
    if ir.tracing.active() or windows.size <= EAGER_ELEMENTS or windows.shape[:2] == (1, 1):
        return function(windows)
    axis = 0 if windows.shape[0] > 1 else 1
    length = windows.shape[axis]
    halves = (ir.narrow(windows, axis, 0, length // 2), ir.narrow(windows, axis, length // 2, length - length // 2))
    return ir.concat([piecewise(function, half) for half in halves], axis)
