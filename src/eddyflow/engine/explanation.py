"""What a run compiles to, for people."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eddyflow.passes.pipeline import Optimized

_MOST_LISTED = 8


@dataclass
class Explanation:
    """`reasons` says why each node of the two lists is there. `program` is the optimised program, as text."""

    summary: str
    host_ops: list[str] = field(default_factory=list)
    interpreted_ops: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    program: str = ""

    @classmethod
    def interpreted(cls, nodes: Iterable[str], reason: str) -> Explanation:
        names = list(nodes)
        return cls(f"The interpreter runs all {len(names)} nodes.", [], names, dict.fromkeys(names, reason))

    @classmethod
    def compiled(cls, program: Optimized) -> Explanation:
        instructions = list(program.block.walk())
        reasons = {}
        for made in instructions:
            if made.op == "host" and made.origin:
                stands_in = isinstance(
                    call := made.attrs["function"], functools.partial
                ) and call.func.__module__.startswith("eddyflow.ir")
                lack = f" for {made.operands[-1].dtype}" if stands_in else ""
                reasons[made.origin.path] = f"{made.origin.op} has no native form{lack}, so Python is called back"
        counts = Counter(made.op for made in instructions)
        parts = {"loops": counts["loop"], "branches": counts["if"], "matrix products": counts["gemm"]}
        parts |= {"variables written": len(program.written), "host calls": counts["host"]}
        details = ", ".join(f"{what}: {count}" for what, count in parts.items())
        return cls(f"One native call ({details}).", list(reasons), [], reasons, program.block.format())

    def __str__(self) -> str:
        groups: dict[str, list[str]] = {}
        for name, reason in self.reasons.items():
            groups.setdefault(reason, []).append(name)
        lines = [self.summary]
        for reason, names in groups.items():
            more = f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
            lines += [f"  {reason}:", f"    {', '.join(names[:_MOST_LISTED])}{more}"]
        return "\n".join(lines)
