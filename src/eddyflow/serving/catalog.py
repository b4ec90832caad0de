"""The models of a server, each kept in step with its folder of versions.

Only loading happens off the event loop. Everything else here runs on it, so a request never sees half a swap.
"""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from eddyflow import errors
from eddyflow.formats import files
from eddyflow.formats.graph_file import SAVED_MODEL_FILES
from eddyflow.model import load
from eddyflow.serving import messages
from eddyflow.serving.settings import Settings, Source
from eddyflow.serving.version import Version
from eddyflow.serving.warming import Call, warm_up

log = logging.getLogger("eddyflow.serving")


class Catalog:
    """The served models by name."""

    def __init__(self, sources: Iterable[Source], settings: Settings) -> None:
        self.models: dict[str, ServedModel] = {}
        for source in sources:
            if source.name in self.models:
                raise errors.InvalidArgumentError(f"two models are named {source.name!r}")
            self.models[source.name] = ServedModel(source, settings)
        if not self.models:
            raise errors.InvalidArgumentError("there is no model to serve")

    def find(self, name: str, number: int | None, label: str | None) -> Version:
        """The version with a number or a label, or else the latest."""
        if model := self.models.get(name):
            number = model.labelled(label) if label else number
            if found := model.latest if number is None else model.versions.get(number):
                return found
        wanted = f"Latest({name:.200})" if number is None else f"Specific({name:.200}, {number})"
        raise errors.NotFoundError(f"Servable not found for request: {wanted}")

    def status(self, name: str, number: int | None, label: str | None) -> Any:
        """The GetModelStatusResponse for one version, or for all."""
        if (model := self.models.get(name)) is None:
            raise errors.NotFoundError(f"Could not find any versions of model {name:.200}")
        number = model.labelled(label) if label else number
        found = [model.states[each] for each in sorted(model.states, reverse=True) if number in (None, each)]
        if not found:
            raise errors.NotFoundError(f"Could not find version {number} of model {name}")
        return messages.GetModelStatusResponse(model_version_status=found)


class ServedModel:
    """The loaded versions of one model, and the state of each version that it has tried."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings, self.base = source, settings, Path(source.base).absolute()
        self.versions: dict[int, Version] = {}
        self.latest: Version | None = None
        self.states: dict[int, Any] = {}
        self._failures: dict[int, tuple[Any, errors.Error]] = {}  # with how the files stood then

    def labelled(self, label: str) -> int:
        """The number that a label stands for."""
        if label not in self.source.labels:
            raise errors.InvalidArgumentError(f"Unrecognized servable version label: {label:.200}")
        return self.source.labels[label]

    async def start(self) -> None:
        """Load the first versions, or fail with the reason why the highest cannot be served."""
        await self.refresh()
        if not self.versions:
            if self._failures:
                raise self._failures[max(self._failures)][1]
            raise errors.NotFoundError(f"'{self.base}' has none of the versions {sorted(self.source.only or ())}")

    async def watch(self) -> None:
        """Refresh for ever. Trouble with the folder is logged once, and leaves the loaded versions serving."""
        reported = None
        while True:
            await asyncio.sleep(self.settings.poll)
            try:
                await self.refresh()
                reported = None
            except errors.Error as error:
                if reported != (reported := str(error)):
                    log.warning("%s: %s", self.source.name, error)

    async def refresh(self) -> None:
        """Load the versions that should be served, and only then let go of the others."""
        wanted: list[int] = []
        for number, path in sorted((await asyncio.to_thread(self._offered)).items(), reverse=True):
            if len(wanted) != self.source.keep and (number in self.versions or await self._add(number, path)):
                wanted.append(number)
        if wanted:
            self.latest = self.versions[wanted[0]]
            for version in [self.versions.pop(number) for number in self.versions.keys() - wanted]:
                await self._retire(version)

    def _offered(self) -> dict[int, Path]:
        """The versions on disk. A model that has no numbered folders is itself version 1."""
        with files.reporting("read", self.base):
            entries = [] if self.base.is_file() else list(self.base.iterdir())
            found = {int(each.name): each for each in entries if _is_version(each)}
        if not found and not self.versions:
            found = {1: self.base}
        return {
            number: path for number, path in found.items() if self.source.only is None or number in self.source.only
        }

    async def _add(self, number: int, path: Path) -> bool:
        """Load a version. One that failed is tried again when its files have changed, as they do during a copy."""
        stamp = await asyncio.to_thread(_stamp, path)
        if number in self._failures and self._failures[number][0] == stamp:
            return False
        self._set_state(number, "LOADING")
        endpoints = self.latest.endpoints.values() if self.latest else ()
        earlier = [(each.key, *call) for each in endpoints for call in each.seen.values()]
        try:
            version = await asyncio.to_thread(self._load, number, path, earlier)
            if self.versions and await asyncio.to_thread(_stamp, path) != stamp:
                version.model.close()
                raise errors.AbortedError(f"'{path}' changed while it was read")
        except Exception as cause:  # whatever is wrong with a new version, the old one must go on
            error = cause if isinstance(cause, errors.Error) else errors.InternalError(f"{cause!r} in '{path}'")
            error.__cause__ = error.__context__ = None  # or their frames would keep the model in memory
            self._failures[number] = stamp, error.with_traceback(None)
            self._set_state(number, "END", error)
            return False
        self._failures.pop(number, None)
        self.versions[number] = version
        self.latest = self.versions[max(self.versions)]
        self._set_state(number, "AVAILABLE")
        return True

    def _load(self, number: int, path: Path, earlier: list[Call]) -> Version:
        if path != self.base and not any((path / name).is_file() for name in SAVED_MODEL_FILES):
            raise errors.NotFoundError(f"there is no saved_model.pb in '{path}'")
        version = Version(self.source.name, number, load(path, **self.settings.load_options))
        if self.settings.warm_up:
            warm_up(version, earlier, self.settings.timeout)
        return version

    async def _retire(self, version: Version) -> None:
        self._set_state(version.number, "UNLOADING")
        while version.users:
            await asyncio.sleep(0.01)
        version.model.close()
        self._set_state(version.number, "END")

    def _set_state(self, number: int, state: str, error: errors.Error | None = None) -> None:
        status = {"error_code": error.code, "error_message": message_of(error)} if error else {}
        self.states[number] = messages.ModelVersionStatus(version=number, state=state, status=status)
        if error:
            log.error("%s: version %d cannot be served: %s", self.source.name, number, error)
        else:
            log.info("%s: version %d is %s", self.source.name, number, "unloaded" if state == "END" else state.lower())


def message_of(error: errors.Error) -> str:
    """An error's text as a client gets it: valid UTF-8, and short enough for gRPC's metadata."""
    return str(error).encode(errors="replace")[:2000].decode(errors="ignore")


def _is_version(entry: Path) -> bool:
    return entry.name.isascii() and entry.name.isdecimal() and int(entry.name) < 2**63 and entry.is_dir()


def _stamp(path: Path) -> set[tuple[str, int, int]]:
    """What changes when any file under `path` does."""
    stamp = set()
    for folder, _, names in os.walk(path):
        for file in (os.path.join(folder, name) for name in names):
            with suppress(OSError):
                status = os.stat(file)
                stamp.add((file, status.st_size, status.st_ctime_ns))
    return stamp
