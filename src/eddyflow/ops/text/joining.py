"""Joining strings, splitting them, and n-grams."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, dropwhile, pairwise, repeat
from operator import not_

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.formats.tensors import to_bytes
from eddyflow.ir import Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk


def join_columns(columns: list[np.ndarray], separator: bytes) -> np.ndarray:
    """The strings at each position of some vectors, joined."""
    return bulk.vector(map(separator.join, zip(*(column.tolist() for column in columns), strict=True)))


@op("StringJoin")
def string_join(inputs: list[Tensor], *, separator: str) -> Tensor:
    """Join tensors of one shape, and scalars, element by element."""
    shape = next((x.shape for x in inputs if x.rank), ())
    for x in inputs:
        shape = ir.same_shape(shape, x.shape, "inputs that are not scalars") if x.rank else shape

    def compute(*arrays: np.ndarray) -> np.ndarray:
        arrays = np.broadcast_arrays(*arrays)
        return join_columns([array.ravel() for array in arrays], to_bytes(separator)).reshape(arrays[0].shape)

    return ir.host(compute, inputs, [(dtypes.string, shape)])[0] if inputs else ir.constant(b"")


@op("ReduceJoin")
def reduce_join(inputs: Tensor, reduction_indices: Tensor, *, keep_dims: bool, separator: str) -> Tensor:
    """Join along some axes, the first of them innermost."""
    given = reduction_indices.ints()
    inside = all(-inputs.rank <= axis < inputs.rank for axis in given)
    ir.check(inside, "a tensor of rank {} does not have the axes {}", inputs.rank, given, error=errors.OutOfRangeError)
    axes = [axis % inputs.rank for axis in given]
    ir.check(len(set(axes)) == len(axes), "an axis is repeated in {}", axes)
    kept = [axis for axis in range(inputs.rank) if axis not in axes]

    def compute(array: np.ndarray) -> np.ndarray:
        array = array.transpose(*kept, *reversed(axes))
        outer, inner = array.shape[: len(kept)], array.shape[len(kept) :]
        groups = array.reshape(ir.dims.product(outer), ir.dims.product(inner)).tolist()
        return bulk.vector(map(to_bytes(separator).join, groups)).reshape(outer)

    [joined] = ir.host(compute, [inputs], [(dtypes.string, [inputs.shape[axis] for axis in kept])])
    if keep_dims:
        return ir.reshape(joined, [1 if axis in axes else dim for axis, dim in enumerate(inputs.shape)])
    return joined


@op("UnsortedSegmentJoin")
def unsorted_segment_join(inputs: Tensor, segment_ids: Tensor, num_segments: Tensor, *, separator: str) -> Tensor:
    """Join the slices of each segment, in order. Empty strings at the start of a segment get no separator."""
    rows.require_rank(0, num_segments=num_segments)
    ir.check(segment_ids.rank > 0, "segment_ids cannot be a scalar")
    ir.same_shape(inputs.shape[: segment_ids.rank], segment_ids.shape, "segment_ids and the leading axes of inputs")
    shape = ir.valid_shape([num_segments.item(), *inputs.shape[segment_ids.rank :]])
    ir.check_range(segment_ids, shape[0], "segment id")
    join = to_bytes(separator).join

    def compute(array: np.ndarray, ids: np.ndarray, count: np.ndarray) -> np.ndarray:
        inner = array.shape[ids.ndim :]
        ordered = array.reshape(ids.size, ir.dims.product(inner))[np.argsort(ids, axis=None, kind="stable")]
        spans = list(pairwise(rows.splits_of(np.bincount(ids.ravel(), minlength=int(count))).tolist()))
        joined = (join(dropwhile(not_, column[a:b])) for column in ordered.T.tolist() for a, b in spans)
        return bulk.vector(joined).reshape(ordered.shape[1], len(spans)).T.reshape(len(spans), *inner)

    return ir.host(compute, [inputs, segment_ids, num_segments], [(dtypes.string, shape)])[0]


def _split(
    input: Tensor, separator: Tensor, split: Callable[[list[bytes], bytes], list[list[bytes]]]
) -> tuple[Tensor, ...]:
    rows.require_rank(1, input=input)
    rows.require_rank(0, separator=separator)

    def compute(strings: np.ndarray, separator: np.ndarray) -> tuple[np.ndarray, ...]:
        pieces = split(strings.tolist(), separator.item())
        indices, shape = rows.to_sparse([bulk.lengths(pieces)])
        return indices, np.fromiter(chain.from_iterable(pieces), object, len(indices)), shape

    outputs = [(dtypes.int64, [None, 2]), (dtypes.string, [None]), (dtypes.int64, [2])]
    return tuple(ir.host(compute, [input, separator], outputs))  # type: ignore[arg-type]


_BYTES = [bytes([value]) for value in range(256)]


@op("StringSplit")
def string_split(input: Tensor, delimiter: Tensor, *, skip_empty: bool) -> tuple[Tensor, ...]:
    """A sparse tensor of the pieces between any of the bytes of `delimiter`, or of single bytes if it is empty."""

    def split(strings: list[bytes], delimiters: bytes) -> list[list[bytes]]:
        if not delimiters:
            return [[*map(_BYTES.__getitem__, string)] for string in strings]
        first = delimiters[:1]
        if delimiters != first:
            strings = [*map(bytes.translate, strings, repeat(bytes.maketrans(delimiters, first * len(delimiters))))]
        if skip_empty:
            return [[*filter(None, string.split(first))] for string in strings]
        return [string.split(first) if string else [] for string in strings]

    return _split(input, delimiter, split)


@op("StringSplitV2")
def string_split_v2(input: Tensor, sep: Tensor, *, maxsplit: int) -> tuple[Tensor, ...]:
    """A sparse tensor of the pieces between occurrences of `sep`, or between runs of white space if it is empty."""

    def split(strings: list[bytes], separator: bytes) -> list[list[bytes]]:
        if not maxsplit:
            return [[string] for string in strings]
        pieces = [*map(bytes.split, strings, repeat(separator or None), repeat(maxsplit))]
        if maxsplit > 0 and not separator:
            # Unlike Python, TensorFlow keeps an empty remainder.
            return [[*row, b""] if len(row) == maxsplit else row for row in pieces]
        return pieces

    return _split(input, sep, split)


@op("StringNGrams")
def string_n_grams(
    data: Tensor,
    data_splits: Tensor,
    *,
    separator: str,
    ngram_widths: list[int],
    left_pad: str,
    right_pad: str,
    pad_width: int,
    preserve_short_sequences: bool,
) -> tuple[Tensor, ...]:
    """Every run of each width in each padded row, joined. A negative `pad_width` pads by one less than the width."""
    rows.require_rank(1, data=data, data_splits=data_splits)
    ir.check(min(ngram_widths, default=1) > 0, "the widths must be positive, but are {}", ngram_widths)
    between, left, right = map(to_bytes, (separator, left_pad, right_pad))
    pads = [width - 1 if pad_width < 0 else min(pad_width, width - 1) for width in ngram_widths]

    def compute(tokens: np.ndarray, splits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts = rows.counts_of(splits, len(tokens)) if splits.size else splits
        if not tokens.size or not splits.size:
            return tokens[:0], np.zeros_like(splits)
        made = [np.maximum(counts + 2 * pad - width + 1, 0) for width, pad in zip(ngram_widths, pads, strict=True)]
        totals = sum(made, np.zeros_like(counts))
        short = (totals == 0) & (counts > 0) & preserve_short_sequences
        result_splits = rows.splits_of(totals + short)
        result, written = np.empty(result_splits[-1], object), result_splits[:-1]
        for width, pad, number in zip(ngram_widths, pads, made, strict=True):
            line, starts = _pad_rows(tokens, counts, pad, left, right)
            firsts = rows.ranges(starts, number)
            result[rows.ranges(written, number)] = join_columns([line[firsts + k] for k in range(width)], between)
            written = written + number
        if short.any() and pad_width < 0:
            raise errors.InvalidArgumentError("a short sequence cannot be preserved with a negative pad_width")
        for row in np.flatnonzero(short):
            whole = [*[left] * pad_width, *tokens[splits[row] : splits[row + 1]], *[right] * pad_width]
            result[result_splits[row]] = between.join(whole)
        return result, result_splits

    outputs = [(dtypes.string, [None]), (data_splits.dtype, data_splits.shape)]
    return tuple(ir.host(compute, [data, data_splits], outputs))


def _pad_rows(
    tokens: np.ndarray, counts: np.ndarray, pad: int, left: bytes, right: bytes
) -> tuple[np.ndarray, np.ndarray]:
    """The rows end to end with `pad` tokens on both sides of each, and where each now starts."""
    splits = rows.splits_of(counts + 2 * pad)
    if not pad:
        return tokens, splits[:-1]
    line = np.full(splits[-1], np.array(right, object))
    line[splits[:-1, None] + np.arange(pad)] = np.array(left, object)
    line[rows.ranges(splits[:-1] + pad, counts)] = tokens
    return line, splits[:-1]
