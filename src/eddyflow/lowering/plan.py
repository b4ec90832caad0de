"""The part of a graph or a function that a run needs, in the order to run it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from eddyflow import dtypes, errors, limits
from eddyflow.graph import Endpoint, Function, FunctionRef, Graph, Node
from eddyflow.ops import Context, find_kernel
from eddyflow.ops.waiting import MAY_WAIT

ROUTING = {
    prefix + kind: kind for kind in ("Enter", "Exit", "Switch", "Merge", "NextIteration") for prefix in ("", "Ref")
} | {"_SwitchN": "Switch"}
"""The ops that steer tokens rather than compute."""

_CALLS = ("PartitionedCall", "StatefulPartitionedCall")
_BRANCHES = ("If", "StatelessIf", "Case", "StatelessCase")
_LOOPS = ("While", "StatelessWhile")


@dataclass(slots=True, eq=False)
class Step:
    """A node to run. An input is None where the node has no use for it in this run."""

    node: Node
    routing: str = ""
    inputs: list[tuple[Step, int] | None] = field(default_factory=list)
    controls: list[Step] = field(default_factory=list)
    wanted: set[int] = field(default_factory=set)
    run: Callable[[Sequence[Any], Context], list[Any]] = field(init=False)
    late: bool = False  # it changes state or a list, so those that only read go first
    calls: bool = False
    awaited: bool = False  # it is a target, or the source of a control edge
    position: int = -1
    last_use_of: list[Step] = field(default_factory=list)

    @property
    def runs_all_effects(self) -> bool:
        """Whether the functions that it calls run every stateful node. TensorFlow inlines some, and prunes those."""
        return self.awaited or not (self.node.op in _BRANCHES and self.node.attrs.get("_lower_using_switch_merge"))

    def sources(self) -> Iterator[Step]:
        """The steps that it waits for."""
        yield from (edge[0] for edge in self.inputs if edge)
        yield from self.controls


@dataclass(eq=False)
class Plan:
    """Steps in order. The outputs of `entry` are the feeds or the arguments."""

    entry: Step
    steps: list[Step]
    results: list[tuple[Step, int] | None]
    targets: list[Step]
    callees: list[Plan]
    unsupported: dict[str, str]  # an op type, and one node that has it
    routed: bool
    size: int  # its steps, with every call inlined
    analysis: Any = None  # its frames, once they are needed

    def all_steps(self) -> Iterator[Step]:
        """Its own steps, and those of the functions that it may call."""
        plans, seen = [self], {self}
        for plan in plans:
            yield from plan.steps
            plans += [callee for callee in dict.fromkeys(plan.callees) if callee not in seen]
            seen.update(plan.callees)


class Planner:
    """Makes the plans of one graph, and keeps those of its functions."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._functions: dict[tuple[Function, frozenset[int], bool], Plan] = {}
        self._open: list[Function] = []
        self._planned_steps = 0

    def plan(self, feeds: Sequence[Endpoint], fetches: Sequence[Endpoint], targets: Sequence[str]) -> Plan:
        """The plan of a run. Every op on its way that is not supported is named in one error."""
        try:
            plan = self._prune(self.graph.nodes, feeds, fetches, targets)
        except RecursionError:
            raise errors.ResourceExhaustedError("calls are nested deeper than Python's recursion limit") from None
        if plan.unsupported:
            listed = ", ".join(f"{op} (node {name!r})" for op, name in sorted(plan.unsupported.items()))
            raise errors.UnimplementedError(f"the run needs ops that Eddyflow does not have: {listed}")
        return plan

    def function(self, reference: FunctionRef, wanted: Collection[int] | None, all_effects: bool = True) -> Plan:
        """The plan for some results of a function, or for all. Its control outputs run either way."""
        function = self.graph.function(reference)
        key = function, frozenset(range(len(function.results)) if wanted is None else wanted), all_effects
        if key not in self._functions:
            if missing := [position for position in key[1] if position >= len(function.results)]:
                raise errors.InvalidArgumentError(f"the function {function.name!r} has no result {missing[0]}")
            limits.check("call_depth", len(self._open), "the depth of calls")
            results = [edge if position in key[1] else None for position, edge in enumerate(function.results)]
            stateful = [node.name for node in function.nodes.values() if all_effects and self._has_effect(node)]
            effects = function.control_results or stateful
            self._open.append(function)
            try:
                arguments = [(name, 0) for name in function.arguments]
                self._functions[key] = self._prune(function.nodes, arguments, results, effects)
            finally:
                self._open.pop()
        return self._functions[key]

    def constants(self, plan: Plan) -> dict[int, tuple[str, str]]:
        """The function and the node that hold each constant of a plan, by the identity of the array."""
        named = [(function, inner) for (function, *_), inner in self._functions.items()]
        plain = [(f.name, inner) for f, inner in named if not getattr(self.graph.signature(f.name), "attrs", None)]
        return {
            id(step.node.attrs["value"]): (name, step.node.name)
            for name, each in [("", plan), *plain]
            for step in each.steps
            if step.node.op == "Const"
        }

    def _has_effect(self, node: Node) -> bool:
        signature = self.graph.signature(node.op)
        return signature is not None and signature.stateful and node.op != "ReadVariableOp"

    def _prune(
        self,
        nodes: Mapping[str, Node],
        feeds: Sequence[Endpoint],
        fetches: Sequence[Endpoint | None],
        targets: Sequence[str],
    ) -> Plan:
        entry = Step(Node("", "_Entry"))
        fed = {endpoint: position for position, endpoint in enumerate(feeds)}
        steps: dict[str, Step] = {}
        callees: dict[Step, list[Plan]] = {}
        work: list[Step] = []
        calls: dict[Step, None] = {}  # they wait for other work, or a function would be planned for each new result

        def schedule(step: Step) -> None:
            if step.calls:
                calls[step] = None
            else:
                work.append(step)

        def reach(name: str, user: str) -> Step:
            if name not in steps:
                if name not in nodes:
                    raise errors.InvalidArgumentError(f"{user!r} depends on {name!r}, which is not in the graph")
                steps[name] = step = Step(nodes[name], ROUTING.get(nodes[name].op, ""))
                step.calls = self.graph.has_function(step.node.op) or step.node.op in _CALLS + _BRANCHES + _LOOPS
                schedule(step)
            return steps[name]

        def use(endpoint: Endpoint, user: str) -> tuple[Step, int]:
            step, index = (entry, fed[endpoint]) if endpoint in fed else (reach(endpoint[0], user), endpoint[1])
            if step.calls and index not in step.wanted:
                schedule(step)
            step.wanted.add(index)
            return step, index

        def wait_for(name: str, user: str) -> Step:
            step = reach(name, user)
            if step.calls and not step.awaited:
                schedule(step)
            step.awaited = True
            return step

        def is_replaced(name: str) -> bool:
            return (name, 0) in fed and (name not in nodes or nodes[name].op.startswith("Placeholder"))

        results = [edge and use(edge, "the run") for edge in fetches]
        roots = [wait_for(name, "the run") for name in targets if not is_replaced(name)]
        while work or calls:
            step = work.pop() if work else calls.popitem()[0]
            node = step.node
            with _Blame(node):
                callees[step], needed = self._callees(step)
            step.inputs = [use(edge, node.name) if k in needed else None for k, edge in enumerate(node.inputs)]
            step.controls = [wait_for(name, node.name) for name in node.controls if not is_replaced(name)]

        called = [plan for plans in callees.values() for plan in plans]
        unsupported = {op: name for plan in called for op, name in plan.unsupported.items()}
        for step in steps.values():
            if not step.routing and not self._bind(step):
                unsupported.setdefault(step.node.op, step.node.name)
        ordered = _order(entry, list(steps.values()), [*(edge[0] for edge in results if edge), *roots])
        kept = {entry, *(edge[0] for edge in results if edge)}
        for step in reversed(ordered):
            step.last_use_of = [source for source in {*step.sources(), step} if source not in kept]
            kept.update(step.last_use_of)
        routed = any(step.routing or step.node.op.startswith(MAY_WAIT) for step in ordered)
        size = len(ordered) + sum(plan.size for plan in called)
        self._planned_steps += len(ordered)  # a function is planned anew for each choice of results and attributes
        limits.check("inlined_nodes", max(size, self._planned_steps), "the number of nodes with functions inlined")
        return Plan(entry, ordered, results, roots, called, unsupported, routed, size)

    def _callees(self, step: Step) -> tuple[list[Plan], Collection[int]]:
        """The plans of the functions that a step calls, and the inputs that they use."""
        node, attrs = step.node, step.node.attrs
        everything = range(len(node.inputs))
        if not step.calls:
            return [], everything
        if self.graph.has_function(node.op):
            references = [FunctionRef(node.op, attrs)]
        else:
            named = ("f", "then_branch", "else_branch", "cond", "body")
            references = [*attrs.get("branches", ()), *(attrs[name] for name in named if name in attrs)]
        if any(self.graph.function(reference) in self._open for reference in references):
            step.wanted.update(range(self.graph.output_count(node) or 0))
            return [], everything
        if node.op in _LOOPS:
            while True:
                plans = [self.function(attrs["cond"], None), self.function(attrs["body"], step.wanted)]
                if (used := plans[0].entry.wanted | plans[1].entry.wanted) <= step.wanted:
                    return plans, step.wanted
                step.wanted |= used
        plans = [self.function(reference, step.wanted, step.runs_all_effects) for reference in references]
        first = int(node.op in _BRANCHES)
        return plans, {*range(first), *(first + position for plan in plans for position in plan.entry.wanted)}

    def _bind(self, step: Step) -> bool:
        node = step.node
        signature = self.graph.signature(node.op)
        if signature and self.graph.has_function(node.op):
            reference = FunctionRef(node.op, node.attrs)
            step.run = lambda inputs, context: context.call(reference, inputs, context.wanted)
            return True
        if signature is None or (kernel := find_kernel(node.op)) is None:
            return False
        with _Blame(node):
            step.run = kernel.bind(signature, node.attrs)
        changes_list = all(
            any(each.dtype is dtypes.variant for each in side) for side in (signature.inputs, signature.outputs)
        )
        changes_ref = any(each.is_ref for each in signature.inputs) and node.op != "RefIdentity"
        step.late = changes_list or changes_ref or (signature.stateful and (step.calls or not signature.outputs))
        return True


class _Blame:
    """Names a node in the errors of a block."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        where = f"at node {self.node.name!r} ({self.node.op})"
        if isinstance(error, KeyError):
            raise errors.InvalidArgumentError(f"the attribute {error} is missing").at(self.node.name, where) from None
        if isinstance(error, errors.Error) and not error.node:
            error.at(self.node.name, where)


def forward_sources(step: Step) -> list[Step]:
    """The steps that it waits for, but for the back edges of loops."""
    return [source for source in step.sources() if source.routing != "NextIteration"]


def _order(entry: Step, steps: list[Step], roots: list[Step]) -> list[Step]:
    """Depth first, which keeps few values alive, except that a late step waits while any other can run."""
    rank: dict[Step, int] = {entry: -1}
    entered = {entry}
    stack = [(step, False) for step in reversed(roots + steps)]
    while stack:
        step, finished = stack.pop()
        if finished:
            rank[step] = len(rank)
        elif step not in entered:
            entered.add(step)
            stack.append((step, True))
            stack += [(source, False) for source in reversed(forward_sources(step))]

    waiting = {step: {*forward_sources(step)} - {entry} for step in steps}
    users: dict[Step, list[Step]] = {step: [] for step in steps}
    for step, sources in waiting.items():
        for source in sources:
            users[source].append(step)
    ready = [(step.late, rank[step], step) for step in steps if not waiting[step]]
    heapq.heapify(ready)
    ordered: list[Step] = []
    while ready:
        step = heapq.heappop(ready)[2]
        step.position = len(ordered)
        ordered.append(step)
        for user in users[step]:
            waiting[user].remove(step)
            if not waiting[user]:
                heapq.heappush(ready, (user.late, rank[user], user))
    if len(ordered) < len(steps):
        stuck = min((step for step in steps if waiting[step]), key=rank.__getitem__)
        with _Blame(stuck.node):
            raise errors.InvalidArgumentError("the graph has a cycle that passes through no NextIteration")
    return ordered
