"""Lists, optionals, maps, arrays, stacks and queues."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sketch import F32, I32, Sketch, both_modes

import eddyflow as ef

pytestmark = both_modes
ROWS = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]
FLOATS = {"element_dtype": F32}


def lengths(*values):
    return np.array(values, np.int64)


def rows(g):
    return g.TensorListFromTensor(g.fed(ROWS), [-1])


def one_set(g, index):
    return g.TensorListSetItem(g.TensorListReserve(-1, g.fed(3), **FLOATS), g.fed(index), g.fed([7.0, 8.0]))


LISTS = {
    "unset slots take the items' shape": (lambda g: one_set(g, 1), [[0, 0], [7, 8], [0, 0]]),
    "shrunk": (lambda g: g.TensorListResize(rows(g), g.fed(1)), ROWS[:1]),
    "grown": (lambda g: g.TensorListResize(rows(g), g.fed(4)), [*ROWS, [0, 0]]),
    "set past the end": (
        lambda g: g.TensorListSetItem(rows(g), g.fed(4), [9.0, 9.0], resize_if_index_out_of_bounds=True),
        [*ROWS, [0, 0], [9, 9]],
    ),
    "scattered": (
        lambda g: g.TensorListScatterV2(g.fed(ROWS), g.fed([3, 0, 1]), -1, -1),
        [[3, 4], [5, 6], [0, 0], [1, 2]],
    ),
    "joined": (lambda g: g.TensorListConcatLists(rows(g), rows(g), **FLOATS), ROWS * 2),
    "added": (lambda g: g.AddN([rows(g), one_set(g, 2), rows(g)]), [[2, 4], [6, 8], [17, 20]]),
    "zeros": (lambda g: g.ZerosLike(rows(g)), [[0, 0]] * 3),
}


@pytest.mark.parametrize("case", LISTS)
def test_list(mode, case):
    g, (make, expected) = Sketch(mode), LISTS[case]
    assert g.run(g.TensorListStack(make(g), -1, **FLOATS)) == expected


def test_list_reads(mode):
    g = Sketch(mode)
    reads = [
        g.TensorListLength(rows(g)),
        g.TensorListElementShape(rows(g), shape_type=I32),
        g.TensorListGetItem(one_set(g, 1), g.fed(0), -1, **FLOATS),
        g.TensorListGather(rows(g), g.fed([2, 2, 0]), -1, **FLOATS),
    ]
    assert g.run(reads) == [3, [-1], [0, 0], [[5, 6], [5, 6], [1, 2]]]


def test_ragged_items_concatenate_but_do_not_stack(mode):
    g = Sketch(mode)
    pieces = g.TensorListSplit(g.fed(ROWS), -1, g.fed(lengths(2, 0, 1)))
    joined = g.TensorListConcatV2(pieces, -1, lengths(), **FLOATS)
    assert g.run([joined, joined + ":1"]) == [ROWS, [2, 0, 1]]
    g.fails(g.TensorListStack(pieces, -1, **FLOATS), "cannot stack")


def test_list_errors(mode):
    g = Sketch(mode)
    g.fails(g.TensorListGetItem(rows(g), g.fed(3), -1, **FLOATS), "index 3 is out of range")
    g.fails(g.TensorListGetItem(rows(g), 0, -1, element_dtype=I32), "expected items of float32")
    g.fails(g.TensorListLength(g.TensorListPushBack(rows(g), 1.0)), "incompatible")
    g.fails(g.TensorListLength(g.TensorListPushBack(g.EmptyTensorList(-1, g.fed(0), **FLOATS), 1.0)), "limit of 0")
    g.fails(g.TensorListStack(g.TensorListReserve(-1, 2, **FLOATS), -1, **FLOATS), "not fully defined")


def test_lists_of_lists(mode):
    g = Sketch(mode)
    variant = {"element_dtype": ef.dtypes.variant}

    def keep(index, kept, inner):
        inner = g.TensorListPushBack(inner, g.Cast(index, DstT=F32))
        return [g.TensorListPushBack(kept, inner), inner]

    kept, *_ = g.loop(g.fed(3), keep, [g.EmptyTensorList(-1, -1, **variant), g.EmptyTensorList(-1, -1, **FLOATS)])
    second = g.TensorListGetItem(g.AddN([kept, kept, g.ZerosLike(kept)]), g.fed(1), -1, **variant)
    assert g.run(g.TensorListStack(second, -1, **FLOATS)) == [0, 2]


def test_shapes_that_a_loop_saves_stay_known(mode):
    g = Sketch(mode)
    x, stack = g.fed(ROWS), g.StackV2(-1, elem_type=I32)

    def save(index, done):
        return [g.Identity(done, controls=[g.StackPushV2(g.enter(stack), g.Shape(g.enter(x)), controls=[index])])]

    shape = g.StackPopV2(stack, elem_type=I32, controls=g.loop(g.fed(2), save, [0])[:1])
    assert g.run(g.Sum(x, g.BroadcastGradientArgs([2], shape))) == [9, 12]


def test_optionals(mode):
    g = Sketch(mode)
    some, none = g.OptionalFromValue([g.fed([1.0, 2.0])]), g.OptionalNone()
    wanted = {"output_types": [F32], "output_shapes": [(2,)]}
    total = g.OptionalGetValue(g.AddN([some, g.ZerosLike(some), some]), **wanted)
    assert g.run([g.OptionalHasValue(some), g.OptionalHasValue(none), total]) == [True, False, [2, 4]]
    g.fails(g.OptionalGetValue(none, **wanted), "no value")


def test_maps(mode):
    g = Sketch(mode)
    one = g.TensorMapInsert(g.EmptyTensorMap(), b"a", 1.0)
    two = g.AddN([one, g.TensorMapInsert(one, b"b", 5.0)])
    erased = g.TensorMapErase(two, b"a", value_dtype=F32)
    reads = [g.TensorMapSize(one), g.TensorMapLookup(two, b"a", value_dtype=F32), g.TensorMapHasKey(erased, b"a")]
    assert g.run(reads, compiles=False) == [1, 2, False]
    g.fails(g.TensorMapLookup(one, b"b", value_dtype=F32), "no key")


def test_an_array_maps_rows_in_a_loop(mode):
    g = Sketch(mode)
    source, result = g.TensorArrayV3(3, dtype=F32), g.TensorArrayV3(0, dtype=F32, dynamic_size=True)
    unstacked = g.TensorArrayScatterV3(source, g.Range(0, 3, 1), g.fed(ROWS), source + ":1")

    def negate(index, flow):
        row = g.TensorArrayReadV3(g.enter(source), index, g.enter(unstacked), dtype=F32)
        return [g.TensorArrayWriteV3(g.enter(result), index, g.Neg(row), flow)]

    flow, _ = g.loop(g.fed(2), negate, [result + ":1"])
    stacked = g.TensorArrayGatherV3(result, g.Range(0, g.TensorArraySizeV3(result, flow), 1), flow, dtype=F32)
    assert g.run(stacked) == [[-1, -2], [-3, -4]]
    assert "list_from_rows" not in g.session.explain(stacked, g.feeds).program


def test_a_gradient_array_sums_and_has_the_forward_shapes(mode):
    g = Sketch(mode)
    array = g.TensorArrayV3(2, dtype=F32)
    flow = g.TensorArraySplitV3(array, g.fed(ROWS), g.fed(lengths(2, 1)), array + ":1")
    for _ in range(2):
        gradient = g.TensorArrayGradV3(array, flow, source="loss")
        flow = g.TensorArrayWriteV3(gradient, g.fed(1), g.fed([[1.0, 2.0]]), gradient + ":1")
    assert g.run(g.TensorArrayConcatV3(gradient, flow, dtype=F32)) == [[0, 0], [0, 0], [2, 4]]


def test_first_versions_of_arrays_and_stacks(mode):
    g = Sketch(mode)
    array, stack = g.TensorArray(3, dtype=F32), g.Stack(elem_type=F32)
    pushed = g.StackPush(stack, g.TensorArrayPack(array, g.TensorArrayUnpack(array, g.fed(ROWS), 0.0), dtype=F32))
    popped = g.StackPop(stack, elem_type=F32, controls=[pushed])
    assert g.run(popped) == ROWS
    g.fails(g.StackPop(stack, elem_type=F32, controls=[popped]), "empty stack")


INTS = {"component_types": [I32]}


def test_a_batch_passes_through_a_smaller_queue_in_one_run(mode):
    g = Sketch(mode)
    queue = g.FIFOQueueV2(capacity=2, shapes=[()], **INTS)
    put = g.QueueEnqueueManyV2(queue, [g.fed([1, 2, 3, 4, 5])])
    assert g.run(g.QueueDequeueManyV2(queue, 5, **INTS), [put], compiles=False) == [1, 2, 3, 4, 5]


def test_a_failed_dequeue_loses_nothing(mode):
    g = Sketch(mode)
    queue = g.FIFOQueueV2(shapes=[()], **INTS)
    put, three = g.QueueEnqueueManyV2(queue, [g.fed([1, 2])]), g.QueueDequeueManyV2(queue, 3, **INTS)
    g.fails(three, "timeout", ef.errors.DeadlineExceededError, [put], timeout=0.2)
    g.run(targets=[g.QueueCloseV2(queue)], compiles=False)
    g.fails(three, "closed, and has 2 of 3", ef.errors.OutOfRangeError)
    g.fails(None, "closed", ef.errors.CancelledError, [put])
    assert g.run(g.QueueDequeueUpToV2(queue, 3, **INTS), compiles=False) == [1, 2]


def test_closing_the_session_cancels_a_wait(mode):
    g = Sketch(mode)
    take = g.session.callable([g.QueueDequeueV2(g.FIFOQueueV2(**INTS), **INTS)])
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(take)
        threading.Timer(0.1, g.session.close).start()
        assert isinstance(waiting.exception(20), ef.errors.CancelledError)


def test_padding_priority_and_shuffle_queues(mode):
    g = Sketch(mode)
    padding, priority = g.PaddingFIFOQueueV2(shapes=[(None,)], **INTS), g.PriorityQueueV2(shapes=[()], **INTS)
    shuffle = g.RandomShuffleQueueV2(shapes=[()], seed=1, **INTS)
    for put in (
        g.QueueEnqueueV2(padding, [g.fed([1])]),
        g.QueueEnqueueV2(padding, [g.fed([2, 3])]),
        g.QueueEnqueueManyV2(priority, [g.fed(lengths(5, 1, 3)), g.fed([50, 10, 30])]),
        g.QueueEnqueueManyV2(shuffle, [g.fed([*range(20)])]),
    ):
        g.run(targets=[put], compiles=False)
    ranked = g.QueueDequeueManyV2(priority, 3, component_types=[ef.dtypes.int64, I32]) + ":1"
    batches = [g.QueueDequeueManyV2(padding, 2, **INTS), ranked, g.QueueDequeueManyV2(shuffle, 20, **INTS)]
    *ordered, shuffled = g.run(batches, compiles=False)
    assert ordered == [[[1, 0], [2, 3]], [10, 30, 50]]
    assert shuffled != sorted(shuffled) == [*range(20)]
