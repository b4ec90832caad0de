"""`eddyflow draw`."""

from __future__ import annotations

import argparse

from eddyflow.graph import Graph
from eddyflow.tools.drawing import draw


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a SavedModel, .pb, .pbtxt, .meta or checkpoint folder")
    parser.add_argument("--save", metavar="OUT.html", required=True, help="the page to write; it works offline")
    parser.add_argument("--tags", help="which graph of a SavedModel, such as serve,gpu")


def main(arguments: argparse.Namespace) -> None:
    draw(Graph.load(arguments.model, arguments.tags), arguments.save)
    print(f"Wrote {arguments.save}")
