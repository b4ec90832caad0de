"""Gradients against central differences in float64."""

import numpy as np

import eddyflow as ef

STEP = 1e-6


def declared(shape, knowledge):
    """A placeholder's shape when the graph knows "all" of it, only the "rank", or "nothing"."""
    return {"all": shape, "rank": (None,) * len(shape), "nothing": None}[knowledge]


def random_like(rng, x):
    values = rng.normal(size=np.shape(x))
    return (values + 1j * rng.normal(size=np.shape(x)) if np.iscomplexobj(x) else values).astype(np.asarray(x).dtype)


def assert_gradients(function, arrays, knowledge="all", order=2, mode="interpret", step=STEP, tolerance=1e-5):
    """Check the derivatives of `function(ops, *operands)` up to `order`, each along a random direction."""
    ops = ef.Ops(graph := ef.Graph())
    xs = [ops.placeholder(ef.dtypes.of_numpy(a.dtype), shape=declared(a.shape, knowledge)) for a in arrays]
    feeds = dict(zip(xs, arrays, strict=True))
    assert_derivatives(ef.Session(graph, mode=mode), function(ops, *xs), feeds, order, step, tolerance)


def assert_derivatives(session, ys, feeds, order=2, step=STEP, tolerance=1e-5):
    """The same for tensors of a graph. Each order differentiates a random, nonlinear scalar of the one before."""
    ops, rng = ef.Ops(session.graph), np.random.default_rng(0)
    ys = list(ys) if isinstance(ys, list | tuple | ef.Operation) else [ys]
    ys = [y for y in ys if y.dtype.is_floating or y.dtype.is_complex]
    xs = [x for x in feeds if x.dtype.is_floating or x.dtype.is_complex]
    for _ in range(order):
        total = 0
        for y, value in zip(ys, session.run(ys, feeds), strict=True):
            terms = ops.math.sin(y * (random_like(rng, value) / (1 + np.abs(value))).astype(value.dtype))
            total += ops.dtypes.cast(ops.apply("Sum", ops.reshape(terms, [-1]), 0), y.dtype.real)
        ys = ops.gradients(total, xs)
        for x, gradient in zip(xs, session.run(ys, feeds), strict=True):
            assert gradient.shape == np.shape(feeds[x])
            direction = random_like(rng, feeds[x])
            after, before = (session.run(total, feeds | {x: feeds[x] + h * direction}) for h in (step, -step))
            slope = np.vdot(gradient, direction).real
            np.testing.assert_allclose(slope, (after - before) / (2 * step), rtol=tolerance, atol=tolerance / 10)
