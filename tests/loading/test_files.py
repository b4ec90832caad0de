"""Graph files as people have them, and damaged ones."""

import numpy as np
import pytest
from support import add, const, placeholder

import eddyflow as ef
from eddyflow.formats import schema, tensors
from eddyflow.formats.graph_file import write_graph_file

TEXT = """# Doubles x.
node { name: "y" op: "Mul" input: "x" input: "two" device: "/job:ps/device:GPU:3" attr { key: "newer" value { i: 1 } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
  attr { key: "shape" value { shape {} } } }
node { name: "two" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
  attr { key: "value" value { tensor { dtype: DT_FLOAT tensor_shape {} float_val: 2 } } } }
node { name: "script" op: "PyFunc" }
"""


def scaling_graph(factor=2.0):
    graph = ef.Graph()
    add(graph, "Mul", placeholder(graph, ef.float32, "x", (None,)), const(graph, factor), name="y")
    return graph


def write_saved_model(folder, factors):
    """One graph for each set of tags."""
    saved = schema.SavedModel(saved_model_schema_version=1)
    for tags, factor in factors.items():
        meta = saved.meta_graphs.add(graph_def=scaling_graph(factor).to_proto(), meta_info_def={"tags": tags})
        signature = meta.signature_def["serving_default"]
        signature.inputs["in"].MergeFrom(schema.TensorInfo(name="x:0", dtype=ef.string.number))  # a wrong type
        signature.outputs["out"].name = "y:0"
    write_graph_file(folder / "saved_model.pb", saved)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("graph.pbtxt", TEXT.encode()),
        ("graph.pb", TEXT.encode()),
        ("crlf.txt", TEXT.replace("\n", "\r\n").encode()),
        ("bom", TEXT.encode("utf-8-sig")),
        ("мой 模型.pbtxt", TEXT.encode()),
    ],
)
def test_old_unordered_text_graph_loads_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert ef.load(tmp_path / name, outputs="y", mode="interpret")([1, 2])["y"].tolist() == [2, 4]


@pytest.mark.parametrize("suffix", [".pb", ".pbtxt", ".meta"])
def test_saved_graph_loads_with_inferred_signature(tmp_path, suffix):
    scaling_graph().save(tmp_path / f"graph{suffix}")
    for path in (tmp_path, tmp_path / f"graph{suffix}"):
        assert ef.load(path, mode="interpret")(x=[3])["y"].tolist() == [6]


def test_versions_tags_and_the_file_itself(tmp_path):
    write_saved_model(tmp_path / "9", {("serve",): 9.0})
    write_saved_model(tmp_path / "10", {("train",): 1.0, ("serve",): 10.0, ("serve", "gpu"): 3.0})

    def answer(path, **options):
        return ef.load(path, mode="interpret", **options)([1])["out"].item()

    assert [answer(tmp_path), answer(tmp_path / "9" / "saved_model.pb")] == [10, 9]
    assert [answer(tmp_path, tags="gpu,serve"), answer(tmp_path, tags=["train"])] == [3, 1]
    with pytest.raises(ef.errors.NotFoundError, match="set tags to one of"):
        answer(tmp_path, tags="eval")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS"),
        (b"\x89HDF\r\n\x1a\n" + bytes(20), "Keras"),
        (b"PK\x03\x04" + bytes(20), "Keras"),
        (b"\x1c\0\0\0TFL3" + bytes(20), "TFLite"),
        (b"\x08\x07\x12\x07pytorch\x3a\x02\x12\x00", "ONNX"),
        (b'{"format": "layers-model"}', "JSON"),
        (scaling_graph().to_proto().SerializeToString(deterministic=True)[:30], "cut short"),
        (TEXT[:150].encode(), "cut short"),
    ],
)
def test_wrong_or_damaged_file_is_named_for_what_it_is(tmp_path, data, cause):
    (tmp_path / "model.pb").write_bytes(data)
    with pytest.raises(ef.errors.DataLossError, match=cause):
        ef.load(tmp_path / "model.pb")


def test_missing_file_suggests_a_neighbour(tmp_path):
    scaling_graph().save(tmp_path / "graph.pb")
    with pytest.raises(ef.errors.NotFoundError, match=r"did you mean 'graph\.pb'"):
        ef.load(tmp_path / "grahp.pb")


def test_any_altered_byte_gives_an_answer_or_an_error_of_ours(tmp_path):
    write_saved_model(tmp_path, {("serve",): 2.0})
    data, refused = (tmp_path / "saved_model.pb").read_bytes(), 0
    for position in range(len(data)):
        for flip in (0x01, 0x48):
            (tmp_path / "saved_model.pb").write_bytes(
                data[:position] + bytes([data[position] ^ flip]) + data[position + 1 :]
            )
            try:
                ef.load(tmp_path, mode="interpret")([1])
            except ef.errors.Error:
                refused += 1
    assert refused > len(data)


@pytest.mark.parametrize("name", ["float16", "bfloat16", "complex64", "uint64", "int8", "bool"])
def test_tensor_round_trip(name):
    array = np.arange(6).reshape(2, 3).astype(ef.dtypes.BY_NAME[name].numpy)
    result = tensors.to_array(tensors.from_array(array))
    assert result.dtype == array.dtype
    assert result.tolist() == array.tolist()


def test_short_value_list_repeats_and_huge_claim_is_refused():
    proto = schema.TensorProto(dtype=ef.int32.number, tensor_shape=tensors.from_shape([4]), int_val=[1, 2])
    assert tensors.to_array(proto).tolist() == [1, 2, 2, 2]
    proto.tensor_shape.dim[0].size = 2**40
    with pytest.raises(ef.errors.ResourceExhaustedError, match="tensor_bytes"):
        tensors.to_array(proto)
