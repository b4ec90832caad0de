"""Where primitives go. With no `Trace` active each is computed at once by NumPy; with one it is recorded."""

from __future__ import annotations

import contextvars
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from eddyflow import dtypes, errors, limits
from eddyflow.dtypes import DType
from eddyflow.ir import dims
from eddyflow.ir.dims import Shape, Sym, Uncompilable
from eddyflow.ir.program import Block, Instruction, Origin, Tensor
from eddyflow.ir.types import Type

FOLD_LIMIT = 1024
"""Constants up to this many elements are folded while tracing. Larger ones are left to the prepare step."""

NUMPY_FORMS: dict[str, Callable[..., Any]] = {}
_active: contextvars.ContextVar[Trace | None] = contextvars.ContextVar("trace", default=None)
active = _active.get
F = TypeVar("F", bound=Callable[..., Any])


class Unreachable(Exception):
    """The path being traced has failed for certain, so nothing after this point runs."""


class Trace:
    """A program under construction."""

    def __init__(self, root: Block | None = None) -> None:
        self.root = root or Block()
        self.open_blocks = [self.root]
        self.origin: Origin | None = None
        self.atoms: dict[Any, dims.Atom] = {}
        self.cells: dict[Any, Any] = {}  # the present content of each piece of mutable state
        self.variables: dict[str, Type] = {}  # what the program assumes of those that it uses
        self._known: list[dict[Any, list[Tensor]]] = [{}]  # common subexpressions, by open block
        self._constants: dict[Any, Tensor] = {}

    def forget_expressions(self) -> None:
        """Before a rewrite, in which instructions move or vanish."""
        self._known = [{}]

    @contextmanager
    def recording(self) -> Iterator[Trace]:
        """Make this the active trace."""
        token = _active.set(self)
        try:
            yield self
        finally:
            _active.reset(token)

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        """Record into `block`, nested in the current one."""
        self.open_blocks.append(block)
        self._known.append({})
        try:
            yield
        finally:
            self.open_blocks.pop()
            self._known.pop()

    @contextmanager
    def deferring_errors(self) -> Iterator[None]:
        """Turn an error found while tracing the current block into one that is raised if the block runs."""
        origin = self.origin
        try:
            yield
        except errors.Error as error:
            text = error.message.replace("{", "{{").replace("}", "}}")
            self.emit("check", [], [], pure=False, holds=0, error=type(error), message=text, values=())
            self.open_blocks[-1].fails = True
        except Unreachable:
            self.open_blocks[-1].fails = True
        self.origin = origin

    def define(self, type_: Type, block: Block | None = None) -> Tensor:
        """A new tensor of a block, with a new symbol for each dimension that its type leaves open."""
        tensor = Tensor(type_.dtype, ())
        tensor.block = block or self.open_blocks[-1]
        tensor.shape = tuple(
            dims.symbol("dim", (tensor, axis), 0, dims.LARGEST, self.atoms) if dim is None else dim
            for axis, dim in enumerate(type_.shape)
        )
        tensor.content = type_.content
        if type_.content and type_.content.length is None:
            length = dims.symbol("length", (tensor,), 0, dims.LARGEST, self.atoms)
            tensor.content = replace(type_.content, length=length)
        return tensor

    def parameter(self, type_: Type) -> Tensor:
        """A new parameter of the current block."""
        self.open_blocks[-1].parameters.append(tensor := self.define(type_))
        return tensor

    def sees(self, dim: Sym) -> bool:
        """Whether everything that `dim` is made of is in scope."""
        return all(any(leaf.args[0].block is block for block in self.open_blocks) for leaf in dims.leaves([dim]))

    def operand(self, tensor: Tensor) -> Tensor:
        """`tensor` as instructions refer to it: equal constants are one tensor."""
        array = tensor.array
        if array is None:
            return tensor
        if tensor.dtype in (dtypes.resource, dtypes.variant):
            raise Uncompilable(f"a {tensor.dtype} handle is used as data")
        key = (tensor.dtype, array.shape, array.tobytes()) if array.size <= FOLD_LIMIT else id(array)
        return self._constants.setdefault(key, tensor)

    def emit(
        self, op: str, operands: Sequence[Tensor], types: Sequence[Type], *, pure: bool = True, **attrs: Any
    ) -> list[Tensor]:
        """Append an instruction. A `pure` one that is already in scope is not made again."""
        operands = [self.operand(tensor) for tensor in operands]
        if pure:
            key = (op, *operands, *attrs.values(), *types)
            for known in self._known:
                if (found := known.get(key)) is not None:
                    return found
        instruction = Instruction(op, operands, attrs, [self.define(type_) for type_ in types], origin=self.origin)
        for result in instruction.results:
            result.producer = instruction
        self.open_blocks[-1].instructions.append(instruction)
        if pure:
            self._known[-1][key] = instruction.results
        return instruction.results


def numpy_form(op: str) -> Callable[[F], F]:
    """Register how NumPy computes a primitive, from its operands' arrays and its attributes."""

    def register(function: F) -> F:
        NUMPY_FORMS[op] = function
        return function

    return register


def constant(value: Any, dtype: DType | None = None) -> Tensor:
    """A tensor of a known value. An array is not copied, and must not change afterwards."""
    if dtype is None:
        array = np.asarray(value, object if isinstance(value, bytes) else None)
        return Tensor(dtypes.of_numpy(array.dtype), array.shape, array)
    array = np.asarray(value, dtype.numpy)
    return Tensor(dtype.storage, array.shape, array)


def handle(target: object, dtype: DType = dtypes.resource) -> Tensor:
    """A scalar that refers to a Python object."""
    array = np.empty((), object)
    array[()] = target
    return Tensor(dtype, (), array)


def folds(operands: Sequence[Tensor], shape: Shape, attrs: Any = ()) -> bool:
    """Whether to compute a result now."""
    if active() is None:
        return True
    return (
        all(x.array is not None and x.array.size <= FOLD_LIMIT for x in operands)
        and dims.is_static(shape)
        and bool(dims.product(shape) <= FOLD_LIMIT)
        and not dims.leaves(attrs)
    )


def primitive(op: str, operands: Sequence[Tensor], dtype: DType, shape: Shape, **attrs: Any) -> Tensor:
    """Compute or record a pure primitive with one result."""
    if folds(operands, shape, attrs.values()):
        limits.check("run_bytes", math.prod(shape) * dtype.size, "the size in bytes of a tensor")  # type: ignore[arg-type]
        return constant(NUMPY_FORMS[op](*(x.array for x in operands), **attrs), dtype)
    if dtype is dtypes.variant:
        raise Uncompilable("lists are held in a tensor")
    return current().emit(op, operands, [Type(dtype, shape)], **attrs)[0]


def current() -> Trace:
    """The active trace."""
    trace = active()
    assert trace is not None
    return trace


def require_eager(reason: str) -> None:
    """Leave the whole run to the interpreter, for an op that cannot be part of compiled code."""
    if active() is not None:
        raise Uncompilable(reason)
