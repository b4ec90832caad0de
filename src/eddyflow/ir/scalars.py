"""The scalar functions: what each means, as NumPy computes it. None of them can fail or trap."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.dtypes import DType

Array = np.ndarray


def _special(name: str) -> Callable[[Array], Array]:
    def function(x: Array) -> Array:
        import scipy.special

        return getattr(scipy.special, name)(x)

    return function


def _div(x: Array, y: Array) -> Array:
    return (x - np.fmod(x, y)) // y if x.dtype.kind in "iu" else x / y


def _floordiv(x: Array, y: Array) -> Array:
    return x // y if x.dtype.kind in "iu" else np.floor(x / y)


def _floormod(x: Array, y: Array) -> Array:
    rest = np.fmod(x, y)
    return np.where((rest != 0) & ((rest < 0) != (y < 0)), rest + y, rest)


def _pow(x: Array, y: Array) -> Array:
    return np.power(x, np.maximum(y, 0) if x.dtype.kind == "i" else y)


def _shift(function: np.ufunc) -> Callable[[Array, Array], Array]:
    return lambda x, y: function(x, np.clip(y, 0, 8 * x.itemsize - 1))


def _complex(real: Array, imag: Array) -> Array:
    result = np.empty(np.broadcast_shapes(real.shape, imag.shape), np.result_type(real, np.complex64))
    result.real, result.imag = real, imag
    return result


def _lgamma(x: Array) -> Array:
    return np.where(np.isinf(x), np.abs(x), _special("gammaln")(x))


def _sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in "abs sign floor ceil rint trunc sqrt exp expm1 log log1p".split()},  # noqa: SIM905
    **{name: getattr(np, name) for name in "sin cos tan sinh cosh tanh real imag conj".split()},  # noqa: SIM905
    **{"a" + name: getattr(np, "arc" + name) for name in "sin cos tan sinh cosh tanh tan2".split()},  # noqa: SIM905
    "sigmoid": _sigmoid,
    "erf": _special("erf"),
    "erfc": _special("erfc"),
    "lgamma": _lgamma,
    "neg": np.negative,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": _div,  # integers round toward zero; a zero divisor gives some number, so ops check for it
    "rem": np.fmod,
    "floordiv": _floordiv,
    "floormod": _floormod,
    "pow": _pow,  # a negative integer exponent counts as 0
    "max": np.maximum,  # NaN passes through
    "min": np.minimum,
    "not": np.invert,  # logical on bools, bitwise on integers, like the next three
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "shl": _shift(np.left_shift),  # the count is clamped to the width
    "shr": _shift(np.right_shift),
    "popcount": lambda x: np.bitwise_count(x.view(f"u{x.itemsize}")),
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "select": np.where,
    "complex": _complex,
}
COMPARISONS = frozenset({"eq", "ne", "lt", "le"})
_KEEP_DENORMALS = frozenset({"select", "neg", "abs", "real", "imag", "conj", "complex"})  # they only move bits
_UNDERFLOW = frozenset({"mul", "div", "exp", "pow", "sigmoid", "erfc"})
_PIECE = 2**15  # elements that stay in the cache
_SMALLEST_NORMAL = {np.dtype(kind): np.finfo(kind).smallest_normal for kind in (np.float32, np.float64)}


def result_dtype(function: str, dtype: DType) -> DType:
    """The dtype of a function of operands of `dtype`."""
    if function in COMPARISONS:
        return dtypes.bool
    if function == "complex":
        return dtypes.complex64 if dtype is dtypes.float32 else dtypes.complex128
    return dtype.real if function in ("abs", "real", "imag") else dtype


def widen(x: Array) -> Array:
    """Floats narrower than float32 are computed in float32, and rounded once."""
    return x.astype(np.float32) if x.itemsize < 4 and dtypes.of_numpy(x.dtype).is_floating else x


def flush(x: Array) -> Array:
    """Denormals as zeros of the same sign, which is what arithmetic takes them for during a run."""
    smallest = _SMALLEST_NORMAL.get(x.dtype)
    if smallest is None or not _may_hold_denormals(x, smallest):
        return x
    return np.asarray(x * (np.abs(x) >= smallest))


def _may_hold_denormals(x: Array, smallest: np.floating[Any]) -> bool:
    if x.size <= _PIECE:
        return x.size != 1 or bool(0 < abs(x.item()) < smallest)
    for piece in np.nditer(x, ["external_loop", "buffered"], buffersize=_PIECE):
        sizes = np.abs(piece)
        if not sizes.min() >= smallest and np.count_nonzero(sizes < smallest) > np.count_nonzero(sizes == 0):
            return True
    return False


def evaluate(*arrays: Array, function: str, to: DType) -> Any:
    """A scalar function of arrays, as dtype `to`."""
    x = arrays[0]
    if function == "bitcast":
        return x.view(to.numpy)
    if function != "cast":
        operands = map(widen, arrays) if function in _KEEP_DENORMALS else map(flush, map(widen, arrays))
        result = np.asarray(FUNCTIONS[function](*operands), object if to.is_object else None)
        return (flush(result) if function in _UNDERFLOW else result).astype(to.numpy, copy=False)
    if x.dtype.kind == "c" and not (to.is_complex or to.is_bool):
        x = x.real
    if to.is_integer and to.size < 4 and dtypes.of_numpy(x.dtype).is_floating:
        x = x.astype(np.int32)
    return flush(flush(x).astype(to.numpy))


def identity(function: str, dtype: DType) -> Any:
    """The value that a reduction by `function` starts from."""
    if function in ("max", "min"):
        return (-np.inf, np.inf)[function == "min"] if dtype.is_floating else dtypes.limits(dtype)[function == "min"]
    return function in ("mul", "and")
