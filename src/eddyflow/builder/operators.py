"""`@operator`, which makes a class's `create` a method of `Ops`, and the bases of op classes."""

from __future__ import annotations

import functools
import inspect
import keyword
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar, overload

from eddyflow import errors
from eddyflow.builder.operands import Operand, Operation, Output
from eddyflow.builder.scope import Scope

C = TypeVar("C", bound=type)
P = ParamSpec("P")
R = TypeVar("R")
_CALLABLE_GROUPS = ("shape",)  # each is an op too


class Op:
    """A built op, with its outputs by name. Iterating or indexing gives the outputs in order."""

    OP_NAME: ClassVar[str]

    def __init__(self, operation: Operation) -> None:
        self.operation = operation

    @property
    def name(self) -> str:
        """The node's name."""
        return self.operation.name

    def __iter__(self) -> Iterator[Output]:
        return iter(self.operation.outputs)

    def __getitem__(self, key: Any) -> Output:
        return self.operation.outputs[key]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class OperandOp(Operand, Op):
    """An op with one output, which it stands for."""

    @property
    def name(self) -> str:
        """The node's name."""
        return self.operation.name

    def as_output(self) -> Output:
        return self.operation.outputs[0]


def output(name: str) -> Output:
    """Declares a named output of an op class."""
    return property(lambda op: op.operation.output(name))  # type: ignore[return-value]


def output_list(name: str) -> list[Output]:
    """Declares a named list of outputs of an op class."""
    return property(lambda op: op.operation.output_list(name))  # type: ignore[return-value]


class Group:
    """Operators that share a scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope


class Method(Generic[P, R]):
    """How the processor's output tells a type checker that a method is `create` without its scope."""

    def __init__(self, create: Callable[Concatenate[Scope, P], R]) -> None:
        self.create = create

    def __get__(self, group: Group, owner: type | None = None) -> Callable[P, R]:
        return functools.partial(self.create, group.scope)


@dataclass
class GroupEntry:
    """A group, with what was registered in it."""

    cls: type[Group]
    operators: dict[str, Any] = field(default_factory=dict)
    groups: dict[str, GroupEntry] = field(default_factory=dict)

    def _require_free(self, name: str, path: str, sharable: dict[str, Any]) -> None:
        if name == "scope" or (hasattr(self.cls, name) and not (path in _CALLABLE_GROUPS and name in sharable)):
            raise errors.AlreadyExistsError(f"ops.{path} is already taken")

    def subgroup(self, name: str, path: str) -> GroupEntry:
        """The group of that name in this one, made on first use."""
        if name not in self.groups:
            self._require_free(name, path, self.operators)
            cls = type(group_class_name(path), (Group,), {"__doc__": f"The operators of `ops.{path}`."})
            self.groups[name] = GroupEntry(cls)
            if name in self.operators:
                cls.__call__ = getattr(self.cls, name)  # type: ignore[method-assign]
            setattr(self.cls, name, property(lambda group: cls(group.scope)))
        return self.groups[name]

    def add(self, name: str, path: str, cls: Any) -> None:
        """Make `cls.create` a method."""
        self._require_free(name, path, {} if name in self.operators else self.groups)

        @functools.wraps(cls.create)
        def method(group: Group, /, *args: Any, **kwargs: Any) -> Any:
            return cls.create(group.scope, *args, **kwargs)

        method.__name__, method.__doc__ = name, cls.create.__doc__ or cls.__doc__
        self.operators[name] = cls
        setattr(*((self.groups[name].cls, "__call__") if name in self.groups else (self.cls, name)), method)


@functools.cache
def root() -> GroupEntry:
    """Every registered operator, as a tree of groups."""
    from eddyflow.builder.ops import Ops  # which is a Group, and so imports this module

    return GroupEntry(Ops)


def group_class_name(path: str) -> str:
    """The name of a group's class: `NnExtraOps` for "nn.extra"."""
    return "".join(word.capitalize() for word in re.split(r"[._]", path)) + "Ops"


def snake_case(name: str) -> str:
    """`conv2d_backprop_input` for `Conv2dBackpropInput`, and `block_lstm` for `BlockLSTM`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


@overload
def operator(cls: C, /) -> C: ...
@overload
def operator(*, group: str = "", name: str | None = None) -> Callable[[C], C]: ...
def operator(cls: Any = None, /, *, group: str = "", name: str | None = None) -> Any:
    """Make a class's static `create(scope, ...)` the method `ops.GROUP.NAME(...)`.

    Dotted groups nest, and the default is the root. The default name is the class's, in snake_case.
    """

    def register(cls: C) -> C:
        _check_create(cls)
        method = name or snake_case(cls.__name__)
        parts = [*(group.split(".") if group else []), method + "_op" * keyword.iskeyword(method)]
        for part in parts:
            if not part.isidentifier() or keyword.iskeyword(part) or part.startswith("_"):
                raise errors.InvalidArgumentError(f"{part!r} cannot name a group or a method: use a public identifier")
        entry = root()
        for depth, part in enumerate(parts[:-1]):
            entry = entry.subgroup(part, ".".join(parts[: depth + 1]))
        entry.add(parts[-1], ".".join(parts), cls)
        return cls

    return register if cls is None else register(cls)


def _check_create(cls: Any) -> None:
    create = inspect.getattr_static(cls, "create", None) if isinstance(cls, type) else None
    if isinstance(create, staticmethod):
        function = inspect.unwrap(create.__func__)
        first = function.__code__.co_varnames[0] if function.__code__.co_argcount else ""
        annotation = function.__annotations__.get(first)
        if annotation is Scope or str(annotation).strip("'\"").rpartition(".")[2] == "Scope":
            return
        if first == "scope" and annotation is None:
            return
    raise errors.InvalidArgumentError(
        f"{getattr(cls, '__name__', cls)} cannot be an operator: "
        "expected a class with a static method `create` whose first parameter is the scope"
    )
