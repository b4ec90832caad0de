"""Time Eddyflow beside TensorFlow, XLA, ONNX Runtime and OpenVINO.

Each engine runs in its own process and must first give TensorFlow's answer. Engines take turns, and a time is the
median of the rounds' medians. A peer is timed on one thread and on all, and its better time counts.
"""

from __future__ import annotations

import argparse
import logging
import multiprocessing
import os
import statistics
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path

import measure
import prepared
from engines import ENGINES, checked_call

GROUPS = {
    "loops": "collatz rk4 tree_stack sgd_loop lstm_frames keras_bilstm greedy_decode lstm_training",
    "calls": "mlp_training mlp_one_row",
    "dense": "mobilenet_v2 resnet50 transformer",
    "batch16": "mobilenet_v2_batch16 resnet50_batch16 transformer_batch16",
    "applications": "densenet121 efficientnet_b0 inception_v3",
}
PATIENCE = 300  # seconds for an engine's first answer


def compete(pipe: Connection, engine: str, folder: Path, threads: int) -> None:
    """Send None when ready, or why not; then one time for each request."""
    logging.disable(logging.WARNING)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        call = checked_call(engine, folder, threads)
    except Exception as error:
        pipe.send(measure.one_line(error))
        return
    pipe.send(None)
    while True:
        pipe.send(measure.median_seconds(call, pipe.recv()))


class Entrant:
    """One engine with one number of threads, in its process. `failure` says why it cannot race."""

    def __init__(self, engine: str, folder: Path, threads: int) -> None:
        self.engine, self.times = engine, []
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=compete, args=(theirs, engine, folder, threads), daemon=True)
        self.process.start()
        theirs.close()
        try:
            self.failure = self.pipe.recv() if self.pipe.poll(PATIENCE) else f"no answer in {PATIENCE} s"
        except EOFError:
            self.failure = "the process died"
        if self.failure:
            self.process.kill()

    def take_turn(self, seconds: float) -> None:
        time.sleep(measure.SETTLING)
        self.pipe.send(seconds)
        self.times.append(self.pipe.recv())


def race(folder: Path, engines: list[str], rounds: int, seconds: float) -> tuple[dict[str, float], dict[str, str]]:
    """The time of each engine that ran, and the failure of each other."""
    entrants = [
        Entrant(engine, folder, threads)
        for engine in engines
        for threads in ([0] if engine == "eddyflow" else measure.PEER_THREADS)
    ]
    ready = [each for each in entrants if not each.failure]
    for each in ready * rounds:
        each.take_turn(seconds)
    times: dict[str, float] = {}
    for each in ready:
        each.process.kill()
        times[each.engine] = min(statistics.median(each.times), times.get(each.engine, float("inf")))
    return times, {each.engine: each.failure for each in entrants if each.engine not in times}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["loops", "calls", "dense"], help=f"workloads, or of {[*GROUPS]}")
    parser.add_argument("--engines", default=",".join(ENGINES), help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.2, help="of one engine's turn")
    prepared.add_options(parser)
    options = parser.parse_args()
    engines = list(dict.fromkeys(["eddyflow", *options.engines.split(",")]))
    if unknown := set(engines) - set(ENGINES):
        parser.error(f"unknown engines: {', '.join(unknown)}")
    folders = [prepared.folder_of(name, options) for each in options.names for name in GROUPS.get(each, each).split()]

    ratios, notes = [], []
    print(f"{'ms a call':24}", *(f"{engine:>12}" for engine in engines), "  best peer / eddyflow")
    for folder in folders:
        times, failures = race(folder, engines, options.rounds, options.seconds)
        notes += [f"{folder.name}, {engine}: {why}" for engine, why in failures.items()]
        cells = [f"{times[engine] * 1e3:12.4g}" if engine in times else f"{'fails':>12}" for engine in engines]
        peers = [seconds for engine, seconds in times.items() if engine != "eddyflow"]
        # These run every workload, so a ratio without one of them would flatter.
        if peers and not failures.keys() & {"eddyflow", "tensorflow", "xla"}:
            ratios.append(min(peers) / times["eddyflow"])
            cells.append(f"  {ratios[-1]:.2f}")
        print(f"{folder.name:24}", *cells, flush=True)
    if len(ratios) == len(folders):
        notes.append(
            f"best peer / eddyflow: geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}"
        )
    print(*notes, sep="\n")
    return len(ratios) < len(folders)


if __name__ == "__main__":
    sys.exit(main())
