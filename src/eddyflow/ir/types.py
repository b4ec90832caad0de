"""What is known of a value before it exists, and what two such descriptions have in common."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

from eddyflow.dtypes import DType
from eddyflow.ir.dims import Dim, Sym, Uncompilable

Partial = tuple[Dim | None, ...]
"""A shape of known rank. None is a dimension that only the value itself can tell."""


@dataclass(frozen=True, slots=True)
class Type:
    """The type of a tensor. A list is a variant scalar with a `content`."""

    dtype: DType
    shape: Partial
    content: ListType | None = None


@dataclass(frozen=True, slots=True)
class Declared:
    """What a list was declared to hold. Control flow blurs a field to None where its paths disagree."""

    dtype: DType | None = None
    shape: Partial | None = None
    limit: Dim | None = -1  # the most items that it may hold; -1 for any number


@dataclass(frozen=True, slots=True)
class ListType:
    """The type of a list. `item` covers every slot that is set; it is None while no slot can be."""

    declared: Declared
    item: Type | None
    length: Dim | None
    full: bool  # no slot is unset
    values: Partial | None = None  # the elements that all items, which are small integer tensors, are known to have
    arms: tuple[Type | None, ...] = ()  # in place of `item`: a type for each slot, of which at most one is set


def join(a: Type | None, b: Type | None) -> Type | None:
    """The narrowest type that covers both."""
    if a is None or b is None or a == b:
        return a or b
    if a.dtype != b.dtype or len(a.shape) != len(b.shape):
        kinds = " and ".join(f"{t.dtype} of rank {len(t.shape)}" for t in (a, b))
        raise Uncompilable(f"one value is both {kinds}, depending on the path taken")
    content = _join_lists(a.content, b.content) if a.content and b.content else None
    return Type(a.dtype, _common(a.shape, b.shape), content)


def _common(a: Partial, b: Partial) -> Partial:
    return tuple(x if x == y else None for x, y in zip(a, b, strict=True))


def _join_lists(a: ListType, b: ListType) -> ListType:
    x, y = a.declared, b.declared
    if x.dtype and y.dtype and x.dtype != y.dtype:
        raise Uncompilable(f"one list holds both {x.dtype} and {y.dtype}, depending on the path taken")
    shape = None if x.shape is None or y.shape is None or len(x.shape) != len(y.shape) else _common(x.shape, y.shape)
    declared = Declared(x.dtype or y.dtype, shape, x.limit if x.limit == y.limit else None)
    if (a.arms or b.arms) and (a.item or b.item):
        raise Uncompilable("what an optional holds depends on the path taken")
    length = a.length if a.length == b.length else None
    arms = tuple(itertools.starmap(join, itertools.zip_longest(a.arms, b.arms)))
    values = common_values(a.values, b.values) if a.item and b.item else a.values if a.item else b.values
    return ListType(declared, join(a.item, b.item), length, a.full and b.full, values, arms)


def common_values(a: Partial | None, b: Partial | None) -> Partial | None:
    """The elements on which two tensors are known to agree."""
    return _common(a, b) if a and b and len(a) == len(b) else None


def forget(type_: Type, keep: Callable[[Sym], bool]) -> Type:
    """`type_` without the run-time dimensions that `keep` refuses."""

    def kept(dim: Dim | None) -> Dim | None:
        return dim if not isinstance(dim, Sym) or keep(dim) else None

    content = type_.content
    if content:
        shape, limit = content.declared.shape, content.declared.limit
        declared = replace(content.declared, shape=shape and tuple(map(kept, shape)), limit=kept(limit))
        item, *arms = (each and forget(each, keep) for each in (content.item, *content.arms))
        values = content.values and tuple(map(kept, content.values))
        content = ListType(declared, item, kept(content.length), content.full, values, tuple(arms))
    return Type(type_.dtype, tuple(map(kept, type_.shape)), content)
