"""Attributes between AttrValue messages and the Python values of `Node.attrs`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import tensors
from eddyflow.graph.node import FunctionRef
from eddyflow.graph.signature import find_signature

LAST_LEGACY_PRODUCER = 21
"""Up to this version of the format, a placeholder's shape [] means that the shape is unknown."""

# The field of AttrValue, and of its list, for each kind.
FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b", **{k: k for k in ("type", "shape", "tensor", "func")}}
_KINDS = {field: kind for kind, field in FIELDS.items()}
_NO_BINDINGS: Mapping[str, Any] = {}


def _decode_element(field: str, value: Any, bindings: Mapping[str, Any]) -> Any:
    match field:
        case "type":
            return tensors.to_dtype(value)
        case "s":
            return value.decode("utf-8", "surrogateescape")
        case "shape":
            return tensors.to_shape(value)
        case "tensor":
            array = tensors.to_array(value)
            array.flags.writeable = False
            return array
        case "func":
            return FunctionRef(value.name, {key: decode(value.attr[key], None, bindings) for key in sorted(value.attr)})
    return value


def decode(proto: Any, kind: str | None = None, bindings: Mapping[str, Any] = _NO_BINDINGS) -> Any:
    """The value of an AttrValue, which must be of `kind` if one is given. `bindings` fills placeholders."""
    field = proto.WhichOneof("value")
    if field == "placeholder":
        if proto.placeholder not in bindings:
            raise errors.InvalidArgumentError(f"the caller gives no value for the placeholder {proto.placeholder!r}")
        return bindings[proto.placeholder]
    if field is not None and field != "list":
        _require_kind(_KINDS[field], kind)
        return _decode_element(field, getattr(proto, field), bindings)
    for descriptor, values in proto.list.ListFields():
        _require_kind(f"list({_KINDS[descriptor.name]})", kind)
        return [_decode_element(descriptor.name, value, bindings) for value in values]
    if kind in FIELDS:
        _require_kind("an empty value", kind)
    return []


def _require_kind(found: str, expected: str | None) -> None:
    if expected and found != expected:
        raise errors.InvalidArgumentError(f"expected {expected}, but found {found}")


def kind_of(value: Any) -> str:
    """The kind of attribute that a Python value makes."""
    match value:
        case list():
            kinds = {kind_of(element) for element in value}
            return f"list({'float' if 'float' in kinds else min(kinds, default='int')})"
        case bool() | np.bool_():
            return "bool"
        case int() | np.integer():
            return "int"
        case float() | np.floating():
            return "float"
        case str() | bytes():
            return "string"
        case DType():
            return "type"
        case None | tuple():
            return "shape"
        case np.ndarray():
            return "tensor"
        case FunctionRef():
            return "func"
    raise errors.InvalidArgumentError(f"an attribute cannot hold a {type(value).__name__}")


def _encode_element(field: str, value: Any, dtype: DType | None) -> Any:
    match field:
        case "type":
            return dtypes.as_dtype(value).number
        case "s":
            return tensors.to_bytes(value)
        case "shape":
            return tensors.from_shape(value)
        case "tensor":
            return tensors.from_array(value, dtype)
        case "f":
            return float(value)
        case "b":
            return bool(value)
    return value


def encode(value: Any, proto: Any, kind: str | None = None, dtype: DType | None = None) -> None:
    """Store a value in an AttrValue. `dtype` is a tensor's type, which a quantized array cannot show."""
    kind = kind or kind_of(value)
    field = FIELDS[kind.removeprefix("list(").removesuffix(")")]
    if kind not in FIELDS:
        proto.list.SetInParent()
        if field == "func":
            for element in value:
                _encode_function(element, proto.list.func.add())
        else:
            getattr(proto.list, field).extend([_encode_element(field, element, dtype) for element in value])
    elif field == "func":
        _encode_function(value, proto.func)
    elif field in ("shape", "tensor"):
        getattr(proto, field).CopyFrom(_encode_element(field, value, dtype))
    else:
        setattr(proto, field, _encode_element(field, value, dtype))


def _encode_function(reference: FunctionRef, proto: Any) -> None:
    proto.name = reference.name
    for name, value in reference.attrs.items():
        encode(value, proto.attr[name])


class StoredAttrs(Mapping[str, Any]):
    """The attributes of a node from a file, each decoded when it is first read, with defaults filled in."""

    __slots__ = ("bindings", "producer", "proto", "values_read")

    def __init__(self, proto: Any, producer: int, bindings: Mapping[str, Any] = _NO_BINDINGS) -> None:
        self.proto, self.producer, self.bindings = proto, producer, bindings
        self.values_read: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self.values_read:
            self.values_read[name] = self._read(name)
        return self.values_read[name]

    def _read(self, name: str) -> Any:
        proto = self.proto
        signature = find_signature(proto.op)
        if name not in proto.attr:
            return (signature.defaults if signature else {})[name]
        attribute = signature.attrs.get(name) if signature else None
        try:
            value = decode(proto.attr[name], attribute.kind if attribute else None, self.bindings)
        except errors.Error as error:
            raise error.at(proto.name, f"in the attribute {name!r} of node {proto.name!r} ({proto.op})") from None
        if name == "shape" and proto.op == "Placeholder" and self.producer <= LAST_LEGACY_PRODUCER:
            return value or None
        return value

    def _names(self) -> list[str]:
        signature = find_signature(self.proto.op)
        return sorted({*self.proto.attr, *(signature.defaults if signature else ())})

    def __contains__(self, name: object) -> bool:
        if name in self.values_read or name in self.proto.attr:
            return True
        signature = find_signature(self.proto.op)
        return signature is not None and name in signature.defaults

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return f"<attributes {', '.join(self)}>"
