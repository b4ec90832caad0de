"""Tensors and Examples as TensorFlow Serving spells them in JSON."""

from __future__ import annotations

import base64
import json
from itertools import chain
from typing import Any

import numpy as np
import orjson

from eddyflow import dtypes, errors, examples
from eddyflow.dtypes import DType
from eddyflow.formats.tensors import string_array
from eddyflow.serving.version import Arrays, Endpoint
from eddyflow.tools.text import json_binary, json_text

_MAX_RANK = 32
_LISTS, _NUMBERS, _INTEGERS, _BOOLS = {list}, {int, float}, {int}, {bool}


def parse(body: bytes) -> dict[str, Any]:
    """The object that a request holds."""
    try:
        try:
            request = orjson.loads(body)
        except orjson.JSONDecodeError:
            request = json.loads(body)  # slower, but it reads NaN and Infinity, which the API allows
    except (ValueError, RecursionError) as cause:
        raise errors.InvalidArgumentError(f"JSON Parse error: {cause}") from None
    if type(request) is not dict:
        raise errors.InvalidArgumentError(f"JSON Value: {_show(request)} Is not object")
    if type(request.get("signature_name", "")) is not str:
        raise errors.InvalidArgumentError("'signature_name' key must be a string value.")
    return request


def dump(response: Any) -> bytes:
    """The text of a response, which may hold NumPy's arrays and numbers."""
    text = orjson.dumps(response, option=orjson.OPT_SERIALIZE_NUMPY)
    if b"null" in text:  # which is how orjson writes NaN and Infinity
        return json.dumps(response, separators=(",", ":"), default=_to_python).encode()
    return text


def _to_python(value: Any) -> Any:
    """Going through text keeps 0.1 from becoming 0.10000000149."""
    return (value.astype(str).astype(float) if value.dtype == np.float32 else value).tolist()


def read_inputs(request: dict[str, Any], endpoint: Endpoint) -> Arrays:
    """The tensors of a predict request, in row or in column form."""
    if "instances" in request:
        if "inputs" in request:
            raise errors.InvalidArgumentError("Not formatted correctly: give 'inputs' or 'instances', not both")
        columns = _columns(request["instances"], endpoint)
    elif "inputs" in request:
        columns = request["inputs"] if _is_named(request["inputs"]) else {endpoint.only_input(): request["inputs"]}
    else:
        raise errors.InvalidArgumentError("Missing 'inputs' or 'instances' key")
    return {key: _to_array(key, value, endpoint.dtype(key)) for key, value in columns.items()}


def _columns(rows: Any, endpoint: Endpoint) -> dict[str, Any]:
    if type(rows) is not list:
        raise errors.InvalidArgumentError("Expecting 'instances' to be an list/array")
    if not rows:
        raise errors.InvalidArgumentError("No values in 'instances' array")
    if not _is_named(rows[0]):
        return {endpoint.only_input(): rows}
    keys = rows[0].keys()
    for number, row in enumerate(rows):
        if type(row) is not dict or row.keys() != keys:
            raise errors.InvalidArgumentError(
                f"Failed to process element: {number} of 'instances' list. "
                f"Expecting an object with the keys {errors.some(keys)}, but got {_show(row)}"
            )
    return {key: [row[key] for row in rows] for key in keys}


def _is_named(value: Any) -> bool:
    return type(value) is dict and not _is_binary(value)


def _is_binary(value: dict[str, Any]) -> bool:
    return len(value) == 1 and type(value.get("b64")) is str


def _to_array(key: str, value: Any, dtype: DType) -> np.ndarray:
    """The lists are flattened here, since NumPy would take text, null and true for numbers."""
    items = [value]
    shape: list[int] = []
    while (types := set(map(type, items))) == _LISTS and len(shape) < _MAX_RANK:
        if len(sizes := set(map(len, items))) > 1:
            raise errors.InvalidArgumentError(
                f"the input {key!r} has lists of {min(sizes)} and of {max(sizes)} values in dimension {len(shape)}"
            )
        shape.append(sizes.pop())
        items = items[0] if len(items) == 1 else list(chain.from_iterable(items))
    if dtype is dtypes.string:
        return string_array([_to_bytes(key, item) for item in items]).reshape(shape)
    if dtype.is_complex or dtype.is_object:
        raise errors.UnimplementedError(f"the input {key!r} is {dtype}, which JSON cannot hold")
    allowed = _NUMBERS if dtype.is_floating else _BOOLS if dtype.is_bool else _INTEGERS
    if not types <= allowed:
        raise _wrong_type(key, next(item for item in items if type(item) not in allowed), dtype)
    try:
        with np.errstate(over="ignore"):
            return np.fromiter(items, dtype.numpy, len(items)).reshape(shape)
    except (OverflowError, TypeError) as cause:
        raise errors.InvalidArgumentError(f"the input {key!r} does not fit {dtype}: {cause}") from None


def _to_bytes(key: str, item: Any) -> bytes:
    try:
        if type(item) is str:
            return item.encode()
        if type(item) is dict and _is_binary(item):
            # Either alphabet is taken, with or without padding and line breaks.
            text = "".join(item["b64"].split()).rstrip("=")
            return base64.b64decode(text + "=" * (-len(text) % 4), "-_", validate=True)
    except ValueError as cause:
        raise errors.InvalidArgumentError(f"Unable to decode a string of {key!r}: {cause}") from None
    raise _wrong_type(key, item, dtypes.string)


def _wrong_type(key: str, item: Any, dtype: DType) -> errors.Error:
    return errors.InvalidArgumentError(f"JSON Value: {_show(item)} in {key!r} is not of expected type: {dtype}")


def _show(value: Any) -> str:
    return "[...]" if type(value) is list else "{...}" if type(value) is dict else json.dumps(value)[:80]


def read_examples(request: dict[str, Any]) -> tuple[list[bytes], bytes]:
    """The serialized Examples of a classify or regress request, and their context."""
    rows, context = request.get("examples"), request.get("context", {})
    if type(rows) is not list or not all(type(row) is dict for row in (*rows, context)):
        raise errors.InvalidArgumentError("Expecting 'examples' to be a list of objects, and 'context' an object")
    try:
        serialized = [examples.serialize(_features(row)) for row in (*rows, context)]
    except UnicodeError as cause:
        raise errors.InvalidArgumentError(f"the name of a feature is not valid text: {cause}") from None
    return serialized[:-1], serialized[-1] if context else b""


def _features(row: dict[str, Any]) -> dict[str, list[Any]]:
    lists = {key: value if type(value) is list else [value] for key, value in row.items() if value is not None}
    return {
        key: [item if type(item) in (int, float, bool) else _to_bytes(key, item) for item in items]
        for key, items in lists.items()
    }


def write_rows(outputs: Arrays) -> Any:
    """The "predictions" of a response in row form."""
    lengths = {array.shape[:1] for array in outputs.values()}
    if len(lengths) > 1 or () in lengths:
        shapes = {key: list(array.shape) for key, array in outputs.items()}
        raise errors.InvalidArgumentError(
            f"Tensors have no common batch size, which 'instances' needs; send 'inputs' instead. They are {shapes}"
        )
    columns = write_columns(outputs)
    if len(outputs) == 1:
        return columns
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def write_columns(outputs: Arrays) -> Any:
    """The "outputs" of a response in column form."""
    columns = {key: write_tensor(key, array) for key, array in outputs.items()}
    return columns.popitem()[1] if len(columns) == 1 else columns


def write_tensor(key: str, array: np.ndarray) -> Any:
    """A tensor as `dump` takes it."""
    kind = array.dtype.kind
    if kind == "O":
        spell = json_binary if key.endswith("_bytes") else json_text
        return np.frompyfunc(spell, 1, 1)(array, out=np.empty(array.shape, object)).tolist()
    if kind == "c":
        raise errors.UnimplementedError(f"the output {key!r} is {array.dtype}, which JSON cannot hold")
    if array.dtype.isbuiltin == 2:  # the narrow types, which are not NumPy's own
        array = array.astype(np.float32 if dtypes.of_numpy(array.dtype).is_floating else np.int8)
    return np.ascontiguousarray(array) if array.ndim else array[()]
