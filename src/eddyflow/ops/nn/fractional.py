"""Pools that shrink an image by any ratio, over cells whose sizes are drawn at random."""

from __future__ import annotations

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Dim, Shape, Tensor, dims
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.nn.layout import flat
from eddyflow.ops.nn.pooling import add_at, positions
from eddyflow.ops.random.distributions import full_integers
from eddyflow.ops.random.streams import reserve
from eddyflow.ops.registry import Context, op

WITHIN_CELL = (2, 4)


def _shuffled_edges(words: np.ndarray, length: int) -> np.ndarray:
    """Cells of two neighbouring sizes in a random order: one cell for each word."""
    count = len(words)
    sizes = length // count + (np.arange(count) < length % count)
    for at, other in enumerate(np.arange(count) + words % np.arange(count, 0, -1)):
        sizes[at], sizes[other] = sizes[other], sizes[at]
    return np.append(0, sizes.cumsum())


def _shifted_edges(words: np.ndarray, length: int, count: int) -> np.ndarray:
    """Evenly spaced edges, moved by one random offset and rounded up."""
    ratio, least = length / count, length // count
    uniform = ((int(words[0]) % 2**20) << 32 | int(words[1])) / 2**52
    offset = uniform * min((least + 2) / ratio - 1, (length + 1 - least) / ratio - (count - 1))
    return np.concatenate([[0], np.ceil(ratio * (np.arange(1, count) + offset)) - 1, [length]])


def _cells(shape: Shape, edges: tuple[Tensor, Tensor], overlapping: bool) -> tuple[Tensor, Tensor]:
    """The flat index of each element of each cell, as `[N, rows, taps, columns, taps, C]`, and which are real."""
    ir.check(len(shape) == 4 and dims.product(shape[1:3]) > 0, "expected a batch of images, but got shape {}", shape)
    places, real = [], []
    for length, edge in zip(shape[1:3], edges, strict=True):
        require_rank(edge, 1, "a pooling sequence")
        start, end = edge[:-1, None], ir.minimum(edge[1:, None] + int(overlapping), length)
        ir.check((start >= 0) & (start < end), "a pooling sequence must rise within [0, {}]", length)
        taps = start + ir.iota(dims.maximum(ir.reduce("max", end - start).item(), 1))
        places.append(ir.minimum(taps, end - 1))
        real.append(taps < end)
    pixels = (positions((shape[0], 1, 1, 1, 1)) * shape[1] + places[0][..., None, None]) * shape[2] + places[1]
    return pixels[..., None] * shape[3] + ir.iota(shape[3]), (real[0][..., None, None] & real[1])[..., None]


def _sizes(real: Tensor, like: Tensor) -> Tensor:
    return ir.reduce("add", ir.cast(real, like.dtype), [1, 3])


@op("FractionalMaxPool", "FractionalAvgPool")
def fractional_pool(
    value: Tensor,
    *,
    pooling_ratio: list[float],
    pseudo_random: bool,
    overlapping: bool,
    deterministic: bool,
    seed: int,
    seed2: int,
    context: Context,
) -> tuple[Tensor, ...]:
    """The largest or the mean element of each cell, and the edges of the cells along the rows and the columns."""
    require_rank(value, 4, "the input")
    valid = len(pooling_ratio) == 4 and min(pooling_ratio) >= 1
    ir.check(valid, "pooling_ratio must be 4 numbers of at least 1, but is {}", pooling_ratio)
    ir.check(deterministic or seed == seed2 == 0, "seeds have no use unless deterministic is set")
    if pooling_ratio[0] != 1 or pooling_ratio[3] != 1:
        raise errors.UnimplementedError(f"this op pools only along spatial axes, but pooling_ratio is {pooling_ratio}")
    stream = reserve(context, seed, seed2, 0 if deterministic else value.shape[1] + value.shape[2])

    def draw(words: np.ndarray, length: np.ndarray, count: np.ndarray) -> np.ndarray:
        if length % count == 0:
            return np.arange(0, length + 1, length // count)
        return _shifted_edges(words, int(length), int(count)) if pseudo_random else _shuffled_edges(words, int(length))

    edges = []
    for length, ratio in zip(value.shape[1:3], pooling_ratio[1:3], strict=True):
        count: Dim = ir.cast(ir.as_tensor(length, dtypes.float32) / ratio, dtypes.int32).item()
        ir.check(count > 0, "a ratio of {} leaves nothing of an axis of {}", ratio, length)
        used = 2 if pseudo_random else count
        edges += ir.host(
            draw,
            [full_integers(stream, (used,), dtypes.uint32), *map(ir.from_dims, (length, count))],
            [(dtypes.int64, [count + 1])],
        )
        stream = stream.skip(ir.from_dims(dims.select(dims.equal(length % count, 0), 0, dims.ceil_div(used, 4))))
    places, real = _cells(value.shape, (edges[0], edges[1]), overlapping)
    cells = ir.gather(flat(value), places)
    if context.node.op == "FractionalMaxPool":
        return ir.reduce("max", cells, WITHIN_CELL), *edges
    return ir.reduce("add", ir.select(real, cells, 0), WITHIN_CELL) / _sizes(real, value), *edges


@op("FractionalMaxPoolGrad")
def fractional_max_pool_grad(
    orig_input: Tensor, orig_output: Tensor, out_backprop: Tensor, rows: Tensor, columns: Tensor, *, overlapping: bool
) -> Tensor:
    """Each gradient sent to the first largest element of its cell."""
    ir.same_shape(orig_output.shape, out_backprop.shape, "the pool's output and its gradient")
    places, _ = _cells(orig_input.shape, (rows, columns), overlapping)
    cells = ir.gather(flat(orig_input), places)
    beaten = cells < ir.reduce("max", cells, WITHIN_CELL, keep_dims=True)
    return add_at(
        orig_input.shape, ir.reduce("min", ir.select(beaten, orig_input.size, places), WITHIN_CELL), out_backprop
    )


@op("FractionalAvgPoolGrad")
def fractional_avg_pool_grad(
    orig_input_tensor_shape: Tensor, out_backprop: Tensor, rows: Tensor, columns: Tensor, *, overlapping: bool
) -> Tensor:
    """Each gradient shared evenly over its cell."""
    shape = ir.valid_shape(orig_input_tensor_shape.dims())
    places, real = _cells(shape, (rows, columns), overlapping)
    ir.same_shape(out_backprop.shape, (shape[0], *places.shape[1::2]), "the gradient and the pool's output")
    gradient = ir.cast(out_backprop, dtypes.float64)
    shares = ir.select(real, (gradient / _sizes(real, gradient))[:, :, None, :, None], 0)
    return ir.cast(add_at(shape, places, shares), out_backprop.dtype)
