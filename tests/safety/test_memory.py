"""Indices, sizes and divisors that come from data, claims that a file makes, and arrays of every layout."""

import numpy as np
import pytest
from compiling import build, normal
from support import MODES, add, const, placeholder

import eddyflow as ef
from eddyflow.jit import compiler

BAD = [-(2**63), -(2**31), -5, 4, 2**31, 2**32 + 1, 2**61 + 1, 2**63 - 1]
REFUSALS = (ef.errors.InvalidArgumentError, ef.errors.ResourceExhaustedError, ef.errors.OutOfRangeError)


def pack(ops, *parts):
    return ops.apply("Pack", [ops.convert(part, ef.int64) for part in parts])


def narrow(ops, k):
    """Saturating, so that no bad index becomes a good one."""
    return ops.apply("Cast", ops.apply("ClipByValue", k, np.int64(-(2**31)), np.int64(2**31 - 1)), DstT=ef.int32)


def outputs(ops, *arguments, **attributes):
    return list(ops.build(*arguments, **attributes))


def as_list(ops, x):
    return ops.apply("TensorListFromTensor", x, [3])


def scatter(ops, x, k):
    return ops.build("ResourceScatterUpdate", ops.variable(normal(4, 3)).handle, pack(ops, k), x[:1])


INDEXED = {
    "gather": lambda ops, x, k: ops.apply("GatherV2", x, pack(ops, 0, k), 0),
    "gather columns": lambda ops, x, k: ops.apply("GatherV2", x, k, 1),
    "gather_nd": lambda ops, x, k: ops.apply("GatherNd", x, pack(ops, k, 1)),
    "index": lambda ops, x, k: ops.apply(
        "StridedSlice", x, pack(ops, k), pack(ops, k + 1), pack(ops, 1), shrink_axis_mask=1
    ),
    "slice start": lambda ops, x, k: ops.apply("Slice", x, pack(ops, k, 0), pack(ops, 1, 3)),
    "slice size": lambda ops, x, k: ops.apply("Slice", x, pack(ops, 1, 0), pack(ops, k, 3)),
    "reshape": lambda ops, x, k: ops.apply("Reshape", x, pack(ops, k, 12)),
    "broadcast": lambda ops, x, k: ops.apply("BroadcastTo", x[:2], pack(ops, k + 1, 3)),
    "scatter_nd": lambda ops, x, k: ops.apply("ScatterNd", ops.reshape(k, [1, 1]), x[:1], pack(ops, 4, 3)),
    "tensor scatter": lambda ops, x, k: ops.apply("TensorScatterAdd", x, ops.reshape(k, [1, 1]), x[:1]),
    "variable scatter": lambda ops, x, k: ops.with_control_dependencies([scatter(ops, x, k)]).identity(x),
    "labels": lambda ops, x, k: outputs(ops, "SparseSoftmaxCrossEntropyWithLogits", x, pack(ops, 0, 0, 0, k)),
    "top_k": lambda ops, x, k: outputs(ops, "TopKV2", x, narrow(ops, k)),
    "split": lambda ops, x, k: outputs(ops, "SplitV", x, pack(ops, k, 3), 0, num_split=2),
    "list item": lambda ops, x, k: ops.apply(
        "TensorListGetItem", as_list(ops, x), narrow(ops, k), [3], element_dtype=ef.float32
    ),
    "list store": lambda ops, x, k: ops.apply(
        "TensorListStack",
        ops.apply("TensorListSetItem", as_list(ops, x), narrow(ops, k), x[0]),
        [3],
        element_dtype=ef.float32,
    ),
}


def runner(function, *feeds):
    """A call of `function` in each mode. The feeds only give the types and ranks."""
    graph, holders, results = build(function, feeds)
    sessions = [ef.Session(graph, mode=mode) for mode in MODES]
    assert not sessions[1].explain(results, dict(zip(holders, feeds, strict=True))).interpreted_ops
    return [session.callable(results, holders) for session in sessions]


@pytest.mark.parametrize("case", INDEXED)
def test_an_index_from_data_is_checked(case):
    x, good = normal(4, 3), np.array(1, np.int64)
    reference, native = runner(INDEXED[case], x, good)
    for k in BAD:
        np.testing.assert_allclose(native(x, good)[0], reference(x, good)[0], rtol=1e-5)
        for call in (reference, native):
            with pytest.raises(REFUSALS):
                call(x, np.array(k, np.int64))


SIZED = {
    "fill": lambda ops, x, k: ops.apply("Fill", pack(ops, k, k, 4), x[0, 0]),
    "tile": lambda ops, x, k: ops.apply("Tile", x, pack(ops, k, k)),
    "pad": lambda ops, x, k: ops.apply("Pad", x, ops.reshape(pack(ops, k, k, k, k), [2, 2])),
    "broadcast": lambda ops, x, k: ops.apply("BroadcastTo", x, pack(ops, k, k, 4, 3)),
    "scatter_nd": lambda ops, x, k: ops.apply("ScatterNd", np.int64([[0, 0]]), x[:1], pack(ops, k, k, 3)),
}


@pytest.mark.parametrize("fetched", [True, False])
@pytest.mark.parametrize("case", SIZED)
def test_a_size_cannot_overflow(case, fetched):
    def function(ops, x, k):
        y = SIZED[case](ops, x, k)
        return y if fetched else ops.apply("Cumsum", y, 0)[-1, -1]

    x, good = normal(4, 3), np.array(2, np.int64)
    reference, native = runner(function, x, good)
    for k in (-1, -(2**32), 2**24, 2**31, 2**32, 2**62, 2**63 - 1):
        np.testing.assert_allclose(native(x, good)[0], reference(x, good)[0], rtol=1e-5)
        for call in (reference, native):
            with pytest.raises(REFUSALS):
                call(x, np.array(k, np.int64))


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("op", ["FloorDiv", "FloorMod", "TruncateDiv", "TruncateMod"])
def test_no_division_traps(op, dtype):
    lowest, ones = np.full(19, np.iinfo(dtype).min, dtype), np.ones(19, dtype)
    reference, native = runner(lambda ops, a, b: ops.apply(op, a, b), lowest, ones)
    assert native(lowest, -ones)[0].tolist() == reference(lowest, -ones)[0].tolist()
    ones[-1] = 0
    with pytest.raises(ef.errors.InvalidArgumentError, match="zero"):
        native(lowest, ones)


@pytest.mark.parametrize(
    "function",
    [
        lambda ops, x, k: ops.apply("Range", np.int64(0), np.int64(5), k),
        lambda ops, x, k: ops.apply("StridedSlice", x, pack(ops, 0), pack(ops, 4), pack(ops, k)),
        lambda ops, x, k: ops.apply("Reshape", x, pack(ops, k, -1)),
    ],
)
def test_a_size_is_never_divided_by_zero(function):
    for call in runner(function, x := normal(4, 3), one := np.array(1, np.int64)):
        call(x, one)
        with pytest.raises(ef.errors.InvalidArgumentError):
            call(x, np.array(0, np.int64))


def test_a_size_that_is_used_in_a_loop_and_after_it():
    ops = ef.Ops(graph := ef.Graph())
    n = ops.placeholder(ef.int32, shape=[1])
    y = ops.apply("RandomPoissonV2", ops.apply("Abs", n), np.ones((2, 4), np.float32))
    assert ef.Session(graph).run(y, {n: [3]}).shape == (3, 2, 4)


@pytest.mark.parametrize("mode", MODES)
def test_shapes_that_a_file_claims_are_not_trusted(mode, tmp_path):
    graph, lie = ef.Graph(), {"_output_shapes": [(4096, 4096)]}
    x = add(graph, "Identity", placeholder(graph, ef.float32, "x"), **lie)
    doubled = add(graph, "AddV2", x, x, name="doubled", **lie)
    add(graph, "EnsureShape", doubled, shape=(4096, 4096), name="ensured")
    handle = add(graph, "VarHandleOp", name="w", shared_name="w", dtype=ef.float32, shape=(4096, 4096))
    add(graph, "AssignVariableOp", handle, x, name="assign")
    add(graph, "Neg", add(graph, "ReadVariableOp", handle, dtype=ef.float32, **lie), name="read")
    add(graph, "Neg", add(graph, "ReadVariableOp", handle, dtype=ef.float64), name="wider")
    graph.save(tmp_path / "graph.pb")
    session = ef.Session(ef.Graph.load(tmp_path / "graph.pb"), mode=mode)
    for value in ([1.0, 2.0], [3.0]):
        assert session.run("doubled", {"x": value}, targets=["assign"]).tolist() == [2 * each for each in value]
        assert session.run("read").tolist() == [-each for each in value]
    for fetch in ("ensured", "wider"):
        with pytest.raises(ef.errors.InvalidArgumentError):
            session.run(fetch, {"x": [1.0]})


@pytest.mark.parametrize("mode", MODES)
def test_an_input_of_the_wrong_type_is_refused(mode):
    graph = ef.Graph()
    number, word = placeholder(graph, ef.int64, "number"), const(graph, b"word")
    wrong = [
        add(graph, "DecodeBase64", number),
        add(graph, "DecodeImage", number),
        add(graph, "StringLength", number),
        add(graph, "Switch", number, word),
        add(graph, "Pack", [word, number]),
        add(graph, "SelectV2", const(graph, False), word, number),
        add(graph, "Bitcast", number, type=ef.string),
    ]
    for fetch in wrong:
        with pytest.raises(ef.errors.InvalidArgumentError):
            ef.Session(graph, mode=mode).run(fetch, {number: 8})


def test_no_name_reaches_generated_code(monkeypatch):
    texts, compile_module = [], compiler.compile_module
    monkeypatch.setattr(compiler, "compile_module", lambda text, to: texts.append(text) or compile_module(text, to))
    graph, odd = ef.Graph(), 'MARK"\n}\0 %s {0} {} \\ @run 模型 '
    x, k = placeholder(graph, ef.float32, odd + "x"), placeholder(graph, ef.int32, odd + "k")
    handle = add(graph, "VarHandleOp", name=odd + "w", shared_name=odd, dtype=ef.float32, shape=(2,))
    total = add(graph, "AddV2", x, add(graph, "ReadVariableOp", handle, dtype=ef.float32), name=odd + "total")
    checked = add(graph, "CheckNumerics", total, message=odd, name=odd + "checked")
    y = add(graph, "GatherV2", checked, k, const(graph, 0), name=odd + "y")
    session = ef.Session(graph)
    session.variables[handle] = [10, 20]
    assert session.run(y, {x: [1, 2], k: 1}) == 22
    for feeds, blamed in (({x: [1, 2], k: 2}, y), ({x: [np.nan, 2], k: 1}, checked)):
        with pytest.raises(ef.errors.InvalidArgumentError) as caught:
            session.run(y, feeds)
        assert caught.value.node == blamed
    assert texts and not any("MARK" in text for text in texts)


def unaligned(x):
    moved = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    moved[...] = x
    return moved


LAYOUTS = {
    "strided": lambda x: np.repeat(x, 2, 1)[:, ::2],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "column-major": np.asfortranarray,
    "broadcast": lambda x: np.broadcast_to(x[0], x.shape),
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "unaligned": unaligned,
    "byte-swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "subclass": lambda x: x.view(np.recarray),
}


@pytest.mark.parametrize("dtype", [np.float32, np.int64])
def test_a_feed_may_have_any_layout_and_is_left_as_it_was(dtype):
    plain = np.arange(35, dtype=dtype).reshape(5, 7)
    for call in runner(lambda ops, x: [x * x + x, ops.identity(x)], plain):
        for name, layout in LAYOUTS.items():
            call(plain)  # compiled code is the first to see the next feed
            fed = layout(plain.copy())
            before = np.array(fed, dtype)
            computed, same = call(fed)
            assert computed.tolist() == (before * before + before).tolist(), name
            assert same.tolist() == fed.tolist() == before.tolist() and not np.shares_memory(same, fed), name


def test_a_bool_of_any_byte_counts_once():
    mask = np.uint8([0, 2, 255, 1] * 16).view(bool)
    for call in runner(lambda ops, x: [ops.apply("Where", x), ops.apply("Cast", x, DstT=ef.int32)], mask):
        places, numbers = call(mask)
        assert len(places) == numbers.sum() == 48
