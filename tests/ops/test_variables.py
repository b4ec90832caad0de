"""Ops on variables, and the optimizers."""

import numpy as np
import pytest
from sketch import F32, I32, Sketch, both_modes

import eddyflow as ef
from eddyflow.graph import find_signature

pytestmark = both_modes
forms = pytest.mark.parametrize("prefix", ["", "Resource"])
ROWS = [[8.0, 6.0], [4.0, 2.0]]


@forms
@pytest.mark.parametrize(
    ("op", "indices", "updates", "expected"),
    [
        ("ScatterUpdate", [1, 1], [[1.0, 1.0], [3.0, 5.0]], [[8, 6], [3, 5]]),
        ("ScatterAdd", [[1], [1]], 2.0, [[8, 6], [8, 6]]),
        ("ScatterSub", 0, [1.0, 2.0], [[7, 4], [4, 2]]),
        ("ScatterMul", [0, 0], 2.0, [[32, 24], [4, 2]]),
        ("ScatterDiv", [0, 1], [[2.0, 3.0], [4.0, 4.0]], [[4, 2], [1, 0.5]]),
        ("ScatterMin", [0], [[7.0, 7.0]], [[7, 6], [4, 2]]),
        ("ScatterMax", [0], [[7.0, 7.0]], [[8, 7], [4, 2]]),
        ("ScatterNdUpdate", [[1, 0]], [9.0], [[8, 6], [9, 2]]),
        ("ScatterNdSub", [[1], [1]], [[1.0, 1.0], [1.0, 0.0]], [[8, 6], [2, 1]]),
    ],
)
def test_scatter(mode, prefix, op, indices, updates, expected):
    g = Sketch(mode)
    variable = g.variable(ROWS, bool(prefix))
    g.run(targets=[getattr(g, prefix + op)(variable, g.fed(indices), g.fed(updates))])
    assert g.value(variable).tolist() == expected


def test_a_bad_scatter_changes_nothing(mode):
    g = Sketch(mode)
    handle = g.variable([4, 6])
    g.fails(None, "index 2 is not in", targets=[g.ResourceScatterAdd(handle, g.fed([0, 2]), 1)])
    g.fails(None, "division by zero", targets=[g.ResourceScatterDiv(handle, [0, 1], g.fed([2, 0]))])
    assert g.value(handle).tolist() == [4, 6]


def test_parts_are_read_and_assigned(mode):
    g = Sketch(mode)
    handle = g.variable(ROWS)
    after = {"controls": [g.ResourceStridedSliceAssign(handle, [0, 1], [2, 2], [1, 1], g.fed(0.0))]}
    reads = [
        g.ResourceGather(handle, g.fed([1]), dtype=F32, **after),
        g.ResourceGather(handle, g.fed([1, 0]), dtype=F32, batch_dims=1, **after),
        g.ResourceGatherNd(handle, g.fed([[0, 0]]), dtype=F32, **after),
        g.VariableShape(handle),
    ]
    assert g.run(reads) == [[[4, 0]], [0, 4], [8], [2, 2]]


def test_the_shape_changes_only_without_validation(mode):
    g = Sketch(mode)
    ref = g.variable([1, 2], resource=False)
    g.fails(g.Assign(ref, [1, 2, 3]), "same shape")
    assert g.run(g.Assign(ref, [1, 2, 3], validate_shape=False), compiles=False) == [1, 2, 3]


def test_counting_stops_at_the_limit(mode):
    g = Sketch(mode)
    count = g.ResourceCountUpTo(g.variable(1), limit=3, T=I32)
    assert [g.run(count), g.run(count)] == [1, 2]
    g.fails(count, "limit of 3", ef.errors.OutOfRangeError)


def test_a_temporary_variable_starts_anew_in_each_run(mode):
    g = Sketch(mode)
    ref = g.Assign(g.TemporaryVariable(shape=(2,), dtype=F32, var_name="sum"), g.fed([1.0, 2.0]))
    total = g.DestroyTemporaryVariable(g.AssignAdd(ref, [1.0, 1.0]), var_name="sum")
    assert [g.run(total), g.run(total)] == [[2, 3]] * 2


def test_a_destroyed_variable_is_uninitialised(mode):
    g = Sketch(mode)
    handle = g.variable(1)
    initialised = g.VarIsInitializedOp(handle)
    assert g.run(initialised)
    g.run(targets=[g.DestroyResourceOp(handle)], compiles=False)
    assert not g.run(initialised, compiles=False)


SCALARS = {"lr": 0.5, "alpha": 0.5, "momentum": 0.5, "rho": 0.75, "beta": 0.75, "epsilon": 0.25, "l1": 0.5, "l2": 1.0}
SCALARS |= {"beta1": 0.5, "beta2": 0.75, "beta1_power": 0.5, "beta2_power": 0.75, "lr_power": -0.5, "sign_decay": 1.0}
SCALARS |= {"l2_shrinkage": 0.25, "logbase": 1.0, "global_step": np.int64(2)}


def optimize(mode, op, grad, indices=None):
    """The variable and its slots after one op. The variable starts at 3, and the slots at 5."""
    g = Sketch(mode)
    variables, inputs = [], []
    for argument in find_signature(op).inputs:
        if argument.is_ref or argument.dtype is ef.dtypes.resource:
            variables.append(g.variable([5.0 if variables else 3.0] * 2, not argument.is_ref))
            inputs.append(variables[-1])
        else:
            inputs.append(g.fed({**SCALARS, "grad": grad, "delta": grad, "indices": indices}[argument.name]))
    g.run(targets=[getattr(g, op)(*inputs)])
    return np.array([g.value(variable) for variable in variables])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ApplyGradientDescent", [2]),
        ("ApplyProximalGradientDescent", [1.75 / 1.5]),
        ("ApplyMomentum", [0.75, 4.5]),
        ("ResourceApplyKerasMomentum", [4.5, 1.5]),
        ("ApplyAdagrad", [3 - 1 / 3, 9]),
        ("ResourceApplyAdagradV2", [3 - 1 / 3.25, 9]),
        ("ApplyProximalAdagrad", [(3 - 1 / 3 - 1 / 12) / (7 / 6), 9]),
        ("ApplyAdagradDA", [-0.75, 7, 9]),
        ("ApplyAdadelta", [3 - 1.05**0.5, 4.75, 4.8]),
        ("ApplyFtrl", [(0.5 - (6 * 5**0.5 - 11)) / 8, 9, 6 * 5**0.5 - 11]),
        ("ApplyFtrlV2", [(0.5 - (6 * 5**0.5 - 9.5)) / 8, 9, 6 * 5**0.5 - 9.5]),
        ("ApplyAdam", [3 - 1.75 / (4.75**0.5 + 0.25), 3.5, 4.75]),
        ("ResourceApplyAdamWithAmsgrad", [3 - 1.75 / (5**0.5 + 0.25), 3.5, 4.75, 5]),
        ("ApplyAdaMax", [3 - 3.5 / 4, 3.5, 3.75]),
        ("ApplyRMSProp", [0.5 - 5**-0.5, 4.75, 2.5 + 5**-0.5]),
        ("ApplyAddSign", [1.5, 4.25]),
        ("ApplyPowerSign", [3 - np.e, 4.25]),
    ],
)
def test_optimizer(mode, name, expected):
    np.testing.assert_allclose(optimize(mode, name, [2.0, 2.0]).T, [expected] * 2, rtol=1e-5)


@forms
def test_a_repeated_index_is_another_step(mode, prefix):
    state = optimize(mode, prefix + "SparseApplyMomentum", [2.0, 1.0], [1, 1])
    assert state.tolist() == [[3, 0.75 - 1.625], [5, 3.25]]
