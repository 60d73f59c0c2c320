"""What each sample holds: a pipeline, the runs that it had, and how the last of those ended."""

from dataclasses import dataclass, field
from itertools import product

from released import outputs, sources
from released.sources import DAY, START, stamp

from support import tracker
from support.project import Project
from support.world import fake_world

NAME = "copy"  # of the pipeline
TIME_LIMIT = 1800
STEP = 7200  # seconds from one run to the next. The source changes before each

JIRA_TABLES = [
    "issues",
    "comments",
    "worklogs",
    "changelog",
    "links",
    "sprint_issues",
    "field_history",
    "projects",
    "users",
    "statuses",
    "fields",
    "boards",
    "sprints",
    "components",
    "versions",
]
PAGING = {
    "cursor": {"type": "cursor", "param": "cursor", "nextField": "next"},
    "page-total": {"type": "page", "param": "page", "firstPage": 1, "totalField": "total"},
    "page": {"type": "page", "param": "page", "firstPage": 1},
}
SINCE = {"queryParam": "since"}
WINDOWS = {"untilParam": "until", "window": "1d", "initial": stamp(START - 9 * DAY)}
WATERMARKS = {
    "timestamp": {"timestamp": SINCE},
    "id": {"id": {"idField": "id", "queryParam": "after_id"}},
    "none": {},
    "windows": {"timestamp": SINCE | WINDOWS},
    "initial": {"timestamp": SINCE | {"initial": stamp(START - 3 * DAY)}},
}


@dataclass(frozen=True)
class Case:
    output: str
    source: str = "orders"  # or children, jira, jira-datacenter or jira-large
    key: bool = True
    watermark: str = "timestamp"
    paging: str = "cursor"
    state: str = "files"  # or postgres
    runs: tuple[str, ...] = ("load", "sweep", "poll")  # a backfill follows its load at once
    # How the last run ended:
    #   stopped, killed         after the first checkpoint whose state matches the pattern `once`
    #   killed-after-flush      the output has the records, and state does not
    #   killed-before-publish   state has them too
    ending: str = "finished"
    once: str = field(default="", repr=False)

    @property
    def uses_postgres(self):
        return "postgres" in (self.output, self.state)

    @property
    def upserts(self):
        return self.key and self.output in outputs.TABLES

    @property
    def pages_by_number(self):
        """Such a list keeps no position, and takes no `timeLimit`. Only a cancel stops it."""
        return self.paging != "cursor"

    @property
    def in_a_sweep(self):
        return self.runs[-1] == "sweep" and self.ending != "finished"

    @property
    def steps(self):
        """How often the source changed before the last run."""
        return sum(run in ("sweep", "poll") for run in self.runs)


class Scene:
    """A case's folder and servers, with the source filled and the clock at the first run."""

    def __init__(self, case, folder):
        self.case, self.folder = case, folder
        world = fake_world(START)
        self.clock, self.project = world.clock, Project(folder, world)
        self.source = world.transport.add(_source(case, self.clock.now))
        world.transport.add(outputs.Receiver(self.clock.now, folder))
        self.source.fill()
        self.source.changed.clear()

    def change(self, step):
        self.clock.time = START + step * STEP
        self.source.change(step)

    def rows(self):
        """Each row or line of the output, with its key."""
        return [
            (self.source.key(table, row), row)
            for table in self.source.tables
            for row in outputs.rows(self.case.output, self.folder, table)
        ]

    def config(self):
        case = self.case
        endpoints = {"api": self.source.endpoint(), "out": outputs.ENDPOINTS[case.output]}
        pipeline = _pipeline(case)
        if not case.pages_by_number:
            pipeline["timeLimit"] = f"{TIME_LIMIT}s"
        config = {"endpoints": endpoints, "pipelines": {NAME: pipeline}}
        if case.state == "postgres":
            endpoints["ops"] = {"type": "postgres", "url": outputs.POSTGRES, "schema": "ops"}
            config["runtime"] = {"state": "ops"}
        return config


def _source(case, now):
    if case.source == "orders":
        count = 26 if case.once else 8
        return sources.Orders(now, count, total=case.paging == "page-total")
    if case.source == "children":
        return sources.Projects(now)
    if case.source == "jira-large":
        return sources.Jira(now, ["issues", "comments"], cloud=True, more=330)
    return sources.Jira(now, JIRA_TABLES, cloud=case.source == "jira", more=0)


def _pipeline(case):
    if case.source == "children":
        return tracker.nested("out", notes={"when": "parentChanges"})
    if case.source == "jira-large":
        input = {"endpoint": "api", "datasets": ["issues", "comments"], "fields": ["summary"]}
        return {"input": input, "output": {"endpoint": "out"}}
    if case.source != "orders":
        return {"input": {"endpoint": "api", "datasets": "all"}, "output": {"endpoint": "out"}}
    input = {"endpoint": "api", "path": "/orders", "dataField": "data"}
    input["pagination"] = PAGING[case.paging]
    if case.key:
        input["key"] = "id"
    if WATERMARKS[case.watermark]:
        input["statePersistence"] = WATERMARKS[case.watermark]
    # The pin, or the receiver, refuses one order.
    table = {"table": "orders", "columns": {"quantity": "integer"}}
    output = {"path": "/orders"} if case.output == "http" else table
    return {"input": input, "output": {"endpoint": "out"} | output}


def _finished():
    for output, key, mark in product(outputs.ENDPOINTS, (True, False), ("timestamp", "id", "none")):
        runs = ("load", "sweep" if key and output in outputs.TABLES else "poll", "poll")
        name = f"{output}-{'key' if key else 'keyless'}-{mark.replace('none', 'no-watermark')}"
        yield name, Case(output, key=key, watermark=mark, runs=runs)
    for output in ("postgres", "jsonl", "http"):
        yield f"{output}-state-in-postgres", Case(output, state="postgres")
    for source, output in product(("children", "jira"), ("sqlite", "jsonl")):
        yield f"{source}-{output}", Case(output, source)
        yield f"{source}-{output}-state-in-postgres", Case(output, source, state="postgres")
    yield "jira-datacenter-sqlite", Case("sqlite", "jira-datacenter")


def _interrupted():
    load, sweep = ("load",), ("load", "sweep")
    lists = {
        "cursor": ({}, r'"read":\d\d'),
        "page-total": ({"paging": "page-total"}, '"chunks"'),
        "page": ({"paging": "page"}, r'"chunks":\[(\[[^]]*\],){3}'),
        "windows": ({"watermark": "windows"}, r'"windows":.*"position".*"covered"'),
    }
    for ending in ("stopped", "killed"):

        def case(output, runs, once, ending=ending, **more):
            return Case(output, runs=runs, ending=ending, once=once, **more)

        for name, (more, once) in lists.items():
            for output in ("sqlite", "jsonl"):
                yield f"{ending}-load-{name}-{output}", case(output, load, once, **more)
            once = f'(?=.*"sweep":true)(?=.*{"" if "paging" in more else once})'
            yield f"{ending}-sweep-{name}", case("sqlite", sweep, once, **more)
        halfway = lists["cursor"][1]
        for output in ("delta", "http"):
            yield f"{ending}-load-cursor-{output}", case(output, load, halfway)
        yield f"{ending}-load-keyless", case("sqlite", load, halfway, key=False)
        yield f"{ending}-load-id", case("jsonl", load, halfway, watermark="id")
        for runs in (load, sweep):
            name = f"{ending}-{runs[-1]}-state-in-postgres"
            yield name, case("postgres", runs, halfway, state="postgres")
        again = r'"read":\d\d[^}]*"leg":"again"'
        yield f"{ending}-sweep-second-reading", case("sqlite", sweep, again)
        older = r'(?=.*"stage":"older")(?=.*"errand":.*"position")'
        runs = ("load", "backfill", "sweep")
        yield f"{ending}-sweep-before-initial", case("sqlite", runs, older, watermark="initial")
        notes = r'"notes":\{[^}]*"reached":"issues/2'
        for output in ("sqlite", "jsonl"):
            yield f"{ending}-load-children-{output}", case(output, load, notes, source="children")
            name = f"{ending}-load-jira-{output}"
            yield name, case(output, load, '"written":true', source="jira-large")
        yield f"{ending}-sweep-children", case("sqlite", sweep, notes, source="children")


def _killed_in_a_checkpoint():
    for ending in ("killed-after-flush", "killed-before-publish"):
        runs = {"runs": ("load", "poll"), "ending": ending}
        for output in outputs.FILES:
            yield f"{ending}-{output}", Case(output, **runs)
        for output in outputs.TABLES:
            yield f"{ending}-{output}-keyless", Case(output, key=False, **runs)
        yield f"{ending}-jsonl-state-in-postgres", Case("jsonl", state="postgres", **runs)
        yield f"{ending}-children-jsonl", Case("jsonl", "children", **runs)


CASES = dict([*_finished(), *_interrupted(), *_killed_in_a_checkpoint()])
