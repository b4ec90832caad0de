"""SavedModels and frozen graphs, read back by Eddyflow and by TensorFlow."""

import numpy as np
import pytest

import eddyflow as ef
from eddyflow.errors import AlreadyExistsError, FailedPreconditionError, ResourceExhaustedError
from eddyflow.export import saved_model
from eddyflow.formats import schema
from eddyflow.graph import VARIABLE_OPS

WORDS = np.array([b"b", b"a", b"z"], object)


def recurrent():
    """A session whose variables and tables have changed since they were set up, and a signature that uses them all."""
    ops = ef.Ops(graph := ef.Graph())
    words = ops.placeholder(ef.string, shape=[None], name="words")
    vocabulary, extra = ops.hash_table(ef.string, ef.int64), ops.mutable_hash_table(ef.string, ef.int64)
    ops.with_init_scope().lookup_table_import(vocabulary, ["a", "b"], np.int64([1, 2]))
    ids = ops.lookup_table_find(vocabulary, words, np.int64(0)) + ops.lookup_table_find(extra, words, np.int64(0))
    embedding, w = ops.variable(np.eye(4, 2, dtype=np.float32), name="embedding"), ops.variable(np.float32(1), name="w")
    bias = ops.ref_variable([], ef.float32, name="bias")

    def step(ops, i, state):
        row = ops.resource_gather(embedding, ids[i], ef.float32)
        return i + 1, ops.cond(i > 0, lambda ops: state * w + row, lambda ops: row + bias)

    _, y = ops.while_loop(lambda ops, i, state: i < ops.size(ids), step, [0, np.zeros(2, np.float32)])
    session = ef.Session(graph, mode="interpret")
    changes = [w.assign(2.0), embedding.assign_add(np.ones((4, 2))), ops.assign(bias, 0.5)]
    session.run(targets=[*changes, ops.lookup_table_insert(extra, ["z"], np.int64([3]))])
    return session, ef.Signature(inputs={"words": words}, outputs={"y": y})


EXPECTED = [9, 11]


def batch_norm():
    """A mean that training updates through a RefSwitch, and inference reads."""
    ops = ef.Ops(graph := ef.Graph())
    x, training = ops.placeholder(ef.float32, name="x"), ops.placeholder(ef.bool, name="training")
    mean = ops.ref_variable([], ef.float32, name="mean")
    means, xs = ops.ref_switch(mean, training), ops.switch_cond(x, training)
    update = ops.assign_sub(means.output_true, xs.output_true)
    ops.merge(
        [xs.output_false - means.output_false, ops.with_control_dependencies([update]).identity(xs.output_true)],
        name="y",
    )
    session = ef.Session(graph, mode="interpret")
    session.run(ops.assign(mean, 2.0))
    return session


def test_an_export_holds_the_present_state(tmp_path):
    session, signature = recurrent()
    assert session.run(signature.outputs["y"], {"words": WORDS}).tolist() == EXPECTED
    session.export(tmp_path / "first", {"serving_default": signature})
    model = ef.load(tmp_path / "first")
    model.session.export(tmp_path / "second", model.signatures)
    for each in (model, ef.load(tmp_path / "second")):
        assert each(words=WORDS)["y"].tolist() == EXPECTED
        assert each.signatures["serving_default"].outputs["y"].shape == (2,)
    assert "embedding/Const" in session.graph and "embedding/Const" not in model.graph
    assert "embedding/AssignAddVariableOp" in model.graph


def test_an_export_replaces_only_a_saved_model_and_only_whole(tmp_path, monkeypatch):
    ops = ef.Ops(ef.Graph())
    w, session = ops.variable(1.0), ef.Session(ops.scope.graph, mode="interpret")
    signatures = {"serving_default": ef.Signature({}, {"w": w})}
    session.export(tmp_path / "model", signatures)
    (tmp_path / "model" / "notes.txt").write_text("mine")
    session.run(targets=w.assign(2.0))

    def full_disk(*arguments):
        raise ResourceExhaustedError("no space")

    with monkeypatch.context() as patch, pytest.raises(ResourceExhaustedError):
        patch.setattr(saved_model, "write_graph_file", full_disk)
        session.export(tmp_path / "model", signatures)
    assert ef.load(tmp_path / "model")()["w"] == 1
    session.export(tmp_path / "model", signatures)
    assert ef.load(tmp_path / "model")()["w"] == 2 and (tmp_path / "model" / "notes.txt").read_text() == "mine"
    assert [each.name for each in tmp_path.iterdir()] == ["model"]
    with pytest.raises(AlreadyExistsError):
        session.export(tmp_path, signatures)


def test_assets_move_with_an_export(tmp_path):
    ops = ef.Ops(ef.Graph())
    table, path = ops.hash_table(ef.string, ef.int64), ops.with_device("/job:gone").constant("/stale/words.txt")
    set_up = ops.initialize_table_from_text_file(table, path, -2, -1)
    ids = ops.lookup_table_find(table, WORDS, np.int64(-1))
    model = schema.SavedModel(
        meta_graphs=[{"graph_def": ops.scope.graph.to_proto(), "meta_info_def": {"tags": ["serve"]}}]
    )
    model.meta_graphs[0].asset_file_def.add(tensor_info={"name": path.name}, filename="words.txt")
    model.meta_graphs[0].collection_def["legacy_init_op"].node_list.value.append(set_up.name)
    (tmp_path / "old" / "assets").mkdir(parents=True)
    (tmp_path / "old" / "assets" / "words.txt").write_text("a\nb\n")
    (tmp_path / "old" / "saved_model.pb").write_bytes(model.SerializeToString())
    ef.load(tmp_path / "old").session.export(tmp_path / "new", {"serving_default": ef.Signature({}, {"ids": ids.name})})
    (tmp_path / "old" / "assets" / "words.txt").unlink()
    assert ef.load(tmp_path / "new")()["ids"].tolist() == [1, 0, -1]
    assert not any(node.device for node in ef.Graph.load(tmp_path / "new"))


def test_uninitialised_variables_and_training_are_refused(tmp_path):
    session = ef.Session(batch_norm().graph)
    with pytest.raises(FailedPreconditionError, match="'mean' is uninitialised"):
        ef.freeze(session, "y")
    with pytest.raises(FailedPreconditionError, match="'mean' is uninitialised"):
        session.export(tmp_path / "model", {"serving_default": ef.Signature({"x": "x"}, {"y": "y"})})
    ops = ef.Ops(ef.Graph())
    step = ops.build("ResourceApplyGradientDescent", ops.variable([1.0]).handle, 0.5, [1.0])
    with pytest.raises(FailedPreconditionError, match="ResourceApplyGradientDescent"):
        ef.freeze(ef.Session(ops.scope.graph), step)


def test_freezing_reaches_into_functions(tmp_path):
    session, signature = recurrent()
    ef.freeze(session, signature.outputs).save(tmp_path / "frozen.pb")
    frozen = ef.Graph.load(tmp_path / "frozen.pb")
    assert not any(node.op in VARIABLE_OPS for node in frozen)
    assert ef.Session(frozen).run(signature.outputs["y"], {"words": WORDS}).tolist() == EXPECTED


def test_freezing_reaches_into_frames():
    ops = ef.Ops(ef.Graph())
    steps = ops.enter(ops.variable([1, 5]).handle, "loop", is_constant=True)
    merge = ops.merge([entered := ops.enter(0, "loop"), entered])
    switch = ops.switch_cond(merge.output, ops.loop_cond(merge.output < 2))
    i = ops.identity(switch.output_true)
    ops.close_loop(merge, ops.next_iteration(i + ops.resource_gather(steps, i, ef.int32)))
    result = ops.exit(switch.output_false)
    assert ef.Session(ef.freeze(ef.Session(ops.scope.graph), result)).run(result) == 6


def test_freezing_keeps_a_table_that_a_function_opens_by_name():
    ops = ef.Ops(ef.Graph())

    def table(ops):
        return ops.hash_table(ef.string, ef.int32, shared_name="words")

    ops.with_init_scope().lookup_table_import(table(ops), ["a"], [7])
    found = ops.cond(True, lambda ops: ops.lookup_table_find(table(ops), "a", 0), lambda ops: 0)
    assert ef.Session(ef.freeze(ef.Session(ops.scope.graph), found)).run(found) == 7


def test_a_frozen_assignment_is_seen_by_its_run_only():
    ops = ef.Ops(ef.Graph())
    count = ops.variable(1)
    after = ops.with_control_dependencies([ops.group([count.assign_add(1)])]).identity(count)
    with pytest.warns(UserWarning, match="store nothing"):
        session = ef.Session(ef.freeze(ef.Session(ops.scope.graph), after))
    assert [session.run(after), session.run(after)] == [2, 2]


def test_tensorflow_runs_frozen_graphs():
    tf = pytest.importorskip("tensorflow").compat.v1
    session, signature = recurrent()
    with pytest.warns(UserWarning):
        normalizing = ef.freeze(batch_norm(), "y")
    cases = [
        (ef.freeze(session, signature.outputs), signature.outputs["y"].name, {"words:0": WORDS}, EXPECTED),
        (normalizing, "y:0", {"x:0": 5, "training:0": False}, 3),
        (normalizing, "y:0", {"x:0": 5, "training:0": True}, 5),
    ]
    for graph, fetch, feeds, expected in cases:
        with tf.Session(graph=tf.Graph()) as theirs:
            tf.import_graph_def(tf.GraphDef.FromString(graph.to_proto().SerializeToString()), name="")
            theirs.run(["eddyflow/initialize"] * bool(graph.initializers))
            assert theirs.run(fetch, feeds).tolist() == ef.Session(graph).run(fetch, feeds).tolist() == expected


def test_tensorflow_runs_exported_functions(tmp_path):
    tf = pytest.importorskip("tensorflow")
    scale = ef.Ops().variable(2.0, trainable=False)

    @ef.function(inputs=[ef.TensorType(ef.float32, [None, 2]), ef.TensorType(ef.int32, [])])
    def sums(ops, x, k):
        rows = ops.scan(lambda ops, total, row: total * scale + row, x, np.zeros(2, np.float32))
        return {"y": ops.case(k, [lambda ops: rows, lambda ops: ops.map_fn(lambda ops, row: row[::-1], rows)])}

    sums.export(tmp_path / "model")
    x = np.float32([[1, 2], [3, 4]])
    loaded = tf.saved_model.load(str(tmp_path / "model"))
    theirs = loaded.signatures["serving_default"](x=tf.constant(x), k=tf.constant(1))
    assert theirs["y"].numpy().tolist() == sums(x, 1)["y"].tolist() == [[2, 1], [8, 5]]


def test_tensorflow_loads_an_export(tmp_path):
    tf = pytest.importorskip("tensorflow")
    session, signature = recurrent()
    session.export(tmp_path / "model", {"serving_default": signature})
    loaded = tf.saved_model.load(str(tmp_path / "model"))
    assert loaded.signatures["serving_default"](words=tf.constant(WORDS))["y"].numpy().tolist() == EXPECTED
    with tf.compat.v1.Session(graph=tf.Graph()) as theirs:
        tf.compat.v1.saved_model.load(theirs, ["serve"], str(tmp_path / "model"))
        assert theirs.run(signature.outputs["y"].name, {"words:0": WORDS}).tolist() == EXPECTED
    assert tf.train.load_checkpoint(str(tmp_path / "model/variables/variables")).get_tensor("w") == 2


def test_a_tensorflow_2_model_is_exported_again_and_frozen(tmp_path):
    tf = pytest.importorskip("tensorflow")
    module = tf.Module()
    module.a, module.b = tf.Variable(2.0, name="same"), tf.Variable(3.0, name="same")

    @tf.function(autograph=False)
    def inner(x):
        return tf.while_loop(lambda x: x < 20, lambda x: [x * module.a + module.b], [x])[0]

    module.f = tf.function(lambda x: {"y": inner(x)}, input_signature=[tf.TensorSpec([], tf.float32)])
    tf.saved_model.save(module, str(tmp_path / "theirs"), module.f)
    model = ef.load(tmp_path / "theirs")
    model.session.export(tmp_path / "ours", model.signatures)
    again = tf.saved_model.load(str(tmp_path / "ours"))
    assert again.signatures["serving_default"](x=tf.constant(1.0))["y"] == ef.load(tmp_path / "ours")(x=1.0)["y"] == 29
    spec = model.signatures["serving_default"]
    frozen = ef.freeze(model.session, spec.outputs)
    with tf.compat.v1.Session(graph=tf.Graph()) as theirs:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(frozen.to_proto().SerializeToString()), name="")
        assert theirs.run(spec.outputs["y"].name, {spec.inputs["x"].name: 1.0}) == 29


def loop_over_refs():
    """Counts to 3 in a ref variable, through a frame and a RefSwitch, and then returns the ref of one more addition."""
    ops = ef.Ops(graph := ef.Graph())
    count = ops.ref_variable([], ef.int32, name="count")
    merge = ops.merge([entered := ops.enter(0, "loop"), entered])
    running = ops.loop_cond(merge.output < 3)
    switch = ops.switch_cond(merge.output, running)
    inside = ops.ref_switch(ops.ref_enter(count, "loop", is_constant=True), running).output_true
    ops.close_loop(merge, ops.next_iteration(ops.identity(ops.assign_add(inside, switch.output_true * 0 + 1))))
    last = ops.assign_add(count, ops.exit(switch.output_false) * 10)
    session = ef.Session(graph)
    session.run(ops.assign(count, 0))
    return session, ef.Signature({}, {"count": last})


def test_refs_in_loops_are_exported_as_resources(tmp_path):
    session, signature = loop_over_refs()
    session.export(tmp_path / "model", {"serving_default": signature})
    model = ef.load(tmp_path / "model")
    assert not any(node.op.startswith("Ref") for node in model.graph)
    answers = [session.run(signature.outputs)["count"] for _ in range(2)]
    assert [model()["count"] for _ in range(2)] == answers == [33, 374]
    loaded = pytest.importorskip("tensorflow").saved_model.load(str(tmp_path / "model"))
    assert [loaded.signatures["serving_default"]()["count"] for _ in range(2)] == answers


def test_tensorflow_loads_a_signature_that_returns_a_ref(tmp_path):
    tf = pytest.importorskip("tensorflow")
    batch_norm().export(tmp_path / "model", {"serving_default": ef.Signature({}, {"mean": "mean"})})
    loaded = tf.saved_model.load(str(tmp_path / "model"))
    assert loaded.signatures["serving_default"]()["mean"] == 2


@pytest.mark.parametrize("prefix", ["", "Resource"])
@pytest.mark.parametrize(
    ("op", "arguments"),
    [
        ("ScatterUpdate", ([2, 0], [[7, 8], [9, 10]])),
        ("ScatterAdd", ([[1], [1]], 5)),
        ("ScatterSub", (1, [5, 6])),
        ("ScatterNdMax", ([[0, 1]], [9])),
        ("StridedSliceAssign", ([1], [2], [1], [[7, 8]])),
    ],
)
def test_a_frozen_scatter_gives_the_new_value(prefix, op, arguments):
    ops, start = ef.Ops(graph := ef.Graph()), np.int32([[1, 2], [3, 4], [5, 6]])
    variable = ops.variable(start) if prefix else ops.ref_variable([3, 2], ef.int32)
    if not prefix:
        ops.with_init_scope().assign(variable, start)
    write = ops.build(prefix + op, variable.handle if prefix else variable, *arguments)
    after, session = ops.with_control_dependencies([write]).identity(variable), ef.Session(graph, mode="interpret")
    with pytest.warns(UserWarning, match="store nothing"):
        frozen = ef.freeze(session, after)
    expected = session.run(after).tolist()
    assert ef.Session(frozen, mode="interpret").run(after).tolist() == expected != start.tolist()
    tf = pytest.importorskip("tensorflow").compat.v1
    with tf.Session(graph=tf.Graph()) as theirs:
        tf.import_graph_def(tf.GraphDef.FromString(frozen.to_proto().SerializeToString()), name="")
        assert theirs.run(after.output.name).tolist() == expected


def test_a_read_that_would_miss_a_write_is_not_frozen():
    ops = ef.Ops(graph := ef.Graph())
    count = ops.variable(0, name="count")
    between = ops.with_control_dependencies([count.assign_add(1)]).constant(1)
    indirectly = ops.with_control_dependencies([between]).identity(count)

    def step(ops, i):
        count.assign_add(1)
        return [i + count]

    [in_a_loop] = ops.while_loop(lambda ops, i: i < 9, step, [0])
    for output in (indirectly, in_a_loop):
        with pytest.raises(FailedPreconditionError, match="reads 'count' after"):
            ef.freeze(ef.Session(graph), output)
