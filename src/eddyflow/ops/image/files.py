"""The ops that decode and encode images. As in TensorFlow, a decoder goes by the content and not by its own name."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.image import codecs
from eddyflow.ops.registry import op

ANIMATED = ("GIF", "WebP")


def _frames(data: bytes, channels: int, dtype: DType, first_only: bool = False, **jpeg: Any) -> np.ndarray:
    """An image of any format, as `[frames, height, width, channels]` over the whole range of `dtype`."""
    name = codecs.format_of(data)
    if name in ANIMATED:
        frames = codecs.decode_frames(data, channels, first_only)
    elif name == "JPEG":
        frames = codecs.decode_jpeg(data, channels, **jpeg)[None]
    elif name == "PNG":
        frames = codecs.decode_png(data, channels, deep=dtype is not dtypes.uint8)[None]
    else:
        frames = codecs.decode_bmp(data, channels)[None]
    if dtype.is_floating:
        return frames * np.float32(1 / np.iinfo(frames.dtype).max)
    return frames if frames.dtype == dtype.numpy else frames * np.uint16(257 if name == "PNG" else 256)


def _decode(contents: Tensor, rank: int, channels: int, dtype: DType = dtypes.uint8, **options: Any) -> Tensor:
    require_rank(contents, 0, "the contents")
    ir.check(0 <= channels <= 4, "channels must be from 0 to 4, but is {}", channels)

    def decode(data: np.ndarray) -> np.ndarray:
        frames = _frames(data.item(), channels, dtype, **options)
        if rank == 3 and len(frames) != 1:
            raise errors.InvalidArgumentError(f"the image has {len(frames)} frames; use DecodeGif or DecodeImage")
        return frames if rank == 4 else frames[0]

    return ir.host(decode, [contents], [(dtype, [*[None] * (rank - 1), channels or None])])[0]


@op("DecodeJpeg", "DecodeAndCropJpeg")
def decode_jpeg(
    contents: Tensor,
    crop_window: Tensor | None = None,
    *,
    channels: int,
    ratio: int,
    fancy_upscaling: bool,
    try_recover_truncated: bool,
    acceptable_fraction: float,
    dct_method: str,
) -> Tensor:
    """The pixels of an image, or of a window `[y, x, height, width]` of it."""
    ir.check(ratio in (1, 2, 4, 8), "ratio must be 1, 2, 4 or 8, but is {}", ratio)
    known = dct_method in ("", "INTEGER_FAST", "INTEGER_ACCURATE")
    ir.check(known, "dct_method must be INTEGER_FAST or INTEGER_ACCURATE, but is {}", dct_method)
    if acceptable_fraction < 1 and not try_recover_truncated:
        raise errors.UnimplementedError("an acceptable_fraction under 1 is supported only with try_recover_truncated")
    options = {"ratio": ratio, "fancy": fancy_upscaling, "accurate": dct_method == "INTEGER_ACCURATE"}
    image = _decode(contents, 3, channels, dtypes.uint8, recover=try_recover_truncated, **options)
    if crop_window is None:
        return image
    ir.same_shape(crop_window.shape, (4,), "crop_window and [y, x, height, width]")
    y, x, height, width = crop_window.dims()
    ir.check((height > 0) & (width > 0), "crop_window cannot be empty, but is {}", crop_window)
    return ir.narrow(ir.narrow(image, 0, y, height), 1, x, width)


@op("DecodePng", "DecodeBmp")
def decode_still(contents: Tensor, *, channels: int, dtype: DType = dtypes.uint8) -> Tensor:
    """The pixels of an image."""
    return _decode(contents, 3, channels, dtype)


@op("DecodeGif", "DecodeWebP")
def decode_animation(contents: Tensor, *, channels: int = 3, dtype: DType = dtypes.uint8) -> Tensor:
    """The pixels of each frame of an image."""
    return _decode(contents, 4, channels, dtype)


@op("DecodeImage")
def decode_image(contents: Tensor, *, channels: int, dtype: DType, expand_animations: bool) -> Tensor:
    """The pixels of an image: of every frame, or of the first, where its format has frames."""
    if not expand_animations:
        return _decode(contents, 3, channels, dtype, first_only=True)
    require_rank(contents, 0, "the contents")
    if contents.array is None:
        ir.require_eager("with expand_animations, the rank of a decoded image depends on its format")
    return _decode(contents, 4 if codecs.format_of(contents.numpy().item()) in ANIMATED else 3, channels, dtype)


@op("ExtractJpegShape")
def extract_jpeg_shape(contents: Tensor, *, output_type: DType) -> Tensor:
    """The height, width and channels of a JPEG image, from its header."""
    require_rank(contents, 0, "the contents")
    return ir.host(lambda data: codecs.jpeg_shape(data.item()), [contents], [(output_type, [3])])[0]


def _encode_jpeg(image: Tensor, quality: Tensor, density: bytes, **options: Any) -> Tensor:
    require_rank(image, 3, "the image")
    require_rank(quality, 0, "quality")
    channels = image.shape[2]
    ir.check(dims.equal(channels, 1) | dims.equal(channels, 3), "a JPEG image has 1 or 3 channels, not {}", channels)
    ir.check((quality >= 0) & (quality <= 100), "quality must be from 0 to 100, but is {}", quality)

    def encode(pixels: np.ndarray, quality: np.ndarray) -> bytes:
        data = codecs.encode_jpeg(pixels, quality=int(quality), **options)
        return data[:13] + density + data[18:]  # its place in the JFIF header; Pillow can write only inches

    return ir.host(encode, [image, quality], [(dtypes.string, [])])[0]


def _density(unit: str = "in", x: int = 300, y: int = 300) -> bytes:
    return struct.pack(">BHH", 1 if unit == "in" else 2, x % 2**16, y % 2**16)


@op("EncodeJpeg")
def encode_jpeg(
    image: Tensor,
    *,
    format: str,
    quality: int,
    progressive: bool,
    optimize_size: bool,
    chroma_downsampling: bool,
    density_unit: str,
    x_density: int,
    y_density: int,
    xmp_metadata: str,
) -> Tensor:
    """A JPEG file of a grey or RGB image."""
    if format:
        expected = (3 if format == "rgb" else 1,)
        ir.same_shape(image.shape[2:], expected, f"the channels of the image and of the format {format}")
    return _encode_jpeg(
        image,
        ir.constant(quality, dtypes.int32),
        _density(density_unit, x_density, y_density),
        progressive=progressive,
        optimize=optimize_size,
        subsampling="4:2:0" if chroma_downsampling else "4:4:4",
        xmp=xmp_metadata.encode(errors="surrogateescape"),
    )


@op("EncodeJpegVariableQuality")
def encode_jpeg_variable_quality(images: Tensor, quality: Tensor) -> Tensor:
    """A JPEG file, with the quality as an input."""
    return _encode_jpeg(images, quality, _density(), subsampling="4:2:0")


@op("EncodePng")
def encode_png(image: Tensor, *, compression: int) -> Tensor:
    """A PNG file for each image of the last three axes."""
    ir.check(-1 <= compression <= 9, "compression must be from -1 to 9, but is {}", compression)
    valid = image.rank >= 3 and (dims.product(image.shape[-3:]) > 0) & (image.shape[-1] <= 4)
    ir.check(valid, "expected images with pixels of 1 to 4 channels, but got shape {}", image.shape)

    def encode(images: np.ndarray) -> np.ndarray:
        files = [codecs.encode_png(images[at], compression) for at in np.ndindex(images.shape[:-3])]
        return np.array(files, object).reshape(images.shape[:-3])

    return ir.host(encode, [image], [(dtypes.string, image.shape[:-3])])[0]
