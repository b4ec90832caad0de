"""Ops that read the last axis of a sparse tensor as a set or a sequence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor, dims
from eddyflow.ops.array.coordinates import unravel
from eddyflow.ops.array.selecting import count_labels
from eddyflow.ops.registry import op
from eddyflow.ops.sparse.entries import Sparse, from_columns, group_rows

_KEEPS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "a-b": lambda a, b: a & ~b,
    "b-a": lambda a, b: b & ~a,
    "intersection": np.logical_and,
    "union": np.logical_or,
}


def _owners(x: Sparse) -> Tensor:
    """The number of the set that each entry belongs to."""
    ir.check(x.rank >= 2, "a tensor of sets must have rank 2 or more, but has shape {}", x.shape)
    return Sparse(x.indices[:, :-1], x.values, x.shape[:-1]).positions()


def _sparse_sets(indices: Tensor, values: Tensor, shape: Tensor, validate: bool) -> Sparse:
    x = Sparse.of(indices, values, shape)
    if validate:
        x.check_canonical()
    return x


def _dense_sets(x: Tensor) -> Sparse:
    return Sparse(from_columns(unravel(ir.iota(x.size), x.shape), x.size), ir.reshape(x, (x.size,)), x.shape)


def _members(owners: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The owner and the value of each distinct pair of the two, in order, and which pair each entry is."""
    alphabet, codes = np.unique(values, return_inverse=True)
    pairs, labels = group_rows(np.stack([owners, codes], 1))
    return pairs[:, 0], alphabet[pairs[:, 1]], labels


def _operate(operation: str, *arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each member of the result, its owner and its place in the set; and its value."""
    owners, values, labels = _members(np.concatenate(arrays[::2]), np.concatenate(arrays[1::2]))
    kept = _KEEPS[operation](
        *(np.bincount(part, minlength=len(owners)) > 0 for part in np.split(labels, [len(arrays[0])]))
    )
    owners = owners[kept]
    return np.stack([owners, np.arange(len(owners)) - np.searchsorted(owners, owners)], 1), values[kept]


def _set_operation(a: Sparse, b: Sparse, name: str) -> tuple[Tensor, ...]:
    ir.check(name.lower() in _KEEPS, "set_operation must be one of {}, but is {}", list(_KEEPS), name)
    inputs = [_owners(a), a.values, _owners(b), b.values]
    outer = ir.same_shape(a.shape[:-1], b.shape[:-1], "all but the last axes of the sets")
    members, values = ir.host(
        partial(_operate, name.lower()), inputs, [(dtypes.int64, [None, 2]), (a.values.dtype, [None])]
    )
    places = members[:, 1]
    width = dims.maximum(ir.reduce("max", places).item(), -1) + 1
    return Sparse(ir.stack([*unravel(members[:, 0], outer), places], 1), values, (*outer, width)).outputs()


@op("DenseToDenseSetOperation", ignores="validate_indices")
def dense_to_dense_set_operation(set1: Tensor, set2: Tensor, *, set_operation: str) -> tuple[Tensor, ...]:
    """The union, intersection or a difference of each two sets, sorted."""
    return _set_operation(_dense_sets(set1), _dense_sets(set2), set_operation)


@op("DenseToSparseSetOperation")
def dense_to_sparse_set_operation(
    set1: Tensor,
    set2_indices: Tensor,
    set2_values: Tensor,
    set2_shape: Tensor,
    *,
    set_operation: str,
    validate_indices: bool,
) -> tuple[Tensor, ...]:
    """As DenseToDenseSetOperation, with the second sets sparse."""
    second = _sparse_sets(set2_indices, set2_values, set2_shape, validate_indices)
    return _set_operation(_dense_sets(set1), second, set_operation)


@op("SparseToSparseSetOperation")
def sparse_to_sparse_set_operation(
    set1_indices: Tensor,
    set1_values: Tensor,
    set1_shape: Tensor,
    set2_indices: Tensor,
    set2_values: Tensor,
    set2_shape: Tensor,
    *,
    set_operation: str,
    validate_indices: bool,
) -> tuple[Tensor, ...]:
    """As DenseToDenseSetOperation, with both sets sparse."""
    first = _sparse_sets(set1_indices, set1_values, set1_shape, validate_indices)
    return _set_operation(first, _sparse_sets(set2_indices, set2_values, set2_shape, validate_indices), set_operation)


@op("SetSize")
def set_size(set_indices: Tensor, set_values: Tensor, set_shape: Tensor, *, validate_indices: bool) -> Tensor:
    """The number of distinct values in each set."""
    x = _sparse_sets(set_indices, set_values, set_shape, validate_indices)
    [owners] = ir.host(lambda *arrays: _members(*arrays)[0], [_owners(x), x.values], [(dtypes.int64, [None])])
    return ir.reshape(count_labels(owners, dims.product(x.shape[:-1]), dtypes.int32), x.shape[:-1])


def _levenshtein(a: list[Any], b: list[Any]) -> int:
    """The edit distance, by Myers's algorithm: one integer holds a column of the table, as steps up and down."""
    matches: dict[Any, int] = defaultdict(int)
    for place, symbol in enumerate(a):
        matches[symbol] |= 1 << place
    column = (1 << len(a)) - 1
    up, down = column, 0
    for symbol in b:
        match = matches[symbol] | down
        diagonal = (((match & up) + up) ^ up) | match
        rise, fall = (down | ~(diagonal | up)) << 1 | 1, (up & diagonal) << 1
        up, down = (fall | ~(diagonal | rise)) & column, rise & diagonal & column
    return len(b) + up.bit_count() - down.bit_count()


def _edit_distances(normalize: bool, count: np.ndarray, *arrays: np.ndarray) -> np.ndarray:
    sequences: dict[int, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
    for side in range(2):
        for owner, symbol in zip(arrays[2 * side].tolist(), arrays[2 * side + 1].tolist(), strict=True):
            sequences[owner][side].append(symbol)
    distances = np.zeros(int(count), np.float32)
    for owner, (hypothesis, truth) in sequences.items():
        distance = _levenshtein(hypothesis, truth)
        distances[owner] = distance if not normalize else distance / len(truth) if truth else np.inf
    return distances


@op("EditDistance")
def edit_distance(
    hypothesis_indices: Tensor,
    hypothesis_values: Tensor,
    hypothesis_shape: Tensor,
    truth_indices: Tensor,
    truth_values: Tensor,
    truth_shape: Tensor,
    *,
    normalize: bool,
) -> Tensor:
    """The Levenshtein distance between each two sequences, if asked over the length of the true one."""
    a = Sparse.of(hypothesis_indices, hypothesis_values, hypothesis_shape)
    b = Sparse.of(truth_indices, truth_values, truth_shape)
    ir.check(a.rank == b.rank, "shapes {} and {} must have the same rank", a.shape, b.shape)
    shape = tuple(map(dims.maximum, a.shape, b.shape))
    count = dims.product(ir.valid_shape(shape[:-1]))
    inputs = [each for x in (a, b) for each in (_owners(Sparse(x.indices, x.values, shape)), x.values)]
    [distances] = ir.host(
        partial(_edit_distances, normalize), [ir.from_dims(count), *inputs], [(dtypes.float32, [count])]
    )
    return ir.reshape(distances, shape[:-1])
