"""Gradients of elementwise math: one formula for each input.

A formula takes the emitter, the gradient `g` of the result, the inputs and last the result. For complex types these
come conjugated, which is all that a holomorphic function needs. Broadcasting is undone afterwards.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from eddyflow import errors
from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule

Formula = Callable[..., Operand]

_ERF_SLOPE = 2 / math.sqrt(math.pi)


def formulas(op_types: str, *each: Formula | None, conjugate: bool = True) -> None:
    """Register the gradient of elementwise ops. None stands for an input that the result is flat in."""

    def gradient(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
        values = [ops.conj(x) if conjugate else x for x in (*op.inputs, *op.outputs)]

        def of_input(position: int, formula: Formula) -> Operand:
            others = [x for k, x in enumerate(op.inputs) if k != position]
            return ops.unbroadcast(formula(ops, g, *values), op.inputs[position], [x.shape for x in others])

        return [formula and partial(of_input, position, formula) for position, formula in enumerate(each)]

    rule(op_types)(gradient)


def _unknown(op_type: str, argument: str) -> Formula:
    def refuse(*_: Any) -> Operand:
        raise errors.UnimplementedError(f"{op_type} has no gradient with respect to {argument!r}")

    return refuse


def _positive_log(ops: Emitter, x: Operand) -> Operand:
    """log(x), but 0 where that is undefined, so that 0 ** y has a gradient in y."""
    return ops.Log(ops.SelectV2(ops.NotEqual(x, 0) if x.dtype.is_complex else x > 0, x, 1))


def _gamma_density(ops: Emitter, a: Operand, x: Operand) -> Operand:
    return ops.Exp(ops.Xlogy(a - 1, x) - x - ops.Lgamma(a))


def _beta_density(ops: Emitter, a: Operand, b: Operand, x: Operand) -> Operand:
    log_beta = ops.Lgamma(a) + ops.Lgamma(b) - ops.Lgamma(a + b)
    return ops.Exp(ops.Xlog1py(b - 1, -x) + ops.Xlogy(a - 1, x) - log_beta)


def _over_x(ops: Emitter, y: Operand, x: Operand) -> Operand:
    """y / x for a first-order Bessel function y, whose limit at 0 is one half."""
    return ops.SelectV2(ops.Equal(x, 0), 0.5, ops.DivNoNan(y, x))


formulas("Neg", lambda ops, g, x, y: -g)
formulas("Abs", lambda ops, g, x, y: g * ops.Sign(x))
formulas("Square", lambda ops, g, x, y: g * (2 * x))
formulas("Sqrt", lambda ops, g, x, y: ops.SqrtGrad(y, g), conjugate=False)
formulas("Rsqrt", lambda ops, g, x, y: ops.RsqrtGrad(y, g), conjugate=False)
formulas("Reciprocal Inv", lambda ops, g, x, y: ops.ReciprocalGrad(y, g), conjugate=False)
formulas("Tanh", lambda ops, g, x, y: ops.TanhGrad(y, g))
formulas("Sigmoid", lambda ops, g, x, y: ops.SigmoidGrad(y, g))
formulas("Exp", lambda ops, g, x, y: g * y)
formulas("Expm1", lambda ops, g, x, y: g * ops.Exp(x))
formulas("Log", lambda ops, g, x, y: g / x)
formulas("Log1p", lambda ops, g, x, y: g / (1 + x))
formulas("Sin", lambda ops, g, x, y: g * ops.Cos(x))
formulas("Cos", lambda ops, g, x, y: -g * ops.Sin(x))
formulas("Tan", lambda ops, g, x, y: g * (1 + y * y))
formulas("Sinh", lambda ops, g, x, y: g * ops.Cosh(x))
formulas("Cosh", lambda ops, g, x, y: g * ops.Sinh(x))
formulas("Asin", lambda ops, g, x, y: g * ops.Rsqrt(1 - x * x))
formulas("Acos", lambda ops, g, x, y: -g * ops.Rsqrt(1 - x * x))
formulas("Atan", lambda ops, g, x, y: g / (1 + x * x))
formulas("Asinh", lambda ops, g, x, y: g / ops.Cosh(y))
formulas("Acosh", lambda ops, g, x, y: g / ops.Sinh(y))
formulas("Atanh", lambda ops, g, x, y: g / (1 - x * x))
formulas("Erf", lambda ops, g, x, y: g * _ERF_SLOPE * ops.Exp(-x * x))
formulas("Erfc", lambda ops, g, x, y: g * -_ERF_SLOPE * ops.Exp(-x * x))
formulas("Erfinv", lambda ops, g, x, y: g / _ERF_SLOPE * ops.Exp(y * y))
formulas("Ndtri", lambda ops, g, x, y: g * math.sqrt(2 * math.pi) * ops.Exp(y * y / 2))
formulas("Lgamma", lambda ops, g, x, y: g * ops.Digamma(x))
formulas("Digamma", lambda ops, g, x, y: g * ops.Polygamma(1, x))
formulas("Dawsn", lambda ops, g, x, y: g * (1 - 2 * x * y))
formulas("Expint", lambda ops, g, x, y: g * ops.Exp(x) / x)
formulas("FresnelCos", lambda ops, g, x, y: g * ops.Cos(math.pi / 2 * x * x))
formulas("FresnelSin", lambda ops, g, x, y: g * ops.Sin(math.pi / 2 * x * x))
formulas("BesselI0", lambda ops, g, x, y: g * ops.BesselI1(x))
formulas("BesselI0e", lambda ops, g, x, y: g * (ops.BesselI1e(x) - ops.Sign(x) * y))
formulas("BesselI1", lambda ops, g, x, y: g * (ops.BesselI0(x) - _over_x(ops, y, x)))
formulas("BesselI1e", lambda ops, g, x, y: g * (ops.BesselI0e(x) - ops.Sign(x) * y - _over_x(ops, y, x)))
formulas("BesselJ0", lambda ops, g, x, y: -g * ops.BesselJ1(x))
formulas("BesselJ1", lambda ops, g, x, y: g * (ops.BesselJ0(x) - _over_x(ops, y, x)))

formulas("Relu", lambda ops, g, x, y: ops.ReluGrad(g, y))
formulas("Relu6", lambda ops, g, x, y: ops.Relu6Grad(g, y))
formulas("Elu", lambda ops, g, x, y: ops.EluGrad(g, y))
formulas("Selu", lambda ops, g, x, y: ops.SeluGrad(g, y))
formulas("Softplus", lambda ops, g, x, y: g * ops.Sigmoid(x))
formulas("Softsign", lambda ops, g, x, y: g / ops.Square(1 + ops.Abs(x)))

formulas("Add AddV2", lambda ops, g, x, y, z: g, lambda ops, g, x, y, z: g, conjugate=False)
formulas("Sub", lambda ops, g, x, y, z: g, lambda ops, g, x, y, z: -g, conjugate=False)
formulas("Mul", lambda ops, g, x, y, z: g * y, lambda ops, g, x, y, z: g * x)
formulas("MulNoNan", lambda ops, g, x, y, z: ops.MulNoNan(g, y), lambda ops, g, x, y, z: ops.MulNoNan(x, g))
formulas("RealDiv Div", lambda ops, g, x, y, z: g / y, lambda ops, g, x, y, z: -g * (z / y))
formulas("DivNoNan", lambda ops, g, x, y, z: ops.DivNoNan(g, y), lambda ops, g, x, y, z: -g * ops.DivNoNan(z, y))
formulas("FloorMod", lambda ops, g, x, y, z: g, lambda ops, g, x, y, z: -g * ops.FloorDiv(x, y))
formulas("Mod TruncateMod", lambda ops, g, x, y, z: g, lambda ops, g, x, y, z: g * ops.Round((z - x) / y))
formulas("SquaredDifference", lambda ops, g, x, y, z: 2 * g * (x - y), lambda ops, g, x, y, z: 2 * g * (y - x))
formulas("Maximum", lambda ops, g, x, y, z: ops.where(x >= y, g), lambda ops, g, x, y, z: ops.unless(x >= y, g))
formulas("Minimum", lambda ops, g, x, y, z: ops.where(x <= y, g), lambda ops, g, x, y, z: ops.unless(x <= y, g))
formulas("Atan2", lambda ops, g, y, x, z: g * x / (x * x + y * y), lambda ops, g, y, x, z: -g * y / (x * x + y * y))
formulas(
    "Pow", lambda ops, g, x, y, z: g * y * ops.Pow(x, y - 1), lambda ops, g, x, y, z: g * z * _positive_log(ops, x)
)
formulas(
    "Xlogy",
    lambda ops, g, x, y, z: ops.unless(ops.Equal(x, 0), g * ops.Log(y)),
    lambda ops, g, x, y, z: g * ops.Xdivy(x, y),
)
formulas(
    "Xlog1py",
    lambda ops, g, x, y, z: ops.unless(ops.Equal(x, 0), g * ops.Log1p(y)),
    lambda ops, g, x, y, z: g * ops.Xdivy(x, 1 + y),
)
formulas(
    "Xdivy",
    lambda ops, g, x, y, z: ops.unless(ops.Equal(x, 0), g / y),
    lambda ops, g, x, y, z: -g * ops.Xdivy(x, y * y),
)
formulas(
    "SelectV2",
    None,
    lambda ops, g, mask, x, y, z: ops.where(mask, g),
    lambda ops, g, mask, x, y, z: ops.unless(mask, g),
    conjugate=False,
)
formulas(
    "ClipByValue",
    lambda ops, g, x, low, high, z: ops.unless(ops.LogicalOr(x < low, x > high), g),
    lambda ops, g, x, low, high, z: ops.where(x < low, g),
    lambda ops, g, x, low, high, z: ops.where(x > high, g),
)
formulas("Polygamma", _unknown("Polygamma", "a"), lambda ops, g, n, x, z: g * ops.Polygamma(n + 1, x))
formulas("Zeta", _unknown("Zeta", "x"), lambda ops, g, x, q, z: -g * x * ops.Zeta(x + 1, q))
formulas("Igamma", _unknown("Igamma", "a"), lambda ops, g, a, x, z: g * _gamma_density(ops, a, x))
formulas("Igammac", _unknown("Igammac", "a"), lambda ops, g, a, x, z: -g * _gamma_density(ops, a, x))
formulas(
    "Betainc",
    _unknown("Betainc", "a"),
    _unknown("Betainc", "b"),
    lambda ops, g, a, b, x, z: g * _beta_density(ops, a, b, x),
)

formulas("Conj", lambda ops, g, x, y: ops.conj(g), conjugate=False)
formulas("Real", lambda ops, g, x, y: ops.complex(g, ops.ZerosLike(g)), conjugate=False)
formulas("Imag", lambda ops, g, x, y: ops.complex(ops.ZerosLike(g), g), conjugate=False)
formulas("ComplexAbs", lambda ops, g, x, y: ops.cast(ops.DivNoNan(g, y), x.dtype) * x, conjugate=False)
formulas("Angle", lambda ops, g, x, y: ops.complex(ops.ZerosLike(g), g) / x)
formulas(
    "Complex",
    lambda ops, g, x, y, z: ops.Real(g, Tout=x.dtype),
    lambda ops, g, x, y, z: ops.Imag(g, Tout=x.dtype),
    conjugate=False,
)

# The ops that the formulas above emit, for the second order. The first three conjugate `y` themselves.
formulas(
    "SqrtGrad",
    lambda ops, g, y, dy, z: -ops.conj(g / y) * z,
    lambda ops, g, y, dy, z: ops.SqrtGrad(ops.conj(y), g),
    conjugate=False,
)
formulas(
    "RsqrtGrad",
    lambda ops, g, y, dy, z: -1.5 * ops.conj(g * y * y) * dy,
    lambda ops, g, y, dy, z: ops.RsqrtGrad(ops.conj(y), g),
    conjugate=False,
)
formulas(
    "ReciprocalGrad InvGrad",
    lambda ops, g, y, dy, z: -2 * ops.conj(g * y) * dy,
    lambda ops, g, y, dy, z: ops.ReciprocalGrad(ops.conj(y), g),
    conjugate=False,
)
formulas("TanhGrad", lambda ops, g, y, dy, z: -2 * g * y * dy, lambda ops, g, y, dy, z: ops.TanhGrad(y, g))
formulas("SigmoidGrad", lambda ops, g, y, dy, z: g * (1 - 2 * y) * dy, lambda ops, g, y, dy, z: ops.SigmoidGrad(y, g))
formulas("ReluGrad", lambda ops, g, dy, x, z: ops.ReluGrad(g, x), None)
formulas("Relu6Grad", lambda ops, g, dy, x, z: ops.Relu6Grad(g, x), None)
formulas("EluGrad", lambda ops, g, dy, y, z: ops.EluGrad(g, y), lambda ops, g, dy, y, z: ops.where(y < 0, g * dy))
formulas("SeluGrad", lambda ops, g, dy, y, z: ops.SeluGrad(g, y), lambda ops, g, dy, y, z: ops.where(y < 0, g * dy))
formulas(
    "SoftplusGrad",
    lambda ops, g, dy, x, z: ops.SoftplusGrad(g, x),
    lambda ops, g, dy, x, z: g * z * ops.Sigmoid(-x),
)
formulas(
    "SoftsignGrad",
    lambda ops, g, dy, x, z: ops.SoftsignGrad(g, x),
    lambda ops, g, dy, x, z: -2 * g * z * ops.Sign(x) / (1 + ops.Abs(x)),
)


@rule("LeakyRelu")
def leaky_relu(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.LeakyReluGrad(g, op.inputs[0], alpha=op.attrs["alpha"])]


@rule("LeakyReluGrad")
def leaky_relu_grad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.LeakyReluGrad(g, op.inputs[1], alpha=op.attrs["alpha"])]


@rule("Select")
def select(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    mask, zeros = op.inputs[0], ops.ZerosLike(g)
    return [None, lambda: ops.Select(mask, g, zeros), lambda: ops.Select(mask, zeros, g)]


@rule("Cast")
def cast(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.cast(g, op.inputs[0].dtype)]
