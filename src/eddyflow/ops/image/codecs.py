"""Image files to and from arrays of `[height, width, channels]`, with the pixels that TensorFlow's libraries give."""

from __future__ import annotations

import importlib
import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from eddyflow import errors, extras, limits

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_SIGNATURES = {"JPEG": b"\xff\xd8\xff", "PNG": PNG_SIGNATURE, "GIF": b"GIF8", "BMP": b"BM", "WebP": b"RIFF"}
_LUMA = np.array([9797, 19234, 3737], np.uint32)  # libpng's weights for red, green and blue, out of 2**15


def format_of(data: bytes) -> str:
    """The format of an image file, by its first bytes."""
    for name, signature in _SIGNATURES.items():
        if data.startswith(signature):
            return name
    raise errors.InvalidArgumentError(f"expected an image in one of {', '.join(_SIGNATURES)}, but got {data[:16]!r}")


@cache
def _pillow(module: str = "Image") -> Any:
    extras.require("images", "PIL")
    return importlib.import_module(f"PIL.{module}")


@contextmanager
def _reading(format_name: str) -> Iterator[None]:
    too_large: Any = () if format_name == "JPEG" else _pillow().DecompressionBombError
    try:
        yield
    except too_large as error:
        raise errors.ResourceExhaustedError(f"cannot decode the {format_name} image: {error}") from error
    except (OSError, ValueError, SyntaxError, EOFError, LookupError, struct.error) as error:
        raise errors.InvalidArgumentError(f"cannot decode the {format_name} image: {error}") from error


def _check_pixels(height: int, width: int, frames: int = 1) -> None:
    limits.check("image_pixels", height * width * frames, "the number of pixels in the image")


def _check_channels(format_name: str, channels: int, *allowed: int) -> None:
    if channels and channels not in allowed:
        raise errors.InvalidArgumentError(f"a {format_name} image decodes to {allowed} channels, but not {channels}")


def jpeg_shape(data: bytes) -> tuple[int, int, int]:
    """The height, width and channels that a JPEG file's header states."""
    import simplejpeg

    with _reading("JPEG"):
        height, width, space, _ = simplejpeg.decode_jpeg_header(data, strict=False)
    return height, width, {"Gray": 1, "CMYK": 4, "YCCK": 4}.get(space, 3)


def decode_jpeg(
    data: bytes, channels: int, ratio: int = 1, fancy: bool = True, accurate: bool = False, recover: bool = False
) -> np.ndarray:
    """A JPEG image, `ratio` times smaller. One that ends early is refused unless `recover` is set."""
    import simplejpeg

    _check_channels("JPEG", channels, 1, 3)
    with _reading("JPEG"):
        height, width, space, _ = simplejpeg.decode_jpeg_header(data, strict=False)
        _check_pixels(height, width)
        gray = channels == 1 or (channels == 0 and space == "Gray")
        inks = space in ("CMYK", "YCCK") and not gray
        options: dict[str, Any] = {"fastdct": not accurate, "fastupsample": not fancy}
        options["colorspace"] = "CMYK" if inks else "GRAY" if gray else "RGB"
        if ratio > 1:
            options |= {"min_height": -(-height // ratio), "min_width": -(-width // ratio)}
        try:
            pixels = simplejpeg.decode_jpeg(data, **options)
        except ValueError as warning:
            if "Premature end of JPEG file" in str(warning) and not recover:
                raise
            pixels = simplejpeg.decode_jpeg(data, strict=False, **options)  # cameras write harmless faults
    if inks:
        light = pixels if b"Adobe" in data else ~pixels  # Adobe's files hold the inks inverted
        return (light[..., :3].astype(np.uint16) * light[..., 3:] // 255).astype(np.uint8)
    return pixels


def _png_pixels(data: bytes, layout: str | None = None) -> np.ndarray:
    image = _pillow("PngImagePlugin").PngImageFile(io.BytesIO(data))
    if layout:
        image.tile = [tile._replace(args=layout) for tile in image.tile]
    if image.mode == "P":
        return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
    return np.atleast_3d(np.asarray(image.convert("L") if image.mode == "1" else image))


def decode_png(data: bytes, channels: int, deep: bool) -> np.ndarray:
    """A PNG image. It is uint16 where `deep` is set and the file has 16 bits, otherwise uint8."""
    with _reading("PNG"):
        header = _pillow("PngImagePlugin").PngImageFile(io.BytesIO(data))
        _check_pixels(header.height, header.width)
        layout = str(header.tile[0].args)
        # Pillow keeps only the high bytes of 16-bit colour. Reading the samples in another layout gives the rest.
        if layout == "LA;16B":
            pixels = _png_pixels(data, "RGBA").view(">u2").astype(np.uint16)
        elif layout in ("RGB;16B", "RGBA;16B"):
            pixels = _png_pixels(data).astype(np.uint16) << 8 | _png_pixels(data, layout[:-1] + "L")
        else:
            pixels = _png_pixels(data)
    if channels in (2, 4) and header.mode != "P" and "transparency" in header.info:
        opaque = (pixels != np.array(header.info["transparency"])).any(-1, keepdims=True)
        pixels = np.dstack([pixels, (opaque * np.iinfo(pixels.dtype).max).astype(pixels.dtype)])
    pixels = _with_channels(pixels, channels)
    return pixels if deep or pixels.dtype == np.uint8 else (pixels >> 8).astype(np.uint8)


def _with_channels(pixels: np.ndarray, channels: int) -> np.ndarray:
    """Convert among grey, grey with alpha, RGB and RGBA."""
    if channels in (0, pixels.shape[-1]):
        return pixels
    color, alpha = np.split(pixels, [3 if pixels.shape[-1] > 2 else 1], -1)
    if channels > 2:
        color = np.broadcast_to(color, (*color.shape[:-1], 3))
    elif color.shape[-1] == 3:
        rounding = 2**14 * (pixels.dtype == np.uint16)
        color = ((color @ _LUMA + rounding) >> 15).astype(pixels.dtype)[..., None]
    if channels % 2:
        return color
    return np.concatenate([color, alpha if alpha.size else np.full_like(color[..., :1], np.iinfo(color.dtype).max)], -1)


def decode_bmp(data: bytes, channels: int) -> np.ndarray:
    """A BMP image. Without compression it has a channel for each byte of a pixel, and its palette is not applied."""
    with _reading("BMP"):
        image = _pillow("BmpImagePlugin").BmpImageFile(io.BytesIO(data))
        _check_pixels(image.height, image.width)
        start, width, height, bits = struct.unpack_from("<10xI4xii2xH", data)
        if bits not in (8, 24, 32) or image.info["compression"] not in (0, 3):
            return _with_channels(np.asarray(image.convert("RGB")), channels)
        row = (width * bits + 31) // 32 * 4
        rows = np.frombuffer(data, np.uint8, row * abs(height), start).reshape(-1, row)[:: -1 if height > 0 else 1]
    pixels = rows[:, : width * bits // 8].reshape(abs(height), width, -1)
    return _with_channels(pixels if bits == 8 else pixels[..., [2, 1, 0, 3][: bits // 8]], channels)


def decode_frames(data: bytes, channels: int, first_only: bool) -> np.ndarray:
    """The frames of a GIF or WebP image, as `[frames, height, width, channels]`."""
    name = format_of(data)
    _check_channels(name, channels, *((3,) if name == "GIF" else (3, 4)))
    with _reading(name):
        plugin = "Gif" if name == "GIF" else name
        image = getattr(_pillow(f"{plugin}ImagePlugin"), f"{plugin}ImageFile")(io.BytesIO(data))
        _check_pixels(image.height, image.width)
        count = 1 if first_only else image.n_frames
        _check_pixels(image.height, image.width, count)
        channels = channels or (4 if name == "WebP" and (image.mode == "RGBA" or image.n_frames > 1) else 3)
        frames = np.zeros((count, image.height, image.width, channels), np.uint8)
        for index in range(count):
            image.seek(index)
            pixels = np.asarray(image.convert("RGBA"))
            shown = pixels[..., 3:] > 0 if name == "GIF" else True
            frames[index] = np.where(shown, pixels[..., :channels], frames[max(index - 1, 0)])
    return frames


def encode_jpeg(pixels: np.ndarray, **options: Any) -> bytes:
    """A JPEG file of grey or RGB pixels. `options` are those of Pillow's encoder."""
    if not pixels.size or max(pixels.shape) > 65500:
        raise errors.InvalidArgumentError(f"a JPEG image cannot have shape {list(pixels.shape)}")
    if pixels.shape[-1] == 1:
        pixels, options = pixels[..., 0], options | {"subsampling": -1}
    _pillow().fromarray(pixels).save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


def encode_png(pixels: np.ndarray, compression: int) -> bytes:
    """A PNG file of uint8 or uint16 pixels. Pillow cannot write 16-bit colour, and the container is three chunks."""
    height, width, channels = pixels.shape
    rows = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">")).view(np.uint8).reshape(height, -1)
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, 2, axis=1)  # filter 2: less the row above
    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, (0, 4, 2, 6)[channels - 1])
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(filtered.tobytes(), compression), b"IEND")
    return PNG_SIGNATURE + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )
