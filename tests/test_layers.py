"""Layers import one way, and only `verify` imports TensorFlow."""

import ast
from pathlib import Path

import eddyflow

PACKAGE = Path(eddyflow.__file__).parent
LAYERS = [
    "errors dtypes limits target extras",
    "formats",
    "graph",
    "ir",
    "state",
    "ops",
    "lowering",
    "passes",
    "codegen",
    "jit",
    "engine",
    "builder",
    "gradients",
    "session checkpointing variable_map model export concrete custom building examples",
    "training tools scoring serving",
    "cli",
    "__init__ __main__",
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names.split()}


def statements(node):
    """Without what only a type checker reads, and without the hook through which a notebook draws an object."""
    for child in ast.iter_child_nodes(node):
        for_types = isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"
        if not for_types and getattr(child, "name", "") != "_repr_html_":
            yield child
            yield from statements(child)


def imports(path):
    for node in statements(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_no_layer_imports_a_higher_one():
    upward = {
        f"{path.relative_to(PACKAGE)} imports {name[1]}"
        for path in PACKAGE.rglob("*.py")
        for name in imports(path)
        if name[0] == "eddyflow"
        and name[1:]
        and HEIGHTS.get(name[1], len(LAYERS)) > HEIGHTS[Path(path.relative_to(PACKAGE).parts[0]).stem]
    }
    assert not upward


def test_only_verify_imports_tensorflow():
    users = {path.name for path in PACKAGE.rglob("*.py") if any(name[0] == "tensorflow" for name in imports(path))}
    assert users == {"oracle.py"}
