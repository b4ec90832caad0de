"""Colour spaces, and changes of hue, saturation and contrast."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.registry import op


def _channels(images: Tensor, least_rank: int = 1) -> list[Tensor]:
    message = "expected {} axes or more, with 3 channels last, but got shape {}"
    ir.check(images.rank >= least_rank, message, least_rank, images.shape)
    ir.same_dim(images.shape[-1], 3, message, least_rank, images.shape)
    return [widened(images[..., channel]) for channel in range(3)]


def _analyse(red: Tensor, green: Tensor, blue: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The hue in turns, the gap between the largest and the smallest channel, and the largest."""
    value = ir.maximum(ir.maximum(red, green), blue)
    chroma = value - ir.minimum(ir.minimum(red, green), blue)
    sixth = 1 / (chroma * 6)
    others = ir.select(ir.equal(green, value), (blue - red) * sixth + 2 / 6, (red - green) * sixth + 4 / 6)
    hue = ir.select(chroma > 0, ir.select(ir.equal(red, value), (green - blue) * sixth, others), 0)
    return ir.select(hue < 0, hue + 1, hue), chroma, value


def _compose(hue: Tensor, chroma: Tensor, value: Tensor) -> Tensor:
    """The inverse of `_analyse`."""
    sector = hue * 6
    ramps = (ir.absolute(sector - 3) - 1, 2 - ir.absolute(sector - 2), 2 - ir.absolute(sector - 4))
    return ir.stack([value - chroma * (1 - _unit(ramp)) for ramp in ramps], -1)


def _unit(x: Tensor) -> Tensor:
    return ir.minimum(ir.maximum(x, 0), 1)


def _saturation(chroma: Tensor, value: Tensor) -> Tensor:
    return ir.select(value > 0, chroma / value, 0)


@op("RGBToHSV")
def rgb_to_hsv(images: Tensor) -> Tensor:
    """Hue, saturation and value, from red, green and blue."""
    hue, chroma, value = _analyse(*_channels(images))
    return ir.cast(ir.stack([hue, _saturation(chroma, value), value], -1), images.dtype)


@op("HSVToRGB")
def hsv_to_rgb(images: Tensor) -> Tensor:
    """Red, green and blue, from hue, saturation and value."""
    hue, saturation, value = _channels(images)
    return ir.cast(_compose(hue, saturation * value, value), images.dtype)


@op("AdjustHue")
def adjust_hue(images: Tensor, delta: Tensor) -> Tensor:
    """Turn the hue of RGB images by `delta`."""
    require_rank(delta, 0, "delta")
    hue, chroma, value = _analyse(*_channels(images, 3))
    turned = hue + delta
    return ir.cast(_compose(turned - ir.floor(turned), chroma, value), images.dtype)


@op("AdjustSaturation")
def adjust_saturation(images: Tensor, scale: Tensor) -> Tensor:
    """Scale the saturation of RGB images."""
    require_rank(scale, 0, "scale")
    hue, chroma, value = _analyse(*_channels(images, 3))
    return ir.cast(_compose(hue, _unit(_saturation(chroma, value) * scale) * value, value), images.dtype)


@op("AdjustContrastv2")
def adjust_contrast(images: Tensor, contrast_factor: Tensor) -> Tensor:
    """Scale each channel of each image about its mean."""
    ir.check(images.rank >= 3, "images need a height, a width and channels, but have shape {}", images.shape)
    require_rank(contrast_factor, 0, "contrast_factor")
    x = widened(images)
    mean = ir.reduce("add", x, [-3, -2], keep_dims=True) / (x.shape[-3] * x.shape[-2])
    return ir.cast((x - mean) * contrast_factor + mean, images.dtype)


@op("AdjustContrast")
def adjust_contrast_within(images: Tensor, contrast_factor: Tensor, min_value: Tensor, max_value: Tensor) -> Tensor:
    """AdjustContrastv2 in float32, clipped to a range."""
    adjusted = adjust_contrast(ir.cast(images, dtypes.float32), contrast_factor)
    return ir.maximum(ir.minimum(adjusted, max_value), min_value)
