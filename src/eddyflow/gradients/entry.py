"""`ops.gradients`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder import Operand, OperandLike, Output, Scope, Variable, convert, operator
from eddyflow.builder.facts import merge_shapes
from eddyflow.gradients import sums
from eddyflow.gradients.backward import sweep
from eddyflow.gradients.structure import Structure
from eddyflow.gradients.sums import IndexedSlices
from eddyflow.gradients.tape import Tape


@operator
class Gradients:
    """The derivatives of a sum of tensors."""

    @staticmethod
    def create(
        scope: Scope,
        y: Operand | Sequence[Operand],
        x: Operand | Sequence[Operand],
        dx: OperandLike | Sequence[OperandLike | None] | None = None,
        *,
        name: str | None = None,
    ) -> list[Output]:
        """The gradient of the sum of all elements of `y` for each tensor or variable of `x`; zeros if there is none.

        `dx` weights the elements of `y`, and has its structure.
        """
        tape, sources, found = _sweep(scope.with_name(name), y, x, dx)
        return [sums.add_up(tape.ops, tape[source], found.get(source, [])).as_output() for source in sources]


def differentiate(
    scope: Scope, y: Operand | Sequence[Operand], x: Operand | Sequence[Operand], dx: Any = None
) -> list[Operand | IndexedSlices | None]:
    """As `ops.gradients`, but with None where there is no gradient, and only the rows where only rows have one."""
    tape, sources, found = _sweep(scope, y, x, dx)
    results: list[Operand | IndexedSlices | None] = []
    for source in sources:
        if sums.is_sparse(terms := found.get(source, [])):
            results.append(sums.joined_rows(tape.ops, terms))
        else:
            results.append(sums.add_up(tape.ops, tape[source], terms) if terms else None)
    return results


def _sweep(scope: Scope, y: Any, x: Any, dx: Any) -> tuple[Tape, list[Output], dict[Output, list[sums.Term]]]:
    if scope.is_eager:
        raise errors.FailedPreconditionError("eager mode records no ops to differentiate; use ef.function or a graph")
    scope = scope.replace(body=scope.target).with_sub_scope("gradients")
    ys, weights = ([y], [dx]) if isinstance(y, Operand) else (list(y), [None] * len(y) if dx is None else list(dx))
    if len(weights) != len(ys):
        raise errors.InvalidArgumentError(f"expected one entry of dx for each of {len(ys)} y, but got {len(weights)}")
    results = [_checked(scope, convert(scope, each), "y") for each in ys]
    sources = [_source(scope, each) for each in ([x] if isinstance(x, Operand) else x)]
    tape, structure = Tape(scope), Structure()
    seeds = [(result, _seed(tape, result, weight)) for result, weight in zip(results, weights, strict=True)]
    found = sweep(structure, tape, seeds, sources)
    for source in sources:
        guards = source not in found and structure.guards.of(source)
        if guards and not any(guards <= structure.guards.of(result) for result in results):
            raise errors.InvalidArgumentError(f"{source.name!r} is inside a loop or a branch that y is outside of")
    return tape, sources, found


def _source(scope: Scope, x: Any) -> Output:
    if not isinstance(x, Operand):
        raise errors.InvalidArgumentError(f"each x must be a tensor or a variable, but got {x!r:.80}")
    source = x.handle if isinstance(x, Variable) else x.as_output()
    if source.operation.body.is_eager:
        if source.dtype is not dtypes.resource:
            raise errors.InvalidArgumentError(f"{source.name!r} is an eager tensor; pass it to the function instead")
        source = scope.body.root.capture(source)
    return _checked(scope, source, "x")


def _checked(scope: Scope, value: Output, role: str) -> Output:
    dtype = value.fact.content.dtype if value.fact.content else value.dtype
    if not sums.is_differentiable(dtype):
        raise errors.InvalidArgumentError(f"each {role} must be floating or complex, but {value.name!r} is {dtype}")
    if not scope.body.is_within(value.operation.body):
        raise errors.InvalidArgumentError(f"{value.name!r} belongs to another graph, or to another function")
    return value


def _seed(tape: Tape, result: Output, weight: Any) -> Output:
    ops = tape.ops
    if weight is None and result.dtype.is_object:
        raise errors.InvalidArgumentError(f"cannot sum {result.name!r}, which is a {result.dtype}")
    weight = convert(ops.scope, 1 if weight is None else weight, result.dtype)
    if weight.dtype is not result.dtype:
        raise errors.InvalidArgumentError(f"dx must be {result.dtype} like {result.name!r}, but is {weight.dtype}")
    if weight.shape == () != result.shape and not result.dtype.is_object:
        return ops.Fill(ops.shape(result), weight)
    merge_shapes(weight.shape, result.shape)
    return ops.shaped(weight, result.shape).as_output()
