"""Time every family of ops beside TensorFlow, small and large, and print the worst first.

Both engines run the same GraphDef in this process, and must agree. Loading, saving, eager mode and the interpreter
are timed too. The mark `host` means that compiled code calls Python back, and `interpreted` that nothing compiled.
"""

from __future__ import annotations

import argparse
import itertools
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import measure
import numpy as np
from measure import PEER_THREADS, Call, session_callable, tensorflow_session
from sweep_ops import CASES, SIZES, Draw, tf, v1
from tqdm import tqdm

import eddyflow as ef

INTERPRETED = ("elementwise/add", "reduce/sum_last", "product/matmul", "nn/conv2d", "list/map_fn")


@dataclass
class Contest:
    """Calls that do the same work, and give the same list of arrays."""

    ours: Call
    theirs: list[Call]
    mark: str = ""


def op_contest(case: Callable[[Draw], Any], mode: str, n: int, folder: Path) -> Contest:
    with tf.Graph().as_default() as graph:
        outputs = tf.nest.flatten(case(draw := Draw(n)), expand_composites=True)
        set_up = tf.group(v1.global_variables_initializer(), v1.tables_initializer()).name
    fetches, feeds, values = [each.name for each in outputs], list(draw.feeds), list(draw.feeds.values())
    (folder / "graph.pb").write_bytes(graph.as_graph_def().SerializeToString())
    ours = ef.Session(ef.Graph.load(folder / "graph.pb"), mode=mode)
    theirs = [tensorflow_session(graph, threads) for threads in PEER_THREADS]
    ours.run(targets=[set_up])
    for session in theirs:
        session.run(set_up)
    explained = ours.explain(fetches, draw.feeds)
    return Contest(
        partial(ours.callable(fetches, feeds), *values),
        [partial(session_callable(session, fetches, feeds), *values) for session in theirs],
        "interpreted" if explained.interpreted_ops else "host" if explained.host_ops else "",
    )


def eager_contest(ours: Callable[..., Any], theirs: Callable[..., Any], n: int, folder: Path) -> Contest:
    array, ops = Draw(n).weights(n, n), ef.Ops()
    x, y = ops.constant(array), tf.constant(array)
    return Contest(lambda: [ours(ops, x).numpy()], [lambda: [np.asarray(theirs(y))]])


def file_contest(action: str, n: int, folder: Path) -> Contest:
    """On a model of eight dense layers. Each action ends by reading an answer or one variable back."""
    draw, prefix, export = Draw(n), str(folder / "weights"), str(folder / "export")
    with tf.Graph().as_default():
        y = x = draw.floats(1, n)
        for layer in range(8):
            y = tf.tanh(y @ tf.Variable(draw.weights(n, n) / n**0.5, name=f"w{layer}"))
        saver, theirs = v1.train.Saver(), v1.Session()
        theirs.run(v1.global_variables_initializer())
        saver.save(theirs, prefix, write_meta_graph=False)
        v1.saved_model.simple_save(theirs, export, {"x": x}, {"y": y})
    ours = ef.load(export).session

    def load_in_tensorflow() -> list[Any]:
        with v1.Session(graph=tf.Graph()) as session:
            v1.saved_model.load(session, ["serve"], export)
            return session.run([y.name], draw.feeds)

    def checked(act: Call, read_back: Call) -> Call:
        def call() -> list[Any]:
            with theirs.graph.as_default():  # a Saver needs graph mode
                act()
            return [read_back()]

        return call

    def first_saved(name: str) -> Any:
        return tf.train.load_variable(prefix + name, "w0")

    if action == "load":
        return Contest(lambda: ef.load(export).session.run([y.name], draw.feeds), [load_in_tensorflow])
    if action == "restore":
        read = session_callable(theirs, ["w0/Read/ReadVariableOp:0"], [])
        return Contest(
            checked(partial(ours.restore, prefix), lambda: ours.variables["w0"]),
            [checked(partial(saver.restore, theirs, prefix), lambda: read()[0])],
        )
    save = partial(saver.save, theirs, prefix + "-theirs", write_meta_graph=False, write_state=False)
    return Contest(
        checked(partial(ours.save, prefix + "-ours"), partial(first_saved, "-ours")),
        [checked(save, partial(first_saved, "-theirs"))],
    )


def contests() -> Iterator[tuple[str, Callable[[int, Path], Contest]]]:
    for name, case in CASES.items():
        yield name, partial(op_contest, case, "native")
    for name in INTERPRETED:
        yield f"interpret/{name.partition('/')[2]}", partial(op_contest, CASES[name], "interpret")
    yield "eager/add", partial(eager_contest, lambda ops, x: x + x, lambda x: x + x)
    yield "eager/matmul", partial(eager_contest, lambda ops, x: x @ x, lambda x: x @ x)
    yield "eager/softmax", partial(eager_contest, lambda ops, x: ops.nn.softmax(x), tf.nn.softmax)
    for action in ("load", "restore", "save"):
        yield f"files/{action}", partial(file_contest, action)


def run(contest: Contest, seconds: float) -> tuple[float, float]:
    """Eddyflow's time, and the better of TensorFlow's."""
    calls = [contest.ours, *contest.theirs]
    got, expected, *_ = [call() for call in calls]
    for pair in zip(got, expected, strict=True):
        if why := measure.difference(*pair):
            raise ValueError(f"wrong answer: {why}")
    ours, *theirs = measure.take_turns(calls, seconds / len(calls))
    return ours, min(theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", metavar="REGEX", help="only these cases, such as 'reduce/.* large'")
    parser.add_argument("--seconds", type=float, default=0.15, help="of timing for each case")
    options = parser.parse_args()

    every = [(f"{name} {size}", make, SIZES[size]) for (name, make), size in itertools.product(contests(), SIZES)]
    chosen = [each for each in every if re.search(options.k, each[0])]
    if not chosen:
        parser.error(f"no case matches {options.k!r}")
    rows, failures = [], []
    for label, make, n in (progress := tqdm(chosen, leave=False, disable=None)):
        progress.set_description(label)
        with tempfile.TemporaryDirectory() as folder:
            try:
                contest = make(n, Path(folder))
                ours, theirs = run(contest, options.seconds)
                rows.append((ours / theirs, label, ours, theirs, contest.mark))
            except Exception as error:
                failures.append(f"{label} fails: {measure.one_line(error)}")
    print(f"{'microseconds a call':36}{'eddyflow':>12}{'tensorflow':>12}{'ratio':>8}")
    for ratio, label, ours, theirs, mark in sorted(rows, reverse=True):
        print(f"{label:36}{ours * 1e6:12.1f}{theirs * 1e6:12.1f}{ratio:8.2f}  {mark}".rstrip())
    slower = sum(ratio > 1.5 for ratio, *_ in rows)
    print(*failures, f"{slower} of {len(rows)} take over 1.5 times TensorFlow's time", sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
