"""The IR: tensors, instructions and nested blocks, in static single assignment form."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from eddyflow import ir
from eddyflow.dtypes import DType
from eddyflow.ir import dims
from eddyflow.ir.dims import Dim, NeedsValue, Shape
from eddyflow.ir.types import ListType, Type

_serials = itertools.count()


def _binary(function: str, flipped: bool = False) -> Any:
    if flipped:
        return lambda self, other: ir.apply(function, other, self)
    return lambda self, other: ir.apply(function, self, other)


class Tensor:
    """A value that an op computes with: a constant, or the result of an instruction that has not run yet.

    Operators broadcast, and take Python numbers and dimensions in the other operand's dtype. `==` is identity.
    """

    __slots__ = ("array", "block", "carried", "content", "dtype", "producer", "serial", "shape")
    __array_ufunc__ = None

    def __init__(self, dtype: DType, shape: Shape, array: np.ndarray | None = None) -> None:
        self.dtype, self.shape, self.array = dtype, shape, array
        self.carried: tuple[Dim, ...] | None = None  # no array, which would hide a cycle from the collector
        self.content: ListType | None = None
        self.producer: Instruction | None = None
        self.block: Block | None = None
        self.serial = next(_serials)

    @property
    def elements(self) -> np.ndarray | None:
        """A small integer tensor's values, as dimensions."""
        return None if self.carried is None else np.array(self.carried, object).reshape(self.shape)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Dim:
        return dims.product(self.shape)

    @property
    def type(self) -> Type:
        return Type(self.dtype, self.shape, self.content)

    def made_by(self, op: str) -> Instruction | None:
        """The instruction that makes this tensor, if it is an `op`."""
        return self.producer if self.producer and self.producer.op == op else None

    def numpy(self) -> np.ndarray:
        """The value, which must be known while tracing: for axes, permutations and the like. Never write to it."""
        if self.array is None:
            raise NeedsValue(self)
        return self.array

    def ints(self) -> list[int]:
        """The flattened value, which must be known while tracing."""
        return self.numpy().ravel().tolist()

    def dims(self) -> list[Dim]:
        """The flattened values of an integer or bool tensor of static size. They may be run-time integers."""
        return ir.to_dims(self)

    def item(self) -> Dim:
        """The one value of an integer or bool tensor. It may be a run-time integer."""
        ir.check(dims.equal(self.size, 1), "expected one value, but got shape {}", self.shape)
        return ir.to_dims(ir.reshape(self, ()))[0]

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __getitem__(self, key: Any) -> Tensor:
        return ir.index(self, key)

    def __matmul__(self, other: Tensor) -> Tensor:
        return ir.matmul(self, other)

    def __neg__(self) -> Tensor:
        return ir.apply("neg", self)

    def __invert__(self) -> Tensor:
        return ir.apply("not", self)

    __iter__ = None
    __add__, __radd__ = _binary("add"), _binary("add", True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", True)
    __floordiv__, __rfloordiv__ = _binary("floordiv"), _binary("floordiv", True)
    __mod__, __rmod__ = _binary("floormod"), _binary("floormod", True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", True)
    __and__ = __rand__ = _binary("and")
    __or__ = __ror__ = _binary("or")
    __xor__ = __rxor__ = _binary("xor")
    __lshift__, __rshift__ = _binary("shl"), _binary("shr")
    __lt__, __gt__ = _binary("lt"), _binary("lt", True)
    __le__, __ge__ = _binary("le"), _binary("le", True)

    def __repr__(self) -> str:
        return repr(self.array.tolist()) if self.array is not None and self.array.size <= 4 else f"%{self.serial}"


class Origin(NamedTuple):
    """The node that an instruction comes from, and the node that called the function which holds it."""

    name: str
    op: str
    source: str = ""
    caller: Origin | None = None

    @property
    def path(self) -> str:
        return f"{self.caller.path}/{self.name}" if self.caller else self.name

    def describe(self) -> str:
        return f"at node {self.path!r} ({self.op})" + (f", built at {self.source}" if self.source else "")


@dataclass(slots=True, eq=False)
class Instruction:
    """One primitive. Control flow has `blocks`, which may use any tensor of the blocks around them."""

    op: str
    operands: list[Tensor]
    attrs: dict[str, Any]
    results: list[Tensor] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    origin: Origin | None = None

    def symbols(self) -> frozenset[dims.Atom]:
        """The run-time integers that its attributes and result shapes are made of."""
        lengths = [result.content.length for result in self.results if result.content]
        return dims.leaves([*self.attrs.values(), *(result.shape for result in self.results), *lengths])


@dataclass(slots=True, eq=False)
class Block:
    """Instructions in order. One that `fails` ends in an error, and its results mean nothing."""

    parameters: list[Tensor] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)
    results: list[Tensor] = field(default_factory=list)
    fails: bool = False

    def walk(self) -> Iterator[Instruction]:
        """Every instruction at every depth, each before those inside it."""
        for instruction in self.instructions:
            yield instruction
            for block in instruction.blocks:
                yield from block.walk()

    def format(self, indent: str = "") -> str:
        """The block as text, for people."""

        def declare(tensors: list[Tensor]) -> str:
            return ", ".join(f"{tensor}: {tensor.dtype}{list(tensor.shape)}" for tensor in tensors)

        lines = [f"{indent}block({declare(self.parameters)}):"]
        for each in self.instructions:
            arguments = [*map(repr, each.operands), *(f"{key}={value}" for key, value in each.attrs.items())]
            lines.append(f"{indent}  {declare(each.results) or '_'} = {each.op}({', '.join(arguments)})")
            lines += [block.format(indent + "    ") for block in each.blocks]
        return "\n".join([*lines, f"{indent}  yield {self.results}"])
