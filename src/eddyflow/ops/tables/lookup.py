"""Ops that make, read and change lookup tables. Each reaches the contents when it runs, not when it is traced."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape
from eddyflow.ir import Shape, Tensor
from eddyflow.ops.registry import Context, op
from eddyflow.ops.tables.table import DenseTable, StaticTable, Table

_SHARING = "container shared_name use_node_name_sharing"


def _obtain(context: Context, create: Callable[[str], Table]) -> Table:
    """The table that the node stands for. `create` makes it, from its name, on first use."""
    node = context.node
    if node.op.startswith("Anonymous"):
        ir.require_eager("each run makes a new table")
        return create(context.path)
    shared = node.attrs.get("shared_name") or (node.name if node.attrs.get("use_node_name_sharing") else None)
    key = ("table", node.attrs.get("container", ""), shared) if shared else ("private table", context.path)
    table = context.store.resource(key, lambda: create(shared or context.path))
    require_dtypes(table, node.attrs["key_dtype"], node.attrs["value_dtype"])
    return table


def require_dtypes(table: Table, keys: DType, values: DType | None = None) -> None:
    """Check the types that an op has for a table's keys and values."""
    if keys is not table.key_dtype or values not in (None, table.value_dtype):
        raise errors.InvalidArgumentError(
            f"the table {table.name!r} maps {table.key_dtype} to {table.value_dtype}, "
            f"but is used for {keys} to {values or table.value_dtype}"
        )


def _known(shape: PartialShape) -> tuple[int, ...]:
    if shape is None or None in shape or len(shape) > 1:
        raise errors.InvalidArgumentError(f"a table's values must be scalars or vectors of known size, not {shape}")
    return tuple(size or 0 for size in shape)


@op("HashTable", "HashTableV2", "AnonymousHashTable", ignores=_SHARING)
def hash_table(*, key_dtype: DType, value_dtype: DType, context: Context) -> Table:
    """A table that is filled once."""
    return _obtain(context, lambda name: StaticTable(name, key_dtype, value_dtype))


@op("MutableHashTable", "MutableHashTableV2", "AnonymousMutableHashTable", ignores=_SHARING)
@op("MutableHashTableOfTensors", "MutableHashTableOfTensorsV2", "AnonymousMutableHashTableOfTensors", ignores=_SHARING)
def mutable_hash_table(
    *, key_dtype: DType, value_dtype: DType, value_shape: PartialShape = (), context: Context
) -> Table:
    """A table of scalars or vectors that starts empty and can change."""
    return _obtain(context, lambda name: Table(name, key_dtype, value_dtype, _known(value_shape)))


@op("MutableDenseHashTable", "MutableDenseHashTableV2", "AnonymousMutableDenseHashTable", ignores=_SHARING)
def mutable_dense_hash_table(
    *marks: Tensor,
    value_dtype: DType,
    value_shape: PartialShape,
    initial_num_buckets: int,
    max_load_factor: float,
    context: Context,
) -> Table:
    """A table whose keys may be vectors. Its inputs are keys that it reserves, for empty and vacated buckets."""
    ir.check(0 < max_load_factor < 1, "max_load_factor must lie between 0 and 1, but is {}", max_load_factor)
    shape = ir.same_shape(marks[0].shape, marks[-1].shape, "the empty key and the deleted key")
    ir.check(len(shape) <= 1, "a key must be a scalar or a vector, but the empty key has shape {}", shape)

    def create(name: str) -> Table:
        reserved = np.stack([mark.numpy() for mark in marks])
        layout = _known(value_shape), reserved, initial_num_buckets, max_load_factor
        return DenseTable(name, marks[0].dtype, value_dtype, *layout)

    return _obtain(context, create)


def _batch_shape(table: Table, keys: Tensor, values: Tensor | None = None) -> Shape:
    """The shape of `keys` without the axes of one key."""
    require_dtypes(table, keys.dtype, None if values is None else values.dtype)
    rank = max(keys.rank - len(table.key_shape), 0)
    ir.same_shape(keys.shape[rank:], table.key_shape, "the last axes of the keys and the table's keys")
    return keys.shape[:rank]


def _listed(table: Table, keys: np.ndarray) -> np.ndarray:
    return keys.reshape(-1, *table.key_shape)


def _write(method: Callable[[np.ndarray, np.ndarray], None], table: Table, keys: Tensor, values: Tensor) -> None:
    def compute(keys: np.ndarray, values: np.ndarray) -> None:
        keys = _listed(table, keys)
        method(keys, values.reshape(len(keys), *table.value_shape))

    ir.host(compute, [keys, values], [], stateful=True)


def _check_pairs(table: Table, keys: Tensor, values: Tensor) -> None:
    expected = (*_batch_shape(table, keys, values), *table.value_shape)
    ir.same_shape(values.shape, expected, "the values and those that the keys need")


@op("LookupTableFind", "LookupTableFindV2")
def lookup_table_find(table_handle: Table, keys: Tensor, default_value: Tensor) -> Tensor:
    """The value of each key, or else the default, which is one value or one for each key."""
    table = table_handle
    shape = (*_batch_shape(table, keys, default_value), *table.value_shape)
    expected = table.value_shape if default_value.rank == len(table.value_shape) else shape
    ir.same_shape(default_value.shape, expected, "the default and the table's values")

    def compute(keys: np.ndarray, default: np.ndarray) -> np.ndarray:
        found = table.find(_listed(table, keys), default.reshape(-1, *table.value_shape))
        return found.reshape(keys.shape[: keys.ndim - len(table.key_shape)] + table.value_shape)

    return ir.host(compute, [keys, default_value], [(table.value_dtype, shape)], stateful=not table.frozen)[0]


@op("LookupTableSize", "LookupTableSizeV2")
def lookup_table_size(table_handle: Table) -> Tensor:
    """The number of keys."""
    return ir.host(table_handle.__len__, [], [(dtypes.int64, ())], stateful=not table_handle.frozen)[0]


@op("LookupTableInsert", "LookupTableInsertV2")
def lookup_table_insert(table_handle: Table, keys: Tensor, values: Tensor) -> None:
    """Set the value of each key."""
    _check_pairs(table_handle, keys, values)
    _write(table_handle.insert, table_handle, keys, values)


@op("LookupTableRemoveV2")
def lookup_table_remove(table_handle: Table, keys: Tensor) -> None:
    """Forget some keys."""
    _batch_shape(table_handle, keys)
    ir.host(lambda array: table_handle.remove(_listed(table_handle, array)), [keys], [], stateful=True)


@op("LookupTableImport", "LookupTableImportV2")
def lookup_table_import(table_handle: Table, keys: Tensor, values: Tensor) -> None:
    """Replace the contents by what an export gave."""
    if isinstance(table_handle, DenseTable):
        require_dtypes(table_handle, keys.dtype, values.dtype)
    else:
        _check_pairs(table_handle, keys, values)
    _write(table_handle.load, table_handle, keys, values)


@op("LookupTableExport", "LookupTableExportV2")
def lookup_table_export(table_handle: Table, *, Tkeys: DType, Tvalues: DType) -> tuple[Tensor, ...]:
    """All the keys and their values; of a dense table, a row for every bucket."""
    table = table_handle
    require_dtypes(table, Tkeys, Tvalues)
    key, value = table.key_shape, table.value_shape
    if isinstance(table, DenseTable):
        key, value = key or (1,), value or (1,)
    return tuple(ir.host(table.export, [], [(Tkeys, [None, *key]), (Tvalues, [None, *value])], stateful=True))


@op("InitializeTable", "InitializeTableV2")
def initialize_table(table_handle: StaticTable, keys: Tensor, values: Tensor) -> None:
    """Fill a table from vectors of keys and values."""
    ir.check(keys.rank == 1, "the keys must be a vector, but have shape {}", keys.shape)
    lookup_table_import(table_handle, keys, values)
