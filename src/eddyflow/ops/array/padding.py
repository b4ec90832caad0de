"""Padding with a value or a reflection."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.array.arguments import pairs, require_rank
from eddyflow.ops.registry import op


@op("Pad", "PadV2")
def pad(input: Tensor, paddings: Tensor, constant_values: Tensor | None = None) -> Tensor:
    """Surround with zeros, or with a given value."""
    if constant_values is not None:
        require_rank(constant_values, 0, "constant_values")
    return ir.pad(input, pairs(paddings, input.rank, "the paddings"), constant_values)


def _mirrored(size: Dim, before: Dim, after: Dim, mode: str) -> tuple[Dim, Dim]:
    """Where, in an axis of `size`, the stretches start that the two borders reflect."""
    edge = int(mode == "REFLECT")
    fits = dims.maximum(before, after) <= size - edge
    ir.check(fits, "paddings of {} and {} are too wide for a size of {} in {} mode", before, after, size, mode)
    return edge, size - edge - after


@op("MirrorPad")
def mirror_pad(input: Tensor, paddings: Tensor, *, mode: str) -> Tensor:
    """Surround with reflections, which repeat the edge in SYMMETRIC mode."""
    widths = pairs(paddings, input.rank, "the paddings")
    result = ir.pad(input, widths)
    for axis, (size, (before, after)) in enumerate(zip(input.shape, widths, strict=True)):
        first, last = _mirrored(size, before, after, mode)
        for source, target, width in ((first, 0, before), (last, before + size, after)):
            border = ir.flip(ir.narrow(result, axis, before + source, width), [axis])
            result = ir.update(result, border, [target if k == axis else 0 for k in range(input.rank)])
    return result


@op("MirrorPadGrad")
def mirror_pad_grad(input: Tensor, paddings: Tensor, *, mode: str) -> Tensor:
    """Fold the borders back onto the elements that they reflect."""
    for axis, (before, after) in enumerate(pairs(paddings, input.rank, "the paddings")):
        size = input.shape[axis] - before - after
        inner = ir.narrow(input, axis, before, size)
        first, last = _mirrored(size, before, after, mode)
        for target, source, width in ((first, 0, before), (last, before + size, after)):
            total = ir.narrow(inner, axis, target, width) + ir.flip(ir.narrow(input, axis, source, width), [axis])
            inner = ir.update(inner, total, [target if k == axis else 0 for k in range(input.rank)])
        input = inner
    return input
