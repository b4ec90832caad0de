"""The variables that training changes, ref and resource alike."""

from __future__ import annotations

from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder import Operand, Operation, Ops, Output, Scope, Variable
from eddyflow.dtypes import DType
from eddyflow.formats import schema
from eddyflow.gradients.emitter import Emitter, is_known
from eddyflow.graph import Graph, meta, savers
from eddyflow.graph.variables import VARIABLE_OPS, variable_name, variable_nodes


class Holder:
    """A variable as the ops that change it take it: by its handle, or as a ref."""

    def __init__(self, variable: Operand) -> None:
        self.variable = variable
        self.output: Output = variable.handle if isinstance(variable, Variable) else variable.as_output()
        fact = self.output.fact
        if self.output.operation.type not in VARIABLE_OPS:
            raise errors.InvalidArgumentError(f"{self.output.name!r} is not a variable")
        self.name, self.is_ref = variable_name(self.output.operation.node), fact.is_ref
        self.dtype, self.shape = (fact.content or fact)[:2]

    def op_type(self, ref_op: str) -> str:
        """The form of an op on refs that suits this variable."""
        return ref_op if self.is_ref else f"Resource{ref_op}"

    def read(self, ops: Emitter, rows: Operand | None = None) -> Operand:
        """The value, or some of its rows."""
        if self.is_ref:
            return self.output if rows is None else ops.GatherV2(self.output, rows, 0)
        if rows is None:
            return ops.ReadVariableOp(self.output, dtype=self.dtype)
        return ops.ResourceGather(self.output, rows, dtype=self.dtype)

    def write(self, ops: Emitter, value: Operand, rows: Operand | None = None) -> Operation:
        """The op that replaces the value, or some of its rows."""
        if rows is None:
            return Ops(ops.scope).build("Assign" if self.is_ref else "AssignVariableOp", self.output, value)
        return Ops(ops.scope).build(self.op_type("ScatterUpdate"), self.output, rows, value)

    def companion(self, scope: Scope, name: str, value: float) -> Holder:
        """A variable of the same kind, type and shape, that starts with `value` in every element."""
        if not is_known(self.shape):
            raise errors.InvalidArgumentError(f"the optimizer needs the shape of {self.name!r}, which is {self.shape}")
        return new_holder(scope, f"{self.name.rpartition('::')[2]}/{name}", value, self.dtype, self.shape, self.is_ref)


def new_holder(scope: Scope, name: str, value: float, dtype: DType, shape: Any = (), is_ref: bool = False) -> Holder:
    """A variable that is not trained, and that each session fills with `value`."""
    ops = Ops(scope.replace(prefix="", name=None))

    def filled(ops: Ops) -> Output:
        return ops.apply("Fill", ops.constant(shape, dtypes.int32), value, T=dtype)

    if not is_ref:
        return Holder(ops.variable(filled, trainable=False, name=name))
    ops = ops.with_init_scope()
    ref = ops.apply("VariableV2", shape=shape, dtype=dtype, name=name, _trainable=False)
    inside = Ops(ops.scope.replace(prefix=f"{ref.operation.name}/"))
    inside.build("Assign", ref, filled(inside))
    return Holder(ref)


def trainable_variables(graph: Graph) -> list[Operand]:
    """The floating-point variables of a graph, built or loaded, but for those that are marked as not trainable."""
    root = Scope(graph).body.root
    by_handle = {each.handle: each for each in Ops(graph).variables()}
    if root.shares_eager_state:
        by_handle |= {inside: Variable(outside) for outside, inside in root.eager_handles.values()}
    fixed = _fixed_in_file(graph)
    found = []
    for name, node in variable_nodes(graph.nodes).items():
        output = root.output((node.name, 0))
        holder = Holder(by_handle.get(output, output))
        is_marked = name in fixed or not holder.output.operation.attributes.get("_trainable", True)
        if not is_marked and (holder.dtype.is_floating or holder.dtype.is_complex):
            found.append(holder.variable)
    return found


def _fixed_in_file(graph: Graph) -> set[str]:
    """The variables that a file's collections, or the objects of a TensorFlow 2 export, keep out of training."""
    listed, trained = meta.variable_defs(graph), meta.variable_defs(graph, ["trainable_variables"])
    fixed = {variable_name(graph.nodes[name]) for name in listed if name not in trained and name in graph.nodes}
    if (serialized := savers.object_graph(graph)) is None:
        return fixed
    tracked = schema.TrackableObjectGraph.FromString(serialized.item()).nodes
    pairs = zip(tracked, graph.meta.object_graph_def.nodes, strict=False)
    keys = {
        tensor.checkpoint_key for each, saved in pairs if not saved.variable.trainable for tensor in each.attributes
    }
    return fixed | {name for name, place in next(savers.layouts(graph, {})).variables.items() if place.key in keys}
