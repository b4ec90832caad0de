"""The image ops, on pictures small enough to work out by hand."""

import colorsys

import numpy as np
import pytest
from support import MODES, run_op

from eddyflow import dtypes, errors, limits

pytestmark = pytest.mark.parametrize("mode", MODES)
rng = np.random.default_rng(0)


def image(rows):
    return np.float32(rows)[None, ..., None]


SQUARE, COLORS = image([[0, 2], [4, 6]]), rng.random((1, 30, 3), np.float32)
HSV = np.array([[colorsys.rgb_to_hsv(*pixel) for pixel in COLORS[0]]], np.float32)
BOXES, SCORES = np.float32([[0, 0, 1, 1], [1, 1.1, 0, 0.1], [0, 5, 1, 6]]), [0.8, 0.9, 0.3]
NOISE = rng.integers(0, 256, (24, 16, 3), np.uint8)
VALUES = [
    ("ResizeBilinear", [SQUARE, [3, 3]], {"align_corners": True}, image([[0, 1, 2], [2, 3, 4], [4, 5, 6]])),
    ("ResizeBilinear", [SQUARE, [1, 4]], {"half_pixel_centers": True}, image([[2, 2.5, 3.5, 4]])),
    ("ResizeBilinearGrad", [image([[4]]), SQUARE], {"half_pixel_centers": True}, image([[1, 1], [1, 1]])),
    ("ResizeNearestNeighbor", [SQUARE, [1, 4]], {}, image([[0, 0, 2, 2]])),
    ("ResizeArea", [SQUARE, [1, 1]], {}, image([[3]])),
    ("ResizeBicubic", [SQUARE, [2, 2]], {}, SQUARE),
    ("ScaleAndTranslate", [SQUARE, [2, 2], [1.0, 1.0], [0.0, 1.0]], {"kernel_type": "box"}, image([[0, 0], [0, 4]])),
    ("CropAndResize", [SQUARE, [[0.5, 0.0, 0.5, 2.0]], [0], [1, 3]], {"extrapolation_value": 9.0}, image([[2, 4, 9]])),
    (
        "ImageProjectiveTransformV3",
        [SQUARE, np.float32([[1, 0, 1, 0, 1, 0, 0, 0]]), [2, 2], 9.0],
        {"interpolation": "NEAREST"},
        image([[2, 9], [6, 9]]),
    ),
    ("RGBToHSV", [COLORS], {}, HSV),
    ("HSVToRGB", [HSV], {}, COLORS),
    ("AdjustHue", [COLORS, 1 / 3], {}, np.roll(COLORS, 1, -1)),
    ("AdjustSaturation", [COLORS, 0.0], {}, HSV[..., [2, 2, 2]]),
    ("AdjustContrastv2", [SQUARE, 2.0], {}, image([[-3, 1], [5, 9]])),
    ("NonMaxSuppressionV2", [BOXES, SCORES, 5, 0.5], {}, [1, 2]),
    ("NonMaxSuppressionV3", [BOXES, SCORES, 5, 0.9, 0.5], {}, [1, 0]),
]


@pytest.mark.parametrize(("op", "inputs", "attrs", "expected"), VALUES, ids=[each[0] for each in VALUES])
def test_value(op, inputs, attrs, expected, mode):
    got = run_op(op, *inputs, mode=mode, **attrs)
    assert got.shape == np.shape(expected)
    np.testing.assert_allclose(got, expected, atol=1e-5)


@pytest.mark.parametrize(("dtype", "channels"), [(dtypes.uint8, 3), (dtypes.uint16, 2), (dtypes.uint16, 4)])
def test_png_loses_nothing(dtype, channels, mode):
    pixels = rng.integers(0, 256**dtype.size, (5, 7, channels), dtype.numpy)
    file = run_op("EncodePng", pixels, mode=mode)
    np.testing.assert_array_equal(
        run_op("DecodePng", np.array(file, object), dtype=dtype, mode=mode), pixels, strict=True
    )


def encoded(op):
    return np.array(run_op(op, NOISE, mode="interpret"), object).item()


def test_truncated_jpeg_is_read_only_on_request(mode):
    file = encoded("EncodeJpeg")
    with pytest.raises(errors.InvalidArgumentError, match="Premature end"):
        run_op("DecodeJpeg", file[:-40], mode=mode)
    recovered = run_op("DecodeJpeg", file[:-40], try_recover_truncated=True, mode=mode)
    np.testing.assert_array_equal(recovered[:8], run_op("DecodeJpeg", file, mode=mode)[:8])


@pytest.mark.parametrize("encoder", ["EncodeJpeg", "EncodePng"])
def test_pixel_limit(encoder, mode, monkeypatch):
    monkeypatch.setattr(limits, "image_pixels", 100)
    with pytest.raises(errors.ResourceExhaustedError, match="image_pixels"):
        run_op("DecodeImage", encoded(encoder), mode=mode)


@pytest.mark.parametrize(
    "file", [b"", b"text", b"BM1", b"GIF89a", b"RIFF1234", b"\xff\xd8\xff1", b"\x89PNG\r\n\x1a\n1"]
)
def test_damaged_file_is_refused(file, mode):
    with pytest.raises(errors.InvalidArgumentError, match="image"):
        run_op("DecodeImage", file, mode=mode)


@pytest.mark.parametrize(
    ("op", "inputs", "message"),
    [
        ("ResizeBilinear", [SQUARE, [0, 2]], "at least 1"),
        ("CropAndResize", [SQUARE, BOXES[:1], [1], [2, 2]], "box_ind 1"),
        ("NonMaxSuppressionV2", [BOXES, SCORES, 5, 1.5], "iou_threshold"),
    ],
)
def test_bad_input_is_refused(op, inputs, message, mode):
    with pytest.raises(errors.InvalidArgumentError, match=message):
        run_op(op, *inputs, mode=mode)
