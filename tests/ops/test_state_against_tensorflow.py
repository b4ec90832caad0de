"""Every form of every optimizer, and the bytes of summaries and checkpoints, against TensorFlow itself."""

import numpy as np
import pytest
from sketch import Sketch

import eddyflow as ef
from eddyflow.graph import find_signature
from eddyflow.ops.registry import kernels

tf = pytest.importorskip("tensorflow")

FLAGS = ("use_nesterov", "update_slots", "multiply_linear_by_lr")
OPTIMIZERS = [name for name in kernels() if name.startswith(("ResourceApply", "ResourceSparseApply"))]


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("op", OPTIMIZERS)
def test_optimizer(op, flipped):
    g, signature, random = Sketch(), find_signature(op), np.random.default_rng(0)
    special = {"indices": np.int32([2, 0, 2]), "global_step": np.int64(3), "lr_power": np.float32(-0.5 - flipped / 4)}
    ours, theirs, variables = [], {}, []
    for argument in signature.inputs:
        name = argument.name
        if argument.dtype is ef.dtypes.resource:
            value = random.uniform(*((-0.5, 0.5) if name in ("var", "mg", "m") else (1, 2)), (3, 4)).astype(np.float32)
            variables.append((g.variable(value), tf.Variable(value)))
            ours.append(variables[-1][0])
            theirs[name] = variables[-1][1].handle
        else:
            value = random.normal(size=(3, 4)) if name in ("grad", "delta") else random.uniform(0.1, 0.9)
            ours.append(theirs.setdefault(name, special.get(name, np.float32(value))))
    attrs = {flag: signature.attrs[flag].default != flipped for flag in FLAGS if flag in signature.attrs}
    getattr(tf.raw_ops, op)(**theirs, **attrs)
    g.run(targets=[getattr(g, op)(*ours, **attrs)])
    for name, expected in variables:
        np.testing.assert_allclose(g.value(name), expected.numpy(), rtol=2e-5, atol=2e-6)


def test_histogram_has_the_same_bytes():
    g, values = Sketch(), np.float32([-3, -3, 0, 0.25, 0.265625, 7, 1024])
    assert g.run(g.HistogramSummary(b"h", values)) == tf.raw_ops.HistogramSummary(tag="h", values=values).numpy()


@pytest.mark.parametrize("value", [np.float32([[1.5, 2]]), np.int64(7), np.float16([1, 2]), np.array([b"a"], object)])
def test_tensorflow_restores_a_v1_checkpoint(value, tmp_path):
    g, path = Sketch(allow=[tmp_path]), bytes(tmp_path / "model")
    g.run(targets=[g.Save(path, [b"x"], [g.fed(value)])])
    restored = tf.raw_ops.Restore(file_pattern=path, tensor_name="x", dt=tf.constant(value).dtype)
    np.testing.assert_array_equal(restored, value)
