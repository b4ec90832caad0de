"""Writing V2 checkpoints, so that a whole one, old or new, is on the disk at every moment."""

from __future__ import annotations

import os
import re
import shutil
import struct
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import files, schema, slices, table, tensors, varints
from eddyflow.formats.files import PathLike

STATE_FILE = "checkpoint"


def shard_path(prefix: Path, shard: int, count: int) -> Path:
    """The data file of one of `count` shards."""
    return Path(f"{prefix}.data-{shard:05d}-of-{count:05d}")


def write_checkpoint(prefix: PathLike, arrays: Mapping[Any, Any], types: Mapping[str, DType] | None = None) -> None:
    """Save arrays by name, as `prefix.index` and `prefix.data-00000-of-00001`.

    A key may also be a name and a slice spec, as `checkpoint_keys` gives them. `types` gives the type of any
    tensor whose array cannot show it: a quantized one.
    """
    path = Path(prefix)
    if not path.name or os.fspath(prefix).endswith(("/", os.sep)):
        raise errors.InvalidArgumentError(f"expected a prefix such as 'run/model.ckpt', but got the folder '{prefix}'")
    data, index, interim = (path.with_name(f".{path.name}.{part}.tmp") for part in ("data", "index", "interim"))

    def clear() -> None:
        for temporary in (data, index, interim):
            temporary.unlink(missing_ok=True)

    with files.reporting("write the checkpoint", prefix):
        path.parent.mkdir(parents=True, exist_ok=True)
        with files.locked(path.parent):
            clear()  # what a killed process left
            try:
                with files.durable(data) as file:
                    records = _write_tensors(file, arrays, types or {})
                for temporary, shards in ((index, 1), (interim, 2)):
                    header = schema.BundleHeaderProto(num_shards=shards, version={"producer": 1})
                    with files.durable(temporary) as file:
                        file.write(table.build_table({b"": header.SerializeToString(), **records}))
                _install(path, data, index, interim)
            finally:
                clear()


def _install(prefix: Path, data: Path, index: Path, interim: Path) -> None:
    """Put two files in place with single renames.

    The old index may need the very name that the new data must take. So the new checkpoint first goes in under
    the names of a two-shard one, which frees that name.
    """
    final_index = Path(f"{prefix}.index")
    if _needs_single_shard(final_index):
        first, second = shard_path(prefix, 0, 2), shard_path(prefix, 1, 2)
        first.unlink(missing_ok=True)
        try:
            os.link(data, first)
        except OSError:  # a file system without hard links
            with open(data, "rb") as source, files.durable(first) as copy:
                shutil.copyfileobj(source, copy)
        second.touch()
        files.sync_folder(prefix.parent)
        files.replace(interim, final_index)
    files.replace(data, shard_path(prefix, 0, 1))
    files.replace(index, final_index)
    stale = re.compile(re.escape(prefix.name) + r"\.data-\d{5}-of-(?!00001)\d{5}")
    for path in prefix.parent.iterdir():
        if stale.fullmatch(path.name):
            with suppress(OSError):
                path.unlink()


def _needs_single_shard(index: Path) -> bool:
    from google.protobuf.message import DecodeError

    try:
        _, header = next(table.read_table(index.read_bytes()))
        return schema.BundleHeaderProto.FromString(header).num_shards == 1
    except (FileNotFoundError, StopIteration, DecodeError, errors.DataLossError):
        return False  # there is nothing to keep


def _write_tensors(file: BinaryIO, arrays: Mapping[Any, Any], types: Mapping[str, DType]) -> dict[bytes, bytes]:
    """Write the data file, and return the rows of its index."""
    records: dict[bytes, Any] = {}
    for key, value in arrays.items():
        name, spec = (key, "") if isinstance(key, str) else key
        if not name or name.startswith("\0"):
            raise errors.InvalidArgumentError(f"a tensor in a checkpoint cannot have the name {name!r}")
        array = np.asarray(value, object if isinstance(value, bytes) else None)
        dtype = types.get(name) or dtypes.of_numpy(array.dtype)
        row = tensors.to_bytes(name)
        if spec:
            shape, box = slices.parse_spec(spec)
            whole = records.setdefault(
                row, schema.BundleEntryProto(dtype=dtype.number, shape=tensors.from_shape(shape))
            )
            fits = array.shape == tuple(map(len, box)) and whole.dtype == dtype.number
            if not fits or tensors.to_shape(whole.shape) != shape or whole.size:
                raise errors.InvalidArgumentError(f"{dtype} of shape {list(array.shape)} is not {spec!r} of {name!r}")
            row = slices.part_key(name, slices.read_extents(whole.slices.add(extent=_extents(box, shape))))
        if row in records:
            raise errors.InvalidArgumentError(f"{name!r} would be saved twice")
        records[row] = _write_tensor(file, array, dtype)
    return {row: record.SerializeToString() for row, record in records.items()}


def _write_tensor(file: BinaryIO, array: np.ndarray, dtype: DType) -> Any:
    offset = file.tell()
    if dtype is dtypes.string:
        strings = [tensors.to_bytes(element) for element in array.reshape(-1)]
        lengths = [len(string) for string in strings]
        # The checksums count each length as four bytes, though it is stored as a varint.
        counted = struct.pack(f"<{len(lengths)}I", *lengths)
        rest = struct.pack("<I", table.checksum(counted)) + b"".join(strings)
        file.write(varints.encode(*lengths) + rest)
        crc = table.checksum(counted, rest)
    elif dtype.is_object:
        raise errors.UnimplementedError(f"a {dtype} tensor cannot be saved in a checkpoint")
    else:
        raw = np.ascontiguousarray(array, dtype.numpy).reshape(-1).view(np.uint8)
        file.write(raw.data)
        crc = table.checksum(raw)
    shape = tensors.from_shape(array.shape)
    return schema.BundleEntryProto(
        dtype=dtype.number, shape=shape, offset=offset, size=file.tell() - offset, crc32c=crc
    )


def record_latest(prefix: PathLike) -> None:
    """Name a checkpoint as the latest in its folder's `checkpoint` file, keeping the list of earlier ones."""
    from google.protobuf import text_format

    from eddyflow.formats.graph_file import parse_text

    name, path = Path(prefix).name, Path(prefix).with_name(STATE_FILE)
    with files.reporting("write", path), files.locked(path.parent):
        old = schema.CheckpointState()
        if path.is_file():
            parse_text(path.read_bytes(), old, path)
        earlier = [each for each in old.all_model_checkpoint_paths if each != name]
        state = schema.CheckpointState(model_checkpoint_path=name, all_model_checkpoint_paths=[*earlier, name])
        files.write_atomically(path, text_format.MessageToString(state).encode())


def write_v1_checkpoint(path: PathLike, arrays: Mapping[tuple[str, str], Any], types: Mapping[str, DType]) -> None:
    """Save arrays, by name and slice spec, as the one table of the first checkpoint format."""
    header = schema.SavedTensorSlices(meta={"versions": {"producer": 1}})
    listed: dict[str, Any] = {}
    rows = {}
    for (name, spec), array in arrays.items():
        shape, box = slices.parse_spec(spec) if spec else (array.shape, tuple(map(range, array.shape)))
        if array.shape != tuple(map(len, box)):
            raise errors.InvalidArgumentError(f"shape {list(array.shape)} is not that of {spec!r} of {name!r}")
        if name not in listed:
            listed[name] = header.meta.tensor.add(name=name, shape=tensors.from_shape(shape), type=types[name].number)
        part = listed[name].slice.add(extent=_extents(box, shape))
        saved = schema.SavedTensorSlices(data={"name": name, "slice": part, "data": tensors.listed(array, types[name])})
        rows[slices.part_key(name, slices.read_extents(part))] = saved.SerializeToString()
    files.write_atomically(path, table.build_table({b"": header.SerializeToString(), **rows}))


def _extents(box: slices.Box, shape: tuple[int, ...]) -> list[dict[str, int]]:
    """TensorFlow looks for a part by its extents, in which a whole dimension has no length."""
    spans = zip(box, shape, strict=True)
    return [{} if len(span) == size else {"start": span.start, "length": len(span)} for span, size in spans]
