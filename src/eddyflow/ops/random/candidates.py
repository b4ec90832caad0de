"""The samplers of candidate classes behind sampled softmax and noise-contrastive losses."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.array.coordinates import true_positions
from eddyflow.ops.random.distributions import full_integers
from eddyflow.ops.random.streams import PREFIX, reserve
from eddyflow.ops.registry import Context, op
from eddyflow.state import Resource

_MOST_TRIES = 2**26


@dataclass(frozen=True)
class Classes(Resource):
    """A distribution over classes, of which `possible` have a chance."""

    possible: int
    quantile: Callable[[np.ndarray], np.ndarray]
    probability: Callable[[np.ndarray], np.ndarray]


def _weighted(weights: np.ndarray) -> Classes:
    cumulative = np.cumsum(weights, dtype=np.float64)
    return Classes(
        int(np.count_nonzero(weights)),
        lambda u: np.searchsorted(cumulative, u * cumulative[-1], "right"),
        lambda ids: weights[ids] / cumulative[-1],
    )


def _draw(classes: Classes, count: int, unique: bool, true: np.ndarray, entropy: np.ndarray) -> tuple[np.ndarray, ...]:
    if classes.possible < (count if unique else 1):
        raise errors.InvalidArgumentError(f"cannot sample {count} candidates from {classes.possible} classes")
    generator = np.random.default_rng(entropy)
    sampled, tries = classes.quantile(generator.random(count)), count
    if unique:
        while len(first := np.unique(sampled, return_index=True)[1]) < count:
            if len(sampled) > _MOST_TRIES:
                raise errors.InvalidArgumentError(f"{len(sampled)} tries gave fewer than {count} distinct classes")
            sampled = np.concatenate([sampled, classes.quantile(generator.random(len(sampled)))])
        first = np.sort(first)[:count]
        sampled, tries = sampled[first], int(first[-1]) + 1

    def expected(ids: np.ndarray) -> np.ndarray:
        chance = classes.probability(ids)
        return chance * count if tries == count else -np.expm1(tries * np.log1p(-chance))

    return sampled, expected(true), expected(sampled)


def _check_true_classes(true_classes: Tensor, num_true: int) -> None:
    require_rank(true_classes, 2, "true_classes")
    ir.same_dim(true_classes.shape[1], num_true, "true_classes must have {} columns", num_true)


def _distribution(context: Context, range_max: int, unigrams: Callable[[], np.ndarray]) -> Classes:
    """The fixed distribution of a node's op."""
    if context.node.op == "UniformCandidateSampler":
        return Classes(
            range_max, lambda u: (u * range_max).astype(np.int64), lambda ids: np.full(ids.shape, 1 / range_max)
        )
    if context.node.op == "LogUniformCandidateSampler":
        span = math.log1p(range_max)
        return Classes(
            range_max,
            lambda u: np.expm1(u * span).astype(np.int64) % range_max,
            lambda ids: np.log1p(1 / (ids + 1)) / span,
        )
    return context.store.resource(("unigrams", context.path), lambda: _weighted(unigrams()))


def _fixed_weights(
    context: Context, vocab_file: str, unigrams: list[float], distortion: float, reserved: int, shard: slice
) -> np.ndarray:
    """The distorted counts of one shard's classes. A vocabulary has each count in the last column of a line."""
    ir.check(bool(vocab_file) != bool(unigrams), "exactly one of vocab_file and unigrams must be given")
    ir.check(shard.start < shard.step and reserved >= 0, "the shard or the number of reserved ids is out of range")
    if vocab_file:
        lines = context.store.read_file(vocab_file).splitlines()
        try:
            unigrams = [float(line.rpartition(b",")[2]) for line in lines if line]
        except ValueError as error:
            raise errors.InvalidArgumentError(f"a line of {vocab_file!r} does not end in a count: {error}") from None
    return np.concatenate([np.zeros(reserved), np.power(unigrams, distortion)])[shard]


@op("UniformCandidateSampler", "LogUniformCandidateSampler", "FixedUnigramCandidateSampler")
@op("LearnedUnigramCandidateSampler", "ThreadUnsafeUnigramCandidateSampler")
def candidate_sampler(
    true_classes: Tensor,
    *,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int,
    seed2: int,
    vocab_file: str = "",
    distortion: float = 1.0,
    num_reserved_ids: int = 0,
    num_shards: int = 1,
    shard: int = 0,
    unigrams: list[float] | None = None,
    context: Context,
) -> tuple[Tensor, ...]:
    """Candidates, and how often the true classes and the candidates are expected among them."""
    _check_true_classes(true_classes, num_true)
    ir.check_range(true_classes, range_max, "the true class")
    inputs = [true_classes, full_integers(reserve(context, seed, seed2, 4), (4,), dtypes.uint32)]
    outputs = [(dtypes.int64, (num_sampled,)), (dtypes.float32, true_classes.shape), (dtypes.float32, (num_sampled,))]

    def weights() -> np.ndarray:
        own = slice(shard, None, num_shards)
        found = _fixed_weights(context, vocab_file, unigrams or [], distortion, num_reserved_ids, own)
        ir.check(len(found) == range_max, "range_max is {}, but there are {} classes", range_max, len(found))
        return found

    if context.node.op.startswith(("Learned", "ThreadUnsafe")):
        seen = _count_seen(context, true_classes, range_max)
        return tuple(
            ir.host(
                lambda counts, *rest: _draw(_weighted(counts), num_sampled, unique, *rest), [seen, *inputs], outputs
            )
        )
    classes = _distribution(context, range_max, weights)
    return tuple(ir.host(lambda *arrays: _draw(classes, num_sampled, unique, *arrays), inputs, outputs))


def _count_seen(context: Context, true_classes: Tensor, range_max: int) -> Tensor:
    """One more than how often earlier runs had each class as a true one. This run's are then added."""
    counts = context.store.variable(f"{PREFIX}{context.path}:counts", dtypes.int64, (range_max,))
    if counts.array is None:
        counts.set(np.ones(range_max, np.int64))
    before, seen = counts.read(), ir.reshape(true_classes, (true_classes.size,))
    counts.write(ir.scatter(before, seen, ir.full(seen.shape, 1, dtypes.int64), "add"))
    return before


@op("AllCandidateSampler", ignores="unique seed seed2")
def all_candidate_sampler(true_classes: Tensor, *, num_true: int, num_sampled: int) -> tuple[Tensor, ...]:
    """Every class, each expected once."""
    _check_true_classes(true_classes, num_true)
    return (
        ir.iota(num_sampled),
        ir.full(true_classes.shape, 1, dtypes.float32),
        ir.full([num_sampled], 1, dtypes.float32),
    )


@op("ComputeAccidentalHits", ignores="seed seed2")
def compute_accidental_hits(true_classes: Tensor, sampled_candidates: Tensor, *, num_true: int) -> tuple[Tensor, ...]:
    """The row and the last position of each true class that is also a candidate, and a logit that removes it."""
    _check_true_classes(true_classes, num_true)
    require_rank(sampled_candidates, 1, "sampled_candidates")
    same = ir.equal(ir.reshape(true_classes, (true_classes.size, 1)), sampled_candidates)
    places = ir.reduce("max", ir.select(same, ir.iota(sampled_candidates.size), -1), [1])
    hits = true_positions(places >= 0)
    lowest = ir.full(hits.shape, dtypes.limits(dtypes.float32)[0], dtypes.float32)
    return ir.cast(hits // num_true, dtypes.int32), ir.gather(places, hits), lowest
