"""Discrete Fourier transforms, from SciPy."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from eddyflow import ir
from eddyflow.dtypes import DType
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.registry import op


def _half(length: Dim) -> Dim:
    """How many frequencies of a real signal are distinct."""
    return dims.select(length > 0, length // 2 + 1, 0)


def _transform(function: str, x: Tensor, lengths: Sequence[Dim], dtype: DType) -> Tensor:
    """A function of `scipy.fft` over the last axes, which are first cut to what signals of `lengths` need."""
    count, batch = len(lengths), x.shape[: x.rank - len(lengths)]
    ir.check(dims.every(length >= 0 for length in lengths), "fft_length cannot be negative, but is {}", lengths)
    halved = (*lengths[:-1], _half(lengths[-1]))
    needed, shape = halved if function == "irfftn" else lengths, (*batch, *(halved if function == "rfftn" else lengths))
    for dim, least in zip(x.shape[-count:], needed, strict=True):
        ir.check((dim >= least) | dims.equal(dim, 0), "shape {} is too short for fft_length {}", x.shape, lengths)

    def compute(signal: np.ndarray, sizes: np.ndarray, result_shape: np.ndarray) -> np.ndarray:
        import scipy.fft

        if not (signal.size and sizes.all()):
            return np.zeros(result_shape, dtype.numpy)
        return getattr(scipy.fft, function)(signal, sizes.tolist())

    return ir.host(compute, [x, ir.from_dims(lengths), ir.from_dims(shape)], [(dtype, ir.valid_shape(shape))])[0]


def _check_rank(x: Tensor, count: int) -> None:
    ir.check(0 < count <= x.rank, "cannot transform {} axes of shape {}", count, x.shape)


def _lengths(x: Tensor, fft_length: Tensor, count: int) -> list[Dim]:
    _check_rank(x, count)
    ir.same_shape(fft_length.shape, (count,), "fft_length and the list of transformed axes")
    return ir.assume_shape(fft_length, (count,)).dims()


def _define_complex(name: str, function: str, count: int) -> None:
    @op(name, f"Batch{name}")
    def transform(input: Tensor) -> Tensor:
        """The transform, or its inverse, over the last axes."""
        _check_rank(input, count)
        return _transform(function, input, input.shape[-count:], input.dtype)


def _define_real(suffix: str, count: int) -> None:
    @op(f"RFFT{suffix}")
    def forward(input: Tensor, fft_length: Tensor, *, Tcomplex: DType) -> Tensor:
        """The distinct frequencies of real signals over the last axes."""
        return _transform("rfftn", input, _lengths(input, fft_length, count), Tcomplex)

    @op(f"IRFFT{suffix}")
    def inverse(input: Tensor, fft_length: Tensor, *, Treal: DType) -> Tensor:
        """The real signals that have these distinct frequencies."""
        return _transform("irfftn", input, _lengths(input, fft_length, count), Treal)


for _count, _suffix in enumerate(("", "2D", "3D"), 1):
    _define_complex(f"FFT{_suffix}", "fftn", _count)
    _define_complex(f"IFFT{_suffix}", "ifftn", _count)
    _define_real(_suffix, _count)


def _define_general(name: str, function: str) -> None:
    @op(name)
    def transform(
        input: Tensor, fft_length: Tensor, axes: Tensor, *, Tcomplex: DType, Treal: DType | None = None
    ) -> Tensor:
        """The transform, or its inverse, over any axes."""
        moved = [ir.normalize_axis(axis, input.rank) for axis in axes.ints()]
        order = [axis for axis in range(input.rank) if axis not in moved] + moved
        dtype = Treal if Treal and function == "irfftn" else Tcomplex
        result = _transform(function, ir.transpose(input, order), _lengths(input, fft_length, len(moved)), dtype)
        return ir.transpose(result, np.argsort(order).tolist())


for _name in ("FFT", "IFFT", "RFFT", "IRFFT"):
    _define_general(f"{_name}ND", f"{_name.lower()}n")
