"""Time and memory against the size of a graph: `python benchmarks/graph_size.py [--nodes 20000 200000]`.

Each case loads a graph from a file and runs it twice, in a new process with an empty cache. Where the cost is linear,
the figures for one node are the same at every size.
"""

import argparse
import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np

import eddyflow as ef
from eddyflow.graph import Node

FLOAT = {"T": ef.float32}


def chain(count):
    """Each node uses the one before."""
    for k in range(1, count):
        yield Node(f"n{k}", "Sub" if k % 2 else "Maximum", [(f"n{k - 1}", 0), ("n0", 0)], [], FLOAT)


def fan(count):
    """Each node uses the feed and a constant of its own, and the last adds them all."""
    for k in range(count // 2):
        yield Node(f"c{k}", "Const", attrs={"value": np.array(k, np.float32), "dtype": ef.float32})
        yield Node(f"m{k}", "Mul", [("n0", 0), (f"c{k}", 0)], [], FLOAT)
    yield Node("sum", "AddN", [(f"m{k}", 0) for k in range(count // 2)], [], FLOAT | {"N": count // 2})


def branches(count):
    """Conditionals of Switch and Merge, one after another."""
    yield Node("limit", "Const", attrs={"value": np.array(0, np.float32), "dtype": ef.float32})
    last = "n0"
    for k in range(count // 4):
        yield Node(f"p{k}", "Less", [(last, 0), ("limit", 0)], [], FLOAT)
        yield Node(f"s{k}", "Switch", [(last, 0), (f"p{k}", 0)], [], FLOAT)
        yield Node(f"t{k}", "Neg", [(f"s{k}", 1)], [], FLOAT)
        yield Node(last := f"m{k}", "Merge", [(f"s{k}", 0), (f"t{k}", 0)], [], FLOAT | {"N": 2})


SHAPES = {"chain": chain, "fan": fan, "branches": branches}


def write(path, shape, count):
    graph = ef.Graph()
    graph.add(Node("n0", "Placeholder", attrs={"dtype": ef.float32, "shape": ()}))
    for node in SHAPES[shape](int(count)):
        graph.add(node)
    graph.add(Node("y", "Identity", [(node.name, 0)], [], FLOAT))
    graph.save(path)


def measure(path, mode):
    """Seconds to load, for the first run and for the second, and the bytes that the peak of memory rose by."""
    ef.Session(ef.Graph.load(f"{path}.small"), mode).run("y", {"n0": 1.0})  # the imports do not count
    before, moments = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, [time.perf_counter()]
    model = ef.load(path, outputs="y", mode=mode)
    for _ in range(2):
        moments.append(time.perf_counter())
        model(1.0)
    moments.append(time.perf_counter())
    gained = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    print(json.dumps([*np.diff(moments), gained * (1 if sys.platform == "darwin" else 1024)]))


def in_new_process(*words, timeout=None):
    """Also the writing, since a child starts with its parent's peak of memory."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, __file__, "--child", *map(str, words)]
        return subprocess.check_output(command, env=os.environ | {"EDDYFLOW_CACHE": cache}, timeout=timeout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--modes", nargs="+", default=["interpret", "native"])
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one case")
    parser.add_argument("--child", nargs="+", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return {"write": write, "measure": measure}[arguments.child[0]](*arguments.child[1:])
    print("| Graph | Mode | Nodes | Load, µs a node | First run, µs a node | Second run, µs a node | Bytes a node |")
    print("|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for shape, mode, count in itertools.product(arguments.shapes, arguments.modes, arguments.nodes):
            if not os.path.exists(path := os.path.join(folder, f"{shape}-{count}.pb")):
                in_new_process("write", path, shape, count)
                write(f"{path}.small", shape, 8)
            try:
                *seconds, size = json.loads(in_new_process("measure", path, mode, timeout=arguments.timeout))
                cells = [*(f"{each / count * 1e6:.3g}" for each in seconds), f"{size / count:,.0f}"]
            except subprocess.TimeoutExpired:
                cells = [f"over {arguments.timeout:g} s in all", "", "", ""]
            print("|", " | ".join([shape, mode, f"{count:,}", *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
