"""One kind of run of a session: the same feeds, fetches and targets, with any values."""

from __future__ import annotations

import threading
import warnings
import weakref
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eddyflow import errors, ir, limits
from eddyflow.engine.explanation import Explanation
from eddyflow.engine.feeds import to_array
from eddyflow.engine.patterns import FeedPattern
from eddyflow.graph import Graph
from eddyflow.graph.walks import upstream
from eddyflow.state import Store
from eddyflow.state.variable import Unsettled

if TYPE_CHECKING:
    from eddyflow.jit.executable import Compiled
    from eddyflow.lowering.plan import Plan, Planner

_MOST_PROGRAMS = 16
_MOST_REFUSALS = 4
_FAILURES = (ir.Uncompilable, ir.Unreachable, errors.Error)  # a certain error is left for the interpreter to raise

Program = Callable[[Collection[Any], float | None], list[np.ndarray] | None]

# Sessions on one graph share their code.
_shared: weakref.WeakKeyDictionary[Graph, dict[Any, tuple[Compiled, dict[int, bytes]]]] = weakref.WeakKeyDictionary()


class Runner:
    """Compiles for the first shapes that it sees, and for any size of a dimension once that has changed.

    The layers that trace and compile are imported only when the cache has no program.
    """

    def __init__(
        self,
        graph: Graph,
        store: Store,
        feeds: Sequence[str],
        fetches: Sequence[str],
        targets: Sequence[str],
        mode: str = "native",
        threads: int | None = None,
    ) -> None:
        self.graph, self.store, self.mode, self.threads = graph, store, mode, threads
        fed = [graph.endpoint(name) for name in feeds]
        if len(set(fed)) < len(fed):
            raise errors.InvalidArgumentError(f"one tensor is fed twice among {list(feeds)}")
        roots = [graph.node(name.lstrip("^").partition(":")[0]).name for name in targets]
        self._request = tuple(fed), tuple(map(graph.endpoint, fetches)), tuple(roots)
        self._feeds = [
            (
                graph.output_types(node)[index],
                node.attrs.get("shape") if node.op.startswith("Placeholder") else None,
                name,
            )
            for name, (node, index) in zip(feeds, ((graph.node(node), index) for node, index in fed), strict=True)
        ]
        self._direct: list[Program] = []  # those that can judge the caller's values themselves
        if not feeds and not fetches and all(node.op == "NoOp" for node in upstream(graph.nodes, roots)):
            self._direct.append(lambda values, deadline: [])  # as many set-up ops are; no compiler need be imported
        self._programs: list[tuple[FeedPattern, Program]] = []
        self._patterns: dict[tuple[int, ...], FeedPattern] = {}  # the widest so far, by the feeds' ranks
        self._refused: set[tuple[tuple[int, ...], ...]] = set()
        self._unsettled_runs = 0
        self._compiling = threading.Lock()

    def run(self, values: Collection[Any], deadline: float | None = None) -> list[np.ndarray]:
        for program in self._direct:
            if (results := program(values, deadline)) is not None:
                return results
        arrays = self._arrays(values)
        tried = self._programs
        results = _first_to_fit(tried, arrays, deadline)
        if results is None and self.mode == "native":
            with self._compiling:
                if self._programs is tried:
                    self._add_program(arrays)
            results = _first_to_fit(self._programs[len(tried) :], arrays, deadline)
        return self._interpret(arrays, deadline) if results is None else results

    def explain(self, values: Sequence[Any]) -> Explanation:
        from eddyflow.engine import compilation

        arrays, (_, plan) = self._arrays(values), self.planned
        names = [step.node.name for step in plan.all_steps()]
        if self.mode != "native":
            return Explanation.interpreted(names, "the mode is 'interpret'")
        try:
            trace, _ = compilation.trace_run(*self.planned, self.store, self._pattern(arrays), arrays)
            return Explanation.compiled(compilation.optimized(trace))
        except ir.Uncompilable as reason:
            return Explanation.interpreted(
                names, f"{reason} {reason.origin.describe() if reason.origin else ''}".strip()
            )
        except (ir.Unreachable, errors.Error) as error:
            return Explanation.interpreted(names, f"the run is certain to fail. {error}".strip())

    @cached_property
    def planned(self) -> tuple[Planner, Plan]:
        from eddyflow.lowering.plan import Planner

        planner = Planner(self.graph)
        return planner, planner.plan(*self._request)

    def _arrays(self, values: Collection[Any]) -> list[np.ndarray]:
        return [to_array(value, *feed) for value, feed in zip(values, self._feeds, strict=True)]

    def _interpret(self, arrays: Sequence[np.ndarray], deadline: float | None) -> list[np.ndarray]:
        from eddyflow.lowering.evaluation import interpret

        feeds = [ir.constant(array, feed[0]) for array, feed in zip(arrays, self._feeds, strict=True)]
        results = interpret(*self.planned, self.store, feeds, deadline)
        with limits.memory_for("the results"):
            return [np.array(x.numpy(), order="C") for x in results]

    def _pattern(self, arrays: Sequence[np.ndarray]) -> FeedPattern:
        known = self._patterns.get(tuple(array.ndim for array in arrays))
        return known.widened(arrays) if known else FeedPattern.exact(arrays)

    def _add_program(self, arrays: Sequence[np.ndarray]) -> None:
        from eddyflow.jit.executable import Executable
        from eddyflow.jit.threads import available_cores

        shapes = FeedPattern.exact(arrays).shapes
        if shapes in self._refused or len(self._refused) >= _MOST_REFUSALS + 4 * len(self._programs):
            return
        if len(self._programs) >= _MOST_PROGRAMS or any(
            dtype.is_object and dtype.name != "string" for dtype, *_ in self._feeds
        ):
            return
        if self._unsettled_runs.bit_count() > 1:  # tracing is tried again after ever longer pauses
            self._unsettled_runs += 1
            return
        pattern = self._pattern(arrays)
        if (found := self._recall(pattern, arrays)) is None:
            self.planned  # noqa: B018  (its errors are the caller's)
            try:
                found = self._compile(pattern, arrays)
            except _FAILURES as reason:
                if isinstance(reason, Unsettled):
                    self._unsettled_runs += 1
                elif isinstance(reason, ir.Uncompilable):
                    self._refused.add(shapes)
                return
            except Exception as fault:  # the interpreter shares none of the compiler's faults
                self._refused.add(shapes)
                warnings.warn(f"the compiler failed, so the run is interpreted: {fault!r:.300}", RuntimeWarning, 1)
                return
        compiled, fixed = found
        program = Executable(compiled, self.store, self.threads or available_cores()).run
        self._patterns[tuple(map(len, shapes))] = pattern
        self._programs = [*self._programs, (replace(pattern, fixed=fixed), program)]
        if not fixed and not any(dtype.is_object for dtype, *_ in self._feeds):
            self._direct = [*self._direct, program]

    def _keys(self, pattern: FeedPattern) -> tuple[Any, str | None]:
        """A program's key among those of the graph, and on disk if the graph is still as its file has it."""
        from eddyflow.jit import cache
        from eddyflow.target import host_target

        key = self.graph.version, self._request, pattern.shapes, self.store.seed
        is_file = self.graph.file is not None and not self.graph.version
        return key, cache.key("run", host_target(), self.graph.fingerprint(), key) if is_file else None

    def _recall(self, pattern: FeedPattern, arrays: Sequence[np.ndarray]) -> tuple[Compiled, dict[int, bytes]] | None:
        from eddyflow.engine import archive
        from eddyflow.jit import cache

        known, (key, name) = _shared.setdefault(self.graph, {}), self._keys(pattern)
        if key not in known and name and (entry := cache.read(name)):
            known[key] = archive.from_bytes(entry, self.graph)
        found = known.get(key)
        suits = found and found[0].fits(self.store) and replace(pattern, fixed=found[1]).has_values_of(arrays)
        return found if suits else None

    def _compile(self, pattern: FeedPattern, arrays: Sequence[np.ndarray]) -> tuple[Compiled, dict[int, bytes]]:
        from eddyflow.engine import archive, compilation, progress
        from eddyflow.jit import cache

        with progress.compiling() as next_stage:
            trace, narrowed = compilation.trace_run(*self.planned, self.store, pattern, arrays)
            compiled = compilation.compile_trace(trace, next_stage)
        key, name = self._keys(pattern)
        # A host function belongs to its session's tables.
        if narrowed.shapes == pattern.shapes and not any(site.function for site in compiled.interface.sites):
            _shared[self.graph][key] = compiled, narrowed.fixed
            if name and compilation.is_built_in(self.planned[1]):
                cache.write(
                    name, archive.to_bytes(compiled, narrowed.fixed, self.planned[0].constants(self.planned[1]))
                )
        return compiled, narrowed.fixed


def _first_to_fit(
    programs: Sequence[tuple[FeedPattern, Program]], arrays: Sequence[np.ndarray], deadline: float | None
) -> list[np.ndarray] | None:
    for pattern, program in programs:
        if pattern.has_values_of(arrays) and (results := program(arrays, deadline)) is not None:
            return results
    return None
