"""Time a new process from its start to its first checked answer, and read its peak memory.

Eddyflow is measured with an empty code cache and with a filled one, beside TensorFlow.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import prepared

STARTS = {"tensorflow": "tensorflow", "eddyflow, empty cache": "eddyflow", "eddyflow, filled cache": "eddyflow"}


def first_answer(engine: str, folder: Path, cache: str) -> tuple[float, float]:
    """Seconds and peak MiB."""
    command = [sys.executable, prepared.HERE / "engines.py", engine, folder]
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        child = subprocess.Popen(command, env={**os.environ, "EDDYFLOW_CACHE": cache}, stderr=log)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if child.returncode:
            log.seek(0)
            raise SystemExit(f"{engine} fails on {folder.name}:\n{log.read()}")
    return seconds, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["lstm_frames", "keras_bilstm", "resnet50"], help="workloads")
    parser.add_argument("--rounds", type=int, default=3)
    prepared.add_options(parser)
    options = parser.parse_args()
    for folder in [prepared.folder_of(name, options) for name in options.names]:
        rounds = []
        for _ in range(options.rounds):
            with tempfile.TemporaryDirectory() as cache:
                rounds.append([first_answer(engine, folder, cache) for engine in STARTS.values()])
        medians = np.median(rounds, 0)
        print(f"{folder.name:26}{'seconds':>9}{'MiB':>7}   tensorflow / this")
        for label, (seconds, memory), (faster, smaller) in zip(STARTS, medians, medians[0] / medians, strict=True):
            print(f"  {label:24}{seconds:9.2f}{memory:7.0f}   time {faster:.1f}, memory {smaller:.1f}", flush=True)


if __name__ == "__main__":
    main()
