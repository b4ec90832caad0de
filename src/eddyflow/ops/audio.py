"""WAV files, spectrograms and mel-frequency cepstral coefficients."""

from __future__ import annotations

import struct
from functools import lru_cache

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.ir import Tensor
from eddyflow.ops.ragged.rows import require_rank
from eddyflow.ops.registry import op

_CHUNK = struct.Struct("<4sI")
_FORMAT = struct.Struct("<HHIIHH")  # encoding, channels, frames a second, bytes a second, bytes a frame, bits a sample
_PCM = 1
_FULL_SCALE = 2**15
_QUIETEST = 1e-12


def _read_wav(data: bytes) -> tuple[np.ndarray, int]:
    """The 16-bit samples of a WAV file, by frame and channel, and its rate."""
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        raise errors.InvalidArgumentError(f"this is not a WAV file: it starts with {data[:12]!r}")
    chunks: dict[bytes, memoryview] = {}
    position = 12
    while b"data" not in chunks and position + _CHUNK.size <= len(data):
        name, size = _CHUNK.unpack_from(data, position)
        position += _CHUNK.size
        if position + size > len(data):
            raise errors.InvalidArgumentError(f"the WAV file ends inside its {name!r} chunk")
        chunks[name] = memoryview(data)[position : position + size]
        position += size + size % 2
    if len(chunks.get(b"fmt ", b"")) < _FORMAT.size or b"data" not in chunks:
        raise errors.InvalidArgumentError("the WAV file lacks its format or its data")
    encoding, channels, rate, _, frame_size, bits = _FORMAT.unpack_from(chunks[b"fmt "])
    if (encoding, bits) != (_PCM, 16) or not channels or frame_size != 2 * channels:
        raise errors.InvalidArgumentError(
            f"only 16-bit PCM can be read, but the WAV file has format {encoding}, {bits} bits and {channels} channels"
        )
    count = len(chunks[b"data"]) // frame_size * channels
    return np.frombuffer(chunks[b"data"], "<i2", count).reshape(-1, channels), rate


@op("DecodeWav")
def decode_wav(contents: Tensor, *, desired_channels: int, desired_samples: int) -> tuple[Tensor, Tensor]:
    """A 16-bit WAV file's samples in [-1, 1), and its rate. Extra samples are 0; extra channels repeat the last."""
    require_rank(0, contents=contents)
    ir.check(min(desired_channels, desired_samples) >= -1, "desired_channels and desired_samples cannot be under -1")
    wanted = [None if size < 0 else size for size in (desired_samples, desired_channels)]

    def compute(data: np.ndarray) -> tuple[np.ndarray, int]:
        samples, rate = _read_wav(data.item())
        samples = samples[: wanted[0]]
        if wanted[1] not in (None, samples.shape[1]):
            samples = samples.take(np.arange(desired_channels), 1, mode="clip")
        if len(samples) < desired_samples:
            samples = np.pad(samples, [(0, desired_samples - len(samples)), (0, 0)])
        return samples, rate

    samples, rate = ir.host(compute, [contents], [(dtypes.int16, wanted), (dtypes.int32, ())])
    return ir.cast(samples, dtypes.float32) * (1 / _FULL_SCALE), rate


@op("EncodeWav")
def encode_wav(audio: Tensor, sample_rate: Tensor) -> Tensor:
    """A 16-bit WAV file of samples by frame and channel. Those beyond [-1, 1] are clipped."""
    require_rank(2, audio=audio)
    require_rank(0, sample_rate=sample_rate)

    def compute(samples: np.ndarray, given_rate: np.ndarray) -> bytes:
        channels, rate = samples.shape[1], int(given_rate)
        if not (0 < channels < 2**15 and 0 < 2 * channels * rate < 2**32 and samples.size < 2**31 - 22):
            raise errors.InvalidArgumentError(f"a WAV file cannot hold shape {list(samples.shape)} at {rate} Hz")
        scaled = samples.astype(float) * _FULL_SCALE
        data = np.clip(scaled + np.copysign(0.5, scaled), -_FULL_SCALE, _FULL_SCALE - 1).astype("<i2").tobytes()
        form = _FORMAT.pack(_PCM, channels, rate, 2 * channels * rate, 2 * channels, 16)
        body = b"WAVE" + _CHUNK.pack(b"fmt ", len(form)) + form + _CHUNK.pack(b"data", len(data)) + data
        return _CHUNK.pack(b"RIFF", len(body)) + body

    return ir.host(compute, [audio, sample_rate], [(dtypes.string, ())])[0]


@op("AudioSpectrogram")
def audio_spectrogram(input: Tensor, *, window_size: int, stride: int, magnitude_squared: bool) -> Tensor:
    """The spectrum of each Hann window of each channel, by channel, window and frequency."""
    require_rank(2, input=input)
    ir.check(window_size > 1 and stride > 0, "cannot take windows of {} samples every {}", window_size, stride)
    length = 1 << (window_size - 1).bit_length()
    hann = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(window_size) / window_size)

    def compute(samples: np.ndarray) -> np.ndarray:
        if len(samples) < window_size:
            return np.empty((samples.shape[1], 0, length // 2 + 1))
        # In float64: the quiet bins of a loud window matter once their logarithm is taken.
        spectrum = np.fft.rfft(
            np.lib.stride_tricks.sliding_window_view(samples.T, window_size, 1)[:, ::stride] * hann, length
        )
        return spectrum.real**2 + spectrum.imag**2

    count = ir.dims.maximum((input.shape[0] - window_size) // stride + 1, 0)
    [power] = ir.host(compute, [input], [(dtypes.float32, [input.shape[1], count, length // 2 + 1])])
    return power if magnitude_squared else ir.sqrt(power)


def _mel(hertz: np.ndarray | float) -> np.ndarray:
    return 1127 * np.log1p(hertz / 700)


@lru_cache(maxsize=16)
def _mel_weights(bins: int, rate: int, channels: int, low: float, high: float) -> np.ndarray:
    """The share of each frequency bin in each of some triangular filters, spaced evenly in mels."""
    if bins < 2 or rate <= 0:
        raise errors.InvalidArgumentError(f"cannot make mel filters for {bins} frequencies at {rate} Hz")
    bin_width, index = 0.5 * rate / (bins - 1), np.arange(bins)
    spacing = (_mel(high) - _mel(low)) / (channels + 1)
    place = (_mel(index * bin_width) - _mel(low)) / spacing
    used = (index >= int(1.5 + low / bin_width)) & (index <= int(high / bin_width))
    weights = np.maximum(1 - np.abs(place[:, None] - np.arange(1, channels + 1)), 0) * used[:, None]
    return weights.astype(np.float32)


@op("Mfcc")
def mfcc(
    spectrogram: Tensor,
    sample_rate: Tensor,
    *,
    upper_frequency_limit: float,
    lower_frequency_limit: float,
    filterbank_channel_count: int,
    dct_coefficient_count: int,
) -> Tensor:
    """The cosine transform of the logarithm of the mel spectrum, from a spectrogram of squared magnitudes."""
    require_rank(3, spectrogram=spectrogram)
    require_rank(0, sample_rate=sample_rate)
    channels, low, high = filterbank_channel_count, lower_frequency_limit, upper_frequency_limit
    ir.check(0 <= low < high, "the frequency limits must rise from 0 or more, but are {} and {}", low, high)
    ir.check(
        0 < dct_coefficient_count <= channels,
        "{} channels cannot give {} coefficients",
        channels,
        dct_coefficient_count,
    )
    bins = spectrogram.shape[2]
    [weights] = ir.host(
        lambda bins, rate: _mel_weights(int(bins), int(rate), channels, low, high),
        [ir.from_dims(bins), sample_rate],
        [(dtypes.float32, [bins, channels])],
    )
    energies = ir.log(ir.maximum(ir.contract(ir.sqrt(spectrogram), weights), _QUIETEST))
    angles = np.pi / channels * np.outer(np.arange(channels) + 0.5, np.arange(dct_coefficient_count))
    # The terms are large and cancel, so they are summed in float64.
    cosines = ir.constant(np.sqrt(2 / channels) * np.cos(angles))
    return ir.cast(ir.contract(ir.cast(energies, dtypes.float64), cosines), dtypes.float32)
