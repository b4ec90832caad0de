"""Gradients of ops that rearrange, join, cut and pad."""

from __future__ import annotations

from functools import partial
from typing import Any

from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter
from eddyflow.gradients.registry import ForwardOp, Gradients, rule

_TRANSPOSES = {
    "SpaceToDepth": "DepthToSpace",
    "SpaceToBatch": "BatchToSpace",
    "SpaceToBatchND": "BatchToSpaceND",
    "MirrorPad": "MirrorPadGrad",
    "Diag": "DiagPart",
    "Reverse": "Reverse",
    "ReverseV2": "ReverseV2",
    "ReverseSequence": "ReverseSequence",
    "MatrixBandPart": "MatrixBandPart",
}
_TRANSPOSES |= {second: first for first, second in _TRANSPOSES.items()}


@rule(" ".join(_TRANSPOSES))
def transposed(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """A linear op whose transpose is an op with the same parameters."""
    return [ops.like(op, _TRANSPOSES[op.type], g, *op.inputs[1:])]


@rule("Reshape ExpandDims Squeeze")
def reshape(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.Reshape(g, ops.shape(op.inputs[0]))]


@rule("Transpose ConjugateTranspose")
def transpose(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    order = ops.ints(op.inputs[1])
    return [ops.apply(op.type, g, ops.InvertPermutation(ops.FloorMod(order, ops.Maximum(ops.Size(order), 1))))]


@rule("Roll")
def roll(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.Roll(g, -ops.ints(op.inputs[1]), op.inputs[2])]


@rule("Fill")
def fill(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, ops.total(g)]


@rule("BroadcastTo")
def broadcast_to(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [ops.unbroadcast(g, op.inputs[0], [op.outputs[0].shape])]


@rule("Tile")
def tile(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, multiples = op.inputs
    interleaved = ops.Reshape(ops.Pack([ops.ints(multiples), ops.shape(x)], axis=1), [-1])
    return [ops.Sum(ops.Reshape(g, interleaved), ops.Range(0, 2 * ops.rank(x), 2))]


@rule("Pack ParallelConcat")
def pack(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    if op.type == "ParallelConcat":
        return ops.Split(0, g, num_split=len(op.inputs))
    return ops.Unpack(g, num=len(op.inputs), axis=op.attrs["axis"])


@rule("Unpack")
def unpack(ops: Emitter, op: ForwardOp, *parts: Operand | None) -> Gradients:
    return [ops.Pack(list(map(ops.or_zeros, parts, op.outputs)), axis=op.attrs["axis"])]


@rule("Concat ConcatV2")
def concat(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    *parts, axis = op.inputs if op.type == "ConcatV2" else (*op.inputs[1:], op.inputs[0])
    axis = ops.ints(axis)
    pieces = ops.SplitV(g, ops.vector([ops.dim(part, axis) for part in parts]), axis, num_split=len(parts))
    return pieces if op.type == "ConcatV2" else [None, *pieces]


@rule("Split SplitV")
def split(ops: Emitter, op: ForwardOp, *parts: Operand | None) -> Gradients:
    pieces = list(map(ops.or_zeros, parts, op.outputs))
    axis = op.inputs[0 if op.type == "Split" else 2]
    whole = ops.ConcatV2(pieces, axis) if len(pieces) > 1 else pieces[0]
    return [None, whole] if op.type == "Split" else [whole]


@rule("Slice")
def slice_(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    before = ops.ints(op.inputs[1])
    after = ops.Sub(ops.Sub(ops.shape(op.inputs[0]), ops.shape(op.outputs[0])), before)
    return [ops.Pad(g, ops.Pack([before, after], axis=1))]


@rule("Pad PadV2")
def pad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    before = ops.GatherV2(ops.ints(op.inputs[1]), 0, 1)
    inner = ops.Slice(g, before, ops.shape(op.inputs[0]))
    return [inner, None, lambda: ops.total(g) - ops.total(inner)]


@rule("StridedSlice")
def strided_slice(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    x, *bounds = op.inputs
    return [ops.like(op, "StridedSliceGrad", ops.shape(x), *map(ops.ints, bounds), g)]


@rule("StridedSliceGrad")
def strided_slice_grad(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [None, None, None, None, ops.like(op, "StridedSlice", g, *op.inputs[1:4])]


@rule("TensorStridedSliceUpdate")
def strided_slice_update(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    _, *bounds, value = op.inputs
    window = ops.like(op, "StridedSlice", g, *bounds)
    rest = partial(ops.like, op, op.type, g, *bounds, ops.ZerosLike(window))
    return [rest, None, None, None, lambda: ops.unbroadcast(window, value, [window.shape])]


def _diagonals(op: ForwardOp, position: int) -> tuple[Any, dict[str, str]]:
    """Which diagonals any version of an op means, and how the latest version must align them to match."""
    k = op.inputs[position] if len(op.inputs) > position else 0
    return k, {"align": op.attrs["align"] if op.type.endswith("V3") else "LEFT_LEFT"}


@rule("MatrixDiag MatrixDiagV2 MatrixDiagV3")
def matrix_diag(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    k, align = _diagonals(op, 1)
    part = ops.MatrixDiagPartV3(g, k, 0, **align)
    return [part, None, None, None, lambda: ops.total(g) - ops.total(part)]


@rule("MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3")
def matrix_diag_part(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    k, align = _diagonals(op, 1)
    whole = ops.MatrixSetDiagV3(ops.zeros_like(op.inputs[0]), g, k, **align)
    return [whole, None, lambda: ops.total(g) - ops.total(whole)]


@rule("MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3")
def matrix_set_diag(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    k, align = _diagonals(op, 2)
    return [
        lambda: ops.MatrixSetDiagV3(g, ops.zeros_like(op.inputs[1]), k, **align),
        lambda: ops.MatrixDiagPartV3(g, k, 0, **align),
    ]
