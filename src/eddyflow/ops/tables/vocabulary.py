"""Vocabulary files: one entry a line."""

from __future__ import annotations

import os
from itertools import repeat
from pathlib import Path

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.formats.tensors import to_bytes
from eddyflow.ir import Tensor
from eddyflow.ops.ragged.rows import require_rank
from eddyflow.ops.registry import Context, op
from eddyflow.ops.tables.table import StaticTable
from eddyflow.ops.text import bulk
from eddyflow.ops.text.numbers import parse_numbers
from eddyflow.state import Store

_WHOLE_LINE, _LINE_NUMBER = -2, -1


def _read_lines(store: Store, filename: np.ndarray, count: int = -1) -> tuple[Path, list[bytes]]:
    """A file's first `count` lines, or all. Only a line feed ends a line, with or without a carriage return."""
    if not filename.item():
        raise errors.InvalidArgumentError("the name of the vocabulary file is empty")
    path = Path(os.fsdecode(filename.item()))
    lines = store.read_file(path).removesuffix(b"\r").replace(b"\r\n", b"\n").split(b"\n")
    if not lines[-1]:
        lines.pop()
    if count > len(lines):
        raise errors.InvalidArgumentError(f"'{path}' should have {count} lines, but has {len(lines)}")
    lines = lines if count < 0 else lines[:count]
    if b"" in lines:
        raise errors.InvalidArgumentError(f"line {lines.index(b'') + 1} of '{path}' is empty")
    return path, lines


def _column(path: Path, lines: list[bytes], index: int, dtype: DType, delimiter: bytes, offset: int) -> np.ndarray:
    if index == _LINE_NUMBER:
        return np.arange(len(lines)) + offset
    if index != _WHOLE_LINE:
        fields = list(map(bytes.split, lines, repeat(delimiter)))
        if (short := bulk.lengths(fields) <= index).any():
            raise errors.InvalidArgumentError(f"line {short.argmax() + 1} of '{path}' has no column {index}")
        lines = [row[index] for row in fields]
    if dtype is dtypes.string:
        return bulk.vector(lines)
    try:
        # Of the numbers that it reads, TensorFlow adds the offset to int32 alone.
        return parse_numbers(lines, dtype) + (offset if dtype is dtypes.int32 else 0)
    except errors.InvalidArgumentError as error:
        raise errors.InvalidArgumentError(f"in '{path}': {error.message}") from None


@op("InitializeTableFromTextFile", "InitializeTableFromTextFileV2")
def initialize_table_from_text_file(
    table_handle: StaticTable,
    filename: Tensor,
    *,
    key_index: int,
    value_index: int,
    vocab_size: int,
    delimiter: str,
    offset: int,
    context: Context,
) -> None:
    """Fill a table from a file. An index is that of a column, or -1 for the line's number, or -2 for all of it."""
    table, store, separator = table_handle, context.store, to_bytes(delimiter)
    require_rank(0, filename=filename)
    ir.check(len(separator) == 1, "the delimiter must be one byte, but is '{}'", delimiter)
    parts = [(key_index, table.key_dtype), (value_index, table.value_dtype)]
    for index, dtype in parts:
        ir.check(index != _LINE_NUMBER or dtype is dtypes.int64, "line numbers are int64, not {}", dtype)
        ir.check(index != _WHOLE_LINE or dtype.is_integer or dtype.is_object, "a whole line cannot be {}", dtype)

    def compute(filename: np.ndarray) -> None:
        if not table.frozen:
            path, lines = _read_lines(store, filename, vocab_size)
            if not lines:
                raise errors.OutOfRangeError(f"the vocabulary in '{path}' is empty")
            table.load(*(_column(path, lines, index, dtype, separator, offset) for index, dtype in parts))

    ir.host(compute, [filename], [], stateful=True)


@op("GenerateVocabRemapping")
def generate_vocab_remapping(
    new_vocab_file: Tensor,
    old_vocab_file: Tensor,
    *,
    new_vocab_offset: int,
    num_new_vocab: int,
    old_vocab_size: int,
    context: Context,
) -> tuple[Tensor, ...]:
    """For a run of lines of the new vocabulary, each one's number in the old, or -1; and how many are there."""
    require_rank(0, new_vocab_file=new_vocab_file, old_vocab_file=old_vocab_file)
    store = context.store

    def compute(new_file: np.ndarray, old_file: np.ndarray) -> tuple[np.ndarray, int]:
        new = _read_lines(store, new_file, new_vocab_offset + num_new_vocab)[1][new_vocab_offset:]
        path, old = _read_lines(store, old_file, old_vocab_size)
        numbers = StaticTable(str(path), dtypes.string, dtypes.int64)
        numbers.load(bulk.vector(old), np.arange(len(old)))
        remapping = numbers.find(bulk.vector(new), np.array(-1))
        return remapping, int(np.count_nonzero(remapping >= 0))

    outputs = [(dtypes.int64, [num_new_vocab]), (dtypes.int32, [])]
    return tuple(ir.host(compute, [new_vocab_file, old_vocab_file], outputs, stateful=True))
