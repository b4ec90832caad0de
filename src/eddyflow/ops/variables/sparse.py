"""Reading and changing parts of a variable. Compiled, each costs only the elements that it touches."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op
from eddyflow.state import Variable

_COMBINERS = {"Update": None, "Add": "add", "Sub": "sub", "Mul": "mul", "Div": "div", "Min": "min", "Max": "max"}


def _define_scatter(suffix: str, function: str | None) -> None:
    @op(f"Scatter{suffix}", f"ResourceScatter{suffix}", ignores="use_locking")
    def scatter(ref: Variable, indices: Tensor, updates: Tensor) -> Variable:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        current = ref.read()
        ir.check(current.rank > 0, "cannot scatter into a scalar variable")
        row, count = current.shape[1:], indices.size
        if function == "div" and updates.dtype.is_integer:
            ir.check(ir.not_equal(updates, 0), "integer division by zero")
        if updates.rank:
            ir.same_shape(updates.shape, (*indices.shape, *row), "the updates and the rows that they change")
        rows = ir.reshape(updates, (count, *row)) if updates.rank else ir.broadcast_to(updates, (count, *row))
        ref.write(ir.scatter(current, ir.reshape(indices, (count,)), rows, function))
        return ref


for _suffix, _function in _COMBINERS.items():
    _define_scatter(_suffix, _function)
