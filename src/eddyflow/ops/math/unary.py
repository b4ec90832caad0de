"""Elementwise functions of one tensor, and the gradients that are written in terms of their results."""

from __future__ import annotations

import math

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor
from eddyflow.ops.math.arithmetic import mul_no_nan, xdivy
from eddyflow.ops.math.complex import conj
from eddyflow.ops.math.precision import widened
from eddyflow.ops.registry import op

_PRIMITIVES = {
    "Abs": ("abs", "magnitude"),
    "Neg": ("neg", "negation"),
    "Sign": ("sign", "sign"),
    "Floor": ("floor", "floor"),
    "Ceil": ("ceil", "ceiling"),
    "Sqrt": ("sqrt", "square root"),
    "Exp": ("exp", "exponential"),
    "Expm1": ("expm1", "exponential, less one,"),
    "Log": ("log", "natural logarithm"),
    "Log1p": ("log1p", "natural logarithm of one more than the value"),
    "Sin": ("sin", "sine"),
    "Cos": ("cos", "cosine"),
    "Tan": ("tan", "tangent"),
    "Asin": ("asin", "inverse sine"),
    "Acos": ("acos", "inverse cosine"),
    "Atan": ("atan", "inverse tangent"),
    "Sinh": ("sinh", "hyperbolic sine"),
    "Cosh": ("cosh", "hyperbolic cosine"),
    "Tanh": ("tanh", "hyperbolic tangent"),
    "Asinh": ("asinh", "inverse hyperbolic sine"),
    "Acosh": ("acosh", "inverse hyperbolic cosine"),
    "Atanh": ("atanh", "inverse hyperbolic tangent"),
    "Sigmoid": ("sigmoid", "logistic function"),
    "Erfc": ("erfc", "complementary error function"),
    "Lgamma": ("lgamma", "logarithm of the gamma function's magnitude"),
}


def _define(name: str, function: str, meaning: str) -> None:
    def kernel(x: Tensor) -> Tensor:
        return ir.apply(function, x)

    kernel.__doc__ = f"The {meaning} of each element."
    op(name)(kernel)


for _name, _row in _PRIMITIVES.items():
    _define(_name, *_row)


@op("Erf")
def erf(x: Tensor) -> Tensor:
    """The error function of each element. In float64 it is NaN at the infinities, as TensorFlow's is."""
    y = ir.apply("erf", x)
    return ir.select(is_inf(x), math.nan, y) if x.dtype is dtypes.float64 else y


@op("Round", "Rint")
def round_(x: Tensor) -> Tensor:
    """The nearest whole number, with halves going to the even one."""
    return x if x.dtype.is_integer else ir.apply("rint", x)


@op("Square")
def square(x: Tensor) -> Tensor:
    """`x * x`."""
    return x * x


@op("Reciprocal", "Inv")
def reciprocal(x: Tensor) -> Tensor:
    """`1 / x`."""
    return 1 / x


@op("Rsqrt")
def rsqrt(x: Tensor) -> Tensor:
    """`1 / sqrt(x)`."""
    return ir.cast(1 / ir.sqrt(widened(x)), x.dtype)


@op("IsNan")
def is_nan(x: Tensor) -> Tensor:
    """Which elements are NaN."""
    return ir.not_equal(x, x)


@op("IsInf")
def is_inf(x: Tensor) -> Tensor:
    """Which elements are infinite."""
    return ir.equal(ir.absolute(widened(x)), math.inf)


@op("IsFinite")
def is_finite(x: Tensor) -> Tensor:
    """Which elements are neither infinite nor NaN."""
    return ir.absolute(widened(x)) < math.inf


@op("LogicalNot", "Invert")
def invert(x: Tensor) -> Tensor:
    """Each bool, or each bit of an integer, flipped."""
    return ~x


@op("PopulationCount")
def population_count(x: Tensor) -> Tensor:
    """How many bits of each element are set."""
    return ir.cast(ir.apply("popcount", x), dtypes.uint8)


def _paired(y: Tensor, dy: Tensor) -> tuple[Tensor, Tensor]:
    """A result and its gradient under one shape: these ops do not broadcast."""
    shape = ir.same_shape(y.shape, dy.shape, "a result and its gradient")
    return ir.assume_shape(y, shape), ir.assume_shape(dy, shape)


@op("TanhGrad")
def tanh_grad(y: Tensor, dy: Tensor) -> Tensor:
    """The gradient of `y = tanh(x)`."""
    y, dy = _paired(y, dy)
    return dy * (1 - y * y)


@op("SigmoidGrad")
def sigmoid_grad(y: Tensor, dy: Tensor) -> Tensor:
    """The gradient of `y = sigmoid(x)`."""
    y, dy = _paired(y, dy)
    return dy * y * (1 - y)


@op("ReciprocalGrad", "InvGrad")
def reciprocal_grad(y: Tensor, dy: Tensor) -> Tensor:
    """The gradient of `y = 1 / x`. It is zero where `dy` is, even at the pole."""
    y, dy = _paired(conj(y), dy)
    return mul_no_nan(-(y * y), dy)


@op("SqrtGrad")
def sqrt_grad(y: Tensor, dy: Tensor) -> Tensor:
    """The gradient of `y = sqrt(x)`. It is zero where `dy` is, even at the pole."""
    y, dy = _paired(conj(y), dy)
    return xdivy(0.5 * dy, y)


@op("RsqrtGrad")
def rsqrt_grad(y: Tensor, dy: Tensor) -> Tensor:
    """The gradient of `y = 1 / sqrt(x)`. It is zero where `dy` is, even at the pole."""
    y, dy = _paired(conj(y), dy)
    return ir.select(ir.equal(dy, 0), 0, -0.5 * (dy * y) * (y * y))
