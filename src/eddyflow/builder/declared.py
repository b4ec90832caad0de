"""The facts that tracing cannot find: those that an op declares, and those that it only passes on."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder.facts import Fact, as_shape, join, merge_shapes, of_array
from eddyflow.graph import PartialShape

Attrs = Mapping[str, Any]
Rule = Callable[[list[Fact], Attrs, Sequence[Fact]], list[Fact]]
"""From the outputs as the signature gives them, the attributes and the inputs, to the outputs."""

RULES: dict[str, Rule] = {}


def _rule(names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


@_rule("Const HostConst")
def _constant(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [of_array(attrs["value"], outputs[0].dtype)]


@_rule("Placeholder PlaceholderV2 Variable VariableV2 TemporaryVariable")
def _declared(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [outputs[0]._replace(shape=attrs["shape"])]


@_rule("PlaceholderWithDefault")
def _default(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    merge_shapes(inputs[0].shape, attrs["shape"])
    return _declared(outputs, attrs, inputs)


@_rule("EnsureShape")
def _ensured(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [inputs[0]._replace(shape=merge_shapes(inputs[0].shape, attrs["shape"]), is_ref=False)]


@_rule("VarHandleOp")
def _handle(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [Fact(dtypes.resource, (), content=Fact(attrs["dtype"], attrs["shape"]))]


@_rule("HashTableV2 MutableHashTableV2 MutableHashTableOfTensorsV2")
def _table(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [Fact(dtypes.resource, (), value_shape=attrs.get("value_shape", ()))]


@_rule("LookupTableFindV2")
def _found(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    keys, each = inputs[1].shape, inputs[0].value_shape
    return [Fact(outputs[0].dtype, None if keys is None or each is None else keys + each)]


@_rule("Shape")
def _shape(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    shape = inputs[0].shape
    return [Fact(outputs[0].dtype, (None if shape is None else len(shape),), shape)]


@_rule("Identity StopGradient Snapshot Enter Exit NextIteration RefIdentity RefEnter RefExit RefNextIteration")
@_rule("Switch RefSwitch")
def _passed(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    if len(inputs) > 1 and inputs[1].shape:
        raise errors.InvalidArgumentError(f"the predicate must be a scalar, but has shape {list(inputs[1].shape)}")
    return [inputs[0]._replace(is_ref=output.is_ref) for output in outputs]


@_rule("IdentityN")
def _each_passed(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [fact._replace(is_ref=False) for fact in inputs]


@_rule("Merge RefMerge")
def _merged(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [reduce(join, inputs).varying()._replace(is_ref=outputs[0].is_ref), Fact(dtypes.int32, ())]


def _shape_in(fact: Fact) -> PartialShape:
    """The shape that an `element_shape` input states."""
    if fact.shape is None or len(fact.shape) != 1 or fact.shape[0] is None:
        return None
    return as_shape(fact.elements or [None] * fact.shape[0])


def _list_of(attrs: Attrs, shape: PartialShape) -> Fact:
    return Fact(dtypes.variant, (), content=Fact(attrs["element_dtype"], shape))


def _item_shape(handle: Fact, element_shape: Fact) -> PartialShape:
    return merge_shapes(handle.content.shape if handle.content else None, _shape_in(element_shape))


@_rule("EmptyTensorList TensorListReserve")
def _new_list(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [_list_of(attrs, _shape_in(inputs[0]))]


@_rule("TensorListFromTensor")
def _list_of_rows(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [_list_of(attrs, _shape_in(inputs[1]))]


@_rule("TensorListPushBack TensorListSetItem TensorListResize TensorListScatterIntoExistingList")
def _same_list(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [inputs[0]]


@_rule("TensorListGetItem TensorListPopBack")
def _item(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    return [inputs[0], Fact(outputs[-1].dtype, _item_shape(inputs[0], inputs[-1]))][-len(outputs) :]


@_rule("TensorListStack TensorListGather")
def _stacked(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    shape = _item_shape(inputs[0], inputs[-1])
    count = attrs["num_elements"] if len(inputs) == 2 else (inputs[1].shape or [None])[0]
    return [Fact(outputs[0].dtype, None if shape is None else as_shape([count, *shape]))]


@_rule("TensorListLength Rank")
def _scalar(outputs: list[Fact], attrs: Attrs, inputs: Sequence[Fact]) -> list[Fact]:
    shape = None if inputs[0].dtype is dtypes.variant else inputs[0].shape
    return [Fact(outputs[0].dtype, (), None if shape is None else (len(shape),))]
