"""Gradients of convolutions, pools and resizes."""

from __future__ import annotations

from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule


def _convolution(forward: str, to_input: str, to_filter: str) -> None:
    """A convolution and its two transposes are each bilinear, and have one another as gradients."""

    @rule(forward)
    def of_forward(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
        x, kernel = op.inputs
        return [
            lambda: ops.like(op, to_input, ops.shape(x), kernel, g),
            lambda: ops.like(op, to_filter, x, ops.shape(kernel), g),
        ]

    @rule(to_input)
    def of_input_transpose(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
        _, kernel, dy = op.inputs
        return [
            None,
            lambda: ops.like(op, to_filter, g, ops.shape(kernel), dy),
            lambda: ops.like(op, forward, g, kernel),
        ]

    @rule(to_filter)
    def of_filter_transpose(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
        x, _, dy = op.inputs
        return [lambda: ops.like(op, to_input, ops.shape(x), g, dy), None, lambda: ops.like(op, forward, x, g)]


_convolution("Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter")
_convolution("Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2")
_convolution("DepthwiseConv2dNative", "DepthwiseConv2dNativeBackpropInput", "DepthwiseConv2dNativeBackpropFilter")


@rule("Dilation2D")
def dilation(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [
        lambda: ops.like(op, "Dilation2DBackpropInput", *op.inputs, g),
        lambda: ops.like(op, "Dilation2DBackpropFilter", *op.inputs, g),
    ]


@rule("AvgPool AvgPool3D")
def avg_pool(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.like(op, f"{op.type}Grad", ops.shape(op.inputs[0]), g)]


@rule("AvgPoolGrad AvgPool3DGrad")
def avg_pool_grad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, ops.like(op, op.type.removesuffix("Grad"), g)]


@rule("MaxPool MaxPool3D MaxPoolV2")
def max_pool(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, *window = op.inputs
    return [ops.like(op, "MaxPoolGradV2" if window else f"{op.type}Grad", x, op.outputs[0], g, *window)]


@rule("MaxPoolGrad MaxPool3DGrad MaxPoolGradV2 MaxPoolGradGrad MaxPool3DGradGrad MaxPoolGradGradV2")
def max_pool_grad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, y, _, *window = op.inputs
    transpose = op.type.replace("GradGrad", "Grad") if "GradGrad" in op.type else op.type.replace("Grad", "GradGrad")
    return [None, None, lambda: ops.like(op, transpose, x, y, g, *window)]


@rule("MaxPoolWithArgmax")
def max_pool_with_argmax(ops: Emitter, op: ForwardOp, g: Operand, _: None) -> Gradients:
    return [ops.like(op, "MaxPoolGrad", op.inputs[0], op.outputs[0], g)]


@rule("ExtractImagePatches")
def extract_image_patches(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """The patches of an image of positions say where each element came from; padding comes from position 0."""
    x = op.inputs[0]
    batch, height, width, depth = (ops.dim(x, axis) for axis in range(4))
    positions = ops.Reshape(ops.Range(1, height * width + 1, 1), ops.vector([1, height, width, 1]))
    sources = ops.Reshape(ops.like(op, op.type, ops.cast(positions, "int64")), [-1]) - 1
    values = ops.Transpose(ops.Reshape(g, ops.vector([batch, -1, depth])), [1, 0, 2])
    return [
        ops.Reshape(ops.Transpose(ops.UnsortedSegmentSum(values, sources, height * width), [1, 0, 2]), ops.shape(x))
    ]


@rule("ResizeBilinear ResizeBicubic ScaleAndTranslate")
def resize(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, _, *placement = op.inputs
    return [ops.cast(ops.like(op, f"{op.type}Grad", g, ops.cast(x, g.dtype), *placement), x.dtype)]


@rule("ResizeNearestNeighbor")
def resize_nearest(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.like(op, "ResizeNearestNeighborGrad", g, ops.part(ops.shape(op.inputs[0]), 1, 3))]


@rule("ResizeBilinearGrad ResizeBicubicGrad ResizeNearestNeighborGrad")
def resize_grad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.like(op, op.type.removesuffix("Grad"), g, ops.part(ops.shape(op.inputs[0]), 1, 3))]


@rule("CropAndResize")
def crop_and_resize(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    image, boxes, box_indices, _ = op.inputs
    is_smooth = op.attrs["method"] == "bilinear"
    return [
        lambda: ops.like(op, "CropAndResizeGradImage", g, boxes, box_indices, ops.shape(image), T=image.dtype),
        lambda: ops.CropAndResizeGradBoxes(g, image, boxes, box_indices) if is_smooth else None,
    ]
