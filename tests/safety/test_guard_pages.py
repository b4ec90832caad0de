"""Native code touches only its own memory: a sample of programs, run against protected pages."""

import mmap
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(sys.platform != "linux" or mmap.PAGESIZE != 4096, reason="see guard_pages.py")

SAMPLE = """
import numpy as np
from compiling import agree, normal

def layers(ops, x, w):
    hidden = ops.nn.softmax(ops.math.tanh(x @ w) + ops.variable(normal(19)))
    return hidden, ops.apply("Sum", hidden, 0), ops.apply("Transpose", hidden, [1, 0]), ops.apply("ArgMax", x, 1)

def image(ops, x):
    y = ops.apply("Conv2D", x, normal(3, 3, 3, 5), strides=[1, 2, 1, 1], padding="SAME")
    y = ops.apply("DepthwiseConv2dNative", y, normal(3, 3, 5, 1), strides=[1] * 4, padding="SAME")
    return ops.apply("MaxPool", y, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")

def steps(ops, x):
    rows = ops.scan(lambda ops, state, row: state * 0.5 + row, x, x[0])
    return ops.apply("Pad", ops.concat([rows[::-1], ops.gather(x, [0, 0], 0)], 0), [[1, 2], [3, 0]])

agree(layers, *([normal(rows, 13), normal(13, 19)] for rows in (1, 7, 33)))
agree(image, *([normal(1, size, size + 2, 3)] for size in (5, 9, 1)))
agree(steps, *([normal(rows, width)] for rows, width in ((3, 5), (40, 17), (1, 1))))
"""

OVERRUN = """
import numpy as np
np.lib.stride_tricks.as_strided(np.zeros(5, np.uint8), [2], [{stride}]).sum()
"""


def exit_code(script, side):
    command = [sys.executable, "-c", f"import guard_pages\nguard_pages.install()\n{script}"]
    return subprocess.run(command, cwd=TESTS, env=os.environ | {"GUARD_PAGES": side}, timeout=300).returncode


@pytest.mark.parametrize(("side", "stride"), [("after", 5), ("before", -1)])
def test_programs_stay_within_their_memory(side, stride):
    assert exit_code(SAMPLE, side) == 0
    assert exit_code(OVERRUN.format(stride=stride), side) == -signal.SIGSEGV  # one byte too far is noticed
