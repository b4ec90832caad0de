"""SavedModels that today's Keras 3, tf_keras and TensorFlow write, run beside TensorFlow."""

import numpy as np
import pytest
from support import MODES

import eddyflow as ef
from eddyflow import examples

tf = pytest.importorskip("tensorflow")

RANDOM = np.random.default_rng(0)
SENTENCES = np.array([b"The cat sat, the cat ran!", b"", "A café for dogs".encode()], object)
WORDS = np.array([[b"cat"], [b"emu"], [b"dog"]], object)
TOKENS = np.int32([[3, 1, 4, 0, 0], [2, 7, 1, 8, 2], [5, 0, 0, 0, 0]])


def floats(*shape):
    return RANDOM.standard_normal(shape, np.float32)


def recurrent(layers, tokens):
    x = layers.Embedding(10, 4, mask_zero=True)(tokens)
    x = layers.Bidirectional(layers.LSTM(3, return_sequences=True))(x)
    return layers.Dense(2, activation="softmax")(layers.GRU(3)(x))


def conv_lstm(layers, frames):
    return layers.BatchNormalization()(layers.ConvLSTM2D(2, 3, padding="same")(frames))


def attention(layers, x):
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 4)(x, x, use_causal_mask=True))
    x = layers.Dense(4, activation="gelu")(layers.Attention()([x, x]))
    return layers.GlobalAveragePooling1D()(layers.AdditiveAttention()([x, x]))


def text(layers, sentences):
    def vectorized(**options):
        layer = layers.TextVectorization(**options)
        layer.adapt(tf.constant(SENTENCES))
        return layer(sentences)

    embedded = layers.GlobalAveragePooling1D()(layers.Embedding(30, 3)(vectorized(output_sequence_length=5)))
    return [embedded, vectorized(split="character"), vectorized(output_mode="tf_idf", ngrams=2)]


def categories(layers, words, ids):
    return [
        layers.StringLookup(vocabulary=["cat", "dog"], num_oov_indices=2)(words),
        layers.StringLookup(vocabulary=["a", "b", "c"], invert=True)(ids),
        layers.IntegerLookup(vocabulary=[3, 9], output_mode="one_hot")(ids),
        layers.Hashing(7)(words),
        layers.Hashing(7, salt=[1, 2])(ids),
        layers.HashedCrossing(11)((words, ids)),
        layers.CategoryEncoding(10, output_mode="count")(ids),
    ]


def numbers(layers, x, images):
    images = layers.CenterCrop(4, 4)(layers.Resizing(6, 5)(layers.Rescaling(0.5, 1.0)(images)))
    return [layers.Normalization(mean=1.0, variance=4.0)(x), layers.Discretization([-0.5, 0.5])(x), images]


MODELS = {
    recurrent: [TOKENS],
    conv_lstm: [floats(3, 2, 5, 5, 1)],
    attention: [floats(3, 5, 4)],
    text: [SENTENCES[:, None]],
    categories: [WORDS, np.int64([[3], [1], [9]])],
    numbers: [floats(3, 2), floats(3, 8, 8, 3)],
}


def compare(folder, feeds):
    """Both modes give TensorFlow's answer, on the whole batch and on a smaller one."""
    loaded = tf.saved_model.load(str(folder))
    models = [ef.load(folder, mode=mode) for mode in MODES]
    for batch in (feeds, {name: value[:2] for name, value in feeds.items()}):
        expected = loaded.signatures["serving_default"](**{name: tf.constant(value) for name, value in batch.items()})
        for mode, model in zip(MODES, models, strict=True):
            got = model.signatures["serving_default"](**batch)
            assert got.keys() == expected.keys()
            for name, value in expected.items():
                if value.dtype.is_floating:
                    np.testing.assert_allclose(got[name], value, 1e-4, 1e-5, err_msg=f"{mode}: {name}", strict=True)
                else:
                    np.testing.assert_array_equal(got[name], value, err_msg=f"{mode}: {name}", strict=True)


@pytest.mark.parametrize("library", ["keras", "tf_keras"])
@pytest.mark.parametrize("build", MODELS, ids=lambda build: build.__name__)
def test_keras(build, library, tmp_path):
    keras = pytest.importorskip(library)
    tf.random.set_seed(0)
    feeds = {f"x{number}": value for number, value in enumerate(MODELS[build])}
    inputs = [keras.Input(x.shape[1:], dtype=tf.as_dtype(x.dtype).name, name=name) for name, x in feeds.items()]
    model = keras.Model(inputs[0] if len(inputs) == 1 else inputs, build(keras.layers, *inputs))
    if library == "keras":
        model.export(str(tmp_path), verbose=False)
    else:
        model.save(tmp_path)
    compare(tmp_path, feeds)


def export(folder, function, module=None, **feeds):
    module = module or tf.Module()
    specs = [tf.TensorSpec([None, *x.shape[1:]], tf.as_dtype(x.dtype), name) for name, x in feeds.items()]
    tf.saved_model.save(module, str(folder), tf.function(function, autograph=False).get_concrete_function(*specs))
    compare(folder, feeds)


def test_beam_search(tmp_path):
    beams, words, width, end = 3, 9, 6, 0
    module = tf.Module()
    module.weights = embedding, mixing, projection = [
        tf.Variable(floats(*shape)) for shape in [(words, width), (width, width), (width, words)]
    ]

    def step(time, state, scores, tokens, done):
        state = tf.tanh(tf.gather(embedding, tokens[:, :, -1]) + state @ mixing)
        ended = tf.one_hot(end, words, 0.0, -1e9)
        totals = scores[..., None] + tf.where(done[..., None], ended, tf.nn.log_softmax(state @ projection))
        scores, best = tf.math.top_k(tf.reshape(totals, [-1, beams * words]), beams)
        state, tokens, done = (tf.gather(x, best // words, batch_dims=1) for x in (state, tokens, done))
        word = best % words
        return time + 1, state, scores, tf.concat([tokens, word[..., None]], 2), done | tf.equal(word, end)

    def decode(start):
        shape = [tf.shape(start)[0], beams]
        scores = tf.broadcast_to(tf.one_hot(0, beams, 0.0, -1e9), shape)
        first = 0, tf.tile(start[:, None], [1, beams, 1]), scores, tf.ones([*shape, 1], tf.int32), tf.zeros(shape, bool)
        shapes = map(tf.TensorShape, [[], [None, beams, width], [None, beams], [None, beams, None], [None, beams]])
        last = tf.while_loop(lambda time, *rest: (time < 8) & ~tf.reduce_all(rest[-1]), step, first, tuple(shapes))
        return {"scores": last[2], "tokens": last[3]}

    export(tmp_path, decode, module, start=floats(3, width))


def test_examples_with_a_vocabulary_file_and_ragged_rows(tmp_path):
    (vocabulary := tmp_path / "words.txt").write_text("cat\ndog\n")
    module = tf.Module()
    initializer = tf.lookup.TextFileInitializer(str(vocabulary), tf.string, -2, tf.int64, -1)
    module.table = tf.lookup.StaticVocabularyTable(initializer, 3)

    def serve(records):
        spec = {"words": tf.io.RaggedFeature(tf.string), "age": tf.io.FixedLenFeature([], tf.float32, -1.0)}
        parsed = tf.io.parse_example(records, spec)
        ids = module.table.lookup(parsed["words"])
        backwards = tf.map_fn(lambda row: row[::-1], ids, fn_output_signature=tf.RaggedTensorSpec([None], tf.int64, 0))
        return {"ids": ids.to_tensor(-1), "backwards": backwards.to_tensor(), "age": parsed["age"]}

    records = examples.from_rows([{"words": ["dog", "emu", "cat"], "age": 3.5}, {}, {"words": "cat"}])
    export(tmp_path / "model", serve, module, records=records)
