"""The README's first commands work, on an example that is as its script writes it."""

import re
import runpy
import shlex
from pathlib import Path

from eddyflow.cli import main

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_command(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(re.search(r"&& eddyflow (.*)", README)[1])) == 0
    assert capsys.readouterr().out in README


def test_the_snippet(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], scope := {})
    assert len(scope["path"]) == 111


def test_the_example_model_is_fresh(tmp_path):
    runpy.run_path(ROOT / "examples" / "collatz.py")["build"]().save(tmp_path / "fresh.pbtxt")
    assert (tmp_path / "fresh.pbtxt").read_text() == (ROOT / "examples" / "collatz.pbtxt").read_text()
