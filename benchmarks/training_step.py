"""Time a training step of examples/char_lstm.py, beside TensorFlow running the graph that Eddyflow exports."""

from __future__ import annotations

import argparse
import runpy
import tempfile
from pathlib import Path

import measure
import numpy as np

EXAMPLE = Path(__file__).parents[1] / "examples" / "char_lstm.py"
CHECKED_STEPS = 5  # the later losses show that the updates agree

Timing = tuple[float, list[np.ndarray]]


def timed(step: measure.Call, seconds: float) -> Timing:
    losses = [step() for _ in range(CHECKED_STEPS)]
    return measure.median_seconds(step, seconds), losses


def in_eddyflow(export: str, seconds: float) -> tuple[Timing, str, dict[str, np.ndarray], str, str]:
    """Also the explanation of the step, its feeds, and the names of the loss and the training op."""
    import eddyflow as ef

    example = runpy.run_path(str(EXAMPLE))
    model = example["CharLstm"]()
    feeds = {x.name: value for x, value in model.batch(example["zen_of_python"](), np.random.default_rng(0)).items()}
    session = ef.Session(model.graph, seed=0)
    session.export(export, {"serving_default": ef.Signature({"text": model.text}, {"logits": model.logits})})
    timing = timed(lambda: session.run(model.loss, feeds, [model.train]), seconds)
    return timing, str(session.explain(model.loss, feeds, [model.train])), feeds, model.loss.name, model.train.name


def in_tensorflow(
    export: str, threads: int, seconds: float, feeds: dict[str, np.ndarray], loss: str, train: str
) -> Timing:
    tf = measure.import_tensorflow()
    session = measure.tensorflow_session(tf.Graph(), threads)
    with session.graph.as_default():
        tf.compat.v1.saved_model.load(session, ["serve"], export)
    call = measure.session_callable(session, [loss], list(feeds), [train])
    return timed(lambda: call(*feeds.values())[0], seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2.0, help="of timing for each engine")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as export:
        (ours, losses), explanation, *run = measure.in_own_process(in_eddyflow, export, seconds)
        peers = [measure.in_own_process(in_tensorflow, export, n, seconds, *run) for n in measure.PEER_THREADS]
    measure.require_same(losses, peers[0][1], "the training step")
    theirs = min(taken for taken, _ in peers)
    print(explanation)
    print(f"a step: eddyflow {ours * 1e3:.2f} ms, tensorflow {theirs * 1e3:.2f} ms: {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
