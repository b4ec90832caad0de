"""Comparing a run with TensorFlow's, and finding the node at which they part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.graph import Node, OpSignature, parse_endpoint
from eddyflow.graph.roles import frames_around
from eddyflow.model import BoundSignature, Model
from eddyflow.state import Variable
from eddyflow.tools import census, oracle
from eddyflow.tools.observing import observe
from eddyflow.tools.text import printable, table

_TOLERANCES = {"float64": 1e-9, "complex128": 1e-9, "float32": 1e-4, "complex64": 1e-4, "float16": 1e-2}
_CHECKS_OF_A_NODE = 8


@dataclass
class Verdict:
    """How each output differs, or None where it agrees. `node` is the first node that differs, and `cause` says how."""

    outputs: dict[str, str | None] = field(default_factory=dict)
    node: str | None = None
    cause: str = ""

    @property
    def agrees(self) -> bool:
        """Whether every output is TensorFlow's."""
        return not any(self.outputs.values())

    def __str__(self) -> str:
        head = "Every output agrees with TensorFlow's." if self.agrees else "The outputs differ from TensorFlow's."
        rows = table([(key, why or "agrees") for key, why in self.outputs.items()])
        return "\n".join([head, *rows, *([printable(self.cause)] if self.cause else [])])


def verify(model: Model | BoundSignature, inputs: Mapping[str, Any], tolerance: float | None = None) -> Verdict:
    """Call a signature, or a model's default one, here and in TensorFlow. The model's state does not change.

    Floats agree within `tolerance` of the element plus the tensor's median magnitude; all else must be equal.
    """
    signature = model.signature() if isinstance(model, Model) else model
    fetches, feeds, targets = signature.arguments(inputs)
    labels = [
        key if len(spec.names) == 1 else f"{key} ({name})"
        for key, spec in signature.outputs.items()
        for name in spec.names
        if spec.kind != "op"
    ]
    # Eddyflow goes first, so that a graph which reaches for files is stopped before TensorFlow obliges it.
    ours = _run(signature, signature.session.mode, fetches, feeds, targets)
    theirs = oracle.run(signature.session, fetches, feeds, targets)
    verdict = Verdict({label: difference(a, b, tolerance) for label, a, b in zip(labels, ours, theirs, strict=True)})
    if not verdict.agrees:
        checker = _Checker(signature, tolerance)
        observe(signature, inputs, checker)
        verdict.node, verdict.cause = checker.finding or _compare_whole_runs(signature, checker.order, feeds, tolerance)
    return verdict


def difference(got: np.ndarray, expected: np.ndarray, tolerance: float | None = None) -> str | None:
    """How two arrays differ; None where they agree."""
    if got.shape != expected.shape or got.dtype != expected.dtype:
        return f"{got.dtype} {list(got.shape)}, where TensorFlow has {expected.dtype} {list(expected.shape)}"
    dtype = dtypes.of_numpy(expected.dtype)
    if dtype.is_floating or dtype.is_complex:
        tolerance = _TOLERANCES.get(dtype.name, 5e-2) if tolerance is None else tolerance
        a, b = (each.astype(np.complex128 if dtype.is_complex else np.float64) for each in (got, expected))
        finite = np.abs(b[np.isfinite(b)])
        scale = max(float(np.median(finite)) if finite.size else 0.0, 1e-2)
        with np.errstate(all="ignore"):
            wrong = ~np.isclose(a, b, tolerance, tolerance * scale, equal_nan=True)
    else:
        wrong = np.asarray(got != expected)
    if not wrong.any():
        return None
    at = tuple(np.argwhere(wrong)[0].tolist())
    return f"{wrong.sum():,} of {wrong.size:,} values differ; at {list(at)}: {got[at]!s:.60}, not {expected[at]!s:.60}"


def _run(signature: BoundSignature, mode: str, *arguments: Any) -> list[np.ndarray]:
    with signature.session.copy() as session:
        session.mode = mode
        return session.run(*arguments)


class _Checker:
    """Gives TensorFlow each node with the very inputs that it had here, so it sees into functions and loops."""

    def __init__(self, signature: BoundSignature, tolerance: float | None) -> None:
        self.graph, self.tolerance = signature.session.graph, tolerance
        self.finding: tuple[str, str] | None = None
        self.order: list[str] = []  # the nodes of the graph itself that ran, and gave a tensor
        self.checks: Counter[str] = Counter()

    def __call__(self, node: Node, path: str, inputs: list[Any], apply: Callable[[], list[Any]]) -> list[Any]:
        self.checks[path] += 1
        if self.finding or self.checks[path] > _CHECKS_OF_A_NODE:
            return apply()
        signature = self.graph.signature(node.op)
        assert signature is not None
        alone = not (signature.stateful or census.callees(self.graph, node) or any(x.is_ref for x in signature.inputs))
        arrays = [_array(each.read() if isinstance(each, Variable) else each) for each in inputs] if alone else []
        outputs = apply()
        if path == node.name and node.inputs and outputs and _array(outputs[0]) is not None:
            self.order.append(path)
        if signature.stateful and "seed2" in signature.attrs:
            self.finding = path, f"{path!r} ({node.op}) draws random numbers, which need not be TensorFlow's."
        elif arrays and not any(each is None for each in arrays):
            self._compare(node, path, outputs, oracle.apply(node, arrays, _input_types(signature, node, arrays)) or [])
        return outputs

    def _compare(self, node: Node, path: str, outputs: list[Any], expected: list[np.ndarray]) -> None:
        for index, (output, theirs) in enumerate(zip(outputs, expected, strict=False)):
            if (ours := _array(output)) is not None and (why := difference(ours, theirs, self.tolerance)):
                self.finding = path, f"The first node that differs is {path!r} ({node.op}), in output {index}: {why}"
                return


def _input_types(signature: OpSignature, node: Node, arrays: list[np.ndarray]) -> list[dtypes.DType]:
    """Only the attributes show a quantized type, and only the arrays a type that the file leaves out."""
    try:
        return [dtype for argument in signature.inputs for dtype in argument.dtypes(node.attrs)]
    except errors.InvalidArgumentError:
        return [dtypes.of_numpy(array.dtype) for array in arrays]


def _array(value: Any) -> Any:
    plain = isinstance(value, ir.Tensor) and value.dtype not in (dtypes.resource, dtypes.variant)
    return np.asarray(value.numpy()) if plain else None


def _compare_whole_runs(
    signature: BoundSignature, order: list[str], feeds: Mapping[str, Any], tolerance: float | None
) -> tuple[str | None, str]:
    """No node differs by itself. So the whole run is made again, with every tensor outside loops fetched."""
    graph = signature.session.graph
    inside = frames_around(graph.nodes)
    fetches = [f"{name}:0" for name in dict.fromkeys(order) if name not in inside]
    try:
        ours = _run(signature, signature.session.mode, fetches, feeds)
        theirs = oracle.run(signature.session, fetches, feeds, [])
    except errors.Error:
        ours = theirs = []
    for fetch, a, b in zip(fetches, ours, theirs, strict=False):
        if why := difference(a, b, tolerance):
            node = graph.nodes[parse_endpoint(fetch)[0]]
            cause = f"The first node that differs is {node.name!r} ({node.op}): {why}. "
            return (
                node.name,
                cause + "Interpreted on equal inputs, each node agrees: rounding adds up, or native code is at fault.",
            )
    return None, "No single node differs: rounding adds up, or native code is at fault. Try --mode interpret."
