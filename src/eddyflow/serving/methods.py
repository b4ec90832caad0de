"""Classify and Regress: signatures that take serialized Examples, and whose outputs have fixed names."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.formats.tensors import string_array
from eddyflow.serving.dispatch import Dispatcher
from eddyflow.serving.version import Arrays, Endpoint


async def classify(
    dispatcher: Dispatcher, endpoint: Endpoint, examples: Sequence[bytes], context: bytes, timeout: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Labels and scores, a row for each example. Where the model gives only one of them, the other is blank."""
    outputs = await _run(dispatcher, endpoint, examples, context, ("classes", "scores"), timeout)
    shape = next(iter(outputs.values())).shape
    labels, scores = outputs.get("classes", np.full(shape, b"", object)), outputs.get("scores", np.zeros(shape, "f4"))
    if len(shape) != 2 or shape[0] != len(examples) or labels.shape != scores.shape:
        found = {key: list(array.shape) for key, array in outputs.items()}
        raise errors.InvalidArgumentError(f"Expected Tensor shape: [{len(examples)} num_classes] but got {found}")
    if labels.dtype != object or scores.dtype != np.float32:
        raise errors.InvalidArgumentError("a classification must give string classes and float32 scores")
    return labels, scores


async def regress(
    dispatcher: Dispatcher, endpoint: Endpoint, examples: Sequence[bytes], context: bytes, timeout: float | None = None
) -> np.ndarray:
    """A value for each example."""
    values = (await _run(dispatcher, endpoint, examples, context, ("outputs",), timeout))["outputs"]
    if values.shape not in ((len(examples),), (len(examples), 1)) or values.dtype != np.float32:
        raise errors.InvalidArgumentError(
            "Expected output Tensor to be float32 of shape [batch_size] or [batch_size, 1] "
            f"but got {dtypes.of_numpy(values.dtype)} {list(values.shape)}"
        )
    return values.reshape(-1)


async def _run(
    dispatcher: Dispatcher,
    endpoint: Endpoint,
    examples: Sequence[bytes],
    context: bytes,
    names: tuple[str, ...],
    timeout: float | None,
) -> Arrays:
    signature = endpoint.signature
    wanted = [name for name in names if name in signature.outputs and signature.outputs[name].kind == "dense"]
    if not wanted or "inputs" not in signature.inputs or endpoint.dtype("inputs") is not dtypes.string:
        raise errors.InvalidArgumentError(
            f"Expected a signature from the string 'inputs' to {' or '.join(map(repr, names))}, but got {signature}"
        )
    if not examples:
        raise errors.InvalidArgumentError("Input is empty.")
    size = sum(map(len, examples)) + len(context) * len(examples)
    dispatcher.check_size(size, "the examples, each with the context,")
    # Protobuf merges messages that follow one another, and the later feature of one name wins.
    inputs = {"inputs": string_array([context + example for example in examples])}
    return await dispatcher.run(endpoint, inputs, endpoint.select(wanted), size, timeout)
