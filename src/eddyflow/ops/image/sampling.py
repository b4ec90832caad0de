"""Ops that read images at computed points: crops, glimpses and projective transforms."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Operand, Shape, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.image.resizing import as_float, blend, clamped_index, height_and_width, image_size
from eddyflow.ops.math.rounding import round_half_away, times
from eddyflow.ops.nn.layout import flat
from eddyflow.ops.registry import Context, op


def _pixel_numbers(shape: Shape, image: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """Which pixel of a whole batch is nearest to each point of whole coordinates."""
    _, height, width, _ = shape
    return (ir.cast(image, dtypes.int64) * height + clamped_index(y, height)) * width + clamped_index(x, width)


def _pixels(images: Tensor, image: Tensor, y: Tensor, x: Tensor) -> Tensor:
    rows = ir.reshape(images, (dims.product(images.shape[:3]), images.shape[3]))
    return ir.gather(rows, _pixel_numbers(images.shape, image, y, x))


def _inside(shape: Shape, y: Tensor, x: Tensor) -> Tensor:
    return ((y >= 0) & (y <= shape[1] - 1) & ((x >= 0) & (x <= shape[2] - 1)))[..., None]


def _pixels_or(fill: Operand, images: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """Each image's pixels at its own points, and `fill` outside it."""
    return ir.select(_inside(images.shape, y, x), _pixels(images, ir.iota(images.shape[0])[:, None, None], y, x), fill)


class Crops(NamedTuple):
    """The points that crops read. The three broadcast to `[boxes, height, width]`."""

    image: Tensor
    y: Tensor
    x: Tensor

    @staticmethod
    def of(shape: Shape, boxes: Tensor, box_ind: Tensor, size: Shape) -> Crops:
        """From the shape of the images, normalised boxes, the image of each, and the size of a crop."""
        if boxes.size == 0 and box_ind.size == 0:
            boxes, box_ind = ir.reshape(boxes, (0, 4)), ir.reshape(box_ind, (0,))
        require_rank(box_ind, 1, "box_ind")
        ir.same_shape(boxes.shape, (box_ind.shape[0], 4), "the boxes and four corners for each of box_ind")
        ir.check_range(box_ind, shape[0], "box_ind")
        boxes = ir.assume_shape(boxes, (box_ind.shape[0], 4))

        def along(axis: int) -> Tensor:
            start, end, last, count = boxes[:, axis, None], boxes[:, axis + 2, None], shape[axis + 1] - 1, size[axis]
            spaced = times(start, last) + times(ir.iota(count, dtypes.float32), (end - start) * last / (count - 1))
            return ir.select(count > 1, spaced, (start + end) * 0.5 * last)

        return Crops(box_ind[:, None, None], along(0)[:, :, None], along(1)[:, None, :])

    def corners(self) -> list[tuple[Tensor, Tensor]]:
        """The pixels around each point: top left, top right, bottom left and bottom right."""
        return [(ir.apply(v, self.y), ir.apply(h, self.x)) for v in ("floor", "ceil") for h in ("floor", "ceil")]

    def fractions(self) -> tuple[Tensor, Tensor]:
        """How far down and across each point is from its top left pixel."""
        return (self.y - ir.floor(self.y))[..., None], (self.x - ir.floor(self.x))[..., None]

    def nearest(self) -> tuple[Tensor, Tensor]:
        """The pixel nearest to each point."""
        return round_half_away(self.y), round_half_away(self.x)

    def read(self, images: Tensor, pixel: tuple[Tensor, Tensor]) -> Tensor:
        """One pixel for each point, as float32."""
        return ir.cast(_pixels(images, self.image, *pixel), dtypes.float32)


@op("CropAndResize")
def crop_and_resize(
    image: Tensor, boxes: Tensor, box_ind: Tensor, crop_size: Tensor, *, method: str, extrapolation_value: float
) -> Tensor:
    """Each box of its image, resampled to one size."""
    image_size(image)
    crops = Crops.of(image.shape, boxes, box_ind, tuple(height_and_width(crop_size)))
    if method == "nearest":
        values = crops.read(image, crops.nearest())
    else:
        (a, b, c, d), (down, across) = (crops.read(image, pixel) for pixel in crops.corners()), crops.fractions()
        values = blend(blend(a, b, across), blend(c, d, across), down)
    return ir.select(_inside(image.shape, crops.y, crops.x), values, extrapolation_value)


def _crop_gradients(grads: Tensor, shape: Shape, boxes: Tensor, box_ind: Tensor) -> tuple[Crops, Tensor]:
    """The points of crops, and their gradients, which are zero outside the image."""
    crops = Crops.of(shape, boxes, box_ind, image_size(grads))
    expected = (crops.image.shape[0], *grads.shape[1:3], shape[3])
    ir.same_shape(grads.shape, expected, "the gradients and the crops")
    return crops, ir.select(_inside(shape, crops.y, crops.x), ir.assume_shape(grads, expected), 0)


@op("CropAndResizeGradImage")
def crop_and_resize_grad_image(
    grads: Tensor, boxes: Tensor, box_ind: Tensor, image_size: Tensor, *, method: str, T: DType
) -> Tensor:
    """The gradient of CropAndResize's images."""
    ir.same_shape(image_size.shape, (4,), "image_size and the axes of a batch of images")
    height_and_width(image_size[1:3])
    shape = tuple(image_size.dims())
    crops, grads = _crop_gradients(grads, shape, boxes, box_ind)
    down, across = crops.fractions()
    blended = (grads * v * h for v in (1 - down, down) for h in (1 - across, across))
    total = ir.zeros((dims.product(shape[:3]), shape[3]), dtypes.float32)
    for pixel, share in (
        [(crops.nearest(), grads)] if method == "nearest" else zip(crops.corners(), blended, strict=True)
    ):
        numbers = flat(_pixel_numbers(shape, crops.image, *pixel))
        total = ir.scatter(total, numbers, ir.reshape(share, (numbers.size, shape[3])), "add")
    return ir.cast(ir.reshape(total, shape), T)


@op("CropAndResizeGradBoxes")
def crop_and_resize_grad_boxes(grads: Tensor, image: Tensor, boxes: Tensor, box_ind: Tensor) -> Tensor:
    """The gradient of CropAndResize's boxes."""
    size = image_size(image)
    crops, grads = _crop_gradients(grads, image.shape, boxes, box_ind)
    (a, b, c, d), (down, across) = (crops.read(image, pixel) for pixel in crops.corners()), crops.fractions()
    starts, ends = [], []
    for axis, slope in enumerate([blend(c - a, d - b, across), blend(b - a, d - c, down)]):
        count = grads.shape[axis + 1]
        moves = ir.reduce("add", slope * grads, [2 - axis, 3]) * (size[axis] - 1)
        toward_end = ir.select(count > 1, ir.iota(count, dtypes.float32) / (count - 1), 0.5)
        starts.append(ir.reduce("add", moves * (1 - toward_end), [1]))
        ends.append(ir.reduce("add", moves * toward_end, [1]))
    return ir.stack(starts + ends, 1)


def _fold_into(position: Tensor, length: Dim, fill_mode: str) -> Tensor:
    """Where a coordinate outside an axis reads from."""
    if fill_mode == "CONSTANT":
        return position
    if fill_mode == "REFLECT":
        rest = ir.apply("rem", position, 2 * length)
        before = ir.select(rest < -length, rest + 2 * length, -rest - 1)
        position = ir.select(position < 0, before, ir.select(rest >= length, 2 * length - rest - 1, rest))
    elif fill_mode == "WRAP":
        turns = ir.apply("trunc", position / dims.maximum(length - 1, 1)) - ir.cast(position < 0, position.dtype)
        position = ir.select((position < 0) | (position > length - 1), position - turns * length, position)
    return ir.minimum(ir.maximum(position, 0), length - 1)


@op("ImageProjectiveTransformV2", "ImageProjectiveTransformV3")
def projective_transform(
    images: Tensor,
    transforms: Tensor,
    output_shape: Tensor,
    fill_value: Tensor | None = None,
    *,
    interpolation: str,
    fill_mode: str,
) -> Tensor:
    """Each output reads the point of its image that eight numbers project it to."""
    ir.check(
        interpolation in ("NEAREST", "BILINEAR"), "interpolation must be NEAREST or BILINEAR, not {}", interpolation
    )
    modes = ("CONSTANT", "NEAREST", "REFLECT", "WRAP")
    ir.check(fill_mode in modes, "fill_mode must be one of {}, but is {}", modes, fill_mode)
    source, (height, width) = image_size(images), height_and_width(output_shape)
    require_rank(transforms, 2, "transforms")
    ir.same_dim(transforms.shape[1], 8, "a transform is 8 numbers, but got shape {}", transforms.shape)
    fill = ir.cast(as_float(0) if fill_value is None else fill_value, images.dtype)
    require_rank(fill, 0, "fill_value")

    a0, a1, a2, b0, b1, b2, c0, c1 = (
        ir.broadcast_to(transforms[:, k], images.shape[:1])[:, None, None] for k in range(8)
    )
    rows, columns = ir.iota(height, dtypes.float32)[:, None], ir.iota(width, dtypes.float32)
    depth = times(c0, columns) + times(c1, rows) + 1
    y = _fold_into((times(b0, columns) + times(b1, rows) + b2) / depth, source[0], fill_mode)
    x = _fold_into((times(a0, columns) + times(a1, rows) + a2) / depth, source[1], fill_mode)
    if interpolation == "NEAREST":
        values = _pixels_or(fill, images, round_half_away(y), round_half_away(x))
    else:
        top, left = ir.floor(y), ir.floor(x)

        def across(row: Tensor) -> Tensor:
            first, second = (ir.cast(_pixels_or(fill, images, row, at), dtypes.float32) for at in (left, left + 1))
            return (left + 1 - x)[..., None] * first + (x - left)[..., None] * second

        values = ir.cast((top + 1 - y)[..., None] * across(top) + (y - top)[..., None] * across(top + 1), images.dtype)
    return ir.select(ir.equal(depth, 0)[..., None], fill, values)


def _noise(kind: str, images: Tensor, shape: Shape) -> Operand:
    """Random pixels within the range of each image, or with the mean and spread of each of its channels."""
    if kind == "zero":
        return 0

    def draw(images: np.ndarray, shape: np.ndarray) -> np.ndarray:
        random, axes = np.random.default_rng(), (1, 2) if kind == "gaussian" else (1, 2, 3)
        low, high = images.min(axes, keepdims=True), images.max(axes, keepdims=True)
        if kind == "uniform":
            return low + (high - low) * random.random(shape)
        spread = images.std(axes, keepdims=True) * random.standard_normal(shape)
        return np.clip(images.mean(axes, keepdims=True) + spread, low, high)

    return ir.host(draw, [images, ir.from_dims(shape)], [(images.dtype, shape)], stateful=True)[0]


@op("ExtractGlimpse", "ExtractGlimpseV2")
def extract_glimpse(
    input: Tensor,
    size: Tensor,
    offsets: Tensor,
    *,
    centered: bool,
    normalized: bool,
    uniform_noise: bool,
    noise: str,
    context: Context,
) -> Tensor:
    """A window of each image at its offset, with noise where it leaves the image."""
    ir.check(noise in ("", "uniform", "gaussian", "zero"), "noise must be uniform, gaussian or zero, but is {}", noise)
    ir.check(not uniform_noise or noise in ("", "uniform"), "uniform_noise contradicts a noise of {}", noise)
    source, target = image_size(input), height_and_width(size, least=0)
    ir.same_shape(offsets.shape, (input.shape[0], 2), "the offsets and a pair for each image")
    around_offset = context.node.op == "ExtractGlimpse" or (normalized and centered)

    def along(axis: int) -> Tensor:
        start = times(offsets[:, axis, None], source[axis] if normalized else 1)
        if centered:
            start = start * (0.5 if around_offset else 1) + as_float(source[axis]) * 0.5
        if around_offset:
            start = start - as_float(target[axis]) * 0.5
        return ir.apply("trunc", start) + ir.iota(target[axis], dtypes.float32)

    kind = noise or ("uniform" if uniform_noise else "gaussian")
    fill = _noise(kind, input, (input.shape[0], *target, input.shape[3]))
    return _pixels_or(fill, input, along(0)[:, :, None], along(1)[:, None, :])
