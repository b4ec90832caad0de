"""Score a Parquet file with `eddyflow predict` and with a batched TensorFlow script, and compare time and memory.

    python benchmarks/predict_parquet.py [--rows 10000000]

The model is a dense network over 16 columns of floats, and an id passes through. Each side is a process of its own,
timed from start to exit, after an untimed run on the same file. The script reads and writes with PyArrow, with the
writer's settings that Eddyflow uses. The time of a run on a few rows is shown too, to tell start-up from scoring.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FEATURES = [f"f{index}" for index in range(16)]
WIDTHS = [len(FEATURES), 64, 32, 1]


def export_model(folder):
    import tensorflow as tf

    tf.random.set_seed(0)
    model = tf.Module()
    shapes = [WIDTHS[index : index + 2] for index in range(len(WIDTHS) - 1)]
    model.layers = [[tf.Variable(tf.random.normal(s, stddev=0.2)) for s in (shape, shape[1:])] for shape in shapes]

    @tf.function(input_signature=[tf.TensorSpec([None, len(FEATURES)], tf.float32, "x")])
    def serve(x):
        for layer in model.layers:
            x = tf.nn.bias_add(x @ layer[0], layer[1])
            x = tf.sigmoid(x) if layer is model.layers[-1] else tf.nn.relu(x)
        return {"score": x}

    tf.saved_model.save(model, folder, signatures=serve)


def write_data(path, rows):
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    random, rows = np.random.default_rng(0), int(rows)
    with pq.ParquetWriter(path, pa.schema({"id": pa.int64(), **dict.fromkeys(FEATURES, pa.float32())})) as writer:
        for start in range(0, rows, 1 << 20):
            ids = np.arange(start, min(start + (1 << 20), rows))
            writer.write_table(pa.table({"id": ids, **{f: random.random(len(ids), np.float32) for f in FEATURES}}))


def score_with_tensorflow(model, data, save):
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq
    import tensorflow as tf

    loaded = tf.saved_model.load(model)
    serve = loaded.signatures["serving_default"]
    with pq.ParquetWriter(save, pa.schema({"id": pa.int64(), "score": pa.float32()}), use_dictionary=False) as writer:
        for batch in pq.ParquetFile(data).iter_batches(65536):
            x = np.stack([batch[name].to_numpy() for name in FEATURES], axis=1)
            scores = serve(x=tf.constant(x))["score"].numpy().ravel()
            writer.write_batch(pa.record_batch({"id": batch["id"], "score": scores}))


def compare(first, second):
    import numpy as np
    import pyarrow.parquet as pq

    first, second = pq.read_table(first), pq.read_table(second)
    np.testing.assert_array_equal(first["id"], second["id"])
    np.testing.assert_allclose(first["score"], second["score"], atol=1e-5)


# Each runs in a new process. This one stays small, since a child's peak memory starts at its parent's.
STEPS = {step.__name__: step for step in (export_model, write_data, score_with_tensorflow, compare)}


def measure(*arguments):
    """The seconds and the peak megabytes of a Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    said = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{said}failed: {process.args}")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="the best of these is shown")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        model, data, ours, theirs = (Path(folder, name) for name in ("model", "in.parquet", "a.parquet", "b.parquet"))
        commands = [
            ["-m", "eddyflow", "predict", model, data, "--column", f"x={','.join(FEATURES)}", "--save", ours],
            [__file__, "score_with_tensorflow", model, data, theirs],
        ]
        measure(__file__, "export_model", model)
        print(f"{'rows':>12}  {'Eddyflow':>18}  {'TensorFlow':>18}  ratio")
        for rows in (100, arguments.rows // 4, arguments.rows):
            measure(__file__, "write_data", data, rows)
            results = [min([measure(*each) for _ in range(1 + arguments.repeats)][1:]) for each in commands]
            measure(__file__, "compare", ours, theirs)
            cells = "  ".join(f"{seconds:7.2f} s {megabytes:5.0f} MB" for seconds, megabytes in results)
            print(f"{rows:12,}  {cells}  {results[1][0] / results[0][0]:5.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in STEPS:
        STEPS[sys.argv[1]](*sys.argv[2:])
    else:
        main()
