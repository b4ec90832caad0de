"""Refs, resources and their order, rule by rule."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sketch import F32, I32, Sketch, both_modes

import eddyflow as ef

pytestmark = both_modes
RESOURCE = ef.dtypes.resource


def test_a_ref_goes_round_a_loop_as_the_variable_itself(mode):
    g = Sketch(mode)
    ref = g.variable(1, resource=False)
    out, _ = g.loop(g.fed(4), lambda k, x: [g.AssignAdd(g.RefIdentity(x), k)], [ref], refs=True)
    assert g.run(g.AssignAdd(out, 100)) == 107
    assert g.value(ref) == 107


def test_an_uninitialised_ref_can_be_routed_and_assigned_but_not_read(mode):
    g = Sketch(mode)
    ref = g.VariableV2(dtype=F32, shape=(), name="weight")
    routed = g.RefSwitch(ref, g.fed(True)) + ":1"
    g.fails(g.Neg(routed), "'weight' is uninitialised", ef.errors.FailedPreconditionError)
    assert g.run(g.Assign(routed, 2.0), compiles=False) == 2
    assert g.run(g.Neg(routed)) == -2


def test_identity_of_a_ref_shows_later_updates(mode):
    g = Sketch(mode)
    ref = g.variable([1.0, 2.0], resource=False)
    alias = g.Identity(ref)
    update = g.AssignAdd(ref, [10.0, 10.0], controls=[alias])
    assert g.run(g.Neg(alias, controls=[update])) == [-11, -12]


def test_a_read_is_a_snapshot(mode):
    g = Sketch(mode)
    handle = g.variable([1.0, 2.0])
    before = g.ReadVariableOp(handle, dtype=F32)
    update = g.ResourceScatterAdd(handle, g.fed([1]), g.fed([10.0]), controls=[before])
    kept = g.session.run(before)
    assert g.run(g.Neg(before, controls=[update])) == [-1, -2]
    assert (kept.tolist(), g.value(handle).tolist()) == ([1, 2], [1, 12])


@pytest.mark.parametrize("resource", [False, True])
def test_a_read_that_no_edge_orders_comes_before_the_write(mode, resource):
    g = Sketch(mode)
    variable = g.variable(1, resource)
    write = g.AssignVariableOp(variable, 5) if resource else g.Assign(variable, 5)
    read = g.ReadVariableOp(variable, dtype=I32) if resource else variable
    assert g.run([g.Identity(0, controls=[write]), g.Neg(read)]) == [0, -1]


def test_a_read_after_an_update_sees_it(mode):
    g = Sketch(mode)
    handle = g.variable([5.0, 7.0])
    read = g.ReadVariableOp(handle, dtype=F32, controls=[g.AssignSubVariableOp(handle, g.fed([1.0, 2.0]))])
    assert [g.run(read), g.run(read)] == [[4, 5], [3, 3]]


def test_an_update_does_not_broadcast(mode):
    g = Sketch(mode)
    handle = g.variable([5.0, 7.0])
    g.fails(None, r"same shape, but have \[2\] and \[1\]", targets=[g.AssignSubVariableOp(handle, g.fed([1.0]))])
    assert g.value(handle).tolist() == [5, 7]


def run_in_threads(g, target):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: g.session.run(targets=[target], timeout=20), range(100)))


def test_updates_are_atomic_among_concurrent_runs(mode):
    g = Sketch(mode)
    handle = g.variable([0] * 5000)
    run_in_threads(g, g.AssignSubVariableOp(handle, [1] * 5000))
    assert set(g.value(handle).tolist()) == {-100}


def test_a_mutex_keeps_sections_apart_within_and_among_runs(mode):
    g = Sketch(mode)
    handle, mutex = g.variable(0), g.MutexV2()

    def section():
        lock = g.MutexLock(mutex)
        write = g.AssignVariableOp(handle, g.AddV2(g.ReadVariableOp(handle, dtype=I32, controls=[lock]), 1))
        return g.ConsumeMutexLock(lock, controls=[write])

    failure = g.Assert(False, [g.Identity(b"inside")], controls=[g.MutexLock(mutex)])
    g.fails(None, "inside", targets=[failure])
    run_in_threads(g, g.NoOp(controls=[section(), section()]))
    assert g.value(handle) == 200


def test_a_list_is_a_value(mode):
    g = Sketch(mode)
    old = g.TensorListFromTensor(g.fed([1.0, 2.0]), -1)
    changed = [
        g.TensorListPushBack(old, 3.0),
        g.TensorListSetItem(old, g.fed(0), 9.0),
        g.TensorListPopBack(old, -1, element_dtype=F32),
    ]
    stacked = [g.TensorListStack(each, -1, element_dtype=F32, controls=changed) for each in [*changed, old]]
    assert g.run(stacked) == [[1, 2, 3], [9, 2], [1], [1, 2]]


def test_popping_gives_zeros_for_an_unset_slot_and_fails_when_empty(mode):
    g = Sketch(mode)
    size = g.fed(1)
    item = g.TensorListPopBack(g.TensorListReserve([2], size, element_dtype=F32), -1, element_dtype=F32) + ":1"
    assert g.run(item) == [0, 0]
    g.feeds[size] = 0
    g.fails(item, "cannot pop from an empty list")


def test_a_function_runs_its_control_outputs(mode):
    g = Sketch(mode)
    handle = g.variable(0)
    count = g.function("count", [RESOURCE, I32], lambda f, v, x: ([f.Neg(x)], [f.AssignAddVariableOp(v, x)]))
    assert g.run(g.StatefulPartitionedCall([handle, g.fed(3)], Tout=[I32], f=count)) == -3
    assert g.value(handle) == 3


def test_writes_before_an_error_stay(mode):
    g = Sketch(mode)
    handle = g.variable(0)
    check = g.Assert(g.fed(False), [g.Identity(b"too late"), g.fed(7)], controls=[g.AssignAddVariableOp(handle, 1)])
    after = g.AssignAddVariableOp(handle, 10, controls=[check])
    g.fails(None, r"assertion failed: \[too late\] \[7\]", targets=[after])
    assert g.value(handle) == 1


@pytest.mark.parametrize("grows", [False, True])
def test_an_array_slot_is_written_once(mode, grows):
    g = Sketch(mode)
    array, second = g.TensorArrayV3(0 if grows else 2, dtype=F32, dynamic_size=grows), g.fed(1)
    flow = g.TensorArrayWriteV3(array, second, 2.0, g.TensorArrayWriteV3(array, g.fed(0), 1.0, array + ":1"))
    assert g.run(g.TensorArrayGatherV3(array, [0, 1], flow, dtype=F32)) == [1, 2]
    g.feeds[second] = 0
    g.fails(flow, "already been written")


@pytest.mark.parametrize("clears", [False, True])
def test_an_array_slot_is_read_once_by_default(mode, clears):
    g = Sketch(mode)
    array = g.TensorArrayV3(2, dtype=F32, clear_after_read=clears)
    flow = g.TensorArrayScatterV3(array, [0, 1], g.fed([1.0, 2.0]), array + ":1")
    reads = [g.TensorArrayReadV3(array, g.fed(index), flow, dtype=F32) for index in (0, 1, 1)]
    assert g.run(reads[:2]) == [1, 2]
    if clears:
        g.fails(reads, "read twice")
    else:
        assert g.run(reads) == [1, 2, 2]
