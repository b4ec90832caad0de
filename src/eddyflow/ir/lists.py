"""Lists: values that hold tensors of any shape, or other lists, in slots that may be unset.

Every change gives a new list. Compiled code makes it in place where the old list is not used again.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.ir import dims
from eddyflow.ir.assembly import assume_shape, zeros
from eddyflow.ir.checks import check, same_shape, valid_shape
from eddyflow.ir.dims import Dim, Shape, Uncompilable
from eddyflow.ir.movement import affine, narrow, reshape, unchecked_view
from eddyflow.ir.program import Tensor
from eddyflow.ir.shapes import carries, from_dims
from eddyflow.ir.tracing import active, constant, current, handle
from eddyflow.ir.types import Declared, ListType, Partial, Type, common_values, join

UNSET = "item {} of the list has not been set"
RAGGED = "cannot stack the list: item {} does not have shape {}"


@dataclass(frozen=True, slots=True)
class Items:
    """A list that exists now."""

    declared: Declared
    slots: tuple[Tensor | None, ...]


def _state(x: Tensor) -> Any:
    """The list's `ListType` while tracing, otherwise its `Items`."""
    if x.content and x.content.arms:
        raise Uncompilable("an optional whose type depends on the path taken is used as a list")
    if x.content:
        return x.content
    if x.dtype is not dtypes.variant or x.rank or x.array is None or not isinstance(x.array[()], Items):
        raise errors.InvalidArgumentError(f"expected a list, but got {x.dtype} of shape {list(x.shape)}")
    if active():
        raise Uncompilable("a list comes from outside the run")
    return x.array[()]


def _holding(declared: Declared, slots: tuple[Tensor | None, ...]) -> Tensor:
    return handle(Items(declared, slots), dtypes.variant)


def _emit(op: str, operands: list[Tensor], content: ListType, **attrs: Any) -> Tensor:
    return current().emit(op, operands, [Type(dtypes.variant, (), content)], pure=False, **attrs)[0]


def _with(content: ListType, item: Tensor) -> ListType:
    """The type of a list after `item` is put in it. The shapes that a loop saves for its gradient stay known."""
    known = carries(item.dtype, item.shape) and (item.array is not None or item.elements is not None)
    values: Partial | None = tuple(item.dims()) if known else None
    values = common_values(content.values, values) if content.item else values
    return replace(content, item=join(content.item, item.type), values=values)


def _check_index(x: Tensor, index: Dim) -> None:
    size = length(x)
    check((index >= 0) & (index < size), "index {} is out of range for a list of {} items", index, size)


def is_list(x: Tensor) -> bool:
    """Whether a tensor is one list."""
    return x.content is not None or (x.array is not None and not x.rank and isinstance(x.array[()], Items))


def new(declared: Declared, size: Dim = 0) -> Tensor:
    """A list of `size` unset slots."""
    [size] = valid_shape([size])
    if not active():
        return _holding(declared, (None,) * size)
    return _emit("list_new", [], ListType(declared, None, size, full=size == 0))


def emptied(x: Tensor) -> Tensor:
    """While tracing, a list as long as `x` with no slot set, which keeps the `item_type` of `x`."""
    return _emit("list_new", [], replace(_state(x), full=False))


def sole_item(x: Tensor) -> tuple[Dim, Tensor] | None:
    """While tracing, the index and the item of a list that is known to have just one slot set."""
    made = x.made_by("list_set")
    return (made.attrs["index"], made.operands[1]) if made and made.operands[0].made_by("list_new") else None


def declared(x: Tensor) -> Declared:
    """What the list was declared to hold."""
    return _state(x).declared


def item_type(x: Tensor) -> Type | None:
    """While tracing, a type that covers the set slots. Otherwise that of the first. None if no slot is set."""
    state = _state(x)
    return state.item if x.content else next((slot.type for slot in state.slots if slot is not None), None)


def length(x: Tensor) -> Dim:
    """The number of slots. It costs nothing."""
    return cast("Dim", x.content.length) if x.content else len(_state(x).slots)


def resize(x: Tensor, size: Dim) -> Tensor:
    """Drop the last slots, or add unset ones."""
    [size] = valid_shape([size])
    state = _state(x)
    if not x.content:
        return _holding(state.declared, state.slots[:size] + (None,) * (size - len(state.slots)))
    shrinks = dims.bounds(size - state.length)[1] <= 0
    return (
        x
        if size == state.length
        else _emit("list_resize", [x], replace(state, length=size, full=state.full and shrinks))
    )


def push(x: Tensor, item: Tensor) -> Tensor:
    """Add an item at the end."""
    state = _state(x)
    if not x.content:
        return _holding(state.declared, (*state.slots, item))
    content = replace(_with(state, item), length=state.length + 1)
    return _emit("list_set", [x, item], content, index=state.length)


def set_item(x: Tensor, index: Dim, item: Tensor) -> Tensor:
    """Set one slot. The index is checked."""
    _check_index(x, index)
    state = _state(x)
    if not x.content:
        return _holding(state.declared, (*state.slots[:index], item, *state.slots[index + 1 :]))
    return _emit("list_set", [x, item], _with(state, item), index=index)


def is_set(x: Tensor, index: Dim) -> Dim:
    """The condition that a slot is set. The index is checked."""
    _check_index(x, index)
    state = _state(x)
    if not x.content:
        return state.slots[index] is not None
    if state.full or state.item is None:
        return state.item is not None
    if (rows := source_rows(x)) is not None:
        return index < rows.shape[0]
    return current().emit("list_has", [x], [Type(dtypes.bool, ())], index=index)[0].item()


def get_item(x: Tensor, index: Dim) -> Tensor:
    """The item of a slot. The index is checked, and so is that the slot is set."""
    check(is_set(x, index), UNSET, index)
    state = _state(x)
    if not x.content:
        return state.slots[index]
    if (rows := source_rows(x)) is not None:
        rank = rows.rank - 1
        return unchecked_view(
            rows, rows.shape[1:], (affine(rank, {}, index), *(affine(rank, {k: 1}) for k in range(rank)))
        )
    [item] = current().emit("list_get", [x], [state.item], index=index)
    if not carries(item.dtype, item.shape) or all(value is None for value in state.values or ()):
        return item
    flat = reshape(item, [item.size])
    values = [flat[position].item() if value is None else value for position, value in enumerate(state.values)]
    return from_dims(np.array(values, object).reshape(item.shape), item.dtype)


def choice(arm: int, item: Tensor) -> Tensor:
    """While tracing, a list with only slot `arm` set. It may meet another arm's list, whatever that holds."""
    content = ListType(Declared(), None, arm + 1, full=False, arms=(*[None] * arm, item.type))
    return _emit("list_set", [_emit("list_new", [], content), item], content, index=arm)


def has_arm(x: Tensor, arm: int) -> Dim:
    """The condition that a `choice` is of this arm."""
    return dims.equal(length(x), arm + 1)


def get_arm(x: Tensor, arm: int) -> Tensor:
    """The item of a `choice`, which is checked to be of this arm."""
    check(has_arm(x, arm), "the optional does not hold a value of the expected type")
    type_ = x.content and x.content.arms[arm]
    assert type_
    return current().emit("list_get", [x], [type_], index=arm)[0]


def source_rows(x: Tensor) -> Tensor | None:
    """While tracing, the tensor whose rows are the list's items, if it has at most been resized since."""
    resized = x.made_by("list_resize")
    made = (resized.operands[0] if resized else x).made_by("list_from_rows")
    return made.operands[0] if made else None


def from_rows(declared: Declared, x: Tensor) -> Tensor:
    """The list of the slices of `x` along its first axis. Reading it unchanged reads `x` itself."""
    check(x.rank > 0, "cannot make a list of the rows of a scalar")
    if not active():
        return _holding(declared, tuple(constant(x.numpy()[k, ...], x.dtype) for k in range(x.shape[0])))
    return _emit("list_from_rows", [x], ListType(declared, Type(x.dtype, x.shape[1:]), x.shape[0], full=True))


def to_rows(x: Tensor, dtype: DType, item_shape: Shape) -> Tensor:
    """The items stacked, with zeros for unset slots. Each must have `item_shape`."""
    state, shape = _state(x), valid_shape([length(x), *item_shape])
    if (item := item_type(x)) is None:
        return zeros(shape, dtype)
    check(item.dtype is dtype.storage, "expected a list of {}, but got one of {}", dtype, item.dtype)
    if not x.content:
        result = np.array(zeros(shape, dtype).numpy())
        for index, slot in enumerate(state.slots):
            if slot is not None:
                check(slot.shape == shape[1:], RAGGED, index, item_shape)
                result[index, ...] = slot.numpy()
        return constant(result, dtype)
    if item.content or len(item.shape) != len(item_shape):
        raise Uncompilable("a list of lists, or of items of another rank, is stacked")
    if (rows := source_rows(x)) is not None and state.full:
        rows = narrow(rows, 0, 0, shape[0])
        return assume_shape(rows, same_shape(rows.shape, shape, "the list's items and the stack"))
    return current().emit("list_to_rows", [x, zeros((), dtype)], [Type(item.dtype, shape)])[0]
