"""A project with its state in PostgreSQL, its worker processes, and a line that can be cut."""

import os
import socket
import subprocess
import threading
import time
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from headwater.scheduling.dispatch import TICK, RunRequest
from headwater.scheduling.workers import WorkerDispatcher


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(0.05)
    return found


def sql(url, statement, *values):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


class Fleet:
    """The endpoint `ops` holds the state, and `pg` takes the outputs."""

    def __init__(self, project, url):
        self.project, self.url = project, url
        self.workers, self.workspace, self.dispatcher = {}, None, None

    def configure(self, endpoints, runtime=None, **pipelines):
        databases = {
            "ops": {"type": "postgres", "url": self.url, "schema": "ops"},
            "pg": {"type": "postgres", "url": self.url},
        }
        runtime = {"state": "ops", "execution": "workers"} | (runtime or {})
        self.project.configure(databases | endpoints, runtime, **pipelines)
        self.reload()

    def reload(self):
        self._disconnect()
        self.workspace = self.project.load()
        self.dispatcher = WorkerDispatcher(self.workspace.config)

    def start(self, *args, **variables):
        log = self.project.folder / f"worker-{len(self.workers)}.log"
        with log.open("w") as file:
            worker = self.project.start("worker", *args, stdout=file, env=os.environ | variables)
        worker.log = log.read_text
        self.workers[f"{socket.gethostname()}:{worker.pid}"] = worker
        return worker

    def submit(self, name, tick=None, **request):
        request = TICK if tick else RunRequest(**request)
        return self.dispatcher.submit(self.workspace, name, request, tick)

    def waiting(self):
        return {it.pipeline for it in self.dispatcher.waiting()}

    def reasons(self):
        return [it.reason.value for it in self.dispatcher.waiting()]

    def runs(self, name):
        """The oldest first."""
        return self.workspace.runs(name, 200)[::-1]

    def statuses(self, name):
        return [run.status for run in self.runs(name)]

    def sql(self, statement, *values):
        return sql(self.url, statement, *values)

    def settle(self):
        """Waits until no job is left."""
        until(lambda: not self.sql("SELECT id FROM ops.procrastinate_jobs"))

    def close(self):
        for worker in self.workers.values():
            worker.kill()
            worker.wait()
        self._disconnect()

    def _disconnect(self):
        if self.workspace:
            self.workspace.store.close()
            self.dispatcher.close()


@pytest.fixture
def fleet(project, postgres_url):
    with closing(Fleet(project, postgres_url)) as fleet:
        yield fleet
    logs = "\n".join(worker.log() for worker in fleet.workers.values())
    print(logs)  # shown if the test failed
    assert "Traceback" not in logs


def stop(worker):
    worker.terminate()
    with suppress(subprocess.TimeoutExpired):
        worker.wait(30)
    assert worker.returncode == 0, worker.log()


class Line:
    """Relays to the database at `url`, until it is cut."""

    def __init__(self, url):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._port, self._ends, self._up = urlsplit(url).port, [], True
        self.url = url.replace(f":{self._port}/", f":{self._listener.getsockname()[1]}/")
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._up = False
        while self._ends:
            _hang_up(self._ends.pop())

    def mend(self):
        self._up = True

    def close(self):
        self.cut()
        _hang_up(self._listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self._port))
                self._ends += [near, far]
                if not self._up:
                    self.cut()
                for pair in [(near, far), (far, near)]:
                    threading.Thread(target=_relay, args=pair, daemon=True).start()


def _relay(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    _hang_up(target)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()


@pytest.fixture
def line(postgres_url):
    with closing(Line(postgres_url)) as line:
        yield line
