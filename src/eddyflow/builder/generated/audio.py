"""The ops of `ops.audio`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output
from eddyflow.builder.scope import Scope


@operator(group="audio")
class AudioSpectrogram(OperandOp):
    OP_NAME = "AudioSpectrogram"
    spectrogram = output("spectrogram")

    @staticmethod
    def create(
        scope: Scope, input: OperandLike, window_size: int, stride: int, *, magnitude_squared: bool = False,
        name: str | None = None,
    ) -> AudioSpectrogram:
        """The spectrum of each Hann window of each channel, by channel, window and frequency."""
        return AudioSpectrogram(build(
            scope, AudioSpectrogram.OP_NAME, [input], {"window_size": window_size, "stride": stride,
            "magnitude_squared": magnitude_squared}, name,
        ))


@operator(group="audio")
class DecodeWav(Op):
    OP_NAME = "DecodeWav"
    audio = output("audio")
    sample_rate = output("sample_rate")

    @staticmethod
    def create(
        scope: Scope, contents: OperandLike, *, desired_channels: int = -1, desired_samples: int = -1,
        name: str | None = None,
    ) -> DecodeWav:
        """A 16-bit WAV file's samples in [-1, 1), and its rate. Extra samples are 0; extra channels repeat the last."""
        return DecodeWav(build(
            scope, DecodeWav.OP_NAME, [contents], {"desired_channels": desired_channels,
            "desired_samples": desired_samples}, name,
        ))


@operator(group="audio")
class EncodeWav(OperandOp):
    OP_NAME = "EncodeWav"
    contents = output("contents")

    @staticmethod
    def create(scope: Scope, audio: OperandLike, sample_rate: OperandLike, *, name: str | None = None) -> EncodeWav:
        """A 16-bit WAV file of samples by frame and channel. Those beyond [-1, 1] are clipped."""
        return EncodeWav(build(scope, EncodeWav.OP_NAME, [audio, sample_rate], {}, name))


@operator(group="audio")
class Mfcc(OperandOp):
    OP_NAME = "Mfcc"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, spectrogram: OperandLike, sample_rate: OperandLike, *, upper_frequency_limit: float = 4000.0,
        lower_frequency_limit: float = 20.0, filterbank_channel_count: int = 40, dct_coefficient_count: int = 13,
        name: str | None = None,
    ) -> Mfcc:
        """The cosine transform of the logarithm of the mel spectrum, from a spectrogram of squared magnitudes."""
        return Mfcc(build(
            scope, Mfcc.OP_NAME, [spectrogram, sample_rate], {"upper_frequency_limit": upper_frequency_limit,
            "lower_frequency_limit": lower_frequency_limit, "filterbank_channel_count": filterbank_channel_count,
            "dct_coefficient_count": dct_coefficient_count}, name,
        ))
