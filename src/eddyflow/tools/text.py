"""Text for the terminal, and for JSON."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import Any


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a name from a file cannot steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def table(rows: Sequence[Sequence[Any]], limit: int | None = None, right: Sequence[int] = ()) -> list[str]:
    """Indented lines with aligned columns. The columns in `right` are aligned to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows[:limit]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(["", *(cell.rjust(widths[k]) if k in right else cell.ljust(widths[k]) for k, cell in enumerate(row))])
        for row in cells
    ]
    more = [f"  and {len(rows) - len(cells):,} more"] if len(cells) < len(rows) else []
    return [line.rstrip() for line in lines] + more


def count(number: int, noun: str) -> str:
    """Such as "1 node" or "2,000 nodes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def json_text(value: bytes) -> str | dict[str, str]:
    """Bytes as JSON holds them: as text, if they are that."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return json_binary(value)


def json_binary(value: bytes) -> dict[str, str]:
    """TensorFlow Serving's form for bytes."""
    return {"b64": base64.b64encode(value).decode()}
