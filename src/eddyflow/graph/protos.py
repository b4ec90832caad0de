"""Nodes and functions from and to their protobuf messages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from eddyflow import errors
from eddyflow.dtypes import DType
from eddyflow.formats import tensors
from eddyflow.graph import attributes
from eddyflow.graph.attributes import LAST_LEGACY_PRODUCER, StoredAttrs
from eddyflow.graph.node import Endpoint, Function, Node
from eddyflow.graph.signature import Argument, Attribute, OpSignature, find_signature

SignatureFinder = Callable[[str], OpSignature | None]
"""Gives the signature of an op type, or of a library function that is used as one."""


def parse_endpoint(text: str) -> Endpoint:
    """The endpoint that "name" or "name:1" means."""
    name, colon, index = text.rpartition(":")
    return (name, int(index)) if colon and index.isdecimal() and len(index) < 19 else (text, 0)


def tensor_name(endpoint: Endpoint) -> str:
    """An endpoint as "name:1"."""
    return f"{endpoint[0]}:{endpoint[1]}"


def read_nodes(protos: Iterable[Any], producer: int) -> dict[str, Node]:
    """The nodes of a GraphDef."""
    nodes: dict[str, Node] = {}
    for proto in protos:
        name, inputs, controls = proto.name, [], []
        for text in proto.input[:]:
            if text[:1] == "^":
                controls.append(parse_endpoint(text[1:])[0])
            else:
                inputs.append(parse_endpoint(text) if ":" in text else (text, 0))
        if name in nodes:
            raise errors.InvalidArgumentError(f"the graph has two nodes named {name!r}")
        nodes[name] = Node(name, proto.op, inputs, controls, StoredAttrs(proto, producer), proto.device)
    return nodes


def write_node(node: Node, proto: Any, producer: int, spell: Callable[[Endpoint], str] | None = None) -> None:
    """Fill a NodeDef. `spell` names an input, where that is not done as in a GraphDef."""
    attrs = node.attrs
    if isinstance(attrs, StoredAttrs) and not attrs.bindings:
        proto.CopyFrom(attrs.proto)  # with the fields and attributes that mean nothing here
        del proto.input[:]
        if node.op == "Placeholder" and attrs.producer <= LAST_LEGACY_PRODUCER < producer:
            attributes.encode(attrs["shape"], proto.attr["shape"], "shape")
    else:
        _write_attrs(node, proto)
    proto.name, proto.op, proto.device = node.name, node.op, node.device
    if spell:
        proto.input.extend(map(spell, node.inputs))
    else:
        proto.input.extend([f"{name}:{index}" if index else name for name, index in node.inputs])
    proto.input.extend([f"^{name}" for name in node.controls])


def _write_attrs(node: Node, proto: Any) -> None:
    signature = find_signature(node.op)
    declared = signature.attrs if signature else {}
    dtype = node.attrs.get("dtype") if node.op in ("Const", "HostConst") else None
    for name, value in node.attrs.items():
        try:
            attributes.encode(value, proto.attr[name], declared[name].kind if name in declared else None, dtype)
        except (TypeError, ValueError, AttributeError) as error:
            raise errors.InvalidArgumentError(
                f"cannot store {value!r} as the attribute {name!r} of node {node.name!r} ({node.op}): {error}"
            ) from None


def read_signature(proto: Any) -> OpSignature:
    """The signature that an OpDef states."""

    def argument(arg: Any) -> Argument:
        dtype = tensors.to_dtype(arg.type) if arg.type else None
        names = (arg.type_attr or None, arg.number_attr or None, arg.type_list_attr or None)
        return Argument(arg.name, dtype, *names, arg.is_ref)

    def attribute(attr: Any) -> Attribute:
        has_default = attr.HasField("default_value")
        default = attributes.decode(attr.default_value, attr.type) if has_default else None
        allowed = tuple(attributes.decode(attr.allowed_values)) or None
        return Attribute(
            attr.name, attr.type, has_default, default, allowed, attr.minimum if attr.has_minimum else None
        )

    inputs, outputs = tuple(map(argument, proto.input_arg)), tuple(map(argument, proto.output_arg))
    return OpSignature(proto.name, inputs, outputs, {a.name: attribute(a) for a in proto.attr}, proto.is_stateful)


def function_signature(function: Function, stateful: bool) -> OpSignature:
    """The signature of a function that was built in Python."""
    inputs = tuple(Argument(name, dtype) for name, dtype in function.arguments.items())
    outputs = tuple(Argument(name, dtype) for name, dtype in function.result_types.items())
    return OpSignature(function.name, inputs, outputs, {}, stateful)


def _output_ranges(node: Node, signature: OpSignature) -> dict[str, range]:
    """The flat indices of each of a node's named outputs."""
    ranges, start = {}, 0
    # A node whose op is a function has no defaults in its own attributes.
    attrs = node.attrs if find_signature(node.op) is signature else {**signature.defaults, **node.attrs}
    for output in signature.outputs:
        ranges[output.name] = range(start, start + output.count(attrs))
        start = ranges[output.name].stop
    return ranges


def _unused(name: str, *taken: Mapping[str, Any]) -> str:
    while any(name in names for names in taken):
        name += "_"
    return name


def _flat_types(argument: Argument, bindings: Mapping[str, Any]) -> list[tuple[str, DType]]:
    types = enumerate(argument.dtypes(bindings))
    return [(f"{argument.name}_{index}" if argument.is_list else argument.name, dtype) for index, dtype in types]


class _Scope:
    """Resolves a function's references: `argument`, `argument:i`, `node:output` and `node:output:i`."""

    def __init__(self, nodes: dict[str, Node], find: SignatureFinder) -> None:
        self.nodes, self.find = nodes, find
        self.arguments: dict[str, list[Endpoint]] = {}
        self.ranges: dict[str, dict[str, range] | None] = {}

    def resolve(self, text: str) -> list[Endpoint]:
        name, *rest = text.split(":")
        index = parse_endpoint(text)[1] if rest and rest[-1].isdecimal() else None
        output = rest[0] if len(rest) > (index is not None) else None
        if output is None and name in self.arguments:
            found = self.arguments[name] if index is None else self.arguments[name][index : index + 1]
            if found or index is None:
                return found
        elif name in self.nodes:
            ranges = self._ranges(name)
            # An unknown op cannot run, so the order of its outputs does not matter.
            if ranges is None or output is None:
                return [(name, index or 0)]
            if output in ranges and index is None:
                return [(name, flat) for flat in ranges[output]]
            if output in ranges and index is not None and index < len(ranges[output]):
                return [(name, ranges[output][index])]
        raise errors.InvalidArgumentError(f"{text!r} is neither an argument nor the output of a node")

    def _ranges(self, name: str) -> dict[str, range] | None:
        if name not in self.ranges:
            node = self.nodes[name]
            signature = self.find(node.op)
            self.ranges[name] = _output_ranges(node, signature) if signature else None
        return self.ranges[name]


def read_function(
    proto: Any, signature: OpSignature, bindings: Mapping[str, Any], producer: int, find: SignatureFinder
) -> Function:
    """The function that a FunctionDef defines, with `bindings` as the values of its attributes."""
    protos = list(proto.node_def)
    nodes = {p.name: Node(p.name, p.op, [], [], StoredAttrs(p, producer, bindings), p.device) for p in protos}
    if len(nodes) < len(protos):
        raise errors.InvalidArgumentError("two nodes have the same name")
    scope = _Scope(nodes, find)
    arguments: dict[str, DType] = {}
    for argument in signature.inputs:
        scope.arguments[argument.name] = []
        for name, dtype in _flat_types(argument, bindings):
            name = _unused(name, nodes, arguments)
            arguments[name] = dtype
            scope.arguments[argument.name].append((name, 0))
    for node, node_proto in zip(nodes.values(), protos, strict=True):
        for text in node_proto.input[:]:
            if text[:1] != "^":
                node.inputs += scope.resolve(text)
            elif text[1:] in nodes or text[1:] not in scope.arguments:  # an argument is ready before any node runs
                node.controls.append(text[1:])
    results: list[Endpoint] = []
    result_types: dict[str, DType] = {}
    for output in signature.outputs:
        results += scope.resolve(proto.ret[output.name]) if output.name in proto.ret else []
        for name, dtype in _flat_types(output, bindings):
            result_types[_unused(name, result_types)] = dtype
        if len(results) != len(result_types):
            raise errors.InvalidArgumentError(f"the result {output.name!r} is not given its values")
    controls = [proto.control_ret[name] for name in sorted(proto.control_ret)]
    return Function(signature.name, arguments, nodes, results, result_types, controls)


def write_function(function: Function, proto: Any, stateful: bool, producer: int, find: SignatureFinder) -> None:
    """Fill a FunctionDef."""

    def spell(endpoint: Endpoint) -> str:
        name, index = endpoint
        if name in function.arguments:
            return name
        node = function.nodes.get(name)
        signature = find(node.op) if node else None
        if node and signature:
            for output, indices in _output_ranges(node, signature).items():
                if index in indices:
                    return f"{name}:{output}:{index - indices.start}"
        why = f"the op {node.op} has no registered signature" if node and not signature else "it does not exist"
        raise errors.InvalidArgumentError(f"cannot name output {index} of {name!r} in {function.name!r}: {why}")

    proto.signature.name, proto.signature.is_stateful = function.name, stateful
    for name, dtype in function.arguments.items():
        proto.signature.input_arg.add(name=name, type=dtype.number)
    for (name, dtype), result in zip(function.result_types.items(), function.results, strict=True):
        proto.signature.output_arg.add(name=name, type=dtype.number)
        proto.ret[name] = spell(result)
    for name in dict.fromkeys(function.control_results):
        proto.signature.control_output.append(name)
        proto.control_ret[name] = name
    for node in function.nodes.values():
        write_node(node, proto.node_def.add(), producer, spell)
