"""What the ops on batches of matrices share: shape checks, and the call to LAPACK."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from eddyflow import errors, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Shape, Tensor
from eddyflow.ops.math.precision import widened


def matrix_shape(x: Tensor) -> tuple[Shape, Dim, Dim]:
    """The batch shape, the rows and the columns."""
    ir.check(x.rank >= 2, "matrices need two axes or more, but got shape {}", x.shape)
    return x.shape[:-2], x.shape[-2], x.shape[-1]


def square_shape(x: Tensor) -> tuple[Shape, Dim]:
    """The batch shape and the order of square matrices."""
    batch, rows, columns = matrix_shape(x)
    return batch, ir.same_dim(rows, columns, "expected square matrices, but got shape {}", x.shape)


def refuse_nan(x: Tensor) -> None:
    """Check that there is no NaN, for the factorisations that TensorFlow fails on one."""
    ir.check(ir.equal(x, x), "a matrix that holds NaN cannot be factorised")


def on_host(
    function: Callable[..., Any], inputs: Sequence[Tensor], outputs: Sequence[tuple[DType, Shape]]
) -> list[Tensor]:
    """`ir.host` for a library that has no narrow floats and raises errors of its own."""

    def call(*arrays: np.ndarray) -> Any:
        try:
            with np.errstate(all="ignore"):
                return function(*arrays)
        except np.linalg.LinAlgError as error:
            reason = "the matrix is not invertible" if "ingular" in str(error) else str(error)
            raise errors.InvalidArgumentError(reason) from None

    return ir.host(call, [widened(x) for x in inputs], outputs)


def each_matrix(function: Callable[..., np.ndarray], *batches: np.ndarray) -> np.ndarray:
    """Apply a function of single matrices over equal batches. Its result is shaped like its last argument."""
    result = np.empty_like(batches[-1])
    for at in np.ndindex(result.shape[:-2]) if result.size else ():
        result[at] = function(*(batch[at] for batch in batches))
    return result


def where_finite(function: Callable[[np.ndarray], Any], a: np.ndarray) -> Any:
    """`function(a)`, with NaN for each matrix that is not finite: iterations on one of those may never end."""
    finite = np.isfinite(a).all((-2, -1))
    if finite.all():
        return function(a)
    results = function(np.where(finite[..., None, None], a, np.eye(*a.shape[-2:], dtype=a.dtype)))
    for result in results if isinstance(results, tuple) else [results]:
        result[~finite] = np.nan
    return results
