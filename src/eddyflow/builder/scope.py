"""Scopes: where new ops go, and what they are named and wait for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eddyflow import builder, errors
from eddyflow.builder.bodies import Body, GraphBody, active
from eddyflow.builder.operands import Operand, Operation
from eddyflow.graph import Graph

if TYPE_CHECKING:
    from eddyflow.builder.operators import Op

_NAME = re.compile(r"[A-Za-z0-9.][\w./>-]*", re.ASCII)


@dataclass(frozen=True, init=False, eq=False)
class Scope:
    """An immutable set of properties for new ops. `Scope(graph)` builds in a graph; `Scope()` runs each op at once."""

    body: Body
    prefix: str = ""
    name: str | None = None
    device: str = ""
    controls: tuple[Operation, ...] = ()
    is_init: bool = False

    def __init__(self, graph: Graph | Body | None = None) -> None:
        if not isinstance(graph, Graph | Body | None):
            raise errors.InvalidArgumentError(f"expected a Graph, or nothing for eager mode, but got {graph!r}")
        self.__dict__["body"] = GraphBody.of(graph) if isinstance(graph, Graph) else graph or builder.eager.body()

    def replace(self, **changes: Any) -> Scope:
        """A copy with other values for some fields."""
        copy = object.__new__(Scope)
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    @property
    def graph(self) -> Graph:
        """The graph that holds the new ops, or their function."""
        return self.target.graph

    @property
    def target(self) -> Body:
        """Where an op goes now: into the innermost function being built inside this scope's body, if there is one."""
        inner = active()
        return inner if inner is not None and not self.is_init and inner.is_within(self.body) else self.body

    @property
    def is_eager(self) -> bool:
        """Whether ops run as they are built."""
        return self.target.is_eager

    def unnamed(self) -> Scope:
        """The scope for the parts of an op, which must not take the name that is meant for the op."""
        return self if self.name is None else self.replace(name=None)

    def make_op_name(self, default: str) -> str:
        """Claim a full name that nothing else has: this scope's name, or else `default`, under its prefix."""
        return self.target.unique_name(self.prefix + (self.name or default))

    def with_sub_scope(self, name: str) -> Scope:
        """Names get the prefix `name/`, made unique. A name given by `with_name` is used instead."""
        return self.replace(prefix=self.make_op_name(_checked(name)) + "/", name=None)

    def with_name(self, name: str | None) -> Scope:
        """Ops are called `name`, `name_1`, ... None changes nothing."""
        return self if name is None else self.replace(name=_checked(name))

    def with_device(self, device: str) -> Scope:
        """Ops ask for a device, which matters only to TensorFlow."""
        return self.replace(device=device)

    def with_init_scope(self) -> Scope:
        """Ops go to the top level of the graph, and those that change state run once as each session starts."""
        target = self.target
        eager = target.is_eager or target.root.shares_eager_state
        return self.replace(body=builder.eager.body() if eager else target.root, controls=(), is_init=True)

    def with_control_dependencies(self, controls: Iterable[Op | Operation | Operand]) -> Scope:
        """Ops wait for `controls`, which replace any given before."""
        return self.replace(controls=tuple(dict.fromkeys(map(operation_of, controls))))


def operation_of(value: Op | Operation | Operand) -> Operation:
    """The operation behind an op or an operand."""
    found = value.as_output().operation if isinstance(value, Operand) else getattr(value, "operation", value)
    if not isinstance(found, Operation):
        raise errors.InvalidArgumentError(f"expected an op or an operand, but got {value!r}")
    return found


def _checked(name: str) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise errors.InvalidArgumentError(
            f"{name!r} cannot name a node: start with a letter, a digit or '.', and go on with those or '_', '-', '/'"
        )
    return name
