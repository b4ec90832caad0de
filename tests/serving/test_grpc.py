"""The gRPC API, through TensorFlow Serving's own client."""

import importlib

import numpy as np
import pytest

import eddyflow as ef

grpc = pytest.importorskip("grpc")
pytest.importorskip("tensorflow_serving")
tf = pytest.importorskip("tensorflow")


def api(name):
    return importlib.import_module(f"tensorflow_serving.apis.{name}")


@pytest.fixture(scope="module")
def channel(server):
    with grpc.insecure_channel(f"127.0.0.1:{server.grpc_port}", [("grpc.enable_http_proxy", 0)]) as opened:
        yield opened


@pytest.fixture(scope="module")
def stub(channel):
    return api("prediction_service_pb2_grpc").PredictionServiceStub(channel)


def request(inputs, output_filter=(), name="line", **spec):
    protos = {key: x if hasattr(x, "float_val") else tf.make_tensor_proto(x) for key, x in inputs.items()}
    return api("predict_pb2").PredictRequest(
        model_spec={"name": name, **spec}, inputs=protos, output_filter=output_filter
    )


def floats(size, **fields):
    return type(tf.make_tensor_proto(0))(dtype="DT_FLOAT", tensor_shape={"dim": [{"size": size}]}, **fields)


@pytest.mark.parametrize("choice", [{}, {"version": {"value": 7}}, {"version_label": "stable"}])
def test_predict(stub, choice):
    response = stub.Predict(request({"x": [1.0, 2.0, 5.0]}, **choice))
    assert response.outputs["y"].float_val == [2.5, 3.0, 4.5]
    spec = response.model_spec
    assert (spec.name, spec.version.value, spec.signature_name) == ("line", 7, "serving_default")


def test_a_short_list_repeats_its_last_value(stub):
    assert stub.Predict(request({"x": floats(3, float_val=[0, 2])})).outputs["y"].float_val == [2, 3, 3]


def test_an_output_filter(stub):
    outputs = stub.Predict(request({"x": [1.0], "other": [[1.0, 2.0]]}, ["negated"], signature_name="pair")).outputs
    assert list(outputs) == ["negated"] and tf.make_ndarray(outputs["negated"]).tolist() == [[-1, -2]]


@pytest.mark.parametrize("shape", [(), (2, 3), (0, 2)])
@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "bfloat16", "int8", "int64", "uint64", "bool"])
def test_tensors_come_back_exactly(stub, dtype, shape):
    value = np.arange(1, 1 + np.prod(shape)).reshape(shape).astype(ef.dtypes.as_dtype(dtype).numpy)
    found = tf.make_ndarray(stub.Predict(request({"x": value}, name="echo", signature_name=dtype)).outputs["y"])
    np.testing.assert_array_equal(found, value, strict=True)


def test_strings(stub):
    response = stub.Predict(request({"x": [b"\xff\0", b""]}, name="echo", signature_name="string"))
    assert response.outputs["y"].string_val == [b"\xff\0", b""]


def test_classify_and_regress(stub):
    one, four = ({"features": {"feature": {"x": {"float_list": {"value": [x]}}}}} for x in (1, 4))
    spec, given = {"name": "line", "signature_name": "regress"}, {"example_list": {"examples": [one, four]}}
    result = stub.Regress(api("regression_pb2").RegressionRequest(model_spec=spec, input=given)).result
    assert [each.value for each in result.regressions] == [2.5, 4.0]
    spec["signature_name"], given = "classify", {"example_list_with_context": {"examples": [one, {}], "context": four}}
    result = stub.Classify(api("classification_pb2").ClassificationRequest(model_spec=spec, input=given)).result
    assert [[(each.label, each.score) for each in row.classes] for row in result.classifications] == [
        [("up", 2.5), ("down", -2.5)],
        [("up", 4.0), ("down", -4.0)],
    ]


def test_metadata(stub):
    module = api("get_model_metadata_pb2")
    asked = module.GetModelMetadataRequest(model_spec={"name": "line"}, metadata_field=["signature_def"])
    response, signatures = stub.GetModelMetadata(asked), module.SignatureDefMap()
    assert response.model_spec.version.value == 7 and response.metadata["signature_def"].Unpack(signatures)
    assert signatures.signature_def["serving_default"].inputs["x"].name == "x:0"


def test_status(channel):
    asked = api("get_model_status_pb2").GetModelStatusRequest(model_spec={"name": "line"})
    [found] = api("model_service_pb2_grpc").ModelServiceStub(channel).GetModelStatus(asked).model_version_status
    assert (found.version, found.state, found.status.error_code) == (7, found.AVAILABLE, 0)


def test_health(channel):
    assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"


@pytest.mark.parametrize(
    ("make", "code", "message"),
    [
        (lambda: request({"x": [1.0]}, name="half"), "NOT_FOUND", "Servable not found for request: Latest(half)"),
        (lambda: request({"x": [1.0]}, name="é" * 50_000), "NOT_FOUND", "Servable not found"),
        (lambda: request({"x": [1.0]}, version={"value": 0}), "NOT_FOUND", "Specific(line, 0)"),
        (lambda: request({"x": [1.0]}, name=""), "INVALID_ARGUMENT", "Missing ModelSpec"),
        (lambda: request({"z": [1.0]}), "INVALID_ARGUMENT", "input tensor alias not found"),
        (lambda: request({"x": [1.0]}, ["z"]), "INVALID_ARGUMENT", "output tensor alias not found"),
        (lambda: request({}), "INVALID_ARGUMENT", "needs a value for 'x'"),
        (lambda: request({"x": [1]}), "INVALID_ARGUMENT", "float32 but int32 is provided"),
        (lambda: request({"x": floats(2, tensor_content=b"abc")}), "INVALID_ARGUMENT", "tensor parsing error: x"),
        (lambda: request({"x": floats(-1)}), "INVALID_ARGUMENT", "known shape"),
        (lambda: request({"x": floats(10**6, float_val=[1])}), "RESOURCE_EXHAUSTED", "--max-request-bytes"),
        (lambda: request({"x": np.zeros(10**6, np.float32)}), "RESOURCE_EXHAUSTED", "larger than max"),
    ],
)
def test_errors(stub, make, code, message):
    with pytest.raises(grpc.RpcError) as caught:
        stub.Predict(make())
    assert caught.value.code().name == code and message in caught.value.details()


def test_a_damaged_request(channel):
    with pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary("/tensorflow.serving.PredictionService/Predict")(b"\xff")
    assert caught.value.code().name == "INVALID_ARGUMENT"
