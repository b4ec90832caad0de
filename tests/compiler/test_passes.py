import numpy as np
import pytest
from compiling import agree, build, normal

import eddyflow as ef


def test_the_input_projection_is_one_product_for_all_steps():
    kernel = normal(12 + 20, 20) / 5

    def recurrent(ops, xs):
        return ops.scan(lambda ops, h, x: ops.math.tanh(ops.concat([x, h], 1) @ kernel), xs, np.zeros((2, 20), "f4"))

    program = agree(recurrent, [normal(9, 2, 12)], [normal(30, 2, 12)], [normal(0, 2, 12)])
    assert "float32[9, 2, 20] = gemm" in program


def test_invariant_work_is_not_done_in_a_loop_of_no_trips():
    def loop(ops, table, index, trips):
        def body(ops, i, total):
            return i + 1, total + ops.math.exp(ops.gather(table, index, 0))

        return ops.while_loop(lambda ops, i, _: i < trips, body, [0, np.zeros((2, 4), np.float32)])[1]

    agree(
        loop, *([normal(3, 4), np.array(i, np.int32), np.array(n, np.int32)] for i, n in [([0, 2], 3), ([0, 10**9], 0)])
    )


def test_work_that_only_the_inner_loop_leaves_alone_is_done_again():
    def nested(ops, x):
        def outer(ops, i, y):
            return i + 1, ops.while_loop(lambda ops, j, z: j < 3, lambda ops, j, z: (j + 1, z + y @ x), [0, y])[1] / 9.0

        return ops.while_loop(lambda ops, i, y: i < 4, outer, [0, x])[1]

    agree(nested, [normal(5, 5)], [normal(70, 70)])


def test_loop_values_that_trade_places():
    def rotate(ops, a, b, c):
        return ops.while_loop(
            lambda ops, i, *_: i < 5, lambda ops, i, a, b, c: (i + 1, b, a[::-1], a + c), [0, a, b, c]
        )

    agree(rotate, *([normal(n), normal(n) * 2, normal(n) + 1] for n in (7, 9000, 3)))


def test_a_variable_is_updated_from_itself_in_another_order():
    def shuffle(ops, x):
        v = ops.variable(normal(40, 40))
        before = ops.identity(v)
        turned = v.assign(ops.linalg.transpose(before, [1, 0]) @ before + x)
        return before, ops.with_control_dependencies([turned]).identity(v)

    agree(shuffle, [normal(40, 40)], [normal(40, 40)])


def test_a_gradient_loop_does_not_stack_its_weights():
    def gradient(ops, xs):
        w = ops.variable(normal(30, 30) / 6)
        states = ops.scan(lambda ops, h, x: ops.math.tanh(h @ w + x), xs, np.zeros((4, 30), np.float32))
        return ops.gradients(ops.sum(states, [0, 1, 2]), [w])

    assert "float32[30, 30] = list_get" not in agree(gradient, [normal(6, 4, 30)], [normal(11, 4, 30)])


def test_channels_first_stays_channels_last_between_convolutions():
    filter = normal(1, 1, 8, 8)

    def network(ops, x):
        for _ in range(2):
            x = ops.nn.relu(ops.nn.conv2d(x, filter, [1, 1, 1, 1], "SAME", data_format="NCHW") + 1.0)
        return x

    assert "float32[1, 8, 5, 6] = map" not in agree(network, [normal(1, 8, 5, 6)], [normal(2, 8, 9, 3)])


def test_what_is_prepared_follows_the_variables():
    held = []

    def layer(ops, x):
        held.append(ops.variable(normal(50, 60), name="w"))
        return x @ (held[0] * 2.0)

    graph, [x], [y] = build(layer, [normal(3, 50)])
    session = ef.Session(graph)
    step = held[0].assign_add(np.ones((50, 60), np.float32))
    for change in (
        lambda: None,
        lambda: session.run(targets=step),
        lambda: session.variables.update({"w": normal(50, 60)}),
    ):
        for _ in range(2):
            change()
            expected = normal(3, 50) @ (2 * session.variables["w"])
            np.testing.assert_allclose(session.run(y, {x: normal(3, 50)}), expected, atol=1e-4)


def test_a_product_of_a_function_of_a_transposed_tensor():
    def product(ops, a, b):
        return a @ ops.math.tanh(ops.linalg.transpose(b, [1, 0]))

    agree(product, [normal(5, 7), normal(9, 7)], [normal(5, 3), normal(20, 3)])


def test_a_size_that_a_loop_body_computes_is_computed_again_after_the_loop():
    def halves(ops, x, n):
        _, total = ops.while_loop(
            lambda ops, i, t: i < n, lambda ops, i, t: (i + 1, t + ops.sum(x[::2] * t, [0])), [0, 1.0]
        )
        return x[::2] * total

    agree(halves, *([normal(size), np.array(trips, np.int32)] for size, trips in ((5, 2), (9, 0), (12, 3))))


def test_one_element_of_a_reduction_or_a_product():
    agree(lambda ops, a, b: [ops.max(a, [0])[1], (a @ b)[2, 3]], [normal(5, 7), normal(7, 20)])


@pytest.mark.parametrize("mixes_the_batch", [False, True])
def test_a_large_batch_goes_through_in_parts(mixes_the_batch, monkeypatch):
    monkeypatch.setattr("eddyflow.passes.batches._CACHED_BYTES", 20_000)

    def layers(ops, x, shift):
        x = ops.nn.relu(ops.nn.conv2d(x, normal(3, 3, 4, 16), [1, 1, 1, 1], "SAME"))
        x = x - ops.math.mean(x, [0 if mixes_the_batch else 1], keep_dims=True)
        y = ops.nn.conv2d(ops.concat([x, x + shift], 3), normal(3, 3, 32, 16) / 9, [1, 1, 1, 1], "SAME") + x
        y = ops.reshape(ops.nn.max_pool(y, [1, 2, 2, 1], [1, 2, 2, 1], "VALID"), [-1, 36, 16])
        return ops.train.batch_mat_mul(y, y, ef.float32, adj_y=True)

    program = agree(layers, *([normal(n, 12, 12, 4), normal(n, 1, 1, 16)] for n in (6, 5, 0, 1)))
    assert ("loop" in program) != mixes_the_batch
