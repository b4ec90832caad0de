"""Saving and restoring."""

import multiprocessing
import os
import sys

import numpy as np
import pytest
from support import add, const, kills

import eddyflow as ef
from eddyflow.formats.checkpoint import read_checkpoint, write_checkpoint


def session_with(**values):
    """A variable for each keyword, with that value."""
    graph = ef.Graph()
    for name, value in values.items():
        dtype = ef.dtypes.of_numpy(np.asarray(value).dtype)
        add(graph, "VariableV2", name=name, dtype=dtype, shape=np.shape(value))
    session = ef.Session(graph, mode="interpret")
    session.variables.update(values)
    return session


def state(session):
    return {name: value.tolist() for name, value in session.variables.items()}


@pytest.mark.parametrize("given", ["model-7", "model-7.index", "model-7.data-00000-of-00001", "."])
def test_round_trip_by_any_name_of_the_checkpoint(tmp_path, given):
    saved = session_with(w=np.eye(2), words=np.array([b"a\0", b""], object), flag=True, none=np.zeros((0, 3)))
    saved.save(tmp_path / "мой run" / "model-7")
    session = session_with(w=np.zeros((2, 2)), words=np.array([b"", b"x"], object), flag=False, none=np.zeros((0, 3)))
    assert session.restore(tmp_path / "мой run" / given) == []
    assert state(session) == state(saved)


def test_variables_that_it_lacks_stay_and_are_returned(tmp_path):
    write_checkpoint(tmp_path / "c", {"w": 1.0, "other": 5})
    session = session_with(w=0.0, slot=2.0)
    assert session.restore(tmp_path / "c") == ["slot"]
    assert state(session) == {"w": 1, "slot": 2}
    with pytest.raises(ef.errors.NotFoundError, match="matches no variable"):
        session_with(v=0.0).restore(tmp_path / "c")


def test_the_savers_keys_and_slices_decide(tmp_path):
    session = session_with(a=np.zeros(2), b=np.zeros(1))
    graph = session.graph
    operands = [const(graph, each) for each in (b"/stale", [b"b", b"b"], [b"3 0,2", b"3 2,1"])]
    read = add(graph, "RestoreV2", *operands, dtypes=[ef.float64] * 2)
    add(
        graph,
        "NoOp",
        name="save/restore_all",
        controls=[add(graph, "Assign", v, f"{read}:{k}") for k, v in enumerate("ab")],
    )
    write_checkpoint(tmp_path / "whole", {"a": np.ones(2), "b": np.arange(3.0)})
    session.restore(tmp_path / "whole")
    assert state(session) == {"a": [0, 1], "b": [2]}
    parts = read_checkpoint(session.save(tmp_path / "parts"))
    assert {key: value.tolist() for key, value in parts.items()} == {"b": [0, 1, 2]}


DATA, INDEX = "c.data-00000-of-00001", "c.index"


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        (DATA, lambda data: data[:-1], "cut short"),
        (DATA, lambda data: data[:-1] + b"\1", "checksum"),
        (DATA, lambda data: b"", "empty"),
        (DATA, lambda data: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (DATA, None, "shard .* is missing"),
        (INDEX, lambda data: data[:-1], "cut short"),
        (INDEX, lambda data: data[:9] + b"\xff" + data[10:], "checksum"),
        (INDEX, lambda data: b"", "empty"),
        (INDEX, None, "index.* is missing"),
    ],
)
def test_damage_is_named_and_changes_nothing(tmp_path, name, damage, cause):
    session_with(a=1.0, b=np.ones(20)).save(tmp_path / "c")
    if damage:
        (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    else:
        (tmp_path / name).unlink()
    session = session_with(a=0.0, b=np.zeros(20))
    with pytest.raises(ef.errors.DataLossError if damage else ef.errors.NotFoundError, match=cause):
        session.restore(tmp_path / "c")
    assert state(session) == {"a": 0, "b": [0] * 20}


@pytest.mark.parametrize("wrong", [np.ones(3), np.ones(2, np.float32)])
def test_misfit_changes_nothing(tmp_path, wrong):
    write_checkpoint(tmp_path / "c", {"a": 1.0, "b": wrong})
    session = session_with(a=0.0, b=np.zeros(2))
    with pytest.raises(ef.errors.InvalidArgumentError, match=r"'b' is float64 of shape \[2\]"):
        session.restore(tmp_path / "c")
    assert state(session) == {"a": 0, "b": [0, 0]}


def test_meta_file_finds_its_checkpoint_and_a_folder_its_latest(tmp_path):
    session = session_with(w=1.0)
    session.graph.save(tmp_path / "model-1.meta")
    session.save(tmp_path / "model-1")
    session.variables["w"] = 2.0
    session.save(tmp_path / "model-2")
    found = [ef.load(tmp_path / name).variables["w"] for name in ("model-1.meta", "model-1", "model-1.index", "")]
    assert found == [1, 1, 1, 2]


def keep_saving(prefix, started):
    session = session_with(a=np.zeros(5000), b=np.zeros(5000))
    for step in range(10**9):
        session.variables.update({"a": np.full(5000, step), "b": np.full(5000, step)})
        session.save(prefix)
        started.release()


def fill_the_disk(prefix):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    with pytest.raises(ef.errors.ResourceExhaustedError, match="cannot write the checkpoint"):
        session_with(a=np.zeros(5000)).save(prefix)


forks = pytest.mark.skipif(sys.platform != "linux", reason="it forks")


@forks
def test_a_kill_during_save_leaves_a_whole_checkpoint(tmp_path):
    for _ in kills(keep_saving, tmp_path / "c", 0.02):
        saved = read_checkpoint(tmp_path)
        assert len({*saved["a"], *saved["b"]}) == 1


@forks
def test_a_full_disk_keeps_the_old_checkpoint_and_leaves_no_litter(tmp_path):
    session_with(a=1.0).save(tmp_path / "c")
    before = sorted(os.listdir(tmp_path))
    process = multiprocessing.get_context("fork").Process(target=fill_the_disk, args=(tmp_path / "c",))
    process.start()
    process.join()
    assert process.exitcode == 0
    assert read_checkpoint(tmp_path / "c")["a"] == 1
    assert sorted(os.listdir(tmp_path)) == before
