"""Resizes. Each is separable: along one axis and then the other, an output is a weighted sum of a few inputs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.math.rounding import round_half_away, times
from eddyflow.ops.nn.layout import flat
from eddyflow.ops.registry import op

CUBIC_STEPS = 1024
"""TensorFlow takes cubic weights from a table with this many entries for each pixel."""


def as_float(size: Dim) -> Tensor:
    """A dimension as a float32 scalar. Coordinates are float32, whose rounding decides which pixel is read."""
    return ir.as_tensor(size, dtypes.float32)


def clamped_index(position: Tensor, length: Dim) -> Tensor:
    """Whole-numbered floats as indices, moved to the nearest end of an axis where they lie outside it."""
    return ir.maximum(ir.minimum(ir.cast(position, dtypes.int64), length - 1), 0)


def blend(a: Tensor, b: Tensor, fraction: Tensor) -> Tensor:
    """The value that is `fraction` of the way from `a` to `b`."""
    return a + times(b - a, fraction)


def height_and_width(size: Tensor, least: int = 1) -> list[Dim]:
    """The two values of a size input."""
    ir.same_shape(size.shape, (2,), "the size and a pair of a height and a width")
    ir.check(dims.every(dim >= least for dim in size.dims()), "a size must be at least {}, but is {}", least, size)
    return size.dims()


def image_size(images: Tensor) -> ir.Shape:
    """The height and width of a batch of images, which must have pixels."""
    require_rank(images, 4, "a batch of images")
    _, height, width, _ = images.shape
    ir.check((height > 0) & (width > 0), "images cannot be empty, but have shape {}", images.shape)
    return height, width


class Taps(NamedTuple):
    """The inputs that each output along an axis reads, and their weights. Both are `[outputs, taps]`."""

    indices: Tensor
    weights: Tensor


def _resample(images: Tensor, taps: Sequence[Taps]) -> Tensor:
    for axis, (indices, weights) in enumerate(taps, 1):
        spread = weights[(..., *[None] * (3 - axis))]
        terms = ir.cast(ir.gather(images, indices, axis), dtypes.float32) * spread
        images = ir.reduce("add", ir.select(ir.equal(spread, 0), 0, terms), [axis + 1])
    return images


def _add_back(shares: Tensor, axis: int, length: Dim, indices: Tensor) -> Tensor:
    """Add up `shares`, whose axes from `axis` are those of `indices`, at those places of one axis of `length`."""
    rows = ir.move_axis(ir.move_axis(shares, axis, 0), axis + 1, 1)
    updates = ir.reshape(rows, (indices.size, *rows.shape[2:]))
    total = ir.scatter(ir.zeros((length, *rows.shape[2:]), shares.dtype), flat(indices), updates, "add")
    return ir.move_axis(total, 0, axis)


def _spread_back(grads: Tensor, size: Sequence[Dim], taps: Sequence[Taps]) -> Tensor:
    """The transpose of `_resample`, onto images of `size`."""
    for axis, (length, (indices, weights)) in enumerate(zip(size, taps, strict=True), 1):
        shares = ir.expand_dims(grads, axis + 1) * ir.cast(weights, grads.dtype)[(..., *[None] * (3 - axis))]
        grads = _add_back(shares, axis, length, indices)
    return grads


class Grid(NamedTuple):
    """How the pixels of an output lie over those of its input."""

    align_corners: bool
    half_pixel_centers: bool = False

    def scale(self, source: Dim, target: Dim) -> Tensor:
        """The distance between outputs, in inputs."""
        ir.check(not all(self), "align_corners and half_pixel_centers cannot both be true")
        ends = dims.select(target > 1, 1, 0) if self.align_corners else 0
        return as_float(source - ends) / as_float(target - ends)

    def positions(self, source: Dim, target: Dim) -> Tensor:
        """Where each output lies in the input."""
        outputs, scale = ir.iota(target, dtypes.float32), self.scale(source, target)
        return times(outputs + 0.5, scale) - 0.5 if self.half_pixel_centers else times(outputs, scale)

    def nearest(self, source: Dim, target: Dim) -> Tensor:
        """The input nearest to each output."""
        position = times(ir.iota(target, dtypes.float32) + 0.5 * self.half_pixel_centers, self.scale(source, target))
        return clamped_index(round_half_away(position) if self.align_corners else ir.floor(position), source)

    def between(self, source: Dim, target: Dim) -> tuple[Tensor, Tensor, Tensor]:
        """The inputs on either side of each output, and how far it is from the first to the second."""
        position = self.positions(source, target)
        below = ir.floor(position)
        return clamped_index(below, source), clamped_index(ir.apply("ceil", position), source), position - below

    def nearest_taps(self, source: Dim, target: Dim) -> Taps:
        return Taps(self.nearest(source, target)[:, None], ir.full((target, 1), 1, dtypes.float32))

    def linear_taps(self, source: Dim, target: Dim) -> Taps:
        below, above, fraction = self.between(source, target)
        return Taps(ir.stack([below, above], 1), ir.stack([1 - fraction, fraction], 1))

    def cubic_taps(self, source: Dim, target: Dim) -> Taps:
        position = self.positions(source, target)[:, None]
        below, offsets = ir.floor(position), ir.constant([-1, 0, 1, 2], dtypes.float32)
        fraction = ir.apply("rint", (position - below) * CUBIC_STEPS) / CUBIC_STEPS
        weights = _keys_cubic(ir.absolute(offsets - fraction), -0.5 if self.half_pixel_centers else -0.75)
        places = below + offsets
        if self.half_pixel_centers:
            weights = _normalized(ir.select((places >= 0) & (places < source), weights, 0))
        return Taps(clamped_index(places, source), weights)

    def area_taps(self, source: Dim, target: Dim) -> Taps:
        scale, outputs = self.scale(source, target), ir.iota(target, dtypes.float32)[:, None]
        start, end = times(outputs, scale), times(outputs + 1, scale)
        most = dims.ceil_div(source, dims.maximum(target - self.align_corners, 1)) + 1
        places = ir.floor(start) + ir.iota(most, dtypes.float32)
        overlap = ir.maximum(ir.minimum(places + 1, end) - ir.maximum(places, start), 0)
        return Taps(clamped_index(places, source), overlap / scale)


def _normalized(weights: Tensor) -> Tensor:
    total = ir.reduce("add", weights, [1], keep_dims=True)
    return ir.select(ir.absolute(total) >= 1000 * float(np.finfo(np.float32).tiny), weights * (1 / total), 0)


def _resize_gradient(grads: Tensor, size: Sequence[Dim], taps: Callable[[Dim, Dim], Taps]) -> Tensor:
    return _spread_back(widened(grads), size, [*map(taps, size, image_size(grads))])


@op("ResizeNearestNeighbor")
def resize_nearest(images: Tensor, size: Tensor, *, align_corners: bool, half_pixel_centers: bool) -> Tensor:
    """Each output takes the nearest input."""
    rows, columns = map(Grid(align_corners, half_pixel_centers).nearest, image_size(images), height_and_width(size))
    return ir.gather(ir.gather(images, columns, 2), rows, 1)


@op("ResizeNearestNeighborGrad")
def resize_nearest_grad(grads: Tensor, size: Tensor, *, align_corners: bool, half_pixel_centers: bool) -> Tensor:
    """The gradient of a nearest-neighbour resize from images of `size`."""
    taps = Grid(align_corners, half_pixel_centers).nearest_taps
    return ir.cast(_resize_gradient(grads, height_and_width(size), taps), grads.dtype)


@op("ResizeBilinear")
def resize_bilinear(images: Tensor, size: Tensor, *, align_corners: bool, half_pixel_centers: bool) -> Tensor:
    """Linear interpolation along the width, then along the height."""
    grid, source, target = Grid(align_corners, half_pixel_centers), image_size(images), height_and_width(size)
    for axis in (2, 1):
        below, above, fraction = grid.between(source[axis - 1], target[axis - 1])
        if source[axis - 1] != target[axis - 1]:
            first, second = (ir.cast(ir.gather(images, at, axis), dtypes.float32) for at in (below, above))
            images = blend(first, second, fraction[(..., *[None] * (3 - axis))])
    return ir.cast(images, dtypes.float32)


@op("ResizeBilinearGrad")
def resize_bilinear_grad(
    grads: Tensor, original_image: Tensor, *, align_corners: bool, half_pixel_centers: bool
) -> Tensor:
    """The gradient of a bilinear resize. Each share is a float32 product, even where the sum is float64."""
    height, width = size = image_size(original_image)
    rows, columns = map(Grid(align_corners, half_pixel_centers).linear_taps, size, image_size(grads))
    shares = grads[:, :, None, :, None] * rows.weights[..., None, None, None] * columns.weights[..., None]
    shares = ir.cast(shares, dtypes.float64) if original_image.dtype is dtypes.float64 else shares
    total = _add_back(_add_back(shares, 1, height, rows.indices), 2, width, columns.indices)
    return ir.cast(total, original_image.dtype)


@op("ResizeBicubic")
def resize_bicubic(images: Tensor, size: Tensor, *, align_corners: bool, half_pixel_centers: bool) -> Tensor:
    """Cubic interpolation from four inputs along each axis."""
    taps = Grid(align_corners, half_pixel_centers).cubic_taps
    return _resample(images, [*map(taps, image_size(images), height_and_width(size))])


@op("ResizeBicubicGrad")
def resize_bicubic_grad(
    grads: Tensor, original_image: Tensor, *, align_corners: bool, half_pixel_centers: bool
) -> Tensor:
    """The gradient of a bicubic resize."""
    taps = Grid(align_corners, half_pixel_centers).cubic_taps
    return ir.cast(_resize_gradient(grads, image_size(original_image), taps), original_image.dtype)


@op("ResizeArea")
def resize_area(images: Tensor, size: Tensor, *, align_corners: bool) -> Tensor:
    """Each output is the mean of the part of the input that it covers."""
    return _resample(images, [*map(Grid(align_corners).area_taps, image_size(images), height_and_width(size))])


def _keys_cubic(x: Tensor, a: float = -0.5) -> Tensor:
    near, far = ((a + 2) * x - (a + 3)) * x * x + 1, ((a * x - 5 * a) * x + 8 * a) * x - 4 * a
    return ir.select(x < 1, near, ir.select(x < 2, far, 0))


def _mitchell_cubic(x: Tensor) -> Tensor:
    near, far = (7 / 6 * x - 2) * x * x + 8 / 9, ((-7 / 18 * x + 2) * x - 10 / 3) * x + 16 / 9
    return ir.select(x < 1, near, ir.select(x < 2, far, 0))


def _lanczos(radius: int, x: Tensor) -> Tensor:
    angle = x * math.pi
    wave = radius * ir.apply("sin", angle) * ir.apply("sin", angle / radius) / (angle * angle)
    return ir.select(x > radius, 0, ir.select(x <= 1e-3, 1, wave))


KERNELS: dict[str, tuple[float, Callable[[Tensor], Tensor]]] = {
    **{f"lanczos{radius}": (radius, partial(_lanczos, radius)) for radius in (1, 3, 5)},
    "gaussian": (1.5, lambda x: ir.select(x < 1.5, ir.exp(x * x * -2), 0)),
    "box": (1, lambda x: (1 - ir.apply("sign", x - 0.5)) * 0.5),
    "triangle": (1, lambda x: ir.maximum(1 - x, 0)),
    "keyscubic": (2, _keys_cubic),
    "mitchellcubic": (2, _mitchell_cubic),
}
"""The radius of each sampling kernel, and its weight at a distance."""


def _kernel_taps(
    source: Sequence[Dim], target: Sequence[Dim], scale: Tensor, translation: Tensor, kernel_type: str, antialias: bool
) -> list[Taps]:
    ir.check(kernel_type.lower() in KERNELS, "kernel_type must be one of {}, but is {}", list(KERNELS), kernel_type)
    for pair in (scale, translation):
        ir.same_shape(pair.shape, (2,), "a scale or translation and a pair of a height and a width")
    ir.check(scale > 0, "the scale must be positive")
    radius, kernel = KERNELS[kernel_type.lower()]

    def along(axis: int) -> Taps:
        length, step = source[axis], 1 / scale[axis]
        stretch = ir.maximum(step, 1) if antialias else as_float(1)
        center = times(ir.iota(target[axis], dtypes.float32)[:, None] + 0.5, step) - times(step, translation[axis])
        reach = stretch * radius
        count = ir.cast(ir.minimum(ir.apply("ceil", reach) * 2 + 1, length), dtypes.int32).item()
        places = ir.maximum(ir.apply("ceil", center - reach - 0.5), 0) + ir.iota(count, dtypes.float32)
        inside = (places < length) & (center >= 0) & (center <= length)
        weights = ir.select(inside, kernel(ir.absolute((places + 0.5 - center) * (1 / stretch))), 0)
        return Taps(clamped_index(places, length), _normalized(weights))

    return [along(0), along(1)]


@op("ScaleAndTranslate")
def scale_and_translate(
    images: Tensor, size: Tensor, scale: Tensor, translation: Tensor, *, kernel_type: str, antialias: bool
) -> Tensor:
    """Resample by a kernel, which widens when `antialias` is set and the image shrinks."""
    taps = _kernel_taps(image_size(images), height_and_width(size), scale, translation, kernel_type, antialias)
    return _resample(images, taps)


@op("ScaleAndTranslateGrad")
def scale_and_translate_grad(
    grads: Tensor, original_image: Tensor, scale: Tensor, translation: Tensor, *, kernel_type: str, antialias: bool
) -> Tensor:
    """The gradient of ScaleAndTranslate's images."""
    size = image_size(original_image)
    return _spread_back(grads, size, _kernel_taps(size, image_size(grads), scale, translation, kernel_type, antialias))
