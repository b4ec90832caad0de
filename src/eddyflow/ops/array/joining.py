"""Joining tensors, splitting them, and repeating them."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow import ir
from eddyflow.graph import PartialShape
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import axis_of, require_rank, vector
from eddyflow.ops.array.shapes import ensure_shape
from eddyflow.ops.registry import op


@op("ConcatV2")
def concat_v2(values: list[Tensor], axis: Tensor) -> Tensor:
    """Join along an existing axis. Old graphs join scalars as vectors of one."""
    values = [x if x.rank else x[None] for x in values]
    return ir.concat(values, axis_of(axis, values[0].rank))


@op("Concat")
def concat(concat_dim: Tensor, values: list[Tensor]) -> Tensor:
    """Join along an existing axis, which comes first."""
    return concat_v2(values, concat_dim)


@op("ParallelConcat")
def parallel_concat(values: list[Tensor], *, shape: PartialShape) -> Tensor:
    """Join tensors of one row each."""
    for x in values:
        ir.check(x.rank > 0 and dims.equal(x.shape[0], 1), "each input must have one row, but got {}", x.shape)
    return ensure_shape(ir.concat(values, 0), shape=shape)


@op("ConcatOffset")
def concat_offset(concat_dim: Tensor, shape: list[Tensor]) -> list[Tensor]:
    """Where each of the tensors with these shapes starts in their concatenation."""
    first = vector(shape[0], "a shape")
    axis = axis_of(concat_dim, len(first))
    offsets = []
    start: Dim = 0
    for given in shape:
        sizes = vector(given, "each shape", len(first))
        ir.same_shape(first[:axis] + first[axis + 1 :], sizes[:axis] + sizes[axis + 1 :], "the other axes")
        offsets.append(ir.from_dims([start if k == axis else 0 for k in range(len(first))], given.dtype))
        start += sizes[axis]
    return offsets


@op("Pack")
def pack(values: list[Tensor], *, axis: int) -> Tensor:
    """Join along a new axis."""
    return ir.stack(values, axis)


@op("Unpack")
def unpack(value: Tensor, *, num: int, axis: int) -> list[Tensor]:
    """The `num` slices along an axis."""
    rows = ir.move_axis(value, axis, 0)
    ir.same_dim(rows.shape[0], num, "cannot unpack {} tensors along axis {} of shape {}", num, axis, value.shape)
    rows = ir.assume_shape(rows, (num, *rows.shape[1:]))
    return [rows[k] for k in range(num)]


def split_by(x: Tensor, axis: int, sizes: Sequence[Dim]) -> list[Tensor]:
    """Consecutive pieces of the given sizes."""
    pieces = []
    start: Dim = 0
    for size in sizes:
        pieces.append(ir.narrow(x, axis, start, size))
        start += size
    return pieces


@op("Split")
def split(split_dim: Tensor, value: Tensor, *, num_split: int) -> list[Tensor]:
    """Cut into equal pieces."""
    require_rank(split_dim, 0, "the axis")
    axis = axis_of(split_dim, value.rank)
    size = value.shape[axis]
    ir.check(dims.equal(size % num_split, 0), "cannot split a size of {} into {} equal parts", size, num_split)
    return split_by(value, axis, [size // num_split] * num_split)


@op("SplitV")
def split_v(value: Tensor, size_splits: Tensor, split_dim: Tensor, *, num_split: int) -> list[Tensor]:
    """Cut into pieces of given sizes, of which one may be -1 for what is left."""
    axis = axis_of(split_dim, value.rank)
    given = vector(size_splits, "size_splits", num_split)
    unknown = [dims.equal(size, -1) for size in given]
    ir.check(dims.total(unknown) <= 1, "only one size can be -1, but got {}", given)
    rest = value.shape[axis] - dims.total(given) - 1
    sizes = [dims.select(flag, rest, size) for flag, size in zip(unknown, given, strict=True)]
    ir.same_dim(dims.total(sizes), value.shape[axis], "the sizes {} do not add up to {}", given, value.shape[axis])
    return split_by(value, axis, sizes)


@op("Tile")
def tile(input: Tensor, multiples: Tensor) -> Tensor:
    """Repeat the whole tensor along each axis."""
    require_rank(multiples, 1, "multiples")
    counts = list(zip(vector(multiples, "multiples", input.rank), input.shape, strict=True))
    spaced = ir.reshape(input, [size for dim in input.shape for size in (1, dim)])
    repeated = ir.broadcast_to(spaced, [size for pair in counts for size in pair])
    return ir.reshape(repeated, [count * dim for count, dim in counts])


@op("TileGrad")
def tile_grad(input: Tensor, multiples: Tensor) -> Tensor:
    """The sum of the tiles."""
    counts = vector(multiples, "multiples", input.rank)
    ir.check(dims.every(count > 0 for count in counts), "multiples must be positive, but got {}", counts)
    tiles = [size for count, dim in zip(counts, input.shape, strict=True) for size in (count, dim // count)]
    return ir.reduce("add", ir.reshape(input, tiles), range(0, len(tiles), 2))
