"""Biases, activations and their gradients."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.nn.layout import channels_last, in_format
from eddyflow.ops.registry import op

SELU_SCALE = 1.0507009873554805
SELU_SCALE_ALPHA = 1.7580993408473768


@op("BiasAdd", "BiasAddV1")
def bias_add(value: Tensor, bias: Tensor, *, data_format: str = "NHWC") -> Tensor:
    """Add one number to each channel."""
    ir.check(value.rank >= 2, "the input must have two axes or more, but has shape {}", value.shape)
    require_rank(bias, 1, "the bias")
    x = channels_last(value, data_format)
    message = "the bias must have one value for each channel, but has shape {} for an input of shape {}"
    channels = ir.same_dim(x.shape[-1], bias.shape[0], message, bias.shape, value.shape)
    x = ir.assume_shape(x, (*x.shape[:-1], channels))
    return in_format(x + ir.assume_shape(bias, (channels,)), data_format)


@op("BiasAddGrad")
def bias_add_grad(out_backprop: Tensor, *, data_format: str) -> Tensor:
    """The sum of each channel."""
    ir.check(out_backprop.rank >= 2, "the input must have two axes or more, but has shape {}", out_backprop.shape)
    return ir.reduce("add", channels_last(out_backprop, data_format), range(out_backprop.rank - 1))


def _matched(gradients: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
    shape = ir.same_shape(gradients.shape, values.shape, "the gradients and the activation's values")
    return ir.assume_shape(gradients, shape), ir.assume_shape(values, shape)


@op("Relu")
def relu(features: Tensor) -> Tensor:
    """Zero in place of negative values."""
    return ir.maximum(features, 0)


@op("ReluGrad")
def relu_grad(gradients: Tensor, features: Tensor) -> Tensor:
    """The gradients where the features are positive."""
    gradients, features = _matched(gradients, features)
    return ir.select(features > 0, gradients, 0)


@op("Relu6")
def relu6(features: Tensor) -> Tensor:
    """Values clipped to [0, 6]."""
    return ir.minimum(ir.maximum(features, 0), 6)


@op("Relu6Grad")
def relu6_grad(gradients: Tensor, features: Tensor) -> Tensor:
    """The gradients where the features are strictly between 0 and 6."""
    gradients, features = _matched(gradients, features)
    return ir.select((features > 0) & (features < 6), gradients, 0)


@op("LeakyRelu")
def leaky_relu(features: Tensor, *, alpha: float) -> Tensor:
    """Negative values scaled by `alpha`."""
    return ir.select(features > 0, features, features * alpha)


@op("LeakyReluGrad")
def leaky_relu_grad(gradients: Tensor, features: Tensor, *, alpha: float) -> Tensor:
    """The gradients, scaled by `alpha` where the features are not positive."""
    gradients, features = _matched(gradients, features)
    return ir.select(features > 0, gradients, gradients * alpha)


@op("Elu")
def elu(features: Tensor) -> Tensor:
    """`exp(x) - 1` in place of a negative `x`."""
    return ir.select(features < 0, ir.apply("expm1", features), features)


@op("EluGrad")
def elu_grad(gradients: Tensor, outputs: Tensor) -> Tensor:
    """The gradient of Elu, from its outputs."""
    gradients, outputs = _matched(gradients, outputs)
    return ir.select(outputs < 0, (outputs + 1) * gradients, gradients)


@op("Selu")
def selu(features: Tensor) -> Tensor:
    """Elu, scaled so that it keeps a mean of 0 and a variance of 1."""
    return ir.select(features < 0, ir.apply("expm1", features) * SELU_SCALE_ALPHA, features * SELU_SCALE)


@op("SeluGrad")
def selu_grad(gradients: Tensor, outputs: Tensor) -> Tensor:
    """The gradient of Selu, from its outputs."""
    gradients, outputs = _matched(gradients, outputs)
    return gradients * ir.select(outputs < 0, outputs + SELU_SCALE_ALPHA, SELU_SCALE)


@op("Softplus")
def softplus(features: Tensor) -> Tensor:
    """`log(1 + exp(x))`, without overflow."""
    x = widened(features)
    return ir.cast(ir.maximum(x, 0) + ir.apply("log1p", ir.exp(-ir.absolute(x))), features.dtype)


@op("SoftplusGrad")
def softplus_grad(gradients: Tensor, features: Tensor) -> Tensor:
    """The gradients times the sigmoid of the features."""
    gradients, features = _matched(gradients, features)
    return gradients * ir.sigmoid(features)


@op("Softsign")
def softsign(features: Tensor) -> Tensor:
    """`x / (1 + |x|)`."""
    return features / (ir.absolute(features) + 1)


@op("SoftsignGrad")
def softsign_grad(gradients: Tensor, features: Tensor) -> Tensor:
    """The gradient of Softsign."""
    gradients, features = _matched(gradients, features)
    divisor = ir.absolute(features) + 1
    return gradients / (divisor * divisor)


def _exponentials(logits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The logits less their row's largest, the exponentials of those, and each row's sum of them."""
    ir.check(logits.rank > 0, "logits must have at least one axis, but got a scalar")
    x = widened(logits)
    shifted = x - ir.reduce("max", x, [-1], keep_dims=True)
    powers = ir.exp(shifted)
    return shifted, powers, ir.reduce("add", powers, [-1], keep_dims=True)


@op("Softmax")
def softmax(logits: Tensor) -> Tensor:
    """Probabilities along the last axis."""
    _, powers, total = _exponentials(logits)
    return ir.cast(powers * (1 / total), logits.dtype)


@op("LogSoftmax")
def log_softmax(logits: Tensor) -> Tensor:
    """Log probabilities along the last axis."""
    shifted, _, total = _exponentials(logits)
    return ir.cast(shifted - ir.log(total), logits.dtype)


@op("SoftmaxCrossEntropyWithLogits")
def softmax_cross_entropy(features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's cross entropy with a distribution, and its gradient. The two inputs broadcast."""
    shape = ir.broadcast_shapes(features.shape, labels.shape)
    ir.check(len(shape) == 2, "logits and labels must broadcast to a matrix, but give shape {}", shape)
    shifted, powers, total = _exponentials(ir.broadcast_to(features, shape))
    labels = ir.broadcast_to(widened(labels), shape)
    loss = ir.reduce("add", labels * (ir.log(total) - shifted), [1])
    return ir.cast(loss, features.dtype), ir.cast(powers / total - labels, features.dtype)


@op("SparseSoftmaxCrossEntropyWithLogits")
def sparse_softmax_cross_entropy(features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's cross entropy with one class, and its gradient."""
    require_rank(features, 2, "logits")
    rows, classes = features.shape
    ir.same_shape(labels.shape, (rows,), "the labels and the rows of the logits")
    ir.check(classes > 0, "there must be at least one class, but the logits have shape {}", features.shape)
    ir.check_range(labels, classes, "label")
    shifted, powers, total = _exponentials(features)
    chosen = ir.equal(ir.iota(classes, labels.dtype), ir.assume_shape(labels, (rows,))[:, None])
    loss = ir.log(total[:, 0]) - ir.reduce("add", ir.select(chosen, shifted, 0), [1])
    return ir.cast(loss, features.dtype), ir.cast(powers / total - ir.cast(chosen, powers.dtype), features.dtype)


@op("L2Loss")
def l2_loss(t: Tensor) -> Tensor:
    """Half the sum of squares."""
    x = widened(t)
    return ir.cast(ir.reduce("add", x * x) * 0.5, t.dtype)
