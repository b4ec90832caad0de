"""Complex numbers and their parts."""

from __future__ import annotations

from eddyflow import ir
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op


@op("Complex")
def complex_(real: Tensor, imag: Tensor) -> Tensor:
    """Complex numbers from their two parts."""
    return ir.apply("complex", real, imag)


@op("Real")
def real(input: Tensor) -> Tensor:
    """The real part."""
    return ir.apply("real", input) if input.dtype.is_complex else input


@op("Imag")
def imag(input: Tensor) -> Tensor:
    """The imaginary part."""
    return ir.apply("imag", input)


@op("Conj")
def conj(input: Tensor) -> Tensor:
    """The complex conjugate. A real number is its own."""
    return ir.apply("conj", input) if input.dtype.is_complex else input


@op("ComplexAbs")
def complex_abs(x: Tensor) -> Tensor:
    """The distance from zero."""
    return ir.absolute(x)


@op("Angle")
def angle(input: Tensor) -> Tensor:
    """The angle from the positive real axis, in radians."""
    return ir.apply("atan2", imag(input), real(input))
