"""A worker's dealings with Procrastinate, made to bear freezes and a database that goes away."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import msgspec
from procrastinate.exceptions import UniqueViolation
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager

from headwater.errors import StateError
from headwater.scheduling.workers.connector import Connector
from headwater.scheduling.workers.job import AMEND, QUEUE, JobArgs
from headwater.state.postgres.client import Refused

log = logging.getLogger(__name__)


class Manager(JobManager):
    def __init__(self, connector: Connector, stopping: threading.Event) -> None:
        super().__init__(connector)
        self._stopping = stopping
        self._worker: int | None = None
        self._running: list[int | None] = []
        self._fetching = asyncio.Lock()
        self._away = False

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> Job | None:
        if self._stopping.is_set():
            return None
        self._worker = worker_id
        async with self._fetching:
            # Two workers can reach for one lock at once. The loser asks again.
            with self._outage_borne(), suppress(UniqueViolation):
                if job := await super().fetch_job(queues, worker_id):
                    self._running.append(job.id)
                return job
        return None

    async def update_heartbeat(self, worker_id: int) -> None:
        with self._outage_borne():
            await super().update_heartbeat(worker_id)
            if self._away:
                self._away = False
                log.info("The database answers again.")

    async def unregister_worker(self, worker_id: int) -> None:
        with self._outage_borne():
            await super().unregister_worker(worker_id)

    async def finish_job(self, job: Job, status: Status, delete_job: bool) -> None:
        with self._letting_go(job):
            if await self._unmoved(job):
                await super().finish_job(job, status, delete_job)

    async def retry_job(
        self,
        job: Job,
        retry_at: datetime | None = None,
        priority: int | None = None,
        queue: str | None = None,
        lock: str | None = None,
    ) -> None:
        with self._letting_go(job):
            await self._requeue(job, retry_at)

    async def recover(self, silence: float, hopeless: Callable[[str], bool]) -> None:
        """Queues again the jobs of workers that have not been heard for `silence` seconds."""
        with self._outage_borne():
            jobs = [*await self.get_stalled_jobs(queue=QUEUE, seconds_since_heartbeat=silence)]
            if self._worker is not None:
                # Ours in name only: the database went away as we took or finished them.
                async with self._fetching:
                    running = list(self._running)
                    ours = await self.list_jobs_async(status="doing", worker_id=self._worker)
                jobs += [job for job in ours if job.id not in running]
            for job in jobs:
                if job.id in self._running and job.worker_id == self._worker:
                    continue  # we are the silent worker, and have just thawed
                if await asyncio.to_thread(hopeless, str(job.lock)):
                    log.error("%s: it keeps crashing, so it waits for its next turn.", job.lock)
                    await self._drop(job)
                elif await self._requeue(job, None):
                    log.warning("%s: its worker has lost it, so it is queued again.", job.lock)

    async def _requeue(self, job: Job, at: datetime | None) -> bool:
        try:
            if unmoved := await self._unmoved(job):
                await super().retry_job(job, at)
        except UniqueViolation:  # a later job waits in its lane, and will do the rest
            args = msgspec.convert(job.task_kwargs, JobArgs)
            await self.connector.execute_query_async(AMEND, lane=args.lane, changes=args.demands())
            await self._drop(job)
        return unmoved

    async def _drop(self, job: Job) -> None:
        if await self._unmoved(job):
            await super().finish_job(job, Status.ABORTED, delete_job=True)

    async def _unmoved(self, job: Job) -> bool:
        """Procrastinate would let a thawed worker end a job that has since passed to another."""
        found = await self.list_jobs_async(id=job.id, status="doing")
        return any((now.worker_id, now.attempts) == (job.worker_id, job.attempts) for now in found)

    @contextmanager
    def _letting_go(self, job: Job) -> Iterator[None]:
        try:
            with self._outage_borne():
                yield
        finally:
            self._running.remove(job.id)

    @contextmanager
    def _outage_borne(self) -> Iterator[None]:
        try:
            yield
        except StateError as error:
            state = error.sqlstate if isinstance(error, Refused) else ""
            if state == "23503":  # the job's reference to this worker
                raise StateError(
                    "The database no longer knows this worker. It was frozen or cut off for over "
                    "a day, or the database was restored. Start it again."
                ) from None
            # P0001 is Procrastinate's word that another worker got to the job first.
            if state != "P0001" and not self._away:
                self._away = True
                log.warning("%s The worker keeps trying.", error)
