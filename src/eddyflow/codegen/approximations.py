"""Transcendental functions of float32 as polynomials, so that they vectorise. Each is within a few ulp."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from eddyflow.codegen.code import Value

_LN2_HIGH, _LN2_LOW = 0.693359375, -2.12194440e-4  # the first has few bits, so its multiples are exact
_ROUNDER = 1.5 * 2**23  # adding it leaves a whole number in the low bits

# Minimax fits, lowest power first. scripts/fit_polynomials.py prints them.
_EXP = (
    0.500000006,
    0.16666543,
    0.0416662822,
    0.0083665773,
    0.00139464391,
)  # (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2
_LOG = (
    -0.499999831,
    0.333339333,
    -0.250025837,
    0.19963477,
    -0.165517883,
    0.148836842,
    -0.144268773,
    0.0897952323,
)  # (log(1 + f) - f) / f^2, for 1 + f within a factor sqrt(2) of 1
_ERF_NEAR = (
    0.128379129,
    -0.376123557,
    0.112804116,
    -0.0267177076,
    0.00492478971,
    -0.000566015602,
)  # erf(x) / x - 1 in x^2, for |x| <= 1
_ERF_FAR = (
    -0.000353718762,
    -1.12704004,
    -0.638225672,
    -0.103037373,
    0.0218053206,
    -0.00293960789,
    0.000185574071,
)  # log(erfc(x)), for 1 <= x <= 4


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    result = x * coefficients[-1] + coefficients[-2]
    for coefficient in reversed(coefficients[:-2]):
        result = result * x + coefficient
    return result


def at_most(x: Value, limit: float) -> Value:
    """NaN passes through, here and in `at_least`."""
    return x.code.select(x > limit, limit, x)


def at_least(x: Value, limit: float) -> Value:
    return x.code.select(x < limit, limit, x)


def _exp_parts(x: Value) -> tuple[Value, Value]:
    """An integer `n` and a small `p` with `exp(x) = 2^n * (1 + p)`."""
    shifted = x * math.log2(math.e) + _ROUNDER
    n = shifted - _ROUNDER
    r = n * -_LN2_LOW + (n * -_LN2_HIGH + x)
    return shifted.to("bitcast", "i32") - 0x4B400000, polynomial(r, _EXP) * (r * r) + r


def _power_of_two(n: Value) -> Value:
    return ((n + 127) << 23).to("bitcast", "float")


def exp(x: Value) -> Value:
    n, p = _exp_parts(at_least(at_most(x, 89.0), -104.0))
    half = _power_of_two(n >> 1)  # in two steps, since 2^n itself may not be a float
    return (p * half + half) * _power_of_two(n - (n >> 1))


def _bounded_expm1(x: Value) -> Value:
    n, p = _exp_parts(x)
    scale = _power_of_two(n)
    return p * scale + (scale - 1.0)


def expm1(x: Value) -> Value:
    small = _bounded_expm1(at_least(x, -30.0))
    return x.code.select(x > 30.0, exp(x), x.code.intrinsic("copysign", small, x))


def sigmoid(x: Value) -> Value:
    n, p = _exp_parts(at_least(at_most(-x, 88.0), -30.0))
    scale = _power_of_two(n)
    return 1.0 / (p * scale + (scale + 1.0))


def tanh(x: Value) -> Value:
    grown = _bounded_expm1(at_most(x.code.intrinsic("fabs", x), 10.0) * 2.0)
    return x.code.intrinsic("copysign", grown / (grown + 2.0), x)


def log(x: Value) -> Value:
    code, bits = x.code, x.to("bitcast", "i32")
    exponent = (bits - 0x3F3504F3) >> 23  # the bits of sqrt(1/2)
    f = (bits - (exponent << 23)).to("bitcast", "float") - 1.0
    n = exponent.to("sitofp", "float")
    result = n * _LN2_HIGH + (n * _LN2_LOW + (polynomial(f, _LOG) * (f * f) + f))
    return code.select(x > 0.0, code.select(x < math.inf, result, x), _log_of_nonpositive(x))


def _log_of_nonpositive(x: Value) -> Value:
    return x.code.select(x.equals(0.0), x.code.value(-math.inf, "float"), math.nan)


def log1p(x: Value) -> Value:
    u = x + 1.0
    corrected = log(u) + (x - (u - 1.0)) / u  # puts back what rounding took from u
    return x.code.select((u > 0.0) & (u < math.inf), x.code.select(u.equals(1.0), x, corrected), log(u))


def erf(x: Value) -> Value:
    code = x.code
    size = at_most(code.intrinsic("fabs", x), 4.0)
    near = polynomial(x * x, _ERF_NEAR) * x + x
    far = code.intrinsic("copysign", _bounded_expm1(polynomial(size, _ERF_FAR)), x)
    return code.select(size > 1.0, far, near)


FLOAT32: dict[str, Callable[[Value], Value]] = {
    function.__name__: function for function in (exp, expm1, sigmoid, tanh, log, log1p, erf)
}
