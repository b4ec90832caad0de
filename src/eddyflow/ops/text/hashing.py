"""Hashes of strings, with TensorFlow's bits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk

Hash = Callable[[list[bytes]], np.ndarray]

_MURMUR = np.uint64(0xC6A4A7935BD1E995)
_MURMUR_SEED = np.uint64(0xDECAFCAFFE)
_SIP_STATE = np.frombuffer(b"somepseudorandomlygeneratedbytes", ">u8").astype(np.uint64)


def farm_hash(strings: list[bytes]) -> np.ndarray:
    """FarmHash's 64-bit fingerprint of each string."""
    import farmhash

    return np.fromiter(map(farmhash.Fingerprint64, strings), np.uint64, len(strings))


def _by_word_count(strings: list[bytes]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Groups of strings with as many whole 8-byte words: their positions, their lengths, and a row for each word.

    The last row holds the bytes that are left over, filled out with zeros.
    """
    array, sizes = bulk.vector(strings), bulk.lengths(strings)
    for count in np.unique(sizes // 8).tolist():
        chosen = np.flatnonzero(sizes // 8 == count)
        words = array[chosen].astype(f"S{8 * count + 8}").view("<u8").reshape(-1, count + 1)
        yield chosen, sizes[chosen].astype(np.uint64), words.T


def _shift_mix(x: np.ndarray) -> np.ndarray:
    return x ^ (x >> 47)


def _absorb(state: np.ndarray, word: np.ndarray) -> np.ndarray:
    return (state ^ _shift_mix(word * _MURMUR) * _MURMUR) * _MURMUR


def _finish(state: np.ndarray) -> np.ndarray:
    return _shift_mix(_shift_mix(state) * _MURMUR)


def murmur_hash(strings: list[bytes]) -> np.ndarray:
    """MurmurHash64A of each string, with TensorFlow's seed."""
    hashes = np.empty(len(strings), np.uint64)
    for chosen, sizes, words in _by_word_count(strings):
        state = _MURMUR_SEED ^ sizes * _MURMUR
        for word in words[:-1]:
            state = _absorb(state, word)
        hashes[chosen] = _finish(np.where(sizes % 8, (state ^ words[-1]) * _MURMUR, state))
    return hashes


def combine_fingerprints(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The fingerprint of a pair, from those of its parts."""
    return _finish(_absorb(first ^ _MURMUR, second))


def _sip_rounds(state: np.ndarray, count: int) -> None:
    def mix(a: np.ndarray, b: np.ndarray, turn: int) -> None:
        a += b
        b[:] = (b << turn | b >> (64 - turn)) ^ a

    v0, v1, v2, v3 = state
    for _ in range(count):
        mix(v0, v1, 13)
        mix(v2, v3, 16)
        v0[:] = v0 << 32 | v0 >> 32
        mix(v2, v1, 17)
        mix(v0, v3, 21)
        v2[:] = v2 << 32 | v2 >> 32


def sip_hash(strings: list[bytes], key: Sequence[int]) -> np.ndarray:
    """SipHash-2-4 of each string, under a key of two integers."""
    if len(key) != 2:
        raise errors.InvalidArgumentError(f"the key must be two integers, but is {list(key)}")
    start = _SIP_STATE ^ np.array([part % 2**64 for part in (*key, *key)], np.uint64)
    hashes = np.empty(len(strings), np.uint64)
    for chosen, sizes, words in _by_word_count(strings):
        state = start[:, None].repeat(len(chosen), 1)
        for word in (*words[:-1], words[-1] | sizes << 56):
            state[3] ^= word
            _sip_rounds(state, 2)
            state[0] ^= word
        state[2] ^= 0xFF
        _sip_rounds(state, 4)
        hashes[chosen] = np.bitwise_xor.reduce(state)
    return hashes


def _buckets(hash_all: Hash, input: Tensor, count: int) -> Tensor:
    return bulk.transform(lambda strings: hash_all(strings) % np.uint64(count), input, dtype=dtypes.int64)


@op("StringToHashBucket")
def string_to_hash_bucket(string_tensor: Tensor, *, num_buckets: int) -> Tensor:
    """The bucket of each string, by MurmurHash."""
    return _buckets(murmur_hash, string_tensor, num_buckets)


@op("StringToHashBucketFast")
def string_to_hash_bucket_fast(input: Tensor, *, num_buckets: int) -> Tensor:
    """The bucket of each string, by FarmHash."""
    return _buckets(farm_hash, input, num_buckets)


@op("StringToHashBucketStrong")
def string_to_hash_bucket_strong(input: Tensor, *, num_buckets: int, key: list[int]) -> Tensor:
    """The bucket of each string, by SipHash under `key`."""
    return _buckets(partial(sip_hash, key=key), input, num_buckets)


def row_bytes(matrix: np.ndarray) -> list[bytes]:
    """The memory of each row of a numeric matrix."""
    if not matrix.size:
        return [b""] * len(matrix)
    return np.ascontiguousarray(matrix).view(f"V{matrix.shape[1] * matrix.itemsize}").ravel().tolist()


@op("Fingerprint")
def fingerprint(data: Tensor, method: Tensor) -> Tensor:
    """Eight bytes that stand for each slice along the first axis."""
    ir.check(data.rank > 0 and method.rank == 0, "data must have an axis, and method must be a scalar")

    def compute(array: np.ndarray, method: np.ndarray) -> np.ndarray:
        if method.item() != b"farmhash64":
            raise errors.InvalidArgumentError(f"the only method is 'farmhash64', but got {method.item()!r}")
        matrix = array.reshape(len(array), ir.dims.product(array.shape[1:]))
        if array.dtype == object:
            matrix = farm_hash(matrix.ravel().tolist()).reshape(matrix.shape)
        hashes = matrix if array.dtype == object and matrix.shape[1] == 1 else farm_hash(row_bytes(matrix))
        return hashes.view(np.uint8).reshape(-1, 8)

    return ir.host(compute, [data, method], [(dtypes.uint8, [data.shape[0], 8])])[0]
