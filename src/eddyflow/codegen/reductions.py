"""Kernels whose core is a reduction or a scan."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from eddyflow import dtypes
from eddyflow.codegen import arithmetic, elements
from eddyflow.codegen.code import Cell, Value
from eddyflow.codegen.elements import Lanes
from eddyflow.codegen.expressions import Axis, Expression, Point, Position, Space, advance
from eddyflow.codegen.loops import PARALLEL_WORK, nest, strips, sweep
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Instruction, dims, scalars
from eddyflow.ir.movement import affine

_LONGEST_FLOAT32_SUM = 256  # terms in one accumulator; more are added up in float64
_CHAINS = 4  # independent accumulators, which hide the latency of an addition
_UNROLLED_TERMS = 25
_WIDEST_WINDOW, _DEAREST_WINDOW = 7, 768


class Accumulator:
    """Running results, one for each number of lanes that terms come in."""

    def __init__(self, space: Space, function: str, dtype: DType, precise: bool, widths: Sequence[int]) -> None:
        self.code, self.function, self.dtype = space.machine.code, function, dtype
        self.held = dtypes.float64 if precise and function == "add" and dtype is dtypes.float32 else dtype
        self.start = elements.literal(self.code, scalars.identity(function, self.held), self.held)
        self.cells: dict[int, Cell] = {n: self.code.cell(self.start.element, n, self.start) for n in widths}
        self.used: set[int] = set()

    def _combine(self, a: Value, b: Value) -> Value:
        return arithmetic.apply(self.function, [a, b], self.held, self.held)

    def add(self, term: Value, lanes: Lanes, masked: bool = False) -> None:
        term = term if self.held is self.dtype else arithmetic.cast(term, self.dtype, self.held)
        cell = self.cells[lanes.count]
        combined = self._combine(cell.get(), term)
        cell.set(self.code.select(lanes.mask, combined, cell.get()) if masked and lanes.mask is not None else combined)
        self.used.add(lanes.count)

    def result(self, lanes: int) -> Value:
        """The result, with the lanes folded together until `lanes` are left."""
        width = max(self.used, default=lanes)
        total = self.cells[width].get()
        while width > lanes:
            width //= 2
            total = self._combine(total.pick(range(width)), total.pick(range(width, 2 * width)))
            if width in self.used:
                total = self._combine(total, self.cells[width].get())
        return total if self.held is self.dtype else arithmetic.cast(total, self.held, self.dtype)


def write_reduction(space: Space, made: Instruction, target: Expression, value: Expression) -> None:
    """Store `value`, an epilogue over the result of a reduction."""
    machine, source, reduced = space.machine, made.operands[0], made.attrs["axes"]
    kept_rank, epilogue = len(space.shape), len(space.loads)
    order = [axis for axis in range(source.rank) if axis not in reduced] + list(reduced)
    space.shape += [source.shape[axis] for axis in reduced]
    space.accesses = [(*address[:-1], *[0] * len(reduced), address[-1]) for address in space.accesses]
    term = space.element(source, tuple(affine(source.rank, {order.index(k): 1}) for k in range(source.rank)))
    kept, inner = space.axes(range(kept_rank)), space.axes(range(kept_rank, source.rank))
    terms, narrow = dims.product(axis.size for axis in inner), machine.target.lanes(space.widest)
    vector = _vector_axis(kept[-1:] + inner, space.loads[epilogue:], narrow)
    function, start, code = made.attrs["function"], space.origin(), machine.code
    wide = narrow * (_CHAINS if space.cost < 24 and narrow > 1 else 1)

    def finish(position: Position, axis: Axis | None, lanes: Lanes, total: Accumulator) -> None:
        point = Point(machine, position, axis, lanes)
        point.core = total.result(lanes.count)
        point.store(target, value)

    if vector and len(kept) > 1 and vector is kept[-1] and _has_windows(kept, inner, terms * space.cost):
        for first, blocks, run in _runs(kept[-2], machine.target.registers // 4):
            corner, outer = advance(start, kept[-2], first), [*kept[:-2], blocks]
            for position, lanes in sweep(machine, corner, outer, vector, (narrow, narrow), terms * space.cost * run):
                totals = [Accumulator(space, function, source.dtype, False, [lanes.count]) for _ in range(run)]
                for row in nest(code, position, inner[:-1]):
                    for at in nest(code, row, inner[-1:], _WIDEST_WINDOW):
                        for k, total in enumerate(totals):
                            total.add(Point(machine, advance(at, kept[-2], k), vector, lanes).value(term), lanes)
                for k, total in enumerate(totals):
                    finish(advance(position, kept[-2], k), vector, lanes, total)
        return
    if vector is None or (kept and vector is kept[-1]):
        precise = dims.bounds(terms)[1] > _LONGEST_FLOAT32_SUM
        unroll = _UNROLLED_TERMS if dims.bounds(terms * space.cost)[1] <= 8 * _UNROLLED_TERMS else 1
        outer = kept if vector is None else kept[:-1]
        for position, lanes in sweep(machine, start, outer, vector, (narrow, wide), terms * space.cost):
            total = Accumulator(space, function, source.dtype, precise, [lanes.count])
            for at in nest(code, position, inner, unroll):
                total.add(Point(machine, at, vector, lanes).value(term), lanes)
            finish(position, vector, lanes, total)
        return
    wide = wide if dims.bounds(vector.size)[1] >= 2 * wide else narrow
    precise = dims.bounds(terms)[1] > _LONGEST_FLOAT32_SUM * min(wide, dims.bounds(vector.size)[1])
    for position, lanes in sweep(machine, start, kept, None, (1, 1), terms * space.cost):
        total = Accumulator(space, function, source.dtype, precise, [1 << k for k in range(wide.bit_length())])
        for at in nest(code, position, [axis for axis in inner if axis is not vector]):
            for index, strip in strips(code, vector.count, narrow, wide):
                total.add(Point(machine, advance(at, vector, index), vector, strip).value(term), strip, masked=True)
        finish(position, None, lanes, total)


def _has_windows(kept: Sequence[Axis], inner: Sequence[Axis], cost: Dim) -> bool:
    """Whether neighbouring results have short rows of terms, with loads in common that registers can keep."""
    along = kept[-2]
    if not inner or not dims.is_static([along.size, cost, *along.steps, *inner[-1].steps]):
        return False
    reach = [abs(int(step * inner[-1].size)) for step in inner[-1].steps]
    shared = any(abs(int(step)) < span for step, span in zip(along.steps, reach, strict=True))
    work = dims.bounds(dims.product(axis.size for axis in kept) * cost)[1]
    return shared and int(inner[-1].size) <= _WIDEST_WINDOW and int(cost) <= _DEAREST_WINDOW and work >= PARALLEL_WORK


def _runs(axis: Axis, longest: int) -> Iterator[tuple[int, Axis, int]]:
    """Cover an axis with runs. Yields where each part starts, the axis that counts its runs, and their length."""
    size = int(axis.size)
    run = next((n for n in range(longest, longest // 2, -1) if size % n == 0), longest)
    for first, count, length in ((0, size // run, run), (size - size % run, 1, size % run)):
        if count and length:
            steps = [int(step) * length for step in axis.steps]
            yield first, Axis(count, [*steps], count, steps), length


def _vector_axis(candidates: Sequence[Axis], loads: Sequence[Expression], lanes: int) -> Axis | None:
    """The axis along which vectors cost least for each element."""

    def cost(axis: Axis) -> float:
        filled = min(dims.bounds(axis.size)[1], lanes) or 1
        scattered = sum(not -1 <= dims.bounds(axis.steps[load.access])[1] <= 1 for load in loads)
        return (1 + len(loads)) / filled + scattered

    return min(candidates, key=cost, default=None)


def write_scan(space: Space, made: Instruction, target: Expression, value: Expression) -> None:
    """Store the running result at every point."""
    machine, source, axis = space.machine, made.operands[0], made.attrs["axis"]
    term = space.element(source, space.identity)
    before, along, after = (space.axes(part) for part in (range(axis), [axis], range(axis + 1, source.rank)))
    vector, narrow = after.pop() if after else None, machine.target.lanes(space.widest)
    cost = source.shape[axis] * space.cost * (1 if vector else narrow)
    for position, lanes in sweep(machine, space.origin(), before + after, vector, (narrow, narrow), cost):
        total = Accumulator(space, made.attrs["function"], source.dtype, False, [lanes.count])
        for at in nest(machine.code, position, along):
            point = Point(machine, at, vector, lanes)
            total.add(point.value(term), lanes)
            point.core = total.result(lanes.count)
            point.store(target, value)
