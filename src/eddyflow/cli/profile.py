"""`eddyflow profile`."""

from __future__ import annotations

import argparse

from eddyflow.cli import options
from eddyflow.tools.profiling import profile
from eddyflow.tools.samples import complete


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_call(parser)
    parser.add_argument("--save", metavar="TRACE.json", help="write a trace that Perfetto opens")
    parser.add_argument("--top", type=int, default=15, metavar="N", help="the rows of each table")


def main(arguments: argparse.Namespace) -> None:
    signature, inputs = options.prepare_call(arguments)
    result = profile(signature, complete(signature, inputs))
    if arguments.save:
        result.save(arguments.save)
    print(result.format(arguments.top))
