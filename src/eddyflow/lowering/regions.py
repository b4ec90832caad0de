"""Guarded tasks as nested branches and loops, and the tracing of those."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from eddyflow import dtypes, errors, ir
from eddyflow.lowering.frames import Apply, blame, frames_of, keeps_ref
from eddyflow.lowering.guards import ALWAYS, LIVE, Guard, Guarded, Port, Task, predicate_of
from eddyflow.lowering.plan import Plan

Values = dict[Port, Any]


@dataclass
class Branch:
    """Tasks that share a predicate. `exports` are the ports that they write and others read."""

    predicate: Port
    sides: list[Region]  # if true, if false
    exports: list[Port]


Region = list[Task | Branch]


class Schedule:
    """The tasks of a frame in order: `head`, and then for a loop either `body` and round again, or `tail`."""

    def __init__(self, guarded: Guarded, kept: Iterable[Port] = ()) -> None:
        self.guarded = guarded
        self.inner = {task: Schedule(task.inner) for task in guarded.tasks if task.inner}
        leaving = [(step, 0) for step in guarded.frame.steps if step.routing in ("Exit", "NextIteration")]
        self._readers = Counter([*kept, *leaving, *(port for task in guarded.tasks for port in _uses(task))])
        self._switches = Counter(port for task in guarded.tasks if (port := _tested(task)))
        self._waiting = {task: set(task.after) for task in guarded.tasks}
        self._users: dict[Task, list[Task]] = defaultdict(list)
        self._ready: dict[Guard, list[tuple[bool, int, int, Task]]] = defaultdict(list)
        self._serials = itertools.count()
        self._written: list[Port] = []
        for task, sources in self._waiting.items():
            for source in sources:
                self._users[source].append(task)
        self._release([task for task, sources in self._waiting.items() if not sources])

        self.body: Region = []
        self.tail: Region = []
        self.head = self._region(ALWAYS, guarded.condition and guarded.condition[0])
        if guarded.condition:
            port, sense = guarded.condition
            self.body = self._region(frozenset([(port, sense)]))
            own = {*self._written, *((merge, index) for merge, _ in guarded.carried for index in (0, 1))}
            self.for_tail = [port for port, count in self._readers.items() if count and port in own]
            self.tail = self._region(frozenset([(port, not sense)]))
        if self._waiting:
            raise guarded.refuse("some steps wait for both the body and the exit")

    def _release(self, tasks: list[Task]) -> None:
        for task in tasks:
            if task.guard is None:
                tasks += self._complete(task)
            else:
                heapq.heappush(self._ready[task.guard], (task.late, task.position, next(self._serials), task))

    def _complete(self, task: Task) -> list[Task]:
        del self._waiting[task]
        self._readers.subtract(_uses(task))
        if port := _tested(task):
            self._switches[port] -= 1
        for user in self._users[task]:
            self._waiting[user].remove(task)
        return [user for user in self._users[task] if not self._waiting[user]]

    def _region(self, guard: Guard, avoid: Port | None = None) -> Region:
        """Take every task that can run under `guard`.

        Those that only read go first, then branches that have all their inputs, then writers, then other branches.
        """
        region: Region = []
        while True:
            here = self._ready.get(guard)
            predicate = None if here and not here[0][0] else self._next_predicate(guard, avoid)
            if predicate and not (here and self._switches[predicate]):
                start = len(self._written)
                sides = [self._region(guard | {(predicate, sense)}, avoid) for sense in (True, False)]
                self._written[start:] = [port for port in dict.fromkeys(self._written[start:]) if self._readers[port]]
                region.append(Branch(predicate, sides, self._written[start:]))
            elif here:
                region.append(task := heapq.heappop(here)[-1])
                if not here:
                    del self._ready[guard]
                self._written += task.writes
                self._release(self._complete(task))
            else:
                return region

    def _next_predicate(self, guard: Guard, avoid: Port | None) -> Port | None:
        options = []
        for other, tasks in self._ready.items():
            if other > guard and all(port != avoid for port, _ in other):
                port = min((port for port, _ in other - guard), key=lambda port: self._depth(port, guard))
                options.append((bool(self._switches[port]), tasks[0][:3], port))
        return min(options)[-1] if options else None

    def _depth(self, port: Port, guard: Guard) -> tuple[int, int, int]:
        """Orders predicates so that one is tested only where it has a value."""
        own = self.guarded.guard((port[0], -1) if port[1] == LIVE else port) or ALWAYS
        return len(own - guard - {(port, True)}), port[0].position, port[1]


def _uses(task: Task) -> list[Port]:
    return [*task.reads, *(port for port, _ in task.guard or ())]


def _tested(task: Task) -> Port | None:
    return predicate_of(task.step) if task.step and task.step.routing == "Switch" else None


def trace_frames(plan: Plan, arguments: Sequence[Any], apply: Apply, deadline: float | None) -> list[Any]:
    """Record a plan that routes tokens, and return its results."""
    frames = frames_of(plan)
    if frames.schedule is None:
        root = Guarded(frames.root, frames)
        flags = [root.watch(port) for port in dict.fromkeys(plan.results) if port and root.guard(port) != ALWAYS]
        frames.schedule = Schedule(root, [*filter(None, plan.results), *flags]), flags
    schedule, flags = frames.schedule
    values: Values = {(plan.entry, index): value for index, value in enumerate(arguments)}
    _Tracer(apply).region(schedule, schedule.head, values)
    for flag in flags:
        try:
            ir.check(_get(values, flag), f"{flag[0].node.name!r} has no value: its branch was not taken")
        except errors.Error as error:
            raise blame(error, flag[0]) from None
    return [port and values[port] for port in plan.results]


def _get(values: Values, port: Port) -> Any:
    value = values.get(port)
    return ir.constant(False) if value is None and port[1] <= LIVE else value


def _require(values: Values, port: Port) -> Any:
    if (value := _get(values, port)) is None:
        raise ir.Unreachable  # the path that would have made it has failed
    return value


@dataclass
class _Tracer:
    apply: Apply

    def region(self, schedule: Schedule, region: Region, values: Values) -> None:
        for item in region:
            if isinstance(item, Branch):
                self._branch(schedule, item, values)
            elif item.inner:
                self._frame(schedule.inner[item], values)
            else:
                self._task(item, values)

    def _task(self, task: Task, values: Values) -> None:
        step = task.step
        if step is None:
            values[task.writes[0]] = ir.constant(True)
            return
        if not step.routing:
            outputs = self.apply(step, [port and _require(values, port) for port in step.inputs])
        else:
            value = _require(values, task.reads[0])
            outputs = [value if keeps_ref(step) else self.apply(step, [value])[0]] * 2
            if task.arm is not None:
                outputs[1], values[step, LIVE] = ir.constant(task.arm, dtypes.int32), ir.constant(True)
        values.update({(step, index): output for index, output in enumerate(outputs)})

    def _predicate(self, port: Port, values: Values) -> ir.Tensor:
        value = _require(values, port)
        if not isinstance(value, ir.Tensor):
            value = values[port] = value.read()
        if value.rank or not value.dtype.is_bool:
            raise ir.Uncompilable(f"the predicate {port[0].node.name!r} is not a bool scalar")
        return value

    def _branch(self, schedule: Schedule, branch: Branch, values: Values) -> None:
        before = {port: values.get(port) for port in branch.exports}

        def side(region: Region) -> list[Any]:
            values.update(before)
            self.region(schedule, region, values)
            return [_get(values, port) for port in branch.exports]

        if_true, if_false = branch.sides
        merged = ir.cond(self._predicate(branch.predicate, values), lambda: side(if_true), lambda: side(if_false))
        values.update(zip(branch.exports, merged, strict=True))

    def _frame(self, schedule: Schedule, outside: Values) -> None:
        guarded = schedule.guarded
        entered = {(enter, 0): _require(outside, (enter, 0)) for enter in guarded.frame.enters}
        values = entered | self._loop(schedule, entered) if guarded.condition else entered
        self.region(schedule, schedule.tail if guarded.condition else schedule.head, values)
        outside.update({(step, 0): values[step, 0] for step in guarded.exits})

    def _loop(self, schedule: Schedule, entered: Values) -> Values:
        assert schedule.guarded.condition
        predicate, sense = schedule.guarded.condition
        carried = schedule.guarded.carried
        ports = [(merge, 0) for merge, _ in carried] + [(merge, 1) for merge, _ in carried if 1 in merge.wanted]

        def arriving(values: Values, first: bool) -> list[Any]:
            arms = [(merge, enter if first else 1 - enter) for merge, enter in carried]
            given = [(merge, _require(values, merge.inputs[arm] or predicate)) for merge, arm in arms]
            data = [value if keeps_ref(merge) else self.apply(merge, [value])[0] for merge, value in given]
            return data + [ir.constant(arm, dtypes.int32) for merge, arm in arms if 1 in merge.wanted]

        def head(state: list[Any]) -> Any:
            values = entered | dict(zip(ports, state, strict=True))
            self.region(schedule, schedule.head, values)
            more = self._predicate(predicate, values)

            def body() -> list[Any]:
                self.region(schedule, schedule.body, values)
                return arriving(values, first=False)

            return more if sense else ~more, [values.get(port) for port in leaving], body

        leaving = [port for port in schedule.for_tail if port[0].routing != "NextIteration"]
        name = schedule.guarded.frame.name.removesuffix("/while_context")
        return dict(zip(leaving, ir.loop(head, arriving(entered, first=True), name), strict=True))
