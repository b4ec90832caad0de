"""The op builder: from an op type, operands, literals and attributes to a checked node."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder.effects import has_effect
from eddyflow.builder.facts import Fact, of_array
from eddyflow.builder.literals import fitting_dtype, operands_in, to_array, to_attribute
from eddyflow.builder.operands import Operand, Operation, Output
from eddyflow.builder.propagation import frame_depth, settle
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType
from eddyflow.graph import Argument, Node, OpSignature

_PACKAGE = os.path.dirname(errors.__file__) + os.sep


def build(
    scope: Scope,
    op_type: str,
    inputs: Sequence[Any] = (),
    attrs: Mapping[str, Any] | None = None,
    name: str | None = None,
) -> Operation:
    """Add an op of any type. `inputs` has one entry for each input of the signature, a list for a list input.

    Literals become constants, and the attributes that give the inputs' types and counts are filled in.
    """
    signature = scope.target.signature(op_type)
    scope = scope.with_name(name)
    try:
        values = _attributes(signature, attrs) if attrs else {}
        flat = _inputs(scope.unnamed(), signature, inputs, values)
        values = {**signature.defaults, **values}
        if missing := [each for each in signature.attrs if each not in values]:
            raise errors.InvalidArgumentError(f"the attribute {missing[0]!r} is missing")
    except errors.Error as error:
        raise _located(error, scope.prefix + (scope.name or op_type), op_type) from None
    return add_node(scope, op_type, flat, values)


def add_node(
    scope: Scope, op_type: str, inputs: Sequence[Output], attrs: Mapping[str, Any], facts: Sequence[Fact] | None = None
) -> Operation:
    """Add a node from flat inputs and complete attributes. Its outputs' `facts` are inferred unless given."""
    body = scope.target
    name = body.unique_name(scope.prefix + (scope.name or op_type.lstrip("_")))
    try:
        inputs = [x if x.operation.body is body else body.capture(x) for x in inputs]
        controls = [each for control in scope.controls for each in body.control(control)]
        node = Node(
            name, op_type, [x.endpoint for x in inputs], [c.name for c in controls], attrs, scope.device, _origin()
        )
        operation = body.add(node, inputs, facts)
    except errors.Error as error:
        raise _located(error, name, op_type) from None
    operation.prefix = scope.prefix
    operation.frame_depth = frame_depth(op_type, [x.operation for x in inputs] + controls)
    if scope.is_init and not body.is_eager and _changes_state(operation):
        body.graph.initializers.append(name)
    return operation


def constant(scope: Scope, value: Any, dtype: DType | None = None) -> Output:
    """A Const that holds a copy of a literal or an array."""
    dtype = dtype or fitting_dtype([value])
    array = to_array(value, dtype)
    return add_node(scope, "Const", (), {"value": array, "dtype": dtype}, [of_array(array, dtype)]).outputs[0]


def convert(scope: Scope, value: Any, dtype: DType | None = None) -> Output:
    """An output for an operand, a literal, an array, or a nested list of those. `dtype` is for the literals."""
    if isinstance(value, Operand):
        return value.used_in(scope.unnamed())
    if isinstance(value, Operation) and len(value.outputs) == 1:
        return value.outputs[0]
    if isinstance(value, Operation) or hasattr(value, "operation"):
        raise errors.InvalidArgumentError(f"{value!r} does not have exactly one output; pick one by its name")
    if next(operands_in(value), None) is not None:
        return build(scope.unnamed(), "Pack", [value]).outputs[0]
    return constant(scope.unnamed(), value, dtype)


def _attributes(signature: OpSignature, given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        if name in signature.attrs:
            values[name] = to_attribute(signature.attrs[name], value)
        elif name.startswith("_"):
            values[name] = value
        else:
            raise errors.InvalidArgumentError(f"there is no attribute {name!r}{errors.suggest(name, signature.attrs)}")
    return values


def _inputs(scope: Scope, signature: OpSignature, given: Sequence[Any], attrs: dict[str, Any]) -> list[Output]:
    """The flat inputs. The attributes that they imply are added to `attrs`."""
    if len(given) != len(signature.inputs):
        names = ", ".join(argument.name for argument in signature.inputs)
        raise errors.InvalidArgumentError(f"expected {len(signature.inputs)} inputs ({names}), but got {len(given)}")
    groups = [_items(each, value) for each, value in zip(signature.inputs, given, strict=True)]
    pairs = list(zip(signature.inputs, groups, strict=True))
    types = {each.type_attr: attrs.get(each.type_attr) for each in signature.inputs if each.type_attr}
    for argument, group in pairs:
        for operand in operands_in(group):
            if argument.type_attr and types[argument.type_attr] is None:
                types[argument.type_attr] = operand.dtype
            # A constant has no input to place it in a hand-wired frame, so it waits for its neighbour.
            source = operand.home
            if source.facts is None:
                settle(source)
            if source.frame_depth > 0 and not scope.controls:
                scope = scope.replace(controls=(source,))
    for name, dtype in types.items():
        literals = [] if dtype else [item for each, group in pairs if each.type_attr == name for item in group]
        attrs[name] = to_attribute(signature.attrs[name], dtype or fitting_dtype(literals, signature.attrs[name]))
    flat: list[Output] = []
    for argument, group in pairs:
        if argument.number_attr:
            _imply(signature, attrs, argument.number_attr, len(group))
        if argument.type_list_attr:
            hints = [*attrs.get(argument.type_list_attr, ()), *[None] * len(group)]
            outputs = [convert(scope, item, hint) for item, hint in zip(group, hints, strict=False)]
            _imply(signature, attrs, argument.type_list_attr, [output.dtype for output in outputs])
            flat += outputs
        else:
            expected = argument.dtype or attrs[argument.type_attr or ""]
            flat += [_input(scope, argument, item, expected) for item in group]
    return flat


def _items(argument: Argument, value: Any) -> list[Any]:
    if not argument.is_list:
        return [value]
    if isinstance(value, Operand | str | bytes) or not hasattr(value, "__iter__"):
        raise errors.InvalidArgumentError(f"the input {argument.name!r} takes a list of tensors, but got {value!r:.80}")
    return list(value)


def _imply(signature: OpSignature, attrs: dict[str, Any], name: str, value: Any) -> None:
    if attrs.setdefault(name, to_attribute(signature.attrs[name], value)) != value:
        raise errors.InvalidArgumentError(f"the inputs make {name} both {attrs[name]} and {value}")


def _input(scope: Scope, argument: Argument, value: Any, dtype: DType) -> Output:
    if dtype is dtypes.resource and isinstance(value, Operand):
        value = getattr(value, "handle", value)
    output = value if type(value) is Output else convert(scope, value, dtype)
    if output.dtype is not dtype:
        raise errors.InvalidArgumentError(
            f"the input {argument.name!r} must be {dtype}, but {output.name!r} is {output.dtype}; see ops.dtypes.cast"
        )
    if argument.is_ref and not output.fact.is_ref:
        raise errors.InvalidArgumentError(f"the input {argument.name!r} must be a ref, but {output.name!r} is a value")
    return output


def _changes_state(operation: Operation) -> bool:
    takes_ref = any(argument.is_ref for argument in operation.signature.inputs)
    return takes_ref or not operation.outputs or has_effect(operation.body.graph, operation.node)


def _origin() -> str:
    """The file and line of the nearest caller outside Eddyflow."""
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


def _located(error: errors.Error, name: str, op_type: str) -> errors.Error:
    return error if error.node else error.at(name, f"at node {name!r} ({op_type}), built at {_origin()}")
