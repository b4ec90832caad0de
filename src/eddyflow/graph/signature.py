"""The inputs, outputs and attributes of each op type, parsed on demand from one line of signatures.txt.

    Scale(x: T, by: N * float32) -> (y: T); T: type {float32, float64} = float32; N: int >= 1; stateful

An argument's type is a dtype, a type attribute, a list(type) attribute, or `COUNT * TYPE`; `ref` may precede it.
An attribute is `name: kind`, then optionally `{allowed values}`, `>= minimum` and `= default`. A shape is a list
with `?` for an unknown dimension, or `?` alone; a tensor is a dtype and its value, as in `uint8 [255, 0]`.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, limits
from eddyflow.dtypes import DType
from eddyflow.graph.node import FunctionRef

_REAL = "float16 bfloat16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64"
_QUANTIZED = "qint8 quint8 qint16 quint16 qint32"
TYPE_SETS = {
    "numeric": f"{_REAL} complex64 complex128 {_QUANTIZED}".split(),
    "real": _REAL.split(),
    "quantized": _QUANTIZED.split(),
}
"""Names that stand for several dtypes among an attribute's allowed values."""

_KINDS = ("int", "float", "bool", "string", "type", "shape", "tensor", "func")
_TOKEN = re.compile(r"""->|>=|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+(?:>\w+)*|\S""")


def _required(attrs: Mapping[str, Any], name: str) -> Any:
    try:
        return attrs[name]
    except KeyError:
        raise errors.InvalidArgumentError(f"the attribute {name!r} is missing") from None


@dataclass(frozen=True, slots=True)
class Argument:
    """An input or an output: one tensor, or a list whose length or types an attribute gives."""

    name: str
    dtype: DType | None = None
    type_attr: str | None = None
    number_attr: str | None = None
    type_list_attr: str | None = None
    is_ref: bool = False

    @property
    def is_list(self) -> bool:
        """Whether it stands for a list of tensors."""
        return bool(self.number_attr or self.type_list_attr)

    def count(self, attrs: Mapping[str, Any]) -> int:
        """How many tensors it stands for on a node with these attributes."""
        if self.type_list_attr:
            return len(_required(attrs, self.type_list_attr))
        if not self.number_attr:
            return 1
        count = _required(attrs, self.number_attr)
        if count < 0:
            raise errors.InvalidArgumentError(f"the attribute {self.number_attr!r} is a count, but is {count}")
        limits.check("graph_nodes", count, f"the attribute {self.number_attr!r}")
        return count

    def dtypes(self, attrs: Mapping[str, Any]) -> list[DType]:
        """The type of each of its tensors on a node with these attributes."""
        if self.type_list_attr:
            return list(_required(attrs, self.type_list_attr))
        return [self.dtype or _required(attrs, self.type_attr or "")] * self.count(attrs)


@dataclass(frozen=True, slots=True)
class Attribute:
    """An attribute of an op. `allowed` is None where any value will do; `minimum` bounds a list's length."""

    name: str
    kind: str
    has_default: bool = False
    default: Any = None
    allowed: tuple[Any, ...] | None = None
    minimum: int | None = None


@dataclass(frozen=True)
class OpSignature:
    """What an op type takes and gives."""

    name: str
    inputs: tuple[Argument, ...]
    outputs: tuple[Argument, ...]
    attrs: dict[str, Attribute]
    stateful: bool = False

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The value of each attribute that has a default."""
        return {name: attribute.default for name, attribute in self.attrs.items() if attribute.has_default}


class _Parser:
    def __init__(self, line: str) -> None:
        self.tokens = _TOKEN.findall(line)[::-1]

    def take(self) -> str:
        if not self.tokens:
            raise ValueError("it ends too soon")
        return self.tokens.pop()

    def accept(self, token: str) -> bool:
        found = self.tokens[-1:] == [token]
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ValueError(f"expected {token!r} but found {self.take()!r}")

    def items(self, read: Any, closing: str) -> list[Any]:
        found: list[Any] = []
        while not self.accept(closing):
            if found:
                self.expect(",")
            found.append(read())
        return found

    def signature(self) -> OpSignature:
        name = self.take()
        inputs = self.arguments()
        outputs = self.arguments() if self.accept("->") else []
        attrs, stateful = {}, False
        while self.tokens:
            self.expect(";")
            word = self.take()
            if word == "stateful" and self.tokens[-1:] != [":"]:
                stateful = True
            else:
                attrs[word] = self.attribute(word)
        bound_inputs, bound_outputs = (tuple(_bind(*each, attrs) for each in side) for side in (inputs, outputs))
        return OpSignature(name, bound_inputs, bound_outputs, attrs, stateful)

    def arguments(self) -> list[tuple[str, bool, str | None, str]]:
        self.expect("(")
        return self.items(self.argument, ")")

    def argument(self) -> tuple[str, bool, str | None, str]:
        name = self.take()
        self.expect(":")
        is_ref, word = self.accept("ref"), self.take()
        return (name, is_ref, word, self.take()) if self.accept("*") else (name, is_ref, None, word)

    def attribute(self, name: str) -> Attribute:
        self.expect(":")
        kind = element = self.take()
        if kind == "list":
            self.expect("(")
            element = self.take()
            self.expect(")")
            kind = f"list({element})"
        if element not in _KINDS:
            raise ValueError(f"{element!r} is no kind of attribute; the kinds are {', '.join(_KINDS)}")
        allowed = None
        if self.accept("{"):
            allowed = tuple(value for values in self.items(lambda: self.choices(element), "}") for value in values)
        minimum = int(self.take()) if self.accept(">=") else None
        if not self.accept("="):
            return Attribute(name, kind, False, None, allowed, minimum)
        if kind == element:
            return Attribute(name, kind, True, self.value(element), allowed, minimum)
        self.expect("[")
        return Attribute(name, kind, True, self.items(lambda: self.value(element), "]"), allowed, minimum)

    def choices(self, kind: str) -> list[Any]:
        for name, members in TYPE_SETS.items():
            if self.accept(name):
                return [dtypes.BY_NAME[member] for member in members]
        return [self.value(kind)]

    def value(self, kind: str) -> Any:
        token = self.take()
        match kind, token:
            case "int" | "shape", "?":
                return None
            case "int", _:
                return int(token)
            case "float", _:
                return float(np.float32(token))  # as a file would hold it
            case "bool", "true" | "false" | "True" | "False":
                return token.lower() == "true"
            case "string", _ if token[0] in "\"'" and len(token) > 1:
                return ast.literal_eval(token)
            case "type", _ if token in dtypes.BY_NAME:
                return dtypes.BY_NAME[token]
            case "shape", "[":
                return tuple(self.items(lambda: self.value("int"), "]"))
            case "tensor", _ if token in dtypes.BY_NAME:
                values = self.items(self.take, "]") if self.accept("[") else self.take()
                array = np.array(values).astype(token)
                array.flags.writeable = False
                return array
            case "func", _:
                return FunctionRef(token)
        raise ValueError(f"{token!r} is not a value of kind {kind}")


def _bind(name: str, is_ref: bool, number: str | None, word: str, attrs: dict[str, Attribute]) -> Argument:
    kind = attrs[word].kind if word in attrs else None
    if number and (number not in attrs or attrs[number].kind != "int"):
        raise ValueError(f"the count {number!r} of {name!r} is not an int attribute")
    if kind == "type":
        return Argument(name, None, word, number, None, is_ref)
    if kind == "list(type)" and not number:
        return Argument(name, None, None, None, word, is_ref)
    if word in dtypes.BY_NAME:
        return Argument(name, dtypes.BY_NAME[word], None, number, None, is_ref)
    raise ValueError(f"the type {word!r} of {name!r} is neither a dtype nor a type attribute")


def parse_signature(line: str) -> OpSignature:
    """The signature that a line spells, in the syntax that this module's docstring gives."""
    try:
        return _Parser(line).signature()
    except (ValueError, SyntaxError) as error:
        raise errors.InvalidArgumentError(f"cannot read the op signature {line!r}: {error}") from None


_signatures: dict[str, OpSignature] = {}


@cache
def _lines() -> dict[str, str]:
    lines = Path(__file__).with_name("signatures.txt").read_text(encoding="utf-8").splitlines()
    return {line.partition("(")[0]: line for line in lines if not line.startswith("#")}


def find_signature(op_type: str) -> OpSignature | None:
    """The signature of one of TensorFlow's ops or of a registered one; None for any other."""
    signature = _signatures.get(op_type)
    if signature is None and op_type in _lines():
        signature = _signatures[op_type] = parse_signature(_lines()[op_type])
    return signature


def register_signature(signature: OpSignature | str) -> OpSignature:
    """Make a custom op known, replacing an earlier registration. TensorFlow's own ops cannot be changed."""
    if isinstance(signature, str):
        signature = parse_signature(signature)
    if signature.name in _lines() and signature != find_signature(signature.name):
        raise errors.AlreadyExistsError(f"{signature.name} is a built-in op with another signature")
    _signatures[signature.name] = signature
    return signature


def op_types() -> list[str]:
    """The name of every op that has a signature."""
    return sorted({*_lines(), *_signatures})
