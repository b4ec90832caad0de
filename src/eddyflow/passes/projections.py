"""In a loop, the part of a matrix product that does not depend on the recurrence becomes one product for all steps."""

from __future__ import annotations

import functools
import operator

from eddyflow import ir
from eddyflow.ir import Dim, Instruction, Tensor, dims
from eddyflow.ir.movement import affine, unchecked_view
from eddyflow.passes.rewriting import LARGEST_PREPARED_PRODUCT, PREPARED, Walk

_ROWS_THAT_FILL_A_TILE = 32


def hoist_projections(walk: Walk, made: Instruction) -> Tensor | None:
    """`concat(xs[i], h) @ w` becomes `(xs @ w_x)[i] + h @ w_h`, whose first product is invariant."""
    if made.op != "contract" or not walk.loops or made.attrs != {"batch": 0, "depth": 1}:
        return None
    a, b = made.operands
    if not a.dtype.is_floating or walk.level(b) >= len(walk.loops) or not made.results[0].rank:
        return None
    if dims.bounds(dims.product(a.shape[:-1]))[0] >= _ROWS_THAT_FILL_A_TILE:
        return None
    joined = a.made_by("concat")
    pieces = joined.operands if joined and joined.attrs["axis"] == a.rank - 1 else [a]
    axes = [_stepping_axis(walk, piece, b) for piece in pieces]
    invariant = [walk.level(piece) < len(walk.loops) for piece in pieces]
    if all(invariant) or (axes.count(None) == len(pieces) and not any(invariant)):
        return None
    products = []
    start: Dim = 0
    for piece, axis in zip(pieces, axes, strict=True):
        weights = ir.narrow(b, 0, start, piece.shape[-1])
        products.append(ir.contract(piece, weights) if axis is None else _from_all_steps(piece, axis, weights))
        start += piece.shape[-1]
    return functools.reduce(operator.add, products)


def _stepping_axis(walk: Walk, piece: Tensor, weights: Tensor) -> int | None:
    """If `piece` is one slice of an invariant tensor, and the loop is likely to visit many, the axis of the slices."""
    view, depth = piece.made_by("view"), len(walk.loops)
    if view is None or walk.level(view.operands[0], piece.shape, [row[:-1] for row in view.attrs["indices"]]) >= depth:
        return None
    source, rows = view.operands[0], view.attrs["indices"]
    moving = [axis for axis, row in enumerate(rows) if walk.level(row[-1]) >= depth]
    if len(moving) != 1 or any(factor != 0 for factor in rows[moving[0]][:-1]):
        return None
    size = source.shape[moving[0]] * dims.product(piece.shape[:-1] + weights.shape[1:])
    is_table = walk.level(source, weights, size) == PREPARED and size <= LARGEST_PREPARED_PRODUCT
    return moving[0] if is_table or _counts(walk, rows[moving[0]][-1]) else None


def _counts(walk: Walk, index: Dim | Tensor) -> bool:
    """Whether an index follows the innermost loop's counters, and not its data."""
    if walk.level(index) < len(walk.loops):
        return True
    if not isinstance(index, Tensor):
        return all(
            walk.level(atom.args[0]) < len(walk.loops) or (atom.kind == "value" and _counts(walk, atom.args[0]))
            for atom in dims.leaves([index])
        )
    head, body = walk.loops[-1].blocks
    if index in head.parameters:
        return not body.fails and _is_increment(body.results[head.parameters.index(index)], index)
    step = index.made_by("map")
    linear = step is not None and step.attrs["function"] in ("add", "sub", "cast")
    return step is not None and linear and all(_counts(walk, operand) for operand in step.operands)


def _is_increment(following: Tensor, counter: Tensor) -> bool:
    step = following.made_by("map")
    if step is None or step.attrs["function"] not in ("add", "sub") or counter not in step.operands:
        return False
    return any(x.array is not None and abs(x.array.item()) == 1 for x in step.operands)


def _from_all_steps(piece: Tensor, axis: int, weights: Tensor) -> Tensor:
    assert piece.producer
    source, rows = piece.producer.operands[0], piece.producer.attrs["indices"]
    every = tuple(affine(piece.rank + 1, {0: 1}) if k == axis else (0, *row) for k, row in enumerate(rows))
    product = ir.contract(unchecked_view(source, (source.shape[axis], *piece.shape), every), weights)
    rank = product.rank - 1
    return unchecked_view(
        product, product.shape[1:], (affine(rank, {}, rows[axis][-1]), *(affine(rank, {k: 1}) for k in range(rank)))
    )
