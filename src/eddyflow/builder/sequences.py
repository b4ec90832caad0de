"""Loops over the rows of tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from eddyflow import errors
from eddyflow.builder import nests
from eddyflow.builder.control import Block, add_while, build_body, next_values
from eddyflow.builder.facts import merge_shapes
from eddyflow.builder.functions import FunctionBuilder
from eddyflow.builder.nodes import build, convert
from eddyflow.builder.operands import Output
from eddyflow.builder.scope import Scope
from eddyflow.graph import PartialShape


def map_fn(scope: Scope, function: Block, elems: Any) -> Any:
    """The results of `function` on each row, stacked."""
    return _over_rows(scope, "map", lambda inner, _, row: (None, function(inner, row)), elems, None, reverse=False)


def scan(scope: Scope, function: Block, elems: Any, initializer: Any, reverse: bool) -> Any:
    """Every state that `state = function(state, row)` passes through, stacked."""
    initial = nests.pack(initializer, [convert(scope, value) for value in nests.flatten(initializer)])

    def step(inner: Scope, state: Any, row: Any) -> tuple[Any, Any]:
        state = nests.pack(initial, next_values(inner, initial, nests.flatten(initial), function(inner, state, row)))
        return state, state

    return _over_rows(scope, "scan", step, elems, initial, reverse)


def _over_rows(scope: Scope, stem: str, step: Block, elems: Any, state: Any, reverse: bool) -> Any:
    """Stack the second result of `step(scope, state, row)`; the first is the next state."""
    scope = scope.with_sub_scope(stem)
    tensors = [convert(scope, value) for value in nests.flatten(elems)]
    if not tensors or any(x.shape == () for x in tensors):
        raise errors.InvalidArgumentError(f"expected tensors that have rows, but got {tensors}")
    lengths = [x.shape[:1] if x.shape else (None,) for x in tensors]
    [length] = reduce(merge_shapes, lengths, None) or [None]
    collected: Any = None
    if scope.is_eager and length:
        rows = []
        for k in range(length)[:: -1 if reverse else 1]:
            state, collected = step(scope, state, nests.pack(elems, [x[k] for x in tensors]))
            rows.append(nests.flatten(collected))
        columns = zip(*rows[:: -1 if reverse else 1], strict=True)
        return nests.pack(collected, [build(scope, "Pack", [column]).output() for column in columns])

    count = convert(scope, length) if length is not None else build(scope, "Shape", [tensors[0]]).output()[0]
    lists = [build(scope, "TensorListFromTensor", [x, _item_shape(x.shape and x.shape[1:])]).output() for x in tensors]
    initial = [convert(scope, 0), *nests.flatten(state)]
    position: Any = None

    def iterate(inner: Scope, done: Output, *values: Output) -> list[Output]:
        nonlocal collected, position
        position = count - 1 - done if reverse else done
        row = [_row(inner, *pair, position) for pair in zip(tensors, lists, strict=True)]
        after, collected = step(inner, nests.pack(state, values), nests.pack(elems, row))
        return [done + 1, *nests.flatten(after)]

    body, results = build_body(scope, stem, [value.fact.varying() for value in initial], iterate)
    items = [body.result(value) for value in nests.flatten(collected)]
    for item in items:
        attrs = {"element_dtype": item.dtype}
        initial.append(build(scope, "TensorListReserve", [_item_shape(item.shape), count], attrs).output())
        with body.activated():
            handle = body.add_argument(initial[-1].fact)
            results.append(build(body.scope, "TensorListSetItem", [handle, position, item]).output())
    cond = FunctionBuilder(scope, f"{stem}_cond", [argument.fact for argument in body.arguments])
    with cond.activated():
        holds = cond.arguments[0] < count
    filled = add_while(scope, cond, holds, body, results, initial).outputs[len(initial) - len(items) :]
    return nests.pack(collected, [_stack(scope, *pair, length) for pair in zip(filled, items, strict=False)])


def _item_shape(shape: PartialShape) -> int | Sequence[int]:
    """A shape as the list ops take it."""
    return -1 if shape is None else [-1 if dim is None else dim for dim in shape]


def _row(scope: Scope, x: Output, rows: Output, position: Output) -> Output:
    inputs = [rows, position, _item_shape(x.shape and x.shape[1:])]
    return build(scope, "TensorListGetItem", inputs, {"element_dtype": x.dtype}).output()


def _stack(scope: Scope, handle: Output, item: Output, length: int | None) -> Output:
    attrs = {"element_dtype": item.dtype, "num_elements": -1 if length is None else length}
    return build(scope, "TensorListStack", [handle, _item_shape(item.shape)], attrs).output()
