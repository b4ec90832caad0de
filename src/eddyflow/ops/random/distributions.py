"""Uniform and normal values from a stream, with the bits that TensorFlow's CPU kernels give."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Shape, Tensor, dims
from eddyflow.ops.random.philox import BLOCKS_PER_OUTPUT, Philox, joined

Sampler = Callable[[Sequence[Tensor], Tensor, DType], Tensor]
"""Makes one of the values that a block holds, from the block's words, the value's lane and its dtype."""

_FRACTION_BITS = {dtypes.float16: 10, dtypes.bfloat16: 7, dtypes.float32: 23, dtypes.float64: 52}
_SMALLEST_UNIFORM = 1e-7  # keeps the logarithm of Box and Muller's transform finite
_TRUNCATION = 2.0


def lanes(dtype: DType) -> int:
    """How many values a block gives."""
    return 2 if dtype.size == 8 else 4


def _choose(options: Sequence[Tensor], lane: Tensor) -> Tensor:
    result = options[-1]
    for k in reversed(range(len(options) - 1)):
        result = ir.select(ir.equal(lane, k), options[k], result)
    return result


def bits_at(words: Sequence[Tensor], lane: Tensor, dtype: DType) -> Tensor:
    """An integer with every bit random."""
    return ir.cast(_choose([joined(*words[:2]), joined(*words[2:])] if dtype.size == 8 else words, lane), dtype)


def uniform_at(words: Sequence[Tensor], lane: Tensor, dtype: DType) -> Tensor:
    """A float in [0, 1): a random fraction under the exponent of 1, less 1."""
    ir.check(dtype in _FRACTION_BITS, "cannot draw random floats of type {}", dtype)
    unsigned = dtypes.BY_NAME[f"uint{8 * dtype.size}"]
    bits = bits_at([words[k ^ 1] for k in range(4)] if dtype.size == 8 else words, lane, unsigned)
    one = ir.constant(1, dtype)
    return ir.bitcast(bits & (1 << _FRACTION_BITS[dtype]) - 1 | ir.bitcast(one, unsigned), dtype) - one


def _wide(dtype: DType) -> DType:
    ir.check(dtype in _FRACTION_BITS, "cannot draw random floats of type {}", dtype)
    return dtype if dtype is dtypes.float64 else dtypes.float32


def normal_at(words: Sequence[Tensor], lane: Tensor, dtype: DType) -> Tensor:
    """A standard normal value. Each two lanes are the sine and the cosine of one Box-Muller transform."""
    wide, first = _wide(dtype), lane & 2
    radius = ir.sqrt(-2 * ir.log(ir.maximum(uniform_at(words, first, wide), _SMALLEST_UNIFORM)))
    angle = ir.cast(ir.cast(uniform_at(words, first + 1, wide), dtypes.float64) * (2 * math.pi), wide)
    return ir.cast(radius * ir.select(ir.equal(lane, first), ir.apply("sin", angle), ir.apply("cos", angle)), dtype)


def _first(values: Tensor, shape: Shape) -> Tensor:
    return ir.reshape(ir.narrow(ir.reshape(values, (values.size,)), 0, 0, dims.product(shape)), shape)


def fill(sampler: Sampler, stream: Philox, shape: Shape, dtype: DType) -> Tensor:
    """The first values of a stream."""
    count, width = dims.product(shape), lanes(dtype)
    if ir.tracing.active():  # one expression of the position, which fuses into whatever uses it
        position = ir.iota(count)
        block, lane = position >> width.bit_length() - 1, ir.cast(position, dtypes.int32) & width - 1
    else:
        block, lane = ir.iota(dims.ceil_div(count, width))[:, None], ir.iota(width, dtypes.int32)
    return _first(sampler(stream.skip(block).block(), lane, dtype), shape)


def uniform(stream: Philox, shape: Shape, dtype: DType) -> Tensor:
    """Floats in [0, 1)."""
    return fill(uniform_at, stream, shape, dtype)


def normal(stream: Philox, shape: Shape, dtype: DType) -> Tensor:
    """Standard normal values."""
    return fill(normal_at, stream, shape, dtype)


def full_integers(stream: Philox, shape: Shape, dtype: DType) -> Tensor:
    """Integers over the whole range of their dtype."""
    ir.check(dtype.is_integer and dtype.size >= 4, "cannot draw random integers of type {}", dtype)
    return fill(bits_at, stream, shape, dtype)


def integers(stream: Philox, shape: Shape, minval: Tensor, maxval: Tensor) -> Tensor:
    """Integers from `minval` up to, but not including, `maxval`."""
    ir.check(
        minval.rank == maxval.rank == 0, "the bounds must be scalars, but are {} and {}", minval.shape, maxval.shape
    )
    ordered = (minval < maxval).item() | dims.equal(dims.product(shape), 0)
    ir.check(ordered, "minval must be less than maxval, but they are {} and {}", minval, maxval)
    bits = full_integers(stream, shape, dtypes.uint64 if minval.dtype.size == 8 else dtypes.uint32)
    span = ir.cast(maxval, bits.dtype) - ir.cast(minval, bits.dtype)
    return ir.cast(bits % ir.maximum(span, 1), minval.dtype) + minval


def truncated_normal(stream: Philox, shape: Shape, dtype: DType) -> Tensor:
    """Standard normal values, drawn again when beyond two deviations. Each block of outputs has its own stretch."""
    wide, width = _wide(dtype), lanes(dtype)
    groups = dims.ceil_div(dims.product(shape), width)
    lane = ir.iota(width, dtypes.int32)
    starts = ir.iota(groups)[:, None] * (BLOCKS_PER_OUTPUT * width // 4)

    def draw(attempt: Tensor, filled: Tensor, values: Tensor) -> list[Tensor]:
        candidates = normal_at(stream.skip(starts + attempt).block(), lane, wide)
        for k in range(width):
            candidate = candidates[:, k, None]
            values = ir.select(ir.equal(filled, lane), candidate, values)
            filled = filled + ir.cast(ir.absolute(candidate) < _TRUNCATION, dtypes.int32)
        return [attempt + 1, filled, values]

    start = [ir.constant(0, dtypes.int64), ir.zeros((groups, 1), dtypes.int32), ir.zeros((groups, width), wide)]
    *_, values = ir.while_loop(lambda _, filled, __: ir.reduce("or", filled < width), draw, start)
    return ir.cast(_first(values, shape), dtype)
