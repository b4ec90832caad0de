"""Freezing: variables become constants, and every edge that carried a ref or a handle carries the value."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.builder import Ops, called_functions, nests
from eddyflow.dtypes import DType
from eddyflow.export import tables
from eddyflow.graph import VARIABLE_OPS, Endpoint, Function, FunctionRef, Graph, Node, parse_endpoint, variable_name
from eddyflow.graph.copying import free_name, with_functions
from eddyflow.graph.walks import consumers, downstream, upstream
from eddyflow.lowering.plan import ROUTING
from eddyflow.session import Session
from eddyflow.state import Store

Frozen = dict[Endpoint, DType]
"""The edges that carried a variable, and the dtype of the value that they carry now."""

Arguments = tuple[tuple[int, DType], ...]
"""The positions of a function's frozen arguments or results, and their new dtypes."""

_PASSING = {"Identity", "RefIdentity", *ROUTING}
_CALLS = ("PartitionedCall", "StatefulPartitionedCall")
_SHAPE_QUERIES = ("VariableShape", "VarIsInitializedOp", "IsVariableInitialized", "DisableCopyOnRead")
_BRANCHES = ("If", "StatelessIf", "Case", "StatelessCase")
_LOOPS = ("While", "StatelessWhile")
_WHOLE_WRITES = {
    f"Assign{kind}{suffix}": pure
    for kind, pure in (("", "Identity"), ("Add", "AddV2"), ("Sub", "Sub"))
    for suffix in ("", "VariableOp")
}
_PARTIAL_WRITES = {
    f"{prefix}Scatter{layout}{kind}": f"TensorScatter{kind}"
    for prefix in ("", "Resource")
    for layout in ("", "Nd")
    for kind in ("Update", "Add", "Sub", "Min", "Max")
} | dict.fromkeys(("StridedSliceAssign", "ResourceStridedSliceAssign"), "TensorStridedSliceUpdate")
_WRITES = _WHOLE_WRITES | _PARTIAL_WRITES
"""What computes the new value, for each op that stores one."""


def freeze(session: Session, outputs: Any) -> Graph:
    """A graph of what `outputs` need, with the same names and with the present values in place of the variables.

    An assignment gives the value that it would have stored, and stores nothing. Tables keep their contents.
    """
    session.variables  # noqa: B018  (sets them up)
    source = session.graph
    roots = [source.node(parse_endpoint(getattr(x, "name", x))[0]).name for x in nests.flatten(outputs)]
    needed = {node.name for node in upstream(source.nodes, roots)}
    nodes = {name: node for name, node in source.nodes.items() if name in needed}
    freezer = _Freezer(source, session.store)
    with session.store.lock.exclusive():
        for node in freezer.rewrite(nodes, freezer.trace(nodes, {})):
            freezer.target.add(node)
        for node in freezer.shared_tables.values():
            freezer.target.add(
                replace(node, name=free_name("table", lambda name: name in source or name in freezer.target))
            )
        contents = tables.contents(session, filter(tables.is_table, freezer.target))
    ops = Ops(freezer.target).with_sub_scope("tables")
    freezer.target.initializers += [tables.import_op(ops, name, *pair).name for name, pair in contents.items()]
    if freezer.writes:
        message = f"{len(freezer.writes)} assignments, such as {freezer.writes[0]!r}, store nothing in the frozen graph"
        warnings.warn(message, stacklevel=2)
    return freezer.target


class _Freezer:
    def __init__(self, source: Graph, store: Store) -> None:
        self.source, self.store, self.target = source, store, Graph()
        self.target.producer = self.source.producer
        self.writes: list[str] = []
        self.shared_tables: dict[str, Node] = {}  # those that functions open by name
        self._traces: dict[tuple[Function, Arguments], Frozen] = {}
        self._used: dict[tuple[Function, Arguments], tuple[set[int], set[int]]] = {}
        self._names: dict[tuple[Function, Arguments], str] = {}

    def trace(self, nodes: Mapping[str, Node], frozen: Frozen) -> Frozen:
        """Follow the variables along the edges of a graph or a function."""
        users = defaultdict(list)
        for node in nodes.values():
            if node.op in VARIABLE_OPS:
                frozen[node.name, 0] = node.attrs["dtype"]
            for edge in node.inputs:
                users[edge].append(node)
        work = list(frozen)
        while work:
            # In rounds, so that a call is not traced once for each of its variables.
            reached = {node: None for edge in work for node in users[edge]}
            work = []
            for node in reached:
                for index, dtype in self._passed_on(node, frozen):
                    if (node.name, index) not in frozen:
                        frozen[node.name, index] = dtype
                        work.append((node.name, index))
        return frozen

    def _passed_on(self, node: Node, frozen: Frozen) -> Iterable[tuple[int, DType]]:
        given = _arguments(node, frozen)
        if node.op in _LOOPS or node.op == "IdentityN":
            return given
        if self._calls(node):
            function = self.source.function(called_functions(self.source, node)[0])
            return _among(function.results, self._trace_function(function, given))
        is_ref_write = node.op in _WRITES and not node.op.startswith("Resource") and not node.op.endswith("VariableOp")
        passes = node.op in _PASSING and (node.op.startswith("Ref") or node.attrs.get("T") is dtypes.resource)
        if not is_ref_write and not passes:
            return ()
        position, dtype = given[0]
        if position and ROUTING.get(node.op) != "Merge":
            return ()
        return [(index, dtype) for index in range(2 if ROUTING.get(node.op) == "Switch" else 1)]

    def _calls(self, node: Node) -> bool:
        return node.op in (*_CALLS, *_BRANCHES, *_LOOPS) or self.source.has_function(node.op)

    def _trace_function(self, function: Function, arguments: Arguments) -> Frozen:
        if (function, arguments) not in self._traces:
            names = list(function.arguments)
            self._traces[function, arguments] = frozen = {(names[k], 0): dtype for k, dtype in arguments}
            self.trace(function.nodes, frozen)
        return self._traces[function, arguments]

    def _function(self, reference: FunctionRef, arguments: Arguments) -> FunctionRef:
        """The function in the new library that takes values for these arguments."""
        function = self.source.function(reference)
        if (function, arguments) not in self._names:
            name = self._names[function, arguments] = free_name(function.name, {*self._names.values()}.__contains__)
            frozen = self._trace_function(function, arguments)
            for node in filter(tables.is_table, function.nodes.values()):
                if node.attrs["shared_name"]:
                    self.shared_tables[node.attrs["shared_name"]] = replace(node, controls=[])
            results = zip(function.result_types.items(), function.results, strict=True)
            self.target.add_function(
                replace(
                    function,
                    name=name,
                    arguments={key: frozen.get((key, 0), dtype) for key, dtype in function.arguments.items()},
                    nodes={node.name: node for node in self.rewrite(function.nodes, frozen)},
                    result_types={key: frozen.get(edge, dtype) for (key, dtype), edge in results},
                )
            )
        return FunctionRef(self._names[function, arguments])

    def rewrite(self, nodes: Mapping[str, Node], frozen: Frozen) -> Iterator[Node]:
        """The nodes that take the place of these."""
        self._require_fresh_reads(nodes, frozen)
        for original in nodes.values():
            given = _arguments(original, frozen)
            passed = given if self._calls(original) else ()
            node = with_functions(self.source, original, partial(self._function, arguments=passed))
            node.device = ""
            if given or "_class" in node.attrs:
                node.attrs = {name: value for name, value in node.attrs.items() if not name.startswith("_")}
            if node.op in VARIABLE_OPS:
                yield _constant(node.name, self._value(original), node.attrs["dtype"], node.controls)
            elif given:
                node.inputs = [_latest(nodes, node, edge) if edge in frozen else edge for edge in node.inputs]
                yield from self._of_values(nodes, node, dict(given), frozen)
            else:
                yield node

    def _uses(self, node: Node, frozen: Frozen) -> tuple[list[Endpoint], list[Endpoint]]:
        """The edges whose variables a node reads, and those whose variables it writes on every run.

        A write in a branch is left out: that is how a graph keeps training apart from inference.
        """
        edges = [edge for edge in node.inputs if edge in frozen]
        if not edges or node.op in _SHAPE_QUERIES or (node.op in _PASSING and (node.name, 0) in frozen):
            return [], []
        if node.op in _WRITES and node.inputs[0] in frozen:
            return edges[_WRITES[node.op] == "Identity" :], edges[:1]
        if node.op in _BRANCHES or not self._calls(node):
            return edges, []
        functions = map(self.source.function, called_functions(self.source, node))
        uses = [self._function_uses(function, _arguments(node, frozen)) for function in functions]
        read, written = ([node.inputs[k] for each in uses for k in each[side]] for side in (0, 1))
        return read, written

    def _function_uses(self, function: Function, arguments: Arguments) -> tuple[set[int], set[int]]:
        """The same for a function, as positions of its arguments."""
        if (function, arguments) not in self._used:
            found = self._used[function, arguments] = set(), set()
            positions = {(name, 0): k for k, name in enumerate(function.arguments)}
            frozen = self._trace_function(function, arguments)
            for node in function.nodes.values():
                for side, edges in zip(found, self._uses(node, frozen), strict=True):
                    sources = (_way_back(function.nodes, edge)[-1] for edge in edges)
                    side.update(positions[source] for source in sources if source in positions)
        return self._used[function, arguments]

    def _require_fresh_reads(self, nodes: Mapping[str, Node], frozen: Frozen) -> None:
        """Refuse a graph in which a read comes after a write, and would not see it once nothing is stored."""
        uses = {node: self._uses(node, frozen) for node in nodes.values()}
        reads = defaultdict(list)
        for node, (read, _) in uses.items():
            for edge in read:
                way = _way_back(nodes, _latest(nodes, node, edge))
                reads[_way_back(nodes, edge)[-1]].append((node, {name for name, _ in way if _is_write(nodes, name)}))
        users = consumers(nodes)
        for writer, (_, written) in uses.items():
            for way in (_way_back(nodes, edge) for edge in written):
                if any(name in nodes and ROUTING.get(nodes[name].op) == "Switch" for name, _ in way):
                    continue
                after = downstream(users, [user.name for user in users[writer.name]])
                after |= {writer.name} if writer.op in _LOOPS else set()
                for reader, seen in reads[way[-1]]:
                    if reader.name in after and not seen & {writer.name, *after}:
                        raise errors.FailedPreconditionError(
                            f"cannot freeze: {reader.name!r} reads {way[-1][0]!r} after {writer.name!r} changes it; "
                            "choose outputs that need no stored state"
                        )

    def _value(self, node: Node) -> np.ndarray:
        variable = self.store.variables.get(variable_name(node))
        if variable is None or variable.array is None:
            raise errors.FailedPreconditionError(
                f"cannot freeze: the variable {variable_name(node)!r} is uninitialised"
            )
        return variable.snapshot()

    def _of_values(
        self, nodes: Mapping[str, Node], node: Node, given: dict[int, DType], frozen: Frozen
    ) -> Iterator[Node]:
        """What does the work of a node that took variables."""
        attrs, dtype = dict(node.attrs), next(iter(given.values()))
        source = node.inputs[0][0]
        if node.op in _WRITES and 0 in given:
            self.writes.append(node.name)
            yield from _new_value(nodes, node, dtype)
        elif node.op in _PASSING and (node.name, 0) in frozen:
            yield replace(node, op=node.op.removeprefix("Ref"), attrs={**attrs, "T": dtype})
        elif node.op == "ReadVariableOp":
            yield replace(node, op="Identity", attrs={"T": dtype})
        elif node.op == "VariableShape":
            yield replace(node, op="Shape", attrs={**attrs, "T": dtype})
        elif node.op in ("VarIsInitializedOp", "IsVariableInitialized", "DisableCopyOnRead"):
            yield _constant(node.name, np.array(True), dtypes.bool, [*node.controls, *[source] * (source in nodes)])
        elif node.op == "ResourceGatherNd":
            yield replace(node, op="GatherNd", attrs={"Tparams": dtype, "Tindices": attrs["Tindices"]})
        elif node.op == "ResourceGather":
            yield (axis := _axis(nodes, node, "axis", attrs["batch_dims"]))
            types = {"Tparams": dtype, "Tindices": attrs["Tindices"], "Taxis": dtypes.int32}
            yield replace(
                node,
                op="GatherV2",
                inputs=[*node.inputs, (axis.name, 0)],
                attrs={**types, "batch_dims": attrs["batch_dims"]},
            )
        elif node.op in (*_CALLS, *_BRANCHES, *_LOOPS, "IdentityN"):
            taken, returned = ("Tin", "Tout") if "Tin" in attrs else ("T", "T")
            attrs[taken] = [given.get(k, each) for k, each in enumerate(attrs[taken])]
            attrs[returned] = [frozen.get((node.name, k), each) for k, each in enumerate(attrs[returned])]
            if "output_shapes" in attrs:
                shapes = enumerate(attrs["output_shapes"])
                attrs["output_shapes"] = [None if (node.name, k) in frozen else shape for k, shape in shapes]
            yield replace(node, attrs=attrs)
        elif node.op in self._names.values() or not self._needs_variable(node, given):
            yield node
        else:
            message = f"cannot freeze {node.op}, which needs a variable; choose outputs that do not train the model"
            raise errors.FailedPreconditionError(message).at(node.name, f"at node {node.name!r} ({node.op})")

    def _needs_variable(self, node: Node, given: Mapping[int, DType]) -> bool:
        """Whether an op takes one of these inputs as a ref or as a handle, and not for its value."""
        signature = self.source.signature(node.op)
        takes = [
            each.is_ref or dtype is dtypes.resource
            for each in (signature.inputs if signature else ())
            for dtype in (each.dtypes(node.attrs) if each.type_attr in (None, *node.attrs) else [None])
        ]
        return any(takes[k] for k in given if k < len(takes))


def _among(edges: Iterable[Endpoint], frozen: Frozen) -> Arguments:
    return tuple((k, frozen[edge]) for k, edge in enumerate(edges) if edge in frozen)


def _arguments(node: Node, frozen: Frozen) -> Arguments:
    """A node's frozen inputs. A branch's are counted as its functions count them, after the selector."""
    return _among(node.inputs[node.op in _BRANCHES :], frozen)


def _latest(nodes: Mapping[str, Node], node: Node, edge: Endpoint) -> Endpoint:
    """Where a variable's value is when `node` runs: in the last assignment to it that `node` waits for, if any."""
    waited = list(node.controls)
    for name in waited:
        if name in nodes and nodes[name].op == "NoOp":
            waited += [each for each in nodes[name].controls if each not in waited]
    writes = [x for x in waited if _is_write(nodes, x) and nodes[x].inputs[0] == edge]
    return (max(writes, key=lambda name: len(upstream(nodes, [name]))), 0) if writes else edge


def _is_write(nodes: Mapping[str, Node], name: str) -> bool:
    return name in nodes and nodes[name].op in _WRITES


def _way_back(nodes: Mapping[str, Node], edge: Endpoint) -> list[Endpoint]:
    """The edges that a variable has come along, from this one back to its node or to a function's argument."""
    way = [edge]
    while node := nodes.get(way[-1][0]):
        if node.op in (*_LOOPS, "IdentityN"):
            earlier = node.inputs[way[-1][1]]
        elif node.op in _PASSING or node.op in _WRITES:
            earlier = next((each for each in node.inputs if not _is_back_edge(nodes, each)), way[-1])
        else:
            break
        if earlier in way:
            break
        way.append(earlier)
    return way


def _is_back_edge(nodes: Mapping[str, Node], edge: Endpoint) -> bool:
    return edge[0] in nodes and ROUTING.get(nodes[edge[0]].op) == "NextIteration"


def _new_value(nodes: Mapping[str, Node], node: Node, dtype: DType) -> Iterator[Node]:
    """The nodes that compute what a write would store. The last has its name."""
    pure, inputs = _WRITES[node.op], node.inputs
    kept = {name: value for name, value in node.attrs.items() if name not in ("use_locking", "validate_shape", "dtype")}
    if "Scatter" in node.op and "ScatterNd" not in node.op:
        added = _rows_as_slices(nodes, node, dtype)
        yield from added
        inputs = [inputs[0], *((each.name, 0) for each in added[-2:])]
    yield replace(node, op=pure, inputs=inputs[pure == "Identity" :], attrs={**kept, "T": dtype})


def _rows_as_slices(nodes: Mapping[str, Node], node: Node, dtype: DType) -> list[Node]:
    """Nodes whose last two are a scatter's indices and updates as a TensorScatter takes them.

    It does not broadcast a scalar update, and needs a leading axis that a scalar index lacks.
    """
    added = [_axis(nodes, node, "first", 0), _axis(nodes, node, "last", -1)]
    first, last = ((each.name, 0) for each in added)
    (current, indices, updates), index_type = node.inputs, node.attrs["Tindices"]

    def add(role: str, op: str, *inputs: Endpoint, **attrs: DType) -> Endpoint:
        added.append(Node(free_name(f"{node.name}/{role}", nodes.__contains__), op, list(inputs), [], attrs))
        return added[-1].name, 0

    rows = add("rows", "GatherV2", current, indices, first, Tparams=dtype, Tindices=index_type, Taxis=dtypes.int32)
    shape = add("shape", "Shape", rows, T=dtype, out_type=dtypes.int32)
    spread = add("spread", "BroadcastTo", updates, shape, T=dtype, Tidx=dtypes.int32)
    column = add("column", "ExpandDims", indices, last, T=index_type, Tdim=dtypes.int32)
    add("indices", "ExpandDims", column, first, T=index_type, Tdim=dtypes.int32)
    add("updates", "ExpandDims", spread, first, T=dtype, Tdim=dtypes.int32)
    return added


def _axis(nodes: Mapping[str, Node], node: Node, role: str, value: int) -> Node:
    """A constant for `node`. In a frame, it must wait for something of that frame."""
    anchors = list(dict.fromkeys(each for each, _ in node.inputs[1:] if each in nodes))
    name = free_name(f"{node.name}/{role}", nodes.__contains__)
    return _constant(name, np.array(value, np.int32), dtypes.int32, anchors)


def _constant(name: str, value: np.ndarray, dtype: DType, controls: list[str]) -> Node:
    return Node(name, "Const", [], controls, {"value": value, "dtype": dtype})
