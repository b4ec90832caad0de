"""What a compiled program assumes of its feeds, and how that widens as other feeds come."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

_LARGEST_FIXED_FEED = 64


@dataclass(frozen=True)
class FeedPattern:
    """Shapes in which a negative number is a symbol: all dimensions with the same one are equal.

    The feeds in `fixed` are constants of the program, with these bytes.
    """

    shapes: tuple[tuple[int, ...], ...]
    fixed: dict[int, bytes] = field(default_factory=dict)

    @classmethod
    def exact(cls, arrays: Sequence[np.ndarray]) -> FeedPattern:
        return cls(tuple(array.shape for array in arrays))

    def widened(self, arrays: Sequence[np.ndarray]) -> FeedPattern:
        """The narrowest pattern that covers this one's shapes and those of `arrays`, which have the same ranks."""
        symbols: dict[tuple[int, int], int] = {}

        def common(old: int, new: int) -> int:
            return old if old == new else symbols.setdefault((old, new), -1 - len(symbols))

        return FeedPattern(
            tuple(tuple(map(common, old, new.shape)) for old, new in zip(self.shapes, arrays, strict=True))
        )

    def narrowed(self, arrays: Sequence[np.ndarray], values: set[int], symbols: set[int]) -> FeedPattern:
        """The pattern with some feeds fixed, where they are small, and some symbols replaced by their values."""
        fixed = {k: arrays[k].tobytes() for k in values if can_fix(arrays[k])}
        shapes = tuple(
            tuple(size if dim in symbols or k in fixed else dim for dim, size in zip(shape, array.shape, strict=True))
            for k, (shape, array) in enumerate(zip(self.shapes, arrays, strict=True))
        )
        return replace(self, shapes=shapes, fixed=self.fixed | fixed)

    def has_values_of(self, arrays: Sequence[np.ndarray]) -> bool:
        return all(arrays[position].tobytes() == value for position, value in self.fixed.items())


def can_fix(array: np.ndarray) -> bool:
    return array.size <= _LARGEST_FIXED_FEED and not array.dtype.hasobject
