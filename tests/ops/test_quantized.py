"""The quantized ops, against the floats that their codes stand for."""

import numpy as np
import pytest
from support import MODES, run_op

from eddyflow import dtypes, errors

pytestmark = pytest.mark.parametrize("mode", MODES)
X = np.random.default_rng(0).uniform(-1, 2, (4, 6)).astype(np.float32)


@pytest.mark.parametrize("scheme", ["MIN_COMBINED", "MIN_FIRST", "SCALED"])
def test_round_trip_is_within_half_a_step(scheme, mode):
    quantized = run_op("QuantizeV2", X, -1.0, 2.0, T=dtypes.qint8, mode_attr=scheme, mode=mode)
    restored = run_op("Dequantize", *quantized, T=dtypes.qint8, mode_attr=scheme, mode=mode)
    assert quantized[0].dtype == np.int8
    np.testing.assert_allclose(restored, X, atol=2 / 254)


def test_product_narrowed_to_eight_bits(mode):
    byte = dtypes.quint8
    codes, *ends = run_op("QuantizeV2", X, -1.0, 2.0, T=byte, mode_attr="MIN_FIRST", mode=mode)
    wide = run_op("QuantizedMatMul", codes, codes, *ends, *ends, T1=byte, T2=byte, transpose_b=True, mode=mode)
    narrow = run_op("QuantizeDownAndShrinkRange", *wide, Tinput=dtypes.qint32, out_type=byte, mode=mode)
    np.testing.assert_allclose(run_op("Dequantize", *narrow, T=byte, mode=mode), X @ X.T, atol=0.08)


def test_fake_quantization_moves_the_range_onto_zero(mode):
    inputs = [-5.0, -0.4, 0.6, 5.0]
    assert run_op("FakeQuantWithMinMaxVars", inputs, -0.8, 2.2, num_bits=2, mode=mode).tolist() == [-1, 0, 1, 2]
    gradients = run_op(
        "FakeQuantWithMinMaxVarsGradient", [1.0, 2.0, 3.0, 4.0], inputs, -0.8, 2.2, num_bits=2, mode=mode
    )
    assert [each.tolist() for each in gradients] == [[0, 2, 3, 0], 1, 4]


def test_reversed_range_is_refused(mode):
    with pytest.raises(errors.InvalidArgumentError, match="max_range"):
        run_op("QuantizeV2", X, 1.0, 0.0, T=dtypes.quint8, mode=mode)


def test_average_pool_does_not_overflow(mode):
    codes = np.uint8([255, 251, 250]).reshape(1, 1, 3, 1)
    window = {"ksize": [1, 1, 3, 1], "strides": [1, 1, 1, 1], "padding": "VALID"}
    assert run_op("QuantizedAvgPool", codes, 0.0, 1.0, T=dtypes.quint8, mode=mode, **window)[0].item() == 252
