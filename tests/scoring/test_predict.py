"""The job as a whole, the binary formats, and the command."""

import datetime
import decimal
import gzip
import json
import re
import struct
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import eddyflow as ef
from eddyflow import examples
from eddyflow.cli import main
from eddyflow.formats.table import checksum

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
Invalid = ef.errors.InvalidArgumentError


def framed(records):
    heads = [struct.pack("<Q", len(record)) for record in records]
    return b"".join(p + struct.pack("<I", checksum(p)) for pair in zip(heads, records, strict=True) for p in pair)


@pytest.fixture(scope="module")
def parser(export):
    """Reads Examples: y = age + 1, where the age is 40 by default."""

    def build(ops, records):
        none, keys = ops.constant(np.array([], object)), ops.constant(np.array([b"age"], object))
        default = ops.constant(np.float32(40))
        parsed = ops.io.parse_example(
            records,
            none,
            none,
            keys,
            none,
            [default],
            num_sparse=0,
            sparse_types=[],
            ragged_value_types=[],
            ragged_split_types=[],
            dense_shapes=[[]],
        )
        return {"y": parsed.dense_values[0] + 1.0}

    return export(build, records=(ef.string, [None]))


def test_parquet_keeps_its_rows_order_and_types(tmp_path, doubler, monkeypatch):
    monkeypatch.setattr("eddyflow.scoring.sources.parquet._PART_BYTES", 1 << 20)
    numbers = np.arange(200_000)
    kept = {"id": numbers + 2**60, "kind": pa.array(["a", None] * 100_000).dictionary_encode()}
    pq.write_table(pa.table({"x": numbers.astype(float), **kept}), tmp_path / "in.parquet", row_group_size=30_000)
    summary = ef.predict(doubler, tmp_path / "in.parquet", tmp_path / "new" / "out.parquet")
    result = pq.read_table(tmp_path / "new" / "out.parquet")
    expected = pa.table({**kept, "y": np.float32(2 * numbers)})
    assert summary.rows == 200_000 and result.schema == expected.schema
    assert result.to_pydict() == expected.to_pydict()


def test_parquet_types_as_text(tmp_path, score):
    row = {"d": datetime.date(2024, 1, 2), "m": decimal.Decimal("1.10"), "b": b"\xff", "s": {"k": [1]}, "t": True}
    pq.write_table(pa.Table.from_pylist([{**row, "x": 1}, {"x": float("inf")}]), tmp_path / "in.parquet")
    assert score("in.parquet", None, "out.jsonl").splitlines() == [
        '{"d": "2024-01-02", "m": 1.10, "b": {"b64": "/w=="}, "s": {"k": [1]}, "t": true, "y": 2.0}',
        '{"d": null, "m": null, "b": null, "s": null, "t": null, "y": Infinity}',
    ]
    assert score("in.parquet", None, "out.csv").splitlines()[1:] == [
        '"2024-01-02","1.10","{""b64"": ""/w==""}","{""k"": [1]}",true,2.0',
        ",,,,,Infinity",
    ]


def test_a_late_failure_names_the_row_and_keeps_the_old_result(tmp_path, score):
    pq.write_table(pa.table({"x": [1.0] * 150_000 + [None]}), tmp_path / "in.parquet", row_group_size=40_000)
    (tmp_path / "out.parquet").write_text("old")
    with pytest.raises(Invalid, match=r"in.parquet', row 150001: the column 'x': a value is missing"):
        score("in.parquet", None)
    assert (tmp_path / "out.parquet").read_text() == "old" and len(list(tmp_path.iterdir())) == 2
    assert not any(thread.name.startswith("eddyflow-predict") for thread in threading.enumerate())


def test_memory_does_not_grow_with_the_file(tmp_path, doubler):
    code = (
        "import sys, eddyflow, pyarrow; eddyflow.predict(*sys.argv[1:]); "
        "print(pyarrow.default_memory_pool().max_memory())"
    )
    pq.write_table(pa.table({"x": np.random.default_rng(0).random(6_000_000)}), tmp_path / "in.parquet", 6_000_000)
    command = [sys.executable, "-c", code, doubler, tmp_path / "in.parquet", tmp_path / "out.parquet"]
    assert int(subprocess.check_output(command)) < (tmp_path / "in.parquet").stat().st_size / 4


def test_the_data_is_never_overwritten(tmp_path, score):
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    for name in ("in.csv", "link.csv"):
        with pytest.raises(Invalid, match="it is the data"):
            score("in.csv", "x\n1\n", name)
    assert (tmp_path / "in.csv").read_text() == "x\n1\n"


def test_an_output_does_not_displace_a_column(score):
    result = score("in.csv", "y,x,predicted_y\na,1,b\n", keep_inputs=True)
    assert result == {"y": ["a"], "x": ["1"], "predicted_y": ["b"], "predicted_predicted_y": [2]}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, lambda x: x.astype(">f8")])
def test_npz(tmp_path, score, echo, save, layout, monkeypatch):
    monkeypatch.setattr("eddyflow.scoring.sources.source.CHUNK_ROWS", 2)
    x = np.arange(30.0).reshape(5, 2, 3)
    save(tmp_path / "in.npz", id=np.array(list("abcdé")), x=layout(x))
    assert score("in.npz", None, model=echo(ef.float32, [None, 2, 3])) == {"id": list("abcdé"), "y": x.tolist()}


@pytest.mark.parametrize(("other", "message"), [([{}, {}], "pickled"), ([1], "differ in length"), (1, "scalar")])
def test_npz_arrays_that_are_no_columns(tmp_path, score, other, message):
    np.savez(tmp_path / "in.npz", x=[1, 2], other=other)
    with pytest.raises(Invalid, match=message):
        score("in.npz", None)


def test_tfrecord(score, parser):
    data = framed(examples.from_rows([{"x": 1.0, "age": 2.0, "id": "a"}, {"x": 3.0, "tags": [1, 2]}]))
    rest = {"id": ["a", None], "tags": [None, [1, 2]]}
    assert score("in.tfrecord", data) == {"age": [2, None], **rest, "y": [2, 6]}
    assert score("in.tfrecord.gz", gzip.compress(data), model=parser) == {**rest, "x": [1, 3], "y": [3, 41]}
    with pytest.raises(ef.errors.DataLossError, match="row 2: the record is damaged"):
        score("in.tfrecord", data[:-1])


def test_columns_become_examples(score, parser):
    assert score("in.csv", "id,age\na,7\nb,\n", model=parser) == {"id": ["a", "b"], "y": [8, 41]}
    with pytest.raises(Invalid, match="its features 'age'"):
        score("in.csv", "id,years\na,7\n", model=parser)


@pytest.mark.parametrize("name", ["in.parquet", "in.npz", "in.tfrecord", "in.csv.gz"])
def test_a_damaged_file_is_named(score, name):
    with pytest.raises(ef.errors.DataLossError, match=re.escape(name)):
        score(name, "this is something else")


def test_the_command(tmp_path, export, capsys, monkeypatch):
    model = export(lambda ops, x, k: {"y": x * k, "z": x + k}, x=(ef.float32, [None, 2]), k=(ef.float32, []))
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("a,b,y\n1,2,label\n")
    command = ["predict", str(model), "in.csv", "--save", "out.jsonl", "--output", "y", "--input", "k=3"]
    assert main(command) == 1 and "--column x=NAME" in capsys.readouterr().err
    assert main([*command, "--column", "x=a,b"]) == 0
    assert json.loads(Path("out.jsonl").read_text()) == {"y": "label", "predicted_y": [3, 6]}
    out, err = capsys.readouterr()
    assert out == "wrote 1 row to 'out.jsonl'\n" and "'predicted_y'" in err


def test_a_missing_extra_gets_the_line_to_install_it(doubler):
    code = "import sys; sys.modules['pyarrow'] = None; from eddyflow.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "predict", doubler, "in.csv", "--save", "out.csv"]
    assert "pip install 'eddyflow[predict]'" in subprocess.run(command, capture_output=True, text=True).stderr


def test_the_manual_runs(tmp_path, monkeypatch):
    text = (Path(__file__).parents[2] / "docs" / "scoring.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    commands = [line for line in re.findall(r"^eddyflow (.*)", text, re.MULTILINE) if "--ray" not in line]
    assert commands and all(main(command.split()) == 0 for command in commands)
