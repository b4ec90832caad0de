"""TensorFlow's graph system in Python, compiled to native code, without TensorFlow."""

# ruff: noqa: F401, F403

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Any

from eddyflow import dtypes, errors, limits
from eddyflow.dtypes import (
    DType,
    bfloat16,
    bool,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    qint8,
    qint16,
    qint32,
    quint8,
    quint16,
    resource,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
    variant,
)
from eddyflow.graph import Graph
from eddyflow.model import Model, load
from eddyflow.session import Session

if TYPE_CHECKING:
    from eddyflow import training
    from eddyflow.building import *
    from eddyflow.scoring import predict
else:

    def __getattr__(name: str) -> Any:
        """The names for building are imported on first use, so that running a model does not pay for them."""
        if name == "training":
            return importlib.import_module("eddyflow.training")
        if name == "predict":
            return importlib.import_module("eddyflow.scoring").predict
        # A submodule's name comes here too, just before it is imported.
        if name.startswith("_") or importlib.util.find_spec(f"eddyflow.{name}"):
            raise AttributeError(f"module 'eddyflow' has no attribute {name!r}")
        building = importlib.import_module("eddyflow.building")
        if name not in building.__all__:
            raise AttributeError(f"module 'eddyflow' has no attribute {name!r}")
        globals()[name] = value = getattr(building, name)
        return value
