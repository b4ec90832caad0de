"""Which rule gives the gradient of which op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from eddyflow.builder import Operand, Operation

Gradients = Sequence[Any]
"""For each input: a gradient, None, or a function that builds one if it is wanted. Those left off are None."""

F = TypeVar("F", bound=Callable[..., Gradients])


@dataclass(frozen=True)
class ForwardOp:
    """An op as its gradient sees it. Its tensors can be used even when they were made in a loop or a branch."""

    name: str
    type: str
    attrs: Mapping[str, Any]
    inputs: Sequence[Operand]
    outputs: Sequence[Operand]


class Rule(NamedTuple):
    """`function(emitter, op, *gradients of the outputs)`. Only a `sparse` rule is given `IndexedSlices`."""

    function: Callable[..., Gradients]
    sparse: bool = False


RULES: dict[str, Rule] = {}
FLAT: set[str] = set()


def rule(op_types: str, sparse: bool = False) -> Callable[[F], F]:
    """Register a function as the gradient of the op types in a space-separated list."""

    def register(function: F) -> F:
        RULES.update(dict.fromkeys(op_types.split(), Rule(function, sparse)))
        return function

    return register


def flat(op_types: str) -> None:
    """Declare that no gradient passes through these op types."""
    FLAT.update(op_types.split())


def rule_name(operation: Operation) -> str:
    """The name that an op's rule goes by. A graph may ask for that of another op."""
    override = operation.attributes.get("_gradient_op_type")
    return override if override in RULES or override in FLAT else operation.type
