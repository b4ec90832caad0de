"""The ops of `ops.strings`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="strings")
class Join(OperandOp):
    OP_NAME = "StringJoin"
    output = output("output")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], *, separator: str = "", name: str | None = None) -> Join:
        """Join tensors of one shape, and scalars, element by element."""
        return Join(build(scope, Join.OP_NAME, [inputs], {"separator": separator}, name))


@operator(group="strings")
class Lower(OperandOp):
    OP_NAME = "StringLower"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, encoding: str = "", name: str | None = None) -> Lower:
        """Each string in lower case."""
        return Lower(build(scope, Lower.OP_NAME, [input], {"encoding": encoding}, name))


@operator(group="strings")
class ReduceJoin(OperandOp):
    OP_NAME = "ReduceJoin"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        separator: str = "", name: str | None = None,
    ) -> ReduceJoin:
        """Join along some axes, the first of them innermost."""
        return ReduceJoin(build(
            scope, ReduceJoin.OP_NAME, [inputs, reduction_indices], {"keep_dims": keep_dims, "separator": separator},
            name,
        ))


@operator(group="strings")
class RegexFullMatch(OperandOp):
    OP_NAME = "RegexFullMatch"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, pattern: OperandLike, *, name: str | None = None) -> RegexFullMatch:
        """Whether the pattern matches the whole of each string."""
        return RegexFullMatch(build(scope, RegexFullMatch.OP_NAME, [input, pattern], {}, name))


@operator(group="strings")
class RegexReplace(OperandOp):
    OP_NAME = "RegexReplace"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, pattern: OperandLike, rewrite: OperandLike, *, replace_global: bool = True,
        name: str | None = None,
    ) -> RegexReplace:
        """Replace every match, or the first, by `rewrite`, in which a backslash and a digit stand for a group."""
        return RegexReplace(build(
            scope, RegexReplace.OP_NAME, [input, pattern, rewrite], {"replace_global": replace_global}, name,
        ))


@operator(group="strings")
class StaticRegexFullMatch(OperandOp):
    OP_NAME = "StaticRegexFullMatch"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, pattern: str, *, name: str | None = None) -> StaticRegexFullMatch:
        """Whether a fixed pattern matches the whole of each string."""
        return StaticRegexFullMatch(build(scope, StaticRegexFullMatch.OP_NAME, [input], {"pattern": pattern}, name))


@operator(group="strings")
class StaticRegexReplace(OperandOp):
    OP_NAME = "StaticRegexReplace"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, pattern: str, rewrite: str, *, replace_global: bool = True,
        name: str | None = None,
    ) -> StaticRegexReplace:
        """Replace matches of a fixed pattern."""
        return StaticRegexReplace(build(
            scope, StaticRegexReplace.OP_NAME, [input], {"pattern": pattern, "rewrite": rewrite,
            "replace_global": replace_global}, name,
        ))


@operator(group="strings")
class StringFormat(OperandOp):
    OP_NAME = "StringFormat"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, inputs: Iterable[OperandLike], *, template: str = "%s", placeholder: str = "%s",
        summarize: int = 3, name: str | None = None,
    ) -> StringFormat:
        """The template, with a summary of one tensor for each placeholder."""
        return StringFormat(build(
            scope, StringFormat.OP_NAME, [inputs], {"template": template, "placeholder": placeholder,
            "summarize": summarize}, name,
        ))


@operator(group="strings")
class StringLength(OperandOp):
    OP_NAME = "StringLength"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, unit: str = "BYTE", name: str | None = None) -> StringLength:
        """The number of bytes or UTF-8 characters in each string."""
        return StringLength(build(scope, StringLength.OP_NAME, [input], {"unit": unit}, name))


@operator(group="strings")
class StringNGrams(Op):
    OP_NAME = "StringNGrams"
    ngrams = output("ngrams")
    ngrams_splits = output("ngrams_splits")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, data_splits: OperandLike, separator: str, ngram_widths: Sequence[int],
        left_pad: str, right_pad: str, pad_width: int, preserve_short_sequences: bool, *, name: str | None = None,
    ) -> StringNGrams:
        """Every run of each width in each padded row, joined. A negative `pad_width` pads by one less than the
        width."""
        return StringNGrams(build(
            scope, StringNGrams.OP_NAME, [data, data_splits], {"separator": separator, "ngram_widths": ngram_widths,
            "left_pad": left_pad, "right_pad": right_pad, "pad_width": pad_width,
            "preserve_short_sequences": preserve_short_sequences}, name,
        ))


@operator(group="strings")
class StringSplit(Op):
    OP_NAME = "StringSplitV2"
    indices = output("indices")
    values = output("values")
    shape = output("shape")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, sep: OperandLike, *, maxsplit: int = -1, name: str | None = None,
    ) -> StringSplit:
        """A sparse tensor of the pieces between occurrences of `sep`, or between runs of white space if it is empty."""
        return StringSplit(build(scope, StringSplit.OP_NAME, [input, sep], {"maxsplit": maxsplit}, name))


@operator(group="strings")
class Strip(OperandOp):
    OP_NAME = "StringStrip"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Strip:
        """Each string without the ASCII white space at its ends."""
        return Strip(build(scope, Strip.OP_NAME, [input], {}, name))


@operator(group="strings")
class Substr(OperandOp):
    OP_NAME = "Substr"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, pos: OperandLike, len: OperandLike, *, unit: str = "BYTE",
        name: str | None = None,
    ) -> Substr:
        """Up to `len` bytes or characters of each string from `pos`, which counts from the end if it is negative."""
        return Substr(build(scope, Substr.OP_NAME, [input, pos, len], {"unit": unit}, name))


@operator(group="strings")
class ToHashBucket(OperandOp):
    OP_NAME = "StringToHashBucket"
    output = output("output")

    @staticmethod
    def create(scope: Scope, string_tensor: OperandLike, num_buckets: int, *, name: str | None = None) -> ToHashBucket:
        """The bucket of each string, by MurmurHash."""
        return ToHashBucket(build(scope, ToHashBucket.OP_NAME, [string_tensor], {"num_buckets": num_buckets}, name))


@operator(group="strings")
class ToHashBucketFast(OperandOp):
    OP_NAME = "StringToHashBucketFast"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, num_buckets: int, *, name: str | None = None) -> ToHashBucketFast:
        """The bucket of each string, by FarmHash."""
        return ToHashBucketFast(build(scope, ToHashBucketFast.OP_NAME, [input], {"num_buckets": num_buckets}, name))


@operator(group="strings")
class ToHashBucketStrong(OperandOp):
    OP_NAME = "StringToHashBucketStrong"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, num_buckets: int, key: Sequence[int], *, name: str | None = None,
    ) -> ToHashBucketStrong:
        """The bucket of each string, by SipHash under `key`."""
        return ToHashBucketStrong(build(
            scope, ToHashBucketStrong.OP_NAME, [input], {"num_buckets": num_buckets, "key": key}, name,
        ))


@operator(group="strings")
class ToNumber(OperandOp):
    OP_NAME = "StringToNumber"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, string_tensor: OperandLike, *, out_type: DType = _dtypes.float32, name: str | None = None,
    ) -> ToNumber:
        """The number that each string spells."""
        return ToNumber(build(scope, ToNumber.OP_NAME, [string_tensor], {"out_type": out_type}, name))


@operator(group="strings")
class UnicodeDecode(Op):
    OP_NAME = "UnicodeDecode"
    row_splits = output("row_splits")
    char_values = output("char_values")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_encoding: str, *, errors: str = "replace",
        replacement_char: int = 65533, replace_control_characters: bool = False, Tsplits: DType = _dtypes.int64,
        name: str | None = None,
    ) -> UnicodeDecode:
        """The code points of the strings as ragged rows: splits, values, and the byte at which each value starts."""
        return UnicodeDecode(build(
            scope, UnicodeDecode.OP_NAME, [input], {"input_encoding": input_encoding, "errors": errors,
            "replacement_char": replacement_char, "replace_control_characters": replace_control_characters,
            "Tsplits": Tsplits}, name,
        ))


@operator(group="strings")
class UnicodeDecodeWithOffsets(Op):
    OP_NAME = "UnicodeDecodeWithOffsets"
    row_splits = output("row_splits")
    char_values = output("char_values")
    char_to_byte_starts = output("char_to_byte_starts")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_encoding: str, *, errors: str = "replace",
        replacement_char: int = 65533, replace_control_characters: bool = False, Tsplits: DType = _dtypes.int64,
        name: str | None = None,
    ) -> UnicodeDecodeWithOffsets:
        """The code points of the strings as ragged rows: splits, values, and the byte at which each value starts."""
        return UnicodeDecodeWithOffsets(build(
            scope, UnicodeDecodeWithOffsets.OP_NAME, [input], {"input_encoding": input_encoding, "errors": errors,
            "replacement_char": replacement_char, "replace_control_characters": replace_control_characters,
            "Tsplits": Tsplits}, name,
        ))


@operator(group="strings")
class UnicodeEncode(OperandOp):
    OP_NAME = "UnicodeEncode"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_values: OperandLike, input_splits: OperandLike, output_encoding: str, *,
        errors: str = "replace", replacement_char: int = 65533, name: str | None = None,
    ) -> UnicodeEncode:
        """A string for each ragged row of code points."""
        return UnicodeEncode(build(
            scope, UnicodeEncode.OP_NAME, [input_values, input_splits], {"errors": errors,
            "output_encoding": output_encoding, "replacement_char": replacement_char}, name,
        ))


@operator(group="strings")
class UnicodeScript(OperandOp):
    OP_NAME = "UnicodeScript"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> UnicodeScript:
        """ICU's code for the script of each code point."""
        return UnicodeScript(build(scope, UnicodeScript.OP_NAME, [input], {}, name))


@operator(group="strings")
class UnicodeTranscode(OperandOp):
    OP_NAME = "UnicodeTranscode"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_encoding: str, output_encoding: str, *, errors: str = "replace",
        replacement_char: int = 65533, replace_control_characters: bool = False, name: str | None = None,
    ) -> UnicodeTranscode:
        """Each string in another encoding."""
        return UnicodeTranscode(build(
            scope, UnicodeTranscode.OP_NAME, [input], {"input_encoding": input_encoding,
            "output_encoding": output_encoding, "errors": errors, "replacement_char": replacement_char,
            "replace_control_characters": replace_control_characters}, name,
        ))


@operator(group="strings")
class UnsortedSegmentJoin(OperandOp):
    OP_NAME = "UnsortedSegmentJoin"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *, separator: str = "",
        name: str | None = None,
    ) -> UnsortedSegmentJoin:
        """Join the slices of each segment, in order. Empty strings at the start of a segment get no separator."""
        return UnsortedSegmentJoin(build(
            scope, UnsortedSegmentJoin.OP_NAME, [inputs, segment_ids, num_segments], {"separator": separator}, name,
        ))


@operator(group="strings")
class Upper(OperandOp):
    OP_NAME = "StringUpper"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, encoding: str = "", name: str | None = None) -> Upper:
        """Each string in upper case."""
        return Upper(build(scope, Upper.OP_NAME, [input], {"encoding": encoding}, name))
