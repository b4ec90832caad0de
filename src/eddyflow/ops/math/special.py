"""Special functions, from SciPy. Where TensorFlow's poles and domains differ from SciPy's, they are TensorFlow's."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op

Array = np.ndarray


def _on_host(function: Callable[..., Array], *operands: Tensor) -> Tensor:
    """`function(scipy.special, *arrays)` of broadcast operands, computed in float64."""

    def call(*arrays: Array) -> Array:
        import scipy.special

        with np.errstate(all="ignore"):
            return function(scipy.special, *(array.astype(np.float64) for array in arrays))

    ir.same_dtype(operands)
    return ir.host(call, operands, [(operands[0].dtype, ir.broadcast_shapes(*(x.shape for x in operands)))])[0]


def _nan_unless(valid: Tensor, value: Tensor) -> Tensor:
    return ir.select(valid, value, math.nan)


def _is_whole(x: Tensor) -> Tensor:
    return ir.equal(x, ir.floor(x))


def _define(name: str, function: str, below_zero: float | None = None) -> None:
    def kernel(x: Tensor) -> Tensor:
        y = _on_host(lambda special, x: getattr(special, function)(x), x)
        return y if below_zero is None else ir.select(x < 0, below_zero, y)

    kernel.__doc__ = f"The special function `{function}` of each element."
    op(name)(kernel)


for _kind in ("I0", "I0e", "I1", "I1e", "J0", "J1", "K0", "K0e", "K1", "K1e", "Y0", "Y1"):
    _define(f"Bessel{_kind}", _kind.lower(), {"K": math.inf, "Y": -math.inf}.get(_kind[0]))
_define("Expint", "expi", math.nan)
for _name in ("Dawsn", "Erfinv", "Ndtri", "Spence"):
    _define(_name, _name.lower())


@op("FresnelSin")
def fresnel_sin(x: Tensor) -> Tensor:
    """The integral of `sin(pi * t**2 / 2)` from 0 to `x`."""
    return _on_host(lambda special, x: special.fresnel(x)[0], x)


@op("FresnelCos")
def fresnel_cos(x: Tensor) -> Tensor:
    """The integral of `cos(pi * t**2 / 2)` from 0 to `x`."""
    return _on_host(lambda special, x: special.fresnel(x)[1], x)


@op("Digamma")
def digamma(x: Tensor) -> Tensor:
    """The derivative of the gamma function's logarithm."""
    return ir.select(ir.equal(x, 0), -math.inf, _on_host(lambda special, x: special.psi(x), x))


@op("Polygamma")
def polygamma(a: Tensor, x: Tensor) -> Tensor:
    """The `a`-th derivative of digamma."""
    order, at = ir.cast(a, dtypes.float64), ir.cast(x, dtypes.float64)
    higher = (2 * (order % 2) - 1) * ir.exp(ir.apply("lgamma", order + 1)) * zeta(order + 1, at)
    return _nan_unless(_is_whole(a) & (a >= 0), ir.select(ir.equal(a, 0), digamma(x), ir.cast(higher, x.dtype)))


@op("Zeta")
def zeta(x: Tensor, q: Tensor) -> Tensor:
    """The sum of `(q + n) ** -x` over all `n` from 0. A pole whose two sides differ in sign is NaN."""
    has_no_sign = (q <= 0) & _is_whole(q) & ir.not_equal(x % 2, 0) & ir.not_equal(x, 1)
    return _nan_unless(~has_no_sign, _on_host(lambda special, x, q: special.zeta(x, q), x, q))


@op("Igamma")
def igamma(a: Tensor, x: Tensor) -> Tensor:
    """The lower regularised incomplete gamma function."""
    value = _nan_unless(a > 0, _on_host(lambda special, a, x: special.gammainc(a, x), a, x))
    return ir.select(ir.equal(x, 0), 0, value)


@op("Igammac")
def igammac(a: Tensor, x: Tensor) -> Tensor:
    """The upper regularised incomplete gamma function."""
    return _nan_unless(a > 0, _on_host(lambda special, a, x: special.gammaincc(a, x), a, x))


def _igamma_slope(special: Any, a: Array, x: Array) -> Array:
    """The derivative of `gammainc` in `a`, by a five-point difference of the smaller tail's logarithm."""
    is_upper = x > a

    def tail(at: Array) -> Array:
        return np.where(is_upper, special.gammaincc(at, x), special.gammainc(at, x))

    step, here = 1e-3 * np.minimum(a, np.sqrt(a)), tail(a)
    near, far = (np.log(tail(a + k * step) / tail(a - k * step)) for k in (1, 2))
    slope = np.where(is_upper, -here, here) * (8 * near - far) / (12 * step)
    return np.where((here < 1e-300) | (x == 0), 0, slope)


@op("IgammaGradA")
def igamma_grad_a(a: Tensor, x: Tensor) -> Tensor:
    """The derivative of `Igamma` in `a`."""
    return _nan_unless((a > 0) | ir.equal(x, 0), _on_host(_igamma_slope, a, x))


@op("RandomGammaGrad")
def random_gamma_grad(alpha: Tensor, sample: Tensor) -> Tensor:
    """How a gamma sample moves with `alpha` when its quantile is held."""
    a, x = ir.cast(alpha, dtypes.float64), ir.cast(sample, dtypes.float64)
    density = ir.exp((a - 1) * ir.log(x) - x - ir.apply("lgamma", a))
    return ir.cast(ir.select(ir.equal(x, 0), 0, -igamma_grad_a(a, x) / density), alpha.dtype)


@op("Betainc")
def betainc(a: Tensor, b: Tensor, x: Tensor) -> Tensor:
    """The regularised incomplete beta function. The operands are scalars or of one shape."""
    shapes = [each.shape for each in (a, b, x) if each.rank]
    for shape in shapes[1:]:
        ir.same_shape(shapes[0], shape)
    value = _on_host(lambda special, *arrays: special.betainc(*arrays), a, b, x)
    value = ir.select(ir.equal(a, 0), 1, ir.select(ir.equal(b, 0), 0, value))
    return _nan_unless((a >= 0) & (b >= 0) & (a + b > 0) & (x >= 0) & (x <= 1), value)
