"""A dataflow graph: nodes by name, and a library of functions."""

from __future__ import annotations

import copy
import hashlib
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from eddyflow import errors
from eddyflow.dtypes import DType
from eddyflow.formats import files, schema
from eddyflow.formats.files import PathLike
from eddyflow.formats.graph_file import GraphFile, read_graph_file, write_graph_file
from eddyflow.graph import attributes, protos
from eddyflow.graph.attributes import StoredAttrs
from eddyflow.graph.node import Endpoint, Function, FunctionRef, Node
from eddyflow.graph.signature import OpSignature, find_signature

PRODUCER = 1882
"""The version of the format that new graphs state: TensorFlow 2.17's."""

INITIALIZER = "eddyflow/initialize"
"""In a file, the last node: a NoOp that waits for the graph's `initializers`."""


class Graph:
    """Nodes and functions, from a file or built in Python.

    `folder` is where the graph was loaded from and `meta` its MetaGraphDef, if it has them. `version` grows with
    every change; code that edits `nodes` or a node in place calls `touch` afterwards.
    """

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.meta: Any = None
        self.file: GraphFile | None = None
        self.producer = PRODUCER
        self.version = 0
        self.initializers: list[str] = []  # nodes that every session runs once, before anything else
        self.body: Any = None  # the builder's view of the nodes, once it has one
        self._proto = schema.GraphDef()
        self._built_functions: dict[str, Function] = {}
        self._read_functions: dict[tuple[str, bytes], Function] = {}
        self._function_signatures: dict[str, OpSignature] = {}

    @classmethod
    def load(cls, path: PathLike, tags: str | Iterable[str] | None = None) -> Self:
        """Read a .pb, .pbtxt or .meta file, or the graph with these `tags` in a SavedModel."""
        file = read_graph_file(path, tags)
        graph = cls()
        graph._adopt(file.graph_def, file.meta)
        graph.file, graph.folder = file, file.path.parent
        return graph

    @classmethod
    def from_proto(cls, proto: Any) -> Self:
        """A graph from a copy of a GraphDef or a MetaGraphDef, Eddyflow's or TensorFlow's."""
        kind = proto.DESCRIPTOR.name if hasattr(proto, "DESCRIPTOR") else type(proto).__name__
        if kind not in ("GraphDef", "MetaGraphDef"):
            raise errors.InvalidArgumentError(f"expected a GraphDef or a MetaGraphDef, but got a {kind}")
        own = getattr(schema, kind).FromString(proto.SerializeToString())
        graph = cls()
        graph._adopt(*((own, None) if kind == "GraphDef" else (own.graph_def, own)))
        return graph

    def _adopt(self, graph_def: Any, meta: Any) -> None:
        self._proto, self.meta, self.producer = graph_def, meta, graph_def.versions.producer
        self.__dict__.pop("nodes", None)
        if graph_def.node and graph_def.node[-1].name == INITIALIZER:
            self.initializers = [name.removeprefix("^") for name in graph_def.node.pop().input]

    @property
    def folders(self) -> list[Path]:
        """Where its ops may read."""
        return files.folders_of(self.file.path) if self.file else [self.folder] if self.folder else []

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """The nodes by name, in the order of the file and then of `add`."""
        nodes = protos.read_nodes(self._proto.node, self.producer)
        if self.meta is not None and self.meta.HasField("object_graph_def"):
            _separate_variables(nodes)
        return nodes

    def add(self, node: Node) -> Node:
        """Add a node, filling in the defaults of its attributes. Its inputs may be added later."""
        if node.name in self.nodes:
            raise errors.InvalidArgumentError(f"the graph already has a node named {node.name!r}")
        _fill_defaults(node)
        self.nodes[node.name] = node
        self.version += 1
        return node

    def copy(self) -> Self:
        """A graph to which nodes and functions can be added without changing this one. The nodes are shared."""
        twin = copy.copy(self)
        twin.nodes, twin.initializers = dict(self.nodes), list(self.initializers)
        twin.body = None
        twin._built_functions, twin._function_signatures = dict(self._built_functions), dict(self._function_signatures)
        return twin

    def touch(self) -> None:
        """Record that the graph was edited in place."""
        self.version += 1

    def node(self, name: str) -> Node:
        """The node of that name."""
        if name not in self.nodes:
            raise errors.NotFoundError(f"the graph has no node named {name!r}{errors.suggest(name, self.nodes)}")
        return self.nodes[name]

    __getitem__ = node

    def __contains__(self, name: object) -> bool:
        return name in self.nodes

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes.values())

    def endpoint(self, name: str) -> Endpoint:
        """The output that "node" or "node:1" names."""
        node_name, index = protos.parse_endpoint(name)
        if node_name not in self.nodes and name.rpartition(":")[0] in self.nodes:
            raise errors.InvalidArgumentError(f"{name!r} is no tensor's name: expected a number after the colon")
        node = self.node(node_name)
        count = self.output_count(node)
        if count is not None and index >= count:
            outputs = {0: "no outputs", 1: "one output"}.get(count, f"{count} outputs")
            raise errors.InvalidArgumentError(f"there is no tensor {name!r}: {node_name!r} ({node.op}) has {outputs}")
        return node_name, index

    def signature(self, op: str) -> OpSignature | None:
        """The signature of an op type or of a library function; None where neither is known."""
        if op in self._library and op not in self._function_signatures:
            self._function_signatures[op] = protos.read_signature(self._library[op].signature)
        return self._function_signatures.get(op) or find_signature(op)

    def output_count(self, node: Node) -> int | None:
        """How many outputs a node has; None for an unknown op."""
        signature = self.signature(node.op)
        if signature is None:
            return None
        attrs = _with_defaults(node, signature)
        try:
            return sum(output.count(attrs) for output in signature.outputs)
        except errors.Error as error:
            raise _located(error, node) from None

    def output_types(self, node: Node, function: Function | None = None) -> list[DType]:
        """The types of a node's outputs. `function` is the one that holds the node, if any.

        A type attribute that the file leaves out, and that has no default, is taken from the inputs.
        """
        nodes = function.nodes if function else self.nodes
        known = {name: [dtype] for name, dtype in function.arguments.items()} if function else {}
        path, entered = [node], {node.name}
        while path:
            current = path[-1]
            try:
                types = self._types_given(current, known)
                if isinstance(types, list):
                    known[path.pop().name] = types
                elif types in entered or types not in nodes:
                    raise errors.InvalidArgumentError("a type attribute is missing, and no input shows the type")
                else:
                    entered.add(types)
                    path.append(nodes[types])
            except errors.Error as error:
                raise _located(error, current) from None
        return known[node.name]

    def dtype_of(self, tensor: str) -> DType | None:
        """The type of a tensor; None if it is missing or its op unknown, which matters only to a run that needs it."""
        try:
            name, index = self.endpoint(tensor)
            return self.output_types(self.nodes[name])[index]
        except errors.Error:
            return None

    def _types_given(self, node: Node, known: Mapping[str, list[DType]]) -> list[DType] | str:
        """A node's output types, or else the name of the input whose types must be known first."""
        signature = self.signature(node.op)
        if signature is None:
            raise errors.UnimplementedError(f"the op type {node.op!r} is unknown")
        attrs = _with_defaults(node, signature)
        missing = {
            output.type_attr for output in signature.outputs if output.type_attr and output.type_attr not in attrs
        }
        position = 0
        for argument in signature.inputs if missing else ():
            if argument.type_attr in missing and position < len(node.inputs):
                source, index = node.inputs[position]
                if index >= len(known.get(source, ())):
                    return source
                attrs = attrs.new_child({argument.type_attr: known[source][index]})
                missing.remove(argument.type_attr)
            position += argument.count(attrs)
        return [dtype for output in signature.outputs for dtype in output.dtypes(attrs)]

    @cached_property
    def _library(self) -> dict[str, Any]:
        return {function.signature.name: function for function in self._proto.library.function}

    @property
    def function_names(self) -> list[str]:
        """The name of every function in the library."""
        return [*self._library, *self._built_functions]

    def has_function(self, name: str) -> bool:
        """Whether the library has a function of that name."""
        return name in self._library or name in self._built_functions

    def function(self, reference: FunctionRef | str) -> Function:
        """A function of the library, with its own attributes bound to the reference's."""
        name, given = (reference, {}) if isinstance(reference, str) else (reference.name, reference.attrs)
        if name in self._built_functions:
            return self._built_functions[name]
        signature = self.signature(name) if name in self._library else None
        if signature is None:
            raise errors.NotFoundError(f"the graph has no function {name!r}{errors.suggest(name, self.function_names)}")
        bindings = signature.defaults | {key: given[key] for key in signature.attrs if key in given}
        key = name, _identity(bindings)
        if key not in self._read_functions:
            try:
                function = protos.read_function(self._library[name], signature, bindings, self.producer, self.signature)
            except errors.Error as error:
                error.trail.append(f"in the function {name!r}")
                raise
            self._read_functions.setdefault(key, function)
        return self._read_functions[key]

    def gradient_function(self, name: str) -> str | None:
        """The function that the library names as the gradient of this one."""
        return next((row.gradient_func for row in self._proto.library.gradient if row.function_name == name), None)

    def add_function(self, function: Function) -> Function:
        """Add a function to the library."""
        if self.has_function(function.name):
            raise errors.InvalidArgumentError(f"the graph already has a function named {function.name!r}")
        for node in function.nodes.values():
            _fill_defaults(node)
        stateful = any(map(self._may_have_state, function.nodes.values()))
        self._built_functions[function.name] = function
        self._function_signatures[function.name] = protos.function_signature(function, stateful)
        self.version += 1
        return function

    def _may_have_state(self, node: Node) -> bool:
        signature = self.signature(node.op)
        return signature is None or signature.stateful

    def to_proto(self) -> Any:
        """A new GraphDef. What a file held that Eddyflow does not know is still there."""
        proto = schema.GraphDef()
        proto.CopyFrom(self._proto)
        if self.producer:
            proto.versions.producer = self.producer
        if "nodes" in self.__dict__:
            del proto.node[:]
            for node in self.nodes.values():
                protos.write_node(node, proto.node.add(), self.producer)
        if self.initializers and INITIALIZER not in self.nodes:
            proto.node.add(name=INITIALIZER, op="NoOp", input=[f"^{name}" for name in self.initializers])
        for name, function in self._built_functions.items():
            stateful = self._function_signatures[name].stateful
            protos.write_function(function, proto.library.function.add(), stateful, self.producer, self.signature)
        return proto

    def save(self, path: PathLike) -> None:
        """Write the graph atomically: as text for .pbtxt, as a MetaGraphDef for .meta, otherwise as a GraphDef."""
        message = self.to_proto()
        if Path(path).suffix == ".meta":
            graph_def, message = message, schema.MetaGraphDef()
            if self.meta is not None:
                message.CopyFrom(self.meta)
            message.graph_def.CopyFrom(graph_def)
        write_graph_file(path, message)

    def fingerprint(self) -> bytes:
        """A hash of the contents. It costs nothing while the graph is as it was loaded."""
        count = len(self._proto.node)
        if self.file and not self.version and len(self.__dict__.get("nodes", range(count))) == count:
            return self.file.digest
        digest = hashlib.sha256(self.file.digest if self.file else b"")
        digest.update(self.to_proto().SerializeToString(deterministic=True))
        return digest.digest()

    def _repr_html_(self) -> str:
        from eddyflow.tools.drawing import notebook_html  # a notebook's hook, which has to reach up the layers

        return notebook_html(self)

    def __repr__(self) -> str:
        source = f" from '{self.file.path}'" if self.file else ""
        return f"<Graph of {len(self.nodes)} nodes and {len(self.function_names)} functions{source}>"


def _located(error: errors.Error, node: Node) -> errors.Error:
    return error if error.node else error.at(node.name, f"at node {node.name!r} ({node.op})")


def _with_defaults(node: Node, signature: OpSignature) -> ChainMap[str, Any]:
    """A node whose op is a function has no defaults in its own attributes."""
    return ChainMap(node.attrs, signature.defaults)  # type: ignore[arg-type]


def _fill_defaults(node: Node) -> None:
    signature = find_signature(node.op)
    if signature and not all(name in node.attrs for name in signature.defaults):
        node.attrs = {**signature.defaults, **node.attrs}


def _identity(bindings: Mapping[str, Any]) -> bytes:
    """Bytes that are equal for equal attribute values."""
    if not bindings:
        return b""
    proto = schema.AttrValue()
    attributes.encode(FunctionRef("", bindings), proto)
    return proto.SerializeToString(deterministic=True)


def _separate_variables(nodes: dict[str, Node]) -> None:
    """In a TensorFlow 2 export each handle is a variable of its own, even where shared names repeat."""
    handles = [node for node in nodes.values() if node.op == "VarHandleOp"]
    uses = Counter(node.attrs["shared_name"] for node in handles)
    for node in handles:
        if uses[node.attrs["shared_name"]] > 1 and isinstance(node.attrs, StoredAttrs):
            node.attrs.values_read["shared_name"] = node.name
