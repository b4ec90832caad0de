"""What lists, arrays and stacks share: the shapes of items, and reading and writing many of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Shape, Tensor, dims, lists
from eddyflow.ir.types import Partial


def scalar(x: Tensor, what: str) -> Dim:
    """The value of an integer that must be a scalar."""
    ir.check(x.rank == 0, "{} must be a scalar, but has shape {}", what, x.shape)
    return x.item()


def partial_shape(shape: Tensor) -> Partial | None:
    """The shape that a tensor spells, with -1 for an unknown dimension or, as a scalar, an unknown rank."""
    given = shape.dims()
    valid = dims.equal(given[0], -1) if shape.rank == 0 else shape.rank == 1 and dims.every(d >= -1 for d in given)
    ir.check(valid, "an element shape must be -1 or a vector of dimensions, but got {}", shape)
    return tuple(None if dim == -1 else dim for dim in given) if shape.rank else None


def merge_shapes(a: Partial | None, b: Partial | None) -> Partial | None:
    """All that two descriptions of one shape tell. A run-time dimension may turn out to be -1, for unknown."""
    if a is None or b is None or a == b:
        return b if a is None else a
    message = "the element shapes {} and {} are incompatible"
    ir.check(len(a) == len(b), message, a, b)

    def merged(x: Dim | None, y: Dim | None) -> Dim | None:
        if x is None or y is None:
            return y if x is None else x
        ir.check(dims.equal(x, y) | (x < 0) | (y < 0), message, a, b)
        return y if isinstance(y, int) else dims.select(x < 0, y, x)

    return tuple(map(merged, a, b))


def is_defined(shape: Partial | None) -> Dim:
    """The condition that a shape has no unknown part."""
    return shape is not None and dims.every(dim is not None and dim >= 0 for dim in shape)


def _defined(shape: Partial | None) -> Shape:
    ir.check(is_defined(shape), "no item is set, and the element shape {} is not fully defined", shape)
    return tuple(dim for dim in shape or () if dim is not None)


def check_dtype(x: Tensor, dtype: DType) -> None:
    """Check that a list was declared to hold `dtype`."""
    held = lists.declared(x).dtype
    ir.check(held is None or held is dtype.storage, "expected items of {}, but got {}", held, dtype)


def admit(x: Tensor, item: Tensor) -> Tensor:
    """`item`, checked against what the list `x` was declared to hold."""
    check_dtype(x, item.dtype)
    return ir.assume_shape(item, _defined(merge_shapes(lists.declared(x).shape, item.shape)))


def push(x: Tensor, item: Tensor) -> Tensor:
    """The list with one more item, if its declared limit allows."""
    limit = lists.declared(x).limit
    if limit is None:
        raise ir.Uncompilable("the most items that a list may hold depends on the path taken")
    ir.check((limit < 0) | (lists.length(x) < limit), "cannot push an item: the limit of {} is reached", limit)
    return lists.push(x, item)


def item_shape(x: Tensor, hint: Partial | None = None) -> Shape:
    """The one shape of a list's items: from its declaration and `hint`, or else from an item that is set."""
    shape = merge_shapes(lists.declared(x).shape, hint)
    item = lists.item_type(x)
    if item is None or dims.bounds(is_defined(shape))[0]:
        return _defined(shape)
    if None not in item.shape:
        ir.check(is_defined(shape) | (lists.length(x) > 0), "the list is empty, and its element shape is not defined")
        return _defined(merge_shapes(shape, item.shape))

    def from_first_item() -> list[Tensor]:
        [first] = ir.while_loop(
            lambda k: dims.negate(lists.is_set(x, k.item())), lambda k: [k + 1], [ir.constant(0, dtypes.int64)]
        )
        return [ir.from_dims(lists.get_item(x, first.item()).shape)]

    [found] = ir.cond(is_defined(shape), lambda: [ir.from_dims(_defined(shape))], from_first_item)
    return ir.valid_shape(_defined(merge_shapes(shape, tuple(found.dims()))))


def read_or(x: Tensor, index: Dim, otherwise: Callable[[], Tensor]) -> Tensor:
    """The item of a slot, or `otherwise()` if it is unset."""
    return ir.cond(lists.is_set(x, index), lambda: [lists.get_item(x, index)], lambda: [otherwise()])[0]


def read(x: Tensor, index: Dim, dtype: DType, hint: Partial | None = None) -> Tensor:
    """The item of a slot, or zeros if it is unset. In a list of lists that is an empty one."""

    def zeros() -> Tensor:
        if dtype is not dtypes.variant:
            return ir.zeros(item_shape(x, hint), dtype)
        item = lists.item_type(x)
        return lists.new(item.content.declared if item and item.content else ir.Declared())

    return read_or(x, index, zeros)


def for_each(count: Dim, x: Tensor, change: Callable[[Dim, Tensor], Tensor]) -> Tensor:
    """`x` after `x = change(index, x)` for each index below `count`."""
    if not ir.tracing.active() or count == 1:
        for index in range(count):
            x = change(index, x)
        return x
    return ir.repeat(count, lambda index, x: [change(index, x)], [x])[0]


def do_each(count: Dim, action: Callable[[Dim], None]) -> None:
    """Call `action(index)`, which changes cells, for each index below `count`."""

    def body(index: Dim) -> list[Tensor]:
        action(index)
        return []

    ir.repeat(count, body, [])


def when(condition: Dim, x: Tensor, change: Callable[[], Tensor]) -> Tensor:
    """`change()` if the condition holds, otherwise `x`."""
    if not isinstance(condition, ir.Sym):
        return change() if condition else x
    return ir.cond(condition, lambda: [change()], lambda: [x])[0]


def check_indices(indices: Tensor, rows: Tensor | None = None) -> Dim:
    """Check that `indices` is a vector, with one for each of `rows`. Returns how many there are."""
    ir.check(indices.rank == 1, "the indices must be a vector, but have shape {}", indices.shape)
    if rows is None:
        return indices.shape[0]
    ir.check(rows.rank > 0, "cannot scatter the rows of a scalar")
    return ir.same_dim(rows.shape[0], indices.shape[0], "got {} rows for {} indices", rows.shape[0], indices.shape[0])


def extent(indices: Tensor) -> Dim:
    """The length of the shortest list that has a slot for each index."""
    if ir.is_iota(indices):
        return indices.shape[0]
    return dims.maximum(ir.reduce("max", indices).item() + 1, 0)


def pick(x: Tensor, indices: Tensor) -> Tensor:
    """The list of the slots at `indices`."""
    count = check_indices(indices)
    if ir.is_iota(indices):
        ir.check(count <= lists.length(x), "cannot take {} items from a list of {}", count, lists.length(x))
        return lists.resize(x, count)

    def take(position: Dim, picked: Tensor) -> Tensor:
        at = indices[position].item()
        return when(lists.is_set(x, at), picked, lambda: lists.set_item(picked, position, lists.get_item(x, at)))

    return for_each(count, lists.new(lists.declared(x), count), take)


def unstack_into(x: Tensor, indices: Tensor, rows: Tensor) -> Tensor | None:
    """`x` with `rows` as its first items and no copy made, if it has no item yet and `indices` count from 0."""
    if not ir.is_iota(indices) or lists.item_type(x) is not None:
        return None
    declared, size = lists.declared(x), lists.length(x)
    check_dtype(x, rows.dtype)
    merge_shapes(declared.shape, rows.shape[1:])
    ir.check(rows.shape[0] <= size, "cannot put {} items in a list of {}", rows.shape[0], size)
    return lists.resize(lists.from_rows(declared, rows), size)


def split(x: Tensor, lengths: Tensor, declared: ir.Declared) -> Tensor:
    """The list of consecutive pieces of `x` that have `lengths` rows."""
    ir.check(x.rank > 0 and lengths.rank == 1, "cannot split shape {} by lengths of shape {}", x.shape, lengths.shape)
    total = ir.reduce("add", lengths).item()
    ir.check(dims.equal(total, x.shape[0]), "the lengths add up to {}, but there are {} rows", total, x.shape[0])
    starts = ir.scan("add", lengths, 0) - lengths
    return for_each(
        lengths.shape[0],
        lists.new(declared),
        lambda k, pieces: lists.push(pieces, ir.narrow(x, 0, starts[k].item(), lengths[k].item())),
    )


def concat(count: Dim, piece: Callable[[Dim], Tensor], row: Sequence[Dim], dtype: DType) -> tuple[Tensor, Tensor]:
    """`count` pieces joined along their first axis, and the length of each. Their rows have shape `row`."""

    def checked(index: Dim) -> Tensor:
        item = piece(index)
        ir.check(item.rank > 0, "cannot concatenate scalars; stack them instead")
        ir.same_shape(item.shape[1:], row, "the rows of concatenated items")
        return ir.assume_shape(item, (item.shape[0], *row))

    if not ir.tracing.active():
        pieces = [checked(index) for index in range(count)]
        return ir.concat([ir.zeros((0, *row), dtype), *pieces], 0), ir.from_dims([each.shape[0] for each in pieces])
    lengths = for_each(count, ir.zeros([count], dtypes.int64), lambda k, out: ir.assign(out, k, checked(k).shape[0]))
    starts = ir.scan("add", lengths, 0) - lengths
    joined = ir.zeros((ir.reduce("add", lengths).item(), *row), dtype)
    corner = [0] * len(row)
    return for_each(count, joined, lambda k, out: ir.update(out, checked(k), [starts[k].item(), *corner])), lengths


def row_shape(x: Tensor, hint: Partial | None) -> Shape:
    """The shape that a list's items have in common after their first axis."""
    if hint is not None and dims.bounds(is_defined(hint))[0]:
        return _defined(hint)
    item = lists.item_type(x)
    if item is None:
        return _defined(hint)
    if not item.shape:
        raise errors.InvalidArgumentError("cannot concatenate scalars; stack them instead")
    return _defined(merge_shapes(hint, item.shape[1:])) if None not in item.shape[1:] else item_shape(x)[1:]
