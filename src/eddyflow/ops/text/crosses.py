"""Feature crosses: in each row, every way to pick one value from each column, joined or hashed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from typing import NamedTuple

import numpy as np

from eddyflow import dtypes, errors, ir, limits
from eddyflow.dtypes import DType
from eddyflow.ir import Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk, hashing
from eddyflow.ops.text.joining import join_columns

_SEPARATOR = b"_X_"


class Column(NamedTuple):
    """One feature of a batch: its values, and how many each row has."""

    values: np.ndarray
    counts: np.ndarray
    is_sparse: bool = False


def _sparse_column(indices: np.ndarray, values: np.ndarray, shape: np.ndarray) -> Column:
    if values.ndim != 1 or indices.shape != (len(values), 2) or shape.shape != (2,):
        raise errors.InvalidArgumentError(
            f"a sparse column must be a matrix, but has indices of shape {list(indices.shape)}, "
            f"values of shape {list(values.shape)} and the dense shape {shape}"
        )
    return Column(values, np.bincount(indices[:, 0], minlength=shape[0]), is_sparse=True)


def _dense_column(matrix: np.ndarray) -> Column:
    if matrix.ndim != 2:
        raise errors.InvalidArgumentError(f"a dense column must be a matrix, but has shape {list(matrix.shape)}")
    return Column(matrix.ravel(), np.full(len(matrix), matrix.shape[1]))


def _picks(columns: Sequence[Column]) -> tuple[list[np.ndarray], np.ndarray]:
    """Which value of each column goes into each cross, the last column changing fastest; and each row's crosses."""
    if len(sizes := {len(column.counts) for column in columns}) != 1:
        raise errors.InvalidArgumentError(f"the columns must have one batch size, but have {sorted(sizes)}")
    counts = np.prod([column.counts for column in columns], 0, float)
    limits.check("run_bytes", int(8 * counts.sum()), "the size in bytes of a cross")
    counts = counts.astype(np.int64)
    row, rest, picks = rows.row_ids(counts), rows.ranges(0, counts), []
    for column in reversed(columns):
        rest, pick = np.divmod(rest, column.counts[row])
        picks.append(pick + rows.splits_of(column.counts)[row])
    return picks[::-1], counts


def _joined(columns: Sequence[Column], separator: bytes = _SEPARATOR) -> tuple[np.ndarray, np.ndarray]:
    picks, counts = _picks(columns)
    texts = (x if x.dtype == object else bulk.vector(map(b"%d".__mod__, x.tolist())) for x, *_ in columns)
    return join_columns([text[pick] for text, pick in zip(texts, picks, strict=True)], separator), counts


def _fingerprints(column: Column) -> np.ndarray:
    values = column.values
    return hashing.farm_hash(values.tolist()) if values.dtype == object else values.astype(np.uint64)


def _hashed(
    columns: Sequence[Column], buckets: int, key: int | None, hash_all: Callable[[Column], np.ndarray] = _fingerprints
) -> tuple[np.ndarray, np.ndarray]:
    picks, counts = _picks(columns)
    parts = [] if key is None else [np.array([key % 2**64], np.uint64)]
    parts += [hash_all(column)[pick] for column, pick in zip(columns, picks, strict=True)]
    return reduce(hashing.combine_fingerprints, parts) % np.uint64(buckets if buckets > 0 else 2**63 - 1), counts


def _sparse_columns(arrays: Iterator[np.ndarray], count: int) -> list[Column]:
    """Columns from the next arrays: all the indices, then all the values, then all the shapes."""
    return list(map(_sparse_column, *(list(islice(arrays, count)) for _ in range(3))))


def _sparse_cross(
    cross: Callable[..., tuple[np.ndarray, np.ndarray]],
    sparse: list[Tensor],
    dense: list[Tensor],
    options: list[Tensor],
    dtype: DType,
) -> tuple[Tensor, ...]:
    def compute(*given: np.ndarray) -> tuple[np.ndarray, ...]:
        arrays = iter(given)
        columns = [*_sparse_columns(arrays, len(sparse) // 3), *map(_dense_column, islice(arrays, len(dense)))]
        values, counts = cross(columns, *(option.tolist() for option in arrays))
        indices, shape = rows.to_sparse([counts])
        return indices, values, shape

    outputs = [(dtypes.int64, [None, 2]), (dtype, [None]), (dtypes.int64, [2])]
    return tuple(ir.host(compute, [*sparse, *dense, *options], outputs))  # type: ignore[arg-type]


@op("SparseCross")
def sparse_cross(
    indices: list[Tensor],
    values: list[Tensor],
    shapes: list[Tensor],
    dense_inputs: list[Tensor],
    *,
    hashed_output: bool,
    num_buckets: int,
    hash_key: int,
    out_type: DType,
    internal_type: DType,
) -> tuple[Tensor, ...]:
    """The crosses of sparse and dense columns, as text or as hash buckets."""
    ir.check(hashed_output == (out_type is dtypes.int64), "hashed crosses are int64, and the others strings")
    cross = partial(_hashed, buckets=num_buckets, key=hash_key) if hashed_output else _joined
    return _sparse_cross(cross, [*indices, *values, *shapes], dense_inputs, [], out_type)


@op("SparseCrossV2")
def sparse_cross_v2(
    indices: list[Tensor], values: list[Tensor], shapes: list[Tensor], dense_inputs: list[Tensor], sep: Tensor
) -> tuple[Tensor, ...]:
    """The crosses of sparse and dense columns, joined by `sep`."""
    rows.require_rank(0, sep=sep)
    return _sparse_cross(_joined, [*indices, *values, *shapes], dense_inputs, [sep], dtypes.string)


@op("SparseCrossHashed")
def sparse_cross_hashed(
    indices: list[Tensor],
    values: list[Tensor],
    shapes: list[Tensor],
    dense_inputs: list[Tensor],
    num_buckets: Tensor,
    strong_hash: Tensor,
    salt: Tensor,
) -> tuple[Tensor, ...]:
    """The hash buckets of the crosses of sparse and dense columns, by FarmHash or by SipHash under `salt`."""
    rows.require_rank(0, num_buckets=num_buckets, strong_hash=strong_hash)
    rows.require_rank(1, salt=salt)

    def cross(columns: list[Column], buckets: int, strong: bool, key: list[int]) -> tuple[np.ndarray, np.ndarray]:
        hash_strings = partial(hashing.sip_hash, key=key) if strong else hashing.farm_hash

        def hash_all(column: Column) -> np.ndarray:
            if column.values.dtype == object:
                return hash_strings(column.values.tolist())
            if not (strong or column.is_sparse):
                return _fingerprints(column)
            # TensorFlow hashes only the low four bytes of an integer.
            return hash_strings(hashing.row_bytes(column.values.astype("<u4")[:, None]))

        return _hashed(columns, buckets, None, hash_all)

    options = [num_buckets, strong_hash, salt]
    return _sparse_cross(cross, [*indices, *values, *shapes], dense_inputs, options, dtypes.int64)


@op("RaggedCross")
def ragged_cross(
    ragged_values: list[Tensor],
    ragged_row_splits: list[Tensor],
    sparse_indices: list[Tensor],
    sparse_values: list[Tensor],
    sparse_shape: list[Tensor],
    dense_inputs: list[Tensor],
    *,
    input_order: str,
    hashed_output: bool,
    num_buckets: int,
    hash_key: int,
    out_values_type: DType,
    out_row_splits_type: DType,
) -> tuple[Tensor, ...]:
    """The crosses of ragged (R), sparse (S) and dense (D) columns, taken in the order of those letters."""
    letters = "D" * len(dense_inputs) + "R" * len(ragged_values) + "S" * len(sparse_values)
    ir.check(sorted(input_order) == list(letters), "input_order is '{}', but the inputs are '{}'", input_order, letters)
    ir.check(hashed_output == (out_values_type is dtypes.int64), "hashed crosses are int64, and the others strings")

    def compute(*given: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        arrays = iter(given)
        ragged = zip(list(islice(arrays, len(ragged_values))), list(islice(arrays, len(ragged_values))), strict=True)
        kinds = {
            "R": (Column(values, rows.counts_of(splits, len(values))) for values, splits in ragged),
            "S": iter(_sparse_columns(arrays, len(sparse_values))),
            "D": map(_dense_column, arrays),
        }
        columns = [next(kinds[letter]) for letter in input_order]
        values, counts = _hashed(columns, num_buckets, hash_key) if hashed_output else _joined(columns)
        return values, rows.splits_of(counts)

    inputs = [*ragged_values, *ragged_row_splits, *sparse_indices, *sparse_values, *sparse_shape, *dense_inputs]
    return tuple(ir.host(compute, inputs, [(out_values_type, [None]), (out_row_splits_type, [None])]))
