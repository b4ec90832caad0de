"""Cuts a long function into short ones. LLVM's time grows faster than a function's length."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from eddyflow.codegen.code import Code, Function, Value, numbers_in

LONGEST, LONGEST_IN_A_LOOP = 700, 2500
"""The lines of a piece. In a loop, a cut costs time at every iteration."""
_WENT_ON = -(2**31)


def split(code: Code, pieces: Sequence[range]) -> None:
    """Replace ranges of the current function's lines by calls. Control leaves each at its end, or by a return.

    A value that leaves its piece goes through a table, so that no function holds them all.
    """
    if not pieces:
        return
    whole, lines = code.function, code.function.lines
    gaps = zip([0, *(span.stop for span in pieces)], [*(span.start for span in pieces), len(lines)], strict=True)
    between = [lines[start:stop] for start, stop in gaps]
    bodies = [lines[span.start : span.stop] for span in pieces]
    outside = {number for part in between for number in _used(code, part)}
    uses = [_used(code, body) for body in bodies]
    users = Counter(number for used in (outside, *uses) for number in used)
    stack = {numbers_in(line)[0]: line for line in whole.allocations}
    table, places = code.fresh("ptr"), dict[int, int]()

    def place(number: int) -> Value:
        return table.at(places.setdefault(number, len(places)), "i128")

    def fetch(number: int) -> None:
        value = code.values[number]
        code.do(f"{value.text} = load {value.type}, {place(number)}")

    whole.lines = between[0]
    for body, used, after in zip(bodies, uses, between[1:], strict=True):
        made = {numbers_in(line)[0] for line in body if line.startswith("%")}
        private = {number: stack.pop(number) for number in used if number in stack and users[number] == 1}
        given = [number for number in used if number not in made and number not in private]
        code.function = piece = Function(0, allocations=[*private.values()])
        piece.captured = [table, *(code.values[number] for number in given if number not in places)]
        for number in filter(places.__contains__, given):
            fetch(number)
        piece.lines += body
        for number in sorted(made):
            if users[number] > 1:
                place(number).store(code.values[number])
        code.leave(_WENT_ON)
        code.function = whole
        status = code.call(code.define(piece, "i64"), "i64", *piece.captured)
        with code.when(status.differs(_WENT_ON), rare=True):
            code.leave(status)
        for number in sorted(made & outside):
            fetch(number)
        whole.lines += after
    whole.allocations = [*stack.values(), f"{table.text} = alloca [{len(places)} x i128]"]


def _used(code: Code, lines: Sequence[str]) -> list[int]:
    return [number for number in dict.fromkeys(numbers_in("\n".join(lines))) if number in code.values]
