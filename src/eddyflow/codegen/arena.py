"""Places in one block of memory, decided while the code is written."""

from __future__ import annotations

import bisect


class Arena:
    """Gives out the lowest place that fits, so that a program keeps to as few cache lines as it can."""

    def __init__(self) -> None:
        self.size = 0
        self._gaps: list[tuple[int, int]] = []  # starts and ends, in order

    def take(self, size: int) -> int:
        for position, (start, end) in enumerate(self._gaps):
            if end - start >= size or end == self.size:
                self._gaps[position : position + 1] = [(start + size, end)] * (end - start > size)
                break
        else:
            start = self.size
        self.size = max(self.size, start + size)
        return start

    def give_back(self, start: int, size: int) -> None:
        end, first = start + size, bisect.bisect(self._gaps, (start, start))
        last = first
        if first and self._gaps[first - 1][1] == start:
            first, start = first - 1, self._gaps[first - 1][0]
        if last < len(self._gaps) and self._gaps[last][0] == end:
            last, end = last + 1, self._gaps[last][1]
        self._gaps[first:last] = [(start, end)]
