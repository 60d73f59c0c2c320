"""A user's folder with a headwater.yaml, and the fixtures that most tests start from."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import headwater
from headwater.demo.jira import SampleJira
from headwater.demo.shop import SampleShop

from support.world import fake_world

OUTPUTS = {"db": {"type": "sqlite", "path": "out.db"}, "lake": {"type": "files", "path": "lake"}}
COMMAND = [sys.executable, "-m", "headwater"]


class Project:
    def __init__(self, folder, world=None):
        self.folder, self.world = folder, world
        self.path = folder / "headwater.yaml"

    def configure(self, endpoints, runtime=None, **pipelines):
        document = {"endpoints": OUTPUTS | endpoints, "pipelines": pipelines}
        self.path.write_text(json.dumps(document | ({"runtime": runtime} if runtime else {})))

    def load(self):
        return headwater.load(self.path, self.world)

    def run(self, name=None, **options):
        with self.load() as workspace:
            return workspace.run(name or next(iter(workspace.config.pipelines)), **options)

    def failure(self, name=None, **options):
        """Runs, expects that to fail, and gives the error."""
        with pytest.raises(headwater.RunFailed) as caught:
            self.run(name, **options)
        assert "Unexpected" not in caught.value.run.error, caught.value
        return caught.value.run.error

    def start(self, *args, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([*COMMAND, *args], cwd=self.folder, text=True, **pipes | options)

    def cli(self, *args, status=0, input=""):
        """Runs the real command, and gives all that it printed."""
        with self.start(*args, stdin=subprocess.PIPE) as process:
            try:
                printed = process.communicate(input, timeout=120)[0]
            finally:
                process.kill()
        assert process.returncode == status, printed
        assert "Traceback" not in printed, printed
        return printed

    def state_path(self, name):
        return self.folder / ".headwater" / "state" / f"{name}.json"

    def state(self, name):
        path = self.state_path(name)
        return json.loads(path.read_text()) if path.exists() else {}

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / "out.db")) as db, db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute(statement, values)]

    def script(self, statements):
        with closing(sqlite3.connect(self.folder / "out.db")) as db:
            db.executescript(statements)

    def rows(self, table):
        return self.sql(f'SELECT * FROM "{table}"')

    def lines(self, table):
        """All that was ever delivered to the files output, in order."""
        parts = sorted((self.folder / "lake" / table).glob("*.jsonl"))
        return [json.loads(line) for part in parts for line in part.read_bytes().splitlines()]

    def ids(self, table):
        return sorted(line["id"] for line in self.lines(table))


@pytest.fixture
def project(tmp_path):
    """In the real world: sockets, threads and the system's clock."""
    return Project(tmp_path)


@pytest.fixture
def world():
    return fake_world()


@pytest.fixture
def sim(tmp_path, world):
    """A project in the fake world, for use with `shop` and `jira`."""
    return Project(tmp_path, world)


@pytest.fixture
def shop(world):
    return world.transport.add(SampleShop(world.clock.now))


@pytest.fixture(params=["cloud", "datacenter"])
def jira(request, world):
    cloud = request.param == "cloud"
    return world.transport.add(SampleJira(cloud, world.clock.now, "" if cloud else "/jira"))


@pytest.fixture
def cloud(world):
    return world.transport.add(SampleJira(True, world.clock.now))
