"""The ops with which a graph saves and restores its own variables. They run in the interpreter."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from eddyflow import errors, ir
from eddyflow.dtypes import DType
from eddyflow.formats import files
from eddyflow.formats.checkpoint import Checkpoint, files_of, read_checkpoint
from eddyflow.formats.checkpoint_writer import write_checkpoint, write_v1_checkpoint
from eddyflow.ir import Tensor
from eddyflow.ops.effects.files import path_of
from eddyflow.ops.registry import Context, op

_EAGER = "checkpoints are read and written by the interpreter"
_SHARD_PATTERN = re.compile(r"-\?{5}-of-\d{5}$")


def _permitted(name: np.ndarray, context: Context, write: bool = False) -> Path:
    """A checkpoint's prefix, if the graph may use the folder around it and each file that it has."""
    given = Path(_SHARD_PATTERN.sub("", path_of(name)))
    context.store.permit(given, write)
    prefix = context.store.permit(given.parent, write) / given.name
    for path in files_of(prefix):
        context.store.permit(path, write)
    return prefix


def _open(name: np.ndarray, context: Context) -> Checkpoint:
    prefix = _permitted(name, context)
    if not files_of(prefix):
        raise errors.NotFoundError(f"there is no checkpoint at '{prefix}'")
    checkpoint = read_checkpoint(prefix)
    for path in files_of(checkpoint.prefix):  # another prefix, if the graph named a folder or one of the files
        context.store.permit(path)
    return checkpoint


def _keys(names: Tensor, specs: Tensor | None, count: int) -> list[tuple[str, str]]:
    """The name and the slice of each of `count` tensors."""
    columns = [[b""] * count if each is None else each.numpy().ravel().tolist() for each in (names, specs)]
    sizes = [len(column) for column in columns]
    ir.check(sizes == [count, count], "expected a name and a slice for {} tensors, but got {} and {}", count, *sizes)
    return [(name.decode(errors="surrogateescape"), spec.decode()) for name, spec in zip(*columns, strict=True)]


def _contents(
    names: Tensor, specs: Tensor | None, data: list[Tensor], types: list[DType]
) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, DType]]:
    keys = _keys(names, specs, len(data))
    ir.check(len(set(keys)) == len(keys), "a tensor would be saved twice")
    arrays = {key: tensor.numpy() for key, tensor in zip(keys, data, strict=True)}
    return arrays, {name: dtype for (name, _), dtype in zip(keys, types, strict=True)}


@op("SaveV2")
def save_v2(
    prefix: Tensor,
    tensor_names: Tensor,
    shape_and_slices: Tensor,
    tensors: list[Tensor],
    *,
    dtypes: list[DType],
    context: Context,
) -> None:
    """Write tensors, or slices of larger ones, as a V2 checkpoint."""
    ir.require_eager(_EAGER)
    path = _permitted(prefix.numpy(), context, write=True)
    write_checkpoint(path, *_contents(tensor_names, shape_and_slices, tensors, dtypes))


@op("SaveSlices")
def save_slices(
    filename: Tensor, tensor_names: Tensor, shapes_and_slices: Tensor | None, data: list[Tensor], *, context: Context
) -> None:
    """Write tensors, or slices of larger ones, as a V1 checkpoint."""
    ir.require_eager(_EAGER)
    path = _permitted(filename.numpy(), context, write=True)
    write_v1_checkpoint(path, *_contents(tensor_names, shapes_and_slices, data, context.node.attrs["T"]))


@op("Save")
def save(filename: Tensor, tensor_names: Tensor, data: list[Tensor], *, context: Context) -> None:
    """Write whole tensors as a V1 checkpoint."""
    save_slices(filename, tensor_names, None, data, context=context)


@op("RestoreV2")
def restore_v2(
    prefix: Tensor, tensor_names: Tensor, shape_and_slices: Tensor | None, *, dtypes: list[DType], context: Context
) -> list[Tensor]:
    """Tensors, or slices of them, from a checkpoint of either version."""
    ir.require_eager(_EAGER)
    checkpoint, restored = _open(prefix.numpy(), context), []
    for (name, spec), dtype in zip(_keys(tensor_names, shape_and_slices, len(dtypes)), dtypes, strict=True):
        array, saved = checkpoint.slice(name, spec), checkpoint.entries[name].dtype
        ir.check(saved is dtype, "expected {} to be {}, but the checkpoint has it as {}", name, dtype, saved)
        restored.append(ir.constant(array, dtype))
    return restored


@op("Restore", "RestoreSlice", ignores="preferred_shard")
def restore(
    file_pattern: Tensor, tensor_name: Tensor, shape_and_slice: Tensor | None = None, *, dt: DType, context: Context
) -> Tensor:
    """One tensor, or a slice of it, from a checkpoint."""
    return restore_v2(file_pattern, tensor_name, shape_and_slice, dtypes=[dt], context=context)[0]


@op("MergeV2Checkpoints")
def merge_checkpoints(
    checkpoint_prefixes: Tensor,
    destination_prefix: Tensor,
    *,
    delete_old_dirs: bool,
    allow_missing_files: bool,
    context: Context,
) -> None:
    """Make one checkpoint of several. They are removed only once it is whole."""
    ir.require_eager(_EAGER)
    destination = _permitted(destination_prefix.numpy(), context, write=True)
    sources = {_permitted(name, context, write=True): name for name in checkpoint_prefixes.numpy().reshape(-1, 1)}
    shards = [_open(name, context) for prefix, name in sources.items() if files_of(prefix) or not allow_missing_files]
    ir.check(bool(shards), "none of the checkpoints to merge exists")
    parts = [((name, spec), shard) for shard in shards for name in shard for spec in shard.specs(name)]
    arrays = {key: shard.slice(*key) for key, shard in parts}
    ir.check(len(arrays) == len(parts), "two of the checkpoints to merge hold the same tensor")
    write_checkpoint(destination, arrays, {name: shard.entries[name].dtype for (name, _), shard in parts})
    for prefix in sources.keys() - {destination}:
        with files.reporting("remove", prefix):
            for path in files_of(prefix):
                path.unlink()
        if delete_old_dirs and prefix.parent not in context.store.allowed:
            with suppress(OSError):  # it holds something else
                prefix.parent.rmdir()
