"""TensorMap ops. A map is a value that takes tensors to tensors, and only the interpreter holds one."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op

Entries = dict[Hashable, tuple[Tensor, Tensor]]
"""Each key and its value, under the key's contents."""


@dataclass(frozen=True, eq=False)
class _Map:
    entries: Entries


def is_map(x: Tensor) -> bool:
    """Whether a tensor is one map."""
    return x.array is not None and not x.rank and isinstance(x.array[()], _Map)


def _entries(x: Tensor) -> Entries:
    ir.require_eager("maps are not compiled")
    ir.check(is_map(x), "expected a map, but got {} of shape {}", x.dtype, x.shape)
    return x.numpy().item().entries


def _holding(entries: Entries) -> Tensor:
    ir.require_eager("maps are not compiled")
    return ir.handle(_Map(entries), dtypes.variant)


def _contents(key: Tensor) -> Hashable:
    return key.dtype, key.shape, tuple(key.numpy().ravel().tolist())


def combine(a: Tensor, b: Tensor, function: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """The union of two maps, with a function of both values under a key that they share."""
    entries = dict(_entries(a))
    for contents, (key, value) in _entries(b).items():
        entries[contents] = key, function(entries[contents][1], value) if contents in entries else value
    return _holding(entries)


@op("EmptyTensorMap")
def empty_map() -> Tensor:
    """A map with no keys."""
    return _holding({})


@op("TensorMapSize")
def size(input_handle: Tensor) -> Tensor:
    """The number of keys."""
    return ir.constant(len(_entries(input_handle)), dtypes.int32)


@op("TensorMapHasKey")
def has_key(input_handle: Tensor, key: Tensor) -> Tensor:
    """Whether the map has `key`."""
    entries = _entries(input_handle)
    return ir.constant(_contents(key) in entries)


@op("TensorMapInsert")
def insert(input_handle: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """The map with `value` under `key`, in place of any other."""
    return _holding({**_entries(input_handle), _contents(key): (key, value)})


@op("TensorMapLookup")
def lookup(input_handle: Tensor, key: Tensor, *, value_dtype: DType) -> Tensor:
    """The value under `key`."""
    found = _entries(input_handle).get(_contents(key))
    if found is None:
        raise errors.InvalidArgumentError(f"the map has no key {key.numpy().tolist()!r}")
    ir.check(found[1].dtype is value_dtype.storage, "expected a value of {}, but got {}", value_dtype, found[1].dtype)
    return found[1]


@op("TensorMapErase", ignores="value_dtype")
def erase(input_handle: Tensor, key: Tensor) -> Tensor:
    """The map without `key`, which it must have."""
    entries = dict(_entries(input_handle))
    if entries.pop(_contents(key), None) is None:
        raise errors.InvalidArgumentError(f"the map has no key {key.numpy().tolist()!r}")
    return _holding(entries)


@op("TensorMapStackKeys")
def stack_keys(input_handle: Tensor, *, key_dtype: DType) -> Tensor:
    """The keys as the rows of one tensor, in no promised order."""
    keys = [key for key, _ in _entries(input_handle).values()]
    ir.check(bool(keys), "cannot stack the keys of an empty map")
    ir.check(keys[0].dtype is key_dtype.storage, "expected keys of {}, but got {}", key_dtype, keys[0].dtype)
    return ir.stack(keys)
