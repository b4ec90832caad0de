"""The ops of `ops.sparse`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="sparse")
class AddManySparseToTensorsMap(OperandOp):
    OP_NAME = "AddManySparseToTensorsMap"
    sparse_handles = output("sparse_handles")

    @staticmethod
    def create(
        scope: Scope, sparse_indices: OperandLike, sparse_values: OperandLike, sparse_shape: OperandLike, *,
        container: str = "", shared_name: str = "", name: str | None = None,
    ) -> AddManySparseToTensorsMap:
        """A handle for each slice along the first axis."""
        return AddManySparseToTensorsMap(build(
            scope, AddManySparseToTensorsMap.OP_NAME, [sparse_indices, sparse_values, sparse_shape],
            {"container": container, "shared_name": shared_name}, name,
        ))


@operator(group="sparse")
class AddSparseToTensorsMap(OperandOp):
    OP_NAME = "AddSparseToTensorsMap"
    sparse_handle = output("sparse_handle")

    @staticmethod
    def create(
        scope: Scope, sparse_indices: OperandLike, sparse_values: OperandLike, sparse_shape: OperandLike, *,
        container: str = "", shared_name: str = "", name: str | None = None,
    ) -> AddSparseToTensorsMap:
        """The handle under which a sparse tensor now waits."""
        return AddSparseToTensorsMap(build(
            scope, AddSparseToTensorsMap.OP_NAME, [sparse_indices, sparse_values, sparse_shape],
            {"container": container, "shared_name": shared_name}, name,
        ))


@operator(group="sparse")
class DenseCountSparseOutput(Op):
    OP_NAME = "DenseCountSparseOutput"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_dense_shape = output("output_dense_shape")

    @staticmethod
    def create(
        scope: Scope, values: OperandLike, weights: OperandLike, binary_output: bool, *, minlength: int = -1,
        maxlength: int = -1, name: str | None = None,
    ) -> DenseCountSparseOutput:
        """The counts of the values in a vector, or in each row of a matrix."""
        return DenseCountSparseOutput(build(
            scope, DenseCountSparseOutput.OP_NAME, [values, weights], {"minlength": minlength, "maxlength": maxlength,
            "binary_output": binary_output}, name,
        ))


@operator(group="sparse")
class DenseToDenseSetOperation(Op):
    OP_NAME = "DenseToDenseSetOperation"
    result_indices = output("result_indices")
    result_values = output("result_values")
    result_shape = output("result_shape")

    @staticmethod
    def create(
        scope: Scope, set1: OperandLike, set2: OperandLike, set_operation: str, *, validate_indices: bool = True,
        name: str | None = None,
    ) -> DenseToDenseSetOperation:
        """The union, intersection or a difference of each two sets, sorted."""
        return DenseToDenseSetOperation(build(
            scope, DenseToDenseSetOperation.OP_NAME, [set1, set2], {"set_operation": set_operation,
            "validate_indices": validate_indices}, name,
        ))


@operator(group="sparse")
class DenseToSparseSetOperation(Op):
    OP_NAME = "DenseToSparseSetOperation"
    result_indices = output("result_indices")
    result_values = output("result_values")
    result_shape = output("result_shape")

    @staticmethod
    def create(
        scope: Scope, set1: OperandLike, set2_indices: OperandLike, set2_values: OperandLike, set2_shape: OperandLike,
        set_operation: str, *, validate_indices: bool = True, name: str | None = None,
    ) -> DenseToSparseSetOperation:
        """As DenseToDenseSetOperation, with the second sets sparse."""
        return DenseToSparseSetOperation(build(
            scope, DenseToSparseSetOperation.OP_NAME, [set1, set2_indices, set2_values, set2_shape],
            {"set_operation": set_operation, "validate_indices": validate_indices}, name,
        ))


@operator(group="sparse")
class DeserializeSparse(Op):
    OP_NAME = "DeserializeSparse"
    sparse_indices = output("sparse_indices")
    sparse_values = output("sparse_values")
    sparse_shape = output("sparse_shape")

    @staticmethod
    def create(
        scope: Scope, serialized_sparse: OperandLike, dtype: DType, *, name: str | None = None,
    ) -> DeserializeSparse:
        """One sparse tensor of all the packed ones, whose arrangement gives its first axes."""
        return DeserializeSparse(build(scope, DeserializeSparse.OP_NAME, [serialized_sparse], {"dtype": dtype}, name))


@operator(group="sparse")
class SparseAdd(Op):
    OP_NAME = "SparseAdd"
    sum_indices = output("sum_indices")
    sum_values = output("sum_values")
    sum_shape = output("sum_shape")

    @staticmethod
    def create(
        scope: Scope, a_indices: OperandLike, a_values: OperandLike, a_shape: OperandLike, b_indices: OperandLike,
        b_values: OperandLike, b_shape: OperandLike, thresh: OperandLike, *, name: str | None = None,
    ) -> SparseAdd:
        """The sum. Where two entries add up to less than `thresh` in magnitude, none is kept."""
        return SparseAdd(build(
            scope, SparseAdd.OP_NAME, [a_indices, a_values, a_shape, b_indices, b_values, b_shape, thresh], {}, name,
        ))


@operator(group="sparse")
class SparseAddGrad(Op):
    OP_NAME = "SparseAddGrad"
    a_val_grad = output("a_val_grad")
    b_val_grad = output("b_val_grad")

    @staticmethod
    def create(
        scope: Scope, backprop_val_grad: OperandLike, a_indices: OperandLike, b_indices: OperandLike,
        sum_indices: OperandLike, *, name: str | None = None,
    ) -> SparseAddGrad:
        """The gradient of the sum at the entries of each operand."""
        return SparseAddGrad(build(
            scope, SparseAddGrad.OP_NAME, [backprop_val_grad, a_indices, b_indices, sum_indices], {}, name,
        ))


@operator(group="sparse")
class SparseBincount(OperandOp):
    OP_NAME = "SparseBincount"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, indices: OperandLike, values: OperandLike, dense_shape: OperandLike, size: OperandLike,
        weights: OperandLike, *, binary_output: bool = False, name: str | None = None,
    ) -> SparseBincount:
        """The counts of the values of a sparse vector, or of each row of a sparse matrix."""
        return SparseBincount(build(
            scope, SparseBincount.OP_NAME, [indices, values, dense_shape, size, weights],
            {"binary_output": binary_output}, name,
        ))


@operator(group="sparse")
class SparseConcat(Op):
    OP_NAME = "SparseConcat"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, indices: Iterable[OperandLike], values: Iterable[OperandLike], shapes: Iterable[OperandLike],
        concat_dim: int, *, name: str | None = None,
    ) -> SparseConcat:
        """Join along an axis, with the entries in row-major order."""
        return SparseConcat(build(
            scope, SparseConcat.OP_NAME, [indices, values, shapes], {"concat_dim": concat_dim}, name,
        ))


@operator(group="sparse")
class SparseCountSparseOutput(Op):
    OP_NAME = "SparseCountSparseOutput"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_dense_shape = output("output_dense_shape")

    @staticmethod
    def create(
        scope: Scope, indices: OperandLike, values: OperandLike, dense_shape: OperandLike, weights: OperandLike,
        binary_output: bool, *, minlength: int = -1, maxlength: int = -1, name: str | None = None,
    ) -> SparseCountSparseOutput:
        """The counts of the values in a sparse vector, or in each row of a sparse matrix."""
        return SparseCountSparseOutput(build(
            scope, SparseCountSparseOutput.OP_NAME, [indices, values, dense_shape, weights], {"minlength": minlength,
            "maxlength": maxlength, "binary_output": binary_output}, name,
        ))


@operator(group="sparse")
class SparseCross(Op):
    OP_NAME = "SparseCrossV2"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, indices: Iterable[OperandLike], values: Iterable[OperandLike], shapes: Iterable[OperandLike],
        dense_inputs: Iterable[OperandLike], sep: OperandLike, *, name: str | None = None,
    ) -> SparseCross:
        """The crosses of sparse and dense columns, joined by `sep`."""
        return SparseCross(build(scope, SparseCross.OP_NAME, [indices, values, shapes, dense_inputs, sep], {}, name))


@operator(group="sparse")
class SparseCrossHashed(Op):
    OP_NAME = "SparseCrossHashed"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, indices: Iterable[OperandLike], values: Iterable[OperandLike], shapes: Iterable[OperandLike],
        dense_inputs: Iterable[OperandLike], num_buckets: OperandLike, strong_hash: OperandLike, salt: OperandLike, *,
        name: str | None = None,
    ) -> SparseCrossHashed:
        """The hash buckets of the crosses of sparse and dense columns, by FarmHash or by SipHash under `salt`."""
        return SparseCrossHashed(build(
            scope, SparseCrossHashed.OP_NAME, [indices, values, shapes, dense_inputs, num_buckets, strong_hash, salt],
            {}, name,
        ))


@operator(group="sparse")
class SparseDenseCwiseAdd(OperandOp):
    OP_NAME = "SparseDenseCwiseAdd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, sp_indices: OperandLike, sp_values: OperandLike, sp_shape: OperandLike, dense: OperandLike, *,
        name: str | None = None,
    ) -> SparseDenseCwiseAdd:
        """Each value combined with the element at its index of `dense`, which broadcasts."""
        return SparseDenseCwiseAdd(build(
            scope, SparseDenseCwiseAdd.OP_NAME, [sp_indices, sp_values, sp_shape, dense], {}, name,
        ))


@operator(group="sparse")
class SparseDenseCwiseDiv(OperandOp):
    OP_NAME = "SparseDenseCwiseDiv"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, sp_indices: OperandLike, sp_values: OperandLike, sp_shape: OperandLike, dense: OperandLike, *,
        name: str | None = None,
    ) -> SparseDenseCwiseDiv:
        """Each value combined with the element at its index of `dense`, which broadcasts."""
        return SparseDenseCwiseDiv(build(
            scope, SparseDenseCwiseDiv.OP_NAME, [sp_indices, sp_values, sp_shape, dense], {}, name,
        ))


@operator(group="sparse")
class SparseDenseCwiseMul(OperandOp):
    OP_NAME = "SparseDenseCwiseMul"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, sp_indices: OperandLike, sp_values: OperandLike, sp_shape: OperandLike, dense: OperandLike, *,
        name: str | None = None,
    ) -> SparseDenseCwiseMul:
        """Each value combined with the element at its index of `dense`, which broadcasts."""
        return SparseDenseCwiseMul(build(
            scope, SparseDenseCwiseMul.OP_NAME, [sp_indices, sp_values, sp_shape, dense], {}, name,
        ))


@operator(group="sparse")
class SparseFillEmptyRows(Op):
    OP_NAME = "SparseFillEmptyRows"
    output_indices = output("output_indices")
    output_values = output("output_values")
    empty_row_indicator = output("empty_row_indicator")
    reverse_index_map = output("reverse_index_map")

    @staticmethod
    def create(
        scope: Scope, indices: OperandLike, values: OperandLike, dense_shape: OperandLike, default_value: OperandLike,
        *, name: str | None = None,
    ) -> SparseFillEmptyRows:
        """The entries sorted by row, with a default in each empty row; which rows those are; and where each entry
        went."""
        return SparseFillEmptyRows(build(
            scope, SparseFillEmptyRows.OP_NAME, [indices, values, dense_shape, default_value], {}, name,
        ))


@operator(group="sparse")
class SparseFillEmptyRowsGrad(Op):
    OP_NAME = "SparseFillEmptyRowsGrad"
    d_values = output("d_values")
    d_default_value = output("d_default_value")

    @staticmethod
    def create(
        scope: Scope, reverse_index_map: OperandLike, grad_values: OperandLike, *, name: str | None = None,
    ) -> SparseFillEmptyRowsGrad:
        """The gradient of the original values, and that of the default."""
        return SparseFillEmptyRowsGrad(build(
            scope, SparseFillEmptyRowsGrad.OP_NAME, [reverse_index_map, grad_values], {}, name,
        ))


@operator(group="sparse")
class SparseMatMul(OperandOp):
    OP_NAME = "SparseMatMul"
    product = output("product")

    @staticmethod
    def create(
        scope: Scope, a: OperandLike, b: OperandLike, *, transpose_a: bool = False, transpose_b: bool = False,
        a_is_sparse: bool = False, b_is_sparse: bool = False, name: str | None = None,
    ) -> SparseMatMul:
        """The float32 product of two dense matrices that may hold many zeros."""
        return SparseMatMul(build(
            scope, SparseMatMul.OP_NAME, [a, b], {"transpose_a": transpose_a, "transpose_b": transpose_b,
            "a_is_sparse": a_is_sparse, "b_is_sparse": b_is_sparse}, name,
        ))


@operator(group="sparse")
class SparseReduceMax(OperandOp):
    OP_NAME = "SparseReduceMax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_indices: OperandLike, input_values: OperandLike, input_shape: OperandLike,
        reduction_axes: OperandLike, *, keep_dims: bool = False, name: str | None = None,
    ) -> SparseReduceMax:
        """The reduction of the entries that there are, and zero where there are none."""
        return SparseReduceMax(build(
            scope, SparseReduceMax.OP_NAME, [input_indices, input_values, input_shape, reduction_axes],
            {"keep_dims": keep_dims}, name,
        ))


@operator(group="sparse")
class SparseReduceMaxSparse(Op):
    OP_NAME = "SparseReduceMaxSparse"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, input_indices: OperandLike, input_values: OperandLike, input_shape: OperandLike,
        reduction_axes: OperandLike, *, keep_dims: bool = False, name: str | None = None,
    ) -> SparseReduceMaxSparse:
        """The reduction of the entries that there are, as a sparse tensor."""
        return SparseReduceMaxSparse(build(
            scope, SparseReduceMaxSparse.OP_NAME, [input_indices, input_values, input_shape, reduction_axes],
            {"keep_dims": keep_dims}, name,
        ))


@operator(group="sparse")
class SparseReduceSum(OperandOp):
    OP_NAME = "SparseReduceSum"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_indices: OperandLike, input_values: OperandLike, input_shape: OperandLike,
        reduction_axes: OperandLike, *, keep_dims: bool = False, name: str | None = None,
    ) -> SparseReduceSum:
        """The reduction of the entries that there are, and zero where there are none."""
        return SparseReduceSum(build(
            scope, SparseReduceSum.OP_NAME, [input_indices, input_values, input_shape, reduction_axes],
            {"keep_dims": keep_dims}, name,
        ))


@operator(group="sparse")
class SparseReduceSumSparse(Op):
    OP_NAME = "SparseReduceSumSparse"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, input_indices: OperandLike, input_values: OperandLike, input_shape: OperandLike,
        reduction_axes: OperandLike, *, keep_dims: bool = False, name: str | None = None,
    ) -> SparseReduceSumSparse:
        """The reduction of the entries that there are, as a sparse tensor."""
        return SparseReduceSumSparse(build(
            scope, SparseReduceSumSparse.OP_NAME, [input_indices, input_values, input_shape, reduction_axes],
            {"keep_dims": keep_dims}, name,
        ))


@operator(group="sparse")
class SparseReorder(Op):
    OP_NAME = "SparseReorder"
    output_indices = output("output_indices")
    output_values = output("output_values")

    @staticmethod
    def create(
        scope: Scope, input_indices: OperandLike, input_values: OperandLike, input_shape: OperandLike, *,
        name: str | None = None,
    ) -> SparseReorder:
        """The entries in row-major order."""
        return SparseReorder(build(scope, SparseReorder.OP_NAME, [input_indices, input_values, input_shape], {}, name))


@operator(group="sparse")
class SparseReshape(Op):
    OP_NAME = "SparseReshape"
    output_indices = output("output_indices")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, input_indices: OperandLike, input_shape: OperandLike, new_shape: OperandLike, *,
        name: str | None = None,
    ) -> SparseReshape:
        """The indices of the same entries under another shape, of which one dimension may be -1."""
        return SparseReshape(build(scope, SparseReshape.OP_NAME, [input_indices, input_shape, new_shape], {}, name))


@operator(group="sparse")
class SparseSegmentMean(OperandOp):
    OP_NAME = "SparseSegmentMean"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, indices: OperandLike, segment_ids: OperandLike, *,
        sparse_gradient: bool = False, name: str | None = None,
    ) -> SparseSegmentMean:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        return SparseSegmentMean(build(
            scope, SparseSegmentMean.OP_NAME, [data, indices, segment_ids], {"sparse_gradient": sparse_gradient}, name,
        ))


@operator(group="sparse")
class SparseSegmentMeanGrad(Op):
    OP_NAME = "SparseSegmentMeanGradV2"
    sorted_unique_indices = output("sorted_unique_indices")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grad: OperandLike, indices: OperandLike, segment_ids: OperandLike, dense_output_dim0: OperandLike,
        *, name: str | None = None,
    ) -> SparseSegmentMeanGrad:
        """The gradient for just the rows that were picked, and their indices in order."""
        return SparseSegmentMeanGrad(build(
            scope, SparseSegmentMeanGrad.OP_NAME, [grad, indices, segment_ids, dense_output_dim0], {}, name,
        ))


@operator(group="sparse")
class SparseSegmentMeanWithNumSegments(OperandOp):
    OP_NAME = "SparseSegmentMeanWithNumSegments"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, indices: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        sparse_gradient: bool = False, name: str | None = None,
    ) -> SparseSegmentMeanWithNumSegments:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        return SparseSegmentMeanWithNumSegments(build(
            scope, SparseSegmentMeanWithNumSegments.OP_NAME, [data, indices, segment_ids, num_segments],
            {"sparse_gradient": sparse_gradient}, name,
        ))


@operator(group="sparse")
class SparseSegmentSqrtN(OperandOp):
    OP_NAME = "SparseSegmentSqrtN"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, indices: OperandLike, segment_ids: OperandLike, *,
        sparse_gradient: bool = False, name: str | None = None,
    ) -> SparseSegmentSqrtN:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        return SparseSegmentSqrtN(build(
            scope, SparseSegmentSqrtN.OP_NAME, [data, indices, segment_ids], {"sparse_gradient": sparse_gradient}, name,
        ))


@operator(group="sparse")
class SparseSegmentSqrtNGrad(Op):
    OP_NAME = "SparseSegmentSqrtNGradV2"
    sorted_unique_indices = output("sorted_unique_indices")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grad: OperandLike, indices: OperandLike, segment_ids: OperandLike, dense_output_dim0: OperandLike,
        *, name: str | None = None,
    ) -> SparseSegmentSqrtNGrad:
        """The gradient for just the rows that were picked, and their indices in order."""
        return SparseSegmentSqrtNGrad(build(
            scope, SparseSegmentSqrtNGrad.OP_NAME, [grad, indices, segment_ids, dense_output_dim0], {}, name,
        ))


@operator(group="sparse")
class SparseSegmentSqrtNWithNumSegments(OperandOp):
    OP_NAME = "SparseSegmentSqrtNWithNumSegments"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, indices: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        sparse_gradient: bool = False, name: str | None = None,
    ) -> SparseSegmentSqrtNWithNumSegments:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        return SparseSegmentSqrtNWithNumSegments(build(
            scope, SparseSegmentSqrtNWithNumSegments.OP_NAME, [data, indices, segment_ids, num_segments],
            {"sparse_gradient": sparse_gradient}, name,
        ))


@operator(group="sparse")
class SparseSegmentSum(OperandOp):
    OP_NAME = "SparseSegmentSum"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, indices: OperandLike, segment_ids: OperandLike, *,
        sparse_gradient: bool = False, name: str | None = None,
    ) -> SparseSegmentSum:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        return SparseSegmentSum(build(
            scope, SparseSegmentSum.OP_NAME, [data, indices, segment_ids], {"sparse_gradient": sparse_gradient}, name,
        ))


@operator(group="sparse")
class SparseSegmentSumGrad(Op):
    OP_NAME = "SparseSegmentSumGradV2"
    sorted_unique_indices = output("sorted_unique_indices")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, grad: OperandLike, indices: OperandLike, segment_ids: OperandLike, dense_output_dim0: OperandLike,
        *, name: str | None = None,
    ) -> SparseSegmentSumGrad:
        """The gradient for just the rows that were picked, and their indices in order."""
        return SparseSegmentSumGrad(build(
            scope, SparseSegmentSumGrad.OP_NAME, [grad, indices, segment_ids, dense_output_dim0], {}, name,
        ))


@operator(group="sparse")
class SparseSegmentSumWithNumSegments(OperandOp):
    OP_NAME = "SparseSegmentSumWithNumSegments"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, indices: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        sparse_gradient: bool = False, name: str | None = None,
    ) -> SparseSegmentSumWithNumSegments:
        """Combine the rows of `data` that `indices` picks, by their sorted segment ids."""
        return SparseSegmentSumWithNumSegments(build(
            scope, SparseSegmentSumWithNumSegments.OP_NAME, [data, indices, segment_ids, num_segments],
            {"sparse_gradient": sparse_gradient}, name,
        ))


@operator(group="sparse")
class SparseSlice(Op):
    OP_NAME = "SparseSlice"
    output_indices = output("output_indices")
    output_values = output("output_values")
    output_shape = output("output_shape")

    @staticmethod
    def create(
        scope: Scope, indices: OperandLike, values: OperandLike, shape: OperandLike, start: OperandLike,
        size: OperandLike, *, name: str | None = None,
    ) -> SparseSlice:
        """The entries within a box, which is cut off at the end of each axis."""
        return SparseSlice(build(scope, SparseSlice.OP_NAME, [indices, values, shape, start, size], {}, name))


@operator(group="sparse")
class SparseSliceGrad(OperandOp):
    OP_NAME = "SparseSliceGrad"
    val_grad = output("val_grad")

    @staticmethod
    def create(
        scope: Scope, backprop_val_grad: OperandLike, input_indices: OperandLike, input_start: OperandLike,
        output_indices: OperandLike, *, name: str | None = None,
    ) -> SparseSliceGrad:
        """The gradient of each entry that the slice kept, and zero for the others."""
        return SparseSliceGrad(build(
            scope, SparseSliceGrad.OP_NAME, [backprop_val_grad, input_indices, input_start, output_indices], {}, name,
        ))


@operator(group="sparse")
class SparseSoftmax(OperandOp):
    OP_NAME = "SparseSoftmax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, sp_indices: OperandLike, sp_values: OperandLike, sp_shape: OperandLike, *,
        name: str | None = None,
    ) -> SparseSoftmax:
        """The softmax over the entries along the last axis, in row-major order."""
        return SparseSoftmax(build(scope, SparseSoftmax.OP_NAME, [sp_indices, sp_values, sp_shape], {}, name))


@operator(group="sparse")
class SparseSparseMaximum(Op):
    OP_NAME = "SparseSparseMaximum"
    output_indices = output("output_indices")
    output_values = output("output_values")

    @staticmethod
    def create(
        scope: Scope, a_indices: OperandLike, a_values: OperandLike, a_shape: OperandLike, b_indices: OperandLike,
        b_values: OperandLike, b_shape: OperandLike, *, name: str | None = None,
    ) -> SparseSparseMaximum:
        """The larger or the smaller value wherever either has an entry. A missing one counts as zero."""
        return SparseSparseMaximum(build(
            scope, SparseSparseMaximum.OP_NAME, [a_indices, a_values, a_shape, b_indices, b_values, b_shape], {}, name,
        ))


@operator(group="sparse")
class SparseSparseMinimum(Op):
    OP_NAME = "SparseSparseMinimum"
    output_indices = output("output_indices")
    output_values = output("output_values")

    @staticmethod
    def create(
        scope: Scope, a_indices: OperandLike, a_values: OperandLike, a_shape: OperandLike, b_indices: OperandLike,
        b_values: OperandLike, b_shape: OperandLike, *, name: str | None = None,
    ) -> SparseSparseMinimum:
        """The larger or the smaller value wherever either has an entry. A missing one counts as zero."""
        return SparseSparseMinimum(build(
            scope, SparseSparseMinimum.OP_NAME, [a_indices, a_values, a_shape, b_indices, b_values, b_shape], {}, name,
        ))


@operator(group="sparse")
class SparseSplit(Op):
    OP_NAME = "SparseSplit"
    output_indices = output_list("output_indices")
    output_values = output_list("output_values")
    output_shape = output_list("output_shape")

    @staticmethod
    def create(
        scope: Scope, split_dim: OperandLike, indices: OperandLike, values: OperandLike, shape: OperandLike,
        num_split: int, *, name: str | None = None,
    ) -> SparseSplit:
        """Cut along an axis into nearly equal pieces, the longer ones first."""
        return SparseSplit(build(
            scope, SparseSplit.OP_NAME, [split_dim, indices, values, shape], {"num_split": num_split}, name,
        ))


@operator(group="sparse")
class SparseTensorDenseAdd(OperandOp):
    OP_NAME = "SparseTensorDenseAdd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, a_indices: OperandLike, a_values: OperandLike, a_shape: OperandLike, b: OperandLike, *,
        name: str | None = None,
    ) -> SparseTensorDenseAdd:
        """A sparse tensor plus a dense one of the same shape."""
        return SparseTensorDenseAdd(build(
            scope, SparseTensorDenseAdd.OP_NAME, [a_indices, a_values, a_shape, b], {}, name,
        ))


@operator(group="sparse")
class SparseTensorDenseMatMul(OperandOp):
    OP_NAME = "SparseTensorDenseMatMul"
    product = output("product")

    @staticmethod
    def create(
        scope: Scope, a_indices: OperandLike, a_values: OperandLike, a_shape: OperandLike, b: OperandLike, *,
        adjoint_a: bool = False, adjoint_b: bool = False, name: str | None = None,
    ) -> SparseTensorDenseMatMul:
        """A sparse matrix times a dense one."""
        return SparseTensorDenseMatMul(build(
            scope, SparseTensorDenseMatMul.OP_NAME, [a_indices, a_values, a_shape, b], {"adjoint_a": adjoint_a,
            "adjoint_b": adjoint_b}, name,
        ))


@operator(group="sparse")
class SparseToDense(OperandOp):
    OP_NAME = "SparseToDense"
    dense = output("dense")

    @staticmethod
    def create(
        scope: Scope, sparse_indices: OperandLike, output_shape: OperandLike, sparse_values: OperandLike,
        default_value: OperandLike, *, validate_indices: bool = True, name: str | None = None,
    ) -> SparseToDense:
        """A dense tensor with the values, or one value, at the indices and the default elsewhere."""
        return SparseToDense(build(
            scope, SparseToDense.OP_NAME, [sparse_indices, output_shape, sparse_values, default_value],
            {"validate_indices": validate_indices}, name,
        ))


@operator(group="sparse")
class SparseToSparseSetOperation(Op):
    OP_NAME = "SparseToSparseSetOperation"
    result_indices = output("result_indices")
    result_values = output("result_values")
    result_shape = output("result_shape")

    @staticmethod
    def create(
        scope: Scope, set1_indices: OperandLike, set1_values: OperandLike, set1_shape: OperandLike,
        set2_indices: OperandLike, set2_values: OperandLike, set2_shape: OperandLike, set_operation: str, *,
        validate_indices: bool = True, name: str | None = None,
    ) -> SparseToSparseSetOperation:
        """As DenseToDenseSetOperation, with both sets sparse."""
        return SparseToSparseSetOperation(build(
            scope, SparseToSparseSetOperation.OP_NAME, [set1_indices, set1_values, set1_shape, set2_indices,
            set2_values, set2_shape], {"set_operation": set_operation, "validate_indices": validate_indices}, name,
        ))


@operator(group="sparse")
class TakeManySparseFromTensorsMap(Op):
    OP_NAME = "TakeManySparseFromTensorsMap"
    sparse_indices = output("sparse_indices")
    sparse_values = output("sparse_values")
    sparse_shape = output("sparse_shape")

    @staticmethod
    def create(
        scope: Scope, sparse_handles: OperandLike, dtype: DType, *, container: str = "", shared_name: str = "",
        name: str | None = None,
    ) -> TakeManySparseFromTensorsMap:
        """The sparse tensors of some handles as one batch. They leave the map."""
        return TakeManySparseFromTensorsMap(build(
            scope, TakeManySparseFromTensorsMap.OP_NAME, [sparse_handles], {"dtype": dtype, "container": container,
            "shared_name": shared_name}, name,
        ))
