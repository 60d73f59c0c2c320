"""A source of three nested tables, held in memory, and installed as a plugin for one test."""

from importlib.metadata import EntryPoint, EntryPoints

import pytest

from headwater.abilities import Sweep
from headwater.config import plugins
from headwater.contracts import ListEnd, ListStart, Records, SourceType
from headwater.settings import Endpoint, Input, TableSpec

SPECS = {
    "authors": TableSpec("authors", ("id",)),
    "books": TableSpec("books", ("author", "id"), "authors", {"id": "author"}),
    "reviews": TableSpec(
        "reviews", ("author", "book", "id"), "books", {"author": "author", "id": "book"}
    ),
    "visits": TableSpec("visits"),
}


class Library:
    """Each table is a log of versions. A poll reads on from a position, and a sweep lists."""

    def __init__(self):
        self.logs = {name: [] for name in SPECS}
        self.before_call = lambda: None
        self.tasks, self.dropped = [], []
        self.page = 1000

    def add(self, table, *records):
        self.logs[table] += records

    def delete(self, table, **values):
        """With no trace, so that only a sweep can tell."""
        log = self.logs[table]
        log[:] = [DELETED if it is DELETED or values.items() <= it.items() else it for it in log]

    def fill(self, authors=2):
        for author in range(1, authors + 1):
            self.add("authors", {"id": author, "name": f"Author {author}"})
            self.add("books", *({"author": author, "id": book} for book in (1, 2)))
            self.add("reviews", {"author": author, "book": 1, "id": 1})


DELETED = object()
LIBRARY = Library()


class LibraryInput(Input):
    shelves: list[str]
    every: float | None = None

    def tables(self, first):
        return [SPECS[name] for name in self.shelves]

    def sweep_interval(self):
        return self.every


class PlainSource:
    """Knows nothing of tasks."""

    def __init__(self, endpoint, input, context):
        self.shelves = input.shelves
        self.restart = set()

    def ingest_batch(self, filter, state, batch_size):
        LIBRARY.before_call()
        for name in self.restart:
            state.delete(name)
        self.restart = set()
        for name in self.shelves:
            log, place = LIBRARY.logs[name], state.get(name)
            if place is None:
                place = {"at": 0, "listing": True}
                yield ListStart(name)
            page = log[place["at"] : place["at"] + LIBRARY.page]
            place["at"] += len(page)
            if page:
                yield Records(name, [record for record in page if record is not DELETED])
            if place["listing"] and place["at"] == len(log):
                place["listing"] = False
                yield ListEnd(name)
            state.set(name, place)


class LibrarySource(PlainSource):
    def begin(self, task, tables):
        LIBRARY.tasks.append(task)
        self.restart = {*task.refill, *(tables if task.sweep is Sweep.START else ())}

    def dropped(self, table, records, state):
        LIBRARY.dropped += [(table, record["id"]) for record in records]


SOURCE = SourceType(Endpoint, LibraryInput, LibrarySource)
PLAIN = SourceType(Endpoint, LibraryInput, PlainSource)


def install(monkeypatch, group, **values):
    """Adds entry points, each as `module:NAME`."""
    added = [EntryPoint(name, value, f"headwater.{group}") for name, value in values.items()]
    found = plugins.entry_points()
    known = [
        point
        for name in ("sources", "filters", "sinks")
        for point in found.select(group=f"headwater.{name}")
    ]
    monkeypatch.setattr(plugins, "entry_points", lambda: EntryPoints([*known, *added]))


@pytest.fixture
def library(monkeypatch, sim):
    """`library.configure` writes the pipeline `p`."""
    install(monkeypatch, "sources", library=f"{__name__}:SOURCE", plain=f"{__name__}:PLAIN")
    LIBRARY.__init__()

    def configure(shelves="authors books reviews", to="db", type="library", **more):
        input = {"endpoint": "source", "shelves": shelves.split()} | more.pop("input", {})
        output = {"endpoint": to} | more.pop("output", {})
        endpoints = {"source": {"type": type}} | more.pop("endpoints", {})
        runtime = more.pop("runtime", None)
        sim.configure(endpoints, runtime, p={"input": input, "output": output} | more)

    LIBRARY.configure = configure
    configure()
    return LIBRARY
