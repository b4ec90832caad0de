"""Records of comma-separated values."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import compress, pairwise, repeat

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.formats.tensors import to_bytes
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk
from eddyflow.ops.text.numbers import parse_numbers


def _fields(record: bytes, delimiter: bytes, quotes: bool, most: int | None) -> list[bytes]:
    """The fields of one record, or the first `most`."""
    mark = re.escape(delimiter)
    body = rb'"((?:[^"]|"")*+)"|([^"\r\n%s]*+)' if quotes else rb"()([^\r\n%s]*+)"
    pattern = re.compile(rb"[\r\n]*+(?:%s)(?:%s|\Z)" % (body % mark, mark))
    fields: list[bytes] = []
    position = 0
    while len(fields) != most and record[position:].strip(b"\r\n"):
        if not (match := pattern.match(record, position)):
            raise errors.InvalidArgumentError(
                f"field {len(fields)} of {record[:80]!r} has a stray quote or line break; a field that holds "
                "either must be in quotes, with each quote inside it doubled"
            )
        fields.append(match[2] or (match[1] or b"").replace(b'""', b'"'))
        position = match.end()
    return [*fields, b""] if len(fields) != most and record.endswith(delimiter) else fields


def _columns(records: list[bytes], delimiter: bytes, quotes: bool, count: int, chosen: list[int]) -> list[list[bytes]]:
    """The `chosen` columns, or else all of them, which must number `count`."""
    needed = chosen[-1] + 1 if chosen else count
    joined, widths = delimiter.join(records), set(map(bytes.count, records, repeat(delimiter)))
    plain = not (b"\n" in joined or b"\r" in joined or (quotes and b'"' in joined) or b"" in records)
    if plain and len(widths) == 1 and ((width := widths.pop() + 1) == needed or (chosen and width > needed)):
        fields = joined.split(delimiter)
    else:
        fields, width = [], needed
        for number, record in enumerate(records):
            found = _fields(record, delimiter, quotes, needed if chosen else None)
            if len(found) != needed:
                raise errors.InvalidArgumentError(f"record {number} should have {needed} fields, but has {len(found)}")
            fields += found
    return [fields[column::width] for column in chosen or range(count)]


def _convert(fields: list[bytes], default: np.ndarray, dtype: DType, blanks: set[bytes], column: int) -> np.ndarray:
    def values(fields: list[bytes]) -> np.ndarray:
        return bulk.vector(fields) if dtype is dtypes.string else parse_numbers(fields, dtype)

    if not any(blank in fields for blank in blanks):
        return values(fields)
    given = ~np.fromiter(map(blanks.__contains__, fields), bool, len(fields))
    if not default.size:
        raise errors.InvalidArgumentError(f"record {given.argmin()} lacks field {column}, which has no default")
    result = default.ravel().repeat(len(fields))
    result[given] = values(list(compress(fields, given.tolist())))
    return result


@op("DecodeCSV")
def decode_csv(
    records: Tensor,
    record_defaults: list[Tensor],
    *,
    field_delim: str,
    use_quote_delim: bool,
    na_value: str,
    select_cols: list[int],
) -> list[Tensor]:
    """A tensor for each column, of the type of its default. An empty default makes the column required."""
    delimiter, blanks, types = to_bytes(field_delim), {b"", to_bytes(na_value)}, [x.dtype for x in record_defaults]
    ir.check(len(delimiter) == 1, "field_delim must be one byte, but is '{}'", field_delim)
    ir.check(len(select_cols) in (0, len(types)), "{} columns are selected, for {} defaults", select_cols, len(types))
    ir.check(all(a < b for a, b in pairwise([-1, *select_cols])), "select_cols must rise from 0 or more")
    for default in record_defaults:
        ir.check(
            default.rank <= 1 and default.size <= 1, "a default has at most one value, not shape {}", default.shape
        )

    def compute(records: np.ndarray, *defaults: np.ndarray) -> np.ndarray | Sequence[np.ndarray]:
        columns = _columns(records.ravel().tolist(), delimiter, use_quote_delim, len(types), select_cols)
        converted = map(_convert, columns, defaults, types, repeat(blanks), select_cols or range(len(types)))
        results = [column.reshape(records.shape) for column in converted]
        return results[0] if len(types) == 1 else results

    return ir.host(compute, [records, *record_defaults], [(dtype, records.shape) for dtype in types])
