"""Philox-4x32-10 (Salmon et al., 2011): four random words as a pure function of a key and a 128-bit counter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor

PHILOX, THREEFRY, AUTO_SELECT = 1, 2, 3
BLOCKS_PER_OUTPUT = 256
"""How much of the stream each output reserves, so that rejection sampling never reaches the next one's."""

_ROUNDS = 10
_MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
_KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
_SEED_KEY = 0x02461E29_3EC8F720


def halves(x: Tensor) -> tuple[Tensor, Tensor]:
    """The low and the high word of a uint64."""
    return ir.cast(x, dtypes.uint32), ir.cast(x >> 32, dtypes.uint32)


def joined(low: Tensor, high: Tensor) -> Tensor:
    """The uint64 of two words."""
    return ir.cast(low, dtypes.uint64) | ir.cast(high, dtypes.uint64) << 32


class Philox(NamedTuple):
    """A position in a stream, as uint64 tensors: the two halves of the counter, and the key."""

    low: Tensor
    high: Tensor
    key: Tensor

    def skip(self, blocks: Tensor) -> Philox:
        """The position, or positions, that many blocks further on."""
        low = self.low + ir.cast(blocks, dtypes.uint64)
        return Philox(low, self.high + ir.cast(low < self.low, dtypes.uint64), self.key)

    def block(self) -> Sequence[Tensor]:
        """The four uint32 words at this position."""
        words = (*halves(self.low), *halves(self.high))
        keys: Sequence[Tensor] = halves(self.key)
        for _ in range(_ROUNDS):
            low0, high0 = halves(ir.cast(words[0], dtypes.uint64) * _MULTIPLIERS[0])
            low1, high1 = halves(ir.cast(words[2], dtypes.uint64) * _MULTIPLIERS[1])
            words = (high1 ^ words[1] ^ keys[0], low1, high0 ^ words[3] ^ keys[1], low0)
            keys = [key + step for key, step in zip(keys, _KEY_STEPS, strict=True)]
        return words


def _words(x: Tensor, count: int) -> list[Tensor]:
    return [ir.cast(x[k], dtypes.uint64) for k in range(count)]


def from_seed(seed: Tensor) -> Philox:
    """The stream of a stateless op's two seeds. They are scrambled, so that near seeds give unrelated streams."""
    ir.same_shape(seed.shape, (2,), "the seed and a pair")
    low, high = _words(seed, 2)
    mixed = Philox(low, high, ir.constant(_SEED_KEY, dtypes.uint64)).block()
    return Philox(ir.constant(0, dtypes.uint64), joined(mixed[2], mixed[3]), joined(mixed[0], mixed[1]))


def from_key(key: Tensor, counter: Tensor, alg: Tensor) -> Philox:
    """The stream at a given key and counter."""
    check_algorithm(alg)
    ir.same_shape(key.shape, (1,), "the key and one word")
    ir.check(counter.rank == 1 and counter.size >= 2, "the counter must have two words, but has {}", counter.shape)
    return Philox(*_words(counter, 2), *_words(key, 1))


def from_state(state: Tensor) -> Philox:
    """The stream that a generator's variable describes."""
    ir.check(state.dtype is dtypes.int64, "a generator's state must be int64, but is {}", state.dtype)
    ir.check(state.rank == 1 and state.size >= 3, "a generator's state must have three words, but has {}", state.shape)
    return Philox(*_words(state, 3))


def check_algorithm(alg: Tensor) -> None:
    """Check that an op asks for Philox, the only algorithm that TensorFlow has without XLA."""
    ir.check(alg.rank == 0, "the algorithm must be a scalar, but has shape {}", alg.shape)
    number = alg.item()
    ir.check((number >= PHILOX) & (number <= AUTO_SELECT), "there is no random algorithm {}", number)
    supported = ir.dims.negate(ir.dims.equal(number, THREEFRY))
    ir.check(supported, "the ThreeFry algorithm is not supported", error=errors.UnimplementedError)
