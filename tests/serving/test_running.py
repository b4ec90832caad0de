"""Bounds, batching, and how a server starts and stops."""

import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import current_thread

import pytest

import eddyflow as ef
from eddyflow import extras
from eddyflow.cli import main

ROOT = Path(__file__).parents[2]


def test_an_endless_loop_is_stopped(start, export, tmp_path):
    def spin(ops, x):
        return ops.while_loop(lambda ops, x: x > 1, lambda ops, x: [x | 2], [x])[0]

    export(tmp_path / "1", spin, ef.int32, ())
    client = start(tmp_path, timeout=2, workers=1).client
    for _ in range(6):  # quick runs of a loop must not win it a place on the event loop
        assert client.post("m:predict", {"inputs": 0}) == (200, {"outputs": 0})
    status, body = client.post("m:predict", {"inputs": 2})
    assert status == 504 and "--timeout" in body["error"]
    assert client.post("m:predict", {"inputs": 0})[0] == 200


def test_quick_runs_skip_the_workers_until_one_is_slow(serving, start, models, monkeypatch):
    threads, run = [], serving.version.Endpoint.run
    monkeypatch.setattr(
        serving.version.Endpoint, "run", lambda *all: threads.append(current_thread().name) or run(*all)
    )
    client = start(models / "line", warm_up=False).client
    for quick_seconds in [60] * 5 + [0] * 2:
        monkeypatch.setattr(serving.dispatch, "_QUICK_SECONDS", quick_seconds)
        assert client.post("m:predict", {"inputs": [2]}) == (200, {"outputs": [3.0]})
    assert [name == "eddyflow-server" for name in threads] == [False] * 3 + [True] * 3 + [False]


def test_a_run_that_cannot_be_stopped_is_still_answered(start, models, gate):
    client, gate.armed = start(models / "line", warm_up=False, timeout=0.1).client, True
    assert client.post("m:predict", {"inputs": [1]})[0] == 504


def test_a_body_that_stops_arriving_is_answered(start, models):
    with socket.create_connection(("127.0.0.1", start(models / "line", warm_up=False, timeout=0.1).rest_port)) as line:
        line.sendall(b"POST /v1/models/m:predict HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\n{")
        assert line.recv(100).startswith(b"HTTP/1.1 504")


def test_a_full_queue_refuses(start, models, gate, until):
    client, gate.armed = start(models / "line", warm_up=False, max_queue=2, workers=1).client, True
    with ThreadPoolExecutor() as pool:
        answers = [pool.submit(client.post, "m:predict", {"inputs": [2]}) for _ in range(2)]
        until(lambda: b"eddyflow_queued_requests 2.0" in client.raw("GET", "/metrics")[1])
        status, body = client.post("m:predict", {"inputs": [2]})
        gate.set()
    assert status == 503 and "--max-queue" in body["error"]
    assert [each.result() for each in answers] == [(200, {"outputs": [3.0]})] * 2
    assert client.post("m:predict", {"inputs": [2]})[0] == 200


@pytest.fixture
def batched(start, gate):
    """Send requests at once to a server whose batch runs only when it has four rows."""

    def send(base, requests):
        client = start(base, warm_up=False, batching=True, max_batch_size=4, batch_wait=20).client
        gate.armed = True
        gate.set()
        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(lambda request: client.post("m:predict", request), requests))

    return send


def test_requests_share_a_run(batched, models, gate):
    answers = batched(models / "line", [{"inputs": x} for x in ([2], [4, 6], [8])])
    assert [body["outputs"] for _, body in answers] == [[3], [4, 5], [6]] and gate.runs == [[(4,)]]


def test_a_bad_request_fails_alone(batched, models):
    answers = batched(models / "line", [{"signature_name": "pick", "inputs": x} for x in ([0], [1, 0], [9])])
    assert answers[:2] == [(200, {"outputs": [10]}), (200, {"outputs": [20, 10]})] and answers[2][0] == 400


def test_outputs_that_are_not_rows_are_not_split(batched, export, tmp_path):
    export(tmp_path / "1", lambda ops, x: ops.concat([x, x], 0))
    answers = batched(tmp_path, [{"inputs": [1, 2]}, {"inputs": [3, 4]}])
    assert [body["outputs"] for _, body in answers] == [[1, 2, 1, 2], [3, 4, 3, 4]]


def test_a_batch_does_not_wait_for_ever(start, models):
    client = start(models / "line", warm_up=False, batching=True).client
    assert client.post("m:predict", {"inputs": [2]}) == (200, {"outputs": [3.0]})


def test_stopping_answers_what_has_begun(start, models, gate, until, caplog):
    caplog.set_level("INFO", "eddyflow.serving")
    server, gate.armed = start(models / "line", warm_up=False), True
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(server.client.post, "m:predict", {"inputs": [2]})
        until(lambda: gate.runs)
        stopped = pool.submit(server.stop)
        until(lambda: "stopping" in caplog.text)
        with pytest.raises(TimeoutError):
            stopped.result(0.5)
        gate.set()
    assert answer.result() == (200, {"outputs": [3.0]})


@pytest.mark.parametrize("port", ["rest_port", "grpc_port"])
def test_a_port_in_use_is_an_error(start, server, models, port):
    with pytest.raises(ef.errors.UnavailableError, match=f"127.0.0.1:{getattr(server, port)}"):
        start(models / "line", warm_up=False, **{port: getattr(server, port)})


@pytest.mark.parametrize("option", [{"timeout": 0}, {"timeout": float("nan")}, {"rest_port": 70000}, {"host": ""}])
def test_bad_settings(serving, option):
    with pytest.raises(ef.errors.InvalidArgumentError, match=next(iter(option))):
        serving.Settings(**option)


def test_the_command_takes_tensorflow_servings_flags_and_stops_on_a_signal(serving, models, rest):
    flags = f"--model_name=m --model_base_path={models / 'line'} --port=0 --rest_api_port=0 --enable_batching=true"
    command = [sys.executable, "-m", "eddyflow", "serve", *flags.split(), "--enable_model_warmup=false"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = re.fullmatch(r"REST  http://127\.0\.0\.1:(\d+)/v1/models/m\n", process.stdout.readline())[1]
            assert process.stdout.readline().startswith("gRPC  127.0.0.1:")
            assert type(rest)(int(port)).post("m:predict", {"instances": [2]})[1] == {"predictions": [3.0]}
            with socket.create_connection(("127.0.0.1", int(port))) as line:
                head = b"POST /v1/models/m:predict HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 14"
                line.sendall(head + b"\r\n\r\n")
                assert line.recv(100).startswith(b"HTTP/1.1 100")
                process.send_signal(signal.SIGTERM)
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(1)
                line.sendall(b'{"inputs":[2]}')
                assert line.recv(100).startswith(b"HTTP/1.1 200")
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_the_command_needs_a_model(serving, capsys):
    assert main(["serve"]) == 1 and "MODEL_BASE" in capsys.readouterr().err


def test_a_missing_extra_gives_the_line_that_installs_it():
    extras.require("serve", "json")
    with pytest.raises(ef.errors.FailedPreconditionError, match=re.escape("pip install 'eddyflow[serve]'")):
        extras.require("serve", "json", "a_module_that_is_not_installed")


def test_the_snippets_of_the_manual_run(serving, tmp_path, monkeypatch):
    text = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names := {})
    assert names["answer"] == {"predictions": [2.5, 3.0, 4.5]}
