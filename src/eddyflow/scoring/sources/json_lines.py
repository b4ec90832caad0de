"""JSON Lines files. A first pass finds a type for each key that holds all of its values exactly."""

from __future__ import annotations

import codecs
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from eddyflow import errors
from eddyflow.scoring import texts
from eddyflow.scoring.sources.source import CHUNK_BYTES, Chunk, Source

Lines = dict[int, bytes]
"""The lines that are not blank, by number."""


class JsonLinesSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        types: dict[str, pa.DataType | None] = {}  # None where no type will do
        rounded, long = set(), set()  # the keys that have floats, and those that have numbers too long for a float
        self.rows = 0
        for lines in self._blocks():
            self.rows += len(lines)
            for name, column in self._survey(lines).items():
                kind = None if column is None else _without_times(column.type)
                types[name] = _common_type(types.get(name, pa.null()), kind)
                for path_in_value, leaf in _leaves(column, (name,)):
                    if pa.types.is_floating(leaf.type):
                        rounded.add(path_in_value)
                    if _is_long(leaf):
                        long.add(path_in_value)
        types |= {name: None for name, *_ in rounded & long}
        self.schema = pa.schema(texts.json_field(n) if t is None else pa.field(n, t) for n, t in types.items())

    def place(self, number: int) -> str:
        return f"'{self.name}', row {number} (counting every line)"

    def _blocks(self) -> Iterator[Lines]:
        with io.BufferedReader(self.open()) as file:
            done = 0
            while block := file.readlines(CHUNK_BYTES // 2):
                block[0] = block[0].removeprefix(codecs.BOM_UTF8)
                if lines := {number: line for number, line in enumerate(block, done + 1) if line.strip()}:
                    yield lines
                done += len(block)

    def _survey(self, lines: Lines) -> dict[str, pa.Array | None]:
        if (batch := _read_quickly(lines, None)) is not None:
            return dict(zip(batch.schema.names, batch.columns, strict=True))
        rows = self._objects(lines)
        names = dict.fromkeys(name for row in rows for name in row)
        # Arrow's own reader judges each key, since pa.array would take true for 1.0.
        alone = (({n: json.dumps({name: row.get(name)}).encode() for n, row in enumerate(rows)}) for name in names)
        batches = (_read_quickly(each, None) for each in alone)
        return {name: None if batch is None else batch.column(0) for name, batch in zip(names, batches, strict=True)}

    def _objects(self, lines: Lines) -> list[dict[str, Any]]:
        rows = []
        for number, line in lines.items():
            try:
                rows.append(json.loads(line.decode(), object_pairs_hook=_object))
                if not isinstance(rows[-1], dict):
                    raise ValueError("it is another kind of value")
                json.dumps(rows[-1], ensure_ascii=False).encode()  # half of a surrogate pair is no text
            except (ValueError, RecursionError) as error:
                reason = (
                    f"{error.msg} at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
                )
                raise errors.InvalidArgumentError(
                    f"{self.place(number)}: each line must be one JSON object, in UTF-8: {reason}"
                ) from None
        return rows

    def _read(self, part: int) -> Iterator[Chunk]:
        untyped = [field.name for field in self.schema if texts.holds_json(field)]
        for lines in self._blocks():
            batch = None if untyped else _read_quickly(lines, self.schema)
            if batch is None:
                rows = self._objects(lines)
                for row in rows:
                    row.update((n, json.dumps(row[n], ensure_ascii=False)) for n in untyped if row.get(n) is not None)
                batch = pa.RecordBatch.from_pylist(rows, self.schema)
            yield Chunk(batch, list(lines))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("it has a key twice")
    return found


def _read_quickly(lines: Lines, schema: pa.Schema | None) -> pa.RecordBatch | None:
    """A row for each line, or None if Arrow's reader cannot give that."""
    if not all(line.lstrip().startswith(b"{") for line in lines.values()):
        return None
    data = b"\n".join(lines.values())
    with suppress(pa.ArrowException, UnicodeError):
        table = pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            pyarrow.json.ParseOptions(explicit_schema=schema),
        )
        table.validate(full=True)
        if table.num_rows == len(lines) and table.column_names:
            return table.combine_chunks().to_batches()[0]
    return None


def _without_times(kind: pa.DataType) -> pa.DataType | None:
    """The type with text where Arrow saw a date, or None if it has an object with no keys, which Parquet lacks."""
    if pa.types.is_list(kind):
        item = _without_times(kind.value_type)
        return None if item is None else pa.list_(item)
    if pa.types.is_struct(kind):
        members = {field.name: _without_times(field.type) for field in kind}
        return pa.struct(members) if members and None not in members.values() else None
    return pa.string() if pa.types.is_timestamp(kind) else kind


def _common_type(first: pa.DataType | None, second: pa.DataType | None) -> pa.DataType | None:
    if first is not None and second is not None:
        with suppress(pa.ArrowException):
            schemas = [pa.schema({"value": kind}) for kind in (first, second)]
            return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    return None


def _leaves(column: pa.Array | None, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], pa.Array]]:
    if isinstance(column, pa.ListArray):
        yield from _leaves(column.flatten(), path)
    elif isinstance(column, pa.StructArray):
        for field, member in zip(column.type, column.flatten(), strict=True):
            yield from _leaves(member, (*path, field.name))
    elif column is not None:
        yield path, column


def _is_long(values: pa.Array) -> bool:
    """Whether a value may be a whole number that a float would round."""
    if not (pa.types.is_integer(values.type) or pa.types.is_floating(values.type)):
        return False
    sizes = pc.abs(values.cast(pa.float64(), safe=False))
    return bool(pc.any(pc.and_(pc.is_finite(sizes), pc.greater_equal(sizes, 2.0**53))).as_py())
