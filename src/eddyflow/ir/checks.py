"""Checks that fail now where the answer is known, and at run time where it is not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from eddyflow import errors, ir
from eddyflow.ir import dims
from eddyflow.ir.dims import Dim, Shape, Sym
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import current


def check(
    holds: Dim | Tensor, message: str, *values: Any, error: type[errors.Error] = errors.InvalidArgumentError
) -> None:
    """Raise `error` unless a condition, or every element of a bool tensor, holds.

    `message` has a `{}` for each of `values`: dimensions, shapes, integer scalars, or anything known now.
    """
    if isinstance(holds, Tensor):
        holds = ir.reduce("and", holds).item()
    if not isinstance(holds, Sym) and holds:
        return
    shown = tuple(_shown(value) for value in values)
    if not isinstance(holds, Sym) and not dims.leaves(shown):
        raise error(format_message(message, shown))
    current().emit("check", [], [], holds=holds, error=error, message=message, values=shown)
    if not isinstance(holds, Sym):
        raise ir.Unreachable


def _shown(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.item() if value.rank == 0 else tuple(value.dims())
    if isinstance(value, tuple | list):
        return tuple(map(_shown, value))
    return value if isinstance(value, Sym | int) else "?" if value is None else str(value)


def format_message(message: str, values: Sequence[Any]) -> str:
    """The text of a failed check."""

    def text(value: Any) -> str:
        return f"[{', '.join(map(text, value))}]" if isinstance(value, tuple | list) else str(value)

    return message.format(*map(text, values))


def same_dim(a: Dim, b: Dim, message: str, *values: Any) -> Dim:
    """Check that two dimensions are equal, and return the one that is better known."""
    check(dims.equal(a, b), message, *values)
    return a if isinstance(a, int) or not isinstance(b, int) else b


def same_shape(a: Sequence[Dim], b: Sequence[Dim], what: str = "the operands") -> Shape:
    """Check that two shapes are equal, and return the better known of each dimension."""
    a, b = tuple(a), tuple(b)
    if a == b:
        return a
    message = "{} must have the same shape, but have {} and {}"
    check(len(a) == len(b), message, what, a, b)
    return tuple(same_dim(x, y, message, what, a, b) for x, y in zip(a, b, strict=True))


def same_dtype(tensors: Sequence[Tensor]) -> None:
    """Check that tensors have one dtype."""
    for tensor in tensors[1:]:
        if tensor.dtype is not tensors[0].dtype:
            raise errors.InvalidArgumentError(f"expected one dtype, but got {tensors[0].dtype} and {tensor.dtype}")


def valid_shape(shape: Sequence[Dim]) -> Shape:
    """Check that a shape has no negative dimension, and a size that can be counted."""
    shape = tuple(dim if isinstance(dim, Sym) else int(dim) for dim in shape)
    check(dims.every(dim >= 0 for dim in shape), "a shape cannot have a negative dimension, but got {}", shape)
    if dims.is_static(shape) or any(leaf.kind == "value" for leaf in dims.leaves(shape)):
        extent = dims.product(dims.maximum(dim, 1) for dim in shape)
        check(extent < 2**56, "shape {} has too many elements", shape)
    return shape


def normalize_axis(axis: int, rank: int) -> int:
    """An axis counted from the front."""
    if not -rank <= axis < rank:
        raise errors.InvalidArgumentError(f"axis {axis} is not in [{-rank}, {rank})")
    return axis % rank
