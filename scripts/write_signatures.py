"""Write graph/signatures.txt from TensorFlow's op registry. Needs TensorFlow."""

from __future__ import annotations

import inspect
import json
from pathlib import Path
from typing import Any

import numpy as np

from eddyflow.formats import schema
from eddyflow.graph import Argument, Attribute, OpSignature
from eddyflow.graph.protos import read_signature
from eddyflow.graph.signature import TYPE_SETS

TARGET = Path(__file__).parents[1] / "src/eddyflow/graph/signatures.txt"
HEADER = "# The signature of each of TensorFlow's ops. Written by scripts/write_signatures.py; see signature.py.\n"
# Ops whose names start with an underscore are TensorFlow's own business, but its optimizers leave these in files.
INTERNAL = """
    _Arg _ArrayToList _FusedBatchNormEx _FusedConv2D _FusedDepthwiseConv2dNative _FusedMatMul _HostCast _If
    _ListToArray _ParallelConcatStart _ParallelConcatUpdate _ReadVariablesOp _Retval _SwitchN _While
"""


def value_text(value: Any, kind: str) -> str:
    if kind.startswith("list("):
        return f"[{', '.join(value_text(element, kind[5:-1]) for element in value)}]"
    if value is None:
        return "?"
    match kind:
        case "shape":
            return value_text(value, "list(int)")
        case "tensor":
            return f"{value.dtype} {value.tolist()}"
        case "float":
            return str(np.float32(value))
        case "string" | "bool":
            return json.dumps(value)
    return str(value)


def argument_text(argument: Argument) -> str:
    ref = "ref " if argument.is_ref else ""
    count = f"{argument.number_attr} * " if argument.number_attr else ""
    return f"{argument.name}: {ref}{count}{argument.dtype or argument.type_attr or argument.type_list_attr}"


def attribute_text(attribute: Attribute) -> str:
    text = f"{attribute.name}: {attribute.kind}"
    if attribute.allowed:
        element = attribute.kind.removeprefix("list(").removesuffix(")")
        choices = list(dict.fromkeys(value_text(value, element) for value in attribute.allowed))
        for name, members in TYPE_SETS.items():
            if set(members) <= set(choices):
                choices = [name, *(choice for choice in choices if choice not in members)]
        text += f" {{{', '.join(choices)}}}"
    if attribute.minimum is not None:
        text += f" >= {attribute.minimum}"
    return f"{text} = {value_text(attribute.default, attribute.kind)}" if attribute.has_default else text


def signature_text(signature: OpSignature) -> str:
    inputs, outputs = (", ".join(map(argument_text, side)) for side in (signature.inputs, signature.outputs))
    head = f"{signature.name}({inputs})" + (f" -> ({outputs})" if outputs else "")
    return "; ".join([head, *map(attribute_text, signature.attrs.values()), *["stateful"] * signature.stateful])


def registry() -> list[OpSignature]:
    """The signatures of the ops that a file can hold."""
    from tensorflow.python.client import pywrap_tf_session
    from tensorflow.python.framework import test_ops

    buffer = pywrap_tf_session.TF_GetAllOpList()
    ops = schema.OpList.FromString(pywrap_tf_session.TF_GetBuffer(buffer)).op
    public = [op for op in ops if not op.name.startswith("_") or op.name in INTERNAL.split()]
    for_tests = {name for name, value in vars(test_ops).items() if inspect.isfunction(value)}
    return [read_signature(op) for op in sorted(public, key=lambda op: op.name) if op.name not in for_tests]


if __name__ == "__main__":
    TARGET.write_text(HEADER + "".join(f"{signature_text(each)}\n" for each in registry()), encoding="utf-8")
