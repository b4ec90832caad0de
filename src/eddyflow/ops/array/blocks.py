"""Moving spatial blocks and patches into the batch or the channels, and back."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow import ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import pairs, require_min_rank, require_rank
from eddyflow.ops.registry import op


def _divided(size: Dim, parts: Dim, what: str) -> Dim:
    ir.check(dims.equal(size % parts, 0), "{} of {} is not divisible by {}", what, size, parts)
    return size // parts


def _block_sizes(x: Tensor, block_shape: Tensor) -> list[Dim]:
    require_rank(block_shape, 1, "block_shape")
    block = block_shape.dims()
    require_min_rank(x, len(block) + 1, "the input")
    ir.check(dims.every(size > 0 for size in block), "block sizes must be positive, but got {}", block)
    return block


@op("SpaceToBatchND")
def space_to_batch_nd(input: Tensor, block_shape: Tensor, paddings: Tensor) -> Tensor:
    """Pad, then make a batch entry of each position within a block."""
    block = _block_sizes(input, block_shape)
    count = len(block)
    batch, rest = input.shape[0], input.shape[count + 1 :]
    padded = ir.pad(input, [(0, 0), *pairs(paddings, count, "the paddings"), *[(0, 0)] * len(rest)])
    grid = [_divided(size, side, "a padded size") for size, side in zip(padded.shape[1:], block, strict=False)]
    split = ir.reshape(padded, (batch, *(size for pair in zip(grid, block, strict=True) for size in pair), *rest))
    order = [*range(2, 2 * count + 1, 2), 0, *range(1, 2 * count, 2), *range(2 * count + 1, split.rank)]
    return ir.reshape(ir.transpose(split, order), (batch * dims.product(block), *grid, *rest))


@op("BatchToSpaceND")
def batch_to_space_nd(input: Tensor, block_shape: Tensor, crops: Tensor) -> Tensor:
    """Interleave batch entries into blocks, then crop."""
    block = _block_sizes(input, block_shape)
    count = len(block)
    batch = _divided(input.shape[0], dims.product(block), "a batch")
    grid, rest = input.shape[1 : count + 1], input.shape[count + 1 :]
    split = ir.reshape(input, (*block, batch, *grid, *rest))
    order = [count, *(axis for k in range(count) for axis in (count + 1 + k, k)), *range(2 * count + 1, split.rank)]
    result = ir.reshape(ir.transpose(split, order), (batch, *(a * b for a, b in zip(grid, block, strict=True)), *rest))
    for axis, (before, after) in enumerate(pairs(crops, count, "the crops"), 1):
        result = ir.narrow(result, axis, before, result.shape[axis] - before - after)
    return result


@op("SpaceToBatch")
def space_to_batch(input: Tensor, paddings: Tensor, *, block_size: int) -> Tensor:
    """SpaceToBatchND for images and square blocks."""
    require_rank(input, 4, "the input")
    return space_to_batch_nd(input, ir.from_dims([block_size] * 2), paddings)


@op("BatchToSpace")
def batch_to_space(input: Tensor, crops: Tensor, *, block_size: int) -> Tensor:
    """BatchToSpaceND for images and square blocks."""
    require_rank(input, 4, "the input")
    return batch_to_space_nd(input, ir.from_dims([block_size] * 2), crops)


def _to_nhwc(x: Tensor, data_format: str) -> Tensor:
    require_rank(x, 5 if data_format == "NCHW_VECT_C" else 4, "the input")
    x = x if data_format == "NHWC" else ir.move_axis(x, 1, 3)
    return ir.reshape(x, (*x.shape[:3], dims.product(x.shape[3:])))


def _from_nhwc(x: Tensor, data_format: str) -> Tensor:
    if data_format == "NCHW_VECT_C":
        x = ir.reshape(x, (*x.shape[:3], _divided(x.shape[3], 4, "a depth"), 4))
    return x if data_format == "NHWC" else ir.move_axis(x, 3, 1)


@op("SpaceToDepth")
def space_to_depth(input: Tensor, *, block_size: int, data_format: str) -> Tensor:
    """Make each square block of pixels one pixel."""
    images = _to_nhwc(input, data_format)
    batch, height, width, depth = images.shape
    rows, columns = _divided(height, block_size, "a height"), _divided(width, block_size, "a width")
    blocks = ir.move_axis(ir.reshape(images, (batch, rows, block_size, columns, block_size * depth)), 2, 3)
    return _from_nhwc(ir.reshape(blocks, (batch, rows, columns, block_size**2 * depth)), data_format)


@op("DepthToSpace")
def depth_to_space(input: Tensor, *, block_size: int, data_format: str) -> Tensor:
    """Spread the channels of each pixel over a square block."""
    images = _to_nhwc(input, data_format)
    batch, rows, columns, _ = images.shape
    depth = _divided(images.shape[3], block_size**2, "a depth")
    blocks = ir.move_axis(ir.reshape(images, (batch, rows, columns, block_size, block_size * depth)), 3, 2)
    return _from_nhwc(ir.reshape(blocks, (batch, rows * block_size, columns * block_size, depth)), data_format)


def _patches(x: Tensor, ksizes: Sequence[int], strides: Sequence[int], rates: Sequence[int], padding: str) -> Tensor:
    for given in (ksizes, strides, rates):
        spatial = len(given) == x.rank and given[0] == given[-1] == 1 and min(given) > 0
        ir.check(spatial, "expected {} positive sizes, with 1 for the batch and the depth, but got {}", x.rank, given)
    widths: list[tuple[Dim, Dim]] = []
    for size, window, stride, rate in zip(x.shape, ksizes, strides, rates, strict=True):
        reach = (window - 1) * rate + 1
        missing = dims.maximum((dims.ceil_div(size, stride) - 1) * stride + reach - size, 0) if padding == "SAME" else 0
        ir.check(size + missing - reach + stride > -stride, "a patch of {} does not fit in a size of {}", reach, size)
        widths.append((missing // 2, missing - missing // 2))
    windows = ir.windows(ir.pad(x, widths), range(1, x.rank - 1), ksizes[1:-1], strides[1:-1], rates[1:-1])
    patches = ir.move_axis(windows, x.rank - 1, -1)
    return ir.reshape(patches, (*patches.shape[: x.rank - 1], dims.product(patches.shape[x.rank - 1 :])))


@op("ExtractImagePatches")
def extract_image_patches(
    images: Tensor, *, ksizes: list[int], strides: list[int], rates: list[int], padding: str
) -> Tensor:
    """Each sliding window of an image, flattened into the channels."""
    require_rank(images, 4, "the images")
    return _patches(images, ksizes, strides, rates, padding)


@op("ExtractVolumePatches")
def extract_volume_patches(input: Tensor, *, ksizes: list[int], strides: list[int], padding: str) -> Tensor:
    """Each sliding window of a volume, flattened into the channels."""
    require_rank(input, 5, "the input")
    return _patches(input, ksizes, strides, [1] * 5, padding)
