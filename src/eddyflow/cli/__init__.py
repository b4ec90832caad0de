"""The `eddyflow` command. Each subcommand is a module here, with `add_arguments(parser)` and `main(arguments)`."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from eddyflow import errors
from eddyflow.tools.text import printable

COMMANDS = {
    "run": "run a model on inputs, and print or save its outputs",
    "inspect": "show what a model or a checkpoint holds, and how to run it",
    "draw": "write a page that shows a model's graph",
    "profile": "show where a run's time goes",
    "verify": "compare a run with TensorFlow's",
    "freeze": "write a graph whose variables are constants",
    "predict": "score a file of data",
    "serve": "serve a model as TensorFlow Serving does",
}
"""Only the module of the command that is given is imported."""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"eddyflow {version('eddyflow')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 1 for an error, 2 for wrong usage."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="eddyflow", description="Run TensorFlow models without TensorFlow.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
            if name in argv[:1]:
                module = importlib.import_module(f"eddyflow.cli.{name}")
                module.add_arguments(command)
                command.set_defaults(command_main=module.main)
        arguments = parser.parse_args(argv or ["--help"])
        status = arguments.command_main(arguments) or 0
        sys.stdout.flush()
        return status
    except errors.Error as error:
        lines = f"{type(error).__name__}: {error}".split("\n")
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 141
