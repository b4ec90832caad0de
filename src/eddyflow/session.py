"""A graph with its state."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Self

import numpy as np

from eddyflow import errors
from eddyflow.engine.runner import Explanation, Runner
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph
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

    def run_once(self, targets: Sequence[str], feeds: Mapping[str, Any] | None = None) -> None:
        """Run targets that are not worth compiling, such as initialisers."""
        feeds = feeds or {}
        Runner(self.graph, self.store, list(feeds), [], targets, mode="interpret").run(list(feeds.values()))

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
