"""Scopes, operands, the op builder and eager mode."""

import gc
import operator
import weakref

import numpy as np
import pytest
from support import MODES

import eddyflow as ef
from eddyflow.errors import InvalidArgumentError


@pytest.fixture
def ops():
    return ef.Ops(ef.Graph())


def run(ops, fetches, feeds=None, mode="interpret", **options):
    return ef.Session(ops.scope.graph, mode=mode).run(fetches, feeds, **options)


@pytest.mark.parametrize("mode", MODES)
def test_a_variable_is_read_after_its_update(ops, mode):
    x = ops.placeholder(ef.float32, shape=[None, 3], name="x")
    w = ops.variable(np.zeros((3, 1), np.float32), name="w")
    loss = ops.math.mean(ops.math.square(x @ w - 1.0), [0, 1])
    [gradient] = ops.gradients(loss, [w])
    step = ops.assign_sub_variable_op(w.handle, 0.1 * gradient)
    after = ops.with_control_dependencies([step]).read_variable_op(w.handle, ef.float32)
    results = run(ops, [loss, after, ops.with_control_dependencies([step]).identity(w)], {x: np.ones((2, 3))}, mode)
    assert results[0] == 1
    np.testing.assert_allclose(results[1:], np.full((2, 3, 1), 0.2), rtol=1e-6)


def test_ops_have_classes_and_named_outputs(ops):
    data, ref = ops.constant([1.0, 2.0]), ops.ref_variable([2], ef.float32)
    enter = ops.enter(data, "frame", is_constant=True, parallel_iterations=10)
    assert isinstance(enter, ef.op.Enter) and isinstance(enter, ef.Operand) and enter.output is enter.as_output()
    assert (ef.op.Enter.OP_NAME, ef.op.math.Add.OP_NAME, ref.operation.type) == ("Enter", "Add", "VariableV2")
    switch = ops.ref_switch(ref, True)
    assert [switch.output_false, switch.output_true] == list(switch) and not isinstance(switch, ef.Operand)
    pushed = ops.tensor_list_push_back(ops.empty_tensor_list([2], -1, ef.float32), data)
    popped = ops.tensor_list_pop_back(pushed, [2], ef.float32)
    assert popped.tensor.shape == (2,)
    tensor, length = run(ops, [popped.tensor, ops.tensor_list_length(popped.output_handle)])
    assert (tensor.tolist(), length) == ([1, 2], 0)
    assert [each.shape for each in ops.split(0, data, 2).output] == [(1,), (1,)]
    assert all(map(callable, (ops.if_op, ops.while_op, ops.case_op)))


def test_operations_know_their_neighbours(ops):
    x = ops.constant([[1.0]], name="x")
    product = ops.with_device("/cpu:0").linalg.mat_mul(x, x, transpose_a=True).operation
    waiting = ops.group([product])
    assert product.inputs == [x, x] and x.consumers == [product] and product.consumers == [waiting]
    assert (product.type, product.device, product.attributes["transpose_a"]) == ("MatMul", "/cpu:0", True)
    assert waiting.control_inputs == [product] and ops.output("x") is x and ops.operation("MatMul") is product
    graph = ops.scope.graph
    assert [node.name for node in graph] == ["x", "MatMul", "NoOp"] and "x" in graph and graph["x"].op == "Const"


def test_names_are_unique_and_scopes_immutable(ops):
    assert [ops.with_name("a").math.neg(1.0).name for _ in range(3)] == ["a", "a_1", "a_2"]
    assert ops.no_op(name="a_3").name == "a_3" and ops.no_op(name="a").name == "a_4"
    first, second = ops.with_sub_scope("layer"), ops.with_sub_scope("layer")
    assert (first.no_op().name, second.with_sub_scope("in").no_op().name) == ("layer/NoOp", "layer_1/in/NoOp")
    assert (first.constant(1) + 1).name == "layer/AddV2:0"
    a, b = ops.no_op(), ops.no_op()
    assert ops.with_control_dependencies([a]).with_control_dependencies([b]).no_op().operation.node.controls == [b.name]
    with pytest.raises(AttributeError):
        ops.scope.prefix = "other/"
    with pytest.raises(InvalidArgumentError, match="cannot name a node"):
        ops.with_name("a b")


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (1.0, ef.float32),
        ([1, 2.5], ef.float32),
        ([[1]], ef.int32),
        (2**40, ef.int64),
        (True, ef.bool),
        ("é", ef.string),
        ([b"a\0"], ef.string),
        (1j, ef.complex64),
        ([], ef.float32),
        (np.arange(2), ef.int64),
        (np.float64(1), ef.float64),
        ([np.zeros(2, np.float64)], ef.float64),
    ],
)
def test_literals_have_natural_dtypes(ops, value, dtype):
    constant = ops.constant(value)
    assert constant.dtype is dtype
    assert run(ops, constant).tolist() == (
        value.encode() if isinstance(value, str) else np.array(value, object).tolist()
    )


def test_literals_fit_their_place(ops):
    array = np.ones(2)
    total = ops.placeholder(ef.float16) + array
    array[:] = 0
    assert total.dtype is ef.float16 and run(ops, total.operation.inputs[1]).tolist() == [1, 1]
    assert ops.range(0, 1, 0.5).dtype is ops.math.sqrt(4).dtype is ef.float32
    assert ops.sum([1.0], []).shape == (1,)
    assert ops.convert([[ops.constant(1, ef.int64), 2]]).shape == (1, 2)


@pytest.mark.parametrize("eager", [False, True])
def test_operators_are_numpys(eager):
    ops = ef.Ops() if eager else ef.Ops(ef.Graph())
    floats, ints, flags = np.float32([[1.5, -2], [3, 4]]), np.int32([[7, -3], [2, 5]]), np.array([True, False])
    arithmetic, bits = ["truediv", "floordiv", "mod"], ["and_", "or_", "xor", "lshift", "rshift"]
    cases = [
        (name, floats, floats.T + 5) for name in ("add", "sub", "mul", "matmul", "lt", "le", "gt", "ge", *arithmetic)
    ]
    cases += [(name, ints, abs(ints.T)) for name in ("pow", *arithmetic, *bits)]
    cases += [(name, flags, flags[:, None]) for name in ("and_", "or_", "xor")] + [("matmul", floats[None], floats)]
    cases += [("neg", floats), ("abs", floats), ("abs", floats * 1j), ("invert", ints), ("invert", flags)]
    for name, *arrays in cases:
        function = getattr(operator, name)
        for side in range(len(arrays)):
            result = function(*(ops.constant(x) if k == side else x for k, x in enumerate(arrays)))
            expected = function(*arrays)
            np.testing.assert_allclose(result.numpy() if eager else run(ops, result), expected, rtol=1e-6, err_msg=name)
            assert (result.shape, result.dtype.numpy) == (expected.shape, expected.dtype), name


S = np.s_
KEYS = [S[1], S[-1], S[1:], S[::-1], S[..., 0], S[None, :, 1:3], S[0, -2:, ::2], S[()], S[[1, -1]], S[[True, False]]]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_subscripts_are_numpys(ops, key):
    array = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    np.testing.assert_array_equal(run(ops, ops.constant(array)[key]), array[key], strict=True)


def test_subscripts_take_operands(ops):
    x, k = ops.constant(np.arange(12).reshape(3, 4)), ops.placeholder(ef.int64, shape=[])
    assert run(ops, x[k, :k], {k: -1}).tolist() == [8, 9, 10]
    assert [row.shape for row in x] == [(4,)] * 3


def test_shapes_are_inferred_through_symbolic_dimensions(ops):
    x = ops.placeholder(ef.float32, shape=[None, 8, 8, 3])
    y = ops.nn.conv2d(x, np.ones((3, 3, 3, 5), np.float32), [1, 2, 2, 1], "SAME")
    assert y.shape == (None, 4, 4, 5)
    assert ops.reshape(y, [ops.shape(y)[0], 80]).shape == (None, 80)
    assert ops.fill(ops.shape.append(ops.shape(y)[2:], 2), 0.0).shape == (4, 5, 2)
    anything = ops.placeholder(ef.float32)
    assert (anything + 1.0).shape is None and ops.reshape(anything, [-1, 2]).shape == (None, 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda ops, x: x + ops.constant(1), "must be float32"),
        (lambda ops, x: ops.constant(1) * 0.5, "cannot hold 0.5"),
        (lambda ops, x: x @ x, "2"),
        (lambda ops, x: x + np.ones(4), "4"),
        (lambda ops, x: ops.reshape(x, [4]), "4"),
        (lambda ops, x: ops.math.sin(ops.constant(1)), "must be one of"),
        (lambda ops, x: ops.assign(x, x), "must be a ref"),
        (lambda ops, x: ops.build("Relu", x, alpha=1), "no attribute 'alpha'"),
        (lambda ops, x: ops.build("Cast", x), "'DstT' is missing"),
        (lambda ops, x: ops.pack(x), "list of tensors"),
        (lambda ops, x: x + [[1.0], [1.0, 2.0]], "cannot make"),  # noqa: RUF005
        (lambda ops, x: x + ef.Ops(ef.Graph()).constant(1.0), "another graph"),
    ],
)
def test_mistakes_are_refused_at_their_line(ops, make, message):
    with pytest.raises(InvalidArgumentError, match=message) as caught:
        make(ops, ops.placeholder(ef.float32, shape=[2, 3]))
    assert f"{__file__}:{make.__code__.co_firstlineno}" in str(caught.value)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("make", [lambda ops: ops.constant(1) // 0, lambda ops: ops.gather([1.0], 3, 0)])
def test_a_fault_in_values_waits_for_the_run(ops, make, mode):
    faulty = make(ops)
    with pytest.raises(InvalidArgumentError, match=f"test_ops.py:{make.__code__.co_firstlineno}"):
        run(ops, faulty, mode=mode)


def test_an_operand_has_no_truth_in_a_graph(ops):
    with pytest.raises(TypeError, match=r"ops\.cond"):
        bool(ops.constant(True))


def test_the_init_scope_runs_once_and_survives_a_save(ops, tmp_path):
    w = ops.variable(lambda ops: ops.fill([2], 3.0), name="w")
    ops.with_init_scope().assign_add_variable_op(w, [1.0, 2.0])
    double = ops.variable(w * 2.0)
    ops.scope.graph.save(tmp_path / "graph.pbtxt")
    for graph in (ops.scope.graph, ef.Graph.load(tmp_path / "graph.pbtxt")):
        session = ef.Session(graph, mode="interpret")
        assert [session.run(double).tolist() for _ in range(2)] == [[8, 10]] * 2
        assert [each.variable_name for each in ef.Ops(graph).variables()] == ["w", "Variable"]


def test_a_graph_is_imported_twice_with_state_of_its_own(ops):
    other = ef.Ops(ef.Graph())
    x, scale = other.placeholder(ef.float32, name="x"), other.variable(2.0, name="scale")
    other.identity(other.cond(x > 0, lambda ops: x * scale, lambda ops: -x), name="y")
    first = ops.import_graph(other.scope.graph, "net", {"x": 3.0})
    second = ops.import_graph(other.scope.graph, "net", {"x:0": ops.output(f"{first}y")})
    session = ef.Session(ops.scope.graph, mode="interpret")
    session.variables[ops.variables()[1]] = 10.0
    assert (second, session.run("net_1/y"), ops.output("net_1/y").shape) == ("net_1/", 60, ())
    with pytest.raises(InvalidArgumentError, match="'x' is float32"):
        ops.import_graph(other.scope.graph, "net", {"x": ops.constant(1)})


def test_eager_variables_and_lists():
    ops = ef.Ops()
    w = ops.variable([1.0, 2.0], name="w")
    before, other = ops.identity(w), ef.Ops().variable(0, name="w")
    w.assign_add([1.0, 1.0])
    assert (before.numpy().tolist(), w.numpy().tolist(), other.numpy()) == ([1, 2], [2, 3], 0)
    one = ops.tensor_list_push_back(ops.empty_tensor_list(-1, -1, ef.float32), w)
    two = ops.tensor_list_push_back(one, before)
    assert np.asarray(ops.tensor_list_stack(two, -1, ef.float32)).tolist() == [[2, 3], [1, 2]]
    assert ops.tensor_list_length(one).numpy() == 1
    ref = ops.ref_variable([], ef.int32)
    assert ops.assign_add(ops.assign(ref, 1), 2).numpy() == 3


def test_eager_ops_read_files_and_leave_no_state_behind(tmp_path):
    ops = ef.Ops()
    (tmp_path / "text").write_text("abc")
    assert ops.io.read_file(str(tmp_path / "text")).numpy() == b"abc"
    before = set(ops.scope.body.store.variables)
    assert len({float(ops.random.random_uniform([], ef.float64)) for _ in range(3)}) == 3
    assert set(ops.scope.body.store.variables) <= before
    with pytest.raises(ef.errors.FailedPreconditionError, match="wait"):
        ops.io.queue_dequeue(ops.io.fifo_queue([ef.int32]), [ef.int32])


def test_eager_values_are_freed_with_their_operands():
    result = ef.Ops().constant([1.0]) * 2.0
    operation = weakref.ref(result.operation)
    gc.disable()
    try:
        del result
        assert operation() is None
    finally:
        gc.enable()
