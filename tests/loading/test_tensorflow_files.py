"""Files that TensorFlow writes now, and ours read back by it."""

import pickle
import shutil

import numpy as np
import pytest

import eddyflow as ef
from eddyflow.model import RaggedValue
from eddyflow.tools import inspect, verify

tf = pytest.importorskip("tensorflow")
v1 = tf.compat.v1


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("resource", [False, True])
def test_sharded_partitioned_checkpoint_both_ways(tmp_path, version, resource):
    weights = np.arange(10, dtype=np.float32).reshape(5, 2)
    with tf.Graph().as_default(), v1.Session(config=v1.ConfigProto(device_count={"CPU": 2})) as theirs:
        options = {"partitioner": v1.fixed_size_partitioner(2), "use_resource": resource}
        w = v1.get_variable("w", (5, 2), initializer=v1.zeros_initializer(), **options)
        with tf.device("/cpu:1"):
            bias = v1.get_variable("bias", initializer=0.5, use_resource=resource)
        y = tf.add(tf.convert_to_tensor(w), bias, name="y")
        saver = v1.train.Saver({"w": w, "renamed": bias}, sharded=True, write_version=version)
        theirs.run(v1.global_variables_initializer())
        theirs.run([part.assign(rows) for part, rows in zip(w, (weights[:3], weights[3:]), strict=True)])
        (tmp_path / "theirs").mkdir()
        saver.save(theirs, str(tmp_path / "theirs" / "model"), global_step=3)
        model = ef.load(shutil.move(tmp_path / "theirs", tmp_path / "moved"), outputs="y", mode="interpret")
        assert model()["y"].tolist() == (weights + 0.5).tolist()
        model.variables.update({"bias": 2, "w/part_1": np.zeros((2, 2))})
        expected = model()["y"]
        reader = v1.train.Saver({"w": w, "renamed": bias})
        reader.restore(theirs, model.session.save(tmp_path / "ours"))
        assert theirs.run(y).tolist() == expected.tolist()


def test_sparse_signature_asset_and_table_of_tensorflow_1(tmp_path):
    (tmp_path / "words.txt").write_text("a\nb\n")
    with tf.Graph().as_default(), v1.Session() as theirs:
        words = v1.sparse_placeholder(tf.string)
        table = v1.lookup.StaticHashTable(
            v1.lookup.TextFileInitializer(str(tmp_path / "words.txt"), tf.string, -2, tf.int64, -1), -1
        )
        info = v1.saved_model.build_tensor_info
        signature = v1.saved_model.build_signature_def({"words": info(words)}, {"ids": info(table.lookup(words))})
        builder = v1.saved_model.Builder(str(tmp_path / "export"))
        assets = v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS)
        builder.add_meta_graph_and_variables(
            theirs, ["eval"], {"f": signature}, assets, main_op=v1.tables_initializer()
        )
        builder.save()
    (tmp_path / "words.txt").unlink()
    ids = ef.load(tmp_path / "export")(words=([[0, 1], [2, 0]], ["b", "z"], [3, 2]))["ids"]
    assert [each.tolist() for each in ids] == [[[0, 1], [2, 0]], [1, -1], [3, 2]]


class Hub(tf.Module):
    def __init__(self, asset):
        self.first, self.second = tf.Variable(2.0, name="same"), tf.Variable(3.0, name="same")
        self.offset = tf.constant(np.arange(200.0, dtype=np.float32))
        self.asset = tf.saved_model.Asset(str(asset))
        self.ids = tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer(self.asset, tf.string, -2, tf.int64, -1), -1)
        self.counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
        self.counts.insert(["a"], tf.constant([5], tf.int64))

    @tf.function
    def __call__(self, x, training=False):
        return {"y": x * self.first + self.second + self.offset[1] + (100.0 if training else 0.0), "same": [x]}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def count(self, words):
        self.counts.insert(words, self.counts.lookup(words) + 1)
        return self.counts.lookup(words), self.ids.lookup(words), tf.io.read_file(self.asset)

    @tf.function(input_signature=[tf.RaggedTensorSpec([None, None], tf.float32), tf.SparseTensorSpec([2, 2])])
    def scale(self, rows, sparse):
        return rows * tf.reduce_sum(sparse.values)


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    (folder / "words.txt").write_text("a\nb\n")
    module = Hub(folder / "words.txt")
    for training in (True, False):
        module(tf.zeros([2]), training)
    tf.saved_model.save(module, str(folder / "export"))
    (folder / "words.txt").unlink()
    return folder / "export"


def test_a_model_without_signatures_is_called_as_it_was_saved(hub):
    model = ef.load(hub)
    result = model([1, 2])
    assert [result["y"].tolist(), result["same"][0].tolist()] == [[6, 8], [1, 2]]
    assert model(x=np.float32([1, 2]), training=True)["y"].tolist() == [106, 108]
    assert model.signatures["serving_default"](x=[1, 2])["y"].tolist() == [6, 8]
    with pytest.raises(ef.errors.InvalidArgumentError, match=r"float32 \[2\]"):
        model([1, 2, 3])
    assert inspect(hub)["run"]["error"] is None


def test_ragged_and_sparse_arguments(hub):
    from scipy.sparse import csr_array

    scale = ef.load(hub, mode="interpret").functions["scale"]
    for rows in ([[1, 2], [], [3]], RaggedValue([1, 2, 3], ([0, 2, 2, 3],)), tf.ragged.constant([[1.0, 2], [], [3]])):
        assert scale(rows, csr_array(np.eye(2))).to_list() == [[2, 4], [], [6]]


def test_tables_are_restored_copied_reset_pickled_and_saved(hub, tmp_path):
    def count(model):
        counts, ids, text = model.functions["count"](["a", "b"])
        assert (ids.tolist(), text.item()) == ([0, 1], b"a\nb\n")
        return counts.tolist()

    model = ef.load(hub)
    assert count(model) == [6, 1]
    snapshot = model.snapshot()
    assert [count(model.copy()), count(pickle.loads(pickle.dumps(model))), count(model)] == [[7, 2]] * 3
    model.reset(snapshot)
    assert count(model) == [7, 2]
    exported = shutil.copytree(hub, tmp_path / "export")
    model.session.save(exported / "variables" / "variables")
    assert tf.saved_model.load(str(exported)).count(["a", "b"])[0].numpy().tolist() == [8, 3]


def test_object_checkpoint_restores_a_graph_by_variable_names(tmp_path):
    prefix = tf.train.Checkpoint(layer=tf.Variable([1.0, 2.0], name="kernel")).write(str(tmp_path / "c"))
    graph = ef.Graph()
    kernel = ef.Ops(graph).variable(np.zeros(2, np.float32), name="kernel")
    session = ef.Session(graph, mode="interpret")
    session.restore(prefix)
    assert session.variables[kernel].tolist() == session.run(kernel).tolist() == [1, 2]


def test_verify_names_a_faulty_node_inside_a_function(hub, monkeypatch):
    from eddyflow.ops import find_kernel

    assert verify(ef.load(hub), {"x": [1, 2]}).agrees
    assert verify(ef.load(hub).signature("count"), {"words": ["a"]}).outputs["output_0"] is None
    monkeypatch.setattr(find_kernel("Mul"), "function", find_kernel("Sub").function)
    verdict = verify(ef.load(hub, mode="interpret"), {"x": [1, 2]})
    assert not verdict.agrees
    assert verdict.node.endswith("/mul")
