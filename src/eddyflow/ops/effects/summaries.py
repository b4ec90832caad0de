"""Summaries for TensorBoard, as serialised `Summary` messages."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.formats import schema, tensors
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op


def _summary(values: Callable[..., list[Any]], inputs: Sequence[Tensor]) -> Tensor:
    def serialise(*arrays: np.ndarray) -> bytes:
        return schema.Summary(value=values(*arrays)).SerializeToString()

    return ir.host(serialise, inputs, [(dtypes.string, ())])[0]


@op("ScalarSummary")
def scalar_summary(tags: Tensor, values: Tensor) -> Tensor:
    """A number under each tag."""
    ir.same_shape(tags.shape, values.shape, "the tags and the values")

    def entries(names: np.ndarray, numbers: np.ndarray) -> list[Any]:
        return [{"tag": tag, "simple_value": float(x)} for tag, x in zip(names.flat, numbers.flat, strict=True)]

    return _summary(entries, [tags, values])


@cache
def _bucket_limits() -> np.ndarray:
    """TensorBoard's buckets, which grow by a tenth from 1e-12 to 1e20 on both sides of zero."""
    limits = [1e-12]
    while (limit := limits[-1] * 1.1) < 1e20:
        limits.append(limit)
    positive = np.array([*limits, sys.float_info.max])
    return np.concatenate([-positive[::-1], [0], positive])


@op("HistogramSummary")
def histogram_summary(tag: Tensor, values: Tensor) -> Tensor:
    """A histogram of finite values."""
    ir.check(tag.rank == 0, "the tag must be a scalar, but has shape {}", tag.shape)

    def entries(name: np.ndarray, given: np.ndarray) -> list[Any]:
        x, limits = given.astype(np.float64).ravel(), _bucket_limits()
        if not np.isfinite(x).all():
            raise errors.InvalidArgumentError(f"the histogram {name.item()!r} has an infinite value or a NaN")
        counts = np.bincount(np.searchsorted(limits[:-1], x, "right"), minlength=limits.size)
        kept = (counts > 0) | np.append(counts[1:] > 0, True)  # a run of empty buckets becomes its last one
        moments = {"num": x.size, "sum": x.sum(), "sum_squares": x @ x}
        ends = {"min": x.min(initial=limits[-1]), "max": x.max(initial=limits[0])}
        buckets = {"bucket_limit": limits[kept].tolist(), "bucket": counts[kept].tolist()}
        return [{"tag": name.item(), "histo": moments | ends | buckets}]

    return _summary(entries, [tag, values])


@op("TensorSummaryV2")
def tensor_summary(tag: Tensor, tensor: Tensor, serialized_summary_metadata: Tensor) -> Tensor:
    """A whole tensor, with metadata that says which plugin shows it."""

    def entries(name: np.ndarray, value: np.ndarray, metadata: np.ndarray) -> list[Any]:
        described = _parse(schema.SummaryMetadata, metadata.item())
        return [{"tag": name.item(), "tensor": tensors.from_array(value), "metadata": described}]

    return _summary(entries, [tag, tensor, serialized_summary_metadata])


@op("MergeSummary")
def merge_summary(inputs: list[Tensor]) -> Tensor:
    """The values of all the summaries. No two may have one tag."""

    def entries(*arrays: np.ndarray) -> list[Any]:
        values = [value for array in arrays for each in array.flat for value in _parse(schema.Summary, each).value]
        tags = [value.tag for value in values if value.tag]
        if len(set(tags)) < len(tags):
            raise errors.InvalidArgumentError(f"two summaries have the tag {max(tags, key=tags.count)!r}")
        return values

    return _summary(entries, inputs)


def _parse(message: Any, data: bytes) -> Any:
    from google.protobuf.message import DecodeError

    try:
        return message.FromString(data)
    except DecodeError:
        raise errors.InvalidArgumentError(f"expected a serialised {message.__name__}") from None
