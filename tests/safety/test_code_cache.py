"""The cache holds code that will be run. tests/compiler/test_engine.py has its hits, its bound and its repair."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import add, const, placeholder

import eddyflow as ef
from eddyflow import target
from eddyflow.jit import cache

posix = pytest.mark.skipif(sys.platform == "win32", reason="it relies on owners and modes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("EDDYFLOW_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def save_scaling(path, factor):
    add(graph := ef.Graph(), "Mul", placeholder(graph, ef.float32, "x"), const(graph, factor), name="y")
    graph.save(path)


@posix
def test_it_is_private_whatever_the_umask(folder):
    before = os.umask(0)
    try:
        cache.write("a", b"code")
    finally:
        os.umask(before)
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, 0o600]


@posix
def test_an_entry_that_another_user_could_have_written_is_not_read(folder, monkeypatch):
    cache.write("a", b"code")
    for mode, expected in ((0o620, None), (0o602, None), (0o600, b"code")):
        (folder / "a.code").chmod(mode)
        assert cache.read("a") == expected
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert cache.read("a") is None


def test_an_entry_that_is_cut_altered_or_renamed_is_not_read(folder):
    cache.write("a", b"code")
    whole = (folder / "a.code").read_bytes()
    (folder / "b.code").write_bytes(whole)
    assert cache.read("b") is None
    for k in range(len(whole)):
        for damaged in (whole[:k], whole[:k] + bytes([whole[k] ^ 1]) + whole[k + 1 :]):
            (folder / "a.code").write_bytes(damaged)
            assert cache.read("a") is None


def test_a_changed_graph_misses_though_its_size_and_time_are_the_same(tmp_path):
    for factor in (2.0, 3.0):
        save_scaling(path := tmp_path / "graph.pb", factor)
        os.utime(path, (0, 0))
        assert ef.load(path)(x=1.0)["y"] == factor


def test_a_changed_vocabulary_is_not_remembered(tmp_path):
    table = add(graph := ef.Graph(), "HashTableV2", key_dtype=ef.int64, value_dtype=ef.int64)
    words = const(graph, bytes(tmp_path / "words"))
    fill = add(graph, "InitializeTableFromTextFileV2", table, words, key_index=-2, value_index=-1)
    add(graph, "LookupTableFindV2", table, placeholder(graph, ef.int64, "x"), const(graph, np.int64(-1)), name="y")
    graph.save(tmp_path / "graph.pb")
    loaded = ef.Graph.load(tmp_path / "graph.pb")
    for text, expected, fresh in (("5\n6\n", [0, 1], False), ("6\n5\n", [1, 0], False), ("6\n7\n", [-1, 0], True)):
        (tmp_path / "words").write_text(text)
        session = ef.Session(ef.Graph.load(tmp_path / "graph.pb") if fresh else loaded)
        session.run(targets=[fill])
        assert session.run("y", {"x": [5, 6]}).tolist() == expected


def test_another_processor_misses(folder, tmp_path, monkeypatch):
    from eddyflow.engine import compilation

    save_scaling(tmp_path / "graph.pb", 2.0)
    ef.load(tmp_path / "graph.pb")(x=1.0)
    entries, other = len(os.listdir(folder)), replace(target.host_target(), cpu="generic")
    for module in (target, compilation):
        monkeypatch.setattr(module, "host_target", lambda: other)
    assert ef.load(tmp_path / "graph.pb")(x=1.0)["y"] == 2
    assert len(os.listdir(folder)) == 2 * entries > 0


def test_a_changed_compiler_misses_though_its_sizes_and_times_are_the_same(tmp_path, monkeypatch):
    copy = tmp_path / "eddyflow"
    shutil.copytree(Path(cache.__file__).parent, copy / "jit", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(cache, "__file__", str(copy / "jit" / "cache.py"))
    found = set()
    for text in ("a = 1", "a = 2"):
        (copy / "jit" / "more.py").write_text(text)
        os.utime(copy / "jit" / "more.py", (0, 0))
        found.add(cache._compiler.__wrapped__())
    assert len(found) == 2


def test_processes_that_race_for_one_entry_see_it_whole(folder, tmp_path):
    save_scaling(tmp_path / "graph.pb", 2.0)
    script = f"""if True:
        import eddyflow as ef
        from eddyflow.jit import cache
        assert ef.load({str(tmp_path / "graph.pb")!r})(x=4.0)["y"] == 8
        for k in range(200):
            cache.write("raced", bytes([k]) * 50_000)
            assert len(set(cache.read("raced")[::100])) == 1
    """
    racers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [racer.wait(300) for racer in racers] == [0, 0, 0]
    assert {path.suffix for path in folder.iterdir()} == {".code"}
