"""The ops of `ops.signal`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow import dtypes as _dtypes
from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="signal")
class BatchFft(OperandOp):
    OP_NAME = "BatchFFT"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchFft:
        """The transform, or its inverse, over the last axes."""
        return BatchFft(build(scope, BatchFft.OP_NAME, [input], {}, name))


@operator(group="signal")
class BatchFft2d(OperandOp):
    OP_NAME = "BatchFFT2D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchFft2d:
        """The transform, or its inverse, over the last axes."""
        return BatchFft2d(build(scope, BatchFft2d.OP_NAME, [input], {}, name))


@operator(group="signal")
class BatchFft3d(OperandOp):
    OP_NAME = "BatchFFT3D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchFft3d:
        """The transform, or its inverse, over the last axes."""
        return BatchFft3d(build(scope, BatchFft3d.OP_NAME, [input], {}, name))


@operator(group="signal")
class BatchIfft(OperandOp):
    OP_NAME = "BatchIFFT"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchIfft:
        """The transform, or its inverse, over the last axes."""
        return BatchIfft(build(scope, BatchIfft.OP_NAME, [input], {}, name))


@operator(group="signal")
class BatchIfft2d(OperandOp):
    OP_NAME = "BatchIFFT2D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchIfft2d:
        """The transform, or its inverse, over the last axes."""
        return BatchIfft2d(build(scope, BatchIfft2d.OP_NAME, [input], {}, name))


@operator(group="signal")
class BatchIfft3d(OperandOp):
    OP_NAME = "BatchIFFT3D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> BatchIfft3d:
        """The transform, or its inverse, over the last axes."""
        return BatchIfft3d(build(scope, BatchIfft3d.OP_NAME, [input], {}, name))


@operator(group="signal")
class Fft(OperandOp):
    OP_NAME = "FFT"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Fft:
        """The transform, or its inverse, over the last axes."""
        return Fft(build(scope, Fft.OP_NAME, [input], {}, name))


@operator(group="signal")
class Fft2d(OperandOp):
    OP_NAME = "FFT2D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Fft2d:
        """The transform, or its inverse, over the last axes."""
        return Fft2d(build(scope, Fft2d.OP_NAME, [input], {}, name))


@operator(group="signal")
class Fft3d(OperandOp):
    OP_NAME = "FFT3D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Fft3d:
        """The transform, or its inverse, over the last axes."""
        return Fft3d(build(scope, Fft3d.OP_NAME, [input], {}, name))


@operator(group="signal")
class FftNd(OperandOp):
    OP_NAME = "FFTND"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, axes: OperandLike, *, name: str | None = None,
    ) -> FftNd:
        """The transform, or its inverse, over any axes."""
        return FftNd(build(scope, FftNd.OP_NAME, [input, fft_length, axes], {}, name))


@operator(group="signal")
class Ifft(OperandOp):
    OP_NAME = "IFFT"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Ifft:
        """The transform, or its inverse, over the last axes."""
        return Ifft(build(scope, Ifft.OP_NAME, [input], {}, name))


@operator(group="signal")
class Ifft2d(OperandOp):
    OP_NAME = "IFFT2D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Ifft2d:
        """The transform, or its inverse, over the last axes."""
        return Ifft2d(build(scope, Ifft2d.OP_NAME, [input], {}, name))


@operator(group="signal")
class Ifft3d(OperandOp):
    OP_NAME = "IFFT3D"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, name: str | None = None) -> Ifft3d:
        """The transform, or its inverse, over the last axes."""
        return Ifft3d(build(scope, Ifft3d.OP_NAME, [input], {}, name))


@operator(group="signal")
class IfftNd(OperandOp):
    OP_NAME = "IFFTND"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, axes: OperandLike, *, name: str | None = None,
    ) -> IfftNd:
        """The transform, or its inverse, over any axes."""
        return IfftNd(build(scope, IfftNd.OP_NAME, [input, fft_length, axes], {}, name))


@operator(group="signal")
class Irfft(OperandOp):
    OP_NAME = "IRFFT"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, *, Treal: DType = _dtypes.float32,
        name: str | None = None,
    ) -> Irfft:
        """The real signals that have these distinct frequencies."""
        return Irfft(build(scope, Irfft.OP_NAME, [input, fft_length], {"Treal": Treal}, name))


@operator(group="signal")
class Irfft2d(OperandOp):
    OP_NAME = "IRFFT2D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, *, Treal: DType = _dtypes.float32,
        name: str | None = None,
    ) -> Irfft2d:
        """The real signals that have these distinct frequencies."""
        return Irfft2d(build(scope, Irfft2d.OP_NAME, [input, fft_length], {"Treal": Treal}, name))


@operator(group="signal")
class Irfft3d(OperandOp):
    OP_NAME = "IRFFT3D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, *, Treal: DType = _dtypes.float32,
        name: str | None = None,
    ) -> Irfft3d:
        """The real signals that have these distinct frequencies."""
        return Irfft3d(build(scope, Irfft3d.OP_NAME, [input, fft_length], {"Treal": Treal}, name))


@operator(group="signal")
class IrfftNd(OperandOp):
    OP_NAME = "IRFFTND"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, axes: OperandLike, *, Treal: DType = _dtypes.float32,
        name: str | None = None,
    ) -> IrfftNd:
        """The transform, or its inverse, over any axes."""
        return IrfftNd(build(scope, IrfftNd.OP_NAME, [input, fft_length, axes], {"Treal": Treal}, name))


@operator(group="signal")
class Rfft(OperandOp):
    OP_NAME = "RFFT"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, *, Tcomplex: DType = _dtypes.complex64,
        name: str | None = None,
    ) -> Rfft:
        """The distinct frequencies of real signals over the last axes."""
        return Rfft(build(scope, Rfft.OP_NAME, [input, fft_length], {"Tcomplex": Tcomplex}, name))


@operator(group="signal")
class Rfft2d(OperandOp):
    OP_NAME = "RFFT2D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, *, Tcomplex: DType = _dtypes.complex64,
        name: str | None = None,
    ) -> Rfft2d:
        """The distinct frequencies of real signals over the last axes."""
        return Rfft2d(build(scope, Rfft2d.OP_NAME, [input, fft_length], {"Tcomplex": Tcomplex}, name))


@operator(group="signal")
class Rfft3d(OperandOp):
    OP_NAME = "RFFT3D"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, *, Tcomplex: DType = _dtypes.complex64,
        name: str | None = None,
    ) -> Rfft3d:
        """The distinct frequencies of real signals over the last axes."""
        return Rfft3d(build(scope, Rfft3d.OP_NAME, [input, fft_length], {"Tcomplex": Tcomplex}, name))


@operator(group="signal")
class RfftNd(OperandOp):
    OP_NAME = "RFFTND"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, fft_length: OperandLike, axes: OperandLike, *,
        Tcomplex: DType = _dtypes.complex64, name: str | None = None,
    ) -> RfftNd:
        """The transform, or its inverse, over any axes."""
        return RfftNd(build(scope, RfftNd.OP_NAME, [input, fft_length, axes], {"Tcomplex": Tcomplex}, name))
