"""Operations, their outputs, and the Python operators on anything that stands for a tensor."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from eddyflow import builder, errors
from eddyflow.builder.facts import Fact
from eddyflow.dtypes import DType
from eddyflow.graph import Endpoint, Node, OpSignature, PartialShape

if TYPE_CHECKING:
    from eddyflow.builder.bodies import Body
    from eddyflow.builder.scope import Scope

OperandLike: TypeAlias = "Operand | ArrayLike | Sequence[OperandLike]"
"""An operand, or a literal, an array or a nested list that becomes one."""


def _binary(op_type: str, flipped: bool = False) -> Callable[[Operand, OperandLike], Output]:
    def method(self: Operand, other: Any) -> Output:
        return builder.syntax.binary(op_type, other, self) if flipped else builder.syntax.binary(op_type, self, other)

    return method


class Operand:
    """Anything that stands for one tensor. `==` is identity, so that operands can be the keys of feeds."""

    __slots__ = ()
    __array_ufunc__ = None

    def as_output(self) -> Output:
        """The output that holds the tensor."""
        raise NotImplementedError

    def used_in(self, scope: Scope) -> Output:
        """The output that an op built in `scope` takes for it."""
        return self.as_output()

    @property
    def home(self) -> Operation:
        """The operation that it comes from."""
        return self.as_output().operation

    @property
    def name(self) -> str:
        """The name by which a session fetches or feeds it."""
        return self.as_output().name

    @property
    def dtype(self) -> DType:
        """The type of its elements."""
        return self.as_output().dtype

    @property
    def shape(self) -> PartialShape:
        """Its dimensions, with None for one that only a run can tell; None if the rank is unknown too."""
        return self.as_output().fact.shape

    def numpy(self) -> np.ndarray:
        """A copy of its value, in eager mode."""
        output = self.as_output()
        return output.operation.body.value_of(output)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.numpy(), dtype)

    def __bool__(self) -> bool:
        if not self.home.body.is_eager:
            raise TypeError(f"{self.name!r} has no truth value until the graph runs; use ops.cond or ops.while_loop")
        return bool(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy())

    def __int__(self) -> int:
        return int(self.numpy())

    def __getitem__(self, key: Any) -> Output:
        return builder.syntax.index(self, key)

    def __iter__(self) -> Iterator[Output]:
        if not self.shape or self.shape[0] is None:
            raise TypeError(f"cannot iterate over {self!r}: it has no first dimension of known size")
        return (self[position] for position in range(self.shape[0]))

    def __neg__(self) -> Output:
        return builder.syntax.unary("Neg", self)

    def __abs__(self) -> Output:
        return builder.syntax.unary("Abs", self)

    def __invert__(self) -> Output:
        return builder.syntax.unary("Invert", self)

    __add__, __radd__ = _binary("AddV2"), _binary("AddV2", True)
    __sub__, __rsub__ = _binary("Sub"), _binary("Sub", True)
    __mul__, __rmul__ = _binary("Mul"), _binary("Mul", True)
    __truediv__, __rtruediv__ = _binary("RealDiv"), _binary("RealDiv", True)
    __floordiv__, __rfloordiv__ = _binary("FloorDiv"), _binary("FloorDiv", True)
    __mod__, __rmod__ = _binary("FloorMod"), _binary("FloorMod", True)
    __pow__, __rpow__ = _binary("Pow"), _binary("Pow", True)
    __matmul__, __rmatmul__ = _binary("MatMul"), _binary("MatMul", True)
    __and__, __rand__ = _binary("BitwiseAnd"), _binary("BitwiseAnd", True)
    __or__, __ror__ = _binary("BitwiseOr"), _binary("BitwiseOr", True)
    __xor__, __rxor__ = _binary("BitwiseXor"), _binary("BitwiseXor", True)
    __lshift__, __rlshift__ = _binary("LeftShift"), _binary("LeftShift", True)
    __rshift__, __rrshift__ = _binary("RightShift"), _binary("RightShift", True)
    __lt__, __le__ = _binary("Less"), _binary("LessEqual")
    __gt__, __ge__ = _binary("Greater"), _binary("GreaterEqual")

    def __repr__(self) -> str:
        shape = "of unknown shape" if self.shape is None else list(self.shape)
        return f"<{type(self).__name__} {self.name!r} {self.dtype} {shape}>"


class Output(Operand):
    """One output of an operation. A graph has one object for each, so outputs compare and hash by identity."""

    __slots__ = ("_dtype", "index", "operation")

    def __init__(self, operation: Operation, index: int, dtype: DType) -> None:
        self.operation, self.index, self._dtype = operation, index, dtype

    def as_output(self) -> Output:
        return self

    @property
    def name(self) -> str:
        return f"{self.operation.node.name}:{self.index}"

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def endpoint(self) -> Endpoint:
        """How nodes refer to it."""
        return self.operation.node.name, self.index

    @property
    def value(self) -> Any:
        """What it holds, in eager mode."""
        return self.operation.values[self.index]

    @property
    def fact(self) -> Fact:
        """All that is known of it before a run."""
        operation = self.operation
        if operation.facts is None:
            builder.propagation.settle(operation)
        assert operation.facts is not None
        return operation.facts[self.index]

    @property
    def consumers(self) -> list[Operation]:
        """The operations that take it as an input."""
        return [user for user in self.operation.consumers if self.endpoint in user.node.inputs]


class Operation:
    """A node, in the graph or the function that holds it. Iterating gives its outputs."""

    __slots__ = ("__weakref__", "_outputs", "body", "facts", "frame_depth", "node", "prefix", "values")

    def __init__(self, body: Body, node: Node, facts: Sequence[Fact] | None = None) -> None:
        self.body, self.node, self.facts = body, node, facts
        self.frame_depth = 0  # how many frames it is inside; valid once `facts` are known
        self.prefix = ""  # of the scope that built it
        self.values: Sequence[Any] = ()  # in eager mode
        self._outputs: list[Output] | None = None

    @property
    def name(self) -> str:
        """The node's name."""
        return self.node.name

    @property
    def type(self) -> str:
        """The op type, such as "MatMul"."""
        return self.node.op

    @property
    def attributes(self) -> Mapping[str, Any]:
        """Every attribute by name, defaults included."""
        return self.node.attrs

    @property
    def device(self) -> str:
        """The device that it asks for. Eddyflow only records it."""
        return self.node.device

    @property
    def signature(self) -> OpSignature:
        """What its op type takes and gives."""
        return self.body.signature(self.node.op)

    @property
    def inputs(self) -> list[Output]:
        """Its data inputs, with lists flattened."""
        return [self.body.output(endpoint) for endpoint in self.node.inputs]

    @property
    def control_inputs(self) -> list[Operation]:
        """The operations that it waits for without taking a value."""
        return [self.body.operation(name) for name in self.node.controls]

    @property
    def outputs(self) -> list[Output]:
        """Its outputs, with lists flattened."""
        if self._outputs is not None:
            return self._outputs
        types = [fact.dtype for fact in self.facts] if self.facts else self.body.output_types(self.node)
        outputs = [Output(self, k, dtype) for k, dtype in enumerate(types)]
        if not self.values:  # keeping them makes a cycle, which would leave eager arrays to the garbage collector
            self._outputs = outputs
        return outputs

    @property
    def consumers(self) -> list[Operation]:
        """The operations that take one of its outputs, or wait for it."""
        return self.body.consumers(self.node.name)

    def output(self, key: int | str = 0) -> Output:
        """An output, by its position or by its name in the signature."""
        outputs = self.output_list(key) if isinstance(key, str) else self.outputs[key:][:1]
        if len(outputs) != 1:
            raise errors.InvalidArgumentError(f"{self.name!r} ({self.type}) has no single output {key!r}")
        return outputs[0]

    def output_list(self, name: str) -> list[Output]:
        """The outputs that go by a name in the signature."""
        start = 0
        for argument in self.signature.outputs:
            count = argument.count(self.node.attrs)
            if argument.name == name:
                return self.outputs[start : start + count]
            start += count
        known = [argument.name for argument in self.signature.outputs]
        raise errors.NotFoundError(f"{self.type} has no output named {name!r}{errors.suggest(name, known)}")

    def replace_input(self, position: int, operand: Operand) -> None:
        """Rewire one input to another tensor of the same dtype."""
        old, new = self.inputs[position], self.body.capture(operand.as_output())
        if old.dtype is not new.dtype:
            raise errors.InvalidArgumentError(f"input {position} of {self.name!r} takes {old.dtype}, not {new.dtype}")
        self.node.inputs[position] = new.endpoint
        self.body.rewired(self, old.operation, new.operation)
        builder.propagation.unsettle(self)

    def __iter__(self) -> Iterator[Output]:
        return iter(self.outputs)

    def __repr__(self) -> str:
        return f"<Operation {self.name!r} ({self.type})>"
