"""Arithmetic on rows of different lengths, in NumPy. Row `i` is the values from `splits[i]` up to `splits[i + 1]`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from eddyflow import errors, ir, limits


def splits_of(counts: np.ndarray) -> np.ndarray:
    """The splits of rows of these lengths."""
    splits = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, out=splits[1:])
    return splits


def counts_of(splits: np.ndarray, total: int | None = None) -> np.ndarray:
    """The length of each row. The splits must rise from 0, and to `total` where that is given."""
    if splits.ndim != 1 or not splits.size or splits[0] != 0:
        raise errors.InvalidArgumentError(f"row splits must be a vector that starts at 0, but are {splits}")
    counts = np.subtract(splits[1:], splits[:-1], dtype=np.int64)
    if counts.min(initial=0) < 0:
        raise errors.InvalidArgumentError(f"row splits must not fall, but are {splits}")
    if total is not None and splits[-1] != total:
        raise errors.InvalidArgumentError(f"the row splits end at {splits[-1]}, but there are {total} values")
    return counts


def row_ids(counts: np.ndarray) -> np.ndarray:
    """The row of each value."""
    return np.arange(len(counts)).repeat(counts)


def ranges(starts: np.ndarray | int, counts: np.ndarray) -> np.ndarray:
    """For each row in turn, `counts[i]` integers from `starts[i]` up."""
    splits = splits_of(counts)
    limits.check("run_bytes", 8 * int(splits[-1]), "the size in bytes of a ragged result")
    return np.arange(splits[-1]) + (starts - splits[:-1]).repeat(counts)


def to_sparse(levels: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The indices and dense shape of nested rows, given the row lengths of each level from the outermost."""
    columns = [np.arange(len(levels[0]))]
    for counts in levels:
        columns = [*(column.repeat(counts) for column in columns), ranges(0, counts)]
    return np.stack(columns, 1), np.array([len(levels[0]), *(counts.max(initial=0) for counts in levels)], np.int64)


def padded(values: np.ndarray, counts: np.ndarray, filler: object) -> np.ndarray:
    """The rows, filled out to the length of the longest."""
    width = int(counts.max(initial=0))
    result = np.full((len(counts), width, *values.shape[1:]), filler, values.dtype)
    result[np.arange(width) < counts[:, None]] = values
    return result


def require_rank(rank: int, **tensors: ir.Tensor) -> None:
    """Check the rank of some inputs, given by name."""
    for name, tensor in tensors.items():
        ir.check(tensor.rank == rank, "{} must have rank {}, but has shape {}", name, rank, tensor.shape)
