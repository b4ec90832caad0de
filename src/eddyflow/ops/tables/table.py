"""The state of lookup tables. A dict finds each key's slot, and one array holds the values of all slots."""

from __future__ import annotations

import copy
import math
import threading
from collections.abc import Hashable, Iterable
from itertools import filterfalse, repeat
from typing import Any, Self

import numpy as np

from eddyflow import errors, limits
from eddyflow.dtypes import DType
from eddyflow.ops.text.hashing import murmur_hash
from eddyflow.state import Resource

_ABSENT = -1


def _blank(shape: tuple[int, ...], dtype: DType) -> np.ndarray:
    limits.check("run_bytes", math.prod(shape) * dtype.size, "the size in bytes of a table")
    return np.full(shape, b"", object) if dtype.is_object else np.zeros(shape, dtype.numpy)


class Table(Resource):
    """A map that runs may change. Methods take keys and values with one leading axis."""

    key_shape: tuple[int, ...] = ()
    frozen = False

    def __init__(self, name: str, key_dtype: DType, value_dtype: DType, value_shape: tuple[int, ...] = ()) -> None:
        self.name, self.key_dtype, self.value_dtype, self.value_shape = name, key_dtype, value_dtype, value_shape
        self._lock = threading.RLock()
        self._clear()

    def _clear(self) -> None:
        self._slots: dict[Hashable, int] = {}
        self._values = _blank((1, *self.value_shape), self.value_dtype)
        self._free = [0]

    def __len__(self) -> int:
        return len(self._slots)

    def copy(self) -> Self:
        with self._lock:
            twin = copy.copy(self)
            for name, part in vars(self).items():
                setattr(twin, name, part.copy() if isinstance(part, dict | list | np.ndarray) else part)
        twin._lock = threading.RLock()
        return twin

    def _hashable(self, keys: np.ndarray) -> list[Any]:
        return keys.tolist() if keys.ndim == 1 else list(map(tuple, keys.tolist()))

    def _locate(self, keys: np.ndarray) -> np.ndarray:
        return np.fromiter(map(self._slots.get, self._hashable(keys), repeat(_ABSENT)), np.intp, len(keys))

    def find(self, keys: np.ndarray, default: np.ndarray) -> np.ndarray:
        """The value of each key. `default` is one value, or one for each key."""
        with self._lock:
            slots = self._locate(keys)
            found = self._values.take(slots, 0)
        np.copyto(found, default, where=(slots == _ABSENT).reshape(-1, *[1] * len(self.value_shape)))
        return found

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        """Set the value of each key. Of a repeated key, the last holds."""
        with self._lock:
            self._admit(list(dict.fromkeys(filterfalse(self._slots.__contains__, self._hashable(keys)))))
            self._values[self._locate(keys)] = values

    def _admit(self, keys: list[Hashable]) -> None:
        """Give each of these new keys a slot."""
        if (lacking := len(keys) - len(self._free)) > 0:
            size = len(self._values)
            more = _blank((max(lacking, size), *self.value_shape), self.value_dtype)
            self._values = np.concatenate([self._values, more])
            self._free += range(size, len(self._values))
        kept = len(self._free) - len(keys)
        self._slots.update(zip(keys, self._free[kept:], strict=True))
        del self._free[kept:]

    def remove(self, keys: np.ndarray) -> None:
        """Forget the keys, where they are present."""
        with self._lock:
            self._release([self._slots.pop(key) for key in self._hashable(keys) if key in self._slots])

    def _release(self, slots: list[int]) -> None:
        self._free += slots

    def load(self, keys: np.ndarray, values: np.ndarray) -> None:
        """Replace all the contents."""
        with self._lock:
            self._clear()
            self.insert(keys, values)

    def export(self) -> tuple[np.ndarray, np.ndarray]:
        """The keys and the values, as `load` takes them."""
        with self._lock:
            return np.fromiter(self._slots, self.key_dtype.numpy), self._values[list(self._slots.values())]


class StaticTable(Table):
    """A map that is filled once."""

    _direct: np.ndarray | None = None  # for small integer keys: the slot of each, then one that is absent

    def copy(self) -> Self:
        return self if self.frozen else super().copy()

    def _locate(self, keys: np.ndarray) -> np.ndarray:
        if self._direct is None:
            return super()._locate(keys)
        # As unsigned numbers, negative keys are beyond the end too.
        return self._direct.take(np.minimum(keys.astype(np.uint64), len(self._direct) - 1).view(np.int64))

    def find(self, keys: np.ndarray, default: np.ndarray) -> np.ndarray:
        if not self.frozen:
            raise errors.FailedPreconditionError(f"the table {self.name!r} is uninitialised")
        return super().find(keys, default)

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        raise errors.UnimplementedError(f"the table {self.name!r} is not mutable")

    def remove(self, keys: np.ndarray) -> None:
        raise errors.UnimplementedError(f"the table {self.name!r} is not mutable")

    def load(self, keys: np.ndarray, values: np.ndarray) -> None:
        """Fill the table. Doing so again with as many entries is allowed, and changes nothing."""
        if not len(keys):
            raise errors.InvalidArgumentError(f"the table {self.name!r} cannot be filled with no keys")
        with self._lock:
            if self.frozen:
                if len(keys) != len(self):
                    raise errors.FailedPreconditionError(f"the table {self.name!r} already holds other data")
                return
            super().insert(keys, values)
            if len(self) < len(keys) and (clash := self._values[self._locate(keys)] != values).any():
                self._clear()
                key = keys[clash].tolist()[0]
                raise errors.FailedPreconditionError(f"the table {self.name!r} is given two values for {key!r}")
            if self.key_dtype.is_integer and keys.min() >= 0 and keys.max() < 8 * len(keys) + 2**16:
                direct = np.full(keys.max() + 2, _ABSENT)
                direct[keys] = self._locate(keys)
                self._direct = direct
            self.frozen = True

    def export(self) -> tuple[np.ndarray, np.ndarray]:
        if not self.frozen:
            raise errors.AbortedError(f"the table {self.name!r} is uninitialised")
        return super().export()


class DenseTable(Table):
    """A map by open addressing. Checkpoints hold its buckets as they lie, so keys go where TensorFlow puts them."""

    def __init__(
        self,
        name: str,
        key_dtype: DType,
        value_dtype: DType,
        value_shape: tuple[int, ...],
        marks: np.ndarray,
        buckets: int,
        max_load: float,
    ) -> None:
        """`marks` holds the key of an empty bucket and, if keys can be removed, that of a vacated one."""
        self.key_shape, self._marks, self._buckets, self._max_load = marks.shape[1:], marks, buckets, max_load
        self._reserved = set(super()._hashable(marks))
        if len(self._reserved) < len(marks):
            raise errors.InvalidArgumentError("the empty key and the deleted key must differ")
        super().__init__(name, key_dtype, value_dtype, value_shape)

    def _clear(self) -> None:
        if self._buckets < 4 or self._buckets.bit_count() != 1:
            raise errors.InvalidArgumentError(f"the buckets must be a power of two from 4 up, not {self._buckets}")
        self._slots, self._taken = {}, [False] * self._buckets
        self._values = _blank((self._buckets, *self.value_shape), self.value_dtype)
        self._keys = self._marks[:1].repeat(self._buckets, 0)

    def _hashable(self, keys: np.ndarray) -> list[Any]:
        if not self._reserved.isdisjoint(listed := super()._hashable(keys)):
            raise errors.InvalidArgumentError(f"the table {self.name!r} cannot take its empty or deleted key as a key")
        return listed

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        with self._lock:
            if len(self) + len(keys) > self._buckets * self._max_load:
                held = self._keys[self._taken], self._values[self._taken]
                while len(self) + len(keys) > self._buckets * self._max_load:
                    self._buckets *= 2
                self._clear()
                super().insert(*held)
            super().insert(keys, values)

    def _hashes(self, keys: np.ndarray) -> Iterable[int]:
        words = murmur_hash(keys.ravel().tolist()) if keys.dtype == object else keys.astype(np.uint64)
        columns = words.reshape(len(keys), math.prod(self.key_shape)).T
        if len(columns) == 1:
            return columns[0].tolist()
        hashes = np.zeros(len(keys), np.uint64)
        for column in columns:
            hashes ^= column + np.uint64(0x9E3779B97F4A7800) + (hashes << 10) + (hashes >> 4)
        return hashes.tolist()

    def _admit(self, keys: list[Hashable]) -> None:
        array = np.array(keys, self.key_dtype.numpy).reshape(-1, *self.key_shape)
        taken, mask, slots = self._taken, self._buckets - 1, []
        for start in self._hashes(array):
            slot, probes = start & mask, 0
            while taken[slot]:
                probes += 1
                slot = (slot + probes) & mask
            taken[slot] = True
            slots.append(slot)
        self._keys[slots] = array
        self._slots.update(zip(keys, slots, strict=True))

    def _release(self, slots: list[int]) -> None:
        self._keys[slots] = self._marks[-1:]
        for slot in slots:
            self._taken[slot] = False

    def load(self, keys: np.ndarray, values: np.ndarray) -> None:
        if len(keys).bit_count() != 1:
            raise errors.InvalidArgumentError(f"the buckets must be a power of two, not {len(keys)}")
        listed = Table._hashable(self, keys)
        with self._lock:
            self._buckets, self._keys, self._values = len(keys), keys.copy(), values.copy()
            self._slots = {key: slot for slot, key in enumerate(listed) if key not in self._reserved}
            self._taken = [key not in self._reserved for key in listed]

    def export(self) -> tuple[np.ndarray, np.ndarray]:
        with self._lock:
            return self._keys.reshape(self._buckets, -1).copy(), self._values.reshape(self._buckets, -1).copy()
