"""Diagonals and bands of matrices."""

from __future__ import annotations

from dataclasses import dataclass

from eddyflow import ir
from eddyflow.ir import Dim, Shape, Tensor, dims
from eddyflow.ops.array.arguments import require_min_rank, require_rank, scalar
from eddyflow.ops.array.coordinates import coordinate, merge_leading
from eddyflow.ops.registry import op


@dataclass(frozen=True)
class Band:
    """The diagonals `low` to `high` of a matrix, packed as rows of equal length with the highest first."""

    low: int
    high: int
    rows: Dim
    columns: Dim
    align: str  # the side that the short diagonals keep to: above the main one, then below it

    def __post_init__(self) -> None:
        for k in (self.low, self.high):
            inside = k == 0 or (k > -self.rows) & (k < self.columns)
            ir.check(inside, "a matrix of {} by {} has no diagonal {}", self.rows, self.columns, k)

    @property
    def length(self) -> Dim:
        return dims.minimum(self.rows + min(self.high, 0), self.columns - max(self.low, 0))

    @property
    def packed_shape(self) -> Shape:
        return (self.length,) if self.low == self.high else (self.high - self.low + 1, self.length)

    def _extent(self, k: Tensor) -> tuple[Tensor, Tensor]:
        """Where diagonal `k` starts in its packed row, and how long it is."""
        length = ir.minimum(ir.minimum(k, 0) + self.rows, self.columns - ir.maximum(k, 0))
        above, below = (side == "RIGHT" for side in self.align.split("_"))
        return ir.select(((k >= 0) & above) | ((k <= 0) & below), self.length - length, 0), length

    def read(self, matrices: Tensor, padding: Tensor) -> Tensor:
        """The packed diagonals of `matrices`."""
        batch = matrices.shape[:-2]
        if self.low == self.high:
            rank = len(batch) + 1
            along = [ir.affine(rank, {rank - 1: 1}, max(start, 0)) for start in (-self.low, self.low)]
            return ir.view(
                matrices, (*batch, self.length), [*(ir.affine(rank, {k: 1}) for k in range(rank - 1)), *along]
            )
        k = self.high - coordinate(self.high - self.low + 1, 0, 2)
        start, length = self._extent(k)
        step = coordinate(self.length, 1, 2) - start
        position = (step - ir.minimum(k, 0)) * self.columns + step + ir.maximum(k, 0)
        return _pick(matrices, 2, position, (step >= 0) & (step < length), padding)

    def write(self, diagonals: Tensor, others: Tensor) -> Tensor:
        """Matrices with the packed `diagonals`, and the elements of `others` elsewhere."""
        row, column = coordinate(self.rows, 0, 2), coordinate(self.columns, 1, 2)
        if self.low == self.high == 0 and self.rows == self.columns:
            return ir.select(ir.equal(row, column), diagonals[..., None, :], others)
        k = column - row
        position = (self.high - k) * self.length + self._extent(k)[0] + ir.minimum(row, column)
        return _pick(diagonals, len(self.packed_shape), position, (k >= self.low) & (k <= self.high), others)


def _pick(x: Tensor, axes: int, position: Tensor, inside: Tensor, others: Tensor) -> Tensor:
    """The elements at `position` in the last `axes` axes of `x` where `inside` holds, otherwise `others`."""
    flat = ir.reshape(x, (*x.shape[:-axes], dims.product(x.shape[-axes:])))
    return ir.select(inside, ir.gather(flat, ir.select(inside, position, 0), -1), others)


def _diagonal_range(k: Tensor | None) -> tuple[int, int]:
    ends = [0] if k is None else k.ints()
    ir.check((k is None or k.rank <= 1) and len(ends) in (1, 2), "k must hold one or two values, but is {}", ends)
    ir.check(ends[0] <= ends[-1], "the lower diagonal cannot be above the upper one, but k is {}", ends)
    return ends[0], ends[-1]


def _padding(value: Tensor | None, like: Tensor) -> Tensor:
    if value is None:
        return ir.zeros((), like.dtype)
    require_rank(value, 0, "padding_value")
    return value


@op("MatrixDiag", "MatrixDiagV2", "MatrixDiagV3", "BatchMatrixDiag")
def matrix_diag(
    diagonal: Tensor,
    k: Tensor | None = None,
    num_rows: Tensor | None = None,
    num_cols: Tensor | None = None,
    padding_value: Tensor | None = None,
    *,
    align: str = "LEFT_LEFT",
) -> Tensor:
    """Matrices with the given diagonals. A size of -1 is the least that holds them; with both, they are square."""
    low, high = _diagonal_range(k)
    require_min_rank(diagonal, 1 + (low != high), "the diagonals")
    least_rows, least_columns = diagonal.shape[-1] - min(high, 0), diagonal.shape[-1] + max(low, 0)
    rows, columns = (-1 if size is None else scalar(size, "a size") for size in (num_rows, num_cols))
    if dims.equal(rows, -1) & dims.equal(columns, -1):
        rows = columns = dims.maximum(least_rows, least_columns)
    else:
        rows = dims.select(dims.equal(rows, -1), least_rows, rows)
        columns = dims.select(dims.equal(columns, -1), least_columns, columns)
    band = Band(low, high, rows, columns, align)
    batch = diagonal.shape[: -len(band.packed_shape)]
    return band.write(_packed(diagonal, batch, band), _padding(padding_value, diagonal))


def _packed(diagonal: Tensor, batch: Shape, band: Band) -> Tensor:
    ir.same_shape(diagonal.shape, batch + band.packed_shape, "the given diagonals and those of the matrices")
    return ir.assume_shape(diagonal, batch + band.packed_shape)


@op("MatrixDiagPart", "MatrixDiagPartV2", "MatrixDiagPartV3", "BatchMatrixDiagPart")
def matrix_diag_part(
    input: Tensor, k: Tensor | None = None, padding_value: Tensor | None = None, *, align: str = "LEFT_LEFT"
) -> Tensor:
    """Some diagonals of each matrix."""
    require_min_rank(input, 2, "the input")
    band = Band(*_diagonal_range(k), input.shape[-2], input.shape[-1], align)
    return band.read(input, _padding(padding_value, input))


@op("MatrixSetDiag", "MatrixSetDiagV2", "MatrixSetDiagV3", "BatchMatrixSetDiag")
def matrix_set_diag(input: Tensor, diagonal: Tensor, k: Tensor | None = None, *, align: str = "LEFT_LEFT") -> Tensor:
    """The matrices with some diagonals replaced."""
    require_min_rank(input, 2, "the input")
    band = Band(*_diagonal_range(k), input.shape[-2], input.shape[-1], align)
    return band.write(_packed(diagonal, input.shape[:-2], band), input)


@op("MatrixBandPart", "BatchMatrixBandPart")
def matrix_band_part(input: Tensor, num_lower: Tensor, num_upper: Tensor) -> Tensor:
    """Zero all but a band around the main diagonal. A negative count keeps that whole triangle."""
    require_min_rank(input, 2, "the input")
    rows, columns = input.shape[-2:]
    lower, upper = scalar(num_lower, "num_lower"), scalar(num_upper, "num_upper")
    fits = (lower <= rows) & (upper <= columns)
    ir.check(fits, "a band of {} and {} diagonals is too wide for shape {}", lower, upper, input.shape)
    k = coordinate(columns, 1, 2) - coordinate(rows, 0, 2)
    inside = (k >= -dims.select(lower < 0, rows, lower)) & (k <= dims.select(upper < 0, columns, upper))
    return ir.select(inside, input, ir.zeros((), input.dtype))


@op("Diag")
def diag(diagonal: Tensor) -> Tensor:
    """A tensor of twice the rank, with `diagonal[i]` at `[i, i]` and zeros elsewhere."""
    require_min_rank(diagonal, 1, "the diagonal")
    return ir.reshape(matrix_diag(merge_leading(diagonal, diagonal.rank)), diagonal.shape * 2)


@op("DiagPart")
def diag_part(input: Tensor) -> Tensor:
    """The elements at `[i, i]`, where `i` spans half of the axes."""
    half = input.rank // 2
    ir.check(half > 0 and input.rank % 2 == 0, "the rank must be even and positive, but the shape is {}", input.shape)
    shape = ir.same_shape(input.shape[:half], input.shape[half:], "the two halves of the axes")
    return ir.view(input, shape, [ir.affine(half, {axis % half: 1}) for axis in range(input.rank)])
