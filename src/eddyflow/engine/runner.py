"""One kind of run of a session: the same feeds, fetches and targets, with any values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eddyflow import errors, ir
from eddyflow.engine.feeds import to_array
from eddyflow.graph import Graph
from eddyflow.lowering.evaluation import Evaluation, interpret
from eddyflow.lowering.plan import Planner
from eddyflow.state import Store


@dataclass
class Explanation:
    """What a run compiles to. `reasons` says why each node of the two lists is there."""

    host_ops: list[str] = field(default_factory=list)
    interpreted_ops: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    program: str = ""

    def __str__(self) -> str:
        return "\n".join(f"{name}: {reason}" for name, reason in self.reasons.items()) or "native"


class Runner:
    def __init__(
        self,
        graph: Graph,
        store: Store,
        feeds: Sequence[str],
        fetches: Sequence[str],
        targets: Sequence[str],
        mode: str = "native",
        threads: int | None = None,
    ) -> None:
        self.graph, self.store, self.mode, self.names = graph, store, mode, feeds
        self.planner = Planner(graph)
        ends = [graph.endpoint(name) for name in feeds]
        self.types = [graph.output_types(graph.node(n))[i] for n, i in ends]
        self.shapes = [
            graph.node(n).attrs.get("shape") if graph.node(n).op.startswith("Placeholder") else None for n, _ in ends
        ]
        self.plan = self.planner.plan(
            ends,
            [graph.endpoint(name) for name in fetches],
            [graph.node(t.lstrip("^").split(":")[0]).name for t in targets],
        )

    def _feeds(self, values: Sequence[Any]) -> list[ir.Tensor]:
        described = zip(values, self.types, self.shapes, self.names, strict=True)
        return [ir.constant(to_array(*each), each[1]) for each in described]

    def run(self, values: Sequence[Any], deadline: float | None = None) -> list[np.ndarray]:
        results = interpret(self.planner, self.plan, self.store, self._feeds(values), deadline)
        return [np.array(result.numpy(), order="C") for result in results]

    def explain(self, values: Sequence[Any]) -> Explanation:
        trace = ir.Trace()
        try:
            with trace.recording(), np.errstate(all="ignore"):
                feeds = [
                    x if x.dtype.is_integer and x.size <= 8 else trace.parameter(x.type) for x in self._feeds(values)
                ]
                trace.root.results = Evaluation(self.planner, self.store).results(self.plan, feeds)
        except (ir.Uncompilable, ir.Unreachable, errors.Error) as reason:
            names = [step.node.name for step in self.plan.steps]
            return Explanation([], names, {str(getattr(reason, "origin", "")): str(reason)})
        hosts = [each.origin.path for each in trace.root.walk() if each.op == "host" and each.origin]
        return Explanation(hosts, [], dict.fromkeys(hosts, "host"), trace.root.format())
