"""A stand-in for TensorFlow Serving: the same REST and gRPC calls, on the same folders of versions."""

from eddyflow import extras

extras.require("serve", "grpc", "orjson", "prometheus_client", "uvicorn")

from eddyflow.serving.server import Server  # noqa: E402
from eddyflow.serving.settings import Settings, Source, read_model_config  # noqa: E402

__all__ = ["Server", "Settings", "Source", "read_model_config"]
