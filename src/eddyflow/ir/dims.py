"""Dimensions: an int, or a `Sym` that stands for an integer known only at run time.

A `Sym` is a polynomial over atoms. `==` and `!=` ask whether two are the same expression, so `a != b` does not
prove that their values differ: use `equal`. The order comparisons and `equal` give a condition, which is a bool
or a `Sym` that is 0 or 1.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eddyflow.ir.program import Origin, Tensor

LARGEST = 2**63 - 1
_serials = itertools.count()


class Uncompilable(Exception):
    """The graph is valid, but has no static form. The interpreter runs it."""

    origin: Origin | None = None


class NeedsValue(Uncompilable):
    """Tracing needs now what `subject` will be at run time. Specialising on the feeds may supply it."""

    def __init__(self, subject: Tensor | Sym) -> None:
        super().__init__("a value that decides a rank, an axis or a layout is known only at run time")
        self.subject = subject


class Atom:
    """A leaf (`dim` and `length` of a tensor, `value` of a scalar), or a function of dimensions."""

    __slots__ = ("args", "high", "kind", "leaves", "low", "serial", "table")

    def __init__(self, kind: str, args: tuple[Any, ...], low: int, high: int, table: dict[Any, Atom]) -> None:
        self.kind, self.args, self.low, self.high = kind, args, low, high
        self.table = table  # interns the atoms of one program, and dies with it
        self.serial = next(_serials)
        self.leaves: frozenset[Atom] = frozenset([self]) if kind in ("dim", "length", "value") else leaves(args)

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(map(str, self.args))})"


Monomial = tuple[Atom, ...]


class Sym:
    """A run-time integer."""

    __slots__ = ("_hash", "high", "low", "terms")
    __array_ufunc__ = None

    def __init__(self, terms: dict[Monomial, int]) -> None:
        self.terms = terms
        self._hash = hash(frozenset(terms.items()))
        self.low = self.high = 0
        for monomial, factor in terms.items():
            low = high = factor
            for atom in monomial:
                corners = (low * atom.low, low * atom.high, high * atom.low, high * atom.high)
                low, high = min(corners), max(corners)
            self.low += low
            self.high += high

    def __add__(self, other: Dim) -> Dim:
        if (theirs := _terms(other)) is None:
            return NotImplemented
        terms = dict(self.terms)
        for monomial, factor in theirs.items():
            terms[monomial] = terms.get(monomial, 0) + factor
        return _polynomial(terms)

    def __mul__(self, other: Dim) -> Dim:
        if (theirs := _terms(other)) is None:
            return NotImplemented
        terms: dict[Monomial, int] = {}
        for (left, a), (right, b) in itertools.product(self.terms.items(), theirs.items()):
            monomial = tuple(sorted(left + right, key=lambda atom: atom.serial))
            terms[monomial] = terms.get(monomial, 0) + a * b
        return _polynomial(terms)

    def __neg__(self) -> Dim:
        return self * -1

    def __sub__(self, other: Dim) -> Dim:
        return self + -other

    def __rsub__(self, other: int) -> Dim:
        return -self + other

    def __floordiv__(self, other: Dim) -> Dim:
        return _floordiv(self, other)

    def __rfloordiv__(self, other: int) -> Dim:
        return _floordiv(other, self)

    def __mod__(self, other: Dim) -> Dim:
        return _mod(self, other)

    def __rmod__(self, other: int) -> Dim:
        return _mod(other, self)

    def __lt__(self, other: Dim) -> Dim:
        return _positive(other - self)

    def __le__(self, other: Dim) -> Dim:
        return _positive(other - self + 1)

    def __gt__(self, other: Dim) -> Dim:
        return _positive(self - other)

    def __ge__(self, other: Dim) -> Dim:
        return _positive(self - other + 1)

    def __and__(self, other: Dim) -> Dim:
        return NotImplemented if _terms(other) is None else minimum(self, other)

    def __or__(self, other: Dim) -> Dim:
        return NotImplemented if _terms(other) is None else maximum(self, other)

    __radd__, __rmul__, __rand__, __ror__ = __add__, __mul__, __and__, __or__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sym) and self._hash == other._hash and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __bool__(self) -> bool:
        if self.low > 0 or self.high < 0:
            return True
        raise NeedsValue(self)

    def __index__(self) -> int:
        raise NeedsValue(self)

    @property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is no more than one."""
        (monomial, factor), *rest = self.terms.items()
        return monomial[0] if len(monomial) == 1 and factor == 1 and not rest else None

    def __repr__(self) -> str:
        parts = ([str(f)] * (f != 1 or not m) + [repr(atom) for atom in m] for m, f in self.terms.items())
        return " + ".join("*".join(part) for part in parts)


Dim = int | Sym
Shape = tuple[Dim, ...]


def symbol(kind: str, args: tuple[Any, ...], low: int, high: int, table: dict[Any, Atom]) -> Sym:
    """The atom with this kind and these arguments, made on first use."""
    if (atom := table.get((kind, args))) is None:
        atom = table[kind, args] = Atom(kind, args, low, high, table)
    return Sym({(atom,): 1})


def leaves(values: Iterable[Any]) -> frozenset[Atom]:
    """The leaf atoms of every `Sym` among `values`, looking inside tuples and lists."""
    found: frozenset[Atom] = frozenset()
    for value in values:
        if isinstance(value, Sym):
            found = found.union(*(atom.leaves for monomial in value.terms for atom in monomial))
        elif isinstance(value, tuple | list):
            found |= leaves(value)
    return found


def is_static(shape: Iterable[Dim | None]) -> bool:
    """Whether every dimension is an int."""
    return all(isinstance(dim, int) for dim in shape)


def bounds(dim: Dim) -> tuple[int, int]:
    """The least and the greatest value that `dim` can have."""
    return (dim.low, dim.high) if isinstance(dim, Sym) else (dim, dim)


def product(values: Iterable[Dim]) -> Dim:
    """The product of dimensions."""
    return math.prod(values)


def total(values: Iterable[Dim]) -> Dim:
    """The sum of dimensions."""
    return sum(values)


def equal(a: Dim, b: Dim) -> Dim:
    """The condition that two dimensions have the same value."""
    gap = a - b
    if not isinstance(gap, Sym):
        return bool(gap == 0)
    if gap.low > 0 or gap.high < 0:
        return False
    _, first = min(([atom.serial for atom in monomial], factor) for monomial, factor in gap.terms.items())
    return _apply("zero", (gap if first > 0 else -gap,), 0, 1)


def negate(condition: Dim) -> Dim:
    """The opposite condition."""
    return 1 - condition


def every(conditions: Iterable[Dim]) -> Dim:
    """The condition that all of these hold."""
    return functools.reduce(minimum, [True, *conditions])


def some(conditions: Iterable[Dim]) -> Dim:
    """The condition that at least one of these holds."""
    return functools.reduce(maximum, [False, *conditions])


def minimum(a: Dim, b: Dim) -> Dim:
    """The smaller of two dimensions."""
    low, high = bounds(a - b)
    if high <= 0 or low >= 0:
        return a if high <= 0 else b
    return _apply("min", (a, b), *map(min, bounds(a), bounds(b)))


def maximum(a: Dim, b: Dim) -> Dim:
    """The larger of two dimensions."""
    low, high = bounds(a - b)
    if high <= 0 or low >= 0:
        return b if high <= 0 else a
    return _apply("max", (a, b), *map(max, bounds(a), bounds(b)))


def clamp(dim: Dim, low: Dim, high: Dim) -> Dim:
    """`dim` brought within `low` and `high`, both included."""
    return minimum(maximum(dim, low), high)


def select(condition: Dim, a: Dim, b: Dim) -> Dim:
    """`a` where the condition holds, otherwise `b`."""
    if not isinstance(condition, Sym):
        return a if condition else b
    if a == b:
        return a
    ends = (*bounds(a), *bounds(b))
    return _apply("select", (condition, a, b), min(ends), max(ends))


def ceil_div(a: Dim, b: Dim) -> Dim:
    """`a / b` rounded up, for a positive `b`."""
    return (a + b - 1) // b


def stretched(a: Sym, b: Sym) -> Dim:
    """What two run-time dimensions broadcast to. Repeating it adds nothing, so loops reach a fixed point."""
    parts: set[Sym] = set()
    for dim in (a, b):
        parts.update(dim.atom.args if dim.atom and dim.atom.kind == "stretched" else [dim])
    return _apply("stretched", tuple(sorted(parts, key=hash)), 0, max(a.high, b.high))


def substitute(dim: Dim, replace: Callable[[Atom], Dim | None]) -> Dim:
    """`dim` with other values for the atoms for which `replace` has one."""

    def rebuilt(atom: Atom) -> Dim:
        if (new := replace(atom)) is not None:
            return new
        if atom in atom.leaves:
            return Sym({(atom,): 1})
        return _apply(atom.kind, tuple(substitute(arg, replace) for arg in atom.args), atom.low, atom.high)

    if not isinstance(dim, Sym):
        return dim
    return total(factor * product(map(rebuilt, monomial)) for monomial, factor in dim.terms.items())


def _terms(value: Any) -> dict[Monomial, int] | None:
    if isinstance(value, Sym):
        return value.terms
    return {(): int(value)} if hasattr(value, "bit_count") else None  # an int of Python's or NumPy's


def _polynomial(terms: dict[Monomial, int]) -> Dim:
    terms = {monomial: factor for monomial, factor in terms.items() if factor}
    return Sym(terms) if any(terms) else terms.get((), 0)


def _apply(kind: str, args: tuple[Dim, ...], low: int, high: int) -> Dim:
    if low == high:
        return low
    table = next(m[0].table for arg in args if isinstance(arg, Sym) for m in arg.terms if m)
    return symbol(kind, args, low, high, table)


def _positive(dim: Dim) -> Dim:
    low, high = bounds(dim)
    return low > 0 if low > 0 or high <= 0 else _apply("positive", (dim,), 0, 1)


def _divide(a: Dim, b: Dim) -> tuple[Dim, Dim]:
    """`q` and `r` with `a == q * b + r`, where `q` takes the terms that `b` plainly divides."""
    divisor = {m: f for m, f in (_terms(b) or {}).items() if f}
    if len(divisor) != 1:
        return (1, 0) if a == b else (0, a)
    [(atoms, factor)] = divisor.items()
    quotient: dict[Monomial, int] = {}
    for monomial, coefficient in (_terms(a) or {}).items():
        if coefficient % factor == 0 and all(monomial.count(atom) >= atoms.count(atom) for atom in atoms):
            rest = list(monomial)
            for atom in atoms:
                rest.remove(atom)
            quotient[tuple(rest)] = coefficient // factor
    whole = _polynomial(quotient)
    return whole, a - whole * b


def _floordiv(a: Dim, b: Dim) -> Dim:
    """Division by zero gives some number at run time and does not trap: ops check their divisors."""
    if _terms(a) is None or _terms(b) is None:
        return NotImplemented
    whole, rest = _divide(a, b)
    if rest == 0:
        return whole
    low, high = bounds(rest)
    if not isinstance(b, Sym) and b > 0:
        return whole + _apply("floordiv", (rest, b), low // b, high // b)
    reach = max(-low, high)
    return whole + _apply("floordiv", (rest, b), 0 if low >= 0 <= bounds(b)[0] else -reach, reach)


def _mod(a: Dim, b: Dim) -> Dim:
    if _terms(a) is None or _terms(b) is None:
        return NotImplemented
    _, rest = _divide(a, b)
    if rest == 0 or not (isinstance(rest, Sym) or isinstance(b, Sym)):
        return rest and rest % b
    low, high = bounds(b)
    return _apply("mod", (rest, b), min(low + 1, 0), max(high - 1, 0))
