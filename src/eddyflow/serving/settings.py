"""What to serve, and within which bounds."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from eddyflow import errors
from eddyflow.formats import files
from eddyflow.formats.files import PathLike
from eddyflow.formats.graph_file import parse_text
from eddyflow.serving import messages


@dataclass(frozen=True)
class Source:
    """A model's name and its folder of numbered versions.

    The highest `keep` versions that load are served, or all if it is None. `only` narrows the numbers to choose from.
    """

    name: str
    base: PathLike
    keep: int | None = 1
    only: Collection[int] | None = None
    labels: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.name or "/" in self.name or ":" in self.name:
            raise errors.InvalidArgumentError(f"a model needs a name without '/' or ':', but got {self.name!r}")
        if self.keep is not None and self.keep < 1:
            raise errors.InvalidArgumentError(f"keep must be at least 1, but is {self.keep}")


@dataclass(frozen=True)
class Settings:
    """The options of a server. Times are in seconds. A port of 0 is picked by the system; None is off."""

    host: str = "127.0.0.1"
    rest_port: int | None = 8501
    grpc_port: int | None = 8500
    max_request_bytes: int = 64 * 2**20
    max_queue: int = 1024
    timeout: float = 30.0
    workers: int | None = None
    batching: bool = False
    max_batch_size: int = 64
    batch_wait: float = 0.001
    poll: float = 1.0
    warm_up: bool = True
    load_options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        least = {"max_request_bytes": 1, "max_queue": 1, "timeout": 0.001, "workers": 1, "max_batch_size": 1}
        for name, lowest in (least | dict.fromkeys(("batch_wait", "poll", "rest_port", "grpc_port"), 0)).items():
            highest = 65535 if name.endswith("port") else 2**31 - 1
            if (value := getattr(self, name)) is not None and (math.isnan(value) or not lowest <= value <= highest):
                raise errors.InvalidArgumentError(f"{name} must be from {lowest} to {highest}, but is {value}")
        if not self.host:
            raise errors.InvalidArgumentError("the host is empty; give 0.0.0.0 to listen on every address")


def read_model_config(path: PathLike) -> list[Source]:
    """The models in a file of TensorFlow Serving's `--model_config_file`."""
    with files.reporting("read", path):
        config = parse_text(Path(path).read_bytes(), messages.ModelServerConfig(), Path(path))
    sources = []
    for model in config.model_config_list.config:
        policy = model.model_version_policy
        kind = policy.WhichOneof("policy")
        keep = None if kind in ("all", "specific") else policy.latest.num_versions or 1
        only = set(policy.specific.versions) if kind == "specific" else None
        if not model.base_path:
            raise errors.InvalidArgumentError(f"the model {model.name!r} in '{path}' has no base_path")
        sources.append(Source(model.name, model.base_path, keep, only, dict(model.version_labels)))
    return sources
