"""Kernels whose core is a matrix product: one template of rows by vectors, followed by the epilogue.

The left operand is any view of memory, which is how a convolution runs without copying its windows.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from eddyflow.codegen import elements
from eddyflow.codegen.code import Index, Value
from eddyflow.codegen.elements import Lanes
from eddyflow.codegen.expressions import Expression, Point, Position, Space, advance, locate
from eddyflow.codegen.loops import PARALLEL_WORK, nest, strips, tasks
from eddyflow.ir import Dim, Instruction, Tensor, dims
from eddyflow.passes.layout import layout_of
from eddyflow.passes.products import tallest_tile

_ROW_BLOCK_BYTES = 192 * 1024  # of the left operand, which stays in the second-level cache while panels pass
_NEAR_ROW_BLOCK_BYTES = 16 * 1024
_STREAMED_BYTES = 256 * 1024  # a right operand larger than this is fetched ahead
_FEWEST_TASKS = 16
_ROWS_THAT_HIDE_LOADS = 6
_DEEPEST_WITH_UNROLLED_EPILOGUE, _DEAREST_UNROLLED_EPILOGUE = 160, 14
_PRODUCTS_PER_UNIT_OF_WORK = 4


class _Product:
    def __init__(self, space: Space, made: Instruction) -> None:
        self.machine, self.code = space.machine, space.machine.code
        machine, (a, b), attrs = space.machine, made.operands, made.attrs
        batch, first_depth = attrs["batch"], a.rank - attrs["depth"]
        self.dtype, self.width, self.packed = a.dtype, attrs["width"], attrs["packed"]
        self.lanes = min(machine.target.lanes(a.dtype.size), self.width)
        self.vectors = self.width // self.lanes
        self.batches, self.rows = dims.product(a.shape[:batch]), dims.product(a.shape[batch:first_depth])
        self.depth, self.columns = dims.product(a.shape[first_depth:]), space.shape[-1]

        left, self.a = self._operand(a)
        self.a_start, self.a_batch, self.a_rows = (
            left.origin(),
            left.axes(range(batch)),
            left.axes(range(batch, first_depth)),
        )
        self.a_depth = left.axes(range(first_depth, a.rank))
        right, self.b = self._operand(b)
        self.b_start, self.b_batch = right.origin(), right.axes(range(batch))
        address = right.accesses[0]
        self.b_step, self.column_step = machine.integer(address[-3]), machine.integer(address[-2])
        self.panel_step = machine.integer(address[-4] if self.packed else address[-2] * self.width)
        self.height = tallest_tile(self.rows, self.vectors, machine.target)
        # The first tiles of a task share out the fetching of the next panel, by so many vectors for each step.
        streamed = self.packed and dims.bounds(b.size * b.dtype.size)[1] > _STREAMED_BYTES
        self.fetches = streamed * -(-self.vectors // -(-dims.bounds(self.rows)[1] // self.height))
        self.row_count, self.column_count = machine.integer(self.rows), machine.integer(self.columns)
        self.depth_count = machine.integer(self.depth)

    def _operand(self, x: Tensor) -> tuple[Space, Value]:
        space, (root, address) = Space(self.machine, x.shape), layout_of(x)
        space.access(address)
        return space, self.machine.pointer(root)

    def block_rows(self, panels: Dim) -> int:
        """How many rows make one task."""
        height, depth = self.height, self.depth if isinstance(self.depth, int) else 256
        # Where the panels stay in the cache, few rows at a time write the result nearly in order.
        room = _ROW_BLOCK_BYTES if self.fetches or not self.packed else _NEAR_ROW_BLOCK_BYTES
        tiles = max(room // (depth * self.dtype.size * height), 1)
        if not isinstance(self.rows, int):
            return min(tiles, 16) * height
        needed = -(-self.rows // height)
        others = max(dims.bounds(panels * self.batches)[0], 1)
        blocks = max(round(needed / tiles), min(-(-_FEWEST_TASKS // others), needed), 1)
        return -(-needed // blocks) * height

    def heights(self, left: Index) -> Iterator[int]:
        """Write a tile for each height that `left` remaining rows can call for."""
        height = self.height
        if type(left) is int:
            options = [min(left, height)]
        elif isinstance(self.rows, int):
            options = (
                [height, self.rows % height] if self.rows > height and self.rows % height else [min(height, self.rows)]
            )
        else:
            options = sorted({height, -(-height // 2), 1}, reverse=True)
        yield from self._choose(left, options)

    def _choose(self, left: Index, options: list[int]) -> Iterator[int]:
        if len(options) == 1:
            yield options[0]
            return
        for taller in self.code.either(self.code.compare("sgt", left, options[1])):
            yield from options[:1] if taller else self._choose(left, options[1:])

    def tile(self, a: Position, row: Index, height: int, b: Index, columns: Index, ahead: Index) -> list[list[Value]]:
        """The sums of `height` rows times one panel, in registers."""
        code, dtype, element = self.code, self.dtype, elements.held_as(self.dtype)
        rows = [
            row + r if isinstance(self.rows, int) else code.smaller(row + r, self.row_count - 1) for r in range(height)
        ]
        starts = [self.a.at(locate(a, self.a_rows, each)[0], element) for each in rows]
        sums = [[code.cell(element, self.lanes, 0.0) for _ in range(self.vectors)] for _ in rows]
        masks = [
            self.lanes_within(self.lanes if self.packed else columns - v * self.lanes) for v in range(self.vectors)
        ]
        panel, fetched = (
            code.cell("ptr", initial=self.b.at(b, element)),
            code.cell("ptr", initial=self.b.at(ahead, element)),
        )
        for (k,) in nest(code, [0], self.a_depth):
            step = self.column_step
            right = [elements.load(panel.get(), v * self.lanes * step, dtype, step, n) for v, n in enumerate(masks)]
            for start, row_sums in zip(starts, sums, strict=True):
                left = code.spread(elements.load(start, k, dtype), self.lanes)
                for cell, vector in zip(row_sums, right, strict=True):
                    cell.set(code.intrinsic("fmuladd", left, vector, cell.get()))
            panel.set(panel.get().at(self.b_step, element))
            for _ in range(self.fetches * (height > 2)):
                code.external("llvm.prefetch.p0", "void", fetched.get(), *(code.value(n, "i32") for n in (0, 2, 1)))
                fetched.set(fetched.get().at(self.lanes, element))
        return [[cell.get() for cell in row_sums] for row_sums in sums]

    def lanes_within(self, left: Index) -> Lanes:
        if type(left) is int and left >= self.lanes:
            return Lanes(self.lanes)
        return Lanes(self.lanes, self.code.steps(self.lanes, "i32") < self.code.value(left).to("trunc", "i32"))


def write_product(space: Space, made: Instruction, target: Expression, value: Expression) -> None:
    """Store `value`, an epilogue over the result of a `gemm`."""
    machine, code, product = space.machine, space.machine.code, _Product(space, made)
    width, dtype, rank = product.width, product.dtype, len(space.shape)
    height = product.height
    panels = dims.ceil_div(product.columns, width)
    block = product.block_rows(panels)
    blocks = dims.ceil_div(product.rows, block)
    panel_count, block_count = machine.integer(panels), machine.integer(blocks)
    start, row_axes, across = space.origin(), space.axes(range(rank - 1)), space.axes([rank - 1])
    column_axis = across[0] if across else None
    # With few rows the time goes in loading the panels, which each core then keeps in its own cache.
    effort = dims.maximum(product.rows, _ROWS_THAT_HIDE_LOADS) if product.packed else product.rows
    work = product.batches * effort * product.columns * (product.depth // _PRODUCTS_PER_UNIT_OF_WORK + space.cost)
    # An epilogue written out for the whole tile is long to compile, so it must be short and matter beside the product.
    in_registers = (
        dims.is_static([product.rows, *(column_axis.steps if column_axis else ())])
        and dims.bounds(product.depth)[1] <= _DEEPEST_WITH_UNROLLED_EPILOGUE
        and space.cost <= _DEAREST_UNROLLED_EPILOGUE
        and machine.target.lanes(space.widest) >= product.lanes
        and dims.bounds(work)[1] >= PARALLEL_WORK
    )

    def moved(position: Position, index: Index) -> Position:
        return advance(position, column_axis, index) if column_axis else position

    def finish(rows: list[Position], columns: Index, sums: list[list[Value]]) -> None:
        for v in range(product.vectors):
            lanes = product.lanes_within(columns - v * product.lanes)
            points = [Point(machine, moved(row, v * product.lanes), column_axis, lanes) for row in rows]
            for point, row_sums in zip(points, sums, strict=True):
                point.core = row_sums[v]
                point.value(value)  # before any store, so that the rows share their loads
            for point in points:
                point.store(target, value)

    for task in tasks(machine, product.batches * blocks * panels, work):
        panel = 0 if panels == 1 else task % panel_count
        first_row = 0 if blocks == 1 else task // panel_count % block_count * block
        batch = 0 if product.batches == 1 else task // panel_count // block_count
        a = locate(product.a_start, product.a_batch, batch)
        b = locate(product.b_start, product.b_batch, batch)[0] + panel * product.panel_step
        whole = isinstance(product.columns, int) and product.columns % width == 0
        columns = width if whole else code.smaller(product.column_count - panel * width, width)
        out = code.local(f"[{height * width} x {elements.held_as(dtype)}]", 64)
        corner = moved(start, panel * width)
        for row in code.range(first_row, code.smaller(first_row + block, product.row_count), height):
            left, first = product.row_count - row, batch * product.row_count + row
            share = code.smaller((row - first_row) // height * product.fetches, product.vectors - product.fetches)
            ahead = b + product.panel_step + share * product.lanes * product.depth_count
            for tall in product.heights(left):
                sums = product.tile(a, row, tall, b, columns, ahead)
                if in_registers:
                    finish([locate(corner, row_axes, first + r) for r in range(tall)], columns, sums)
                    continue
                for r, v in itertools.product(range(tall), range(product.vectors)):
                    out.at(r * width + v * product.lanes, elements.held_as(dtype)).store(sums[r][v])
            for line in () if in_registers else code.range(0, code.smaller(left, height)):
                position = locate(corner, row_axes, first + line)
                for index, lanes in strips(code, columns, min(machine.target.lanes(space.widest), product.lanes)):
                    point = Point(machine, moved(position, index), column_axis, lanes)
                    point.core = elements.load(out, line * width + index, dtype, 1, Lanes(lanes.count))
                    point.store(target, value)
