"""Kernels: a tensor, with all that is fused into it, computed into memory or a register."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from eddyflow.codegen.code import Value
from eddyflow.codegen.expressions import Expression, Point, Space
from eddyflow.codegen.gemm import write_product
from eddyflow.codegen.loops import sweep
from eddyflow.codegen.machine import Machine
from eddyflow.codegen.mixing import write_mix
from eddyflow.codegen.reductions import write_reduction, write_scan
from eddyflow.codegen.transposition import crossing_axis, write_turned
from eddyflow.ir import Instruction, Shape, Tensor, dims
from eddyflow.ir.movement import Affine
from eddyflow.passes.layout import dense_address, layout_of

_CORES: dict[str, Callable[[Space, Instruction, Expression, Expression], None]] = {
    "reduce": write_reduction,
    "scan": write_scan,
    "gemm": write_product,
    "mix": write_mix,
}


def scalar_result(machine: Machine, made: Instruction) -> Value:
    """The one element of the result of an elementwise instruction or a view."""
    space = Space(machine, ())
    value = space.result(made, ((0,),) * made.results[0].rank)
    return Point(machine, space.origin()).value(value)


def write(machine: Machine, base: Value, x: Tensor, address: Affine | None = None, compute: bool = False) -> None:
    """Store `x` at `base`, row-major unless `address` says otherwise. With `compute`, from its own instruction."""
    if 0 not in x.shape:
        space = Space(machine, x.shape)
        value = space.result(x.producer, space.identity) if compute and x.producer else space.element(x, space.identity)
        _store(space, space.place(base, address or dense_address(x.shape), x.dtype), value)


def fill(machine: Machine, base: Value, shape: Shape, scalar: Tensor) -> None:
    """Store one value in every element of a tensor at `base`."""
    space = Space(machine, shape)
    _store(space, space.place(base, dense_address(shape), scalar.dtype), space.element(scalar, ()))


def overwrite(machine: Machine, base: Value, x: Tensor, address: Affine, inside: Collection[Tensor]) -> None:
    """`write`, where `x` is computed from the tensors `inside` the memory that it goes to."""
    if not inside or 0 in x.shape:
        return write(machine, base, x, address)
    space = Space(machine, x.shape)
    value, target = space.element(x, space.identity), space.place(base, address, x.dtype)
    in_step = all(load.access == target.access and not load.operands for load in space.loads if load.root in inside)
    if in_step and not (space.core and _reads(machine, space.core, inside)):
        return _store(space, target, value)
    with staged(machine, x) as copy:
        return write(machine, base, copy, address)


def _reads(machine: Machine, made: Instruction, tensors: Collection[Tensor]) -> bool:
    return any(
        x in tensors or (x in machine.virtual and x.producer is not None and _reads(machine, x.producer, tensors))
        for x in made.operands
    )


@contextmanager
def staged(machine: Machine, x: Tensor) -> Iterator[Tensor]:
    """A copy of `x` in a buffer of its own, for the length of a block."""
    copy, buffer = Tensor(x.dtype, x.shape), machine.take(x)
    write(machine, machine.make_room(buffer, x), x)
    machine.settle(copy, buffer)
    yield copy
    machine.give_back(buffer)


@contextmanager
def dense(machine: Machine, x: Tensor) -> Iterator[Value]:
    """The address of the elements of `x` in row-major order, for the length of a block."""
    root, address = layout_of(x)
    if root not in machine.virtual and address[:-1] == dense_address(x.shape)[:-1]:
        yield machine.pointer(root).at(machine.integer(address[-1] * x.dtype.size))
    else:
        with staged(machine, x) as copy:
            yield machine.pointers[copy]


def _store(space: Space, target: Expression, value: Expression) -> None:
    if space.core:
        return _CORES[space.core.op](space, space.core, target, value)
    machine, axes = space.machine, space.axes(range(len(space.shape)))
    if not axes:
        return Point(machine, space.origin()).store(target, value)
    if across := crossing_axis(space, axes):
        return write_turned(space, axes, across, target, value)
    lanes = machine.target.lanes(space.widest)
    for position, strip in sweep(machine, space.origin(), axes[:-1], axes[-1], (lanes, lanes), space.cost):
        Point(machine, position, axes[-1], strip).store(target, value)
    return None


def scatter(machine: Machine, base: Value, indices: Tensor, updates: Tensor, function: str | None) -> None:
    """Combine each row of `updates`, in order, into the row at `base` that its index names."""
    if 0 in updates.shape:
        return
    space, dtype = Space(machine, updates.shape), updates.dtype
    row, value = space.element(indices, space.identity[:1]), space.element(updates, space.identity)
    within = dense_address(updates.shape[1:])
    target = space.place(base, (0, *within), dtype, row, dims.product(updates.shape[1:]))
    if function:
        value = Expression(function, dtype, [target, value])
    rows, inner = space.axes([0]), space.axes(range(1, updates.rank))
    vector, lanes = inner.pop() if inner else None, machine.target.lanes(space.widest)
    for position, strip in sweep(machine, space.origin(), rows + inner, vector, (lanes, lanes), space.cost, True):
        Point(machine, position, vector, strip).store(target, value)
