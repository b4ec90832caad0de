"""TensorArray ops, in all three versions. The flow only orders them, and is a constant."""

from __future__ import annotations

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Declared, Tensor, dims, lists
from eddyflow.ops.containers import items
from eddyflow.ops.containers.lineage import Lineage, is_stacked
from eddyflow.ops.containers.tensor_array import TensorArray
from eddyflow.ops.registry import Context, op

_FLOW = ir.constant(0, dtypes.float32)


def _versions(name: str) -> list[str]:
    return [f"TensorArray{name}{version}" for version in ("", "V2", "V3")]


def _check_dtype(array: TensorArray, dtype: DType) -> None:
    if array.dtype is not dtype.storage:
        raise errors.InvalidArgumentError(f"the array holds {array.dtype}, but {dtype} is asked for")


@op(*_versions(""), ignores="tensor_array_name")
def tensor_array(
    size: Tensor,
    *,
    dtype: DType,
    element_shape: PartialShape,
    dynamic_size: bool,
    clear_after_read: bool,
    identical_element_shapes: bool = False,
    context: Context,
) -> tuple[TensorArray, Tensor]:
    """A new array of unset slots."""
    traits = Declared(dtype.storage, element_shape), dynamic_size, clear_after_read, identical_element_shapes
    if ir.tracing.active() and is_stacked(context):
        array = context.scratch.setdefault((Lineage, context.path), Lineage(*traits))
    else:
        array = TensorArray(*traits)
    array.allocate(items.scalar(size, "the size"))
    return array, _FLOW


@op(*_versions("Grad"), "TensorArrayGradWithShape")
def grad(
    handle: TensorArray, flow_in: Tensor, shape_to_prepend: Tensor | None = None, *, source: str
) -> tuple[TensorArray, Tensor]:
    """The array's gradient array for `source`, made on first use."""
    gradient = handle.gradient(source)
    if shape_to_prepend is not None:
        gradient.prefix = ir.valid_shape(shape_to_prepend.dims())
    return gradient, _FLOW


@op(*_versions("Size"))
def size(handle: TensorArray, flow_in: Tensor) -> Tensor:
    """The number of slots."""
    return ir.from_dims(lists.length(handle.contents()), dtypes.int32)


@op(*_versions("Close"))
def close(handle: TensorArray) -> None:
    """Nothing: an array goes when its run ends."""


@op(*_versions("Write"))
def write(handle: TensorArray, index: Tensor, value: Tensor, flow_in: Tensor) -> Tensor:
    """Set one slot."""
    at = items.scalar(index, "the index")
    handle.reserve(at + 1)
    handle.write(at, value)
    return _FLOW


@op(*_versions("Read"))
def read(handle: TensorArray, index: Tensor, flow_in: Tensor, *, dtype: DType) -> Tensor:
    """The item of one slot."""
    _check_dtype(handle, dtype)
    at = items.scalar(index, "the index")
    value = handle.item(at)
    handle.mark(at)
    return value


@op(*_versions("Scatter"))
def scatter(handle: TensorArray, indices: Tensor, value: Tensor, flow_in: Tensor) -> Tensor:
    """Set the slots at `indices` to the rows of `value`."""
    handle.scatter(indices, value)
    return _FLOW


@op("TensorArrayUnpack")
def unpack(handle: TensorArray, value: Tensor, flow_in: Tensor) -> Tensor:
    """Set the first slots to the rows of `value`."""
    ir.check(value.rank > 0, "cannot unpack a scalar")
    return scatter(handle, ir.iota(value.shape[0]), value, flow_in)


@op(*_versions("Gather"))
def gather(
    handle: TensorArray, indices: Tensor, flow_in: Tensor, *, dtype: DType, element_shape: PartialShape
) -> Tensor:
    """The items at `indices` as the rows of one tensor."""
    _check_dtype(handle, dtype)
    rows = handle.stack(items.pick(handle.contents(), indices), element_shape)
    if ir.is_iota(indices):
        handle.mark(0, indices.shape[0])
    else:
        items.do_each(indices.shape[0], lambda k: handle.mark(indices[k].item()))
    return rows


@op("TensorArrayPack")
def pack(handle: TensorArray, flow_in: Tensor, *, dtype: DType, element_shape: PartialShape) -> Tensor:
    """All the items as the rows of one tensor."""
    return gather(handle, ir.iota(lists.length(handle.contents())), flow_in, dtype=dtype, element_shape=element_shape)


@op(*_versions("Concat"))
def concat(
    handle: TensorArray, flow_in: Tensor, *, dtype: DType, element_shape_except0: PartialShape
) -> tuple[Tensor, Tensor]:
    """The items joined along their first axis, and the length of each."""
    _check_dtype(handle, dtype)
    slots = handle.contents()
    count = lists.length(slots)
    unset = count != 0 and lists.item_type(slots) is None
    row = handle.unset_shape(0)[1:] if unset else items.row_shape(slots, element_shape_except0)
    joined = items.concat(count, handle.item, row, dtype)
    handle.mark(0, count)
    return joined


@op(*_versions("Split"))
def split(handle: TensorArray, value: Tensor, lengths: Tensor, flow_in: Tensor) -> Tensor:
    """Set the slots to consecutive pieces of `value` that have `lengths` rows."""
    pieces = items.split(value, lengths, Declared(value.dtype))
    handle.reserve(count := lengths.shape[0])
    slots = lists.length(handle.contents())
    ir.check(dims.equal(count, slots), "got {} lengths for an array of {} items", count, slots)
    items.do_each(count, lambda k: handle.write(k, lists.get_item(pieces, k)))
    return _FLOW
