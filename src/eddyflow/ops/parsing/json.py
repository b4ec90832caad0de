"""tf.Example from its JSON form."""

from __future__ import annotations

import json
import struct
from typing import Any

from eddyflow import errors
from eddyflow.formats import schema, varints
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk


def _field(number: int, content: bytes) -> bytes:
    return varints.encode(number << 3 | 2, len(content)) + content


def _unpacked(feature: Any) -> bytes:
    """A Feature with a tag before every number, which is how TensorFlow writes it from JSON."""
    match feature.WhichOneof("kind"):
        case "float_list":
            return _field(2, b"".join(struct.pack("<Bf", 0x0D, value) for value in feature.float_list.value))
        case "int64_list":
            return _field(3, b"".join(varints.encode(0x08, value % 2**64) for value in feature.int64_list.value))
    return feature.SerializeToString()


def _from_json(text: bytes) -> bytes:
    from google.protobuf import json_format

    try:
        given = json.loads(text)
        example = json_format.ParseDict(given, schema.Example())
    except (json_format.ParseError, ValueError, TypeError) as error:
        raise errors.InvalidArgumentError(f"{text[:40]!r} is not a tf.Example in JSON: {error}") from None
    if not example.HasField("features"):
        return b""
    features, names = example.features.feature, given["features"].get("feature") or ()
    entries = (_field(1, name.encode()) + _field(2, _unpacked(features[name])) for name in names)
    return _field(1, b"".join(_field(1, entry) for entry in entries))


@op("DecodeJSONExample")
def decode_json_example(json_examples: Tensor) -> Tensor:
    """Each Example serialized, with its features in the order given."""
    return bulk.transform(lambda strings: map(_from_json, strings), json_examples)
