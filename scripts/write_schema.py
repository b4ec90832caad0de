"""Write formats/schema.txt: the names and numbers of the fields in TensorFlow's file formats. Needs TensorFlow."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

TARGET = Path(__file__).parents[1] / "src/eddyflow/formats/schema.txt"
HEADER = """\
# The messages of TensorFlow's file formats. Written by scripts/write_schema.py; read by schema.py.
# A field is `number name type [oneof]`. `type[]` is repeated and `key:type` is a map.
"""
# Every message of these modules is written, with whatever it refers to.
MODULES = """
    core.example.example core.example.feature core.framework.graph core.framework.op_def core.framework.summary
    core.framework.tensor core.framework.variable core.protobuf.control_flow core.protobuf.meta_graph
    core.protobuf.queue_runner core.protobuf.saved_model core.protobuf.struct core.protobuf.tensor_bundle
    core.protobuf.trackable_object_graph core.util.event core.util.saved_tensor_slice python.training.checkpoint_state
"""


def is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def reachable() -> tuple[set[Any], set[Any]]:
    """The messages and the enums that the formats use."""
    files = [importlib.import_module(f"tensorflow.{name}_pb2").DESCRIPTOR for name in MODULES.split()]
    waiting = [message for file in files for message in file.message_types_by_name.values()]
    messages, enums = set(), set()
    while waiting:
        message = waiting.pop()
        if message is None or message in messages:
            continue
        messages.add(message)
        enums.update(field.enum_type for field in message.fields if field.enum_type)
        waiting += [message.containing_type, *(field.message_type for field in message.fields)]
        waiting += [field.enum_type.containing_type for field in message.fields if field.enum_type]
    return {message for message in messages if not message.GetOptions().map_entry}, enums


def type_text(field: Any, package: str) -> str:
    if is_map(field):
        return ":".join(type_text(part, package) for part in field.message_type.fields)
    if named := field.message_type or field.enum_type:
        text = named.full_name.removeprefix(f"{package}.") if named.file.package == package else f".{named.full_name}"
    else:
        text = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    return f"{text}[]" if field.is_repeated else text


def field_text(field: Any, package: str) -> str:
    oneof = f" {field.containing_oneof.name}" if field.containing_oneof else ""
    return f"{field.number} {field.name} {type_text(field, package)}{oneof}"


def main() -> None:
    messages, enums = reachable()
    lines = []
    # "tensorflow" comes after the packages that it uses.
    packages = {item.file.package for item in messages | enums}
    for package in [*sorted(packages - {"tensorflow"}), "tensorflow"]:
        lines.append(f"package {package}")
        for item in sorted(messages | enums, key=lambda item: item.full_name):
            if item.file.package != package:
                continue
            name = item.full_name.removeprefix(f"{package}.")
            if item in enums:
                lines.append(f"enum {name} = " + ", ".join(f"{value.number} {value.name}" for value in item.values))
            else:
                fields = ", ".join(field_text(field, package) for field in item.fields)
                lines.append(f"message {name} = {fields}".rstrip())
    TARGET.write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
