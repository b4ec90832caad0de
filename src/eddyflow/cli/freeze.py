"""`eddyflow freeze`."""

from __future__ import annotations

import argparse
import sys
import warnings

from eddyflow.cli import options
from eddyflow.export import freeze
from eddyflow.graph import parse_endpoint
from eddyflow.tools.text import count, printable, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_outputs(parser)
    parser.add_argument("--save", metavar="OUT.pb", required=True, help="the graph to write; .pbtxt makes it text")


def main(arguments: argparse.Namespace) -> None:
    signature = options.choose_signature(options.load_model(arguments), arguments.signature, [], arguments.output)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        graph = freeze(signature.session, [name for spec in signature.outputs.values() for name in spec.names])
    graph.save(arguments.save)
    for warning in caught:
        print(f"Warning: {printable(str(warning.message))}", file=sys.stderr)
    rows = [
        (side, key, str(spec), ", ".join(spec.names))
        for side, specs in (("input", signature.inputs), ("output", signature.outputs))
        for key, spec in specs.items()
        if parse_endpoint(spec.name)[0] in graph.nodes
    ]
    rows += [("run first", name, "", "") for name in graph.initializers]
    print(f"Wrote {arguments.save}, with {count(len(graph.nodes), 'node')}", *table(rows), sep="\n")
