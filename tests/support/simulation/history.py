"""What all histories share: a project, a fake world, and runs that go wrong."""

import json
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import ClassVar, NamedTuple
from unittest.mock import patch

import msgspec
from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.internal.constants_ast import Constants
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from headwater import RunFailed, Workspace
from headwater.config import plugins
from headwater.config.check import check
from headwater.config.document import Document
from headwater.demo.server import Response
from headwater.engine import runner
from headwater.engine.session import Session
from headwater.engine.state_copy import StateCopy
from headwater.errors import DamagedState

from support.project import Project
from support.simulation.commits import COMMITS
from support.simulation.disk import Disk
from support.simulation.lakes import Delta, Files
from support.simulation.tables import Duck, Postgres, Sqlite
from support.world import fake_world

START = 1_800_000_000.0
TABLES = {"db": Sqlite, "duck": Duck, "postgres": Postgres, "delta": Delta}
FORMATS = {"lake": "jsonl", "csv": "csv", "parquet": "parquet"}
STORES = TABLES | {name: partial(Files, format) for name, format in FORMATS.items()}
SLOW_OUTPUTS = ["postgres", "delta"]  # no history draws them, so `simulate` is told
FAULTS = ["429", "500", "cut", "outage", "credentials", "page tokens", "error in a 200"]
IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None  # `Disk` decides what is durable

_installed = cache(plugins.entry_points)  # looking takes longer than a run


class Trouble(NamedTuple):
    """What goes wrong in one run."""

    requests: tuple = ()  # pairs of a request's number, and a fault or a change just before it
    crash_at: int | None = None
    full: tuple | None = None
    time_limit: int | None = None


def troubles(changes, faults=FAULTS):
    """What goes wrong in each of up to three runs in a row."""
    at = st.sampled_from([*range(12), *range(30)])
    failures = st.lists(st.tuples(at, st.sampled_from(faults)), max_size=2)
    edits = st.lists(st.tuples(at, changes), max_size=4)
    edges = [*range(40), *range(100)]
    full = [(edge, span) for edge in range(0, 60, 2) for span in (2, 8, 10**6)]
    trouble = st.builds(
        Trouble,
        st.builds(lambda *events: sum(map(tuple, events), ()), failures, edits),
        st.sampled_from([None] * 70 + edges),
        st.sampled_from([None] * 500 + full),
        st.sampled_from([None] * 30 + [*range(1, 12)]),
    )
    return st.lists(trouble, min_size=1, max_size=3)


def outputs(**weights):
    """One of these, unless `simulate` was given another. A failure then prints that one."""
    drawn = [name for name, weight in weights.items() for _ in range(weight)]
    return st.builds(
        lambda history, it: history.fixed.get("output", it), st.runner(), st.sampled_from(drawn)
    )


class History(RuleBasedStateMachine):
    tally: ClassVar[Counter] = Counter()

    def __init__(self, fixed):
        super().__init__()
        self.fixed = fixed
        self.world = fake_world(START)
        self.clock = self.world.clock
        self.project = Project(Path(tempfile.mkdtemp(dir=IN_MEMORY)), self.world)
        self.disk = Disk(self.project.folder)
        self.server = None
        self.may_repeat = False  # a run has said that it could not save its state
        self.closing = ExitStack()
        self.closing.callback(shutil.rmtree, self.project.folder)
        self.closing.enter_context(patch.object(runner, "BATCH_SIZE", 3))
        self.closing.enter_context(patch.object(plugins, "entry_points", _installed))
        self._configs = {}

    def teardown(self):
        with self.closing:
            if self.server and not sys.exception():  # one failure is enough
                self.calm_down()
                self.tally["histories"] += 1
                endpoint = self.store.endpoint if self.store else {"type": "http"}
                self.tally[f"histories into {endpoint.get('format', endpoint['type'])}"] += 1

    def write_to(self, output):
        """The name of an endpoint. Unless the history has its own, `store` reads and edits it."""
        self.output, self.in_tables = output, output in TABLES
        self.store = STORES[output](self) if output in STORES else None

    def workspace(self, endpoints, pipeline):
        """As a new process would open it. The pipeline is named `p`."""
        own = {self.output: self.store.endpoint} if self.store else {}
        data = {"endpoints": own | endpoints, "pipelines": {"p": pipeline}}
        if (text := json.dumps(data)) not in self._configs:
            self._configs[text] = check(Document(self.project.path, json.loads(text)))
        return Workspace(self._configs[text], self.world)

    def state_in_force(self):
        """As JSON: the state store's or, where the next run would prefer that, the output's."""
        workspace = self.workspace(self.endpoints, self.pipeline)
        config, own = workspace.config, None
        with suppress(DamagedState):
            own = workspace.store.read("p")
        with Session(config, config.pipeline("p"), self.world, lambda _: None) as session:
            return msgspec.to_builtins(StateCopy(session).choose(own)) or {}

    def attempt(self, endpoints, pipeline, trouble=None, sweep=False, **order):
        """One run. Says whether it was a good one. `order` is more for `Workspace.run`."""
        trouble = trouble or Trouble()
        if trouble.time_limit:
            pipeline = pipeline | {"timeLimit": trouble.time_limit}
        workspace, runs = self.workspace(endpoints, pipeline), []
        with (
            self.interfering(trouble.requests),
            COMMITS.get(self.output, nullcontext)(self.disk),
            self.disk.failing(trouble.crash_at, *(trouble.full or ())),
        ):
            try:
                workspace.run("p", sweep=sweep, watch=runs.append, **order)
            except RunFailed as failure:
                assert "Unexpected" not in str(failure), failure
        [self.last_run] = runs
        state = self.project.state_path("p")
        assert not state.exists() or state.read_bytes().endswith(b"}\n"), "the state is torn"
        self.may_repeat |= any("again" in w and "written" in w for w in self.last_run.warnings)
        self.tally["runs"] += 1
        self.tally["crashes"] += self.disk.crashed
        self.tally["full disks"] += self.disk.was_full
        return self.last_run.status == "succeeded" and not self.disk.crashed

    @contextmanager
    def interfering(self, events):
        """Each event comes just before the request of its number: a fault's name, or a change."""
        count, down, token = 0, False, self.server.token

        def before(request):
            nonlocal count, down
            self.tick()
            due = [event for at, event in events if at == count]
            count += 1
            faults = [event for event in due if isinstance(event, str)]
            for event in due:
                self.tally["faults" if event in faults else "changes in mid-run"] += 1
                if event not in faults:
                    self.apply(event)
            if "credentials" in due:
                self.server.token = "rotated"
            if "page tokens" in due:
                self.expire_page_tokens()
            down |= "outage" in due
            if down or "500" in due:
                return Response(b"<html>Bad gateway</html>", 502)
            if "429" in due:
                return Response({}, 429, {"Retry-After": "3"})
            if "cut" in due:
                return Response({"issues": [], "data": []}, cut=True)
            return next(filter(None, (self.lie(fault, request) for fault in faults)), None)

        self.server.before = before
        try:
            yield
        finally:
            self.server.token, self.server.before = token, lambda _: None

    def lie(self, fault, request):
        """The reply of a fault that comes with a good status. A history may know more of them."""
        if fault != "error in a 200":
            return None
        said = "The search timed out."
        return Response({"data": [], "errors": {"search": said}, "errorMessages": [said]})

    def tick(self):
        """Called whenever time may have passed."""


def simulate(machine, histories, start_seed=0, shrink=True, **fixed):
    """`fixed` takes the place of what a history would draw at its start."""
    phases = [Phase.generate, Phase.shrink] if shrink else [Phase.generate]
    options = settings(
        max_examples=histories,
        stateful_step_count=10,
        derandomize=False,
        database=None,
        deadline=None,
        phases=phases,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        verbosity=Verbosity.normal,
    )
    with (
        # Left to itself, Hypothesis spends most of its examples on near copies of the others.
        patch.object(ConjectureRunner, "generate_mutations_from", lambda *_: None),
        # It also draws numbers that it finds in the modules that happen to have been imported.
        patch.object(providers, "_get_local_constants", Constants),
    ):
        run_state_machine_as_test(seed(start_seed)(lambda: machine(fixed)), settings=options)
