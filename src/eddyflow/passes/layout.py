"""Where the elements of a view lie in the tensor that holds them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from eddyflow.ir import Dim, Shape, Tensor, dims
from eddyflow.ir.movement import Affine, compose, strides_of


class Layout(NamedTuple):
    """Element `i` of a tensor is element `address(i)` of the flattened `root`."""

    root: Tensor
    address: Affine


def dense_address(shape: Shape) -> Affine:
    """The address of an element of a row-major tensor."""
    return (*(0 if size == 1 else step for size, step in zip(shape, strides_of(shape), strict=True)), 0)


def layout_of(x: Tensor) -> Layout:
    """Look through views, and through the reshapes that need no copy."""
    made = x.producer
    if made and made.op == "view":
        root, address = layout_of(made.operands[0])
        return Layout(root, compose(address, made.attrs["indices"], x.rank))
    if made and made.op == "reshape":
        root, address = layout_of(made.operands[0])
        if (reshaped := restride(made.operands[0].shape, address, x.shape)) is not None:
            return Layout(root, reshaped)
    return Layout(x, dense_address(x.shape))


def whole_of(x: Tensor) -> Tensor | None:
    """The tensor that has just the elements of `x`, in the same order."""
    root, address = layout_of(x)
    return root if root is x or (address == dense_address(x.shape) and x.size == root.size) else None


def runs(shape: Sequence[Dim], steps: Sequence[Dim]) -> list[tuple[Dim, Dim]]:
    """The sizes and steps of axes, with neighbours joined where one step walks through both."""
    joined: list[tuple[Dim, Dim]] = []
    for size, step in zip(shape, steps, strict=False):
        if size == 1:
            continue
        if joined and joined[-1][1] == size * step:
            size *= joined.pop()[0]
        joined.append((size, step))
    return joined


def restride(old: Shape, address: Affine, new: Shape) -> Affine | None:
    """The address of the same elements under another shape, if it is affine."""
    joined = runs(old, address)
    steps: list[Dim] = []
    for position, (size, step) in enumerate(joined, 1):
        start, stop = len(steps), len(new) if position == len(joined) else len(steps)
        while position < len(joined) and dims.product(new[start:stop]) != size:
            if (stop := stop + 1) > len(new):
                return None
        steps += [step * inner for inner in dense_address(new[start:stop])[:-1]]
    return (*steps, *[0] * (len(new) - len(steps)), address[-1])
