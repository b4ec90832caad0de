"""Arrow columns as tensors, and tensors as columns. Numbers of the right type are not copied.

An error here speaks of the first row: the scorer narrows a batch that fails down to one row before it reports it.
"""

from __future__ import annotations

import json
import math
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.model import RaggedValue
from eddyflow.model.specs import format_shape
from eddyflow.scoring import numerals, texts


def arrow_type(dtype: DType) -> pa.DataType:
    """The Arrow type that holds a tensor's elements exactly."""
    if dtype is dtypes.string:
        return pa.binary()
    if dtype.is_object or dtype.is_complex:
        raise errors.UnimplementedError(f"a column cannot hold {dtype}")
    if dtype.is_floating and dtype.size < 4:
        return pa.float32()
    return pa.from_numpy_dtype(dtype.numpy) if dtype.numpy.isbuiltin == 1 else pa.int8()


def to_tensor(column: pa.Array, dtype: DType, cell_shape: PartialShape, decimal: str) -> np.ndarray:
    """An array with an entry of `cell_shape` for each row."""
    if getattr(column.type, "permutation", None):
        raise errors.UnimplementedError("a column of tensors whose axes are permuted cannot be read")
    stated = getattr(column.type, "shape", None)  # tensor extension types store each cell flat
    values, lengths = _unnest(column, dtype, decimal)
    sizes = []
    for level in lengths:
        if not isinstance(level, int) and level.size and level.min() != level.max():
            raise errors.InvalidArgumentError("its lists differ in length")
        sizes.append(level if isinstance(level, int) else int(level.max(initial=0)))
    return _to_numpy(values).reshape(len(column), *fit(tuple(stated or sizes), cell_shape))


def side_by_side(batch: pa.RecordBatch, dtype: DType) -> np.ndarray | None:
    """A matrix made in one step, if all columns are full and have the model's own type of number."""
    if (dtype.is_floating or dtype.is_integer) and set(batch.schema.types) == {arrow_type(dtype)}:
        with suppress(pa.ArrowTypeError):  # a null
            return batch.to_tensor().to_numpy()
    return None


def to_ragged(column: pa.Array, dtype: DType, depth: int, decimal: str) -> RaggedValue:
    """A ragged value with `depth` ragged dimensions."""
    splits = []
    for _ in range(depth):
        column = _present(_with_lists(texts.decoded(column), dtype))
        lengths = pc.list_value_length(column).to_numpy() if texts.is_list(column.type) else np.ones(len(column), int)
        splits.append(np.concatenate([[0], np.cumsum(lengths)]))
        column = column.flatten() if texts.is_list(column.type) else column
    return RaggedValue(to_tensor(column, dtype, None, decimal), tuple(splits))


def to_features(column: pa.Array, dtype: DType, decimal: str) -> list[Any]:
    """Each row's value for a feature of a tf.Example, or None where it has none."""
    column = _with_lists(texts.decoded(column), dtype)
    if not texts.is_list(column.type):
        return _convert(column, dtype, decimal).to_pylist()
    if len(column) > 1 and (pa.types.is_nested(column.type.value_type) or column.null_count):
        return [to_features(column[row : row + 1], dtype, decimal)[0] for row in range(len(column))]
    if column.null_count:
        return [None]
    values = _to_numpy(_unnest(column, dtype, decimal)[0])
    return np.split(values, np.cumsum(pc.list_value_length(column).to_numpy())[:-1])


def _unnest(column: pa.Array, dtype: DType, decimal: str) -> tuple[pa.Array, list[Any]]:
    """The innermost values, and the length or the lengths of the lists at each depth."""
    column, lengths = _with_lists(texts.decoded(column), dtype), []
    while texts.is_list(column.type):
        size = getattr(_present(column).type, "list_size", None)
        lengths.append(pc.list_value_length(column).to_numpy() if size is None else size)
        column = texts.decoded(column.flatten())
    return _present(_convert(column, dtype, decimal)), lengths


def _with_lists(column: pa.Array, dtype: DType) -> pa.Array:
    """A cell of text may hold a JSON list of numbers."""
    if dtype is dtypes.string or not texts.is_text(column.type):
        return column
    if not pc.any(pc.match_substring_regex(column.cast(pa.large_string()), r"^\s*\[")).as_py():
        return column
    cells = column.to_pylist()
    try:
        # The numbers stay text, so that they are rounded once, as those of any other cell are.
        read = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode
        return pa.array([read(cell) if cell else None for cell in cells])
    except (ValueError, TypeError, RecursionError):
        raise errors.InvalidArgumentError(f"{cells[0]!r:.60} is not a list such as [1, 2]") from None


def _present(column: pa.Array) -> pa.Array:
    if column.null_count:
        raise errors.InvalidArgumentError("a value is missing")
    return column


def _convert(values: pa.Array, dtype: DType, decimal: str) -> pa.Array:
    kind, wanted = values.type, arrow_type(dtype)
    numeric = pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_boolean(kind)
    if kind == wanted or pa.types.is_null(kind):
        return values.cast(wanted)
    if dtype is dtypes.string:
        if texts.is_text(kind) or texts.is_bytes(kind):
            return values.cast(pa.large_binary())
        if pa.types.is_integer(kind) or pa.types.is_date(kind):
            return values.cast(pa.string()).cast(wanted)
    elif texts.is_text(kind):
        return numerals.parse(values.cast(pa.large_string()), wanted, decimal)
    elif numeric or pa.types.is_integer(kind):
        try:
            # Rounding to a float is expected. Any other change of a value is an error.
            converted = values.cast(wanted, safe=not dtype.is_floating)
            if not dtype.is_bool or converted.cast(pa.int8()).equals(values.cast(pa.int8())):
                return converted
        except pa.ArrowInvalid:
            pass
        raise errors.InvalidArgumentError(f"{dtype} cannot hold {values[0].as_py() if len(values) == 1 else 'a value'}")
    raise errors.InvalidArgumentError(f"it holds {kind}, but the model takes {dtype}")


def _to_numpy(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)


def fit(found: tuple[int, ...], wanted: PartialShape) -> tuple[int, ...]:
    """The shape to feed a cell in. A flat list is folded and axes of one come and go, but no axes are exchanged."""
    if wanted is None:
        return found
    if len(found) == len(wanted) and all(size in (None, actual) for size, actual in zip(wanted, found, strict=True)):
        return found
    long = [size for size in found if size != 1]
    open_sizes = iter(long)
    if len(long) == sum(size != 1 for size in wanted):
        shape = tuple(1 if size == 1 else next(open_sizes) for size in wanted)
        if all(size in (None, actual) for size, actual in zip(wanted, shape, strict=True)):
            return shape
    elif len(long) <= 1 and wanted.count(None) <= 1:
        rest = math.prod(found) // max(1, math.prod(size for size in wanted if size is not None))
        shape = tuple(rest if size is None else size for size in wanted)
        if math.prod(shape) == math.prod(found):
            return shape
    given = f"has the shape {format_shape(found)}" if found else "is a single value"
    raise errors.InvalidArgumentError(f"it {given}, but the model takes {format_shape(wanted)} for each row")


def to_column(value: np.ndarray | RaggedValue, cell_shape: PartialShape, as_text: bool) -> pa.Array:
    """A cell for each entry of the first axis. Sizes that `cell_shape` states make lists of a fixed size."""
    if isinstance(value, RaggedValue):
        column = to_column(value.flat_values, None, as_text)
        for splits in reversed(value.nested_row_splits):
            column = pa.ListArray.from_arrays(pa.array(splits, pa.int32()), column)
        return column
    flat, dtype = value.reshape(-1), dtypes.of_numpy(value.dtype)
    if dtype is dtypes.string:
        column = pa.array(flat.tolist(), pa.string() if flat.dtype.kind in "UT" else pa.binary())
        try:
            column = column.cast(pa.string()) if as_text else column
        except pa.ArrowInvalid:
            raise errors.InvalidArgumentError("its bytes are not UTF-8 text; give --bytes to keep them") from None
    else:
        column = pa.array(flat.astype(arrow_type(dtype).to_pandas_dtype(), copy=False))
    for axis in reversed(range(1, value.ndim)):
        size = value.shape[axis]
        if size and cell_shape is not None and cell_shape[axis - 1 : axis] == (size,):
            column = pa.FixedSizeListArray.from_arrays(column, size)
        else:
            offsets = np.arange(math.prod(value.shape[:axis]) + 1) * size
            column = pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), column)
    return column
