"""Columns as JSON text, and back."""

from __future__ import annotations

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from eddyflow.tools.text import json_text

_AS_JSON = {b"eddyflow.encoding": b"json"}


def json_field(name: str) -> pa.Field:
    """A column of JSON values that no one Arrow type holds exactly, each kept as its JSON text."""
    return pa.field(name, pa.string(), metadata=_AS_JSON)


def holds_json(field: pa.Field) -> bool:
    return field.metadata == _AS_JSON


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_bytes(kind: pa.DataType) -> bool:
    return kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind)


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType) and not pa.types.is_map(kind)


def decoded(column: pa.Array) -> pa.Array:
    """The plain values behind a dictionary or an extension type."""
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    return column.dictionary_decode() if isinstance(column, pa.DictionaryArray) else column


def unquoted(column: pa.Array) -> pa.Array:
    """JSON text in which each string stands as itself."""
    cells = column.to_pylist()
    return pa.array([json.loads(cell) if cell and cell[0] == '"' else cell for cell in cells], pa.string())


def to_json(column: pa.Array) -> pa.Array:
    """The JSON text of each cell."""
    if isinstance(column.type, pa.BaseExtensionType) and column.type.extension_name == "arrow.uuid":
        return _dump(column)
    column = decoded(column)
    kind = column.type
    if pa.types.is_floating(kind):
        text = pc.replace_substring_regex(column.cast(pa.string()), r"^(-?\d+)$", r"\1.0")
        text = pc.replace_substring(pc.replace_substring(text, "inf", "Infinity"), "nan", "NaN")
    elif pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        text = column.cast(pa.string())
    elif is_list(kind):
        lists = column.cast(pa.large_list(kind.value_type))
        first, last = lists.offsets[0], lists.offsets[-1]
        items = to_json(lists.values[first.as_py() : last.as_py()])
        joined = pc.binary_join(pa.LargeListArray.from_arrays(pc.subtract(lists.offsets, first), items), ", ")
        text = pc.if_else(column.is_valid(), pc.binary_join_element_wise("[", joined, "]", ""), None)
    else:
        text = _dump(column.cast(pa.string()) if pa.types.is_temporal(kind) else column)
    return text.fill_null("null")


def _dump(column: pa.Array) -> pa.Array:
    encode = json.JSONEncoder(ensure_ascii=False, default=_spell).encode
    return pa.array(map(encode, column.to_pylist()), pa.string())


def _spell(value: Any) -> Any:
    return json_text(value) if isinstance(value, bytes) else str(value)
