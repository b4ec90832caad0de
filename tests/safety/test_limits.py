"""Past a limit the refusal names it and comes before the work. Below them, size alone is no obstacle."""

import io
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from support import MODES, add, const, placeholder, run_op

import eddyflow as ef
from eddyflow import limits
from eddyflow.errors import DataLossError, ResourceExhaustedError
from eddyflow.formats import schema, table, tensors, varints
from eddyflow.formats.checkpoint import read_checkpoint, write_checkpoint
from eddyflow.graph import Function, FunctionRef, Node

both_modes = pytest.mark.parametrize("mode", MODES)


def call(name, source, function):
    attrs = {"f": FunctionRef(function), "Tin": [ef.float32], "Tout": [ef.float32]}
    return Node(name, "PartitionedCall", [(source, 0)], [], attrs)


def tower(depth, calls=1, innermost=None):
    """`y` of `x`, through functions that each call the one below `calls` times. The lowest negates."""
    graph = ef.Graph()
    for level in range(depth):
        nodes = [call(f"n{k}", f"n{k - 1}" if k else "x", f"f{level - 1}") for k in range(calls)]
        nodes = nodes if level else [innermost or Node("n0", "Neg", [("x", 0)], [], {"T": ef.float32})]
        named = {node.name: node for node in nodes}
        graph.add_function(Function(f"f{level}", {"x": ef.float32}, named, [(nodes[-1].name, 0)], {"y": ef.float32}))
    graph.add(call("y", placeholder(graph, ef.float32, "x"), f"f{depth - 1}"))
    return graph


def chain(length):
    graph = ef.Graph()
    last = placeholder(graph, ef.float32, "x")
    for _ in range(length):
        last = add(graph, "Neg", last, T=ef.float32)
    add(graph, "Identity", last, name="y")
    return graph


@pytest.mark.parametrize("limit", ["graph_bytes", "graph_nodes"])
def test_graph_size(limit, tmp_path, monkeypatch):
    chain(200).save(tmp_path / "graph.pb")
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(ResourceExhaustedError, match=f"limits.{limit}"):
        ef.load(tmp_path / "graph.pb")


def test_the_nodes_of_functions_count_toward_graph_size(tmp_path, monkeypatch):
    tower(60, calls=2).save(tmp_path / "graph.pb")
    monkeypatch.setattr(limits, "graph_nodes", 100)
    with pytest.raises(ResourceExhaustedError, match="graph_nodes"):
        ef.Graph.load(tmp_path / "graph.pb")


@both_modes
def test_a_graph_deeper_than_pythons_stack_runs(mode, tmp_path):
    chain(3001).save(tmp_path / "graph.pb")
    assert ef.load(tmp_path / "graph.pb", mode=mode)(x=2.0)["y"] == -2


@both_modes
def test_calls_nest_up_to_the_limit_and_no_further(mode):
    assert ef.Session(tower(limits.call_depth), mode=mode).run("y", {"x": 2.0}) == -2
    with pytest.raises(ResourceExhaustedError, match="call_depth"):
        ef.Session(tower(limits.call_depth + 2), mode=mode).run("y", {"x": 2.0})


@both_modes
def test_depth_beyond_pythons_stack_is_refused_whatever_the_limit(mode, monkeypatch):
    monkeypatch.setattr(limits, "call_depth", 10**6)
    with pytest.raises(ResourceExhaustedError, match="recursion limit"):
        ef.Session(tower(sys.getrecursionlimit()), mode=mode).run("y", {"x": 2.0})


@both_modes
def test_endless_recursion_is_refused(mode):
    with pytest.raises(ResourceExhaustedError, match="call_depth"):
        ef.Session(tower(1, innermost=call("n0", "x", "f0")), mode=mode).run("y", {"x": 2.0})


@both_modes
def test_calls_that_double_at_each_level_are_refused_before_they_run(mode):
    with pytest.raises(ResourceExhaustedError, match="inlined_nodes"):
        ef.Session(tower(40, calls=2), mode=mode).run("y", {"x": 2.0}, timeout=20)


def test_a_function_of_many_results_counts_once(monkeypatch):
    graph, names = ef.Graph(), [f"n{k}" for k in range(200)]
    nodes = {name: Node(name, "Neg", [("x", 0)], [], {"T": ef.float32}) for name in names}
    results = [(name, 0) for name in names]
    graph.add_function(Function("f", {"x": ef.float32}, nodes, results, dict.fromkeys(names, ef.float32)))
    graph.add(Node("call", "f", [(placeholder(graph, ef.float32, "x"), 0)]))
    total = add(graph, "AddN", [add(graph, "Neg", f"call:{k}") for k in range(200)])
    monkeypatch.setattr(limits, "inlined_nodes", 1000)
    assert ef.Session(graph, mode="interpret").run(total, {"x": 1.0}) == 200


@both_modes
def test_loops_nested_past_the_limit_are_refused(mode):
    def run(depth):
        last = placeholder(graph := ef.Graph(), ef.float32, "x")
        for level in range(depth):
            last = add(graph, "Enter", last, frame_name=f"loop{level}", T=ef.float32)
        for _ in range(depth):
            last = add(graph, "Exit", last, T=ef.float32)
        return ef.Session(graph, mode=mode).run(last, {"x": 1.0})

    assert run(limits.call_depth) == 1
    with pytest.raises(ResourceExhaustedError, match="call_depth"):
        run(1200)


@pytest.mark.parametrize("text", [False, True])
def test_messages_nested_without_end_are_refused(text, tmp_path):
    if text:
        data = b'node { name: "a" op: "NoOp" ' + b'attr { key: "f" value { func { ' * 2000 + b"}}}" * 2000 + b"}"
    else:
        data = b""
        for tag in b"\x52\x12\x12" * 2000 + b"\x52\x12\x2a":  # a function, an attribute's value, an attribute
            data = bytes([tag]) + varints.encode(len(data)) + data
        data = b"\n\1a\x12\4NoOp" + data
        data = b"\n" + varints.encode(len(data)) + data
    (tmp_path / "graph.pb").write_bytes(data)
    with pytest.raises(DataLossError):
        ef.load(tmp_path / "graph.pb")


@both_modes
@pytest.mark.parametrize("fetched", [True, False])
def test_memory_of_a_run(mode, fetched, monkeypatch):
    ops = ef.Ops(graph := ef.Graph())
    n = ops.placeholder(ef.int32, shape=[1])
    y = ops.apply("Fill", n, 1.0)
    y = y if fetched else ops.apply("Cumsum", y, 0)[-1]
    session = ef.Session(graph, mode=mode)
    session.run(y, {n: [1000]})
    monkeypatch.setattr(limits, "run_bytes", 2**20)
    with pytest.raises(ResourceExhaustedError, match="run_bytes"):
        ef.Session(graph, mode=mode).run(y, {n: [2**20]})


def test_decoded_image_size(monkeypatch):
    image = pytest.importorskip("PIL.Image")
    image.new("L", (200, 100)).save(file := io.BytesIO(), "png")
    assert run_op("DecodePng", file.getvalue()).shape == (100, 200, 1)
    monkeypatch.setattr(limits, "image_pixels", 19_999)
    with pytest.raises(ResourceExhaustedError, match="image_pixels"):
        run_op("DecodePng", file.getvalue())


def test_size_of_a_file_that_a_graph_reads(tmp_path, monkeypatch):
    (tmp_path / "large").write_bytes(bytes(1000))
    read = add(graph := ef.Graph(), "ReadFile", const(graph, bytes(tmp_path / "large")))
    monkeypatch.setattr(limits, "tensor_bytes", 999)
    with pytest.raises(ResourceExhaustedError, match="tensor_bytes"):
        ef.Session(graph, mode="interpret", allow=tmp_path).run(read)


def test_an_index_cannot_expand_by_sharing_one_long_key(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "_RESTART_INTERVAL", 10**9)
    monkeypatch.setattr(table, "_BLOCK_SIZE", 10**9)
    write_checkpoint(tmp_path / "c", {"k" * 5000 + str(number): 1 for number in range(300)})
    with pytest.raises(DataLossError, match="keys"):
        read_checkpoint(tmp_path / "c")


def test_a_part_that_is_listed_again_and_again_is_not_read_each_time(tmp_path, monkeypatch):
    write_checkpoint(tmp_path / "c", {("w", "4 0,2"): np.ones(2), ("w", "4 2,2"): np.ones(2)})
    rows = dict(table.read_table((tmp_path / "c.index").read_bytes()))
    entry = schema.BundleEntryProto.FromString(rows[b"w"])
    entry.slices.extend([entry.slices[0]] * 1000)
    (tmp_path / "c.index").write_bytes(table.build_table(rows | {b"w": entry.SerializeToString()}))
    reads, allocate = [], tensors.allocate
    monkeypatch.setattr(tensors, "allocate", lambda *claim: reads.append(claim) or allocate(*claim))
    with pytest.raises(DataLossError, match="do not make up the whole"):
        read_checkpoint(tmp_path / "c")["w"]
    assert len(reads) <= 3


@pytest.mark.skipif(sys.platform != "linux", reason="it caps its memory")
def test_under_a_cap_on_memory_a_run_is_refused_and_the_session_goes_on():
    script = """
        import resource
        import numpy as np, pytest
        import eddyflow as ef

        ops = ef.Ops(graph := ef.Graph())
        n = ops.placeholder(ef.int32, shape=[1])
        filled = ops.apply("Fill", n, 1.0)
        cases = [(ef.Session(graph, mode), y) for mode in ("native", "interpret")
                 for y in (filled, ops.apply("Cumsum", filled, 0)[-1])]
        for session, y in cases:
            session.run(y, {n: [5]})
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**29, used + 2**29))
        for session, y in cases:
            with pytest.raises(ef.errors.ResourceExhaustedError):
                session.run(y, {n: [2**29]})
            assert session.run(y, {n: [7]}).sum() == 7
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True, timeout=300)
