"""The ops of `ops.quantization`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="quantization")
class Dequantize(OperandOp):
    OP_NAME = "Dequantize"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, min_range: OperandLike, max_range: OperandLike, *, mode: str = "MIN_COMBINED",
        narrow_range: bool = False, axis: int = -1, dtype: DType = _dtypes.float32, name: str | None = None,
    ) -> Dequantize:
        """The floats that codes stand for."""
        return Dequantize(build(
            scope, Dequantize.OP_NAME, [input, min_range, max_range], {"mode": mode, "narrow_range": narrow_range,
            "axis": axis, "dtype": dtype}, name,
        ))


@operator(group="quantization")
class FakeQuantWithMinMaxArgs(OperandOp):
    OP_NAME = "FakeQuantWithMinMaxArgs"
    outputs = output("outputs")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, *, min: float = -6.0, max: float = 6.0, num_bits: int = 8,
        narrow_range: bool = False, name: str | None = None,
    ) -> FakeQuantWithMinMaxArgs:
        """Clip to a fixed range, and round to its steps."""
        return FakeQuantWithMinMaxArgs(build(
            scope, FakeQuantWithMinMaxArgs.OP_NAME, [inputs], {"min": min, "max": max, "num_bits": num_bits,
            "narrow_range": narrow_range}, name,
        ))


@operator(group="quantization")
class FakeQuantWithMinMaxArgsGradient(OperandOp):
    OP_NAME = "FakeQuantWithMinMaxArgsGradient"
    backprops = output("backprops")

    @staticmethod
    def create(
        scope: Scope, gradients: OperandLike, inputs: OperandLike, *, min: float = -6.0, max: float = 6.0,
        num_bits: int = 8, narrow_range: bool = False, name: str | None = None,
    ) -> FakeQuantWithMinMaxArgsGradient:
        """The gradients of the inputs that are within the range."""
        return FakeQuantWithMinMaxArgsGradient(build(
            scope, FakeQuantWithMinMaxArgsGradient.OP_NAME, [gradients, inputs], {"min": min, "max": max,
            "num_bits": num_bits, "narrow_range": narrow_range}, name,
        ))


@operator(group="quantization")
class FakeQuantWithMinMaxVars(OperandOp):
    OP_NAME = "FakeQuantWithMinMaxVars"
    outputs = output("outputs")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, min: OperandLike, max: OperandLike, *, num_bits: int = 8,
        narrow_range: bool = False, name: str | None = None,
    ) -> FakeQuantWithMinMaxVars:
        """Clip to a learned range, and round to its steps."""
        return FakeQuantWithMinMaxVars(build(
            scope, FakeQuantWithMinMaxVars.OP_NAME, [inputs, min, max], {"num_bits": num_bits,
            "narrow_range": narrow_range}, name,
        ))


@operator(group="quantization")
class FakeQuantWithMinMaxVarsGradient(Op):
    OP_NAME = "FakeQuantWithMinMaxVarsGradient"
    backprops_wrt_input = output("backprops_wrt_input")
    backprop_wrt_min = output("backprop_wrt_min")
    backprop_wrt_max = output("backprop_wrt_max")

    @staticmethod
    def create(
        scope: Scope, gradients: OperandLike, inputs: OperandLike, min: OperandLike, max: OperandLike, *,
        num_bits: int = 8, narrow_range: bool = False, name: str | None = None,
    ) -> FakeQuantWithMinMaxVarsGradient:
        """The gradients of the inputs and of the two ends of the range."""
        return FakeQuantWithMinMaxVarsGradient(build(
            scope, FakeQuantWithMinMaxVarsGradient.OP_NAME, [gradients, inputs, min, max], {"num_bits": num_bits,
            "narrow_range": narrow_range}, name,
        ))


@operator(group="quantization")
class FakeQuantWithMinMaxVarsPerChannel(OperandOp):
    OP_NAME = "FakeQuantWithMinMaxVarsPerChannel"
    outputs = output("outputs")

    @staticmethod
    def create(
        scope: Scope, inputs: OperandLike, min: OperandLike, max: OperandLike, *, num_bits: int = 8,
        narrow_range: bool = False, name: str | None = None,
    ) -> FakeQuantWithMinMaxVarsPerChannel:
        """Clip to a learned range, and round to its steps."""
        return FakeQuantWithMinMaxVarsPerChannel(build(
            scope, FakeQuantWithMinMaxVarsPerChannel.OP_NAME, [inputs, min, max], {"num_bits": num_bits,
            "narrow_range": narrow_range}, name,
        ))


@operator(group="quantization")
class FakeQuantWithMinMaxVarsPerChannelGradient(Op):
    OP_NAME = "FakeQuantWithMinMaxVarsPerChannelGradient"
    backprops_wrt_input = output("backprops_wrt_input")
    backprop_wrt_min = output("backprop_wrt_min")
    backprop_wrt_max = output("backprop_wrt_max")

    @staticmethod
    def create(
        scope: Scope, gradients: OperandLike, inputs: OperandLike, min: OperandLike, max: OperandLike, *,
        num_bits: int = 8, narrow_range: bool = False, name: str | None = None,
    ) -> FakeQuantWithMinMaxVarsPerChannelGradient:
        """The gradients of the inputs and of the two ends of the range."""
        return FakeQuantWithMinMaxVarsPerChannelGradient(build(
            scope, FakeQuantWithMinMaxVarsPerChannelGradient.OP_NAME, [gradients, inputs, min, max],
            {"num_bits": num_bits, "narrow_range": narrow_range}, name,
        ))


@operator(group="quantization")
class Quantize(Op):
    OP_NAME = "QuantizeV2"
    output_min = output("output_min")
    output_max = output("output_max")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, min_range: OperandLike, max_range: OperandLike, T: DType, *,
        mode: str = "MIN_COMBINED", round_mode: str = "HALF_AWAY_FROM_ZERO", narrow_range: bool = False, axis: int = -1,
        ensure_minimum_range: float = 0.01, name: str | None = None,
    ) -> Quantize:
        """The codes of floats, and the range that they stand for, which always holds zero."""
        return Quantize(build(
            scope, Quantize.OP_NAME, [input, min_range, max_range], {"T": T, "mode": mode, "round_mode": round_mode,
            "narrow_range": narrow_range, "axis": axis, "ensure_minimum_range": ensure_minimum_range}, name,
        ))


@operator(group="quantization")
class QuantizeAndDequantizeV3(OperandOp):
    OP_NAME = "QuantizeAndDequantizeV3"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_min: OperandLike, input_max: OperandLike, num_bits: OperandLike, *,
        signed_input: bool = True, range_given: bool = True, narrow_range: bool = False, axis: int = -1,
        name: str | None = None,
    ) -> QuantizeAndDequantizeV3:
        """QuantizeAndDequantizeV2, with the number of bits as an input."""
        return QuantizeAndDequantizeV3(build(
            scope, QuantizeAndDequantizeV3.OP_NAME, [input, input_min, input_max, num_bits],
            {"signed_input": signed_input, "range_given": range_given, "narrow_range": narrow_range, "axis": axis},
            name,
        ))


@operator(group="quantization")
class QuantizeAndDequantizeV4(OperandOp):
    OP_NAME = "QuantizeAndDequantizeV4"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_min: OperandLike, input_max: OperandLike, *, signed_input: bool = True,
        num_bits: int = 8, range_given: bool = False, round_mode: str = "HALF_TO_EVEN", narrow_range: bool = False,
        axis: int = -1, name: str | None = None,
    ) -> QuantizeAndDequantizeV4:
        """Round to steps that are symmetric about zero, over a given range or that of the input."""
        return QuantizeAndDequantizeV4(build(
            scope, QuantizeAndDequantizeV4.OP_NAME, [input, input_min, input_max], {"signed_input": signed_input,
            "num_bits": num_bits, "range_given": range_given, "round_mode": round_mode, "narrow_range": narrow_range,
            "axis": axis}, name,
        ))


@operator(group="quantization")
class QuantizeAndDequantizeV4Grad(Op):
    OP_NAME = "QuantizeAndDequantizeV4Grad"
    input_backprop = output("input_backprop")
    input_min_backprop = output("input_min_backprop")
    input_max_backprop = output("input_max_backprop")

    @staticmethod
    def create(
        scope: Scope, gradients: OperandLike, input: OperandLike, input_min: OperandLike, input_max: OperandLike, *,
        axis: int = -1, name: str | None = None,
    ) -> QuantizeAndDequantizeV4Grad:
        """The gradients of the inputs that are within the range. The range itself gets zeros."""
        return QuantizeAndDequantizeV4Grad(build(
            scope, QuantizeAndDequantizeV4Grad.OP_NAME, [gradients, input, input_min, input_max], {"axis": axis}, name,
        ))


@operator(group="quantization")
class QuantizeDownAndShrinkRange(Op):
    OP_NAME = "QuantizeDownAndShrinkRange"
    output_min = output("output_min")
    output_max = output("output_max")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_min: OperandLike, input_max: OperandLike, out_type: DType, *,
        name: str | None = None,
    ) -> QuantizeDownAndShrinkRange:
        """Narrower codes, over the range that the values use."""
        return QuantizeDownAndShrinkRange(build(
            scope, QuantizeDownAndShrinkRange.OP_NAME, [input, input_min, input_max], {"out_type": out_type}, name,
        ))


@operator(group="quantization")
class QuantizedConcat(Op):
    OP_NAME = "QuantizedConcat"
    output_min = output("output_min")
    output_max = output("output_max")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, concat_dim: OperandLike, values: Iterable[OperandLike], input_mins: Iterable[OperandLike],
        input_maxes: Iterable[OperandLike], *, name: str | None = None,
    ) -> QuantizedConcat:
        """Tensors joined along an axis, in a range that covers all of theirs."""
        return QuantizedConcat(build(
            scope, QuantizedConcat.OP_NAME, [concat_dim, values, input_mins, input_maxes], {}, name,
        ))


@operator(group="quantization")
class RequantizationRange(Op):
    OP_NAME = "RequantizationRange"
    output_min = output("output_min")
    output_max = output("output_max")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_min: OperandLike, input_max: OperandLike, *, name: str | None = None,
    ) -> RequantizationRange:
        """The range of the values that codes hold, extended down to zero."""
        return RequantizationRange(build(scope, RequantizationRange.OP_NAME, [input, input_min, input_max], {}, name))


@operator(group="quantization")
class Requantize(Op):
    OP_NAME = "Requantize"
    output_min = output("output_min")
    output_max = output("output_max")
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, input_min: OperandLike, input_max: OperandLike,
        requested_output_min: OperandLike, requested_output_max: OperandLike, out_type: DType, *,
        name: str | None = None,
    ) -> Requantize:
        """Narrower codes, over a given range."""
        return Requantize(build(
            scope, Requantize.OP_NAME, [input, input_min, input_max, requested_output_min, requested_output_max],
            {"out_type": out_type}, name,
        ))
