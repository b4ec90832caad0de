"""docs/ops.md says what the definitions do."""

import subprocess
import sys
from pathlib import Path
from runpy import run_path

import pytest

from eddyflow.ops import find_kernel

ROOT = Path(__file__).parents[1]
SCRIPT = ROOT / "scripts" / "ops_page.py"


def test_the_page_is_current():
    # In a process of its own, since other tests register ops.
    program = "import runpy, sys; print(runpy.run_path(sys.argv[1])['page'](), end='')"
    page = subprocess.run([sys.executable, "-c", program, SCRIPT], capture_output=True, text=True, check=True).stdout
    assert (ROOT / "docs" / "ops.md").read_text(encoding="utf-8") == page, "run python scripts/ops_page.py"


@pytest.mark.parametrize(
    ("op", "always", "sometimes"),
    [
        ("Conv2D", "native", "native"),
        ("TopKV2", "native", "host"),
        ("StaticRegexReplace", "host", "host"),
        ("HashTableV2", "native", "interpreted"),
        ("RestoreV2", "interpreted", "interpreted"),
    ],
)
def test_kinds_are_found(op, always, sometimes):
    script = run_path(str(SCRIPT))
    found = script["leaves_native_code"](find_kernel(op).function)
    assert [script["KINDS"][index] for index in found] == [always, sometimes]
