"""Serialized tf.Example inputs from dicts, for models whose signature parses them.

>>> from eddyflow import examples
>>> batch = examples.from_rows([{"age": 31, "fare": 7.25, "tags": ["new", "web"]}])
>>> model(examples=batch)  # doctest: +SKIP

A feature's kind follows its values: text and bytes make a bytes list, floats a float list, and integers and bools an
int64 list. Where a model wants floats and the data has whole numbers, say so: `dtypes={"fare": ef.float32}`. An array
is flattened, and a feature whose value is None is left out.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from eddyflow import errors
from eddyflow.dtypes import DType, as_dtype, float32, int64, string
from eddyflow.formats import schema
from eddyflow.formats.tensors import string_array, to_bytes

__all__ = ["from_columns", "from_rows", "serialize", "serialize_sequence"]

Kinds = Mapping[str, Any] | None
_FIELDS = {string: "bytes_list", float32: "float_list", int64: "int64_list"}


def _kind_of(name: str, values: Iterable[Any]) -> DType | None:
    """The kind of list that holds some values, or None if there are none."""
    types = set(map(type, values))
    for kind, allowed in ((string, (str, bytes)), (int64, (Integral, np.bool_)), (float32, (Real, np.bool_))):
        if all(issubclass(each, allowed) for each in types):
            return kind if types else None
    found = " and ".join(sorted(each.__name__ for each in types))
    raise errors.InvalidArgumentError(f"the feature {name!r} must hold only text or only numbers, but holds {found}")


def _features(name: str, members: Iterable[Any], dtypes: Kinds) -> list[Any]:
    """A Feature message for each value of one feature, all of one kind. None stays None."""
    listed = [None if member is None else np.asarray(member, object).ravel().tolist() for member in members]
    kind = found = _kind_of(name, (value for values in listed for value in values or ()))
    if dtypes and name in dtypes:
        asked = as_dtype(dtypes[name])
        kind = string if asked is string else float32 if asked.is_floating else int64
        if found not in (None, kind) and (found, kind) != (int64, float32):
            raise errors.InvalidArgumentError(f"the feature {name!r} should hold {kind}, but holds {found}")

    def feature(values: list[Any]) -> Any:
        if kind is None:
            return schema.Feature()
        convert: Any = to_bytes if kind is string else float if kind is float32 else int
        try:
            return schema.Feature(**{_FIELDS[kind]: {"value": list(map(convert, values))}})
        except (ValueError, OverflowError) as error:
            raise errors.InvalidArgumentError(f"the feature {name!r} does not fit {kind}: {error}") from None

    return [None if values is None else feature(values) for values in listed]


def _maps(rows: list[Mapping[str, Any]], dtypes: Kinds) -> list[dict[str, Any]]:
    """The Features message of each row, as a dict."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: _features(name, (row.get(name) for row in rows), dtypes) for name in names}
    return [
        {"feature": {name: column[number] for name, column in columns.items() if column[number] is not None}}
        for number in range(len(rows))
    ]


def from_rows(rows: Iterable[Mapping[str, Any]], dtypes: Kinds = None) -> np.ndarray:
    """A vector of serialized Examples, one for each dict. A feature with a float in any row is float in all."""
    messages = (schema.Example(features=features) for features in _maps(list(rows), dtypes))
    return string_array([message.SerializeToString(deterministic=True) for message in messages])


def from_columns(columns: Mapping[str, Any], dtypes: Kinds = None) -> np.ndarray:
    """A vector of serialized Examples from a dict of columns of one length, or a pandas DataFrame."""
    listed = {name: list(column) for name, column in columns.items()}
    if len(set((sizes := {name: len(column) for name, column in listed.items()}).values())) > 1:
        raise errors.InvalidArgumentError(f"the columns must have one length, but have {sizes}")
    return from_rows((dict(zip(listed, row, strict=True)) for row in zip(*listed.values(), strict=True)), dtypes)


def serialize(features: Mapping[str, Any], dtypes: Kinds = None) -> bytes:
    """One serialized Example."""
    return from_rows([features], dtypes)[0]


def serialize_sequence(context: Mapping[str, Any], steps: Mapping[str, Iterable[Any]], dtypes: Kinds = None) -> bytes:
    """One serialized SequenceExample. `steps` gives each feature list a value for every step."""
    lists = {
        name: {"feature": [feature or schema.Feature() for feature in _features(name, values, dtypes)]}
        for name, values in steps.items()
    }
    message = schema.SequenceExample(context=_maps([context], dtypes)[0], feature_lists={"feature_list": lists})
    return message.SerializeToString(deterministic=True)
