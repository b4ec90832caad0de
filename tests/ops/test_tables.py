import numpy as np
import pytest
from support import MODES, add, const, placeholder

import eddyflow as ef
from eddyflow.ops.tables.table import DenseTable, StaticTable, Table

both_modes = pytest.mark.parametrize("mode", MODES)


def longs(graph, values):
    return const(graph, np.int64(values))


@both_modes
def test_a_look_up_sees_initialisation_that_comes_after_its_first_run(mode):
    graph = ef.Graph()
    table = add(graph, "HashTableV2", key_dtype=ef.string, value_dtype=ef.int64)
    found = add(graph, "LookupTableFindV2", table, const(graph, [b"b", b"z"]), longs(graph, -1))
    fill = add(graph, "InitializeTableV2", table, const(graph, [b"a", b"b"]), longs(graph, [5, 6]))
    session = ef.Session(graph, mode=mode)
    with pytest.raises(ef.errors.FailedPreconditionError, match="uninitialised"):
        session.run(found)
    session.run(targets=[fill])
    assert session.run(found).tolist() == [6, -1]


@both_modes
@pytest.mark.parametrize("op", ["MutableHashTableOfTensorsV2", "MutableDenseHashTableV2"])
def test_a_mutable_table_follows_a_dict(op, mode):
    graph = ef.Graph()
    marks, options = ([longs(graph, -1), longs(graph, -2)], {"initial_num_buckets": 4}) if "Dense" in op else ([], {})
    table = add(graph, op, *marks, key_dtype=ef.int64, value_dtype=ef.float32, value_shape=(2,), **options)
    keys, values = placeholder(graph, ef.int64), placeholder(graph, ef.float32)
    insert, remove = (
        add(graph, "LookupTableInsertV2", table, keys, values),
        add(graph, "LookupTableRemoveV2", table, keys),
    )
    found = add(graph, "LookupTableFindV2", table, longs(graph, range(40)), const(graph, [0.0, 0.0]))
    size = add(graph, "LookupTableSizeV2", table)
    session, random, expected = ef.Session(graph, mode=mode), np.random.default_rng(0), {}
    for _ in range(10):
        added, removed, rows = random.choice(40, 6, False), random.choice(40, 6), random.random((6, 2), np.float32)
        session.run(targets=[insert], feeds={keys: added, values: rows})
        session.run(targets=[remove], feeds={keys: removed})
        expected = {
            key: row for key, row in (expected | dict(zip(added, rows, strict=True))).items() if key not in removed
        }
        np.testing.assert_array_equal(session.run(found), [expected.get(key, [0, 0]) for key in range(40)])
        assert session.run(size) == len(expected)


def vocabulary(path, mode, allow, **options):
    graph = ef.Graph()
    table = add(graph, "HashTableV2", key_dtype=ef.string, value_dtype=ef.int64)
    options = {"key_index": -2, "value_index": -1} | options
    fill = add(graph, "InitializeTableFromTextFileV2", table, const(graph, bytes(path)), **options)
    export = add(graph, "LookupTableExportV2", table, controls=[fill], Tkeys=ef.string, Tvalues=ef.int64)
    keys, values = ef.Session(graph, mode=mode, allow=allow).run([f"{export}:0", f"{export}:1"])
    return dict(zip(keys, values, strict=True))


@both_modes
@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (b"a \r\n\xff\x0bb\nc", {}, {b"a ": 0, b"\xff\x0bb": 1, b"c": 2}),
        (b"a\nb\n\n", {"vocab_size": 2, "offset": 3}, {b"a": 3, b"b": 4}),
        (b"7\ta\n9\tb\n", {"key_index": 1, "value_index": 0}, {b"a": 7, b"b": 9}),
        (b"a\n\nb\n", {}, "line 2 of .* is empty"),
        (b"a\n", {"vocab_size": 2}, "should have 2 lines"),
        (b"a\n", {"key_index": 1}, "has no column 1"),
        (b"a\na\n", {}, "two values for b'a'"),
    ],
)
def test_vocabulary_files(text, options, expected, mode, tmp_path):
    (path := tmp_path / "words.txt").write_bytes(text)
    if isinstance(expected, dict):
        assert vocabulary(path, mode, [tmp_path], **options) == expected
        return
    with pytest.raises(ef.errors.Error, match=expected):
        vocabulary(path, mode, [tmp_path], **options)


@both_modes
def test_a_vocabulary_needs_permission(mode, tmp_path):
    (path := tmp_path / "words.txt").write_bytes(b"a\n")
    with pytest.raises(ef.errors.PermissionDeniedError):
        vocabulary(path, mode, [])


def test_a_copy_is_independent():
    table = Table("counts", ef.int64, ef.int64)
    table.insert(np.int64([1, 2]), np.int64([10, 20]))
    twin = table.copy()
    twin.insert(np.int64([1, 3]), np.int64([11, 30]))
    assert table.find(np.int64([1, 3]), np.array(0)).tolist() == [10, 0]
    assert twin.find(np.int64([1, 2, 3]), np.array(0)).tolist() == [11, 20, 30]


@pytest.mark.parametrize("keys", [[0, 3], [-5, 2**40]])
def test_integer_keys_outside_a_static_table_get_the_default(keys):
    table = StaticTable("ids", ef.int64, ef.int64)
    table.load(np.int64(keys), np.int64([7, 8]))
    assert table.find(np.int64([*keys, -1, 1, 4, 2**62]), np.array(0)).tolist() == [7, 8, 0, 0, 0, 0]


def test_a_dense_table_exports_its_buckets():
    table = DenseTable("ids", ef.int64, ef.int64, (), np.int64([-1, -2]), 8, 0.8)
    table.insert(np.int64([1, 9, 4]), np.int64([10, 90, 40]))
    table.remove(np.int64([4]))
    keys, values = table.export()
    assert keys.ravel().tolist() == [-1, 1, 9, -1, -2, -1, -1, -1]
    table.load(keys.ravel(), values.ravel())
    assert (len(table), table.find(np.int64([9, 4]), np.array(0)).tolist()) == (2, [90, 0])
