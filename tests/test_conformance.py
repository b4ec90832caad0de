"""A fixed sample of the conformance suites, where they lie beside the checkout. Deselect with -m "not conformance"."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import MODES

TESTS = Path(__file__).resolve().parent
SUITES = TESTS.parents[1] / "shared" / "conformance"

pytestmark = [pytest.mark.conformance, pytest.mark.skipif(not SUITES.is_dir(), reason=f"{SUITES} is absent")]

# The percentage that must pass, and every how-manieth case runs when interpreting and when compiling. Whatever the
# percentage, a case may only fail by UnimplementedError.
SAMPLES = {
    "real": (100, 1, 6),
    "control_flow": (100, 1, 10),
    "lists": (100, 1, 10),
    "variables": (100, 1, 10),
    "rnn": (100, 1, 12),
    "training": (100, 1, 12),
    "edges": (100, 1, 1),
    "reports": (100, 1, 2),
    "programs": (100, 2, 15),
    "array": (97, 1, 20),
    "math": (97, 1, 25),
    "nn": (97, 1, 20),
    "strings_tables": (97, 1, 10),
    "image": (97, 1, 6),
    "linalg_signal": (97, 1, 7),
    "sparse_random": (97, 1, 6),
    "layers": (97, 1, 30),
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("suite", SAMPLES)
def test_suite(suite, mode):
    rate, interpreted, compiled = SAMPLES[suite]
    command = [sys.executable, SUITES / "check.py", SUITES / "suites" / f"{suite}.zip", f"--mode={mode}"]
    command += [f"--every={compiled if mode == 'native' else interpreted}", f"--at-least={rate}"]
    result = subprocess.run([*command, f"--disputed={TESTS / 'disputed.txt'}"], capture_output=True, text=True)
    assert result.returncode == 0 and "the compiler failed" not in result.stderr, result.stdout + result.stderr
