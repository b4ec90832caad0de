"""Write collatz.pbtxt: a loop with a branch and a list, which gives a number's path to 1."""

from pathlib import Path

import eddyflow as ef


def build() -> ef.Graph:
    graph = ef.Graph()
    ops = ef.Ops(graph)
    start = ops.placeholder(ef.int32, shape=[], name="start")
    scalar = ops.constant([], ef.int32)

    def hop(ops, n, path):
        n = ops.cond(ops.math.equal(n % 2, 0), lambda ops: n // 2, lambda ops: 3 * n + 1)
        return n, ops.tensor_list_push_back(path, n)

    _, path = ops.while_loop(lambda ops, n, path: n > 1, hop, [start, ops.empty_tensor_list(scalar, -1, ef.int32)])
    ops.with_name("path").tensor_list_stack(path, scalar, ef.int32)
    return graph


if __name__ == "__main__":
    build().save(Path(__file__).with_suffix(".pbtxt"))
