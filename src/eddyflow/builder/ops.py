"""`Ops`: the entry to building. Its operators are added by `@operator`; the helpers here are the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from eddyflow import dtypes, errors
from eddyflow.builder import control, nodes, sequences
from eddyflow.builder.operands import Operand, OperandLike, Operation, Output
from eddyflow.builder.operators import Group, Op
from eddyflow.builder.scope import Scope
from eddyflow.builder.variables import Variable
from eddyflow.dtypes import DType
from eddyflow.graph import Graph, copying, meta

Shape = Sequence[int | None] | None


class Ops(Group):
    """Builds ops in a graph or a scope. `Ops()` runs each op at once instead."""

    def __init__(self, where: Graph | Scope | None = None) -> None:
        super().__init__(where if isinstance(where, Scope) else Scope(where))

    def with_sub_scope(self, name: str) -> Self:
        """Names get the prefix `name/`, made unique."""
        return type(self)(self.scope.with_sub_scope(name))

    def with_name(self, name: str) -> Self:
        """Ops are called `name`, `name_1`, ..."""
        return type(self)(self.scope.with_name(name))

    def with_device(self, device: str) -> Self:
        """Ops ask for a device, which matters only to TensorFlow."""
        return type(self)(self.scope.with_device(device))

    def with_init_scope(self) -> Self:
        """Ops go to the top level of the graph, and those that change state run once as each session starts."""
        return type(self)(self.scope.with_init_scope())

    def with_control_dependencies(self, controls: Iterable[Op | Operation | Operand]) -> Self:
        """Ops wait for `controls`, which replace any given before."""
        return type(self)(self.scope.with_control_dependencies(controls))

    def build(self, op_type: str, /, *inputs: Any, name: str | None = None, **attributes: Any) -> Operation:
        """An op of any type, or a call of a library function, with a list for each list input."""
        return nodes.build(self.scope, op_type, inputs, attributes, name)

    def apply(self, op_type: str, /, *inputs: Any, name: str | None = None, **attributes: Any) -> Output:
        """The first output of `build`."""
        return nodes.build(self.scope, op_type, inputs, attributes, name).output(0)

    def operation(self, name: str) -> Operation:
        """The operation of that name in the graph."""
        return self.scope.body.root.operation(name)

    def operations(self) -> list[Operation]:
        """Every operation at the top level of the graph."""
        return self.scope.body.root.operations()

    def output(self, name: str) -> Output:
        """The tensor that "node" or "node:1" names in the graph."""
        return self.scope.body.root.output(self.scope.body.graph.endpoint(name))

    def variables(self) -> list[Variable]:
        """The resource variables of the graph, whether built here or loaded."""
        root = self.scope.body.root
        known = {variable.handle.operation for variable in root.variables}
        loaded = [each for each in root.operations() if each.type == "VarHandleOp" and each not in known]
        described = meta.variable_defs(root.graph)
        for each in loaded:
            trainable = (
                described[each.name].trainable if each.name in described else each.attributes.get("_trainable", True)
            )
            root.variables.append(Variable(each.output(), trainable))
        return list(root.variables)

    def import_graph(self, graph: Graph, prefix: str = "", input_map: Mapping[str, OperandLike] | None = None) -> str:
        """Copy another graph into this one under a sub-scope, and return the prefix of its names, such as "net/".

        Where the other graph took a tensor that `input_map` names, the copy takes that operand.
        """
        root = self.scope.target
        if root.is_eager or root.parent:
            raise errors.FailedPreconditionError("a graph can be imported only at the top level of a graph")
        scope = self.scope.with_sub_scope(prefix) if prefix else self.scope
        edges = {}
        for name, value in (input_map or {}).items():
            old = Ops(graph).output(name)
            new = root.capture(nodes.convert(self.scope, value, old.dtype))
            if new.dtype is not old.dtype:
                raise errors.InvalidArgumentError(
                    f"{name!r} is {old.dtype}, so {new.name!r} ({new.dtype}) cannot replace it"
                )
            edges[old.endpoint] = new.endpoint
        copying.import_graph(root.graph, graph, scope.prefix, edges)
        return scope.prefix

    def constant(self, value: OperandLike, dtype: DType | None = None, *, name: str | None = None) -> Output:
        """A copy of a literal or an array. Python's floats are float32 and its ints int32, unless `dtype` says."""
        return nodes.constant(self.scope.with_name(name), value, dtype and dtypes.as_dtype(dtype))

    def convert(self, value: OperandLike, dtype: DType | None = None) -> Output:
        """An operand's output, or a new tensor for a literal or for a list that holds operands."""
        return nodes.convert(self.scope, value, dtype)

    def variable(
        self,
        initial_value: OperandLike | Callable[[Self], OperandLike],
        dtype: DType | None = None,
        *,
        shape: Shape = None,
        trainable: bool = True,
        name: str | None = None,
    ) -> Variable:
        """A resource variable that each session sets up. The initial value may be a function of an `Ops`."""
        value = self._block(initial_value) if callable(initial_value) else initial_value
        return Variable.create(self.scope.with_name(name), value, dtype and dtypes.as_dtype(dtype), shape, trainable)

    def group(self, controls: Iterable[Op | Operation | Operand], *, name: str | None = None) -> Operation:
        """An op that does nothing but wait for `controls`."""
        return self.with_control_dependencies([*self.scope.controls, *controls]).build("NoOp", name=name)

    def while_loop(
        self,
        cond: Callable[..., OperandLike],
        body: Callable[..., Any],
        loop_vars: Any,
        *,
        shape_invariants: Any = None,
        maximum_iterations: OperandLike | None = None,
        name: str | None = None,
    ) -> Any:
        """Replace the values by `body(ops, *values)` for as long as `cond(ops, *values)` holds."""
        blocks = self._block(cond), self._block(body)
        return control.while_loop(self.scope.with_name(name), *blocks, loop_vars, shape_invariants, maximum_iterations)

    def cond(
        self,
        pred: OperandLike,
        true_fn: Callable[[Self], Any],
        false_fn: Callable[[Self], Any],
        *,
        name: str | None = None,
    ) -> Any:
        """`true_fn(ops)` or `false_fn(ops)`. Only the ops of the one that `pred` picks run."""
        return control.cond(self.scope.with_name(name), pred, self._block(true_fn), self._block(false_fn))

    def case(
        self, branch_index: OperandLike, branches: Sequence[Callable[[Self], Any]], *, name: str | None = None
    ) -> Any:
        """`branches[branch_index](ops)`, or the last branch if the index is out of range."""
        return control.case(self.scope.with_name(name), branch_index, [self._block(each) for each in branches])

    def map_fn(self, fn: Callable[[Self, Any], Any], elems: Any, *, name: str | None = None) -> Any:
        """`fn(ops, row)` for each row of a tensor, or of a tuple or dict of tensors, stacked."""
        return sequences.map_fn(self.scope.with_name(name), self._block(fn), elems)

    def scan(
        self,
        fn: Callable[[Self, Any, Any], Any],
        elems: Any,
        initializer: Any,
        *,
        reverse: bool = False,
        name: str | None = None,
    ) -> Any:
        """Each state of `state = fn(ops, state, row)`, stacked in the order of the rows."""
        return sequences.scan(self.scope.with_name(name), self._block(fn), elems, initializer, reverse)

    def close_loop(self, merge: Op | Operation, next_iteration: Operand) -> None:
        """Give a hand-wired Merge its back edge, in place of its last input."""
        control.close_loop(merge, next_iteration)

    def _block(self, function: Callable[..., Any]) -> control.Block:
        return lambda scope, *values: function(type(self)(scope), *values)
