"""Deadness, decided before the run: each step gets a guard, the condition under which it is live.

A guard is a conjunction of literals. Switch adds one, a step takes those of all its inputs, and Merge what its
inputs have in common. A frame becomes one task of its parent.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

from eddyflow.ir import Uncompilable
from eddyflow.lowering.frames import Frame, Frames, is_invariant
from eddyflow.lowering.plan import Step, forward_sources

Port = tuple[Step, int]
Literal = tuple[Port, bool]
Guard = frozenset[Literal]
ALWAYS: Guard = frozenset()
LIVE = -2
"""The port of a bool that tells whether a Merge, or the fetch of a port, was reached."""


@dataclass(eq=False)
class Task:
    """Work under one guard: a step, one input of a Merge (`arm`), a whole frame, or nothing but a meeting point."""

    guard: Guard | None  # None if it is never live, or has nothing to do
    after: list[Task]
    step: Step | None = None
    arm: int | None = None
    inner: Guarded | None = None
    reads: list[Port] = field(default_factory=list)
    writes: list[Port] = field(default_factory=list)
    position: int = 0
    late: bool = False


class Guarded:
    """The tasks of one frame, with guards that are relative to an iteration having begun."""

    def __init__(
        self, frame: Frame, frames: Frames, outer: dict[Step, Guard] | None = None, facts: Guard = ALWAYS
    ) -> None:
        self.frame, self.frames = frame, frames
        self._facts = facts  # what the predicates that enter the frame are, given that it runs
        self.tasks: list[Task] = []
        self.carried: list[tuple[Step, int]] = []  # each Merge that closes a back edge, and which input its Enter is
        self._task: dict[Step, Task] = {}
        self._guard: dict[Step, Guard | None] = dict.fromkeys(frame.enters, ALWAYS)
        self._outer = dict(outer or {})  # what each step needs of the guards outside the frame
        self.exits = [step for step in frame.steps if step.routing == "Exit"]
        self.repeats = any(step.routing == "NextIteration" for step in frame.steps)
        for unit in self._in_order():
            self._add_frame(unit) if isinstance(unit, Frame) else self._add_step(unit)
        self.condition = self._find_condition()

    def refuse(self, why: str) -> Uncompilable:
        return Uncompilable(f"in the frame {self.frame.name!r}, {why}")

    def guard(self, port: Port) -> Guard | None:
        """When an output is live. Port -1 is a control edge."""
        step, index = port
        guard = self._guard.get(step, ALWAYS)
        if step.routing != "Switch" or index < 0:
            return guard
        port, sense = predicate_of(step), bool(index)
        if (port, not sense) in self._facts:
            return None
        return guard if (port, sense) in self._facts else _both([guard, frozenset([(port, sense)])])

    def watch(self, port: Port) -> Port:
        """Add a task that sets a flag where `port` is live, and return the flag's port."""
        flag = port[0], LIVE - 1 - port[1]
        self.tasks.append(Task(self.guard(port), self._after([port[0]]), writes=[flag], position=port[0].position))
        return flag

    def _in_order(self) -> list[Step | Frame]:
        """Steps and inner frames, each after all that it waits for."""

        def unit(step: Step) -> Step | Frame:
            return self._exited.get(step, step)

        children = self.frame.children.values()
        self._exited = {step: child for child in children for step in child.steps if step.routing == "Exit"}
        waiting: dict[Step | Frame, set[Step | Frame]] = {child: set(child.enters) for child in children}
        own = set(self.frame.steps) | set(self._exited)
        waiting |= {step: {unit(s) for s in forward_sources(step) if s in own} for step in self.frame.steps}
        users: dict[Step | Frame, list[Step | Frame]] = {each: [] for each in waiting}
        for each, sources in waiting.items():
            for source in sources:
                users[source].append(each)
        ordered = [each for each, sources in waiting.items() if not sources]
        for each in ordered:
            for user in users[each]:
                waiting[user].remove(each)
                if not waiting[user]:
                    ordered.append(user)
        if len(ordered) < len(waiting):
            raise self.refuse("an inner frame waits for one of its own Exits")
        return ordered

    def _after(self, steps: Iterable[Step]) -> list[Task]:
        return [self._task[step] for step in steps if step in self._task]

    def _finish(self, task: Task, steps: Iterable[Step], guard: Guard | None) -> None:
        self.tasks.append(task)
        for step in steps:
            self._task[step], self._guard[step] = task, guard

    def _add_step(self, step: Step) -> None:
        sources, reads = list(step.sources()), [edge for edge in step.inputs if edge]
        needs = [self._outer.get(source, ALWAYS) for source in forward_sources(step)]
        self._outer[step] = ALWAYS.union(*needs)
        if step.routing == "Merge" and any(edge[0].routing == "NextIteration" for edge in reads):
            return self._add_carried(step, reads)
        if step.node.op == "_SwitchN" or (self.repeats and any(map(self._is_partial, sources))):
            raise self.refuse(f"{step.node.name!r} does not get its inputs in every iteration")
        if step.routing == "Merge":
            return self._add_merge(step, reads)
        if step.node.op == "ControlTrigger":
            return self._finish(Task(None, self._after(sources)), [step], ALWAYS)
        guard = _both(self.guard(port) for port in (*reads, *((source, -1) for source in step.controls)))
        writes = [(step, index) for index in step.wanted | ({0} if step.routing else set())]
        task = Task(guard, self._after(sources), step, None, None, reads, writes, step.position, step.late)
        return self._finish(task, [step], guard)

    def _is_partial(self, source: Step) -> bool:
        if source.routing == "Enter":
            return not is_invariant(source)
        return source.routing == "NextIteration"

    def _add_carried(self, merge: Step, reads: list[Port]) -> None:
        kinds = [source.routing for source, _ in reads]
        if sorted(kinds) != ["Enter", "NextIteration"] or any(is_invariant(source) for source, _ in reads):
            raise self.refuse(f"{merge.node.name!r} does not merge one Enter with one NextIteration")
        self.carried.append((merge, kinds.index("Enter")))
        self._finish(Task(None, self._after(merge.controls)), [merge], ALWAYS)

    def _add_merge(self, merge: Step, reads: list[Port]) -> None:
        arms: list[Task] = []
        writes = [(merge, 0), (merge, 1), (merge, LIVE)]
        for arm, port in reversed(list(enumerate(reads))):  # the lowest live input writes last
            if (guard := self.guard(port)) is not None:
                rivals = [other for other in arms if _both([guard, other.guard]) is not None]
                after = self._after([port[0]]) + rivals
                arms.append(Task(guard, after, merge, arm, None, [port], writes, merge.position))
        self.tasks += arms
        self._outer[merge] = frozenset.intersection(*(self._outer.get(source, ALWAYS) for source, _ in reads))
        either = _either([arm.guard for arm in arms if arm.guard is not None], merge)
        self._finish(Task(None, arms + self._after(merge.sources())), [merge], either)

    def _add_frame(self, frame: Frame) -> None:
        guards = {enter: self._guard[enter] for enter in frame.enters}
        guard = _both(guards.values())
        if guard is None:
            raise self.refuse(f"the Enters of {frame.name!r} are never all live")
        known = {_source_of(port): sense for port, sense in guard | self._facts}
        copies = {(enter, 0): _source_of((enter, 0)) for enter in frame.enters if is_invariant(enter)}
        facts = frozenset((port, known[source]) for port, source in copies.items() if source in known)
        inner = Guarded(frame, self.frames, {enter: each or ALWAYS for enter, each in guards.items()}, facts)
        if any(inner._outer[step] != guard for step in frame.steps if step.late or step.routing == "Exit"):
            raise inner.refuse("some steps run while others are dead from the start")
        outer = ALWAYS.union(*(self._outer[enter] for enter in frame.enters))
        self._outer.update(dict.fromkeys(inner.exits, outer))
        reads, writes = ([(step, 0) for step in steps] for steps in (frame.enters, inner.exits))
        position = max(enter.position for enter in frame.enters)
        self._finish(
            Task(guard, self._after(frame.enters), None, None, inner, reads, writes, position), inner.exits, guard
        )

    def _find_condition(self) -> Literal | None:
        """The one literal under which the frame repeats."""
        again = {self._guard[step] for step in self.frame.steps if step.routing == "NextIteration"}
        leaving = {self._guard[step] for step in self.exits}
        if not again and leaving <= {ALWAYS}:
            return None
        if len(again) == 1 and len(guard := again.pop() or ALWAYS) == 1:
            [(port, sense)] = guard
            if leaving <= {frozenset([(port, not sense)])}:
                return port, sense
        raise self.refuse("the NextIterations and the Exits do not hang on one predicate")


def predicate_of(switch: Step) -> Port:
    """The port that a Switch tests. Copies of one predicate give the same."""
    port = switch.inputs[1]
    assert port is not None
    while port[0].node.op in ("Identity", "LoopCond") and (source := port[0].inputs[0]):
        if source[0].node.op in ("Variable", "VariableV2"):
            break
        port = source
    return port


def _source_of(port: Port) -> Port:
    """The port whose value this one passes on, through any number of frames and branches."""
    while port[0].node.op in ("Identity", "Switch") or is_invariant(port[0]):
        source = port[0].inputs[0]
        if port[1] < 0 or source is None or source[0].node.op in ("Variable", "VariableV2"):
            break
        port = source
    return port


def _both(guards: Iterable[Guard | None]) -> Guard | None:
    result = ALWAYS
    for guard in guards:
        if guard is None:
            return None
        if not guard <= result:
            if any((port, not sense) in result for port, sense in guard):
                return None
            result = guard if result <= guard else result | guard
    return result


def _either(guards: list[Guard], merge: Step) -> Guard | None:
    """The disjunction of guards. Where that is no conjunction, the Merge's own flag stands for it."""
    terms = set(guards)
    while len(terms) > 1:
        for a, b in itertools.permutations(terms, 2):
            extra = a - b
            if not extra or (len(extra) == 1 and b - a == {(port, not sense) for port, sense in extra}):
                terms = terms - {a, b} | {a & b}
                break
        else:
            return frozenset.intersection(*terms) | {((merge, LIVE), True)}
    return terms.pop() if terms else None
