"""Joining requests that arrive together into one run."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eddyflow import errors
from eddyflow.serving.settings import Settings
from eddyflow.serving.version import Arrays, Endpoint, Keys

Run = Callable[[Endpoint, Arrays, Keys, float], Awaitable[Arrays]]


@dataclass
class _Batch:
    """`results` gives the outputs for all the rows, or None if each request has to run alone."""

    members: list[Arrays] = field(default_factory=list)
    rows: int = 0
    deadline: float = 0.0
    full: asyncio.Event = field(default_factory=asyncio.Event)
    results: asyncio.Task[Arrays | None] = field(init=False)


class Batcher:
    """Requests share a run if they differ only in their number of rows."""

    def __init__(self, settings: Settings, run: Run) -> None:
        self._most_rows, self._wait, self._run = settings.max_batch_size, settings.batch_wait, run
        self._open: dict[Any, _Batch] = {}

    async def run(self, endpoint: Endpoint, inputs: Arrays, keys: Keys, deadline: float) -> Arrays:
        """The outputs for one request."""
        lengths = {len(array) if array.ndim else 0 for array in inputs.values()}
        rows = lengths.pop() if len(lengths) == 1 else 0
        if endpoint.has_rows and 0 < rows < self._most_rows:
            batch = self._batch_with_room(endpoint, inputs, keys, rows)
            start = batch.rows
            batch.members.append(inputs)
            batch.rows, batch.deadline = start + rows, max(batch.deadline, deadline)
            if batch.rows == self._most_rows:
                batch.full.set()
            if (outputs := await asyncio.shield(batch.results)) is not None:
                return {key: array[start : start + rows] for key, array in outputs.items()}
        return await self._run(endpoint, inputs, keys, deadline)

    def _batch_with_room(self, endpoint: Endpoint, inputs: Arrays, keys: Keys, rows: int) -> _Batch:
        kind = endpoint, keys, *inputs, *[array.shape[1:] for array in inputs.values()]
        if batch := self._open.get(kind):
            if batch.rows + rows <= self._most_rows:
                return batch
            batch.full.set()
        batch = self._open[kind] = _Batch()
        batch.results = asyncio.create_task(self._run_batch(batch, kind))
        return batch

    async def _run_batch(self, batch: _Batch, kind: tuple[Any, ...]) -> Arrays | None:
        timer = asyncio.get_running_loop().call_later(self._wait, batch.full.set)
        await batch.full.wait()
        timer.cancel()
        if self._open.get(kind) is batch:
            del self._open[kind]
        if len(batch.members) == 1:
            return None
        endpoint, keys = kind[:2]
        inputs = {key: np.concatenate([member[key] for member in batch.members]) for key in batch.members[0]}
        try:
            outputs = await self._run(endpoint, inputs, keys, batch.deadline)
        except errors.Error:
            return None  # one request's bad value must not fail the others, nor show in their answers
        if any(array.shape[:1] != (batch.rows,) for array in outputs.values()):
            endpoint.has_rows = False
            return None
        return outputs
