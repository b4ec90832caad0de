"""Versions come and go while a server runs."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import eddyflow as ef
from eddyflow.formats import schema


@pytest.fixture
def add(export, tmp_path):
    """Write a version of y = x + its number."""

    def add(number, folder="m"):
        export(path := tmp_path / folder / str(number), lambda ops, x: x + ops.variable(np.float32(number)))
        return path

    return add


def answering(client, model="m"):
    status, body = client.post(f"{model}:predict", {"instances": [0]})
    assert status == 200, body
    return body["predictions"][0]


def test_swaps_and_a_rollback_fail_no_request(start, add, until):
    client, done = start(add(9).parent).client, threading.Event()

    def keep_asking():
        found = set()
        while not done.is_set():
            found.add(answering(client))
        return found

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            newer = add(10)
            until(lambda: client.states() == {10: "AVAILABLE", 9: "END"})
            assert answering(client) == 10 and client.post("m/versions/9:predict", {"instances": [0]})[0] == 404
            newer.rename(newer.with_name("withdrawn"))
            until(lambda: client.states() == {10: "END", 9: "AVAILABLE"})
            assert answering(client) == 9
        finally:
            done.set()
    assert set().union(*(each.result() for each in askers)) == {9, 10}


def test_a_request_under_way_finishes_on_its_version(start, add, until, gate):
    client, gate.armed = start(add(1).parent, warm_up=False).client, True
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(answering, client)
        until(lambda: gate.runs)
        add(2)
        until(lambda: client.states() == {2: "AVAILABLE", 1: "UNLOADING"})
        gate.set()
        assert answer.result() == 1
    until(lambda: client.states()[1] == "END")


def cut_graph(path):
    (path / "saved_model.pb").write_bytes((path / "saved_model.pb").read_bytes()[:50])


def use_unknown_op(path):
    model = schema.SavedModel.FromString((path / "saved_model.pb").read_bytes())
    next(node for node in model.meta_graphs[0].graph_def.node if node.op.startswith("Add")).op = "NoSuchOp"
    (path / "saved_model.pb").write_bytes(model.SerializeToString())


@pytest.mark.parametrize(
    "damage",
    [
        cut_graph,
        use_unknown_op,
        lambda path: shutil.rmtree(path / "variables"),
        lambda p: (p / "saved_model.pb").unlink(),
    ],
)
def test_a_broken_version_leaves_the_old_one_until_it_is_whole(start, add, until, damage):
    client = start(base := add(1).parent).client
    damage(broken := add(2, "broken"))
    broken.rename(base / "2")
    until(lambda: client.states() == {2: "END", 1: "AVAILABLE"})
    status = client.get("m/versions/2")[1]["model_version_status"][0]["status"]
    assert status["error_code"] != "OK" and status["error_message"] and answering(client) == 1
    shutil.copytree(add(2, "whole"), base / "2", dirs_exist_ok=True)
    until(lambda: answering(client) == 2)


def test_the_last_version_outlives_its_folder(start, add, until, caplog):
    client = start(base := add(1).parent).client
    base.rename(base.with_name("away"))
    until(lambda: "cannot read" in caplog.text)
    assert answering(client) == 1
    add(2)
    until(lambda: answering(client) == 2)


def test_several_versions(start, add):
    client = start([add(1), add(2), add(3)][0].parent, keep=2).client
    assert client.states() == {3: "AVAILABLE", 2: "AVAILABLE"}
    assert (answering(client), answering(client, "m/versions/2")) == (3, 2)


def test_one_model_is_version_1(start, add, tmp_path):
    assert start(add(5)).client.states() == {1: "AVAILABLE"}
    ops = ef.Ops(graph := ef.Graph())
    ops.with_name("y").math.neg(ops.placeholder(ef.float32, shape=[None], name="x"))
    graph.save(tmp_path / "frozen.pb")
    client = start(tmp_path / "frozen.pb").client
    assert client.post("m:predict", {"instances": [2]})[1] == {"predictions": [-2]}
    assert "x" in client.get("m/metadata")[1]["metadata"]["signature_def"]["signature_def"]["serving_default"]["inputs"]


def test_warming_up_leaves_no_trace_in_the_state(start, export, tmp_path, until):
    def count(ops, x):
        total = ops.variable(np.float32(0))
        step = ops.assign_add_variable_op(total.handle, ops.constant(1.0))
        return x + ops.with_control_dependencies([step]).read_variable_op(total.handle, ef.float32)

    export(tmp_path / "1", count)
    client = start(tmp_path).client
    assert [answering(client) for _ in range(6)] == [1, 2, 3, 4, 5, 6]
    export(tmp_path / "2", count)
    until(lambda: client.states()[1] == "END")
    assert answering(client) == 1


def test_a_new_version_is_warmed_with_the_shapes_of_real_requests(start, add, until, gate):
    client = start(add(1).parent).client
    client.post("m:predict", {"instances": [[1, 2, 3]]})
    gate.armed = True
    gate.set()
    add(2)
    until(lambda: client.states()[1] == "END")
    assert [(1, 3)] in gate.runs


def test_a_new_version_may_have_other_inputs(start, add, until):
    client = start(base := add(1).parent).client
    answering(client)
    z = ef.Ops(graph := ef.Graph()).placeholder(ef.int32, shape=[None])
    ef.Session(graph).export(base / "2", {"serving_default": ef.Signature({"z": z}, {"y": z + 2})})
    until(lambda: answering(client) == 2)


def test_nothing_to_serve_is_an_error(start, add, tmp_path):
    with pytest.raises(ef.errors.NotFoundError, match="nowhere"):
        start(tmp_path / "nowhere")
    with pytest.raises(ef.errors.NotFoundError):
        start(tmp_path)
    cut_graph(path := add(1))
    with pytest.raises(ef.errors.DataLossError, match=r"saved_model\.pb"):
        start(path.parent)


def test_a_model_config_file(serving, tmp_path):
    (tmp_path / "models.config").write_text("""model_config_list {
        config { name: "a" base_path: "/a" model_platform: "tensorflow" }
        config { name: "b" base_path: "/b" model_version_policy { all {} } version_labels { key: "new" value: 2 } }
        config { name: "c" base_path: "/c" model_version_policy { specific { versions: 1 versions: 3 } } }
        config { name: "d" base_path: "/d" model_version_policy { latest { num_versions: 2 } } }
    }""")
    assert serving.read_model_config(tmp_path / "models.config") == [
        serving.Source("a", "/a"),
        serving.Source("b", "/b", None, labels={"new": 2}),
        serving.Source("c", "/c", None, {1, 3}),
        serving.Source("d", "/d", 2),
    ]
