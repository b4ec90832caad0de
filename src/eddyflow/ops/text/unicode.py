"""Between encoded strings and code points."""

from __future__ import annotations

import codecs
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.errors import InvalidArgumentError
from eddyflow.ir import Tensor
from eddyflow.ops.ragged import rows
from eddyflow.ops.registry import Context, op
from eddyflow.ops.text import bulk

_MALFORMED = -1


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.int32)


def _encode(points: np.ndarray, splits: np.ndarray, encoding: str) -> list[bytes]:
    text = points.astype("<u4").tobytes().decode("utf-32-le", "replace")
    return [text[start:stop].encode(encoding) for start, stop in pairwise(splits.tolist())]


def _is_character(points: np.ndarray) -> np.ndarray:
    return (points >= 0) & (points <= 0x10FFFF) & ((points < 0xD800) | (points > 0xDFFF))


def _keep(kept: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """The splits once only some values are kept."""
    return rows.splits_of(kept.astype(np.int64))[splits]


@dataclass
class _Decoder:
    """An encoding, and what to do about bytes that break it."""

    encoding: str
    errors: str
    replacement: int
    replace_controls: bool

    def __post_init__(self) -> None:
        _check_replacement(self.replacement)
        try:
            self.encoding = codecs.lookup(self.encoding).name
            "".encode(self.encoding)  # refuses codecs that are not for text
        except LookupError:
            raise InvalidArgumentError(f"there is no text encoding {self.encoding!r}") from None

    def decode(self, strings: list[bytes]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The splits, the code points, and the byte of its string at which each starts."""
        splits, points, offsets = self._valid_utf8(strings) or self._one_by_one(strings)
        bad = points <= (0x1F if self.replace_controls else _MALFORMED)
        if not bad.any():
            return splits, points, offsets
        if self.errors == "ignore":
            return _keep(~bad, splits), points[~bad], offsets[~bad]
        return splits, np.where(bad, self.replacement, points), offsets

    def _valid_utf8(self, strings: list[bytes]) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
        if self.encoding == "utf-8":
            data, bounds = b"".join(strings), rows.splits_of(bulk.lengths(strings))
            starts = np.append(bulk.character_starts(data), len(data))
            splits = np.searchsorted(starts, bounds)
            if np.array_equal(starts[splits], bounds):  # no character spans two strings
                with suppress(UnicodeDecodeError):
                    return splits, _code_points(data.decode()), starts[:-1] - bounds[:-1].repeat(np.diff(splits))
        return None

    def _one_by_one(self, strings: list[bytes]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        decoded = [self._characters(string) for string in strings]
        points, offsets = np.array([pair for row in decoded for pair in row], np.int64).reshape(-1, 2).T
        return rows.splits_of(bulk.lengths(decoded)), points, offsets

    def _characters(self, string: bytes) -> list[tuple[int, int]]:
        """Each code point of a string, with its offset."""
        encoding, position, found = self.encoding, 0, []
        if encoding in ("utf-16", "utf-32"):
            # These are big-endian unless a mark says otherwise.
            encoding += "-le" if string.startswith("\ufeff".encode(f"{encoding}-le")) else "-be"
            position = len(mark) if string.startswith(mark := "\ufeff".encode(encoding)) else 0
        while position < len(string):
            try:
                text, broken = str(memoryview(string)[position:], encoding), 0
            except UnicodeDecodeError as error:
                if self.errors == "strict":
                    raise InvalidArgumentError(f"{string[:80]!r} is not valid {encoding}: {error.reason}") from None
                text, broken = string[position : position + error.start].decode(encoding), error.end - error.start
            encoder = codecs.getincrementalencoder(encoding)("replace")
            for character in text:
                found.append((ord(character), position))
                position += len(encoder.encode(character))
            if not broken:
                break
            found.append((_MALFORMED, position))
            position += broken
        return found


def _check_replacement(point: int) -> None:
    ir.check(0 <= point <= 0x10FFFF, "replacement_char must be a code point, but is {}", point)


@op("UnicodeDecode", "UnicodeDecodeWithOffsets")
def unicode_decode(
    input: Tensor,
    *,
    input_encoding: str,
    errors: str,
    replacement_char: int,
    replace_control_characters: bool,
    Tsplits: DType,
    context: Context,
) -> tuple[Tensor, ...]:
    """The code points of the strings as ragged rows: splits, values, and the byte at which each value starts."""
    decoder = _Decoder(input_encoding, errors, replacement_char, replace_control_characters)
    outputs = [(Tsplits, [input.size + 1]), (dtypes.int32, [None]), (dtypes.int64, [None])]
    count = 3 if 2 in context.wanted else 2
    return tuple(ir.host(lambda x: decoder.decode(x.ravel().tolist())[:count], [input], outputs[:count]))  # type: ignore[arg-type]


@op("UnicodeEncode")
def unicode_encode(
    input_values: Tensor, input_splits: Tensor, *, errors: str, output_encoding: str, replacement_char: int
) -> Tensor:
    """A string for each ragged row of code points."""
    rows.require_rank(1, input_values=input_values, input_splits=input_splits)
    ir.check(input_splits.size > 0, "input_splits cannot be empty")
    _check_replacement(replacement_char)

    def compute(points: np.ndarray, splits: np.ndarray) -> np.ndarray:
        rows.counts_of(splits, len(points))
        if not (valid := _is_character(points)).all():
            if errors == "strict":
                raise InvalidArgumentError(f"{points[~valid][0]} is not the code point of a character")
            if errors == "replace":
                points = np.where(valid, points, replacement_char)
            else:
                points, splits = points[valid], _keep(valid, splits)
        return bulk.vector(_encode(points, splits, output_encoding))

    return ir.host(compute, [input_values, input_splits], [(dtypes.string, [input_splits.size - 1])])[0]


@op("UnicodeTranscode")
def unicode_transcode(
    input: Tensor,
    *,
    input_encoding: str,
    output_encoding: str,
    errors: str,
    replacement_char: int,
    replace_control_characters: bool,
) -> Tensor:
    """Each string in another encoding."""
    decoder = _Decoder(input_encoding, errors, replacement_char, replace_control_characters)

    def transcode(strings: list[bytes]) -> list[bytes]:
        splits, points, _ = decoder.decode(strings)
        return _encode(points, splits, output_encoding)

    return bulk.transform(transcode, input)
