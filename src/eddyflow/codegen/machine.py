"""The state of a program being written: where each value is, its memory, and the places where it can fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.codegen import abi, arithmetic, elements, integers, runtime
from eddyflow.codegen.arena import Arena
from eddyflow.codegen.code import Cell, Code, Index, Value
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Origin, Sym, Tensor, dims
from eddyflow.passes.fusion import is_scalar
from eddyflow.target import Target

_LARGEST_SMALL = 16384
_LARGEST_PLANNED = 2**28


@dataclass(eq=False)
class Buffer:
    """Memory for a tensor or a list: a fixed part of an arena, a slot, or an array of Python's."""

    size: int = 0  # in an arena
    place: int = 0  # the offset in the arena, or the number of the slot
    array: Value | None = None
    pins: int = 0  # while it has any, the block being written must not hand it out again

    @property
    def is_slot(self) -> bool:
        return not self.size and self.array is None


class Machine:
    """What the writers of instructions share."""

    def __init__(self, code: Code, target: Target, virtual: set[Tensor], pointers: Sequence[Value]) -> None:
        self.code, self.target, self.virtual = code, target, virtual
        self.workspace, self.table, self.callback = pointers
        # These are defined once all is counted. Small tensors lie in the workspace, and planned ones in a slot.
        self.mailbox, self.small_base, self.planned_base = (code.fresh("ptr") for _ in range(3))
        self.small, self.planned = Arena(), Arena()
        self.interface = abi.Interface()
        self.bound: dict[Tensor | DType, int] = {}
        self.registers: dict[Tensor, Value] = {}
        self.pointers: dict[Tensor, Value] = {}
        self.homes: dict[Tensor, Buffer] = {}
        self.symbols: dict[dims.Atom, Index] = {}
        self.origin: Origin | None = None
        self.loops: list[tuple[str, Cell]] = []  # the name and the iteration of each open loop
        self.work: Dim = 0  # of the kernels written since it was last reset, in elements
        self.mailbox_words = 0
        self.depth = 0  # of the open branches and loops
        self.has_loops = False
        self._free_slots: list[Buffer] = []

    def binding(self, subject: Tensor | DType) -> Value:
        """The address of a constant or prepared tensor's data, or of NumPy's object for a dtype."""
        return self.table.word(abi.FIRST_BINDING + self.bound.setdefault(subject, len(self.bound))).load("ptr")

    def register(self, x: Tensor) -> Value:
        """The value of a tensor of one element."""
        if x in self.registers:
            return self.registers[x]
        if x.array is not None and not x.dtype.is_object:
            return elements.literal(self.code, x.array, x.dtype)
        return elements.load(self.binding(x), 0, x.dtype)

    def pointer(self, x: Tensor) -> Value:
        """The address of a tensor that is not virtual."""
        if x in self.registers:
            elements.store(place := self.code.local("i128"), 0, x.dtype, self.registers[x])
            return place
        return self.pointers[x] if x in self.pointers else self.binding(x)

    def integer(self, dim: Dim, saturate: bool = False) -> Index:
        return integers.evaluate(self.code, dim, self._leaf, saturate)

    def _leaf(self, atom: dims.Atom) -> Index:
        if atom.kind != "value":
            return self.symbols[atom]
        return arithmetic.cast(self.register(atom.args[0]), atom.args[0].dtype, dtypes.int64)

    def size_in_bytes(self, shape: Sequence[Dim], dtype: DType) -> Index:
        """A size too large to count comes out as the largest integer, which no allocation grants."""
        fixed = dims.product(dim for dim in shape if not isinstance(dim, Sym)) * dtype.size
        size: Index = min(int(fixed), dims.LARGEST)
        for dim in shape:
            if isinstance(dim, Sym):
                size = self.code.intrinsic("smul.fix.sat", size, self.integer(dim), extra=[self.code.value(0, "i32")])
        return size

    def charge(self, work: Dim) -> None:
        """Count some work. Only in a loop does its exact amount matter."""
        self.work += work if self.loops else dims.bounds(work)[1]

    @contextmanager
    def inside(self) -> Iterator[None]:
        """Write a branch or a loop."""
        self.depth += 1
        yield
        self.depth -= 1

    def take(self, x: Tensor) -> Buffer:
        """A free buffer of the kind that suits `x`. Under control flow large tensors get slots, which can be traded."""
        if x.content is None and dims.is_static(x.shape):
            size = max(-(-int(x.size * x.dtype.size) // abi.ALIGNMENT), 1) * abi.ALIGNMENT
            if size <= (_LARGEST_SMALL if self.depth else _LARGEST_PLANNED):
                return Buffer(size, self._arena(size).take(size))
        return self._free_slots.pop() if self._free_slots else self.new_slot()

    def new_slot(self) -> Buffer:
        self.interface.slots += 1
        return Buffer(place=self.interface.slots - 1)

    def _arena(self, size: int) -> Arena:
        return self.small if size <= _LARGEST_SMALL else self.planned

    def give_back(self, buffer: Buffer | None) -> None:
        if buffer is None or buffer.pins or buffer.array is not None:
            return
        if buffer.is_slot:
            self._free_slots.append(buffer)
        else:
            self._arena(buffer.size).give_back(buffer.place, buffer.size)

    @contextmanager
    def pinned(self, buffers: Sequence[Buffer]) -> Iterator[None]:
        for buffer in buffers:
            buffer.pins += 1
        yield
        for buffer in buffers:
            buffer.pins -= 1

    def slot(self, buffer: Buffer) -> Value:
        return self.workspace.word(abi.HEADER + buffer.place * abi.SLOT_WORDS)

    def address(self, buffer: Buffer) -> Value:
        if buffer.array is not None:
            return buffer.array
        if buffer.is_slot:
            return self.slot(buffer).word(abi.SLOT_DATA).load("ptr")
        return (self.small_base if buffer.size <= _LARGEST_SMALL else self.planned_base).at(buffer.place)

    def make_room(self, buffer: Buffer, x: Tensor) -> Value:
        """The address of a buffer, grown if need be to hold `x`."""
        return self.reserve(buffer, self.size_in_bytes(x.shape, x.dtype)) if buffer.is_slot else self.address(buffer)

    def reserve(self, buffer: Buffer, size: Index) -> Value:
        """The address of a slot with room for `size` bytes."""
        return self.allocated(self.code.helper(runtime.reserve, "ptr", self.workspace, self.slot(buffer), size))

    def allocated(self, pointer: Value) -> Value:
        """A pointer that a service returned, with a failure if it is null."""
        message = "the run needs more memory than there is, or than eddyflow.limits.run_bytes allows"
        with self.code.when(pointer.equals(0), rare=True):
            self.fail(errors.ResourceExhaustedError, message)
        return pointer

    def swap(self, a: Buffer, b: Buffer) -> None:
        first, second = self.slot(a), self.slot(b)
        for word in range(abi.SLOT_WORDS):
            first[word], second[word] = second[word], first[word]

    def settle(self, x: Tensor, buffer: Buffer) -> None:
        """Record that `x` is in a buffer."""
        self.homes[x] = buffer
        if x.content is None:
            self.pointers[x] = self.address(buffer)
        if is_scalar(x):
            self.registers[x] = elements.load(self.pointers[x], 0, x.dtype)

    def post(self, site: abi.Site, words: Sequence[Index]) -> int:
        """Write what a site reports into the mailbox, and return the site's number."""
        words = [*(iteration.get() for _, iteration in self.loops), *words]
        for position, word in enumerate(words):
            self.mailbox[position] = word
        self.mailbox_words = max(self.mailbox_words, len(words))
        self.interface.sites.append(site)
        return abi.FIRST_SITE + len(self.interface.sites) - 1

    def site(self, **details: Any) -> abi.Site:
        node, where = (self.origin.path, self.origin.describe()) if self.origin else ("", "")
        return abi.Site(node, where, [name for name, _ in self.loops], **details)

    def fail(self, error: type[errors.Error], message: str, values: Sequence[Any] = ()) -> None:
        """End the run with an error. `values` may hold dimensions and integers in registers, at any depth."""
        words: list[Index] = []

        def outline(value: Any) -> Any:
            if isinstance(value, tuple | list):
                return [outline(each) for each in value]
            if isinstance(value, Sym | Value):
                words.append(self.integer(value) if isinstance(value, Sym) else value)
                return None
            return value

        self.code.leave(self.post(self.site(error=error.__name__, message=message, values=outline(values)), words))

    def call_python(self, site: int) -> None:
        """Run the callback for a site. If it raises, the run ends."""
        self.workspace[abi.SITE] = site
        with self.code.when(self.code.helper(self._callback, "i1", self.workspace, self.callback), rare=True):
            self.code.leave(abi.PYTHON_ERROR)

    def _callback(self, workspace: Value, callback: Value) -> None:
        code = self.code
        runtime.acquire_interpreter(workspace)
        runtime.set_float_mode(workspace[abi.FLOAT_MODE], self.target)
        result = code.external("PyObject_CallNoArgs", "ptr", callback)
        code.external("Py_DecRef", "void", result)
        runtime.set_float_mode(workspace[abi.FLOAT_MODE], self.target, flush=True)
        runtime.release_interpreter(workspace)
        code.leave(result.equals(0))


def own_symbols(x: Tensor) -> list[tuple[dims.Atom, int]]:
    """The run-time integers that `x` itself defines, each with its position in `extents(x)`."""
    atoms = (dim.atom if isinstance(dim, Sym) else None for dim in extents(x))
    return [(atom, k) for k, atom in enumerate(atoms) if atom and atom.kind in ("dim", "length") and atom.args[0] is x]


def extents(x: Tensor) -> tuple[Any, ...]:
    """The dimensions of a tensor, or the length of a list."""
    return (x.content.length,) if x.content else x.shape
