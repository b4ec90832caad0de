"""Ops that read or change a tensor's shape. Sizes stay symbolic, so chains of these fold while tracing."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Dim, Shape, Tensor, dims
from eddyflow.ops.array.arguments import axis_of, require_rank, vector
from eddyflow.ops.registry import op


@op("Shape")
def shape_of(input: Tensor, *, out_type: DType) -> Tensor:
    """The dimensions of `input`."""
    return ir.from_dims(input.shape, out_type)


@op("ShapeN")
def shape_n(input: list[Tensor], *, out_type: DType) -> list[Tensor]:
    """The dimensions of each input."""
    return [ir.from_dims(x.shape, out_type) for x in input]


@op("Size")
def size(input: Tensor, *, out_type: DType) -> Tensor:
    """The number of elements."""
    if isinstance(count := input.size, int):
        ir.check(count <= dtypes.limits(out_type)[1], "a size of {} does not fit in {}", count, out_type)
    return ir.from_dims(count, out_type)


@op("Rank")
def rank(input: Tensor) -> Tensor:
    """The number of axes."""
    return ir.from_dims(input.rank, dtypes.int32)


def infer_shape(old: Shape, wanted: Sequence[Dim]) -> Shape:
    """`wanted`, with a -1 replaced by what gives as many elements as `old` has."""
    unknown = [dims.equal(dim, -1) for dim in wanted]
    ir.check(dims.total(unknown) <= 1, "only one dimension can be -1, but got {}", wanted)
    if all(flag == 0 for flag in unknown):
        return tuple(wanted)
    given = [dims.select(flag, 1, dim) for flag, dim in zip(unknown, wanted, strict=True)]
    total, part = dims.product(old), dims.product(given)
    if 0 in (total, part) or (missing := total // part) * part != total:
        # Where a zero is asked for, the zeros of both shapes are left out, so that the rest still decides.
        empty = dims.some(dims.equal(dim, 0) for dim in given)
        total = dims.select(empty, dims.product(dims.maximum(dim, 1) for dim in old), total)
        missing = total // dims.product(dims.maximum(dim, 1) for dim in given)
    return tuple(dims.select(flag, missing, dim) for flag, dim in zip(unknown, wanted, strict=True))


@op("Reshape")
def reshape(tensor: Tensor, shape: Tensor) -> Tensor:
    """The same elements under another shape, of which one dimension may be -1."""
    return ir.reshape(tensor, infer_shape(tensor.shape, vector(shape, "the shape")))


@op("ExpandDims")
def expand_dims(input: Tensor, dim: Tensor) -> Tensor:
    """Insert an axis of size 1."""
    return ir.expand_dims(input, axis_of(ir.reshape(dim, (dim.size,)), input.rank + 1))


@op("Squeeze")
def squeeze(input: Tensor, *, squeeze_dims: list[int]) -> Tensor:
    """Remove the given axes, or else all those of size 1."""
    if squeeze_dims:
        axes = {ir.normalize_axis(axis, input.rank) for axis in squeeze_dims}
    else:
        axes = {axis for axis, dim in enumerate(input.shape) if dims.equal(dim, 1)}
    for axis in axes:
        ir.check(dims.equal(input.shape[axis], 1), "cannot squeeze axis {} of shape {}", axis, input.shape)
    ones = ir.assume_shape(input, tuple(1 if axis in axes else dim for axis, dim in enumerate(input.shape)))
    return ir.reshape(ones, [dim for axis, dim in enumerate(input.shape) if axis not in axes])


@op("EnsureShape")
def ensure_shape(input: Tensor, *, shape: PartialShape) -> Tensor:
    """`input`, once its shape is checked against a partial one."""
    if shape is None:
        return input
    message = "shape {} is not compatible with the expected {}"
    ir.check(input.rank == len(shape), message, input.shape, shape)
    both = zip(input.shape, shape, strict=True)
    known = tuple(a if b is None else ir.same_dim(a, b, message, input.shape, shape) for a, b in both)
    return ir.assume_shape(input, known)


@op("Transpose")
def transpose(x: Tensor, perm: Tensor) -> Tensor:
    """Permute the axes."""
    require_rank(perm, 1, "the permutation")
    return ir.transpose(x, perm.ints())


@op("ConjugateTranspose")
def conjugate_transpose(x: Tensor, perm: Tensor) -> Tensor:
    """Permute the axes, and conjugate complex values."""
    return transpose(ir.apply("conj", x) if x.dtype.is_complex else x, perm)


@op("InvertPermutation")
def invert_permutation(x: Tensor) -> Tensor:
    """The permutation that undoes `x`."""
    require_rank(x, 1, "the permutation")
    inverse = ir.scatter(ir.full(x.shape, -1, x.dtype), x, ir.iota(x.size, x.dtype))
    ir.check(inverse >= 0, "a permutation cannot hold a value twice")
    return inverse


@op("BroadcastTo")
def broadcast_to(input: Tensor, shape: Tensor) -> Tensor:
    """Repeat `input` to fill a shape."""
    return ir.broadcast_to(input, vector(shape, "the shape"))


@op("BroadcastArgs")
def broadcast_args(s0: Tensor, s1: Tensor) -> Tensor:
    """The shape that two shapes broadcast to."""
    return ir.from_dims(ir.broadcast_shapes(*(tuple(vector(s, "a shape")) for s in (s0, s1))), s0.dtype)


@op("BroadcastGradientArgs")
def broadcast_gradient_args(s0: Tensor, s1: Tensor) -> tuple[Tensor, ...]:
    """For each operand of a broadcast, the axes that its gradient is summed over.

    TensorFlow also lists the axes where both sizes are 1. Summing over one changes nothing, so it is left out
    where only the run can tell, and one program serves every batch size.
    """
    shapes = [tuple(s.ints() if _is_fed(s) else vector(s, "a shape")) for s in (s0, s1)]
    rank = len(ir.broadcast_shapes(*shapes))
    a, b = ((1,) * (rank - len(shape)) + shape for shape in shapes)

    def summed(own: Shape, other: Shape) -> Tensor:
        both = enumerate(zip(own, other, strict=True) if shapes[0] != shapes[1] else ())
        return ir.from_dims(
            [axis for axis, (x, y) in both if x == 1 or (y not in (1, x) and dims.equal(x, 1))], s0.dtype
        )

    return summed(a, b), summed(b, a)


def _is_fed(x: Tensor) -> bool:
    trace = ir.tracing.active()
    return trace is not None and x.producer is None and x.block is trace.root
