"""`eddyflow predict`."""

from __future__ import annotations

import argparse
import sys

from eddyflow import errors
from eddyflow.cli import options
from eddyflow.tools import values
from eddyflow.tools.text import count, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("data", metavar="DATA", help="a .parquet, .csv, .tsv, .jsonl, .npz or .tfrecord file")
    parser.add_argument("--save", required=True, metavar="OUT", help="a .parquet, .csv, .tsv or .jsonl file")
    options.add_outputs(parser)
    parser.add_argument(
        "--column", action="append", default=[], metavar="INPUT=NAME[,NAME...]", help="read an input from these columns"
    )
    parser.add_argument(
        "--input", action="append", default=[], metavar="INPUT=VALUE", help="give an input one value for all rows"
    )
    parser.add_argument("--batch-size", type=int, metavar="ROWS", help="the rows of one run; about 1 MB by default")
    group = parser.add_argument_group("reading")
    group.add_argument("--format", help="parquet, csv, jsonl, npz or tfrecord, where the file's name does not say")
    group.add_argument("--encoding", default="utf-8", help="of a CSV file; the default is utf-8")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="of numbers written as text: . or ,")
    group = parser.add_argument_group("writing")
    group.add_argument("--keep-inputs", action="store_true", help="also write the columns that the model reads")
    group.add_argument("--keep-formulas", action="store_true", help="in CSV, put no ' before text such as =1+1")
    group.add_argument("--bytes", action="store_true", help="write string outputs as bytes, not as text")
    group = parser.add_argument_group("scaling out")
    group.add_argument("--ray", nargs="?", const="local", metavar="ADDRESS", help="run on this Ray cluster, or locally")
    group.add_argument("--workers", type=int, metavar="N", help="the number of Ray actors; one a core by default")


def _pairs(flag: str, given: list[str]) -> dict[str, str]:
    pairs = {name: text for name, equals, text in (each.partition("=") for each in given) if equals}
    if len(pairs) < len(given):
        raise errors.InvalidArgumentError(f"{flag} takes a name, = and a value, once for each input, but got {given}")
    return pairs


def main(arguments: argparse.Namespace) -> None:
    from eddyflow.scoring import predict  # here, so that --help works without the extra

    constants, columns = _pairs("--input", arguments.input), _pairs("--column", arguments.column)
    model = options.load_model(arguments)
    signature = options.choose_signature(model, arguments.signature, list(constants), arguments.output)
    same = ("format", "encoding", "decimal", "keep_inputs", "keep_formulas", "batch_size", "ray", "workers")
    summary = predict(
        model,
        arguments.data,
        arguments.save,
        signature=signature,
        columns={name: text.split(",") for name, text in columns.items()},
        constants={name: values.parse(signature, name, text) for name, text in constants.items()},
        as_bytes=arguments.bytes,
        **{name: getattr(arguments, name) for name in same},
    )
    for note in summary.notes:
        print(printable(f"note: {note}"), file=sys.stderr)
    print(printable(f"wrote {count(summary.rows, 'row')} to '{arguments.save}'"))
