"""Ops that parse tf.Example and tf.SequenceExample. The older versions take their keys in other ways."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.formats.tensors import to_bytes
from eddyflow.graph import PartialShape
from eddyflow.ir import Tensor
from eddyflow.ops.parsing import wire
from eddyflow.ops.parsing.layouts import FeatureLists, Features, Output
from eddyflow.ops.ragged.rows import require_rank
from eddyflow.ops.registry import op

Groups = tuple[list[Tensor], ...]


def _keys(given: Sequence[str] | Sequence[Tensor] = ()) -> Tensor:
    """A vector of keys, from an attribute or from scalar inputs."""
    scalars = [ir.constant(to_bytes(key)) if isinstance(key, str) else key for key in given]
    return ir.stack(scalars) if scalars else ir.zeros([0], dtypes.string)


def _listed(arrays: Iterable[np.ndarray]) -> list[bytes]:
    return [key for array in arrays for key in array.ravel().tolist()]


def _parse(
    read: Callable[..., list[np.ndarray]],
    serialized: Tensor,
    names: Tensor,
    rest: list[Tensor],
    groups: list[list[Output]],
) -> Groups:
    ir.check(serialized.rank <= 1, "the records must be a scalar or a vector, but have shape {}", serialized.shape)
    named = ir.dims.some([ir.dims.equal(names.size, 0), ir.dims.equal(names.size, serialized.size)])
    ir.check(named, "there are {} names for {} records", names.size, serialized.size)
    outputs = list(chain.from_iterable(groups))

    def compute(records: np.ndarray, *arrays: np.ndarray) -> np.ndarray | list[np.ndarray]:
        results = read(records.ravel().tolist(), records.ndim == 1, *arrays)
        return results[0] if len(outputs) == 1 else results

    tensors = iter(ir.host(compute, [serialized, *rest], outputs))
    return tuple(list(islice(tensors, len(group))) for group in groups)


@op("ParseExampleV2")
def parse_example_v2(
    serialized: Tensor,
    names: Tensor,
    sparse_keys: Tensor,
    dense_keys: Tensor,
    ragged_keys: Tensor,
    dense_defaults: list[Tensor],
    *,
    sparse_types: list[DType],
    dense_shapes: list[PartialShape],
    ragged_value_types: Sequence[DType] = (),
    ragged_split_types: Sequence[DType] = (),
) -> Groups:
    """The sparse, dense and ragged features of one serialized Example or a vector of them."""
    dense_types = [default.dtype for default in dense_defaults]
    features = Features(sparse_types, dense_types, dense_shapes, ragged_value_types, ragged_split_types)
    features.check_keys(sparse_keys, dense_keys, ragged_keys)
    features.check_defaults(dense_defaults)

    def read(records: list[bytes], batched: bool, *arrays: np.ndarray) -> list[np.ndarray]:
        [entries] = wire.read_batch(records, "Example")
        return features.read(entries, _listed(arrays[:3]), arrays[3:], batched)

    rest = [sparse_keys, dense_keys, ragged_keys, *dense_defaults]
    return _parse(read, serialized, names, rest, features.outputs(serialized.shape))


@op("ParseExample")
def parse_example(
    serialized: Tensor,
    names: Tensor,
    sparse_keys: list[Tensor],
    dense_keys: list[Tensor],
    dense_defaults: list[Tensor],
    *,
    sparse_types: list[DType],
    dense_shapes: list[PartialShape],
) -> Groups:
    """The sparse and dense features of a vector of serialized Examples."""
    require_rank(1, serialized=serialized)
    keys = _keys(sparse_keys), _keys(dense_keys), _keys()
    return parse_example_v2(
        serialized, names, *keys, dense_defaults, sparse_types=sparse_types, dense_shapes=dense_shapes
    )


@op("ParseSingleExample")
def parse_single_example(
    serialized: Tensor,
    dense_defaults: list[Tensor],
    *,
    sparse_keys: list[str],
    dense_keys: list[str],
    sparse_types: list[DType],
    dense_shapes: list[PartialShape],
) -> Groups:
    """The sparse and dense features of one serialized Example."""
    require_rank(0, serialized=serialized)
    keys = _keys(sparse_keys), _keys(dense_keys), _keys()
    return parse_example_v2(
        serialized, _keys(), *keys, dense_defaults, sparse_types=sparse_types, dense_shapes=dense_shapes
    )


def _parse_sequences(
    serialized: Tensor,
    names: Tensor,
    keys: list[Tensor],
    optional: Tensor,
    defaults: list[Tensor],
    context: Features,
    lists: FeatureLists,
) -> Groups:
    """`optional` tells which dense feature lists may be missing: by a flag for each, or by their keys."""
    context.check_keys(*keys[:3])
    lists.check_keys(*keys[3:])
    context.check_defaults(defaults)

    def read(records: list[bytes], batched: bool, optional: np.ndarray, *arrays: np.ndarray) -> list[np.ndarray]:
        flags = optional.ravel().tolist()
        if optional.dtype == object:
            flags = [key in flags for key in arrays[4].tolist()]
        entries, steps = wire.read_batch(records, "SequenceExample")
        return [
            *context.read(entries, _listed(arrays[:3]), arrays[6:], batched),
            *lists.read(steps, _listed(arrays[3:6]), flags, batched),
        ]

    groups = [*context.outputs(serialized.shape), *lists.outputs(serialized.shape)]
    return _parse(read, serialized, names, [optional, *keys, *defaults], groups)


@op("ParseSequenceExampleV2")
def parse_sequence_example_v2(
    serialized: Tensor,
    debug_name: Tensor,
    context_sparse_keys: Tensor,
    context_dense_keys: Tensor,
    context_ragged_keys: Tensor,
    feature_list_sparse_keys: Tensor,
    feature_list_dense_keys: Tensor,
    feature_list_ragged_keys: Tensor,
    feature_list_dense_missing_assumed_empty: Tensor,
    context_dense_defaults: list[Tensor],
    *,
    context_sparse_types: list[DType],
    context_dense_shapes: list[PartialShape],
    context_ragged_value_types: Sequence[DType] = (),
    context_ragged_split_types: Sequence[DType] = (),
    feature_list_sparse_types: list[DType],
    feature_list_dense_types: list[DType],
    feature_list_dense_shapes: list[PartialShape],
    feature_list_ragged_value_types: Sequence[DType] = (),
    feature_list_ragged_split_types: Sequence[DType] = (),
) -> Groups:
    """The context and the feature lists of one serialized SequenceExample or a vector of them."""
    context = Features(
        context_sparse_types,
        [default.dtype for default in context_dense_defaults],
        context_dense_shapes,
        context_ragged_value_types,
        context_ragged_split_types,
    )
    lists = FeatureLists(
        feature_list_sparse_types,
        feature_list_dense_types,
        feature_list_dense_shapes,
        feature_list_ragged_value_types,
        feature_list_ragged_split_types,
    )
    keys = [context_sparse_keys, context_dense_keys, context_ragged_keys]
    keys += [feature_list_sparse_keys, feature_list_dense_keys, feature_list_ragged_keys]
    optional = feature_list_dense_missing_assumed_empty
    return _parse_sequences(serialized, debug_name, keys, optional, context_dense_defaults, context, lists)


@op("ParseSequenceExample", ignores="Ncontext_dense")
def parse_sequence_example(
    serialized: Tensor,
    debug_name: Tensor,
    context_dense_defaults: list[Tensor],
    *,
    feature_list_dense_missing_assumed_empty: Sequence[str] | Tensor,
    context_sparse_keys: Sequence[str] | Sequence[Tensor],
    context_dense_keys: Sequence[str] | Sequence[Tensor],
    feature_list_sparse_keys: Sequence[str] | Sequence[Tensor],
    feature_list_dense_keys: Sequence[str] | Sequence[Tensor],
    context_sparse_types: list[DType],
    context_dense_shapes: list[PartialShape],
    feature_list_sparse_types: list[DType],
    feature_list_dense_types: list[DType],
    feature_list_dense_shapes: list[PartialShape],
) -> Groups:
    """The sparse and dense context and feature lists of serialized SequenceExamples."""
    defaults, optional = context_dense_defaults, feature_list_dense_missing_assumed_empty
    given = context_sparse_keys, context_dense_keys, (), feature_list_sparse_keys, feature_list_dense_keys, ()
    groups = _parse_sequences(
        serialized,
        debug_name,
        [_keys(keys) for keys in given],
        optional if isinstance(optional, Tensor) else _keys(optional),
        defaults,
        Features(context_sparse_types, [default.dtype for default in defaults], context_dense_shapes),
        FeatureLists(feature_list_sparse_types, feature_list_dense_types, feature_list_dense_shapes),
    )
    return groups[:4] + groups[6:11]


@op("ParseSingleSequenceExample")
def parse_single_sequence_example(
    serialized: Tensor,
    feature_list_dense_missing_assumed_empty: Tensor,
    context_sparse_keys: list[Tensor],
    context_dense_keys: list[Tensor],
    feature_list_sparse_keys: list[Tensor],
    feature_list_dense_keys: list[Tensor],
    context_dense_defaults: list[Tensor],
    debug_name: Tensor,
    *,
    context_sparse_types: list[DType],
    context_dense_shapes: list[PartialShape],
    feature_list_sparse_types: list[DType],
    feature_list_dense_types: list[DType],
    feature_list_dense_shapes: list[PartialShape],
) -> Groups:
    """The sparse and dense context and feature lists of one serialized SequenceExample."""
    require_rank(0, serialized=serialized)
    return parse_sequence_example(
        serialized,
        debug_name,
        context_dense_defaults,
        feature_list_dense_missing_assumed_empty=feature_list_dense_missing_assumed_empty,
        context_sparse_keys=context_sparse_keys,
        context_dense_keys=context_dense_keys,
        feature_list_sparse_keys=feature_list_sparse_keys,
        feature_list_dense_keys=feature_list_dense_keys,
        context_sparse_types=context_sparse_types,
        context_dense_shapes=context_dense_shapes,
        feature_list_sparse_types=feature_list_sparse_types,
        feature_list_dense_types=feature_list_dense_types,
        feature_list_dense_shapes=feature_list_dense_shapes,
    )
