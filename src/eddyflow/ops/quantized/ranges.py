"""The map between integer codes and floats.

Results are integers that must match TensorFlow's, so each formula keeps its precision and its order of rounding.
"""

from __future__ import annotations

from dataclasses import dataclass

from eddyflow import dtypes, ir
from eddyflow.dtypes import DType
from eddyflow.ir import Operand, Tensor
from eddyflow.ops.math.rounding import round_half_away, times

LARGEST_INT32_FLOAT = 2**31 - 128


def single(x: Tensor) -> Tensor:
    """`x` as float32."""
    return ir.cast(x, dtypes.float32)


def double(x: Tensor) -> Tensor:
    """`x` as float64."""
    return ir.cast(x, dtypes.float64)


def clip(x: Tensor, low: Operand, high: Operand) -> Tensor:
    """`x` brought within two bounds."""
    return ir.maximum(ir.minimum(x, high), low)


def along(bound: Tensor, x: Tensor, axis: int) -> Tensor:
    """One end of a range, for all of `x` where `axis` is -1 or else for each slice, in a shape that broadcasts."""
    ir.check(-1 <= axis < x.rank, "axis must be -1 or an axis of shape {}, but is {}", x.shape, axis)
    if axis == -1:
        return ir.reshape(bound, ())
    ir.same_shape(bound.shape, (x.shape[axis],), "a range and the axis that it is for")
    return ir.reshape(bound, (x.shape[axis], *[1] * (x.rank - axis - 1)))


def code_limits(dtype: DType) -> tuple[int, int]:
    """The lowest and the highest code of a quantized type."""
    lowest, highest = dtypes.limits(dtype.storage)
    return int(lowest), int(highest)


@dataclass(frozen=True)
class Range:
    """Codes of `dtype` spread evenly from `low` to `high`, then shifted so that zero has a code of its own."""

    dtype: DType
    low: Tensor
    high: Tensor

    @staticmethod
    def of(codes: Tensor, low: Tensor, high: Tensor) -> Range:
        """The range of a whole tensor."""
        return Range(codes.dtype, ir.reshape(low, ()), ir.reshape(high, ()))

    @property
    def lowest(self) -> int:
        return code_limits(self.dtype)[0]

    @property
    def steps(self) -> int:
        return 2 ** (8 * self.dtype.size) - 1

    @property
    def step(self) -> Tensor:
        """The float that one code is worth."""
        return single(double(self.high - self.low) / self.steps)

    @property
    def is_point(self) -> Tensor:
        return ir.equal(self.low, self.high)

    def encode(self, x: Tensor) -> Tensor:
        """The codes of floats, computed in float32."""
        scale = ir.select(self.is_point, 0, single(self.steps / double(self.high - self.low)))
        codes = round_half_away(times(x, scale)) - (round_half_away(times(self.low, scale)) - self.lowest)
        return ir.cast(clip(codes, self.lowest, min(self.lowest + self.steps, LARGEST_INT32_FLOAT)), self.dtype)

    def decode(self, codes: Tensor) -> Tensor:
        """The floats of codes, computed in float32."""
        start = ir.select(self.is_point, self.low, round_half_away(self.low / self.step) * self.step)
        return (start - self.step * self.lowest) + times(single(codes), self.step)

    def unclipped_code(self, x: Operand) -> Tensor:
        """The code of a float as a float64, which may lie outside the type."""
        scale = self.steps / double(self.high - self.low)
        offset = round_half_away(double(ir.as_tensor(x, dtypes.float32)) * scale) - round_half_away(
            double(self.low) * scale
        )
        return ir.select(self.is_point, 0, offset) + self.lowest

    def exact_code(self, x: Operand) -> Tensor:
        """The code of a float, computed in float64."""
        return ir.cast(clip(self.unclipped_code(x), *code_limits(self.dtype)), self.dtype)

    def exact_value(self, codes: Tensor) -> Tensor:
        """The float of a code, computed in float64."""
        start = double(round_half_away(self.low / self.step) * self.step)
        value = start + (double(codes) - self.lowest) * (double(self.high - self.low) / self.steps)
        return ir.select(self.is_point, self.low, single(value))
