"""A model as a function from a batch of rows to the same rows with its outputs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from eddyflow import dtypes, errors, examples
from eddyflow.formats.files import PathLike
from eddyflow.graph import PartialShape
from eddyflow.model import BoundSignature, Model, RaggedValue, load
from eddyflow.scoring import columns as convert
from eddyflow.scoring import matching, texts
from eddyflow.scoring.matching import RECORD, Match
from eddyflow.scoring.sources import Chunk, Source
from eddyflow.tools.features import Feature, parsed_features

# A run takes about this much input, so that its activations stay small.
_BATCH_BYTES, _BATCH_ROWS = 1 << 20, 8192
_ROW_FAULTS = errors.InvalidArgumentError, errors.OutOfRangeError, errors.ResourceExhaustedError


class RowError(errors.InvalidArgumentError):
    """A row cannot be scored. `row` is its position in the batch, from 0."""

    def __init__(self, reason: str, row: int = 0) -> None:
        super().__init__(f"row {row + 1} of the batch: {reason}")
        self.args = reason, row
        self.reason, self.row = reason, row


class Scorer:
    """Scores batches: Arrow tables and record batches, pandas frames, or dicts of arrays. It can be pickled.

    `columns` gives an input or a feature the column, or the several columns, that it reads in place of its namesake.
    `constants` gives an input one value for all rows. `keep_inputs` passes the columns that the model reads through
    too. `as_bytes` leaves string outputs as bytes, where they would otherwise have to be UTF-8 text.
    """

    def __init__(
        self,
        model: Model | PathLike,
        signature: str | BoundSignature | None = None,
        *,
        outputs: Iterable[str] | str | None = None,
        columns: Mapping[str, str | Sequence[str]] | None = None,
        constants: Mapping[str, Any] | None = None,
        keep_inputs: bool = False,
        as_bytes: bool = False,
        batch_size: int | None = None,
    ) -> None:
        if batch_size is not None and batch_size < 1:
            raise errors.InvalidArgumentError(f"the batch size must be at least 1, but is {batch_size}")
        self.model = model if isinstance(model, Model) else load(model)
        bound = signature if isinstance(signature, BoundSignature) else self.model.signature(signature)
        self._key, self._spec = bound.key, bound.spec
        self._constants = dict(constants or {})
        self._chosen = {key: [each] if isinstance(each, str) else [*each] for key, each in (columns or {}).items()}
        self._keep_inputs, self._as_bytes, self._batch_size = keep_inputs, as_bytes, batch_size
        self._inputs = {key: spec for key, spec in bound.inputs.items() if key not in self._constants}
        asked = [outputs] if isinstance(outputs, str) else [*(outputs or bound.outputs)]
        self._required = bound.required_inputs(asked, self._constants.keys() & bound.inputs.keys())
        self._outputs = {key: bound.outputs[key] for key in asked if bound.outputs[key].kind != "op"}
        self._matches: dict[tuple[str, ...], Match] = {}
        for given, known in ((self._constants, [*bound.inputs]), (self._chosen, [*self._inputs, *self._features])):
            for key in sorted(given.keys() - set(known)):
                raise errors.InvalidArgumentError(f"the model has no input {key!r}; it takes {errors.some(known)}")
        for key, spec in [*self._outputs.items(), *((key, self._inputs[key]) for key in self._required)]:
            if spec.kind not in ("dense", "ragged"):
                raise errors.UnimplementedError(f"{key!r} is {spec}, which a column cannot hold")

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_signature"}

    @cached_property
    def _signature(self) -> BoundSignature:
        return BoundSignature(self.model.session, self._key, self._spec)

    @cached_property
    def _record_input(self) -> str | None:
        """The input that serialized records would go to."""
        only = self._required[0] if len(self._required) == 1 else None
        return only if only and self._inputs[only].dtype is dtypes.string else None

    @cached_property
    def _features(self) -> dict[str, Feature]:
        return parsed_features(self._signature) if self._record_input else {}

    @property
    def column_names(self) -> list[str]:
        """The names of all columns that the model could read."""
        keys = [*self._inputs, *self._features]
        return [name for key in keys for name in self._chosen.get(key, [key.removesuffix(":0"), key])]

    def match(self, names: Sequence[str]) -> Match:
        """What becomes of columns with these names."""
        if (match := self._matches.get(tuple(names))) is None:
            match = self._matches[tuple(names)] = self._match(names)
        return match

    def _match(self, names: Sequence[str]) -> Match:
        match = Match(matching.find_columns(self._inputs, names, self._chosen))
        key, features = self._record_input, {}
        if key and key not in match.inputs:
            features = matching.find_columns(self._features, names, self._chosen)
            if RECORD in names and not self._chosen.keys() & features.keys():
                match.inputs[key] = [names.index(RECORD)]
            else:
                match.features = features
        for key in self._required:
            if names and key not in match.inputs and not match.features:
                wanted = f"the input {key!r} ({self._inputs[key]})"
                wanted += f" or for its features {errors.some(self._features)}" if self._features else ""
                raise errors.InvalidArgumentError(
                    f"there is no column for {wanted}{matching.hint(key, names).rstrip('?')}. "
                    f"To read it from other columns, give --column {key}=NAME[,NAME...]"
                )
        if names and not match.inputs and not match.features:
            raise errors.InvalidArgumentError(f"no column is named for an input: they are {errors.some(self._inputs)}")
        read = {index for found in (*match.inputs.values(), *features.values()) for index in found}
        match.kept = [k for k, name in enumerate(names) if name != RECORD and (self._keep_inputs or k not in read)]
        match.outputs = matching.name_outputs(self._outputs, (names[index] for index in match.kept))
        match.notes = [
            f"the output {key!r} is in the column {name!r}, since the data has a column {key!r}"
            for key, name in match.outputs.items()
            if name != key
        ]
        if match.features and (absent := [name for name in self._features if name not in features]):
            match.notes.append(f"no column gives the features {errors.some(absent)}")
        return match

    def __call__(self, batch: Any) -> Any:
        """The batch, in the same kind of container, with the outputs in place of the inputs."""
        if isinstance(batch, pa.RecordBatch):
            return self.score(batch)
        if isinstance(batch, pa.Table):
            parts = batch.combine_chunks().to_batches() or [pa.RecordBatch.from_pylist([], batch.schema)]
            return pa.Table.from_batches([self.score(part) for part in parts])
        names = [*map(str, batch.keys())]
        match, values = self.match(names), [value for _, value in batch.items()]
        read = {index for found in (*match.inputs.values(), *match.features.values()) for index in found}
        # The other columns are not converted, so they may hold anything.
        arrays = [_from_python(value) if k in read else pa.nulls(len(value)) for k, value in enumerate(values)]
        scored = self.score(pa.RecordBatch.from_arrays(arrays, names))
        outputs = {name: _to_python(scored[name], isinstance(batch, Mapping)) for name in match.outputs.values()}
        if isinstance(batch, Mapping):
            return {names[index]: values[index] for index in match.kept} | outputs
        return batch.iloc[:, match.kept].assign(**outputs)

    def score(self, batch: pa.RecordBatch, decimal: str = ".") -> pa.RecordBatch:
        """The columns that pass through, and then the outputs. `decimal` is the mark of numbers written as text."""
        match = self.match(batch.schema.names)
        if not batch.num_rows:
            outputs = [self._no_rows(key) for key in self._outputs]
        else:
            size = self._fixed_rows(match) or self._batch_size or _rows_per_run(batch, match)
            starts = range(0, batch.num_rows, size)
            parts = [part for at in starts for part in self._narrowing(batch.slice(at, size), at, match, decimal)]
            outputs = [pa.concat_arrays(each) if len(each) > 1 else each[0] for each in zip(*parts, strict=True)]
        fields = [batch.schema.field(index) for index in match.kept]
        fields += [pa.field(name, column.type) for name, column in zip(match.outputs.values(), outputs, strict=True)]
        return pa.RecordBatch.from_arrays([*map(batch.column, match.kept), *outputs], schema=pa.schema(fields))

    def score_chunk(self, source: Source, chunk: Chunk) -> pa.RecordBatch:
        """`score`, with errors that name the file and its row."""
        try:
            return self.score(chunk.batch, source.decimal)
        except RowError as error:
            failure = errors.InvalidArgumentError(f"{source.place(chunk.numbers[error.row])}: {error.reason}")
            failure.node, failure.trail = error.node, error.trail
            raise failure from None

    def _fixed_rows(self, match: Match) -> int | None:
        """The number of rows that every run must have, if the model states one. A scalar input takes one row."""
        keys = [*match.inputs, *([self._required[0]] if match.features else [])]
        shapes = [shape for key in keys if (shape := self._inputs[key].shape) is not None]
        return min((size for shape in shapes if (size := shape[0] if shape else 1)), default=None)

    def _narrowing(self, batch: pa.RecordBatch, start: int, match: Match, decimal: str) -> Iterator[list[pa.Array]]:
        """The outputs, in parts. Halving a batch that fails finds the bad row, and parts rows of unequal length."""
        try:
            yield self._run(batch, match, decimal)
            return
        except _ROW_FAULTS as error:
            if batch.num_rows == 1:
                failure = RowError(error.message, start)
                failure.node, failure.trail = error.node, error.trail
                raise failure from None
        half = batch.num_rows // 2
        yield from self._narrowing(batch.slice(0, half), start, match, decimal)
        yield from self._narrowing(batch.slice(half), start + half, match, decimal)

    def _run(self, batch: pa.RecordBatch, match: Match, decimal: str) -> list[pa.Array]:
        count, fixed = batch.num_rows, self._fixed_rows(match)
        if fixed and count < fixed:
            batch = batch.take(np.minimum(np.arange(fixed), count - 1))
        feeds = {key: self._input(batch, found, key, decimal) for key, found in match.inputs.items()}
        if match.features:
            feeds[self._required[0]] = self._examples(batch, match, decimal)
        results = self._signature.run(self._constants | feeds, self._outputs)
        return [self._output(key, value, batch.num_rows, fixed == 1)[:count] for key, value in results.items()]

    def _input(self, batch: pa.RecordBatch, found: list[int], key: str, decimal: str) -> Any:
        spec = self._inputs[key]
        dtype, cell = spec.dtype or dtypes.float32, _cell_shape(spec.shape)
        if len(found) == 1:
            with _reading(batch, found[0]) as column:
                if spec.kind == "ragged":
                    return convert.to_ragged(column, dtype, len(spec.names) - 1, decimal)
                value = convert.to_tensor(column, dtype, cell, decimal)
                return value.reshape(()) if spec.shape == () else value
        joined = convert.side_by_side(batch.select(found), dtype)
        if joined is None:
            parts = []
            for index in found:
                with _reading(batch, index) as column:
                    parts.append(convert.to_tensor(column, dtype, (None,), decimal))
            joined = np.concatenate(parts, axis=1)
        with _naming(f"the input {key!r}"):
            return joined.reshape(len(joined), *convert.fit(joined.shape[1:], cell))

    def _examples(self, batch: pa.RecordBatch, match: Match, decimal: str) -> np.ndarray:
        values, types = {}, {name: feature.dtype for name, feature in self._features.items()}
        for name, found in match.features.items():
            parts = []
            for index in found:
                with _reading(batch, index) as column:
                    parts.append(convert.to_features(column, types[name], decimal))
            values[name] = parts[0] if len(parts) == 1 else list(zip(*parts, strict=True))
        records, shape = examples.from_columns(values, types), self._inputs[self._required[0]].shape
        return records if shape is None else records.reshape([-1, *[1] * len(shape)][: len(shape)])

    def _output(self, key: str, value: Any, count: int, alone: bool) -> pa.Array:
        shape = self._outputs[key].shape
        if isinstance(value, RaggedValue):
            entries = len(value.nested_row_splits[0]) - 1
        else:
            if alone and (not value.ndim or (shape and shape[0] not in (None, 1))):
                value, shape = value[None], (1, *(shape or ()))  # the whole output belongs to the one row
            entries = len(value) if value.ndim else 0
        if entries != count:
            raise errors.FailedPreconditionError(
                f"the output {key!r} does not have an entry for each row: it has {entries} for {count}; "
                "choose the outputs with --output, or give --batch-size 1"
            )
        if _cell_shape(shape) == (1,) and isinstance(value, np.ndarray):
            value = value.reshape(count)
        with _naming(f"the output {key!r}"):
            return convert.to_column(value, _cell_shape(shape), not self._as_bytes)

    def _no_rows(self, key: str) -> pa.Array:
        """An empty column of an output's type. The model does not run, since many cannot take an empty batch."""
        spec = self._outputs[key]
        sizes = [size or 0 for size in _cell_shape(spec.shape) or ()]
        return self._output(key, np.empty([0, *sizes], (spec.dtype or dtypes.float32).numpy), 0, False)


def _cell_shape(shape: PartialShape) -> PartialShape:
    return None if shape is None else tuple(shape[1:])


def _rows_per_run(batch: pa.RecordBatch, match: Match) -> int:
    size = sum(batch.column(k).nbytes for found in (*match.inputs.values(), *match.features.values()) for k in found)
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES * batch.num_rows // max(size, 1)))


@contextmanager
def _naming(subject: str) -> Iterator[None]:
    try:
        yield
    except errors.Error as error:
        raise type(error)(f"{subject}: {error.message}") from None


@contextmanager
def _reading(batch: pa.RecordBatch, index: int) -> Iterator[pa.Array]:
    field, column = batch.schema.field(index), batch.column(index)
    with _naming(f"the column {field.name!r}"):
        yield texts.unquoted(column) if texts.holds_json(field) else column


def _from_python(values: Any) -> pa.Array:
    if isinstance(values, np.ndarray) and values.ndim > 1:
        return convert.to_column(values, values.shape[1:], as_text=False)
    column = pa.array(values, from_pandas=False)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _to_python(column: pa.Array, stacked: bool) -> np.ndarray:
    """A vector of cells or, if they are lists of a fixed size and `stacked` is set, an array of higher rank."""
    shape = [len(column)]
    while stacked and pa.types.is_fixed_size_list(column.type):
        shape.append(column.type.list_size)
        column = column.flatten()
    return column.to_numpy(zero_copy_only=False).reshape(shape)
