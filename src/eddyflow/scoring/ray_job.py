"""The job on Ray Data: tasks read, a pool of actors scores, and the caller gets the results in order.

Each chunk travels as one pickled cell. So Ray neither regroups rows nor converts their types, and an error arrives as
it was raised, after all the rows that come before it.
"""

from __future__ import annotations

import pickle
from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from eddyflow import errors
from eddyflow.scoring.scorer import Scorer
from eddyflow.scoring.sources import Source

_ATTEMPTS = 4  # Ray's default is to go on for ever, even with a chunk that kills every worker


def score(scorer: Scorer, source: Source, workers: int | None) -> Generator[pa.RecordBatch]:
    """The scored chunks. Ray runs those of a lost worker again."""
    import ray
    import ray.data

    if not source.parts:
        return
    cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
    workers = workers or cores
    parts = ray.data.from_items([{"part": part} for part in range(source.parts)], override_num_blocks=source.parts)
    context = parts.context  # this data set's own copy
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    context.target_max_block_size = 1 << 20  # so that even a file of one part is dealt out a chunk at a time
    # Reading claims no core, so that it goes on while the actors hold them all.
    chunks = parts.map_batches(
        partial(_read, source=source),
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.TaskPoolStrategy(size=workers),
        num_cpus=0,
    )
    scored = chunks.map_batches(
        _Worker,
        fn_constructor_args=[pickle.dumps(scorer), source],
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=1 if workers <= cores else 0,
        max_task_retries=_ATTEMPTS,
    )
    try:
        for block in scored.iter_batches(batch_size=None, batch_format="pyarrow"):
            for item in _unpack(block):
                if isinstance(item, errors.Error):
                    raise item
                yield item
    except ray.exceptions.RayError as error:
        raise errors.AbortedError(f"Ray gave up the job: {error}") from error


def _pack(item: Any) -> pa.Table:
    return pa.table({"item": pa.array([pickle.dumps(item)], pa.large_binary())})


def _unpack(block: pa.Table) -> Iterator[Any]:
    return (pickle.loads(cell.as_buffer()) for cell in block["item"]) if block.num_rows else iter(())


def _read(block: pa.Table, source: Source) -> Iterator[pa.Table]:
    try:
        for part in block["part"].to_pylist():
            yield from map(_pack, source.read(part))
    except errors.Error as error:
        yield _pack(error)


class _Worker:
    """An actor, with its one loaded model."""

    def __init__(self, pickled: bytes, source: Source) -> None:
        self._pickled, self._source = pickled, source
        self._scorer: Scorer | None = None

    def __call__(self, block: pa.Table) -> Iterator[pa.Table]:
        try:
            if self._scorer is None:  # loaded here, so that a model which this machine lacks gets its own error
                self._scorer = scorer = pickle.loads(self._pickled)
                scorer.model.session.threads = scorer.model.session.threads or 1
            for item in _unpack(block):
                yield _pack(item if isinstance(item, errors.Error) else self._scorer.score_chunk(self._source, item))
        except errors.Error as error:
            yield _pack(error)
