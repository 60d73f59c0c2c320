"""`/metrics`, worked out from run history at each scrape."""

from collections.abc import Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge

from headwater.scheduling.service import Service
from headwater.server.history import History


class Metrics:
    def __init__(self, service: Service, history: History) -> None:
        self._service, self._history = service, history

    def collect(self) -> Iterator[Metric]:
        by = ["pipeline"]
        runs = Counter("headwater_runs", "Runs that ended.", labels=[*by, "status"])
        records = Counter("headwater_records", "Records in those runs.", labels=[*by, "kind"])
        requests = Counter("headwater_requests", "HTTP requests in those runs.", labels=by)
        age = Gauge(
            "headwater_seconds_since_last_success",
            "With no success on record, since the oldest run or the server's start.",
            labels=by,
        )
        running = Gauge("headwater_running", "1 during a run.", labels=by)
        paused = Gauge("headwater_paused", "1 with `enabled: false`.", labels=by)
        set_aside = Gauge("headwater_set_aside", "Records that are set aside now.", labels=by)
        stale = Gauge("headwater_stale", "1 with no good run for too long.", labels=by)
        store_up, workspace = True, self._service.workspace
        for name, pipeline in workspace.config.pipelines.items():
            track = self._history.track(name)
            store_up &= track.problem is None
            for status in ("succeeded", "stopped", "failed", "crashed"):
                runs.add_metric([name, status], track.outcomes[status])
            for kind in ("read", "written", "dropped", "marked", "set_aside"):
                records.add_metric([name, kind], track.totals[kind])
            requests.add_metric([name], track.totals["requests"])
            waited = self._service.now() - (track.last_success or track.watched_since)
            age.add_metric([name], max(0, waited.total_seconds()))
            running.add_metric([name], track.active is not None)
            paused.add_metric([name], not pipeline.timing.enabled)
            if health := self._history.health(workspace, name, track):
                set_aside.add_metric([name], health.set_aside)
                stale.add_metric([name], health.stale)
        yield from (runs, records, requests, age, running, paused, set_aside, stale)
        yield Gauge("headwater_state_store_up", "0 if run history cannot be read.", store_up)
        yield Gauge("headwater_config_ok", "0 after a broken edit.", not self._service.problems)
