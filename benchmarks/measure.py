"""What the benchmarks share: timing, checking answers, and calling TensorFlow as cheaply as it allows."""

from __future__ import annotations

import logging
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np

Call = Callable[[], Any]

PEER_THREADS = sorted({1, len(os.sched_getaffinity(0))})  # a peer runs with each, and its better time counts
SETTLING = 0.05  # seconds for the previous engine's threads to stop spinning


def median_seconds(call: Call, seconds: float) -> float:
    """The median time of at least three calls, and of as many as fit."""
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def take_turns(calls: Sequence[Call], seconds: float, rounds: int = 1) -> list[float]:
    """The time of each call. They take turns of `seconds`, so that drift hits all alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for call, own in zip(calls, times, strict=True):
            time.sleep(SETTLING)
            own.append(median_seconds(call, seconds))
    return [statistics.median(own) for own in times]


def difference(got: Any, expected: Any, tolerance: float = 2e-3) -> str | None:
    """Why `got` is not the expected answer, or None.

    Floats must agree within `tolerance` of the element plus the tensor's median magnitude, and all else exactly.
    """
    got, expected = (np.asarray(x, object if isinstance(x, bytes) else None) for x in (got, expected))
    if (got.dtype, got.shape) != (expected.dtype, expected.shape):
        return f"{got.dtype}{list(got.shape)}, expected {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind in "fc" and expected.size:
        scale = max(float(np.median(np.abs(expected))), 1e-2)
        wrong = ~np.isclose(got, expected, rtol=tolerance, atol=tolerance * scale)
    else:
        wrong = got != expected
    return f"{np.sum(wrong)} of {expected.size} values differ" if np.any(wrong) else None


def require_same(got: Any, expected: Any, what: str) -> None:
    """A time means nothing if the answer is wrong."""
    if why := difference(got, expected):
        raise SystemExit(f"{what}: wrong answer: {why}")


def one_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:160]}"


def import_tensorflow() -> Any:
    """TensorFlow, quiet, and with thread pools that belong to each session."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["TF_OVERRIDE_GLOBAL_THREADPOOL"] = "1"
    import tensorflow as tf

    tf.get_logger().setLevel(logging.ERROR)
    return tf


def tensorflow_session(graph: Any, threads: int) -> Any:
    v1 = import_tensorflow().compat.v1
    pools = {"intra_op_parallelism_threads": threads, "inter_op_parallelism_threads": threads}
    return v1.Session(graph=graph, config=v1.ConfigProto(use_per_session_threads=True, **pools))


def session_callable(
    session: Any, fetches: Sequence[str], feeds: Sequence[str], targets: Sequence[str] = ()
) -> Callable[..., list[Any]]:
    """TensorFlow's cheapest way into a session from Python. The function keeps its session alive."""
    from tensorflow.core.protobuf.config_pb2 import CallableOptions

    call = session._make_callable_from_options(CallableOptions(feed=feeds, fetch=fetches, target=targets))
    call.owner = session
    return call


def in_own_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result of a call in a new interpreter, which shares no imports, threads or peak memory with other calls."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
