"""Gaussian elimination with row pivoting, on arrays.

Small matrices are eliminated a whole batch at a time, by the steps and in the precision that TensorFlow uses, so
that they round as they do there. Larger ones go to LAPACK.
"""

from __future__ import annotations

import math

import numpy as np

Array = np.ndarray
_LARGEST_SMALL_ORDER = 16


def factorize(a: Array) -> tuple[Array, Array]:
    """Both triangles of `a[rows] == L @ U` in one matrix, and `rows`."""
    batch = a.reshape(math.prod(a.shape[:-2]), *a.shape[-2:]).copy()
    rows = np.tile(np.arange(a.shape[-1]), (len(batch), 1))
    (_eliminate_together if a.shape[-1] <= _LARGEST_SMALL_ORDER else _eliminate_each)(batch, rows)
    if not (np.abs(np.linalg.diagonal(batch)) > 0).all():
        raise np.linalg.LinAlgError("singular")
    return batch.reshape(a.shape), rows.reshape(a.shape[:-1])


def _eliminate_together(batch: Array, rows: Array) -> None:
    every = np.arange(len(batch))
    for k in range(batch.shape[-1] - 1):
        pivots = k + np.abs(batch[:, k:, k]).argmax(-1)
        for each in (batch, rows):
            each[every, pivots], each[:, k] = each[:, k].copy(), each[every, pivots]
        batch[:, k + 1 :, k] /= batch[:, k, k, None]
        batch[:, k + 1 :, k + 1 :] -= batch[:, k + 1 :, k, None] * batch[:, None, k, k + 1 :]


def _eliminate_each(batch: Array, rows: Array) -> None:
    import scipy.linalg

    [getrf] = scipy.linalg.get_lapack_funcs(["getrf"], [batch])
    for matrix, order in zip(batch, rows, strict=True):
        matrix[:], swaps, _ = getrf(matrix)
        for row, other in enumerate(swaps.tolist()):
            order[row], order[other] = order[other], order[row]
