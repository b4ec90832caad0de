"""`@operator`, its processor, the generated classes, and kernels for custom ops."""

import inspect
import keyword
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import MODES

import eddyflow as ef
from eddyflow import ir
from eddyflow.builder.operators import root
from eddyflow.errors import AlreadyExistsError, InvalidArgumentError

ROOT = Path(__file__).parents[2]
USER_MODULE = """
import eddyflow as ef

@ef.operator(group="nn.mine")
class Triple:
    @staticmethod
    def create(scope: ef.Scope, x: ef.Operand, *, times: int = 3) -> ef.Operand:
        return x * times
"""
USER_PROGRAM = """from typed_ops import Ops
ops = Ops()
print(ops.with_name("a").nn.mine.triple(ops.nn.relu([1.0]), times=2).numpy(), ops.shape([1]).output.numpy())
def mistakes() -> None:
    ops.nn.mine.triple(ops.constant(1), times="two")
    ops.linalg.mat_mul(1.0, 1.0, transpose=True)
    ops.math.no_such_op(1.0)
"""


def python(*arguments, cwd=ROOT):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, check=False)


def op_classes(entry):
    yield from (cls for cls in entry.operators.values() if hasattr(cls, "OP_NAME"))
    for group in entry.groups.values():
        yield from op_classes(group)


def test_an_operator_becomes_a_method_of_a_nested_group():
    @ef.operator(group="nn.extra", name="double")
    class Twice:
        @staticmethod
        def create(scope: ef.Scope, x: ef.Operand) -> ef.Operand:
            return ef.Ops(scope).math.add(x, x)

    ops = ef.Ops()
    assert ops.nn.extra.double(ops.constant(2)).numpy() == Twice.create(ops.scope, ops.constant(2)).numpy() == 4
    for options in (
        {"group": "nn.extra", "name": "double"},
        {"name": "constant"},
        {"group": "cond"},
        {"name": "math"},
    ):
        with pytest.raises(AlreadyExistsError):
            ef.operator(**options)(Twice)


@pytest.mark.parametrize(
    "members",
    [{}, {"create": lambda scope: 0}, {"create": staticmethod(lambda: 0)}, {"create": staticmethod(lambda x: 0)}],
)
def test_an_operator_needs_a_static_create_that_takes_the_scope(members):
    with pytest.raises(InvalidArgumentError, match="static method"):
        ef.operator(type("Bad", (), members))


def test_generated_sources_are_up_to_date():
    result = python("scripts/write_ops.py", "--check")
    assert result.returncode == 0, result.stderr


def test_the_processor_types_a_users_operators(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "my_ops.py").write_text(USER_MODULE)
    (tmp_path / "program.py").write_text(USER_PROGRAM)
    process = ["-m", "eddyflow.builder.processor", "my_ops", "--out", "typed_ops.py"]
    assert python(*process, "--check", cwd=tmp_path).returncode == 1
    assert python(*process, cwd=tmp_path).returncode == 0
    assert python("program.py", cwd=tmp_path).stdout == "[2.] [1]\n"
    options = ["--ignore-missing-imports", "--follow-imports=silent", f"--cache-dir={os.devnull}"]
    report = python("-m", "mypy", *options, "program.py", "typed_ops.py", cwd=tmp_path).stdout
    assert [line.split(": ")[0] for line in report.splitlines() if ": error" in line] == [
        f"program.py:{line}" for line in (5, 6, 7)
    ], report


def test_op_classes_agree_with_tensorflows_registry():
    pytest.importorskip("tensorflow")
    from tensorflow.python.framework import op_def_registry

    from eddyflow.builder.literals import to_attribute
    from eddyflow.formats import schema
    from eddyflow.graph.protos import read_signature

    classes = list(op_classes(root()))
    assert len(classes) > 400
    for cls in classes:
        theirs = read_signature(schema.OpDef.FromString(op_def_registry.get(cls.OP_NAME).SerializeToString()))
        implied = {name for each in theirs.inputs for name in (each.type_attr, each.number_attr, each.type_list_attr)}
        attrs = sorted(
            (each for each in theirs.attrs.values() if each.name not in implied), key=lambda a: a.has_default
        )
        _, *parameters, _ = inspect.signature(cls.create).parameters.values()
        for parameter, each in zip(parameters, [*theirs.inputs, *attrs], strict=True):
            assert parameter.name == each.name + "_" * (keyword.iskeyword(each.name) or each.name in ("name", "scope"))
            assert (parameter.kind is parameter.KEYWORD_ONLY) == getattr(each, "has_default", False), cls
            if parameter.kind is parameter.KEYWORD_ONLY and each.kind != "func":
                assert np.array_equal(to_attribute(each, parameter.default), each.default), (cls, each)
        assert all({each.name, f"{each.name}_"} & vars(cls).keys() for each in theirs.outputs), cls
        assert cls.create.__doc__


@ef.kernel("TestCube(x: T) -> (y: T); T: type; scale: float = 1")
def cube(x: ir.Tensor, *, scale: float) -> ir.Tensor:
    return x * x * x * scale


@ef.numpy_kernel("TestRanks(xs: N * T) -> (ranks: N * int64); N: int; T: type", shapes=lambda xs: xs)
def ranks(xs):
    return [x.argsort().argsort() for x in xs]


@ef.numpy_kernel("TestDistinct(x: T) -> (y: T, count: int32); T: type; reverse: bool = false")
def distinct(x, *, reverse):
    return np.unique(x)[:: -1 if reverse else 1], len(np.unique(x))


@pytest.mark.parametrize("mode", MODES)
def test_custom_kernels_run_from_a_file(mode, tmp_path):
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[None])
    cubes = ops.apply("TestCube", x, scale=2)
    up, down = ops.build("TestRanks", [cubes, -cubes])
    values, count = ops.build("TestDistinct", x, reverse=True)
    assert (cubes.shape, up.shape, values.shape) == ((None,), (None,), None)
    graph.save(tmp_path / "graph.pb")
    session = ef.Session(ef.Graph.load(tmp_path / "graph.pb"), mode=mode)
    assert [y.tolist() for y in session.run([cubes, up, down], {x: [2, 1]})] == [[16, 2], [1, 0], [0, 1]]
    assert [y.tolist() for y in session.run([values, count], {x: [1, 2, 1]})] == [[2, 1], 2]


def test_a_kernel_replaces_nothing_and_takes_only_attributes():
    with pytest.raises(AlreadyExistsError):
        ef.kernel("Relu(x: float32) -> (y: float32)")(cube)
    with pytest.raises(InvalidArgumentError, match="'scale'"):
        ef.kernel("TestOther(x: float32) -> (y: float32)")(cube)


@pytest.mark.parametrize(
    ("example", "expected"), [("hand_wired_frame", "111"), ("custom_operator", "[0.5 2.  2. ] [ 1. -1.  1.]")]
)
def test_examples(example, expected):
    result = python(f"examples/{example}.py")
    assert expected in result.stdout, result.stderr
