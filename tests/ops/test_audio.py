import io
import wave

import numpy as np
import pytest
from support import MODES, run_op

import eddyflow as ef

pytestmark = pytest.mark.parametrize("mode", MODES)


def test_a_wav_file_is_written_as_the_standard_library_reads_it(mode):
    data = run_op("EncodeWav", [[0.0, 0.5], [-2.0, 2.0]], 8000, mode=mode).item()
    with wave.open(io.BytesIO(data)) as file:
        assert (file.getnchannels(), file.getframerate()) == (2, 8000)
        assert np.frombuffer(file.readframes(2), "<i2").tolist() == [0, 16384, -32768, 32767]


def test_decoding_skips_other_chunks_and_pads(mode):
    data = run_op("EncodeWav", [[0.25], [-0.5]], 16000, mode=mode).item()
    data = data[:36] + b"LIST\3\0\0\0abc\0" + data[36:]
    audio, rate = run_op("DecodeWav", data, mode=mode, desired_channels=2, desired_samples=3)
    assert (audio.tolist(), rate) == ([[0.25, 0.25], [-0.5, -0.5], [0, 0]], 16000)
    with pytest.raises(ef.errors.InvalidArgumentError, match="ends inside"):
        run_op("DecodeWav", data[:-1], mode=mode)


def test_a_tone_fills_its_bin_and_half_of_both_neighbours(mode):
    tone = np.cos(2 * np.pi * 4 * np.arange(100) / 32).astype(np.float32)[:, None]
    spectrogram = run_op("AudioSpectrogram", tone, mode=mode, window_size=32, stride=30)
    expected = np.zeros((1, 3, 17))
    expected[..., 3:6] = [4, 8, 4]
    np.testing.assert_allclose(spectrogram, expected, atol=1e-5)


def test_louder_sound_changes_only_the_first_cepstral_coefficient(mode):
    power = np.random.default_rng(0).uniform(1, 2, (1, 2, 257)).astype(np.float32)
    quiet, loud = (run_op("Mfcc", power * np.float32(gain), 16000, mode=mode) for gain in (1, np.e**2))
    expected = np.zeros((1, 2, 13))
    expected[..., 0] = np.sqrt(2 * 40)
    np.testing.assert_allclose(loud - quiet, expected, atol=1e-4)
