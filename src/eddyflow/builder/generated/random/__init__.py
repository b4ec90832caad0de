"""The ops of `ops.random`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType

from . import experimental as experimental


@operator(group="random")
class AllCandidateSampler(Op):
    OP_NAME = "AllCandidateSampler"
    sampled_candidates = output("sampled_candidates")
    true_expected_count = output("true_expected_count")
    sampled_expected_count = output("sampled_expected_count")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, num_true: int, num_sampled: int, unique: bool, *, seed: int = 0,
        seed2: int = 0, name: str | None = None,
    ) -> AllCandidateSampler:
        """Every class, each expected once."""
        return AllCandidateSampler(build(
            scope, AllCandidateSampler.OP_NAME, [true_classes], {"num_true": num_true, "num_sampled": num_sampled,
            "unique": unique, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="random")
class LogUniformCandidateSampler(Op):
    OP_NAME = "LogUniformCandidateSampler"
    sampled_candidates = output("sampled_candidates")
    true_expected_count = output("true_expected_count")
    sampled_expected_count = output("sampled_expected_count")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, num_true: int, num_sampled: int, unique: bool, range_max: int, *,
        seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> LogUniformCandidateSampler:
        """Candidates, and how often the true classes and the candidates are expected among them."""
        return LogUniformCandidateSampler(build(
            scope, LogUniformCandidateSampler.OP_NAME, [true_classes], {"num_true": num_true,
            "num_sampled": num_sampled, "unique": unique, "range_max": range_max, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="random")
class Multinomial(OperandOp):
    OP_NAME = "Multinomial"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, logits: OperandLike, num_samples: OperandLike, *, seed: int = 0, seed2: int = 0,
        output_dtype: DType = _dtypes.int64, name: str | None = None,
    ) -> Multinomial:
        """Classes drawn from the softmax of each row."""
        return Multinomial(build(
            scope, Multinomial.OP_NAME, [logits, num_samples], {"seed": seed, "seed2": seed2,
            "output_dtype": output_dtype}, name,
        ))


@operator(group="random")
class NonDeterministicInts(OperandOp):
    OP_NAME = "NonDeterministicInts"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, *, dtype: DType = _dtypes.int64, name: str | None = None,
    ) -> NonDeterministicInts:
        """Integers from the operating system's entropy."""
        return NonDeterministicInts(build(scope, NonDeterministicInts.OP_NAME, [shape], {"dtype": dtype}, name))


@operator(group="random")
class ParameterizedTruncatedNormal(OperandOp):
    OP_NAME = "ParameterizedTruncatedNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, means: OperandLike, stdevs: OperandLike, minvals: OperandLike,
        maxvals: OperandLike, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> ParameterizedTruncatedNormal:
        """Each parameter is one value, or one for each index of the first axis."""
        return ParameterizedTruncatedNormal(build(
            scope, ParameterizedTruncatedNormal.OP_NAME, [shape, means, stdevs, minvals, maxvals], {"seed": seed,
            "seed2": seed2}, name,
        ))


@operator(group="random")
class RandomGamma(OperandOp):
    OP_NAME = "RandomGamma"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, alpha: OperandLike, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> RandomGamma:
        """Gamma values, `shape` of them for each element of `alpha`."""
        return RandomGamma(build(scope, RandomGamma.OP_NAME, [shape, alpha], {"seed": seed, "seed2": seed2}, name))


@operator(group="random")
class RandomGammaGrad(OperandOp):
    OP_NAME = "RandomGammaGrad"
    output = output("output")

    @staticmethod
    def create(scope: Scope, alpha: OperandLike, sample: OperandLike, *, name: str | None = None) -> RandomGammaGrad:
        """How a gamma sample moves with `alpha` when its quantile is held."""
        return RandomGammaGrad(build(scope, RandomGammaGrad.OP_NAME, [alpha, sample], {}, name))


@operator(group="random")
class RandomPoisson(OperandOp):
    OP_NAME = "RandomPoissonV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, rate: OperandLike, *, seed: int = 0, seed2: int = 0,
        dtype: DType = _dtypes.int64, name: str | None = None,
    ) -> RandomPoisson:
        """Poisson values, `shape` of them for each element of `rate`."""
        return RandomPoisson(build(
            scope, RandomPoisson.OP_NAME, [shape, rate], {"seed": seed, "seed2": seed2, "dtype": dtype}, name,
        ))


@operator(group="random")
class RandomShuffle(OperandOp):
    OP_NAME = "RandomShuffle"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> RandomShuffle:
        """The rows in a random order."""
        return RandomShuffle(build(scope, RandomShuffle.OP_NAME, [value], {"seed": seed, "seed2": seed2}, name))


@operator(group="random")
class RandomStandardNormal(OperandOp):
    OP_NAME = "RandomStandardNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, dtype: DType, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> RandomStandardNormal:
        """Values from the node's own stream."""
        return RandomStandardNormal(build(
            scope, RandomStandardNormal.OP_NAME, [shape], {"seed": seed, "seed2": seed2, "dtype": dtype}, name,
        ))


@operator(group="random")
class RandomUniform(OperandOp):
    OP_NAME = "RandomUniform"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, dtype: DType, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> RandomUniform:
        """Values from the node's own stream."""
        return RandomUniform(build(
            scope, RandomUniform.OP_NAME, [shape], {"seed": seed, "seed2": seed2, "dtype": dtype}, name,
        ))


@operator(group="random")
class RandomUniformInt(OperandOp):
    OP_NAME = "RandomUniformInt"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, minval: OperandLike, maxval: OperandLike, *, seed: int = 0, seed2: int = 0,
        name: str | None = None,
    ) -> RandomUniformInt:
        """Integers in a range, from the node's own stream."""
        return RandomUniformInt(build(
            scope, RandomUniformInt.OP_NAME, [shape, minval, maxval], {"seed": seed, "seed2": seed2}, name,
        ))


@operator(group="random")
class RngReadAndSkip(OperandOp):
    OP_NAME = "RngReadAndSkip"
    value = output("value")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, alg: OperandLike, delta: OperandLike, *, name: str | None = None,
    ) -> RngReadAndSkip:
        """A generator's state, which then moves on as if it had given `delta` values."""
        return RngReadAndSkip(build(scope, RngReadAndSkip.OP_NAME, [resource, alg, delta], {}, name))


@operator(group="random")
class RngSkip(Op):
    OP_NAME = "RngSkip"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, delta: OperandLike, *, name: str | None = None,
    ) -> RngSkip:
        """A generator's state, which then moves on as if it had given `delta` values."""
        return RngSkip(build(scope, RngSkip.OP_NAME, [resource, algorithm, delta], {}, name))


@operator(group="random")
class StatefulRandomBinomial(OperandOp):
    OP_NAME = "StatefulRandomBinomial"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, shape: OperandLike, counts: OperandLike,
        probs: OperandLike, *, dtype: DType = _dtypes.int64, name: str | None = None,
    ) -> StatefulRandomBinomial:
        """Binomial values from the stream in a variable."""
        return StatefulRandomBinomial(build(
            scope, StatefulRandomBinomial.OP_NAME, [resource, algorithm, shape, counts, probs], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatefulStandardNormal(OperandOp):
    OP_NAME = "StatefulStandardNormalV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, shape: OperandLike, *,
        dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatefulStandardNormal:
        """Values from the stream in a variable."""
        return StatefulStandardNormal(build(
            scope, StatefulStandardNormal.OP_NAME, [resource, algorithm, shape], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatefulTruncatedNormal(OperandOp):
    OP_NAME = "StatefulTruncatedNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, shape: OperandLike, *,
        dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatefulTruncatedNormal:
        """Values from the stream in a variable."""
        return StatefulTruncatedNormal(build(
            scope, StatefulTruncatedNormal.OP_NAME, [resource, algorithm, shape], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatefulUniform(OperandOp):
    OP_NAME = "StatefulUniform"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, shape: OperandLike, *,
        dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatefulUniform:
        """Values from the stream in a variable."""
        return StatefulUniform(build(
            scope, StatefulUniform.OP_NAME, [resource, algorithm, shape], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatefulUniformFullInt(OperandOp):
    OP_NAME = "StatefulUniformFullInt"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, shape: OperandLike, *,
        dtype: DType = _dtypes.uint64, name: str | None = None,
    ) -> StatefulUniformFullInt:
        """Values from the stream in a variable."""
        return StatefulUniformFullInt(build(
            scope, StatefulUniformFullInt.OP_NAME, [resource, algorithm, shape], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatefulUniformInt(OperandOp):
    OP_NAME = "StatefulUniformInt"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, algorithm: OperandLike, shape: OperandLike, minval: OperandLike,
        maxval: OperandLike, *, name: str | None = None,
    ) -> StatefulUniformInt:
        """Integers in a range, from the stream in a variable."""
        return StatefulUniformInt(build(
            scope, StatefulUniformInt.OP_NAME, [resource, algorithm, shape, minval, maxval], {}, name,
        ))


@operator(group="random")
class StatelessMultinomial(OperandOp):
    OP_NAME = "StatelessMultinomial"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, logits: OperandLike, num_samples: OperandLike, seed: OperandLike, *,
        output_dtype: DType = _dtypes.int64, name: str | None = None,
    ) -> StatelessMultinomial:
        """Classes drawn from the softmax of each row, which depend on the seed alone."""
        return StatelessMultinomial(build(
            scope, StatelessMultinomial.OP_NAME, [logits, num_samples, seed], {"output_dtype": output_dtype}, name,
        ))


@operator(group="random")
class StatelessParameterizedTruncatedNormal(OperandOp):
    OP_NAME = "StatelessParameterizedTruncatedNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, means: OperandLike, stddevs: OperandLike,
        minvals: OperandLike, maxvals: OperandLike, *, name: str | None = None,
    ) -> StatelessParameterizedTruncatedNormal:
        """The parameters broadcast to `shape`, and the values depend on the seed alone."""
        return StatelessParameterizedTruncatedNormal(build(
            scope, StatelessParameterizedTruncatedNormal.OP_NAME, [shape, seed, means, stddevs, minvals, maxvals], {},
            name,
        ))


@operator(group="random")
class StatelessRandomBinomial(OperandOp):
    OP_NAME = "StatelessRandomBinomial"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, counts: OperandLike, probs: OperandLike, *,
        dtype: DType = _dtypes.int64, name: str | None = None,
    ) -> StatelessRandomBinomial:
        """Binomial values that depend on the seed alone."""
        return StatelessRandomBinomial(build(
            scope, StatelessRandomBinomial.OP_NAME, [shape, seed, counts, probs], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessRandomGamma(OperandOp):
    OP_NAME = "StatelessRandomGammaV3"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, alpha: OperandLike,
        *, name: str | None = None,
    ) -> StatelessRandomGamma:
        """Gamma values that depend on the key and the counter alone."""
        return StatelessRandomGamma(build(
            scope, StatelessRandomGamma.OP_NAME, [shape, key, counter, alg, alpha], {}, name,
        ))


@operator(group="random")
class StatelessRandomGetAlg(OperandOp):
    OP_NAME = "StatelessRandomGetAlg"
    alg = output("alg")

    @staticmethod
    def create(scope: Scope, *, name: str | None = None) -> StatelessRandomGetAlg:
        """The algorithm that is chosen when none is asked for."""
        return StatelessRandomGetAlg(build(scope, StatelessRandomGetAlg.OP_NAME, [], {}, name))


@operator(group="random")
class StatelessRandomGetKeyCounter(Op):
    OP_NAME = "StatelessRandomGetKeyCounter"
    key = output("key")
    counter = output("counter")

    @staticmethod
    def create(scope: Scope, seed: OperandLike, *, name: str | None = None) -> StatelessRandomGetKeyCounter:
        """The key and the counter that a seed stands for, and the algorithm."""
        return StatelessRandomGetKeyCounter(build(scope, StatelessRandomGetKeyCounter.OP_NAME, [seed], {}, name))


@operator(group="random")
class StatelessRandomGetKeyCounterAlg(Op):
    OP_NAME = "StatelessRandomGetKeyCounterAlg"
    key = output("key")
    counter = output("counter")
    alg = output("alg")

    @staticmethod
    def create(scope: Scope, seed: OperandLike, *, name: str | None = None) -> StatelessRandomGetKeyCounterAlg:
        """The key and the counter that a seed stands for, and the algorithm."""
        return StatelessRandomGetKeyCounterAlg(build(scope, StatelessRandomGetKeyCounterAlg.OP_NAME, [seed], {}, name))


@operator(group="random")
class StatelessRandomNormal(OperandOp):
    OP_NAME = "StatelessRandomNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, *, dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatelessRandomNormal:
        """Values that depend on the seed alone."""
        return StatelessRandomNormal(build(scope, StatelessRandomNormal.OP_NAME, [shape, seed], {"dtype": dtype}, name))


@operator(group="random")
class StatelessRandomNormalV2(OperandOp):
    OP_NAME = "StatelessRandomNormalV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, *,
        dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatelessRandomNormalV2:
        """Values that depend on the key and the counter alone."""
        return StatelessRandomNormalV2(build(
            scope, StatelessRandomNormalV2.OP_NAME, [shape, key, counter, alg], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessRandomPoisson(OperandOp):
    OP_NAME = "StatelessRandomPoisson"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, lam: OperandLike, dtype: DType, *, name: str | None = None,
    ) -> StatelessRandomPoisson:
        """Poisson values that depend on the seed alone. `shape` ends in that of `lam`."""
        return StatelessRandomPoisson(build(
            scope, StatelessRandomPoisson.OP_NAME, [shape, seed, lam], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessRandomUniform(OperandOp):
    OP_NAME = "StatelessRandomUniform"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, *, dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatelessRandomUniform:
        """Values that depend on the seed alone."""
        return StatelessRandomUniform(build(
            scope, StatelessRandomUniform.OP_NAME, [shape, seed], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessRandomUniformFullInt(OperandOp):
    OP_NAME = "StatelessRandomUniformFullInt"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, *, dtype: DType = _dtypes.uint64, name: str | None = None,
    ) -> StatelessRandomUniformFullInt:
        """Values that depend on the seed alone."""
        return StatelessRandomUniformFullInt(build(
            scope, StatelessRandomUniformFullInt.OP_NAME, [shape, seed], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessRandomUniformFullIntV2(OperandOp):
    OP_NAME = "StatelessRandomUniformFullIntV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, *,
        dtype: DType = _dtypes.uint64, name: str | None = None,
    ) -> StatelessRandomUniformFullIntV2:
        """Values that depend on the key and the counter alone."""
        return StatelessRandomUniformFullIntV2(build(
            scope, StatelessRandomUniformFullIntV2.OP_NAME, [shape, key, counter, alg], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessRandomUniformInt(OperandOp):
    OP_NAME = "StatelessRandomUniformInt"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, minval: OperandLike, maxval: OperandLike, *,
        name: str | None = None,
    ) -> StatelessRandomUniformInt:
        """Integers in a range that depend on the seed alone."""
        return StatelessRandomUniformInt(build(
            scope, StatelessRandomUniformInt.OP_NAME, [shape, seed, minval, maxval], {}, name,
        ))


@operator(group="random")
class StatelessRandomUniformIntV2(OperandOp):
    OP_NAME = "StatelessRandomUniformIntV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, minval: OperandLike,
        maxval: OperandLike, *, name: str | None = None,
    ) -> StatelessRandomUniformIntV2:
        """Integers in a range that depend on the key and the counter alone."""
        return StatelessRandomUniformIntV2(build(
            scope, StatelessRandomUniformIntV2.OP_NAME, [shape, key, counter, alg, minval, maxval], {}, name,
        ))


@operator(group="random")
class StatelessRandomUniformV2(OperandOp):
    OP_NAME = "StatelessRandomUniformV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, *,
        dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatelessRandomUniformV2:
        """Values that depend on the key and the counter alone."""
        return StatelessRandomUniformV2(build(
            scope, StatelessRandomUniformV2.OP_NAME, [shape, key, counter, alg], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessTruncatedNormal(OperandOp):
    OP_NAME = "StatelessTruncatedNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, seed: OperandLike, *, dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatelessTruncatedNormal:
        """Values that depend on the seed alone."""
        return StatelessTruncatedNormal(build(
            scope, StatelessTruncatedNormal.OP_NAME, [shape, seed], {"dtype": dtype}, name,
        ))


@operator(group="random")
class StatelessTruncatedNormalV2(OperandOp):
    OP_NAME = "StatelessTruncatedNormalV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, key: OperandLike, counter: OperandLike, alg: OperandLike, *,
        dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> StatelessTruncatedNormalV2:
        """Values that depend on the key and the counter alone."""
        return StatelessTruncatedNormalV2(build(
            scope, StatelessTruncatedNormalV2.OP_NAME, [shape, key, counter, alg], {"dtype": dtype}, name,
        ))


@operator(group="random")
class ThreadUnsafeUnigramCandidateSampler(Op):
    OP_NAME = "ThreadUnsafeUnigramCandidateSampler"
    sampled_candidates = output("sampled_candidates")
    true_expected_count = output("true_expected_count")
    sampled_expected_count = output("sampled_expected_count")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, num_true: int, num_sampled: int, unique: bool, range_max: int, *,
        seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> ThreadUnsafeUnigramCandidateSampler:
        """Candidates, and how often the true classes and the candidates are expected among them."""
        return ThreadUnsafeUnigramCandidateSampler(build(
            scope, ThreadUnsafeUnigramCandidateSampler.OP_NAME, [true_classes], {"num_true": num_true,
            "num_sampled": num_sampled, "unique": unique, "range_max": range_max, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="random")
class TruncatedNormal(OperandOp):
    OP_NAME = "TruncatedNormal"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, dtype: DType, *, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> TruncatedNormal:
        """Values from the node's own stream."""
        return TruncatedNormal(build(
            scope, TruncatedNormal.OP_NAME, [shape], {"seed": seed, "seed2": seed2, "dtype": dtype}, name,
        ))


@operator(group="random")
class UniformCandidateSampler(Op):
    OP_NAME = "UniformCandidateSampler"
    sampled_candidates = output("sampled_candidates")
    true_expected_count = output("true_expected_count")
    sampled_expected_count = output("sampled_expected_count")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, num_true: int, num_sampled: int, unique: bool, range_max: int, *,
        seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> UniformCandidateSampler:
        """Candidates, and how often the true classes and the candidates are expected among them."""
        return UniformCandidateSampler(build(
            scope, UniformCandidateSampler.OP_NAME, [true_classes], {"num_true": num_true, "num_sampled": num_sampled,
            "unique": unique, "range_max": range_max, "seed": seed, "seed2": seed2}, name,
        ))
