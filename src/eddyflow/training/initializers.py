"""Random first values. Each function gives what `ops.variable` takes: a function that builds the value."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from eddyflow import dtypes, errors
from eddyflow.builder import Operand, Ops
from eddyflow.dtypes import DType

Initializer = Callable[[Ops], Operand]

_TRUNCATED_DEVIATION = 0.87962566103423978  # of a standard normal that is cut off at -2 and 2


def _fans(shape: Sequence[int]) -> tuple[int, int]:
    """The inputs and the outputs of a unit. The axes before the last two are a convolution's window."""
    if len(shape) < 2:
        return math.prod(shape), math.prod(shape)
    return math.prod(shape[:-1]), math.prod(shape[:-2]) * shape[-1]


def _draw(ops: Ops, op_type: str, shape: Sequence[int], dtype: DType, seed: int | None) -> Operand:
    seeds = {} if seed is None else {"seed": seed, "seed2": 1}  # two zeros would mean no seed
    return ops.apply(op_type, ops.constant(shape, dtypes.int32), dtype=dtype, **seeds)  # type: ignore[arg-type]


def _uniform(shape: Sequence[int], fan: float, dtype: DType, seed: int | None) -> Initializer:
    limit = math.sqrt(3 / (fan or 1))
    return lambda ops: _draw(ops, "RandomUniform", shape, dtype, seed) * (2 * limit) - limit


def _normal(shape: Sequence[int], fan: float, dtype: DType, seed: int | None) -> Initializer:
    scale = math.sqrt(1 / (fan or 1)) / _TRUNCATED_DEVIATION
    return lambda ops: _draw(ops, "TruncatedNormal", shape, dtype, seed) * scale


def glorot_uniform(shape: Sequence[int], dtype: DType = dtypes.float32, *, seed: int | None = None) -> Initializer:
    """Uniform, with variance 2 / (fan in + fan out)."""
    return _uniform(shape, sum(_fans(shape)) / 2, dtype, seed)


def glorot_normal(shape: Sequence[int], dtype: DType = dtypes.float32, *, seed: int | None = None) -> Initializer:
    """Truncated normal, with variance 2 / (fan in + fan out)."""
    return _normal(shape, sum(_fans(shape)) / 2, dtype, seed)


def he_uniform(shape: Sequence[int], dtype: DType = dtypes.float32, *, seed: int | None = None) -> Initializer:
    """Uniform, with variance 2 / fan in."""
    return _uniform(shape, _fans(shape)[0] / 2, dtype, seed)


def he_normal(shape: Sequence[int], dtype: DType = dtypes.float32, *, seed: int | None = None) -> Initializer:
    """Truncated normal, with variance 2 / fan in."""
    return _normal(shape, _fans(shape)[0] / 2, dtype, seed)


def orthogonal(
    shape: Sequence[int], dtype: DType = dtypes.float32, *, gain: float = 1.0, seed: int | None = None
) -> Initializer:
    """`gain` times a matrix with orthonormal columns, or rows if it is wide. All axes but the last count as rows."""
    if len(shape) < 2:
        raise errors.InvalidArgumentError(f"an orthogonal value needs at least two axes, but has shape {list(shape)}")
    rows, columns = math.prod(shape[:-1]), shape[-1]

    def build(ops: Ops) -> Operand:
        tall = [max(rows, columns), min(rows, columns)]
        q, r = ops.build("Qr", _draw(ops, "RandomStandardNormal", tall, dtypes.float64, seed))
        q *= ops.apply("Sign", ops.apply("DiagPart", r)) * gain  # without the signs, some matrices would never come
        matrix = ops.apply("Transpose", q, [1, 0]) if rows < columns else q
        return ops.apply("Cast", ops.apply("Reshape", matrix, list(shape)), DstT=dtype)

    return build
