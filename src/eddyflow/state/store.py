"""The state of one session."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from eddyflow import errors, limits
from eddyflow.dtypes import DType
from eddyflow.formats import files
from eddyflow.formats.files import PathLike
from eddyflow.state.lock import StateLock
from eddyflow.state.variable import Resource, Variable

R = TypeVar("R", bound=Resource)


class Store:
    """Variables and other resources by name, and what the session allows its graph."""

    def __init__(self, seed: int | None = None, folders: Sequence[Path] = (), allow: Iterable[PathLike] = ()) -> None:
        self.seed, self.folders = seed, folders
        self.allowed = [files.resolve(path) for path in allow]
        self.variables: dict[str, Variable] = {}
        self.resources: dict[Hashable, Resource] = {}
        self.lock = StateLock()
        self.closed = False
        self._creating = threading.RLock()

    def variable(self, name: str, dtype: DType, shape: tuple[int | None, ...] | None = None) -> Variable:
        """The variable of that name, made uninitialised on first use."""
        found = self.variables.get(name) or self.variables.setdefault(name, Variable(name, dtype, shape))
        if found.dtype is not dtype.storage:
            raise errors.InvalidArgumentError(f"the variable {name!r} holds {found.dtype}, but is declared as {dtype}")
        return found

    def resource(self, key: Hashable, create: Callable[[], R]) -> R:
        """The resource under a key such as `("table", name)`, made on first use."""
        with self._creating:
            if key not in self.resources:
                self.resources[key] = create()
            return self.resources[key]  # type: ignore[return-value]

    def permit(self, path: PathLike, write: bool = False) -> Path:
        """A path that the graph names, with links resolved, if the graph may read or write it."""
        resolved = files.resolve(path)
        if not files.lies_in(resolved, self.allowed if write else [*self.allowed, *self.folders]):
            raise errors.PermissionDeniedError(
                f"the graph may not {'write' if write else 'read'} '{path}'; to let it, pass "
                f"allow=[{str(resolved.parent)!r}] to Session or load, or --allow to the command"
            )
        return resolved

    def read_file(self, path: PathLike) -> bytes:
        """The contents of a file that the graph names. A pipe or a device is refused, since it may never end."""
        resolved = self.permit(path)
        with files.reporting("read", path):
            limits.check("tensor_bytes", resolved.stat().st_size, f"the size in bytes of '{path}'")
            if not resolved.is_file():
                raise errors.FailedPreconditionError(f"cannot read '{path}': it is not a regular file")
            return resolved.read_bytes()

    def copy(self) -> Store:
        """Independent state with the same values. An array is copied only when one side writes to it."""
        twin = Store(self.seed, self.folders, self.allowed)
        with self.lock.exclusive():
            twin.variables = {name: variable.copy() for name, variable in self.variables.items()}
            twin.resources = {key: resource.copy() for key, resource in self.resources.items()}
        return twin
