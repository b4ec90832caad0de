"""`eddyflow serve`."""

from __future__ import annotations

import argparse
import logging
import signal
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from eddyflow import errors
from eddyflow.session import MODES


def _switch(text: str) -> bool:
    """A flag's value as TensorFlow Serving takes it: `--enable_batching=true`."""
    if text.lower() not in ("true", "false", "1", "0"):
        raise argparse.ArgumentTypeError(f"expected true or false, but got {text!r}")
    return text.lower() in ("true", "1")


def milliseconds(text: str) -> float:
    return float(text) / 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", nargs="?", metavar="MODEL_BASE", help="a folder of numbered versions, or one model")
    parser.add_argument("--model_base_path", metavar="MODEL_BASE", help="the same")
    parser.add_argument("--name", "--model_name", default="default", help="the model's name in requests (default)")
    parser.add_argument("--keep", type=int, default=1, metavar="N", help="serve the N highest versions (1)")
    parser.add_argument("--config", "--model_config_file", metavar="FILE", help="several models, in place of these")

    # What is left out here gets the default of `Settings`.
    add = parser.add_argument_group("serving", argument_default=argparse.SUPPRESS).add_argument
    add("--host", help="the address to listen on (127.0.0.1)")
    add("--rest-port", "--rest_api_port", type=int, metavar="P", help="0 picks a free port (8501)")
    add("--grpc-port", "--port", type=int, metavar="P", help="0 picks a free port (8500)")
    add("--max-request-bytes", type=int, metavar="N", help="refuse larger requests (64 MiB)")
    add("--max-queue", type=int, metavar="N", help="refuse requests while N wait or run (1024)")
    add("--timeout", type=float, metavar="SECONDS", help="the longest that a request may wait and run (30)")
    add("--rest_api_timeout_in_ms", dest="timeout", type=milliseconds, metavar="MS", help="the same")
    add("--workers", "--rest_api_num_threads", type=int, metavar="N", help="runs at once (the cores, at least 4)")
    add("--batching", action="store_true", help="join requests into one run")
    add("--enable_batching", dest="batching", type=_switch, nargs="?", const=True, metavar="BOOL", help="the same")
    add("--max-batch-size", type=int, metavar="ROWS", help="the most rows in a batch (64)")
    add("--batch-wait", type=float, metavar="SECONDS", help="how long a batch waits to fill (0.001)")
    add(
        "--poll",
        "--file_system_poll_wait_seconds",
        type=float,
        metavar="SECONDS",
        help="between looks for versions (1)",
    )
    add("--no-warm-up", dest="warm_up", action="store_false", help="compile on the first request, not on loading")
    add(
        "--enable_model_warmup", dest="warm_up", type=_switch, nargs="?", const=True, metavar="BOOL", help="the reverse"
    )

    add = parser.add_argument_group("loading").add_argument
    add("--tags", "--saved_model_tags", help="which graph of a SavedModel (serve)")
    add("--mode", choices=MODES, default="native", help="compile the graph, or interpret it with NumPy")
    add("--threads", "--tensorflow_intra_op_parallelism", type=int, metavar="N", help="the most cores that a run uses")
    add("--allow", action="append", default=[], metavar="PATH", help="let the graph read and write here")


def main(arguments: argparse.Namespace) -> None:
    from eddyflow.serving import Server, Settings, Source, read_model_config

    given = [each for each in (arguments.base, arguments.model_base_path, arguments.config) if each]
    if len(given) != 1:
        raise errors.InvalidArgumentError("give one of MODEL_BASE, --model_base_path and --model_config_file")
    path = Path(given[0])
    sources = read_model_config(path) if arguments.config else [Source(arguments.name, path, arguments.keep)]
    chosen = {each.name: getattr(arguments, each.name) for each in fields(Settings) if each.name in arguments}
    loading = {name: value for name in ("tags", "mode", "threads", "allow") if (value := getattr(arguments, name))}
    server = Server(*sources, **chosen, load_options=loading)

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("eddyflow.serving").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with server, suppress(KeyboardInterrupt):
        for source in sources:
            print(f"REST  http://{server.address(server.rest_port or 0)}/v1/models/{source.name}")
        print(f"gRPC  {server.address(server.grpc_port or 0)}", flush=True)
        server.wait()
