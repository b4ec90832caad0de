import numpy as np
import pytest
from support import MODES, run_op

import eddyflow as ef

pytestmark = pytest.mark.parametrize("mode", MODES)

ROWS = np.int64([0, 3, 3, 4])
GRAMS = {"separator": " ", "left_pad": "<", "right_pad": ">", "preserve_short_sequences": False}
COLUMNS = ([np.int64([[0, 0], [0, 1]])], [[b"a", b"b"]], [np.int64([2, 2])], [np.int64([[1], [2]])])

CASES = [
    ("StringLength", [["né".encode(), b""]], {}, [3, 0]),
    ("StringLength", [["né".encode(), b""]], {"unit": "UTF8_CHAR"}, [2, 0]),
    ("StringLower", ["AÉ".encode()], {}, "aÉ".encode()),
    ("StringUpper", ["aß".encode()], {"encoding": "utf-8"}, b"ASS"),
    ("StringStrip", [[b" a b\t\n"]], {}, [b"a b"]),
    ("Substr", [[b"hello", b"world"], [[1], [-2]], [[2], [9]]], {}, [[b"el", b"or"], [b"lo", b"ld"]]),
    ("Substr", ["néé".encode(), -2, 1], {"unit": "UTF8_CHAR"}, "é".encode()),
    ("EncodeBase64", [[b"\xfb\xff"]], {"pad": True}, [b"-_8="]),
    ("DecodeBase64", [[b"-_8", b"-_8="]], {}, [b"\xfb\xff"] * 2),
    ("StringJoin", [[[b"a", b"b"], b"c"]], {"separator": "/"}, [b"a/c", b"b/c"]),
    ("ReduceJoin", [[[b"a", b"b"], [b"c", b"d"]], [0, 1]], {}, b"acbd"),
    ("UnsortedSegmentJoin", [[b"a", b"b", b"c"], [2, 0, 2], 3], {"separator": "-"}, [b"b", b"", b"a-c"]),
    ("StringSplit", [[b"a,;b", b""], b",;"], {}, ([[0, 0], [0, 1]], [b"a", b"b"], [2, 2])),
    ("StringSplitV2", [[b"a<>b<>c"], b"<>"], {"maxsplit": 1}, ([[0, 0], [0, 1]], [b"a", b"b<>c"], [1, 2])),
    (
        "StringNGrams",
        [[b"a", b"b", b"c", b"d"], ROWS],
        {**GRAMS, "ngram_widths": [2], "pad_width": -1},
        ([b"< a", b"a b", b"b c", b"c >", b"< >", b"< d", b"d >"], [0, 4, 5, 7]),
    ),
    ("RegexFullMatch", [[b"abb", b"abc"], b"ab+"], {}, [True, False]),
    ("StaticRegexReplace", [[b"a, b!"]], {"pattern": "[,!]", "rewrite": ""}, [b"a b"]),
    ("RegexReplace", [[b"baac"], b"(a*)", rb"<\1>"], {}, [b"<>b<aa>c<>"]),
    ("AsString", [[1.5]], {"precision": 2, "width": 6, "fill": "0"}, [b"001.50"]),
    ("StringToNumber", [[b" 2.5", b"0x10"]], {}, [2.5, 16]),
    ("StringFormat", [[np.arange(8).reshape(2, 4)]], {"summarize": 1}, b"[[0 ... 3]\n [4 ... 7]]"),
    ("StringToHashBucket", [[b"a", b"b", b"c"]], {"num_buckets": 10}, [8, 0, 7]),
    ("StringToHashBucketFast", [[b"a", b"b", b"c", b"d"]], {"num_buckets": 10}, [9, 2, 2, 5]),
    ("StringToHashBucketStrong", [[b"a", b"b", b"c"]], {"num_buckets": 10, "key": [98765, 132]}, [4, 2, 8]),
    ("SparseCrossV2", [*COLUMNS, b"+"], {}, ([[0, 0], [0, 1]], [b"a+1", b"b+1"], [2, 2])),
    (
        "UnicodeDecodeWithOffsets",
        [["é!".encode(), b"\xc3", b"\xa9a"]],
        {"input_encoding": "UTF-8"},
        ([0, 2, 3, 5], [233, 33, 0xFFFD, 0xFFFD, 97], [0, 2, 0, 0, 1]),
    ),
    (
        "UnicodeEncode",
        [[97, 233, -1, 98], ROWS],
        {"output_encoding": "UTF-8", "errors": "ignore"},
        [b"a\xc3\xa9", b"", b"b"],
    ),
    ("UnicodeTranscode", [b"\xe9"], {"input_encoding": "latin-1", "output_encoding": "UTF-16-BE"}, b"\0\xe9"),
    ("UnicodeScript", [[ord("a"), ord("Ж"), ord("1"), -1]], {}, [25, 8, 0, -1]),
    ("DecodeCSV", [[b'1,"a,""b"', b",c"], [[7], [b"?"]]], {}, ([1, 7], [b'a,"b', b"c"])),
    (
        "DecodeCSV",
        [[b"a;1;x", b"b;NA;y"], [[0.5]]],
        {"field_delim": ";", "na_value": "NA", "select_cols": [1]},
        [1, 0.5],
    ),
    ("DecodeRaw", [[b"\1\0\0\2"]], {"out_type": ef.int16, "little_endian": False}, [[256, 2]]),
    ("DecodePaddedRaw", [[b"\1", b"\1\2\3"], 2], {"out_type": ef.uint8}, [[1, 0], [1, 2]]),
    ("RaggedRange", [[0, 5], [2, 0], [1, -2]], {}, ([0, 2, 5], [0, 1, 5, 3, 1])),
    ("RaggedGather", [[ROWS], [1, 2, 3, 4], [2, 1, 0]], {"OUTPUT_RAGGED_RANK": 1}, ([0, 1, 1, 4], [4, 1, 2, 3])),
    ("RaggedTensorToSparse", [[ROWS], [1, 2, 3, 4]], {}, ([[0, 0], [0, 1], [0, 2], [2, 0]], [1, 2, 3, 4], [3, 3])),
    (
        "RaggedTensorToTensor",
        [[-1, 2], [1, 2, 3, 4], 9, [ROWS]],
        {"row_partition_types": ["ROW_SPLITS"]},
        [[1, 2], [9, 9], [4, 9]],
    ),
]

REFUSALS = [
    ("Substr", [b"abc", 4, 1], {}, "position 4"),
    ("DecodeBase64", [b"+/8"], {}, "URL-safe"),
    ("StringJoin", [[[b"a", b"b"], [b"c"]]], {}, "same shape"),
    ("RegexFullMatch", [b"a", b"(a"], {}, "RE2"),
    ("StringToNumber", [b"1_000"], {}, "1_000"),
    ("StringToNumber", [b"2147483648"], {"out_type": ef.int32}, "int32"),
    ("UnicodeDecode", [b"\xff"], {"input_encoding": "UTF-8", "errors": "strict"}, "not valid"),
    ("UnicodeDecode", [b"a"], {"input_encoding": "zlib"}, "no text encoding"),
    ("DecodeCSV", [[b"1,2"], [[0]]], {}, "should have 1 fields"),
    ("DecodeCSV", [[b"1,"], [[0], np.int32([])]], {}, "no default"),
    ("DecodeRaw", [[b"a", b"bc"]], {"out_type": ef.uint8}, "one length"),
    ("ParseTensor", [b"\xff"], {"out_type": ef.float32}, "not a serialized tensor"),
    ("RaggedTensorToSparse", [[ROWS], [1, 2]], {}, "end at 4"),
    ("RaggedRange", [0, 1, 0], {}, "delta of 0"),
]


@pytest.mark.parametrize(("op", "inputs", "attrs", "expected"), CASES, ids=[case[0] for case in CASES])
def test_result(op, inputs, attrs, expected, mode):
    got = run_op(op, *inputs, mode=mode, **attrs)
    assert (tuple(each.tolist() for each in got) if isinstance(got, list) else got.tolist()) == expected


@pytest.mark.parametrize(("op", "inputs", "attrs", "message"), REFUSALS, ids=[case[0] for case in REFUSALS])
def test_refusal(op, inputs, attrs, message, mode):
    with pytest.raises(ef.errors.InvalidArgumentError, match=message):
        run_op(op, *inputs, mode=mode, **attrs)


def test_a_serialized_tensor_parses_back(mode):
    value = np.float16([[1, 2], [3, 4]])
    serialized = run_op("SerializeTensor", value, mode=mode)
    np.testing.assert_array_equal(run_op("ParseTensor", serialized, mode=mode, out_type=ef.float16), value, strict=True)
