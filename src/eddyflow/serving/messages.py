"""Protobuf classes for the messages in messages.txt, as `messages.PredictRequest` and so on.

They are TensorFlow Serving's on the wire. Messages of one layout share a class, and an Example stays serialized, which
is how a model takes it.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from eddyflow.formats import schema

_TABLE = Path(__file__).with_name("messages.txt").read_text(encoding="utf-8")
globals().update(schema.add_package(_TABLE, "google.protobuf", "tensorflow.error", "tensorflow"))


def __getattr__(name: str) -> Any:
    raise AttributeError(f"the serving API has no message {name!r}")
