"""Assertions, printing and the clock."""

from __future__ import annotations

import itertools
import sys
import time
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.formats import files
from eddyflow.ir import Tensor
from eddyflow.ops.registry import Context, op
from eddyflow.state import Resource


class _Counter(Resource):
    def __init__(self) -> None:
        self.calls = itertools.count()


def _text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _brief(array: np.ndarray, most: int) -> str:
    """The first `most` elements, or all for a negative number."""
    shown = array.ravel()[: most if most >= 0 else None]
    return f"[{' '.join(map(_text, shown))}{'...' * (shown.size < array.size)}]"


@op("Assert")
def assert_(condition: Tensor, data: list[Tensor], *, summarize: int) -> None:
    """Fail unless `condition` holds. Of the `data` that it computes, compiled code shows the integer scalars."""
    ir.check(condition.rank == 0, "the condition must be a scalar, but has shape {}", condition.shape)
    if condition.array is not None and condition:
        return

    def shown(x: Tensor) -> tuple[str, Any]:
        if x.array is not None:
            return "{}", _brief(x.array, summarize)
        return ("[{}]", x) if x.dtype.is_integer and not x.rank else (f"[{x.dtype} of shape {{}}]", x.shape)

    formats, values = zip(*map(shown, data), strict=True)
    ir.check(condition, "assertion failed: " + " ".join(formats), *values)


@op("Print")
def print_(
    input: Tensor, data: list[Tensor], *, message: str, first_n: int, summarize: int, context: Context
) -> Tensor:
    """`input`. The first `first_n` times, or always if that is negative, `data` is printed to standard error."""
    counter = context.store.resource(("print", context.path), _Counter)

    def show(*arrays: np.ndarray) -> None:
        if first_n < 0 or next(counter.calls) < first_n:
            print(message + "".join(_brief(array, summarize) for array in arrays), file=sys.stderr)

    ir.host(show, data, [], stateful=True)
    return input


@op("PrintV2")
def print_v2(input: Tensor, *, output_stream: str, end: str, context: Context) -> None:
    """Write a string to standard output, to a `file://` path, or to standard error, where the logs go too."""
    ir.check(input.rank == 0, "expected one string, but got shape {}", input.shape)
    path = output_stream.removeprefix("file://")
    known = path != output_stream or output_stream in ("stdout", "stderr", "log(info)", "log(warning)", "log(error)")
    ir.check(known, "there is no output stream {}", output_stream)
    store = context.store

    def show(text: np.ndarray) -> None:
        if path == output_stream:
            print(_text(text.item()), end=end, file=sys.stdout if path == "stdout" else sys.stderr, flush=True)
            return
        with files.reporting("write", path), open(store.permit(path, write=True), "ab") as file:
            file.write(text.item() + end.encode())

    ir.host(show, [input], [], stateful=True)


@op("Timestamp")
def timestamp() -> Tensor:
    """The seconds since the Unix epoch."""
    return ir.host(time.time, [], [(dtypes.float64, ())], stateful=True)[0]


@op("Abort", ignores="exit_without_error")
def abort(*, error_msg: str) -> None:
    """End the run with an error. TensorFlow ends the process, which a graph may not do here."""
    raise errors.AbortedError(f"the graph aborted: {error_msg}")


@op("PyFunc", "PyFuncStateless", "EagerPyFunc", ignores="is_async")
def py_func(input: list[Tensor], *, token: str) -> list[Tensor]:
    """Refused: the function is not in the graph, and a graph may not run Python."""
    raise errors.PermissionDeniedError(f"a graph may not call Python ({token!r}); feed this node's outputs instead")
