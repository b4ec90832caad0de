"""String, parsing, ragged and audio ops beside TensorFlow's kernels, on the corners that its own tests leave out."""

import gzip
import zlib

import numpy as np
import pytest
from support import MODES, as_array, run_op

import eddyflow as ef
from eddyflow.examples import serialize, serialize_sequence
from eddyflow.graph import find_signature

tf = pytest.importorskip("tensorflow")

RANDOM = np.random.default_rng(0)
WORDS = [RANDOM.bytes(size) for size in range(70)]
TEXT = ["Héllo, Wörld!".encode(), b"", b"  a  b ", b"a,b,,c", "ΣΑΣ ß 😊".encode(), b"a\0", b"a "]
BROKEN = [b"a\xffb", b"\xe2\x82", b"\xacx", b"\xf0\x9f\x98a\x01", b"\xed\xa0\x80", b"\xc0\x80"]
SOUND = RANDOM.uniform(-1.2, 1.2, (700, 2)).astype(np.float32)
POWER = RANDOM.uniform(0, 9, (2, 3, 257)).astype(np.float32)
FLOATS = np.float32([0, -1.5, 1e10, 3.14159e-7, np.inf])


def longs(*values):
    return np.array(values, np.int64)


def pairs(*values):
    return longs(*values).reshape(-1, 2)


NONE = np.array([], object)
SPARSE = (
    [pairs(0, 0, 0, 1, 2, 0), pairs(0, 0, 1, 0, 2, 0, 2, 1)],
    [[b"a", b"b", b"c"], longs(7, -8, 2**40, 1)],
    [longs(3, 2), longs(3, 2)],
    [longs(1, 2, 3, 4, 5, 6).reshape(3, 2), [[b"x"], [b"y"], [b"z"]]],
)
CROSS = {"num_buckets": 1000, "hash_key": 956888297470}
GRAMS = {"separator": "|", "left_pad": "<", "right_pad": ">"}
RECORDS = [
    serialize({"f": [1.5, 2.5], "i": [1, -2, 3], "j": [4, 5], "k": 6, "s": "x"}),
    b"",
    serialize({"i": [2**40], "j": 7, "k": [8, 9], "s": ["y"], "z": 1}),
]
SEQUENCES = [
    serialize_sequence(
        {"i": [4, 5], "j": [6, 7], "k": 8},
        {"f": [[1.0, 2.0], [3.0, 4.0]], "s": [["a"], [], ["b", "c"]], "t": [[], "e"]},
    ),
    serialize_sequence({}, {"s": [["d"]]}),
]
EXAMPLE = {
    "num_sparse": 1,
    "sparse_types": [ef.int64],
    "ragged_value_types": [ef.int64],
    "ragged_split_types": [ef.int32],
    "dense_shapes": [(2,), (), (None, 1)],
}
EXAMPLE_KEYS = [NONE, [b"i"], [b"f", b"s", b"j"], [b"k"], [[8.0, 9.0], b"?", np.int64(-1)]]
SEQUENCE = {
    "Ncontext_sparse": 1,
    "context_sparse_types": [ef.int64],
    "context_ragged_value_types": [ef.int64],
    "context_ragged_split_types": [ef.int64],
    "context_dense_shapes": [(2,)],
    "Nfeature_list_sparse": 1,
    "Nfeature_list_dense": 1,
    "feature_list_dense_types": [ef.float32],
    "feature_list_dense_shapes": [(2,)],
    "feature_list_sparse_types": [ef.string],
    "feature_list_ragged_value_types": [ef.string],
    "feature_list_ragged_split_types": [ef.int32],
}
SEQUENCE_KEYS = [[b"i"], [b"j"], [b"k"], [b"s"], [b"f"], [b"t"]]
NESTED = [longs(0, 2, 2, 3), longs(0, 1, 4, 5)]
MATRIX = np.arange(10, dtype=np.float32).reshape(5, 2)

CASES = [
    *[(op, [TEXT + BROKEN], {"encoding": e}) for op in ("StringLower", "StringUpper") for e in ("", "utf-8")],
    ("StringLength", [TEXT + BROKEN], {"unit": "UTF8_CHAR"}),
    *[
        ("Substr", [[TEXT[0], TEXT[4]], pos, length], {"unit": unit})
        for unit in ("BYTE", "UTF8_CHAR")
        for pos, length in [(1, -1), (-3, 2), (7, 2**31 - 9), (-8, 1)]
    ],
    *[("DecodeBase64", [text], {}) for text in (b"YQ", b"YQ==", b"-_8", b"+/8", b"Y", b"YQ=", b"")],
    *[("StringSplit", [TEXT, by], {"skip_empty": skip}) for by in (b"", b" ", b", ") for skip in (True, False)],
    *[("StringSplitV2", [TEXT, by], {"maxsplit": most}) for by in (b"", b",", b"  ") for most in (-1, 0, 1, 2)],
    ("UnsortedSegmentJoin", [[b"", b"a", b"", b"b"], [0, 0, 0, 2], 3], {"separator": "-"}),
    ("ReduceJoin", [np.array(WORDS[:24], object).reshape(2, 3, 4), [2, 0]], {"separator": "-", "keep_dims": True}),
    *[
        ("StringNGrams", [WORDS[:6], longs(0, 4, 4, 5, 6)], {**GRAMS, **options})
        for widths, pad, short in [([1, 3], -1, False), ([2, 3], 0, True), ([5], 1, True), ([3], 5, False)]
        for options in [{"ngram_widths": widths, "pad_width": pad, "preserve_short_sequences": short}]
    ],
    *[
        ("RegexReplace", [TEXT + BROKEN, pattern, rewrite], {"replace_global": everywhere})
        for pattern, rewrite in [
            (rb"[!,\.]", b""),
            (rb"[a-c\s]", b"_"),
            (b"[^a]", b"_"),
            (b"a*", b"-"),
            (rb"(\pL)(l)?", rb"\2\\\1\0"),
            (b"^.", b""),
            (b"a", rb"\1"),
            (b"", b"."),
            (b"(", b""),
        ]
        for everywhere in (True, False)
    ],
    *[
        ("AsString", [FLOATS], options)
        for options in ({}, {"shortest": True}, {"scientific": True, "precision": 2}, {"width": 12, "fill": "-"})
    ],
    ("AsString", [longs(5, -7)], {"width": 4, "fill": "0"}),
    ("AsString", [np.complex64([1 + 2j])], {"precision": 1}),
    ("AsString", [[True]], {"width": 8}),
    ("AsString", [FLOATS[:2].astype(np.float16)], {}),
    *[("StringToNumber", [text], {}) for text in (b" 1.5 ", b"-inf", b"0x1A", b"1_0", b"", b"1e99", b"+2", b"1f")],
    *[("StringToNumber", [text], {"out_type": ef.int32}) for text in (b" +7", b"2147483648", b"1.0", b"-0")],
    *[
        ("StringFormat", [[value]], {})
        for value in (FLOATS, [True, False], TEXT, b"a\n'", np.zeros(0), np.float64([1 / 3]), np.int8([65]), 1.5)
    ],
    ("StringFormat", [[MATRIX / 7, np.float16([0.1])]], {"template": "%s %s"}),
    ("StringToHashBucket", [WORDS], {"num_buckets": 2**62}),
    ("StringToHashBucketFast", [[*WORDS, RANDOM.bytes(999)]], {"num_buckets": 2**62}),
    ("StringToHashBucketStrong", [WORDS], {"num_buckets": 2**62, "key": [-5, 77]}),
    *[("Fingerprint", [data, b"farmhash64"], {}) for data in (MATRIX, WORDS, [TEXT], [[b"a"]], np.zeros((2, 0)))],
    ("SparseCross", SPARSE, {**CROSS, "hashed_output": True, "out_type": ef.int64, "internal_type": ef.int64}),
    ("SparseCrossV2", [*SPARSE, b"+"], {}),
    ("SparseCrossHashed", [*SPARSE, np.int64(2**40), False, longs(1, 2)], {}),
    ("SparseCrossHashed", [*SPARSE[:3], SPARSE[3][1:], np.int64(0), True, longs(1, 2)], {}),
    *[
        (
            "RaggedCross",
            [[[b"p", b"q", b"r"]], [[0, 2, 2, 3]], *SPARSE],
            {**CROSS, "input_order": "SDRDS", "hashed_output": hashed, "out_values_type": dtype, **splits},
        )
        for hashed, dtype in [(True, ef.int64), (False, ef.string)]
        for splits in [{"out_row_splits_type": ef.int32}]
    ],
    *[
        ("UnicodeDecodeWithOffsets", [TEXT + BROKEN], {"input_encoding": encoding, "errors": errors, **controls})
        for encoding in ("UTF-8", "ISO-8859-1")
        for errors in ("replace", "ignore", "strict")
        for controls in ({}, {"replace_control_characters": True})
    ],
    *[
        ("UnicodeTranscode", [text], {"input_encoding": source, "output_encoding": target})
        for text, source, target in [
            ([b"\xff\xfea\0", b"\0a", b"\xfe\xff\0a\0"], "UTF-16", "UTF-8"),
            ("日本".encode("shift_jis"), "shift_jis", "UTF-16-BE"),
            (BROKEN, "UTF-8", "UTF-32-BE"),
            (b"a", "no such", "UTF-8"),
        ]
    ],
    *[
        ("UnicodeEncode", [[97, -1, 0xD800, 98, 0xFFFF, 0x110000], longs(0, 3, 6)], options)
        for errors in ("replace", "ignore", "strict")
        for options in [{"errors": errors, "output_encoding": "UTF-8"}]
    ],
    ("UnicodeScript", [[-1, 0, 65, 0x300, 0x378, 0x416, 0x3042, 0x4E00, 0xD800, 0x1F60A, 0x110000]], {}),
    *[("ParseExampleV2", [given, *EXAMPLE_KEYS], EXAMPLE) for given in (RECORDS, NONE, [RECORDS[0][:-3]])],
    ("ParseSequenceExampleV2", [SEQUENCES, NONE, *SEQUENCE_KEYS, [True], [longs(0, 9)]], SEQUENCE),
    ("ParseSequenceExampleV2", [SEQUENCES, NONE, *SEQUENCE_KEYS, [False], [longs(0, 9)]], SEQUENCE),
    *[
        ("DecodeCSV", [[record], [[1.5], [b"?"]]], {})
        for record in (b'1,"a""b,c"', b",", b"\n2,x", b"2,x\n", b'2,"x', b'2,x"', b"2", b" 2 , x", b'"",""', b"")
    ],
    ("DecodeRaw", [[WORDS[16]]], {"out_type": ef.int32, "little_endian": False}),
    ("DecodePaddedRaw", [WORDS[:12], 8], {"out_type": ef.int16, "little_endian": False}),
    ("DecodeCompressed", [[zlib.compress(b"abc")]], {"compression_type": "ZLIB"}),
    ("DecodeCompressed", [gzip.compress(b"abc", mtime=0) * 2], {"compression_type": "GZIP"}),
    *[("SerializeTensor", [value], {}) for value in (MATRIX, 3, TEXT, np.zeros(0), True)],
    ("RaggedRange", [[0, 5, 9], 4, [1, 1, -2]], {}),
    ("RaggedRange", [[0.0, 1.0, 3.0], [1.0, 2.0, 0.0], 0.1], {}),
    *[
        ("RaggedGather", [NESTED, MATRIX, at], {"OUTPUT_RAGGED_RANK": 1 + np.ndim(at)})
        for at in ([2, 0], [[0], [1]], [3])
    ],
    ("RaggedTensorToSparse", [NESTED, MATRIX], {}),
    *[
        ("RaggedTensorToTensor", [shape, MATRIX, [7.0, 8.0], partitions], {"row_partition_types": kinds})
        for shape in (np.int64(-1), longs(4, 1, 4, 2), longs(1, -1, 2, -1))
        for partitions, kinds in [
            (NESTED, ["ROW_SPLITS"] * 2),
            ([np.int64(4), longs(0, 0, 2), longs(0, 1, 1, 1, 2)], ["FIRST_DIM_SIZE", "VALUE_ROWIDS", "VALUE_ROWIDS"]),
        ]
    ],
    ("RaggedFillEmptyRows", [longs(0, 0, 3), [1.0, 2.0, 3.0], np.int64(5), 9.0], {}),
    ("RaggedFillEmptyRowsGrad", [longs(0, 1, 4), FLOATS[:2].repeat(3)], {}),
    *[("TopKV2", [(POWER * 9).round(), k], {"sorted": False}) for k in (1, 2, 5, 40, 256, 257)],
    ("EncodeWav", [SOUND, 8000], {}),
    *[("AudioSpectrogram", [SOUND], {"window_size": size, "stride": 90}) for size in (2, 128, 200, 701)],
    *[("Mfcc", [POWER, rate], {}) for rate in (8000, 16000, 44100)],
]


def in_tensorflow(op, inputs, attrs):
    """The flat outputs of the op, or the class of its error."""

    def converted(value):
        if isinstance(value, list):
            return list(map(converted, value))
        return tf.dtypes.as_dtype(value.number) if isinstance(value, ef.DType) else value

    def tensor(value):
        return tf.constant(array := as_array(value), tf.string if array.dtype == object else None)

    arguments = zip(find_signature(op).inputs, inputs, strict=True)
    given = {each.name: list(map(tensor, value)) if each.is_list else tensor(value) for each, value in arguments}
    try:
        outputs = getattr(tf.raw_ops, op)(**given, **{name: converted(value) for name, value in attrs.items()})
    except tf.errors.OpError as error:
        return getattr(ef.errors, type(error).__name__)
    return [np.asarray(x.numpy(), object if x.dtype == tf.string else None) for x in tf.nest.flatten(outputs)]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("op", "inputs", "attrs"), CASES, ids=[case[0] for case in CASES])
def test_the_answer_is_tensorflows(op, inputs, attrs, mode):
    expected = in_tensorflow(op, inputs, attrs)
    if isinstance(expected, type):
        with pytest.raises(expected):
            run_op(op, *inputs, mode=mode, **attrs)
        return
    got = run_op(op, *inputs, mode=mode, **attrs)
    for ours, theirs in zip(got if isinstance(got, list) else [got], expected, strict=True):
        if theirs.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5, strict=True)
        else:
            assert (ours.tolist(), ours.shape, ours.dtype) == (theirs.tolist(), theirs.shape, theirs.dtype)
