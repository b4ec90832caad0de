"""Small models, and servers for them on loopback."""

import http.client
import json
import threading
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest

import eddyflow as ef

ECHOED = ("float32", "float64", "float16", "bfloat16", "int8", "int32", "int64", "uint64", "bool", "string")


def export_line(path, offset):
    """y = x / 2 + offset, through each of the serving methods, and other signatures that tests need."""
    graph = ef.Graph()
    ops = ef.Ops(graph)
    shift = ops.variable(np.float32(offset), name="offset")
    x, other = ops.placeholder(ef.float32, shape=[None], name="x"), ops.placeholder(ef.float32, shape=[None, 2])
    text, index = ops.placeholder(ef.string, shape=[None]), ops.placeholder(ef.int32, shape=[None])
    records = ops.placeholder(ef.string, shape=[None])
    none = ops.constant(np.array([], object))
    [parsed] = ops.io.parse_example(
        records, none, none, ops.constant(np.array([b"x"], object)), none, [ops.constant(np.zeros(0, np.float32))],
        num_sparse=0, sparse_types=[], ragged_value_types=[], ragged_split_types=[], dense_shapes=[[1]],
    ).dense_values  # fmt: skip
    value = parsed * 0.5 + shift
    labels = ops.tile(ops.constant(np.array([[b"up", b"down"]], object)), ops.shape(parsed))
    signatures = {
        "serving_default": ({"x": x}, {"y": x * 0.5 + shift}),
        "pair": ({"x": x, "other": other}, {"twice": x * 2.0, "negated": -other}),
        "text": ({"text": text}, {"plain": ops.identity(text), "raw_bytes": ops.identity(text)}),
        "total": ({"x": x}, {"total": ops.sum(x, [0])}),
        "pick": ({"index": index}, {"item": ops.gather(ops.constant([10.0, 20.0]), index, 0)}),
        "regress": ({"inputs": records}, {"outputs": value}),
        "classify": ({"inputs": records}, {"classes": labels, "scores": ops.concat([value, -value], 1)}),
    }
    ef.Session(graph).export(path, {key: ef.Signature(*sides) for key, sides in signatures.items()})


def export_echo(path):
    """A signature for each type, which gives its input back."""
    ops = ef.Ops(graph := ef.Graph())
    inputs = {name: ops.placeholder(ef.dtypes.as_dtype(name)) for name in ECHOED}
    signatures = {name: ef.Signature({"x": x}, {"y": ops.identity(x)}) for name, x in inputs.items()}
    ef.Session(graph).export(path, signatures)


def export_simple(path, build, dtype=ef.float32, shape=(None,)):
    """One signature, from x to `build(ops, x)`."""
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(dtype, shape=list(shape), name="x")
    ef.Session(graph).export(path, {"serving_default": ef.Signature({"x": x}, {"y": build(ops, x)})})


class Client:
    """Plain HTTP. A call gives the status and the parsed body."""

    def __init__(self, port):
        self.port = port

    def raw(self, verb, path, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(verb, path, body)
            response = connection.getresponse()
            return response.status, response.read()

    def get(self, path):
        status, body = self.raw("GET", f"/v1/models/{path}")
        return status, json.loads(body)

    def post(self, path, request):
        status, body = self.raw("POST", f"/v1/models/{path}", json.dumps(request))
        return status, json.loads(body)

    def states(self, name="m"):
        return {int(each["version"]): each["state"] for each in self.get(name)[1]["model_version_status"]}


@pytest.fixture(scope="session")
def serving():
    try:
        import eddyflow.serving
    except ef.errors.FailedPreconditionError as error:
        pytest.skip(str(error))
    return eddyflow.serving


@pytest.fixture(scope="session")
def export():
    return export_simple


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    export_line(folder / "line" / "7", 2.0)
    export_echo(folder / "echo" / "1")
    return folder


@pytest.fixture(scope="module")
def server(serving, models):
    sources = serving.Source("line", models / "line", labels={"stable": 7}), serving.Source("echo", models / "echo")
    with serving.Server(*sources, rest_port=0, grpc_port=0, max_request_bytes=2**20) as started:
        yield started


@pytest.fixture(scope="module")
def rest(server):
    return Client(server.rest_port)


@pytest.fixture
def start(serving):
    """Serve a folder as "m". It gives the server, with a `client`."""
    with ExitStack() as stack:

        def start(base, keep=1, **options):
            options = {"rest_port": 0, "grpc_port": None, "poll": 0.02} | options
            started = stack.enter_context(serving.Server(serving.Source("m", base, keep), **options))
            started.client = Client(started.rest_port)
            return started

        yield start


@pytest.fixture(scope="session")
def until():
    def until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it did not happen"
            time.sleep(0.01)

    return until


@pytest.fixture
def gate(serving, monkeypatch):
    """Once `armed`, a run waits until the event is set. `runs` lists the shapes of the inputs of each run."""
    endpoint, event = serving.version.Endpoint, threading.Event()
    event.armed, event.runs, run = False, [], endpoint.run

    def held(self, inputs, *rest):
        if event.armed:
            event.runs.append([array.shape for array in inputs.values()])
            assert event.wait(60)
        return run(self, inputs, *rest)

    monkeypatch.setattr(endpoint, "run", held)
    yield event
    event.set()
