"""Values nested in lists, tuples and dicts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from eddyflow import errors


def flatten(nested: Any) -> list[Any]:
    """The leaves in order. None has none."""
    if isinstance(nested, Mapping | list | tuple):
        return [leaf for each in (nested.values() if isinstance(nested, Mapping) else nested) for leaf in flatten(each)]
    return [] if nested is None else [nested]


def flatten_like(model: Any, nested: Any, what: str) -> list[Any]:
    """The parts of `nested` that stand where `model` has its leaves. Lists and tuples match each other."""
    if isinstance(model, Mapping) and isinstance(nested, Mapping) and model.keys() == nested.keys():
        return [leaf for key in model for leaf in flatten_like(model[key], nested[key], what)]
    if isinstance(model, list | tuple) and isinstance(nested, list | tuple) and len(model) == len(nested):
        return [leaf for pair in zip(model, nested, strict=True) for leaf in flatten_like(*pair, what)]
    if isinstance(model, Mapping | list | tuple) or (model is None) != (nested is None):
        raise errors.InvalidArgumentError(f"{what} must have the structure of {model!r:.200}, but is {nested!r:.200}")
    return [] if model is None else [nested]


def pack(model: Any, leaves: Iterable[Any]) -> Any:
    """`model` with other leaves."""
    return _pack(model, iter(leaves))


def _pack(model: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(model, Mapping):
        return {key: _pack(each, leaves) for key, each in model.items()}
    if isinstance(model, list | tuple):
        return getattr(model, "_make", type(model))([_pack(each, leaves) for each in model])
    return None if model is None else next(leaves)
