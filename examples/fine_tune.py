"""Load a SavedModel, train its last layer on new data, and export the result.

python examples/fine_tune.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np

import eddyflow as ef
from eddyflow import training


def export_base_model(path: Path) -> None:
    """Stands for a model from elsewhere. One that TensorFlow saved is fine-tuned in the same way."""
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[None, 2], name="x")
    features = ops.math.tanh(x @ ops.variable(training.he_normal([2, 32], seed=1), name="features"))
    y = features @ ops.variable(training.glorot_uniform([32, 1], seed=2), name="head")
    with ef.Session(graph) as session:
        session.export(path, {"serving_default": ef.Signature(inputs={"x": x}, outputs={"y": y})})


def fine_tune(source: Path, destination: Path, inputs: np.ndarray, targets: np.ndarray) -> None:
    """The loss and the training step are added to the loaded graph, and run in the model's own session."""
    model = ef.load(source)
    ops, signature = ef.Ops(model.graph), model.signatures["serving_default"]
    x, y = ops.output(signature.inputs["x"].name), ops.output(signature.outputs["y"].name)
    wanted = ops.placeholder(ef.float32, shape=[None, 1])
    loss = ops.math.mean(ops.math.square(y - wanted), [0, 1])
    head = [each for each in training.trainable_variables(model.graph) if each.name.startswith("head")]
    step = training.Adam(0.05).minimize(loss, head)
    for _ in range(200):
        model.session.run(targets=[step], feeds={x: inputs, wanted: targets})
    model.session.export(destination, {"serving_default": ef.Signature(inputs={"x": x}, outputs={"y": y})})


def main(folder: Path) -> list[float]:
    """The mean squared error before and after."""
    inputs = np.random.default_rng(0).uniform(-1, 1, (256, 2)).astype(np.float32)
    targets = np.sin(2 * inputs[:, :1]) - inputs[:, 1:]
    export_base_model(folder / "base")
    fine_tune(folder / "base", folder / "tuned", inputs, targets)
    return [float(np.mean((ef.load(folder / name)(x=inputs)["y"] - targets) ** 2)) for name in ("base", "tuned")]


if __name__ == "__main__":
    print("mean squared error: {:.4f} before, {:.4f} after".format(*main(Path(sys.argv[1]))))
