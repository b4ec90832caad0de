"""Runs of built graphs in both modes, for the tests of the compiler."""

import numpy as np

import eddyflow as ef


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def build(function, arrays):
    """A graph of `function(ops, *placeholders)`, its placeholders and its results."""
    ops = ef.Ops(graph := ef.Graph())
    holders = [ops.placeholder(ef.dtypes.of_numpy(x.dtype), shape=[None] * x.ndim) for x in arrays]
    results = function(ops, *holders)
    return graph, holders, list(results) if isinstance(results, list | tuple) else [results]


def agree(function, *feeds, tolerance=2e-5):
    """Check that native code gives what the interpreter does on each list of arrays, and return its program.

    The first list is compiled for its exact shapes, and the next for any size of what differs.
    """
    graph, holders, results = build(function, feeds[0])
    native, reference = ef.Session(graph), ef.Session(graph, mode="interpret")
    programs = []
    for arrays in feeds:
        fed = dict(zip(holders, arrays, strict=True))
        explanation = native.explain(results, fed)
        assert not explanation.interpreted_ops and not explanation.host_ops, str(explanation)
        programs.append(explanation.program)
        for got, expected in zip(native.run(results, fed), reference.run(results, fed), strict=True):
            assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
            if got.dtype.kind == "f":
                scale = np.abs(expected[np.isfinite(expected)]).max(initial=1)
                np.testing.assert_allclose(got, expected, rtol=0, atol=tolerance * scale)
            else:
                np.testing.assert_array_equal(got, expected)
    return programs[0]
