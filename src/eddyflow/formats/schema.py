"""Protobuf classes for the messages in schema.txt, as `schema.GraphDef`, `schema.Example` and so on.

They live in a private descriptor pool, so TensorFlow can be imported into the same process.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
_SCALARS = {name.removeprefix("TYPE_").lower(): number for name, number in _Field.Type.items()}


def _add_field(message: Any, package: str, number: int, name: str, kind: str) -> Any:
    field = message.field.add(name=name, number=number, label=_Field.LABEL_OPTIONAL)
    if ":" in kind:
        entry = message.nested_type.add(name=f"{name.title().replace('_', '')}Entry")
        entry.options.map_entry = True
        key, value = kind.split(":")
        _add_field(entry, package, 1, "key", key)
        _add_field(entry, package, 2, "value", value)
        field.label, field.type_name = _Field.LABEL_REPEATED, entry.name
        return field
    if kind.endswith("[]"):
        field.label, kind = _Field.LABEL_REPEATED, kind[:-2]
    if kind in _SCALARS:
        field.type = _SCALARS[kind]
    else:
        field.type_name = kind if kind.startswith(".") else f".{package}.{kind}"
    return field


def _add_fields(message: Any, package: str, members: list[list[str]]) -> None:
    oneofs: dict[str, int] = {}
    for number, name, kind, *oneof in members:
        field = _add_field(message, package, int(number), name, kind)
        if oneof:
            field.oneof_index = oneofs.setdefault(oneof[0], len(oneofs))
    for name in oneofs:
        message.oneof_decl.add(name=name)


def _describe(section: str, earlier: list[str]) -> Any:
    """The file descriptor for one package of the table."""
    package, *lines = section.splitlines()
    file = descriptor_pb2.FileDescriptorProto(name=package, package=package, syntax="proto3", dependency=earlier)
    messages: dict[str, Any] = {}
    for line in lines:
        head, _, body = line.partition("=")
        keyword, path = head.split()
        outer, _, name = path.rpartition(".")
        members = [member.split() for member in body.split(",") if member]
        if keyword == "enum":
            enum = (messages[outer] if outer else file).enum_type.add(name=name)
            for number, label in members:
                enum.value.add(name=label, number=int(number))
        else:
            messages[path] = (messages[outer].nested_type if outer else file.message_type).add(name=name)
            _add_fields(messages[path], package, members)
    return file


def _build_pool() -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    packages: list[str] = []
    for section in Path(__file__).with_name("schema.txt").read_text(encoding="utf-8").split("\npackage ")[1:]:
        file = _describe(section, packages)
        pool.AddSerializedFile(file.SerializeToString())
        packages.append(file.name)
    return pool


POOL = _build_pool()


def message_classes(section: str) -> dict[str, Any]:
    """Classes by name for a package that stands alone, written as in schema.txt."""
    return _classes(descriptor_pool.DescriptorPool().AddSerializedFile(_describe(section, []).SerializeToString()))


def add_package(section: str, *uses: str) -> dict[str, Any]:
    """Classes by name for a further package in `POOL`, which refers to the messages of the packages in `uses`."""
    return _classes(POOL.AddSerializedFile(_describe(section, list(uses)).SerializeToString()))


def _classes(file: Any) -> dict[str, Any]:
    return {name: message_factory.GetMessageClass(each) for name, each in file.message_types_by_name.items()}


def __getattr__(name: str) -> Any:
    try:
        descriptor = POOL.FindMessageTypeByName(f"tensorflow.{name}")
    except KeyError:
        raise AttributeError(f"the schema has no message {name!r}") from None
    globals()[name] = message_class = message_factory.GetMessageClass(descriptor)
    return message_class
