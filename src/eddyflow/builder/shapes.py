"""The group `ops.shape`: arithmetic on the vectors that `ops.shape(x)` gives."""

from __future__ import annotations

from eddyflow.builder.nodes import build, convert
from eddyflow.builder.operands import OperandLike, Output
from eddyflow.builder.operators import operator
from eddyflow.builder.scope import Scope


def _joined(scope: Scope, shape: OperandLike, more: OperandLike, in_front: bool) -> Output:
    shape = convert(scope, shape)
    vector = build(scope.unnamed(), "Reshape", [convert(scope, more, shape.dtype), [-1]])
    return build(scope, "ConcatV2", [[vector, shape] if in_front else [shape, vector], 0]).output()


@operator(group="shape")
class Append:
    @staticmethod
    def create(scope: Scope, shape: OperandLike, last: OperandLike) -> Output:
        """`shape` followed by a dimension, or by another shape."""
        return _joined(scope, shape, last, in_front=False)


@operator(group="shape")
class Prepend:
    @staticmethod
    def create(scope: Scope, shape: OperandLike, first: OperandLike) -> Output:
        """A dimension, or another shape, followed by `shape`."""
        return _joined(scope, shape, first, in_front=True)


@operator(group="shape")
class NumDimensions:
    @staticmethod
    def create(scope: Scope, shape: OperandLike) -> Output:
        """The rank of a tensor of this shape."""
        return build(scope, "Size", [shape]).output()


@operator(group="shape")
class Size:
    @staticmethod
    def create(scope: Scope, shape: OperandLike) -> Output:
        """The number of elements of a tensor of this shape."""
        return build(scope, "Prod", [shape, 0]).output()
