"""The code of each instruction, with its memory decided now: nothing is counted or tested at run time.

A block owns the tensors that it makes, and those that die in the branch that it is. An owned tensor that is not read
again is changed in place.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, nullcontext

from eddyflow import errors
from eddyflow.codegen import abi, arithmetic, elements, kernels, lists, runtime, splitting
from eddyflow.codegen.code import Cell, Index, Value
from eddyflow.codegen.machine import Buffer, Machine, own_symbols
from eddyflow.codegen.transfers import Landing, put, transfer
from eddyflow.dtypes import int64
from eddyflow.ir import Block, Instruction, Sym, Tensor, dims
from eddyflow.ir.movement import compose
from eddyflow.passes.fusion import is_scalar
from eddyflow.passes.layout import dense_address, whole_of
from eddyflow.passes.liveness import Liveness

_WORK_BETWEEN_POLLS = 1_000_000
_WORK_OF_AN_INSTRUCTION = 8
_WORK_OF_A_CALLBACK = 10_000
_INLINE = ("map", "view", "gather", "iota")


class BlockWriter:
    """Writes blocks. The method for an op has its name, and takes the instruction and the tensors that die in it."""

    def __init__(self, machine: Machine, once: dict[Instruction, Instruction], variables: dict[str, Value]) -> None:
        self.machine, self.code, self.variables = machine, machine.code, variables
        self.live = Liveness(machine.virtual)
        self.preferred: dict[Tensor, Buffer] = {}  # results are computed straight into the caller's arrays
        self.pieces: list[range] = []  # of the lines, to become functions of their own
        self._hoisted_from: dict[Instruction, list[Instruction]] = {}
        for instruction, loop in once.items():
            if not self.live.is_virtual(instruction):
                self._hoisted_from.setdefault(loop, []).append(instruction)
        self._done: dict[Instruction, Cell] = {}
        self._budget = self.code.cell(initial=_WORK_BETWEEN_POLLS)
        self._copied_loads: set[Instruction] = set()
        self._views_of_variables: dict[Tensor, str] = {}
        self._next: Instruction | None = None

    def block(self, instructions: Sequence[Instruction], owned: set[Tensor], later: Iterable[Tensor]) -> set[Tensor]:
        """Write instructions, and return what is still owned afterwards. The roots in `later` are read then."""
        instructions = [each for each in instructions if not self.live.is_virtual(each)]
        last = self.live.last_reads(instructions, later)
        self._copied_loads |= self.live.overwritten_loads(instructions, last)
        self.release(owned - last.keys())
        owned = owned & last.keys()
        start = len(self.code.function.lines)
        for position, made in enumerate(instructions):
            self.machine.origin = made.origin or self.machine.origin
            self.machine.work += _WORK_OF_AN_INSTRUCTION
            self._next = instructions[position + 1] if position + 1 < len(instructions) else None
            self._last, self._position = last, position
            dying = {root for root in self.live.reads(made) if root in owned and last[root] == position}
            owned -= dying
            if made in self._done:
                self._once(made)
            else:
                with self.machine.inside() if made.blocks else nullcontext():
                    getattr(self, f"_{made.op}", self._compute)(made, dying)
                created = {x for x in made.results if x in self.machine.homes}
                owned |= created & last.keys()
                dying |= created - last.keys()
            self.release(dying)
            start = self._cut(start)
        return owned

    def _cut(self, start: int) -> int:
        """Mark the lines from `start` as a piece if they are many, and return where the next piece starts."""
        stop = len(self.code.function.lines)
        if self.pieces and self.pieces[-1].stop > start:
            return stop
        if stop - start < (splitting.LONGEST_IN_A_LOOP if self.machine.loops else splitting.LONGEST):
            return start
        self.pieces.append(range(start, stop))
        return stop

    def release(self, tensors: Iterable[Tensor]) -> None:
        for x in sorted(tensors, key=lambda x: x.serial):
            self.machine.give_back(self.machine.homes[x])

    def _buffer(self, x: Tensor) -> Buffer:
        return self.preferred.get(x) or self.machine.take(x)

    def _once(self, made: Instruction) -> None:
        """An instruction that a loop does not affect runs when it is first reached, so it is never speculated."""
        work, self.machine.work = self.machine.work, 0
        with self.code.when(~self._done[made].get(), rare=True):
            getattr(self, f"_{made.op}", self._compute)(made, set())
            self._done[made].set(1)
        self.machine.settle(made.results[0], self.preferred[made.results[0]])
        self.machine.work = work

    def _compute(self, made: Instruction, dying: set[Tensor]) -> None:
        machine, result = self.machine, made.results[0]
        if is_scalar(result) and made.op in _INLINE:
            machine.registers[result] = kernels.scalar_result(machine, made)
            return
        base = machine.make_room(buffer := self._buffer(result), result)
        if made.op in ("copy", "reshape"):
            kernels.write(machine, base, made.operands[0])
        elif made.op == "concat":
            *steps, offset = dense_address(result.shape)
            for piece in made.operands:
                kernels.write(machine, base, piece, (*steps, offset))
                offset += piece.shape[made.attrs["axis"]] * steps[made.attrs["axis"]]
        elif made.op == "dims":
            for position, dim in enumerate(made.attrs["values"]):
                elements.store(base, position, result.dtype, self._element(dim, result))
        elif made.op == "list_to_rows":
            lists.to_rows(machine, base, made)
        elif made.op != "blank":
            kernels.write(machine, base, result, compute=True)
        machine.settle(result, buffer)

    def _element(self, dim: dims.Dim, x: Tensor) -> Value:
        return arithmetic.cast(self.code.value(self.machine.integer(dim)), int64, x.dtype)

    def _dims(self, made: Instruction, dying: set[Tensor]) -> None:
        if is_scalar(result := made.results[0]):
            self.machine.registers[result] = self._element(made.attrs["values"][0], result)
        else:
            self._compute(made, dying)

    def _check(self, made: Instruction, dying: set[Tensor]) -> None:
        attrs = made.attrs
        with self.code.when(self.code.compare("eq", self.machine.integer(attrs["holds"], True), 0), rare=True):
            self.machine.fail(attrs["error"], attrs["message"], attrs["values"])

    def _claim(self, made: Instruction, dying: set[Tensor], spared: bool = False) -> tuple[Buffer, set[Tensor]]:
        """A buffer that holds the first operand and may be changed, and the tensors that still live in it."""
        root = whole_of(made.operands[0])
        if root is not None and root in dying and not spared:
            dying.remove(root)
            return self.machine.homes[root], {root}
        put(self.machine, buffer := self._buffer(made.results[0]), made.operands[0])
        return buffer, set()

    def _change(self, made: Instruction, dying: set[Tensor]) -> None:
        """An update or a scatter. One whose result goes straight back to its variable works there."""
        machine, result, root, after = self.machine, made.results[0], whole_of(made.operands[0]), self._next
        others = self.live.roots(made.operands[1:])
        name = self._views_of_variables.get(root) if root is not None else None
        stored = after is not None and after.op == "store" and whole_of(after.operands[0]) is result
        buffer, sharing = None, {x for x in others if name and self._views_of_variables.get(x) == name}
        if name and after and stored and after.attrs["variable"] == name and self._is_spent(made, name):
            base, inside = self.variables[name], sharing
            machine.pointers[result], self._views_of_variables[result] = base, name
        else:
            buffer, inside = self._claim(made, dying)
            base, inside = machine.address(buffer), inside & others
        if made.op == "update":
            address = compose(dense_address(result.shape), made.attrs["indices"], made.operands[1].rank)
            kernels.overwrite(machine, base, made.operands[1], address, inside)
        else:
            with ExitStack() as stack:
                indices, updates = (
                    stack.enter_context(kernels.staged(machine, x)) if inside else x for x in made.operands[1:]
                )
                kernels.scatter(machine, base, indices, updates, made.attrs["function"])
        if buffer:
            machine.settle(result, buffer)

    _update = _scatter = _change

    def _is_spent(self, made: Instruction, name: str) -> bool:
        """Whether nothing but the next instruction reads the result, and that reads no older value."""
        return self._last[made.results[0]] == self._position + 1 and made not in self._done

    def _load(self, made: Instruction, dying: set[Tensor]) -> None:
        machine, result, base = self.machine, made.results[0], self.variables[made.attrs["variable"]]
        if is_scalar(result):
            machine.registers[result] = elements.load(base, 0, result.dtype)
            return
        machine.pointers[result] = base
        if made in self._copied_loads:
            put(machine, buffer := self._buffer(result), result)
            machine.settle(result, buffer)
        else:
            self._views_of_variables[result] = made.attrs["variable"]

    def _store(self, made: Instruction, dying: set[Tensor]) -> None:
        name, value = made.attrs["variable"], made.operands[0]
        inside = {root for root in self.live.reads(made) if self._views_of_variables.get(root) == name}
        if whole_of(value) not in inside:
            kernels.overwrite(self.machine, self.variables[name], value, dense_address(value.shape), inside)

    def _list_new(self, made: Instruction, dying: set[Tensor]) -> None:
        lists.start(self.machine, buffer := self._buffer(made.results[0]), _length(made.results[0]))
        self.machine.settle(made.results[0], buffer)

    def _list_from_rows(self, made: Instruction, dying: set[Tensor]) -> None:
        lists.from_rows(self.machine, buffer := self._buffer(made.results[0]), made.operands[0])
        self.machine.settle(made.results[0], buffer)

    def _list_set(self, made: Instruction, dying: set[Tensor]) -> None:
        (old, *item), new = made.operands, made.results[0]
        buffer, _ = self._claim(made, dying, spared=old in item)
        lists.resize(self.machine, buffer, _length(old), _length(new))
        if item:
            lists.set_item(self.machine, buffer, made.attrs["index"], item[0])
        self.machine.settle(new, buffer)

    _list_resize = _list_set

    def _list_has(self, made: Instruction, dying: set[Tensor]) -> None:
        self.machine.registers[made.results[0]] = lists.has_item(self.machine, made.operands[0], made.attrs["index"])

    def _list_get(self, made: Instruction, dying: set[Tensor]) -> None:
        lists.get_item(self.machine, buffer := self._buffer(made.results[0]), made)
        self.machine.settle(made.results[0], buffer)

    def _host(self, made: Instruction, dying: set[Tensor]) -> None:
        machine = self.machine
        inputs, outputs = ([(x.dtype.name, x.rank) for x in side] for side in (made.operands, made.results))
        with ExitStack() as stack:
            words: list[Index] = []
            for x in made.operands:
                words += [stack.enter_context(kernels.dense(machine, x)), *map(machine.integer, x.shape)]
            machine.call_python(
                machine.post(machine.site(function=made.attrs["function"], inputs=inputs, outputs=outputs), words)
            )
            position = 0
            for x in made.results:
                given = [machine.mailbox[position + 1 + axis] for axis in range(x.rank)]
                machine.symbols.update({atom: given[axis] for atom, axis in own_symbols(x)})
                for dim, size in zip(x.shape, given, strict=True):
                    with self.code.when(size.differs(machine.integer(dim)), rare=True):
                        machine.fail(
                            errors.InvalidArgumentError, "the result should have shape {}, but has {}", [x.shape, given]
                        )
                base = machine.make_room(buffer := self._buffer(x), x)
                self.code.copy(
                    base, machine.mailbox.word(position).load("ptr"), machine.size_in_bytes(x.shape, x.dtype)
                )
                machine.settle(x, buffer)
                position += 1 + x.rank
        machine.mailbox_words = max(machine.mailbox_words, position)
        machine.work += _WORK_OF_A_CALLBACK

    def _path(self, block: Block, results: Sequence[Tensor], owned: set[Tensor], landings: Sequence[Landing]) -> None:
        """Write a block, and leave its results at the landings."""
        owned = self.block(block.instructions, owned, self.live.roots(results))
        if block.fails:
            self.machine.fail(errors.InternalError, "the run went on past a failure")
        else:
            transfer(self.machine, self.live, landings, results, owned)
        self.release(owned)

    def _if(self, made: Instruction, dying: set[Tensor]) -> None:
        machine = self.machine
        landings = [Landing(machine, result) for result in made.results]
        with machine.pinned([machine.homes[x] for x in dying]):
            for _, block in zip(self.code.either(machine.register(made.operands[0])), made.blocks, strict=True):
                outer, machine.work = machine.work, 0
                self._path(block, block.results, set(dying), landings)
                machine.work = outer + self._charge(poll=False)
        for landing in landings:
            landing.arrive()

    def _loop(self, made: Instruction, dying: set[Tensor]) -> None:
        machine, code, (head, body) = self.machine, self.code, made.blocks
        carried, results = ([Landing(machine, x) for x in side] for side in (head.parameters, made.results))
        inside = self.live.block_reads(head) | self.live.block_reads(body)
        transfer(machine, self.live, carried, made.operands, dying - inside)
        hoisted = self._hoisted_from.get(made, [])
        for each in hoisted:
            self._done[each], self.preferred[each.results[0]] = (
                code.cell("i1", initial=0),
                machine.take(each.results[0]),
            )
        buffers = [landing.buffer for landing in carried if landing.buffer]
        iteration, top, after, outer = code.cell(initial=0), code.label(), code.label(), machine.work
        machine.loops.append((made.attrs["name"], iteration))
        machine.work, machine.has_loops = 0, True
        code.jump(top)
        for landing in carried:
            landing.arrive()
        with machine.pinned(buffers), code.scope():
            later = self.live.block_reads(body) | self.live.roots(head.results)
            # A body that stores comes between a load in the head and the later reads of it.
            self._copied_loads |= {
                each
                for each in head.instructions
                if each.op == "load" and each.attrs["variable"] in self.live.stores(made) and each.results[0] in later
            }
            owned = self.block(head.instructions, {landing.tensor for landing in carried if landing.buffer}, later)
            with machine.pinned([machine.homes[x] for x in owned]):
                with code.when(~machine.register(head.results[0])):
                    transfer(machine, self.live, results, head.results[1:], owned)
                    code.jump(after, code.label())
                self._path(body, body.results, set(owned), carried)
            self.release(owned)
            iteration.set(iteration.get() + 1)
            self._charge(poll=True)
        code.jump(top, after)
        machine.loops.pop()
        machine.work = outer
        for buffer in buffers + [self.preferred[each.results[0]] for each in hoisted]:
            machine.give_back(buffer)
        for landing in results:
            landing.arrive()

    def _charge(self, poll: bool) -> int:
        """Take the block's work from the budget, or return it if it is known now and can be taken later.

        When the budget runs out Python may get a turn, to see a timeout or Ctrl-C.
        """
        work = self.machine.work
        if not poll and not isinstance(work, Sym):
            return work
        if not self.machine.loops:
            return _WORK_BETWEEN_POLLS
        self._budget.set(left := self._budget.get() - self.machine.integer(work + _WORK_OF_AN_INSTRUCTION))
        if poll:
            with self.code.when(left < 0, rare=True):
                self._budget.set(_WORK_BETWEEN_POLLS)
                with self.code.when(self.code.helper(runtime.is_time_to_poll, "i1", self.machine.workspace)):
                    self.machine.call_python(abi.POLL)
        return 0


def _length(x: Tensor) -> dims.Dim:
    assert x.content and x.content.length is not None
    return x.content.length
