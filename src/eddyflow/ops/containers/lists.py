"""TensorList ops. A list is a value: each op that changes one gives a new list."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Declared, Dim, Tensor, dims, lists
from eddyflow.ir.types import Partial
from eddyflow.ops.containers import items, maps
from eddyflow.ops.containers.items import merge_shapes, partial_shape, scalar
from eddyflow.ops.registry import op


@op("EmptyTensorList")
def empty_list(element_shape: Tensor, max_num_elements: Tensor, *, element_dtype: DType) -> Tensor:
    """A list with no slots."""
    limit = scalar(max_num_elements, "max_num_elements")
    return lists.new(Declared(element_dtype.storage, partial_shape(element_shape), limit))


@op("TensorListReserve")
def reserve(element_shape: Tensor, num_elements: Tensor, *, element_dtype: DType) -> Tensor:
    """A list of unset slots."""
    size = scalar(num_elements, "num_elements")
    ir.check(size >= 0, "a list cannot have {} items", size)
    return lists.new(Declared(element_dtype.storage, partial_shape(element_shape)), size)


@op("TensorListFromTensor")
def from_tensor(tensor: Tensor, element_shape: Tensor) -> Tensor:
    """The list of a tensor's rows."""
    shape = partial_shape(element_shape)
    merge_shapes(shape, tensor.shape[1:])
    return lists.from_rows(Declared(tensor.dtype, shape), tensor)


@op("TensorListLength")
def length(input_handle: Tensor) -> Tensor:
    """The number of slots."""
    return ir.from_dims(lists.length(input_handle), dtypes.int32)


@op("TensorListElementShape")
def element_shape(input_handle: Tensor, *, shape_type: DType) -> Tensor:
    """The shape that the items were declared to have, with -1 for what is unknown."""
    shape = lists.declared(input_handle).shape
    return ir.from_dims(-1 if shape is None else [-1 if dim is None else dim for dim in shape], shape_type)


@op("TensorListPushBack")
def push_back(input_handle: Tensor, tensor: Tensor) -> Tensor:
    """The list with one more item at its end."""
    return items.push(input_handle, items.admit(input_handle, tensor))


@op("TensorListPopBack")
def pop_back(input_handle: Tensor, element_shape: Tensor, *, element_dtype: DType) -> tuple[Tensor, Tensor]:
    """The list without its last item, and that item."""
    items.check_dtype(input_handle, element_dtype)
    last = lists.length(input_handle) - 1
    ir.check(last >= 0, "cannot pop from an empty list")
    item = items.read(input_handle, last, element_dtype, partial_shape(element_shape))
    return lists.resize(input_handle, last), item


@op("TensorListGetItem")
def get_item(input_handle: Tensor, index: Tensor, element_shape: Tensor, *, element_dtype: DType) -> Tensor:
    """The item of one slot, or zeros if it is unset."""
    items.check_dtype(input_handle, element_dtype)
    return items.read(input_handle, scalar(index, "the index"), element_dtype, partial_shape(element_shape))


@op("TensorListSetItem")
def set_item(input_handle: Tensor, index: Tensor, item: Tensor, *, resize_if_index_out_of_bounds: bool) -> Tensor:
    """The list with one slot set."""
    at = scalar(index, "the index")
    if resize_if_index_out_of_bounds:
        input_handle = lists.resize(input_handle, dims.maximum(lists.length(input_handle), at + 1))
    return lists.set_item(input_handle, at, items.admit(input_handle, item))


@op("TensorListResize")
def resize(input_handle: Tensor, size: Tensor) -> Tensor:
    """The list cut short, or with unset slots added."""
    return lists.resize(input_handle, scalar(size, "the size"))


@op("TensorListStack")
def stack(input_handle: Tensor, element_shape: Tensor, *, element_dtype: DType, num_elements: int = -1) -> Tensor:
    """The items as the rows of one tensor."""
    items.check_dtype(input_handle, element_dtype)
    size = lists.length(input_handle)
    if num_elements != -1:
        size = ir.same_dim(num_elements, size, "expected a list of {} items, but got {}", num_elements, size)
    shape = items.item_shape(input_handle, partial_shape(element_shape))
    rows = lists.to_rows(input_handle, element_dtype, shape)
    return ir.assume_shape(rows, (size, *rows.shape[1:]))


@op("TensorListGather")
def gather(input_handle: Tensor, indices: Tensor, element_shape: Tensor, *, element_dtype: DType) -> Tensor:
    """The items at `indices` as the rows of one tensor."""
    return stack(
        items.pick(input_handle, ir.reshape(indices, [indices.size])), element_shape, element_dtype=element_dtype
    )


@op("TensorListScatterIntoExistingList")
def scatter_into(input_handle: Tensor, tensor: Tensor, indices: Tensor) -> Tensor:
    """The list with the rows of `tensor` at `indices`. It grows to hold them."""
    count = items.check_indices(indices, tensor)
    items.check_dtype(input_handle, tensor.dtype)
    grown = lists.resize(input_handle, dims.maximum(lists.length(input_handle), items.extent(indices)))
    if (unstacked := items.unstack_into(grown, indices, tensor)) is not None:
        return unstacked
    return items.for_each(count, grown, lambda k, x: lists.set_item(x, indices[k].item(), tensor[k]))


@op("TensorListScatter", "TensorListScatterV2")
def scatter(tensor: Tensor, indices: Tensor, element_shape: Tensor, num_elements: Tensor | None = None) -> Tensor:
    """A new list with the rows of `tensor` at `indices`. With -1 elements it is just long enough."""
    size = -1 if num_elements is None else scalar(num_elements, "num_elements")
    items.check_indices(indices, tensor)
    needed = items.extent(indices)
    ir.check(dims.equal(size, -1) | (needed <= size), "the indices need a list of {} items, not {}", needed, size)
    empty = lists.new(Declared(tensor.dtype, partial_shape(element_shape)), dims.maximum(size, 0))
    return scatter_into(empty, tensor, indices)


@op("TensorListSplit")
def split(tensor: Tensor, element_shape: Tensor, lengths: Tensor) -> Tensor:
    """The list of consecutive pieces of `tensor` that have `lengths` rows."""
    shape = partial_shape(element_shape)
    merge_shapes(shape, (None, *tensor.shape[1:]))
    return items.split(tensor, lengths, Declared(tensor.dtype, shape))


@op("TensorListConcat")
def concat(input_handle: Tensor, *, element_dtype: DType, element_shape: PartialShape) -> tuple[Tensor, Tensor]:
    """The items joined along their first axis, and the length of each."""
    return _concat(input_handle, element_dtype, element_shape, None)


@op("TensorListConcatV2")
def concat_v2(
    input_handle: Tensor, element_shape: Tensor, leading_dims: Tensor, *, element_dtype: DType
) -> tuple[Tensor, Tensor]:
    """The items joined along their first axis, and the length of each. `leading_dims` has those of unset slots."""
    return _concat(input_handle, element_dtype, partial_shape(element_shape), leading_dims)


def _concat(x: Tensor, dtype: DType, hint: Partial | None, leading_dims: Tensor | None) -> tuple[Tensor, Tensor]:
    items.check_dtype(x, dtype)
    shape = lists.declared(x).shape
    ir.check(shape != () and hint != (), "cannot concatenate scalars; stack them instead")
    row = items.row_shape(x, merge_shapes(shape and shape[1:], hint and hint[1:]))
    first = next((each[0] for each in (hint, shape) if each and each[0] is not None), None)

    def zeros(index: Dim) -> Tensor:
        if first is None and leading_dims is not None and leading_dims.size != 0:
            return ir.zeros((leading_dims[index].item(), *row), dtype)
        return ir.zeros((items.item_shape(x)[0] if first is None else first, *row), dtype)

    return items.concat(lists.length(x), lambda k: items.read_or(x, k, lambda: zeros(k)), row, dtype)


@op("TensorListConcatLists")
def concat_lists(input_a: Tensor, input_b: Tensor, *, element_dtype: DType) -> Tensor:
    """Each list of `input_a` followed by the items of its match in `input_b`."""

    def joined(a: Tensor, b: Tensor) -> Tensor:
        for each in (a, b):
            items.check_dtype(each, element_dtype)
        shapes = [lists.declared(each).shape for each in (a, b)]
        ir.check(shapes[0] == shapes[1], "the lists must have one element shape, but have {} and {}", *shapes)
        start = lists.length(a)
        return items.for_each(
            lists.length(b),
            lists.resize(a, start + lists.length(b)),
            lambda k, x: items.when(lists.is_set(b, k), x, lambda: lists.set_item(x, start + k, lists.get_item(b, k))),
        )

    return _each_variant(joined, input_a, input_b)


@op("TensorListPushBackBatch")
def push_back_batch(input_handles: Tensor, tensor: Tensor) -> Tensor:
    """Each list of a vector with its row of `tensor` pushed."""
    items.check_indices(input_handles, tensor)
    return _each_variant(push_back, input_handles, tensor)


def _each_variant(function: Callable[..., Tensor], variants: Tensor, *others: Tensor) -> Tensor:
    """Apply a function of one list to each of a tensor of them, with the matching parts of `others`."""
    for other in others:
        ir.same_shape(variants.shape, other.shape[: variants.rank], "tensors of lists")
    if not variants.rank:
        return function(variants, *others)
    ir.require_eager("lists are held in a tensor")
    result = np.empty_like(variants.numpy())
    for at in np.ndindex(result.shape):
        result[at] = function(variants[at], *(other[at] for other in others)).numpy()[()]
    return ir.constant(result, dtypes.variant)


def add_lists(a: Tensor, b: Tensor) -> Tensor:
    """The sum of two lists, optionals or maps. An unset slot counts as zeros."""
    if a.rank:
        return _each_variant(add_lists, a, b)
    if maps.is_map(a):
        return maps.combine(a, b, add_items)
    size = lists.length(a)
    ir.check(dims.equal(size, lists.length(b)), "cannot add lists of {} and {} items", size, lists.length(b))
    merge_shapes(lists.declared(a).shape, lists.declared(b).shape)
    if lists.item_type(b) is None:
        return a
    # The gradient of one read is a list with one item, and adding it must not cost the list's length.
    if lists.sole_item(a) and not lists.sole_item(b):
        a, b = b, a
    if sole := lists.sole_item(b):
        return accumulate(a, *sole)
    return items.for_each(
        size, a, lambda k, x: items.when(lists.is_set(b, k), x, lambda: accumulate(x, k, lists.get_item(b, k)))
    )


def accumulate(x: Tensor, index: Dim, item: Tensor) -> Tensor:
    """The list with `item` added to one slot."""
    total = items.when(lists.is_set(x, index), item, lambda: add_items(lists.get_item(x, index), item))
    return lists.set_item(x, index, total)


def add_items(a: Tensor, b: Tensor) -> Tensor:
    """The sum of two items of one shape."""
    if a.dtype is dtypes.variant:
        return add_lists(a, b)
    shape = ir.same_shape(b.shape, a.shape, "added items")
    return ir.assume_shape(a, shape) + ir.assume_shape(b, shape)


def zeros_like_list(x: Tensor) -> Tensor:
    """A list or an optional with zeros in place of each item, or an empty map."""
    if x.rank:
        return _each_variant(zeros_like_list, x)
    if maps.is_map(x):
        return maps.empty_map()
    item = lists.item_type(x)
    if item is None:
        return x
    if x.content and not item.content and None not in item.shape:
        return lists.emptied(x)  # an unset slot reads as zeros

    def cleared(index: Dim, result: Tensor) -> Tensor:
        old = lists.get_item(x, index)
        zeros = zeros_like_list(old) if old.dtype is dtypes.variant else ir.zeros(old.shape, old.dtype)
        return lists.set_item(result, index, zeros)

    empty = lists.new(lists.declared(x), lists.length(x))
    return items.for_each(lists.length(x), empty, lambda k, y: items.when(lists.is_set(x, k), y, lambda: cleared(k, y)))
