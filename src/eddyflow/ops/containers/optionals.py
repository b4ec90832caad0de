"""Optional values. One is the list of its components, and an empty list if it has no value."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import Function, FunctionRef, PartialShape
from eddyflow.ir import Tensor, dims, lists
from eddyflow.ir.types import join
from eddyflow.ops.containers import items
from eddyflow.ops.registry import Context, op

_BRANCH = "the innermost branch being traced"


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
    optional: Tensor, *, output_types: list[DType], output_shapes: list[PartialShape], context: Context
) -> list[Tensor]:
    """The components of an optional that has a value."""
    count = lists.length(optional)
    ir.check(count > 0, "the optional has no value")
    arms = optional.content.arms if optional.content else ()
    count = 1 if arms else count
    ir.check(dims.equal(count, len(output_types)), "expected {} components, but got {}", len(output_types), count)
    if arms:
        components = [_chosen(optional, arms, output_types[0], output_shapes[0], context.scratch.get(_BRANCH))]
    else:
        components = [items.read(optional, index, dtype) for index, dtype in enumerate(output_types)]
    for component, dtype, shape in zip(components, output_types, output_shapes, strict=True):
        ir.check(component.dtype is dtype.storage, "expected a component of {}, but got {}", dtype, component.dtype)
        items.merge_shapes(shape, component.shape)
    return components


def _chosen(
    optional: Tensor, arms: Sequence[ir.Type | None], dtype: DType, shape: PartialShape, branch: int | None
) -> Tensor:
    """The value of an optional that any of several branches may have made."""
    fitting = [
        arm
        for arm, type_ in enumerate(arms)
        if type_ and type_.dtype is dtype.storage and (shape is None or len(shape) == len(type_.shape))
    ]
    if not fitting:
        raise errors.InvalidArgumentError(f"the optional does not hold {dtype} of the expected rank")
    try:
        functools.reduce(join, (arms[arm] for arm in fitting))
    except ir.Uncompilable:
        if branch is None or branch not in fitting:
            raise
        fitting = [branch]  # each branch of a gradient takes what the same branch of the forward pass left

    def among(arm: int, *others: int) -> list[Tensor]:
        if not others:
            return [lists.get_arm(optional, arm)]
        return ir.cond(lists.has_arm(optional, arm), lambda: among(arm), lambda: among(*others))

    return among(*fitting)[0]


def call_branch(branches: Sequence[FunctionRef], branch: int, arguments: list[Tensor], context: Context) -> list[Any]:
    """The results of one branch of an If or a Case.

    Branches leave unrelated values for their gradients at the same outputs. So while tracing, an optional that
    several branches make is marked with the branch that made it.
    """
    if not ir.tracing.active():
        return context.call(branches[branch], arguments, context.wanted)
    outer, context.scratch[_BRANCH] = context.scratch.get(_BRANCH), branch
    try:
        results = context.call(branches[branch], arguments, context.wanted)
    finally:
        context.scratch[_BRANCH] = outer
    made = [_made_optionals(context.graph.function(each)) for each in branches]
    for position in made[branch]:
        shared = results[position] is not None and sum(position in each for each in made) > 1
        if shared and (sole := lists.sole_item(results[position])):
            results[position] = lists.choice(branch, sole[1])
    return results


def _made_optionals(function: Function) -> set[int]:
    """The positions of the results that are new optionals of one component."""
    found = set()
    for position, (name, _) in enumerate(function.results):
        node = function.nodes.get(name)
        if node and node.op == "Identity" and node.inputs:
            node = function.nodes.get(node.inputs[0][0])
        if node and node.op == "OptionalFromValue" and len(node.inputs) == 1:
            found.add(position)
    return found
