"""A model: a session, and the ways to call it."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from eddyflow import checkpointing, errors
from eddyflow.formats.checkpoint import checkpoint_for
from eddyflow.formats.files import PathLike
from eddyflow.graph import Graph, parse_endpoint, tensor_name
from eddyflow.graph.variables import variable_nodes
from eddyflow.graph.walks import INPUT_OPS, upstream
from eddyflow.model import specs
from eddyflow.model.signature import BoundSignature
from eddyflow.model.specs import Names, SignatureSpec, TensorSpec
from eddyflow.session import Session, Snapshot
from eddyflow.state import Variable
from eddyflow.variable_map import VariableMap

if TYPE_CHECKING:
    from eddyflow.engine.runner import Explanation
    from eddyflow.model.functions import SavedFunction

DEFAULT_SIGNATURE = "serving_default"


class Model:
    """A session and its signatures. Calling it calls the default signature.

    `inputs` and `outputs` name the tensors of the default signature, where the file has none or another is wanted.
    """

    def __init__(self, session: Session, inputs: Names | None = None, outputs: Names | None = None) -> None:
        self.session, self.graph = session, session.graph
        self._inputs = None if inputs is None else specs.name_tensors(self.graph, inputs)
        self._outputs = None if outputs is None else specs.name_tensors(self.graph, outputs)
        self._source: dict[str, Any] | None = None  # the arguments of `load`
        self._as_loaded: dict[str, weakref.ref[Any]] = {}
        self._first_state: Snapshot | None = None

    def __call__(self, /, *positional: Any, **inputs: Any) -> Any:
        return self._call(*positional, **inputs)

    def explain(self, /, *positional: Any, **inputs: Any) -> Explanation:
        """What a call of the default signature compiles to. Nothing runs."""
        return self.signature().explain(*positional, **inputs)

    @cached_property
    def signatures(self) -> dict[str, BoundSignature]:
        """The signatures by key. A file that has none gets a default one: its `__call__`, or its likely outputs."""
        found = dict(self.stored_signatures)
        if self._inputs is not None or self._outputs is not None or not (found or self.functions):
            found[DEFAULT_SIGNATURE] = self._infer()
        elif not found and "__call__" in self.functions:
            found[DEFAULT_SIGNATURE] = self.functions["__call__"].signature.spec
        return {key: BoundSignature(self.session, key, spec) for key, spec in found.items()}

    def signature(self, key: str | None = None) -> BoundSignature:
        """The signature or the saved function with a key. The default is "serving_default", or else the only one."""
        if key is None:
            keys = [*self.signatures] or [*self.functions]
            key = keys[0] if len(keys) == 1 else DEFAULT_SIGNATURE
        if key in self.signatures:
            return self.signatures[key]
        if key in self.functions:
            return self.functions[key].signature
        known = ", ".join(map(repr, [*self.signatures] or self.functions))
        raise errors.NotFoundError(f"the model has no signature {key!r}; choose one of {known}")

    @cached_property
    def functions(self) -> dict[str, SavedFunction]:
        """The methods that a TensorFlow 2 model was saved with, by name."""
        from eddyflow.model.functions import saved_functions

        return saved_functions(self.session)

    @cached_property
    def _call(self) -> Any:
        named = self.stored_signatures or self._inputs is not None or self._outputs is not None
        return self.functions["__call__"] if not named and "__call__" in self.functions else self.signature().__call__

    @cached_property
    def stored_signatures(self) -> dict[str, SignatureSpec]:
        """The signatures that the file itself states."""
        stored = self.graph.meta.signature_def if self.graph.meta is not None else {}
        keys = sorted(key for key in stored if not key.startswith("__saved_model_"))
        return {key: specs.read_signature(self.graph, stored[key]) for key in keys}

    def _infer(self) -> SignatureSpec:
        """The default signature: what the user named, and for the rest what the file states or suggests."""
        inputs, outputs = self._inputs, self._outputs
        if inputs is not None and outputs is not None:
            return SignatureSpec(inputs, outputs)
        from eddyflow.graph.roles import Roles

        graph, roles, stored = self.graph, Roles(self.graph), self.stored_signatures.get(DEFAULT_SIGNATURE)
        if outputs is None and stored:
            outputs = stored.outputs
        elif outputs is None:
            outputs = specs.name_tensors(graph, roles.outputs_from(_endpoints(inputs)) if inputs else roles.outputs)
        if inputs is None:
            inputs = dict(stored.inputs) if stored else {}
            stated = _endpoints(inputs)
            inputs |= specs.name_tensors(graph, [tensor_name(end) for end in roles.inputs if end not in stated])
            ends = set(_endpoints(outputs))
            # A placeholder with a default hides no other input, since a call may leave it out.
            cut = {end for end in _endpoints(inputs) if end in stated or graph.nodes[end[0]].op in INPUT_OPS}
            used = ends.union(*(node.inputs for node in upstream(graph.nodes, (name for name, _ in ends - cut), cut)))
            inputs = {key: spec for key, spec in inputs.items() if parse_endpoint(spec.name) in used}
        return SignatureSpec(inputs, outputs)

    @property
    def variables(self) -> VariableMap:
        """The variables by name, to read and to assign."""
        return self.session.variables

    def snapshot(self) -> Snapshot:
        """The present state, for `reset`."""
        return self.session.snapshot()

    def reset(self, snapshot: Snapshot | None = None) -> None:
        """Go back to a snapshot or, by default, to the state that the files hold."""
        if snapshot is None and self._first_state is None:
            # Reading them again, once, spares every model that is never reset a second copy of what it changes.
            store, checkpoint = self.session.store, (self._source or {}).get("checkpoint")
            self._first_state = _open(self.graph, "interpret", store.seed, None, store.allowed, checkpoint).snapshot()
        self.session.reset(snapshot or self._first_state)  # type: ignore[arg-type]

    def copy(self) -> Self:
        """A model whose state starts as this one's. They share their code, and each array until it is written."""
        twin = object.__new__(type(self))
        vars(twin).update(
            (key, value) for key, value in vars(self).items() if key not in ("signatures", "functions", "_call")
        )
        twin.session = self.session.copy()
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the model's path, and what has changed since it was loaded from there."""
        if self._source is None or self.graph.file is None:
            raise errors.FailedPreconditionError(
                "only a model from ef.load can be pickled; export this one and load it"
            )
        with self.session.store.lock.exclusive():
            held = ((name, self.variables.variable(name)) for name in self.variables)
            changed = {
                name: each.snapshot() for name, each in held if each.array is not None and not self._is_as_loaded(each)
            }
            tables = checkpointing.read_tables(self.session)
        return _reload, (self._source, self.graph.file.digest, changed, tables)

    def _is_as_loaded(self, variable: Variable) -> bool:
        return variable.name in self._as_loaded and self._as_loaded[variable.name]() is variable.array

    def close(self) -> None:
        """Free the state and the compiled code."""
        self.session.close()
        self._first_state = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        source = f" from '{self.graph.file.path}'" if self.graph.file else ""
        return f"<Model{source} with the signatures {errors.some(self.signatures)}>"

    def _repr_html_(self) -> str:
        from eddyflow.tools.drawing import notebook_html

        return notebook_html(self)


def _endpoints(side: dict[str, TensorSpec]) -> list[tuple[str, int]]:
    return [parse_endpoint(name) for spec in side.values() for name in spec.names]


def load(
    path: PathLike,
    inputs: Names | None = None,
    outputs: Names | None = None,
    *,
    tags: str | Iterable[str] | None = None,
    checkpoint: PathLike | None = None,
    mode: str = "native",
    seed: int | None = None,
    threads: int | None = None,
    allow: Iterable[PathLike] | PathLike = (),
) -> Model:
    """Load a SavedModel, a folder of its versions, a .pb, .pbtxt or .meta file, or a checkpoint that has its graph.

    `tags` chooses among a SavedModel's graphs. `checkpoint` is restored in place of the one beside a .meta file, or
    over a SavedModel's variables. The other options are those of `Session`.
    """
    graph = Graph.load(path, tags)
    assert graph.file is not None
    if checkpoint is None and not graph.file.is_saved_model and variable_nodes(graph.nodes):
        checkpoint = checkpoint_for(graph.file.path, Path(path).is_dir())
    session = _open(graph, mode, seed, threads, allow, checkpoint)
    model = Model(session, inputs, outputs)
    model._as_loaded = {
        name: weakref.ref(each.array)
        for name, each in session.store.variables.items()
        if each.array is not None and each.shared
    }
    model._source = {
        "path": graph.file.path,
        "inputs": model._inputs and {key: spec.name for key, spec in model._inputs.items()},
        "outputs": model._outputs and {key: spec.name for key, spec in model._outputs.items()},
        "tags": list(graph.meta.meta_info_def.tags) if graph.file.is_saved_model else None,
        "checkpoint": checkpoint and Path(checkpoint).absolute(),
        "mode": mode,
        "seed": seed,
        "threads": threads,
        "allow": session.store.allowed,
    }
    return model


def _open(
    graph: Graph, mode: str, seed: int | None, threads: int | None, allow: Any, checkpoint: PathLike | None = None
) -> Session:
    """A session with the state that the graph's files hold."""
    session = Session(graph, mode, seed, threads, allow)
    if checkpoint is not None:
        session.restore(checkpoint)
    if not (graph.file and graph.file.is_saved_model):
        session.run_init_ops()
    return session


def _reload(source: dict[str, Any], digest: bytes, changed: dict[str, Any], tables: checkpointing.Contents) -> Model:
    model = load(**source)
    if model.graph.file and model.graph.file.digest != digest:
        raise errors.FailedPreconditionError(
            f"'{source['path']}' is not the graph that it was when the model was pickled"
        )
    for name, array in changed.items():
        model.variables.variable(name).set(array, shared=True)
    checkpointing.write_tables(model.session, tables)
    return model
