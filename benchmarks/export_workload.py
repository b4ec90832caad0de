"""Write one workload in each form that an engine reads, with its inputs and TensorFlow's answers."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import engines
import numpy as np
from measure import difference, one_line
from workloads import WORKLOADS, keras, tf

STATEFUL_CALLS = 10  # the last answer shows that the updates were made


def open_shape(x: np.ndarray) -> tuple[int | None, ...]:
    """With the leading dimension left open, as exports usually have it."""
    return x.shape if x.ndim < 2 else (None, *x.shape[1:])


def save_model(function: Callable, inputs: dict[str, Any], state: Any, folder: Path, xla: bool) -> Any:
    specs = [tf.TensorSpec(x.shape if xla else open_shape(x), x.dtype, name) for name, x in inputs.items()]
    module = tf.Module()
    module.state = list(state)
    module.run = tf.function(lambda *xs: {"out": function(*xs)}, specs, jit_compile=xla, autograph=False)
    tf.saved_model.save(module, str(folder), signatures=module.run)
    return module


def save_frames(make: Callable, path: Path) -> None:
    v1 = tf.compat.v1
    v1.disable_control_flow_v2()
    with tf.Graph().as_default() as graph:
        function, inputs, _ = make()
        tf.identity(function(*(v1.placeholder(x.dtype, open_shape(x), name) for name, x in inputs.items())), "out")
        tf.group(v1.global_variables_initializer(), name="initialize")
    v1.enable_control_flow_v2()
    path.write_bytes(graph.as_graph_def().SerializeToString())


def save_onnx(function: Any, path: Path) -> None:
    """The race reports a missing ONNX form, so failing to make one is no reason to stop."""
    try:
        import tf2onnx

        logging.getLogger("tf2onnx").setLevel(logging.CRITICAL)
        tf2onnx.convert.from_function(function, function.input_signature, opset=17, output_path=str(path))
    except Exception as error:
        print(f"no ONNX form: {one_line(error)}", file=sys.stderr)


def export(name: str, folder: Path, scale: float, seed: int) -> None:
    if name not in WORKLOADS:
        raise SystemExit(f"there is no workload {name!r}; choose from {', '.join(WORKLOADS)}")
    workload = WORKLOADS[name]

    def make() -> Any:
        keras.utils.set_random_seed(seed)
        return workload.build(lambda n: round(n * scale), np.random.default_rng(seed))

    function, inputs, state = make()
    save_model(function, inputs, state, folder / "xla", xla=True)
    module = save_model(function, inputs, state, folder / "saved_model", xla=False)
    if workload.frames:
        save_frames(make, folder / "graph.pb")
    if not workload.stateful:  # ONNX has no variables that a run updates
        save_onnx(module.run, folder / "model.onnx")
    call = engines.tensorflow(folder, inputs, threads=0)
    answers = [call(*inputs.values()) for _ in range(STATEFUL_CALLS if workload.stateful else 1)]
    if workload.stateful and not difference(answers[0], answers[-1]):
        raise SystemExit(f"the answers of {name} do not show that its state changes")
    np.savez(folder / "inputs.npz", **inputs)
    np.save(folder / "answers.npy", answers)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
