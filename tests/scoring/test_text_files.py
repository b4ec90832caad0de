"""CSV and JSON Lines, in and out."""

import gzip
import json

import pytest

import eddyflow as ef

pa = pytest.importorskip("pyarrow")
Invalid = ef.errors.InvalidArgumentError


@pytest.mark.parametrize(
    "text",
    [
        "id,x\n007,1.5\n008,-2\n",
        "id,x\n007,1.5\n008,-2",
        "\ufeffid,x\r\n007,1.5\r\n008,-2\r\n",
        "id,x\r007,1.5\r008,-2\r",
        "id;x\n007;1,5\n008;-2\n",
        "id;x\n007;1.5\n008;-2\n",
        "sep=;\nid;x\n007;1,5\n008;-2\n",
        "id\tx\n007\t1.5\n008\t-2\n",
        '"id","x"\n"007","1.5"\n"008","-2"\n',
        "Sales by region\n\nid,x\n007,1.5\n008,-2\n",
        "Report,\n,\nid,x\n007,1.5\n,\n\n008,-2\n,\n",
        "id,x,,\n007,1.5,,\n  \n008,-2,,\n",
        'x, "id"\n1.5, 007\n-2, "008"\n',
        "id, X \n007, 1.5\n008,-2.0E+00 \n",
    ],
)
def test_a_csv_file_is_read_however_it_was_saved(score, text):
    assert score("in.csv", text) == {"id": ["007", "008"], "y": [3, -4]}


def test_cells_pass_through_as_they_are(score):
    cells = ["00123", "123456789012345678901234", "1.10", "NA", "", " a ", "2024-01-02", "+44 20 7946", "-5", "é"]
    text = "id,x\n" + "".join(f"{cell},1\n" for cell in cells)
    assert score("in.csv", text)["id"] == cells
    assert score("in.csv", text, "out.csv") == "id,y\n" + "".join(f'"{cell}",2.0\n' for cell in cells)


def test_a_column_may_change_its_look_after_many_blocks(score):
    result = score("in.csv", "id,x\n" + "1,1\n" * 700_000 + "a7,0.25\n")
    assert len(result["y"]) == 700_001 and (result["id"][-1], result["y"][-1]) == ("a7", 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x\na,1\n\nb,oops\n", r"in.csv', row 4 .*'x': 'oops' is not a number"),
        ("Title\nid,x\na,1\nb,\n", r"row 4 .*'x': a value is missing"),
        ("Title\nid,x\n \na,1\n \n \nb,?\n \n", r"row 7 .*not a number"),
        ("id,x\na,1\nb,2,3\n", r"row 3 .*3 cells, but the header has 2"),
        ('x,id\n1,a\n2,"b\n3,c\n4,d\n', r"row 3 .*never closed"),
        ("id;x\na;1.234\n", r"row 2 .*'1.234' may have .* --decimal"),
        ('id,x\na,"1,5"\n', r"row 2 .*--decimal ,"),
        ("x,x\n1,2\n", "2 columns are called 'x'"),
        ("id,z\na,1\n", "no column for the input 'x'"),
        ("id,z\na,x\nb,1\n", "no column for the input 'x'"),
        ("", "is empty"),
        ("id,x\né,1\n".encode("cp1252"), "--encoding"),
        ("id,x\na,1\n".encode("utf-16"), "--encoding"),
        (("id,x\n" + "a,1\n" * 9000 + "é,1\n").encode("cp1252"), "--encoding"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_csv_file_is_refused_with_the_cause(score, tmp_path, text, message):
    with pytest.raises(Invalid, match=message):
        score("in.csv", text)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_the_options_settle_what_a_file_leaves_open(score):
    assert score("in.csv", "id;x\na;1,250\nb;1.000,5\n", decimal=",")["y"] == [2.5, 2001]
    assert score("in.csv", "id,x\né,1\n".encode("utf-16"), encoding="utf-16") == {"id": ["é"], "y": [2]}
    assert score("in.csv.gz", gzip.compress(b"x\n4\n")) == {"y": [8]}
    assert score("in.txt", "x\n4\n", format="csv") == {"y": [8]}


def test_text_written_to_csv_is_no_formula(score, echo):
    cells = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|' /C calc'!A0", 'say "hi",\nthen', "@name", "-1e+5"]
    text, model = "".join(json.dumps({"x": cell}) + "\n" for cell in cells), echo(ef.string, [None])
    score("in.jsonl", text, "out.csv", model)
    assert score("out.csv", None, model=model, columns={"x": "y"})["y"] == [f"'{c}" for c in cells[:4]] + cells[4:]
    assert score("in.jsonl", text, "out.csv", model, keep_formulas=True).startswith('y\n"=1+1"\n')


def test_lists_go_through_csv(score, echo):
    model = echo(ef.float32, [None, 2])
    assert score("in.csv", 'x\n"[0.1, 2]"\n', "out.csv", model) == 'y\n"[0.1, 2.0]"\n'
    assert score("in.csv", "a,id,b\n1,k,2\n", model=model, columns={"x": ["b", "a"]}) == {"id": ["k"], "y": [[2, 1]]}


def test_long_integers_reach_the_model_exactly(score, echo):
    model = echo(ef.int64, [None])
    assert score("in.csv", "x\n9007199254740993\n3.0\n+4\n", model=model)["y"] == [2**53 + 1, 3, 4]
    with pytest.raises(Invalid, match=r"row 2 .*'3.5'"):
        score("in.csv", "x\n3.5\n", model=model)


def test_files_with_no_rows(score):
    assert score("in.csv", "id,x", "out.csv") == "id,y\n"
    assert score("in.csv", "id,x\n") == {"id": [], "y": []}
    assert score("in.jsonl", "") == score("in.tfrecord", "") == {"y": []}
    assert score("in.jsonl", "\n", "out.jsonl") == ""


def test_repeated_and_blank_names_lose_no_column(score):
    assert score("in.csv", "x,,\n1,,\n2,a,\n") == {"": ["", "a"], "y": [2, 4]}
    assert score("in.csv", "a,a,x\n1,2,3\n") == {"a": ["1"], "a_2": ["2"], "y": [6]}
    assert score("in.csv", "a,a,x\n1,2,3\n", "out.csv") == 'a,a,y\n"1","2",6.0\n'


@pytest.mark.parametrize("padding", [0, 5_000_000], ids=["one block", "two blocks"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2024-01-02", "2024-01-02T03:04:05Z"),
        ("2024-01-02", "soon"),
        (None, "007"),
        (1, "a"),
        (True, 1.5),
        (1, 2**64 + 1),
        (2**53 + 1, 0.5),
        ([], [[1, None], None]),
        ({"a": [2**53 + 1]}, {"a": [0.5]}),
        ({"a": "2024-01-02"}, {"a": 'é"\n'}),
        ({}, {}),
        ([1, "a"], None),
    ],
    ids=str,
)
def test_json_values_pass_through_exactly(score, first, second, padding):
    text = f"{json.dumps({'v': first, 'x': 1})}{' ' * padding}\n{json.dumps({'x': 0.05, 'v': second})}\n"
    lines = score("in.jsonl", text, "out.jsonl").splitlines()
    assert lines == [json.dumps({"v": v, "y": y}, ensure_ascii=False) for v, y in [(first, 2.0), (second, 0.1)]]
    assert len(score("in.jsonl", text)["v"]) == 2


def test_a_key_may_first_appear_late(score):
    text = '\ufeff{"x": 1}' + " " * 5_000_000 + '\r\n\r\n{"x": "2", "late": 7}'
    assert score("in.jsonl", text) == {"late": [None, 7], "y": [2, 4]}


@pytest.mark.parametrize("line", ['{"x": 1', "[1]", "null", '{"x": null}', "{}", '{"x": "a"}', '{"x": 1, "x": 2}'])
def test_a_bad_line_is_named(score, line):
    with pytest.raises(Invalid, match=r"in.jsonl', row 3 "):
        score("in.jsonl", f'{{"x": 1}}\n\n{line}\n{{"x": 1}}\n')
