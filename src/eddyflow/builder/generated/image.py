"""The ops of `ops.image`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="image")
class AdjustContrast(OperandOp):
    OP_NAME = "AdjustContrastv2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, contrast_factor: OperandLike, *, name: str | None = None,
    ) -> AdjustContrast:
        """Scale each channel of each image about its mean."""
        return AdjustContrast(build(scope, AdjustContrast.OP_NAME, [images, contrast_factor], {}, name))


@operator(group="image")
class AdjustHue(OperandOp):
    OP_NAME = "AdjustHue"
    output = output("output")

    @staticmethod
    def create(scope: Scope, images: OperandLike, delta: OperandLike, *, name: str | None = None) -> AdjustHue:
        """Turn the hue of RGB images by `delta`."""
        return AdjustHue(build(scope, AdjustHue.OP_NAME, [images, delta], {}, name))


@operator(group="image")
class AdjustSaturation(OperandOp):
    OP_NAME = "AdjustSaturation"
    output = output("output")

    @staticmethod
    def create(scope: Scope, images: OperandLike, scale: OperandLike, *, name: str | None = None) -> AdjustSaturation:
        """Scale the saturation of RGB images."""
        return AdjustSaturation(build(scope, AdjustSaturation.OP_NAME, [images, scale], {}, name))


@operator(group="image")
class CombinedNonMaxSuppression(Op):
    OP_NAME = "CombinedNonMaxSuppression"
    nmsed_boxes = output("nmsed_boxes")
    nmsed_scores = output("nmsed_scores")
    nmsed_classes = output("nmsed_classes")
    valid_detections = output("valid_detections")

    @staticmethod
    def create(
        scope: Scope, boxes: OperandLike, scores: OperandLike, max_output_size_per_class: OperandLike,
        max_total_size: OperandLike, iou_threshold: OperandLike, score_threshold: OperandLike, *,
        pad_per_class: bool = False, clip_boxes: bool = True, name: str | None = None,
    ) -> CombinedNonMaxSuppression:
        """For each image, the boxes, scores, classes and number of the best detections, suppressed within each
        class."""
        return CombinedNonMaxSuppression(build(
            scope, CombinedNonMaxSuppression.OP_NAME, [boxes, scores, max_output_size_per_class, max_total_size,
            iou_threshold, score_threshold], {"pad_per_class": pad_per_class, "clip_boxes": clip_boxes}, name,
        ))


@operator(group="image")
class CropAndResize(OperandOp):
    OP_NAME = "CropAndResize"
    crops = output("crops")

    @staticmethod
    def create(
        scope: Scope, image: OperandLike, boxes: OperandLike, box_ind: OperandLike, crop_size: OperandLike, *,
        method: str = "bilinear", extrapolation_value: float = 0.0, name: str | None = None,
    ) -> CropAndResize:
        """Each box of its image, resampled to one size."""
        return CropAndResize(build(
            scope, CropAndResize.OP_NAME, [image, boxes, box_ind, crop_size], {"method": method,
            "extrapolation_value": extrapolation_value}, name,
        ))


@operator(group="image")
class CropAndResizeGradBoxes(OperandOp):
    OP_NAME = "CropAndResizeGradBoxes"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grads: OperandLike, image: OperandLike, boxes: OperandLike, box_ind: OperandLike, *,
        method: str = "bilinear", name: str | None = None,
    ) -> CropAndResizeGradBoxes:
        """The gradient of CropAndResize's boxes."""
        return CropAndResizeGradBoxes(build(
            scope, CropAndResizeGradBoxes.OP_NAME, [grads, image, boxes, box_ind], {"method": method}, name,
        ))


@operator(group="image")
class CropAndResizeGradImage(OperandOp):
    OP_NAME = "CropAndResizeGradImage"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grads: OperandLike, boxes: OperandLike, box_ind: OperandLike, image_size: OperandLike, T: DType,
        *, method: str = "bilinear", name: str | None = None,
    ) -> CropAndResizeGradImage:
        """The gradient of CropAndResize's images."""
        return CropAndResizeGradImage(build(
            scope, CropAndResizeGradImage.OP_NAME, [grads, boxes, box_ind, image_size], {"T": T, "method": method},
            name,
        ))


@operator(group="image")
class DecodeAndCropJpeg(OperandOp):
    OP_NAME = "DecodeAndCropJpeg"
    image = output("image")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, crop_window: OperandLike, *, channels: int = 0, ratio: int = 1,
        fancy_upscaling: bool = True, try_recover_truncated: bool = False, acceptable_fraction: float = 1.0,
        dct_method: str = "", name: str | None = None,
    ) -> DecodeAndCropJpeg:
        """The pixels of an image, or of a window `[y, x, height, width]` of it."""
        return DecodeAndCropJpeg(build(
            scope, DecodeAndCropJpeg.OP_NAME, [contents, crop_window], {"channels": channels, "ratio": ratio,
            "fancy_upscaling": fancy_upscaling, "try_recover_truncated": try_recover_truncated,
            "acceptable_fraction": acceptable_fraction, "dct_method": dct_method}, name,
        ))


@operator(group="image")
class DecodeBmp(OperandOp):
    OP_NAME = "DecodeBmp"
    image = output("image")

    @staticmethod
    def create(scope: Scope, contents: OperandLike, *, channels: int = 0, name: str | None = None) -> DecodeBmp:
        """The pixels of an image."""
        return DecodeBmp(build(scope, DecodeBmp.OP_NAME, [contents], {"channels": channels}, name))


@operator(group="image")
class DecodeGif(OperandOp):
    OP_NAME = "DecodeGif"
    image = output("image")

    @staticmethod
    def create(scope: Scope, contents: OperandLike, *, name: str | None = None) -> DecodeGif:
        """The pixels of each frame of an image."""
        return DecodeGif(build(scope, DecodeGif.OP_NAME, [contents], {}, name))


@operator(group="image")
class DecodeImage(OperandOp):
    OP_NAME = "DecodeImage"
    image = output("image")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, *, channels: int = 0, dtype: DType = _dtypes.uint8,
        expand_animations: bool = True, name: str | None = None,
    ) -> DecodeImage:
        """The pixels of an image: of every frame, or of the first, where its format has frames."""
        return DecodeImage(build(
            scope, DecodeImage.OP_NAME, [contents], {"channels": channels, "dtype": dtype,
            "expand_animations": expand_animations}, name,
        ))


@operator(group="image")
class DecodeJpeg(OperandOp):
    OP_NAME = "DecodeJpeg"
    image = output("image")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, *, channels: int = 0, ratio: int = 1, fancy_upscaling: bool = True,
        try_recover_truncated: bool = False, acceptable_fraction: float = 1.0, dct_method: str = "",
        name: str | None = None,
    ) -> DecodeJpeg:
        """The pixels of an image, or of a window `[y, x, height, width]` of it."""
        return DecodeJpeg(build(
            scope, DecodeJpeg.OP_NAME, [contents], {"channels": channels, "ratio": ratio,
            "fancy_upscaling": fancy_upscaling, "try_recover_truncated": try_recover_truncated,
            "acceptable_fraction": acceptable_fraction, "dct_method": dct_method}, name,
        ))


@operator(group="image")
class DecodePng(OperandOp):
    OP_NAME = "DecodePng"
    image = output("image")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, *, channels: int = 0, dtype: DType = _dtypes.uint8,
        name: str | None = None,
    ) -> DecodePng:
        """The pixels of an image."""
        return DecodePng(build(scope, DecodePng.OP_NAME, [contents], {"channels": channels, "dtype": dtype}, name))


@operator(group="image")
class DecodeWebP(OperandOp):
    OP_NAME = "DecodeWebP"
    image = output("image")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, *, channels: int = 0, dtype: DType = _dtypes.uint8,
        name: str | None = None,
    ) -> DecodeWebP:
        """The pixels of each frame of an image."""
        return DecodeWebP(build(scope, DecodeWebP.OP_NAME, [contents], {"channels": channels, "dtype": dtype}, name))


@operator(group="image")
class DrawBoundingBoxes(OperandOp):
    OP_NAME = "DrawBoundingBoxesV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, boxes: OperandLike, colors: OperandLike, *, name: str | None = None,
    ) -> DrawBoundingBoxes:
        """The outline of each box on its image, in colours taken in turn."""
        return DrawBoundingBoxes(build(scope, DrawBoundingBoxes.OP_NAME, [images, boxes, colors], {}, name))


@operator(group="image")
class EncodeJpeg(OperandOp):
    OP_NAME = "EncodeJpeg"
    contents = output("contents")

    @staticmethod
    def create(
        scope: Scope, image: OperandLike, *, format: str = "", quality: int = 95, progressive: bool = False,
        optimize_size: bool = False, chroma_downsampling: bool = True, density_unit: str = "in", x_density: int = 300,
        y_density: int = 300, xmp_metadata: str = "", name: str | None = None,
    ) -> EncodeJpeg:
        """A JPEG file of a grey or RGB image."""
        return EncodeJpeg(build(
            scope, EncodeJpeg.OP_NAME, [image], {"format": format, "quality": quality, "progressive": progressive,
            "optimize_size": optimize_size, "chroma_downsampling": chroma_downsampling, "density_unit": density_unit,
            "x_density": x_density, "y_density": y_density, "xmp_metadata": xmp_metadata}, name,
        ))


@operator(group="image")
class EncodeJpegVariableQuality(OperandOp):
    OP_NAME = "EncodeJpegVariableQuality"
    contents = output("contents")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, quality: OperandLike, *, name: str | None = None,
    ) -> EncodeJpegVariableQuality:
        """A JPEG file, with the quality as an input."""
        return EncodeJpegVariableQuality(build(scope, EncodeJpegVariableQuality.OP_NAME, [images, quality], {}, name))


@operator(group="image")
class EncodePng(OperandOp):
    OP_NAME = "EncodePng"
    contents = output("contents")

    @staticmethod
    def create(scope: Scope, image: OperandLike, *, compression: int = -1, name: str | None = None) -> EncodePng:
        """A PNG file for each image of the last three axes."""
        return EncodePng(build(scope, EncodePng.OP_NAME, [image], {"compression": compression}, name))


@operator(group="image")
class ExtractGlimpse(OperandOp):
    OP_NAME = "ExtractGlimpseV2"
    glimpse = output("glimpse")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, size: OperandLike, offsets: OperandLike, *, centered: bool = True,
        normalized: bool = True, uniform_noise: bool = True, noise: str = "uniform", name: str | None = None,
    ) -> ExtractGlimpse:
        """A window of each image at its offset, with noise where it leaves the image."""
        return ExtractGlimpse(build(
            scope, ExtractGlimpse.OP_NAME, [input, size, offsets], {"centered": centered, "normalized": normalized,
            "uniform_noise": uniform_noise, "noise": noise}, name,
        ))


@operator(group="image")
class ExtractImagePatches(OperandOp):
    OP_NAME = "ExtractImagePatches"
    patches = output("patches")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, ksizes: Sequence[int], strides: Sequence[int], rates: Sequence[int],
        padding: str, *, name: str | None = None,
    ) -> ExtractImagePatches:
        """Each sliding window of an image, flattened into the channels."""
        return ExtractImagePatches(build(
            scope, ExtractImagePatches.OP_NAME, [images], {"ksizes": ksizes, "strides": strides, "rates": rates,
            "padding": padding}, name,
        ))


@operator(group="image")
class ExtractJpegShape(OperandOp):
    OP_NAME = "ExtractJpegShape"
    image_shape = output("image_shape")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, *, output_type: DType = _dtypes.int32, name: str | None = None,
    ) -> ExtractJpegShape:
        """The height, width and channels of a JPEG image, from its header."""
        return ExtractJpegShape(build(scope, ExtractJpegShape.OP_NAME, [contents], {"output_type": output_type}, name))


@operator(group="image")
class HsvToRgb(OperandOp):
    OP_NAME = "HSVToRGB"
    output = output("output")

    @staticmethod
    def create(scope: Scope, images: OperandLike, *, name: str | None = None) -> HsvToRgb:
        """Red, green and blue, from hue, saturation and value."""
        return HsvToRgb(build(scope, HsvToRgb.OP_NAME, [images], {}, name))


@operator(group="image")
class ImageProjectiveTransformV2(OperandOp):
    OP_NAME = "ImageProjectiveTransformV2"
    transformed_images = output("transformed_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, transforms: OperandLike, output_shape: OperandLike, interpolation: str, *,
        fill_mode: str = "CONSTANT", name: str | None = None,
    ) -> ImageProjectiveTransformV2:
        """Each output reads the point of its image that eight numbers project it to."""
        return ImageProjectiveTransformV2(build(
            scope, ImageProjectiveTransformV2.OP_NAME, [images, transforms, output_shape],
            {"interpolation": interpolation, "fill_mode": fill_mode}, name,
        ))


@operator(group="image")
class ImageProjectiveTransformV3(OperandOp):
    OP_NAME = "ImageProjectiveTransformV3"
    transformed_images = output("transformed_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, transforms: OperandLike, output_shape: OperandLike, fill_value: OperandLike,
        interpolation: str, *, fill_mode: str = "CONSTANT", name: str | None = None,
    ) -> ImageProjectiveTransformV3:
        """Each output reads the point of its image that eight numbers project it to."""
        return ImageProjectiveTransformV3(build(
            scope, ImageProjectiveTransformV3.OP_NAME, [images, transforms, output_shape, fill_value],
            {"interpolation": interpolation, "fill_mode": fill_mode}, name,
        ))


@operator(group="image")
class NonMaxSuppression(Op):
    OP_NAME = "NonMaxSuppressionV5"
    selected_indices = output("selected_indices")
    selected_scores = output("selected_scores")
    valid_outputs = output("valid_outputs")

    @staticmethod
    def create(
        scope: Scope, boxes: OperandLike, scores: OperandLike, max_output_size: OperandLike, iou_threshold: OperandLike,
        score_threshold: OperandLike, soft_nms_sigma: OperandLike, *, pad_to_max_output_size: bool = False,
        name: str | None = None,
    ) -> NonMaxSuppression:
        """The indices, scores and number of the boxes kept. With a positive sigma, overlaps only lower a score."""
        return NonMaxSuppression(build(
            scope, NonMaxSuppression.OP_NAME, [boxes, scores, max_output_size, iou_threshold, score_threshold,
            soft_nms_sigma], {"pad_to_max_output_size": pad_to_max_output_size}, name,
        ))


@operator(group="image")
class NonMaxSuppressionWithOverlaps(OperandOp):
    OP_NAME = "NonMaxSuppressionWithOverlaps"
    selected_indices = output("selected_indices")

    @staticmethod
    def create(
        scope: Scope, overlaps: OperandLike, scores: OperandLike, max_output_size: OperandLike,
        overlap_threshold: OperandLike, score_threshold: OperandLike, *, name: str | None = None,
    ) -> NonMaxSuppressionWithOverlaps:
        """Non-max suppression by a given matrix of overlaps."""
        return NonMaxSuppressionWithOverlaps(build(
            scope, NonMaxSuppressionWithOverlaps.OP_NAME, [overlaps, scores, max_output_size, overlap_threshold,
            score_threshold], {}, name,
        ))


@operator(group="image")
class RandomCrop(OperandOp):
    OP_NAME = "RandomCrop"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, image: OperandLike, size: OperandLike, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> RandomCrop:
        """A window of an image, of the given height and width, at a random place."""
        return RandomCrop(build(scope, RandomCrop.OP_NAME, [image, size], {"seed": seed, "seed2": seed2}, name))


@operator(group="image")
class ResizeArea(OperandOp):
    OP_NAME = "ResizeArea"
    resized_images = output("resized_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, size: OperandLike, *, align_corners: bool = False, name: str | None = None,
    ) -> ResizeArea:
        """Each output is the mean of the part of the input that it covers."""
        return ResizeArea(build(scope, ResizeArea.OP_NAME, [images, size], {"align_corners": align_corners}, name))


@operator(group="image")
class ResizeBicubic(OperandOp):
    OP_NAME = "ResizeBicubic"
    resized_images = output("resized_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, size: OperandLike, *, align_corners: bool = False,
        half_pixel_centers: bool = False, name: str | None = None,
    ) -> ResizeBicubic:
        """Cubic interpolation from four inputs along each axis."""
        return ResizeBicubic(build(
            scope, ResizeBicubic.OP_NAME, [images, size], {"align_corners": align_corners,
            "half_pixel_centers": half_pixel_centers}, name,
        ))


@operator(group="image")
class ResizeBicubicGrad(OperandOp):
    OP_NAME = "ResizeBicubicGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grads: OperandLike, original_image: OperandLike, *, align_corners: bool = False,
        half_pixel_centers: bool = False, name: str | None = None,
    ) -> ResizeBicubicGrad:
        """The gradient of a bicubic resize."""
        return ResizeBicubicGrad(build(
            scope, ResizeBicubicGrad.OP_NAME, [grads, original_image], {"align_corners": align_corners,
            "half_pixel_centers": half_pixel_centers}, name,
        ))


@operator(group="image")
class ResizeBilinear(OperandOp):
    OP_NAME = "ResizeBilinear"
    resized_images = output("resized_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, size: OperandLike, *, align_corners: bool = False,
        half_pixel_centers: bool = False, name: str | None = None,
    ) -> ResizeBilinear:
        """Linear interpolation along the width, then along the height."""
        return ResizeBilinear(build(
            scope, ResizeBilinear.OP_NAME, [images, size], {"align_corners": align_corners,
            "half_pixel_centers": half_pixel_centers}, name,
        ))


@operator(group="image")
class ResizeBilinearGrad(OperandOp):
    OP_NAME = "ResizeBilinearGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grads: OperandLike, original_image: OperandLike, *, align_corners: bool = False,
        half_pixel_centers: bool = False, name: str | None = None,
    ) -> ResizeBilinearGrad:
        """The gradient of a bilinear resize. Each share is a float32 product, even where the sum is float64."""
        return ResizeBilinearGrad(build(
            scope, ResizeBilinearGrad.OP_NAME, [grads, original_image], {"align_corners": align_corners,
            "half_pixel_centers": half_pixel_centers}, name,
        ))


@operator(group="image")
class ResizeNearestNeighbor(OperandOp):
    OP_NAME = "ResizeNearestNeighbor"
    resized_images = output("resized_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, size: OperandLike, *, align_corners: bool = False,
        half_pixel_centers: bool = False, name: str | None = None,
    ) -> ResizeNearestNeighbor:
        """Each output takes the nearest input."""
        return ResizeNearestNeighbor(build(
            scope, ResizeNearestNeighbor.OP_NAME, [images, size], {"align_corners": align_corners,
            "half_pixel_centers": half_pixel_centers}, name,
        ))


@operator(group="image")
class ResizeNearestNeighborGrad(OperandOp):
    OP_NAME = "ResizeNearestNeighborGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grads: OperandLike, size: OperandLike, *, align_corners: bool = False,
        half_pixel_centers: bool = False, name: str | None = None,
    ) -> ResizeNearestNeighborGrad:
        """The gradient of a nearest-neighbour resize from images of `size`."""
        return ResizeNearestNeighborGrad(build(
            scope, ResizeNearestNeighborGrad.OP_NAME, [grads, size], {"align_corners": align_corners,
            "half_pixel_centers": half_pixel_centers}, name,
        ))


@operator(group="image")
class RgbToHsv(OperandOp):
    OP_NAME = "RGBToHSV"
    output = output("output")

    @staticmethod
    def create(scope: Scope, images: OperandLike, *, name: str | None = None) -> RgbToHsv:
        """Hue, saturation and value, from red, green and blue."""
        return RgbToHsv(build(scope, RgbToHsv.OP_NAME, [images], {}, name))


@operator(group="image")
class SampleDistortedBoundingBox(Op):
    OP_NAME = "SampleDistortedBoundingBoxV2"
    begin = output("begin")
    size = output("size")
    bboxes = output("bboxes")

    @staticmethod
    def create(
        scope: Scope, image_size: OperandLike, bounding_boxes: OperandLike, min_object_covered: OperandLike, *,
        seed: int = 0, seed2: int = 0, aspect_ratio_range: Sequence[float] = (0.75, 1.33),
        area_range: Sequence[float] = (0.05, 1.0), max_attempts: int = 100,
        use_image_if_no_bounding_boxes: bool = False, name: str | None = None,
    ) -> SampleDistortedBoundingBox:
        """The start and size of a random crop that covers enough of some box, and that crop as a box."""
        return SampleDistortedBoundingBox(build(
            scope, SampleDistortedBoundingBox.OP_NAME, [image_size, bounding_boxes, min_object_covered], {"seed": seed,
            "seed2": seed2, "aspect_ratio_range": aspect_ratio_range, "area_range": area_range,
            "max_attempts": max_attempts, "use_image_if_no_bounding_boxes": use_image_if_no_bounding_boxes}, name,
        ))


@operator(group="image")
class ScaleAndTranslate(OperandOp):
    OP_NAME = "ScaleAndTranslate"
    resized_images = output("resized_images")

    @staticmethod
    def create(
        scope: Scope, images: OperandLike, size: OperandLike, scale: OperandLike, translation: OperandLike, *,
        kernel_type: str = "lanczos3", antialias: bool = True, name: str | None = None,
    ) -> ScaleAndTranslate:
        """Resample by a kernel, which widens when `antialias` is set and the image shrinks."""
        return ScaleAndTranslate(build(
            scope, ScaleAndTranslate.OP_NAME, [images, size, scale, translation], {"kernel_type": kernel_type,
            "antialias": antialias}, name,
        ))


@operator(group="image")
class ScaleAndTranslateGrad(OperandOp):
    OP_NAME = "ScaleAndTranslateGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grads: OperandLike, original_image: OperandLike, scale: OperandLike, translation: OperandLike, *,
        kernel_type: str = "lanczos3", antialias: bool = True, name: str | None = None,
    ) -> ScaleAndTranslateGrad:
        """The gradient of ScaleAndTranslate's images."""
        return ScaleAndTranslateGrad(build(
            scope, ScaleAndTranslateGrad.OP_NAME, [grads, original_image, scale, translation],
            {"kernel_type": kernel_type, "antialias": antialias}, name,
        ))


@operator(group="image")
class StatelessSampleDistortedBoundingBox(Op):
    OP_NAME = "StatelessSampleDistortedBoundingBox"
    begin = output("begin")
    size = output("size")
    bboxes = output("bboxes")

    @staticmethod
    def create(
        scope: Scope, image_size: OperandLike, bounding_boxes: OperandLike, min_object_covered: OperandLike,
        seed: OperandLike, *, aspect_ratio_range: Sequence[float] = (0.75, 1.33), area_range: Sequence[float] = (0.05,
        1.0), max_attempts: int = 100, use_image_if_no_bounding_boxes: bool = False, name: str | None = None,
    ) -> StatelessSampleDistortedBoundingBox:
        """The start and size of a random crop that covers enough of some box, and that crop as a box."""
        return StatelessSampleDistortedBoundingBox(build(
            scope, StatelessSampleDistortedBoundingBox.OP_NAME, [image_size, bounding_boxes, min_object_covered, seed],
            {"aspect_ratio_range": aspect_ratio_range, "area_range": area_range, "max_attempts": max_attempts,
            "use_image_if_no_bounding_boxes": use_image_if_no_bounding_boxes}, name,
        ))
