"""Numbers that are written as text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from eddyflow import errors

UNKNOWN = "?"
"""The decimal mark of a file that gives no sign of which it uses."""

_AMBIGUOUS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


def decimal_mark(cells: Iterable[str]) -> str:
    """The one mark that some cells use in numbers that can be read only one way, or else `UNKNOWN`."""
    plain = (cell for cell in map(str.strip, cells) if not re.match(_AMBIGUOUS, cell))
    marks = {found[1] for cell in plain if (found := re.fullmatch(r"[-+]?\d*([.,])\d+([eE][-+]?\d+)?", cell))}
    return marks.pop() if len(marks) == 1 else UNKNOWN


def parse(texts: pa.Array, wanted: pa.DataType, decimal: str) -> pa.Array:
    """Numbers or bools from their text. A blank cell becomes null. An error speaks of the first cell."""
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            return texts.cast(wanted)
    cell = f"{texts[0].as_py()!r:.60}" if len(texts) else ""
    texts = pc.utf8_trim_whitespace(texts)
    if decimal == UNKNOWN:
        if pc.any(pc.match_substring_regex(texts, _AMBIGUOUS)).as_py():
            raise errors.InvalidArgumentError(
                f"{cell} may have a decimal mark or a thousands separator; give --decimal . or --decimal ,"
            )
        texts = pc.replace_substring(texts, ",", ".")
    else:
        group = "," if decimal == "." else "."
        grouped = pc.match_substring_regex(texts, rf"^[-+]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{decimal}]\d*)?$")
        sure = pc.and_not(grouped, pc.match_substring_regex(texts, _AMBIGUOUS))
        texts = pc.if_else(sure, pc.replace_substring(texts, group, ""), texts)
        if pc.any(pc.match_substring(texts, group)).as_py():
            raise errors.InvalidArgumentError(
                f"{cell} is not a plain number whose decimal mark is {decimal!r}; "
                f"give --decimal {group} if that is the mark, or save the file without thousands separators"
            )
        texts = pc.replace_substring(texts, decimal, ".")
    if not pa.types.is_floating(wanted):
        texts = pc.replace_substring_regex(texts, r"^\+?(-?\d+)(?:\.0*)?$", r"\1")
    try:
        return pc.if_else(pc.equal(texts, ""), None, texts).cast(wanted)
    except pa.ArrowInvalid:
        kind = "a number" if pa.types.is_floating(wanted) else f"a value of {wanted}"
        raise errors.InvalidArgumentError(f"{cell} is not {kind}") from None
