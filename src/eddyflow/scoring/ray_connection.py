"""Connecting to Ray, and starting one that reaches nothing beyond this machine's loopback interface."""

from __future__ import annotations

import logging
import os
import site
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from eddyflow import errors, extras
from eddyflow.jit import cache

_NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1", "RAY_USAGE_STATS_REPORT_URL": ""}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Be connected to the Ray at an address, or to a new one for "local". An open connection is used as it is."""
    extras.require("ray", "ray")
    import ray

    if ray.is_initialized():
        yield
        return
    with _environment(_NO_STATISTICS), ExitStack() as stack:
        try:
            if address == "local":
                stack.enter_context(_local())
            else:
                stack.callback(ray.shutdown)
                ray.init(address, logging_level=logging.ERROR)
        except Exception as error:  # Ray raises the bare class when a node does not come up
            raise errors.UnavailableError(f"cannot use Ray at {address!r}: {error}") from error
        yield


@contextmanager
def _local() -> Iterator[None]:
    import ray
    from ray._private import ray_constants

    with tempfile.TemporaryDirectory(prefix="eddyflow-") as home:
        # With clusters on, Ray finds its address by connecting a socket to a public DNS server, and listens on it.
        # This process read the setting when it imported Ray; the others read it from the environment.
        clusters, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
        try:
            with _environment({ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0", **_private_home(home)}):
                # A count of TPUs spares their detection, which asks a metadata address.
                ray.init(
                    "local", include_dashboard=False, num_gpus=0, resources={"TPU": 0}, logging_level=logging.ERROR
                )
            yield
        finally:
            ray.shutdown()
            ray_constants.ENABLE_RAY_CLUSTER = clusters


def _private_home(home: str) -> dict[str, str]:
    # Ray's dashboard process runs even with the dashboard and statistics off. It asks the cloud providers' metadata
    # addresses where it is, unless it finds this file in its home folder.
    Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
    return {
        "HOME": home,
        "USERPROFILE": home,
        "PYTHONUSERBASE": site.getuserbase(),  # these two would move with the home folder
        "EDDYFLOW_CACHE": str(cache.folder()),
    }


@contextmanager
def _environment(settings: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)
