"""Loops and branches from Python functions, as While, If and Case ops. In eager mode they are Python's own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder import nests
from eddyflow.builder.effects import called_functions
from eddyflow.builder.facts import Fact, as_shape, join, merge_shapes
from eddyflow.builder.functions import FunctionBuilder
from eddyflow.builder.nodes import add_node, build, convert
from eddyflow.builder.operands import Operand, Operation, Output
from eddyflow.builder.scope import Scope, operation_of
from eddyflow.graph import Node, find_signature

Block = Callable[..., Any]
"""A Python function of a scope, and then of operands."""


def while_loop(
    scope: Scope, cond: Block, body: Block, loop_vars: Any, shape_invariants: Any = None, maximum_iterations: Any = None
) -> Any:
    """The values after applying `body` for as long as `cond` holds, in the structure of `loop_vars`."""
    if not isinstance(loop_vars, list | tuple):
        shapes = None if shape_invariants is None else [shape_invariants]
        return while_loop(scope, cond, lambda *given: [body(*given)], [loop_vars], shapes, maximum_iterations)[0]

    def step(inner: Scope, *values: Any) -> Any:
        result = body(inner, *values)
        return [result] if len(values) == 1 and not (isinstance(result, list | tuple) and len(result) == 1) else result

    if maximum_iterations is not None:
        limit = convert(scope, maximum_iterations)
        return while_loop(
            scope,
            lambda inner, count, values: _both(inner, count < limit, cond(inner, *values)),
            lambda inner, count, values: (count + 1, step(inner, *values)),
            (convert(scope, 0, limit.dtype), loop_vars),
            None if shape_invariants is None else ([], shape_invariants),
        )[1]
    values = [convert(scope, value) for value in nests.flatten(loop_vars)]
    if scope.is_eager:
        inner = scope.unnamed()
        while _predicate(inner, cond(inner, *nests.pack(loop_vars, values))):
            values = next_values(inner, loop_vars, values, step(inner, *nests.pack(loop_vars, values)))
        return nests.pack(loop_vars, values)

    facts = [value.fact.varying() for value in values]
    if shape_invariants is not None:
        for k, shape in enumerate(map(as_shape, _shapes_like(loop_vars, shape_invariants))):
            merge_shapes(facts[k].shape, shape)
            facts[k] = facts[k]._replace(shape=shape)
    stem = scope.name or "while"

    def iterate(inner: Scope, *arguments: Output) -> list[Output]:
        return next_values(inner, loop_vars, values, step(inner, *nests.pack(loop_vars, arguments)))

    stepper, results = build_body(scope, stem, facts, iterate)
    tester = FunctionBuilder(scope, f"{stem}_cond", [argument.fact for argument in stepper.arguments])
    with tester.activated():
        holds = tester.capture(_predicate(tester.scope, cond(tester.scope, *nests.pack(loop_vars, tester.arguments))))
    return nests.pack(loop_vars, add_while(scope, tester, holds, stepper, results, values).outputs)


def build_body(scope: Scope, stem: str, facts: list[Fact], iterate: Block) -> tuple[FunctionBuilder, list[Output]]:
    """A loop's body, unfinished, and its results. One that changes a shape is built again, knowing less."""
    while True:
        body = FunctionBuilder(scope, f"{stem}_body", facts)
        with body.activated():
            results = [body.capture(result) for result in iterate(body.scope, *body.arguments)]
        wider = [join(fact, result.fact) for fact, result in zip(facts, results, strict=True)]
        if wider == facts:
            return body, results
        facts = wider


def add_while(
    scope: Scope,
    cond: FunctionBuilder,
    holds: Output,
    body: FunctionBuilder,
    results: Sequence[Output],
    initial: Sequence[Output],
) -> Operation:
    """Finish two functions and add their loop. What they capture follows the loop's values, and passes unchanged."""
    holds, results = cond.capture(holds), [body.capture(result) for result in results]
    captures = list({**body.captures, **cond.captures})
    passed = [body.captured(outer) for outer in captures]
    facts = [argument.fact.varying() for argument in (*body.arguments, *passed)]
    attrs = {
        "cond": cond.finish([holds], captures),
        "body": body.finish([*results, *passed], captures),
        "T": [fact.dtype for fact in facts],
        "output_shapes": [fact.shape for fact in facts],
    }
    return add_caller(scope, "While", [*initial, *captures], attrs, facts, [cond, body])


def cond(scope: Scope, pred: Any, if_true: Block, if_false: Block) -> Any:
    """The results of one of two functions."""
    pred = _predicate(scope, pred)
    if scope.is_eager:
        return _run_branch(scope, if_true if pred else if_false)
    return _branch(scope, "If", pred, {"true": if_true, "false": if_false})


def case(scope: Scope, branch_index: Any, branches: Sequence[Block]) -> Any:
    """The results of the function that an int32 scalar picks; out of range, of the last."""
    index = _scalar(convert(scope, branch_index, dtypes.int32), dtypes.int32, "the branch index")
    if not branches:
        raise errors.InvalidArgumentError("a case needs at least one branch")
    if scope.is_eager:
        chosen = int(index.numpy())
        return _run_branch(scope, branches[chosen if 0 <= chosen < len(branches) else -1])
    return _branch(scope, "Case", index, {f"branch{k}": branch for k, branch in enumerate(branches)})


def _run_branch(scope: Scope, branch: Block) -> Any:
    returned = branch(scope.unnamed())
    return nests.pack(returned, [x if _is_effect(x) else convert(scope, x) for x in nests.flatten(returned)])


def _is_effect(value: Any) -> bool:
    """Whether a value is an op that has no outputs."""
    operation = getattr(value, "operation", value)
    return isinstance(operation, Operation) and not operation.outputs


def _branch(scope: Scope, op_type: str, selector: Output, blocks: dict[str, Block]) -> Any:
    """An op with no outputs, such as an assignment, is returned as the op that runs the branches."""
    builders = [FunctionBuilder(scope, f"{scope.name or op_type.lower()}_{label}") for label in blocks]
    returned = []
    for each, block in zip(builders, blocks.values(), strict=True):
        with each.activated():
            returned.append(block(each.scope))
    rows = [nests.flatten_like(returned[0], values, "the result of each branch") for values in returned]
    results: list[list[Output]] = [[] for _ in builders]
    effects = []
    for column in zip(*rows, strict=True):
        effects.append(any(map(_is_effect, column)))
        dtype = next((value.dtype for value in column if isinstance(value, Operand)), None)
        for each, row, value in () if effects[-1] else zip(builders, results, column, strict=True):
            row.append(each.result(value, dtype))
            dtype = dtype or row[-1].dtype
    operation = add_branches(scope, op_type, selector, builders, results)
    outputs = iter(operation.outputs)
    return (
        operation
        if returned[0] is None
        else nests.pack(returned[0], [operation if e else next(outputs) for e in effects])
    )


def add_branches(
    scope: Scope,
    op_type: str,
    selector: Output,
    branches: Sequence[FunctionBuilder],
    results: Sequence[Sequence[Output]],
) -> Operation:
    """Finish functions that have only captures for arguments, and add the If or Case that picks one."""
    results = [[each.capture(result) for result in row] for each, row in zip(branches, results, strict=True)]
    types = [[result.dtype for result in row] for row in results]
    if other := [row for row in types if row != types[0]]:
        raise errors.InvalidArgumentError(f"the branches must give the same dtypes, but give {types[0]} and {other[0]}")
    captures = list({outer: None for each in branches for outer in each.captures})
    functions = [each.finish(row, captures) for each, row in zip(branches, results, strict=True)]
    facts = [reduce(join, [result.fact for result in column]).varying() for column in zip(*results, strict=True)]
    attrs: dict[str, Any] = {
        "Tin": [x.dtype for x in captures],
        "Tout": types[0],
        "output_shapes": [f.shape for f in facts],
    }
    if op_type == "If":
        attrs |= {"Tcond": selector.dtype, "then_branch": functions[0], "else_branch": functions[1]}
    else:
        attrs["branches"] = functions
    return add_caller(scope, op_type, [selector, *captures], attrs, facts, branches)


def add_caller(
    scope: Scope,
    op_type: str,
    inputs: Sequence[Output],
    attrs: dict[str, Any],
    facts: Sequence[Fact] | None,
    functions: Sequence[FunctionBuilder] = (),
) -> Operation:
    """Add an op that calls functions, in its stateless form if they allow it."""
    signature = find_signature(op_type)
    assert signature is not None
    attrs = signature.defaults | attrs
    called = called_functions(scope.graph, Node("", op_type, attrs=attrs))
    controls = [*scope.controls, *(control for each in functions for control in each.outer_controls)]
    here = scope.replace(name=scope.name or op_type, controls=tuple(dict.fromkeys(controls)))
    if not any(scope.target.signature(each.name).stateful for each in called):
        op_type = "PartitionedCall" if op_type == "StatefulPartitionedCall" else f"Stateless{op_type}"
    return add_node(here, op_type, inputs, attrs, facts)


def close_loop(merge: Any, next_iteration: Operand) -> None:
    """Give a Merge its back edge, in place of its last input."""
    operation = operation_of(merge)
    if not operation.type.endswith("Merge") or len(operation.node.inputs) < 2:
        raise errors.InvalidArgumentError(
            f"expected a Merge with an input to spare, as in merge([x, x]), not {merge!r}"
        )
    if not operation_of(next_iteration).type.endswith("NextIteration"):
        raise errors.InvalidArgumentError(f"a back edge must come from a NextIteration, but got {next_iteration!r}")
    operation.replace_input(len(operation.node.inputs) - 1, next_iteration)


def _shapes_like(model: Any, shapes: Any) -> list[Any]:
    if isinstance(model, dict):
        return [shape for key in model for shape in _shapes_like(model[key], shapes[key])]
    if isinstance(model, list | tuple):
        if not isinstance(shapes, list | tuple) or len(shapes) != len(model):
            raise errors.InvalidArgumentError(f"expected a shape for each of {len(model)} loop values, not {shapes!r}")
        return [shape for pair in zip(model, shapes, strict=True) for shape in _shapes_like(*pair)]
    return [] if model is None else [shapes]


def next_values(scope: Scope, loop_vars: Any, before: Sequence[Output], returned: Any) -> list[Output]:
    """What a loop's body returned, flat, and checked against the values that it took."""
    flat = nests.flatten_like(loop_vars, returned, "the result of the loop's body")
    after = [convert(scope, value, old.dtype) for value, old in zip(flat, before, strict=True)]
    for position, (old, new) in enumerate(zip(before, after, strict=True)):
        if old.dtype is not new.dtype:
            raise errors.InvalidArgumentError(f"loop value {position} starts as {old.dtype}, but becomes {new.dtype}")
    return after


def _both(scope: Scope, a: Any, b: Any) -> Output:
    return build(scope, "LogicalAnd", [a, b]).outputs[0]


def _predicate(scope: Scope, value: Any) -> Output:
    return _scalar(convert(scope, value), dtypes.bool, "a condition")


def _scalar(output: Output, dtype: dtypes.DType, what: str) -> Output:
    if output.dtype is not dtype or output.shape:
        raise errors.InvalidArgumentError(f"{what} must be a scalar of {dtype}, but is {output!r}")
    return output
