"""Einsum, as views around one contraction."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from eddyflow import errors, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.registry import op

Label = str | int
"""A letter of the equation, or for an axis under the ellipsis its negative position from the ellipsis's end."""


class _Term(NamedTuple):
    """A tensor with a distinct label for each axis."""

    tensor: Tensor
    labels: list[Label]

    def arranged(self, labels: Sequence[Label]) -> Tensor:
        return ir.transpose(self.tensor, [self.labels.index(label) for label in labels])

    def summed_except(self, kept: Sequence[Label]) -> _Term:
        axes = [axis for axis, label in enumerate(self.labels) if label not in kept]
        return _Term(ir.reduce("add", self.tensor, axes), [label for label in self.labels if label in kept])


@op("Einsum")
def einsum(inputs: list[Tensor], *, equation: str | bytes) -> Tensor:
    """The sum of products of one or two tensors that `equation` describes, such as `ij,jk->ik`."""
    given, wanted = _parse(equation.decode() if isinstance(equation, bytes) else equation, inputs)
    sizes = _sizes(inputs, given)
    terms = [_distinct(x, labels, sizes) for x, labels in zip(inputs, given, strict=True)]
    if len(terms) == 1:
        return _spread(terms[0].summed_except(wanted), wanted, sizes)
    a, b = terms
    return _spread(
        _product(a.summed_except(wanted + b.labels), b.summed_except(wanted + a.labels), wanted), wanted, sizes
    )


def _parse(equation: str, inputs: list[Tensor]) -> tuple[list[list[Label]], list[Label]]:
    """The labels of each input's axes, and of the result's."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    subscripts = left.split(",")
    well_formed = all(re.fullmatch(r"[^.,>-]*(\.\.\.)?[^.,>-]*", each) for each in (*subscripts, right))
    if not (arrow and well_formed and len(subscripts) == len(inputs) <= 2):
        raise errors.InvalidArgumentError(f"{equation!r} is not an equation for {len(inputs)} of at most two inputs")

    def expand(text: str, hidden: int) -> list[Label]:
        before, ellipsis, after = text.partition("...")
        return [*before, *range(-hidden if ellipsis else 0, 0), *after]

    hidden = [x.rank - len(text.replace("...", "")) for x, text in zip(inputs, subscripts, strict=True)]
    given = [*map(expand, subscripts, hidden)]
    for x, text, labels in zip(inputs, subscripts, given, strict=True):
        ir.check(len(labels) == x.rank, "the subscripts '{}' do not fit shape {}", text, x.shape)
    ir.check("..." in right or not any(hidden), "the result of '{}' needs an ellipsis", equation)
    wanted = expand(right, max(hidden))
    ir.check(set(wanted) <= set().union(*given), "the result of '{}' has a label that no input has", equation)
    return given, wanted


def _sizes(inputs: list[Tensor], given: list[list[Label]]) -> dict[Label, Dim]:
    """The size of each label. Only axes under the ellipsis broadcast."""
    sizes: dict[Label, Dim] = {}
    for x, labels in zip(inputs, given, strict=True):
        for label, dim in zip(labels, x.shape, strict=True):
            known = sizes.get(label, dim)
            if isinstance(label, int):
                [sizes[label]] = ir.broadcast_shapes((known,), (dim,))
            else:
                sizes[label] = ir.same_dim(known, dim, "label {} has sizes {} and {}", label, known, dim)
    return sizes


def _distinct(x: Tensor, labels: list[Label], sizes: dict[Label, Dim]) -> _Term:
    """`x` with a diagonal for each repeated label, and without the axes along which it only broadcasts."""
    steps: list[Dim] = [
        1 if isinstance(label, str) or dim == sizes[label] else dims.negate(dims.equal(dim, 1))
        for label, dim in zip(labels, x.shape, strict=True)
    ]
    kept = list(dict.fromkeys(label for label, step in zip(labels, steps, strict=True) if step != 0))
    indices = tuple(
        ir.affine(len(kept), {kept.index(label): step} if label in kept else {})
        for label, step in zip(labels, steps, strict=True)
    )
    return _Term(ir.movement.unchecked_view(x, tuple(sizes[label] for label in kept), indices), kept)


def _product(a: _Term, b: _Term, wanted: list[Label]) -> _Term:
    batch = list(dict.fromkeys(label for label in wanted if label in a.labels and label in b.labels))
    # The operand with the result's last axis goes on the right, so that the result needs no transpose of that axis.
    free = [label for label in wanted if label not in batch]
    if free and free[-1] in a.labels and any(label in b.labels for label in free):
        a, b = b, a
    leader = max(b, a, key=lambda term: (term.tensor.array is not None, dims.bounds(term.tensor.size)[0]))
    summed = [label for label in leader.labels if label not in wanted]
    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]
    left, right = a.arranged(batch + rows + summed), b.arranged(batch + summed + columns)
    if summed:
        return _Term(ir.contract(left, right, len(batch), len(summed)), batch + rows + columns)
    left = ir.reshape(left, left.shape + (1,) * len(columns))
    right = ir.reshape(right, right.shape[: len(batch)] + (1,) * len(rows) + right.shape[len(batch) :])
    return _Term(left * right, batch + rows + columns)


def _spread(term: _Term, wanted: list[Label], sizes: dict[Label, Dim]) -> Tensor:
    """The result in its order of axes. A label that it repeats makes a diagonal among zeros."""
    if len(wanted) == len(term.labels):
        return term.arranged(wanted)
    indices = tuple(ir.affine(len(term.labels), {term.labels.index(label): 1}) for label in wanted)
    zeros = ir.zeros([sizes[label] for label in wanted], term.tensor.dtype)
    return ir.assembly.unchecked_update(zeros, term.tensor, indices)
