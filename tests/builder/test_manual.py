"""The examples of the pages on building and on training run as they stand."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

WRITTEN = {"building.md": {"graph.pb", "run", "export", "frozen.pb"}, "training.md": {"base", "tuned"}}


@pytest.mark.parametrize("page", WRITTEN)
def test_the_snippets_run(page, tmp_path):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert WRITTEN[page] <= {path.name for path in tmp_path.iterdir()}
