"""The gRPC API."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

import grpc
import numpy as np
from google.protobuf.message import DecodeError

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import tensors, varints
from eddyflow.serving import messages, methods
from eddyflow.serving.catalog import Catalog, log, message_of
from eddyflow.serving.dispatch import Dispatcher
from eddyflow.serving.metrics import Metrics
from eddyflow.serving.version import Endpoint, Version

Method = Callable[[Any, float | None], Awaitable[Any]]
"""From a request, and the seconds that its client will still wait, to the response."""

_STATUSES = {each.value[0]: each for each in grpc.StatusCode}
_PACKED_FLOAT_VAL = b"\x2a"


class GrpcApi:
    """Answers the calls of PredictionService, ModelService and gRPC's own Health."""

    def __init__(self, catalog: Catalog, dispatcher: Dispatcher, metrics: Metrics) -> None:
        self._catalog, self._dispatcher, self._metrics = catalog, dispatcher, metrics

    def handlers(self) -> list[Any]:
        """What a `grpc.aio` server takes."""
        services = {
            "tensorflow.serving.PredictionService": {
                "Predict": self._handler("predict", messages.PredictRequest, self._predict),
                "Classify": self._handler("classify", messages.ExamplesRequest, self._classify),
                "Regress": self._handler("regress", messages.ExamplesRequest, self._regress),
                "GetModelMetadata": self._handler("metadata", messages.GetModelMetadataRequest, self._metadata),
            },
            "tensorflow.serving.ModelService": {
                "GetModelStatus": self._handler("status", messages.GetModelStatusRequest, self._status)
            },
            "grpc.health.v1.Health": {"Check": grpc.unary_unary_rpc_method_handler(_check_health)},
        }
        return [grpc.method_handlers_generic_handler(name, handlers) for name, handlers in services.items()]

    def _handler(self, label: str, request_class: Any, method: Method) -> Any:
        async def handle(data: bytes, context: Any) -> bytes:
            started, name, code = monotonic(), "", errors.CancelledError.code
            try:
                request = request_class.FromString(data)
                if not (name := request.model_spec.name):
                    raise errors.InvalidArgumentError("Missing ModelSpec")
                response = (await method(request, context.time_remaining())).SerializeToString()
                code = 0
                return response
            except DecodeError as cause:
                error: errors.Error = errors.InvalidArgumentError(f"the request is damaged: {cause}")
                code = error.code
            except errors.Error as cause:
                error, code = cause, cause.code
            except Exception as cause:
                log.exception("a gRPC request failed")
                error = errors.InternalError(f"{type(cause).__name__} in the server; see its log")
                code = error.code
            finally:
                self._metrics.record(name, "grpc", label, code, monotonic() - started)
            return await context.abort(_STATUSES[code], message_of(error))

        return grpc.unary_unary_rpc_method_handler(handle)

    def _endpoint(self, spec: Any) -> Endpoint:
        return self._catalog.find(*_choice(spec)).endpoint(spec.signature_name)

    async def _predict(self, request: Any, timeout: float | None) -> Any:
        endpoint = self._endpoint(request.model_spec)
        keys = endpoint.select(request.output_filter) if request.output_filter else None
        inputs, size = {}, 0
        for key, proto in request.inputs.items():
            dtype = endpoint.dtype(key)
            size += _unpacked_size(key, proto, dtype)
            self._dispatcher.check_size(size, "the tensors of the request")
            try:
                inputs[key] = tensors.to_array(proto)
            except errors.Error as error:
                raise errors.InvalidArgumentError(f"tensor parsing error: {key}: {error}") from None
        outputs = await self._dispatcher.run(endpoint, inputs, keys, size, timeout)
        response = messages.PredictResponse()
        _sign(response, endpoint.version, endpoint.key)
        for key, array in outputs.items():
            _write_tensor(response.outputs[key], array, endpoint.signature.outputs[key].dtype)
        return response

    async def _classify(self, request: Any, timeout: float | None) -> Any:
        endpoint = self._endpoint(request.model_spec)
        labels, scores = await methods.classify(self._dispatcher, endpoint, *_examples(request), timeout)
        response = messages.ClassificationResponse()
        for row in zip(labels.tolist(), scores.tolist(), strict=True):
            classes = [{"label": label, "score": score} for label, score in zip(*row, strict=True)]
            response.result.classifications.add(classes=classes)
        return _sign(response, endpoint.version, endpoint.key)

    async def _regress(self, request: Any, timeout: float | None) -> Any:
        endpoint = self._endpoint(request.model_spec)
        values = await methods.regress(self._dispatcher, endpoint, *_examples(request), timeout)
        response = messages.RegressionResponse(result={"regressions": [{"value": each} for each in values.tolist()]})
        return _sign(response, endpoint.version, endpoint.key)

    async def _metadata(self, request: Any, timeout: float | None) -> Any:
        if set(request.metadata_field) != {"signature_def"}:
            raise errors.InvalidArgumentError("GetModelMetadataRequest must have the metadata_field 'signature_def'")
        version = self._catalog.find(*_choice(request.model_spec))
        packed = {
            "type_url": "type.googleapis.com/tensorflow.serving.SignatureDefMap",
            "value": version.signature_defs().SerializeToString(),
        }
        return _sign(messages.GetModelMetadataResponse(metadata={"signature_def": packed}), version, "")

    async def _status(self, request: Any, timeout: float | None) -> Any:
        return self._catalog.status(*_choice(request.model_spec))


async def _check_health(data: bytes, context: Any) -> bytes:
    """A server listens only while each of its models has a version."""
    return messages.HealthCheckResponse(status="SERVING").SerializeToString()


def _choice(spec: Any) -> tuple[str, int | None, str | None]:
    return spec.name, spec.version.value if spec.HasField("version") else None, spec.version_label


def _sign(response: Any, version: Version, key: str) -> Any:
    """Say in a response which version and signature gave it."""
    spec = response.model_spec
    spec.name, spec.version.value, spec.signature_name = version.name, version.number, key
    return response


def _examples(request: Any) -> tuple[list[bytes], bytes]:
    given = getattr(request.input, request.input.WhichOneof("kind") or "example_list")
    return list(given.examples), given.context


def _unpacked_size(key: str, proto: Any, dtype: DType) -> int:
    """The bytes of an input once it is an array. A few on the wire can stand for many, since a last value repeats."""
    if proto.dtype != dtype.number:
        given = dtypes.BY_NUMBER.get(proto.dtype, "no dtype")
        raise errors.InvalidArgumentError(f"Expects input {key!r} to be {dtype} but {given} is provided")
    count = math.prod(tensors.known_shape(proto.tensor_shape))
    if dtype is not dtypes.string:
        return count * dtype.size
    strings = proto.string_val
    repeated = max(count - len(strings), 0) * len(strings[-1]) if strings else 0
    return count * dtype.size + len(proto.tensor_content) + sum(map(len, strings)) + repeated


def _write_tensor(proto: Any, array: np.ndarray, declared: DType | None) -> None:
    """Values go in the typed fields, such as float_val, which is where TensorFlow Serving's clients look."""
    dtype = dtypes.of_numpy(array.dtype)
    if dtype is dtypes.float32:  # that field's wire form is the array's own memory
        proto.MergeFromString(_PACKED_FLOAT_VAL + varints.encode(array.nbytes) + array.tobytes())
    elif dtype.is_floating and dtype.size == 1:
        proto.float8_val = array.tobytes()
    else:
        proto.MergeFrom(tensors.listed(array, dtype))
    proto.dtype = (declared if declared and declared.is_quantized else dtype).number
    proto.tensor_shape.SetInParent()
    for size in array.shape:
        proto.tensor_shape.dim.add().size = size
