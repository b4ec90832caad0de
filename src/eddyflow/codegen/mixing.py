"""Kernels whose core multiplies two short axes by one constant matrix, in registers: Winograd's transforms."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from eddyflow.codegen import elements
from eddyflow.codegen.code import Value
from eddyflow.codegen.elements import Lanes
from eddyflow.codegen.expressions import Expression, Point, Space, advance
from eddyflow.codegen.loops import sweep
from eddyflow.ir import Instruction


def _combined(weights: Sequence[float], values: Sequence[Value]) -> Value:
    (weight, total), *rest = sorted(
        ((w, x) for w, x in zip(weights, values, strict=True) if w), key=lambda term: term[0] != 1
    )
    total = total if weight == 1 else total * weight
    for weight, value in rest:
        total = total + value if weight == 1 else total - value if weight == -1 else value * weight + total
    return total


def write_mix(space: Space, made: Instruction, target: Expression, value: Expression) -> None:
    """Store `value`, an epilogue over the result of a `mix`."""
    machine, code, source = space.machine, space.machine.code, made.operands[0]
    matrix, mixed = made.attrs["matrix"], made.attrs["axes"]
    size, given = len(matrix), range(len(matrix[0]))
    term = space.element(source, space.identity)
    down, across = space.axes(mixed, join=False)
    *outer, vector = space.axes(axis for axis in range(source.rank) if axis not in mixed)
    width, cost = machine.target.lanes(space.widest), len(given) ** 2 * 6 + size**2 * space.cost
    for position, lanes in sweep(machine, space.origin(), outer, vector, (width, width), cost):
        half = []
        for i in given:
            row = [
                Point(machine, advance(advance(position, down, i), across, j), vector, lanes).value(term) for j in given
            ]
            half.append([_combined(weights, row) for weights in matrix])
        tile = code.local(f"[{size * size * lanes.count} x {elements.stored_as(source.dtype)}]", 64)
        for j, i in itertools.product(range(size), repeat=2):
            result = _combined(matrix[i], [row[j] for row in half])
            elements.store(tile, (i * size + j) * lanes.count, source.dtype, result, 1, Lanes(lanes.count))
        unroll = size if value.kind == "core" else 1
        for down_by in code.range(0, size, unroll=unroll):
            for across_by in code.range(0, size, unroll=unroll):
                point = Point(machine, advance(advance(position, down, down_by), across, across_by), vector, lanes)
                point.core = elements.load(
                    tile, (down_by * size + across_by) * lanes.count, source.dtype, 1, Lanes(lanes.count)
                )
                point.store(target, value)
