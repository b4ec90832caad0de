"""Optional values. One is the list of its components, and an empty list if it has no value."""

from __future__ import annotations

import functools

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Tensor, dims, lists
from eddyflow.ops.containers import items
from eddyflow.ops.registry import op


@op("OptionalNone")
def optional_none() -> Tensor:
    """An optional with no value."""
    return lists.new(ir.Declared())


@op("OptionalFromValue")
def optional_from_value(components: list[Tensor]) -> Tensor:
    """An optional that holds `components`."""
    return functools.reduce(lists.push, components, optional_none())


@op("OptionalHasValue")
def optional_has_value(optional: Tensor) -> Tensor:
    """Whether the optional has a value."""
    return ir.as_tensor(lists.length(optional) > 0, dtypes.bool)


@op("OptionalGetValue")
def optional_get_value(
    optional: Tensor, *, output_types: list[DType], output_shapes: list[PartialShape]
) -> list[Tensor]:
    """The components of an optional that has a value."""
    count = lists.length(optional)
    ir.check(count > 0, "the optional has no value")
    ir.check(dims.equal(count, len(output_types)), "expected {} components, but got {}", len(output_types), count)
    components = [items.read(optional, index, dtype) for index, dtype in enumerate(output_types)]
    for component, dtype, shape in zip(components, output_types, output_shapes, strict=True):
        ir.check(component.dtype is dtype.storage, "expected a component of {}, but got {}", dtype, component.dtype)
        items.merge_shapes(shape, component.shape)
    return components
