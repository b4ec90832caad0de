"""A signature that can be called."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from eddyflow import errors
from eddyflow.graph import Endpoint, parse_endpoint
from eddyflow.graph.walks import INPUT_OPS, upstream
from eddyflow.model import composites
from eddyflow.model.specs import SignatureSpec, TensorSpec
from eddyflow.session import Session

if TYPE_CHECKING:
    from eddyflow.engine.runner import Explanation


class BoundSignature:
    """A signature of a session. Call it with inputs by key, or with its only input, to get a dict of outputs."""

    def __init__(self, session: Session, key: str, spec: SignatureSpec) -> None:
        self.session, self.key, self.spec = session, key, spec
        self.inputs, self.outputs, self.method_name = spec.inputs, spec.outputs, spec.method_name
        self._keys = tuple(spec.outputs)
        self._only_key = self._keys[0] if len(self._keys) == 1 else None
        self._calls: dict[tuple[str, ...], Callable[..., Sequence[Any]]] = session.cache()
        self._complete: set[tuple[tuple[str, ...], ...]] = set()

    def __call__(self, /, *positional: Any, **inputs: Any) -> dict[str, Any]:
        if positional:
            inputs = self._name(positional, inputs)
        results = (self._calls.get((*inputs,)) or self._prepare((*inputs,)))(inputs.values())
        if self._only_key:
            return {self._only_key: results[0]}
        return dict(zip(self._keys, results))  # noqa: B905  (the keyword alone costs 0.1 microseconds)

    def run(
        self, inputs: Mapping[str, Any], outputs: Iterable[str] | None = None, timeout: float | None = None
    ) -> dict[str, Any]:
        """A call that computes only the `outputs` with these keys, or that has a timeout in seconds."""
        wanted = self._select(outputs)
        results = iter(self.session.run(*self.arguments(inputs, wanted), timeout=timeout))
        return {key: composites.join(spec, [*islice(results, len(_fetches([spec])))]) for key, spec in wanted.items()}

    def explain(self, /, *positional: Any, **inputs: Any) -> Explanation:
        """What the same call compiles to. Nothing runs."""
        return self.session.explain(*self.arguments(self._name(positional, inputs) if positional else inputs))

    def arguments(
        self, inputs: Mapping[str, Any], outputs: Iterable[str] | None = None
    ) -> tuple[list[str], dict[str, Any], list[str]]:
        """The fetches, feeds and targets of the `Session.run` that a call stands for."""
        wanted = self._select(outputs)
        inputs = {**self.spec.defaults, **inputs}
        self._check(inputs, wanted)
        feeds: dict[str, Any] = {}
        for key, value in inputs.items():
            feeds.update(zip(self.inputs[key].names, composites.split(key, self.inputs[key], value), strict=True))
        return _fetches(wanted.values()), feeds, [spec.name for spec in wanted.values() if spec.kind == "op"]

    def _prepare(self, keys: tuple[str, ...]) -> Callable[..., Sequence[Any]]:
        """The function from the values of these inputs to the outputs. For plain tensors it is the session's own."""
        self._check({*keys, *self.spec.defaults}, self.outputs)
        inputs, outputs = [self.inputs[key] for key in keys], self.outputs.values()
        feeds = [name for spec in inputs for name in spec.names]
        plain = all(spec.kind == "dense" for spec in (*inputs, *outputs)) and len({*feeds}) == len(feeds)

        def composite(values: Iterable[Any]) -> list[Any]:
            return [*self.run(dict(zip(keys, values, strict=True))).values()]

        direct = plain and self.spec.defaults.keys() <= {*keys}
        call = self._calls[keys] = self.session.runner(_fetches(outputs), feeds).run if direct else composite
        return call

    def _name(self, positional: Sequence[Any], inputs: dict[str, Any]) -> dict[str, Any]:
        rest = [key for key in self.inputs if key not in inputs]
        if len(rest) > 1:
            rest = [key for key in self.required_inputs() if key not in inputs]
        if len(positional) != 1 or len(rest) != 1:
            raise errors.InvalidArgumentError(
                f"give the inputs of {self.key!r} by keyword: it takes {_list(self.inputs)}"
            )
        return {rest[0]: positional[0], **inputs}

    def _select(self, keys: Iterable[str] | None) -> dict[str, TensorSpec]:
        if keys is None:
            return self.outputs
        keys = [keys] if isinstance(keys, str) else list(keys)
        self._require_known("output", keys, self.outputs)
        return {key: self.outputs[key] for key in keys}

    def _require_known(self, side: str, keys: Iterable[str], known: Mapping[str, TensorSpec]) -> None:
        for key in keys:
            if key not in known:
                hint = errors.suggest(key, known) or f"; it has {_list(known)}"
                raise errors.InvalidArgumentError(f"the signature {self.key!r} has no {side} {key!r}{hint}")

    def _check(self, given: Collection[str], outputs: Collection[str]) -> None:
        if (case := (tuple(given), tuple(outputs))) in self._complete:
            return
        self._require_known("input", given, self.inputs)
        if len(given) < len(self.inputs) and (missing := self.required_inputs(outputs, given)):
            needed = _list({key: self.inputs[key] for key in missing})
            raise errors.InvalidArgumentError(f"the signature {self.key!r} needs a value for {needed}")
        self._complete.add(case)

    def required_inputs(self, outputs: Iterable[str] | None = None, given: Collection[str] = ()) -> list[str]:
        """The inputs, besides those `given`, that these outputs cannot do without."""
        nodes = self.session.graph.nodes
        ends = {key: [parse_endpoint(name) for name in spec.names] for key, spec in self.inputs.items()}
        fed, every = {end for key in given for end in ends[key]}, {end for each in ends.values() for end in each}
        results = {parse_endpoint(name) for spec in self._select(outputs).values() for name in spec.names}
        reached = upstream(nodes, (name for name, _ in results - fed), fed)
        used = results.union(*(node.inputs for node in reached)) - fed

        def lacks_value(end: Endpoint) -> bool:
            """An input may be an inner tensor, or have a default, which the graph can compute by itself."""
            return end in used and any(node.op in INPUT_OPS for node in upstream(nodes, end[:1], every))

        return [key for key in self.inputs if key not in self.spec.defaults and any(map(lacks_value, ends[key]))]

    def __repr__(self) -> str:
        return f"<Signature {self.key!r}: {_list(self.inputs)} -> {_list(self.outputs)}>"


def _fetches(specs: Iterable[TensorSpec]) -> list[str]:
    return [name for spec in specs if spec.kind != "op" for name in spec.names]


def _list(specs: Mapping[str, TensorSpec]) -> str:
    return ", ".join(f"{key!r} ({spec})" for key, spec in specs.items()) or "none"
