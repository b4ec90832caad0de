"""Drawing boxes, and choosing a random crop that covers one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.image.resizing import image_size
from eddyflow.ops.random.distributions import full_integers
from eddyflow.ops.random.philox import from_seed
from eddyflow.ops.random.streams import reserve
from eddyflow.ops.registry import Context, op

COLORS = [
    *([1, 1, 0, 1], [0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 1], [0.5, 0, 0.5, 1]),
    *([0.5, 0.5, 0, 1], [0.5, 0, 0, 1], [0, 0, 0.5, 1], [0, 1, 1, 1], [1, 0, 1, 1]),
]
Crop = tuple[int, int, int, int]
"""Top, left, height and width."""


@op("DrawBoundingBoxes", "DrawBoundingBoxesV2")
def draw_bounding_boxes(images: Tensor, boxes: Tensor, colors: Tensor | None = None) -> Tensor:
    """The outline of each box on its image, in colours taken in turn."""
    size = image_size(images)
    batch, _, _, channels = images.shape
    require_rank(boxes, 3, "boxes")
    ir.same_shape(boxes.shape[::2], (batch, 4), "the boxes' outer axes and four corners for each image")
    ir.check(dims.some(dims.equal(channels, n) for n in (1, 3, 4)), "images cannot have {} channels", channels)
    palette = ir.constant(COLORS, dtypes.float32) if colors is None or colors.size == 0 else colors
    require_rank(palette, 2, "colors")
    palette = ir.cast(ir.narrow(palette, 1, 0, channels), images.dtype)
    places = ir.iota(size[0])[:, None, None], ir.iota(size[1])[:, None]

    def draw(box: Dim, canvas: Tensor) -> list[Tensor]:
        ends = [ir.cast(boxes[:, box, k, None, None, None] * (size[k % 2] - 1), dtypes.int64) for k in range(4)]
        within = [(at >= ends[k]) & (at <= ends[k + 2]) for k, at in enumerate(places)]
        on_edge = [ir.equal(at, ends[k]) | ir.equal(at, ends[k + 2]) for k, at in enumerate(places)]
        return [ir.select(within[0] & within[1] & (on_edge[0] | on_edge[1]), palette[box % palette.shape[0]], canvas)]

    return ir.repeat(boxes.shape[1], draw, [images])[0]


def _random_crop(
    words: Iterator[int], rows: int, columns: int, areas: Sequence[float], aspect: np.float32
) -> Crop | None:
    """A crop of that aspect ratio, with a share of the image within `areas`, if there is one."""
    least, most = (np.float32(share) * columns * rows for share in areas)
    shortest, tallest = (round(np.sqrt(area / aspect)) for area in (least, most))
    if round(tallest * aspect) > columns:
        tallest = int((columns + 0.5 - 1e-7) / float(aspect))
        tallest -= round(tallest * aspect) > columns
    tallest = min(tallest, rows)
    height = tallest if shortest >= tallest else shortest + next(words) % (tallest - shortest + 1)
    height += height * round(height * aspect) < least.item()
    height -= height * round(height * aspect) > most.item()
    width = round(height * aspect)
    if not (least <= width * height <= most and 0 < width <= columns and 0 < height <= rows):
        return None
    top, left = (next(words) % room if room else 0 for room in (rows - height, columns - width))
    return top, left, height, width


def _covers(crop: Crop, boxes: np.ndarray, share: np.ndarray) -> bool:
    """Whether the crop holds at least that share of one of the boxes, which are in pixels."""
    start, size = np.array(crop[:2]), np.array(crop[2:])
    areas = np.prod(boxes[:, 2:] - boxes[:, :2], 1)
    shared = np.prod(np.maximum(np.minimum(boxes[:, 2:], start + size) - np.maximum(boxes[:, :2], start), 0), 1)
    return bool(np.any((areas >= 1) & (np.float32(shared / np.maximum(areas, 1)) >= share)))


@op("SampleDistortedBoundingBox", "SampleDistortedBoundingBoxV2", "StatelessSampleDistortedBoundingBox")
def sample_distorted_bounding_box(
    image_size: Tensor,
    bounding_boxes: Tensor,
    covered: Tensor | None = None,
    stateless_seed: Tensor | None = None,
    *,
    seed: int = 0,
    seed2: int = 0,
    min_object_covered: float = 0,
    aspect_ratio_range: list[float],
    area_range: list[float],
    max_attempts: int,
    use_image_if_no_bounding_boxes: bool,
    context: Context,
) -> tuple[Tensor, Tensor, Tensor]:
    """The start and size of a random crop that covers enough of some box, and that crop as a box."""
    for name, pair, most in (("aspect_ratio_range", aspect_ratio_range, math.inf), ("area_range", area_range, 1)):
        valid = len(pair) == 2 and min(pair) > 0 and max(pair) <= most
        ir.check(valid, "{} must be two numbers in (0, {}], but is {}", name, most, pair)
    ir.check(max_attempts > 0, "max_attempts must be positive, but is {}", max_attempts)
    ir.same_shape(image_size.shape, (3,), "image_size and [height, width, channels]")
    ir.check(image_size[:2] > 0, "the image must have pixels, but has size {}", image_size)
    covered = ir.constant(min_object_covered, dtypes.float32) if covered is None else ir.reshape(covered, ())
    ir.check(covered >= 0, "min_object_covered cannot be negative")
    ir.same_shape(bounding_boxes.shape[2:], (4,), "the last of the boxes' three axes and four corners")
    ir.check((bounding_boxes >= 0) & (bounding_boxes <= 1), "the corners of boxes must be in [0, 1]")
    has_boxes = (bounding_boxes.size > 0) | use_image_if_no_bounding_boxes
    ir.check(has_boxes, "there are no boxes; set use_image_if_no_bounding_boxes to use the whole image")

    def choose(size: np.ndarray, boxes: np.ndarray, share: np.ndarray, random: np.ndarray) -> Crop:
        rows, columns = size[:2].tolist()
        boxes = boxes.reshape(-1, 4) if boxes.size else np.array([[0, 0, 1, 1]])
        pixels, words = (boxes * np.tile(size[:2], 2).astype(np.float32)).astype(int), iter(random.tolist())
        low, high = np.array(aspect_ratio_range, np.float32)
        for _ in range(max_attempts):
            aspect = np.float32(next(words) % 2**23 / 2**23) * (high - low) + low
            if (crop := _random_crop(words, rows, columns, area_range, aspect)) and _covers(crop, pixels, share):
                return crop
        return 0, 0, rows, columns

    stream = reserve(context, seed, seed2, max_attempts) if stateless_seed is None else from_seed(stateless_seed)
    inputs = [image_size, bounding_boxes, covered, full_integers(stream, (4 * max_attempts,), dtypes.uint32)]
    [crop] = ir.host(choose, inputs, [(image_size.dtype, [4])])
    corners = ir.cast(ir.stack([crop[:2], crop[:2] + crop[2:]]), dtypes.float32) / ir.cast(
        image_size[:2], dtypes.float32
    )
    every_channel = ir.from_dims(-1, image_size.dtype)
    return ir.pad(crop[:2], [(0, 1)]), ir.pad(crop[2:], [(0, 1)], every_channel), ir.reshape(corners, (1, 1, 4))
