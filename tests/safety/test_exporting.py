"""An export is whole or absent, whatever happens. tests/loading/test_checkpoints.py shows the same of `save`."""

import multiprocessing
import os
import sys

import numpy as np
import pytest
from support import kills

import eddyflow as ef

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks")


def export(folder, number, size=5000, padding=0):
    """A model whose graph and variables both hold `number`."""
    ops = ef.Ops(graph := ef.Graph())
    ops.constant(np.arange(padding))
    y = ops.variable(np.full(size, number), name="w") - np.int64(number)
    ef.Session(graph, mode="interpret").export(folder, {"serving_default": ef.Signature({}, {"y": y})})


def keep_exporting(folder, started):
    for number in range(10**9):
        export(folder, number)
        started.release()


def test_a_kill_during_export_leaves_a_whole_model(tmp_path):
    export(tmp_path / "1", -1)
    for _ in kills(keep_exporting, tmp_path / "1", 0.03):
        assert not ef.load(tmp_path, mode="interpret")()["y"].any()
    export(tmp_path / "1", 0)
    assert os.listdir(tmp_path) == ["1"]


def fill_the_disk(folder, options):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
    for name in ("1", "2"):
        with pytest.raises(ef.errors.ResourceExhaustedError, match="cannot write"):
            export(folder / name, 8, **options)


@pytest.mark.parametrize("options", [{}, {"size": 1, "padding": 5000}], ids=["variables", "graph"])
def test_a_full_disk_keeps_the_old_model_and_leaves_no_litter(tmp_path, options):
    export(tmp_path / "1", 7)
    before = sorted(tmp_path.rglob("*"))
    process = multiprocessing.get_context("fork").Process(target=fill_the_disk, args=(tmp_path, options))
    process.start()
    process.join()
    assert process.exitcode == 0 and sorted(tmp_path.rglob("*")) == before
    assert set(ef.load(tmp_path).variables["w"]) == {7}
