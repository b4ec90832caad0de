"""Writes a module whose `Ops` tells editors and type checkers about the operators of some modules.

python -m eddyflow.builder.processor MODULE... --out FILE.py [--check]
"""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from eddyflow import errors
from eddyflow.builder.operators import GroupEntry, group_class_name, root
from eddyflow.formats.files import write_atomically

_BUILT_IN = "eddyflow.builder.generated.typed"


def typed_source(modules: Sequence[str] = ()) -> str:
    """The module for the operators that `modules` and their submodules define. With none, for Eddyflow's own."""
    for module in ("eddyflow.building", *modules):
        importlib.import_module(module)
    imports: set[str] = set()

    def among(packages: Sequence[str]) -> Callable[[Any], bool]:
        return lambda cls: any(f"{cls.__module__}.".startswith(f"{package}.") for package in packages)

    is_wanted = among(modules or ["eddyflow"])
    is_inherited = among(["eddyflow"] if modules else [])

    def method(name: str, cls: Any) -> str:
        if "<locals>" in cls.__qualname__:
            raise errors.InvalidArgumentError(f"{cls.__qualname__} is defined in a function, so it cannot be imported")
        imports.add(cls.__module__)
        return f"{name} = _Method({_alias(cls.__module__)}.{cls.__qualname__}.create)"

    def classes(entry: GroupEntry, path: str, call: Any = None) -> list[str]:
        members = [method("__call__", call)] if call else []
        inner: list[str] = []
        for name, child in sorted(entry.groups.items()):
            if _holds(child, is_wanted):
                inner += classes(child, f"{path}.{name}".lstrip("."), entry.operators.get(name))
                members.append(f"{name}: {group_class_name(f'{path}.{name}')}")
        operators = sorted(entry.operators.items())
        members += [method(name, cls) for name, cls in operators if is_wanted(cls) and name not in entry.groups]
        name = group_class_name(path)
        base = f"{_alias(_BUILT_IN)}.{name}" if _holds(entry, is_inherited) else "_Group" if path else "_Ops"
        return [*inner, "", f"class {name}({base}):", *(f"    {member}" for member in members or ["pass"])]

    body = classes(root(), "")
    named = sorted({*imports, *[_BUILT_IN] * bool(modules)})
    lines = [
        '"""The types of `Ops`. Written by eddyflow.builder.processor; do not edit."""',
        "",
        "from typing import TYPE_CHECKING",
        "",
        *(f"import {module}  # noqa: F401" for module in modules),
        "from eddyflow.builder.ops import Ops as _Ops",
        "",
        "if TYPE_CHECKING:",
        *(f"    import {module} as {_alias(module)}" for module in named),
        "    from eddyflow.builder.operators import Group as _Group",
        "    from eddyflow.builder.operators import Method as _Method",
        *(f"    {line}".rstrip() for line in body),
        "",
        "else:",
        "    Ops = _Ops",
    ]
    return "\n".join(lines) + "\n"


def _alias(module: str) -> str:
    """A name for a module that no method can hide."""
    return "_" + module.replace("eddyflow.builder.generated", "op").replace(".", "_")


def _holds(entry: GroupEntry, test: Callable[[Any], bool]) -> bool:
    return any(map(test, entry.operators.values())) or any(_holds(child, test) for child in entry.groups.values())


def main(arguments: Sequence[str] | None = None) -> int:
    """Write the module, or with --check only compare it."""
    parser = argparse.ArgumentParser(prog="python -m eddyflow.builder.processor", description=__doc__)
    parser.add_argument("modules", nargs="*", metavar="MODULE", help="a module or package that uses @ef.operator")
    parser.add_argument("--out", type=Path, required=True, help="the Python file to write")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the file is out of date")
    options = parser.parse_args(arguments)
    try:
        source = typed_source(options.modules)
        if not options.check:
            write_atomically(options.out, source.encode())
        elif not options.out.exists() or options.out.read_text() != source:
            raise errors.FailedPreconditionError(f"'{options.out}' is out of date; run this again without --check")
    except (errors.Error, ModuleNotFoundError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
