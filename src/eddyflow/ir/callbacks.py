"""The `host` primitive: a Python function of arrays, which compiled code calls back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.ir.dims import Dim, Uncompilable
from eddyflow.ir.program import Tensor
from eddyflow.ir.tracing import active, constant, current, folds
from eddyflow.ir.types import Type


def host(
    function: Callable[..., Any],
    inputs: Sequence[Tensor],
    outputs: Sequence[tuple[DType, Sequence[Dim | None]]],
    stateful: bool = False,
) -> list[Tensor]:
    """Call `function(*arrays)`, which returns one array, or a tuple or list of them if `outputs` is not one long.

    Each of `outputs` is a dtype and a shape, with None for a dimension that depends on the data. The function
    must not write to its arguments, and must copy any that it keeps. It sees run-time dimensions only through
    them. A `stateful` one is called every time, in order.
    """
    types = [Type(dtype.storage, tuple(shape)) for dtype, shape in outputs]
    if active() is None or (not stateful and folds(inputs, ())):
        arrays = host_results(function(*(x.numpy() for x in inputs)), [type_.dtype for type_ in types])
        for array, type_ in zip(arrays, types, strict=True):
            verify_shape(array.shape, [dim if isinstance(dim, int) else None for dim in type_.shape])
        return [constant(array, type_.dtype) for array, type_ in zip(arrays, types, strict=True)]
    if any(each.dtype in (dtypes.variant, dtypes.resource) for each in (*inputs, *types)):  # type: ignore[attr-defined]
        raise Uncompilable("Python objects other than strings pass between ops")
    return current().emit("host", inputs, types, pure=False, function=function, stateful=stateful)


def host_results(returned: Any, expected: Sequence[DType]) -> list[np.ndarray]:
    """What a host function returned, as arrays of the dtypes that it declared."""
    values = [returned] if len(expected) == 1 else returned if expected else []
    return [np.asarray(value, dtype.numpy) for value, dtype in zip(values, expected, strict=True)]


def verify_shape(shape: Sequence[int], declared: Sequence[int | None]) -> None:
    """Check that a host function kept its word: compiled code relies on it."""
    if len(shape) != len(declared) or any(b is not None and a != b for a, b in zip(shape, declared, strict=True)):
        raise errors.InvalidArgumentError(f"the result should have shape {list(declared)}, but has {list(shape)}")


def argsort(x: Tensor) -> Tensor:
    """The int64 positions that sort the last axis upward. Equal elements keep their order; NaN is last."""
    return host(lambda array: np.argsort(array, kind="stable"), [x], [(dtypes.int64, x.shape)])[0]
