"""Where a run's time goes.

Native code fuses nodes, so it has one time for the whole call. The times by node and by loop are the interpreter's.
"""

from __future__ import annotations

import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from eddyflow.formats import files
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph, Node
from eddyflow.graph.roles import frames_around
from eddyflow.model import BoundSignature, Model
from eddyflow.tools import census
from eddyflow.tools.observing import observe
from eddyflow.tools.text import count, table

_MOST_EVENTS = 500_000
_TIMING_SECONDS = 0.5


@dataclass
class Cost:
    """The seconds spent in something, over `count` applications or, for a loop, iterations."""

    seconds: float = 0.0
    count: int = 0
    op: str = ""


@dataclass
class Profile:
    """`call_seconds` is a warm call in the session's `mode`. The rest is from one interpreted run.

    A node's time leaves out the functions that it calls; a loop's takes in everything inside it.
    """

    mode: str
    call_seconds: float
    nodes: dict[str, Cost] = field(default_factory=lambda: defaultdict(Cost))
    loops: dict[str, Cost] = field(default_factory=lambda: defaultdict(Cost))
    events: list[tuple[str, str, float, float]] = field(default_factory=list)  # node, op, start and seconds

    @property
    def ops(self) -> dict[str, Cost]:
        """The nodes' costs added up by op type."""
        totals: dict[str, Cost] = defaultdict(Cost)
        for cost in self.nodes.values():
            totals[cost.op].seconds += cost.seconds
            totals[cost.op].count += cost.count
        return dict(totals)

    def format(self, top: int | None = 15) -> str:
        """Tables of the costliest loops, op types and nodes."""
        total = sum(cost.seconds for cost in self.nodes.values())
        lines = [
            f"One call takes {self.call_seconds * 1e3:,.3f} ms in {self.mode} mode.",
            f"The tables are from the interpreter, where {count(len(self.nodes), 'node')} took {total * 1e3:,.3f} ms.",
        ]
        for title, unit, costs in (
            ("loop", "iterations", self.loops),
            ("op", "runs", self.ops),
            ("node", "runs", self.nodes),
        ):
            rows = [
                (f"{cost.seconds * 1e3:,.3f}", f"{cost.seconds / (total or 1):.1%}", f"{cost.count:,}", name, cost.op)
                for name, cost in sorted(costs.items(), key=lambda item: -item[1].seconds)
            ]
            if rows:
                lines += ["", *table([("ms", "share", unit, title, ""), *rows], top and top + 1, right=(0, 1, 2))]
        return "\n".join(lines)

    __str__ = format

    def save(self, path: PathLike) -> None:
        """Write the interpreted run as a trace that Perfetto opens. It holds the first 500,000 applications."""
        events = [
            {"name": name, "cat": op, "ph": "X", "ts": start * 1e6, "dur": seconds * 1e6, "pid": 1, "tid": 1}
            for name, op, start, seconds in self.events
        ]
        title = {"name": "process_name", "ph": "M", "pid": 1, "args": {"name": "Eddyflow interpreter"}}
        files.write_atomically(path, json.dumps({"traceEvents": [title, *events]}).encode())


def profile(model: Model | BoundSignature, inputs: Mapping[str, Any]) -> Profile:
    """Time a call of a signature, or of a model's default one. The model's state does not change."""
    signature = model.signature() if isinstance(model, Model) else model
    result = Profile(signature.session.mode, _time_call(signature, inputs))
    graph = signature.session.graph
    bodies = census.bodies(graph, graph.nodes.values()).values()
    frames = {body[name]: around for body in bodies for name, around in frames_around(body).items()}
    observe(signature, inputs, lambda node, path, inputs, apply: apply())  # imports, and decodes the constants
    observe(signature, inputs, _Recorder(result, frames, graph))
    result.nodes, result.loops = dict(result.nodes), dict(result.loops)
    return result


def _time_call(signature: BoundSignature, inputs: Mapping[str, Any]) -> float:
    with signature.session.copy() as session:
        call = BoundSignature(session, signature.key, signature.spec)
        call(**inputs)
        times: list[float] = []
        deadline = time.perf_counter() + _TIMING_SECONDS
        while len(times) < 3 or (time.perf_counter() < deadline and len(times) < 1000):
            start = time.perf_counter()
            call(**inputs)
            times.append(time.perf_counter() - start)
    return statistics.median(times)


class _Recorder:
    def __init__(self, result: Profile, frames: Mapping[Node, tuple[str, ...]], graph: Graph) -> None:
        self.result, self.frames, self.graph = result, frames, graph
        self.runs: Counter[Node | None] = Counter()
        self.origin = time.perf_counter()
        self.inner = [0.0]  # for each node that is running, the time of those that it has called

    def __call__(self, node: Node, path: str, inputs: list[Any], apply: Callable[[], list[Any]]) -> list[Any]:
        result, is_while = self.result, node.op in ("While", "StatelessWhile")
        tests_before = self._tests(node) if is_while else 0
        self.inner.append(0.0)
        start = time.perf_counter()
        outputs = apply()
        seconds = time.perf_counter() - start
        cost = result.nodes[path]
        cost.seconds, cost.count, cost.op = cost.seconds + seconds - self.inner.pop(), cost.count + 1, node.op
        self.inner[-1] += seconds
        if len(result.events) < _MOST_EVENTS:
            result.events.append((path, node.op, start - self.origin, seconds))
        caller = path.removesuffix(node.name)
        loops = [caller + frame.removesuffix("/while_context") for frame in self.frames.get(node, ())]
        for name in loops:
            result.loops[name].seconds += seconds
            result.loops[name].op = "frame"
        if node.op == "LoopCond" and loops:
            result.loops[loops[-1]].count += bool(outputs[0].numpy())
        self.runs[node] += 1
        if is_while:
            # The condition is computed once for each iteration, and once more.
            loop = result.loops[path]
            loop.seconds, loop.op = loop.seconds + seconds, node.op
            loop.count += max(self._tests(node) - tests_before - 1, 0)
        return outputs

    def _tests(self, loop: Node) -> int:
        condition = self.graph.function(loop.attrs["cond"])
        return self.runs[condition.nodes.get(condition.results[0][0])]
