"""Resource variables that can be used as operands."""

from __future__ import annotations

from typing import Any

from eddyflow import dtypes, errors
from eddyflow.builder.facts import as_shape, merge_shapes
from eddyflow.builder.nodes import build, convert
from eddyflow.builder.operands import Operand, Operation, Output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape, variable_name


class Variable(Operand):
    """A resource variable. Each op that takes it reads it anew, after that op's control dependencies."""

    def __init__(self, handle: Output, trainable: bool = True, initializer: Operation | None = None) -> None:
        content = handle.fact.content
        if handle.dtype is not dtypes.resource or content is None:
            raise errors.InvalidArgumentError(f"{handle.name!r} is not the handle of a variable")
        self.handle, self.trainable, self.initializer = handle, trainable, initializer
        self._content = content
        self._scope = Scope(handle.operation.body).replace(prefix=f"{handle.operation.name}/")
        self._read: Output | None = None

    @staticmethod
    def create(
        scope: Scope, initial_value: Any, dtype: DType | None = None, shape: Any = None, trainable: bool = True
    ) -> Variable:
        """A variable that each session sets up. A callable initial value gets the scope to build it in."""
        outside = scope.with_init_scope()
        name = outside.make_op_name("Variable")
        inside = outside.replace(prefix=f"{name}/", name=None)
        with outside.body.activated():
            value = convert(inside, initial_value(inside) if callable(initial_value) else initial_value, dtype)
            declared = value.shape if shape is None else as_shape(shape)
            merge_shapes(value.shape, declared)
            outside.body.release_name(name)
            attrs: dict[str, Any] = {"dtype": dtype or value.dtype, "shape": declared, "shared_name": name}
            attrs |= {} if trainable else {"_trainable": False}
            handle = build(outside.replace(prefix="", name=name), "VarHandleOp", (), attrs).outputs[0]
            assign = build(inside, "AssignVariableOp", [handle, value], {"dtype": attrs["dtype"]}, "Assign")
            variable = Variable(handle, trainable, assign)
        handle.operation.prefix = scope.prefix
        outside.body.keep(variable)
        variable.as_output()  # so that the name which fetches it is in every copy of the graph
        return variable

    @property
    def variable_name(self) -> str:
        """Its name in checkpoints. `name` is that of a tensor which reads it."""
        return variable_name(self.handle.operation.node)

    @property
    def home(self) -> Operation:
        return self.handle.operation

    @property
    def dtype(self) -> DType:
        return self._content.dtype

    @property
    def shape(self) -> PartialShape:
        return self._content.shape

    def as_output(self) -> Output:
        """A read beside the handle, which waits for nothing."""
        if self._read is None or self._scope.body.is_eager:
            with self._scope.body.activated():
                self._read = self.used_in(self._scope.with_name("Read"))
            self._read.operation.prefix = self.handle.operation.prefix
        return self._read

    def used_in(self, scope: Scope) -> Output:
        return build(scope, "ReadVariableOp", [self.handle], {"dtype": self.dtype}).outputs[0]

    def assign(self, value: Any) -> Operation:
        """The op that replaces the value."""
        return self._update("AssignVariableOp", value, validate_shape=self.shape is not None and None not in self.shape)

    def assign_add(self, value: Any) -> Operation:
        """The op that adds to the value."""
        return self._update("AssignAddVariableOp", value)

    def assign_sub(self, value: Any) -> Operation:
        """The op that subtracts from the value."""
        return self._update("AssignSubVariableOp", value)

    def _update(self, op_type: str, value: Any, **attrs: Any) -> Operation:
        return build(self._scope, op_type, [self.handle, value], {"dtype": self.dtype, **attrs})
