"""Fuzz the readers of files with atheris: `python scripts/fuzz_readers.py {checkpoints,tensors,graphs} FOLDER`.

A find is anything but a result or an `eddyflow.errors.Error`: another exception, a crash or a hang. The first input of
each kind is kept in FOLDER/finds, and the search goes on. `--replay` runs the finds again. Graphs run
against guard pages, so that a stray access of native code is a crash.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).absolute().parents[1] / "tests"))

SEPARATOR = b"<shard>"
MEMORY_CAP = 4 * 2**30


class Whatever(int):
    """A checksum that always holds. A stranger can write true ones, but a fuzzer would never get past them."""

    def __ne__(self, other):
        return False


def sample_arrays():
    import numpy as np

    from eddyflow import dtypes

    numbers = [dtype for dtype in dtypes.BY_NUMBER.values() if not dtype.is_object]
    arrays = {dtype.name: np.arange(6).reshape(2, 3).astype(dtype.numpy) for dtype in numbers}
    return arrays | {"words": np.array([b"a", b"", b"x" * 130], object), "empty": np.zeros((0, 2), np.float32)}


def checkpoint_seeds():
    import numpy as np

    from eddyflow import dtypes
    from eddyflow.formats.checkpoint_writer import write_checkpoint, write_v1_checkpoint

    parts = {("w", "4 2 0,1:-"): np.ones((1, 2), np.float32), ("w", "4 2 1,3:-"): np.ones((3, 2), np.float32)}
    for arrays in [parts, *({(name, ""): array} for name, array in sample_arrays().items())]:
        write_checkpoint("seed", arrays)
        yield Path("seed.index").read_bytes() + SEPARATOR + Path("seed.data-00000-of-00001").read_bytes()
        with suppress(Exception):  # the first format lacks some types
            write_v1_checkpoint("v1", arrays, {name: dtypes.of_numpy(x.dtype) for (name, _), x in arrays.items()})
            yield Path("v1").read_bytes()


def read_checkpoint(data):
    from eddyflow import errors
    from eddyflow.formats import checkpoint, table

    table.checksum = lambda *parts: Whatever()
    index, is_bundle, shard = data.partition(SEPARATOR)
    Path("new.index" if is_bundle else "old").write_bytes(index)
    Path("new.data-00000-of-00001").write_bytes(shard)
    opened = checkpoint.read_checkpoint("new" if is_bundle else "old")
    for name, entry in opened.entries.items():
        for spec in ["", *opened.specs(name)]:
            with suppress(errors.Error):
                array = opened.slice(name, spec)
                assert array.dtype == entry.dtype.numpy and (spec or array.shape == entry.shape)
                assert not entry.dtype.is_bool or array.view("u1").max(initial=0) <= 1


def tensor_seeds():
    from eddyflow import dtypes
    from eddyflow.formats import tensors

    for array in sample_arrays().values():
        yield (packed := tensors.from_array(array)).SerializeToString()
        with suppress(Exception):  # eight-bit floats cannot be listed
            packed.ClearField("tensor_content")
            packed.MergeFrom(tensors.listed(array, dtypes.of_numpy(array.dtype)))
            yield packed.SerializeToString()


def read_tensor(data):
    from google.protobuf.message import DecodeError

    from eddyflow.formats import schema, tensors

    with suppress(DecodeError):
        proto = schema.TensorProto.FromString(data)
        array, dtype = tensors.to_array(proto), tensors.to_dtype(proto.dtype)
        assert array.dtype == dtype.numpy and array.shape == tensors.to_shape(proto.tensor_shape)
        again = tensors.to_array(tensors.from_array(array, dtype))
        assert (
            again.tolist() == array.tolist() if array.size and dtype.is_object else again.tobytes() == array.tobytes()
        )


def graph_seeds():
    from fuzz_graphs import seeds

    return seeds()


def run_graph(data):
    from fuzz_graphs import load_and_run

    load_and_run(data)


TARGETS = {
    "checkpoints": (checkpoint_seeds, read_checkpoint),
    "tensors": (tensor_seeds, read_tensor),
    "graphs": (graph_seeds, run_graph),
}


def outcome(target, data):
    """None, or the exception that should not have been."""
    from eddyflow import errors, limits

    limits.tensor_bytes, limits.run_bytes, limits.cache_bytes = 2**20, 2**26, 2**22
    limits.graph_nodes, limits.inlined_nodes, limits.image_pixels = 10_000, 10_000, 2**20
    try:
        TARGETS[target][1](data)
    except errors.Error:
        return None
    except Exception as error:
        return error
    return None


def search(target, folder, seconds):
    """Fuzz in this process, until the time is up or it dies."""

    def attempt(data):
        if error := outcome(target, data):
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "eddyflow" in frame.filename]
            place = f"{Path(frames[-1].filename).stem}-{frames[-1].name}" if frames else "check"
            if not (path := folder / "finds" / f"{type(error).__name__}-{place}").exists():
                path.write_bytes(data)

    with atheris.instrument_imports(include=["eddyflow"], exclude=["eddyflow.codegen", "eddyflow.passes"]):
        for number, seed in enumerate(TARGETS[target][0]()):
            (folder / "corpus" / f"seed-{number}").write_bytes(seed)
        if target == "graphs":
            import fuzz_graphs
            import guard_pages

            guard_pages.install()
        options = [f"-max_total_time={seconds}", "-timeout=60", "-max_len=16384", "-print_final_stats=1"]
        options += [f"-artifact_prefix={folder}/finds/", "-rss_limit_mb=0", str(folder / "corpus")]
        mutator = {"custom_mutator": fuzz_graphs.mutate} if target == "graphs" else {}
        atheris.Setup([sys.argv[0], *options], attempt, **mutator)
        atheris.Fuzz()


def supervise(target, folder, seconds):
    """Start the search again after each crash or hang."""
    end, executions = time.monotonic() + seconds, 0
    while (left := int(end - time.monotonic())) > 0:
        with open(path := folder / f"log-{left}", "w") as log:
            command = [sys.executable, "-Xfaulthandler", __file__, target, folder, f"--seconds={left}", "--child"]
            subprocess.run(command, stdout=log, stderr=log)
        counts = re.findall(r"(?m)^(?:#|stat::number_of_executed_units: )(\d+)", path.read_text("latin-1"))
        if not counts:
            sys.exit(f"the search did not start: see {path}")
        executions += int(counts[-1])
    print(f"{target}: {executions:,} executions in {seconds} s; finds: {sorted(os.listdir(folder / 'finds'))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=lambda path: Path(path).absolute())
    parser.add_argument("--seconds", type=int, default=1200)
    parser.add_argument("--replay", action="store_true")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    target, folder = arguments.target, arguments.folder
    for name in ("corpus", "finds"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        os.chdir(scratch)
        os.environ["EDDYFLOW_CACHE"] = os.path.join(scratch, "code")
        if not arguments.replay:
            return (search if arguments.child else supervise)(target, folder, arguments.seconds)
        for path in sorted((folder / "finds").iterdir()):
            print(path.name, end=": ", flush=True)
            error = outcome(target, path.read_bytes())
            print("".join(traceback.format_exception(error, limit=-3)) if error else "passes")


if __name__ == "__main__":
    main()
