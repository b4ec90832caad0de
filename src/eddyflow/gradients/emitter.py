"""What gradient rules build with: ops by type name, and shape arithmetic that is done now where it can be."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.builder import Operand, Output, Scope, build, constant, control, convert, eager
from eddyflow.builder.facts import merge_shapes
from eddyflow.builder.literals import operands_in
from eddyflow.dtypes import DType
from eddyflow.gradients.registry import ForwardOp
from eddyflow.graph import PartialShape

Ints = Any
"""An int32 scalar or vector: a NumPy value if the graph alone decides it, otherwise an operand."""

_SHAPE_ARITHMETIC = frozenset(
    "AddV2 Sub Maximum FloorMod Equal SelectV2 Any Prod Size Reshape ExpandDims "  # noqa: SIM905
    "Pack ConcatV2 GatherV2 Range ListDiff InvertPermutation".split()
)
_LONGEST_FOLDED = 64


def is_known(shape: PartialShape) -> bool:
    """Whether a shape has no unknown part."""
    return shape is not None and None not in shape


class Forward(Operand):
    """A tensor of the forward computation. Its size can be had without keeping its elements."""

    def measured_shape(self) -> Operand:
        """Its shape, or that of the variable that it is the handle of."""
        raise NotImplementedError

    def measured(self, op_type: str, *arguments: Any) -> Operand:
        """The result of a small op on it, computed beside it."""
        raise NotImplementedError

    @property
    def original(self) -> Output:
        """The tensor where it was made."""
        raise NotImplementedError


class Emitter:
    """`emitter.MatMul(a, b, transpose_a=True)` adds a node and gives its output, or a list if there may be several."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def __getattr__(self, op_type: str) -> Callable[..., Any]:
        if not op_type[0].isupper():
            raise AttributeError(op_type)
        return partial(self.apply, op_type)

    def apply(self, op_type: str, *inputs: Any, **attrs: Any) -> Any:
        """Add an op. Shape arithmetic on known values gives its result instead."""
        if op_type in _SHAPE_ARITHMETIC and next(operands_in(inputs), None) is None:
            with eager.body().activated():
                values = [x.numpy() for x in build(Scope(), op_type, inputs, attrs).outputs]
            if values[0].size <= _LONGEST_FOLDED:
                return values[0] if len(values) == 1 else values
        with self.scope.body.activated():
            operation = build(self.scope, op_type, inputs, attrs)
        declared = operation.signature.outputs
        return operation.outputs[0] if len(declared) == 1 and not declared[0].is_list else list(operation.outputs)

    def like(self, op: ForwardOp, op_type: str, *inputs: Any, **attrs: Any) -> Any:
        """Add an op with the attributes that it shares with `op`, other than types."""
        declared = self.scope.body.signature(op_type).attrs.values()
        shared = {each.name: op.attrs[each.name] for each in declared if each.kind != "type" and each.name in op.attrs}
        return self.apply(op_type, *inputs, **shared | attrs)

    def constant(self, value: Any, dtype: DType | None = None) -> Output:
        """A constant."""
        with self.scope.body.activated():
            return constant(self.scope, value, dtype)

    def branch(self, predicate: Operand, if_true: Callable[[Emitter], Any], if_false: Callable[[Emitter], Any]) -> Any:
        """The results of one of two functions."""
        return control.cond(self.scope, predicate, lambda s: if_true(Emitter(s)), lambda s: if_false(Emitter(s)))

    def ints(self, x: Operand) -> Ints:
        """An integer tensor as int32."""
        fact = (x.original if isinstance(x, Forward) else x.as_output()).fact
        if fact.elements is None or None in fact.elements:
            return self.cast(x, dtypes.int32)
        bounds = np.iinfo(np.int32)
        return np.clip(np.array(fact.elements, np.int64), bounds.min, bounds.max).astype(np.int32).reshape(fact.shape)

    def shape(self, x: Operand) -> Ints:
        """The shape of a tensor, or of the variable behind a forward handle."""
        if is_known(x.shape):
            return np.array(x.shape, np.int32)
        return x.measured_shape() if isinstance(x, Forward) else self.Shape(x)

    def rank(self, x: Operand) -> Ints:
        """The number of axes."""
        return self.Size(self.shape(x)) if x.shape is None else len(x.shape)

    def dim(self, x: Operand, axis: Ints) -> Ints:
        """The size of one axis, which may be negative."""
        if x.shape is not None and not isinstance(axis, Operand) and x.shape[axis] is not None:
            return x.shape[axis]
        return self.GatherV2(self.shape(x), self.FloorMod(axis, self.rank(x)), 0)

    def row_shape(self, x: Operand) -> Ints:
        """The shape without its first axis."""
        rest = x.shape and x.shape[1:]
        return np.array(rest, np.int32) if is_known(rest) else self.part(self.shape(x), 1)

    def length(self, x: Operand) -> Operand:
        """The length of a list."""
        return x.measured("TensorListLength") if isinstance(x, Forward) else self.TensorListLength(x)

    def part(self, vector: Ints, start: Ints, stop: Ints = None) -> Ints:
        """`vector[start:stop]`."""
        if any(isinstance(each, Operand) for each in (vector, start, stop)):
            return self.ints(convert(self.scope, vector)[start:stop])
        return vector[start:stop]

    def vector(self, scalars: Sequence[Ints]) -> Ints:
        """Scalars side by side."""
        return self.Pack(scalars) if any(isinstance(x, Operand) for x in scalars) else np.array(scalars, np.int32)

    def concat(self, vectors: Sequence[Ints]) -> Ints:
        """Vectors end to end."""
        return self.ConcatV2(vectors, 0)

    def cast(self, x: Any, dtype: Any) -> Any:
        """`x` in another dtype."""
        dtype = dtypes.as_dtype(dtype)
        if not isinstance(x, Operand):
            return np.asarray(x).astype(dtype.numpy)
        return x if x.dtype is dtype else self.Cast(x, DstT=dtype)

    def conj(self, x: Operand) -> Operand:
        """The complex conjugate."""
        return self.Conj(x) if x.dtype.is_complex else x

    def complex(self, real: Operand, imaginary: Operand) -> Operand:
        """A complex tensor from its parts."""
        return self.Complex(real, imaginary, Tout=f"complex{real.dtype.size * 16}")

    def where(self, mask: Operand, x: Operand) -> Operand:
        """`x` where `mask` holds, and zero elsewhere."""
        return self.SelectV2(mask, x, 0)

    def unless(self, mask: Operand, x: Operand) -> Operand:
        """Zero where `mask` holds, and `x` elsewhere."""
        return self.SelectV2(mask, 0, x)

    def total(self, x: Operand) -> Operand:
        """The sum of all elements."""
        return self.Sum(x, self.Range(0, self.rank(x), 1))

    def zeros_like(self, x: Operand) -> Operand:
        """Zeros that need only the shape of `x`."""
        return self.constant(0, x.dtype) if x.shape == () else self.Fill(self.shape(x), 0, T=x.dtype)

    def or_zeros(self, g: Operand | None, like: Operand) -> Operand:
        """A gradient, or zeros if there is none."""
        return self.zeros_like(like) if g is None else g

    def shaped(self, x: Operand, shape: PartialShape) -> Operand:
        """`x`, known to have `shape`."""
        return x if merge_shapes(x.shape, shape) == x.shape else self.EnsureShape(x, shape=shape)

    def sum_to(self, g: Operand, shape: Ints) -> Operand:
        """Sum `g` down to a shape that broadcasts to its own."""
        return self.Reshape(self.Sum(g, self.BroadcastGradientArgs(shape, self.shape(g))[0]), shape)

    def unbroadcast(self, g: Operand, x: Operand, others: Sequence[PartialShape]) -> Operand:
        """Sum `g` over the axes along which `x` was broadcast against tensors of the `others` shapes."""
        if all(shape == () for shape in others):
            return g
        if x.shape == ():
            return self.total(g)
        if x.shape is None or g.shape is None:
            return self.sum_to(g, self.shape(x))
        added = len(g.shape) - len(x.shape)

        def may_grow(axis: int) -> bool:
            return any(shape is None or (len(shape) >= -axis and shape[axis] != 1) for shape in others)

        growing = [axis for axis in range(-len(x.shape), 0) if g.shape[axis] != 1 and may_grow(axis)]
        if added:
            g = self.Sum(g, list(range(added)))
        if ones := [axis for axis in growing if x.shape[axis] == 1]:
            g = self.Sum(g, ones, keep_dims=True)
        undecided = [axis % len(x.shape) for axis in growing if x.shape[axis] is None]
        return self._sum_repeats(g, x, undecided) if undecided else g

    def _sum_repeats(self, g: Operand, x: Operand, axes: list[int]) -> Operand:
        """Split each axis into (repeats, size in `x`) and sum the repeats: no rank or axis depends on the run."""
        rank, own, whole = self.rank(x), self.shape(x), self.shape(g)
        sizes = self.concat([own, self.SelectV2(self.Equal(own, whole), 1, whole)])
        order = [k for axis in range(rank) for k in ([rank + axis, axis] if axis in axes else [axis])]
        split = self.Reshape(g, self.GatherV2(sizes, order, 0))
        return self.Sum(split, [position for position, k in enumerate(order) if k >= rank])
