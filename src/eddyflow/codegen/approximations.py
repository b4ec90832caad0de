"""Transcendental functions as polynomials, so that they vectorise. Each is within a few ulp."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from eddyflow.codegen.code import Value

# Minimax fits for float32, lowest power first. scripts/fit_polynomials.py prints them.
# (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2
_EXP = (0.500000006, 0.16666543, 0.0416662822, 0.0083665773, 0.00139464391)
# (log(1 + f) - f) / f^2, for 1 + f within a factor sqrt(2) of 1
_LOG = (-0.499999831, 0.333339333, -0.250025837, 0.19963477, -0.165517883, 0.148836842, -0.144268773, 0.0897952323)
# (sin(r) / r - 1) / r^2 in r^2, for |r| <= pi / 2
_SIN = (-0.166666601, 0.00833307846, -0.000198103249, 2.60704394e-06)
# erf(x) / x - 1 in x^2, for |x| <= 1
_ERF_NEAR = (0.128379129, -0.376123557, 0.112804116, -0.0267177076, 0.00492478971, -0.000566015602)
# log(erfc(x)), for 1 <= x <= 4
_ERF_FAR = (-0.000353718762, -1.12704004, -0.638225672, -0.103037373, 0.0218053206, -0.00293960789, 0.000185574071)

_ATANH = tuple(2 / n for n in range(3, 23, 2))  # 2 * (atanh(s) / s - 1) / s^2 in s^2
_PI_HIGH, _PI_LOW = 3.1415926218032837, 3.178650954705639e-08
LARGEST_ANGLE = 2.0**24


class _Format(NamedTuple):
    integer: str
    fraction_bits: int
    bias: int
    ln2: tuple[float, float]  # the first part has few bits, so its multiples are exact
    exp: Sequence[float]
    negligible: float  # the exponential of its negative is lost beside 1

    @property
    def rounder(self) -> float:
        """Adding it leaves a whole number in the low bits."""
        return 1.5 * 2**self.fraction_bits


_FORMATS = {
    "float": _Format("i32", 23, 127, (0.693359375, -2.12194440e-4), _EXP, 20.0),
    "double": _Format(
        "i64",
        52,
        1023,
        (0.6931471803691238, 1.9082149292705877e-10),
        [1 / math.factorial(n) for n in range(2, 14)],
        40.0,
    ),
}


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


def _bits(x: Value) -> Value:
    return x.to("bitcast", _FORMATS[x.element].integer)


def _exp_parts(x: Value) -> tuple[Value, Value]:
    """An integer `n` and a small `p` with `exp(x) = 2^n * (1 + p)`."""
    form = _FORMATS[x.element]
    shifted = x * math.log2(math.e) + form.rounder
    n = shifted - form.rounder
    r = n * -form.ln2[1] + (n * -form.ln2[0] + x)
    return _bits(shifted) - _bits(x.code.value(form.rounder, x.element)), polynomial(r, form.exp) * (r * r) + r


def _power_of_two(n: Value, like: Value) -> Value:
    form = _FORMATS[like.element]
    return ((n + form.bias) << form.fraction_bits).to("bitcast", like.element)


def _largest_exponent(x: Value) -> float:
    return _FORMATS[x.element].bias * math.log(2)


def exp(x: Value) -> Value:
    n, p = _exp_parts(at_least(at_most(x, _largest_exponent(x) + 1), -_largest_exponent(x) - 40))
    half = _power_of_two(n >> 1, x)  # in two steps, since 2^n itself may not be a float
    return (p * half + half) * _power_of_two(n - (n >> 1), x)


def _bounded_expm1(x: Value) -> Value:
    n, p = _exp_parts(x)
    scale = _power_of_two(n, x)
    return p * scale + (scale - 1.0)


def expm1(x: Value) -> Value:
    far = _FORMATS[x.element].negligible
    return x.code.select(x > far, exp(x), x.code.intrinsic("copysign", _bounded_expm1(at_least(x, -far)), x))


def sigmoid(x: Value) -> Value:
    n, p = _exp_parts(at_least(at_most(-x, _largest_exponent(x)), -_FORMATS[x.element].negligible))
    scale = _power_of_two(n, x)
    return 1.0 / (p * scale + (scale + 1.0))


def tanh(x: Value) -> Value:
    grown = _bounded_expm1(at_most(x.code.intrinsic("fabs", x) * 2.0, _FORMATS[x.element].negligible))
    return x.code.intrinsic("copysign", grown / (grown + 2.0), x)


def log(x: Value) -> Value:
    code, form, bits = x.code, _FORMATS[x.element], _bits(x)
    exponent = (bits - _bits(code.value(math.sqrt(0.5), x.element))) >> form.fraction_bits
    f = (bits - (exponent << form.fraction_bits)).to("bitcast", x.element) - 1.0
    if x.element == "float":
        near_one = polynomial(f, _LOG) * (f * f) + f
    else:
        s = f / (f + 2.0)
        near_one = (polynomial(s * s, _ATANH) * (s * s) - f) * s + f
    n = exponent.to("trunc", "i32").to("sitofp", x.element)
    result = n * form.ln2[0] + (n * form.ln2[1] + near_one)
    not_positive = code.select(x.equals(0.0), code.value(-math.inf, x.element), math.nan)
    return code.select(x > 0.0, code.select(x < math.inf, result, x), not_positive)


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


def power(x: Value, y: Value) -> Value:
    """Of a positive, finite float32 `x` and a finite `y`."""
    return exp(log(x.to("fpext", "double")) * y.to("fpext", "double")).to("fptrunc", "float")


def sine(x: Value, quarter_turns: int) -> Value:
    """Of a float32 up to `LARGEST_ANGLE`, moved on by none or one quarter of a turn."""
    wide, rounder = x.to("fpext", "double"), _FORMATS["double"].rounder
    shifted = (wide * (1 / math.pi) + quarter_turns / 2) + rounder
    half_turns = (shifted - rounder) - quarter_turns / 2
    r = (half_turns * -_PI_LOW + (half_turns * -_PI_HIGH + wide)).to("fptrunc", "float")
    near = polynomial(r * r, _SIN) * (r * r) * r + r
    result = (_bits(near) ^ _bits(shifted).to("trunc", "i32") << 31).to("bitcast", "float")
    return result if quarter_turns else x.code.select(x.equals(0.0), x, result)


FUNCTIONS: dict[tuple[str, str], Callable[[Value], Value]] = {
    (function.__name__, element): function
    for function in (exp, expm1, sigmoid, tanh, log, log1p)
    for element in _FORMATS
} | {("erf", "float"): erf}
