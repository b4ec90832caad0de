"""Run sequences of random lengths through the LSTM in frames, beside TensorFlow, with compiling included."""

from __future__ import annotations

import argparse
import os
import tempfile
import time
from pathlib import Path
from unittest import mock

import engines
import measure
import numpy as np
import prepared


def answer_all(engine: str, folder: Path, threads: int, lengths: np.ndarray) -> tuple[float, list[np.ndarray]]:
    """The seconds from the start of loading to the last answer, and the final state of each sequence."""
    inputs = engines.read_inputs(folder)
    longest = np.random.default_rng(0).standard_normal((lengths.max(), *inputs["xs"].shape[1:]), np.float32)
    if engine == "tensorflow":
        measure.import_tensorflow()  # its import is the subject of cold_start.py
    start = time.perf_counter()
    model = engines.ENGINES[engine](folder, inputs, threads)
    answers = [model(longest[:length])[-1].copy() for length in lengths]
    return time.perf_counter() - start, answers


def answer_with_empty_cache(folder: Path, lengths: np.ndarray) -> tuple[float, list[np.ndarray], int]:
    """The same for Eddyflow, and the count of every module that it compiled, for whatever purpose."""
    from eddyflow.jit import compiler

    counting = mock.patch.object(compiler, "compile_module", wraps=compiler.compile_module)
    with tempfile.TemporaryDirectory() as os.environ["EDDYFLOW_CACHE"], counting as counter:
        return *answer_all("eddyflow", folder, 0, lengths), counter.call_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="of sequences")
    parser.add_argument("--longest", type=int, default=400, help="the most steps of a sequence")
    prepared.add_options(parser)
    options = parser.parse_args()
    folder = prepared.folder_of("lstm_frames", options)
    lengths = np.random.default_rng(options.seed).integers(1, options.longest + 1, options.count)

    ours, answers, compiles = measure.in_own_process(answer_with_empty_cache, folder, lengths)
    peers = [measure.in_own_process(answer_all, "tensorflow", folder, n, lengths) for n in measure.PEER_THREADS]
    measure.require_same(answers, peers[0][1], "eddyflow")
    theirs = min(seconds for seconds, _ in peers)
    print(f"{options.count} sequences of 1 to {options.longest} steps, {len(set(lengths))} different lengths")
    print(
        f"eddyflow {ours:.2f} s with {compiles} compiles, tensorflow {theirs:.2f} s: {theirs / ours:.2f} times as fast"
    )


if __name__ == "__main__":
    main()
