"""Printing, files, checkpoints and summaries."""

import os
import time

import numpy as np
import pytest
from sketch import F32, I32, Sketch, both_modes

import eddyflow as ef
from eddyflow.formats import schema

pytestmark = both_modes
DENIED = ef.errors.PermissionDeniedError


def test_printing_and_the_clock(mode, capsys):
    g = Sketch(mode)
    printed = g.Print(g.fed(1), [g.fed([1, 2, 3])], message="seen ", first_n=1, summarize=2)
    said = g.PrintV2(b"hello", output_stream="stdout", end="!")
    assert [g.run(printed, [said]), g.run(printed, [said])] == [1, 1]
    assert capsys.readouterr() == ("hello!hello!", "seen [1 2...]\n")
    assert time.time() <= g.run(g.Timestamp()) <= time.time()


def test_python_never_runs(mode):
    g = Sketch(mode)
    g.fails(g.PyFunc([g.fed(1)], token="pyfunc_0", Tout=[I32]), "may not call Python", DENIED)


def test_files_are_used_only_where_allowed(mode, tmp_path):
    inside, outside = tmp_path / "allowed" / "note", tmp_path / "secret"
    outside.write_bytes(b"kept")
    g = Sketch(mode, allow=[inside.parent])
    assert g.run(g.ReadFile(bytes(inside), controls=[g.WriteFile(bytes(inside), b"a\0b\n")])) == b"a\0b\n"
    g.fails(g.ReadFile(bytes(inside.with_name("absent"))), "absent", ef.errors.NotFoundError)
    g.fails(g.ReadFile(bytes(inside.parent / ".." / "secret")), "may not read", DENIED)
    for write in (
        g.WriteFile(bytes(outside), b""),
        g.PrintV2(b"", output_stream=f"file://{outside}"),
        g.SaveV2(bytes(outside), [b"x"], [b""], [g.fed(1)]),
        g.SaveV2(bytes(inside.parent), [b"x"], [b""], [g.fed(1)]),  # its files would lie beside the folder
    ):
        g.fails(None, "may not write", DENIED, [write])
    assert (sorted(os.listdir(tmp_path)), outside.read_bytes()) == (["allowed", "secret"], b"kept")


@pytest.mark.parametrize("version", [1, 2])
def test_sharded_save_and_restore(mode, version, tmp_path):
    g = Sketch(mode, allow=[tmp_path])
    prefix = bytes(tmp_path / "model")
    shards = [g.ShardedFilename(prefix if version == 1 else bytes(tmp_path / "parts" / "part"), k, 2) for k in (0, 1)]
    save = g.SaveSlices if version == 1 else g.SaveV2
    saves = [
        save(shards[0], [b"w", b"name"], [b"2 2 0,1:-", b""], [g.fed([[1.0, 2.0]]), g.fed(b"eddy")]),
        save(shards[1], [b"w"], [b"2 2 1,1:-"], [g.fed([[3.0, 4.0]])]),
    ]
    if version == 2:
        saves = [g.MergeV2Checkpoints(g.Pack(shards), prefix, controls=saves)]
    g.run(targets=saves, compiles=False)
    restored = g.RestoreV2(prefix, [b"w", b"name"], [b"", b""], dtypes=[F32, ef.dtypes.string])
    column = g.RestoreSlice(g.ShardedFilespec(prefix, 2) if version == 1 else prefix, b"w", b"2 2 -:1,1", dt=F32)
    assert g.run([restored, restored + ":1", column], compiles=False) == [[[1, 2], [3, 4]], b"eddy", [[2], [4]]]
    assert len(os.listdir(tmp_path)) == 2
    g.fails(g.Restore(prefix, b"w", dt=I32), "has it as float32")
    g.fails(g.Restore(prefix, b"v", dt=F32), "has no 'v'", ef.errors.NotFoundError)


def test_summaries(mode):
    g = Sketch(mode)
    loss = g.ScalarSummary(b"loss", g.fed(0.5))
    merged = g.MergeSummary([loss, g.HistogramSummary(b"weights", g.fed([0.0, 1.0, 1.0]))])
    scalar, histogram = schema.Summary.FromString(g.run(merged)).value
    assert (scalar.tag, scalar.simple_value, histogram.tag) == ("loss", 0.5, "weights")
    assert (list(histogram.histo.bucket), histogram.histo.sum, histogram.histo.max) == ([0, 1, 0, 2, 0], 2, 1)
    g.fails(g.MergeSummary([loss, loss]), "two summaries have the tag 'loss'")
    g.fails(g.HistogramSummary(b"bad", g.fed([np.nan])), "NaN")
