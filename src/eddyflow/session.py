"""A graph with its state."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Self

import numpy as np

from eddyflow import checkpointing, errors
from eddyflow.engine.runner import Explanation, Runner
from eddyflow.formats.checkpoint import read_checkpoint
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph, meta
from eddyflow.graph.variables import variable_nodes
from eddyflow.graph.walks import upstream
from eddyflow.state import Store

MODES = ("native", "interpret")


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
        allow: Iterable[PathLike] = (),
    ) -> None:
        if mode not in MODES:
            raise errors.InvalidArgumentError(f"mode must be 'native' or 'interpret', but is {mode!r}")
        self.graph, self.mode, self.threads = graph, mode, threads
        self.store = Store(seed, graph.folder, allow)
        self._runners: dict[Any, Runner] = {}
        self._initialized = 0
        if graph.file and graph.file.is_saved_model:
            self._set_up_saved_model(graph.file.path.parent)

    def run(
        self,
        fetches: Any = None,
        feeds: Mapping[Any, Any] | None = None,
        targets: Any = (),
        timeout: float | None = None,
    ) -> Any:
        """Compute `fetches`, which is a tensor or a list, tuple or dict of them, and run `targets`."""
        feeds = feeds or {}
        flat = _flatten(fetches)
        runner = self._runner(flat, feeds, _flatten(targets))
        results = runner.run(list(feeds.values()), None if timeout is None else time.monotonic() + timeout)
        return _rebuild(fetches, iter(results))

    def callable(
        self, fetches: Sequence[Any], feeds: Sequence[Any] = (), targets: Sequence[Any] = ()
    ) -> Callable[..., list[np.ndarray]]:
        """A run as a function from the feeds' values to a list of results. It skips the look-up that `run` does."""
        runner = self._runner(fetches, feeds, targets)
        return lambda *values: runner.run(values)

    def explain(self, fetches: Any = None, feeds: Mapping[Any, Any] | None = None, targets: Any = ()) -> Explanation:
        """What the same call of `run` compiles to. Nothing runs."""
        feeds = feeds or {}
        return self._runner(_flatten(fetches), feeds, _flatten(targets)).explain(list(feeds.values()))

    def _runner(self, fetches: Iterable[Any], feeds: Iterable[Any], targets: Iterable[Any]) -> Runner:
        if self.store.closed:
            raise errors.FailedPreconditionError("the session is closed")
        key = tuple(tuple(getattr(each, "name", each) for each in group) for group in (feeds, fetches, targets))
        if key not in self._runners:
            self._set_up()
            self._runners[key] = Runner(self.graph, self.store, *key, mode=self.mode, threads=self.threads)
        return self._runners[key]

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

    def restore(self, prefix: PathLike) -> list[str]:
        """Set the variables and tables that a checkpoint holds, and return the names of the variables that it lacks.

        Those stay as they were. If anything fails, nothing changes.
        """
        self._set_up()
        return checkpointing.restore(self, read_checkpoint(prefix))

    def save(self, prefix: PathLike) -> str:
        """Write a checkpoint of every variable that has a value, and return its prefix. It is whole or absent."""
        self._set_up()
        checkpointing.save(self, prefix)
        return os.fspath(prefix)

    def export(self, path: PathLike, signatures: Mapping[str, Any]) -> None:
        """Write a SavedModel with these signatures and the present state."""
        from eddyflow.export import export_saved_model

        self._set_up()
        export_saved_model(self, path, signatures)

    def run_init_ops(self) -> None:
        """Run the set-up op that the graph was exported with, with the paths that its assets have now."""
        targets = meta.init_ops(self.graph)
        # Most have nothing to do, and then no op's definition need be imported.
        if any(node.op != "NoOp" for node in upstream(self.graph.nodes, targets)):
            self.run_once(targets, meta.asset_feeds(self.graph))

    def _set_up_saved_model(self, folder: Path) -> None:
        prefix = folder / "variables" / "variables"
        has_saver = self.graph.meta.saver_def.restore_op_name and variable_nodes(self.graph.nodes)
        if has_saver or prefix.with_suffix(".index").is_file():
            checkpointing.restore(self, read_checkpoint(prefix), must_match=False)
        self.run_init_ops()

    def _set_up(self) -> None:
        with self.store.lock.exclusive() if self._initialized < len(self.graph.initializers) else nullcontext():
            for name in self.graph.initializers[self._initialized :]:
                self.run_once([name])
                self._initialized += 1

    def close(self) -> None:
        """Free the state and the compiled code."""
        self.store.closed = True
        self._runners.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _flatten(nested: Any) -> list[Any]:
    if isinstance(nested, Mapping | list | tuple):
        return [
            leaf for each in (nested.values() if isinstance(nested, Mapping) else nested) for leaf in _flatten(each)
        ]
    return [] if nested is None else [nested]


def _rebuild(nested: Any, values: Any) -> Any:
    if isinstance(nested, Mapping):
        return {key: _rebuild(each, values) for key, each in nested.items()}
    if isinstance(nested, list | tuple):
        items = [_rebuild(each, values) for each in nested]
        return getattr(nested, "_make", type(nested))(items)
    return None if nested is None else next(values)
