"""Run-time dimensions, as 64-bit integers."""

from __future__ import annotations

from collections.abc import Callable

from eddyflow.codegen import arithmetic
from eddyflow.codegen.code import Code, Index, Value
from eddyflow.ir import Dim, Sym, dims


def evaluate(code: Code, dim: Dim, leaf: Callable[[dims.Atom], Index], saturate: bool = False) -> Index:
    """The value of a dimension. With `saturate`, for checks, data too large to add up cannot pass for small."""

    def value(dim: Dim) -> Index:
        return code.remembered((dim, saturate), lambda: polynomial(dim)) if isinstance(dim, Sym) else int(dim)

    def polynomial(dim: Sym) -> Index:
        careful = saturate and max(-dim.low, dim.high) > dims.LARGEST
        total: Index = 0
        for monomial, factor in sorted(dim.terms.items(), key=lambda term: not term[0]):
            term: Index = max(-dims.LARGEST, min(factor, dims.LARGEST))
            for part in map(atom, monomial):
                if careful and not _is(term, 1):
                    term = code.intrinsic("smul.fix.sat", term, part, extra=[code.value(0, "i32")])
                else:
                    term = part * term
            total = code.intrinsic("sadd.sat", total, term) if careful and not _is(total, 0) else term + total
        return total

    def atom(each: dims.Atom) -> Index:
        if each in each.leaves:
            return leaf(each)
        return code.remembered((each, saturate), lambda: compound(each, *code.alike(*map(value, each.args))))

    def compound(each: dims.Atom, first: Value, *rest: Value) -> Value:
        match each.kind:
            case "zero":
                return first.equals(0).to("zext", "i64")
            case "positive":
                return (first > 0).to("zext", "i64")
            case "min" | "max":
                return code.intrinsic("s" + each.kind, first, *rest)
            case "select":
                return code.select(first.differs(0), *rest)
            case "stretched":
                for other in rest:
                    first = code.select(first.equals(1), other, first)
                return first
        return arithmetic.divide("floordiv" if each.kind == "floordiv" else "floormod", first, rest[0])

    return value(dim)


def _is(index: Index, number: int) -> bool:
    return type(index) is int and index == number
