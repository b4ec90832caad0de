"""Uniform and normal ops. Each distribution comes with hidden state, a seed, a key and counter, or a generator."""

from __future__ import annotations

import secrets
from collections.abc import Callable

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Shape, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.random import distributions
from eddyflow.ops.random.philox import PHILOX, Philox, check_algorithm, from_key, from_seed
from eddyflow.ops.random.streams import advance, output_shape, reserve
from eddyflow.ops.registry import Context, op
from eddyflow.state import Variable


def _define(draw: Callable[[Philox, Shape, DType], Tensor], hidden: str | None, stateless: str, generator: str) -> None:
    def with_hidden_state(shape: Tensor, *, seed: int, seed2: int, dtype: DType, context: Context) -> Tensor:
        """Values from the node's own stream."""
        size = output_shape(shape)
        return draw(reserve(context, seed, seed2, dims.product(size)), size, dtype)

    if hidden:
        op(hidden)(with_hidden_state)

    @op(stateless)
    def with_seed(shape: Tensor, seed: Tensor, *, dtype: DType) -> Tensor:
        """Values that depend on the seed alone."""
        return draw(from_seed(seed), output_shape(shape), dtype)

    @op(stateless + "V2")
    def with_key(shape: Tensor, key: Tensor, counter: Tensor, alg: Tensor, *, dtype: DType) -> Tensor:
        """Values that depend on the key and the counter alone."""
        return draw(from_key(key, counter, alg), output_shape(shape), dtype)

    @op(generator)
    def with_generator(resource: Variable, algorithm: Tensor, shape: Tensor, *, dtype: DType) -> Tensor:
        """Values from the stream in a variable."""
        check_algorithm(algorithm)
        size = output_shape(shape)
        return draw(advance(resource, dims.product(size)), size, dtype)


_define(distributions.uniform, "RandomUniform", "StatelessRandomUniform", "StatefulUniform")
_define(distributions.normal, "RandomStandardNormal", "StatelessRandomNormal", "StatefulStandardNormalV2")
_define(distributions.truncated_normal, "TruncatedNormal", "StatelessTruncatedNormal", "StatefulTruncatedNormal")
_define(distributions.full_integers, None, "StatelessRandomUniformFullInt", "StatefulUniformFullInt")


@op("RandomUniformInt")
def random_uniform_int(
    shape: Tensor, minval: Tensor, maxval: Tensor, *, seed: int, seed2: int, context: Context
) -> Tensor:
    """Integers in a range, from the node's own stream."""
    size = output_shape(shape)
    return distributions.integers(reserve(context, seed, seed2, dims.product(size)), size, minval, maxval)


@op("StatelessRandomUniformInt")
def stateless_random_uniform_int(shape: Tensor, seed: Tensor, minval: Tensor, maxval: Tensor) -> Tensor:
    """Integers in a range that depend on the seed alone."""
    return distributions.integers(from_seed(seed), output_shape(shape), minval, maxval)


@op("StatelessRandomUniformIntV2")
def stateless_random_uniform_int_v2(
    shape: Tensor, key: Tensor, counter: Tensor, alg: Tensor, minval: Tensor, maxval: Tensor
) -> Tensor:
    """Integers in a range that depend on the key and the counter alone."""
    return distributions.integers(from_key(key, counter, alg), output_shape(shape), minval, maxval)


@op("StatefulUniformInt")
def stateful_uniform_int(
    resource: Variable, algorithm: Tensor, shape: Tensor, minval: Tensor, maxval: Tensor
) -> Tensor:
    """Integers in a range, from the stream in a variable."""
    check_algorithm(algorithm)
    size = output_shape(shape)
    return distributions.integers(advance(resource, dims.product(size)), size, minval, maxval)


@op("StatefulStandardNormal")
def stateful_standard_normal(resource: Variable, shape: Tensor, *, dtype: DType) -> Tensor:
    """Normal values from the stream in a variable."""
    size = output_shape(shape)
    return distributions.normal(advance(resource, dims.product(size)), size, dtype)


@op("RngReadAndSkip", "RngSkip")
def rng_read_and_skip(resource: Variable, alg: Tensor, delta: Tensor) -> Tensor:
    """A generator's state, which then moves on as if it had given `delta` values."""
    check_algorithm(alg)
    require_rank(delta, 0, "delta")
    return ir.cast(ir.stack(advance(resource, delta)), dtypes.int64)


@op("StatelessRandomGetAlg")
def stateless_random_get_alg() -> Tensor:
    """The algorithm that is chosen when none is asked for."""
    return ir.constant(PHILOX, dtypes.int32)


@op("StatelessRandomGetKeyCounter", "StatelessRandomGetKeyCounterAlg")
def stateless_random_get_key_counter(seed: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The key and the counter that a seed stands for, and the algorithm."""
    stream = from_seed(seed)
    return stream.key[None], ir.stack([stream.low, stream.high]), stateless_random_get_alg()


@op("NonDeterministicInts")
def non_deterministic_ints(shape: Tensor, *, dtype: DType) -> Tensor:
    """Integers from the operating system's entropy."""
    ir.check(dtype.is_integer, "cannot draw random integers of type {}", dtype)
    size = output_shape(shape)

    def entropy(count: np.ndarray) -> np.ndarray:
        return np.frombuffer(secrets.token_bytes(int(count) * dtype.size), dtype.numpy)

    count = dims.product(size)
    return ir.reshape(ir.host(entropy, [ir.from_dims(count)], [(dtype, [count])], stateful=True)[0], size)
