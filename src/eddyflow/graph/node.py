"""Nodes and functions as plain Python data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from eddyflow.dtypes import DType

Endpoint = tuple[str, int]
"""A node's name and the flat index of one of its outputs."""

PartialShape = tuple[int | None, ...] | None
"""A shape attribute: None for an unknown dimension, or for an unknown rank."""


@dataclass(slots=True, eq=False)
class Node:
    """One operation of a graph or a function.

    `attrs` holds Python values, with defaults filled in: int, float, bool, str (bytes that are not UTF-8 as
    surrogate escapes), DType, PartialShape, np.ndarray, FunctionRef, or a list of one of those.
    """

    name: str
    op: str
    inputs: list[Endpoint] = field(default_factory=list)
    controls: list[str] = field(default_factory=list)
    attrs: Mapping[str, Any] = field(default_factory=dict)
    device: str = ""
    origin: str = ""  # the user's file and line, for a node that was built in Python


@dataclass(slots=True)
class FunctionRef:
    """A function attribute: a name in the library, and values for that function's own attributes."""

    name: str
    attrs: Mapping[str, Any] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Function:
    """A function of the library. An argument is the endpoint `(its name, 0)`; `nodes` has no node for it."""

    name: str
    arguments: dict[str, DType]
    nodes: dict[str, Node]
    results: list[Endpoint]
    result_types: dict[str, DType]
    control_results: list[str] = field(default_factory=list)
