"""The ops of `ops.math`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.ops import Shape as _Shape
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType

from . import special as special


@operator(group="math")
class Abs(OperandOp):
    OP_NAME = "Abs"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Abs:
        """The magnitude of each element."""
        return Abs(build(scope, Abs.OP_NAME, [x], {}, name))


@operator(group="math")
class AccumulateN(OperandOp):
    OP_NAME = "AccumulateNV2"
    sum = output("sum")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], shape: _Shape, *, name: str | None = None) -> AccumulateN:
        """The sum of tensors of one shape, or of lists."""
        return AccumulateN(build(scope, AccumulateN.OP_NAME, [inputs], {"shape": shape}, name))


@operator(group="math")
class Acos(OperandOp):
    OP_NAME = "Acos"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Acos:
        """The inverse cosine of each element."""
        return Acos(build(scope, Acos.OP_NAME, [x], {}, name))


@operator(group="math")
class Acosh(OperandOp):
    OP_NAME = "Acosh"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Acosh:
        """The inverse hyperbolic cosine of each element."""
        return Acosh(build(scope, Acosh.OP_NAME, [x], {}, name))


@operator(group="math")
class Add(OperandOp):
    OP_NAME = "Add"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Add:
        """`x + y`. Strings are joined."""
        return Add(build(scope, Add.OP_NAME, [x, y], {}, name))


@operator(group="math")
class AddN(OperandOp):
    OP_NAME = "AddN"
    sum = output("sum")

    @staticmethod
    def create(scope: Scope, inputs: Iterable[OperandLike], *, name: str | None = None) -> AddN:
        """The sum of tensors of one shape, or of lists."""
        return AddN(build(scope, AddN.OP_NAME, [inputs], {}, name))


@operator(group="math")
class Angle(OperandOp):
    OP_NAME = "Angle"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, Tout: DType = _dtypes.float32, name: str | None = None) -> Angle:
        """The angle from the positive real axis, in radians."""
        return Angle(build(scope, Angle.OP_NAME, [input], {"Tout": Tout}, name))


@operator(group="math")
class ApproximateEqual(OperandOp):
    OP_NAME = "ApproximateEqual"
    z = output("z")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, *, tolerance: float = 1e-05, name: str | None = None,
    ) -> ApproximateEqual:
        """Whether `x` and `y` differ by no more than `tolerance`."""
        return ApproximateEqual(build(scope, ApproximateEqual.OP_NAME, [x, y], {"tolerance": tolerance}, name))


@operator(group="math")
class ArgMax(OperandOp):
    OP_NAME = "ArgMax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, dimension: OperandLike, *, output_type: DType = _dtypes.int64,
        name: str | None = None,
    ) -> ArgMax:
        """The first position of the largest element along an axis. NaN is skipped."""
        return ArgMax(build(scope, ArgMax.OP_NAME, [input, dimension], {"output_type": output_type}, name))


@operator(group="math")
class ArgMin(OperandOp):
    OP_NAME = "ArgMin"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, dimension: OperandLike, *, output_type: DType = _dtypes.int64,
        name: str | None = None,
    ) -> ArgMin:
        """The first position of the smallest element along an axis. NaN is skipped."""
        return ArgMin(build(scope, ArgMin.OP_NAME, [input, dimension], {"output_type": output_type}, name))


@operator(group="math")
class Asin(OperandOp):
    OP_NAME = "Asin"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Asin:
        """The inverse sine of each element."""
        return Asin(build(scope, Asin.OP_NAME, [x], {}, name))


@operator(group="math")
class Asinh(OperandOp):
    OP_NAME = "Asinh"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Asinh:
        """The inverse hyperbolic sine of each element."""
        return Asinh(build(scope, Asinh.OP_NAME, [x], {}, name))


@operator(group="math")
class Atan(OperandOp):
    OP_NAME = "Atan"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Atan:
        """The inverse tangent of each element."""
        return Atan(build(scope, Atan.OP_NAME, [x], {}, name))


@operator(group="math")
class Atan2(OperandOp):
    OP_NAME = "Atan2"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, x: OperandLike, *, name: str | None = None) -> Atan2:
        """The angle of the point `(x, y)`."""
        return Atan2(build(scope, Atan2.OP_NAME, [y, x], {}, name))


@operator(group="math")
class Atanh(OperandOp):
    OP_NAME = "Atanh"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Atanh:
        """The inverse hyperbolic tangent of each element."""
        return Atanh(build(scope, Atanh.OP_NAME, [x], {}, name))


@operator(group="math")
class BesselI0(OperandOp):
    OP_NAME = "BesselI0"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselI0:
        """The special function `i0` of each element."""
        return BesselI0(build(scope, BesselI0.OP_NAME, [x], {}, name))


@operator(group="math")
class BesselI0e(OperandOp):
    OP_NAME = "BesselI0e"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselI0e:
        """The special function `i0e` of each element."""
        return BesselI0e(build(scope, BesselI0e.OP_NAME, [x], {}, name))


@operator(group="math")
class BesselI1(OperandOp):
    OP_NAME = "BesselI1"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselI1:
        """The special function `i1` of each element."""
        return BesselI1(build(scope, BesselI1.OP_NAME, [x], {}, name))


@operator(group="math")
class BesselI1e(OperandOp):
    OP_NAME = "BesselI1e"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselI1e:
        """The special function `i1e` of each element."""
        return BesselI1e(build(scope, BesselI1e.OP_NAME, [x], {}, name))


@operator(group="math")
class Betainc(OperandOp):
    OP_NAME = "Betainc"
    z = output("z")

    @staticmethod
    def create(scope: Scope, a: OperandLike, b: OperandLike, x: OperandLike, *, name: str | None = None) -> Betainc:
        """The regularised incomplete beta function. The operands are scalars or of one shape."""
        return Betainc(build(scope, Betainc.OP_NAME, [a, b, x], {}, name))


@operator(group="math")
class Bincount(OperandOp):
    OP_NAME = "Bincount"
    bins = output("bins")

    @staticmethod
    def create(
        scope: Scope, arr: OperandLike, size: OperandLike, weights: OperandLike, *, name: str | None = None,
    ) -> Bincount:
        """How often each value below `size` occurs, or the sum of its weights."""
        return Bincount(build(scope, Bincount.OP_NAME, [arr, size, weights], {}, name))


@operator(group="math")
class Ceil(OperandOp):
    OP_NAME = "Ceil"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Ceil:
        """The ceiling of each element."""
        return Ceil(build(scope, Ceil.OP_NAME, [x], {}, name))


@operator(group="math")
class ComplexAbs(OperandOp):
    OP_NAME = "ComplexAbs"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, Tout: DType = _dtypes.float32, name: str | None = None) -> ComplexAbs:
        """The distance from zero."""
        return ComplexAbs(build(scope, ComplexAbs.OP_NAME, [x], {"Tout": Tout}, name))


@operator(group="math")
class Conj(OperandOp):
    OP_NAME = "Conj"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Conj:
        """The complex conjugate. A real number is its own."""
        return Conj(build(scope, Conj.OP_NAME, [input], {}, name))


@operator(group="math")
class Cos(OperandOp):
    OP_NAME = "Cos"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Cos:
        """The cosine of each element."""
        return Cos(build(scope, Cos.OP_NAME, [x], {}, name))


@operator(group="math")
class Cosh(OperandOp):
    OP_NAME = "Cosh"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Cosh:
        """The hyperbolic cosine of each element."""
        return Cosh(build(scope, Cosh.OP_NAME, [x], {}, name))


@operator(group="math")
class Cumprod(OperandOp):
    OP_NAME = "Cumprod"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, axis: OperandLike, *, exclusive: bool = False, reverse: bool = False,
        name: str | None = None,
    ) -> Cumprod:
        """The running product along an axis."""
        return Cumprod(build(scope, Cumprod.OP_NAME, [x, axis], {"exclusive": exclusive, "reverse": reverse}, name))


@operator(group="math")
class Cumsum(OperandOp):
    OP_NAME = "Cumsum"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, axis: OperandLike, *, exclusive: bool = False, reverse: bool = False,
        name: str | None = None,
    ) -> Cumsum:
        """The running sum along an axis."""
        return Cumsum(build(scope, Cumsum.OP_NAME, [x, axis], {"exclusive": exclusive, "reverse": reverse}, name))


@operator(group="math")
class CumulativeLogsumexp(OperandOp):
    OP_NAME = "CumulativeLogsumexp"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, axis: OperandLike, *, exclusive: bool = False, reverse: bool = False,
        name: str | None = None,
    ) -> CumulativeLogsumexp:
        """The logarithm of the running sum of exponentials along an axis."""
        return CumulativeLogsumexp(build(
            scope, CumulativeLogsumexp.OP_NAME, [x, axis], {"exclusive": exclusive, "reverse": reverse}, name,
        ))


@operator(group="math")
class DenseBincount(OperandOp):
    OP_NAME = "DenseBincount"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, size: OperandLike, weights: OperandLike, *, binary_output: bool = False,
        name: str | None = None,
    ) -> DenseBincount:
        """The counts of the values of a vector, or of each row of a matrix."""
        return DenseBincount(build(
            scope, DenseBincount.OP_NAME, [input, size, weights], {"binary_output": binary_output}, name,
        ))


@operator(group="math")
class Digamma(OperandOp):
    OP_NAME = "Digamma"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Digamma:
        """The derivative of the gamma function's logarithm."""
        return Digamma(build(scope, Digamma.OP_NAME, [x], {}, name))


@operator(group="math")
class Div(OperandOp):
    OP_NAME = "Div"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Div:
        """`x / y`. Integers round toward zero."""
        return Div(build(scope, Div.OP_NAME, [x, y], {}, name))


@operator(group="math")
class DivNoNan(OperandOp):
    OP_NAME = "DivNoNan"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> DivNoNan:
        """`x / y`, or zero where `y` is zero."""
        return DivNoNan(build(scope, DivNoNan.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Equal(OperandOp):
    OP_NAME = "Equal"
    z = output("z")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, *, incompatible_shape_error: bool = True, name: str | None = None,
    ) -> Equal:
        """`x == y`. Shapes that do not broadcast give an error, or a single False."""
        return Equal(build(scope, Equal.OP_NAME, [x, y], {"incompatible_shape_error": incompatible_shape_error}, name))


@operator(group="math")
class Erf(OperandOp):
    OP_NAME = "Erf"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Erf:
        """The error function of each element. In float64 it is NaN at the infinities, as TensorFlow's is."""
        return Erf(build(scope, Erf.OP_NAME, [x], {}, name))


@operator(group="math")
class Erfc(OperandOp):
    OP_NAME = "Erfc"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Erfc:
        """The complementary error function of each element."""
        return Erfc(build(scope, Erfc.OP_NAME, [x], {}, name))


@operator(group="math")
class Exp(OperandOp):
    OP_NAME = "Exp"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Exp:
        """The exponential of each element."""
        return Exp(build(scope, Exp.OP_NAME, [x], {}, name))


@operator(group="math")
class Expm1(OperandOp):
    OP_NAME = "Expm1"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Expm1:
        """The exponential, less one, of each element."""
        return Expm1(build(scope, Expm1.OP_NAME, [x], {}, name))


@operator(group="math")
class Floor(OperandOp):
    OP_NAME = "Floor"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Floor:
        """The floor of each element."""
        return Floor(build(scope, Floor.OP_NAME, [x], {}, name))


@operator(group="math")
class FloorDiv(OperandOp):
    OP_NAME = "FloorDiv"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> FloorDiv:
        """`x / y` rounded down."""
        return FloorDiv(build(scope, FloorDiv.OP_NAME, [x, y], {}, name))


@operator(group="math")
class FloorMod(OperandOp):
    OP_NAME = "FloorMod"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> FloorMod:
        """The remainder of `x / y`, with the sign of `y`."""
        return FloorMod(build(scope, FloorMod.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Greater(OperandOp):
    OP_NAME = "Greater"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Greater:
        """`x > y`."""
        return Greater(build(scope, Greater.OP_NAME, [x, y], {}, name))


@operator(group="math")
class GreaterEqual(OperandOp):
    OP_NAME = "GreaterEqual"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> GreaterEqual:
        """`x >= y`."""
        return GreaterEqual(build(scope, GreaterEqual.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Igamma(OperandOp):
    OP_NAME = "Igamma"
    z = output("z")

    @staticmethod
    def create(scope: Scope, a: OperandLike, x: OperandLike, *, name: str | None = None) -> Igamma:
        """The lower regularised incomplete gamma function."""
        return Igamma(build(scope, Igamma.OP_NAME, [a, x], {}, name))


@operator(group="math")
class IgammaGradA(OperandOp):
    OP_NAME = "IgammaGradA"
    z = output("z")

    @staticmethod
    def create(scope: Scope, a: OperandLike, x: OperandLike, *, name: str | None = None) -> IgammaGradA:
        """The derivative of `Igamma` in `a`."""
        return IgammaGradA(build(scope, IgammaGradA.OP_NAME, [a, x], {}, name))


@operator(group="math")
class Igammac(OperandOp):
    OP_NAME = "Igammac"
    z = output("z")

    @staticmethod
    def create(scope: Scope, a: OperandLike, x: OperandLike, *, name: str | None = None) -> Igammac:
        """The upper regularised incomplete gamma function."""
        return Igammac(build(scope, Igammac.OP_NAME, [a, x], {}, name))


@operator(group="math")
class Imag(OperandOp):
    OP_NAME = "Imag"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, Tout: DType = _dtypes.float32, name: str | None = None) -> Imag:
        """The imaginary part."""
        return Imag(build(scope, Imag.OP_NAME, [input], {"Tout": Tout}, name))


@operator(group="math")
class InvertPermutation(OperandOp):
    OP_NAME = "InvertPermutation"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> InvertPermutation:
        """The permutation that undoes `x`."""
        return InvertPermutation(build(scope, InvertPermutation.OP_NAME, [x], {}, name))


@operator(group="math")
class IsFinite(OperandOp):
    OP_NAME = "IsFinite"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> IsFinite:
        """Which elements are neither infinite nor NaN."""
        return IsFinite(build(scope, IsFinite.OP_NAME, [x], {}, name))


@operator(group="math")
class IsInf(OperandOp):
    OP_NAME = "IsInf"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> IsInf:
        """Which elements are infinite."""
        return IsInf(build(scope, IsInf.OP_NAME, [x], {}, name))


@operator(group="math")
class IsNan(OperandOp):
    OP_NAME = "IsNan"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> IsNan:
        """Which elements are NaN."""
        return IsNan(build(scope, IsNan.OP_NAME, [x], {}, name))


@operator(group="math")
class Less(OperandOp):
    OP_NAME = "Less"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Less:
        """`x < y`."""
        return Less(build(scope, Less.OP_NAME, [x, y], {}, name))


@operator(group="math")
class LessEqual(OperandOp):
    OP_NAME = "LessEqual"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> LessEqual:
        """`x <= y`."""
        return LessEqual(build(scope, LessEqual.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Lgamma(OperandOp):
    OP_NAME = "Lgamma"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Lgamma:
        """The logarithm of the gamma function's magnitude of each element."""
        return Lgamma(build(scope, Lgamma.OP_NAME, [x], {}, name))


@operator(group="math")
class Log(OperandOp):
    OP_NAME = "Log"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Log:
        """The natural logarithm of each element."""
        return Log(build(scope, Log.OP_NAME, [x], {}, name))


@operator(group="math")
class Log1p(OperandOp):
    OP_NAME = "Log1p"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Log1p:
        """The natural logarithm of one more than the value of each element."""
        return Log1p(build(scope, Log1p.OP_NAME, [x], {}, name))


@operator(group="math")
class LogicalAnd(OperandOp):
    OP_NAME = "LogicalAnd"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> LogicalAnd:
        """The bools or bits that are set in both."""
        return LogicalAnd(build(scope, LogicalAnd.OP_NAME, [x, y], {}, name))


@operator(group="math")
class LogicalNot(OperandOp):
    OP_NAME = "LogicalNot"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> LogicalNot:
        """Each bool, or each bit of an integer, flipped."""
        return LogicalNot(build(scope, LogicalNot.OP_NAME, [x], {}, name))


@operator(group="math")
class LogicalOr(OperandOp):
    OP_NAME = "LogicalOr"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> LogicalOr:
        """The bools or bits that are set in either."""
        return LogicalOr(build(scope, LogicalOr.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Maximum(OperandOp):
    OP_NAME = "Maximum"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Maximum:
        """The larger of `x` and `y`, or NaN if either is."""
        return Maximum(build(scope, Maximum.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Mean(OperandOp):
    OP_NAME = "Mean"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, reduction_indices: OperandLike, *, keep_dims: bool = False,
        name: str | None = None,
    ) -> Mean:
        """The average along some axes. Integers are summed in 64 bits, and round toward zero."""
        return Mean(build(scope, Mean.OP_NAME, [input, reduction_indices], {"keep_dims": keep_dims}, name))


@operator(group="math")
class Minimum(OperandOp):
    OP_NAME = "Minimum"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Minimum:
        """The smaller of `x` and `y`, or NaN if either is."""
        return Minimum(build(scope, Minimum.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Mod(OperandOp):
    OP_NAME = "Mod"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Mod:
        """The remainder of `x / y`, with the sign of `x`."""
        return Mod(build(scope, Mod.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Mul(OperandOp):
    OP_NAME = "Mul"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Mul:
        """`x * y`."""
        return Mul(build(scope, Mul.OP_NAME, [x, y], {}, name))


@operator(group="math")
class MulNoNan(OperandOp):
    OP_NAME = "MulNoNan"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> MulNoNan:
        """`x * y`, or zero where `y` is zero."""
        return MulNoNan(build(scope, MulNoNan.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Ndtri(OperandOp):
    OP_NAME = "Ndtri"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Ndtri:
        """The special function `ndtri` of each element."""
        return Ndtri(build(scope, Ndtri.OP_NAME, [x], {}, name))


@operator(group="math")
class Neg(OperandOp):
    OP_NAME = "Neg"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Neg:
        """The negation of each element."""
        return Neg(build(scope, Neg.OP_NAME, [x], {}, name))


@operator(group="math")
class NextAfter(OperandOp):
    OP_NAME = "NextAfter"
    output = output("output")

    @staticmethod
    def create(scope: Scope, x1: OperandLike, x2: OperandLike, *, name: str | None = None) -> NextAfter:
        """The float next to `x1` in the direction of `x2`."""
        return NextAfter(build(scope, NextAfter.OP_NAME, [x1, x2], {}, name))


@operator(group="math")
class NotEqual(OperandOp):
    OP_NAME = "NotEqual"
    z = output("z")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, *, incompatible_shape_error: bool = True, name: str | None = None,
    ) -> NotEqual:
        """`x != y`. Shapes that do not broadcast give an error, or a single True."""
        return NotEqual(build(
            scope, NotEqual.OP_NAME, [x, y], {"incompatible_shape_error": incompatible_shape_error}, name,
        ))


@operator(group="math")
class Polygamma(OperandOp):
    OP_NAME = "Polygamma"
    z = output("z")

    @staticmethod
    def create(scope: Scope, a: OperandLike, x: OperandLike, *, name: str | None = None) -> Polygamma:
        """The `a`-th derivative of digamma."""
        return Polygamma(build(scope, Polygamma.OP_NAME, [a, x], {}, name))


@operator(group="math")
class PopulationCount(OperandOp):
    OP_NAME = "PopulationCount"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> PopulationCount:
        """How many bits of each element are set."""
        return PopulationCount(build(scope, PopulationCount.OP_NAME, [x], {}, name))


@operator(group="math")
class Pow(OperandOp):
    OP_NAME = "Pow"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Pow:
        """`x` to the power of `y`."""
        return Pow(build(scope, Pow.OP_NAME, [x, y], {}, name))


@operator(group="math")
class QuantizedAdd(Op):
    OP_NAME = "QuantizedAdd"
    z = output("z")
    min_z = output("min_z")
    max_z = output("max_z")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, min_x: OperandLike, max_x: OperandLike, min_y: OperandLike,
        max_y: OperandLike, *, Toutput: DType = _dtypes.qint32, name: str | None = None,
    ) -> QuantizedAdd:
        """The sum of elements, which broadcast."""
        return QuantizedAdd(build(
            scope, QuantizedAdd.OP_NAME, [x, y, min_x, max_x, min_y, max_y], {"Toutput": Toutput}, name,
        ))


@operator(group="math")
class QuantizedMul(Op):
    OP_NAME = "QuantizedMul"
    z = output("z")
    min_z = output("min_z")
    max_z = output("max_z")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, min_x: OperandLike, max_x: OperandLike, min_y: OperandLike,
        max_y: OperandLike, *, Toutput: DType = _dtypes.qint32, name: str | None = None,
    ) -> QuantizedMul:
        """The product of elements, which broadcast."""
        return QuantizedMul(build(
            scope, QuantizedMul.OP_NAME, [x, y, min_x, max_x, min_y, max_y], {"Toutput": Toutput}, name,
        ))


@operator(group="math")
class Real(OperandOp):
    OP_NAME = "Real"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, Tout: DType = _dtypes.float32, name: str | None = None) -> Real:
        """The real part."""
        return Real(build(scope, Real.OP_NAME, [input], {"Tout": Tout}, name))


@operator(group="math")
class RealDiv(OperandOp):
    OP_NAME = "RealDiv"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> RealDiv:
        """`x / y`. Integers round toward zero."""
        return RealDiv(build(scope, RealDiv.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Reciprocal(OperandOp):
    OP_NAME = "Reciprocal"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Reciprocal:
        """`1 / x`."""
        return Reciprocal(build(scope, Reciprocal.OP_NAME, [x], {}, name))


@operator(group="math")
class ReciprocalGrad(OperandOp):
    OP_NAME = "ReciprocalGrad"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, dy: OperandLike, *, name: str | None = None) -> ReciprocalGrad:
        """The gradient of `y = 1 / x`. It is zero where `dy` is, even at the pole."""
        return ReciprocalGrad(build(scope, ReciprocalGrad.OP_NAME, [y, dy], {}, name))


@operator(group="math")
class Rint(OperandOp):
    OP_NAME = "Rint"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Rint:
        """The nearest whole number, with halves going to the even one."""
        return Rint(build(scope, Rint.OP_NAME, [x], {}, name))


@operator(group="math")
class Round(OperandOp):
    OP_NAME = "Round"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Round:
        """The nearest whole number, with halves going to the even one."""
        return Round(build(scope, Round.OP_NAME, [x], {}, name))


@operator(group="math")
class Rsqrt(OperandOp):
    OP_NAME = "Rsqrt"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Rsqrt:
        """`1 / sqrt(x)`."""
        return Rsqrt(build(scope, Rsqrt.OP_NAME, [x], {}, name))


@operator(group="math")
class RsqrtGrad(OperandOp):
    OP_NAME = "RsqrtGrad"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, dy: OperandLike, *, name: str | None = None) -> RsqrtGrad:
        """The gradient of `y = 1 / sqrt(x)`. It is zero where `dy` is, even at the pole."""
        return RsqrtGrad(build(scope, RsqrtGrad.OP_NAME, [y, dy], {}, name))


@operator(group="math")
class SegmentMax(OperandOp):
    OP_NAME = "SegmentMaxV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> SegmentMax:
        """Combine each run of rows with one id, into a given number of segments."""
        return SegmentMax(build(scope, SegmentMax.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class SegmentMean(OperandOp):
    OP_NAME = "SegmentMean"
    output = output("output")

    @staticmethod
    def create(scope: Scope, data: OperandLike, segment_ids: OperandLike, *, name: str | None = None) -> SegmentMean:
        """The average of each run of rows with one id."""
        return SegmentMean(build(scope, SegmentMean.OP_NAME, [data, segment_ids], {}, name))


@operator(group="math")
class SegmentMin(OperandOp):
    OP_NAME = "SegmentMinV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> SegmentMin:
        """Combine each run of rows with one id, into a given number of segments."""
        return SegmentMin(build(scope, SegmentMin.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class SegmentProd(OperandOp):
    OP_NAME = "SegmentProdV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> SegmentProd:
        """Combine each run of rows with one id, into a given number of segments."""
        return SegmentProd(build(scope, SegmentProd.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class SegmentSum(OperandOp):
    OP_NAME = "SegmentSumV2"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> SegmentSum:
        """Combine each run of rows with one id, into a given number of segments."""
        return SegmentSum(build(scope, SegmentSum.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class Sigmoid(OperandOp):
    OP_NAME = "Sigmoid"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Sigmoid:
        """The logistic function of each element."""
        return Sigmoid(build(scope, Sigmoid.OP_NAME, [x], {}, name))


@operator(group="math")
class SigmoidGrad(OperandOp):
    OP_NAME = "SigmoidGrad"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, dy: OperandLike, *, name: str | None = None) -> SigmoidGrad:
        """The gradient of `y = sigmoid(x)`."""
        return SigmoidGrad(build(scope, SigmoidGrad.OP_NAME, [y, dy], {}, name))


@operator(group="math")
class Sign(OperandOp):
    OP_NAME = "Sign"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Sign:
        """The sign of each element."""
        return Sign(build(scope, Sign.OP_NAME, [x], {}, name))


@operator(group="math")
class Sin(OperandOp):
    OP_NAME = "Sin"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Sin:
        """The sine of each element."""
        return Sin(build(scope, Sin.OP_NAME, [x], {}, name))


@operator(group="math")
class Sinh(OperandOp):
    OP_NAME = "Sinh"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Sinh:
        """The hyperbolic sine of each element."""
        return Sinh(build(scope, Sinh.OP_NAME, [x], {}, name))


@operator(group="math")
class Softplus(OperandOp):
    OP_NAME = "Softplus"
    activations = output("activations")

    @staticmethod
    def create(scope: Scope, features: OperandLike, *, name: str | None = None) -> Softplus:
        """`log(1 + exp(x))`, without overflow."""
        return Softplus(build(scope, Softplus.OP_NAME, [features], {}, name))


@operator(group="math")
class SoftplusGrad(OperandOp):
    OP_NAME = "SoftplusGrad"
    backprops = output("backprops")

    @staticmethod
    def create(scope: Scope, gradients: OperandLike, features: OperandLike, *, name: str | None = None) -> SoftplusGrad:
        """The gradients times the sigmoid of the features."""
        return SoftplusGrad(build(scope, SoftplusGrad.OP_NAME, [gradients, features], {}, name))


@operator(group="math")
class Sqrt(OperandOp):
    OP_NAME = "Sqrt"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Sqrt:
        """The square root of each element."""
        return Sqrt(build(scope, Sqrt.OP_NAME, [x], {}, name))


@operator(group="math")
class SqrtGrad(OperandOp):
    OP_NAME = "SqrtGrad"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, dy: OperandLike, *, name: str | None = None) -> SqrtGrad:
        """The gradient of `y = sqrt(x)`. It is zero where `dy` is, even at the pole."""
        return SqrtGrad(build(scope, SqrtGrad.OP_NAME, [y, dy], {}, name))


@operator(group="math")
class Square(OperandOp):
    OP_NAME = "Square"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Square:
        """`x * x`."""
        return Square(build(scope, Square.OP_NAME, [x], {}, name))


@operator(group="math")
class SquaredDifference(OperandOp):
    OP_NAME = "SquaredDifference"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> SquaredDifference:
        """The squared magnitude of `x - y`."""
        return SquaredDifference(build(scope, SquaredDifference.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Sub(OperandOp):
    OP_NAME = "Sub"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Sub:
        """`x - y`."""
        return Sub(build(scope, Sub.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Tan(OperandOp):
    OP_NAME = "Tan"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Tan:
        """The tangent of each element."""
        return Tan(build(scope, Tan.OP_NAME, [x], {}, name))


@operator(group="math")
class Tanh(OperandOp):
    OP_NAME = "Tanh"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Tanh:
        """The hyperbolic tangent of each element."""
        return Tanh(build(scope, Tanh.OP_NAME, [x], {}, name))


@operator(group="math")
class TanhGrad(OperandOp):
    OP_NAME = "TanhGrad"
    z = output("z")

    @staticmethod
    def create(scope: Scope, y: OperandLike, dy: OperandLike, *, name: str | None = None) -> TanhGrad:
        """The gradient of `y = tanh(x)`."""
        return TanhGrad(build(scope, TanhGrad.OP_NAME, [y, dy], {}, name))


@operator(group="math")
class TruncateDiv(OperandOp):
    OP_NAME = "TruncateDiv"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> TruncateDiv:
        """`x / y` rounded toward zero."""
        return TruncateDiv(build(scope, TruncateDiv.OP_NAME, [x, y], {}, name))


@operator(group="math")
class TruncateMod(OperandOp):
    OP_NAME = "TruncateMod"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> TruncateMod:
        """The remainder of `x / y`, with the sign of `x`."""
        return TruncateMod(build(scope, TruncateMod.OP_NAME, [x, y], {}, name))


@operator(group="math")
class UnsortedSegmentMax(OperandOp):
    OP_NAME = "UnsortedSegmentMax"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> UnsortedSegmentMax:
        """Combine the slices that share an id. A negative id drops its slice."""
        return UnsortedSegmentMax(build(scope, UnsortedSegmentMax.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class UnsortedSegmentMin(OperandOp):
    OP_NAME = "UnsortedSegmentMin"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> UnsortedSegmentMin:
        """Combine the slices that share an id. A negative id drops its slice."""
        return UnsortedSegmentMin(build(scope, UnsortedSegmentMin.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class UnsortedSegmentProd(OperandOp):
    OP_NAME = "UnsortedSegmentProd"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> UnsortedSegmentProd:
        """Combine the slices that share an id. A negative id drops its slice."""
        return UnsortedSegmentProd(build(
            scope, UnsortedSegmentProd.OP_NAME, [data, segment_ids, num_segments], {}, name,
        ))


@operator(group="math")
class UnsortedSegmentSum(OperandOp):
    OP_NAME = "UnsortedSegmentSum"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, data: OperandLike, segment_ids: OperandLike, num_segments: OperandLike, *,
        name: str | None = None,
    ) -> UnsortedSegmentSum:
        """Combine the slices that share an id. A negative id drops its slice."""
        return UnsortedSegmentSum(build(scope, UnsortedSegmentSum.OP_NAME, [data, segment_ids, num_segments], {}, name))


@operator(group="math")
class Xdivy(OperandOp):
    OP_NAME = "Xdivy"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Xdivy:
        """`x / y`, or zero where `x` is zero."""
        return Xdivy(build(scope, Xdivy.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Xlog1py(OperandOp):
    OP_NAME = "Xlog1py"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Xlog1py:
        """`x * log(1 + y)`, or zero where `x` is zero."""
        return Xlog1py(build(scope, Xlog1py.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Xlogy(OperandOp):
    OP_NAME = "Xlogy"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, y: OperandLike, *, name: str | None = None) -> Xlogy:
        """`x * log(y)`, or zero where `x` is zero."""
        return Xlogy(build(scope, Xlogy.OP_NAME, [x, y], {}, name))


@operator(group="math")
class Zeta(OperandOp):
    OP_NAME = "Zeta"
    z = output("z")

    @staticmethod
    def create(scope: Scope, x: OperandLike, q: OperandLike, *, name: str | None = None) -> Zeta:
        """The sum of `(q + n) ** -x` over all `n` from 0. A pole whose two sides differ in sign is NaN."""
        return Zeta(build(scope, Zeta.OP_NAME, [x, q], {}, name))


@operator(group="math")
class erfinv(OperandOp):
    OP_NAME = "Erfinv"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> erfinv:
        """The special function `erfinv` of each element."""
        return erfinv(build(scope, erfinv.OP_NAME, [x], {}, name))
