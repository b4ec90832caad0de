"""`eddyflow run`."""

from __future__ import annotations

import argparse

from eddyflow.cli import options
from eddyflow.tools import values
from eddyflow.tools.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_call(parser)
    parser.add_argument("--save", metavar="OUT.npz", help="write the outputs here, under their keys")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="stop a run that takes longer")
    parser.add_argument("--explain", action="store_true", help="show what the run compiles to, and do not run it")


def main(arguments: argparse.Namespace) -> None:
    signature, inputs = options.prepare_call(arguments)
    if arguments.explain:
        print(*map(printable, str(signature.explain(**inputs)).split("\n")), sep="\n")
        return
    outputs = values.flatten(signature.run(inputs, timeout=arguments.timeout))
    if arguments.save:
        values.save(arguments.save, outputs)
    for key, array in outputs.items():
        print(values.describe(key, array, with_values=not arguments.save))
