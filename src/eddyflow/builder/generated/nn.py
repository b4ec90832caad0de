"""The ops of `ops.nn`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="nn")
class AvgPool(OperandOp):
    OP_NAME = "AvgPool"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, ksize: Sequence[int], strides: Sequence[int], padding: str, *,
        data_format: str = "NHWC", name: str | None = None,
    ) -> AvgPool:
        """The mean of each window. Padding does not count."""
        return AvgPool(build(
            scope, AvgPool.OP_NAME, [value], {"ksize": ksize, "strides": strides, "padding": padding,
            "data_format": data_format}, name,
        ))


@operator(group="nn")
class AvgPool3d(OperandOp):
    OP_NAME = "AvgPool3D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, ksize: Sequence[int], strides: Sequence[int], padding: str, *,
        data_format: str = "NDHWC", name: str | None = None,
    ) -> AvgPool3d:
        """The mean of each window. Padding does not count."""
        return AvgPool3d(build(
            scope, AvgPool3d.OP_NAME, [input], {"ksize": ksize, "strides": strides, "padding": padding,
            "data_format": data_format}, name,
        ))


@operator(group="nn")
class AvgPool3dGrad(OperandOp):
    OP_NAME = "AvgPool3DGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input_shape: OperandLike, grad: OperandLike, ksize: Sequence[int], strides: Sequence[int],
        padding: str, *, data_format: str = "NDHWC", name: str | None = None,
    ) -> AvgPool3dGrad:
        """Each gradient shared evenly over its window."""
        return AvgPool3dGrad(build(
            scope, AvgPool3dGrad.OP_NAME, [orig_input_shape, grad], {"ksize": ksize, "strides": strides,
            "padding": padding, "data_format": data_format}, name,
        ))


@operator(group="nn")
class AvgPoolGrad(OperandOp):
    OP_NAME = "AvgPoolGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input_shape: OperandLike, grad: OperandLike, ksize: Sequence[int], strides: Sequence[int],
        padding: str, *, data_format: str = "NHWC", name: str | None = None,
    ) -> AvgPoolGrad:
        """Each gradient shared evenly over its window."""
        return AvgPoolGrad(build(
            scope, AvgPoolGrad.OP_NAME, [orig_input_shape, grad], {"ksize": ksize, "strides": strides,
            "padding": padding, "data_format": data_format}, name,
        ))


@operator(group="nn")
class BatchNormWithGlobalNormalization(OperandOp):
    OP_NAME = "BatchNormWithGlobalNormalization"
    result = output("result")

    @staticmethod
    def create(
        scope: Scope, t: OperandLike, m: OperandLike, v: OperandLike, beta: OperandLike, gamma: OperandLike,
        variance_epsilon: float, scale_after_normalization: bool, *, name: str | None = None,
    ) -> BatchNormWithGlobalNormalization:
        """The first batch normalisation, in which the scale is optional."""
        return BatchNormWithGlobalNormalization(build(
            scope, BatchNormWithGlobalNormalization.OP_NAME, [t, m, v, beta, gamma],
            {"variance_epsilon": variance_epsilon, "scale_after_normalization": scale_after_normalization}, name,
        ))


@operator(group="nn")
class BatchNormWithGlobalNormalizationGrad(Op):
    OP_NAME = "BatchNormWithGlobalNormalizationGrad"
    dx = output("dx")
    dm = output("dm")
    dv = output("dv")
    db = output("db")
    dg = output("dg")

    @staticmethod
    def create(
        scope: Scope, t: OperandLike, m: OperandLike, v: OperandLike, gamma: OperandLike, backprop: OperandLike,
        variance_epsilon: float, scale_after_normalization: bool, *, name: str | None = None,
    ) -> BatchNormWithGlobalNormalizationGrad:
        """The gradients of the input, the mean, the variance, the offset and the scale."""
        return BatchNormWithGlobalNormalizationGrad(build(
            scope, BatchNormWithGlobalNormalizationGrad.OP_NAME, [t, m, v, gamma, backprop],
            {"variance_epsilon": variance_epsilon, "scale_after_normalization": scale_after_normalization}, name,
        ))


@operator(group="nn")
class BiasAdd(OperandOp):
    OP_NAME = "BiasAdd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, bias: OperandLike, *, data_format: str = "NHWC", name: str | None = None,
    ) -> BiasAdd:
        """Add one number to each channel."""
        return BiasAdd(build(scope, BiasAdd.OP_NAME, [value, bias], {"data_format": data_format}, name))


@operator(group="nn")
class BiasAddGrad(OperandOp):
    OP_NAME = "BiasAddGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, out_backprop: OperandLike, *, data_format: str = "NHWC", name: str | None = None,
    ) -> BiasAddGrad:
        """The sum of each channel."""
        return BiasAddGrad(build(scope, BiasAddGrad.OP_NAME, [out_backprop], {"data_format": data_format}, name))


@operator(group="nn")
class BlockLSTM(Op):
    OP_NAME = "BlockLSTMV2"
    i = output("i")
    cs = output("cs")
    f = output("f")
    o = output("o")
    ci = output("ci")
    co = output("co")
    h = output("h")

    @staticmethod
    def create(
        scope: Scope, seq_len_max: OperandLike, x: OperandLike, cs_prev: OperandLike, h_prev: OperandLike,
        w: OperandLike, wci: OperandLike, wcf: OperandLike, wco: OperandLike, b: OperandLike, *, cell_clip: float = 0.0,
        use_peephole: bool = False, name: str | None = None,
    ) -> BlockLSTM:
        """An LSTM over the first `seq_len_max` steps of `[time, batch, inputs]`. Later outputs are zero."""
        return BlockLSTM(build(
            scope, BlockLSTM.OP_NAME, [seq_len_max, x, cs_prev, h_prev, w, wci, wcf, wco, b], {"cell_clip": cell_clip,
            "use_peephole": use_peephole}, name,
        ))


@operator(group="nn")
class BlockLSTMGrad(Op):
    OP_NAME = "BlockLSTMGradV2"
    x_grad = output("x_grad")
    cs_prev_grad = output("cs_prev_grad")
    h_prev_grad = output("h_prev_grad")
    w_grad = output("w_grad")
    wci_grad = output("wci_grad")
    wcf_grad = output("wcf_grad")
    wco_grad = output("wco_grad")
    b_grad = output("b_grad")

    @staticmethod
    def create(
        scope: Scope, seq_len_max: OperandLike, x: OperandLike, cs_prev: OperandLike, h_prev: OperandLike,
        w: OperandLike, wci: OperandLike, wcf: OperandLike, wco: OperandLike, b: OperandLike, i: OperandLike,
        cs: OperandLike, f: OperandLike, o: OperandLike, ci: OperandLike, co: OperandLike, h: OperandLike,
        cs_grad: OperandLike, h_grad: OperandLike, use_peephole: bool, *, name: str | None = None,
    ) -> BlockLSTMGrad:
        """The gradients of BlockLSTM's inputs, from its outputs and the gradients of its two sequences of states."""
        return BlockLSTMGrad(build(
            scope, BlockLSTMGrad.OP_NAME, [seq_len_max, x, cs_prev, h_prev, w, wci, wcf, wco, b, i, cs, f, o, ci, co, h,
            cs_grad, h_grad], {"use_peephole": use_peephole}, name,
        ))


@operator(group="nn")
class ComputeAccidentalHits(Op):
    OP_NAME = "ComputeAccidentalHits"
    indices = output("indices")
    ids = output("ids")
    weights = output("weights")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, sampled_candidates: OperandLike, num_true: int, *, seed: int = 0,
        seed2: int = 0, name: str | None = None,
    ) -> ComputeAccidentalHits:
        """The row and the last position of each true class that is also a candidate, and a logit that removes it."""
        return ComputeAccidentalHits(build(
            scope, ComputeAccidentalHits.OP_NAME, [true_classes, sampled_candidates], {"num_true": num_true,
            "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="nn")
class Conv(OperandOp):
    OP_NAME = "Conv"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, strides: Sequence[int], padding: str, *,
        explicit_paddings: Sequence[int] = (), data_format: str = "CHANNELS_LAST", dilations: Sequence[int] = (),
        batch_dims: int = 1, groups: int = 1, name: str | None = None,
    ) -> Conv:
        """A convolution with any number of batch axes and of spatial axes."""
        return Conv(build(
            scope, Conv.OP_NAME, [input, filter], {"strides": strides, "padding": padding,
            "explicit_paddings": explicit_paddings, "data_format": data_format, "dilations": dilations,
            "batch_dims": batch_dims, "groups": groups}, name,
        ))


@operator(group="nn")
class Conv2d(OperandOp):
    OP_NAME = "Conv2D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, strides: Sequence[int], padding: str, *,
        use_cudnn_on_gpu: bool = True, explicit_paddings: Sequence[int] = (), data_format: str = "NHWC",
        dilations: Sequence[int] = (1, 1, 1, 1), name: str | None = None,
    ) -> Conv2d:
        """Correlate the input with a bank of filters."""
        return Conv2d(build(
            scope, Conv2d.OP_NAME, [input, filter], {"strides": strides, "use_cudnn_on_gpu": use_cudnn_on_gpu,
            "padding": padding, "explicit_paddings": explicit_paddings, "data_format": data_format,
            "dilations": dilations}, name,
        ))


@operator(group="nn")
class Conv2dBackpropFilter(OperandOp):
    OP_NAME = "Conv2DBackpropFilter"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter_sizes: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        padding: str, *, use_cudnn_on_gpu: bool = True, explicit_paddings: Sequence[int] = (),
        data_format: str = "NHWC", dilations: Sequence[int] = (1, 1, 1, 1), name: str | None = None,
    ) -> Conv2dBackpropFilter:
        """The gradient of a convolution's filter."""
        return Conv2dBackpropFilter(build(
            scope, Conv2dBackpropFilter.OP_NAME, [input, filter_sizes, out_backprop], {"strides": strides,
            "use_cudnn_on_gpu": use_cudnn_on_gpu, "padding": padding, "explicit_paddings": explicit_paddings,
            "data_format": data_format, "dilations": dilations}, name,
        ))


@operator(group="nn")
class Conv2dBackpropInput(OperandOp):
    OP_NAME = "Conv2DBackpropInput"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_sizes: OperandLike, filter: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        padding: str, *, use_cudnn_on_gpu: bool = True, explicit_paddings: Sequence[int] = (),
        data_format: str = "NHWC", dilations: Sequence[int] = (1, 1, 1, 1), name: str | None = None,
    ) -> Conv2dBackpropInput:
        """The gradient of a convolution's input, which is also the transposed convolution."""
        return Conv2dBackpropInput(build(
            scope, Conv2dBackpropInput.OP_NAME, [input_sizes, filter, out_backprop], {"strides": strides,
            "use_cudnn_on_gpu": use_cudnn_on_gpu, "padding": padding, "explicit_paddings": explicit_paddings,
            "data_format": data_format, "dilations": dilations}, name,
        ))


@operator(group="nn")
class Conv3d(OperandOp):
    OP_NAME = "Conv3D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, strides: Sequence[int], padding: str, *,
        data_format: str = "NDHWC", dilations: Sequence[int] = (1, 1, 1, 1, 1), name: str | None = None,
    ) -> Conv3d:
        """Correlate the input with a bank of filters."""
        return Conv3d(build(
            scope, Conv3d.OP_NAME, [input, filter], {"strides": strides, "padding": padding, "data_format": data_format,
            "dilations": dilations}, name,
        ))


@operator(group="nn")
class Conv3dBackpropFilter(OperandOp):
    OP_NAME = "Conv3DBackpropFilterV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter_sizes: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        padding: str, *, data_format: str = "NDHWC", dilations: Sequence[int] = (1, 1, 1, 1, 1),
        name: str | None = None,
    ) -> Conv3dBackpropFilter:
        """The gradient of a convolution's filter."""
        return Conv3dBackpropFilter(build(
            scope, Conv3dBackpropFilter.OP_NAME, [input, filter_sizes, out_backprop], {"strides": strides,
            "padding": padding, "data_format": data_format, "dilations": dilations}, name,
        ))


@operator(group="nn")
class Conv3dBackpropInput(OperandOp):
    OP_NAME = "Conv3DBackpropInputV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_sizes: OperandLike, filter: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        padding: str, *, data_format: str = "NDHWC", dilations: Sequence[int] = (1, 1, 1, 1, 1),
        name: str | None = None,
    ) -> Conv3dBackpropInput:
        """The gradient of a convolution's input, which is also the transposed convolution."""
        return Conv3dBackpropInput(build(
            scope, Conv3dBackpropInput.OP_NAME, [input_sizes, filter, out_backprop], {"strides": strides,
            "padding": padding, "data_format": data_format, "dilations": dilations}, name,
        ))


@operator(group="nn")
class CtcBeamSearchDecoder(Op):
    OP_NAME = "CTCBeamSearchDecoder"
    decoded_indices = output_list("decoded_indices")
    decoded_values = output_list("decoded_values")
    decoded_shape = output_list("decoded_shape")
    log_probability = output("log_probability")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, sequence_length: OperandLike, beam_width: int, top_paths: int, *,
        merge_repeated: bool = True, name: str | None = None,
    ) -> CtcBeamSearchDecoder:
        """The likeliest labellings that a prefix search finds, each as a sparse tensor, and their log probabilities."""
        return CtcBeamSearchDecoder(build(
            scope, CtcBeamSearchDecoder.OP_NAME, [inputs, sequence_length], {"beam_width": beam_width,
            "top_paths": top_paths, "merge_repeated": merge_repeated}, name,
        ))


@operator(group="nn")
class CtcGreedyDecoder(Op):
    OP_NAME = "CTCGreedyDecoder"
    decoded_indices = output("decoded_indices")
    decoded_values = output("decoded_values")
    decoded_shape = output("decoded_shape")
    log_probability = output("log_probability")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, sequence_length: OperandLike, *, merge_repeated: bool = False,
        blank_index: int = -1, name: str | None = None,
    ) -> CtcGreedyDecoder:
        """The best class of each step, less blanks, as a sparse tensor; and the negated sum of their scores."""
        return CtcGreedyDecoder(build(
            scope, CtcGreedyDecoder.OP_NAME, [inputs, sequence_length], {"merge_repeated": merge_repeated,
            "blank_index": blank_index}, name,
        ))


@operator(group="nn")
class CtcLoss(Op):
    OP_NAME = "CTCLoss"
    loss = output("loss")
    gradient = output("gradient")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, labels_indices: OperandLike, labels_values: OperandLike,
        sequence_length: OperandLike, *, preprocess_collapse_repeated: bool = False, ctc_merge_repeated: bool = True,
        ignore_longer_outputs_than_inputs: bool = False, name: str | None = None,
    ) -> CtcLoss:
        """The negative log likelihood of each sequence's labels, and its gradient. The last class is the blank."""
        return CtcLoss(build(
            scope, CtcLoss.OP_NAME, [inputs, labels_indices, labels_values, sequence_length],
            {"preprocess_collapse_repeated": preprocess_collapse_repeated, "ctc_merge_repeated": ctc_merge_repeated,
            "ignore_longer_outputs_than_inputs": ignore_longer_outputs_than_inputs}, name,
        ))


@operator(group="nn")
class DataFormatDimMap(OperandOp):
    OP_NAME = "DataFormatDimMap"
    y = output("y")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, *, src_format: str = "NHWC", dst_format: str = "NCHW", name: str | None = None,
    ) -> DataFormatDimMap:
        """Where the axes `x` of one format are in another."""
        return DataFormatDimMap(build(
            scope, DataFormatDimMap.OP_NAME, [x], {"src_format": src_format, "dst_format": dst_format}, name,
        ))


@operator(group="nn")
class DataFormatVecPermute(OperandOp):
    OP_NAME = "DataFormatVecPermute"
    y = output("y")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, *, src_format: str = "NHWC", dst_format: str = "NCHW", name: str | None = None,
    ) -> DataFormatVecPermute:
        """Reorder a value or a pair for each axis, or for each spatial axis, from one format to another."""
        return DataFormatVecPermute(build(
            scope, DataFormatVecPermute.OP_NAME, [x], {"src_format": src_format, "dst_format": dst_format}, name,
        ))


@operator(group="nn")
class DepthToSpace(OperandOp):
    OP_NAME = "DepthToSpace"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, block_size: int, *, data_format: str = "NHWC", name: str | None = None,
    ) -> DepthToSpace:
        """Spread the channels of each pixel over a square block."""
        return DepthToSpace(build(
            scope, DepthToSpace.OP_NAME, [input], {"block_size": block_size, "data_format": data_format}, name,
        ))


@operator(group="nn")
class DepthwiseConv2dNative(OperandOp):
    OP_NAME = "DepthwiseConv2dNative"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, strides: Sequence[int], padding: str, *,
        explicit_paddings: Sequence[int] = (), data_format: str = "NHWC", dilations: Sequence[int] = (1, 1, 1, 1),
        name: str | None = None,
    ) -> DepthwiseConv2dNative:
        """Correlate the input with a bank of filters."""
        return DepthwiseConv2dNative(build(
            scope, DepthwiseConv2dNative.OP_NAME, [input, filter], {"strides": strides, "padding": padding,
            "explicit_paddings": explicit_paddings, "data_format": data_format, "dilations": dilations}, name,
        ))


@operator(group="nn")
class DepthwiseConv2dNativeBackpropFilter(OperandOp):
    OP_NAME = "DepthwiseConv2dNativeBackpropFilter"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter_sizes: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        padding: str, *, explicit_paddings: Sequence[int] = (), data_format: str = "NHWC",
        dilations: Sequence[int] = (1, 1, 1, 1), name: str | None = None,
    ) -> DepthwiseConv2dNativeBackpropFilter:
        """The gradient of a convolution's filter."""
        return DepthwiseConv2dNativeBackpropFilter(build(
            scope, DepthwiseConv2dNativeBackpropFilter.OP_NAME, [input, filter_sizes, out_backprop],
            {"strides": strides, "padding": padding, "explicit_paddings": explicit_paddings, "data_format": data_format,
            "dilations": dilations}, name,
        ))


@operator(group="nn")
class DepthwiseConv2dNativeBackpropInput(OperandOp):
    OP_NAME = "DepthwiseConv2dNativeBackpropInput"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_sizes: OperandLike, filter: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        padding: str, *, explicit_paddings: Sequence[int] = (), data_format: str = "NHWC",
        dilations: Sequence[int] = (1, 1, 1, 1), name: str | None = None,
    ) -> DepthwiseConv2dNativeBackpropInput:
        """The gradient of a convolution's input, which is also the transposed convolution."""
        return DepthwiseConv2dNativeBackpropInput(build(
            scope, DepthwiseConv2dNativeBackpropInput.OP_NAME, [input_sizes, filter, out_backprop], {"strides": strides,
            "padding": padding, "explicit_paddings": explicit_paddings, "data_format": data_format,
            "dilations": dilations}, name,
        ))


@operator(group="nn")
class Dilation2d(OperandOp):
    OP_NAME = "Dilation2D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, strides: Sequence[int], rates: Sequence[int],
        padding: str, *, name: str | None = None,
    ) -> Dilation2d:
        """The largest sum of an element and the filter in each window."""
        return Dilation2d(build(
            scope, Dilation2d.OP_NAME, [input, filter], {"strides": strides, "rates": rates, "padding": padding}, name,
        ))


@operator(group="nn")
class Dilation2dBackpropFilter(OperandOp):
    OP_NAME = "Dilation2DBackpropFilter"
    filter_backprop = output("filter_backprop")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        rates: Sequence[int], padding: str, *, name: str | None = None,
    ) -> Dilation2dBackpropFilter:
        """Each gradient sent to the tap with the largest sum."""
        return Dilation2dBackpropFilter(build(
            scope, Dilation2dBackpropFilter.OP_NAME, [input, filter, out_backprop], {"strides": strides, "rates": rates,
            "padding": padding}, name,
        ))


@operator(group="nn")
class Dilation2dBackpropInput(OperandOp):
    OP_NAME = "Dilation2DBackpropInput"
    in_backprop = output("in_backprop")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, out_backprop: OperandLike, strides: Sequence[int],
        rates: Sequence[int], padding: str, *, name: str | None = None,
    ) -> Dilation2dBackpropInput:
        """Each gradient sent to the element with the largest sum."""
        return Dilation2dBackpropInput(build(
            scope, Dilation2dBackpropInput.OP_NAME, [input, filter, out_backprop], {"strides": strides, "rates": rates,
            "padding": padding}, name,
        ))


@operator(group="nn")
class Elu(OperandOp):
    OP_NAME = "Elu"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, name: str | None = None) -> Elu:
        """`exp(x) - 1` in place of a negative `x`."""
        return Elu(build(scope, Elu.OP_NAME, [features], {}, name))


@operator(group="nn")
class EluGrad(OperandOp):
    OP_NAME = "EluGrad"
    backprops = output("backprops")

    @staticmethod
    def create(scope: Scope, gradients: OperandLike, outputs: OperandLike, *, name: str | None = None) -> EluGrad:
        """The gradient of Elu, from its outputs."""
        return EluGrad(build(scope, EluGrad.OP_NAME, [gradients, outputs], {}, name))


@operator(group="nn")
class FixedUnigramCandidateSampler(Op):
    OP_NAME = "FixedUnigramCandidateSampler"
    sampled_candidates = output("sampled_candidates")
    true_expected_count = output("true_expected_count")
    sampled_expected_count = output("sampled_expected_count")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, num_true: int, num_sampled: int, unique: bool, range_max: int, *,
        vocab_file: str = "", distortion: float = 1.0, num_reserved_ids: int = 0, num_shards: int = 1, shard: int = 0,
        unigrams: Sequence[float] = (), seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> FixedUnigramCandidateSampler:
        """Candidates, and how often the true classes and the candidates are expected among them."""
        return FixedUnigramCandidateSampler(build(
            scope, FixedUnigramCandidateSampler.OP_NAME, [true_classes], {"num_true": num_true,
            "num_sampled": num_sampled, "unique": unique, "range_max": range_max, "vocab_file": vocab_file,
            "distortion": distortion, "num_reserved_ids": num_reserved_ids, "num_shards": num_shards, "shard": shard,
            "unigrams": unigrams, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="nn")
class FractionalAvgPool(Op):
    OP_NAME = "FractionalAvgPool"
    row_pooling_sequence = output("row_pooling_sequence")
    col_pooling_sequence = output("col_pooling_sequence")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, pooling_ratio: Sequence[float], *, pseudo_random: bool = False,
        overlapping: bool = False, deterministic: bool = False, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> FractionalAvgPool:
        """The largest or the mean element of each cell, and the edges of the cells along the rows and the columns."""
        return FractionalAvgPool(build(
            scope, FractionalAvgPool.OP_NAME, [value], {"pooling_ratio": pooling_ratio, "pseudo_random": pseudo_random,
            "overlapping": overlapping, "deterministic": deterministic, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="nn")
class FractionalAvgPoolGrad(OperandOp):
    OP_NAME = "FractionalAvgPoolGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input_tensor_shape: OperandLike, out_backprop: OperandLike,
        row_pooling_sequence: OperandLike, col_pooling_sequence: OperandLike, *, overlapping: bool = False,
        name: str | None = None,
    ) -> FractionalAvgPoolGrad:
        """Each gradient shared evenly over its cell."""
        return FractionalAvgPoolGrad(build(
            scope, FractionalAvgPoolGrad.OP_NAME, [orig_input_tensor_shape, out_backprop, row_pooling_sequence,
            col_pooling_sequence], {"overlapping": overlapping}, name,
        ))


@operator(group="nn")
class FractionalMaxPool(Op):
    OP_NAME = "FractionalMaxPool"
    row_pooling_sequence = output("row_pooling_sequence")
    col_pooling_sequence = output("col_pooling_sequence")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, value: OperandLike, pooling_ratio: Sequence[float], *, pseudo_random: bool = False,
        overlapping: bool = False, deterministic: bool = False, seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> FractionalMaxPool:
        """The largest or the mean element of each cell, and the edges of the cells along the rows and the columns."""
        return FractionalMaxPool(build(
            scope, FractionalMaxPool.OP_NAME, [value], {"pooling_ratio": pooling_ratio, "pseudo_random": pseudo_random,
            "overlapping": overlapping, "deterministic": deterministic, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="nn")
class FractionalMaxPoolGrad(OperandOp):
    OP_NAME = "FractionalMaxPoolGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input: OperandLike, orig_output: OperandLike, out_backprop: OperandLike,
        row_pooling_sequence: OperandLike, col_pooling_sequence: OperandLike, *, overlapping: bool = False,
        name: str | None = None,
    ) -> FractionalMaxPoolGrad:
        """Each gradient sent to the first largest element of its cell."""
        return FractionalMaxPoolGrad(build(
            scope, FractionalMaxPoolGrad.OP_NAME, [orig_input, orig_output, out_backprop, row_pooling_sequence,
            col_pooling_sequence], {"overlapping": overlapping}, name,
        ))


@operator(group="nn")
class FusedBatchNorm(Op):
    OP_NAME = "FusedBatchNormV3"
    y = output("y")
    batch_mean = output("batch_mean")
    batch_variance = output("batch_variance")
    reserve_space_1 = output("reserve_space_1")
    reserve_space_2 = output("reserve_space_2")
    reserve_space_3 = output("reserve_space_3")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, scale: OperandLike, offset: OperandLike, mean: OperandLike, variance: OperandLike,
        *, epsilon: float = 1e-04, exponential_avg_factor: float = 1.0, data_format: str = "NHWC",
        is_training: bool = True, name: str | None = None,
    ) -> FusedBatchNorm:
        """The normalised input, the running mean and variance, and the mean and variance that the gradient needs."""
        return FusedBatchNorm(build(
            scope, FusedBatchNorm.OP_NAME, [x, scale, offset, mean, variance], {"epsilon": epsilon,
            "exponential_avg_factor": exponential_avg_factor, "data_format": data_format, "is_training": is_training},
            name,
        ))


@operator(group="nn")
class FusedBatchNormGrad(Op):
    OP_NAME = "FusedBatchNormGradV3"
    x_backprop = output("x_backprop")
    scale_backprop = output("scale_backprop")
    offset_backprop = output("offset_backprop")
    reserve_space_4 = output("reserve_space_4")
    reserve_space_5 = output("reserve_space_5")

    @staticmethod
    def create(
        scope: Scope, y_backprop: OperandLike, x: OperandLike, scale: OperandLike, reserve_space_1: OperandLike,
        reserve_space_2: OperandLike, reserve_space_3: OperandLike, *, epsilon: float = 1e-04,
        data_format: str = "NHWC", is_training: bool = True, name: str | None = None,
    ) -> FusedBatchNormGrad:
        """The gradients of the input, the scale and the offset."""
        return FusedBatchNormGrad(build(
            scope, FusedBatchNormGrad.OP_NAME, [y_backprop, x, scale, reserve_space_1, reserve_space_2,
            reserve_space_3], {"epsilon": epsilon, "data_format": data_format, "is_training": is_training}, name,
        ))


@operator(group="nn")
class FusedPadConv2d(OperandOp):
    OP_NAME = "FusedPadConv2D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, paddings: OperandLike, filter: OperandLike, mode: str, strides: Sequence[int],
        padding: str, *, name: str | None = None,
    ) -> FusedPadConv2d:
        """MirrorPad, then a convolution."""
        return FusedPadConv2d(build(
            scope, FusedPadConv2d.OP_NAME, [input, paddings, filter], {"mode": mode, "strides": strides,
            "padding": padding}, name,
        ))


@operator(group="nn")
class FusedResizeAndPadConv2d(OperandOp):
    OP_NAME = "FusedResizeAndPadConv2D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, size: OperandLike, paddings: OperandLike, filter: OperandLike, mode: str,
        strides: Sequence[int], padding: str, *, resize_align_corners: bool = False, name: str | None = None,
    ) -> FusedResizeAndPadConv2d:
        """A bilinear resize, MirrorPad, then a convolution."""
        return FusedResizeAndPadConv2d(build(
            scope, FusedResizeAndPadConv2d.OP_NAME, [input, size, paddings, filter],
            {"resize_align_corners": resize_align_corners, "mode": mode, "strides": strides, "padding": padding}, name,
        ))


@operator(group="nn")
class GRUBlockCell(Op):
    OP_NAME = "GRUBlockCell"
    r = output("r")
    u = output("u")
    c = output("c")
    h = output("h")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, h_prev: OperandLike, w_ru: OperandLike, w_c: OperandLike, b_ru: OperandLike,
        b_c: OperandLike, *, name: str | None = None,
    ) -> GRUBlockCell:
        """One step of a GRU: the reset and update gates, the candidate and the new state."""
        return GRUBlockCell(build(scope, GRUBlockCell.OP_NAME, [x, h_prev, w_ru, w_c, b_ru, b_c], {}, name))


@operator(group="nn")
class GRUBlockCellGrad(Op):
    OP_NAME = "GRUBlockCellGrad"
    d_x = output("d_x")
    d_h_prev = output("d_h_prev")
    d_c_bar = output("d_c_bar")
    d_r_bar_u_bar = output("d_r_bar_u_bar")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, h_prev: OperandLike, w_ru: OperandLike, w_c: OperandLike, b_ru: OperandLike,
        b_c: OperandLike, r: OperandLike, u: OperandLike, c: OperandLike, d_h: OperandLike, *, name: str | None = None,
    ) -> GRUBlockCellGrad:
        """The gradients of the input, the old state, the candidate and the gates, from r, u, c and that of the
        state."""
        return GRUBlockCellGrad(build(
            scope, GRUBlockCellGrad.OP_NAME, [x, h_prev, w_ru, w_c, b_ru, b_c, r, u, c, d_h], {}, name,
        ))


@operator(group="nn")
class InTopK(OperandOp):
    OP_NAME = "InTopKV2"
    precision = output("precision")

    @staticmethod
    def create(
        scope: Scope, predictions: OperandLike, targets: OperandLike, k: OperandLike, *, name: str | None = None,
    ) -> InTopK:
        """InTopK, with `k` as an input."""
        return InTopK(build(scope, InTopK.OP_NAME, [predictions, targets, k], {}, name))


@operator(group="nn")
class InvGrad(OperandOp):
    OP_NAME = "InvGrad"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, dy: OperandLike, *, name: str | None = None) -> InvGrad:
        """The gradient of `y = 1 / x`. It is zero where `dy` is, even at the pole."""
        return InvGrad(build(scope, InvGrad.OP_NAME, [y, dy], {}, name))


@operator(group="nn")
class IsotonicRegression(Op):
    OP_NAME = "IsotonicRegression"
    segments = output("segments")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, output_dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> IsotonicRegression:
        """The nearest row that never rises, and the number of the constant run that each element is in."""
        return IsotonicRegression(build(
            scope, IsotonicRegression.OP_NAME, [input], {"output_dtype": output_dtype}, name,
        ))


@operator(group="nn")
class L2Loss(OperandOp):
    OP_NAME = "L2Loss"
    output = output("output")

    @staticmethod
    def create(scope: Scope, t: OperandLike, *, name: str | None = None) -> L2Loss:
        """Half the sum of squares."""
        return L2Loss(build(scope, L2Loss.OP_NAME, [t], {}, name))


@operator(group="nn")
class LSTMBlockCell(Op):
    OP_NAME = "LSTMBlockCell"
    i = output("i")
    cs = output("cs")
    f = output("f")
    o = output("o")
    ci = output("ci")
    co = output("co")
    h = output("h")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, cs_prev: OperandLike, h_prev: OperandLike, w: OperandLike, wci: OperandLike,
        wcf: OperandLike, wco: OperandLike, b: OperandLike, *, forget_bias: float = 1.0, cell_clip: float = 3.0,
        use_peephole: bool = False, name: str | None = None,
    ) -> LSTMBlockCell:
        """One step of an LSTM."""
        return LSTMBlockCell(build(
            scope, LSTMBlockCell.OP_NAME, [x, cs_prev, h_prev, w, wci, wcf, wco, b], {"forget_bias": forget_bias,
            "cell_clip": cell_clip, "use_peephole": use_peephole}, name,
        ))


@operator(group="nn")
class LSTMBlockCellGrad(Op):
    OP_NAME = "LSTMBlockCellGrad"
    cs_prev_grad = output("cs_prev_grad")
    dicfo = output("dicfo")
    wci_grad = output("wci_grad")
    wcf_grad = output("wcf_grad")
    wco_grad = output("wco_grad")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, cs_prev: OperandLike, h_prev: OperandLike, w: OperandLike, wci: OperandLike,
        wcf: OperandLike, wco: OperandLike, b: OperandLike, i: OperandLike, cs: OperandLike, f: OperandLike,
        o: OperandLike, ci: OperandLike, co: OperandLike, cs_grad: OperandLike, h_grad: OperandLike, use_peephole: bool,
        *, name: str | None = None,
    ) -> LSTMBlockCellGrad:
        """The gradients of one step's old cell state, gates and peepholes, from a `Step` and those of its states."""
        return LSTMBlockCellGrad(build(
            scope, LSTMBlockCellGrad.OP_NAME, [x, cs_prev, h_prev, w, wci, wcf, wco, b, i, cs, f, o, ci, co, cs_grad,
            h_grad], {"use_peephole": use_peephole}, name,
        ))


@operator(group="nn")
class LeakyRelu(OperandOp):
    OP_NAME = "LeakyRelu"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, alpha: float = 0.2, name: str | None = None) -> LeakyRelu:
        """Negative values scaled by `alpha`."""
        return LeakyRelu(build(scope, LeakyRelu.OP_NAME, [features], {"alpha": alpha}, name))


@operator(group="nn")
class LearnedUnigramCandidateSampler(Op):
    OP_NAME = "LearnedUnigramCandidateSampler"
    sampled_candidates = output("sampled_candidates")
    true_expected_count = output("true_expected_count")
    sampled_expected_count = output("sampled_expected_count")

    @staticmethod
    def create(
        scope: Scope, true_classes: OperandLike, num_true: int, num_sampled: int, unique: bool, range_max: int, *,
        seed: int = 0, seed2: int = 0, name: str | None = None,
    ) -> LearnedUnigramCandidateSampler:
        """Candidates, and how often the true classes and the candidates are expected among them."""
        return LearnedUnigramCandidateSampler(build(
            scope, LearnedUnigramCandidateSampler.OP_NAME, [true_classes], {"num_true": num_true,
            "num_sampled": num_sampled, "unique": unique, "range_max": range_max, "seed": seed, "seed2": seed2}, name,
        ))


@operator(group="nn")
class LocalResponseNormalization(OperandOp):
    OP_NAME = "LRN"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, *, depth_radius: int = 5, bias: float = 1.0, alpha: float = 1.0,
        beta: float = 0.5, name: str | None = None,
    ) -> LocalResponseNormalization:
        """Each element divided by a power of the sum of squares of its neighbouring channels."""
        return LocalResponseNormalization(build(
            scope, LocalResponseNormalization.OP_NAME, [input], {"depth_radius": depth_radius, "bias": bias,
            "alpha": alpha, "beta": beta}, name,
        ))


@operator(group="nn")
class LocalResponseNormalizationGrad(OperandOp):
    OP_NAME = "LRNGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input_grads: OperandLike, input_image: OperandLike, output_image: OperandLike, *,
        depth_radius: int = 5, bias: float = 1.0, alpha: float = 1.0, beta: float = 0.5, name: str | None = None,
    ) -> LocalResponseNormalizationGrad:
        """The gradient of LRN."""
        return LocalResponseNormalizationGrad(build(
            scope, LocalResponseNormalizationGrad.OP_NAME, [input_grads, input_image, output_image],
            {"depth_radius": depth_radius, "bias": bias, "alpha": alpha, "beta": beta}, name,
        ))


@operator(group="nn")
class LogSoftmax(OperandOp):
    OP_NAME = "LogSoftmax"
    logsoftmax = output("logsoftmax")

    @staticmethod
    def create(scope: Scope, logits: OperandLike, *, name: str | None = None) -> LogSoftmax:
        """Log probabilities along the last axis."""
        return LogSoftmax(build(scope, LogSoftmax.OP_NAME, [logits], {}, name))


@operator(group="nn")
class MaxPool(OperandOp):
    OP_NAME = "MaxPoolV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, ksize: OperandLike, strides: OperandLike, padding: str, *,
        data_format: str = "NHWC", name: str | None = None,
    ) -> MaxPool:
        """MaxPool, with the windows given as inputs."""
        return MaxPool(build(
            scope, MaxPool.OP_NAME, [input, ksize, strides], {"padding": padding, "data_format": data_format}, name,
        ))


@operator(group="nn")
class MaxPool3d(OperandOp):
    OP_NAME = "MaxPool3D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, ksize: Sequence[int], strides: Sequence[int], padding: str, *,
        data_format: str = "NDHWC", name: str | None = None,
    ) -> MaxPool3d:
        """The largest element of each window, or of each group of channels."""
        return MaxPool3d(build(
            scope, MaxPool3d.OP_NAME, [input], {"ksize": ksize, "strides": strides, "padding": padding,
            "data_format": data_format}, name,
        ))


@operator(group="nn")
class MaxPool3dGrad(OperandOp):
    OP_NAME = "MaxPool3DGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input: OperandLike, orig_output: OperandLike, grad: OperandLike, ksize: Sequence[int],
        strides: Sequence[int], padding: str, *, data_format: str = "NDHWC", name: str | None = None,
    ) -> MaxPool3dGrad:
        """Each gradient sent to the first largest element of its window."""
        return MaxPool3dGrad(build(
            scope, MaxPool3dGrad.OP_NAME, [orig_input, orig_output, grad], {"ksize": ksize, "strides": strides,
            "padding": padding, "data_format": data_format}, name,
        ))


@operator(group="nn")
class MaxPool3dGradGrad(OperandOp):
    OP_NAME = "MaxPool3DGradGrad"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input: OperandLike, orig_output: OperandLike, grad: OperandLike, ksize: Sequence[int],
        strides: Sequence[int], padding: str, *, data_format: str = "NDHWC", name: str | None = None,
    ) -> MaxPool3dGradGrad:
        """The element of `grad` at the first largest element of each window."""
        return MaxPool3dGradGrad(build(
            scope, MaxPool3dGradGrad.OP_NAME, [orig_input, orig_output, grad], {"ksize": ksize, "strides": strides,
            "padding": padding, "data_format": data_format}, name,
        ))


@operator(group="nn")
class MaxPoolGrad(OperandOp):
    OP_NAME = "MaxPoolGradV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input: OperandLike, orig_output: OperandLike, grad: OperandLike, ksize: OperandLike,
        strides: OperandLike, padding: str, *, data_format: str = "NHWC", name: str | None = None,
    ) -> MaxPoolGrad:
        """MaxPoolGrad, with the windows given as inputs."""
        return MaxPoolGrad(build(
            scope, MaxPoolGrad.OP_NAME, [orig_input, orig_output, grad, ksize, strides], {"padding": padding,
            "data_format": data_format}, name,
        ))


@operator(group="nn")
class MaxPoolGradGrad(OperandOp):
    OP_NAME = "MaxPoolGradGradV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, orig_input: OperandLike, orig_output: OperandLike, grad: OperandLike, ksize: OperandLike,
        strides: OperandLike, padding: str, *, data_format: str = "NHWC", name: str | None = None,
    ) -> MaxPoolGradGrad:
        """MaxPoolGradGrad, with the windows given as inputs."""
        return MaxPoolGradGrad(build(
            scope, MaxPoolGradGrad.OP_NAME, [orig_input, orig_output, grad, ksize, strides], {"padding": padding,
            "data_format": data_format}, name,
        ))


@operator(group="nn")
class MaxPoolGradGradWithArgmax(OperandOp):
    OP_NAME = "MaxPoolGradGradWithArgmax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, grad: OperandLike, argmax: OperandLike, ksize: Sequence[int],
        strides: Sequence[int], padding: str, *, include_batch_in_index: bool = False, name: str | None = None,
    ) -> MaxPoolGradGradWithArgmax:
        """The elements of `grad` that `argmax` names."""
        return MaxPoolGradGradWithArgmax(build(
            scope, MaxPoolGradGradWithArgmax.OP_NAME, [input, grad, argmax], {"ksize": ksize, "strides": strides,
            "padding": padding, "include_batch_in_index": include_batch_in_index}, name,
        ))


@operator(group="nn")
class MaxPoolGradWithArgmax(OperandOp):
    OP_NAME = "MaxPoolGradWithArgmax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, grad: OperandLike, argmax: OperandLike, ksize: Sequence[int],
        strides: Sequence[int], padding: str, *, include_batch_in_index: bool = False, name: str | None = None,
    ) -> MaxPoolGradWithArgmax:
        """Each gradient sent to the element that `argmax` names."""
        return MaxPoolGradWithArgmax(build(
            scope, MaxPoolGradWithArgmax.OP_NAME, [input, grad, argmax], {"ksize": ksize, "strides": strides,
            "padding": padding, "include_batch_in_index": include_batch_in_index}, name,
        ))


@operator(group="nn")
class MaxPoolWithArgmax(Op):
    OP_NAME = "MaxPoolWithArgmax"
    argmax = output("argmax")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, ksize: Sequence[int], strides: Sequence[int], padding: str, *,
        Targmax: DType = _dtypes.int64, include_batch_in_index: bool = False, name: str | None = None,
    ) -> MaxPoolWithArgmax:
        """The largest element of each window, and its flat index. As in TensorFlow, channels are never pooled."""
        return MaxPoolWithArgmax(build(
            scope, MaxPoolWithArgmax.OP_NAME, [input], {"ksize": ksize, "strides": strides, "Targmax": Targmax,
            "padding": padding, "include_batch_in_index": include_batch_in_index}, name,
        ))


@operator(group="nn")
class NthElement(OperandOp):
    OP_NAME = "NthElement"
    values = output("values")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, n: OperandLike, *, reverse: bool = False, name: str | None = None,
    ) -> NthElement:
        """The element that sorting would put at place `n` of each row."""
        return NthElement(build(scope, NthElement.OP_NAME, [input, n], {"reverse": reverse}, name))


@operator(group="nn")
class QuantizedAvgPool(Op):
    OP_NAME = "QuantizedAvgPool"
    min_output = output("min_output")
    max_output = output("max_output")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, min_input: OperandLike, max_input: OperandLike, ksize: Sequence[int],
        strides: Sequence[int], padding: str, *, name: str | None = None,
    ) -> QuantizedAvgPool:
        """The mean code of each window, rounded to even."""
        return QuantizedAvgPool(build(
            scope, QuantizedAvgPool.OP_NAME, [input, min_input, max_input], {"ksize": ksize, "strides": strides,
            "padding": padding}, name,
        ))


@operator(group="nn")
class QuantizedBiasAdd(Op):
    OP_NAME = "QuantizedBiasAdd"
    min_out = output("min_out")
    max_out = output("max_out")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, bias: OperandLike, min_input: OperandLike, max_input: OperandLike,
        min_bias: OperandLike, max_bias: OperandLike, out_type: DType, *, name: str | None = None,
    ) -> QuantizedBiasAdd:
        """One number added to each channel."""
        return QuantizedBiasAdd(build(
            scope, QuantizedBiasAdd.OP_NAME, [input, bias, min_input, max_input, min_bias, max_bias],
            {"out_type": out_type}, name,
        ))


@operator(group="nn")
class QuantizedConv2d(Op):
    OP_NAME = "QuantizedConv2D"
    min_output = output("min_output")
    max_output = output("max_output")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, filter: OperandLike, min_input: OperandLike, max_input: OperandLike,
        min_filter: OperandLike, max_filter: OperandLike, strides: Sequence[int], padding: str, *,
        out_type: DType = _dtypes.qint32, dilations: Sequence[int] = (1, 1, 1, 1), name: str | None = None,
    ) -> QuantizedConv2d:
        """A convolution."""
        return QuantizedConv2d(build(
            scope, QuantizedConv2d.OP_NAME, [input, filter, min_input, max_input, min_filter, max_filter],
            {"out_type": out_type, "strides": strides, "padding": padding, "dilations": dilations}, name,
        ))


@operator(group="nn")
class QuantizedMaxPool(Op):
    OP_NAME = "QuantizedMaxPool"
    min_output = output("min_output")
    max_output = output("max_output")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, min_input: OperandLike, max_input: OperandLike, ksize: Sequence[int],
        strides: Sequence[int], padding: str, *, name: str | None = None,
    ) -> QuantizedMaxPool:
        """The largest code of each window."""
        return QuantizedMaxPool(build(
            scope, QuantizedMaxPool.OP_NAME, [input, min_input, max_input], {"ksize": ksize, "strides": strides,
            "padding": padding}, name,
        ))


@operator(group="nn")
class QuantizedRelu(Op):
    OP_NAME = "QuantizedRelu"
    activations = output("activations")
    min_activations = output("min_activations")
    max_activations = output("max_activations")

    @staticmethod
    def create(
        scope: Scope, features: OperandLike, min_features: OperandLike, max_features: OperandLike, *,
        out_type: DType = _dtypes.quint8, name: str | None = None,
    ) -> QuantizedRelu:
        """The code of zero in place of lower ones."""
        return QuantizedRelu(build(
            scope, QuantizedRelu.OP_NAME, [features, min_features, max_features], {"out_type": out_type}, name,
        ))


@operator(group="nn")
class QuantizedRelu6(Op):
    OP_NAME = "QuantizedRelu6"
    activations = output("activations")
    min_activations = output("min_activations")
    max_activations = output("max_activations")

    @staticmethod
    def create(
        scope: Scope, features: OperandLike, min_features: OperandLike, max_features: OperandLike, *,
        out_type: DType = _dtypes.quint8, name: str | None = None,
    ) -> QuantizedRelu6:
        """Codes clipped to those of 0 and 6."""
        return QuantizedRelu6(build(
            scope, QuantizedRelu6.OP_NAME, [features, min_features, max_features], {"out_type": out_type}, name,
        ))


@operator(group="nn")
class QuantizedReluX(Op):
    OP_NAME = "QuantizedReluX"
    activations = output("activations")
    min_activations = output("min_activations")
    max_activations = output("max_activations")

    @staticmethod
    def create(
        scope: Scope, features: OperandLike, max_value: OperandLike, min_features: OperandLike,
        max_features: OperandLike, *, out_type: DType = _dtypes.quint8, name: str | None = None,
    ) -> QuantizedReluX:
        """Codes clipped to those of zero and of `max_value`."""
        return QuantizedReluX(build(
            scope, QuantizedReluX.OP_NAME, [features, max_value, min_features, max_features], {"out_type": out_type},
            name,
        ))


@operator(group="nn")
class Relu(OperandOp):
    OP_NAME = "Relu"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, name: str | None = None) -> Relu:
        """Zero in place of negative values."""
        return Relu(build(scope, Relu.OP_NAME, [features], {}, name))


@operator(group="nn")
class Relu6(OperandOp):
    OP_NAME = "Relu6"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, name: str | None = None) -> Relu6:
        """Values clipped to [0, 6]."""
        return Relu6(build(scope, Relu6.OP_NAME, [features], {}, name))


@operator(group="nn")
class Relu6Grad(OperandOp):
    OP_NAME = "Relu6Grad"
    backprops = output("backprops")

    @staticmethod
    def create(scope: Scope, gradients: OperandLike, features: OperandLike, *, name: str | None = None) -> Relu6Grad:
        """The gradients where the features are strictly between 0 and 6."""
        return Relu6Grad(build(scope, Relu6Grad.OP_NAME, [gradients, features], {}, name))


@operator(group="nn")
class ReluGrad(OperandOp):
    OP_NAME = "ReluGrad"
    backprops = output("backprops")

    @staticmethod
    def create(scope: Scope, gradients: OperandLike, features: OperandLike, *, name: str | None = None) -> ReluGrad:
        """The gradients where the features are positive."""
        return ReluGrad(build(scope, ReluGrad.OP_NAME, [gradients, features], {}, name))


@operator(group="nn")
class Selu(OperandOp):
    OP_NAME = "Selu"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, name: str | None = None) -> Selu:
        """Elu, scaled so that it keeps a mean of 0 and a variance of 1."""
        return Selu(build(scope, Selu.OP_NAME, [features], {}, name))


@operator(group="nn")
class SeluGrad(OperandOp):
    OP_NAME = "SeluGrad"
    backprops = output("backprops")

    @staticmethod
    def create(scope: Scope, gradients: OperandLike, outputs: OperandLike, *, name: str | None = None) -> SeluGrad:
        """The gradient of Selu, from its outputs."""
        return SeluGrad(build(scope, SeluGrad.OP_NAME, [gradients, outputs], {}, name))


@operator(group="nn")
class Softmax(OperandOp):
    OP_NAME = "Softmax"
    softmax = output("softmax")

    @staticmethod
    def create(scope: Scope, logits: OperandLike, *, name: str | None = None) -> Softmax:
        """Probabilities along the last axis."""
        return Softmax(build(scope, Softmax.OP_NAME, [logits], {}, name))


@operator(group="nn")
class SoftmaxCrossEntropyWithLogits(Op):
    OP_NAME = "SoftmaxCrossEntropyWithLogits"
    loss = output("loss")
    backprop = output("backprop")

    @staticmethod
    def create(
        scope: Scope, features: OperandLike, labels: OperandLike, *, name: str | None = None,
    ) -> SoftmaxCrossEntropyWithLogits:
        """Each row's cross entropy with a distribution, and its gradient. The two inputs broadcast."""
        return SoftmaxCrossEntropyWithLogits(build(
            scope, SoftmaxCrossEntropyWithLogits.OP_NAME, [features, labels], {}, name,
        ))


@operator(group="nn")
class Softsign(OperandOp):
    OP_NAME = "Softsign"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, name: str | None = None) -> Softsign:
        """`x / (1 + |x|)`."""
        return Softsign(build(scope, Softsign.OP_NAME, [features], {}, name))


@operator(group="nn")
class SoftsignGrad(OperandOp):
    OP_NAME = "SoftsignGrad"
    backprops = output("backprops")

    @staticmethod
    def create(scope: Scope, gradients: OperandLike, features: OperandLike, *, name: str | None = None) -> SoftsignGrad:
        """The gradient of Softsign."""
        return SoftsignGrad(build(scope, SoftsignGrad.OP_NAME, [gradients, features], {}, name))


@operator(group="nn")
class SpaceToBatch(OperandOp):
    OP_NAME = "SpaceToBatch"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, paddings: OperandLike, block_size: int, *, name: str | None = None,
    ) -> SpaceToBatch:
        """SpaceToBatchND for images and square blocks."""
        return SpaceToBatch(build(scope, SpaceToBatch.OP_NAME, [input, paddings], {"block_size": block_size}, name))


@operator(group="nn")
class SpaceToDepth(OperandOp):
    OP_NAME = "SpaceToDepth"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, block_size: int, *, data_format: str = "NHWC", name: str | None = None,
    ) -> SpaceToDepth:
        """Make each square block of pixels one pixel."""
        return SpaceToDepth(build(
            scope, SpaceToDepth.OP_NAME, [input], {"block_size": block_size, "data_format": data_format}, name,
        ))


@operator(group="nn")
class SparseSoftmaxCrossEntropyWithLogits(Op):
    OP_NAME = "SparseSoftmaxCrossEntropyWithLogits"
    loss = output("loss")
    backprop = output("backprop")

    @staticmethod
    def create(
        scope: Scope, features: OperandLike, labels: OperandLike, *, name: str | None = None,
    ) -> SparseSoftmaxCrossEntropyWithLogits:
        """Each row's cross entropy with one class, and its gradient."""
        return SparseSoftmaxCrossEntropyWithLogits(build(
            scope, SparseSoftmaxCrossEntropyWithLogits.OP_NAME, [features, labels], {}, name,
        ))


@operator(group="nn")
class TopK(Op):
    OP_NAME = "TopKV2"
    values = output("values")
    indices = output("indices")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, k: OperandLike, *, sorted: bool = True, index_type: DType = _dtypes.int32,
        name: str | None = None,
    ) -> TopK:
        """TopK, with `k` as an input."""
        return TopK(build(scope, TopK.OP_NAME, [input, k], {"sorted": sorted, "index_type": index_type}, name))
