import numpy as np
import pytest

import eddyflow as ef


@pytest.fixture(scope="session")
def export(tmp_path_factory):
    """Makes a SavedModel from a function of its inputs, which are given as (dtype, shape)."""

    def make(build, **inputs):
        graph, path = ef.Graph(), tmp_path_factory.mktemp("model") / "1"
        ops = ef.Ops(graph)
        fed = {key: ops.placeholder(dtype, shape=shape, name=key) for key, (dtype, shape) in inputs.items()}
        signature = ef.Signature(inputs=fed, outputs=build(ops, **fed))
        ef.Session(graph).export(path, {"serving_default": signature})
        return path

    return make


@pytest.fixture(scope="session")
def doubler(export):
    """y = 2x, for a number x."""
    return export(lambda ops, x: {"y": x * ops.variable(np.float32(2), name="two")}, x=(ef.float32, [None]))


@pytest.fixture(scope="session")
def echo(export):
    """Makes a model whose output y is its input x."""
    return lambda dtype, shape: export(lambda ops, x: {"y": ops.identity(x)}, x=(dtype, shape))


@pytest.fixture
def score(tmp_path, doubler):
    """Scores a file of some text, and gives the result's columns or, for a text format, its text."""

    def run(name, content, save="out.parquet", model=doubler, **options):
        import pyarrow.parquet as pq

        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        ef.predict(model, tmp_path / name, tmp_path / save, **options)
        if save.endswith(".parquet"):
            return pq.read_table(tmp_path / save).to_pydict()
        return (tmp_path / save).read_bytes().decode()

    return run
