"""The command, and the tools behind it."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import add, const, placeholder

import eddyflow as ef
from eddyflow.cli import main
from eddyflow.tools import boxes, draw, profile

HOSTILE = "</script><img src=x onerror=alert(1)>\x1b[2J"


@pytest.fixture
def folder(tmp_path):
    """y = x @ w, doubled three times in a loop. The shape of x is not stated."""
    graph = ef.Graph()
    ops = ef.Ops(graph)
    product = ops.placeholder(ef.float32, name="x") @ ops.variable(np.ones((3, 2), np.float32), name="w")
    _, doubled = ops.while_loop(lambda ops, i, y: i < 3, lambda ops, i, y: (i + 1, y * 2.0), [0, product])
    add(graph, "Identity", doubled.name, name="y")
    add(graph, "Placeholder", name=HOSTILE, dtype=ef.int32)
    graph.save(tmp_path / "my model" / "model.meta")
    ef.Session(graph).save(tmp_path / "my model" / "model")
    return tmp_path / "my model"


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


def test_run_reads_literals_files_and_fills(folder, command):
    np.save(folder / "x.npy", np.ones((1, 3), ">f8"))
    for value in ("[[1, 1, 1]]", "((1., 1, 1),)", folder / "x.npy", "ones:1x3"):
        assert command("run", folder, "--input", f"x={value}", "--output", "y") == "y: float32 [1, 2]\n[[24., 24.]]\n"
    command("run", folder, "--input", "x:0=ones:1x3", "--output", "y:0", "--save", folder / "out.npz")
    assert np.load(folder / "out.npz")["y:0"].tolist() == [[24, 24]]


def test_run_takes_and_saves_strings(tmp_path, command):
    graph = ef.Graph()
    add(graph, "Add", placeholder(graph, ef.string, "x", (None,)), const(graph, b"!"), name="y")
    graph.save(tmp_path / "graph.pb")
    (tmp_path / "bytes").write_bytes(b"\xff")
    for text, expected in (
        ("a=b", [b"a=b!"]),
        ('["é", "1"]', ["é!".encode(), b"1!"]),
        (f"@{tmp_path}/bytes", [b"\xff!"]),
    ):
        command("run", tmp_path, "--input", f"x={text}", "--save", tmp_path / "out.npz")
        assert np.load(tmp_path / "out.npz")["y"].tolist() == expected


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs a value for 'x'"),
        (["--input", "x"], "NAME=VALUE"),
        (["--input", "x=[1,"], "cannot read '[1,'"),
        (["--input", "x=absent.npy"], "NotFoundError: cannot read 'absent.npy'"),
        (["--input", "xx=1"], "did you mean 'x'"),
        (["--input", "x=ones:1x4"], "[1, 4] and [3, 2]"),
        (["--signature", "other"], "no signature 'other'"),
    ],
)
def test_mistakes_get_a_message(folder, command, words, message):
    assert message in command("run", folder, "--output", "y", *words, status=1)


def test_the_module_exits_without_a_traceback(tmp_path):
    result = subprocess.run([sys.executable, "-m", "eddyflow", "run", tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("NotFoundError: ")


def test_inspect_ends_with_a_command_that_runs(folder, command):
    text = command("inspect", folder)
    assert "\x1b" not in text
    assert "float32 [1, 2]" in command(*shlex.split(text.splitlines()[-1])[1:])
    report = json.loads(command("inspect", folder, "--json"))
    assert report["variables"] == [{"name": "w", "dtype": "float32", "shape": [3, 2], "initialized": True}]
    assert [loop["depth"] for loop in report["loops"]] == [0]
    assert report["run"]["interpreted_ops"] == []


def test_inspect_reads_a_bare_checkpoint_and_a_model_that_cannot_be_set_up(folder, command):
    (folder / "model.data-00000-of-00001").unlink()
    assert "is missing" in command("inspect", folder)
    (folder / "model.meta").unlink()
    for path in (folder, folder / "model", folder / "model.index"):
        assert re.search(r"w +float32 +\[3, 2\]", command("inspect", path))


def test_freeze(folder, command):
    command("freeze", folder, "--output", "y", "--save", folder / "frozen.pb")
    model = ef.load(folder / "frozen.pb")
    assert not model.variables
    assert model([[1, 1, 1]])["y"].tolist() == [[24, 24]]


def test_profile_counts_iterations_and_writes_a_trace(folder, command):
    result = profile(ef.load(folder, outputs="y"), {"x": np.ones((1, 3))})
    assert [loop.count for loop in result.loops.values()] == [3]
    assert (result.ops["Mul"].count, result.nodes["y"].count) == (3, 1)
    assert "interpreter" in command("profile", folder, "--output", "y", "--save", folder / "trace.json")
    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    assert sum(event.get("cat") == "Mul" for event in events) == 3


def chain(length):
    graph = ef.Graph()
    name = placeholder(graph, ef.float32, HOSTILE)
    for _ in range(length):
        name = add(graph, "Neg", name)
    return graph


def test_no_box_of_a_large_graph_is_crowded():
    nodes = chain(20_000).nodes
    found = [boxes.arrange(nodes, {name: number for number, name in enumerate(nodes)})]
    for box in found:
        found += [item for item in box.items if isinstance(item, boxes.Box)]
    assert max(len(box.items) for box in found) <= boxes.MOST_ITEMS
    assert (found[0].size, sum(len(box.edges) for box in found)) == (20_001, 20_000)


def test_notebook_display_escapes_names(folder):
    model = ef.load(folder)
    assert all("<img" not in each._repr_html_() for each in (model, model.graph))


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")
def test_the_page_folds_searches_and_keeps_names_as_text(folder, command):
    playwright = pytest.importorskip("playwright.sync_api")
    command("draw", folder, "--save", folder / "small.html")
    draw(chain(20_000), folder / "large.html")
    with playwright.sync_playwright() as driver:
        page, problems = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        for name, query in (("large", "Neg_15000"), ("small", "onerror"), ("small", "Less")):
            page.goto((folder / f"{name}.html").as_uri())
            folded = page.locator(".item").count()
            page.fill("#search", query)
            page.press("#search", "Enter")
            assert query in page.inner_text("#details")
            assert (page.locator(".selected").count(), page.locator("img").count()) == (1, 0)
        assert page.locator(".item").count() > folded
        page.locator(".frame.open > rect").dispatch_event("click")
        assert page.locator(".frame.open").count() == 0
        assert problems == []


def test_examples_are_given_as_json_with_the_types_that_the_graph_parses(tmp_path, command):
    graph = ef.Graph()
    none, records = const(graph, np.array([], object)), placeholder(graph, ef.string, "records", (None,))
    options = {
        "num_sparse": 0,
        "sparse_types": [],
        "dense_shapes": [(2,)],
        "ragged_value_types": [],
        "ragged_split_types": [],
    }
    required = [const(graph, np.zeros(0, np.float32))]
    add(graph, "ParseExampleV2", records, none, none, const(graph, [b"size"]), none, required, name="y", **options)
    graph.save(tmp_path / "graph.pb")
    assert "[[1., 2.],\n [3., 4.]]" in command(
        "run", tmp_path, "--input", 'records=[{"size": [1, 2]}, {"size": [3, 4]}]'
    )
    assert """'records={"size": [0.5, 0.5]}'""" in command("inspect", tmp_path)
