"""Gradients through loops, branches and calls, both functional and wired by hand."""

import numpy as np
import pytest
import random_programs
from gradient_checks import assert_gradients
from support import MODES

import eddyflow as ef
from eddyflow.gradients import differentiate

both_modes = pytest.mark.parametrize("mode", MODES)
rng = np.random.default_rng(0)


@pytest.fixture
def ops():
    return ef.Ops(ef.Graph())


def run(ops, fetches, feeds=None, mode="interpret"):
    return ef.Session(ops.scope.graph, mode=mode).run(fetches, feeds)


def repeat(ops, trips, body, state):
    return ops.while_loop(lambda ops, i, x: i < trips, lambda ops, i, x: (i + 1, body(ops, i, x)), [0, state])[1]


def wired_repeat(ops, trips, body, state, invariants, frame="frame"):
    merges = [ops.merge([entered, entered]) for entered in (ops.enter(x, frame) for x in (ops.constant(0), state))]
    limit, *inside = (ops.enter(x, frame, is_constant=True) for x in (ops.constant(trips), *invariants))
    more = ops.loop_cond(merges[0].output < limit)
    switches = [ops.build("Switch", merge.output, more).outputs for merge in merges]
    i, x = (ops.identity(staying) for _, staying in switches)
    for merge, value in zip(merges, (i + 1, body(i, x, *inside)), strict=True):
        ops.close_loop(merge, ops.next_iteration(value))
    return ops.exit(switches[1][0])


def wired_cond(ops, predicate, if_true, if_false, *values):
    sides = [ops.build("Switch", value, predicate).outputs for value in values]
    return ops.merge([if_false(*(side[0] for side in sides)), if_true(*(side[1] for side in sides))]).output


def pushed_shapes(graph):
    """The item shape of each list that a forward loop was given."""
    ops = ef.Ops(graph)
    return [each.output().fact.content.shape for each in ops.operations() if each.type == "EmptyTensorList"]


def recurrent(ops, x, w):
    return repeat(ops, 3, lambda ops, i, h: ops.math.tanh(h @ w) * x, x)


def no_trips(ops, x, w):
    return repeat(ops, 0, lambda ops, i, h: h @ w + ops.gather(w, i, 0), x)


def growing(ops, x, w):
    return repeat(ops, 2, lambda ops, i, h: ops.concat([h, ops.math.sin(h @ w)], 0), x)


def nested(ops, x, w):
    def outer(ops, i, h):
        inner = repeat(ops, i, lambda ops, j, h: ops.math.sin(h @ w), h)
        return ops.cond(i % 2 > 0, lambda ops: inner * x, lambda ops: repeat(ops, 2, lambda ops, j, y: y * h, inner))

    return repeat(ops, 3, outer, x)


def cases(ops, x, w):
    branches = [lambda ops: x * x, lambda ops: ops.math.sin(x @ w), lambda ops: x * ops.gather(w, 1, 0)]
    return [ops.case(ops.constant(k), branches) for k in (0, 1, 2, 7)]


def scanned(ops, x, w):
    states = ops.scan(lambda ops, h, row: ops.math.tanh(h * row + w[0]), x, x[0])
    return ops.map_fn(lambda ops, row: row * row, states)


def called(ops, x, w):
    layer = ef.function(lambda ops, h, w: recurrent(ops, h, w))
    return layer(layer(x, w), w)


def wired(ops, x, w):
    def step(i, h, x, w):
        return wired_cond(ops, i % 2 > 0, lambda h, w: ops.math.sin(h @ w), lambda h, w: h * h, h, w) * x

    return wired_repeat(ops, 3, step, x, [x, w])


def wired_branches(ops, x, w):
    for predicate in [ops.constant(True), ops.constant(False)] * 2:
        x = wired_cond(ops, predicate, lambda x, w: ops.math.sin(x @ w), lambda x, w: x * x, x, w)
    return x


@both_modes
@pytest.mark.parametrize("knowledge", ["all", "rank"])
@pytest.mark.parametrize(
    "function", [recurrent, no_trips, growing, nested, cases, scanned, called, wired, wired_branches]
)
def test_first_and_second_order(function, knowledge, mode):
    assert_gradients(function, [rng.normal(size=(2, 3)), rng.normal(size=(3, 3))], knowledge, mode=mode)


@pytest.mark.parametrize("function", [recurrent, nested, wired])
def test_unknown_ranks(function):
    assert_gradients(function, [rng.normal(size=(2, 3)), rng.normal(size=(3, 3))], "nothing", order=1)


def test_third_order():
    assert_gradients(recurrent, [rng.normal(size=(2, 3)), rng.normal(size=(3, 3))], order=3)


@pytest.mark.parametrize("seed", [1, 2, 3, 5, 6, 7])
def test_random_programs(seed):
    def function(ops, *values):
        api = random_programs.InEddyflow(ops)
        api.op = lambda op_type, *inputs: ops.apply(op_type.replace("StopGradient", "Identity"), *inputs)
        return random_programs.program(api, seed, *values)

    assert_gradients(function, random_programs.inputs(seed))


@both_modes
def test_a_loop_runs_once_with_its_effects_and_its_random_numbers(ops, mode):
    x, calls = ops.constant([1.0, 2.0]), ops.variable(0)

    def body(ops, i, h):
        calls.assign_add(1)
        return h * ops.apply("RandomUniform", [2], dtype=ef.float32)

    y = repeat(ops, 3, body, x)
    session = ef.Session(ops.scope.graph, mode=mode)
    value, [gradient] = session.run([y, ops.gradients(y, [x])])
    np.testing.assert_allclose(gradient * [1, 2], value, rtol=1e-5)
    assert session.run(calls) == 3


def test_invariants_and_variables_are_not_pushed(ops):
    x, w = ops.placeholder(ef.float32, shape=[2, 5]), ops.variable(np.ones((5, 5), np.float32))
    scale = ops.placeholder(ef.float32, shape=[5])

    def body(ops, i, h):
        return ops.cond(i > 0, lambda ops: h @ ops.linalg.transpose(w, [1, 0]), lambda ops: h * (scale + 1.0))

    ops.gradients(repeat(ops, 3, body, x), [x, w, scale])
    assert set(pushed_shapes(ops.scope.graph)) == {(), (2, 5)}


@both_modes
def test_a_variable_that_the_loop_writes_is_used_as_it_was(ops, mode):
    x, w = ops.constant(1.0), ops.variable(2.0)

    def body(ops, i, h):
        y = h * w
        ops.cond(i < 5, lambda ops: w.assign_add(1.0), lambda ops: w.assign_add(0.0))
        return y

    assert run(ops, ops.gradients(repeat(ops, 3, body, x), [x, w]), mode=mode) == [2 * 3 * 4, 3 * 4 + 2 * 4 + 2 * 3]


@both_modes
def test_writes_before_and_after_a_loop_keep_their_order(ops, mode):
    x, w = ops.constant(1.0), ops.variable(2.0)
    y = repeat(ops, 2, lambda ops, i, h: h * w, ops.with_control_dependencies([w.assign(3.0)]).identity(x))
    overwrite = ops.with_control_dependencies([y]).assign_variable_op(w.handle, 100.0)
    weight = ops.with_control_dependencies([overwrite]).identity(1.0)
    assert run(ops, ops.gradients(y, [x], weight), mode=mode) == [9]


@both_modes
def test_rows_stay_sparse_through_loops_and_branches(ops, mode):
    table = ops.variable(np.ones((1000, 2), np.float32))

    def body(ops, i, total):
        return total + ops.cond(i > 0, lambda ops: ops.gather(table, [i, 7], 0) * 2.0, lambda ops: total * 0.0)

    y = repeat(ops, 2, lambda ops, _, total: repeat(ops, 3, body, total), ops.constant(np.zeros((2, 2), np.float32)))
    [rows] = differentiate(ops.scope, y, [table])
    values, indices = run(ops, rows, mode=mode)
    assert sorted(indices) == [1, 1, 2, 2, 7, 7, 7, 7]
    assert values.tolist() == [[2, 2]] * 8


def test_a_gradient_inside_a_loop(ops):
    w = ops.constant(3.0)
    target = w * 2.0

    def descend(ops, i, x):
        dx, dw = ops.gradients(ops.math.square(x - target), [x, w])
        return x - 0.25 * dx + 0.0 * dw + 0.125 * (dw + 2.0 * dx)

    y = repeat(ops, 2, descend, ops.constant(0.0))
    assert run(ops, [y, *ops.gradients(y, [w])]) == [4.5, 1.5]


@both_modes
def test_a_saved_gradient_loads_and_has_a_gradient(ops, tmp_path, mode):
    x = ops.placeholder(ef.float64, shape=[], name="x")
    ops.identity(ops.gradients(repeat(ops, 3, lambda ops, i, h: h * x, x), x)[0], name="slope")
    ops.scope.graph.save(tmp_path / "graph.pb")
    loaded = ef.Ops(ef.Graph.load(tmp_path / "graph.pb"))
    slope, x = loaded.output("slope"), loaded.output("x")
    assert run(loaded, [slope, *loaded.gradients(slope, x)], {x: 2}, mode) == [4 * 2**3, 12 * 2**2]


def test_a_refused_gradient_leaves_the_graph_whole(ops):
    x = ops.constant([[2.0]])
    y = repeat(ops, 2, lambda ops, i, h: ops.build("Qr", h).outputs[1] * h, x)
    before = run(ops, y)
    with pytest.raises(ef.errors.UnimplementedError, match="Qr has no gradient"):
        ops.gradients(y, x)
    assert run(ops, y) == before


def test_an_unusual_merge_is_named(ops):
    x = ops.constant(1.0)
    y = ops.merge([x, x * 2.0, x * 3.0], name="three").output
    with pytest.raises(ef.errors.UnimplementedError, match=r"(?s)cannot differentiate this Merge.*'three'"):
        ops.gradients(y, x)


def test_a_tensor_inside_a_branch_is_refused(ops):
    inside, other = ops.build("Switch", 1.0, ops.constant(True))
    with pytest.raises(ef.errors.InvalidArgumentError, match="inside a loop or a branch"):
        ops.gradients(ops.merge([inside * 2.0, other]).output, inside)
