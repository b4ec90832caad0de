"""Building tf.Example inputs, and parsing them."""

import numpy as np
import pytest
from support import MODES, run_op

import eddyflow as ef
from eddyflow import examples
from eddyflow.formats import schema

both_modes = pytest.mark.parametrize("mode", MODES)
NONE = np.array([], object)


def features(serialized):
    found = schema.Example.FromString(serialized).features.feature
    return {name: (kind := each.WhichOneof("kind"), getattr(each, kind).value[:]) for name, each in found.items()}


def parse(records, mode, default=(0.0, 0.0), shape=(2,)):
    """The sparse int64 feature `ids`, then the dense float feature `point`."""
    options = {"num_sparse": 1, "sparse_types": [ef.int64], "ragged_value_types": [], "ragged_split_types": []}
    inputs = [records, NONE, [b"ids"], [b"point"], NONE, [np.float32(default)]]
    return [each.tolist() for each in run_op("ParseExampleV2", *inputs, mode=mode, dense_shapes=[shape], **options)]


def test_kinds_follow_the_values():
    given = {"a": "é", "b": [True, 2], "c": np.float32([[1, 2]]), "d": None, "e": 3, "f": [b"\0"]}
    assert features(examples.serialize(given, {"e": ef.float32})) == {
        "a": ("bytes_list", ["é".encode()]),
        "b": ("int64_list", [1, 2]),
        "c": ("float_list", [1, 2]),
        "e": ("float_list", [3]),
        "f": ("bytes_list", [b"\0"]),
    }


def test_a_column_has_one_kind():
    batch = examples.from_columns({"fare": [7, 7.5, []]})
    assert [features(each)["fare"] for each in batch] == [("float_list", values) for values in ([7], [7.5], [])]


@pytest.mark.parametrize(
    ("columns", "dtypes", "message"),
    [
        ({"a": [1, "x"]}, None, "only text or only numbers"),
        ({"a": [1.5]}, {"a": ef.int64}, "should hold int64"),
        ({"a": [2**64]}, None, "does not fit"),
        ({"a": [1], "b": []}, None, "one length"),
    ],
)
def test_bad_values_are_refused(columns, dtypes, message):
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        examples.from_columns(columns, dtypes)


@both_modes
def test_a_batch_parses(mode):
    batch = examples.from_rows([{"ids": [4, -5], "other": "x"}, {}, {"ids": 6, "point": [1.5, 2]}])
    assert parse(batch, mode) == [[[0, 0], [0, 1], [2, 0]], [4, -5, 6], [3, 2], [[0, 0], [0, 0], [1.5, 2]]]
    assert parse(batch, mode, default=9, shape=(None,))[3] == [[9, 9], [9, 9], [1.5, 2]]
    assert parse(batch[2], mode) == [[[0]], [6], [1], [1.5, 2]]


@both_modes
def test_other_encodings_of_a_record_parse(mode):
    twice = examples.serialize({"ids": 1}) + examples.serialize({"ids": 2})
    unpacked = run_op("DecodeJSONExample", b'{"features": {"feature": {"ids": {"int64List": {"value": [3, 4]}}}}}')
    no_value = b"\n\x07\n\x05\n\x03ids"
    assert parse([twice, unpacked.item(), no_value], mode)[1:3] == [[2, 3, 4], [3, 2]]


@both_modes
@pytest.mark.parametrize(
    ("record", "message"),
    [
        (examples.serialize({"point": [1.0, 2.0]})[:-1], "record 1 is not a serialized tf.Example"),
        (examples.serialize({"point": [1, 2]}), "float32 from b'point': it holds int64"),
        (examples.serialize({"point": 1.0}), "b'point' of record 1 does not hold the 2 values"),
        (b"", "b'point' of record 1 is missing"),
    ],
)
def test_a_bad_record_is_named(record, message, mode):
    good = examples.serialize({"point": [1.0, 2.0]})
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        parse([good, record, good], mode, default=())


@both_modes
def test_sequences_are_padded(mode):
    records = [examples.serialize_sequence({}, {"word": words}) for words in (["a", "b"], ["c"])]
    keys = {f"{part}_keys": [] for part in ("context_sparse", "context_dense", "feature_list_sparse")}
    words, lengths = run_op(
        "ParseSequenceExample",
        *(records, NONE, []),
        mode=mode,
        **keys,
        feature_list_dense_keys=["word"],
        feature_list_dense_missing_assumed_empty=[],
        feature_list_dense_types=[ef.string],
        feature_list_dense_shapes=[()],
        Nfeature_list_dense=1,
    )
    assert (words.tolist(), lengths.tolist()) == ([[b"a", b"b"], [b"c", b""]], [2, 1])
