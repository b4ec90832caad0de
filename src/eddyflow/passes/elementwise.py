"""Moving elementwise work across views, to where there is less of it or where it fuses."""

from __future__ import annotations

from typing import cast

from eddyflow import ir
from eddyflow.ir import Instruction, Shape, Tensor
from eddyflow.ir.movement import identity_indices, stretch, unchecked_view
from eddyflow.ir.tracing import primitive
from eddyflow.passes.fusion import CORES
from eddyflow.passes.layout import layout_of, restride, whole_of
from eddyflow.passes.rewriting import Walk


def _remade(made: Instruction, operands: list[Tensor], shape: Shape) -> Tensor:
    return primitive("map", operands, made.results[0].dtype, shape, **made.attrs)


def compute_before_broadcast(walk: Walk, made: Instruction) -> Tensor | None:
    """A function of operands that all repeat along an axis is computed once along it."""
    if made.op != "map" or not made.results[0].rank:
        return None
    views, shape = [x.made_by("view") for x in made.operands if x.rank], made.results[0].shape
    if not all(views):
        return None
    rows = [row for view in views if view for row in view.attrs["indices"]]
    small = tuple(
        ir.dims.minimum(size, 1) if all(row[axis] == 0 for row in rows) else size for axis, size in enumerate(shape)
    )
    if all(len(view.attrs["indices"]) == 0 for view in views if view):
        sources = [x.producer.operands[0] if x.rank and x.producer else x for x in made.operands]
        return stretch(_remade(made, sources, ()), shape)
    if small == shape:
        return None
    operands = [
        unchecked_view(x.producer.operands[0], small, x.producer.attrs["indices"]) if x.rank and x.producer else x
        for x in made.operands
    ]
    steps = tuple(
        ir.affine(len(shape), {axis: int(a == b)}) for axis, (a, b) in enumerate(zip(small, shape, strict=True))
    )
    return unchecked_view(_remade(made, operands, small), shape, steps)


def _reshaped(x: Tensor, shape: Shape) -> Tensor:
    if not x.rank:
        return x
    root = whole_of(x)
    return ir.reshape(x if root is None else root, shape)


def _uncropped(x: Tensor) -> Tensor | None:
    """The tensor of which `x` is the first corner."""
    view = x.made_by("view")
    same_axes = view and view.operands[0].rank == x.rank and view.attrs["indices"] == identity_indices(x.shape)
    return view.operands[0] if view and same_axes else None


def _widened(x: Tensor, shape: Shape) -> Tensor | None:
    """`x` repeated to a larger shape, if it repeats along the axes that grow."""
    if not x.rank:
        return x
    view = x.made_by("view")
    grown = [axis for axis, size in enumerate(shape) if size != x.shape[axis]]
    if view is None or any(row[axis] != 0 for row in view.attrs["indices"] for axis in grown):
        return None
    return unchecked_view(view.operands[0], shape, view.attrs["indices"])


class EpilogueFinder:
    """A function of a reshaped product or reduction is computed before the reshape, so that it fuses into it.

    It is also computed before the crop that takes away what whole tiles add to an image.
    """

    def __init__(self) -> None:
        self._near_core: set[Tensor] = set()
        self._tiled: set[Tensor] = set()

    def _is_near_core(self, x: Tensor) -> bool:
        return x in self._near_core or (x.producer is not None and x.producer.op in CORES)

    def __call__(self, walk: Walk, made: Instruction) -> Tensor | None:
        if made.op == "mix":
            self._tiled.add(made.results[0])
        if made.op != "map" or not made.results[0].rank:
            return None
        result = made.results[0]
        for cropped in made.operands:
            whole = _uncropped(cropped) if layout_of(cropped).root in self._tiled else None
            if whole is not None:
                wide = [whole if x is cropped else _widened(x, whole.shape) for x in made.operands]
                if None not in wide and (moved := self._move(walk, made, cast("list[Tensor]", wide))) is not None:
                    return ir.assume_shape(moved, result.shape)
        return self._move(walk, made, made.operands)

    def _move(self, walk: Walk, made: Instruction, operands: list[Tensor]) -> Tensor | None:
        roots = [root for x in operands if x.rank and (root := whole_of(x)) is not None]
        roots = [root for root in roots if root.block is walk.trace.open_blocks[-1] and self._is_near_core(root)]
        if not roots:
            return None
        core, old = max(roots, key=lambda root: root.serial), next((x.shape for x in operands if x.rank), ())
        if core.shape == made.results[0].shape:
            self._near_core.add(made.results[0])
            return None
        if any(x.rank and restride(old, layout_of(x).address, core.shape) is None for x in operands):
            return None
        moved = _remade(made, [_reshaped(x, core.shape) for x in operands], core.shape)
        self._near_core.add(moved)
        if core in self._tiled:
            self._tiled.add(moved)
        return ir.reshape(moved, old)


def follow_layout(walk: Walk, made: Instruction) -> Tensor | None:
    """A function of tensors that are all transposed alike is computed in their order in memory.

    This is also what keeps a channels-first network channels-last from one convolution to the next.
    """
    if made.op != "map" or made.results[0].rank < 2:
        return None
    shape = made.results[0].shape
    long = [axis for axis, size in enumerate(shape) if size != 1]
    addresses = [layout_of(x).address for x in made.operands if x.rank]
    full = [address for address in addresses if all(address[axis] != 0 for axis in long)]
    orders = {tuple(sorted(long, key=lambda axis: -abs(_typical(address[axis])))) for address in full}
    if len(orders) != 1 or (order := [*orders.pop()]) == long:
        return None
    order[:0] = [axis for axis in range(len(shape)) if axis not in long]
    operands = [ir.transpose(x, order) if x.rank else x for x in made.operands]
    moved = _remade(made, operands, tuple(shape[axis] for axis in order))
    return ir.transpose(moved, [order.index(axis) for axis in range(len(shape))])


def _typical(dim: ir.Dim) -> int:
    return int(ir.dims.substitute(dim, lambda atom: min(atom.high, 10)))
