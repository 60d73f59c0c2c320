"""Turns a pipeline's webhook events into few runs."""

import threading
from dataclasses import dataclass

QUIET = 1.0  # seconds without an event that end a burst
LONGEST_BURST = 3.0  # so that a steady stream cannot put its run off for ever
LAG = 10.0  # Jira's search may not show an edit yet, so one more run follows this long after


@dataclass
class _Events:
    unanswered: float | None  # the first that no run has been queued for
    last: float


class Events:
    """Safe to share between threads. Times are monotonic."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_pipeline: dict[str, _Events] = {}

    def note(self, pipeline: str, now: float) -> None:
        with self._lock:
            events = self._by_pipeline.setdefault(pipeline, _Events(now, now))
            events.last = now
            if events.unanswered is None:
                events.unanswered = now

    def take_due(self, now: float) -> list[str]:
        """The pipelines to run now."""
        due = []
        with self._lock:
            for pipeline, events in list(self._by_pipeline.items()):
                if now >= events.last + LAG:
                    del self._by_pipeline[pipeline]
                elif events.unanswered is None or now < min(
                    events.last + QUIET, events.unanswered + LONGEST_BURST
                ):
                    continue
                events.unanswered = None
                due.append(pipeline)
        return due

    def pending(self) -> list[str]:
        with self._lock:
            return list(self._by_pipeline)
