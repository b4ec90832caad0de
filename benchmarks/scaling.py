"""Show what ten times the trip count costs a loop, in time and in memory.

Time should grow tenfold. Memory should stay level, unless the loop keeps something from each iteration.
"""

from __future__ import annotations

import argparse
import resource
from collections.abc import Callable

import measure
import numpy as np

import eddyflow as ef

WIDTH = 16
Loop = tuple[ef.Operand, Callable[[int], float]]  # the result, and what it should be for a trip count


def repeat(ops: ef.Ops, trips: ef.Operand, body: Callable, *state: object) -> list[ef.Operand]:
    return ops.while_loop(lambda ops, i, *_: i < trips, lambda ops, i, *x: (i + 1, *body(ops, i, *x)), [0, *state])[1:]


def recurrence(ops: ef.Ops, trips: ef.Operand) -> Loop:
    """Keeps nothing."""
    [x] = repeat(ops, trips, lambda ops, i, x: [ops.math.sqrt(x * x + 1.0)], np.zeros(WIDTH))
    return x[0], np.sqrt


def pushes_and_pops(ops: ef.Ops, trips: ef.Operand) -> Loop:
    """Pushes a row for each trip, and then pops them all."""

    def push(ops: ef.Ops, i: ef.Operand, stack: ef.Operand) -> list[ef.Operand]:
        return [ops.tensor_list_push_back(stack, ops.fill([WIDTH], ops.dtypes.cast(i, ef.float64)))]

    def pop(ops: ef.Ops, i: ef.Operand, stack: ef.Operand, total: ef.Operand) -> list[ef.Operand]:
        stack, row = ops.tensor_list_pop_back(stack, [WIDTH], ef.float64)
        return [stack, total + row]

    [stack] = repeat(ops, trips, push, ops.empty_tensor_list([WIDTH], -1, ef.float64))
    return repeat(ops, trips, pop, stack, np.zeros(WIDTH))[1][0], lambda n: n * (n - 1) / 2


def loop_gradient(ops: ef.Ops, trips: ef.Operand) -> Loop:
    """Keeps each iteration's values for the way back."""
    start = ops.constant(np.ones(WIDTH))
    [x] = repeat(ops, trips, lambda ops, i, x: [ops.math.sqrt(x * x + 1.0)], start)
    return ops.gradients(x, start)[0][0], lambda n: (n + 1) ** -0.5


def variable_updates(ops: ef.Ops, trips: ef.Operand) -> Loop:
    """Changes one row of a large variable in each trip."""
    table = ops.variable(np.zeros((10_000, WIDTH)))

    def update(ops: ef.Ops, i: ef.Operand, count: ef.Operand) -> list[ef.Operand]:
        ops.resource_scatter_add(table, [i % 10_000], np.ones((1, WIDTH)))
        return [count + 1]

    cleared = ops.with_control_dependencies([table.assign(np.zeros((10_000, WIDTH)))])
    done = repeat(cleared, trips, update, 0)
    return ops.with_control_dependencies(done).sum(table, [0, 1]), lambda n: n * WIDTH


LOOPS = (recurrence, pushes_and_pops, loop_gradient, variable_updates)


def cost(loop: Callable[[ef.Ops, ef.Operand], Loop], count: int, seconds: float) -> tuple[float, float]:
    """The seconds of a run, and the peak MiB of the process."""
    ops = ef.Ops(graph := ef.Graph())
    trips = ops.placeholder(ef.int32, shape=[])
    result, expected = loop(ops, trips)
    session = ef.Session(graph)
    np.testing.assert_allclose(session.run(result, {trips: count}), expected(count), rtol=1e-6)
    taken = measure.median_seconds(lambda: session.run(result, {trips: count}), seconds)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trips", type=int, default=1_000_000, help="the larger count")
    parser.add_argument("--seconds", type=float, default=0.5, help="of timing for each count")
    options = parser.parse_args()
    counts = options.trips // 10, options.trips
    print(f"{'trips':20}", *(f"{count:22,}" for count in counts), "  time ratio")
    for loop in LOOPS:
        costs = [measure.in_own_process(cost, loop, count, options.seconds) for count in counts]
        cells = [f"{seconds * 1e3:10.2f} ms{memory:5.0f} MiB" for seconds, memory in costs]
        print(f"{loop.__name__:20}", *cells, f"  {costs[1][0] / costs[0][0]:.1f}", flush=True)


if __name__ == "__main__":
    main()
