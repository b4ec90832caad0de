"""Workloads on disk. Each is exported once, by a process of its own, so that this one stays free of TensorFlow."""

from __future__ import annotations

import argparse
import hashlib
import subprocess
import sys
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the models' widths")
    parser.add_argument("--seed", type=int, default=0, help="of the weights and the inputs")
    default = platformdirs.user_cache_path("eddyflow-benchmarks")
    parser.add_argument("--models", type=Path, default=default, help="where exports are kept (default: %(default)s)")


def folder_of(name: str, options: argparse.Namespace) -> Path:
    sources = b"".join((HERE / each).read_bytes() for each in ("workloads.py", "export_workload.py"))
    folder = options.models / f"{hashlib.sha256(sources).hexdigest()[:8]}-{options.scale}-{options.seed}" / name
    if not (folder / "answers.npy").exists():  # the last file to be written
        print(f"exporting {name} to {folder}", file=sys.stderr)
        command = [sys.executable, HERE / "export_workload.py", name, folder, str(options.scale), str(options.seed)]
        if (result := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            raise SystemExit(result.stderr)
    return folder
