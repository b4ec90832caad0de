"""Gradients of biases, softmaxes, losses and normalisations."""

from __future__ import annotations

from typing import Any

from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule


@rule("BiasAdd BiasAddV1")
def bias_add(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [g, lambda: ops.like(op, "BiasAddGrad", g)]


@rule("BiasAddGrad")
def bias_add_grad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.like(op, "BiasAdd", ops.zeros_like(op.inputs[0]), g)]


def _through_softmax(ops: Emitter, g: Operand, probabilities: Operand) -> Operand:
    return (g - ops.Sum(g * probabilities, -1, keep_dims=True)) * probabilities


@rule("Softmax")
def softmax(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [_through_softmax(ops, g, op.outputs[0])]


@rule("LogSoftmax")
def log_softmax(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [g - ops.Sum(g, -1, keep_dims=True) * ops.Exp(op.outputs[0])]


@rule("SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits")
def cross_entropy(ops: Emitter, op: ForwardOp, g: Operand | None, g_backprop: Operand | None) -> Gradients:
    """The second output, softmax(logits) - labels, is the gradient for labels that sum to one."""
    logits, labels = op.inputs
    weights = ops.ExpandDims(ops.or_zeros(g, op.outputs[0]), -1)

    def of_logits() -> Operand:
        total = weights * op.outputs[1]
        if g_backprop is not None:
            total += _through_softmax(ops, g_backprop, ops.Softmax(logits))
        return total if op.type.startswith("Sparse") else ops.unbroadcast(total, logits, [labels.shape])

    def of_labels() -> Operand:
        total = -weights * ops.LogSoftmax(logits)
        return ops.unbroadcast(total if g_backprop is None else total - g_backprop, labels, [logits.shape])

    return [of_logits, of_labels]


@rule("CTCLoss CTCLossV2")
def ctc_loss(ops: Emitter, op: ForwardOp, g: Operand, _: Operand | None) -> Gradients:
    slope = ops.PreventGradient(op.outputs[1], message=f"{op.type} has no second derivative")
    return [ops.ExpandDims(g, -1) * slope]


@rule("LRN")
def lrn(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.like(op, "LRNGrad", g, op.inputs[0], op.outputs[0])]


@rule("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def fused_batch_norm(
    ops: Emitter, op: ForwardOp, g: Operand | None, g_mean: Operand | None, g_variance: Operand | None, *_: Any
) -> Gradients:
    """Written in plain ops, which fuse when compiled and have gradients of their own."""
    x, scale, _offset, mean, variance = op.inputs
    layout, is_training = op.attrs["data_format"], op.attrs["is_training"]
    axes = [axis for axis, letter in enumerate(layout) if letter != "C"]

    def spread(per_channel: Operand) -> Operand:
        return ops.Reshape(per_channel, [-1 if letter == "C" else 1 for letter in layout])

    dtype = x.dtype
    x, g = ops.cast(x, scale.dtype), ops.cast(ops.or_zeros(g, x), scale.dtype)
    centred = x - spread(ops.Mean(x, axes) if is_training else mean)
    inverse = ops.Rsqrt((ops.Mean(centred * centred, axes) if is_training else variance) + op.attrs["epsilon"])
    d_offset, d_scale = ops.Sum(g, axes), ops.Sum(g * centred, axes) * inverse
    d_mean, d_variance = -d_offset * scale * inverse, -0.5 * d_scale * scale * inverse * inverse
    dx = g * spread(scale * inverse)
    g_mean, g_variance = ops.or_zeros(g_mean, scale), ops.or_zeros(g_variance, scale)
    if not is_training:
        return [ops.cast(dx, dtype), d_scale, d_offset, d_mean + g_mean, d_variance + g_variance]
    # The running statistics move toward those of the batch by `rate`, with Bessel's correction of the variance.
    rate = op.attrs["exponential_avg_factor"]
    count = ops.cast(ops.Prod(ops.GatherV2(ops.shape(x), axes, 0), 0), scale.dtype)
    d_mean = (d_mean + rate * g_mean) / count
    d_variance = d_variance / count + rate * g_variance / ops.Maximum(count - 1, 1)
    dx += spread(d_mean) + centred * spread(2 * d_variance)
    running = [] if rate == 1 else [(1 - rate) * g_mean, (1 - rate) * g_variance]
    return [ops.cast(dx, dtype), d_scale, d_offset, *running]
