"""What Prometheus reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily

from eddyflow.formats import schema
from eddyflow.serving.catalog import Catalog
from eddyflow.serving.dispatch import Dispatcher

_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_CODES = schema.POOL.FindEnumTypeByName("tensorflow.error.Code").values_by_number


class Metrics:
    """The figures of one server."""

    def __init__(self, catalog: Catalog, dispatcher: Dispatcher) -> None:
        self._catalog, self._dispatcher = catalog, dispatcher
        self._registry = registry = CollectorRegistry()
        labels = "model", "api", "method", "status"
        self._seconds = Histogram(
            "eddyflow_request_seconds", "Time to answer a request", labels, registry=registry, buckets=_BUCKETS
        )
        self._series: dict[tuple[str, str, str, int], Any] = {}
        ProcessCollector(registry=registry)
        registry.register(self)

    def record(self, model: str, api: str, method: str, code: int, seconds: float) -> None:
        """Count a request. A name that is not served counts as "", so that clients cannot add series."""
        key = model if model in self._catalog.models else "", api, method, code
        if (series := self._series.get(key)) is None:
            series = self._series[key] = self._seconds.labels(*key[:3], _CODES[code].name)
        series.observe(seconds)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        """The figures that are read when Prometheus asks."""
        yield GaugeMetricFamily("eddyflow_queued_requests", "Requests that wait or run", self._dispatcher.waiting)
        versions = GaugeMetricFamily("eddyflow_version_available", "1 while it serves", labels=["model", "version"])
        for name, model in self._catalog.models.items():
            for number in model.states:
                versions.add_metric([name, str(number)], number in model.versions)
        yield versions

    def text(self) -> bytes:
        """Every figure, in Prometheus's text format."""
        return generate_latest(self._registry)
