"""The examples of the pages on running, files and safety run as they stand."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["running.md", "formats.md", "safety.md"])
def test_the_snippets_run(page, tmp_path, monkeypatch):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert (tmp_path / "run").is_dir()
