"""Which column feeds which input, and what the columns of the result are called."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from eddyflow import errors

RECORD = "<record>"
"""The column that holds each record of a TFRecord file as it is stored. It never passes through."""


@dataclass
class Match:
    """Columns are given by position, since a CSV file may repeat a name."""

    inputs: dict[str, list[int]] = field(default_factory=dict)
    features: dict[str, list[int]] = field(default_factory=dict)  # of the Examples that are built for the model
    kept: list[int] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)  # the name of each one's column
    notes: list[str] = field(default_factory=list)


def loosely(name: str) -> str:
    """A name without the case and the padding that people vary."""
    return name.strip().casefold()


def find_columns(keys: Collection[str], names: Sequence[str], chosen: Mapping[str, list[str]]) -> dict[str, list[int]]:
    """The columns of those keys that have any: the `chosen` ones, or else the one of the key's own name."""
    found = {}
    for key in keys:
        if key in chosen:
            missing = [name for name in chosen[key] if _find(name, names, ()) is None]
            if missing:
                raise errors.InvalidArgumentError(f"there is no column {missing[0]!r}{hint(missing[0], names)}")
            found[key] = [index for name in chosen[key] if (index := _find(name, names, ())) is not None]
        elif (index := _find(key, names, keys)) is not None:
            found[key] = [index]
    return found


def _find(key: str, names: Sequence[str], taken: Collection[str]) -> int | None:
    spellings = loosely(key), loosely(key).removesuffix(":0")
    found = [index for index, name in enumerate(names) if name == key] or [
        index for index, name in enumerate(names) if loosely(name) in spellings and name not in taken
    ]
    if len(found) > 1:
        raise errors.InvalidArgumentError(f"{len(found)} columns are called {key!r}; rename all but one")
    return found[0] if found else None


def hint(name: str, names: Sequence[str]) -> str:
    return errors.suggest(name, names) or f"; the columns are {errors.some([n for n in names if n != RECORD])}"


def name_outputs(keys: Collection[str], kept: Iterable[str]) -> dict[str, str]:
    """Each output's key or, where a column that passes through has that name, the key after "predicted_"."""
    names, taken = {}, set(kept)
    for key in keys:
        name = key
        while name in taken or (name != key and name in keys):
            name = f"predicted_{name}"
        taken.add(name)
        names[key] = name
    return names
