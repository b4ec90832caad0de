"""The facts of nodes that were not built here, or were rewired: found on demand, through loops and calls."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from eddyflow import errors
from eddyflow.builder import inference
from eddyflow.builder.facts import Fact, join
from eddyflow.builder.operands import Operation
from eddyflow.graph import FunctionRef, Node
from eddyflow.lowering.plan import ROUTING

if TYPE_CHECKING:
    from eddyflow.builder.bodies import Body

_FRAME_STEPS = {"Enter": 1, "RefEnter": 1, "Exit": -1, "RefExit": -1}


def frame_depth(op_type: str, sources: Sequence[Operation]) -> int:
    """How many frames a node is inside, given those that it waits for."""
    return max([source.frame_depth for source in sources], default=0) + _FRAME_STEPS.get(op_type, 0)


def facts_of(body: Body, node: Node, inputs: Sequence[Fact]) -> Sequence[Fact]:
    """The facts of a node's outputs, from those of its inputs."""
    attrs, root = node.attrs, body.root
    match node.op:
        case "PartitionedCall" | "StatefulPartitionedCall":
            found = root.result_facts(attrs["f"], inputs)
        case "If" | "StatelessIf" | "Case" | "StatelessCase":
            branches = attrs["branches"] if "Case" in node.op else [attrs["then_branch"], attrs["else_branch"]]
            each = [root.result_facts(branch, inputs[1:]) for branch in branches]
            found = [reduce(join, facts) for facts in zip(*each, strict=False)]
        case "While" | "StatelessWhile":
            found = loop_invariants(body, attrs["body"], inputs)
        case name if body.graph.has_function(name):
            return root.result_facts(FunctionRef(name, attrs), inputs)
        case _:
            return inference.infer(body.signature(node.op), attrs, inputs)
    declared = [fact.dtype for fact in inference.unknown(body.signature(node.op), attrs)]
    if declared != (given := [fact.dtype for fact in found]):
        raise errors.InvalidArgumentError(f"expected results of {declared}, but the function gives {given}")
    stated = attrs.get("output_shapes") or [None] * len(found)
    return [f._replace(shape=shape) if f.shape is None else f for f, shape in zip(found, stated, strict=False)]


def loop_invariants(body: Body, function: FunctionRef, inputs: Sequence[Fact]) -> list[Fact]:
    """What holds of a loop's values in every iteration."""
    facts = [fact.varying() for fact in inputs]
    while facts != (wider := list(map(join, facts, body.root.result_facts(function, facts)))):
        facts = wider
    return facts


def settle(operation: Operation) -> None:
    """Find the facts of an operation and of all that it depends on. A loop is widened until its back edges agree."""
    merges: dict[Operation, None] = {}
    _settle_forward(operation, merges, {})
    widened: dict[Operation, Fact] = {}
    changed = bool(merges)
    while changed:
        changed = False
        for merge in list(merges):
            count = len(merges)
            for each in (merge, *_sources(merge)):
                _settle_forward(each, merges, widened)
            assert merge.facts
            wider = reduce(join, _input_facts(merge, merge.node.inputs), merge.facts[0])
            changed |= len(merges) > count
            if wider != merge.facts[0]:
                widened[merge], changed = wider, True
                unsettle(merge)
        _settle_forward(operation, merges, widened)


def unsettle(operation: Operation) -> None:
    """Forget the facts of an operation and of all that depends on it."""
    work = [operation]
    while work:
        current = work.pop()
        if current.facts is not None:
            current.facts = None
            work += current.consumers


def _sources(operation: Operation) -> list[Operation]:
    body, node = operation.body, operation.node
    return [body.operation(name) for name in (*(name for name, _ in node.inputs), *node.controls)]


def _is_back_edge(source: Operation) -> bool:
    return ROUTING.get(source.type) == "NextIteration"


def _input_facts(operation: Operation, endpoints: Sequence[tuple[str, int]]) -> list[Fact]:
    """An input that comes from an unknown op, or round a cycle, has only the dtype that its consumer declares."""
    facts = []
    for position, (name, index) in enumerate(endpoints):
        known = operation.body.operation(name).facts or ()
        if index < len(known):
            facts.append(known[index])
        else:
            declared = [dtype for each in operation.signature.inputs for dtype in each.dtypes(operation.attributes)]
            facts.append(Fact(declared[position]))
    return facts


def _settle_forward(operation: Operation, merges: dict[Operation, None], widened: dict[Operation, Fact]) -> None:
    stack, entered = [operation], set()
    while stack:
        current = stack[-1]
        if current.facts is not None:
            stack.pop()
            continue
        sources = _sources(current)
        forward = [source for source in sources if not _is_back_edge(source)]
        if current not in entered:
            entered.add(current)
            stack += [source for source in forward if source not in entered]
            continue
        current.frame_depth = frame_depth(current.type, forward)
        current.facts = _best_facts(current)
        if len(forward) < len(sources) and current.facts:
            merges[current] = None
            current.facts = [widened.get(current, current.facts[0]), *current.facts[1:]]


def _best_facts(operation: Operation) -> Sequence[Fact]:
    """A node of a file may be invalid, and still harm no run that leaves it out."""
    body, node = operation.body, operation.node
    if body.graph.signature(node.op) is None:
        return ()
    forward = [edge for edge in node.inputs if not _is_back_edge(body.operation(edge[0]))]
    try:
        return facts_of(body, node, _input_facts(operation, forward or node.inputs))
    except (errors.Error, LookupError):
        return [Fact(output.dtype) for output in operation.outputs]
