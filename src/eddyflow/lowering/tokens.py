"""The token interpreter: frames, deadness and merges exactly as TensorFlow's executor defines them."""

from __future__ import annotations

import heapq
import itertools
import math
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from eddyflow import dtypes, errors, ir
from eddyflow.lowering.frames import Apply, Frame, blame, frames_of, is_invariant, keeps_ref, output_count
from eddyflow.lowering.plan import Plan, Step
from eddyflow.ops.waiting import Waiting
from eddyflow.state.lock import check_deadline

_DEAD: Any = object()
_ABSENT: Any = object()
_POLL_SECONDS = 5e-4
Outputs = Sequence[Any] | None
"""What a step gave; None if it was dead."""


@dataclass(slots=True)
class _Arrivals:
    inputs: list[Any]
    missing: int
    missing_controls: int
    dead: bool = False
    queued: bool = False


@dataclass(eq=False)
class _Instance:
    frame: Frame
    parent: _Iteration | None
    missing_enters: int
    most_open: int = 1
    iterations: dict[int, _Iteration] = field(default_factory=dict)
    invariants: list[tuple[Step, Outputs]] = field(default_factory=list)
    held_back: list[tuple[Step, Outputs]] = field(default_factory=list)  # for an iteration past `most_open`
    exits: dict[Step, bool] = field(default_factory=dict)  # whether each has been live
    opened: int = 0


@dataclass(eq=False)
class _Iteration:
    instance: _Instance
    number: int
    key: tuple[float, ...]
    arrivals: dict[Step, _Arrivals] = field(default_factory=dict)
    children: dict[Frame, _Instance] = field(default_factory=dict)
    queued: int = 0


def interpret_frames(plan: Plan, arguments: Sequence[Any], apply: Apply, deadline: float | None) -> list[Any]:
    """The results of a plan that routes tokens."""
    outputs = _Executor(plan, apply).run(arguments, deadline)
    results = []
    for edge in plan.results:
        value = edge and (given[edge[1]] if (given := outputs.get(edge[0])) else _DEAD)
        if edge and value is _DEAD:
            raise blame(errors.InvalidArgumentError("the tensor has no value: its branch was not taken"), edge[0])
        results.append(value)
    return results


class _Executor:
    def __init__(self, plan: Plan, apply: Apply) -> None:
        self.plan, self.apply, self.frames = plan, apply, frames_of(plan)
        self.ready: list[tuple[tuple[float, ...], Step, _Iteration]] = []
        self.fetched: dict[Step, Outputs] = {edge[0]: None for edge in plan.results if edge}
        self.serials = itertools.count()
        self.waiting: deque[tuple[Step, _Iteration, Waiting]] = deque()

    def run(self, arguments: Sequence[Any], deadline: float | None) -> dict[Step, Outputs]:
        root = self._open(_Instance(self.frames.root, None, 0))
        self._send(self.plan.entry, [*arguments, None], root)
        for step in self.plan.steps:
            if not step.controls and not any(step.inputs):
                self._queue(step, self._arrivals(step, root), root)
        while self.ready or self.waiting:
            check_deadline(deadline)
            if self.ready:
                self._advance(*heapq.heappop(self.ready)[1:])
            elif not any(self._advance(*self.waiting.popleft()) for _ in range(len(self.waiting))):
                time.sleep(_POLL_SECONDS)
        return self.fetched

    def _advance(self, step: Step, iteration: _Iteration, waiting: Waiting | None = None) -> bool:
        """Run a step, or go on with one that waits. Returns whether it has finished."""
        outputs: Outputs
        try:
            if waiting is None:
                outputs = self._execute(step, iteration.arrivals[step])
            elif (resumed := waiting.resume()) is not None:
                outputs = [*resumed, None]
            else:
                self.waiting.append((step, iteration, waiting))
                return False
        except Waiting as begun:
            self.waiting.append((step, iteration, begun))
            return False
        except errors.Error as error:
            blame(error, step)
            while iteration.instance.parent:
                name = iteration.instance.frame.name.removesuffix("/while_context")
                error.trail[-1] += f", iteration {iteration.number} of {name!r}"
                iteration = iteration.instance.parent
            raise
        self._route(step, outputs, iteration)
        iteration.queued -= 1
        self._retire(iteration.instance)
        return True

    def _execute(self, step: Step, arrivals: _Arrivals) -> Outputs:
        inputs, arrivals.inputs = arrivals.inputs, [None] * len(arrivals.inputs)
        index = 0
        if step.routing == "Merge":
            index = next((k for k, value in enumerate(inputs) if value is not _DEAD and value is not _ABSENT), -1)
            if index < 0:
                return None
        elif arrivals.dead and step.node.op != "ControlTrigger":
            return None
        if not step.routing:
            return [*self.apply(step, inputs), None]
        value = inputs[index] if keeps_ref(step) else self.apply(step, [inputs[index]])[0]
        if step.routing != "Switch":
            return [value, ir.constant(index, dtypes.int32)]
        [choice] = self.apply(step, inputs[1:])
        ir.check(choice.rank == 0, "the predicate must be a scalar, but has shape {}", choice.shape)
        ir.check(choice.dtype.is_bool or choice.dtype.is_integer, "the predicate cannot be {}", choice.dtype)
        count, taken = output_count(step), int(choice.numpy())
        taken = taken if 0 <= taken < count else count - 1
        return [value if port == taken else _DEAD for port in range(count)]

    def _route(self, step: Step, outputs: Outputs, iteration: _Iteration) -> None:
        instance = iteration.instance
        if step.routing == "Enter":
            self._enter(step, outputs, iteration)
        elif step.routing == "Exit":
            if outputs and not instance.exits.get(step) and instance.parent:
                self._send(step, outputs, instance.parent)
            instance.exits[step] = bool(outputs) or instance.exits.get(step, False)
        elif step.routing != "NextIteration":
            self._send(step, outputs, iteration)
        elif outputs and iteration.number + 1 < instance.opened:
            self._send(step, outputs, instance.iterations[iteration.number + 1])
        elif outputs and len(instance.iterations) < instance.most_open:
            self._send(step, outputs, self._open(instance))
        elif outputs:
            instance.held_back.append((step, outputs))

    def _enter(self, step: Step, outputs: Outputs, parent: _Iteration) -> None:
        frame = self.frames.output_frame[step]
        if frame not in parent.children:
            most_open = max(step.node.attrs.get("parallel_iterations", 1), 1)
            parent.children[frame] = _Instance(frame, parent, len(frame.enters), most_open)
            self._open(parent.children[frame])
        instance = parent.children[frame]
        if is_invariant(step):
            instance.invariants.append((step, outputs))
        for iteration in instance.iterations.values() if is_invariant(step) else [instance.iterations[0]]:
            self._send(step, outputs, iteration)
        instance.missing_enters -= 1
        self._retire(instance)

    def _open(self, instance: _Instance) -> _Iteration:
        key = (*instance.parent.key, next(self.serials)) if instance.parent else (next(self.serials),)
        iteration = instance.iterations[instance.opened] = _Iteration(instance, instance.opened, key)
        instance.opened += 1
        held_back, instance.held_back = instance.held_back, []
        for step, outputs in instance.invariants + held_back:
            self._send(step, outputs, iteration)
        return iteration

    def _retire(self, instance: _Instance) -> None:
        """Close the iterations that are over, oldest first, and then the instance."""
        while instance.iterations and not instance.missing_enters:
            oldest = next(iter(instance.iterations.values()))
            if oldest.queued or oldest.children:
                return
            del instance.iterations[oldest.number]
            if instance.held_back:
                self._open(instance)
            if not instance.iterations and (parent := instance.parent):
                for step, was_live in instance.exits.items():
                    if not was_live:
                        self._send(step, None, parent)
                del parent.children[instance.frame]
                instance = parent.instance

    def _arrivals(self, step: Step, iteration: _Iteration) -> _Arrivals:
        if (found := iteration.arrivals.get(step)) is None:
            inputs = [edge and _ABSENT for edge in step.inputs]
            found = iteration.arrivals[step] = _Arrivals(inputs, len(inputs) - inputs.count(None), len(step.controls))
        return found

    def _send(self, source: Step, outputs: Outputs, iteration: _Iteration) -> None:
        if source in self.fetched:
            self.fetched[source] = outputs
        for user, position, port in self.frames.users[source]:
            arrivals = self._arrivals(user, iteration)
            value = _DEAD if not outputs else None if position < 0 else outputs[port]
            if position < 0:
                arrivals.missing_controls -= 1
            else:
                arrivals.inputs[position] = value
                arrivals.missing -= 1
            if user.routing != "Merge":
                arrivals.dead |= value is _DEAD
            elif position >= 0 and (value is not _DEAD or source.routing == "Enter"):
                arrivals.missing = 0
            if arrivals.missing <= 0 and not arrivals.missing_controls and not arrivals.queued:
                self._queue(user, arrivals, iteration)

    def _queue(self, step: Step, arrivals: _Arrivals, iteration: _Iteration) -> None:
        arrivals.queued = True
        iteration.queued += 1
        # Earlier iterations go first, and a late step also waits for the loops inside its own iteration.
        heapq.heappush(self.ready, ((*iteration.key, math.inf if step.late else -1, step.position), step, iteration))
