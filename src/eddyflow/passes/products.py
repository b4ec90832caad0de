"""How each contraction is computed: its tile, and whether its right operand is packed into panels first."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Instruction, Tensor, Type, dims
from eddyflow.ir.movement import affine, materialize, stretch, unchecked_view
from eddyflow.passes.layout import layout_of
from eddyflow.passes.rewriting import PREPARED, Walk
from eddyflow.target import Target

_ASSUMED_ROWS, _ASSUMED_COLUMNS = 48, 192  # where they are known only at run time
_TALLEST = 8  # each row takes a general register
_WIDEST = 8
_FIRST_LEVEL_BYTES = 32 * 1024
_ROWS_THAT_REPAY_PACKING = 48


def tallest_tile(rows: Dim, vectors: int, target: Target) -> int:
    """The rows of a tile `vectors` wide: as many as fit in registers, evened out over the tiles needed."""
    most = min((target.registers - vectors - 1) // vectors, _TALLEST) or 1
    return -(-rows // -(-rows // most)) if isinstance(rows, int) else most


def _best_vectors(rows: Dim, columns: Dim, lanes: int, target: Target) -> int:
    m = rows if isinstance(rows, int) else _ASSUMED_ROWS
    n = columns if isinstance(columns, int) else _ASSUMED_COLUMNS

    def cycles(vectors: int) -> tuple[float, int]:
        """Each step of a tile waits for two multipliers, for its loads, or for the four cycles of one sum."""
        height = tallest_tile(m, vectors, target)
        tiles = [height] * min(m // height, 64) + [m % height] * (m % height > 0 and m < 64 * height)
        step = sum(max(tall * vectors / 2, (tall + vectors) / 2, 4) + (tall + vectors) / 8 for tall in tiles)
        return -(-n // (vectors * lanes)) * step * m / sum(tiles), -vectors

    return min(range(1, (_WIDEST if m <= 4 else 4) + 1), key=cycles)


def plan_product(walk: Walk, made: Instruction, target: Target) -> Tensor | None:
    """A `contract` as a `gemm`, or as a reduction where vectors along its columns would be mostly empty."""
    if made.op != "contract" or not (
        made.results[0].dtype in (dtypes.float32, dtypes.float64) or made.results[0].dtype.is_integer
    ):
        return None
    if walk.level(made.results[0]) == PREPARED:
        return None
    (a, b), batch, depth = made.operands, made.attrs["batch"], made.attrs["depth"]
    outer, inner = a.shape[: a.rank - depth], a.shape[a.rank - depth :]
    rows, columns = dims.product(outer[batch:]), dims.product(b.shape[batch + depth :])
    narrow = dims.bounds(columns)[1] <= 2 and dims.bounds(dims.product(inner))[1] >= 16
    if a.dtype.is_integer or narrow or columns == 1:
        return _as_reduction(made)
    matrix = ir.reshape(b, (*b.shape[:batch], dims.product(inner), columns))
    *_, depth_step, column_step, _ = layout_of(matrix).address
    reused = walk.level(b) < walk.level(a) and (bool(walk.loops) or walk.level(b) == PREPARED)
    if not reused and column_step != 1 and depth_step == 1 and dims.bounds(rows)[1] <= 2:
        return _as_reduction(made)

    lanes = target.lanes(a.dtype.size)
    while dims.bounds(columns)[1] <= lanes // 2:  # some processors take two turns over their widest vectors
        lanes //= 2
    width = lanes * _best_vectors(rows, columns, lanes, target)
    spills = dims.bounds(dims.product(inner) * columns * a.dtype.size)[1] > _FIRST_LEVEL_BYTES
    packed = (
        reused or column_step != 1 or (spills and dims.bounds(rows)[1] >= _ROWS_THAT_REPAY_PACKING and columns != width)
    )
    operands, type_ = [a, _panels(matrix, width) if packed else matrix], Type(a.dtype, (*outer, columns))
    [product] = walk.trace.emit("gemm", operands, [type_], batch=batch, depth=depth, width=width, packed=packed)
    return ir.reshape(product, made.results[0].shape)


def _panels(matrix: Tensor, width: int) -> Tensor:
    """`[..., K, N]` as `[..., panels, K, width]` in memory, with zeros after the last column."""
    *batch, depth, columns = matrix.shape
    count, rank = dims.ceil_div(columns, width), matrix.rank + 1
    if (missing := -columns % width) != 0:
        matrix = ir.concat([matrix, ir.zeros((*batch, depth, missing), matrix.dtype)], -1)
    rows = [affine(rank, {axis: 1}) for axis in range(len(batch))]
    rows += [affine(rank, {rank - 2: 1}), affine(rank, {rank - 3: width, rank - 1: 1})]
    return materialize(unchecked_view(matrix, (*batch, count, depth, width), tuple(rows)))


def _as_reduction(made: Instruction) -> Tensor:
    (a, b), batch, depth = made.operands, made.attrs["batch"], made.attrs["depth"]
    shape, first = a.shape + b.shape[batch + depth :], a.rank - depth
    left = stretch(ir.reshape(a, a.shape + (1,) * (len(shape) - a.rank)), shape)
    right = stretch(ir.reshape(b, b.shape[:batch] + (1,) * (first - batch) + b.shape[batch:]), shape)
    return ir.reduce("add", left * right, range(first, a.rank))
