"""The largest elements of each row, and their order."""

from __future__ import annotations

import heapq

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims, scalars
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.nn.layout import flat
from eddyflow.ops.registry import op

MOST_SELECTIONS = 32
"""Up to this `k`, vectorised passes that each find one element cost less than a call to a sort."""


def _select_largest(keys: Tensor, k: Dim) -> Tensor:
    """Find the `k` largest one after another, each as the best of those that come after the one before."""
    length, rows = keys.shape[-1], keys.shape[:-1]
    places, lowest = ir.iota(length, dtypes.int32), scalars.identity("max", keys.dtype)

    def step(at: Dim, found: Tensor, value: Tensor, place: Tensor) -> list[Tensor]:
        later = (keys < value) | (ir.equal(keys, value) & (places > place))
        value = ir.reduce("max", ir.select(later, keys, lowest), [-1], keep_dims=True)
        place = ir.reduce("min", ir.select(later & ir.equal(keys, value), places, length), [-1], keep_dims=True)
        return [ir.update(found, place, [*[0] * len(rows), at]), value, place]

    highest = ir.full((*rows, 1), scalars.identity("min", keys.dtype), keys.dtype)
    start = [ir.zeros((*rows, k), dtypes.int32), highest, ir.full((*rows, 1), -1, dtypes.int32)]
    return (step(0, *start) if k == 1 else ir.repeat(k, step, start))[0]


def _sort_largest(keys: np.ndarray, k: np.ndarray) -> np.ndarray:
    falling = -keys if keys.dtype.kind == "f" else ~keys
    if not 0 < 4 * k < keys.shape[-1]:
        return np.argsort(falling, kind="stable")[..., :k]
    # Only the k best are sorted. Of those that tie with the last of them, the first ones count.
    last = np.partition(falling, k - 1)[..., k - 1 : k]
    better, tied = falling < last, falling == last
    kept = better | (tied & (tied.cumsum(-1) <= k - better.sum(-1, keepdims=True)))
    places = np.nonzero(kept)[-1].reshape(*keys.shape[:-1], k)
    return np.take_along_axis(places, np.argsort(np.take_along_axis(falling, places, -1), kind="stable"), -1)


def largest_places(x: Tensor, k: Dim) -> Tensor:
    """The int32 places of the `k` largest of each row, largest first. Ties keep their order; NaN counts as infinity."""
    keys = ir.select(ir.equal(x, x), widened(x), np.inf) if x.dtype.is_floating else x

    def by_sorting() -> list[Tensor]:
        return ir.host(_sort_largest, [keys, ir.from_dims(k)], [(dtypes.int32, (*x.shape[:-1], k))])

    return ir.cond(k <= MOST_SELECTIONS, lambda: [_select_largest(keys, k)], by_sorting)[0]


def _heap_largest(keys: np.ndarray, count: np.ndarray) -> np.ndarray:
    """The places of the largest of each row as they lie in TensorFlow's heap, which is what it gives unsorted."""
    k = int(count)
    places = np.empty((*keys.shape[:-1], k), np.int32)
    for at in np.ndindex(keys.shape[:-1]):
        row, start = keys[at], k + 1
        heap = [(value, -place) for place, value in enumerate(row[:start].tolist())]
        heapq.heapify(heap)
        heapq.heappop(heap)
        while start < len(row):
            # Most elements cannot enter the heap, so they are sifted out in stretches that double.
            hopeful = start + np.flatnonzero(row[start : 2 * start] > heap[0][0])
            for entry in zip(row[hopeful].tolist(), (-hopeful).tolist(), strict=True):
                if entry > heap[0]:
                    heapq.heappop(heap)
                    heapq.heappush(heap, entry)
            start *= 2
        places[at] = [-place for _, place in heap]
    return places


def take_from_rows(x: Tensor, places: Tensor) -> Tensor:
    """The elements of each row of `x` at that row's `places`."""
    rows = x.shape[:-1]
    starts = ir.reshape(ir.iota(dims.product(rows)), (*rows, 1)) * x.shape[-1]
    return ir.gather(flat(x), starts + ir.cast(places, dtypes.int64))


def _top_k(x: Tensor, k: Dim, index_type: DType = dtypes.int32, ordered: bool = True) -> tuple[Tensor, Tensor]:
    ir.check(x.rank > 0, "the input must have at least one axis, but is a scalar")
    ir.check((k >= 0) & (k <= x.shape[-1]), "cannot take the {} largest of each row of shape {}", k, x.shape)
    [places] = ir.cond(
        ordered or dims.some([k <= 1, k >= x.shape[-1]]),
        lambda: [largest_places(x, k)],
        lambda: ir.host(_heap_largest, [widened(x), ir.from_dims(k)], [(dtypes.int32, (*x.shape[:-1], k))]),
    )
    return take_from_rows(x, places), ir.cast(places, index_type)


@op("TopK")
def top_k(input: Tensor, *, k: int, sorted: bool) -> tuple[Tensor, Tensor]:
    """The `k` largest elements of each row and their indices; largest first if `sorted`."""
    return _top_k(input, k, ordered=sorted)


@op("TopKV2")
def top_k_v2(input: Tensor, k: Tensor, *, sorted: bool, index_type: DType) -> tuple[Tensor, Tensor]:
    """TopK, with `k` as an input."""
    require_rank(k, 0, "k")
    return _top_k(input, k.item(), index_type, sorted)


@op("ApproxTopK", ignores="recall_target reduction_input_size_override")
def approx_top_k(input: Tensor, *, k: int, reduction_dimension: int, is_max_k: bool) -> tuple[Tensor, Tensor]:
    """The `k` largest or smallest along an axis. They are exact, which meets any recall."""
    x = ir.move_axis(input, reduction_dimension, -1)
    _, places = _top_k(x if is_max_k else -x, k)
    values = take_from_rows(x, places)
    return ir.move_axis(values, -1, reduction_dimension), ir.move_axis(places, -1, reduction_dimension)


def _in_top_k(predictions: Tensor, targets: Tensor, k: Dim) -> Tensor:
    require_rank(predictions, 2, "predictions")
    rows, classes = predictions.shape
    ir.same_shape(targets.shape, (rows,), "the targets and the rows of the predictions")
    chosen = ir.equal(ir.iota(classes, targets.dtype), ir.assume_shape(targets, (rows,))[:, None])
    own = ir.reduce("max", ir.select(chosen, predictions, -np.inf), [1], keep_dims=True)
    ahead = ir.reduce("add", ir.cast(predictions > own, dtypes.int64), [1])
    finite = ir.reduce("and", ir.absolute(predictions) < np.inf, [1])
    return (ahead < k) & finite & (own[:, 0] > -np.inf)


@op("InTopK")
def in_top_k(predictions: Tensor, targets: Tensor, *, k: int) -> Tensor:
    """Whether fewer than `k` classes beat the target. False for a target out of range or a row that is not finite."""
    return _in_top_k(predictions, targets, k)


@op("InTopKV2")
def in_top_k_v2(predictions: Tensor, targets: Tensor, k: Tensor) -> Tensor:
    """InTopK, with `k` as an input."""
    require_rank(k, 0, "k")
    return _in_top_k(predictions, targets, k.item())


@op("NthElement")
def nth_element(input: Tensor, n: Tensor, *, reverse: bool) -> Tensor:
    """The element that sorting would put at place `n` of each row."""
    require_rank(n, 0, "n")
    ir.check(input.rank > 0, "the input must have at least one axis, but is a scalar")
    length, at = input.shape[-1], n.item()
    ir.check((at >= 0) & (at < length), "n is {}, which is not in [0, {})", at, length)
    inputs = [input, ir.from_dims(length - 1 - at if reverse else at)]
    return ir.host(
        lambda x, at: np.partition(scalars.widen(x), at)[..., at], inputs, [(input.dtype, input.shape[:-1])]
    )[0]


def _falling_fit(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pool adjacent violators: a run joins the one before it for as long as its mean is higher."""
    fit, segments = np.empty(rows.shape), np.empty(rows.shape, np.int32)
    for row in np.ndindex(rows.shape[:-1]):
        sums: list[float] = []
        counts: list[int] = []
        for total in rows[row].astype(np.float64).tolist():
            count = 1
            while sums and total / count > sums[-1] / counts[-1]:
                total, count = total + sums.pop(), count + counts.pop()
            sums.append(total)
            counts.append(count)
        fit[row], segments[row] = np.repeat(np.divide(sums, counts), counts), np.repeat(range(len(counts)), counts)
    return fit, segments


@op("IsotonicRegression")
def isotonic_regression(input: Tensor, *, output_dtype: DType) -> tuple[Tensor, ...]:
    """The nearest row that never rises, and the number of the constant run that each element is in."""
    ir.check(input.rank > 0, "the input must have at least one axis, but is a scalar")
    return tuple(ir.host(_falling_fit, [input], [(output_dtype, input.shape), (dtypes.int32, input.shape)]))
