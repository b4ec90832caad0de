"""Run the benchmarks, one after another. Keep the machine otherwise idle, and trust ratios more than times.

They need the peers:  pip install tensorflow-cpu tf-keras tf2onnx onnxruntime && pip install --no-deps openvino
(--no-deps leaves out OpenVINO's telemetry). Each part is also a program with options of its own: see its --help.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

PARTS = {
    "race": "race.py",
    "race-scaled": "race.py --scale 1.3 --seed 4",
    "applications": "race.py applications",
    "batch16": "race.py batch16",
    "cold-start": "cold_start.py",
    "lengths": "lengths.py",
    "scaling": "scaling.py",
    "training": "training_step.py",
    "building": "building.py",
    "sweep": "sweep.py",
}


def main() -> int:
    listing = "\n".join(f"  {part:14}{command}" for part, command in PARTS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"parts:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=list(PARTS), help="default: all")
    parts = parser.parse_args().parts
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    failed = []
    for part in parts:
        print(f"\n== {part}: python benchmarks/{PARTS[part]}", flush=True)
        script, *arguments = PARTS[part].split()
        if subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=False).returncode:
            failed.append(part)
    if failed:
        print(f"\nfailed: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
