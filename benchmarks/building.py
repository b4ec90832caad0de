"""Time the building of a long chain of ops, beside TensorFlow's graph mode. The time for each node should be level."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from typing import Any

import measure

NODES_OF_A_LINK = 4


def chain(x: Any, tanh: Callable[[Any], Any], nodes: int) -> float:
    """Seconds to build the nodes."""
    start, y = time.perf_counter(), x
    for _ in range(nodes // NODES_OF_A_LINK):
        y = tanh(y * 0.5 + x)
    return time.perf_counter() - start


def in_eddyflow(nodes: int) -> tuple[float, int]:
    import eddyflow as ef

    ops = ef.Ops(graph := ef.Graph())
    return chain(ops.placeholder(ef.float32, shape=[None, 8]), ops.math.tanh, nodes), len(graph.nodes)


def in_tensorflow(nodes: int) -> tuple[float, int]:
    tf = measure.import_tensorflow()
    with tf.Graph().as_default() as graph:
        return chain(tf.compat.v1.placeholder(tf.float32, [None, 8]), tf.tanh, nodes), len(graph.get_operations())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=100_000, help="the larger count")
    most = parser.parse_args().nodes
    print(f"{'nodes':>8}{'eddyflow':>24}{'tensorflow':>24}  tensorflow / eddyflow")
    for nodes in (most // 10, most):
        (ours, built), (theirs, expected) = (measure.in_own_process(f, nodes) for f in (in_eddyflow, in_tensorflow))
        measure.require_same(built, expected, "the number of nodes")
        cells = [f"{seconds:8.2f} s{seconds / built * 1e6:6.1f} us each" for seconds in (ours, theirs)]
        print(f"{built:8}{''.join(cells)}  {theirs / ours:.2f}", flush=True)


if __name__ == "__main__":
    main()
