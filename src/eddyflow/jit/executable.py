"""A compiled program, and that program bound to one session's variables."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from eddyflow import dtypes
from eddyflow.codegen import abi
from eddyflow.jit import compiler
from eddyflow.jit.memory import address_of, array_at, python_function
from eddyflow.jit.recipe import Recipe
from eddyflow.jit.workspace import Workspace
from eddyflow.state import Store

_LARGEST_SNAPSHOT = 2**20
_FAST_CALL = 0x80
_NEW_FROM_DESCRIPTOR = 94  # its place in NumPy's table of C functions


class _MethodDefinition(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


@cache
def _array_constructor() -> int:
    capsule = np._core._multiarray_umath._ARRAY_API  # type: ignore[attr-defined]
    table = python_function("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(capsule, None)
    return ctypes.c_size_t.from_address(table + 8 * _NEW_FROM_DESCRIPTOR).value


@dataclass(eq=False)
class Compiled:
    """Object code, and all that it takes to run it. It holds no weights of variables, so sessions can share it."""

    code: bytes
    interface: abi.Interface
    recipe: Recipe
    variables: dict[str, tuple[str, tuple[int, ...]]]  # the dtype and the shape that each must have
    written: list[str]

    @cached_property
    def function(self) -> Any:
        """A built-in function, since a call through ctypes would take longer than a small model does."""
        library = compiler.link(self.code, "run")
        definition = _MethodDefinition(b"run", library["run"], _FAST_CALL, None)
        create = python_function(
            "PyCFunction_NewEx", ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
        )
        return create(ctypes.addressof(definition), (library, definition), None)

    def fits(self, store: Store) -> bool:
        """Whether a store's variables are as the program assumes."""
        found = ((store.variables.get(name), type_) for name, type_ in self.variables.items())
        return all(v is not None and v.array is not None and (v.dtype.name, v.array.shape) == t for v, t in found)


class Executable:
    """A program over a store. `run` gives None for feeds or variables that it was not compiled for."""

    def __init__(self, compiled: Compiled, store: Store, threads: int) -> None:
        self.compiled, self.store, self.threads = compiled, store, threads
        self._function, self._lock = compiled.function, store.lock
        self._written = [store.variables[name] for name in compiled.written]
        self._read = [store.variables[name] for name in compiled.variables if name not in compiled.written]
        # Reading snapshots needs no lock. The next write pays with a copy, so that is for small models only.
        self._reads_snapshots = sum(v.array.nbytes for v in self._read if v.array is not None) <= _LARGEST_SNAPSHOT
        self._idle: list[Workspace] = []
        self._fresh = [False]
        self._bound: tuple[np.ndarray, list[np.ndarray]] = np.empty(0), []
        self._has_strings = any(site.function for site in compiled.interface.sites) or bool(
            compiled.interface.string_results
        )

    @property
    def run(self) -> Callable[[Collection[Any], float | None], list[np.ndarray] | None]:
        """It is not stored, since that cycle would keep the weights alive after the session is closed."""
        if self._written:
            return self._run_writing
        return self._run if self._reads_snapshots else partial(self._lock.read, self._run)

    def _prepare(self, *_: object) -> bool:
        if not self.compiled.fits(self.store):
            return False
        values: dict[str, Any] = {v.name: v.snapshot() if self._reads_snapshots else v.array for v in self._read}
        arrays = self.compiled.recipe.evaluate(values)
        described = self.compiled.interface.bindings
        table = [
            id(dtypes.BY_NAME[each].numpy) if isinstance(each, str) else address_of(arrays[each]) for each in described
        ]
        self._bound = np.array([id(np.ndarray), _array_constructor(), *table], np.uint64), arrays
        self._fresh[0] = True
        for variable in self._read:
            variable.watch(self._fresh)
        return True

    def _run(self, arguments: Collection[Any], deadline: float | None) -> list[np.ndarray] | None:
        if not self._fresh[0]:
            unlocked = self._read and self._reads_snapshots
            if not (self._lock.read(self._prepare, None, deadline) if unlocked else self._prepare()):
                return None
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace(self.compiled.interface, self.threads)
        workspace.deadline, bound = deadline, self._bound
        results = self._function(workspace.words, bound[0], workspace, *arguments)
        if type(results) is int:
            if results != abi.MISMATCH:
                raise workspace.failure(results)
            results = None
        elif self._has_strings:
            for position in self.compiled.interface.string_results:
                results[position] = array_at(
                    address_of(results[position]), results[position].shape, dtypes.string.numpy
                )
            workspace.strings.clear()
        self._idle.append(workspace)
        return results

    def _run_writing(self, arguments: Collection[Any], deadline: float | None) -> list[np.ndarray] | None:
        with self._lock.exclusive(deadline):
            arguments = list(arguments)
            for variable in self._written:
                if variable.shared or variable.watchers:
                    variable.own()
                arguments.append(variable.array)
            return self._run(arguments, deadline)
