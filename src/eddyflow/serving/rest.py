"""The REST API. It is a bare ASGI application, since a framework's routing would cost more than a small model."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from time import monotonic
from typing import Any, NamedTuple

from google.protobuf import json_format

from eddyflow import errors
from eddyflow.serving import json_tensors, methods
from eddyflow.serving.catalog import Catalog, log, message_of
from eddyflow.serving.dispatch import Dispatcher, RequestTooLargeError
from eddyflow.serving.metrics import Metrics

Receive = Callable[[], Awaitable[Any]]

_MODEL_PATH = re.compile(
    r"/v1/models/([^/:]+)(?:/versions/([0-9]{1,19})|/labels/([^/:]+))?(?::(predict|classify|regress)|/(metadata))?/?",
    re.IGNORECASE | re.ASCII,
)
_METRICS_PATHS = ("/metrics", "/monitoring/prometheus/metrics")
_JSON, _TEXT = (b"content-type", b"application/json"), (b"content-type", b"text/plain; version=0.0.4; charset=utf-8")
# The HTTP status for each of TensorFlow's status codes. The rest are 500.
_STATUSES = {
    1: 499,
    3: 400,
    4: 504,
    5: 404,
    6: 409,
    7: 403,
    8: 429,
    9: 400,
    10: 409,
    11: 400,
    12: 501,
    14: 503,
    16: 401,
}


class _Route(NamedTuple):
    name: str
    number: int | None
    label: str | None
    method: str


@lru_cache(256)
def _route(verb: str, path: str) -> _Route:
    if verb in ("GET", "HEAD") and (path == "/health" or path in _METRICS_PATHS):
        return _Route("", None, None, "health" if path == "/health" else "metrics")
    match = _MODEL_PATH.fullmatch(path)
    if not match or verb not in (("POST",) if match[4] else ("GET", "HEAD")):
        raise errors.InvalidArgumentError(f"Malformed request: {verb} {path:.200}")
    return _Route(match[1], int(match[2]) if match[2] else None, match[3], (match[4] or match[5] or "status").lower())


class RestApi:
    """Answers HTTP requests."""

    def __init__(self, catalog: Catalog, dispatcher: Dispatcher, metrics: Metrics) -> None:
        self._catalog, self._dispatcher, self._metrics = catalog, dispatcher, metrics

    async def __call__(self, scope: Any, receive: Receive, send: Callable[[Any], Awaitable[None]]) -> None:
        started, name, method, code, status, kind = monotonic(), "", "", 0, 200, _JSON
        try:
            name, _, _, method = route = _route(scope["method"], scope["path"])
            if scope["method"] == "POST":
                message = await receive()
                whole = not message.get("more_body", True)
                request = message["body"] if whole else await self._read_rest(message, receive)
                body = json_tensors.dump(await self._infer(route, request))
            elif method == "metrics":
                body, kind = self._metrics.text(), _TEXT
            else:
                body = json_tensors.dump(self._describe(route))
        except Exception as cause:
            if not isinstance(error := cause, errors.Error):
                log.exception("a REST request failed")
                error = errors.InternalError(f"{type(cause).__name__} in the server; see its log")
            code, body = error.code, json_tensors.dump({"error": message_of(error)})
            status = 413 if isinstance(error, RequestTooLargeError) else _STATUSES.get(code, 500)
        self._metrics.record(name, "rest", method, code, monotonic() - started)
        headers = [kind, (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _read_rest(self, message: Any, receive: Receive) -> bytes:
        """A body that comes in several parts, of which `message` is the first."""
        parts, size, timeout = [], 0, self._dispatcher.settings.timeout
        try:
            async with asyncio.timeout(timeout):
                while message["type"] == "http.request":
                    parts.append(message["body"])
                    self._dispatcher.check_size(size := size + len(parts[-1]), "the request")
                    if not message["more_body"]:
                        return b"".join(parts)
                    message = await receive()
        except TimeoutError:
            raise errors.DeadlineExceededError(f"the request did not arrive within {timeout:g} s (--timeout)") from None
        raise errors.CancelledError("the client went away")

    async def _infer(self, route: _Route, body: bytes) -> Any:
        dispatcher = self._dispatcher
        dispatcher.check_size(len(body), "the request")
        version = self._catalog.find(route.name, route.number, route.label)
        request = json_tensors.parse(body)
        endpoint = version.endpoint(request.get("signature_name", ""))
        if route.method == "predict":
            outputs = await dispatcher.run(endpoint, json_tensors.read_inputs(request, endpoint), None, len(body))
            if "instances" in request:
                return {"predictions": json_tensors.write_rows(outputs)}
            return {"outputs": json_tensors.write_columns(outputs)}
        examples, context = json_tensors.read_examples(request)
        if route.method == "regress":
            return {"results": await methods.regress(dispatcher, endpoint, examples, context)}
        labels, scores = await methods.classify(dispatcher, endpoint, examples, context)
        rows = zip(json_tensors.write_tensor("classes", labels), scores, strict=True)
        return {"results": [list(zip(*row, strict=True)) for row in rows]}

    def _describe(self, route: _Route) -> Any:
        if route.method == "health":
            return {"status": "SERVING"}
        if route.method == "status":
            return _to_json(self._catalog.status(route.name, route.number, route.label))
        version = self._catalog.find(route.name, route.number, route.label)
        return {
            "model_spec": {"name": version.name, "signature_name": "", "version": str(version.number)},
            "metadata": {"signature_def": _to_json(version.signature_defs())},
        }


def _to_json(message: Any) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
