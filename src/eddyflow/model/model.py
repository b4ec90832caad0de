"""A loaded model."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from eddyflow.formats.checkpoint import checkpoint_beside
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph
from eddyflow.model import specs
from eddyflow.model.signature import BoundSignature
from eddyflow.model.specs import Names, SignatureSpec
from eddyflow.session import Session

DEFAULT_SIGNATURE = "serving_default"


class Model:
    """A session and its signatures. Calling it calls the default signature."""

    def __init__(self, session: Session, inputs: Names | None = None, outputs: Names | None = None) -> None:
        self.session, self.graph = session, session.graph
        self._inputs, self._outputs = (
            None if side is None else specs.name_tensors(self.graph, side) for side in (inputs, outputs)
        )

    @cached_property
    def signatures(self) -> dict[str, BoundSignature]:
        """The signatures by key."""
        stored = self.graph.meta.signature_def if self.graph.meta is not None else {}
        found = {
            key: specs.read_signature(self.graph, stored[key]) for key in sorted(stored) if not key.startswith("__")
        }
        if self._outputs is not None:
            found[DEFAULT_SIGNATURE] = SignatureSpec(self._inputs or {}, self._outputs)
        return {key: BoundSignature(self.session, key, spec) for key, spec in found.items()}

    def __call__(self, /, *positional: Any, **inputs: Any) -> Any:
        return self.signatures[DEFAULT_SIGNATURE](*positional, **inputs)


def load(path: PathLike, inputs: Names | None = None, outputs: Names | None = None, **options: Any) -> Model:
    """Load a model."""
    graph = Graph.load(path, options.pop("tags", None))
    session = Session(graph, **options)
    if graph.file and graph.file.path.suffix == ".meta" and (prefix := checkpoint_beside(graph.file.path)):
        session.restore(prefix)
    return Model(session, inputs, outputs)
