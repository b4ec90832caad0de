"""The files that results are written to. Each is whole or absent."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from eddyflow import errors
from eddyflow.formats import files
from eddyflow.formats.files import PathLike
from eddyflow.scoring import texts
from eddyflow.scoring.sources import format_of

Batches = Iterable[pa.RecordBatch]
Writer = Callable[[BinaryIO, pa.Schema, Batches], None]

# Text that a spreadsheet would compute, and the signed numbers and telephone numbers that only look so.
_FORMULA = r"(?s)^\s*(=.|[-+@].*[(|!+*/^&=])"
_HARMLESS = r"^\s*[-+][\d\s().,-]*([eE][-+]?\d+)?$"


def choose_writer(path: PathLike, data: PathLike, keep_formulas: bool) -> Writer:
    """The writer for a path, if results may go there."""
    suffix = Path(path).suffix.lower()
    with files.reporting("write", path):
        if os.path.exists(path) and not os.path.isfile(path):
            raise errors.InvalidArgumentError(f"cannot write '{path}': it is a folder or a device")
        if os.path.exists(path) and os.path.exists(data) and os.path.samefile(path, data):
            raise errors.InvalidArgumentError(f"cannot write '{path}': it is the data; save to another file")
    if format_of(suffix) == "csv":
        delimiter = "\t" if suffix == ".tsv" else ","
        return lambda file, schema, batches: _write_csv(file, schema, batches, delimiter, keep_formulas)
    if writer := {"parquet": _write_parquet, "jsonl": _write_json_lines}.get(format_of(suffix)):
        return writer
    raise errors.InvalidArgumentError(f"cannot write '{path}': its name must end in .parquet, .csv, .tsv or .jsonl")


def write(path: PathLike, writer: Writer, batches: Batches) -> None:
    """Write at least one batch. Whatever happens, `path` holds the old contents or the new."""
    batches = iter(batches)
    first = next(batches)
    with files.replacing(path) as file:
        try:
            writer(file, first.schema, chain([first], batches))
        except pa.ArrowException as error:
            raise errors.InvalidArgumentError(f"cannot write '{path}': {error}") from None


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat. Only CSV can hold a name twice."""
    result: dict[str, None] = {}
    for name in names:
        unique, number = name, 1
        while unique in result or (number > 1 and unique in names):
            unique = f"{name}_{(number := number + 1)}"
        result[unique] = None
    return list(result)


def _write_parquet(file: BinaryIO, schema: pa.Schema, batches: Batches) -> None:
    schema = pa.schema(field.with_name(name) for field, name in zip(schema, _distinct(schema.names), strict=True))
    # Scores and ids seldom repeat, and looking each one up in a dictionary would be most of the work.
    repeating = [field.name for field in schema if texts.is_text(field.type) or pa.types.is_dictionary(field.type)]
    with pq.ParquetWriter(file, schema, use_dictionary=repeating) as writer:
        for batch in batches:
            writer.write_batch(pa.record_batch(batch.columns, schema))


def _write_json_lines(file: BinaryIO, schema: pa.Schema, batches: Batches) -> None:
    keys = [json.dumps(name, ensure_ascii=False) for name in _distinct(schema.names)]
    for batch in batches:
        pieces: list[str | pa.Array] = []
        for key, field, column in zip(keys, schema, batch.columns, strict=True):
            value = column.fill_null("null") if texts.holds_json(field) else texts.to_json(column)
            pieces += [f"{', ' if pieces else '{'}{key}: ", value]
        _write_lines(file, pc.binary_join_element_wise(*pieces, "}", ""))


def _write_csv(file: BinaryIO, schema: pa.Schema, batches: Batches, delimiter: str, keep_formulas: bool) -> None:
    """Arrow's writer quotes either every text or none, and cannot write lists."""

    def quoted(text: pa.Array, always: bool) -> pa.Array:
        if not keep_formulas:
            risky = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
            text = pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
        enclosed = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        return enclosed if always else pc.if_else(pc.match_substring_regex(text, '[",;\t\r\n]'), enclosed, text)

    def cells(field: pa.Field, column: pa.Array) -> pa.Array:
        if texts.is_text(field.type) and not texts.holds_json(field):
            text = quoted(column.cast(pa.string()), always=True)
        else:
            text = column if texts.holds_json(field) else pc.if_else(column.is_valid(), texts.to_json(column), None)
            if not pa.types.is_integer(field.type) and not pa.types.is_floating(field.type):
                text = quoted(texts.unquoted(text), always=not pa.types.is_boolean(field.type))
        return text.fill_null("")

    file.write(f"{delimiter.join(quoted(pa.array(schema.names), always=False).to_pylist())}\n".encode())
    for batch in batches:
        _write_lines(file, pc.binary_join_element_wise(*map(cells, schema, batch.columns), delimiter))


def _write_lines(file: BinaryIO, lines: pa.Array) -> None:
    if len(lines):
        file.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer())
        file.write(b"\n")
