"""Which frame each step runs in, and what the ops that route tokens have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from eddyflow import errors, limits
from eddyflow.lowering.plan import Plan, Step, forward_sources

Apply = Callable[[Step, list[Any]], list[Any]]
"""Runs a step's op on inputs. For a step that routes, it reads the refs among them."""


@dataclass(eq=False)
class Frame:
    """A frame as the graph has it. A run makes one instance for each iteration of the parent that enters it."""

    name: str
    parent: Frame | None
    depth: int = 0
    steps: list[Step] = field(default_factory=list)  # an Enter runs in the parent, an Exit here
    enters: list[Step] = field(default_factory=list)
    children: dict[str, Frame] = field(default_factory=dict)


@dataclass
class Frames:
    """The frames of a plan."""

    root: Frame
    output_frame: dict[Step, Frame]
    users: dict[Step, list[tuple[Step, int, int]]]  # a user, its input and the output; both -1 for a control edge
    schedule: Any = None  # made when the plan is first traced


def blame(error: errors.Error, step: Step) -> errors.Error:
    """`error`, naming the step's node."""
    return error if error.node else error.at(step.node.name, f"at node {step.node.name!r} ({step.node.op})")


def frames_of(plan: Plan) -> Frames:
    """Find the frames, and check that every node's inputs agree on one."""
    if plan.analysis:
        return plan.analysis
    root = Frame("", None)
    found = Frames(root, {plan.entry: root}, {step: [] for step in (plan.entry, *plan.steps)})
    homes = {}
    for step in plan.steps:
        _check_arity(step)
        homes[step] = frame = next((found.output_frame[source] for source in forward_sources(step)), root)
        frame.steps.append(step)
        if step.routing == "Enter":
            name = step.node.attrs.get("frame_name", "")
            frame = frame.children.setdefault(name, Frame(name, frame, frame.depth + 1))
            limits.check("call_depth", frame.depth, "the depth of loops")
            frame.enters.append(step)
        elif step.routing == "Exit":
            if frame.parent is None:
                raise blame(errors.InvalidArgumentError("an Exit must be inside a frame"), step)
            frame = frame.parent
        found.output_frame[step] = frame
        for position, edge in enumerate(step.inputs):
            if edge:
                found.users[edge[0]].append((step, position, edge[1]))
        for source in step.controls:
            found.users[source].append((step, -1, -1))
    for step, home in homes.items():
        for source in step.sources():
            if (other := found.output_frame[source]) is not home:
                where = f"{source.node.name or 'a feed'!r} is in {other.name!r} and the node in {home.name!r}"
                raise blame(errors.InvalidArgumentError(f"the inputs are from different frames: {where}"), step)
    for edge in plan.results:
        if edge and (frame := found.output_frame[edge[0]]) is not root:
            raise blame(errors.InvalidArgumentError(f"cannot fetch a tensor inside the frame {frame.name!r}"), edge[0])
    plan.analysis = found
    return found


def _check_arity(step: Step) -> None:
    inputs = {"": len(step.inputs), "Switch": 2, "Merge": len(step.inputs) or 1}.get(step.routing, 1)
    if len(step.inputs) != inputs or (step.routing and max(step.wanted, default=0) >= output_count(step)):
        raise blame(errors.InvalidArgumentError("the node has the wrong number of inputs or outputs"), step)


def output_count(step: Step) -> int:
    """How many outputs a step that routes has."""
    if step.node.op == "_SwitchN":
        return step.node.attrs.get("num_outs", 0)
    return 2 if step.routing in ("Switch", "Merge") else 1


def keeps_ref(step: Step) -> bool:
    """Whether a step that routes passes a variable on, where others pass the value that it has then."""
    return step.node.op.startswith("Ref") or step.routing == "Switch" or is_invariant(step)


def is_invariant(step: Step) -> bool:
    """Whether a step is an Enter that feeds every iteration."""
    return step.routing == "Enter" and bool(step.node.attrs.get("is_constant"))
