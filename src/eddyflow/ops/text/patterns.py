"""Regular expressions. RE2 runs them, as in TensorFlow, so matching takes linear time."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from eddyflow import dtypes, errors, ir
from eddyflow.formats.tensors import to_bytes
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op
from eddyflow.ops.text import bulk

# A pattern that matches one ASCII character of a set, such as the punctuation that TextVectorization strips.
_ASCII_SET = re.compile(rb"\[(?!\^)(?:\\[^A-Za-z0-9\x80-\xff]|\\[dswnrt]|[^\\\[\]\x80-\xff])+\]|\\[dsw]|\[\[:\w+:\]\]")
_REWRITE_PART = re.compile(rb"\\(\d)|\\(\\)|([^\\]+)|.", re.DOTALL)
_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|.|", re.DOTALL)


@lru_cache(maxsize=256)
def _compile(pattern: bytes) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise errors.InvalidArgumentError(f"{pattern!r} is not an RE2 pattern: {error}") from None


@lru_cache(maxsize=256)
def _members(pattern: bytes) -> bytes:
    return bytes(value for value in range(128) if _compile(pattern).fullmatch(bytes([value])))


def _template(rewrite: bytes) -> list[bytes | int]:
    """The parts of a rewrite: text, and numbers of groups."""
    parts: list[bytes | int] = []
    for group, backslash, text in _REWRITE_PART.findall(rewrite):
        if not (group or backslash or text):
            raise errors.InvalidArgumentError(f"in {rewrite!r}, a backslash must come before a digit or a backslash")
        parts.append(int(group) if group else backslash or text)
    return parts


def _replace_in(text: bytes, regex: Any, parts: list[bytes | int], everywhere: bool) -> bytes:
    pieces: list[bytes] = []
    position, last_end = 0, -1
    while position <= len(text) and (match := regex.search(text, position)):
        start, end = match.span()
        if end == last_end:
            # An empty match right after another does not count: step over one character.
            step = _CHARACTER.match(text, position)[0]  # type: ignore[index]
            pieces.append(step)
            position += len(step) or 1
            continue
        pieces.append(text[position:start])
        pieces += [part if isinstance(part, bytes) else match[part] or b"" for part in parts]
        position = last_end = end
        if not everywhere:
            break
    return b"".join(pieces) + text[position:]


def _replace(strings: list[bytes], pattern: bytes, rewrite: bytes, everywhere: bool) -> Iterable[bytes]:
    regex, parts = _compile(pattern), _template(rewrite)
    if any(isinstance(part, int) and part > regex.groups for part in parts):
        return strings  # what RE2 does when the rewrite names a group that the pattern lacks
    if everywhere and len(rewrite) <= 1 and _ASCII_SET.fullmatch(pattern):
        members = _members(pattern)
        table, dropped = (bytes.maketrans(members, rewrite * len(members)), b"") if rewrite else (None, members)
        return map(bytes.translate, strings, repeat(table), repeat(dropped))
    replaced = {text: _replace_in(text, regex, parts, everywhere) for text in set(strings)}
    return map(replaced.__getitem__, strings)


def _match(strings: list[bytes], pattern: bytes) -> Iterable[bool]:
    return map(set(filter(_compile(pattern).fullmatch, set(strings))).__contains__, strings)


@op("RegexFullMatch")
def regex_full_match(input: Tensor, pattern: Tensor) -> Tensor:
    """Whether the pattern matches the whole of each string."""
    return bulk.transform(_match, input, pattern, dtype=dtypes.bool)


@op("StaticRegexFullMatch")
def static_regex_full_match(input: Tensor, *, pattern: str) -> Tensor:
    """Whether a fixed pattern matches the whole of each string."""
    return regex_full_match(input, ir.constant(to_bytes(pattern)))


@op("RegexReplace")
def regex_replace(input: Tensor, pattern: Tensor, rewrite: Tensor, *, replace_global: bool) -> Tensor:
    """Replace every match, or the first, by `rewrite`, in which a backslash and a digit stand for a group."""
    return bulk.transform(partial(_replace, everywhere=replace_global), input, pattern, rewrite)


@op("StaticRegexReplace")
def static_regex_replace(input: Tensor, *, pattern: str, rewrite: str, replace_global: bool) -> Tensor:
    """Replace matches of a fixed pattern."""
    given = (ir.constant(to_bytes(text)) for text in (pattern, rewrite))
    return regex_replace(input, *given, replace_global=replace_global)
