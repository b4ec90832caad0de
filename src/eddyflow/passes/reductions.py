"""A long reduction with few results is done in two stages, so that threads can share the first."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Instruction, Tensor, dims
from eddyflow.passes.rewriting import PREPARED, Walk

_FEWEST_TERMS = 2**17
_MOST_RESULTS = 2048
_PARTS = (16, 12, 10, 8, 6, 4, 2)


def split_long_reduction(walk: Walk, made: Instruction) -> Tensor | None:
    if made.op != "reduce" or walk.level(source := made.operands[0]) == PREPARED:
        return None
    axes, function, result = made.attrs["axes"], made.attrs["function"], made.results[0]
    axis = next(axis for axis, size in enumerate((*source.shape, 0)) if size != 1)
    if (
        axis not in axes
        or not dims.is_static(source.shape)
        or source.size < _FEWEST_TERMS
        or result.size > _MOST_RESULTS
    ):
        return None
    parts = next((count for count in _PARTS if source.shape[axis] % count == 0), None)
    if parts is None:
        return None
    pieces = ir.reshape(source, (parts, source.shape[axis] // parts, *source.shape[axis + 1 :]))
    partial = ir.reduce(function, pieces, [each - axis + 1 for each in axes if each >= axis])
    return ir.reshape(ir.reduce(function, partial, [0]), result.shape)
