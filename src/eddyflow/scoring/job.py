"""Scoring a file: reading, running the model and writing go on at once, a few chunks apart."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pyarrow as pa
from tqdm import tqdm

from eddyflow import errors
from eddyflow.formats.files import PathLike
from eddyflow.model import BoundSignature, Model
from eddyflow.scoring import sinks
from eddyflow.scoring.scorer import Scorer
from eddyflow.scoring.sources import Chunk, Source, open_source

_Item = TypeVar("_Item")
_AHEAD = 2


@dataclass
class Summary:
    """What `predict` wrote. `outputs` has each output's column, and `notes` what a user may not expect."""

    rows: int = 0
    outputs: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def predict(
    model: Model | PathLike,
    data: PathLike,
    save: PathLike,
    *,
    signature: str | BoundSignature | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    decimal: str | None = None,
    keep_formulas: bool = False,
    ray: str | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Summary:
    """Score the file `data`, and write its other columns and the outputs to `save`, row for row.

    `ray` is the address of a Ray cluster, or "local" to start one, and `workers` the number of its actors. `progress`
    shows a bar: by default, on a terminal. The other `options` are those of `Scorer`.
    """
    if workers is not None and (ray is None or workers < 1):
        raise errors.InvalidArgumentError("the number of workers must be at least 1, and goes with --ray")
    writer = sinks.choose_writer(save, data, keep_formulas)
    scorer = Scorer(model, signature, **options)
    source = open_source(data, format, scorer.column_names, encoding, decimal)
    try:
        match = scorer.match(source.schema.names)
    except errors.InvalidArgumentError as error:
        raise errors.InvalidArgumentError(f"'{source.name}': {error}") from None
    summary = Summary(0, match.outputs, [*source.notes, *match.notes])

    def counted(batches: Iterator[pa.RecordBatch], bar: tqdm) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield batch
            summary.rows += batch.num_rows
            bar.total = bar.total and max(bar.total, summary.rows)
            bar.update(batch.num_rows)
        if not summary.rows:
            yield scorer.score(pa.RecordBatch.from_pylist([], source.schema))

    with ExitStack() as stack:
        if ray is None:
            chunks = stack.enter_context(closing(_ahead(_chunks(source))))
            batches = _ahead(scorer.score_chunk(source, chunk) for chunk in chunks)
        else:
            from eddyflow.scoring import ray_connection, ray_job

            stack.enter_context(ray_connection.connected(ray))
            batches = ray_job.score(scorer, source, workers)
        stack.enter_context(closing(batches))
        hidden = None if progress is None else not progress
        bar = stack.enter_context(tqdm(total=source.rows, unit=" rows", unit_scale=True, leave=False, disable=hidden))
        sinks.write(save, writer, counted(batches, bar))
    return summary


def _chunks(source: Source) -> Generator[Chunk]:
    for part in range(source.parts):
        yield from source.read(part)


def _ahead(items: Generator[_Item]) -> Generator[_Item]:
    """The same items, made on a thread of their own a little before they are wanted."""
    with closing(items), ThreadPoolExecutor(1, "eddyflow-predict") as pool:
        coming = deque(pool.submit(next, items, None) for _ in range(_AHEAD))
        try:
            while (item := coming.popleft().result()) is not None:
                coming.append(pool.submit(next, items, None))
                yield item
        finally:
            pool.shutdown(cancel_futures=True)
