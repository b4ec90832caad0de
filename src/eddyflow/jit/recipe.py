"""The prepare step: NumPy computes what follows from constants and variables alone, and again when those change."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from eddyflow import limits
from eddyflow.ir import Tensor
from eddyflow.ir.tracing import NUMPY_FORMS
from eddyflow.jit.memory import Shelf


class Recipe(NamedTuple):
    """Steps of `(op, the numbers of earlier steps, attributes)`, and the steps whose values the program uses."""

    steps: list[tuple[str, Sequence[int], dict[str, Any]]]
    results: list[int]

    @classmethod
    def of(cls, tensors: Sequence[Tensor]) -> Recipe:
        steps: list[tuple[str, Sequence[int], dict[str, Any]]] = []
        numbers: dict[Tensor, int] = {}
        stack = list(reversed(tensors))
        while stack:
            made = stack[-1].producer
            if missing := [x for x in (made.operands if made else ()) if x not in numbers]:
                stack += missing
            elif (x := stack.pop()) not in numbers:
                numbers[x] = len(steps)
                if made is None:
                    steps.append(("constant", [], {"value": x.numpy()}))
                else:
                    attrs = {"variable": made.attrs["variable"]} if made.op == "load" else made.attrs
                    steps.append((made.op, [numbers[operand] for operand in made.operands], attrs))
        return cls(steps, [numbers[x] for x in tensors])

    def evaluate(self, variables: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        last_use = {operand: number for number, step in enumerate(self.steps) for operand in step[1]}
        values: dict[int, np.ndarray] = {}
        kept, shelf = set(self.results), Shelf()
        with np.errstate(all="ignore"), limits.memory_for("the constants of the run"):
            for number, (op, operands, attrs) in enumerate(self.steps):
                if op in ("constant", "load"):
                    value = attrs["value"] if op == "constant" else variables[attrs["variable"]]
                else:
                    value = np.asarray(NUMPY_FORMS[op](*(values[operand] for operand in operands), **attrs))
                if number in kept:
                    is_packed = op == "copy" and not value.dtype.hasobject
                    value = shelf.copy(value) if is_packed else np.require(value, requirements=("C", "A"))
                values[number] = value
                for operand in {*operands} - kept:
                    if last_use[operand] == number:
                        del values[operand]
        return [values[number] for number in self.results]
