"""The files that can be scored, each read as a stream of chunks."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from eddyflow import errors
from eddyflow.formats.files import PathLike
from eddyflow.scoring.sources.csv import CsvSource
from eddyflow.scoring.sources.json_lines import JsonLinesSource
from eddyflow.scoring.sources.npz import NpzSource
from eddyflow.scoring.sources.parquet import ParquetSource
from eddyflow.scoring.sources.source import Chunk, Source, reading
from eddyflow.scoring.sources.tfrecord import TfRecordSource

__all__ = ["FORMATS", "Chunk", "Source", "format_of", "open_source"]

_PLAIN: dict[str, type[Source]] = {
    "parquet": ParquetSource,
    "jsonl": JsonLinesSource,
    "npz": NpzSource,
    "tfrecord": TfRecordSource,
}
FORMATS = ("csv", *_PLAIN)
_ALIASES = {"pq": "parquet", "tsv": "csv", "ndjson": "jsonl", "json": "jsonl", "tfrecords": "tfrecord"}


def format_of(suffix: str) -> str:
    """The format that a suffix such as ".TSV" stands for."""
    name = suffix.lower().lstrip(".")
    return _ALIASES.get(name, name)


def open_source(
    path: PathLike, format: str | None, wanted: Collection[str], encoding: str, decimal: str | None
) -> Source:
    """The source for a file. `wanted` are the names by which the header of a CSV file is known."""
    path = Path(path)
    if decimal not in (None, ".", ","):
        raise errors.InvalidArgumentError(f"the decimal mark must be '.' or ',', but is {decimal!r}")
    with reading(path):
        path.stat()
        if not path.is_file():
            raise errors.InvalidArgumentError(f"'{path}' is a folder or a pipe; the data must be one file")
        name = path.stem if path.suffix in (".gz", ".bz2", ".zst", ".lz4") else path.name
        format = format or format_of(Path(name).suffix)
        if format not in FORMATS:
            raise errors.InvalidArgumentError(
                f"the format of '{path}' is unknown; give --format with one of {', '.join(FORMATS)}"
            )
        source = CsvSource(path, wanted, encoding) if format == "csv" else _PLAIN[format](path)
    source.decimal = decimal or source.decimal
    return source
