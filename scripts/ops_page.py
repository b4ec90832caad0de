"""Write docs/ops.md: every op and where it runs, found by following the calls in its definition."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from eddyflow import ir
from eddyflow.lowering.plan import ROUTING
from eddyflow.ops import kernels

TARGET = Path(__file__).parents[1] / "docs/ops.md"
INTRODUCTION = """\
# Ops

<!-- Written by scripts/ops_page.py. Do not edit. -->

Eddyflow runs these {total} of TensorFlow's op types. A run that needs any other raises `UnimplementedError` and names
it; ops that the fetches do not need never stop a file from loading. In native mode, each op runs in one of three ways.

| Kind | Op types | What happens |
|---|---|---|
| native | {native} | It is compiled with the rest of the graph. |
| host | {host} | Compiled code calls Python for its work, or a part of it: a NumPy, SciPy or other library call. |
| interpreted | {interpreted} | A run that needs it is not compiled, and the NumPy interpreter does all of it. |

A star marks an op that calls the host (\\*) or needs the interpreter (\\*\\*) only for some attributes, dtypes or
inputs. Beyond what is marked, a run may be interpreted where a rank or an axis depends on the data. `Session.explain`
tells, for one run, which nodes are not native and why.

Decoding PNG, GIF, BMP and WebP, and encoding JPEG, need the `images` extra. Decoding JPEG does not.
"""
KINDS = ("native", "host", "interpreted")
EXITS: dict[Any, int] = {ir.host: 1, ir.require_eager: 2}
_BRANCHING = (ast.If, ast.IfExp, ast.Match, ast.For, ast.While, ast.Lambda, ast.FunctionDef)


@cache
def definitions(filename: str) -> dict[int, list[ast.AST]]:
    """The body of each function of a file, by its first line."""
    bodies: dict[int, list[ast.AST]] = defaultdict(list)
    for node in ast.walk(ast.parse(Path(filename).read_text(encoding="utf-8"))):
        if isinstance(node, ast.FunctionDef):
            bodies[min(each.lineno for each in (node, *node.decorator_list))] += node.body
        elif isinstance(node, ast.Lambda):
            bodies[node.lineno].append(node.body)
    return bodies


def references(node: ast.AST, names: dict[str, Any], always: bool) -> Iterator[tuple[Any, bool]]:
    """What some code refers to, and whether it does so on every path."""
    if isinstance(node, ast.Name | ast.Attribute):
        first, *rest = ast.unparse(node).split(".")
        found = names.get(first)
        for name in rest:
            found = getattr(found, name, None)
        yield found, always
    for child in ast.iter_child_nodes(node):
        yield from references(child, names, always and not isinstance(node, _BRANCHING))


def leaves_native_code(function: Any, callers: tuple[Any, ...] = ()) -> tuple[int, int]:
    """The index in KINDS that a function reaches on every path, and the highest that it reaches on any."""
    function = function.func if isinstance(function, partial) else function
    if not inspect.isfunction(function) or function in callers:
        return 0, 0
    if function in EXITS:
        return EXITS[function], EXITS[function]
    if not function.__module__.startswith(("eddyflow.ops", ir.host.__module__)):
        return 0, 0
    code, names = function.__code__, function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    certain, possible, always = 0, 0, True
    for statement in definitions(code.co_filename)[code.co_firstlineno]:
        for target, reached in references(statement, names, always):
            least, most = leaves_native_code(target, (*callers, function))
            certain, possible = max(certain, least * reached), max(possible, most)
        if isinstance(statement, ast.If | ast.Match):
            always = always and not any(isinstance(node, ast.Return) for node in ast.walk(statement))
    return certain, possible


def family(function: Callable[..., Any]) -> str:
    return function.__module__.split(".")[2].replace("_", " ").capitalize()


def page() -> str:
    """The text of docs/ops.md."""
    families: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    families["Frames"]["native"] = [f"`{name}`" for name in sorted(ROUTING)]
    for name, kernel in sorted(kernels().items()):
        if kernel.function.__module__.startswith("eddyflow.ops."):
            certain, possible = leaves_native_code(kernel.function)
            stars = "\\*" * possible if possible > certain else ""
            families[family(kernel.function)][KINDS[certain]].append(f"`{name}`{stars}")
    counts = {kind: sum(len(ops.get(kind, ())) for ops in families.values()) for kind in KINDS}
    parts = [INTRODUCTION.format(total=sum(counts.values()), **counts)]
    for title, ops in sorted(families.items()):
        parts.append(f"## {title}\n")
        lists = (f"**{kind.capitalize()}:** {', '.join(ops[kind])}" for kind in KINDS if kind in ops)
        parts += [textwrap.fill(text, 120) + "\n" for text in lists]
    return "\n".join(parts)


if __name__ == "__main__":
    TARGET.write_text(page(), encoding="utf-8")
