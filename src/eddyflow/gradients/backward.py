"""The backward pass: through ops by their rules, and through loops and choices by recursion."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeAlias

from eddyflow import dtypes, errors
from eddyflow.builder import FunctionBuilder, Operand, Operation, Output, Scope, control, convert, inline
from eddyflow.gradients import sums
from eddyflow.gradients.emitter import Emitter, Forward
from eddyflow.gradients.regions import Branch, Carried, Choice, Loop, Region
from eddyflow.gradients.registry import RULES, ForwardOp, Gradients, Rule, rule_name
from eddyflow.gradients.structure import Structure, captured_from, declared_gradient, depending_on, refusal
from eddyflow.gradients.sums import IndexedSlices, ListItem, Term
from eddyflow.gradients.tape import BranchTape, LoopTape, Tape
from eddyflow.gradients.wired import routing
from eddyflow.graph import FunctionRef

Terms: TypeAlias = dict[Output, list[Term]]
"""The gradients of forward tensors, not yet added up."""

Flow: TypeAlias = Iterable[tuple[Output, Term]]


def sweep(structure: Structure, tape: Tape, seeds: Flow, wanted: Collection[Output]) -> Terms:
    """Carry gradients back through the tape's region, as far as the `wanted` tensors."""
    terms: Terms = defaultdict(list)
    for value, term in seeds:
        terms[value].append(term)
    edges = structure.edges(tape.region, terms)
    active = depending_on(edges, wanted)
    for step, outputs in structure.schedule(edges, active):
        given = {value: terms[value] for value in outputs if terms.get(value)}
        sources = {x for value in given for x in edges[value] if x in active}
        if not given:
            continue
        with tape.ops.scope.body.activated():
            if isinstance(step, Operation):
                flow = list(_through_op(tape, step, given, sources))
            else:
                try:
                    through: Any = _through_loop if isinstance(step, Loop) else _through_choice
                    flow = list(through(structure, tape, step, given, sources))
                finally:
                    step.commit()
        for value, term in flow:
            terms[value].append(term)
    return {value: terms[value] for value in wanted if terms.get(value)}


def _through_op(tape: Tape, operation: Operation, given: Terms, wanted: set[Output]) -> Flow:
    if (outer := captured_from(operation.outputs[0])) is not None:
        yield from ((outer, term) for term in given[operation.outputs[0]])
        return
    rule, ops = _rule_of(operation), tape.ops
    inputs, outputs = ([tape[x] for x in side] for side in (operation.inputs, operation.outputs))
    op = ForwardOp(operation.name, operation.type, operation.attributes, inputs, outputs)
    gradients: list[Term | None] = []
    for output in operation.outputs:
        terms = given.get(output, [])
        if rule.sparse and (sums.is_sparse(terms) or len(terms) == 1):
            gradients.append(sums.joined_rows(ops, terms))
        else:
            gradients.append(sums.add_up(ops, tape[output], terms) if terms else None)
    try:
        for value, found in zip(operation.inputs, rule.function(ops, op, *gradients), strict=False):
            if value in wanted and (term := found() if callable(found) else found) is not None:
                yield value, _settled(ops, term)
    except errors.Error as error:
        error.trail.append(f"in the gradient of node {operation.name!r} ({operation.type})")
        raise


def _settled(ops: Emitter, term: Any) -> Term:
    """A term that no longer needs its tape."""
    if isinstance(term, IndexedSlices):
        return IndexedSlices(convert(ops.scope, term.values), convert(ops.scope, ops.cast(term.indices, dtypes.int64)))
    if isinstance(term, ListItem):
        return ListItem(term.slot.as_output(), term.value.as_output())
    return convert(ops.scope, term)


def _rule_of(operation: Operation) -> Rule:
    name = rule_name(operation)
    if "_gradient_function" in operation.attributes:
        return Rule(_by_attached_function)
    if name not in RULES and (function := declared_gradient(operation)):
        return Rule(lambda ops, op, *each: _call(ops, function, [*op.inputs, *map(ops.or_zeros, each, op.outputs)]))
    if name not in RULES:
        unusual = f"cannot differentiate this {name}, which is not part of an ordinary loop or two-way conditional"
        missing = f"the op type {name} has no gradient; give it one with register_gradient, or use stop_gradient"
        raise refusal(operation, unusual if routing(operation) else missing)
    if name != (asked := operation.attributes.get("_gradient_op_type", name)):
        message = f"{operation.name!r} asks for the gradient {asked!r}, which is not registered; using that of {name}"
        warnings.warn(message, stacklevel=2)
    return RULES[name]


def _call(ops: Emitter, function: FunctionRef | str, arguments: Iterable[Operand]) -> list[Output]:
    return inline(ops.scope.with_sub_scope("custom"), function, [x.as_output() for x in arguments])


def _by_attached_function(ops: Emitter, op: ForwardOp, *gradients: Operand | None) -> Gradients:
    """The IdentityN of `custom_gradient` takes the results, the inputs, and then what the gradient function uses."""
    positions = op.attrs["_gradient_inputs"]
    results, used = op.outputs[: positions[0]], op.inputs[positions[-1] + 1 :]
    found = _call(ops, op.attrs["_gradient_function"], [*map(ops.or_zeros, gradients, results), *used])
    return [*(None for _ in results), *found]


def _through_loop(structure: Structure, tape: Tape, loop: Loop, given: Terms, wanted: set[Output]) -> Flow:
    """Run the body's gradient once for each forward iteration, last first."""
    yield from ((loop.passed[output], term) for output in given if output in loop.passed for term in given[output])
    variables, invariants = _active_in(structure, loop, given, wanted)
    if not variables:
        return
    ops, inner = tape.ops, LoopTape(tape, loop)
    carried = {}
    for each in variables:
        last = loop.final(each)
        carried[each] = inner.add_variable(sums.add_up(ops, tape[last], given.get(last, [])), each.argument)
    seeds = [(each.result, argument) for each, argument in carried.items()]
    found = sweep(structure, inner, seeds, [*(each.argument for each in variables), *invariants])
    for each, argument in carried.items():
        inner.next[argument] = sums.add_up(inner.ops, inner[each.argument], found.pop(each.argument, []))

    # What every iteration uses gets the sum over all of them. Rows are collected, not added to a whole table.
    totals, rows = {}, {}
    for outer, terms in _by_outer(loop, found).items():
        if sums.is_sparse(terms):
            rows[outer] = [inner.collect(part) for part in sums.joined_rows(inner.ops, terms)]
        else:
            totals[outer] = total = inner.add_variable(sums.zero(ops, tape[outer], sums.dtype_of(terms[0])), outer)
            inner.next[total] = sums.add_up(inner.ops, tape[outer], [total, *terms])

    final = inner.finish()
    yield from ((each.initial, final[argument]) for each, argument in carried.items() if each.initial in wanted)
    yield from ((outer, final[total]) for outer, total in totals.items())
    for outer, (values, indices) in rows.items():
        row_shape = ops.row_shape(tape[outer])
        yield outer, IndexedSlices(_concatenated(ops, final[values], row_shape), _concatenated(ops, final[indices], []))


def _active_in(
    structure: Structure, loop: Loop, given: Terms, wanted: set[Output]
) -> tuple[list[Carried], list[Output]]:
    """The variables and the invariants of a loop that lie between the wanted inputs and the given outputs."""
    needed = structure.feeding(loop, [each for each in loop.carried if each.final in given])
    edges = {each.argument: structure.boundary(loop, each.result) for each in needed}
    invariants = list({x: None for sources in edges.values() for x in sources if loop.outer(x) in wanted})
    starts = [*invariants, *(each.argument for each in needed if each.initial in wanted)]
    active = depending_on({x: [] for x in invariants} | edges, starts)
    return [each for each in needed if each.argument in active], invariants


def _by_outer(region: Region, found: Terms) -> Terms:
    terms: Terms = defaultdict(list)
    for value, each in found.items():
        if (outer := region.outer(value)) is not None:
            terms[outer] += each
    return terms


def _concatenated(ops: Emitter, items: Output, row_shape: Any) -> Output:
    content = items.fact.content
    assert content is not None
    joined = ops.TensorListConcatV2(items, ops.concat([[-1], row_shape]), [], element_dtype=content.dtype)[0]
    return ops.shaped(joined, content.shape and (None, *content.shape[1:])).as_output()


def _through_choice(structure: Structure, tape: Tape, choice: Choice, given: Terms, wanted: set[Output]) -> Flow:
    """Run the gradient of the branch that ran. That of a call needs no function of its own."""

    def through(branch: Branch, scope: Scope) -> Terms:
        pairs = zip(choice.outputs, branch.results, strict=True)
        seeds = [(result, term) for output, result in pairs for term in given.get(output, ())]
        starts = {x: None for result, _ in seeds for x in structure.boundary(branch, result)}
        inner = BranchTape(scope, tape, choice, branch)
        return _by_outer(branch, sweep(structure, inner, seeds, [x for x in starts if branch.outer(x) in wanted]))

    if choice.selector is None:
        yield from ((x, term) for x, terms in through(choice.branches[0], tape.ops.scope).items() for term in terms)
        return
    bodies = [FunctionBuilder(tape.ops.scope, f"{choice.op_type.lower()}_gradient") for _ in choice.branches]
    found = [through(branch, body.scope) for branch, body in zip(choice.branches, bodies, strict=True)]
    columns = {x: [term for terms in found for term in terms.get(x, ())] for terms in found for x in terms}
    if not columns:
        return
    results = []
    for body, terms in zip(bodies, found, strict=True):
        with body.activated():
            parts = [_in_form(Emitter(body.scope), tape[x], terms.get(x, []), column) for x, column in columns.items()]
        results.append([part.as_output() for each in parts for part in each])
    outputs = iter(control.add_branches(tape.ops.scope, choice.op_type, tape.fetch(choice.selector), bodies, results))
    for x, column in columns.items():
        yield x, IndexedSlices(next(outputs), next(outputs)) if sums.is_sparse(column) else next(outputs)


def _in_form(ops: Emitter, like: Forward, terms: list[Term], everywhere: list[Term]) -> Sequence[Operand]:
    """One branch's sum, in the form that all branches share: rows and indices if none has more, or else whole."""
    dtype = sums.dtype_of(everywhere[0])
    if not sums.is_sparse(everywhere):
        return [sums.add_up(ops, like, terms) if terms else sums.zero(ops, like, dtype)]
    if terms:
        return sums.joined_rows(ops, terms)
    return ops.Fill(ops.concat([[0], ops.row_shape(like)]), 0, T=dtype), ops.constant([], dtypes.int64)
