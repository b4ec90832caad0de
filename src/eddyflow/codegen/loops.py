"""Loop nests: their vector strips, and their division among threads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from eddyflow.codegen import abi
from eddyflow.codegen.code import Code, Function, Index, Value
from eddyflow.codegen.elements import Lanes
from eddyflow.codegen.expressions import Axis, Position, advance, locate
from eddyflow.codegen.machine import Machine
from eddyflow.ir import Dim, dims

PARALLEL_WORK = 100_000
"""Below this many simple operations on elements, waking another core costs more than it saves."""
_INLINE_WORK = 4096
_BLOCK = 1024
_ENOUGH_TASKS = 32


def strips(code: Code, size: Index, narrow: int, wide: int = 0) -> Iterator[tuple[Index, Lanes]]:
    """Cover `size` elements with vectors of `wide` lanes, and what is left with `narrow` ones."""
    wide = wide or narrow
    whole = size if wide == 1 else size & -wide
    for index in code.range(0, whole, wide):
        yield index, Lanes(wide)
    if wide == 1:
        return
    if type(size) is int and type(whole) is int and 0 < size - whole < narrow:
        narrow = 1 << (size - whole - 1).bit_length()
    for index in code.range(whole, size, narrow):
        exact = type(size) is int and size % narrow == 0
        left = None if exact else code.value(code.smaller(size - index, narrow)).to("trunc", "i32")
        yield index, Lanes(narrow, None if left is None else code.steps(narrow, "i32") < left)


def nest(code: Code, position: Position, axes: Sequence[Axis], unroll: int = 1) -> Iterator[Position]:
    """Visit every point of some axes."""
    if not axes:
        yield position
        return
    for index in code.range(0, axes[0].count, unroll=unroll):
        yield from nest(code, advance(position, axes[0], index), axes[1:], unroll)


def tasks(machine: Machine, count: Dim, work: Dim, serial: bool = False) -> Iterator[Index]:
    """Visit each index below `count` inside a function of its own, on several threads if `work` is worth it."""
    code, total = machine.code, machine.integer(count)
    machine.charge(work)
    if serial or count == 1 or dims.bounds(work)[1] < PARALLEL_WORK:
        with code.nested() as function:
            yield from code.range(0, total)
        hot = machine.loops and dims.bounds(work)[1] <= _INLINE_WORK
        code.call(code.define(function, attributes="alwaysinline" if hot else "noinline"), "void", *function.captured)
        return
    with code.nested("ptr", "i64", "i64") as function:
        yield from code.range(function.parameters[1], function.parameters[2])
    _dispatch(machine, function, total, machine.integer(work))


def _dispatch(machine: Machine, function: Function, count: Index, work: Index) -> None:
    """Call `function(arguments, begin, end)`, with the values that it captured stored in `arguments`."""
    code, captured = machine.code, function.captured
    layout = f"{{{', '.join(value.type for value in captured)}}}"
    arguments, prologue = code.local(layout), []
    for position, value in enumerate(captured):
        code.emit(f"getelementptr {layout}, {arguments}, i32 0, i32 {position}", "ptr").store(value)
        field = code.fresh("ptr")
        prologue.append(f"{field.text} = getelementptr {layout}, {function.parameters[0]}, i32 0, i32 {position}")
        prologue.append(f"{value.text} = load {value.type}, {field}")
    function.lines[:0], function.captured = prologue, []
    machine.interface.parallel = True
    code.helper(_share, "void", machine.workspace, Value(code, code.define(function), "ptr"), arguments, count, work)


def _share(workspace: Value, function: Value, arguments: Value, count: Value, work: Value) -> None:
    code, threads = workspace.code, workspace[abi.THREADS]
    for shared in code.either((threads > 1) & (work >= PARALLEL_WORK) & (count > 1)):
        if shared:
            pool = workspace.word(abi.POOL).load("ptr")
            code.call(pool.word(abi.POOL_DISPATCH).load("ptr").text, "void", pool, function, arguments, count, threads)
        else:
            code.call(function.text, "void", arguments, 0, count)


def sweep(
    machine: Machine,
    start: Position,
    outer: Sequence[Axis],
    vector: Axis | None,
    lanes: tuple[int, int],
    cost: Dim,
    serial: bool = False,
) -> Iterator[tuple[Position, Lanes]]:
    """Visit every point of `outer` and each strip of `vector`, narrow or wide, with `cost` the work at a point."""
    code = machine.code
    work = dims.product(axis.size for axis in outer) * (vector.size if vector else 1) * cost
    split, count = 0, 1
    parallel = not serial and dims.bounds(work)[1] >= PARALLEL_WORK
    while parallel and split < len(outer) and count < _ENOUGH_TASKS:
        count *= max(dims.bounds(outer[split].size)[0], 1)
        split += 1
    block = max(_BLOCK // max(dims.bounds(cost)[0] // 16, 1) // lanes[1], 1) * lanes[1]
    divided = parallel and vector and count < _ENOUGH_TASKS and dims.bounds(vector.size)[1] >= 2 * block
    blocks = dims.ceil_div(vector.size, block) if vector and divided else 1
    per_row = machine.integer(blocks)
    for task in tasks(machine, dims.product(axis.size for axis in outer[:split]) * blocks, work, serial):
        row = locate(start, outer[:split], task // per_row)
        for position in nest(code, row, outer[split:]):
            if vector is None:
                yield position, Lanes()
                continue
            first = task % per_row * block if divided else 0
            size = code.smaller(vector.count - first, block) if divided else vector.count
            for index, strip in strips(code, size, *lanes):
                yield advance(position, vector, index + first), strip
