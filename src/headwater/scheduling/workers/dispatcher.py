"""The side of `serve`: it queues jobs."""

import asyncio
from contextlib import suppress
from datetime import datetime

import msgspec
from procrastinate.exceptions import AlreadyEnqueued
from procrastinate.manager import JobManager

from headwater.config.model import Config
from headwater.errors import UsageError
from headwater.scheduling.dispatch import Reason, RunRequest, Waiting
from headwater.scheduling.workers.connector import Connector
from headwater.scheduling.workers.job import AMEND, QUEUE, JobArgs, definition_of
from headwater.workspace import Workspace

# Procrastinate remembers only a pipeline's latest tick, so a lagging `serve` could fire an earlier
# tick again. Ticks over five minutes in the future are ignored, so that a fast clock cannot hold up
# the schedule.
_LATER_TICK = """
    SELECT 1 FROM procrastinate_periodic_defers WHERE periodic_id = %(name)s
    AND defer_timestamp BETWEEN %(tick)s AND extract(epoch FROM now()) + 300
"""
# A job that a worker has taken counts as waiting until its run appears in the history. A run's
# fence is the time at which it took the lock.
_WAITING = """
    WITH alive AS (
        SELECT id FROM procrastinate_workers
        WHERE last_heartbeat > now() - make_interval(secs => %(silence)s)
    )
    SELECT args, CASE WHEN status = 'todo' AND scheduled_at > now() THEN scheduled_at END AS until,
        CASE
            WHEN NOT EXISTS (SELECT 1 FROM alive) THEN 'worker'
            WHEN status = 'doing' THEN 'starting'
            WHEN scheduled_at > now() OR EXISTS (
                SELECT 1 FROM procrastinate_jobs WHERE lock = jobs.lock
                AND (status = 'doing' OR status = 'todo' AND id < jobs.id)
            ) THEN 'lock'
            WHEN EXISTS (SELECT 1 FROM procrastinate_jobs WHERE status = 'doing') THEN 'slot'
            ELSE 'starting'
        END AS reason
    FROM procrastinate_jobs AS jobs
    WHERE status = 'todo' OR status = 'doing' AND NOT EXISTS (
        SELECT 1 FROM _headwater_runs WHERE pipeline = jobs.lock AND fence >= (
            SELECT extract(epoch FROM max(at)) * 1000000 FROM procrastinate_events
            WHERE job_id = jobs.id AND type = 'started'
        )
    )
    ORDER BY id
"""
# This also deletes a job that a worker has taken. The worker checks for its job as the run starts,
# and no job is left to recover.
_WITHDRAW = "DELETE FROM procrastinate_jobs WHERE lock = %(name)s RETURNING id"


class WorkerDispatcher:
    """It connects when it is first used. Its calls raise StateError while the database is away."""

    def __init__(self, config: Config) -> None:
        self._connector, self._silence = Connector(config), float(config.runtime.lease)
        self._jobs = JobManager(self._connector)

    def submit(
        self, workspace: Workspace, name: str, request: RunRequest, tick: datetime | None = None
    ) -> bool:
        # Only in that mode has the config been checked for secrets that a job would store.
        if workspace.config.runtime.execution != "workers":
            raise UsageError("runtime.execution has just changed. Try again.")
        timestamp = int(tick.timestamp()) if tick else None
        args = JobArgs.of(workspace.config, name, request, timestamp)
        if timestamp is None:
            return self._request(args)
        if self._connector.execute_query_all(_LATER_TICK, name=name, tick=timestamp):
            return False
        try:
            return bool(asyncio.run(self._jobs.defer_periodic_job(args.job(), name, timestamp)))
        except AlreadyEnqueued:
            return False

    def follow(self, workspace: Workspace) -> None:
        config = workspace.config
        if config.runtime.execution != "workers":  # see `submit`
            return
        for job in self._jobs.list_jobs(queue=QUEUE, status="todo"):
            args = msgspec.convert(job.task_kwargs, JobArgs)
            if args.request.is_wanted(config, args.pipeline):
                self._amend(args.lane, definition=definition_of(config, args.pipeline))
            elif job.id:
                self._jobs.cancel_job_by_id(job.id, delete_job=True)

    def waiting(self) -> list[Waiting]:
        return [
            Waiting(args.pipeline, args.request, Reason(row["reason"]), row["until"])
            for row in self._connector.execute_query_all(_WAITING, silence=self._silence)
            for args in [msgspec.convert(row["args"], JobArgs)]
        ]

    def withdraw(self, name: str) -> bool:
        return bool(self._connector.execute_query_all(_WITHDRAW, name=name))

    def close(self) -> None:
        self._connector.close()

    def _request(self, args: JobArgs) -> bool:
        """Queues a job. If one already waits in that lane, merges the request into it instead."""
        while not self._amend(args.lane, definition=args.definition, **args.demands()):
            with suppress(AlreadyEnqueued):
                return bool(self._jobs.defer_job(args.job()))
        return False

    def _amend(self, lane: str, **changes: object) -> bool:
        return bool(self._connector.execute_query_all(AMEND, lane=lane, changes=changes))
