"""Values as the command line spells, prints and saves them."""

from __future__ import annotations

import ast
import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, examples
from eddyflow.formats import files, tensors
from eddyflow.formats.files import PathLike
from eddyflow.model import BoundSignature, RaggedValue, SparseValue, TensorSpec
from eddyflow.model.specs import format_shape
from eddyflow.tools.features import parsed_features
from eddyflow.tools.text import printable

_FILL = re.compile(r"(zeros|ones|random):(\d+(?:x\d+)*)?")


def parse(signature: BoundSignature, name: str, text: str) -> Any:
    """The value that `--input name=text` means."""
    spec = signature.inputs[name]
    if spec.dtype is dtypes.string and re.match(r"\[?\s*\{", text) and (features := parsed_features(signature)):
        rows = _literal(name, text, spec)
        types = {key: feature.dtype for key, feature in features.items()}
        rows = rows if isinstance(rows, list) else [rows]
        if not all(isinstance(row, dict) for row in rows):
            raise errors.InvalidArgumentError(f"the input {name!r} takes an object of features, or a list of them")
        records = examples.from_rows(rows, types)
        return records.reshape(()) if spec.shape == () and records.size == 1 else records
    if text.lower().endswith(".npy") and not text.startswith("@"):
        return _read_array(text)
    if found := _FILL.fullmatch(text):
        return fill(found[1], tuple(map(int, found[2].split("x"))) if found[2] else (), spec.dtype or dtypes.float32)
    if spec.dtype is dtypes.string and text[:1] not in ("[", "(", '"', "'"):
        with files.reporting("read", text[1:]):
            value = Path(text[1:]).read_bytes() if text.startswith("@") else tensors.to_bytes(text)
        return np.array(value, object).reshape([1] * len(spec.shape or ()))
    return _literal(name, text, spec)


def _literal(name: str, text: str, spec: TensorSpec) -> Any:
    for read in (json.loads, ast.literal_eval):
        try:
            return read(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    raise errors.InvalidArgumentError(
        f"cannot read {text!r:.80} as the input {name!r} ({spec}): expected FILE.npy, a literal such as '[[1, 2]]', "
        "or zeros:SHAPE, ones:SHAPE or random:SHAPE with a shape such as 1x28x28"
    )


def spell_fill(kind: str, shape: tuple[int, ...]) -> str:
    """The text that `parse` reads as a filled array."""
    return f"{kind}:{'x'.join(map(str, shape))}"


def fill(kind: str, shape: tuple[int, ...], dtype: dtypes.DType) -> np.ndarray:
    """Zeros, ones, or the same random values every time: floats in [0, 1), otherwise 0 or 1. Strings are empty."""
    array = tensors.allocate(shape, dtype)
    if kind == "random" and not dtype.is_object:
        numbers = np.random.default_rng(0).random(shape)
        array[...] = numbers if dtype.is_floating or dtype.is_complex else numbers < 0.5
    else:
        array[...] = b"" if dtype.is_object else int(kind == "ones")
    return array


def _read_array(path: str) -> np.ndarray:
    with files.reporting("read", path), open(path, "rb") as file:
        try:
            return np.lib.format.read_array(file, allow_pickle=False)
        except (ValueError, EOFError, MemoryError) as error:
            raise errors.DataLossError(f"cannot read '{path}' as a NumPy array: {error}") from None


def flatten(outputs: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Outputs as plain arrays. The parts of a sparse or ragged one get keys such as "y/values"."""
    flat: dict[str, np.ndarray] = {}
    for key, value in outputs.items():
        if isinstance(value, RaggedValue):
            flat[f"{key}/flat_values"] = value.flat_values
            flat.update((f"{key}/row_splits_{k}", splits) for k, splits in enumerate(value.nested_row_splits))
        elif isinstance(value, tuple):
            parts = value._fields if isinstance(value, SparseValue) else range(len(value))
            flat.update((f"{key}/{part}", array) for part, array in zip(parts, value, strict=True))
        elif value is not None:
            flat[key] = value
    return flat


def describe(key: str, array: np.ndarray, with_values: bool = True) -> str:
    """A line with the key, type and shape, and then the values; a large array is shortened."""
    head = f"{printable(key)}: {dtypes.of_numpy(array.dtype)} {format_shape(array.shape)}"
    return f"{head}\n{np.array2string(array, separator=', ', max_line_width=120)}" if with_values else head


def save(path: PathLike, arrays: Mapping[str, np.ndarray]) -> None:
    """Write an .npz file that NumPy reads without unpickling."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, _storable(key, array), allow_pickle=False)
    files.write_atomically(path, buffer.getvalue())


def _storable(key: str, array: np.ndarray) -> np.ndarray:
    dtype = dtypes.of_numpy(array.dtype)
    if dtype is dtypes.string:
        if any(item.endswith(b"\0") for item in array.flat):
            raise errors.InvalidArgumentError(f"{key!r} has strings that end in a zero byte, which .npz would drop")
        return array.astype(bytes)
    if array.dtype.isbuiltin != 1:  # .npy has no name for bfloat16 and its kin, and widening them is exact
        return array.astype(np.float32 if dtype.is_floating else np.int8)
    return array
