"""The op cases of the sweep, written in TensorFlow.

A case is a function of a `Draw` that builds the op on fed inputs. Its size, `d.n`, is the side of a square matrix:
a case works on about n * n numbers, or on n * n / 16 strings.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from measure import import_tensorflow

tf = import_tensorflow()
raw, v1 = tf.raw_ops, tf.compat.v1

SIZES = {"small": 16, "large": 1024}


class Draw:
    """Makes placeholders, and keeps a random value for each."""

    def __init__(self, n: int) -> None:
        self.n, self.side, self.texts = n, max(n // 8, 4), n * n // 16
        self.random = np.random.default_rng(0)
        self.feeds: dict[str, np.ndarray] = {}

    def fed(self, value: np.ndarray) -> Any:
        holder = v1.placeholder(tf.as_dtype(value.dtype), value.shape)
        self.feeds[holder.name] = value
        return holder

    def weights(self, *shape: int) -> np.ndarray:
        return self.random.standard_normal(shape, np.float32)

    def floats(self, *shape: int) -> Any:
        return self.fed(self.weights(*shape or (self.n, self.n)))

    def image(self, channels: int = 64) -> Any:
        return self.floats(1, self.side, self.side, channels)

    def photo(self) -> Any:
        return self.fed(self.random.random((1, self.n // 2, self.n // 2, 3), np.float32))

    def ints(self, limit: int, *shape: int) -> Any:
        return self.fed(self.random.integers(limit, size=shape or (self.n, self.n), dtype=np.int32))

    def ascending(self, limit: int, count: int) -> Any:
        return self.fed(np.sort(self.random.integers(limit, size=count, dtype=np.int32)))

    def strings(self, pattern: str = "word{}", count: int | None = None) -> Any:
        numbers = self.random.integers(2000, size=(count or self.texts, pattern.count("{}")))
        return self.fed(np.array([pattern.format(*row).encode() for row in numbers], object))

    def sentences(self) -> Any:
        return self.strings("The {} Quick foxes, and {} lazy dogs", self.texts // 4)

    def invertible(self) -> Any:
        """Symmetric and positive definite."""
        half = self.weights(self.n // 4, self.n // 4)
        return self.fed(half @ half.T / len(half) + np.eye(len(half), dtype=np.float32))

    def sparse(self) -> Any:
        indices = np.argwhere(self.random.random((self.n, self.n)) < 0.05)
        return tf.SparseTensor(self.fed(np.ascontiguousarray(indices)), self.floats(len(indices)), [self.n, self.n])


def batch_norm(d: Draw) -> Any:
    scale, offset, mean, variance = np.abs(d.weights(4, 64))
    return v1.nn.fused_batch_norm(d.image(), scale, offset, mean, variance, is_training=False)[0]


def layer_norm(d: Draw) -> Any:
    mean, variance = tf.nn.moments(x := d.floats(), [1], keepdims=True)
    return (x - mean) * tf.math.rsqrt(variance + 1e-5)


def table_lookup(d: Draw) -> Any:
    entries = tf.lookup.KeyValueTensorInitializer([f"word{k}" for k in range(1000)], np.arange(1000))
    return tf.lookup.StaticHashTable(entries, -1).lookup(d.strings())


def parse_example(d: Draw) -> Any:
    def record(k: int) -> bytes:
        example = tf.train.Example()
        example.features.feature["point"].float_list.value.extend(d.weights(8))
        example.features.feature["ids"].int64_list.value.extend(range(k % 5))
        example.features.feature["city"].bytes_list.value.append(b"city%d" % k)
        return example.SerializeToString()

    features = {
        "point": tf.io.FixedLenFeature([8], tf.float32),
        "ids": tf.io.VarLenFeature(tf.int64),
        "city": tf.io.FixedLenFeature([], tf.string),
    }
    return tf.io.parse_example(d.fed(np.array([record(k) for k in range(4 * d.n)], object)), features)


def decoding(encode: Callable[[Any], Any], decode: Callable[[Any], Any]) -> Callable[[Draw], Any]:
    def case(d: Draw) -> Any:
        pixels = np.cumsum(d.random.integers(3, size=(d.n // 2, d.n // 2, 3)), 1).astype(np.uint8)
        with v1.Session() as session:
            return decode(d.fed(np.array(session.run(encode(pixels)), object)))

    return case


def updating(update: Callable[..., Any], slots: int = 1) -> Callable[[Draw], Any]:
    """A case that changes variables. One row is read back, so that the answer shows the change."""

    def case(d: Draw) -> Any:
        variables = [tf.Variable(np.abs(d.weights(d.n, d.n))) for _ in range(slots)]
        with tf.control_dependencies([update(d, *(each.handle for each in variables))]):
            return variables[0].sparse_read(0)

    return case


def adam(d: Draw, var: Any, m: Any, v: Any) -> Any:
    rates = {"beta1_power": 0.9, "beta2_power": 0.99, "lr": 0.1, "beta1": 0.9, "beta2": 0.99, "epsilon": 1e-7}
    return raw.ResourceApplyAdam(var=var, m=m, v=v, grad=d.floats(), **rates)


def gradient(function: Callable[[Any], Any], x: Any) -> Any:
    return tf.gradients(tf.square(function(x)), x)


def suppression(d: Draw) -> Any:
    corners = d.random.random((4 * d.n, 2), np.float32)
    return tf.image.non_max_suppression(d.fed(np.hstack([corners, corners + 0.1])), d.floats(4 * d.n), 100)


def spectrum(d: Draw) -> Any:
    return tf.abs(tf.signal.rfft(d.floats()))


CASES: dict[str, Callable[[Draw], Any]] = {
    "elementwise/add": lambda d: d.floats() + d.floats(),
    "elementwise/broadcast": lambda d: d.floats() * d.floats(d.n, 1),
    "elementwise/tanh": lambda d: tf.tanh(d.floats()),
    "elementwise/pow": lambda d: tf.abs(d.floats()) ** d.floats(),
    "elementwise/sin": lambda d: tf.sin(d.floats()),
    "elementwise/lgamma": lambda d: tf.math.lgamma(tf.abs(d.floats())),
    "elementwise/select": lambda d: tf.where(d.floats() > 0, d.floats(), 0.0),
    "elementwise/floor_mod": lambda d: d.ints(10**6) % (d.ints(100) + 1),
    "elementwise/cast_half": lambda d: tf.cast(d.floats(), tf.float16),
    "reduce/sum_all": lambda d: tf.reduce_sum(d.floats()),
    "reduce/sum_first": lambda d: tf.reduce_sum(d.floats(), 0),
    "reduce/sum_last": lambda d: tf.reduce_sum(d.floats(), 1),
    "reduce/mean_middle": lambda d: tf.reduce_mean(d.floats(d.n // 8, d.n, 8), 1),
    "reduce/max_narrow": lambda d: tf.reduce_max(d.floats(d.n * d.n // 4, 4), 1),
    "reduce/argmax_first": lambda d: tf.argmax(d.floats(), 0),
    "reduce/argmax_last": lambda d: tf.argmax(d.floats(), 1),
    "reduce/cumsum": lambda d: tf.cumsum(d.floats(), 1),
    "reduce/segment_sum": lambda d: tf.math.segment_sum(d.floats(), d.ascending(d.n // 4, d.n)),
    "reduce/unsorted_segment_sum": lambda d: tf.math.unsorted_segment_sum(d.floats(), d.ints(8, d.n), 8),
    "reduce/bincount": lambda d: tf.math.bincount(d.ints(256)),
    "move/transpose": lambda d: tf.transpose(d.floats()),
    "move/channels_first": lambda d: tf.transpose(d.image(), [0, 3, 1, 2]),
    "move/concat": lambda d: tf.concat([d.floats(), d.floats()], 1),
    "move/strided_slice": lambda d: d.floats()[1:, ::2],
    "move/pad": lambda d: tf.pad(d.floats(), [[1, 1], [2, 2]]),
    "move/mirror_pad": lambda d: tf.pad(d.floats(), [[1, 1], [2, 2]], "REFLECT"),
    "move/tile": lambda d: tf.tile(d.floats(d.n, 4), [1, d.n // 4]),
    "move/reverse": lambda d: tf.reverse(d.floats(), [1]),
    "move/depth_to_space": lambda d: tf.nn.depth_to_space(d.image(), 2),
    "index/gather_rows": lambda d: tf.gather(d.floats(), d.ints(d.n, d.n)),
    "index/gather_elements": lambda d: tf.gather(d.floats(d.n), d.ints(d.n)),
    "index/gather_nd": lambda d: tf.gather_nd(d.floats(), d.ints(d.n, d.texts, 2)),
    "index/scatter_nd": lambda d: tf.scatter_nd(d.ints(d.n, d.texts, 2), d.floats(d.texts), [d.n, d.n]),
    "index/one_hot": lambda d: tf.one_hot(d.ints(d.n, d.n), d.n),
    "index/where": lambda d: tf.where(d.floats() > 1),
    "index/partition": lambda d: tf.dynamic_partition(d.floats(), d.ints(2, d.n), 2),
    "sort/top_k": lambda d: tf.math.top_k(d.floats(), 5),
    "sort/sort": lambda d: tf.sort(d.floats()),
    "sort/unique": lambda d: tf.unique(d.ints(1000, d.n * d.n)),
    "sort/search": lambda d: tf.searchsorted(d.ascending(10**6, d.n), d.ints(10**6, d.texts)),
    "product/matmul": lambda d: d.floats(d.n // 2, d.n) @ d.floats(),
    "product/matvec": lambda d: d.floats(1, d.n) @ d.weights(d.n, d.n),
    "product/batch_matmul": lambda d: tf.matmul(d.floats(12, d.side, 64), d.floats(12, d.side, 64), transpose_b=True),
    "product/einsum": lambda d: tf.einsum("bth,hnd->bntd", d.floats(2, d.side, 256), d.weights(256, 8, 32)),
    "nn/conv1d": lambda d: tf.nn.conv1d(d.floats(1, 4 * d.n, 64), d.weights(5, 64, 64), 1, "SAME"),
    "nn/conv2d": lambda d: tf.nn.conv2d(d.image(), d.weights(3, 3, 64, 64), 1, "SAME"),
    "nn/conv2d_strided": lambda d: tf.nn.conv2d(d.photo(), d.weights(7, 7, 3, 32), 2, "SAME"),
    "nn/conv2d_gradient": lambda d: gradient(lambda w: tf.nn.conv2d(d.image(), w, 1, "SAME"), d.floats(3, 3, 64, 16)),
    "nn/conv2d_transpose": lambda d: tf.nn.conv2d_transpose(
        d.image(), d.weights(3, 3, 16, 64), [1, 2 * d.side, 2 * d.side, 16], 2
    ),
    "nn/conv3d": lambda d: tf.nn.conv3d(
        d.floats(1, 4, d.side, d.side, 16), d.weights(3, 3, 3, 16, 16), [1] * 5, "SAME"
    ),
    "nn/depthwise": lambda d: tf.nn.depthwise_conv2d(d.image(), d.weights(3, 3, 64, 1), [1] * 4, "SAME"),
    "nn/max_pool": lambda d: tf.nn.max_pool2d(d.image(), 3, 2, "SAME"),
    "nn/max_pool_gradient": lambda d: gradient(lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID"), d.image()),
    "nn/avg_pool": lambda d: tf.nn.avg_pool2d(d.image(), 3, 1, "SAME"),
    "nn/batch_norm": batch_norm,
    "nn/layer_norm": layer_norm,
    "nn/softmax": lambda d: tf.nn.softmax(d.floats()),
    "nn/cross_entropy": lambda d: tf.nn.sparse_softmax_cross_entropy_with_logits(d.ints(d.n, d.n), d.floats()),
    "image/resize_bilinear": lambda d: tf.image.resize(d.photo(), [d.n // 3, d.n]),
    "image/resize_nearest": lambda d: tf.image.resize(d.photo(), [d.n // 3, d.n], "nearest"),
    "image/resize_bicubic": lambda d: tf.image.resize(d.photo(), [d.n // 3, d.n], "bicubic"),
    "image/crop_and_resize": lambda d: tf.image.crop_and_resize(
        d.image(), np.tile(np.float32([0.1, 0.2, 0.7, 0.9]), (d.side, 1)), [0] * d.side, [7, 7]
    ),
    "image/rgb_to_hsv": lambda d: tf.image.rgb_to_hsv(d.photo()),
    "image/suppression": suppression,
    "image/decode_jpeg": decoding(tf.io.encode_jpeg, tf.io.decode_jpeg),
    "image/decode_png": decoding(tf.io.encode_png, tf.io.decode_png),
    "linalg/cholesky": lambda d: tf.linalg.cholesky(d.invertible()),
    "linalg/solve": lambda d: tf.linalg.solve(d.invertible(), d.floats(d.n // 4, 8)),
    "linalg/singular_values": lambda d: tf.linalg.svd(d.invertible(), compute_uv=False),
    "linalg/rfft": spectrum,
    "random/uniform": lambda d: tf.random.stateless_uniform([d.n, d.n], d.ints(100, 2)),
    "random/normal": lambda d: tf.random.stateless_normal([d.n, d.n], d.ints(100, 2)),
    "sparse/to_dense": lambda d: tf.sparse.to_dense(d.sparse()),
    "sparse/matmul": lambda d: tf.sparse.sparse_dense_matmul(d.sparse(), d.floats(d.n, 64)),
    "sparse/embedding_bag": lambda d: tf.sparse.segment_mean(
        d.floats(d.n, 64), d.ints(d.n, d.texts), d.ascending(d.n, d.texts)
    ),
    "sparse/ragged_to_dense": lambda d: tf.RaggedTensor.from_value_rowids(
        d.floats(d.texts), d.ascending(d.n, d.texts), validate=False
    ).to_tensor(),
    "string/hash": lambda d: tf.strings.to_hash_bucket_fast(d.strings(), 1000),
    "string/lookup": table_lookup,
    "string/split": lambda d: v1.string_split(d.sentences()),
    "string/join": lambda d: tf.strings.join([d.strings(), d.strings()], "_"),
    "string/lower": lambda d: tf.strings.lower(d.sentences()),
    "string/regex_replace": lambda d: tf.strings.regex_replace(d.sentences(), "[[:punct:]]", ""),
    "string/unicode_decode": lambda d: raw.UnicodeDecode(input=d.sentences(), input_encoding="UTF-8"),
    "string/as_string": lambda d: tf.strings.as_string(d.ints(10**6, d.texts)),
    "parse/to_number": lambda d: tf.strings.to_number(d.strings("{}.{}")),
    "parse/csv": lambda d: tf.io.decode_csv(d.strings("{},{}.5,city{}", d.texts // 4), [[0], [0.0], [""]]),
    "parse/example": parse_example,
    "state/assign_sub": updating(lambda d, var: raw.AssignSubVariableOp(resource=var, value=d.floats())),
    "state/scatter_add": updating(
        lambda d, var: raw.ResourceScatterAdd(resource=var, indices=d.ints(8, d.n), updates=d.floats())
    ),
    "state/adam": updating(adam, slots=3),
    "list/map_fn": lambda d: tf.map_fn(lambda row: row * 2.0, d.floats()),
}
