"""Branches and loops. Without a trace they are Python's own; with one they become nested blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from eddyflow import dtypes
from eddyflow.ir import dims
from eddyflow.ir.cells import Cell, Stale, clock
from eddyflow.ir.dims import Dim, Uncompilable
from eddyflow.ir.elementwise import as_tensor
from eddyflow.ir.program import Block, Tensor
from eddyflow.ir.tracing import FOLD_LIMIT, Trace, Unreachable, active
from eddyflow.ir.types import Type, forget, join

Values = Sequence[Any]
"""Tensors. None stands for a value that a path does not have; other objects must be the same on all paths."""
Head = Callable[[list[Any]], tuple[Dim | Tensor, Values, Callable[[], Values]]]


def cond(predicate: Dim | Tensor, if_true: Callable[[], Values], if_false: Callable[[], Values]) -> list[Any]:
    """The values of one of two branches. Only the one that is taken can fail or change state."""
    test = as_tensor(predicate, dtypes.bool)
    trace = active()
    if trace is None or test.array is not None:
        return list(if_true() if test else if_false())

    before, start = trace.cells, next(clock)
    blocks, outcomes = [Block(), Block()], []
    for block, branch in zip(blocks, (if_true, if_false), strict=True):
        trace.cells = dict(before)
        with trace.inside(block), trace.deferring_errors():
            outcomes.append((block, list(branch()), trace.cells))
    trace.cells = dict(before)
    changed = [key for _, _, cells in outcomes for key, value in cells.items() if value is not before.get(key)]
    trace.cells.update({key: Stale() for key in changed if not isinstance(key, Cell)})
    carried = [key for key in dict.fromkeys(changed) if isinstance(key, Cell)]
    for block, values, cells in outcomes:
        with trace.inside(block):
            values += [cells[key] if key in cells else key.initial() if key.birth < start else None for key in carried]

    merged = _leave(trace, "if", [test], blocks, [(block, values) for block, values, _ in outcomes])
    if not outcomes:
        raise Unreachable
    count = len(merged) - len(carried)
    trace.cells.update(zip(carried, merged[count:], strict=True))
    return merged[:count]


def _same(a: Any, b: Any) -> bool:
    if not (isinstance(a, Tensor) and isinstance(b, Tensor)):
        return bool(a == b)
    if a is b or a.array is None or b.array is None:
        return a is b
    small = a.array.size <= FOLD_LIMIT and a.type == b.type
    return a.array is b.array or (small and a.array.tobytes() == b.array.tobytes())


def _type_of(value: Any) -> Type:
    if not isinstance(value, Tensor) or value.dtype is dtypes.resource:
        raise Uncompilable("which variable or resource is meant depends on the path taken")
    return value.type


def _in_scope(trace: Trace, value: Any) -> bool:
    return not isinstance(value, Tensor) or value.array is not None or any(value.block is b for b in trace.open_blocks)


def _leave(
    trace: Trace, op: str, operands: list[Tensor], blocks: list[Block], paths: list[tuple[Block, list[Any]]]
) -> list[Any]:
    """Emit a control instruction, and return the values of its paths as they are known outside it."""
    merged: list[Any] = []
    types: dict[int, Type] = {}
    for position, group in enumerate(zip(*(values for _, values in paths), strict=True)):
        present = [value for value in group if value is not None]
        merged.append(present[0] if present else None)
        if all(_same(value, merged[-1]) for value in present) and _in_scope(trace, merged[-1]):
            continue
        type_ = _type_of(present[0])
        for value in present[1:]:
            type_ = join(type_, _type_of(value)) or type_
        type_ = forget(type_, trace.sees)
        if len(present) < len(group):  # the other path has not checked that a size taken from data is valid
            type_ = forget(type_, lambda dim: dim.low >= 0 and all(a.kind != "value" for a in dims.leaves([dim])))
        types[position] = type_
        for (block, _), value in zip(paths, group, strict=True):
            with trace.inside(block):
                block.results.append(_placeholder(trace, type_) if value is None else trace.operand(value))
    results = trace.emit(op, operands, list(types.values()), pure=False)
    trace.open_blocks[-1].instructions[-1].blocks = blocks
    for position, result in zip(types, results, strict=True):
        merged[position] = result
    return merged


def _placeholder(trace: Trace, type_: Type) -> Tensor:
    """Stands for a value that this path does not have. It is safe to copy, and as a bool it is false."""
    if type_.content:
        content = type_.content
        empty = type(content)(content.declared, content.item, 0, content.full)
        return trace.emit("list_new", [], [Type(type_.dtype, (), empty)], pure=False)[0]
    if not type_.shape:
        return as_tensor(b"" if type_.dtype.is_object else 0, type_.dtype)
    shape = tuple(0 if dim is None else dim for dim in type_.shape)
    return trace.emit("blank", [], [Type(type_.dtype, shape)], pure=False)[0]


def loop(head: Head, initial: Values, name: str = "") -> list[Any]:
    """The general loop. `head(values)` gives whether to go on, the loop's results if not, and the body to run if so.

    Tracing starts from the hope that nothing changes, and widens what does until the types hold. So a value that
    the body passes through keeps its identity, and a dimension that it keeps stays known.
    """
    values = list(initial)
    trace = active()
    if trace is None:
        while True:
            more, results, body = head(values)
            if not more:
                return list(results)
            values = list(body())

    start, origin = next(clock), trace.origin
    entry: dict[Any, Any] = {**trace.cells, **dict(enumerate(values))}  # positions, cells and variables alike
    varying: dict[Any, Type] = {}
    while True:
        blocks = [Block(), Block()]
        after = None
        with trace.inside(blocks[0]):
            state = {**entry, **{key: trace.parameter(type_) for key, type_ in varying.items()}}
            trace.cells = {key: value for key, value in state.items() if not isinstance(key, int)}
            with trace.deferring_errors():
                more, results, body = head([state[position] for position in range(len(values))])
                test = as_tensor(more, dtypes.bool)
            at_exit = dict(trace.cells)
            ends_at_once = blocks[0].fails or (test.array is not None and not test)
            if not ends_at_once:
                with trace.inside(blocks[1]), trace.deferring_errors():
                    after = {**dict(enumerate(body())), **trace.cells}
        if ends_at_once:
            trace.cells = {key: value for key, value in entry.items() if not isinstance(key, int)}
            return list(head(values)[1])
        if after is None or not _widen(trace, entry, varying, state, after, start):
            break

    blocks[0].results = [trace.operand(test)]
    blocks[1].results = [trace.operand(after[key]) for key in varying] if after else []
    carried = [key for key in at_exit if isinstance(key, Cell)]
    trace.origin = origin
    exits = [*results, *(at_exit[key] for key in carried)]
    merged = _leave(trace, "loop", [entry[key] for key in varying], blocks, [(blocks[0], exits)])
    trace.open_blocks[-1].instructions[-1].attrs["name"] = name or (origin.path if origin else "")
    trace.cells = {**at_exit, **dict(zip(carried, merged[len(results) :], strict=True))}
    return merged[: len(results)]


def _widen(
    trace: Trace,
    entry: dict[Any, Any],
    varying: dict[Any, Type],
    state: dict[Any, Any],
    after: dict[Any, Any],
    start: int,
) -> bool:
    """Make the loop's assumptions cover what one trip did. Returns whether any had to change."""
    widened = False
    for key, value in after.items():
        if isinstance(key, str):
            if value is not state.get(key) and getattr(entry.get(key), "loop", None) != start:
                entry[key] = Stale(start)
                widened = True
            continue
        if key not in entry:
            if key.birth > start:
                continue
            entry[key] = key.initial()
        if key not in varying and _same(value, entry[key]) and key in state:
            continue
        old = varying.get(key)
        type_ = join(old or _type_of(entry[key]), _type_of(value))
        assert type_ is not None
        varying[key] = type_
        widened |= type_ != old
    return widened


def while_loop(condition: Callable[..., Dim | Tensor], body: Callable[..., Values], initial: Values) -> list[Any]:
    """Apply `body(*values)` while `condition(*values)` holds."""
    return loop(lambda values: (condition(*values), values, lambda: body(*values)), initial)


def repeat(count: Dim, body: Callable[..., Values], initial: Values) -> list[Any]:
    """Apply `body(index, *values)` for each index below `count`. The index is a dimension."""
    first = as_tensor(0, dtypes.int64)
    return while_loop(lambda k, *_: k.item() < count, lambda k, *xs: [k + 1, *body(k.item(), *xs)], [first, *initial])[
        1:
    ]
