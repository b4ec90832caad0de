"""Elementwise kernels that read across their rows. Square blocks are turned in registers, so no access is strided."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow.codegen import elements
from eddyflow.codegen.code import Value
from eddyflow.codegen.elements import Lanes
from eddyflow.codegen.expressions import Axis, Expression, Point, Space, advance
from eddyflow.codegen.loops import sweep
from eddyflow.ir import dims

_SHORTEST = 4


def crossing_axis(space: Space, axes: Sequence[Axis]) -> Axis | None:
    """The axis along which memory is adjacent for a load that is strided along the last."""
    long = (axis for axis in axes[:-1] if min(dims.bounds(each.size)[1] for each in (axis, axes[-1])) >= _SHORTEST)
    return next((axis for axis in long if _turned(space, axis, axes[-1])), None) if space.widest <= 8 else None


def _turned(space: Space, across: Axis, along: Axis) -> list[Expression]:
    direct = (load for load in space.loads if not load.operands)
    return [load for load in direct if across.steps[load.access] == 1 and dims.bounds(along.steps[load.access])[1] > 1]


def write_turned(space: Space, axes: Sequence[Axis], across: Axis, target: Expression, value: Expression) -> None:
    machine, code, along = space.machine, space.machine.code, axes[-1]
    side, loads = machine.target.lanes(space.widest), _turned(space, across, along)
    for axis in axes:  # two more accesses, which count the row and the column
        counters = [int(axis is across), int(axis is along)]
        axis.steps, axis.strides = [*axis.steps, *counters], [*axis.strides, *counters]
    count = dims.ceil_div(across.size, side)
    blocks = Axis(
        count, [step * side for step in across.steps], machine.integer(count), [step * side for step in across.strides]
    )
    outer = [blocks if axis is across else axis for axis in axes[:-1]]
    for position, lanes in sweep(machine, [*space.origin(), 0, 0], outer, along, (side, side), space.cost * side):
        rows = side if across.size % side == 0 else code.smaller(across.count - position[-2], side)
        within = Lanes(side, None if rows is side else code.steps(side, "i32") < code.value(rows).to("trunc", "i32"))
        last = side if lanes.mask is None else along.count - position[-1] - 1
        tiles = []
        for load in loads:
            assert load.value is not None
            starts = (
                code.smaller(k, last) * along.strides[load.access] + position[load.access] for k in range(lanes.count)
            )
            columns = [elements.load(load.value, start, load.dtype, 1, within) for start in starts]
            tiles.append(tile := code.local(f"[{side * lanes.count} x {elements.stored_as(load.dtype)}]", 64))
            for k, part in enumerate(_interleaved(columns)):
                elements.store(tile, k * side, load.dtype, part, 1, Lanes(side))
        for row in code.range(0, rows):
            point = Point(machine, advance(position, across, row), along, lanes)
            for load, tile in zip(loads, tiles, strict=True):
                point.known[load] = elements.load(tile, row * lanes.count, load.dtype, 1, Lanes(lanes.count))
            point.store(target, value)


def _interleaved(vectors: list[Value]) -> list[Value]:
    """The first lane of each vector, then the second of each, and so on, by rounds of perfect shuffles."""
    half, lanes = len(vectors) // 2, vectors[0].lanes
    zipped = [lane + other for lane in range(lanes) for other in (0, lanes)]
    for _ in range(half.bit_length()):
        vectors = [
            vectors[k].pick(part, vectors[k + half]) for k in range(half) for part in (zipped[:lanes], zipped[lanes:])
        ]
    return vectors
