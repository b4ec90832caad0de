"""An interpreted run in which a tool sees every node as it is applied."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from eddyflow import ir
from eddyflow.engine.feeds import to_array
from eddyflow.graph import Node, parse_endpoint
from eddyflow.lowering.evaluation import Evaluation
from eddyflow.lowering.plan import Planner, Step
from eddyflow.model import BoundSignature

Observer = Callable[[Node, str, list[Any], Callable[[], list[Any]]], list[Any]]
"""Gets a node, its name under its callers, its inputs, and a function that applies it. Returns the outputs."""


def observe(signature: BoundSignature, inputs: Mapping[str, Any], observer: Observer) -> None:
    """Interpret a call on a copy of the state. Nodes that only route tokens are not shown."""

    class Observed(Evaluation):
        def apply(self, step: Step, inputs: list[Any], caller: ir.Origin | None) -> list[Any]:
            if step.routing:
                return super().apply(step, inputs, caller)
            path = f"{caller.path}/{step.node.name}" if caller else step.node.name
            return observer(step.node, path, inputs, lambda: Evaluation.apply(self, step, inputs, caller))

    graph, (fetches, feeds, targets) = signature.session.graph, signature.arguments(inputs)
    planner = Planner(graph)
    ends = [graph.endpoint(name) for name in feeds]
    plan = planner.plan(ends, [graph.endpoint(name) for name in fetches], [parse_endpoint(name)[0] for name in targets])
    types = [graph.output_types(graph.nodes[name])[index] for name, index in ends]
    fed = [
        ir.constant(to_array(value, dtype, None, name), dtype)
        for (name, value), dtype in zip(feeds.items(), types, strict=True)
    ]
    with signature.session.copy() as session, np.errstate(all="ignore"):
        Observed(planner, session.store).results(plan, fed)
