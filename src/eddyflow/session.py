"""A graph with its state."""

from __future__ import annotations

import copy
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from eddyflow import checkpointing, dtypes, errors
from eddyflow.engine.runner import Explanation, Runner
from eddyflow.formats.checkpoint import read_checkpoint
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph, meta
from eddyflow.state import Store
from eddyflow.variable_map import VariableMap

MODES = ("native", "interpret")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state of a session at one moment, for `Session.reset`."""

    graph: Graph
    store: Store
    initialized: int


class Session:
    """Runs a graph, and holds its variables. Any number of threads may run it at once.

    `threads` caps the cores that one run uses. `allow` lists the files and folders, other than its own, that the
    graph's ops may read and write.
    """

    def __init__(
        self,
        graph: Graph,
        mode: str = "native",
        seed: int | None = None,
        threads: int | None = None,
        allow: Iterable[PathLike] | PathLike = (),
    ) -> None:
        if not isinstance(graph, Graph):
            raise errors.InvalidArgumentError(f"expected a Graph, such as ef.Graph.load(path) gives, but got {graph!r}")
        if mode not in MODES:
            raise errors.InvalidArgumentError(f"mode must be 'native' or 'interpret', but is {mode!r}")
        if threads is not None and threads < 1:
            raise errors.InvalidArgumentError(f"threads must be at least 1, but is {threads}")
        self.graph, self.mode, self.threads = graph, mode, threads
        self.store = Store(seed, graph.folders, [allow] if isinstance(allow, str | os.PathLike) else allow)
        self._initialized = 0
        self._variables: tuple[int, VariableMap] | None = None
        self._start_caches()
        if graph.file and graph.file.is_saved_model:
            self._set_up_saved_model(graph.file.path.parent)

    def run(
        self,
        fetches: Any = None,
        feeds: Mapping[Any, Any] | None = None,
        targets: Any = (),
        timeout: float | None = None,
    ) -> Any:
        """Compute `fetches`, which is a tensor or a list, tuple or dict of them, and run `targets`.

        A node that has no outputs may stand among the fetches, and gives None.
        """
        feeds = feeds or {}
        simple = type(fetches) is str and timeout is None and type(targets) is tuple and not targets
        if simple and (call := self._calls.get((fetches, *feeds))):
            return call(feeds.values())[0]
        names = _names(fetches)
        runner, tensors = self._runner(names, feeds, targets)
        if simple and tensors and all(type(key) is str for key in feeds):
            self._calls[fetches, *feeds] = runner.run
        results = runner.run(list(feeds.values()), None if timeout is None else time.monotonic() + timeout)
        return _rebuild(fetches, iter(results) if len(tensors) == len(names) else _spread(results, tensors, names))

    def callable(
        self, fetches: Sequence[Any], feeds: Sequence[Any] = (), targets: Sequence[Any] = ()
    ) -> Callable[..., list[np.ndarray]]:
        """A run as a function from the feeds' values to a list of results. It skips the look-up that `run` does."""
        run = self.runner(fetches, feeds, targets).run
        return lambda *values: run(values)

    def runner(self, fetches: Sequence[Any], feeds: Sequence[Any] = (), targets: Sequence[Any] = ()) -> Runner:
        """What carries out a kind of run."""
        return self._runner(_names(fetches), feeds, targets)[0]

    def explain(self, fetches: Any = None, feeds: Mapping[Any, Any] | None = None, targets: Any = ()) -> Explanation:
        """What the same call of `run` compiles to. Nothing runs."""
        feeds = feeds or {}
        return self._runner(_names(fetches), feeds, targets)[0].explain(list(feeds.values()))

    def run_once(
        self,
        targets: Sequence[str],
        feeds: Mapping[str, Any] | None = None,
        fetches: Sequence[str] = (),
        graph: Graph | None = None,
    ) -> list[np.ndarray]:
        """Run what is not worth compiling, such as initialisers. `graph` may be an extended copy of the session's."""
        feeds = feeds or {}
        runner = Runner(graph or self.graph, self.store, list(feeds), fetches, targets, mode="interpret")
        return runner.run(list(feeds.values()))

    def _runner(self, fetches: tuple[str, ...], feeds: Iterable[Any], targets: Any) -> tuple[Runner, list[str]]:
        """The runner of a kind of run, and those of the fetches that are tensors."""
        key = fetches, tuple(map(_name, feeds)), _names(targets)
        if (found := self._runners.get(key)) is None:
            self._set_up()
            tensors = [name for name in fetches if self._is_tensor(name)]
            ops = (
                (*key[2], *(name for name in fetches if name not in tensors)) if len(tensors) < len(fetches) else key[2]
            )
            runner = Runner(self.graph, self.store, key[1], tensors, ops, mode=self.mode, threads=self.threads)
            found = self._runners.setdefault(key, (runner, tensors))
        return found

    def _is_tensor(self, fetch: str) -> bool:
        graph = self.graph
        if fetch in graph.nodes and graph.output_count(graph.nodes[fetch]) == 0:
            return False
        dtype = graph.dtype_of(fetch)
        if dtype is dtypes.resource:
            hint = "read a variable as session.variables[name], or fetch a ReadVariableOp"
            raise errors.InvalidArgumentError(f"cannot fetch {fetch!r}, which is the handle of a resource: {hint}")
        if dtype is dtypes.variant:
            hint = "fetch what is read from it, such as a TensorListStack"
            raise errors.InvalidArgumentError(f"cannot fetch {fetch!r}, which is a list or another variant: {hint}")
        return True

    @property
    def variables(self) -> VariableMap:
        """The variables by name, to read and to assign."""
        self._set_up()
        if self._variables is None or self._variables[0] != self.graph.version:
            self._variables = self.graph.version, VariableMap(self.graph, self.store)
        return self._variables[1]

    def initialize(self) -> list[str]:
        """Run the initialisers of the tables, and of the variables that have no value. Return those variables' names.

        A variable that has a value keeps it, and one that has no initialiser stays without.
        """
        from eddyflow.graph.roles import Roles

        roles, variables = Roles(self.graph), self.variables
        with self.store.lock.exclusive():
            lacking = {name: roles.initializer(variables.nodes[name]) for name in variables.uninitialized()}
            kept = {name: variables.variable(name).snapshot() for name in variables if name not in lacking}
            try:
                for target in filter(None, lacking.values()):
                    self.run_once([target], meta.asset_feeds(self.graph))
            finally:
                # In old graphs, one variable's initialiser runs that of another which it reads.
                for name, array in kept.items():
                    variables.variable(name).set(array, shared=True)
        if not meta.init_ops(self.graph) and roles.table_initializers:
            self.run_once(roles.table_initializers, meta.asset_feeds(self.graph))
        return [name for name, target in lacking.items() if target]

    def restore(self, prefix: PathLike) -> list[str]:
        """Set the variables and tables that a checkpoint holds, and return the names of the variables that it lacks.

        Those stay as they were. If anything fails, nothing changes.
        """
        return checkpointing.restore(self, read_checkpoint(prefix))

    def save(self, prefix: PathLike) -> str:
        """Write a checkpoint of every variable that has a value, and return its prefix. It is whole or absent."""
        checkpointing.save(self, prefix)
        return os.fspath(prefix)

    def export(self, path: PathLike, signatures: Mapping[str, Any]) -> None:
        """Write a SavedModel with these signatures and the present state."""
        from eddyflow.export import export_saved_model

        self._set_up()
        export_saved_model(self, path, signatures)

    def snapshot(self) -> Snapshot:
        """The present state. It shares memory with the session until the session writes."""
        self._set_up()
        return Snapshot(self.graph, self.store.copy(), self._initialized)

    def reset(self, snapshot: Snapshot) -> None:
        """Go back to the state of a snapshot, which may be used again, and may come from a copy of this session."""
        self._set_up()
        if snapshot.graph is not self.graph:
            raise errors.InvalidArgumentError("the snapshot is of a session on another graph")
        live, saved = self.store, snapshot.store
        with live.lock.exclusive():
            for name, variable in (saved.variables | live.variables).items():
                array = saved.variables[name].array if name in saved.variables else None
                if (current := live.variable(name, variable.dtype, variable.declared_shape)).array is not array:
                    current.set(array, shared=True)
            # Compiled code holds on to resources, so each is refilled where it stands.
            for key, resource in saved.resources.items():
                if (current_resource := live.resource(key, resource.copy)) is not resource:
                    vars(current_resource).update(vars(resource.copy()))
            if later := live.resources.keys() - saved.resources.keys():
                for key in later:
                    del live.resources[key]
                self._clear_caches()
            self._initialized = snapshot.initialized
        self._set_up()

    def copy(self) -> Self:
        """A session whose state starts as this one's. They share their code, and each array until it is written."""
        self._set_up()
        twin = copy.copy(self)
        twin.store, twin._variables = self.store.copy(), None
        twin._start_caches()
        return twin

    def run_init_ops(self) -> None:
        """Run the set-up op that the graph was exported with, with the paths that its assets have now."""
        if targets := meta.init_ops(self.graph):
            self.run_once(targets, meta.asset_feeds(self.graph))

    def _set_up_saved_model(self, folder: Path) -> None:
        prefix = folder / "variables" / "variables"
        if (self.graph.meta.saver_def.restore_op_name and self.variables) or prefix.with_suffix(".index").is_file():
            checkpointing.restore(self, read_checkpoint(prefix), must_match=False)
        self.run_init_ops()

    def _set_up(self) -> None:
        """Run the initialisers that were added to the graph since the last time."""
        if self.store.closed:
            raise errors.FailedPreconditionError("the session is closed")
        with self.store.lock.exclusive() if self._initialized < len(self.graph.initializers) else nullcontext():
            for name in self.graph.initializers[self._initialized :]:
                self.run_once([name])
                self._initialized += 1

    def cache(self) -> dict[Any, Any]:
        """A new dict in which to keep callables. The session empties it when they are no longer valid."""
        self._caches.append({})
        return self._caches[-1]

    def _start_caches(self) -> None:
        self._caches: list[dict[Any, Any]] = []
        self._runners: dict[Any, tuple[Runner, list[str]]] = self.cache()
        self._calls: dict[Any, Callable[..., list[np.ndarray]]] = self.cache()

    def _clear_caches(self) -> None:
        for cache in self._caches:
            cache.clear()

    def close(self) -> None:
        """Free the state and the compiled code. A run that is under way keeps what it needs."""
        self.store.closed = True
        self._clear_caches()
        self.store, self._variables = Store(), None
        self.store.closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{'closed' if self.store.closed else self.mode} Session of {self.graph!r}>"


def _name(given: Any) -> str:
    name = getattr(given, "name", given)
    if not isinstance(name, str):
        raise errors.InvalidArgumentError(f"expected a name or an operand of the graph, but got {given!r:.80}")
    return name


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping)


def _names(nested: Any) -> tuple[str, ...]:
    if type(nested) is str or not _is_nested(nested):
        return () if nested is None else (_name(nested),)
    return tuple(
        [name for each in (nested.values() if isinstance(nested, Mapping) else nested) for name in _names(each)]
    )


def _spread(results: Sequence[Any], tensors: Sequence[str], names: Sequence[str]) -> Iterator[Any]:
    values, wanted = iter(results), set(tensors)
    return (next(values) if name in wanted else None for name in names)


def _rebuild(nested: Any, values: Iterator[Any]) -> Any:
    if type(nested) is str or not _is_nested(nested):
        return None if nested is None else next(values)
    if isinstance(nested, Mapping):
        return {key: _rebuild(each, values) for key, each in nested.items()}
    return getattr(nested, "_make", type(nested))([_rebuild(each, values) for each in nested])
