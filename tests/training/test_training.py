"""Optimizers, initialisers and the examples that train, without TensorFlow."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import eddyflow as ef
from eddyflow import training

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def char_lstm():
    return runpy.run_path(str(EXAMPLES / "char_lstm.py"))


def test_the_lstm_learns_resumes_and_exports(char_lstm, tmp_path):
    train, text = char_lstm["train"], b"abcd" * 20
    unbroken = train(tmp_path / "unbroken", text, 40)
    resumed = train(tmp_path / "resumed", text, 20) + train(tmp_path / "resumed", text, 20)
    np.testing.assert_allclose(resumed, unbroken, rtol=1e-4)
    assert resumed[-1] < resumed[0] / 4
    assert char_lstm["complete"](tmp_path / "resumed/export/40", b"abcdab", 4) == b"abcdabcdab"


def test_the_lstms_step_is_all_native(char_lstm):
    model = char_lstm["CharLstm"]()
    feeds = model.batch(b"some text", np.random.default_rng(0))
    explanation = ef.Session(model.graph).explain(model.loss, feeds, targets=[model.train])
    assert explanation.host_ops == explanation.interpreted_ops == []


def test_fine_tuning_changes_only_the_chosen_variables(tmp_path):
    before, after = runpy.run_path(str(EXAMPLES / "fine_tune.py"))["main"](tmp_path)
    base, tuned = (ef.load(tmp_path / name).variables for name in ("base", "tuned"))
    assert after < before / 10 and np.array_equal(base["features"], tuned["features"])


@pytest.mark.parametrize(
    "optimizer",
    [training.GradientDescent(), training.Momentum(), training.Adagrad(), training.RMSProp(), training.Adam(lazy=True)],
    ids=lambda each: each.name,
)
def test_an_embeddings_step_changes_only_its_rows(optimizer):
    ops = ef.Ops(graph := ef.Graph())
    table, rows = ops.variable(np.ones((5, 2), np.float32), name="table"), ops.placeholder(ef.int32, shape=[2])
    step, session = optimizer.minimize(ops.gather(table, rows, 0)), ef.Session(graph)
    session.run(targets=[step], feeds={rows: [0, 3]})
    before = session.variables["table"]
    session.run(targets=[step], feeds={rows: [1, 1]})
    assert (session.variables["table"] != before).any(1).tolist() == [False, True, False, False, False]


def test_clipping_scales_all_gradients_alike():
    ops = ef.Ops(graph := ef.Graph())
    a, b = ops.variable(1.0), ops.variable(1.0)
    pairs = training.GradientDescent().compute_gradients(3 * a + 4 * b)
    clipped = [[g for g, _ in training.clip_by_global_norm(pairs, limit)] for limit in (1.0, 10.0)]
    np.testing.assert_allclose(ef.Session(graph).run(clipped), [[0.6, 0.8], [3, 4]], rtol=1e-6)


def test_a_loss_without_variables_is_refused():
    ops = ef.Ops(ef.Graph())
    ops.variable(1.0, name="unused")
    with pytest.raises(ef.errors.InvalidArgumentError, match=r"no gradient for any variable.*unused"):
        training.Adam().minimize(ops.constant(1.0))


def first_value(initializer):
    ops = ef.Ops(graph := ef.Graph())
    variable = ops.variable(initializer)
    return ef.Session(graph, mode="interpret").run(variable)


@pytest.mark.parametrize("name", ["glorot_uniform", "glorot_normal", "he_uniform", "he_normal"])
def test_an_initialiser_has_its_variance(name):
    values = first_value(getattr(training, name)([3, 3, 40, 120], seed=1))
    fans = 9 * 40 if name.startswith("he") else 9 * (40 + 120)
    assert values.var() == pytest.approx(2 / fans, rel=0.03) and abs(values.mean()) < 0.02 * values.std()


@pytest.mark.parametrize("shape", [(6, 3), (3, 6)])
def test_an_orthogonal_value(shape):
    values = first_value(training.orthogonal(shape, gain=2))
    np.testing.assert_allclose(np.linalg.svd(values, compute_uv=False), [2, 2, 2], rtol=1e-5)


def test_a_traced_function_trains_eager_variables():
    w, fixed = ef.Ops().variable(1.0), ef.Ops().variable(2.0, trainable=False)

    @ef.function(inputs=[ef.TensorType(ef.float32, [])])
    def step(ops, x):
        loss = w * fixed * x
        training.Momentum(0.25, 0.5).minimize(loss)
        return loss

    assert [step(1.0), step(1.0), w.numpy(), fixed.numpy()] == [2, 1, -0.25, 2]
