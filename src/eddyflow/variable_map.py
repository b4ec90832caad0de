"""A session's variables by name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from eddyflow import errors
from eddyflow.engine.feeds import to_array
from eddyflow.graph import VARIABLE_OPS, Graph, Node, parse_endpoint, variable_name
from eddyflow.graph.variables import declared_shape, variable_nodes
from eddyflow.state import Store, Variable


class VariableMap(Mapping[str, np.ndarray]):
    """Reading an item copies a variable's value, and setting one assigns it.

    A key is the variable's name, the name of its node or tensor, or the object that `ops.variable` gave.
    """

    def __init__(self, graph: Graph, store: Store) -> None:
        self._graph, self._store = graph, store
        self.nodes = variable_nodes(graph.nodes)

    def __getitem__(self, key: Any) -> np.ndarray:
        with self._store.lock.exclusive():
            variable = self.variable(key)
            return np.array(variable.snapshot() if variable.array is None else variable.array)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.update({key: value})

    def update(self, values: Mapping[Any, Any]) -> None:
        """Assign several variables at once: all of them or, if a value does not fit, none."""
        arrays = []
        for key, value in values.items():
            node = self.node(key)
            array = np.array(to_array(value, node.attrs["dtype"].storage, None, variable_name(node)))
            if not accepts_shape(self._graph, node, array.shape):
                name, shape = variable_name(node), list(declared_shape(node) or ())
                raise errors.InvalidArgumentError(
                    f"the variable {name!r} has shape {shape}, but got {list(array.shape)}"
                )
            arrays.append((self.variable(key), array))
        with self._store.lock.exclusive():
            for variable, array in arrays:
                variable.set(array)

    def uninitialized(self) -> list[str]:
        """The names of those that have no value."""
        return [name for name in self.nodes if self.variable(name).array is None]

    def node(self, key: Any) -> Node:
        """The node that declares a variable."""
        if (node := self._find(key)) is None:
            name = _name(key)
            raise errors.NotFoundError(f"the graph has no variable named {name!r}{errors.suggest(name, self.nodes)}")
        return node

    def variable(self, key: Any) -> Variable:
        """The state behind a key."""
        node = self.node(key)
        return self._store.variable(variable_name(node), node.attrs["dtype"], declared_shape(node))

    def _find(self, key: Any) -> Node | None:
        name = _name(key)
        node = self.nodes.get(name) or self._graph.nodes.get(parse_endpoint(name)[0])
        return node if node and node.op in VARIABLE_OPS else self.nodes.get(parse_endpoint(name)[0])

    def get(self, key: Any, default: Any = None) -> Any:
        return default if self._find(key) is None else self[key]

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<{len(self)} variables: {errors.some(self)}>"


def _name(key: Any) -> str:
    key = getattr(key, "handle", key)
    return str(getattr(key, "name", key))


def accepts_shape(graph: Graph, node: Node, shape: tuple[int, ...]) -> bool:
    """Whether a variable may take a value of this shape: one that it declares, or any if the graph reshapes it."""
    declared = declared_shape(node)
    if declared is None or (
        len(declared) == len(shape) and all(a in (None, b) for a, b in zip(declared, shape, strict=True))
    ):
        return True
    assigns = (each for each in graph.nodes.values() if each.op == "Assign" and each.inputs[:1] == [(node.name, 0)])
    return any(not each.attrs["validate_shape"] for each in assigns)
