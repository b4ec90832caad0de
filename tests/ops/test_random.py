"""Random ops: known answers, distributions, and how seeds repeat."""

import numpy as np
import pytest
from support import MODES, add, const, run_op

import eddyflow as ef
from eddyflow.dtypes import float32, int64, uint32

pytestmark = pytest.mark.parametrize("mode", MODES)
COUNT = 20_000
SEED = [3, 4]


def test_philox_known_answers(mode):
    """The vectors published with Random123, for all bits clear and all bits set."""
    for word, expected in [
        (0, [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
        (2**64 - 1, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
    ]:
        key, counter = np.full(1, word, np.uint64), np.full(2, word, np.uint64)
        assert (
            run_op("StatelessRandomUniformFullIntV2", [4], key, counter, 1, dtype=uint32, mode=mode).tolist()
            == expected
        )


@pytest.mark.parametrize(
    ("op", "parameters", "attrs", "mean", "variance"),
    [
        ("StatelessRandomUniform", [], {}, 0.5, 1 / 12),
        ("StatelessRandomUniformInt", [-3, 7], {}, 1.5, 8.25),
        ("StatelessRandomNormal", [], {}, 0, 1),
        ("StatelessTruncatedNormal", [], {}, 0, 0.7737),
        ("StatelessParameterizedTruncatedNormal", [0.0, 1.0, 0.0, np.inf], {}, (2 / np.pi) ** 0.5, 1 - 2 / np.pi),
        ("StatelessRandomGammaV2", [0.5], {}, 0.5, 0.5),
        ("StatelessRandomGammaV2", [6.0], {}, 6, 6),
        ("StatelessRandomPoisson", [3.0], {"dtype": int64}, 3, 3),
        ("StatelessRandomPoisson", [40.0], {"dtype": int64}, 40, 40),
        ("StatelessRandomBinomial", [10.0, 0.8], {}, 8, 1.6),
        ("StatelessRandomBinomial", [100.0, 0.3], {}, 30, 21),
    ],
)
def test_moments(op, parameters, attrs, mean, variance, mode):
    values = run_op(op, [COUNT], SEED, *parameters, mode=mode, **attrs)
    assert values.mean() == pytest.approx(mean, abs=4 * (variance / COUNT) ** 0.5)
    assert values.var() == pytest.approx(variance, rel=0.08)


def test_uniform_floats_have_23_bits(mode):
    scaled = run_op("RandomUniform", [COUNT], dtype=float32, mode=mode) * 2**23
    assert np.array_equal(scaled, np.floor(scaled))
    assert 0 <= scaled.min() < scaled.max() < 2**23


def test_parameters_that_cannot_be_sampled_do_not_hang(mode):
    odd = [np.nan, np.inf, 0.0]
    np.testing.assert_array_equal(run_op("StatelessRandomPoisson", [3], SEED, odd, dtype=float32, mode=mode), odd)
    np.testing.assert_array_equal(run_op("StatelessRandomGammaV2", [3], SEED, odd, mode=mode), odd)


def test_multinomial_follows_the_finite_logits(mode):
    classes = run_op("Multinomial", [[0.0, -np.inf, np.log(3)]], COUNT, seed=1, mode=mode)
    np.testing.assert_allclose(np.bincount(classes[0]) / COUNT, [0.25, 0, 0.75], rtol=0.05)


def test_shuffle_permutes(mode):
    shuffled = run_op("RandomShuffle", np.arange(50), seed=1, mode=mode).tolist()
    assert shuffled != sorted(shuffled) == list(range(50))


def test_streams_advance_and_repeat(mode):
    def draws(session_seed, **seeds):
        graph = ef.Graph()
        name = add(graph, "RandomUniform", const(graph, [4]), dtype=float32, **seeds)
        session = ef.Session(graph, mode=mode, seed=session_seed)
        return [session.run(name + ":0").tolist() for _ in range(2)]

    first, second = draws(None, seed=1)
    assert first != second
    assert draws(7, seed=1) == [first, second]
    assert draws(7) == draws(7) != draws(8)
    assert draws(None) != draws(None)


def test_a_generator_carries_into_the_high_word(mode):
    graph = ef.Graph()
    state = add(graph, "VarHandleOp", dtype=int64, shape=(3,), shared_name="state")
    start = add(graph, "AssignVariableOp", state, const(graph, np.array([-1, 5, 9])))
    skip = add(graph, "RngReadAndSkip", state, const(graph, 1), const(graph, np.uint64(2)))
    session = ef.Session(graph, mode=mode)
    session.run([], targets=[start])
    assert [session.run(skip + ":0").tolist() for _ in range(2)] == [[-1, 5, 9], [511, 6, 9]]


@pytest.mark.parametrize(
    ("op", "attrs", "chances"),
    [
        ("UniformCandidateSampler", {}, [0.25] * 4),
        ("LogUniformCandidateSampler", {}, np.diff(np.log([1, 2, 3, 4, 5])) / np.log(5)),
        ("LearnedUnigramCandidateSampler", {}, [0.25] * 4),
        (
            "FixedUnigramCandidateSampler",
            {"unigrams": [1.0, 4.0, 4.0], "distortion": 0.5, "num_reserved_ids": 1},
            [0, 0.2, 0.4, 0.4],
        ),
    ],
)
def test_candidate_samplers(op, attrs, chances, mode):
    common = {"num_true": 4, "range_max": 4, "seed": 1, "mode": mode, **attrs}
    sampled, expected, _ = run_op(op, np.arange(4)[None], num_sampled=COUNT, unique=False, **common)
    np.testing.assert_allclose(expected[0] / COUNT, chances, rtol=1e-6)
    np.testing.assert_allclose(np.bincount(sampled) / COUNT, chances, atol=0.015)
    assert len(set(run_op(op, np.arange(4)[None], num_sampled=3, unique=True, **common)[0])) == 3
    with pytest.raises(ef.errors.InvalidArgumentError, match="cannot sample 5"):
        run_op(op, np.arange(4)[None], num_sampled=5, unique=True, **common)


def test_a_vocabulary_needs_permission(tmp_path, mode):
    (path := tmp_path / "counts.csv").write_text("a,1\nb,3\n")
    attrs = {"num_true": 1, "num_sampled": 1, "unique": False, "range_max": 2, "vocab_file": str(path)}
    graph = ef.Graph()
    name = add(graph, "FixedUnigramCandidateSampler", const(graph, np.array([[1]])), **attrs)
    assert ef.Session(graph, mode=mode, allow=[tmp_path]).run(name + ":1").tolist() == [[0.75]]
    with pytest.raises(ef.errors.PermissionDeniedError):
        ef.Session(graph, mode=mode).run(name + ":1")
