"""What a kernel computes at each point of its space: a graph of scalar functions over affine accesses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eddyflow import dtypes
from eddyflow.codegen import arithmetic, elements
from eddyflow.codegen.code import Index, Value
from eddyflow.codegen.elements import ONE, Lanes
from eddyflow.codegen.machine import Machine
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Instruction, Shape, Sym, Tensor, dims
from eddyflow.ir.movement import Affine, Indices, affine, compose
from eddyflow.passes.fusion import CORES, is_scalar
from eddyflow.passes.layout import layout_of

_COSTS = {
    **dict.fromkeys(("div", "sqrt"), 2),
    **dict.fromkeys(
        ("exp", "expm1", "log", "log1p", "tanh", "sigmoid", "erf", "sin", "cos", "pow", "rem", "floormod"), 8
    ),
    **dict.fromkeys(
        ("tan", "sinh", "cosh", "asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh", "erfc", "lgamma"), 64
    ),
}


@dataclass(eq=False, slots=True)
class Expression:
    """A `value` in a register, an `index`, a `load`, the kernel's `core`, or a scalar function of `operands`.

    A load with an operand is a gather: that many `stride`s are added to its address.
    """

    kind: str
    dtype: DType
    operands: Sequence[Expression] = ()
    value: Value | None = None  # or the base address
    access: int = -1
    stride: Index = 0
    root: Tensor | None = None


@dataclass(slots=True)
class Axis:
    """An axis of a loop nest, with the step that each access takes along it."""

    size: Dim
    steps: list[Dim]
    count: Index = 0  # `size` and `steps` in registers
    strides: Sequence[Index] = ()


Position = Sequence[Index]
"""Where each access has got to."""


class Space:
    """The points that a kernel visits, and the expressions over them."""

    def __init__(self, machine: Machine, shape: Shape) -> None:
        self.machine, self.shape = machine, list(shape)
        self.accesses: list[Affine] = []
        self.loads: list[Expression] = []
        self.core: Instruction | None = None
        self.cost, self.widest = 1, 1
        self._known: dict[tuple[Tensor, Indices], Expression] = {}
        self._pointers: dict[Tensor, Value] = {}

    @property
    def identity(self) -> Indices:
        return tuple(affine(len(self.shape), {axis: int(size != 1)}) for axis, size in enumerate(self.shape))

    def access(self, address: Affine) -> int:
        if address not in self.accesses:
            self.accesses.append(address)
        return self.accesses.index(address)

    def place(
        self, base: Value, address: Affine, dtype: DType, row: Expression | None = None, stride: Dim = 0
    ) -> Expression:
        """An element of memory, to read or to write."""
        self.widest = max(self.widest, dtype.size)
        operands = [] if row is None else [Expression("cast", dtypes.int64, [row])]
        return Expression("load", dtype, operands, base, self.access(address), self.machine.integer(stride))

    def read(self, x: Tensor, indices: Indices, row: Expression | None = None, axis: int = 0) -> Expression:
        """An element of a tensor that is a view of memory; with `row`, moved on by that much along `axis`."""
        root, address = layout_of(x)
        if is_scalar(root):
            return self._scalar(root)
        if root not in self._pointers:
            self._pointers[root] = self.machine.pointer(root)
        within = compose(address, indices, len(self.shape))
        load = self.place(self._pointers[root], within, x.dtype, row, 0 if row is None else address[axis])
        load.root = root
        self.loads.append(load)
        self.cost += 1
        return load

    def _scalar(self, x: Tensor) -> Expression:
        self.widest = max(self.widest, x.dtype.size)
        return Expression("value", x.dtype, value=self.machine.register(x))

    def element(self, x: Tensor, indices: Indices) -> Expression:
        """The element of `x` at `indices`."""
        if (key := (x, indices)) not in self._known:
            if x in self.machine.virtual and x.producer and x.producer.op != "reshape":
                self._known[key] = self.result(x.producer, indices)
            else:
                self._known[key] = self._scalar(x) if is_scalar(x) else self.read(x, indices)
        return self._known[key]

    def result(self, made: Instruction, indices: Indices) -> Expression:
        """The element of an instruction's result at `indices`, computed from the operands."""
        dtype, rank, operands = made.results[0].dtype, len(self.shape), made.operands
        self.widest = max(self.widest, dtype.size)
        if made.op in CORES or made.op == "scan":
            self.core = made
            return Expression("core", dtype)
        if made.op == "view":
            return self.element(operands[0], tuple(compose(row, indices, rank) for row in made.attrs["indices"]))
        if made.op == "iota":
            return Expression("index", dtype, access=self.access(indices[0]))
        if made.op == "gather":
            axis, stop = made.attrs["axis"], made.attrs["axis"] + operands[1].rank
            row = self.element(operands[1], indices[axis:stop])
            return self.read(operands[0], (*indices[:axis], affine(rank, {}), *indices[stop:]), row, axis)
        parts = [self.element(operand, indices if operand.rank else ()) for operand in operands]
        self.cost += _COSTS.get(made.attrs["function"], 1)
        return Expression(made.attrs["function"], dtype, parts)

    def axes(self, which: Iterable[int], join: bool = True) -> list[Axis]:
        """Some axes as loops: without those of size 1, and joined where every access allows. Call it last."""
        found: list[Axis] = []
        for axis in which:
            size, steps = self.shape[axis], [address[axis] for address in self.accesses]
            if size != 1:
                if join and found and found[-1].steps == [step * size for step in steps]:
                    size *= found.pop().size
                found.append(Axis(size, steps))
        for each in found:
            each.count, each.strides = self.machine.integer(each.size), [*map(self.machine.integer, each.steps)]
        return found

    def origin(self) -> Position:
        return [self.machine.integer(address[-1]) for address in self.accesses]


def advance(position: Position, axis: Axis, index: Index) -> Position:
    """A position moved on along an axis."""
    if type(index) is int and index == 0:
        return position
    return [
        at if step == 0 else index * stride + at
        for at, step, stride in zip(position, axis.steps, axis.strides, strict=True)
    ]


def locate(position: Position, axes: Sequence[Axis], flat: Index) -> Position:
    """A position moved on by an index that counts through several axes."""
    for axis in reversed(axes[1:]):
        position, flat = advance(position, axis, flat % axis.count), flat // axis.count
    return advance(position, axes[0], flat) if axes else position


class Point:
    """Evaluates expressions at a position, for some lanes along one axis."""

    def __init__(self, machine: Machine, position: Position, axis: Axis | None = None, lanes: Lanes = ONE) -> None:
        self.code, self.position, self.axis, self.lanes = machine.code, position, axis, lanes
        self.core: Value | None = None
        self.known: dict[Expression, Value] = {}

    def value(self, expression: Expression) -> Value:
        if expression not in self.known:
            self.known[expression] = self._compute(expression)
        return self.known[expression]

    def _compute(self, expression: Expression) -> Value:
        kind, dtype = expression.kind, expression.dtype
        if kind in ("value", "core"):
            known = expression.value if kind == "value" else self.core
            assert known is not None
            return known
        if kind == "index":
            element, step = elements.held_as(dtype), self._step(expression)
            first, stride = (self.code.value(x).to("trunc", element) for x in (self.position[expression.access], step))
            return (
                first
                if type(step) is int and step == 0
                else self.code.steps(self.lanes.count, element) * stride + first
            )
        if kind == "load":
            assert expression.value is not None
            index, step = self._index(expression), self._step(expression)
            symbol = self.axis and self.axis.steps[expression.access]
            may_repeat = isinstance(symbol, Sym) and dims.bounds(symbol) == (0, 1)
            if may_repeat and isinstance(step, Value) and not expression.operands:
                return elements.load_or_repeat(expression.value, index, dtype, step, self.lanes)
            return elements.load(expression.value, index, dtype, step, self.lanes)
        operands = [self.value(operand) for operand in expression.operands]
        return arithmetic.apply(kind, operands, expression.operands[-1].dtype, dtype)

    def _step(self, expression: Expression) -> Index:
        return self.axis.strides[expression.access] if self.axis and self.lanes.count > 1 else 0

    def _index(self, place: Expression) -> Index:
        at = self.position[place.access]
        return self.value(place.operands[0]) * place.stride + at if place.operands else at

    def store(self, place: Expression, value: Expression) -> None:
        assert place.value is not None
        elements.store(place.value, self._index(place), place.dtype, self.value(value), self._step(place), self.lanes)
