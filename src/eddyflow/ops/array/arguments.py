"""Reading the small integer inputs that hold shapes, axes and paddings."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Dim, Tensor, dims


def require_rank(x: Tensor, rank: int, what: str) -> None:
    """Check that an input has exactly `rank` axes."""
    ir.check(x.rank == rank, "{} must have rank {}, but has shape {}", what, rank, x.shape)


def require_min_rank(x: Tensor, rank: int, what: str) -> None:
    """Check that an input has `rank` axes or more."""
    ir.check(x.rank >= rank, "{} must have rank {} or more, but has shape {}", what, rank, x.shape)


def scalar(x: Tensor, what: str) -> Dim:
    """The value of an integer scalar."""
    require_rank(x, 0, what)
    return x.item()


def vector(x: Tensor, what: str, length: int | None = None) -> list[Dim]:
    """The values of an integer vector. Old graphs give a scalar for a vector of one."""
    ir.check(x.rank <= 1, "{} must be a vector, but has shape {}", what, x.shape)
    if length is None:
        return x.dims()
    ir.same_dim(x.size, length, "{} must have {} elements, but has {}", what, length, x.size)
    return (ir.assume_shape(x, (length,)) if x.rank else x).dims()


def pairs(x: Tensor, count: int, what: str) -> list[tuple[Dim, Dim]]:
    """The rows of a matrix of `count` rows and two columns, none of whose values is negative."""
    ir.same_shape(x.shape, (count, 2), f"{what} and one pair for each axis")
    flat = ir.assume_shape(x, (count, 2)).dims()
    ir.check(dims.every(value >= 0 for value in flat), "{} cannot be negative, but got {}", what, flat)
    return list(zip(flat[::2], flat[1::2], strict=True))


def axis_of(x: Tensor, rank: int) -> int:
    """The one axis that `x` names, counted from the front."""
    ir.check(x.rank <= 1 and dims.equal(x.size, 1), "an axis must be a scalar, but has shape {}", x.shape)
    return ir.normalize_axis(x.ints()[0], rank)
