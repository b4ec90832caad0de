"""A loaded graph reads its own folder only, and writes nothing."""

import os
import shutil
import sys

import numpy as np
import pytest
from support import MODES, add, const

import eddyflow as ef
from eddyflow.errors import PermissionDeniedError
from eddyflow.formats import schema
from eddyflow.formats.checkpoint import write_checkpoint
from eddyflow.formats.graph_file import write_graph_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it makes links")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A model's folder and, under a name that begins the same, the user's own. Both hold the same files."""
    for folder in (tmp_path / "model", tmp_path / "model-private"):
        write_checkpoint(folder / "saved", {"w": np.float32(7)})
        (folder / "words").write_text("a,1\n")
    (tmp_path / "model" / "out").symlink_to(tmp_path / "model-private")
    for name in os.listdir(tmp_path / "model-private"):
        (tmp_path / "model" / f"linked-{name}").symlink_to(tmp_path / "model-private" / name)
    monkeypatch.chdir(tmp_path / "model")
    return tmp_path


def strings(graph, *values):
    return [const(graph, value) for value in values]


def vocabulary(graph, path):
    table = add(graph, "HashTableV2", key_dtype=ef.string, value_dtype=ef.int64)
    return add(graph, "InitializeTableFromTextFileV2", table, const(graph, path), key_index=-2, value_index=-1)


def sampler(graph, path):
    options = {"num_true": 1, "num_sampled": 1, "unique": False, "range_max": 1, "vocab_file": os.fsdecode(path)}
    return add(graph, "FixedUnigramCandidateSampler", const(graph, np.int64([[0]])), **options)


READERS = {
    "ReadFile": lambda g, path: add(g, "ReadFile", const(g, path)),
    "vocabulary": vocabulary,
    "sampler": sampler,
    "remapping": lambda g, path: add(
        g, "GenerateVocabRemapping", *strings(g, path, path), new_vocab_offset=0, num_new_vocab=1
    ),
    "RestoreV2": lambda g, path: add(g, "RestoreV2", *strings(g, path, [b"w"], [b""]), dtypes=[ef.float32]),
    "Restore": lambda g, path: add(g, "Restore", *strings(g, path, b"w"), dt=ef.float32),
}
WRITERS = {
    "WriteFile": lambda g, path: add(g, "WriteFile", *strings(g, path, b"new")),
    "PrintV2": lambda g, path: add(g, "PrintV2", const(g, b"new"), output_stream=f"file://{os.fsdecode(path)}"),
    "SaveV2": lambda g, path: add(g, "SaveV2", *strings(g, path, [b"w"], [b""]), [const(g, 1.0)]),
    "Save": lambda g, path: add(g, "Save", *strings(g, path, [b"w"]), [const(g, 1.0)]),
    "Merge": lambda g, path: add(g, "MergeV2Checkpoints", *strings(g, [b"saved"], path)),
}


def run(home, make, path, **options):
    target = make(graph := ef.Graph(), os.fsencode(path))
    graph.save(home / "model" / "graph.pb")
    ef.Session(ef.Graph.load(home / "model" / "graph.pb"), **options).run(targets=[target])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "graph.pb"}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("reader", READERS)
def test_a_graph_reads_only_its_own_folder(home, reader, mode):
    name = "saved" if reader.startswith("Restore") else "words"
    run(home, READERS[reader], home / "model" / name, mode=mode)
    for path in (home / "model-private" / name, f"../model-private/{name}", f"out/{name}", f"linked-{name}"):
        with pytest.raises(PermissionDeniedError, match=r"allow=\[.*model-private"):
            run(home, READERS[reader], path, mode=mode)
        run(home, READERS[reader], path, mode=mode, allow=[home / "model-private"])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("writer", WRITERS)
def test_a_graph_writes_nothing_unless_it_is_allowed(home, writer, mode):
    before = contents(home)
    for path, allow in (("new", []), ("words", []), ("out/words", [home / "model"]), ("../new", [home / "model"])):
        with pytest.raises(PermissionDeniedError, match="allow="):
            run(home, WRITERS[writer], path, mode=mode, allow=allow)
    assert contents(home) == before
    run(home, WRITERS[writer], "new", mode=mode, allow=[home / "model"])
    assert contents(home) != before


@pytest.mark.parametrize("path", ["loop", "loop/../out/words", "loop/../out/saved", "pipe", "a\0b", "n" * 5000])
@pytest.mark.parametrize("reader", READERS)
def test_a_path_that_is_no_file_is_an_error_and_no_wait(home, reader, path):
    os.symlink("loop", "loop")
    os.mkfifo("pipe")
    with pytest.raises(ef.errors.Error):
        run(home, READERS[reader], path, mode="interpret")


def test_a_restore_op_is_confined_whichever_name_it_gives_a_checkpoint(home):
    os.unlink("saved.data-00000-of-00001")
    os.symlink("out/saved.data-00000-of-00001", "saved.data-00000-of-00001")
    for path in ("saved", "saved.index"):
        with pytest.raises(PermissionDeniedError):
            run(home, READERS["RestoreV2"], path)


def test_a_pipe_in_place_of_a_models_file_is_an_error_and_no_wait(home):
    export(home / "exported")
    for name in ("variables/variables.data-00000-of-00001", "saved_model.pb"):
        os.unlink(home / "exported" / name)
        os.mkfifo(home / "exported" / name)
        with pytest.raises(ef.errors.Error, match=name):
            ef.load(home / "exported")


def export(folder):
    ops = ef.Ops(graph := ef.Graph())
    y = ops.identity(ops.variable(np.float32(3), name="w"))
    ef.Session(graph, mode="interpret").export(folder, {"serving_default": ef.Signature({}, {"y": y})})


@pytest.mark.parametrize("linked", ["variables", "variables/variables.data-00000-of-00001"])
def test_a_saved_model_takes_no_variables_from_elsewhere(home, linked):
    export(home / "exported")
    (home / "exported" / linked).rename(home / "model-private" / "moved")
    (home / "exported" / linked).symlink_to(home / "model-private" / "moved")
    with pytest.raises(PermissionDeniedError, match="allow="):
        ef.load(home / "exported")
    assert ef.load(home / "exported", allow=home / "model-private").variables["w"] == 3


@pytest.mark.parametrize("named", ["../model-private/secret", "out/secret"])
def test_a_folder_cannot_name_a_checkpoint_elsewhere(home, named):
    write_checkpoint(home / "model-private" / "secret", {"w": np.float32(9)})
    add(graph := ef.Graph(), "VariableV2", name="w", dtype=ef.float32, shape=())
    graph.save("graph.meta")
    (home / "model" / "checkpoint").write_text(f'model_checkpoint_path: "{named}"')
    with pytest.raises(PermissionDeniedError, match="checkpoint="):
        ef.load(home / "model")
    assert ef.load(home / "model", checkpoint=home / "model-private" / "secret").variables["w"] == 9


def with_asset(folder, filename):
    """A SavedModel that fills a table from an asset as it loads."""
    vocabulary(graph := ef.Graph(), b"where it was exported")
    saved = schema.SavedModel(saved_model_schema_version=1)
    meta = saved.meta_graphs.add(graph_def=graph.to_proto(), meta_info_def={"tags": ["serve"]})
    _, path, fill = graph.nodes
    meta.asset_file_def.add(tensor_info={"name": f"{path}:0"}, filename=filename)
    meta.collection_def["saved_model_main_op"].node_list.value.append(fill)
    write_graph_file(folder / "saved_model.pb", saved)
    (folder / "assets").mkdir(exist_ok=True)


def test_an_asset_cannot_lie_elsewhere(home):
    for filename in ("../../model-private/words", str(home / "model-private" / "words")):
        with_asset(home / "model", filename)
        with pytest.raises(PermissionDeniedError):
            ef.load(home / "model")


@pytest.mark.parametrize("part", ["variables", "assets"])
def test_a_download_cache_of_links_into_one_folder_loads(home, part):
    """Hugging Face's cache is laid out so."""
    snapshot, blobs = home / "snapshots" / "main", home / "blobs"
    if part == "variables":
        export(snapshot)
    else:
        with_asset(snapshot, "words")
        shutil.copy("words", snapshot / "assets")
    blobs.mkdir()
    for number, path in enumerate(contents(snapshot)):
        path.symlink_to(path.rename(blobs / str(number)))
    store = ef.load(snapshot).session.store
    assert len(store.variables if part == "variables" else store.resources) == 1


def test_loading_and_running_write_nothing_and_unpickle_nothing(home):
    export(home / "exported")
    before, events = contents(home), []
    watching = [True]
    sys.addaudithook(lambda event, _: watching and event.startswith(("pickle.", "socket.")) and events.append(event))
    try:
        assert ef.load(home / "exported")()["y"] == 3
    finally:
        watching.clear()
    assert not events and contents(home) == before
