"""Data formats. Ops compute with channels last, and other formats are views of that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op

T = TypeVar("T")


def flat(x: Tensor) -> Tensor:
    """`x` as a vector."""
    return ir.reshape(x, (x.size,))


def _has_channels_first(data_format: str) -> bool:
    if data_format == "NCHW_VECT_C":
        raise errors.UnimplementedError("NCHW_VECT_C is a format of GPU kernels; use NHWC or NCHW")
    return data_format.startswith("NC") or data_format == "CHANNELS_FIRST"


def channels_last(x: Tensor, data_format: str) -> Tensor:
    """`x`, which is in `data_format`, with its channels last."""
    return ir.move_axis(x, 1, -1) if _has_channels_first(data_format) else x


def in_format(x: Tensor, data_format: str) -> Tensor:
    """`x`, whose channels are last, in `data_format`."""
    return ir.move_axis(x, -1, 1) if _has_channels_first(data_format) else x


def per_axis(values: Sequence[T], rank: int, data_format: str, what: str) -> tuple[T, ...]:
    """One value for each axis of `data_format`, put in the order that has channels last."""
    ir.check(len(values) == rank, "{} must have an entry for each of {} axes, but got {}", what, rank, values)
    return (values[0], *values[2:], values[1]) if _has_channels_first(data_format) else tuple(values)


def _check_formats(source: str, target: str) -> None:
    valid = len(source) in (4, 5) and sorted(source) == sorted(target) == sorted(set(source))
    ir.check(valid, "formats must be permutations of the same 4 or 5 letters, but got {} and {}", source, target)


@op("DataFormatDimMap")
def data_format_dim_map(x: Tensor, *, src_format: str, dst_format: str) -> Tensor:
    """Where the axes `x` of one format are in another."""
    _check_formats(src_format, dst_format)
    return ir.gather(ir.constant([dst_format.index(axis) for axis in src_format], x.dtype), x % len(src_format))


@op("DataFormatVecPermute")
def data_format_vec_permute(x: Tensor, *, src_format: str, dst_format: str) -> Tensor:
    """Reorder a value or a pair for each axis, or for each spatial axis, from one format to another."""
    _check_formats(src_format, dst_format)
    ir.check(x.rank in (1, 2), "expected a vector or a matrix of pairs, but got shape {}", x.shape)
    if int(x.shape[0]) == len(src_format) - 2:
        spatial = "HW" if len(src_format) == 4 else "DHW"
        src_format, dst_format = ("".join(a for a in each if a in spatial) for each in (src_format, dst_format))
    ir.same_shape(x.shape, (len(src_format), 2)[: x.rank], "the values and the axes of the format")
    return ir.gather(x, ir.constant([src_format.index(axis) for axis in dst_format], dtypes.int32))
