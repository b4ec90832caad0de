"""Colour spaces, and changes of hue, saturation and contrast.

The results are often truncated to 8 bits next, so each formula rounds in the order that TensorFlow's does.
"""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.math.rounding import times
from eddyflow.ops.registry import op


def _channels(images: Tensor, least_rank: int = 1) -> list[Tensor]:
    message = "expected {} axes or more, with 3 channels last, but got shape {}"
    ir.check(images.rank >= least_rank, message, least_rank, images.shape)
    ir.same_dim(images.shape[-1], 3, message, least_rank, images.shape)
    return [widened(images[..., channel]) for channel in range(3)]


def _extremes(red: Tensor, green: Tensor, blue: Tensor) -> tuple[Tensor, Tensor]:
    return ir.minimum(ir.minimum(red, green), blue), ir.maximum(ir.maximum(red, green), blue)


def _to_hsv(red: Tensor, green: Tensor, blue: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    low, value = _extremes(red, green, blue)
    chroma, is_red, is_green = value - low, ir.equal(red, value), ir.equal(green, value)
    offset = ir.select(is_red, green - blue, ir.select(is_green, blue - red, red - green))
    offset = times(offset, 1 / (chroma * 6))
    primary = ir.select(is_red, 0, ir.select(is_green, ir.constant(2 / 6), 4 / 6))
    hue = ir.select(chroma > 0, ir.cast(ir.cast(offset, dtypes.float64) + primary, value.dtype), 0)
    return ir.select(hue < 0, hue + 1, hue), ir.select(value > 0, chroma / value, 0), value


def _arrange(sector: Tensor, low: Tensor, middle: Tensor, high: Tensor) -> Tensor:
    """RGB from its three levels, which the sixth of the colour wheel that the hue is in puts in order."""
    sector = ir.minimum(ir.floor(sector), 5)
    distances = (ir.absolute(sector - center) for center in (2.5, 1.5, 3.5))
    outer = ((low, high), (high, low), (high, low))
    pairs = zip(distances, outer, strict=True)
    return ir.stack([ir.select(d < 1, near, ir.select((d > 1) & (d < 2), middle, far)) for d, (near, far) in pairs], -1)


def _unit(x: Tensor) -> Tensor:
    return ir.minimum(ir.maximum(x, 0), 1)


@op("RGBToHSV")
def rgb_to_hsv(images: Tensor) -> Tensor:
    """Hue, saturation and value, from red, green and blue."""
    return ir.cast(ir.stack(_to_hsv(*_channels(images)), -1), images.dtype)


@op("HSVToRGB")
def hsv_to_rgb(images: Tensor) -> Tensor:
    """Red, green and blue, from hue, saturation and value."""
    hue, saturation, value = _channels(images)
    sector = times(hue, 6)
    ramps = (ir.absolute(sector - 3) - 1, 2 - ir.absolute(sector - 2), 2 - ir.absolute(sector - 4))
    return ir.cast(
        ir.stack([(1 - saturation + times(saturation, _unit(ramp))) * value for ramp in ramps], -1), images.dtype
    )


@op("AdjustHue")
def adjust_hue(images: Tensor, delta: Tensor) -> Tensor:
    """Turn the hue of RGB images by `delta`."""
    require_rank(delta, 0, "delta")
    red, green, blue = _channels(images, 3)
    low, high = _extremes(red, green, blue)
    middle = ir.maximum(ir.minimum(red, green), ir.minimum(ir.maximum(red, green), blue))

    def first_of(a: Tensor, b: Tensor, *sectors: int) -> Tensor:
        return ir.select(a, sectors[0], ir.select(b, ir.constant(sectors[1], low.dtype), sectors[2]))

    def is_even(sector: Tensor) -> Tensor:
        return ir.equal(ir.floor(sector * 0.5) * 2, sector)

    sector = ir.select(
        red < green, first_of(blue < red, blue > green, 1, 3, 2), first_of(blue < green, blue > red, 0, 4, 5)
    )
    rise = (middle - low) / (high - low)
    hue = ir.select(high > low, sector + ir.select(is_even(sector), rise, 1 - rise), 0) + times(delta, 6)
    hue = hue - ir.floor(hue / 6) * 6
    sector = ir.minimum(ir.floor(hue), 5)
    rise = ir.select(is_even(sector), hue - sector, 1 - (hue - sector))
    return ir.cast(_arrange(sector, low, low + times(rise, high - low), high), images.dtype)


@op("AdjustSaturation")
def adjust_saturation(images: Tensor, scale: Tensor) -> Tensor:
    """Scale the saturation of RGB images."""
    require_rank(scale, 0, "scale")
    hue, saturation, value = _to_hsv(*_channels(images, 3))
    chroma, sector = times(_unit(saturation * scale), value), times(hue, 6)
    rise, low = 1 - ir.absolute(sector - ir.floor(sector * 0.5) * 2 - 1), value - chroma
    return ir.cast(_arrange(sector, low, times(chroma, rise) + low, chroma + low), images.dtype)


@op("AdjustContrastv2")
def adjust_contrast(images: Tensor, contrast_factor: Tensor) -> Tensor:
    """Scale each channel of each image about its mean."""
    ir.check(images.rank >= 3, "images need a height, a width and channels, but have shape {}", images.shape)
    require_rank(contrast_factor, 0, "contrast_factor")
    x = widened(images)
    total = ir.reduce("add", ir.cast(x, dtypes.float64), [-3, -2], keep_dims=True)
    mean = ir.cast(total, x.dtype) / (x.shape[-3] * x.shape[-2])
    return ir.cast(times(x - mean, contrast_factor) + mean, images.dtype)


@op("AdjustContrast")
def adjust_contrast_within(images: Tensor, contrast_factor: Tensor, min_value: Tensor, max_value: Tensor) -> Tensor:
    """AdjustContrastv2 in float32, clipped to a range."""
    adjusted = adjust_contrast(ir.cast(images, dtypes.float32), contrast_factor)
    return ir.maximum(ir.minimum(adjusted, max_value), min_value)
