"""Deadness, merges and frames, rule by rule."""

import pytest
from sketch import F32, I32, Sketch, both_modes

import eddyflow as ef

pytestmark = both_modes


@pytest.mark.parametrize("taken", [False, True])
def test_a_dead_input_or_control_edge_stops_a_node(mode, taken):
    g = Sketch(mode)
    count = g.variable(0)
    true_side = g.Identity(g.Switch(1, g.fed(taken)) + ":1")
    by_data = g.AssignAddVariableOp(count, true_side)
    by_control = g.AssignAddVariableOp(count, 10, controls=[true_side])
    passed_on = g.AssignAddVariableOp(count, 100, controls=[by_control])
    g.run(targets=[by_data, passed_on])
    assert g.value(count) == 111 * taken


@pytest.mark.parametrize("taken", [False, True])
def test_switch_picks_an_output_and_its_control_edge_is_always_live(mode, taken):
    g = Sketch(mode)
    switch = g.Switch(g.fed(3.0), g.fed(taken))
    merge = g.Merge([g.Neg(switch), g.Square(switch + ":1")])
    assert g.run([merge, merge + ":1", g.Identity(7, controls=[switch])]) == [9 if taken else -3, taken, 7]


def test_merge_takes_the_lowest_live_input(mode):
    g = Sketch(mode)
    merge = g.Merge([g.Switch(g.fed(1), g.fed(True)), g.Neg(g.Neg(g.fed(2))), g.fed(3)])
    assert g.run([merge, merge + ":1"]) == [2, 1]


def test_merge_waits_for_control_inputs_but_ignores_their_deadness(mode):
    g = Sketch(mode)
    count = g.variable(0)
    dead = g.Identity(g.Switch(1, g.fed(True)))
    merge = g.Merge([g.fed(5), dead], controls=[dead, g.AssignAddVariableOp(count, 1)])
    assert g.run([merge, g.ReadVariableOp(count, dtype=I32, controls=[merge])]) == [5, 1]


def test_merge_of_dead_inputs_is_dead(mode):
    g = Sketch(mode)
    dead = g.Switch(g.fed(1), g.fed(True))
    g.fails(g.Merge([dead, g.Neg(dead)]), "no value")


@pytest.mark.parametrize(("taken", "expected"), [(True, 8), (False, -1)])
def test_a_loop_in_an_untaken_branch_ends(mode, taken, expected):
    g = Sketch(mode)
    predicate = g.fed(taken)
    switch = g.Switch(1, predicate)
    pivot = g.Identity(switch + ":1")
    doubled, _ = g.loop(g.Switch(g.fed(3), predicate) + ":1", lambda _, x: [g.AddV2(x, x)], [pivot], pivot=pivot)
    assert g.run(g.Merge([g.Neg(switch), doubled])) == expected


def test_control_trigger_is_live_whatever_its_inputs(mode):
    g = Sketch(mode)
    dead = g.Identity(g.Switch(1, g.fed(True)))
    assert g.run(g.Identity(g.fed(4), controls=[g.ControlTrigger(controls=[dead])])) == 4


def test_a_dead_fetch_is_an_error_and_a_dead_target_is_not(mode):
    g = Sketch(mode)
    dead = g.Identity(g.Switch(1, g.fed(True)), name="untaken")
    assert "untaken" in str(g.fails(dead, "no value"))
    assert g.run(g.fed(2), targets=[dead]) == 2


def test_each_iteration_makes_its_own_instance_of_an_inner_frame(mode):
    g = Sketch(mode)

    def add_index(index, total):
        return g.loop(index, lambda k, x: [g.AddV2(x, k)], [total], "inner", pivot=index)[:1]

    assert g.run(g.loop(g.fed(5), add_index, [g.fed(0)])[0]) == 0 + 0 + 1 + 3 + 6


def test_a_node_fed_by_constant_enters_runs_once_more_than_the_body(mode):
    g = Sketch(mode)
    count = g.variable(0)

    def body(index, x):
        return [g.Identity(x, controls=[g.AssignAddVariableOp(g.enter(count), g.enter(1))])]

    assert g.run(g.loop(g.fed(3), body, [g.fed(7)])[0]) == 7
    assert g.value(count) == 4


def test_a_plain_enter_feeds_only_the_first_iteration(mode):
    g = Sketch(mode)
    count = g.variable(0)

    def body(index):
        once = g.AssignAddVariableOp(g.enter(count), g.Enter(1, frame_name="loop"))
        g.Exit(g.Identity(index, controls=[once]), name="first")
        return []

    [trips] = g.loop(g.fed(3), body)
    assert g.run([trips, "first"], compiles=False) == [3, 0]
    assert g.value(count) == 1


@pytest.mark.parametrize("trips", [0, 1, 6])
@pytest.mark.parametrize("parallel", [1, 10])
def test_dead_next_iterations_and_exits_send_nothing_until_the_end(mode, trips, parallel):
    g = Sketch(mode)
    exits = g.loop(g.fed(trips), lambda _, a, b: [b, g.AddV2(a, b)], [0, 1], parallel_iterations=parallel)
    assert g.run(exits) == {0: [0, 1, 0], 1: [1, 1, 1], 6: [8, 13, 6]}[trips]


@pytest.mark.parametrize("parallel", [1, 2])
def test_iterations_wait_for_each_other_only_if_enough_may_be_open(mode, parallel):
    g = Sketch(mode)
    queue, options = g.FIFOQueueV2(component_types=[I32]), {"parallel_iterations": parallel}

    def body(index, total):
        handle = g.enter(queue, **options)
        put = g.QueueEnqueueV2(handle, [index])
        # The first iteration takes what the second puts.
        first = g.Switch(index, g.Equal(index, g.enter(0, **options)))
        takes = [g.Identity(first + ":1")]
        for _ in range(2):
            takes.append(g.QueueDequeueV2(handle, component_types=[I32], controls=[put, takes[-1]]))
        return [g.AddV2(total, g.Merge([first, takes[-1]], controls=[put]))]

    total, _ = g.loop(2, body, [0], **options)
    if parallel == 1:
        g.fails(total, "timeout", ef.errors.DeadlineExceededError, timeout=0.2)
    else:
        assert g.run(total, compiles=False) == 2


def test_inputs_from_two_frames_are_refused(mode):
    g = Sketch(mode)
    g.fails(g.Exit(g.AddV2(g.enter(1), 1)), "different frames")


def test_a_frame_needs_no_loop(mode):
    g = Sketch(mode)
    assert g.run(g.Exit(g.Neg(g.Enter(g.fed(2), frame_name="once")))) == -2


def test_a_run_is_pruned_to_its_fetches_and_cut_at_its_feeds(mode):
    g = Sketch(mode)
    unfed = g.Placeholder(dtype=F32, shape=None)
    start = g.Cast(unfed, DstT=I32)
    _, total, _ = g.loop(3, lambda k, x, y: [g.Neg(x), g.AddV2(y, k)], [unfed, start])
    g.fails(total, "must be fed")
    g.feeds[start] = 10
    assert g.run(total) == 13


def test_an_error_in_a_loop_names_the_node(mode):
    g = Sketch(mode)

    def body(index, total):
        return [g.AddV2(total, g.GatherV2(g.enter(g.fed([1, 2, 3])), index, g.enter(0), name="pick"))]

    assert g.fails(g.loop(g.fed(5), body, [0])[0], "index 3 is not in").node == "pick"


@pytest.mark.parametrize(("index", "expected"), [(0, 6), (1, 3)])
def test_branches_may_leave_unlike_optionals_at_one_output(mode, index, expected):
    g = Sketch(mode)
    variant = ef.dtypes.variant

    def leaving(make):
        return lambda f, x: ([f.OptionalFromValue([make(f, x)])], [])

    def taking(dtype):
        def body(f, optional):
            value = f.OptionalGetValue(optional, output_types=[dtype], output_shapes=[None])
            return [f.Sum(f.Cast(value, DstT=F32), f.Range(0, f.Rank(value), 1))], []

        return body

    makers = [lambda f, x: f.AddV2(x, x), lambda f, x: f.AddV2(f.Size(x), 1)]
    forward = [g.function(f"make_{k}", [F32], leaving(make)) for k, make in enumerate(makers)]
    backward = [g.function(f"take_{dtype}", [variant], taking(dtype)) for dtype in (F32, I32)]
    branch = g.fed(index)
    optional = g.Case(branch, [g.fed([1.0, 2.0])], Tout=[variant], branches=forward)
    total = g.Case(branch, [optional], Tout=[F32], branches=backward)
    assert g.run(total) == expected


def test_an_array_handle_can_go_through_a_stack(mode):
    g = Sketch(mode)
    resource = ef.dtypes.resource
    stacks = [g.StackV2(-1, elem_type=resource) for _ in range(2)]

    def forward(index, done):
        array = g.TensorArrayV3(g.AddV2(index, g.enter(1)), dtype=F32, element_shape=())
        return [g.Identity(done, controls=[g.StackPushV2(g.enter(stack), array) for stack in stacks])]

    def backward(index, total):
        total = g.Identity(total)
        handles = [g.StackPopV2(g.enter(stack, "back"), elem_type=resource, controls=[total]) for stack in stacks]
        written, read = (g.TensorArrayGradV3(handle, total, source="s") for handle in handles)
        size, first = g.TensorArraySizeV3(handles[0], total), g.enter(0, "back")
        flow = g.TensorArrayWriteV3(written, first, g.Cast(size, DstT=F32), total)
        return [g.AddV2(g.Mul(total, g.enter(10.0, "back")), g.TensorArrayReadV3(read, first, flow, dtype=F32))]

    done, _ = g.loop(g.fed(3), forward, [0.0])
    assert g.run(g.loop(g.fed(3), backward, [done], "back")[0]) == 321
