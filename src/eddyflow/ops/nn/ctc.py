"""Connectionist temporal classification over `[time, batch, classes]`: its loss and its two decoders."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.nn.activations import log_softmax
from eddyflow.ops.nn.ranking import largest_places
from eddyflow.ops.registry import op

Array = np.ndarray
_SPARSE: list[tuple[dtypes.DType, Sequence[ir.Dim | None]]] = [
    (dtypes.int64, [None, 2]),
    (dtypes.int64, [None]),
    (dtypes.int64, [2]),
]


def _check_inputs(inputs: Tensor, sequence_length: Tensor) -> None:
    require_rank(inputs, 3, "the inputs")
    steps, batch, classes = inputs.shape
    ir.check((steps > 0) & (classes > 0), "the inputs need steps and classes, but have shape {}", inputs.shape)
    ir.same_shape(sequence_length.shape, (batch,), "sequence_length and the batch")
    ir.check_range(sequence_length, steps + 1, "sequence length")


def _without_repeats(labels: Array) -> Array:
    return labels[np.diff(labels, prepend=-1) != 0]


def _as_sparse(rows: Sequence[Array]) -> list[Any]:
    lengths = np.array([len(row) for row in rows], np.int64)
    longest = lengths.max(initial=0)
    return [np.argwhere(np.arange(longest) < lengths[:, None]), np.concatenate([[], *rows]), (len(rows), longest)]


@op("CTCGreedyDecoder")
def greedy_decoder(
    inputs: Tensor, sequence_length: Tensor, *, merge_repeated: bool, blank_index: int
) -> tuple[Tensor, ...]:
    """The best class of each step, less blanks, as a sparse tensor; and the negated sum of their scores."""
    _check_inputs(inputs, sequence_length)
    steps, _, classes = inputs.shape
    ir.check((blank_index >= -classes) & (blank_index < classes), "blank_index {} is not a class", blank_index)
    live = ir.iota(steps, dtypes.int32)[:, None] < sequence_length
    best = largest_places(inputs, 1)[..., 0]
    kept = live & ir.not_equal(best, blank_index % classes)
    if merge_repeated:
        kept = kept & ir.not_equal(best, ir.pad(best, [(1, 0), (0, 0)], -1)[:-1])
    decoded = ir.host(lambda best, kept: _as_sparse([*map(np.extract, kept.T, best.T)]), [best, kept], _SPARSE)
    return *decoded, -ir.reduce("add", ir.select(live, ir.reduce("max", inputs, [2]), 0), [0])[:, None]


def _beam_search(steps: Array, width: int, count: int) -> tuple[list[Array], Array]:
    """The `count` likeliest labellings of log probabilities whose last class is the blank, and their own."""
    labels = steps.shape[1] - 1
    nodes: dict[tuple[int, int], int] = {(-1, -1): 0}  # a trie of prefixes: (parent, last label) -> number
    node, parent, last = np.array([0]), np.array([-1]), np.array([-1])
    # For each prefix in the beam, the log probability of the paths to it that end in a blank, and in a label.
    on_blank, on_label = np.zeros(1, steps.dtype), np.full(1, -np.inf, steps.dtype)
    for step in steps:
        total, size = np.logaddexp(on_blank, on_label), len(node)
        grown = np.where(np.arange(labels) == last[:, None], on_blank[:, None], total[:, None]) + step[:labels]
        stayed = on_label + step[last]
        child, source = np.nonzero(parent[:, None] == node)
        stayed[child] = np.logaddexp(stayed[child], grown[source, last[child]])
        grown[source, last[child]] = -np.inf
        on_blank = total + step[labels]
        scores = np.concatenate([np.logaddexp(on_blank, stayed), grown.ravel()])
        best = np.sort(np.argpartition(-scores, min(width, len(scores)) - 1)[:width])
        old, new = best[best < size], best[(best >= size) & (scores[best] > -np.inf)]
        source, label = np.divmod(new - size, max(labels, 1))
        made = [nodes.setdefault(key, len(nodes)) for key in zip(node[source].tolist(), label.tolist(), strict=True)]
        parent, last = np.append(parent[old], node[source]), np.append(last[old], label)
        node = np.append(node[old], np.array(made, int))
        on_blank = np.append(on_blank[old], np.full(len(new), -np.inf, steps.dtype))
        on_label = np.append(stayed[old], scores[new])
    if count > len(node):
        raise errors.InvalidArgumentError(f"top_paths is {count}, but the beam holds only {len(node)}")
    total, links = np.logaddexp(on_blank, on_label), list(nodes)

    def spell(at: int) -> Array:
        backwards = []
        while at:
            at, label = links[at]
            backwards.append(label)
        return np.array(backwards[::-1], np.int64)

    best = np.argsort(-total, kind="stable")[:count]
    return [spell(at) for at in node[best]], total[best]


@op("CTCBeamSearchDecoder")
def beam_search_decoder(
    inputs: Tensor, sequence_length: Tensor, *, beam_width: int, top_paths: int, merge_repeated: bool
) -> tuple[Any, ...]:
    """The likeliest labellings that a prefix search finds, each as a sparse tensor, and their log probabilities."""
    _check_inputs(inputs, sequence_length)
    ir.check(top_paths <= beam_width, "top_paths is {}, which is over the beam_width of {}", top_paths, beam_width)

    def decode(steps: Array, lengths: Array) -> list[Any]:
        found = [_beam_search(steps[:length, row], beam_width, top_paths) for row, length in enumerate(lengths)]
        ranked = [
            [_without_repeats(paths[k]) if merge_repeated else paths[k] for paths, _ in found] for k in range(top_paths)
        ]
        scores = np.reshape([scores for _, scores in found], (len(lengths), top_paths))
        return [*(part for rows in ranked for part in _as_sparse(rows)), scores]

    outputs = [*_SPARSE * top_paths, (inputs.dtype, [inputs.shape[1], top_paths])]
    *parts, scores = ir.host(decode, [log_softmax(inputs), sequence_length], outputs)
    return parts[0::3], parts[1::3], parts[2::3], scores


def _label_rows(indices: Array, values: Array, batch: int, blank: int) -> list[Array]:
    """The labels of each sequence. One of `blank` or above ends it."""
    owners = indices[:, 0]
    if np.any(np.diff(owners, prepend=0, append=batch - 1) < 0) or np.any(values < 0):
        raise errors.InvalidArgumentError(f"labels cannot be negative, and must be in order within a batch of {batch}")
    rows = np.split(values, np.searchsorted(owners, np.arange(1, batch)))
    for number, row in enumerate(rows):
        if np.any((row[:-1] >= blank) & (row[1:] < blank)):
            raise errors.InvalidArgumentError(f"sequence {number} has labels after one that is not under {blank}")
    return [row[row < blank] for row in rows]


def _arrivals(emitted: Array, states: Array, merge_repeated: bool) -> Array:
    """The log probability of reaching each state at each step, before its own output counts.

    `states` is `[batch, 2 * labels + 1]`, with blanks around the labels, and `emitted` is `[time, *states.shape]`.
    """
    is_label = np.arange(states.shape[1]) % 2 == 1
    stay = np.where(is_label & (not merge_repeated), -np.inf, 0)
    skip = np.where(is_label & ((states != np.roll(states, 2, 1)) | (not merge_repeated)), 0, -np.inf)
    arrivals, before = np.full(emitted.shape, -np.inf), np.full((len(states), states.shape[1] + 2), -np.inf)
    arrivals[0, :, :2] = 0
    for time in range(1, len(emitted)):
        before[:, 2:] = arrivals[time - 1] + emitted[time - 1]
        arrivals[time] = np.logaddexp(np.logaddexp(before[:, 2:] + stay, before[:, 1:-1]), before[:, :-2] + skip)
    return arrivals


def _loss_and_gradient(steps: Array, rows: list[Array], lengths: Array, merge_repeated: bool) -> tuple[Array, Array]:
    """The forward-backward algorithm over the whole batch. Backward is forward over each sequence reversed."""
    times, batch, classes = steps.shape
    sizes = np.array([2 * len(row) + 1 for row in rows])
    states = np.full((batch, sizes.max()), classes - 1)
    for state, row in zip(states, rows, strict=True):
        state[1 : 2 * len(row) : 2] = row
    time, sequence, place = np.ogrid[:times, :batch, : states.shape[1]]
    live = time < lengths[:, None]
    emitted = np.where(live & (place < sizes[:, None]), steps[time, sequence, states], -np.inf)
    mirror = (lengths[:, None] - 1 - time) % times, sequence, (sizes[:, None] - 1 - place) % states.shape[1]
    backward = _arrivals(emitted[mirror], states[mirror[1:]][0], merge_repeated)[mirror]
    through = _arrivals(emitted, states, merge_repeated) + emitted + backward
    likelihood = np.logaddexp.reduce(through[0], 1, keepdims=True)
    gradient = np.exp(steps) * live
    shares = np.exp(through - np.where(likelihood > -np.inf, likelihood, 0)).astype(steps.dtype)
    np.subtract.at(gradient, (time, sequence, states), shares)
    return np.where(lengths > 0, -likelihood[:, 0], 0), gradient


@op("CTCLoss")
def ctc_loss(
    inputs: Tensor,
    labels_indices: Tensor,
    labels_values: Tensor,
    sequence_length: Tensor,
    *,
    preprocess_collapse_repeated: bool,
    ctc_merge_repeated: bool,
    ignore_longer_outputs_than_inputs: bool,
) -> tuple[Tensor, ...]:
    """The negative log likelihood of each sequence's labels, and its gradient. The last class is the blank."""
    _check_inputs(inputs, sequence_length)
    ir.check(inputs.shape[1] > 0, "the batch cannot be empty")
    require_rank(labels_values, 1, "labels_values")
    ir.same_shape(labels_indices.shape, (labels_values.shape[0], 2), "labels_indices and a pair for each label")

    def compute(steps: Array, indices: Array, values: Array, lengths: Array) -> tuple[Array, Array]:
        rows = _label_rows(indices, values, len(lengths), steps.shape[2] - 1)
        rows = [*map(_without_repeats, rows)] if preprocess_collapse_repeated else rows
        if not np.isin(np.arange(len(rows)), indices[:, 0]).all():
            raise errors.InvalidArgumentError("every sequence of the batch needs a label, even if only the blank")
        sizes = np.array([*map(len, rows)])
        too_long = (sizes > lengths) & (lengths > 0)
        if too_long.any() and not ignore_longer_outputs_than_inputs:
            raise errors.InvalidArgumentError(
                f"sequence {too_long.argmax()} has more labels than steps; ignore_longer_outputs_than_inputs skips it"
            )
        return _loss_and_gradient(steps, rows, np.where(too_long, 0, lengths), ctc_merge_repeated)

    outputs = [(inputs.dtype, inputs.shape[1:2]), (inputs.dtype, inputs.shape)]
    return tuple(ir.host(compute, [log_softmax(inputs), labels_indices, labels_values, sequence_length], outputs))
