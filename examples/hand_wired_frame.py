"""Count the steps of the Collatz sequence with a loop and a branch wired by hand from the five routing ops."""

import eddyflow as ef

graph = ef.Graph()
ops = ef.Ops(graph)
start = ops.placeholder(ef.int64, shape=[], name="start")

# Each loop value enters the frame and meets a Merge, whose second input is kept for the back edge.
entered = [ops.enter(value, "collatz") for value in (start, 0)]
n, steps = (ops.merge([value, value]) for value in entered)

# While the condition holds a Switch sends each value to the body, and afterwards to an Exit.
running = ops.loop_cond(n.output > 1)
n_switch, steps_switch = ops.switch_cond(n.output, running), ops.switch_cond(steps.output, running)
result = ops.exit(steps_switch.output_false)

# A branch is a Switch and a Merge too. The side that is not taken is dead, and does not run.
current = ops.identity(n_switch.output_true)
parity = ops.switch_cond(current, ops.math.equal(current % 2, 0))
following = ops.merge([parity.output_true // 2, 3 * parity.output_false + 1]).output

ops.close_loop(n, ops.next_iteration(following))
ops.close_loop(steps, ops.next_iteration(steps_switch.output_true + 1))

with ef.Session(graph) as session:
    print(f"27 reaches 1 in {session.run(result, {start: 27})} steps")
