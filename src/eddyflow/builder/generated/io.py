"""The ops of `ops.io`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.ops import Shape as _Shape
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="io")
class DecodeBase64(OperandOp):
    OP_NAME = "DecodeBase64"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> DecodeBase64:
        """The bytes that each string of URL-safe Base64 stands for. Padding is optional."""
        return DecodeBase64(build(scope, DecodeBase64.OP_NAME, [input], {}, name))


@operator(group="io")
class DecodeCompressed(OperandOp):
    OP_NAME = "DecodeCompressed"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, bytes: OperandLike, *, compression_type: str = "", name: str | None = None,
    ) -> DecodeCompressed:
        """Each string decompressed."""
        return DecodeCompressed(build(
            scope, DecodeCompressed.OP_NAME, [bytes], {"compression_type": compression_type}, name,
        ))


@operator(group="io")
class DecodeCsv(Op):
    OP_NAME = "DecodeCSV"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, records: OperandLike, record_defaults: Iterable[OperandLike], *, field_delim: str = ",",
        use_quote_delim: bool = True, na_value: str = "", select_cols: Sequence[int] = (), name: str | None = None,
    ) -> DecodeCsv:
        """A tensor for each column, of the type of its default. An empty default makes the column required."""
        return DecodeCsv(build(
            scope, DecodeCsv.OP_NAME, [records, record_defaults], {"field_delim": field_delim,
            "use_quote_delim": use_quote_delim, "na_value": na_value, "select_cols": select_cols}, name,
        ))


@operator(group="io")
class DecodeJsonExample(OperandOp):
    OP_NAME = "DecodeJSONExample"
    binary_examples = output("binary_examples")

    @staticmethod
    def create(scope: Scope, json_examples: OperandLike, *, name: str | None = None) -> DecodeJsonExample:
        """Each Example serialized, with its features in the order given."""
        return DecodeJsonExample(build(scope, DecodeJsonExample.OP_NAME, [json_examples], {}, name))


@operator(group="io")
class DecodePaddedRaw(OperandOp):
    OP_NAME = "DecodePaddedRaw"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_bytes: OperandLike, fixed_length: OperandLike, out_type: DType, *,
        little_endian: bool = True, name: str | None = None,
    ) -> DecodePaddedRaw:
        """The numbers that strings hold, once each is cut or filled with zeros to `fixed_length` bytes."""
        return DecodePaddedRaw(build(
            scope, DecodePaddedRaw.OP_NAME, [input_bytes, fixed_length], {"out_type": out_type,
            "little_endian": little_endian}, name,
        ))


@operator(group="io")
class DecodeRaw(OperandOp):
    OP_NAME = "DecodeRaw"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, bytes: OperandLike, out_type: DType, *, little_endian: bool = True, name: str | None = None,
    ) -> DecodeRaw:
        """The numbers that strings of one length hold, along a new last axis."""
        return DecodeRaw(build(
            scope, DecodeRaw.OP_NAME, [bytes], {"out_type": out_type, "little_endian": little_endian}, name,
        ))


@operator(group="io")
class DeserializeManySparse(Op):
    OP_NAME = "DeserializeManySparse"
    sparse_indices = output("sparse_indices")
    sparse_values = output("sparse_values")
    sparse_shape = output("sparse_shape")

    @staticmethod
    def create(
        scope: Scope, serialized_sparse: OperandLike, dtype: DType, *, name: str | None = None,
    ) -> DeserializeManySparse:
        """One sparse tensor of all the packed ones, whose arrangement gives its first axes."""
        return DeserializeManySparse(build(
            scope, DeserializeManySparse.OP_NAME, [serialized_sparse], {"dtype": dtype}, name,
        ))


@operator(group="io")
class DisableCopyOnRead(Op):
    OP_NAME = "DisableCopyOnRead"

    @staticmethod
    def create(scope: Scope, resource: OperandLike, *, name: str | None = None) -> DisableCopyOnRead:
        """Nothing: a read is copied only if the variable is written while it is in use."""
        return DisableCopyOnRead(build(scope, DisableCopyOnRead.OP_NAME, [resource], {}, name))


@operator(group="io")
class EncodeBase64(OperandOp):
    OP_NAME = "EncodeBase64"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, pad: bool = False, name: str | None = None) -> EncodeBase64:
        """Each string in URL-safe Base64."""
        return EncodeBase64(build(scope, EncodeBase64.OP_NAME, [input], {"pad": pad}, name))


@operator(group="io")
class FakeQueue(OperandOp):
    OP_NAME = "FakeQueue"
    handle = output("handle")

    @staticmethod
    def create(scope: Scope, resource: OperandLike, *, name: str | None = None) -> FakeQueue:
        """The queue itself, for ops of the first version."""
        return FakeQueue(build(scope, FakeQueue.OP_NAME, [resource], {}, name))


@operator(group="io")
class FifoQueue(OperandOp):
    OP_NAME = "FIFOQueueV2"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, component_types: Sequence[DType], *, shapes: Sequence[_Shape] = (), capacity: int = -1,
        container: str = "", shared_name: str = "", name: str | None = None,
    ) -> FifoQueue:
        """A first-in, first-out queue. Dimensions that its shapes leave unknown are padded in a batch."""
        return FifoQueue(build(
            scope, FifoQueue.OP_NAME, [], {"component_types": component_types, "shapes": shapes, "capacity": capacity,
            "container": container, "shared_name": shared_name}, name,
        ))


@operator(group="io")
class PaddingFifoQueue(OperandOp):
    OP_NAME = "PaddingFIFOQueueV2"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, component_types: Sequence[DType], *, shapes: Sequence[_Shape] = (), capacity: int = -1,
        container: str = "", shared_name: str = "", name: str | None = None,
    ) -> PaddingFifoQueue:
        """A first-in, first-out queue. Dimensions that its shapes leave unknown are padded in a batch."""
        return PaddingFifoQueue(build(
            scope, PaddingFifoQueue.OP_NAME, [], {"component_types": component_types, "shapes": shapes,
            "capacity": capacity, "container": container, "shared_name": shared_name}, name,
        ))


@operator(group="io")
class ParseExample(Op):
    OP_NAME = "ParseExampleV2"
    sparse_indices = output_list("sparse_indices")
    sparse_values = output_list("sparse_values")
    sparse_shapes = output_list("sparse_shapes")
    dense_values = output_list("dense_values")
    ragged_values = output_list("ragged_values")
    ragged_row_splits = output_list("ragged_row_splits")

    @staticmethod
    def create(
        scope: Scope, serialized: OperandLike, names: OperandLike, sparse_keys: OperandLike, dense_keys: OperandLike,
        ragged_keys: OperandLike, dense_defaults: Iterable[OperandLike], num_sparse: int, sparse_types: Sequence[DType],
        ragged_value_types: Sequence[DType], ragged_split_types: Sequence[DType], dense_shapes: Sequence[_Shape], *,
        name: str | None = None,
    ) -> ParseExample:
        """The sparse, dense and ragged features of one serialized Example or a vector of them."""
        return ParseExample(build(
            scope, ParseExample.OP_NAME, [serialized, names, sparse_keys, dense_keys, ragged_keys, dense_defaults],
            {"num_sparse": num_sparse, "sparse_types": sparse_types, "ragged_value_types": ragged_value_types,
            "ragged_split_types": ragged_split_types, "dense_shapes": dense_shapes}, name,
        ))


@operator(group="io")
class ParseSequenceExample(Op):
    OP_NAME = "ParseSequenceExampleV2"
    context_sparse_indices = output_list("context_sparse_indices")
    context_sparse_values = output_list("context_sparse_values")
    context_sparse_shapes = output_list("context_sparse_shapes")
    context_dense_values = output_list("context_dense_values")
    context_ragged_values = output_list("context_ragged_values")
    context_ragged_row_splits = output_list("context_ragged_row_splits")
    feature_list_sparse_indices = output_list("feature_list_sparse_indices")
    feature_list_sparse_values = output_list("feature_list_sparse_values")
    feature_list_sparse_shapes = output_list("feature_list_sparse_shapes")
    feature_list_dense_values = output_list("feature_list_dense_values")
    feature_list_dense_lengths = output_list("feature_list_dense_lengths")
    feature_list_ragged_values = output_list("feature_list_ragged_values")
    feature_list_ragged_outer_splits = output_list("feature_list_ragged_outer_splits")
    feature_list_ragged_inner_splits = output_list("feature_list_ragged_inner_splits")

    @staticmethod
    def create(
        scope: Scope, serialized: OperandLike, debug_name: OperandLike, context_sparse_keys: OperandLike,
        context_dense_keys: OperandLike, context_ragged_keys: OperandLike, feature_list_sparse_keys: OperandLike,
        feature_list_dense_keys: OperandLike, feature_list_ragged_keys: OperandLike,
        feature_list_dense_missing_assumed_empty: OperandLike, context_dense_defaults: Iterable[OperandLike], *,
        Ncontext_sparse: int = 0, context_sparse_types: Sequence[DType] = (),
        context_ragged_value_types: Sequence[DType] = (), context_ragged_split_types: Sequence[DType] = (),
        context_dense_shapes: Sequence[_Shape] = (), Nfeature_list_sparse: int = 0, Nfeature_list_dense: int = 0,
        feature_list_dense_types: Sequence[DType] = (), feature_list_sparse_types: Sequence[DType] = (),
        feature_list_ragged_value_types: Sequence[DType] = (), feature_list_ragged_split_types: Sequence[DType] = (),
        feature_list_dense_shapes: Sequence[_Shape] = (), name: str | None = None,
    ) -> ParseSequenceExample:
        """The context and the feature lists of one serialized SequenceExample or a vector of them."""
        return ParseSequenceExample(build(
            scope, ParseSequenceExample.OP_NAME, [serialized, debug_name, context_sparse_keys, context_dense_keys,
            context_ragged_keys, feature_list_sparse_keys, feature_list_dense_keys, feature_list_ragged_keys,
            feature_list_dense_missing_assumed_empty, context_dense_defaults], {"Ncontext_sparse": Ncontext_sparse,
            "context_sparse_types": context_sparse_types, "context_ragged_value_types": context_ragged_value_types,
            "context_ragged_split_types": context_ragged_split_types, "context_dense_shapes": context_dense_shapes,
            "Nfeature_list_sparse": Nfeature_list_sparse, "Nfeature_list_dense": Nfeature_list_dense,
            "feature_list_dense_types": feature_list_dense_types,
            "feature_list_sparse_types": feature_list_sparse_types,
            "feature_list_ragged_value_types": feature_list_ragged_value_types,
            "feature_list_ragged_split_types": feature_list_ragged_split_types,
            "feature_list_dense_shapes": feature_list_dense_shapes}, name,
        ))


@operator(group="io")
class ParseSingleExample(Op):
    OP_NAME = "ParseSingleExample"
    sparse_indices = output_list("sparse_indices")
    sparse_values = output_list("sparse_values")
    sparse_shapes = output_list("sparse_shapes")
    dense_values = output_list("dense_values")

    @staticmethod
    def create(
        scope: Scope, serialized: OperandLike, dense_defaults: Iterable[OperandLike], num_sparse: int,
        sparse_keys: Sequence[str], dense_keys: Sequence[str], sparse_types: Sequence[DType],
        dense_shapes: Sequence[_Shape], *, name: str | None = None,
    ) -> ParseSingleExample:
        """The sparse and dense features of one serialized Example."""
        return ParseSingleExample(build(
            scope, ParseSingleExample.OP_NAME, [serialized, dense_defaults], {"num_sparse": num_sparse,
            "sparse_keys": sparse_keys, "dense_keys": dense_keys, "sparse_types": sparse_types,
            "dense_shapes": dense_shapes}, name,
        ))


@operator(group="io")
class ParseSingleSequenceExample(Op):
    OP_NAME = "ParseSingleSequenceExample"
    context_sparse_indices = output_list("context_sparse_indices")
    context_sparse_values = output_list("context_sparse_values")
    context_sparse_shapes = output_list("context_sparse_shapes")
    context_dense_values = output_list("context_dense_values")
    feature_list_sparse_indices = output_list("feature_list_sparse_indices")
    feature_list_sparse_values = output_list("feature_list_sparse_values")
    feature_list_sparse_shapes = output_list("feature_list_sparse_shapes")
    feature_list_dense_values = output_list("feature_list_dense_values")

    @staticmethod
    def create(
        scope: Scope, serialized: OperandLike, feature_list_dense_missing_assumed_empty: OperandLike,
        context_sparse_keys: Iterable[OperandLike], context_dense_keys: Iterable[OperandLike],
        feature_list_sparse_keys: Iterable[OperandLike], feature_list_dense_keys: Iterable[OperandLike],
        context_dense_defaults: Iterable[OperandLike], debug_name: OperandLike, *,
        context_sparse_types: Sequence[DType] = (), feature_list_dense_types: Sequence[DType] = (),
        context_dense_shapes: Sequence[_Shape] = (), feature_list_sparse_types: Sequence[DType] = (),
        feature_list_dense_shapes: Sequence[_Shape] = (), name: str | None = None,
    ) -> ParseSingleSequenceExample:
        """The sparse and dense context and feature lists of one serialized SequenceExample."""
        return ParseSingleSequenceExample(build(
            scope, ParseSingleSequenceExample.OP_NAME, [serialized, feature_list_dense_missing_assumed_empty,
            context_sparse_keys, context_dense_keys, feature_list_sparse_keys, feature_list_dense_keys,
            context_dense_defaults, debug_name], {"context_sparse_types": context_sparse_types,
            "feature_list_dense_types": feature_list_dense_types, "context_dense_shapes": context_dense_shapes,
            "feature_list_sparse_types": feature_list_sparse_types,
            "feature_list_dense_shapes": feature_list_dense_shapes}, name,
        ))


@operator(group="io")
class ParseTensor(OperandOp):
    OP_NAME = "ParseTensor"
    output = output("output")

    @staticmethod
    def create(scope: Scope, serialized: OperandLike, out_type: DType, *, name: str | None = None) -> ParseTensor:
        """The tensor that a serialized TensorProto holds."""
        return ParseTensor(build(scope, ParseTensor.OP_NAME, [serialized], {"out_type": out_type}, name))


@operator(group="io")
class PriorityQueue(OperandOp):
    OP_NAME = "PriorityQueueV2"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, shapes: Sequence[_Shape], *, component_types: Sequence[DType] = (), capacity: int = -1,
        container: str = "", shared_name: str = "", name: str | None = None,
    ) -> PriorityQueue:
        """A queue ordered by an int64 that comes before the other components."""
        return PriorityQueue(build(
            scope, PriorityQueue.OP_NAME, [], {"component_types": component_types, "shapes": shapes,
            "capacity": capacity, "container": container, "shared_name": shared_name}, name,
        ))


@operator(group="io")
class QueueClose(Op):
    OP_NAME = "QueueCloseV2"

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, *, cancel_pending_enqueues: bool = False, name: str | None = None,
    ) -> QueueClose:
        """Refuse new elements from now on."""
        return QueueClose(build(
            scope, QueueClose.OP_NAME, [handle], {"cancel_pending_enqueues": cancel_pending_enqueues}, name,
        ))


@operator(group="io")
class QueueDequeue(Op):
    OP_NAME = "QueueDequeueV2"
    components = output_list("components")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, component_types: Sequence[DType], *, timeout_ms: int = -1,
        name: str | None = None,
    ) -> QueueDequeue:
        """Take one element, waiting for it."""
        return QueueDequeue(build(
            scope, QueueDequeue.OP_NAME, [handle], {"component_types": component_types, "timeout_ms": timeout_ms}, name,
        ))


@operator(group="io")
class QueueDequeueMany(Op):
    OP_NAME = "QueueDequeueManyV2"
    components = output_list("components")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, n: OperandLike, component_types: Sequence[DType], *, timeout_ms: int = -1,
        name: str | None = None,
    ) -> QueueDequeueMany:
        """Take a batch of `n` elements, waiting for them. From a closed queue, DequeueUpTo makes do with fewer."""
        return QueueDequeueMany(build(
            scope, QueueDequeueMany.OP_NAME, [handle, n], {"component_types": component_types,
            "timeout_ms": timeout_ms}, name,
        ))


@operator(group="io")
class QueueDequeueUpTo(Op):
    OP_NAME = "QueueDequeueUpToV2"
    components = output_list("components")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, n: OperandLike, component_types: Sequence[DType], *, timeout_ms: int = -1,
        name: str | None = None,
    ) -> QueueDequeueUpTo:
        """Take a batch of `n` elements, waiting for them. From a closed queue, DequeueUpTo makes do with fewer."""
        return QueueDequeueUpTo(build(
            scope, QueueDequeueUpTo.OP_NAME, [handle, n], {"component_types": component_types,
            "timeout_ms": timeout_ms}, name,
        ))


@operator(group="io")
class QueueEnqueue(Op):
    OP_NAME = "QueueEnqueueV2"

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, components: Iterable[OperandLike], *, timeout_ms: int = -1,
        name: str | None = None,
    ) -> QueueEnqueue:
        """Add one element, waiting for room."""
        return QueueEnqueue(build(scope, QueueEnqueue.OP_NAME, [handle, components], {"timeout_ms": timeout_ms}, name))


@operator(group="io")
class QueueEnqueueMany(Op):
    OP_NAME = "QueueEnqueueManyV2"

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, components: Iterable[OperandLike], *, timeout_ms: int = -1,
        name: str | None = None,
    ) -> QueueEnqueueMany:
        """Add an element for each row of the components, waiting for room."""
        return QueueEnqueueMany(build(
            scope, QueueEnqueueMany.OP_NAME, [handle, components], {"timeout_ms": timeout_ms}, name,
        ))


@operator(group="io")
class QueueIsClosed(OperandOp):
    OP_NAME = "QueueIsClosedV2"
    is_closed = output("is_closed")

    @staticmethod
    def create(scope: Scope, handle: OperandLike, *, name: str | None = None) -> QueueIsClosed:
        """Whether the queue has been closed."""
        return QueueIsClosed(build(scope, QueueIsClosed.OP_NAME, [handle], {}, name))


@operator(group="io")
class QueueSize(OperandOp):
    OP_NAME = "QueueSizeV2"
    size = output("size")

    @staticmethod
    def create(scope: Scope, handle: OperandLike, *, name: str | None = None) -> QueueSize:
        """The number of elements."""
        return QueueSize(build(scope, QueueSize.OP_NAME, [handle], {}, name))


@operator(group="io")
class RandomShuffleQueue(OperandOp):
    OP_NAME = "RandomShuffleQueueV2"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, component_types: Sequence[DType], *, shapes: Sequence[_Shape] = (), capacity: int = -1,
        min_after_dequeue: int = 0, seed: int = 0, seed2: int = 0, container: str = "", shared_name: str = "",
        name: str | None = None,
    ) -> RandomShuffleQueue:
        """A queue that gives a random element, and keeps `min_after_dequeue` until it is closed."""
        return RandomShuffleQueue(build(
            scope, RandomShuffleQueue.OP_NAME, [], {"component_types": component_types, "shapes": shapes,
            "capacity": capacity, "min_after_dequeue": min_after_dequeue, "seed": seed, "seed2": seed2,
            "container": container, "shared_name": shared_name}, name,
        ))


@operator(group="io")
class ReadFile(OperandOp):
    OP_NAME = "ReadFile"
    contents = output("contents")

    @staticmethod
    def create(scope: Scope, filename: OperandLike, *, name: str | None = None) -> ReadFile:
        """The bytes of a file."""
        return ReadFile(build(scope, ReadFile.OP_NAME, [filename], {}, name))


@operator(group="io")
class SerializeManySparse(OperandOp):
    OP_NAME = "SerializeManySparse"
    serialized_sparse = output("serialized_sparse")

    @staticmethod
    def create(
        scope: Scope, sparse_indices: OperandLike, sparse_values: OperandLike, sparse_shape: OperandLike, *,
        out_type: DType = _dtypes.string, name: str | None = None,
    ) -> SerializeManySparse:
        """The three parts of each slice along the first axis."""
        return SerializeManySparse(build(
            scope, SerializeManySparse.OP_NAME, [sparse_indices, sparse_values, sparse_shape], {"out_type": out_type},
            name,
        ))


@operator(group="io")
class SerializeSparse(OperandOp):
    OP_NAME = "SerializeSparse"
    serialized_sparse = output("serialized_sparse")

    @staticmethod
    def create(
        scope: Scope, sparse_indices: OperandLike, sparse_values: OperandLike, sparse_shape: OperandLike, *,
        out_type: DType = _dtypes.string, name: str | None = None,
    ) -> SerializeSparse:
        """The three parts, each as a string or a variant."""
        return SerializeSparse(build(
            scope, SerializeSparse.OP_NAME, [sparse_indices, sparse_values, sparse_shape], {"out_type": out_type}, name,
        ))


@operator(group="io")
class SerializeTensor(OperandOp):
    OP_NAME = "SerializeTensor"
    serialized = output("serialized")

    @staticmethod
    def create(scope: Scope, tensor: OperandLike, *, name: str | None = None) -> SerializeTensor:
        """A tensor as a serialized TensorProto."""
        return SerializeTensor(build(scope, SerializeTensor.OP_NAME, [tensor], {}, name))


@operator(group="io")
class ShardedFilename(OperandOp):
    OP_NAME = "ShardedFilename"
    filename = output("filename")

    @staticmethod
    def create(
        scope: Scope, basename: OperandLike, shard: OperandLike, num_shards: OperandLike, *, name: str | None = None,
    ) -> ShardedFilename:
        """The name of one shard of a file."""
        return ShardedFilename(build(scope, ShardedFilename.OP_NAME, [basename, shard, num_shards], {}, name))


@operator(group="io")
class ShardedFilespec(OperandOp):
    OP_NAME = "ShardedFilespec"
    filename = output("filename")

    @staticmethod
    def create(
        scope: Scope, basename: OperandLike, num_shards: OperandLike, *, name: str | None = None,
    ) -> ShardedFilespec:
        """The pattern that matches every shard of a file."""
        return ShardedFilespec(build(scope, ShardedFilespec.OP_NAME, [basename, num_shards], {}, name))


@operator(group="io")
class WriteFile(Op):
    OP_NAME = "WriteFile"

    @staticmethod
    def create(scope: Scope, filename: OperandLike, contents: OperandLike, *, name: str | None = None) -> WriteFile:
        """Replace a file, making its folder."""
        return WriteFile(build(scope, WriteFile.OP_NAME, [filename, contents], {}, name))
