"""Non-max suppression: a loop that takes the best box left, and lowers the scores of those that overlap it."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Operand, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.math.precision import widened
from eddyflow.ops.math.rounding import times
from eddyflow.ops.registry import op

Rescore = Callable[[Tensor, Dim, Dim], Tensor]
"""From the scores of a class, that class and the box just taken, the new scores. A suppressed box has -inf."""


def _first(x: Tensor, value: Tensor) -> Dim:
    return ir.reduce("min", ir.select(ir.equal(x, value), ir.iota(x.shape[0], dtypes.int32), x.shape[0])).item()


def _select(
    scores: Tensor, floor: Operand, most: Dim, most_of_a_class: Dim, rescore: Rescore
) -> tuple[Dim, list[Tensor]]:
    """Take boxes in falling order of `scores[class, box]`, for as long as they are above `floor`.

    Returns how many were taken, and their boxes, classes and scores in vectors of `most` that end in zeros.
    """
    ir.check((most >= 0) & (most_of_a_class >= 0), "the number of boxes to keep cannot be negative")
    classes, boxes = scores.shape
    if 0 in scores.shape or most == 0:
        return 0, [ir.zeros([most], dtype) for dtype in (dtypes.int32, dtypes.int32, scores.dtype)]

    def more(count: Tensor, scores: Tensor, leaders: Tensor, *_: Tensor) -> Tensor:
        return (count < most) & (ir.reduce("max", leaders) > -inf) & (most_of_a_class > 0)

    def take(count: Tensor, scores: Tensor, leaders: Tensor, tally: Tensor, *taken: Tensor) -> list[Tensor]:
        best = ir.reduce("max", leaders)
        kind = 0 if classes == 1 else _first(leaders, best)
        box, so_far = _first(scores[kind], best), tally[kind] + 1
        row = rescore(scores[kind], kind, box)
        left = (row > floor) & ir.not_equal(ir.iota(boxes, dtypes.int32), box) & (so_far < most_of_a_class)
        row = ir.select(left, row, -inf)
        state = [
            ir.assign(x, kind, new) for x, new in ((scores, row), (leaders, ir.reduce("max", row)), (tally, so_far))
        ]
        return [
            count + 1,
            *state,
            *(ir.assign(x, count.item(), new) for x, new in zip(taken, (box, kind, best), strict=True)),
        ]

    scores = ir.select(scores > floor, scores, -inf)
    state = [ir.zeros((), dtypes.int64), scores, ir.reduce("max", scores, [1]), ir.zeros([classes], dtypes.int64)]
    empty = [ir.zeros([most], dtype) for dtype in (dtypes.int32, dtypes.int32, scores.dtype)]
    count, _, _, _, *taken = ir.while_loop(more, take, state + empty)
    return count.item(), taken


def _edges(boxes: Tensor) -> Tensor:
    """`[..., boxes, 4]` of any two opposite corners, as `[..., 4, boxes]` of top, left, bottom and right."""
    first, second = (ir.move_axis(widened(corner), -1, -2) for corner in (boxes[..., :2], boxes[..., 2:]))
    return ir.concat([ir.minimum(first, second), ir.maximum(first, second)], -2)


def _overlaps(edges: Tensor, box: Dim) -> Tensor:
    """The intersection over union of one box with each."""
    height, width = (
        ir.maximum(ir.minimum(edges[k + 2], edges[k + 2, box]) - ir.maximum(edges[k], edges[k, box]), 0) for k in (0, 1)
    )
    area, own = (times(x[2] - x[0], x[3] - x[1]) for x in (edges, edges[:, box]))
    shared = times(height, width)
    return ir.select((area > 0) & (own > 0), shared / (own + area - shared), 0)


def _scalar(x: Tensor, what: str) -> Tensor:
    require_rank(x, 0, what)
    return widened(x)


def _iou_limit(threshold: Tensor) -> Tensor:
    threshold = _scalar(threshold, "iou_threshold")
    ir.check((threshold >= 0) & (threshold <= 1), "iou_threshold must be in [0, 1]")
    return threshold


def _select_of_one_class(
    scores: Tensor, size: Tensor, floor: Tensor | None, rescore: Rescore, pad: bool = False
) -> list[Tensor]:
    """The indices and scores of the boxes that are kept, and their number."""
    most = _scalar(size, "max_output_size").item()
    most = most if pad else dims.minimum(most, scores.shape[0])
    lowest = -inf if floor is None else _scalar(floor, "score_threshold")
    count, (indices, _, kept) = _select(widened(scores)[None], lowest, most, most, rescore)
    results = [x if pad else ir.narrow(x, 0, 0, count) for x in (indices, ir.cast(kept, scores.dtype))]
    return [*results, ir.from_dims(count, dtypes.int32)]


@op("NonMaxSuppressionV5")
def soft_non_max_suppression(
    boxes: Tensor,
    scores: Tensor,
    max_output_size: Tensor,
    iou_threshold: Tensor,
    score_threshold: Tensor | None,
    soft_nms_sigma: Tensor,
    *,
    pad_to_max_output_size: bool,
) -> tuple[Tensor, ...]:
    """The indices, scores and number of the boxes kept. With a positive sigma, overlaps only lower a score."""
    require_rank(scores, 1, "scores")
    ir.same_shape(boxes.shape, (scores.shape[0], 4), "the boxes and four corners for each score")
    edges, limit = _edges(ir.assume_shape(boxes, (scores.shape[0], 4))), _iou_limit(iou_threshold)
    sigma = _scalar(soft_nms_sigma, "soft_nms_sigma")
    ir.check(sigma >= 0, "soft_nms_sigma cannot be negative")

    def rescore(row: Tensor, _: Dim, box: Dim) -> Tensor:
        overlaps = _overlaps(edges, box)
        hard = ir.select(overlaps > limit, -inf, row)
        return ir.select(sigma > 0, row * ir.exp(-0.5 / sigma * overlaps * overlaps), hard)

    return tuple(_select_of_one_class(scores, max_output_size, score_threshold, rescore, pad_to_max_output_size))


@op("NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionV4")
def non_max_suppression(
    boxes: Tensor,
    scores: Tensor,
    max_output_size: Tensor,
    iou_threshold: Tensor,
    score_threshold: Tensor | None = None,
    *,
    pad_to_max_output_size: bool = False,
) -> tuple[Tensor, Tensor]:
    """The indices and number of the boxes that no better one overlaps by more than the threshold."""
    thresholds = (iou_threshold, score_threshold, ir.zeros((), dtypes.float32))
    indices, _, count = soft_non_max_suppression(
        boxes, scores, max_output_size, *thresholds, pad_to_max_output_size=pad_to_max_output_size
    )
    return indices, count


@op("NonMaxSuppression")
def first_non_max_suppression(
    boxes: Tensor, scores: Tensor, max_output_size: Tensor, *, iou_threshold: float
) -> Tensor:
    """Non-max suppression with the threshold as an attribute."""
    return non_max_suppression(boxes, scores, max_output_size, ir.constant(iou_threshold, dtypes.float32))[0]


@op("NonMaxSuppressionWithOverlaps")
def non_max_suppression_with_overlaps(
    overlaps: Tensor, scores: Tensor, max_output_size: Tensor, overlap_threshold: Tensor, score_threshold: Tensor
) -> Tensor:
    """Non-max suppression by a given matrix of overlaps."""
    require_rank(scores, 1, "scores")
    ir.same_shape(overlaps.shape, scores.shape * 2, "the overlaps and a row and a column for each score")
    overlaps, limit = ir.assume_shape(overlaps, scores.shape * 2), _scalar(overlap_threshold, "overlap_threshold")
    return _select_of_one_class(
        scores, max_output_size, score_threshold, lambda row, _, box: ir.select(overlaps[:, box] > limit, -inf, row)
    )[0]


@op("CombinedNonMaxSuppression")
def combined_non_max_suppression(
    boxes: Tensor,
    scores: Tensor,
    max_output_size_per_class: Tensor,
    max_total_size: Tensor,
    iou_threshold: Tensor,
    score_threshold: Tensor,
    *,
    pad_per_class: bool,
    clip_boxes: bool,
) -> tuple[Tensor, ...]:
    """For each image, the boxes, scores, classes and number of the best detections, suppressed within each class."""
    require_rank(boxes, 4, "boxes")
    require_rank(scores, 3, "scores")
    batch, count, classes = scores.shape
    boxes = ir.broadcast_to(boxes, (batch, count, dims.select(dims.equal(boxes.shape[2], 1), 1, classes), 4))
    each = _scalar(max_output_size_per_class, "max_output_size_per_class").item()
    most = _scalar(max_total_size, "max_total_size").item()
    ir.check((each > 0) & (most > 0), "the numbers of boxes to keep must be positive, but are {} and {}", each, most)
    most = dims.minimum(most, each * classes) if pad_per_class else most
    limit, floor = _iou_limit(iou_threshold), _scalar(score_threshold, "score_threshold")
    sets = boxes.shape[2]

    def detect(image: Dim, *results: Tensor) -> list[Tensor]:
        edges = _edges(ir.move_axis(boxes[image], 1, 0))

        def rescore(row: Tensor, kind: Dim, box: Dim) -> Tensor:
            return ir.select(_overlaps(edges[kind % sets], box) > limit, -inf, row)

        found, (indices, kinds, kept) = _select(ir.transpose(scores[image], [1, 0]), floor, most, each, rescore)
        corners = ir.gather(ir.reshape(boxes[image], (count * sets, 4)), indices * sets + kinds % sets)
        corners = ir.minimum(ir.maximum(corners, 0), 1) if clip_boxes else corners
        values = (ir.select(ir.iota(most)[:, None] < found, corners, 0), kept, ir.cast(kinds, dtypes.float32), found)
        return [ir.assign(result, image, value) for result, value in zip(results, values, strict=True)]

    empty = [ir.zeros((batch, most, *rest), dtypes.float32) for rest in ([4], [], [])]
    return tuple(
        ir.repeat(dims.select(count * classes > 0, batch, 0), detect, [*empty, ir.zeros([batch], dtypes.int32)])
    )
