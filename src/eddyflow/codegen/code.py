"""A writer of LLVM's textual IR, with operators on values and structured control flow."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

FLOATS = ("float", "double")
_NAMES = re.compile(r"(%v|\bb)(\d+)\b")


def _arithmetic(integer: str, floating: str = "", flipped: bool = False) -> Any:
    neutral = None if flipped else {"mul": 1, "udiv": 1, "add": 0, "sub": 0, "or": 0, "shl": 0, "ashr": 0}.get(integer)

    def method(self: Value, other: Any) -> Value:
        if type(other) is int and other == neutral and self.element not in FLOATS:
            return self
        name = floating if self.element in FLOATS else integer
        return self.code.binary(name, *((other, self) if flipped else (self, other)))

    return method


def _comparison(integer: str, floating: str) -> Any:
    def method(self: Value, other: Any) -> Value:
        return self.code.compare(floating if self.element in FLOATS else integer, self, other)

    return method


class Value:
    """A scalar or a vector in a register. Operators take numbers too, and spread a scalar over a vector.

    Integers compare and shift as signed; `//` and `%` are for operands that are not negative.
    """

    __slots__ = ("code", "element", "lanes", "number", "text")

    def __init__(self, code: Code, text: str, element: str, lanes: int = 1, number: Any = None) -> None:
        self.code, self.text, self.element, self.lanes = code, text, element, lanes
        self.number = number  # what every lane holds, for a constant

    @property
    def type(self) -> str:
        return type_name(self.element, self.lanes)

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    def __bool__(self) -> bool:
        raise TypeError("a run-time value has no truth while code is written")

    def __neg__(self) -> Value:
        return self.code.emit(f"fneg {self}", self.element, self.lanes) if self.element in FLOATS else 0 - self

    def __invert__(self) -> Value:
        return self ^ -1

    __add__ = __radd__ = _arithmetic("add", "fadd contract")
    __mul__ = __rmul__ = _arithmetic("mul", "fmul contract")
    __sub__, __rsub__ = _arithmetic("sub", "fsub contract"), _arithmetic("sub", "fsub contract", True)
    __truediv__, __rtruediv__ = _arithmetic("sdiv", "fdiv"), _arithmetic("sdiv", "fdiv", True)
    __floordiv__, __rfloordiv__ = _arithmetic("udiv"), _arithmetic("udiv", flipped=True)
    __mod__, __rmod__ = _arithmetic("urem"), _arithmetic("urem", flipped=True)
    __and__ = __rand__ = _arithmetic("and")
    __or__ = __ror__ = _arithmetic("or")
    __xor__ = __rxor__ = _arithmetic("xor")
    __lshift__, __rshift__ = _arithmetic("shl"), _arithmetic("ashr")
    __lt__, __le__ = _comparison("slt", "olt"), _comparison("sle", "ole")
    __gt__, __ge__ = _comparison("sgt", "ogt"), _comparison("sge", "oge")
    equals, differs = _comparison("eq", "oeq"), _comparison("ne", "une")

    def to(self, conversion: str, element: str) -> Value:
        """The result of one of LLVM's casts."""
        if element == self.element:
            return self
        return self.code.emit(f"{conversion} {self} to {type_name(element, self.lanes)}", element, self.lanes)

    def at(self, index: Index, element: str = "i8") -> Value:
        """This pointer, moved on by `index` elements."""
        if type(index) is int and index == 0:
            return self
        index = self.code.value(index)
        return self.code.emit(f"getelementptr {element}, {self}, {index}", "ptr", max(self.lanes, index.lanes))

    def load(self, element: str = "i64", lanes: int = 1) -> Value:
        """What this pointer points at."""
        return self.code.emit(f"load {type_name(element, lanes)}, {self}, align 1", element, lanes)

    def store(self, value: Index) -> None:
        """Write where this pointer points."""
        self.code.do(f"store {self.code.value(value)}, {self}, align 1")

    def word(self, index: Index) -> Value:
        """This pointer, moved on by `index` 8-byte words."""
        return self.at(index, "i64")

    def __getitem__(self, index: Index) -> Value:
        return self.word(index).load()

    def __setitem__(self, index: Index, value: Index) -> None:
        self.word(index).store(value)

    def pick(self, lanes: Sequence[int], other: Value | None = None) -> Value:
        """Some lanes of this vector, and of `other`, whose lanes count on from these."""
        if len(lanes) == 1:
            return self.code.emit(f"extractelement {self}, i32 {lanes[0]}", self.element)
        chosen = f"<{len(lanes)} x i32> <{', '.join(f'i32 {lane}' for lane in lanes)}>"
        second = f"{self.type} poison" if other is None else other
        return self.code.emit(f"shufflevector {self}, {second}, {chosen}", self.element, len(lanes))


Index = int | Value


def numbers_in(text: str) -> list[int]:
    """The numbers of the values and the labels that some code names."""
    return [int(number) for _, number in _NAMES.findall(text)]


def type_name(element: str, lanes: int) -> str:
    return element if lanes == 1 else f"<{lanes} x {element}>"


def _mangled(value: Value) -> str:
    element = {"float": "f32", "double": "f64", "ptr": "p0"}.get(value.element, value.element)
    return element if value.lanes == 1 else f"v{value.lanes}{element}"


@dataclass
class Cell:
    """A local variable. LLVM turns it into registers."""

    pointer: Value
    element: str
    lanes: int

    def get(self) -> Value:
        return self.pointer.load(self.element, self.lanes)

    def set(self, value: Any) -> None:
        code = self.pointer.code
        self.pointer.store(code.spread(code.value(value, self.element), self.lanes))


@dataclass
class Function:
    """A function being written. It may use values of the function around it: they become its `captured` ones."""

    first: int
    parameters: list[Value] = field(default_factory=list)
    allocations: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    captured: list[Value] = field(default_factory=list)


class Code:
    """One module."""

    def __init__(self) -> None:
        self.values: dict[int, Value] = {}
        self._count = 0
        self._declarations: dict[str, str] = {}
        self._definitions: dict[str, str] = {}  # names, by the text of the function
        self._helpers: dict[str, str] = {}
        self._scopes: list[dict[Any, Index]] = [{}]
        self.function = Function(0)

    def text(self) -> str:
        bodies = (body.replace("@NAME", name, 1) for body, name in self._definitions.items())
        return "\n".join([*self._declarations.values(), *bodies, ""])

    def fresh(self, element: str, lanes: int = 1) -> Value:
        """A name for a value that the caller defines."""
        self._count += 1
        value = self.values[self._count] = Value(self, f"%v{self._count}", element, lanes)
        return value

    def emit(self, instruction: str, element: str, lanes: int = 1) -> Value:
        value = self.fresh(element, lanes)
        self.function.lines.append(f"{value.text} = {instruction}")
        return value

    def do(self, instruction: str) -> None:
        self.function.lines.append(instruction)

    def value(self, given: Any, element: str = "i64", lanes: int = 1) -> Value:
        """A number as a constant. A value is returned as it is."""
        if isinstance(given, Value):
            return given
        if element in FLOATS:
            exact = given if element == "double" else struct.unpack("f", struct.pack("f", given))[0]
            text = "0x" + struct.pack(">d", exact).hex().upper()
        elif element == "ptr":
            text = "null"
        else:
            span = 1 << int(element[1:])
            text = ("false", "true")[int(given) & 1] if span == 2 else str((int(given) + span // 2) % span - span // 2)
        return Value(self, text if lanes == 1 else f"splat ({element} {text})", element, lanes, given)

    def steps(self, lanes: int, element: str = "i64") -> Value:
        """The vector 0, 1, 2 and so on."""
        return Value(self, f"<{', '.join(f'{element} {lane}' for lane in range(lanes))}>", element, lanes)

    def spread(self, value: Value, lanes: int) -> Value:
        """A scalar in every lane. A vector is returned as it is."""
        if value.lanes == lanes:
            return value
        if value.number is not None:
            return self.value(value.number, value.element, lanes)
        kind = type_name(value.element, lanes)
        first = self.emit(f"insertelement {kind} poison, {value}, i32 0", value.element, lanes)
        return self.emit(f"shufflevector {first}, {kind} poison, <{lanes} x i32> zeroinitializer", value.element, lanes)

    def alike(self, *operands: Any) -> list[Value]:
        """Numbers and values, as values of one type."""
        given = [each for each in operands if isinstance(each, Value)]
        element, lanes = given[0].element if given else "i64", max((each.lanes for each in given), default=1)
        return [self.spread(self.value(each, element), lanes) for each in operands]

    def binary(self, name: str, a: Any, b: Any) -> Value:
        a, b = self.alike(a, b)
        return self.emit(f"{name} {a}, {b.text}", a.element, a.lanes)

    def compare(self, relation: str, a: Any, b: Any) -> Value:
        a, b = self.alike(a, b)
        return self.emit(f"{'fcmp' if a.element in FLOATS else 'icmp'} {relation} {a}, {b.text}", "i1", a.lanes)

    def select(self, condition: Value, a: Any, b: Any) -> Value:
        a, b = self.alike(a, b)
        a, b = (self.spread(each, max(a.lanes, condition.lanes)) for each in (a, b))
        return self.emit(f"select {condition}, {a}, {b}", a.element, a.lanes)

    def smaller(self, a: Index, b: Index) -> Index:
        return min(a, b) if type(a) is int and type(b) is int else self.intrinsic("smin", a, b)

    def intrinsic(self, name: str, *operands: Any, extra: Sequence[Value] = ()) -> Value:
        """One of LLVM's functions whose operands and result have one type."""
        first, *rest = self.alike(*operands)
        return self.overloaded(name, [first], first.element, first, *rest, *extra, lanes=first.lanes)

    def overloaded(self, name: str, by: Sequence[Value], element: str, *arguments: Any, lanes: int = 1) -> Value:
        """One of LLVM's functions whose name goes on with the types of `by`."""
        return self.external(".".join(["llvm", name, *map(_mangled, by)]), element, *arguments, lanes=lanes)

    def external(self, name: str, element: str, *arguments: Any, lanes: int = 1) -> Value:
        """Call a function of LLVM or of the process."""
        if name not in self._declarations:
            parameters = ", ".join(self.value(each).type for each in arguments)
            self._declarations[name] = f"declare {type_name(element, lanes)} @{name}({parameters})"
        return self.call(f"@{name}", element, *arguments, lanes=lanes)

    def call(self, callee: str, element: str, *arguments: Any, lanes: int = 1) -> Value:
        call = f"call {type_name(element, lanes)} {callee}({', '.join(str(self.value(each)) for each in arguments)})"
        if element != "void":
            return self.emit(call, element, lanes)
        self.do(call)
        return Value(self, "", element)

    def copy(self, destination: Value, source: Value, size: Index) -> None:
        """Copy bytes between regions that do not overlap."""
        self.external("llvm.memcpy.p0.p0.i64", "void", destination, source, size, self.value(0, "i1"))

    def local(self, type_: str, alignment: int = 0) -> Value:
        """A pointer to memory on the stack of the current function."""
        pointer = self.fresh("ptr")
        self.function.allocations.append(f"{pointer.text} = alloca {type_}" + f", align {alignment}" * bool(alignment))
        return pointer

    def cell(self, element: str = "i64", lanes: int = 1, initial: Any = None) -> Cell:
        cell = Cell(self.local(type_name(element, lanes)), element, lanes)
        if initial is not None:
            cell.set(initial)
        return cell

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Code that may be skipped, so that what comes after cannot use its values."""
        self._scopes.append({})
        yield
        self._scopes.pop()

    def remembered(self, key: Any, compute: Callable[[], Index]) -> Index:
        """A value that is computed here only if no code that leads here has computed it."""
        for known in self._scopes:
            if key in known:
                return known[key]
        value = self._scopes[-1][key] = compute()
        return value

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def place(self, label: str) -> None:
        """Start a block. The one before must have ended."""
        self.do(f"{label}:")

    def jump(self, label: str, then: str | None = None) -> None:
        """End the block with a jump, and start the block `then`, by default the one jumped to."""
        self.do(f"br label %{label}")
        self.place(then or label)

    def branch(self, condition: Value, if_true: str, if_false: str, rare: bool = False) -> None:
        weights = ', !prof !{!"branch_weights", i32 1, i32 100000}' * rare
        self.do(f"br {condition}, label %{if_true}, label %{if_false}{weights}")

    def leave(self, result: Any = None, element: str = "i64") -> None:
        """Return. What is written next cannot be reached."""
        self.do("ret void" if result is None else f"ret {self.value(result, element)}")
        self.place(self.label())

    @contextmanager
    def when(self, condition: Value, rare: bool = False) -> Iterator[None]:
        inside, after = self.label(), self.label()
        self.branch(condition, inside, after, rare)
        self.place(inside)
        with self.scope():
            yield
        self.jump(after)

    def either(self, condition: Value) -> Iterator[bool]:
        """Yields True inside the branch where the condition holds, and False inside the other."""
        first, second, after = self.label(), self.label(), self.label()
        self.branch(condition, first, second)
        self.place(first)
        for holds in (True, False):
            with self.scope():
                yield holds
            self.jump(after, second if holds else after)

    @contextmanager
    def forever(self) -> Iterator[Callable[[Value], None]]:
        """A loop, and a function that leaves it if a condition holds."""
        head, after = self.label(), self.label()

        def stop_if(condition: Value) -> None:
            self.branch(condition, after, onward := self.label())
            self.place(onward)

        self.jump(head)
        with self.scope():
            yield stop_if
        self.jump(head, after)

    def range(self, start: Index, stop: Index, step: Index = 1, unroll: int = 1) -> Iterator[Index]:
        """Yields the index inside a loop. If it has at most `unroll` trips, yields each index and writes no loop."""
        if type(start) is type(stop) is type(step) is int and len(trips := range(start, stop, step)) <= unroll:
            yield from trips
            return
        counter, head, after = self.cell(initial=start), self.label(), self.label()
        self.branch(self.compare("slt", start, stop), head, after)
        self.place(head)
        with self.scope():
            yield (index := counter.get())
        counter.set(following := self.binary("add nsw", index, step))
        self.branch(following < stop, head, after)
        self.place(after)

    @contextmanager
    def nested(self, *parameters: str) -> Iterator[Function]:
        """Write a new function. Afterwards `define` it."""
        outer, function = self.function, Function(self._count + 1)
        function.parameters = [self.fresh(element) for element in parameters]
        self.function = function
        try:
            with self.scope():
                yield function
        finally:
            self.function = outer
        used = dict.fromkeys(numbers_in("\n".join(function.lines)))
        function.captured = [self.values[number] for number in used if number < function.first]

    def define(self, function: Function, returns: str = "void", attributes: str = "noinline", name: str = "") -> str:
        """Add a function, whose captured values follow its parameters, and return its name. Equal ones are shared."""
        parameters = ", ".join(map(str, function.parameters + function.captured))
        lines = [*function.allocations, *function.lines, "ret void" if returns == "void" else "unreachable", "}"]
        head = f"define {'' if name else 'internal '}{returns} @NAME({parameters}) nounwind {attributes} {{"
        numbers: dict[str, int] = {}
        body = _NAMES.sub(lambda m: f"{m[1]}{numbers.setdefault(m[2], len(numbers))}", "\n".join([head, *lines]))
        return self._definitions.setdefault(body, f"@{name or f'f{len(self._definitions)}'}")

    def helper(self, write: Callable[..., None], returns: str, *arguments: Any, attributes: str = "noinline") -> Value:
        """Call the function whose body `write(*parameters)` writes. The module gets it once."""
        values = [self.value(each) for each in arguments]
        if (key := write.__qualname__) not in self._helpers:
            with self.nested(*(each.element for each in values)) as function:
                write(*function.parameters)
            self._helpers[key] = self.define(function, returns, attributes)
        return self.call(self._helpers[key], returns, *values)
