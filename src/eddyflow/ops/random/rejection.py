"""Gamma, Poisson and binomial values. Each output draws from its own stretch of the stream until one is accepted."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Shape, Tensor, dims
from eddyflow.ops.random.distributions import Sampler, lanes, normal_at, uniform_at
from eddyflow.ops.random.philox import BLOCKS_PER_OUTPUT, Philox, check_algorithm, from_key, from_seed
from eddyflow.ops.random.streams import advance, output_shape, reserve
from eddyflow.ops.registry import Context, op
from eddyflow.state import Variable

_SMALL_MEAN = 10  # below it, counting events is quicker than transformed rejection
_BLOCKS_PER_COUNT = 42


def _output_numbers(shape: Shape, parameters: Shape) -> Tensor:
    """The order in which outputs take their stretches: all those of the first parameter, then of the next."""
    split = max(len(shape) - len(parameters), 0)
    ir.same_shape(shape[split:], parameters, "the last axes of the output and the parameters")
    numbers = ir.iota(dims.product(parameters) * dims.product(shape[:split]))
    grid = ir.reshape(numbers, (dims.product(parameters), dims.product(shape[:split])))
    return ir.reshape(ir.transpose(grid, [1, 0]), shape[:split] + parameters)


def _nth(sampler: Sampler, block: Philox, n: Tensor, dtype: DType) -> Tensor:
    """The value of a block that draw number `n` takes. A block is used from its last lane to its first."""
    return sampler(block.block(), ir.cast(~n & lanes(dtype) - 1, dtypes.int32), dtype)


def _uniform_pair(streams: Philox, attempt: Tensor, dtype: DType) -> list[Tensor]:
    return [_nth(uniform_at, streams.skip(n // lanes(dtype)), n, dtype) for n in (2 * attempt, 2 * attempt + 1)]


def _until_accepted(attempt: Callable[..., Sequence[Tensor]], pending: Tensor, *state: Tensor) -> list[Tensor]:
    """Call `attempt(number, *state)`, which gives `accepted, *state`. An element's state stays once it is accepted."""

    def step(number: Tensor, pending: Tensor, *old: Tensor) -> list[Tensor]:
        accepted, *new = attempt(number, *old)
        return [number + 1, pending & ~accepted, *(ir.select(pending, a, b) for a, b in zip(new, old, strict=True))]

    start = [ir.constant(0, dtypes.int64), pending, *(ir.broadcast_to(x, pending.shape) for x in state)]
    return ir.while_loop(lambda _, pending, *__: ir.reduce("or", pending), step, start)[2:]


def gamma(stream: Philox, shape: Shape, alpha: Tensor) -> Tensor:
    """Marsaglia and Tsang's method. Below a shape of 1 it samples for `alpha + 1`, and scales the result down."""
    numbers = _output_numbers(shape, alpha.shape)
    streams, wide = stream.skip(numbers * BLOCKS_PER_OUTPUT), dtypes.float64
    a = ir.broadcast_to(ir.cast(alpha, wide), numbers.shape)
    d = a + ir.select(a < 1, ir.constant(2 / 3, wide), -1 / 3)
    c = 1 / 3 / ir.sqrt(d)

    # Normal and uniform draws each hold a block of two values, and take the next free block when it is spent.
    def attempt(number: Tensor, _: Tensor, free: Tensor, normals: Tensor, uniforms: Tensor, n: Tensor) -> list[Tensor]:
        normals, free = _refill(ir.equal(number & 1, 0), normals, free)
        x = _nth(normal_at, streams.skip(normals), number, wide)
        root = 1 + c * x
        v, usable = root * root * root, root > 0
        uniforms, free = _refill(usable & ir.equal(n & 1, 0), uniforms, free)
        u = _nth(uniform_at, streams.skip(uniforms), n, wide)
        accepted = (u < 1 - 0.0331 * (x * x) * (x * x)) | (ir.log(u) < 0.5 * x * x + d * (1 - v + ir.log(v)))
        return [usable & accepted, d * v, free, normals, uniforms, n + ir.cast(usable, n.dtype)]

    exponential, zero = ir.absolute(a - 1) < 2**-52, ir.constant(0, dtypes.int64)
    unsampled = ir.select(a > 0, a, math.nan)
    value, free, _, uniforms, n = _until_accepted(
        attempt, (d > 0) & (d < math.inf) & ~exponential, unsampled, *[zero] * 4
    )
    u = _nth(uniform_at, streams.skip(_refill(ir.equal(n & 1, 0), uniforms, free)[0]), n, wide)
    return ir.cast(ir.select(exponential, -ir.log(1 - u), ir.select(a < 1, value * u ** (1 / a), value)), alpha.dtype)


def _refill(spent: Tensor, held: Tensor, free: Tensor) -> tuple[Tensor, Tensor]:
    return ir.select(spent, free, held), free + ir.cast(spent, free.dtype)


def poisson(stream: Philox, shape: Shape, rate: Tensor, dtype: DType) -> Tensor:
    """Knuth's product of uniforms for small rates, and Hörmann's transformed rejection for the others."""
    numbers = _output_numbers(shape, rate.shape)
    streams = stream.skip(numbers * BLOCKS_PER_OUTPUT)
    wide = dtypes.float64
    mean, highest = ir.broadcast_to(ir.cast(rate, wide), numbers.shape), dtypes.limits(dtype)[1]
    b = 0.931 + 2.53 * ir.sqrt(mean)
    a = -0.059 + 0.02483 * b

    def multiply(number: Tensor, _: Tensor, product: Tensor) -> list[Tensor]:
        product = product * _nth(uniform_at, streams.skip(number // lanes(wide)), number, wide)
        return [product <= ir.exp(-mean), ir.cast(number, wide), product]

    def transform(number: Tensor, _: Tensor) -> list[Tensor]:
        u, v = _uniform_pair(streams, number, wide)
        margin = 0.5 - ir.absolute(u - 0.5)
        k = ir.floor((2 * a / margin + b) * (u - 0.5) + mean + 0.43)
        quick = (margin >= 0.07) & (v <= 0.9277 - 3.6224 / (b - 2))
        height = ir.log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b))
        under = height <= -mean + k * ir.log(mean) - ir.apply("lgamma", k + 1)
        return [(k <= highest) & (quick | (k >= 0) & ((margin >= 0.013) | (v <= margin)) & under), k]

    counted, _ = _until_accepted(multiply, mean < _SMALL_MEAN, mean, ir.constant(1, wide))
    [value] = _until_accepted(transform, (mean >= _SMALL_MEAN) & (mean < highest), counted)
    return ir.select(value >= highest, math.inf if dtype.is_floating else highest, ir.cast(value, dtype))


def binomial(stream: Philox, shape: Shape, counts: Tensor, probs: Tensor, dtype: DType) -> Tensor:
    """Counts the rarer outcome: by geometric gaps for a small mean, otherwise by Hörmann's transformed rejection."""
    numbers, wide = _output_numbers(shape, ir.broadcast_shapes(counts.shape, probs.shape)), dtypes.float64
    rarer = ir.minimum(probs, 1 - probs)
    n, p = (ir.broadcast_to(ir.cast(x, wide), numbers.shape) for x in (counts, rarer))
    small, random = counts * rarer < _SMALL_MEAN, (n > 0) & (n < math.inf) & (p > 0)
    streams = stream.skip(numbers * ir.select(small, ir.constant(_BLOCKS_PER_COUNT, dtypes.int64), BLOCKS_PER_OUTPUT))
    deviation, mode = ir.sqrt(n * p * (1 - p)), ir.floor((n + 1) * p)
    b = 1.15 + 2.53 * deviation
    a = -0.0873 + 0.0248 * b + 0.01 * p

    def log_mass(k: Tensor) -> Tensor:
        return k * ir.log(p / (1 - p)) - ir.apply("lgamma", k + 1) - ir.apply("lgamma", n - k + 1)

    def add_gap(number: Tensor, _: Tensor, trials: Tensor) -> list[Tensor]:
        u = _nth(uniform_at, streams.skip(number // 2), number, wide)
        trials = trials + ir.apply("ceil", ir.log(u) / ir.apply("log1p", -p))
        return [trials > n, ir.cast(number, wide), trials]

    def transform(number: Tensor, _: Tensor) -> list[Tensor]:
        u, v = _uniform_pair(streams, number, wide)
        margin = 0.5 - ir.absolute(u - 0.5)
        k = ir.floor((2 * a / margin + b) * (u - 0.5) + (n * p + 0.5))
        height = ir.log(v * (2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b))
        under = (k >= 0) & (k <= n) & (height <= log_mass(k) - log_mass(mode))
        return [(margin >= 0.07) & (v <= 0.92 - 4.2 / b) | under, k]

    certain = ir.select((n <= 0) | (p <= 0), 0, n * p)
    counted, _ = _until_accepted(add_gap, random & small, certain, ir.constant(0, wide))
    [value] = _until_accepted(transform, random & ~small, counted)
    return ir.cast(ir.select(ir.cast(probs, wide) > 0.5, ir.maximum(n, 0) - value, value), dtype)


@op("RandomGamma")
def random_gamma(shape: Tensor, alpha: Tensor, *, seed: int, seed2: int, context: Context) -> Tensor:
    """Gamma values, `shape` of them for each element of `alpha`."""
    size = output_shape(shape) + alpha.shape
    return gamma(reserve(context, seed, seed2, dims.product(size)), size, alpha)


@op("StatelessRandomGammaV2")
def stateless_random_gamma_v2(shape: Tensor, seed: Tensor, alpha: Tensor) -> Tensor:
    """Gamma values that depend on the seed alone. `shape` ends in that of `alpha`."""
    return gamma(from_seed(seed), output_shape(shape), alpha)


@op("StatelessRandomGammaV3")
def stateless_random_gamma_v3(shape: Tensor, key: Tensor, counter: Tensor, alg: Tensor, alpha: Tensor) -> Tensor:
    """Gamma values that depend on the key and the counter alone."""
    return gamma(from_key(key, counter, alg), output_shape(shape), alpha)


@op("RandomPoisson", "RandomPoissonV2")
def random_poisson(shape: Tensor, rate: Tensor, *, seed: int, seed2: int, dtype: DType, context: Context) -> Tensor:
    """Poisson values, `shape` of them for each element of `rate`."""
    size = output_shape(shape) + rate.shape
    return poisson(reserve(context, seed, seed2, dims.product(size)), size, rate, dtype)


@op("StatelessRandomPoisson")
def stateless_random_poisson(shape: Tensor, seed: Tensor, lam: Tensor, *, dtype: DType) -> Tensor:
    """Poisson values that depend on the seed alone. `shape` ends in that of `lam`."""
    return poisson(from_seed(seed), output_shape(shape), lam, dtype)


@op("StatelessRandomBinomial")
def stateless_random_binomial(shape: Tensor, seed: Tensor, counts: Tensor, probs: Tensor, *, dtype: DType) -> Tensor:
    """Binomial values that depend on the seed alone."""
    return binomial(from_seed(seed), output_shape(shape), counts, probs, dtype)


@op("StatefulRandomBinomial")
def stateful_random_binomial(
    resource: Variable, algorithm: Tensor, shape: Tensor, counts: Tensor, probs: Tensor, *, dtype: DType
) -> Tensor:
    """Binomial values from the stream in a variable."""
    check_algorithm(algorithm)
    size = output_shape(shape)
    return binomial(advance(resource, dims.product(size)), size, counts, probs, dtype)
