"""Sessions and models as their owners use them."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support import MODES, add, const, placeholder

import eddyflow as ef
from eddyflow.formats.checkpoint import write_checkpoint


@pytest.fixture
def folder(tmp_path):
    """total += w * x, as a .meta file and a checkpoint that lacks `slot`."""
    graph = ef.Graph()
    x = placeholder(graph, ef.float32, "x", (2,))
    w, total, slot = (add(graph, "VariableV2", name=n, dtype=ef.float32, shape=(2,)) for n in ("w", "total", "slot"))
    add(graph, "Identity", add(graph, "AssignAdd", total, add(graph, "Mul", w, x)), name="y")
    first_w = add(graph, "Assign", w, const(graph, [9.0, 9.0]), name="w/Assign")
    add(graph, "Assign", slot, const(graph, [7.0, 7.0]), name="slot/Assign", controls=[first_w])
    add(graph, "NoOp", name="step", controls=["y"])
    add(graph, "VarHandleOp", name="handle", dtype=ef.float32, shape=())
    graph.save(tmp_path / "model.meta")
    write_checkpoint(tmp_path / "model", {"w": np.float32([1, 2]), "total": np.float32([0, 0])})
    return tmp_path


@pytest.fixture(params=MODES)
def model(folder, request):
    return ef.load(folder, outputs={"y": "y:0"}, mode=request.param)


def step(model):
    return model(x=[1, 1])["y"].tolist()


def test_copies_have_their_own_state_and_share_weights(model):
    step(model)
    twin = model.copy()
    assert [step(twin), step(twin), step(model), step(copy.deepcopy(twin))] == [[2, 4], [3, 6], [2, 4], [4, 8]]
    assert twin.session.store.variables["w"].array is model.session.store.variables["w"].array


def test_reset_goes_back_to_a_snapshot_or_to_the_files(model):
    step(model)
    snapshot = model.snapshot()
    for _ in range(2):
        assert step(model) == [2, 4]
        model.reset(snapshot)
    model.reset()
    assert step(model) == [1, 2]


def test_variables_are_read_and_assigned_by_name(model):
    assert list(model.variables) == ["w", "total", "slot", "handle"]
    step(model)
    model.variables["w:0"] = value = np.float32([10, 20])
    value[0] = model.variables["w"][1] = -1
    assert step(model) == [11, 22]
    with pytest.raises(ef.errors.InvalidArgumentError, match=r"'total' has shape \[2\]"):
        model.variables.update({"w": [0, 0], "total": [0]})
    assert model.variables["w"].tolist() == [10, 20]
    with pytest.raises(ef.errors.NotFoundError, match="did you mean 'total'"):
        model.variables["totl"]


def test_initialize_fills_only_what_is_lacking(model):
    assert model.session.initialize() == ["slot"]
    assert model.variables.uninitialized() == ["handle"]
    assert [model.variables[name].tolist() for name in ("w", "slot")] == [[1, 2], [7, 7]]


def test_a_pickle_holds_the_path_and_what_changed(model, folder):
    step(model)
    assert list(model.__reduce__()[1][2]) == ["total"]
    data = pickle.dumps(model)
    assert step(pickle.loads(data)) == [2, 4]
    model.graph.add(ef.graph.Node("extra", "NoOp"))
    model.graph.save(folder / "model.meta")
    with pytest.raises(ef.errors.FailedPreconditionError, match="not the graph"):
        pickle.loads(data)


def test_results_have_the_shape_of_the_fetches(model):
    result = model.session.run({"a": ("w", ["step", "x:0"]), "b": None}, {"x": [1, 1]})
    assert result["a"][0].tolist() == [1, 2]
    assert [result["a"][1][0], result["b"]] == [None, None]
    assert model.session.run("step", {"x": [1, 1]}) is None
    assert model.session.run([], {"x": [1, 1]}, targets="y:0") == []
    assert [model.session.run("total").tolist() for _ in range(2)] == [[3, 6]] * 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model(), r"needs a value for 'x' \(float32 \[2\]\)"),
        (lambda model: model(xx=1), "no input 'xx'; did you mean 'x'"),
        (lambda model: model(1, 2), "by keyword"),
        (lambda model: model(x=[1]), r"takes shape \[2\]"),
        (lambda model: model.signature().run({"x": [1, 1]}, ["z"]), "no output 'z'"),
        (lambda model: model.signature("other"), "choose one of 'serving_default'"),
        (lambda model: model.session.run("handle"), "session.variables"),
        (lambda model: model.session.run(3), "expected a name"),
    ],
)
def test_mistakes_are_explained(model, call, message):
    with pytest.raises(ef.errors.Error, match=message):
        call(model)


def test_a_closed_model_refuses_calls(model):
    with model:
        step(model)
        model.session.run("w")
    for call in (lambda: step(model), lambda: model.session.run("w"), lambda: model.variables):
        with pytest.raises(ef.errors.FailedPreconditionError, match="closed"):
            call()


def test_explain_runs_nothing(folder):
    model = ef.load(folder, outputs="y")
    assert model.explain(x=[1, 1]).interpreted_ops == []
    assert model.variables["total"].tolist() == [0, 0]


def test_loading_imports_no_op_definitions(folder):
    script = "import sys, eddyflow as ef; ef.load(sys.argv[1]).signatures; print('eddyflow.ops' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True) == "False\n"


@pytest.mark.parametrize("mode", MODES)
def test_a_frozen_graph_may_assign_to_constants_in_a_branch_that_is_not_taken(mode):
    graph = ef.Graph()
    mean = add(graph, "RefSwitch", const(graph, 3.0), placeholder(graph, ef.bool, "training"))
    add(graph, "Merge", [mean, add(graph, "AssignSub", f"{mean}:1", const(graph, 1.0))], name="y")
    assert ef.Session(graph, mode=mode).run("y", {"training": False}) == 3
