"""Train a character LSTM, save it, resume from the checkpoint, and export it for TensorFlow.

python examples/char_lstm.py FOLDER [--text FILE] [--steps N]

Run it again with the same folder to train on from where it stopped.
"""

import argparse
import codecs
import contextlib
import io
from pathlib import Path

import numpy as np
from tqdm import trange

import eddyflow as ef
from eddyflow import training

ALPHABET, EMBEDDING, UNITS = 256, 32, 128  # the model reads and writes bytes
BATCH, LENGTH = 32, 48


class CharLstm:
    """The graph: logits for the byte that follows each of `text`, and a training step."""

    def __init__(self) -> None:
        self.graph = ef.Graph()
        ops = ef.Ops(self.graph)
        self.text = ops.placeholder(ef.int32, shape=[None, None], name="text")  # [time, batch]
        embedding = ops.variable(training.glorot_uniform([ALPHABET, EMBEDDING]), name="embedding")
        kernel = ops.variable(training.glorot_uniform([EMBEDDING, 4 * UNITS]), name="kernel")
        recurrent = ops.variable(training.orthogonal([UNITS, 4 * UNITS]), name="recurrent")
        bias = ops.variable(np.repeat(np.float32([0, 1, 0, 0]), UNITS), name="bias")  # start by not forgetting
        readout = ops.variable(training.glorot_uniform([UNITS, ALPHABET]), name="readout")

        def cell(ops: ef.Ops, state: tuple[ef.Operand, ef.Operand], x: ef.Operand) -> tuple[ef.Operand, ef.Operand]:
            hidden, memory = state
            write, keep, new, show = ops.split(1, x + hidden @ recurrent, 4)
            memory = ops.math.sigmoid(keep) * memory + ops.math.sigmoid(write) * ops.math.tanh(new)
            return ops.math.sigmoid(show) * ops.math.tanh(memory), memory

        # What does not depend on the state is done for all steps at once.
        projected = ops.nn.bias_add(ops.gather(embedding, self.text, 0) @ kernel, bias)
        zeros = ops.fill([ops.shape(self.text)[1], UNITS], 0.0)
        hidden, _ = ops.scan(cell, projected, (zeros, zeros))
        self.logits = hidden @ readout

        self.following = ops.placeholder(ef.int32, shape=[None, None], name="following")
        flat = ops.reshape(self.logits, [-1, ALPHABET]), ops.reshape(self.following, [-1])
        self.loss = ops.math.mean(ops.nn.sparse_softmax_cross_entropy_with_logits(*flat).loss, 0, name="loss")
        self.train = training.Adam(0.01).minimize(self.loss)

    def batch(self, text: bytes, rng: np.random.Generator) -> dict[ef.Operand, np.ndarray]:
        """Feeds for one step, from random places in the text."""
        places = np.arange(LENGTH + 1)[:, None] + rng.integers(len(text), size=BATCH)
        windows = np.frombuffer(text, np.uint8).take(places, mode="wrap").astype(np.int32)
        return {self.text: windows[:-1], self.following: windows[1:]}


def train(folder: Path, text: bytes, steps: int) -> list[float]:
    """Train on from the folder's checkpoint, if it has one. Returns the loss of each step."""
    model, checkpoint, losses = CharLstm(), folder / "lstm", []
    with ef.Session(model.graph, seed=0) as session:
        if checkpoint.with_suffix(".index").exists():
            session.restore(checkpoint)
        done = int(session.variables["Adam/step"])
        for step in (progress := trange(done, done + steps, initial=done, total=done + steps, unit="step")):
            feeds = model.batch(text, np.random.default_rng(step))
            losses.append(float(session.run(model.loss, feeds, targets=[model.train])))
            progress.set_postfix(loss=f"{losses[-1]:.3f}", refresh=False)
        session.save(checkpoint)
        signature = ef.Signature(inputs={"text": model.text}, outputs={"logits": model.logits})
        session.export(folder / "export" / str(done + steps), {"serving_default": signature})
    return losses


def complete(export: Path, prompt: bytes, count: int) -> bytes:
    """The prompt, followed by the likeliest byte `count` times."""
    model, text = ef.load(export), list(prompt)
    for _ in range(count):
        text.append(int(model(text=np.int32(text)[:, None])["logits"][-1, 0].argmax()))
    return bytes(text)


def zen_of_python() -> bytes:
    """A text that every Python has."""
    with contextlib.redirect_stdout(io.StringIO()):
        import this
    return codecs.decode(this.s, "rot13").encode()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="where the checkpoint and the exports go")
    parser.add_argument("--text", type=Path, help="a file to learn from; by default, the Zen of Python")
    parser.add_argument("--steps", type=int, default=200)
    options = parser.parse_args()
    corpus = options.text.read_bytes() if options.text else zen_of_python()
    train(options.folder, corpus, options.steps)
    newest = max((options.folder / "export").iterdir(), key=lambda each: int(each.name))
    print(complete(newest, corpus[:16], 120).decode(errors="replace"))
