"""However a vocabulary was saved, it gives the table that TensorFlow makes of it, or fails as it does there."""

import pytest
from support import add, const

import eddyflow as ef

tf = pytest.importorskip("tensorflow")

WORDS = "the\ncafé\nnew york\n"
FILES = {
    "plain": WORDS.encode(),
    "no last line end": WORDS.rstrip().encode(),
    "crlf": WORDS.replace("\n", "\r\n").encode(),
    "cr": WORDS.replace("\n", "\r").encode(),
    "stray cr": b"a\r\r\n\rb\nc\r",
    "bom": WORDS.encode("utf-8-sig"),
    "latin-1": WORDS.encode("latin-1"),
    "utf-16": WORDS.encode("utf-16"),
    "spaces": b" the\t\nthe \n",
    "blank line": b"the\n\nend\n",
    "blank last line": b"the\n\n",
    "repeat": b"the\nthe\n",
    "empty": b"",
}


def read_by_tensorflow(path):
    try:
        source = tf.lookup.TextFileInitializer(str(path), tf.string, -2, tf.int64, -1)
        keys, values = tf.lookup.StaticHashTable(source, -1).export()
    except tf.errors.OpError:
        return None
    return dict(zip(keys.numpy(), values.numpy(), strict=True))


def read_by_eddyflow(path):
    table = add(graph := ef.Graph(), "HashTableV2", key_dtype=ef.string, value_dtype=ef.int64)
    fill = add(graph, "InitializeTableFromTextFileV2", table, const(graph, bytes(path)), key_index=-2, value_index=-1)
    export = add(graph, "LookupTableExportV2", table, controls=[fill], Tkeys=ef.string, Tvalues=ef.int64)
    try:
        keys, values = ef.Session(graph, mode="interpret", allow=path).run([f"{export}:0", f"{export}:1"])
    except ef.errors.Error:
        return None
    return dict(zip(keys, values, strict=True))


@pytest.mark.parametrize("form", FILES)
def test_a_vocabulary_reads_as_in_tensorflow(form, tmp_path):
    (path := tmp_path / "мои words.txt").write_bytes(FILES[form])
    expected = read_by_tensorflow(path)
    assert read_by_eddyflow(path) == expected
    assert expected or form != "plain"
