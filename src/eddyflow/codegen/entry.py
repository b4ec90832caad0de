"""A whole program as a built-in function of Python's, which checks its arrays and returns a list of new ones."""

from __future__ import annotations

from eddyflow import dtypes
from eddyflow.codegen import abi, elements, kernels, runtime, splitting
from eddyflow.codegen.blocks import BlockWriter
from eddyflow.codegen.code import Code, Value
from eddyflow.codegen.machine import Buffer, Machine, own_symbols
from eddyflow.ir import Tensor, dims
from eddyflow.passes.fusion import is_scalar
from eddyflow.passes.layout import whole_of
from eddyflow.passes.pipeline import Optimized
from eddyflow.target import Target

# The words of NumPy's array object, counted from the end of the header of every Python object.
_HEADER = object.__basicsize__ // 8
_TYPE, _DATA, _RANK, _SHAPE, _, _, _DTYPE, _FLAGS = range(_HEADER - 1, _HEADER + 7)
_CONTIGUOUS_AND_ALIGNED = 0x101

_SHORT_RUN = 20_000  # a run with less work keeps the interpreter's lock: handing it over would take longer


def generate(program: Optimized, target: Target) -> tuple[str, abi.Interface, list[Tensor]]:
    """The module, whose function is `run`; its interface; and the tensors that the interface's bindings number."""
    code = Code()
    with code.nested("ptr", "ptr", "i64") as entry:
        arguments = entry.parameters[1]
        workspace, table = (_data(arguments.word(position).load("ptr")) for position in range(2))
        results = code.external("PyList_New", "ptr", len(program.block.results))
        with code.when(results.equals(0), rare=True):
            code.leave(results)
        workspace[abi.FLOAT_MODE] = mode = runtime.float_mode(workspace, target)
        runtime.set_float_mode(mode, target, flush=True)
        with code.nested() as body:
            machine = Machine(code, target, program.virtual, [workspace, table, arguments.word(2).load("ptr")])
            _write_body(machine, program, arguments.word(3), results)
        status = code.call(code.define(body, "i64"), "i64", *body.captured)
        runtime.acquire_interpreter(workspace)
        runtime.set_float_mode(mode, target)
        with code.when(status.equals(abi.DONE)):
            code.leave(results)
        code.external("Py_DecRef", "void", results)
        with code.when(status.equals(abi.PYTHON_ERROR)):
            code.leave(0, "ptr")
        code.leave(code.external("PyLong_FromLongLong", "ptr", status))
    code.define(entry, "ptr", name="run")
    tensors = [subject for subject in machine.bound if isinstance(subject, Tensor)]
    numbers = {tensor: number for number, tensor in enumerate(tensors)}
    machine.interface.bindings = [numbers[each] if isinstance(each, Tensor) else each.name for each in machine.bound]
    return code.text(), machine.interface, tensors


def _data(array: Value) -> Value:
    return array.word(_DATA).load("ptr")


def _write_body(machine: Machine, program: Optimized, arguments: Value, results: Value) -> None:
    code, block, interface = machine.code, program.block, machine.interface
    written = [Tensor(type_.dtype, type_.shape) for type_ in program.written.values()]  # type: ignore[arg-type]
    for position, x in enumerate([*block.parameters, *written]):
        _accept(machine, x, arguments.word(position).load("ptr"))
    variables = {name: machine.pointers[x] for name, x in zip(program.written, written, strict=True)}
    writer = BlockWriter(machine, program.once, variables)

    early = {k: _new_array(machine, x, results, k) for k, x in enumerate(block.results) if _is_known(machine, x)}
    for position, data in early.items():
        if (root := whole_of(block.results[position])) is not None:
            writer.preferred.setdefault(root, Buffer(array=data))
    release = len(code.function.lines)
    writer.block(block.instructions, set(), writer.live.roots(block.results))
    for position, x in enumerate(block.results):
        home = machine.homes.get(root) if (root := whole_of(x)) is not None else None
        if position in early and not (home and home.array is early[position]):
            kernels.write(machine, early[position], x)
    for position, x in enumerate(block.results):
        if position not in early:
            runtime.acquire_interpreter(machine.workspace)
            kernels.write(machine, _new_array(machine, x, results, position), x)
    code.leave(abi.DONE)
    splitting.split(code, writer.pieces)

    lines, code.function.lines = code.function.lines, []
    if machine.planned.size:
        machine.origin = None
        code.do(
            f"{machine.planned_base.text} = bitcast {machine.reserve(machine.new_slot(), machine.planned.size)} to ptr"
        )
    if machine.has_loops or dims.bounds(machine.work)[1] > _SHORT_RUN:
        runtime.release_interpreter(machine.workspace)
    lines[release:release], code.function.lines = code.function.lines, lines
    interface.mailbox = abi.HEADER + interface.slots * abi.SLOT_WORDS
    arena = -(-(interface.mailbox + machine.mailbox_words) // 8) * 8
    interface.words = arena + machine.small.size // 8
    interface.string_results = [k for k, x in enumerate(block.results) if x.dtype is dtypes.string]
    places = (machine.mailbox, interface.mailbox), (machine.small_base, arena)
    lines[:0] = [f"{name.text} = getelementptr i64, {machine.workspace}, i64 {word}" for name, word in places]


def _accept(machine: Machine, x: Tensor, array: Value) -> None:
    """Take an argument as `x`, or return MISMATCH if it is anything but a plain array of that type."""
    code = machine.code

    def require(condition: Value) -> None:
        with code.when(~condition, rare=True):
            code.leave(abi.MISMATCH)

    require(array[_TYPE].equals(machine.table[abi.ARRAY_TYPE]))
    plain = (array.word(_FLAGS).load("i32") & _CONTIGUOUS_AND_ALIGNED).equals(_CONTIGUOUS_AND_ALIGNED)
    same_dtype = array.word(_DTYPE).load("ptr").equals(machine.binding(x.dtype))
    require(plain & same_dtype & array.word(_RANK).load("i32").equals(x.rank))
    shape = array.word(_SHAPE).load("ptr")
    machine.symbols.update({atom: shape[axis] for atom, axis in reversed(own_symbols(x))})
    for axis, dim in enumerate(x.shape):
        require(shape[axis].equals(machine.integer(dim)))
    machine.pointers[x] = _data(array)
    if is_scalar(x):
        machine.registers[x] = elements.load(machine.pointers[x], 0, x.dtype)


def _is_known(machine: Machine, x: Tensor) -> bool:
    """Whether the shapes of the feeds alone give a valid shape for `x`."""
    return dims.leaves(x.shape) <= machine.symbols.keys() and all(dims.bounds(dim)[0] >= 0 for dim in x.shape)


def _new_array(machine: Machine, x: Tensor, results: Value, position: int) -> Value:
    """Put a new array for `x` in the list of results, and return its data."""
    code, null = machine.code, machine.code.value(0, "ptr")
    shape = code.local(f"[{x.rank} x i64]")
    for axis, dim in enumerate(x.shape):
        shape[axis] = machine.integer(dim)
    dtype = machine.binding(dtypes.int64 if x.dtype is dtypes.string else x.dtype)
    too_large = machine.workspace[abi.LIMIT] <= machine.size_in_bytes(x.shape, x.dtype)
    machine.allocated(code.select(too_large, null, dtype))
    code.external("Py_IncRef", "void", dtype)
    kind, create = (machine.table.word(word).load("ptr") for word in (abi.ARRAY_TYPE, abi.NEW_ARRAY))
    array = code.call(
        create.text, "ptr", kind, dtype, code.value(x.rank, "i32"), shape, null, null, code.value(0, "i32"), null
    )
    with code.when(array.equals(0), rare=True):
        code.external("PyErr_Clear", "void")
    code.external("PyList_SetItem", "i32", results, position, machine.allocated(array))
    return _data(array)
