"""Each engine's fastest way to run an exported workload.

An engine takes the workload's folder, sample inputs and a number of threads. It gives a function from the inputs'
values to the one output. Run as a program, this file has one engine answer once.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from measure import difference, import_tensorflow, session_callable, tensorflow_session

Inputs = dict[str, np.ndarray]
Model = Callable[..., np.ndarray]


def eddyflow(folder: Path, inputs: Inputs, threads: int) -> Model:
    """With its defaults, through the calls that the manual shows first."""
    import eddyflow as ef

    if not (folder / "graph.pb").exists():
        signature = ef.load(folder / "saved_model").signatures["serving_default"]
        return lambda *values: signature(**dict(zip(inputs, values, strict=True)))["out"]
    session, names = ef.Session(ef.Graph.load(folder / "graph.pb")), [f"{key}:0" for key in inputs]
    session.run(targets=["initialize"])
    return lambda *values: session.run("out:0", dict(zip(names, values, strict=True)))


def tensorflow(folder: Path, inputs: Inputs, threads: int) -> Model:
    if not (folder / "graph.pb").exists():
        return _signature_callable(folder / "saved_model", inputs, threads)
    tf = import_tensorflow()
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString((folder / "graph.pb").read_bytes()), name="")
    session = tensorflow_session(graph, threads)
    session.run("initialize")
    return _only_output(session_callable(session, ["out:0"], [f"{key}:0" for key in inputs]))


def xla(folder: Path, inputs: Inputs, threads: int) -> Model:
    """The same program, exported again with `jit_compile=True` and fixed shapes, which needs its source."""
    return _signature_callable(folder / "xla", inputs, threads)


def onnxruntime(folder: Path, inputs: Inputs, threads: int) -> Model:
    import onnxruntime as ort

    ort.disable_telemetry_events()
    if not (folder / "model.onnx").exists():
        raise FileNotFoundError("it has no ONNX form")
    options = ort.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    session = ort.InferenceSession(folder / "model.onnx", options)
    return lambda *values: session.run(None, dict(zip(inputs, values, strict=True)))[0]


def openvino(folder: Path, inputs: Inputs, threads: int) -> Model:
    """From the SavedModel, or else from the ONNX form."""
    import openvino as ov

    core, options = ov.Core(), {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32"}

    def compiled(path: Path) -> Model:
        model = core.read_model(path)
        keys = [port.any_name.removeprefix("serving_default_").removesuffix(":0") for port in model.inputs]
        model.reshape({index: list(inputs[key].shape) for index, key in enumerate(keys)})
        request = core.compile_model(model, "CPU", options).create_infer_request()
        request.infer([inputs[key] for key in keys])
        order = [list(inputs).index(key) for key in keys]
        return lambda *values: request.infer([values[k] for k in order], share_inputs=True)[0]

    try:
        return compiled(folder / "saved_model")
    except Exception:
        return compiled(folder / "model.onnx")


ENGINES = {engine.__name__: engine for engine in (eddyflow, tensorflow, xla, onnxruntime, openvino)}


def _signature_callable(path: Path, inputs: Inputs, threads: int) -> Model:
    tf = import_tensorflow()
    session = tensorflow_session(tf.Graph(), threads)
    with session.graph.as_default():
        spec = tf.compat.v1.saved_model.load(session, ["serve"], str(path)).signature_def["serving_default"]
    feeds = [spec.inputs[key].name for key in inputs]
    return _only_output(session_callable(session, [spec.outputs["out"].name], feeds))


def _only_output(call: Callable[..., list[Any]]) -> Model:
    return lambda *values: call(*values)[0]


def read_inputs(folder: Path) -> Inputs:
    return dict(np.load(folder / "inputs.npz"))


def checked_call(engine: str, folder: Path, threads: int) -> Callable[[], np.ndarray]:
    """A call on the workload's inputs, once it has given each of TensorFlow's answers."""
    inputs = read_inputs(folder)
    model, values = ENGINES[engine](folder, inputs, threads), list(inputs.values())
    for expected in np.load(folder / "answers.npy"):
        if why := difference(model(*values), expected):
            raise ValueError(f"wrong answer: {why}")
    return lambda: model(*values)


if __name__ == "__main__":
    checked_call(sys.argv[1], Path(sys.argv[2]), threads=0)
