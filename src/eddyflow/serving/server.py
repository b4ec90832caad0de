"""A server's life: load the models, listen, and finish what was begun before stopping."""

from __future__ import annotations

import asyncio
import socket
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import AsyncExitStack, suppress
from typing import Any, Self

import grpc
import uvicorn

from eddyflow import errors
from eddyflow.serving.catalog import Catalog, log
from eddyflow.serving.dispatch import Dispatcher
from eddyflow.serving.metrics import Metrics
from eddyflow.serving.rest import RestApi
from eddyflow.serving.rpc import GrpcApi
from eddyflow.serving.settings import Settings, Source

_BACKLOG = 2048
_IDLE_SECONDS = 620  # longer than load balancers keep a connection, so that it is not closed as they reuse it


class Server:
    """Serves models from a thread of its own. The keywords are those of `Settings`.

    Once it has started, `rest_port` and `grpc_port` are the ports that it listens on.
    """

    def __init__(self, *sources: Source, **options: Any) -> None:
        self.settings = Settings(**options)
        self.rest_port: int | None = None
        self.grpc_port: int | None = None
        self._catalog, self._dispatcher = Catalog(sources, self.settings), Dispatcher(self.settings)
        metrics = Metrics(self._catalog, self._dispatcher)
        self._grpc = GrpcApi(self._catalog, self._dispatcher, metrics)
        self._http = uvicorn.Config(
            RestApi(self._catalog, self._dispatcher, metrics),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            backlog=_BACKLOG,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=int(self._grace),
        )
        self._started: Future[None] = Future()
        self._stopping: Future[None] = Future()
        # Not Thread.join: once Ctrl-C has interrupted that, Python takes the thread for finished.
        self._stopped = threading.Event()

    @property
    def _grace(self) -> float:
        """Long enough for every request that has begun to get its answer."""
        return self.settings.timeout + 2

    def start(self) -> Self:
        """Return when every model is loaded and both ports listen."""
        threading.Thread(target=self._run, name="eddyflow-server", daemon=True).start()
        try:
            self._started.result()
        except KeyboardInterrupt:
            self._stopping.set_result(None)
            raise
        return self

    def wait(self) -> None:
        """Block until the server has stopped."""
        self._stopped.wait()

    def stop(self) -> None:
        """Take no more requests, and return when those under way are answered."""
        if self._started.done():
            with suppress(InvalidStateError):
                self._stopping.set_result(None)
            self.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=self._http.get_loop_factory()) as runner:
                runner.run(self._serve())
        except BaseException as error:
            if self._started.done():
                raise
            self._started.set_exception(error)
        finally:
            self._stopped.set()

    async def _serve(self) -> None:
        models = self._catalog.models.values()
        async with AsyncExitStack() as stack:
            stack.callback(self._close)
            for model in models:
                await model.start()
            stops: list[Any] = []
            stack.push_async_callback(lambda: asyncio.gather(*(stop() for stop in stops)))
            if self.settings.grpc_port is not None:
                stops.append(await self._start_grpc(self.settings.grpc_port))
            if self.settings.rest_port is not None:
                stops.append(self._start_rest(self.settings.rest_port))
            for model in models if self.settings.poll else ():
                stack.callback(asyncio.create_task(model.watch()).cancel)
            self._started.set_result(None)
            await asyncio.wrap_future(self._stopping)
            log.info("stopping")

    def _close(self) -> None:
        self._dispatcher.close()
        for model in self._catalog.models.values():
            for version in model.versions.values():
                version.model.close()

    def address(self, port: int) -> str:
        """The host and a port, as a URL has them."""
        return f"[{self.settings.host}]:{port}" if ":" in self.settings.host else f"{self.settings.host}:{port}"

    async def _start_grpc(self, port: int) -> Any:
        # With gRPC's default of sharing ports, a second server would silently take half of the first one's calls.
        options = [("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", self.settings.max_request_bytes)]
        server = grpc.aio.server(handlers=self._grpc.handlers(), options=options)
        try:
            self.grpc_port = server.add_insecure_port(self.address(port))
        except RuntimeError:
            raise errors.UnavailableError(f"cannot listen for gRPC on {self.address(port)}; is it in use?") from None
        await server.start()
        return lambda: server.stop(self._grace)

    def _start_rest(self, port: int) -> Any:
        family = socket.AF_INET6 if ":" in self.settings.host else socket.AF_INET
        try:
            listener = socket.create_server((self.settings.host, port), family=family, backlog=_BACKLOG)
        except OSError as error:
            raise errors.UnavailableError(f"cannot listen for REST on {self.address(port)}: {error.strerror}") from None
        self.rest_port = listener.getsockname()[1]
        server = uvicorn.Server(self._http)
        serving = asyncio.create_task(server.serve([listener]))

        async def stop() -> None:
            server.should_exit = True
            await serving
            listener.close()

        return stop
