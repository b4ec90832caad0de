"""Loops, branches and traced functions."""

import numpy as np
import pytest

import eddyflow as ef
from eddyflow.errors import FailedPreconditionError, InvalidArgumentError


class Harness:
    """The same program in eager mode, or in a graph that is run in a mode."""

    def __init__(self, mode):
        self.mode = mode
        self.ops = ef.Ops() if mode == "eager" else ef.Ops(ef.Graph())

    def __call__(self, *fetches):
        if self.mode == "eager":
            return [each.numpy().tolist() for each in fetches]
        return [each.tolist() for each in ef.Session(self.ops.scope.graph, mode=self.mode).run(fetches)]


@pytest.fixture(params=["eager", "interpret", "native"])
def run(request):
    return Harness(request.param)


def test_while_loop(run):
    i, total = run.ops.while_loop(lambda ops, i, total: i < 10, lambda ops, i, total: (i + 1, total + i), [0, 0])
    capped = run.ops.while_loop(lambda ops, x: True, lambda ops, x: x * 2.0, 1.0, maximum_iterations=3)
    assert run(i, total, capped) == [10, 45, 8]


def test_nested_loops_capture_tensors_and_update_variables_in_order(run):
    ops = run.ops
    step, count = ops.constant(1) + 1, ops.variable(0)

    def inner(ops, j, seen):
        count.assign_add(step)
        ops.cond(j > 0, lambda ops: count.assign(count * 2), lambda ops: ops.no_op())
        return j + 1, {"last": count + 0}

    def outer(ops, i, seen):
        return i + 1, ops.while_loop(lambda ops, j, seen: j < step, inner, [0, seen])[1]

    _, seen = ops.while_loop(lambda ops, i, seen: i < 2, outer, [0, {"last": 0}])
    assert run(seen["last"]) == [24]


def test_a_loop_value_may_change_its_shape(run):
    [grown] = run.ops.while_loop(lambda ops, x: ops.size(x) < 4, lambda ops, x: ops.concat([x, x], 0), [np.ones(1)])
    assert run(grown) == [[1] * 4] and grown.shape == ((4,) if run.mode == "eager" else (None,))


def test_only_the_branch_taken_runs(run):
    ops = run.ops
    zero = ops.identity(ops.variable(0))
    picked = [ops.case(k, [lambda ops: 10, lambda ops: zero + 20, lambda ops: 30]) for k in (0, 1, 7, -1)]
    assert run(ops.cond(zero > 0, lambda ops: 1 // zero, lambda ops: zero - 1), *picked) == [-1, 10, 20, 30, 30]


def test_scan_and_map_fn(run):
    ops, rows = run.ops, np.float32([[1, 2], [3, 4], [5, 6]])
    sums = ops.scan(lambda ops, total, row: total + row, rows, np.zeros(2, np.float32))
    backward = ops.scan(lambda ops, total, row: total + row[0], rows, 0.0, reverse=True)
    mapped = ops.map_fn(lambda ops, pair: {"big": pair[0] * pair[1] > 4}, (rows, rows[:, 0]))["big"]
    assert run(sums, backward, mapped) == [rows.cumsum(0).tolist(), [9, 8, 5], [[0, 0], [1, 1], [1, 1]]]
    assert (sums.shape, mapped.shape, mapped.dtype) == ((3, 2), (3, 2), ef.bool)
    assert run(ops.map_fn(lambda ops, row: row * 2.0, rows[:0])) == [[]]


def test_bad_control_flow_is_refused():
    ops, leaked = ef.Ops(ef.Graph()), []
    with pytest.raises(InvalidArgumentError, match="starts as int32"):
        ops.while_loop(lambda ops, i: True, lambda ops, i: ops.constant(1.0), [0])
    with pytest.raises(InvalidArgumentError, match="structure"):
        ops.while_loop(lambda ops, i, j: True, lambda ops, i, j: [i], [0, 0])
    with pytest.raises(InvalidArgumentError, match="scalar of bool"):
        ops.cond(1.0, lambda ops: 1, lambda ops: 2)
    with pytest.raises(InvalidArgumentError, match="same dtypes"):
        ops.cond(True, lambda ops: ops.constant(1), lambda ops: ops.constant(1.0))
    ops.cond(True, lambda ops: leaked.append(ops.constant(1)), lambda ops: None)
    with pytest.raises(FailedPreconditionError, match="outside"):
        leaked[0] + 1


@pytest.mark.parametrize("mode", ["interpret", "native"])
def test_a_hand_wired_loop_has_shapes_that_hold_in_every_iteration(mode, tmp_path):
    ops = ef.Ops(graph := ef.Graph())
    entered = ops.enter([1.0], "grow")
    merge = ops.merge([entered, entered])
    switch = ops.switch_cond(merge.output, ops.loop_cond(ops.size(merge.output) < 3))
    result = ops.exit(switch.output_false)
    ops.close_loop(merge, ops.next_iteration(ops.concat([ops.identity(switch.output_true), [2.0]], 0)))
    assert ef.Session(graph, mode=mode).run(result).tolist() == [1, 2, 2]
    graph.save(tmp_path / "graph.pb")
    assert result.shape == ef.Ops(ef.Graph.load(tmp_path / "graph.pb")).output(result.name).shape == (None,)


def test_a_function_is_traced_once_for_each_type():
    traces = []

    @ef.function
    def affine(ops, x, scale=2.0):
        traces.append(x.shape)
        return {"y": x * scale + 1.0}

    assert affine([1.0, 2.0])["y"].tolist() == [3, 5] and affine(np.float32([0, 1]), scale=3.0)["y"].tolist() == [1, 4]
    assert affine(ef.Ops().constant(1.0))["y"].numpy() == 3
    assert traces == [(2,), ()]


def test_a_custom_gradient_goes_with_its_function_into_another_graph():
    @ef.custom_gradient
    def rounded(ops, x):
        return ops.math.round(x), lambda ops, gradient: [gradient * 3.0]

    ops = ef.Ops(ef.Graph())
    x = ops.constant(1.2)
    assert ef.Session(ops.scope.graph).run(ops.gradients(ef.function(rounded)(x), [x])) == [3]


def test_a_concrete_function_shares_eager_variables_and_joins_other_graphs(tmp_path):
    total, weights = ef.Ops().variable(0.0), ef.Ops().constant(np.ones(2000, np.float32))

    @ef.function(inputs=[ef.TensorType(ef.float32, [None])])
    def accumulate(ops, x):
        total.assign_add(ops.sum(x, 0) * weights[0])
        return total

    assert (accumulate([1, 2]), accumulate(x=[4]), total.numpy()) == (3, 7, 7)
    assert (list(accumulate.signature.inputs), list(accumulate.signature.outputs)) == (["x"], ["output_0"])
    assert ef.function(lambda ops, x: accumulate(x) + accumulate(x))([1.0]) == 17 and total.numpy() == 9
    ops = ef.Ops(ef.Graph())
    assert ef.Session(ops.scope.graph).run(accumulate(ops.constant([1.0]))) == 10 and total.numpy() == 9
    accumulate.export(tmp_path / "model")
    assert ef.load(tmp_path / "model")(x=[2.0])["output_0"] == 11
    with pytest.raises(InvalidArgumentError, match="shape"):
        accumulate(ops.constant(1.0))
