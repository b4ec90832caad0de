"""The ops of `ops.ragged`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="ragged")
class RaggedBincount(OperandOp):
    OP_NAME = "RaggedBincount"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, splits: OperandLike, values: OperandLike, size: OperandLike, weights: OperandLike, *,
        binary_output: bool = False, name: str | None = None,
    ) -> RaggedBincount:
        """The counts of the values of each row of a ragged matrix."""
        return RaggedBincount(build(
            scope, RaggedBincount.OP_NAME, [splits, values, size, weights], {"binary_output": binary_output}, name,
        ))


@operator(group="ragged")
class RaggedCountSparseOutput(Op):
    OP_NAME = "RaggedCountSparseOutput"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_dense_shape = output("output_dense_shape")

    @staticmethod
    def create(
        scope: Scope, splits: OperandLike, values: OperandLike, weights: OperandLike, binary_output: bool, *,
        minlength: int = -1, maxlength: int = -1, name: str | None = None,
    ) -> RaggedCountSparseOutput:
        """The counts of the values in each row of a ragged tensor."""
        return RaggedCountSparseOutput(build(
            scope, RaggedCountSparseOutput.OP_NAME, [splits, values, weights], {"minlength": minlength,
            "maxlength": maxlength, "binary_output": binary_output}, name,
        ))


@operator(group="ragged")
class RaggedCross(Op):
    OP_NAME = "RaggedCross"
    output_values = output("output_values")
    output_row_splits = output("output_row_splits")

    @staticmethod
    def create(
        scope: Scope, ragged_values: Iterable[OperandLike], ragged_row_splits: Iterable[OperandLike],
        sparse_indices: Iterable[OperandLike], sparse_values: Iterable[OperandLike],
        sparse_shape: Iterable[OperandLike], dense_inputs: Iterable[OperandLike], input_order: str, hashed_output: bool,
        num_buckets: int, hash_key: int, out_values_type: DType, out_row_splits_type: DType, *, name: str | None = None,
    ) -> RaggedCross:
        """The crosses of ragged (R), sparse (S) and dense (D) columns, taken in the order of those letters."""
        return RaggedCross(build(
            scope, RaggedCross.OP_NAME, [ragged_values, ragged_row_splits, sparse_indices, sparse_values, sparse_shape,
            dense_inputs], {"input_order": input_order, "hashed_output": hashed_output, "num_buckets": num_buckets,
            "hash_key": hash_key, "out_values_type": out_values_type, "out_row_splits_type": out_row_splits_type}, name,
        ))


@operator(group="ragged")
class RaggedFillEmptyRows(Op):
    OP_NAME = "RaggedFillEmptyRows"
    output_value_rowids = output("output_value_rowids")
    output_values = output("output_values")
    empty_row_indicator = output("empty_row_indicator")
    reverse_index_map = output("reverse_index_map")

    @staticmethod
    def create(
        scope: Scope, value_rowids: OperandLike, values: OperandLike, nrows: OperandLike, default_value: OperandLike, *,
        name: str | None = None,
    ) -> RaggedFillEmptyRows:
        """Put the default into each empty row: the row ids, the values, which rows were empty and where each value
        went."""
        return RaggedFillEmptyRows(build(
            scope, RaggedFillEmptyRows.OP_NAME, [value_rowids, values, nrows, default_value], {}, name,
        ))


@operator(group="ragged")
class RaggedFillEmptyRowsGrad(Op):
    OP_NAME = "RaggedFillEmptyRowsGrad"
    d_values = output("d_values")
    d_default_value = output("d_default_value")

    @staticmethod
    def create(
        scope: Scope, reverse_index_map: OperandLike, grad_values: OperandLike, *, name: str | None = None,
    ) -> RaggedFillEmptyRowsGrad:
        """The gradients of the values that were there, and of the default."""
        return RaggedFillEmptyRowsGrad(build(
            scope, RaggedFillEmptyRowsGrad.OP_NAME, [reverse_index_map, grad_values], {}, name,
        ))


@operator(group="ragged")
class RaggedGather(Op):
    OP_NAME = "RaggedGather"
    output_nested_splits = output_list("output_nested_splits")
    output_dense_values = output("output_dense_values")

    @staticmethod
    def create(
        scope: Scope, params_nested_splits: Iterable[OperandLike], params_dense_values: OperandLike,
        indices: OperandLike, OUTPUT_RAGGED_RANK: int, *, name: str | None = None,
    ) -> RaggedGather:
        """The rows of a ragged tensor that `indices` picks."""
        return RaggedGather(build(
            scope, RaggedGather.OP_NAME, [params_nested_splits, params_dense_values, indices],
            {"OUTPUT_RAGGED_RANK": OUTPUT_RAGGED_RANK}, name,
        ))


@operator(group="ragged")
class RaggedRange(Op):
    OP_NAME = "RaggedRange"
    rt_nested_splits = output("rt_nested_splits")
    rt_dense_values = output("rt_dense_values")

    @staticmethod
    def create(
        scope: Scope, starts: OperandLike, limits: OperandLike, deltas: OperandLike, *, Tsplits: DType = _dtypes.int64,
        name: str | None = None,
    ) -> RaggedRange:
        """A row for each range. Any of the three inputs may be a scalar."""
        return RaggedRange(build(scope, RaggedRange.OP_NAME, [starts, limits, deltas], {"Tsplits": Tsplits}, name))


@operator(group="ragged")
class RaggedTensorFromVariant(Op):
    OP_NAME = "RaggedTensorFromVariant"
    output_nested_splits = output_list("output_nested_splits")
    output_dense_values = output("output_dense_values")

    @staticmethod
    def create(
        scope: Scope, encoded_ragged: OperandLike, input_ragged_rank: int, output_ragged_rank: int, Tvalues: DType, *,
        Tsplits: DType = _dtypes.int64, name: str | None = None,
    ) -> RaggedTensorFromVariant:
        """The ragged tensors in some variants, stacked along the axes of those."""
        return RaggedTensorFromVariant(build(
            scope, RaggedTensorFromVariant.OP_NAME, [encoded_ragged], {"input_ragged_rank": input_ragged_rank,
            "output_ragged_rank": output_ragged_rank, "Tvalues": Tvalues, "Tsplits": Tsplits}, name,
        ))


@operator(group="ragged")
class RaggedTensorToSparse(Op):
    OP_NAME = "RaggedTensorToSparse"
    sparse_indices = output("sparse_indices")
    sparse_values = output("sparse_values")
    sparse_dense_shape = output("sparse_dense_shape")

    @staticmethod
    def create(
        scope: Scope, rt_nested_splits: Iterable[OperandLike], rt_dense_values: OperandLike, *, name: str | None = None,
    ) -> RaggedTensorToSparse:
        """The indices, values and dense shape of a ragged tensor."""
        return RaggedTensorToSparse(build(
            scope, RaggedTensorToSparse.OP_NAME, [rt_nested_splits, rt_dense_values], {}, name,
        ))


@operator(group="ragged")
class RaggedTensorToTensor(OperandOp):
    OP_NAME = "RaggedTensorToTensor"
    result = output("result")

    @staticmethod
    def create(
        scope: Scope, shape: OperandLike, values: OperandLike, default_value: OperandLike,
        row_partition_tensors: Iterable[OperandLike], row_partition_types: Sequence[str], *, name: str | None = None,
    ) -> RaggedTensorToTensor:
        """A ragged tensor cut or padded to `shape`, in which -1 stands for the greatest length."""
        return RaggedTensorToTensor(build(
            scope, RaggedTensorToTensor.OP_NAME, [shape, values, default_value, row_partition_tensors],
            {"row_partition_types": row_partition_types}, name,
        ))


@operator(group="ragged")
class RaggedTensorToVariant(OperandOp):
    OP_NAME = "RaggedTensorToVariant"
    encoded_ragged = output("encoded_ragged")

    @staticmethod
    def create(
        scope: Scope, rt_nested_splits: Iterable[OperandLike], rt_dense_values: OperandLike, batched_input: bool, *,
        name: str | None = None,
    ) -> RaggedTensorToVariant:
        """A ragged tensor as one variant, or as a vector of them with one for each row."""
        return RaggedTensorToVariant(build(
            scope, RaggedTensorToVariant.OP_NAME, [rt_nested_splits, rt_dense_values], {"batched_input": batched_input},
            name,
        ))
