"""`eddyflow verify`."""

from __future__ import annotations

import argparse

from eddyflow.cli import options
from eddyflow.tools.samples import complete
from eddyflow.tools.verification import verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_call(parser)
    parser.add_argument("--tolerance", type=float, metavar="RELATIVE", help="the default is 1e-4 for float32")


def main(arguments: argparse.Namespace) -> int:
    signature, inputs = options.prepare_call(arguments)
    verdict = verify(signature, complete(signature, inputs), arguments.tolerance)
    print(verdict)
    return 0 if verdict.agrees else 1
