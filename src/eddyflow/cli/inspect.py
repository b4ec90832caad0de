"""`eddyflow inspect`."""

from __future__ import annotations

import argparse
import json

from eddyflow.cli import options
from eddyflow.tools.inspection import inspect
from eddyflow.tools.report import format_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    parser.add_argument("--all", action="store_true", help="do not shorten long tables")


def main(arguments: argparse.Namespace) -> None:
    report = inspect(arguments.model, init=arguments.init, **options.load_options(arguments))
    print(json.dumps(report, indent=2) if arguments.json else format_report(report, None if arguments.all else 12))
