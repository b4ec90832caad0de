"""Packing sparse tensors into strings, variants or handles, so that they can pass through queues and batches."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.formats import schema, tensors
from eddyflow.ir import Tensor
from eddyflow.ops.array.arguments import require_min_rank, require_rank
from eddyflow.ops.registry import Context, op
from eddyflow.ops.sparse.entries import Sparse
from eddyflow.state import Resource

Arrays = Sequence[np.ndarray]
"""The indices, values and shape of one sparse tensor."""


def _batch(indices: Tensor, values: Tensor, shape: Tensor) -> Sparse:
    x = Sparse.of(indices, values, shape)
    ir.check(x.rank >= 2, "a batch of sparse tensors must have rank 2 or more, but has shape {}", x.shape)
    x.check_canonical()
    return x


def _unstack(indices: np.ndarray, values: np.ndarray, shape: np.ndarray) -> list[Arrays]:
    edges = np.searchsorted(indices[:, 0], np.arange(shape[0] + 1))
    return [(indices[start:stop, 1:], values[start:stop], shape[1:]) for start, stop in itertools.pairwise(edges)]


def _stack(items: Sequence[Arrays], outer: tuple[int, ...], dtype: DType) -> tuple[np.ndarray, ...]:
    """One sparse tensor with `outer` as its first axes, and the others long enough for every item."""
    if not items:
        raise errors.InvalidArgumentError("there must be at least one sparse tensor")
    rank = items[0][2].size
    for indices, values, shape in items:
        types = [dtypes.of_numpy(x.dtype) for x in (indices, values, shape)]
        if types != [dtypes.int64, dtype.storage, dtypes.int64]:
            raise errors.InvalidArgumentError(f"expected a sparse tensor of {dtype}, but its parts are {types}")
        if (indices.shape, values.ndim, shape.shape) != ((values.size, rank), 1, (rank,)):
            shapes = [list(x.shape) for x in (indices, values, shape)]
            raise errors.InvalidArgumentError(f"expected a sparse tensor of rank {rank}, but its parts are {shapes}")
    all_indices, all_values, shapes_of = zip(*items, strict=True)
    places = np.indices(outer).reshape(len(outer), math.prod(outer)).T
    leading = np.repeat(places, [len(x) for x in all_values], axis=0)
    dense = np.array([*outer, *np.max(shapes_of, axis=0)], np.int64)
    return np.hstack([leading, np.concatenate(all_indices)]), np.concatenate(all_values), dense


def _encode(items: Sequence[Arrays], kind: DType) -> np.ndarray:
    packed = np.empty((len(items), 3), object)
    for place, x in zip(np.ndindex(packed.shape), itertools.chain.from_iterable(items), strict=True):
        packed[place] = tensors.from_array(x).SerializeToString() if kind is dtypes.string else x.copy()
    return packed


def _decode(part: Any) -> np.ndarray:
    if isinstance(part, np.ndarray):
        return part
    try:
        return tensors.to_array(schema.TensorProto.FromString(part))
    except (DecodeError, TypeError):
        raise errors.InvalidArgumentError("a part of the sparse tensor is not a serialized tensor") from None


@op("SerializeSparse")
def serialize_sparse(sparse_indices: Tensor, sparse_values: Tensor, sparse_shape: Tensor, *, out_type: DType) -> Tensor:
    """The three parts, each as a string or a variant."""
    parts = Sparse.of(sparse_indices, sparse_values, sparse_shape).outputs()
    return ir.host(lambda *arrays: _encode([arrays], out_type)[0], parts, [(out_type, [3])])[0]


@op("SerializeManySparse")
def serialize_many_sparse(
    sparse_indices: Tensor, sparse_values: Tensor, sparse_shape: Tensor, *, out_type: DType
) -> Tensor:
    """The three parts of each slice along the first axis."""
    x = _batch(sparse_indices, sparse_values, sparse_shape)
    return ir.host(lambda *arrays: _encode(_unstack(*arrays), out_type), x.outputs(), [(out_type, [x.shape[0], 3])])[0]


def _deserialize(dtype: DType, packed: np.ndarray) -> tuple[np.ndarray, ...]:
    return _stack([[*map(_decode, parts)] for parts in packed.reshape(-1, 3)], packed.shape[:-1], dtype)


def _unknown_sparse(dtype: DType) -> list[tuple[DType, list[None]]]:
    return [(dtypes.int64, [None, None]), (dtype, [None]), (dtypes.int64, [None])]


@op("DeserializeSparse", "DeserializeManySparse")
def deserialize_sparse(serialized_sparse: Tensor, *, dtype: DType) -> tuple[Tensor, ...]:
    """One sparse tensor of all the packed ones, whose arrangement gives its first axes."""
    require_min_rank(serialized_sparse, 1, "serialized_sparse")
    ir.same_dim(
        serialized_sparse.shape[-1], 3, "the last axis must have 3 parts, but the shape is {}", serialized_sparse.shape
    )
    return tuple(ir.host(partial(_deserialize, dtype), [serialized_sparse], _unknown_sparse(dtype)))


class SparseMap(Resource):
    """Sparse tensors that wait under numeric handles until they are taken."""

    def __init__(self) -> None:
        self.items: dict[int, Arrays] = {}
        self.issued = 0
        self.lock = threading.Lock()

    def copy(self) -> SparseMap:
        twin = SparseMap()
        twin.items, twin.issued = dict(self.items), self.issued
        return twin

    def add(self, item: Arrays) -> int:
        with self.lock:
            self.items[self.issued] = item
            self.issued += 1
            return self.issued - 1

    def take(self, handles: list[int]) -> list[Arrays]:
        with self.lock:
            if len(self.items.keys() & handles) != len(handles):
                raise errors.InvalidArgumentError(f"some of the handles {handles} are unknown, or taken already")
            return [self.items.pop(handle) for handle in handles]


def _map(context: Context, container: str, shared_name: str) -> SparseMap:
    ir.require_eager("sparse tensors wait in a map")
    return context.store.resource(("sparse map", container, shared_name or context.node.name), SparseMap)


@op("AddSparseToTensorsMap")
def add_sparse_to_tensors_map(
    sparse_indices: Tensor,
    sparse_values: Tensor,
    sparse_shape: Tensor,
    *,
    container: str,
    shared_name: str,
    context: Context,
) -> Tensor:
    """The handle under which a sparse tensor now waits."""
    held, x = _map(context, container, shared_name), Sparse.of(sparse_indices, sparse_values, sparse_shape)
    return ir.constant(held.add([part.numpy().copy() for part in x.outputs()]), dtypes.int64)


@op("AddManySparseToTensorsMap")
def add_many_sparse_to_tensors_map(
    sparse_indices: Tensor,
    sparse_values: Tensor,
    sparse_shape: Tensor,
    *,
    container: str,
    shared_name: str,
    context: Context,
) -> Tensor:
    """A handle for each slice along the first axis."""
    held, x = _map(context, container, shared_name), _batch(sparse_indices, sparse_values, sparse_shape)
    return ir.constant([*map(held.add, _unstack(*(part.numpy().copy() for part in x.outputs())))], dtypes.int64)


@op("TakeManySparseFromTensorsMap")
def take_many_sparse_from_tensors_map(
    sparse_handles: Tensor, *, dtype: DType, container: str, shared_name: str, context: Context
) -> tuple[Tensor, ...]:
    """The sparse tensors of some handles as one batch. They leave the map."""
    require_rank(sparse_handles, 1, "sparse_handles")
    items = _map(context, container, shared_name).take(sparse_handles.ints())
    return tuple(map(ir.constant, _stack(items, (len(items),), dtype)))
