"""Graphs for tests, made straight from nodes, and a way to kill a writer."""

import multiprocessing
import random
import time

import numpy as np

import eddyflow as ef
from eddyflow.graph import Node, find_signature, parse_endpoint

MODES = ("interpret", "native")


def add(graph, op, *inputs, name=None, controls=(), **attrs):
    """Add a node, and return its name. Inputs are tensors' names. Counts and input types are inferred."""
    flat = []
    for argument, given in zip(find_signature(op).inputs, inputs, strict=True):
        ends = [parse_endpoint(each) for each in (given if argument.is_list else [given])]
        flat += ends
        if argument.number_attr:
            attrs.setdefault(argument.number_attr, len(ends))
        if argument.type_list_attr and argument.type_list_attr not in attrs:
            attrs[argument.type_list_attr] = [graph.output_types(graph.node(node))[index] for node, index in ends]
        if argument.type_attr and ends and argument.type_attr not in attrs:
            attrs[argument.type_attr] = graph.output_types(graph.node(ends[0][0]))[ends[0][1]]
    return graph.add(Node(name or f"{op}_{len(graph.nodes)}", op, flat, list(controls), attrs)).name


def as_array(value):
    """Python floats become float32, ints int32 and bytes strings. Arrays keep their dtype."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value)
    array = np.asarray(value)
    if array.dtype.kind == "S":
        return np.array(value, object)
    return array.astype({"f": np.float32, "i": np.int32}.get(array.dtype.kind, array.dtype))


def const(graph, value, name=None):
    array = as_array(value)
    return add(graph, "Const", name=name, value=array, dtype=ef.dtypes.of_numpy(array.dtype))


def placeholder(graph, dtype, name=None, shape=None):
    return add(graph, "Placeholder", name=name, dtype=dtype, shape=shape)


def run_op(op, *inputs, mode="native", mode_attr=None, **attrs):
    """The output of one op on fed inputs, or a list if it has several. A list input is a list of arrays."""
    if mode_attr:  # an op's own attribute of that name
        attrs["mode"] = mode_attr
    graph, feeds = ef.Graph(), {}

    def fed(value):
        array = as_array(value)
        feeds[name := placeholder(graph, ef.dtypes.of_numpy(array.dtype))] = array
        return name

    arguments = zip(find_signature(op).inputs, inputs, strict=True)
    name = add(graph, op, *([*map(fed, x)] if each.is_list else fed(x) for each, x in arguments), **attrs)
    fetches = [f"{name}:{index}" for index in range(graph.output_count(graph.node(name)))]
    results = ef.Session(graph, mode=mode).run(fetches, feeds, targets=[name])
    return results[0] if len(results) == 1 else results


def kills(write, path, longest_delay):
    """Run `write(path, started)` in a child 25 times, and yield after killing it at a random moment of each."""
    context, delays = multiprocessing.get_context("fork"), random.Random(0)
    for _ in range(25):
        process = context.Process(target=write, args=(path, started := context.Semaphore(0)))
        process.start()
        try:
            assert started.acquire(timeout=60)
            time.sleep(delays.uniform(0, longest_delay))
        finally:
            process.kill()
            process.join()
        yield
