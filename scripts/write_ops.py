"""Write src/eddyflow/builder/generated: a class for each op that runs, and the types of `Ops`.

python scripts/write_ops.py [--check]
"""

from __future__ import annotations

import argparse
import inspect
import keyword
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from eddyflow.dtypes import DType
from eddyflow.graph import Attribute, FunctionRef, OpSignature, find_signature
from eddyflow.lowering.plan import ROUTING
from eddyflow.ops import kernels

FOLDER = Path(__file__).parent.parent / "src/eddyflow/builder/generated"
METHODS = {"VariableV2": "ref_variable", "Case": "case_op"}  # a helper has the name that the rule gives
RESERVED = {"name", "scope", "operation", "create"}
RESERVED_OF_OPERANDS = {"dtype", "shape", "numpy", "home"}
ROUTING_DOCS = {
    "Enter": "Pass `data` into a frame: to its first iteration or, with `is_constant`, to every one.",
    "Exit": "Pass `data` out of its frame.",
    "Switch": "Send `data` to the output that `pred` picks; the other is dead.",
    "Merge": "The input that is live, and its position.",
    "NextIteration": "Pass `data` to the next iteration of its frame.",
}
TYPES = {"string": "str", "type": "DType", "shape": "Shape", "tensor": "ArrayLike", "func": "FunctionRef | str"}
IMPORTS = [
    {"collections.abc": ["Iterable", "Sequence"]},
    {"numpy.typing": ["ArrayLike"]},
    {
        "eddyflow": ["dtypes as _dtypes"],
        "eddyflow.builder.nodes": ["build"],
        "eddyflow.builder.operands": ["OperandLike"],
        "eddyflow.builder.operators": ["Op", "OperandOp", "operator", "output", "output_list"],
        "eddyflow.builder.ops": ["Shape as _Shape"],
        "eddyflow.builder.scope": ["Scope"],
        "eddyflow.dtypes": ["DType"],
        "eddyflow.graph": ["FunctionRef"],
    },
]
WIDTH = 120


def op_names() -> dict[str, tuple[str, str]]:
    """The group and the class name of each op type in op_names.txt."""
    names, group = {}, ""
    for word in re.sub(r"#.*", "", Path(__file__).with_name("op_names.txt").read_text()).split():
        if word.startswith("["):
            group = word[1:-1]
        else:
            op_type, _, name = word.partition("=")
            names[op_type] = group, name or re.sub(r"V\d+$", "", op_type)
    return names


def docstring(op_type: str) -> str | None:
    """What the op's definition says of it; None if it does not run."""
    if op_type in ROUTING:
        return ROUTING_DOCS[ROUTING[op_type]] + " A ref stays a ref." * op_type.startswith("Ref")
    kernel = kernels().get(op_type)
    return kernel and " ".join((inspect.getdoc(kernel.function) or f"The {op_type} op.").split("\n\n")[0].split())


def identifier(name: str, reserved: set[str] = RESERVED) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in reserved else name


def literal(value: Any) -> str:
    match value:
        case list() | tuple():
            return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
        case DType():
            return f"_dtypes.{value}"
        case float():
            return str(np.float32(value)) if np.isfinite(value) else f'float("{value}")'
        case np.ndarray():
            return literal(value.tolist())
        case FunctionRef():
            return literal(value.name)
        case str():
            return '"' + repr(value)[1:-1].replace('"', '\\"') + '"'
    return repr(value)


def parameter(attribute: Attribute) -> str:
    kind = attribute.kind.removeprefix("list(").removesuffix(")")
    annotation = TYPES.get(kind, kind).replace("Shape", "_Shape")
    annotation = annotation if kind == attribute.kind else f"Sequence[{annotation}]"
    default = f" = {literal(attribute.default)}" if attribute.has_default else ""
    return f"{identifier(attribute.name)}: {annotation}{default}"


def op_class(signature: OpSignature, group: str, name: str, doc: str) -> str:
    implied = {attr for each in signature.inputs for attr in (each.type_attr, each.number_attr, each.type_list_attr)}
    attributes = [each for each in signature.attrs.values() if each.name not in implied]
    parameters = [
        "scope: Scope",
        *(f"{identifier(x.name)}: {'Iterable[OperandLike]' if x.is_list else 'OperandLike'}" for x in signature.inputs),
        *(parameter(each) for each in attributes if not each.has_default),
        "*",
        *(parameter(each) for each in attributes if each.has_default),
        "name: str | None = None",
    ]
    is_operand = len(signature.outputs) == 1 and not signature.outputs[0].is_list
    reserved = RESERVED | RESERVED_OF_OPERANDS if is_operand else RESERVED
    # The class's own names would hide the two functions from the lines after them.
    outputs = sorted(signature.outputs, key=lambda each: each.name in ("output", "output_list"))
    options = [f'{key}="{value}"' for key, value in (("group", group), ("name", METHODS.get(signature.name))) if value]
    inputs = ", ".join(identifier(each.name) for each in signature.inputs)
    attrs = ", ".join(f'"{each.name}": {identifier(each.name)}' for each in attributes)
    lines = [
        f"@operator({', '.join(options)})" if options else "@operator",
        f"class {name}({'OperandOp' if is_operand else 'Op'}):",
        f'    OP_NAME = "{signature.name}"',
        *(f'    {identifier(x.name, reserved)} = output{"_list" * x.is_list}("{x.name}")' for x in outputs),
        "",
        "    @staticmethod",
        call("def create", parameters, f" -> {name}:", "    "),
        textwrap.fill(f'"""{literal(doc)[1:-1]}"""', WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 8),
        call(f"return {name}(build", ["scope", f"{name}.OP_NAME", f"[{inputs}]", f"{{{attrs}}}", "name"], ")", " " * 8),
    ]
    return "\n".join(lines) + "\n"


def call(head: str, items: list[str], tail: str, indent: str) -> str:
    """`head(items)tail`, with the items filled into lines of their own if one line is too short."""
    if len(line := f"{indent}{head}({', '.join(items)}){tail}") <= WIDTH:
        return line
    lines = [""]
    for item in ", ".join(items).split(", "):
        if len(f"{indent}   {lines[-1]} {item},") > WIDTH:
            lines.append("")
        lines[-1] += f" {item},"
    return "\n".join([f"{indent}{head}(", *(f"{indent}   {line}" for line in lines), f"{indent}){tail}"])


def header(group: str, children: list[str], code: str) -> str:
    """A module's docstring, and the imports that its code uses."""
    words = set(re.findall(r"\w+", re.sub(r'(?s)""".*?"""|"\w*"', "", code)))
    title = f"The ops of `ops{'.' * bool(group)}{group}`. Written by scripts/write_ops.py; do not edit."
    blocks = [f'"""{title}"""\n', "from __future__ import annotations\n"]
    for section in IMPORTS:
        used = {module: [name for name in names if name.split()[-1] in words] for module, names in section.items()}
        blocks.append("".join(f"from {module} import {', '.join(names)}\n" for module, names in used.items() if names))
    blocks.append("".join(f"from . import {child} as {child}\n" for child in children))
    return "\n".join(filter(None, blocks))


def sources() -> dict[Path, str]:
    """The text of each group's module."""
    classes: dict[str, dict[str, str]] = defaultdict(dict)
    for op_type, (group, name) in op_names().items():
        if (doc := docstring(op_type)) and (signature := find_signature(op_type)):
            classes[group][name] = op_class(signature, group, name, doc)
    groups = {group.rpartition(".")[0] for group in classes} | set(classes)
    files = {}
    for group in groups:
        children = sorted(each.rpartition(".")[2] for each in groups if each and each.rpartition(".")[0] == group)
        code = "\n\n".join(source for _, source in sorted(classes[group].items()))
        path = FOLDER.joinpath(*group.split("."))
        files[path / "__init__.py" if children else path.with_suffix(".py")] = (
            f"{header(group, children, code)}\n\n{code}"
        )
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    files, typed = sources(), FOLDER / "typed.py"
    stale = [path for path in files if not path.exists() or path.read_text() != files[path]]
    stale += [path for path in FOLDER.rglob("*.py") if path not in files and path != typed]
    if check and stale:
        print(f"out of date: {', '.join(map(str, stale))}; run python scripts/write_ops.py", file=sys.stderr)
        return 1
    for path in stale:
        if path in files:
            path.parent.mkdir(exist_ok=True)
            path.write_text(files[path])
        else:
            path.unlink()
    command = [sys.executable, "-m", "eddyflow.builder.processor", "--out", str(typed), *["--check"] * check]
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
