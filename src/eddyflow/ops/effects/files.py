"""Reading and writing whole files, where the session permits it."""

from __future__ import annotations

import os

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.formats import files
from eddyflow.ir import Tensor
from eddyflow.ops.registry import Context, op


def path_of(name: np.ndarray) -> str:
    """The path that a tensor of one string holds."""
    if name.size != 1 or b"\0" in name.item():
        raise errors.InvalidArgumentError(f"expected one path, but got {name.tolist()!r}")
    return os.fsdecode(name.item())


@op("ReadFile")
def read_file(filename: Tensor, *, context: Context) -> Tensor:
    """The bytes of a file."""
    store = context.store

    def read(name: np.ndarray) -> bytes:
        return store.read_file(path_of(name))

    return ir.host(read, [filename], [(dtypes.string, ())], stateful=True)[0]


@op("WriteFile")
def write_file(filename: Tensor, contents: Tensor, *, context: Context) -> None:
    """Replace a file, making its folder."""
    ir.check(contents.rank == 0, "the contents must be one string, but have shape {}", contents.shape)
    store = context.store

    def write(name: np.ndarray, data: np.ndarray) -> None:
        files.write_atomically(store.permit(path_of(name), write=True), data.item())

    ir.host(write, [filename, contents], [], stateful=True)


@op("ShardedFilename")
def sharded_filename(basename: Tensor, shard: Tensor, num_shards: Tensor) -> Tensor:
    """The name of one shard of a file."""
    return _formatted(b"%s-%05d-of-%05d", basename, shard, num_shards)


@op("ShardedFilespec")
def sharded_filespec(basename: Tensor, num_shards: Tensor) -> Tensor:
    """The pattern that matches every shard of a file."""
    return _formatted(b"%s-?????-of-%05d", basename, num_shards)


def _formatted(template: bytes, *parts: Tensor) -> Tensor:
    ir.check(all(part.rank == 0 for part in parts), "the parts of a file's name must be scalars")
    return ir.host(lambda *values: template % tuple(each.item() for each in values), parts, [(dtypes.string, ())])[0]
