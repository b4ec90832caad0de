"""Compiled programs as cache entries, so that a warm start neither traces nor compiles. Nothing is pickled."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.codegen import abi
from eddyflow.dtypes import DType
from eddyflow.graph import Graph
from eddyflow.jit.executable import Compiled
from eddyflow.jit.recipe import Recipe

Constants = Mapping[int, tuple[str, str]]
"""The function ("" for none) and the node that holds each array, by the array's identity."""


def to_bytes(compiled: Compiled, fixed: Mapping[int, bytes], constants: Constants) -> bytes:
    """A program with no host calls. A constant of the graph's is stored as the name of its node."""
    blobs = bytearray(compiled.code)

    def encode(value: Any) -> Any:
        if isinstance(value, DType):
            return {"$dtype": value.name}
        if dataclasses.is_dataclass(value):
            return vars(value)
        if isinstance(value, bytes):
            blobs.extend(value)
            return {"$bytes": [len(blobs) - len(value), len(blobs)]}
        if not isinstance(value, np.ndarray):
            return value.item()
        if id(value) in constants:
            return {"$constant": constants[id(value)]}
        content = value.ravel().tolist() if value.dtype.hasobject else value.tobytes()
        return {"$array": [dtypes.of_numpy(value.dtype), value.shape, content]}

    parts = (
        len(compiled.code),
        compiled.interface,
        compiled.recipe,
        compiled.variables,
        compiled.written,
        [*fixed.items()],
    )
    return json.dumps(parts, default=encode).encode() + b"\n" + blobs


def from_bytes(entry: bytes, graph: Graph) -> tuple[Compiled, dict[int, bytes]]:
    """The program, and the feeds that it holds fixed."""
    text, _, blobs = entry.partition(b"\n")

    def decode(item: dict[str, Any]) -> Any:
        match item:
            case {"$dtype": str(name)}:
                return dtypes.BY_NAME[name]
            case {"$bytes": [int(start), stop]}:
                return blobs[start:stop]
            case {"$constant": [str(function), node]}:
                return (graph.function(function) if function else graph).nodes[node].attrs["value"]
            case {"$array": [dtype, shape, content]}:
                flat = np.array(content, object) if dtype.is_object else np.frombuffer(content, dtype.numpy)
                return flat.reshape(shape)
        return item

    size, described, (steps, results), variables, written, fixed = json.loads(text, object_hook=decode)
    interface = abi.Interface(**described | {"sites": [abi.Site(**site) for site in described["sites"]]})
    steps = [(op, operands, {key: _tuples(value) for key, value in attrs.items()}) for op, operands, attrs in steps]
    variables = {name: _tuples(type_) for name, type_ in variables.items()}
    return Compiled(blobs[:size], interface, Recipe(steps, results), variables, written), dict(fixed)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
