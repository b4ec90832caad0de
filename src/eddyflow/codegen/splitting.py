"""Cuts a long function into short ones. LLVM's time grows faster than a function's length."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow.codegen.code import Code, Function, numbers_in

LONGEST = 2500
"""The lines of a piece."""
_WENT_ON = -(2**31)


def split(code: Code, pieces: Sequence[range]) -> None:
    """Replace ranges of the current function's lines by calls. Control leaves each at its end, or by a return."""
    whole = code.function
    first: dict[int, int] = {}
    last: dict[int, int] = {}
    for position, line in enumerate(whole.lines if pieces else ()):
        for number in numbers_in(line):
            first.setdefault(number, position)
            last[number] = position
    stack = {numbers_in(line)[0]: line for line in whole.allocations}
    lines = whole.lines
    for span in reversed(pieces):
        inside = lines[span.start : span.stop]
        made = {numbers_in(line)[0] for line in inside if line.startswith("%")}
        used = [number for number in dict.fromkeys(numbers_in("\n".join(inside))) if number in code.values]
        private = [n for n in used if n in stack and first[n] in span and last[n] in span]
        piece = Function(0, allocations=[stack.pop(number) for number in private], lines=inside)
        kept = [code.values[number] for number in sorted(made) if last[number] >= span.stop]
        whole.lines, whole.allocations = [], []
        places = [code.local(value.type) for value in kept]
        stack.update({numbers_in(line)[0]: line for line in whole.allocations})
        own = made.union(private)
        piece.captured = [code.values[number] for number in used if number not in own] + places
        piece.lines += [f"store {value}, {place}" for value, place in zip(kept, places, strict=True)]
        piece.lines += [f"ret i64 {_WENT_ON}", f"{code.label()}:"]
        status = code.call(code.define(piece, "i64"), "i64", *piece.captured)
        with code.when(status.differs(_WENT_ON), rare=True):
            code.leave(status)
        whole.lines += [f"{value.text} = load {value.type}, {place}" for value, place in zip(kept, places, strict=True)]
        lines[span.start : span.stop] = whole.lines
    whole.lines, whole.allocations = lines, list(stack.values())
