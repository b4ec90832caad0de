"""The REST API, through plain HTTP."""

import json
import math

import pytest


def test_rows_and_columns(rest):
    expected = [2.5, 3.0, 4.5]
    for _ in range(3):  # later calls take the path for quick runs
        assert rest.post("line:predict", {"instances": [1.0, 2, 5.0]}) == (200, {"predictions": expected})
        assert rest.post("line:predict", {"instances": [{"x": 1}, {"x": 2}, {"x": 5}]})[1] == {"predictions": expected}
        assert rest.post("line:predict", {"inputs": [1, 2, 5]})[1] == {"outputs": expected}
        assert rest.post("line:predict", {"inputs": {"x": [1, 2, 5]}})[1] == {"outputs": expected}


def test_several_inputs_and_outputs(rest):
    rows = [{"x": 1, "other": [1, 2]}, {"other": [3, 4], "x": 2}]
    assert rest.post("line:predict", {"signature_name": "pair", "instances": rows})[1] == {
        "predictions": [{"twice": 2, "negated": [-1, -2]}, {"twice": 4, "negated": [-3, -4]}]
    }
    columns = {"x": [1, 2, 3], "other": [[1, 2]]}
    assert rest.post("line:predict", {"signature_name": "pair", "inputs": columns})[1] == {
        "outputs": {"twice": [2, 4, 6], "negated": [[-1, -2]]}
    }


def test_a_declared_shape_is_not_enforced(rest):
    assert rest.post("line:predict", {"instances": [[2.0], [4.0]]})[1] == {"predictions": [[3.0], [4.0]]}


def test_a_wrong_shape_that_fails_is_named(rest):
    status, body = rest.post("line:predict", {"signature_name": "total", "inputs": 1.0})
    assert status == 400 and "the input 'x' is declared float32 [?], but got []" in body["error"]


def test_binary_strings(rest):
    instances = ["né\0", {"b64": "/+8A"}, {"b64": "_-8"}]
    assert rest.post("line:predict", {"signature_name": "text", "instances": instances})[1]["predictions"] == [
        {"plain": "né\0", "raw_bytes": {"b64": "bsOpAA=="}},
        {"plain": {"b64": "/+8A"}, "raw_bytes": {"b64": "/+8A"}},
        {"plain": {"b64": "/+8="}, "raw_bytes": {"b64": "/+8="}},
    ]


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("float32", [[0.1, -3.0], [1e-20, 3e38]]),
        ("float32", [0.1, math.inf, -math.inf]),
        ("float32", 0.1),
        ("float32", [[], []]),
        ("float64", [0.1, 1e300, math.inf]),
        ("float16", [0.5, 2.0]),
        ("bfloat16", [0.5, 2.0]),
        ("int8", [-128, 127]),
        ("int32", 7),
        ("int64", [2**63 - 1, -(2**63)]),
        ("uint64", [2**64 - 1, 1]),
        ("bool", [True, False]),
        ("bool", True),
        ("string", "null"),
        ("string", [["a", ""], ["b", "c"]]),
    ],
)
def test_values_come_back_exactly(rest, dtype, value):
    assert rest.post("echo:predict", {"signature_name": dtype, "inputs": value}) == (200, {"outputs": value})


def test_nan(rest):
    assert rest.raw("POST", "/v1/models/line:predict", '{"instances": [NaN, 1]}')[1] == b'{"predictions":[NaN,2.5]}'


def test_classify_and_regress(rest):
    request = {"context": {"x": 4.0}, "examples": [{"x": 1.0, "note": {"b64": "AA=="}}, {}, {"x": [2.0]}]}
    assert rest.post("line:regress", {"signature_name": "regress", **request}) == (200, {"results": [2.5, 4.0, 3.0]})
    assert rest.post("line:classify", {"signature_name": "classify", **request})[1] == {
        "results": [[["up", score], ["down", -score]] for score in (2.5, 4.0, 3.0)]
    }


@pytest.mark.parametrize("model", ["line", "line/versions/7", "line/labels/stable"])
def test_status_metadata_and_versions(rest, model):
    available = {"version": "7", "state": "AVAILABLE", "status": {"error_code": "OK", "error_message": ""}}
    assert rest.get(model) == (200, {"model_version_status": [available]})
    assert rest.post(f"{model}:predict", {"instances": [2]})[1] == {"predictions": [3.0]}
    metadata = rest.get(f"{model}/metadata")[1]
    assert metadata["model_spec"] == {"name": "line", "signature_name": "", "version": "7"}
    assert metadata["metadata"]["signature_def"]["signature_def"]["serving_default"]["inputs"]["x"] == {
        "dtype": "DT_FLOAT",
        "tensor_shape": {"dim": [{"size": "-1", "name": ""}], "unknown_rank": False},
        "name": "x:0",
    }


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("half:predict", {"instances": [1]}, 404, "Servable not found for request: Latest(half)"),
        ("line/versions/0:predict", {"instances": [1]}, 404, "Specific(line, 0)"),
        ("line/labels/new:predict", {"instances": [1]}, 400, "label: new"),
        ("line:train", {}, 400, "Malformed request: POST /v1/models/line:train"),
        ("line", {}, 400, "Malformed request"),
        ("line:predict", "", 400, "JSON Parse error"),
        ("line:predict", b'{"inputs": "\xff"}', 400, "JSON Parse error"),
        pytest.param("line:predict", "[" * 100_000, 400, "JSON Parse error", id="deep"),
        ("line:predict", [1], 400, "Is not object"),
        ("line:predict", {}, 400, "Missing 'inputs' or 'instances' key"),
        ("line:predict", {"inputs": [1], "instances": [1]}, 400, "not both"),
        ("line:predict", {"instances": []}, 400, "No values"),
        ("line:predict", {"instances": 1}, 400, "list"),
        ("line:predict", {"instances": [1, "2"]}, 400, "\"2\" in 'x' is not of expected type: float32"),
        ("line:predict", {"instances": [1, None]}, 400, "null in 'x'"),
        ("line:predict", {"instances": [1, True]}, 400, "true in 'x'"),
        ("line:predict", {"instances": [1, [2]]}, 400, "[...] in 'x'"),
        ("line:predict", {"instances": [[1], [2, 3]]}, 400, "lists of 1 and of 2"),
        ("line:predict", {"instances": [{"x": 1}, {"z": 1}]}, 400, "element: 1"),
        ("line:predict", {"inputs": {"z": [1]}}, 400, "alias not found in signature: z"),
        ("line:predict", {"inputs": {"\ud800": [1]}}, 400, "alias not found"),
        ("line:predict", {"inputs": {}}, 400, "needs a value for 'x'"),
        ("line:predict", {"signature_name": 1, "inputs": [1]}, 400, "must be a string"),
        ("line:predict", {"signature_name": "no", "inputs": [1]}, 400, '"no" not found in signature def'),
        ("line:predict", {"signature_name": "pair", "inputs": [1]}, 400, "name each"),
        ("line:predict", {"signature_name": "total", "instances": [1]}, 400, "send 'inputs'"),
        ("line:predict", {"signature_name": "pick", "instances": [5]}, 400, "at node"),
        ("line:predict", {"signature_name": "text", "instances": [{"b64": "a*b"}]}, 400, "Unable to decode"),
        ("line:predict", {"signature_name": "text", "instances": [1]}, 400, "expected type: string"),
        ("echo:predict", {"signature_name": "int8", "inputs": [128]}, 400, "does not fit int8"),
        ("echo:predict", {"signature_name": "uint64", "inputs": [-1]}, 400, "does not fit uint64"),
        ("echo:predict", {"signature_name": "int32", "inputs": [1.5]}, 400, "expected type: int32"),
        ("line:regress", {"examples": [{"x": 1.0}]}, 400, "Expected a signature"),
        ("line:regress", {"signature_name": "regress", "examples": []}, 400, "Input is empty"),
        ("line:regress", {"signature_name": "regress", "examples": [1]}, 400, "list of objects"),
        ("line:regress", {"signature_name": "regress", "examples": [{"x": [1, "a"]}]}, 400, "only text or only"),
    ],
)
def test_errors(rest, path, body, status, message):
    found, text = rest.raw("POST", f"/v1/models/{path}", body if isinstance(body, str | bytes) else json.dumps(body))
    assert found == status and message in json.loads(text)["error"]


def test_status_errors(rest):
    assert rest.get("half") == (404, {"error": "Could not find any versions of model half"})
    assert rest.get("line/versions/8") == (404, {"error": "Could not find version 8 of model line"})


def test_size_is_bounded(rest):
    assert len(rest.post("line:predict", {"instances": [1.0] * 150_000})[1]["predictions"]) == 150_000
    status, body = rest.post("line:predict", {"instances": [1.0] * 2_000_000})
    assert status == 413 and "--max-request-bytes" in body["error"]
    repeated = {"signature_name": "regress", "context": {"note": "a" * 10_000}, "examples": [{}] * 200}
    assert rest.post("line:regress", repeated)[0] == 413


def test_health_and_metrics(start, models):
    client = start(models / "line", warm_up=False).client
    assert client.raw("GET", "/health") == (200, b'{"status":"SERVING"}')
    for name, request in [("m", {"inputs": [1]}), ("m", {"inputs": [2]}), ("m", {}), ("stranger", {})]:
        client.post(f"{name}:predict", request)
    text = client.raw("GET", "/monitoring/prometheus/metrics")[1].decode()
    counted = 'eddyflow_request_seconds_count{api="rest",method="predict",model="m",status="%s"} %s'
    assert counted % ("OK", 2.0) in text and counted % ("INVALID_ARGUMENT", 1.0) in text
    assert 'eddyflow_version_available{model="m",version="7"} 1.0' in text and "stranger" not in text
