"""Variables, as ops and as compiled code see them."""

from __future__ import annotations

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType


class Resource:
    """State that ops reach through a handle. Which one a handle means is known while tracing."""

    def copy(self) -> Resource:
        """What a copy of the session holds in its place. State that never changes can be shared."""
        return self


class Unsettled(ir.Uncompilable):
    """The run gives a variable its first value or another shape. A later run may well compile."""


class Variable(Resource):
    """A named tensor that runs share. On a ref edge the variable itself travels.

    Compiled code writes `array` in place. While `shared` is set someone else holds that array, so it is copied first.
    """

    def __init__(self, name: str, dtype: DType, shape: tuple[int | None, ...] | None = None) -> None:
        self.name, self.dtype, self.declared_shape = name, dtype.storage, shape
        self.array: np.ndarray | None = None
        self.shared = False
        self.watchers: list[list[bool]] = []

    def watch(self, flag: list[bool]) -> None:
        """Have `flag[0]` cleared at the next change of the array or its contents."""
        if not any(flag is known for known in self.watchers):
            self.watchers.append(flag)

    def changed(self) -> None:
        """Tell the watchers."""
        while self.watchers:
            self.watchers.pop()[0] = False

    def snapshot(self) -> np.ndarray:
        """The present value, which no later write changes. Never write to it."""
        if self.array is None:
            raise errors.FailedPreconditionError(f"the variable {self.name!r} is uninitialised")
        self.shared = True
        return self.array

    def set(self, array: np.ndarray | None, shared: bool = False) -> None:
        """Take an array as the value, or None to be uninitialised. Unless it is `shared`, nobody else may hold it."""
        if array is not None:
            if (given := dtypes.of_numpy(array.dtype)) is not self.dtype and not self.dtype.is_object:
                raise errors.InvalidArgumentError(f"the variable {self.name!r} holds {self.dtype}, but got {given}")
            array = np.require(array, self.dtype.numpy, ("C", "A") if shared else ("C", "A", "W"))
        self.array, self.shared = array, shared
        self.changed()

    def own(self) -> np.ndarray:
        """The array, made safe to write in place."""
        if self.shared:
            self.set(self.snapshot().copy())
        self.changed()
        assert self.array is not None
        return self.array

    def copy(self) -> Variable:
        twin = Variable(self.name, self.dtype, self.declared_shape)
        if self.array is not None:
            twin.set(self.snapshot(), shared=True)
        return twin

    def is_initialized(self) -> bool:
        """Whether it has a value. A trace may rely on the answer."""
        if ir.tracing.active():
            self.read()
        return self.array is not None

    def read(self) -> ir.Tensor:
        """The value, for an op."""
        if not ir.tracing.active():
            return ir.constant(self.snapshot(), self.dtype)
        if self.array is None:
            raise Unsettled(f"the variable {self.name!r} has no value yet")
        if self.dtype.is_object:
            raise ir.Uncompilable(f"the variable {self.name!r} holds {self.dtype}")
        return ir.cells.load(self.name, ir.Type(self.dtype, self.array.shape))

    def write(self, value: ir.Tensor) -> None:
        """Replace the value, for an op. Compiled code does so in place, so there the shape must stay."""
        if not ir.tracing.active():
            self.set(np.array(value.numpy(), order="C"))
            return
        current = self.read()
        ir.same_dtype([current, value])
        if value.shape != current.shape:
            raise Unsettled(f"the variable {self.name!r} may change its shape")
        ir.cells.store(self.name, value)

    def __repr__(self) -> str:
        return f"<Variable {self.name!r} of {self.dtype}>"
