"""Load on `eddyflow serve` from many connections, with a new version in the middle. Exits with 1 if a request fails.

Each connection sends its next request when it has its answer, and every answer is checked. The clients share the
machine with the server.
"""

from __future__ import annotations

import argparse
import asyncio
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import grpc
import numpy as np
import orjson
import uvloop

import eddyflow as ef
from eddyflow.formats import tensors
from eddyflow.serving import messages

INPUT = [1.0, 2.0, 5.0]
OFFSETS = {1: 2.0, 2: 3.0}
VERSION_BY_ANSWER = {tuple(x * 0.5 + offset for x in INPUT): version for version, offset in OFFSETS.items()}
Ask = Callable[[], Awaitable[list[float]]]


def export(path: Path, offset: float) -> None:
    """y = x / 2 + offset, like TensorFlow Serving's own test models."""
    ops = ef.Ops(graph := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[None], name="x")
    y = x * ops.variable(np.float32(0.5)) + ops.variable(np.float32(offset))
    ef.Session(graph).export(path, {"serving_default": ef.Signature({"x": x}, {"y": y})})


@asynccontextmanager
async def rest_client(port: int) -> AsyncIterator[Ask]:
    """HTTP is written by hand, since a client library would cost more than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = orjson.dumps({"instances": INPUT})
    request = b"POST /v1/models/m:predict HTTP/1.1\r\nHost: m\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)

    async def ask() -> list[float]:
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(answer.decode())
        return orjson.loads(answer)["predictions"]

    yield ask
    writer.close()


@asynccontextmanager
async def grpc_client(port: int) -> AsyncIterator[Ask]:
    inputs = {"x": tensors.from_array(INPUT, ef.float32)}
    request = messages.PredictRequest(model_spec={"name": "m"}, inputs=inputs).SerializeToString()
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]  # a connection for each channel
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", options) as channel:
        predict = channel.unary_unary("/tensorflow.serving.PredictionService/Predict")

        async def ask() -> list[float]:
            return list(messages.PredictResponse.FromString(await predict(request)).outputs["y"].float_val)

        yield ask


async def load(arguments: argparse.Namespace, port: int, swap: Callable[[], object]) -> bool:
    """Run the load, print the figures, and return whether all went well."""
    latencies: list[float] = []
    versions: Counter[int] = Counter()
    failures: Counter[str] = Counter()
    started = time.perf_counter()

    async def keep_asking() -> None:
        async with {"rest": rest_client, "grpc": grpc_client}[arguments.api](port) as ask:
            while (sent := time.perf_counter()) < started + arguments.seconds:
                try:
                    versions[VERSION_BY_ANSWER[tuple(await ask())]] += 1
                    latencies.append(time.perf_counter() - sent)
                except Exception as error:
                    failures[repr(error)] += 1
                    await asyncio.sleep(0.01)

    asyncio.get_running_loop().call_later(arguments.seconds / 2, swap)
    await asyncio.gather(*(keep_asking() for _ in range(arguments.connections)))
    seconds = time.perf_counter() - started
    p50, p99, worst = np.percentile(latencies or [np.nan], [50, 99, 100]) * 1000
    print(f"{arguments.api}, {arguments.connections} connections, {seconds:.1f} s")
    print(f"requests a second  {len(latencies) / seconds:,.0f}")
    print(f"latency in ms      p50 {p50:.2f}, p99 {p99:.2f}, worst {worst:.1f}")
    print("answers            " + ", ".join(f"{versions[number]:,} from version {number}" for number in OFFSETS))
    print(f"failures           {failures.total()}", *failures, sep="\n  ")
    if len(versions) < len(OFFSETS):
        print("the new version did not take over in time; give more --seconds")
    return not failures and len(versions) == len(OFFSETS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--connections", type=int, default=32)
    parser.add_argument("--api", choices=("rest", "grpc"), default="rest")
    parser.add_argument("--batching", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        base, waiting = Path(folder, "m"), Path(folder, "next")
        export(base / "1", OFFSETS[1])
        export(waiting, OFFSETS[2])
        flags = ["--name=m", "--rest-port=0", "--grpc-port=0", *["--batching"] * arguments.batching]
        command = [sys.executable, "-m", "eddyflow", "serve", base, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                rest_port, grpc_port = map(
                    int, re.findall(r":(\d+)", server.stdout.readline() + server.stdout.readline())
                )
                port = rest_port if arguments.api == "rest" else grpc_port
                return 0 if uvloop.run(load(arguments, port, lambda: waiting.rename(base / "2"))) else 1
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
