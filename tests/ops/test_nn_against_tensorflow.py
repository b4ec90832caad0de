"""The nn, image and quantized ops against TensorFlow's kernels, over attributes that the suites hold few cases of."""

import io
import itertools

import numpy as np
import pytest
from PIL import Image
from support import as_array, run_op

from eddyflow import dtypes
from eddyflow.graph import find_signature

tf = pytest.importorskip("tensorflow")
rng = np.random.default_rng(0)
CASES = []
BOTH = (False, True)


def normal(*shape):
    return rng.standard_normal(shape).astype(np.float32)


def unit(*shape):
    return rng.random(shape, np.float32)


def codes(*shape, dtype=np.uint8):
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)


def case(op, *inputs, **attrs):
    CASES.append(pytest.param(op, inputs, attrs, id=f"{op}-{len(CASES)}"))


def reference(op, inputs, attrs):
    def tensor(argument, value):
        array, dtype = as_array(value), attrs.get(argument.type_attr)
        return tf.bitcast(array, tf.as_dtype(dtype.name)) if dtype and dtype.is_quantized else tf.constant(array)

    signature = find_signature(op)
    given = {
        each.name: [tensor(each, x) for x in value] if each.is_list else tensor(each, value)
        for each, value in zip(signature.inputs, inputs, strict=True)
    }
    inferred = {each.type_attr for each in signature.inputs}
    options = {
        k: tf.as_dtype(v.name) if isinstance(v, dtypes.DType) else v for k, v in attrs.items() if k not in inferred
    }
    results = tf.nest.flatten(getattr(tf.raw_ops, op)(**given, **options))
    return [np.array(x.numpy(), object if x.dtype == tf.string else None) for x in results]


def image_file(pixels, format, mode=None, **options):
    image = Image.fromarray(pixels)
    (image.convert(mode) if mode else image).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def recurrent_cases():
    weights = [normal(7, 16), normal(4), normal(4), normal(4), normal(16)]
    for peephole in BOTH:
        step = [normal(2, 3), normal(2, 4), normal(2, 4), *weights]
        case("LSTMBlockCell", *step, use_peephole=peephole, cell_clip=0.5)
        case("LSTMBlockCellGrad", *step, *unit(8, 2, 4), use_peephole=peephole)
        sequence = [np.int64(5), normal(5, 2, 3), *step[1:]]
        for version in ("", "V2"):
            case("BlockLSTM" + version, *sequence, use_peephole=peephole)
            case("BlockLSTMGrad" + version, *sequence, *unit(9, 5, 2, 4), use_peephole=peephole)
    gru = [normal(2, 3), normal(2, 4), normal(7, 8), normal(7, 4), normal(8), normal(4)]
    case("GRUBlockCell", *gru)
    case("GRUBlockCellGrad", *gru, *unit(4, 2, 4))
    logits, lengths = normal(9, 4, 5) * 2, [9, 3, 7, 2]
    labels = [np.array([[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2], [2, 0], [3, 0]]), [1, 1, 3, 2, 2, 0, 4, 3]]
    for merge, collapse in itertools.product(BOTH, BOTH):
        case("CTCLoss", logits, *labels, lengths, ctc_merge_repeated=merge, preprocess_collapse_repeated=collapse)
    case("CTCLoss", logits, *labels, [9, 2, 0, 2], ignore_longer_outputs_than_inputs=True)
    for merge in BOTH:
        case("CTCGreedyDecoder", logits, lengths, merge_repeated=merge, blank_index=merge - 1)
        case("CTCBeamSearchDecoder", logits, lengths, beam_width=4 + 20 * merge, top_paths=3, merge_repeated=merge)


def window_cases():
    x = normal(2, 9, 8, 4)
    for stride, padding in itertools.product((1, 2, 3), ("SAME", "VALID")):
        attrs = {"strides": [1, stride, stride, 1], "padding": padding}
        for op, filter in (("Conv2D", normal(3, 2, 4, 5)), ("DepthwiseConv2dNative", normal(2, 3, 4, 2))):
            gradient = normal(*reference(op, [x, filter], attrs)[0].shape)
            case(op + "BackpropInput", x.shape, filter, gradient, **attrs)
            case(op + "BackpropFilter", x, filter.shape, gradient, **attrs)
    case("FusedPadConv2D", x[:1], [[0, 0], [1, 2], [2, 0], [0, 0]], normal(3, 3, 4, 2), mode="REFLECT", **attrs)
    case("LRNGrad", normal(*x.shape), x, reference("LRN", [x], {"beta": 0.75})[0], beta=0.75)
    for pseudo, kind in itertools.product(BOTH, ("Max", "Avg")):
        attrs = {"pooling_ratio": [1, 1.44, 1.5, 1], "deterministic": True, "seed": 3, "seed2": 5}
        case(f"Fractional{kind}Pool", x, pseudo_random=pseudo, overlapping=pseudo, **attrs)
    for overlapping in BOTH:
        attrs = {"pooling_ratio": [1, 1.44, 1.5, 1], "overlapping": overlapping, "deterministic": True, "seed": 1}
        y, *edges = reference("FractionalMaxPool", [x], attrs)
        case("FractionalMaxPoolGrad", x, y, normal(*y.shape), *edges, overlapping=overlapping)
        case("FractionalAvgPoolGrad", np.array(x.shape), normal(*y.shape), *edges, overlapping=overlapping)


def image_cases():
    x = unit(2, 7, 9, 3)
    for (corners, centers), size in itertools.product(
        [(False, False), (True, False), (False, True)], [(3, 20), (1, 4)]
    ):
        attrs = {"align_corners": corners, "half_pixel_centers": centers}
        for op in ("ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor"):
            case(op, x, size, **attrs)
        case("ResizeBicubicGrad", normal(2, *size, 3), x, **attrs)
        case("ResizeArea", x, size, align_corners=corners)
    for kernel in ("lanczos1", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"):
        case("ScaleAndTranslate", x, [4, 12], [0.45, 1.3], [0.7, -1.2], kernel_type=kernel)
    transforms = np.float32([[1, 0.3, -9, -0.4, 2, 1, 0.01, 0], [-3, 0, 4, 0.2, -2.5, 30, 0, 0.02]])
    for how, fill in itertools.product(("NEAREST", "BILINEAR"), ("CONSTANT", "NEAREST", "REFLECT", "WRAP")):
        case("ImageProjectiveTransformV3", x, transforms, [8, 6], 0.5, interpolation=how, fill_mode=fill)
    boxes, owners = unit(5, 4) * 1.4 - 0.2, [0, 1, 1, 0, 1]
    for method in ("bilinear", "nearest"):
        case("CropAndResize", x, boxes, owners, [3, 1], method=method, extrapolation_value=2.0)
        case("CropAndResizeGradImage", normal(5, 4, 3, 3), boxes, owners, x.shape, method=method, T=dtypes.float32)
    case("CropAndResizeGradBoxes", normal(5, 4, 1, 3), x, boxes, owners)
    for op, centered, normalized in itertools.product(("ExtractGlimpse", "ExtractGlimpseV2"), BOTH, BOTH):
        attrs = {"centered": centered, "normalized": normalized, "uniform_noise": False, "noise": "zero"}
        case(op, x, [3, 4], [[0.3, 0.9], [-0.6, 0.1]], **attrs)
    case("DrawBoundingBoxes", x, unit(2, 12, 4) * 1.4 - 0.2)
    case("DrawBoundingBoxesV2", x, np.sort(unit(2, 3, 4)), unit(2, 4))
    case("StatelessSampleDistortedBoundingBox", [40, 50, 3], np.sort(unit(1, 2, 4)), 0.5, [4, 2])
    case("AdjustHue", x, -0.4)
    case("AdjustSaturation", x, 1.7)

    boxes, scores = unit(40, 4), unit(40).round(1)
    case("NonMaxSuppression", boxes, scores, 50, iou_threshold=0.3)
    case("NonMaxSuppressionV2", boxes[:0], scores[:0], 5, 0.3)
    case("NonMaxSuppressionV4", boxes, scores, 30, 0.2, 0.3, pad_to_max_output_size=True)
    case("NonMaxSuppressionV5", boxes, unit(40), 30, 0.5, 0.2, 0.3)
    case("NonMaxSuppressionWithOverlaps", unit(40, 40), scores, 30, 0.8, 0.1)
    for sets, pad in ((1, False), (3, True)):
        case(
            "CombinedNonMaxSuppression", unit(2, 20, sets, 4) * 1.2, unit(2, 20, 3), 4, 15, 0.2, 0.5, pad_per_class=pad
        )


def codec_cases():
    pixels = codes(21, 19, 4)
    rgb = pixels[..., :3]
    jpeg = image_file(rgb, "JPEG")
    for attrs in ({}, {"channels": 1}, {"ratio": 2}, {"ratio": 8}, {"fancy_upscaling": False}):
        case("DecodeJpeg", jpeg, **attrs)
    case("DecodeJpeg", jpeg, dct_method="INTEGER_ACCURATE")
    case("DecodeJpeg", jpeg[:-2] + b"spare bytes" + jpeg[-2:])
    for mode, channels in itertools.product(("L", "CMYK"), (0, 3)):
        case("DecodeJpeg", image_file(rgb, "JPEG", mode, progressive=True), channels=channels)
    case("DecodeAndCropJpeg", image_file(rgb, "JPEG", subsampling=0), [2, 3, 10, 9])
    case("ExtractJpegShape", jpeg)
    pngs = [image_file(pixels, "PNG", mode) for mode in ("L", "LA", "RGB", "RGBA", "P")]
    pngs += [image_file(rgb, "PNG", "P"), image_file(rgb, "PNG", transparency=tuple(rgb[0, 0].tolist()))]
    deep = [reference("EncodePng", [codes(5, 4, n, dtype=np.uint16)], {})[0].item() for n in (1, 2, 3, 4)]
    for png, channels in itertools.product(pngs + deep, (0, 1, 3, 4)):
        case(
            "DecodePng", png, channels=channels, dtype=dtypes.uint16 if png in deep and channels != 3 else dtypes.uint8
        )
    case("DecodePng", image_file(rgb, "PNG", "1"))
    for mode, channels in itertools.product(("L", "RGB", "RGBA"), (0, 3, 4)):
        case("DecodeBmp", image_file(pixels, "BMP", mode), channels=channels)
    gif = image_file(rgb, "GIF", save_all=True, append_images=[Image.fromarray(np.tril(rgb.T).T)])
    case("DecodeGif", gif)
    case("DecodeWebP", image_file(rgb, "WEBP"))
    case("DecodeImage", gif, expand_animations=False)
    for data, dtype in itertools.product((jpeg, gif, pngs[2], image_file(rgb, "BMP")), (dtypes.uint16, dtypes.float32)):
        case("DecodeImage", data, dtype=dtype)
    case("EncodeJpeg", rgb)
    case("EncodeJpeg", rgb, quality=60, progressive=True, chroma_downsampling=False, density_unit="cm", x_density=7)
    case("EncodeJpegVariableQuality", rgb[..., :1], 40)


def quantized_cases():
    x, quint8, qint32 = normal(4, 50) * 3, dtypes.quint8, dtypes.qint32
    for dtype, mode in itertools.product(
        (quint8, dtypes.qint8, dtypes.qint16), ("MIN_COMBINED", "MIN_FIRST", "SCALED")
    ):
        # For quint8, oneDNN's MIN_FIRST differs from TensorFlow's own unless the range starts at zero.
        case("QuantizeV2", x, 0.0 if (dtype, mode) == (quint8, "MIN_FIRST") else -4.1, 5.3, T=dtype, mode=mode)
        case("Dequantize", codes(50, dtype=dtype.numpy), -4.1, 5.3, T=dtype, mode=mode)
    case("QuantizeV2", x, -unit(4), unit(4), T=dtypes.qint8, mode="SCALED", axis=0, narrow_range=True)
    wide = codes(200, dtype=np.int32) >> 4
    case("Requantize", wide, -90.0, 100.0, -3.0, 11.0, Tinput=qint32, out_type=quint8)
    case("QuantizeDownAndShrinkRange", wide, -90.0, 100.0, Tinput=qint32, out_type=quint8)
    ranges, pair, images = (-1.3, 2.0, -0.7, 0.4), {"T1": quint8, "T2": quint8}, codes(2, 5, 6, 3)
    case("QuantizedMatMul", codes(3, 9), codes(4, 9), *ranges, transpose_b=True, **pair)
    case("QuantizedBiasAdd", images, codes(3), *ranges, out_type=qint32, **pair)
    for op, other in itertools.product(("QuantizedAdd", "QuantizedMul"), (codes(), codes(3), codes(2, 5, 6, 3))):
        case(op, images, other, *ranges, **pair)
    window = {"strides": [1, 2, 2, 1], "padding": "SAME"}
    case("QuantizedConv2D", images, codes(3, 3, 3, 2), *ranges, Tinput=quint8, Tfilter=quint8, **window)
    case("QuantizedMaxPool", images, -1.0, 2.0, T=quint8, ksize=[1, 3, 3, 1], **window)
    case("QuantizedRelu6", images, -3.0, 9.0, Tinput=quint8)
    case("QuantizedReshape", images, [-1, 3], -3.0, 9.0, T=quint8)
    case("QuantizedConcat", 1, [images, images], [-1.0, 0.5], [2.0, 1.0], T=quint8)
    for narrow in BOTH:
        attrs = {"narrow_range": narrow, "num_bits": 5}
        case("FakeQuantWithMinMaxArgs", x, min=-1.1, max=3.0, **attrs)
        case("FakeQuantWithMinMaxArgsGradient", normal(4, 50), x, **attrs)
        for kind, low, high in (("", 0.2, 3.0), ("", 0.0, 0.0), ("PerChannel", -unit(50), unit(50))):
            case(f"FakeQuantWithMinMaxVars{kind}", x, low, high, **attrs)
            case(f"FakeQuantWithMinMaxVars{kind}Gradient", normal(4, 50), x, low, high, **attrs)
        case("QuantizeAndDequantizeV2", x, -2.0, 1.0, range_given=narrow, round_mode="HALF_UP", **attrs)
        case("QuantizeAndDequantizeV3", x, -unit(4), unit(4), 4, axis=0, range_given=narrow, signed_input=narrow)
    case("QuantizeAndDequantizeV4Grad", normal(4, 50), x, -2.0, 1.0)


for add_cases in (recurrent_cases, window_cases, image_cases, codec_cases, quantized_cases):
    add_cases()


# Compiling costs far more than running, so only the last case of each op is compiled.
COMPILED = list({each.values[0]: each for each in CASES}.values())


@pytest.mark.parametrize(("op", "inputs", "attrs"), CASES)
def test_interpreted_op_matches_tensorflow(op, inputs, attrs):
    compare(op, inputs, attrs, "interpret")


@pytest.mark.parametrize(("op", "inputs", "attrs"), COMPILED)
def test_compiled_op_matches_tensorflow(op, inputs, attrs):
    compare(op, inputs, attrs, "native")


def compare(op, inputs, attrs, mode):
    got = run_op(op, *inputs, **{**attrs, "mode": mode, "mode_attr": attrs.get("mode")})
    for ours, theirs in zip(got if isinstance(got, list) else [got], reference(op, inputs, attrs), strict=True):
        ours = np.asarray(ours, object if theirs.dtype == object else None)
        if theirs.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=2e-5, strict=True)
        else:
            np.testing.assert_array_equal(ours, theirs, strict=True)
