"""The ops of `ops`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from numpy.typing import ArrayLike

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.ops import Shape as _Shape
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType
from eddyflow.graph import FunctionRef

from . import audio as audio
from . import bitwise as bitwise
from . import data as data
from . import debugging as debugging
from . import dtypes as dtypes
from . import image as image
from . import io as io
from . import linalg as linalg
from . import math as math
from . import nn as nn
from . import quantization as quantization
from . import ragged as ragged
from . import random as random
from . import signal as signal
from . import sparse as sparse
from . import strings as strings
from . import summary as summary
from . import train as train


@operator
class Abort(Op):
    OP_NAME = "Abort"

    @staticmethod
    def create(
        scope: Scope, *, error_msg: str = "", exit_without_error: bool = False, name: str | None = None,
    ) -> Abort:
        """End the run with an error. TensorFlow ends the process, which a graph may not do here."""
        return Abort(build(
            scope, Abort.OP_NAME, [], {"error_msg": error_msg, "exit_without_error": exit_without_error}, name,
        ))


@operator
class All(OperandOp):
    OP_NAME = "All"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> All:
        """Whether every element is true along some axes."""
        return All(build(scope, All.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator
class AnonymousHashTable(OperandOp):
    OP_NAME = "AnonymousHashTable"
    table_handle = output("table_handle")

    @staticmethod
    def create(scope: Scope, key_dtype: DType, value_dtype: DType, *, name: str | None = None) -> AnonymousHashTable:
        """A table that is filled once."""
        return AnonymousHashTable(build(
            scope, AnonymousHashTable.OP_NAME, [], {"key_dtype": key_dtype, "value_dtype": value_dtype}, name,
        ))


@operator
class AnonymousMutableDenseHashTable(OperandOp):
    OP_NAME = "AnonymousMutableDenseHashTable"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, empty_key: OperandLike, deleted_key: OperandLike, value_dtype: DType, *, value_shape: _Shape = (),
        initial_num_buckets: int = 131072, max_load_factor: float = 0.8, name: str | None = None,
    ) -> AnonymousMutableDenseHashTable:
        """A table whose keys may be vectors. Its inputs are keys that it reserves, for empty and vacated buckets."""
        return AnonymousMutableDenseHashTable(build(
            scope, AnonymousMutableDenseHashTable.OP_NAME, [empty_key, deleted_key], {"value_dtype": value_dtype,
            "value_shape": value_shape, "initial_num_buckets": initial_num_buckets, "max_load_factor": max_load_factor},
            name,
        ))


@operator
class AnonymousMutableHashTable(OperandOp):
    OP_NAME = "AnonymousMutableHashTable"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, key_dtype: DType, value_dtype: DType, *, name: str | None = None,
    ) -> AnonymousMutableHashTable:
        """A table of scalars or vectors that starts empty and can change."""
        return AnonymousMutableHashTable(build(
            scope, AnonymousMutableHashTable.OP_NAME, [], {"key_dtype": key_dtype, "value_dtype": value_dtype}, name,
        ))


@operator
class AnonymousMutableHashTableOfTensors(OperandOp):
    OP_NAME = "AnonymousMutableHashTableOfTensors"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, key_dtype: DType, value_dtype: DType, *, value_shape: _Shape = (), name: str | None = None,
    ) -> AnonymousMutableHashTableOfTensors:
        """A table of scalars or vectors that starts empty and can change."""
        return AnonymousMutableHashTableOfTensors(build(
            scope, AnonymousMutableHashTableOfTensors.OP_NAME, [], {"key_dtype": key_dtype, "value_dtype": value_dtype,
            "value_shape": value_shape}, name,
        ))


@operator
class Any(OperandOp):
    OP_NAME = "Any"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> Any:
        """Whether any element is true along some axes."""
        return Any(build(scope, Any.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator
class ApproxTopK(Op):
    OP_NAME = "ApproxTopK"
    values = output("values")
    indices = output("indices")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, k: int, *, reduction_dimension: int = -1, recall_target: float = 0.95,
        is_max_k: bool = True, reduction_input_size_override: int = -1, aggregate_to_topk: bool = True,
        name: str | None = None,
    ) -> ApproxTopK:
        """The `k` largest or smallest along an axis. They are exact, which meets any recall."""
        return ApproxTopK(build(
            scope, ApproxTopK.OP_NAME, [input], {"k": k, "reduction_dimension": reduction_dimension,
            "recall_target": recall_target, "is_max_k": is_max_k,
            "reduction_input_size_override": reduction_input_size_override, "aggregate_to_topk": aggregate_to_topk},
            name,
        ))


@operator
class AssertThat(Op):
    OP_NAME = "Assert"

    @staticmethod
    def create(
        scope: Scope, condition: OperandLike, data: Iterable[OperandLike], *, summarize: int = 3,
        name: str | None = None,
    ) -> AssertThat:
        """Fail unless `condition` holds. Of the `data` that it computes, compiled code shows the integer scalars."""
        return AssertThat(build(scope, AssertThat.OP_NAME, [condition, data], {"summarize": summarize}, name))


@operator
class Assign(OperandOp):
    OP_NAME = "Assign"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, value: OperandLike, *, validate_shape: bool = True, use_locking: bool = True,
        name: str | None = None,
    ) -> Assign:
        """Give the variable a value. With `validate_shape` it must keep its shape."""
        return Assign(build(
            scope, Assign.OP_NAME, [ref, value], {"validate_shape": validate_shape, "use_locking": use_locking}, name,
        ))


@operator
class AssignAdd(OperandOp):
    OP_NAME = "AssignAdd"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, value: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> AssignAdd:
        """Add `value` to the variable."""
        return AssignAdd(build(scope, AssignAdd.OP_NAME, [ref, value], {"use_locking": use_locking}, name))


@operator
class AssignAddVariableOp(Op):
    OP_NAME = "AssignAddVariableOp"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, value: OperandLike, *, name: str | None = None,
    ) -> AssignAddVariableOp:
        """Add `value` to the variable."""
        return AssignAddVariableOp(build(scope, AssignAddVariableOp.OP_NAME, [resource, value], {}, name))


@operator
class AssignSub(OperandOp):
    OP_NAME = "AssignSub"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, value: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> AssignSub:
        """Subtract `value` from the variable."""
        return AssignSub(build(scope, AssignSub.OP_NAME, [ref, value], {"use_locking": use_locking}, name))


@operator
class AssignSubVariableOp(Op):
    OP_NAME = "AssignSubVariableOp"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, value: OperandLike, *, name: str | None = None,
    ) -> AssignSubVariableOp:
        """Subtract `value` from the variable."""
        return AssignSubVariableOp(build(scope, AssignSubVariableOp.OP_NAME, [resource, value], {}, name))


@operator
class AssignVariableOp(Op):
    OP_NAME = "AssignVariableOp"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, value: OperandLike, *, validate_shape: bool = False,
        name: str | None = None,
    ) -> AssignVariableOp:
        """Give the variable a value. With `validate_shape` it must keep its shape."""
        return AssignVariableOp(build(
            scope, AssignVariableOp.OP_NAME, [resource, value], {"validate_shape": validate_shape}, name,
        ))


@operator
class BatchToSpace(OperandOp):
    OP_NAME = "BatchToSpace"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, crops: OperandLike, block_size: int, *, name: str | None = None,
    ) -> BatchToSpace:
        """BatchToSpaceND for images and square blocks."""
        return BatchToSpace(build(scope, BatchToSpace.OP_NAME, [input, crops], {"block_size": block_size}, name))


@operator
class BatchToSpaceNd(OperandOp):
    OP_NAME = "BatchToSpaceND"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, block_shape: OperandLike, crops: OperandLike, *, name: str | None = None,
    ) -> BatchToSpaceNd:
        """Interleave batch entries into blocks, then crop."""
        return BatchToSpaceNd(build(scope, BatchToSpaceNd.OP_NAME, [input, block_shape, crops], {}, name))


@operator
class Bitcast(OperandOp):
    OP_NAME = "Bitcast"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, type: DType, *, name: str | None = None) -> Bitcast:
        """The same bytes as another dtype. A last axis is added for a narrower one, and consumed for a wider one."""
        return Bitcast(build(scope, Bitcast.OP_NAME, [input], {"type": type}, name))


@operator
class BroadcastArgs(OperandOp):
    OP_NAME = "BroadcastArgs"
    r0 = output("r0")

    @staticmethod
    def create(scope: Scope, s0: OperandLike, s1: OperandLike, *, name: str | None = None) -> BroadcastArgs:
        """The shape that two shapes broadcast to."""
        return BroadcastArgs(build(scope, BroadcastArgs.OP_NAME, [s0, s1], {}, name))


@operator
class BroadcastGradientArgs(Op):
    OP_NAME = "BroadcastGradientArgs"
    r0 = output("r0")
    r1 = output("r1")

    @staticmethod
    def create(scope: Scope, s0: OperandLike, s1: OperandLike, *, name: str | None = None) -> BroadcastGradientArgs:
        """For each operand of a broadcast, the axes that its gradient is summed over."""
        return BroadcastGradientArgs(build(scope, BroadcastGradientArgs.OP_NAME, [s0, s1], {}, name))


@operator
class BroadcastTo(OperandOp):
    OP_NAME = "BroadcastTo"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, shape: OperandLike, *, name: str | None = None) -> BroadcastTo:
        """Repeat `input` to fill a shape."""
        return BroadcastTo(build(scope, BroadcastTo.OP_NAME, [input, shape], {}, name))


@operator
class Bucketize(OperandOp):
    OP_NAME = "Bucketize"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, boundaries: Sequence[float], *, name: str | None = None) -> Bucketize:
        """How many of the sorted `boundaries` each element has reached. NaN has reached them all."""
        return Bucketize(build(scope, Bucketize.OP_NAME, [input], {"boundaries": boundaries}, name))


@operator(name="case_op")
class Case(Op):
    OP_NAME = "Case"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, branch_index: OperandLike, input: Iterable[OperandLike], Tout: Sequence[DType],
        branches: Sequence[FunctionRef | str], *, output_shapes: Sequence[_Shape] = (), name: str | None = None,
    ) -> Case:
        """The results of the function that `branch_index` picks; out of range, of the last."""
        return Case(build(
            scope, Case.OP_NAME, [branch_index, input], {"Tout": Tout, "branches": branches,
            "output_shapes": output_shapes}, name,
        ))


@operator
class ClipByValue(OperandOp):
    OP_NAME = "ClipByValue"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, t: OperandLike, clip_value_min: OperandLike, clip_value_max: OperandLike, *,
        name: str | None = None,
    ) -> ClipByValue:
        """`t` brought within two bounds, each a scalar or of its shape."""
        return ClipByValue(build(scope, ClipByValue.OP_NAME, [t, clip_value_min, clip_value_max], {}, name))


@operator
class Concat(OperandOp):
    OP_NAME = "ConcatV2"
    output = output("output")

    @staticmethod
    def create(scope: Scope, values: Iterable[OperandLike], axis: OperandLike, *, name: str | None = None) -> Concat:
        """Join along an existing axis. Old graphs join scalars as vectors of one."""
        return Concat(build(scope, Concat.OP_NAME, [values, axis], {}, name))


@operator
class ConcatOffset(Op):
    OP_NAME = "ConcatOffset"
    offset = output_list("offset")

    @staticmethod
    def create(
        scope: Scope, concat_dim: OperandLike, shape: Iterable[OperandLike], *, name: str | None = None,
    ) -> ConcatOffset:
        """Where each of the tensors with these shapes starts in their concatenation."""
        return ConcatOffset(build(scope, ConcatOffset.OP_NAME, [concat_dim, shape], {}, name))


@operator
class ConsumeMutexLock(Op):
    OP_NAME = "ConsumeMutexLock"

    @staticmethod
    def create(scope: Scope, mutex_lock: OperandLike, *, name: str | None = None) -> ConsumeMutexLock:
        """Release a mutex."""
        return ConsumeMutexLock(build(scope, ConsumeMutexLock.OP_NAME, [mutex_lock], {}, name))


@operator
class ControlTrigger(Op):
    OP_NAME = "ControlTrigger"

    @staticmethod
    def create(scope: Scope, *, name: str | None = None) -> ControlTrigger:
        """Nothing: a place for control edges to meet."""
        return ControlTrigger(build(scope, ControlTrigger.OP_NAME, [], {}, name))


@operator
class CountUpTo(OperandOp):
    OP_NAME = "CountUpTo"
    output = output("output")

    @staticmethod
    def create(scope: Scope, ref: OperandLike, limit: int, *, name: str | None = None) -> CountUpTo:
        """The variable's value, after which it is one more. At `limit` it is out of range."""
        return CountUpTo(build(scope, CountUpTo.OP_NAME, [ref], {"limit": limit}, name))


@operator
class DeepCopy(OperandOp):
    OP_NAME = "DeepCopy"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> DeepCopy:
        """The value of `input`."""
        return DeepCopy(build(scope, DeepCopy.OP_NAME, [x], {}, name))


@operator
class DestroyResourceOp(Op):
    OP_NAME = "DestroyResourceOp"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, *, ignore_lookup_error: bool = True, name: str | None = None,
    ) -> DestroyResourceOp:
        """Forget a resource. A variable becomes uninitialised."""
        return DestroyResourceOp(build(
            scope, DestroyResourceOp.OP_NAME, [resource], {"ignore_lookup_error": ignore_lookup_error}, name,
        ))


@operator
class DestroyTemporaryVariable(OperandOp):
    OP_NAME = "DestroyTemporaryVariable"
    value = output("value")

    @staticmethod
    def create(scope: Scope, ref: OperandLike, var_name: str, *, name: str | None = None) -> DestroyTemporaryVariable:
        """The last value of a temporary variable."""
        return DestroyTemporaryVariable(build(
            scope, DestroyTemporaryVariable.OP_NAME, [ref], {"var_name": var_name}, name,
        ))


@operator
class DeviceIndex(OperandOp):
    OP_NAME = "DeviceIndex"
    index = output("index")

    @staticmethod
    def create(scope: Scope, device_names: Sequence[str], *, name: str | None = None) -> DeviceIndex:
        """The position of the CPU among `device_names`, or their number if it is not there."""
        return DeviceIndex(build(scope, DeviceIndex.OP_NAME, [], {"device_names": device_names}, name))


@operator
class DynamicPartition(Op):
    OP_NAME = "DynamicPartition"
    outputs = output_list("outputs")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, partitions: OperandLike, num_partitions: int, *, name: str | None = None,
    ) -> DynamicPartition:
        """Deal the slices of `data` out to the outputs that `partitions` names."""
        return DynamicPartition(build(
            scope, DynamicPartition.OP_NAME, [data, partitions], {"num_partitions": num_partitions}, name,
        ))


@operator
class DynamicStitch(OperandOp):
    OP_NAME = "DynamicStitch"
    merged = output("merged")

    @staticmethod
    def create(
        scope: Scope, indices: Iterable[OperandLike], data: Iterable[OperandLike], *, name: str | None = None,
    ) -> DynamicStitch:
        """Put each slice of the data in the row that its index names. The last one for a row wins."""
        return DynamicStitch(build(scope, DynamicStitch.OP_NAME, [indices, data], {}, name))


@operator
class EditDistance(OperandOp):
    OP_NAME = "EditDistance"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, hypothesis_indices: OperandLike, hypothesis_values: OperandLike, hypothesis_shape: OperandLike,
        truth_indices: OperandLike, truth_values: OperandLike, truth_shape: OperandLike, *, normalize: bool = True,
        name: str | None = None,
    ) -> EditDistance:
        """The Levenshtein distance between each two sequences, if asked over the length of the true one."""
        return EditDistance(build(
            scope, EditDistance.OP_NAME, [hypothesis_indices, hypothesis_values, hypothesis_shape, truth_indices,
            truth_values, truth_shape], {"normalize": normalize}, name,
        ))


@operator
class Empty(OperandOp):
    OP_NAME = "Empty"
    output = output("output")

    @staticmethod
    def create(scope: Scope, shape: OperandLike, dtype: DType, *, init: bool = False, name: str | None = None) -> Empty:
        """A tensor whose values do not matter. They are zeros."""
        return Empty(build(scope, Empty.OP_NAME, [shape], {"dtype": dtype, "init": init}, name))


@operator
class EmptyTensorList(OperandOp):
    OP_NAME = "EmptyTensorList"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, element_shape: OperandLike, max_num_elements: OperandLike, element_dtype: DType, *,
        name: str | None = None,
    ) -> EmptyTensorList:
        """A list with no slots."""
        return EmptyTensorList(build(
            scope, EmptyTensorList.OP_NAME, [element_shape, max_num_elements], {"element_dtype": element_dtype}, name,
        ))


@operator
class EmptyTensorMap(OperandOp):
    OP_NAME = "EmptyTensorMap"
    handle = output("handle")

    @staticmethod
    def create(scope: Scope, *, name: str | None = None) -> EmptyTensorMap:
        """A map with no keys."""
        return EmptyTensorMap(build(scope, EmptyTensorMap.OP_NAME, [], {}, name))


@operator
class EnsureShape(OperandOp):
    OP_NAME = "EnsureShape"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, shape: _Shape, *, name: str | None = None) -> EnsureShape:
        """`input`, once its shape is checked against a partial one."""
        return EnsureShape(build(scope, EnsureShape.OP_NAME, [input], {"shape": shape}, name))


@operator
class Enter(OperandOp):
    OP_NAME = "Enter"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, frame_name: str, *, is_constant: bool = False, parallel_iterations: int = 10,
        name: str | None = None,
    ) -> Enter:
        """Pass `data` into a frame: to its first iteration or, with `is_constant`, to every one."""
        return Enter(build(
            scope, Enter.OP_NAME, [data], {"frame_name": frame_name, "is_constant": is_constant,
            "parallel_iterations": parallel_iterations}, name,
        ))


@operator
class Exit(OperandOp):
    OP_NAME = "Exit"
    output = output("output")

    @staticmethod
    def create(scope: Scope, data: OperandLike, *, name: str | None = None) -> Exit:
        """Pass `data` out of its frame."""
        return Exit(build(scope, Exit.OP_NAME, [data], {}, name))


@operator
class ExpandDims(OperandOp):
    OP_NAME = "ExpandDims"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, dim: OperandLike, *, name: str | None = None) -> ExpandDims:
        """Insert an axis of size 1."""
        return ExpandDims(build(scope, ExpandDims.OP_NAME, [input, dim], {}, name))


@operator
class ExtractVolumePatches(OperandOp):
    OP_NAME = "ExtractVolumePatches"
    patches = output("patches")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, ksizes: Sequence[int], strides: Sequence[int], padding: str, *,
        name: str | None = None,
    ) -> ExtractVolumePatches:
        """Each sliding window of a volume, flattened into the channels."""
        return ExtractVolumePatches(build(
            scope, ExtractVolumePatches.OP_NAME, [input], {"ksizes": ksizes, "strides": strides, "padding": padding},
            name,
        ))


@operator
class FakeParam(OperandOp):
    OP_NAME = "FakeParam"
    output = output("output")

    @staticmethod
    def create(scope: Scope, dtype: DType, shape: _Shape, *, name: str | None = None) -> FakeParam:
        """A stand-in for a result that only the other branch of a conditional has."""
        return FakeParam(build(scope, FakeParam.OP_NAME, [], {"dtype": dtype, "shape": shape}, name))


@operator
class Fill(OperandOp):
    OP_NAME = "Fill"
    output = output("output")

    @staticmethod
    def create(scope: Scope, dims: OperandLike, value: OperandLike, *, name: str | None = None) -> Fill:
        """One value everywhere."""
        return Fill(build(scope, Fill.OP_NAME, [dims, value], {}, name))


@operator
class Fingerprint(OperandOp):
    OP_NAME = "Fingerprint"
    fingerprint = output("fingerprint")

    @staticmethod
    def create(scope: Scope, data: OperandLike, method: OperandLike, *, name: str | None = None) -> Fingerprint:
        """Eight bytes that stand for each slice along the first axis."""
        return Fingerprint(build(scope, Fingerprint.OP_NAME, [data, method], {}, name))


@operator
class For(Op):
    OP_NAME = "For"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, start: OperandLike, limit: OperandLike, delta: OperandLike, input: Iterable[OperandLike],
        body: FunctionRef | str, *, name: str | None = None,
    ) -> For:
        """Apply `body(index, *values)` for each index from `start` toward `limit`, by `delta`."""
        return For(build(scope, For.OP_NAME, [start, limit, delta, input], {"body": body}, name))


@operator
class Gather(OperandOp):
    OP_NAME = "GatherV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, params: OperandLike, indices: OperandLike, axis: OperandLike, *, batch_dims: int = 0,
        name: str | None = None,
    ) -> Gather:
        """The slices of `params` that `indices` name along one axis."""
        return Gather(build(scope, Gather.OP_NAME, [params, indices, axis], {"batch_dims": batch_dims}, name))


@operator
class GatherNd(OperandOp):
    OP_NAME = "GatherNd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, params: OperandLike, indices: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> GatherNd:
        """The slices that the last axis of `indices` addresses. An ignored bad index gives zeros."""
        return GatherNd(build(
            scope, GatherNd.OP_NAME, [params, indices], {"bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class GuaranteeConst(OperandOp):
    OP_NAME = "GuaranteeConst"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> GuaranteeConst:
        """The value of `input`."""
        return GuaranteeConst(build(scope, GuaranteeConst.OP_NAME, [input], {}, name))


@operator
class HashTable(OperandOp):
    OP_NAME = "HashTableV2"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, key_dtype: DType, value_dtype: DType, *, container: str = "", shared_name: str = "",
        use_node_name_sharing: bool = False, name: str | None = None,
    ) -> HashTable:
        """A table that is filled once."""
        return HashTable(build(
            scope, HashTable.OP_NAME, [], {"container": container, "shared_name": shared_name,
            "use_node_name_sharing": use_node_name_sharing, "key_dtype": key_dtype, "value_dtype": value_dtype}, name,
        ))


@operator
class HistogramFixedWidth(OperandOp):
    OP_NAME = "HistogramFixedWidth"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, values: OperandLike, value_range: OperandLike, nbins: OperandLike, *,
        dtype: DType = _dtypes.int32, name: str | None = None,
    ) -> HistogramFixedWidth:
        """The counts in `nbins` equal parts of a range. Values outside it count for the nearest end."""
        return HistogramFixedWidth(build(
            scope, HistogramFixedWidth.OP_NAME, [values, value_range, nbins], {"dtype": dtype}, name,
        ))


@operator
class HostConst(OperandOp):
    OP_NAME = "HostConst"
    output = output("output")

    @staticmethod
    def create(scope: Scope, value: ArrayLike, dtype: DType, *, name: str | None = None) -> HostConst:
        """A tensor that the graph holds."""
        return HostConst(build(scope, HostConst.OP_NAME, [], {"value": value, "dtype": dtype}, name))


@operator
class Identity(OperandOp):
    OP_NAME = "Identity"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Identity:
        """`input` itself. Of a ref it shares the storage, so later updates show through."""
        return Identity(build(scope, Identity.OP_NAME, [input], {}, name))


@operator
class IdentityN(Op):
    OP_NAME = "IdentityN"
    output = output_list("output")

    @staticmethod
    def create(scope: Scope, input: Iterable[OperandLike], *, name: str | None = None) -> IdentityN:
        """Each tensor of `input`."""
        return IdentityN(build(scope, IdentityN.OP_NAME, [input], {}, name))


@operator
class If(Op):
    OP_NAME = "If"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, cond: OperandLike, input: Iterable[OperandLike], Tout: Sequence[DType],
        then_branch: FunctionRef | str, else_branch: FunctionRef | str, *, output_shapes: Sequence[_Shape] = (),
        name: str | None = None,
    ) -> If:
        """The results of one of two functions of `input`."""
        return If(build(
            scope, If.OP_NAME, [cond, input], {"Tout": Tout, "then_branch": then_branch, "else_branch": else_branch,
            "output_shapes": output_shapes}, name,
        ))


@operator
class InitializeTable(Op):
    OP_NAME = "InitializeTableV2"

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, keys: OperandLike, values: OperandLike, *, name: str | None = None,
    ) -> InitializeTable:
        """Fill a table from vectors of keys and values."""
        return InitializeTable(build(scope, InitializeTable.OP_NAME, [table_handle, keys, values], {}, name))


@operator
class InitializeTableFromTextFile(Op):
    OP_NAME = "InitializeTableFromTextFileV2"

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, filename: OperandLike, key_index: int, value_index: int, *,
        vocab_size: int = -1, delimiter: str = "\t", offset: int = 0, name: str | None = None,
    ) -> InitializeTableFromTextFile:
        """Fill a table from a file. An index is that of a column, or -1 for the line's number, or -2 for all of it."""
        return InitializeTableFromTextFile(build(
            scope, InitializeTableFromTextFile.OP_NAME, [table_handle, filename], {"key_index": key_index,
            "value_index": value_index, "vocab_size": vocab_size, "delimiter": delimiter, "offset": offset}, name,
        ))


@operator
class InplaceAdd(OperandOp):
    OP_NAME = "InplaceAdd"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, i: OperandLike, v: OperandLike, *, name: str | None = None) -> InplaceAdd:
        """`x` with the rows `i`, which wrap around, replaced by or combined with those of `v`."""
        return InplaceAdd(build(scope, InplaceAdd.OP_NAME, [x, i, v], {}, name))


@operator
class InplaceSub(OperandOp):
    OP_NAME = "InplaceSub"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, i: OperandLike, v: OperandLike, *, name: str | None = None) -> InplaceSub:
        """`x` with the rows `i`, which wrap around, replaced by or combined with those of `v`."""
        return InplaceSub(build(scope, InplaceSub.OP_NAME, [x, i, v], {}, name))


@operator
class InplaceUpdate(OperandOp):
    OP_NAME = "InplaceUpdate"
    y = output("y")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, i: OperandLike, v: OperandLike, *, name: str | None = None,
    ) -> InplaceUpdate:
        """`x` with the rows `i`, which wrap around, replaced by or combined with those of `v`."""
        return InplaceUpdate(build(scope, InplaceUpdate.OP_NAME, [x, i, v], {}, name))


@operator
class IsVariableInitialized(OperandOp):
    OP_NAME = "IsVariableInitialized"
    is_initialized = output("is_initialized")

    @staticmethod
    def create(scope: Scope, ref: OperandLike, *, name: str | None = None) -> IsVariableInitialized:
        """Whether the variable has a value."""
        return IsVariableInitialized(build(scope, IsVariableInitialized.OP_NAME, [ref], {}, name))


@operator
class LinSpace(OperandOp):
    OP_NAME = "LinSpace"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, start: OperandLike, stop: OperandLike, num: OperandLike, *, name: str | None = None,
    ) -> LinSpace:
        """`num` evenly spaced numbers from `start` to `stop`, both included."""
        return LinSpace(build(scope, LinSpace.OP_NAME, [start, stop, num], {}, name))


@operator
class LookupTableExport(Op):
    OP_NAME = "LookupTableExportV2"
    keys = output("keys")
    values = output("values")

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, Tkeys: DType, Tvalues: DType, *, name: str | None = None,
    ) -> LookupTableExport:
        """All the keys and their values; of a dense table, a row for every bucket."""
        return LookupTableExport(build(
            scope, LookupTableExport.OP_NAME, [table_handle], {"Tkeys": Tkeys, "Tvalues": Tvalues}, name,
        ))


@operator
class LookupTableFind(OperandOp):
    OP_NAME = "LookupTableFindV2"
    values = output("values")

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, keys: OperandLike, default_value: OperandLike, *,
        name: str | None = None,
    ) -> LookupTableFind:
        """The value of each key, or else the default, which is one value or one for each key."""
        return LookupTableFind(build(scope, LookupTableFind.OP_NAME, [table_handle, keys, default_value], {}, name))


@operator
class LookupTableImport(Op):
    OP_NAME = "LookupTableImportV2"

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, keys: OperandLike, values: OperandLike, *, name: str | None = None,
    ) -> LookupTableImport:
        """Replace the contents by what an export gave."""
        return LookupTableImport(build(scope, LookupTableImport.OP_NAME, [table_handle, keys, values], {}, name))


@operator
class LookupTableInsert(Op):
    OP_NAME = "LookupTableInsertV2"

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, keys: OperandLike, values: OperandLike, *, name: str | None = None,
    ) -> LookupTableInsert:
        """Set the value of each key."""
        return LookupTableInsert(build(scope, LookupTableInsert.OP_NAME, [table_handle, keys, values], {}, name))


@operator
class LookupTableRemove(Op):
    OP_NAME = "LookupTableRemoveV2"

    @staticmethod
    def create(
        scope: Scope, table_handle: OperandLike, keys: OperandLike, *, name: str | None = None,
    ) -> LookupTableRemove:
        """Forget some keys."""
        return LookupTableRemove(build(scope, LookupTableRemove.OP_NAME, [table_handle, keys], {}, name))


@operator
class LookupTableSize(OperandOp):
    OP_NAME = "LookupTableSizeV2"
    size = output("size")

    @staticmethod
    def create(scope: Scope, table_handle: OperandLike, *, name: str | None = None) -> LookupTableSize:
        """The number of keys."""
        return LookupTableSize(build(scope, LookupTableSize.OP_NAME, [table_handle], {}, name))


@operator
class LoopCond(OperandOp):
    OP_NAME = "LoopCond"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> LoopCond:
        """The value of `input`."""
        return LoopCond(build(scope, LoopCond.OP_NAME, [input], {}, name))


@operator
class LowerBound(OperandOp):
    OP_NAME = "LowerBound"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, sorted_inputs: OperandLike, values: OperandLike, *, out_type: DType = _dtypes.int32,
        name: str | None = None,
    ) -> LowerBound:
        """The first place in its row where each value can be inserted."""
        return LowerBound(build(scope, LowerBound.OP_NAME, [sorted_inputs, values], {"out_type": out_type}, name))


@operator
class Max(OperandOp):
    OP_NAME = "Max"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> Max:
        """The largest element along some axes."""
        return Max(build(scope, Max.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator
class Merge(Op):
    OP_NAME = "Merge"
    value_index = output("value_index")
    output = output("output")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], *, name: str | None = None) -> Merge:
        """The input that is live, and its position."""
        return Merge(build(scope, Merge.OP_NAME, [inputs], {}, name))


@operator
class Min(OperandOp):
    OP_NAME = "Min"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> Min:
        """The smallest element along some axes."""
        return Min(build(scope, Min.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator
class MirrorPad(OperandOp):
    OP_NAME = "MirrorPad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, paddings: OperandLike, mode: str, *, name: str | None = None,
    ) -> MirrorPad:
        """Surround with reflections, which repeat the edge in SYMMETRIC mode."""
        return MirrorPad(build(scope, MirrorPad.OP_NAME, [input, paddings], {"mode": mode}, name))


@operator
class MirrorPadGrad(OperandOp):
    OP_NAME = "MirrorPadGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, paddings: OperandLike, mode: str, *, name: str | None = None,
    ) -> MirrorPadGrad:
        """Fold the borders back onto the elements that they reflect."""
        return MirrorPadGrad(build(scope, MirrorPadGrad.OP_NAME, [input, paddings], {"mode": mode}, name))


@operator
class MutableDenseHashTable(OperandOp):
    OP_NAME = "MutableDenseHashTableV2"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, empty_key: OperandLike, deleted_key: OperandLike, value_dtype: DType, *, container: str = "",
        shared_name: str = "", use_node_name_sharing: bool = False, value_shape: _Shape = (),
        initial_num_buckets: int = 131072, max_load_factor: float = 0.8, name: str | None = None,
    ) -> MutableDenseHashTable:
        """A table whose keys may be vectors. Its inputs are keys that it reserves, for empty and vacated buckets."""
        return MutableDenseHashTable(build(
            scope, MutableDenseHashTable.OP_NAME, [empty_key, deleted_key], {"container": container,
            "shared_name": shared_name, "use_node_name_sharing": use_node_name_sharing, "value_dtype": value_dtype,
            "value_shape": value_shape, "initial_num_buckets": initial_num_buckets, "max_load_factor": max_load_factor},
            name,
        ))


@operator
class MutableHashTable(OperandOp):
    OP_NAME = "MutableHashTableV2"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, key_dtype: DType, value_dtype: DType, *, container: str = "", shared_name: str = "",
        use_node_name_sharing: bool = False, name: str | None = None,
    ) -> MutableHashTable:
        """A table of scalars or vectors that starts empty and can change."""
        return MutableHashTable(build(
            scope, MutableHashTable.OP_NAME, [], {"container": container, "shared_name": shared_name,
            "use_node_name_sharing": use_node_name_sharing, "key_dtype": key_dtype, "value_dtype": value_dtype}, name,
        ))


@operator
class MutableHashTableOfTensors(OperandOp):
    OP_NAME = "MutableHashTableOfTensorsV2"
    table_handle = output("table_handle")

    @staticmethod
    def create(
        scope: Scope, key_dtype: DType, value_dtype: DType, *, container: str = "", shared_name: str = "",
        use_node_name_sharing: bool = False, value_shape: _Shape = (), name: str | None = None,
    ) -> MutableHashTableOfTensors:
        """A table of scalars or vectors that starts empty and can change."""
        return MutableHashTableOfTensors(build(
            scope, MutableHashTableOfTensors.OP_NAME, [], {"container": container, "shared_name": shared_name,
            "use_node_name_sharing": use_node_name_sharing, "key_dtype": key_dtype, "value_dtype": value_dtype,
            "value_shape": value_shape}, name,
        ))


@operator
class Mutex(OperandOp):
    OP_NAME = "MutexV2"
    resource = output("resource")

    @staticmethod
    def create(scope: Scope, *, container: str = "", shared_name: str = "", name: str | None = None) -> Mutex:
        """The session's mutex of this node's name."""
        return Mutex(build(scope, Mutex.OP_NAME, [], {"container": container, "shared_name": shared_name}, name))


@operator
class MutexLock(OperandOp):
    OP_NAME = "MutexLock"
    mutex_lock = output("mutex_lock")

    @staticmethod
    def create(scope: Scope, mutex: OperandLike, *, name: str | None = None) -> MutexLock:
        """Wait for the mutex, and give the token that releases it."""
        return MutexLock(build(scope, MutexLock.OP_NAME, [mutex], {}, name))


@operator
class NextIteration(OperandOp):
    OP_NAME = "NextIteration"
    output = output("output")

    @staticmethod
    def create(scope: Scope, data: OperandLike, *, name: str | None = None) -> NextIteration:
        """Pass `data` to the next iteration of its frame."""
        return NextIteration(build(scope, NextIteration.OP_NAME, [data], {}, name))


@operator
class NoOp(Op):
    OP_NAME = "NoOp"

    @staticmethod
    def create(scope: Scope, *, name: str | None = None) -> NoOp:
        """Nothing: a place for control edges to meet."""
        return NoOp(build(scope, NoOp.OP_NAME, [], {}, name))


@operator
class OneHot(OperandOp):
    OP_NAME = "OneHot"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, indices: OperandLike, depth: OperandLike, on_value: OperandLike, off_value: OperandLike, *,
        axis: int = -1, name: str | None = None,
    ) -> OneHot:
        """Along a new axis, `on_value` at each index and `off_value` elsewhere."""
        return OneHot(build(scope, OneHot.OP_NAME, [indices, depth, on_value, off_value], {"axis": axis}, name))


@operator
class OnesLike(OperandOp):
    OP_NAME = "OnesLike"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> OnesLike:
        """Ones of the shape and dtype of `x`."""
        return OnesLike(build(scope, OnesLike.OP_NAME, [x], {}, name))


@operator
class Pack(OperandOp):
    OP_NAME = "Pack"
    output = output("output")

    @staticmethod
    def create(scope: Scope, values: Iterable[OperandLike], *, axis: int = 0, name: str | None = None) -> Pack:
        """Join along a new axis."""
        return Pack(build(scope, Pack.OP_NAME, [values], {"axis": axis}, name))


@operator
class Pad(OperandOp):
    OP_NAME = "PadV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, paddings: OperandLike, constant_values: OperandLike, *,
        name: str | None = None,
    ) -> Pad:
        """Surround with zeros, or with a given value."""
        return Pad(build(scope, Pad.OP_NAME, [input, paddings, constant_values], {}, name))


@operator
class ParallelConcat(OperandOp):
    OP_NAME = "ParallelConcat"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, values: Iterable[OperandLike], shape: _Shape, *, name: str | None = None,
    ) -> ParallelConcat:
        """Join tensors of one row each."""
        return ParallelConcat(build(scope, ParallelConcat.OP_NAME, [values], {"shape": shape}, name))


@operator
class ParallelDynamicStitch(OperandOp):
    OP_NAME = "ParallelDynamicStitch"
    merged = output("merged")

    @staticmethod
    def create(
        scope: Scope, indices: Iterable[OperandLike], data: Iterable[OperandLike], *, name: str | None = None,
    ) -> ParallelDynamicStitch:
        """Put each slice of the data in the row that its index names. The last one for a row wins."""
        return ParallelDynamicStitch(build(scope, ParallelDynamicStitch.OP_NAME, [indices, data], {}, name))


@operator
class PartitionedCall(Op):
    OP_NAME = "PartitionedCall"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, args: Iterable[OperandLike], Tout: Sequence[DType], f: FunctionRef | str, *, config: str = "",
        config_proto: str = "", executor_type: str = "", name: str | None = None,
    ) -> PartitionedCall:
        """The results of the function `f`."""
        return PartitionedCall(build(
            scope, PartitionedCall.OP_NAME, [args], {"Tout": Tout, "f": f, "config": config,
            "config_proto": config_proto, "executor_type": executor_type}, name,
        ))


@operator
class Placeholder(OperandOp):
    OP_NAME = "Placeholder"
    output = output("output")

    @staticmethod
    def create(scope: Scope, dtype: DType, *, shape: _Shape = None, name: str | None = None) -> Placeholder:
        """A tensor that each run must feed."""
        return Placeholder(build(scope, Placeholder.OP_NAME, [], {"dtype": dtype, "shape": shape}, name))


@operator
class PlaceholderWithDefault(OperandOp):
    OP_NAME = "PlaceholderWithDefault"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, shape: _Shape, *, name: str | None = None) -> PlaceholderWithDefault:
        """`input`, unless the run feeds something else."""
        return PlaceholderWithDefault(build(scope, PlaceholderWithDefault.OP_NAME, [input], {"shape": shape}, name))


@operator
class Print(Op):
    OP_NAME = "PrintV2"

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, output_stream: str = "stderr", end: str = "\n", name: str | None = None,
    ) -> Print:
        """Write a string to standard output, to a `file://` path, or to standard error, where the logs go too."""
        return Print(build(scope, Print.OP_NAME, [input], {"output_stream": output_stream, "end": end}, name))


@operator
class Prod(OperandOp):
    OP_NAME = "Prod"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> Prod:
        """The product along some axes."""
        return Prod(build(scope, Prod.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator
class QuantizedReshape(Op):
    OP_NAME = "QuantizedReshape"
    output_min = output("output_min")
    output_max = output("output_max")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, shape: OperandLike, input_min: OperandLike, input_max: OperandLike, *,
        name: str | None = None,
    ) -> QuantizedReshape:
        """The same codes in another shape."""
        return QuantizedReshape(build(scope, QuantizedReshape.OP_NAME, [tensor, shape, input_min, input_max], {}, name))


@operator
class Range(OperandOp):
    OP_NAME = "Range"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, start: OperandLike, limit: OperandLike, delta: OperandLike, *, name: str | None = None,
    ) -> Range:
        """The numbers from `start` in steps of `delta`, up to but without `limit`."""
        return Range(build(scope, Range.OP_NAME, [start, limit, delta], {}, name))


@operator
class Rank(OperandOp):
    OP_NAME = "Rank"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Rank:
        """The number of axes."""
        return Rank(build(scope, Rank.OP_NAME, [input], {}, name))


@operator
class ReadVariableOp(OperandOp):
    OP_NAME = "ReadVariableOp"
    value = output("value")

    @staticmethod
    def create(scope: Scope, resource: OperandLike, dtype: DType, *, name: str | None = None) -> ReadVariableOp:
        """The variable's value, which no later write changes."""
        return ReadVariableOp(build(scope, ReadVariableOp.OP_NAME, [resource], {"dtype": dtype}, name))


@operator
class RefEnter(OperandOp):
    OP_NAME = "RefEnter"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, frame_name: str, *, is_constant: bool = False, parallel_iterations: int = 10,
        name: str | None = None,
    ) -> RefEnter:
        """Pass `data` into a frame: to its first iteration or, with `is_constant`, to every one. A ref stays a ref."""
        return RefEnter(build(
            scope, RefEnter.OP_NAME, [data], {"frame_name": frame_name, "is_constant": is_constant,
            "parallel_iterations": parallel_iterations}, name,
        ))


@operator
class RefExit(OperandOp):
    OP_NAME = "RefExit"
    output = output("output")

    @staticmethod
    def create(scope: Scope, data: OperandLike, *, name: str | None = None) -> RefExit:
        """Pass `data` out of its frame. A ref stays a ref."""
        return RefExit(build(scope, RefExit.OP_NAME, [data], {}, name))


@operator
class RefIdentity(OperandOp):
    OP_NAME = "RefIdentity"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> RefIdentity:
        """`input` itself. Of a ref it shares the storage, so later updates show through."""
        return RefIdentity(build(scope, RefIdentity.OP_NAME, [input], {}, name))


@operator
class RefMerge(Op):
    OP_NAME = "RefMerge"
    value_index = output("value_index")
    output = output("output")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], *, name: str | None = None) -> RefMerge:
        """The input that is live, and its position. A ref stays a ref."""
        return RefMerge(build(scope, RefMerge.OP_NAME, [inputs], {}, name))


@operator
class RefNextIteration(OperandOp):
    OP_NAME = "RefNextIteration"
    output = output("output")

    @staticmethod
    def create(scope: Scope, data: OperandLike, *, name: str | None = None) -> RefNextIteration:
        """Pass `data` to the next iteration of its frame. A ref stays a ref."""
        return RefNextIteration(build(scope, RefNextIteration.OP_NAME, [data], {}, name))


@operator
class RefSelect(OperandOp):
    OP_NAME = "RefSelect"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, index: OperandLike, inputs: Iterable[OperandLike], *, name: str | None = None,
    ) -> RefSelect:
        """The ref that `index` picks."""
        return RefSelect(build(scope, RefSelect.OP_NAME, [index, inputs], {}, name))


@operator
class RefSwitch(Op):
    OP_NAME = "RefSwitch"
    output_false = output("output_false")
    output_true = output("output_true")

    @staticmethod
    def create(scope: Scope, data: OperandLike, pred: OperandLike, *, name: str | None = None) -> RefSwitch:
        """Send `data` to the output that `pred` picks; the other is dead. A ref stays a ref."""
        return RefSwitch(build(scope, RefSwitch.OP_NAME, [data, pred], {}, name))


@operator
class Reshape(OperandOp):
    OP_NAME = "Reshape"
    output = output("output")

    @staticmethod
    def create(scope: Scope, tensor: OperandLike, shape: OperandLike, *, name: str | None = None) -> Reshape:
        """The same elements under another shape, of which one dimension may be -1."""
        return Reshape(build(scope, Reshape.OP_NAME, [tensor, shape], {}, name))


@operator
class ResourceCountUpTo(OperandOp):
    OP_NAME = "ResourceCountUpTo"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, limit: int, T: DType, *, name: str | None = None,
    ) -> ResourceCountUpTo:
        """The variable's value, after which it is one more. At `limit` it is out of range."""
        return ResourceCountUpTo(build(scope, ResourceCountUpTo.OP_NAME, [resource], {"limit": limit, "T": T}, name))


@operator
class ResourceGather(OperandOp):
    OP_NAME = "ResourceGather"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, dtype: DType, *, batch_dims: int = 0,
        validate_indices: bool = True, name: str | None = None,
    ) -> ResourceGather:
        """The rows at `indices`, after `batch_dims` axes that the variable and the indices share."""
        return ResourceGather(build(
            scope, ResourceGather.OP_NAME, [resource, indices], {"batch_dims": batch_dims,
            "validate_indices": validate_indices, "dtype": dtype}, name,
        ))


@operator
class ResourceGatherNd(OperandOp):
    OP_NAME = "ResourceGatherNd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, dtype: DType, *, name: str | None = None,
    ) -> ResourceGatherNd:
        """The slices that the last axis of `indices` addresses."""
        return ResourceGatherNd(build(scope, ResourceGatherNd.OP_NAME, [resource, indices], {"dtype": dtype}, name))


@operator
class ResourceScatterAdd(Op):
    OP_NAME = "ResourceScatterAdd"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterAdd:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterAdd(build(scope, ResourceScatterAdd.OP_NAME, [resource, indices, updates], {}, name))


@operator
class ResourceScatterDiv(Op):
    OP_NAME = "ResourceScatterDiv"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterDiv:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterDiv(build(scope, ResourceScatterDiv.OP_NAME, [resource, indices, updates], {}, name))


@operator
class ResourceScatterMax(Op):
    OP_NAME = "ResourceScatterMax"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterMax:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterMax(build(scope, ResourceScatterMax.OP_NAME, [resource, indices, updates], {}, name))


@operator
class ResourceScatterMin(Op):
    OP_NAME = "ResourceScatterMin"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterMin:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterMin(build(scope, ResourceScatterMin.OP_NAME, [resource, indices, updates], {}, name))


@operator
class ResourceScatterMul(Op):
    OP_NAME = "ResourceScatterMul"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterMul:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterMul(build(scope, ResourceScatterMul.OP_NAME, [resource, indices, updates], {}, name))


@operator
class ResourceScatterNdAdd(Op):
    OP_NAME = "ResourceScatterNdAdd"

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ResourceScatterNdAdd:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ResourceScatterNdAdd(build(
            scope, ResourceScatterNdAdd.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ResourceScatterNdMax(Op):
    OP_NAME = "ResourceScatterNdMax"

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ResourceScatterNdMax:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ResourceScatterNdMax(build(
            scope, ResourceScatterNdMax.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ResourceScatterNdMin(Op):
    OP_NAME = "ResourceScatterNdMin"

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ResourceScatterNdMin:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ResourceScatterNdMin(build(
            scope, ResourceScatterNdMin.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ResourceScatterNdSub(Op):
    OP_NAME = "ResourceScatterNdSub"

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ResourceScatterNdSub:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ResourceScatterNdSub(build(
            scope, ResourceScatterNdSub.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ResourceScatterNdUpdate(Op):
    OP_NAME = "ResourceScatterNdUpdate"

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ResourceScatterNdUpdate:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ResourceScatterNdUpdate(build(
            scope, ResourceScatterNdUpdate.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ResourceScatterSub(Op):
    OP_NAME = "ResourceScatterSub"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterSub:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterSub(build(scope, ResourceScatterSub.OP_NAME, [resource, indices, updates], {}, name))


@operator
class ResourceScatterUpdate(Op):
    OP_NAME = "ResourceScatterUpdate"

    @staticmethod
    def create(
        scope: Scope, resource: OperandLike, indices: OperandLike, updates: OperandLike, *, name: str | None = None,
    ) -> ResourceScatterUpdate:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ResourceScatterUpdate(build(
            scope, ResourceScatterUpdate.OP_NAME, [resource, indices, updates], {}, name,
        ))


@operator
class ResourceStridedSliceAssign(Op):
    OP_NAME = "ResourceStridedSliceAssign"

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, begin: OperandLike, end: OperandLike, strides: OperandLike, value: OperandLike,
        *, begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0, new_axis_mask: int = 0,
        shrink_axis_mask: int = 0, name: str | None = None,
    ) -> ResourceStridedSliceAssign:
        """Replace a slice of the variable by `value`, which broadcasts."""
        return ResourceStridedSliceAssign(build(
            scope, ResourceStridedSliceAssign.OP_NAME, [ref, begin, end, strides, value], {"begin_mask": begin_mask,
            "end_mask": end_mask, "ellipsis_mask": ellipsis_mask, "new_axis_mask": new_axis_mask,
            "shrink_axis_mask": shrink_axis_mask}, name,
        ))


@operator
class Reverse(OperandOp):
    OP_NAME = "ReverseV2"
    output = output("output")

    @staticmethod
    def create(scope: Scope, tensor: OperandLike, axis: OperandLike, *, name: str | None = None) -> Reverse:
        """Reverse along the listed axes."""
        return Reverse(build(scope, Reverse.OP_NAME, [tensor, axis], {}, name))


@operator
class ReverseSequence(OperandOp):
    OP_NAME = "ReverseSequence"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, seq_lengths: OperandLike, seq_dim: int, *, batch_dim: int = 0,
        name: str | None = None,
    ) -> ReverseSequence:
        """Reverse the first `seq_lengths[b]` steps of each sequence `b`."""
        return ReverseSequence(build(
            scope, ReverseSequence.OP_NAME, [input, seq_lengths], {"seq_dim": seq_dim, "batch_dim": batch_dim}, name,
        ))


@operator
class Roll(OperandOp):
    OP_NAME = "Roll"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, shift: OperandLike, axis: OperandLike, *, name: str | None = None,
    ) -> Roll:
        """Shift elements along axes; those that leave one end come back at the other."""
        return Roll(build(scope, Roll.OP_NAME, [input, shift, axis], {}, name))


@operator
class ScatterAdd(OperandOp):
    OP_NAME = "ScatterAdd"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ScatterAdd:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterAdd(build(scope, ScatterAdd.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name))


@operator
class ScatterDiv(OperandOp):
    OP_NAME = "ScatterDiv"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ScatterDiv:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterDiv(build(scope, ScatterDiv.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name))


@operator
class ScatterMax(OperandOp):
    OP_NAME = "ScatterMax"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ScatterMax:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterMax(build(scope, ScatterMax.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name))


@operator
class ScatterMin(OperandOp):
    OP_NAME = "ScatterMin"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ScatterMin:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterMin(build(scope, ScatterMin.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name))


@operator
class ScatterMul(OperandOp):
    OP_NAME = "ScatterMul"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ScatterMul:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterMul(build(scope, ScatterMul.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name))


@operator
class ScatterNd(OperandOp):
    OP_NAME = "ScatterNd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, indices: OperandLike, updates: OperandLike, shape: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> ScatterNd:
        """Zeros, with `updates` added at `indices`."""
        return ScatterNd(build(
            scope, ScatterNd.OP_NAME, [indices, updates, shape], {"bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterNdAdd(OperandOp):
    OP_NAME = "ScatterNdAdd"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ScatterNdAdd:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ScatterNdAdd(build(
            scope, ScatterNdAdd.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterNdMax(OperandOp):
    OP_NAME = "ScatterNdMax"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ScatterNdMax:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ScatterNdMax(build(
            scope, ScatterNdMax.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterNdMin(OperandOp):
    OP_NAME = "ScatterNdMin"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ScatterNdMin:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ScatterNdMin(build(
            scope, ScatterNdMin.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterNdNonAliasingAdd(OperandOp):
    OP_NAME = "ScatterNdNonAliasingAdd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, indices: OperandLike, updates: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> ScatterNdNonAliasingAdd:
        """A copy of `input` with `updates` added at `indices`."""
        return ScatterNdNonAliasingAdd(build(
            scope, ScatterNdNonAliasingAdd.OP_NAME, [input, indices, updates],
            {"bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterNdSub(OperandOp):
    OP_NAME = "ScatterNdSub"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ScatterNdSub:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ScatterNdSub(build(
            scope, ScatterNdSub.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterNdUpdate(OperandOp):
    OP_NAME = "ScatterNdUpdate"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        bad_indices_policy: str = "", name: str | None = None,
    ) -> ScatterNdUpdate:
        """Combine the slices that the last axis of `indices` addresses with `updates`, in order."""
        return ScatterNdUpdate(build(
            scope, ScatterNdUpdate.OP_NAME, [ref, indices, updates], {"use_locking": use_locking,
            "bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class ScatterSub(OperandOp):
    OP_NAME = "ScatterSub"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ScatterSub:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterSub(build(scope, ScatterSub.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name))


@operator
class ScatterUpdate(OperandOp):
    OP_NAME = "ScatterUpdate"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, indices: OperandLike, updates: OperandLike, *, use_locking: bool = True,
        name: str | None = None,
    ) -> ScatterUpdate:
        """Combine the rows at `indices` with `updates`, in order. A scalar update goes to every element."""
        return ScatterUpdate(build(
            scope, ScatterUpdate.OP_NAME, [ref, indices, updates], {"use_locking": use_locking}, name,
        ))


@operator
class Select(OperandOp):
    OP_NAME = "SelectV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, condition: OperandLike, t: OperandLike, e: OperandLike, *, name: str | None = None,
    ) -> Select:
        """`t` where `condition` holds, otherwise `e`. All three broadcast."""
        return Select(build(scope, Select.OP_NAME, [condition, t, e], {}, name))


@operator
class SetDiff1d(Op):
    OP_NAME = "ListDiff"
    out = output("out")
    idx = output("idx")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, *, out_idx: DType = _dtypes.int32, name: str | None = None,
    ) -> SetDiff1d:
        """The elements of `x` that are not in `y`, and their positions."""
        return SetDiff1d(build(scope, SetDiff1d.OP_NAME, [x, y], {"out_idx": out_idx}, name))


@operator
class SetSize(OperandOp):
    OP_NAME = "SetSize"
    size = output("size")

    @staticmethod
    def create(
        scope: Scope, set_indices: OperandLike, set_values: OperandLike, set_shape: OperandLike, *,
        validate_indices: bool = True, name: str | None = None,
    ) -> SetSize:
        """The number of distinct values in each set."""
        return SetSize(build(
            scope, SetSize.OP_NAME, [set_indices, set_values, set_shape], {"validate_indices": validate_indices}, name,
        ))


@operator
class Shape(OperandOp):
    OP_NAME = "Shape"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, out_type: DType = _dtypes.int32, name: str | None = None) -> Shape:
        """The dimensions of `input`."""
        return Shape(build(scope, Shape.OP_NAME, [input], {"out_type": out_type}, name))


@operator
class ShapeN(Op):
    OP_NAME = "ShapeN"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, input: Iterable[OperandLike], *, out_type: DType = _dtypes.int32, name: str | None = None,
    ) -> ShapeN:
        """The dimensions of each input."""
        return ShapeN(build(scope, ShapeN.OP_NAME, [input], {"out_type": out_type}, name))


@operator
class Size(OperandOp):
    OP_NAME = "Size"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, out_type: DType = _dtypes.int32, name: str | None = None) -> Size:
        """The number of elements."""
        return Size(build(scope, Size.OP_NAME, [input], {"out_type": out_type}, name))


@operator
class Slice(OperandOp):
    OP_NAME = "Slice"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, begin: OperandLike, size: OperandLike, *, name: str | None = None,
    ) -> Slice:
        """A box of `size` from `begin`. A size of -1 reaches the end of its axis."""
        return Slice(build(scope, Slice.OP_NAME, [input, begin, size], {}, name))


@operator
class Snapshot(OperandOp):
    OP_NAME = "Snapshot"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Snapshot:
        """The value of `input`."""
        return Snapshot(build(scope, Snapshot.OP_NAME, [input], {}, name))


@operator
class SpaceToBatchNd(OperandOp):
    OP_NAME = "SpaceToBatchND"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, block_shape: OperandLike, paddings: OperandLike, *, name: str | None = None,
    ) -> SpaceToBatchNd:
        """Pad, then make a batch entry of each position within a block."""
        return SpaceToBatchNd(build(scope, SpaceToBatchNd.OP_NAME, [input, block_shape, paddings], {}, name))


@operator
class Split(Op):
    OP_NAME = "Split"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, split_dim: OperandLike, value: OperandLike, num_split: int, *, name: str | None = None,
    ) -> Split:
        """Cut into equal pieces."""
        return Split(build(scope, Split.OP_NAME, [split_dim, value], {"num_split": num_split}, name))


@operator
class SplitV(Op):
    OP_NAME = "SplitV"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, size_splits: OperandLike, split_dim: OperandLike, num_split: int, *,
        name: str | None = None,
    ) -> SplitV:
        """Cut into pieces of given sizes, of which one may be -1 for what is left."""
        return SplitV(build(scope, SplitV.OP_NAME, [value, size_splits, split_dim], {"num_split": num_split}, name))


@operator
class Squeeze(OperandOp):
    OP_NAME = "Squeeze"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, squeeze_dims: Sequence[int] = (), name: str | None = None,
    ) -> Squeeze:
        """Remove the given axes, or else all those of size 1."""
        return Squeeze(build(scope, Squeeze.OP_NAME, [input], {"squeeze_dims": squeeze_dims}, name))


@operator
class StackClose(Op):
    OP_NAME = "StackCloseV2"

    @staticmethod
    def create(scope: Scope, handle: OperandLike, *, name: str | None = None) -> StackClose:
        """Nothing: a stack goes when its run ends."""
        return StackClose(build(scope, StackClose.OP_NAME, [handle], {}, name))


@operator
class StackCreate(OperandOp):
    OP_NAME = "StackV2"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, max_size: OperandLike, elem_type: DType, *, stack_name: str = "", name: str | None = None,
    ) -> StackCreate:
        """A new, empty stack."""
        return StackCreate(build(
            scope, StackCreate.OP_NAME, [max_size], {"elem_type": elem_type, "stack_name": stack_name}, name,
        ))


@operator
class StackPop(OperandOp):
    OP_NAME = "StackPopV2"
    elem = output("elem")

    @staticmethod
    def create(scope: Scope, handle: OperandLike, elem_type: DType, *, name: str | None = None) -> StackPop:
        """Take the newest item off the stack."""
        return StackPop(build(scope, StackPop.OP_NAME, [handle], {"elem_type": elem_type}, name))


@operator
class StackPush(OperandOp):
    OP_NAME = "StackPushV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, elem: OperandLike, *, swap_memory: bool = False, name: str | None = None,
    ) -> StackPush:
        """Put `elem` on the stack, and pass it on."""
        return StackPush(build(scope, StackPush.OP_NAME, [handle, elem], {"swap_memory": swap_memory}, name))


@operator
class StatefulPartitionedCall(Op):
    OP_NAME = "StatefulPartitionedCall"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, args: Iterable[OperandLike], Tout: Sequence[DType], f: FunctionRef | str, *, config: str = "",
        config_proto: str = "", executor_type: str = "", name: str | None = None,
    ) -> StatefulPartitionedCall:
        """The results of the function `f`."""
        return StatefulPartitionedCall(build(
            scope, StatefulPartitionedCall.OP_NAME, [args], {"Tout": Tout, "f": f, "config": config,
            "config_proto": config_proto, "executor_type": executor_type}, name,
        ))


@operator
class StatelessCase(Op):
    OP_NAME = "StatelessCase"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, branch_index: OperandLike, input: Iterable[OperandLike], Tout: Sequence[DType],
        branches: Sequence[FunctionRef | str], *, output_shapes: Sequence[_Shape] = (), name: str | None = None,
    ) -> StatelessCase:
        """The results of the function that `branch_index` picks; out of range, of the last."""
        return StatelessCase(build(
            scope, StatelessCase.OP_NAME, [branch_index, input], {"Tout": Tout, "branches": branches,
            "output_shapes": output_shapes}, name,
        ))


@operator
class StatelessIf(Op):
    OP_NAME = "StatelessIf"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, cond: OperandLike, input: Iterable[OperandLike], Tout: Sequence[DType],
        then_branch: FunctionRef | str, else_branch: FunctionRef | str, *, output_shapes: Sequence[_Shape] = (),
        name: str | None = None,
    ) -> StatelessIf:
        """The results of one of two functions of `input`."""
        return StatelessIf(build(
            scope, StatelessIf.OP_NAME, [cond, input], {"Tout": Tout, "then_branch": then_branch,
            "else_branch": else_branch, "output_shapes": output_shapes}, name,
        ))


@operator
class StatelessWhile(Op):
    OP_NAME = "StatelessWhile"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, input: Iterable[OperandLike], cond: FunctionRef | str, body: FunctionRef | str, *,
        output_shapes: Sequence[_Shape] = (), parallel_iterations: int = 10, name: str | None = None,
    ) -> StatelessWhile:
        """Apply `body` to the values for as long as `cond` of them holds."""
        return StatelessWhile(build(
            scope, StatelessWhile.OP_NAME, [input], {"cond": cond, "body": body, "output_shapes": output_shapes,
            "parallel_iterations": parallel_iterations}, name,
        ))


@operator
class StopGradient(OperandOp):
    OP_NAME = "StopGradient"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> StopGradient:
        """The value of `input`."""
        return StopGradient(build(scope, StopGradient.OP_NAME, [input], {}, name))


@operator
class StridedSlice(OperandOp):
    OP_NAME = "StridedSlice"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, begin: OperandLike, end: OperandLike, strides: OperandLike, *,
        begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0, new_axis_mask: int = 0,
        shrink_axis_mask: int = 0, name: str | None = None,
    ) -> StridedSlice:
        """Python's basic indexing."""
        return StridedSlice(build(
            scope, StridedSlice.OP_NAME, [input, begin, end, strides], {"begin_mask": begin_mask, "end_mask": end_mask,
            "ellipsis_mask": ellipsis_mask, "new_axis_mask": new_axis_mask, "shrink_axis_mask": shrink_axis_mask}, name,
        ))


@operator
class StridedSliceAssign(OperandOp):
    OP_NAME = "StridedSliceAssign"
    output_ref = output("output_ref")

    @staticmethod
    def create(
        scope: Scope, ref: OperandLike, begin: OperandLike, end: OperandLike, strides: OperandLike, value: OperandLike,
        *, begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0, new_axis_mask: int = 0,
        shrink_axis_mask: int = 0, name: str | None = None,
    ) -> StridedSliceAssign:
        """Replace a slice of the variable by `value`, which broadcasts."""
        return StridedSliceAssign(build(
            scope, StridedSliceAssign.OP_NAME, [ref, begin, end, strides, value], {"begin_mask": begin_mask,
            "end_mask": end_mask, "ellipsis_mask": ellipsis_mask, "new_axis_mask": new_axis_mask,
            "shrink_axis_mask": shrink_axis_mask}, name,
        ))


@operator
class StridedSliceGrad(OperandOp):
    OP_NAME = "StridedSliceGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, begin: OperandLike, end: OperandLike, strides: OperandLike, dy: OperandLike,
        *, begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0, new_axis_mask: int = 0,
        shrink_axis_mask: int = 0, name: str | None = None,
    ) -> StridedSliceGrad:
        """Zeros of `shape`, with `dy` where the slice was taken."""
        return StridedSliceGrad(build(
            scope, StridedSliceGrad.OP_NAME, [shape, begin, end, strides, dy], {"begin_mask": begin_mask,
            "end_mask": end_mask, "ellipsis_mask": ellipsis_mask, "new_axis_mask": new_axis_mask,
            "shrink_axis_mask": shrink_axis_mask}, name,
        ))


@operator
class Sum(OperandOp):
    OP_NAME = "Sum"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> Sum:
        """The sum along some axes."""
        return Sum(build(scope, Sum.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator
class SwitchCond(Op):
    OP_NAME = "Switch"
    output_false = output("output_false")
    output_true = output("output_true")

    @staticmethod
    def create(scope: Scope, data: OperandLike, pred: OperandLike, *, name: str | None = None) -> SwitchCond:
        """Send `data` to the output that `pred` picks; the other is dead."""
        return SwitchCond(build(scope, SwitchCond.OP_NAME, [data, pred], {}, name))


@operator
class TemporaryVariable(OperandOp):
    OP_NAME = "TemporaryVariable"
    ref = output("ref")

    @staticmethod
    def create(
        scope: Scope, shape: _Shape, dtype: DType, *, var_name: str = "", name: str | None = None,
    ) -> TemporaryVariable:
        """A variable that lasts until the run destroys it."""
        return TemporaryVariable(build(
            scope, TemporaryVariable.OP_NAME, [], {"shape": shape, "dtype": dtype, "var_name": var_name}, name,
        ))


@operator
class TensorArray(Op):
    OP_NAME = "TensorArrayV3"
    handle = output("handle")
    flow = output("flow")

    @staticmethod
    def create(
        scope: Scope, size: OperandLike, dtype: DType, *, element_shape: _Shape = None, dynamic_size: bool = False,
        clear_after_read: bool = True, identical_element_shapes: bool = False, tensor_array_name: str = "",
        name: str | None = None,
    ) -> TensorArray:
        """A new array of unset slots."""
        return TensorArray(build(
            scope, TensorArray.OP_NAME, [size], {"dtype": dtype, "element_shape": element_shape,
            "dynamic_size": dynamic_size, "clear_after_read": clear_after_read,
            "identical_element_shapes": identical_element_shapes, "tensor_array_name": tensor_array_name}, name,
        ))


@operator
class TensorArrayClose(Op):
    OP_NAME = "TensorArrayCloseV3"

    @staticmethod
    def create(scope: Scope, handle: OperandLike, *, name: str | None = None) -> TensorArrayClose:
        """Nothing: an array goes when its run ends."""
        return TensorArrayClose(build(scope, TensorArrayClose.OP_NAME, [handle], {}, name))


@operator
class TensorArrayConcat(Op):
    OP_NAME = "TensorArrayConcatV3"
    value = output("value")
    lengths = output("lengths")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, flow_in: OperandLike, dtype: DType, *, element_shape_except0: _Shape = None,
        name: str | None = None,
    ) -> TensorArrayConcat:
        """The items joined along their first axis, and the length of each."""
        return TensorArrayConcat(build(
            scope, TensorArrayConcat.OP_NAME, [handle, flow_in], {"dtype": dtype,
            "element_shape_except0": element_shape_except0}, name,
        ))


@operator
class TensorArrayGather(OperandOp):
    OP_NAME = "TensorArrayGatherV3"
    value = output("value")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, indices: OperandLike, flow_in: OperandLike, dtype: DType, *,
        element_shape: _Shape = None, name: str | None = None,
    ) -> TensorArrayGather:
        """The items at `indices` as the rows of one tensor."""
        return TensorArrayGather(build(
            scope, TensorArrayGather.OP_NAME, [handle, indices, flow_in], {"dtype": dtype,
            "element_shape": element_shape}, name,
        ))


@operator
class TensorArrayGrad(Op):
    OP_NAME = "TensorArrayGradV3"
    grad_handle = output("grad_handle")
    flow_out = output("flow_out")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, flow_in: OperandLike, source: str, *, name: str | None = None,
    ) -> TensorArrayGrad:
        """The array's gradient array for `source`, made on first use."""
        return TensorArrayGrad(build(scope, TensorArrayGrad.OP_NAME, [handle, flow_in], {"source": source}, name))


@operator
class TensorArrayGradWithShape(Op):
    OP_NAME = "TensorArrayGradWithShape"
    grad_handle = output("grad_handle")
    flow_out = output("flow_out")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, flow_in: OperandLike, shape_to_prepend: OperandLike, source: str, *,
        name: str | None = None,
    ) -> TensorArrayGradWithShape:
        """The array's gradient array for `source`, made on first use."""
        return TensorArrayGradWithShape(build(
            scope, TensorArrayGradWithShape.OP_NAME, [handle, flow_in, shape_to_prepend], {"source": source}, name,
        ))


@operator
class TensorArrayPack(OperandOp):
    OP_NAME = "TensorArrayPack"
    value = output("value")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, flow_in: OperandLike, dtype: DType, *, element_shape: _Shape = None,
        name: str | None = None,
    ) -> TensorArrayPack:
        """All the items as the rows of one tensor."""
        return TensorArrayPack(build(
            scope, TensorArrayPack.OP_NAME, [handle, flow_in], {"dtype": dtype, "element_shape": element_shape}, name,
        ))


@operator
class TensorArrayRead(OperandOp):
    OP_NAME = "TensorArrayReadV3"
    value = output("value")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, index: OperandLike, flow_in: OperandLike, dtype: DType, *,
        name: str | None = None,
    ) -> TensorArrayRead:
        """The item of one slot."""
        return TensorArrayRead(build(scope, TensorArrayRead.OP_NAME, [handle, index, flow_in], {"dtype": dtype}, name))


@operator
class TensorArrayScatter(OperandOp):
    OP_NAME = "TensorArrayScatterV3"
    flow_out = output("flow_out")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, indices: OperandLike, value: OperandLike, flow_in: OperandLike, *,
        name: str | None = None,
    ) -> TensorArrayScatter:
        """Set the slots at `indices` to the rows of `value`."""
        return TensorArrayScatter(build(scope, TensorArrayScatter.OP_NAME, [handle, indices, value, flow_in], {}, name))


@operator
class TensorArraySize(OperandOp):
    OP_NAME = "TensorArraySizeV3"
    size = output("size")

    @staticmethod
    def create(scope: Scope, handle: OperandLike, flow_in: OperandLike, *, name: str | None = None) -> TensorArraySize:
        """The number of slots."""
        return TensorArraySize(build(scope, TensorArraySize.OP_NAME, [handle, flow_in], {}, name))


@operator
class TensorArraySplit(OperandOp):
    OP_NAME = "TensorArraySplitV3"
    flow_out = output("flow_out")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, value: OperandLike, lengths: OperandLike, flow_in: OperandLike, *,
        name: str | None = None,
    ) -> TensorArraySplit:
        """Set the slots to consecutive pieces of `value` that have `lengths` rows."""
        return TensorArraySplit(build(scope, TensorArraySplit.OP_NAME, [handle, value, lengths, flow_in], {}, name))


@operator
class TensorArrayUnpack(OperandOp):
    OP_NAME = "TensorArrayUnpack"
    flow_out = output("flow_out")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, value: OperandLike, flow_in: OperandLike, *, name: str | None = None,
    ) -> TensorArrayUnpack:
        """Set the first slots to the rows of `value`."""
        return TensorArrayUnpack(build(scope, TensorArrayUnpack.OP_NAME, [handle, value, flow_in], {}, name))


@operator
class TensorArrayWrite(OperandOp):
    OP_NAME = "TensorArrayWriteV3"
    flow_out = output("flow_out")

    @staticmethod
    def create(
        scope: Scope, handle: OperandLike, index: OperandLike, value: OperandLike, flow_in: OperandLike, *,
        name: str | None = None,
    ) -> TensorArrayWrite:
        """Set one slot."""
        return TensorArrayWrite(build(scope, TensorArrayWrite.OP_NAME, [handle, index, value, flow_in], {}, name))


@operator
class TensorListConcat(Op):
    OP_NAME = "TensorListConcatV2"
    tensor = output("tensor")
    lengths = output("lengths")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, element_shape: OperandLike, leading_dims: OperandLike,
        element_dtype: DType, *, name: str | None = None,
    ) -> TensorListConcat:
        """The items joined along their first axis, and the length of each. `leading_dims` has those of unset slots."""
        return TensorListConcat(build(
            scope, TensorListConcat.OP_NAME, [input_handle, element_shape, leading_dims],
            {"element_dtype": element_dtype}, name,
        ))


@operator
class TensorListConcatLists(OperandOp):
    OP_NAME = "TensorListConcatLists"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_a: OperandLike, input_b: OperandLike, element_dtype: DType, *, name: str | None = None,
    ) -> TensorListConcatLists:
        """Each list of `input_a` followed by the items of its match in `input_b`."""
        return TensorListConcatLists(build(
            scope, TensorListConcatLists.OP_NAME, [input_a, input_b], {"element_dtype": element_dtype}, name,
        ))


@operator
class TensorListElementShape(OperandOp):
    OP_NAME = "TensorListElementShape"
    element_shape = output("element_shape")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, shape_type: DType, *, name: str | None = None,
    ) -> TensorListElementShape:
        """The shape that the items were declared to have, with -1 for what is unknown."""
        return TensorListElementShape(build(
            scope, TensorListElementShape.OP_NAME, [input_handle], {"shape_type": shape_type}, name,
        ))


@operator
class TensorListFromTensor(OperandOp):
    OP_NAME = "TensorListFromTensor"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, element_shape: OperandLike, *, name: str | None = None,
    ) -> TensorListFromTensor:
        """The list of a tensor's rows."""
        return TensorListFromTensor(build(scope, TensorListFromTensor.OP_NAME, [tensor, element_shape], {}, name))


@operator
class TensorListGather(OperandOp):
    OP_NAME = "TensorListGather"
    values = output("values")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, indices: OperandLike, element_shape: OperandLike, element_dtype: DType,
        *, name: str | None = None,
    ) -> TensorListGather:
        """The items at `indices` as the rows of one tensor."""
        return TensorListGather(build(
            scope, TensorListGather.OP_NAME, [input_handle, indices, element_shape], {"element_dtype": element_dtype},
            name,
        ))


@operator
class TensorListGetItem(OperandOp):
    OP_NAME = "TensorListGetItem"
    item = output("item")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, index: OperandLike, element_shape: OperandLike, element_dtype: DType,
        *, name: str | None = None,
    ) -> TensorListGetItem:
        """The item of one slot, or zeros if it is unset."""
        return TensorListGetItem(build(
            scope, TensorListGetItem.OP_NAME, [input_handle, index, element_shape], {"element_dtype": element_dtype},
            name,
        ))


@operator
class TensorListLength(OperandOp):
    OP_NAME = "TensorListLength"
    length = output("length")

    @staticmethod
    def create(scope: Scope, input_handle: OperandLike, *, name: str | None = None) -> TensorListLength:
        """The number of slots."""
        return TensorListLength(build(scope, TensorListLength.OP_NAME, [input_handle], {}, name))


@operator
class TensorListPopBack(Op):
    OP_NAME = "TensorListPopBack"
    output_handle = output("output_handle")
    tensor = output("tensor")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, element_shape: OperandLike, element_dtype: DType, *,
        name: str | None = None,
    ) -> TensorListPopBack:
        """The list without its last item, and that item."""
        return TensorListPopBack(build(
            scope, TensorListPopBack.OP_NAME, [input_handle, element_shape], {"element_dtype": element_dtype}, name,
        ))


@operator
class TensorListPushBack(OperandOp):
    OP_NAME = "TensorListPushBack"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, tensor: OperandLike, *, name: str | None = None,
    ) -> TensorListPushBack:
        """The list with one more item at its end."""
        return TensorListPushBack(build(scope, TensorListPushBack.OP_NAME, [input_handle, tensor], {}, name))


@operator
class TensorListPushBackBatch(OperandOp):
    OP_NAME = "TensorListPushBackBatch"
    output_handles = output("output_handles")

    @staticmethod
    def create(
        scope: Scope, input_handles: OperandLike, tensor: OperandLike, *, name: str | None = None,
    ) -> TensorListPushBackBatch:
        """Each list of a vector with its row of `tensor` pushed."""
        return TensorListPushBackBatch(build(scope, TensorListPushBackBatch.OP_NAME, [input_handles, tensor], {}, name))


@operator
class TensorListReserve(OperandOp):
    OP_NAME = "TensorListReserve"
    handle = output("handle")

    @staticmethod
    def create(
        scope: Scope, element_shape: OperandLike, num_elements: OperandLike, element_dtype: DType, *,
        name: str | None = None,
    ) -> TensorListReserve:
        """A list of unset slots."""
        return TensorListReserve(build(
            scope, TensorListReserve.OP_NAME, [element_shape, num_elements], {"element_dtype": element_dtype}, name,
        ))


@operator
class TensorListResize(OperandOp):
    OP_NAME = "TensorListResize"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, size: OperandLike, *, name: str | None = None,
    ) -> TensorListResize:
        """The list cut short, or with unset slots added."""
        return TensorListResize(build(scope, TensorListResize.OP_NAME, [input_handle, size], {}, name))


@operator
class TensorListScatter(OperandOp):
    OP_NAME = "TensorListScatterV2"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, indices: OperandLike, element_shape: OperandLike, num_elements: OperandLike,
        *, name: str | None = None,
    ) -> TensorListScatter:
        """A new list with the rows of `tensor` at `indices`. With -1 elements it is just long enough."""
        return TensorListScatter(build(
            scope, TensorListScatter.OP_NAME, [tensor, indices, element_shape, num_elements], {}, name,
        ))


@operator
class TensorListScatterIntoExistingList(OperandOp):
    OP_NAME = "TensorListScatterIntoExistingList"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, tensor: OperandLike, indices: OperandLike, *, name: str | None = None,
    ) -> TensorListScatterIntoExistingList:
        """The list with the rows of `tensor` at `indices`. It grows to hold them."""
        return TensorListScatterIntoExistingList(build(
            scope, TensorListScatterIntoExistingList.OP_NAME, [input_handle, tensor, indices], {}, name,
        ))


@operator
class TensorListSetItem(OperandOp):
    OP_NAME = "TensorListSetItem"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, index: OperandLike, item: OperandLike, *,
        resize_if_index_out_of_bounds: bool = False, name: str | None = None,
    ) -> TensorListSetItem:
        """The list with one slot set."""
        return TensorListSetItem(build(
            scope, TensorListSetItem.OP_NAME, [input_handle, index, item],
            {"resize_if_index_out_of_bounds": resize_if_index_out_of_bounds}, name,
        ))


@operator
class TensorListSplit(OperandOp):
    OP_NAME = "TensorListSplit"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, element_shape: OperandLike, lengths: OperandLike, *, name: str | None = None,
    ) -> TensorListSplit:
        """The list of consecutive pieces of `tensor` that have `lengths` rows."""
        return TensorListSplit(build(scope, TensorListSplit.OP_NAME, [tensor, element_shape, lengths], {}, name))


@operator
class TensorListStack(OperandOp):
    OP_NAME = "TensorListStack"
    tensor = output("tensor")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, element_shape: OperandLike, element_dtype: DType, *,
        num_elements: int = -1, name: str | None = None,
    ) -> TensorListStack:
        """The items as the rows of one tensor."""
        return TensorListStack(build(
            scope, TensorListStack.OP_NAME, [input_handle, element_shape], {"element_dtype": element_dtype,
            "num_elements": num_elements}, name,
        ))


@operator
class TensorMapErase(OperandOp):
    OP_NAME = "TensorMapErase"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, key: OperandLike, value_dtype: DType, *, name: str | None = None,
    ) -> TensorMapErase:
        """The map without `key`, which it must have."""
        return TensorMapErase(build(
            scope, TensorMapErase.OP_NAME, [input_handle, key], {"value_dtype": value_dtype}, name,
        ))


@operator
class TensorMapHasKey(OperandOp):
    OP_NAME = "TensorMapHasKey"
    has_key = output("has_key")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, key: OperandLike, *, name: str | None = None,
    ) -> TensorMapHasKey:
        """Whether the map has `key`."""
        return TensorMapHasKey(build(scope, TensorMapHasKey.OP_NAME, [input_handle, key], {}, name))


@operator
class TensorMapInsert(OperandOp):
    OP_NAME = "TensorMapInsert"
    output_handle = output("output_handle")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, key: OperandLike, value: OperandLike, *, name: str | None = None,
    ) -> TensorMapInsert:
        """The map with `value` under `key`, in place of any other."""
        return TensorMapInsert(build(scope, TensorMapInsert.OP_NAME, [input_handle, key, value], {}, name))


@operator
class TensorMapLookup(OperandOp):
    OP_NAME = "TensorMapLookup"
    value = output("value")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, key: OperandLike, value_dtype: DType, *, name: str | None = None,
    ) -> TensorMapLookup:
        """The value under `key`."""
        return TensorMapLookup(build(
            scope, TensorMapLookup.OP_NAME, [input_handle, key], {"value_dtype": value_dtype}, name,
        ))


@operator
class TensorMapSize(OperandOp):
    OP_NAME = "TensorMapSize"
    size = output("size")

    @staticmethod
    def create(scope: Scope, input_handle: OperandLike, *, name: str | None = None) -> TensorMapSize:
        """The number of keys."""
        return TensorMapSize(build(scope, TensorMapSize.OP_NAME, [input_handle], {}, name))


@operator
class TensorMapStackKeys(OperandOp):
    OP_NAME = "TensorMapStackKeys"
    keys = output("keys")

    @staticmethod
    def create(
        scope: Scope, input_handle: OperandLike, key_dtype: DType, *, name: str | None = None,
    ) -> TensorMapStackKeys:
        """The keys as the rows of one tensor, in no promised order."""
        return TensorMapStackKeys(build(
            scope, TensorMapStackKeys.OP_NAME, [input_handle], {"key_dtype": key_dtype}, name,
        ))


@operator
class TensorScatterNdAdd(OperandOp):
    OP_NAME = "TensorScatterAdd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, indices: OperandLike, updates: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> TensorScatterNdAdd:
        """A copy of `tensor` with the addressed slices replaced by, or combined with, `updates`."""
        return TensorScatterNdAdd(build(
            scope, TensorScatterNdAdd.OP_NAME, [tensor, indices, updates], {"bad_indices_policy": bad_indices_policy},
            name,
        ))


@operator
class TensorScatterNdMax(OperandOp):
    OP_NAME = "TensorScatterMax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, indices: OperandLike, updates: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> TensorScatterNdMax:
        """A copy of `tensor` with the addressed slices replaced by, or combined with, `updates`."""
        return TensorScatterNdMax(build(
            scope, TensorScatterNdMax.OP_NAME, [tensor, indices, updates], {"bad_indices_policy": bad_indices_policy},
            name,
        ))


@operator
class TensorScatterNdMin(OperandOp):
    OP_NAME = "TensorScatterMin"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, indices: OperandLike, updates: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> TensorScatterNdMin:
        """A copy of `tensor` with the addressed slices replaced by, or combined with, `updates`."""
        return TensorScatterNdMin(build(
            scope, TensorScatterNdMin.OP_NAME, [tensor, indices, updates], {"bad_indices_policy": bad_indices_policy},
            name,
        ))


@operator
class TensorScatterNdSub(OperandOp):
    OP_NAME = "TensorScatterSub"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, indices: OperandLike, updates: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> TensorScatterNdSub:
        """A copy of `tensor` with the addressed slices replaced by, or combined with, `updates`."""
        return TensorScatterNdSub(build(
            scope, TensorScatterNdSub.OP_NAME, [tensor, indices, updates], {"bad_indices_policy": bad_indices_policy},
            name,
        ))


@operator
class TensorScatterNdUpdate(OperandOp):
    OP_NAME = "TensorScatterUpdate"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, tensor: OperandLike, indices: OperandLike, updates: OperandLike, *, bad_indices_policy: str = "",
        name: str | None = None,
    ) -> TensorScatterNdUpdate:
        """A copy of `tensor` with the addressed slices replaced by, or combined with, `updates`."""
        return TensorScatterNdUpdate(build(
            scope, TensorScatterNdUpdate.OP_NAME, [tensor, indices, updates],
            {"bad_indices_policy": bad_indices_policy}, name,
        ))


@operator
class TensorStridedSliceUpdate(OperandOp):
    OP_NAME = "TensorStridedSliceUpdate"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, begin: OperandLike, end: OperandLike, strides: OperandLike,
        value: OperandLike, *, begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0, new_axis_mask: int = 0,
        shrink_axis_mask: int = 0, name: str | None = None,
    ) -> TensorStridedSliceUpdate:
        """`input` with a slice replaced by `value`, which broadcasts."""
        return TensorStridedSliceUpdate(build(
            scope, TensorStridedSliceUpdate.OP_NAME, [input, begin, end, strides, value], {"begin_mask": begin_mask,
            "end_mask": end_mask, "ellipsis_mask": ellipsis_mask, "new_axis_mask": new_axis_mask,
            "shrink_axis_mask": shrink_axis_mask}, name,
        ))


@operator
class Tile(OperandOp):
    OP_NAME = "Tile"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, multiples: OperandLike, *, name: str | None = None) -> Tile:
        """Repeat the whole tensor along each axis."""
        return Tile(build(scope, Tile.OP_NAME, [input, multiples], {}, name))


@operator
class Timestamp(OperandOp):
    OP_NAME = "Timestamp"
    ts = output("ts")

    @staticmethod
    def create(scope: Scope, *, name: str | None = None) -> Timestamp:
        """The seconds since the Unix epoch."""
        return Timestamp(build(scope, Timestamp.OP_NAME, [], {}, name))


@operator
class Unique(Op):
    OP_NAME = "UniqueV2"
    y = output("y")
    idx = output("idx")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, axis: OperandLike, *, out_idx: DType = _dtypes.int32, name: str | None = None,
    ) -> Unique:
        """The distinct slices in order of first appearance, which of them each slice is, and how often each appears."""
        return Unique(build(scope, Unique.OP_NAME, [x, axis], {"out_idx": out_idx}, name))


@operator
class UniqueWithCounts(Op):
    OP_NAME = "UniqueWithCountsV2"
    y = output("y")
    idx = output("idx")
    count = output("count")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, axis: OperandLike, *, out_idx: DType = _dtypes.int32, name: str | None = None,
    ) -> UniqueWithCounts:
        """The distinct slices in order of first appearance, which of them each slice is, and how often each appears."""
        return UniqueWithCounts(build(scope, UniqueWithCounts.OP_NAME, [x, axis], {"out_idx": out_idx}, name))


@operator
class Unpack(Op):
    OP_NAME = "Unpack"
    output = output_list("output")

    @staticmethod
    def create(scope: Scope, value: OperandLike, num: int, *, axis: int = 0, name: str | None = None) -> Unpack:
        """The `num` slices along an axis."""
        return Unpack(build(scope, Unpack.OP_NAME, [value], {"num": num, "axis": axis}, name))


@operator
class UnravelIndex(OperandOp):
    OP_NAME = "UnravelIndex"
    output = output("output")

    @staticmethod
    def create(scope: Scope, indices: OperandLike, dims: OperandLike, *, name: str | None = None) -> UnravelIndex:
        """The coordinates of row-major positions, one row for each axis."""
        return UnravelIndex(build(scope, UnravelIndex.OP_NAME, [indices, dims], {}, name))


@operator
class UpperBound(OperandOp):
    OP_NAME = "UpperBound"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, sorted_inputs: OperandLike, values: OperandLike, *, out_type: DType = _dtypes.int32,
        name: str | None = None,
    ) -> UpperBound:
        """The last place in its row where each value can be inserted."""
        return UpperBound(build(scope, UpperBound.OP_NAME, [sorted_inputs, values], {"out_type": out_type}, name))


@operator
class VarHandleOp(OperandOp):
    OP_NAME = "VarHandleOp"
    resource = output("resource")

    @staticmethod
    def create(
        scope: Scope, dtype: DType, shape: _Shape, *, container: str = "", shared_name: str = "", debug_name: str = "",
        allowed_devices: Sequence[str] = (), name: str | None = None,
    ) -> VarHandleOp:
        """The session's variable of this node's name."""
        return VarHandleOp(build(
            scope, VarHandleOp.OP_NAME, [], {"container": container, "shared_name": shared_name,
            "debug_name": debug_name, "dtype": dtype, "shape": shape, "allowed_devices": allowed_devices}, name,
        ))


@operator
class VarIsInitializedOp(OperandOp):
    OP_NAME = "VarIsInitializedOp"
    is_initialized = output("is_initialized")

    @staticmethod
    def create(scope: Scope, resource: OperandLike, *, name: str | None = None) -> VarIsInitializedOp:
        """Whether the variable has a value."""
        return VarIsInitializedOp(build(scope, VarIsInitializedOp.OP_NAME, [resource], {}, name))


@operator(name="ref_variable")
class Variable(OperandOp):
    OP_NAME = "VariableV2"
    ref = output("ref")

    @staticmethod
    def create(
        scope: Scope, shape: _Shape, dtype: DType, *, container: str = "", shared_name: str = "",
        name: str | None = None,
    ) -> Variable:
        """The session's variable of this node's name."""
        return Variable(build(
            scope, Variable.OP_NAME, [], {"shape": shape, "dtype": dtype, "container": container,
            "shared_name": shared_name}, name,
        ))


@operator
class VariableShape(OperandOp):
    OP_NAME = "VariableShape"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, out_type: DType = _dtypes.int32, name: str | None = None,
    ) -> VariableShape:
        """The shape of the variable's value."""
        return VariableShape(build(scope, VariableShape.OP_NAME, [input], {"out_type": out_type}, name))


@operator
class Where(OperandOp):
    OP_NAME = "Where"
    index = output("index")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Where:
        """The coordinates of the elements that are not zero, one row each."""
        return Where(build(scope, Where.OP_NAME, [input], {}, name))


@operator
class While(Op):
    OP_NAME = "While"
    output = output_list("output")

    @staticmethod
    def create(
        scope: Scope, input: Iterable[OperandLike], cond: FunctionRef | str, body: FunctionRef | str, *,
        output_shapes: Sequence[_Shape] = (), parallel_iterations: int = 10, name: str | None = None,
    ) -> While:
        """Apply `body` to the values for as long as `cond` of them holds."""
        return While(build(
            scope, While.OP_NAME, [input], {"cond": cond, "body": body, "output_shapes": output_shapes,
            "parallel_iterations": parallel_iterations}, name,
        ))


@operator
class ZerosLike(OperandOp):
    OP_NAME = "ZerosLike"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> ZerosLike:
        """Zeros of the shape and dtype of `x`; for a list, a list of zeros."""
        return ZerosLike(build(scope, ZerosLike.OP_NAME, [x], {}, name))
