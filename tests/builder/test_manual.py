"""The examples of the page on building run as they stand."""

import re
import subprocess
import sys
from pathlib import Path


def test_the_snippets_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "building.md").read_text()
    program = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert {"graph.pb", "run", "export", "frozen.pb"} <= {path.name for path in tmp_path.iterdir()}
