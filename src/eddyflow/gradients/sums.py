"""The forms that a gradient takes, and how to add them up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from eddyflow import dtypes
from eddyflow.builder import Operand, Output
from eddyflow.dtypes import DType
from eddyflow.gradients.emitter import Emitter, Forward
from eddyflow.graph import PartialShape
from eddyflow.lowering.plan import ROUTING


class IndexedSlices(NamedTuple):
    """A gradient that is zero but for some rows: `values[k]` adds to row `indices[k]`. Indices may repeat."""

    values: Operand
    indices: Operand


class ListItem(NamedTuple):
    """The gradient of a list that is zero but for one slot."""

    slot: Operand
    value: Operand


Term: TypeAlias = Operand | IndexedSlices | ListItem
"""One of the parts that add up to a gradient."""


def is_differentiable(dtype: DType) -> bool:
    """Whether a tensor of this type can have a gradient. That of a variable's handle is the variable's."""
    return dtype.is_floating or dtype.is_complex or dtype in (dtypes.resource, dtypes.variant)


def is_sparse(terms: Sequence[Term]) -> bool:
    """Whether there are terms, and all are rows."""
    return bool(terms) and all(isinstance(term, IndexedSlices) for term in terms)


def dtype_of(term: Term) -> DType:
    """The type of a term once it is added up."""
    if isinstance(term, ListItem):
        return dtypes.variant
    return term.values.dtype if isinstance(term, IndexedSlices) else term.dtype


def array_dtype(flow: Output) -> DType | None:
    """What a TensorArray holds, if a tensor is the flow of one."""
    work, seen = [flow] if flow.dtype is dtypes.float32 else [], set()
    while work:
        operation = (value := work.pop()).operation
        if operation.type.startswith("TensorArray"):
            is_flow = operation.signature.outputs[value.index].name.startswith("flow")
            return (operation.attributes.get("dtype") or operation.attributes.get("T")) if is_flow else None
        if operation not in seen and (operation.type in ROUTING or operation.type == "Identity"):
            seen.add(operation)
            work += [x for x in operation.inputs if x.dtype is dtypes.float32]
    return None


def element_shape(shape: PartialShape) -> np.ndarray:
    """A shape as list ops take it, with -1 for what is unknown."""
    return np.array(-1 if shape is None else [-1 if dim is None else dim for dim in shape], np.int32)


def empty_list(ops: Emitter, dtype: DType, item_shape: PartialShape = None) -> Output:
    """A list with no slots."""
    return ops.EmptyTensorList(element_shape(item_shape), -1, element_dtype=dtype)


def reaching(ops: Emitter, items: Operand, index: Any) -> Operand:
    """A list grown, if need be, to have the slot `index`."""
    return ops.TensorListResize(items, ops.Maximum(ops.TensorListLength(items), index + 1))


def zero(ops: Emitter, like: Any, dtype: DType | None = None) -> Operand:
    """The gradient of a forward tensor that nothing depends on. A handle may not tell its `dtype`."""
    content = like.original.fact.content
    if like.dtype is dtypes.variant:
        return empty_list(ops, content.dtype) if content else like.measured("TensorListResize", 0)
    if like.dtype is dtypes.resource:
        return ops.Fill(ops.shape(like), 0, T=content.dtype if content else dtype)
    held = array_dtype(like.original)
    return empty_list(ops, held) if held else ops.zeros_like(like)


def joined_rows(ops: Emitter, terms: Sequence[Any]) -> IndexedSlices:
    """The sum of sparse terms."""
    if len(terms) == 1:
        return terms[0]
    return IndexedSlices(*(ops.ConcatV2(parts, 0) for parts in zip(*terms, strict=True)))


def add_up(ops: Emitter, like: Forward, terms: Sequence[Term]) -> Operand:
    """The sum of terms as one tensor or list. A sparse term costs its own size where there is a whole one to add to."""
    whole = [term for term in terms if isinstance(term, Operand)]
    rows = [term for term in terms if isinstance(term, IndexedSlices)]
    items = [term for term in terms if isinstance(term, ListItem)]
    if rows and not whole:
        return ops.shaped(ops.UnsortedSegmentSum(*joined_rows(ops, rows), ops.dim(like, 0)), like.shape)
    if not whole:
        whole = [empty_list(ops, items[0].value.dtype) if items else zero(ops, like)]
    if len(whole) > 1 and whole[0].dtype is dtypes.variant:
        longest = ops.Max([ops.TensorListLength(each) for each in whole], 0)
        whole = [ops.TensorListResize(each, longest) for each in whole]
    total = whole[0] if len(whole) == 1 else ops.AddN(whole)
    for values, indices in rows:
        total = ops.TensorScatterAdd(total, ops.ExpandDims(indices, 1), values)
    for slot, value in items:
        total = reaching(ops, total, slot)
        before = ops.TensorListGetItem(total, slot, ops.shape(value), element_dtype=value.dtype)
        total = ops.TensorListSetItem(total, slot, ops.AddV2(before, value))
    return total
