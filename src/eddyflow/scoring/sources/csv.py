"""CSV files, also as spreadsheets save them. Every cell is read as text, so none is changed by a guess at its type."""

from __future__ import annotations

import csv
import io
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from eddyflow import errors
from eddyflow.scoring import numerals
from eddyflow.scoring.matching import loosely
from eddyflow.scoring.sources.source import Chunk, Source
from eddyflow.tools.text import count

_HEAD_LINES = 200
_BLOCK_BYTES = 1 << 20  # Arrow reads some dozens of blocks ahead


class _Header(NamedTuple):
    """A row that may be the header. The greatest is taken."""

    matches: int
    earliness: int  # minus the number of rows above it
    width: int
    delimiter: str
    lines_above: int
    names: list[str]


class CsvSource(Source):
    def __init__(self, path: Path, wanted: Collection[str], encoding: str) -> None:
        super().__init__(path)
        self._encoding, wanted = encoding, {loosely(name) for name in wanted}
        with self._text() as file:
            head = list(islice(file, _HEAD_LINES))
        if not "".join(head).strip("\ufeff \t\r\n"):
            raise errors.InvalidArgumentError(f"'{self.name}' is empty; a CSV file needs a header row")
        if "\0" in head[0]:
            raise self._not_text()
        head[0] = head[0].removeprefix("\ufeff")
        headers = [header for delimiter in ",;\t|" for header in _headers(head, delimiter, wanted)]
        if not headers:
            raise errors.InvalidArgumentError(f"'{self.name}' has no header row")
        header = self._header = max(headers, key=lambda each: each[:3])
        # As in "a, b, c": the space belongs to the delimiter, and would otherwise reach the model.
        self._spaced = header.width > 1 and all(name.startswith(" ") for name in header.names[1:])
        names = [_after_space(pa.array([name]))[0].as_py() if self._spaced else name for name in header.names]
        while not names[-1].strip() and self._is_blank(len(names) - 1):
            names.pop()
        self.schema = pa.schema((name, pa.string()) for name in names)
        if any(line.strip(f"{header.delimiter} \r\n") for line in head[: header.lines_above]):
            self.notes.append(f"the header is row {1 - header.earliness}; what is above it was left out")
        if header.delimiter != ",":
            read = [index for index, name in enumerate(header.names) if loosely(name) in wanted]
            rows = _rows(head[header.lines_above :], header.delimiter)
            mark = numerals.decimal_mark(row[index] for row, _ in rows for index in read if index < len(row))
            # Semicolons are the sign of a locale with decimal commas; tabs are a sign of nothing.
            self.decimal = "." if mark == numerals.UNKNOWN and header.delimiter != ";" else mark
        if path.suffix.lower() in (".csv", ".tsv"):
            self.rows = self.path.stat().st_size * len(head) // sum(map(len, head))

    def place(self, number: int) -> str:
        return f"'{self.name}', row {number} (counting the header)"

    @contextmanager
    def _text(self) -> Iterator[io.TextIOWrapper]:
        try:
            with io.TextIOWrapper(self.open(), self._encoding, newline="") as file:
                yield file
        except UnicodeError:
            raise self._not_text() from None
        except LookupError:
            raise errors.InvalidArgumentError(f"there is no text encoding {self._encoding!r}") from None

    def _not_text(self) -> errors.Error:
        return errors.InvalidArgumentError(
            f"'{self.name}' is not {self._encoding} text; save it as CSV UTF-8, "
            "or name its encoding, as in --encoding cp1252 or --encoding utf-16"
        )

    def _is_blank(self, index: int) -> bool:
        return all(pc.all(_blank(batch.column(index)), min_count=0).as_py() for batch in self._batches([]))

    def _read(self, part: int) -> Iterator[Chunk]:
        above, skipped = -self._header.earliness, list[int]()
        done, last = 0, None
        for batch in self._batches(skipped):
            numbers = np.arange(done, (done := done + batch.num_rows))
            numbers += above + 1 + np.searchsorted(skipped, numbers, side="right")
            wanted = ~reduce(pc.and_, map(_blank, batch.columns)).to_numpy(zero_copy_only=False) & (numbers > above + 1)
            if wanted.any():
                first, *rest = (batch if wanted.all() else batch.filter(wanted)).columns[: len(self.schema)]
                batch = pa.record_batch([first, *(map(_after_space, rest) if self._spaced else rest)], self.schema)
                last = batch.columns[-1][-1].as_py(), int(numbers[wanted][-1])
                yield Chunk(batch, numbers[wanted].tolist())
        # Arrow lets a quote that is never closed swallow the rest of the file.
        if last and len(last[0].strip().splitlines()) > 1 and not self._ends_in_quote():
            raise errors.InvalidArgumentError(f"{self.place(last[1])}: a quote is opened and never closed")

    def _ends_in_quote(self) -> bool:
        with self._text() as file:
            filled = filter(None, (line.strip(f"{self._header.delimiter} \r\n") for line in file))
            return deque(filled, maxlen=1)[0].endswith('"')

    def _batches(self, skipped: list[int]) -> Iterator[pa.RecordBatch]:
        """The rows from the header on. For each blank row that is left out, `skipped` gets the rows given before it."""
        header, names = self._header, [str(index) for index in range(self._header.width)]

        def misfit(row: pyarrow.csv.InvalidRow) -> str:
            if row.text.strip(f"{header.delimiter} \t"):
                return "error"
            skipped.append(row.number - header.lines_above - 1 - len(skipped))
            return "skip"

        try:
            with self.open() as file:
                yield from pyarrow.csv.open_csv(
                    file,
                    pyarrow.csv.ReadOptions(
                        use_threads=False,
                        block_size=max(_BLOCK_BYTES, 64 * header.width),
                        skip_rows=header.lines_above,
                        column_names=names,
                        encoding=self._encoding,
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=header.delimiter,
                        newlines_in_values=True,
                        ignore_empty_lines=False,
                        invalid_row_handler=misfit,
                    ),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                )
        except (pa.ArrowInvalid, UnicodeError):
            self._explain()
            raise

    def _explain(self) -> None:
        """Raise an error that names the row which Arrow refused."""
        header, number = self._header, 0
        with self._text() as file:
            try:
                for number, row in enumerate(csv.reader(file, delimiter=header.delimiter), 1):
                    if "".join(row).strip() and len(row) != header.width and number > -header.earliness:
                        raise errors.InvalidArgumentError(
                            f"{self.place(number)}: it has {count(len(row), 'cell')}, but the header has {header.width}"
                        )
            except csv.Error:
                raise errors.InvalidArgumentError(
                    f"{self.place(number + 1)}: it is too long, or a quote in it is never closed"
                ) from None


def _blank(column: pa.Array) -> pa.Array:
    return pc.equal(pc.utf8_trim_whitespace(column), "")


def _after_space(column: pa.Array) -> pa.Array:
    """Cells without the space before them, and without the quotes that it hid from the parser."""
    quoted = pc.match_substring_regex(column, '^ ".*"$')
    inner = pc.replace_substring(pc.utf8_slice_codeunits(column, 2, -1), '""', '"')
    return pc.if_else(quoted, inner, pc.replace_substring_regex(column, "^ (.?)", r"\1", max_replacements=1))


def _rows(lines: list[str], delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each row, and the number of lines above it."""
    reader: Any = csv.reader(lines, delimiter=delimiter)
    above = 0
    with suppress(csv.Error):  # a cell that is too long for Python's reader is no part of a header
        for row in reader:
            yield row, above
            above = reader.line_num


def _headers(lines: list[str], delimiter: str, wanted: Collection[str]) -> Iterator[_Header]:
    """The rows with more filled cells than any above them: a title has fewer than the header, and data no more."""
    most = 0
    for index, (row, above) in enumerate(_rows(lines, delimiter)):
        filled = sum(bool(cell.strip()) for cell in row)
        if filled > most and not (index == 0 and lines[0].lower().startswith(("sep=", '"sep='))):
            most = filled
            yield _Header(sum(loosely(cell) in wanted for cell in row), -index, len(row), delimiter, above, row)
