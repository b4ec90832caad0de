"""Random choices among things that are given: classes, orders and crops."""

from __future__ import annotations

import math

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import require_rank, scalar, vector
from eddyflow.ops.array.searching import upper_bound
from eddyflow.ops.random.distributions import full_integers, uniform
from eddyflow.ops.random.philox import Philox, from_key, from_seed
from eddyflow.ops.random.streams import reserve
from eddyflow.ops.registry import Context, op


def _sample_shape(logits: Tensor, num_samples: Tensor) -> tuple[Dim, ...]:
    require_rank(logits, 2, "the logits")
    shape = ir.valid_shape([logits.shape[0], scalar(num_samples, "num_samples")])
    ir.check((logits.shape[1] > 0) | dims.equal(dims.product(shape), 0), "there must be a class to draw")
    return shape


def _categorical(u: Tensor, logits: Tensor, dtype: DType) -> Tensor:
    """The classes at the quantiles `u`. A logit that is not finite has no chance."""
    wide = ir.cast(logits, dtypes.float64)
    finite = ir.select(ir.absolute(wide) < math.inf, wide, -math.inf)
    peak = ir.maximum(ir.reduce("max", finite, [1], keep_dims=True), dtypes.limits(wide.dtype)[0])
    cumulative = ir.scan("add", ir.exp(finite - peak), 1)
    return upper_bound(cumulative, u * ir.reduce("add", cumulative[:, -1:], [1], keep_dims=True), out_type=dtype)


@op("Multinomial")
def multinomial(
    logits: Tensor, num_samples: Tensor, *, seed: int, seed2: int, output_dtype: DType, context: Context
) -> Tensor:
    """Classes drawn from the softmax of each row."""
    shape = _sample_shape(logits, num_samples)
    stream = reserve(context, seed, seed2, dims.product(shape))
    return _categorical(uniform(stream, shape, dtypes.float64), logits, output_dtype)


@op("StatelessMultinomial")
def stateless_multinomial(logits: Tensor, num_samples: Tensor, seed: Tensor, *, output_dtype: DType) -> Tensor:
    """Classes drawn from the softmax of each row, which depend on the seed alone."""
    shape = _sample_shape(logits, num_samples)
    return _categorical(uniform(from_seed(seed), shape, dtypes.float64), logits, output_dtype)


def _fisher_yates(words: np.ndarray) -> list[int]:
    order = list(range(len(words)))
    for here, ahead in enumerate((words % np.arange(len(words), 0, -1)).tolist()):
        order[here], order[here + ahead] = order[here + ahead], order[here]
    return order


def _shuffle(stream: Philox, value: Tensor) -> Tensor:
    if not value.rank:
        return value
    words = full_integers(stream, value.shape[:1], dtypes.uint32)
    return ir.gather(value, ir.host(_fisher_yates, [words], [(dtypes.int64, words.shape)])[0])


@op("RandomShuffle")
def random_shuffle(value: Tensor, *, seed: int, seed2: int, context: Context) -> Tensor:
    """The rows in a random order."""
    return _shuffle(reserve(context, seed, seed2, dims.product(value.shape[:1])), value)


@op("StatelessShuffle")
def stateless_shuffle(value: Tensor, key: Tensor, counter: Tensor, alg: Tensor) -> Tensor:
    """The rows in an order that depends on the key and the counter alone."""
    return _shuffle(from_key(key, counter, alg), value)


@op("RandomCrop")
def random_crop(image: Tensor, size: Tensor, *, seed: int, seed2: int, context: Context) -> Tensor:
    """A window of an image, of the given height and width, at a random place."""
    require_rank(image, 3, "the image")
    words = full_integers(reserve(context, seed, seed2, 2), (2,), dtypes.uint32).dims()
    for axis, length in enumerate(vector(size, "the size", 2)):
        image = ir.narrow(image, axis, words[axis] % dims.maximum(image.shape[axis] - length + 1, 1), length)
    return image
