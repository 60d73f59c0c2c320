"""Lists that are sound, busy, capped, limited by age or unstable, behind each type of paging.

A story is a first load and three daily runs, with changes between them. No run may mark a record
that exists. A pipeline that calls itself well must have a true copy.
"""

import tempfile
from base64 import b16decode, b16encode
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from headwater import RunFailed
from headwater.demo.server import Response, SampleServer
from headwater.support import moments

from support.project import Project
from support.simulation.history import IN_MEMORY, START
from support.world import fake_world

DAY = 86400
KINDS = ["sound", "busy", "capped", "limited by age", "unstable"]
PAGING = {
    "none": None,
    "link": {"type": "link"},
    "keyset": {"type": "cursor", "param": "after", "nextField": "next"},
    "opaque offset": {"type": "cursor", "param": "token", "nextField": "next"},
    "offset": {"type": "offset", "param": "offset"},
    "page": {"type": "page", "param": "page", "firstPage": 1},
}


def stamp(seconds):
    return moments.rfc3339(moments.at(seconds))


class Catalogue(SampleServer):
    def __init__(self, clock, rng, kind):
        super().__init__(clock.now)
        self.rng, self.kind, self.keep_requests, self.latency = rng, kind, 0, 0.2
        by_place = ["link", "opaque offset", "offset", "page"]
        self.paging = rng.choice(by_place if kind == "unstable" else list(PAGING))
        self.has_total, self.newest_first = rng.random() < 0.5, rng.random() < 0.5
        self.by_change = rng.random() < 0.3  # sorted by the time of last change, and not by ID
        self.size, self.cap, count = rng.choice([20, 50]), None, rng.randint(1, 300)
        if kind == "capped":
            self.cap = 100 if self.paging == "none" or self.has_total else 1000
            self.size, count = self.cap // 4, self.cap + rng.randint(-25, 25)
        elif kind != "sound":
            count += 60
        self.busy = rng.choice([0.05, 0.2, 0.5, 1]) * (kind == "busy")  # changes for each request
        self.records, self.changes = {}, 0
        for number in range(count):
            self.add((count - number) / count * 40 * DAY)

    def add(self, age=0):
        self.changes += 1
        self.records[self.changes] = {"id": self.changes}
        self.edit(self.changes, age)

    def edit(self, id, age=0):
        self.changes += 1
        self.records[id] = {"id": id, "at": stamp(self.clock() - age), "revision": self.changes}

    def change(self):
        what = self.rng.choice(["add", "add", "edit", "delete"])
        id = self.rng.choice(list(self.records) or [None])
        if what == "add" or id is None:
            self.add()
        elif what == "edit":
            self.edit(id)
        else:
            del self.records[id]

    def answer(self, request):
        if self.rng.random() < self.busy:
            self.change()
        query = request.query
        since = query.get("since", stamp(self.clock() - 30 * DAY) * (self.kind == "limited by age"))
        found = sorted((it for it in self.records.values() if it["at"] >= since), key=self._rank)
        total, found = {"total": len(found)} if self.has_total else {}, found[: self.cap]
        if self.paging == "none":
            return Response({"data": found} | total)
        if (start := self._start(query, found)) < 0:
            return Response({"message": "Out of range"}, 400)
        if self.kind == "unstable":  # groups of 30 tie, and each request breaks the ties its way
            turn = Random(start)
            found = [
                it
                for _, it in sorted((at // 30 + turn.random(), it) for at, it in enumerate(found))
            ]
        page, end = found[start : start + self.size], start + self.size
        body, headers = {"data": page} | total, {}
        if end < len(found) and self.paging == "link":
            headers["Link"] = f'<?{urlencode(query | {"offset": end})}>; rel="next"'
        elif end < len(found) and "cursor" in PAGING[self.paging].values():
            place = self._rank(page[-1]) if self.paging == "keyset" else end
            body["next"] = "c" + b16encode(str(place).encode()).decode()
        return Response(body, headers=headers)

    @property
    def skips_on_delete(self):
        """A limit in docs/promises.md: the server's own link or cursor passes over a record."""
        return self.busy and self.paging in ("link", "opaque offset")

    def _rank(self, record):
        return record["revision" if self.by_change else "id"] * (-1 if self.newest_first else 1)

    def _start(self, query, found):
        if token := query.get("after") or query.get("token"):
            place = int(b16decode(token[1:]))
            return place if "token" in query else sum(self._rank(it) <= place for it in found)
        return int(query.get("offset", 0)) + (int(query.get("page", 1)) - 1) * self.size


def tell(seed, kind):
    """Counts the story's runs, and those after which the pipeline was not well."""
    rng, world, tally = Random(f"{kind} {seed}"), fake_world(START), Counter()
    api = world.transport.add(Catalogue(world.clock, rng, kind))
    polls = kind == "limited by age" or rng.random() < 0.5
    input = {"endpoint": "api", "dataField": "data", "key": "id", "pagination": PAGING[api.paging]}
    input["statePersistence"] = {"timestamp": {"queryParam": "since"}} if polls else {}
    with tempfile.TemporaryDirectory(dir=IN_MEMORY) as folder:
        project = Project(Path(folder), world)
        pipeline = {"input": input, "output": {"endpoint": "db", "table": "t"}}
        project.configure({"api": {"type": "http", "url": api.url}}, t=pipeline)
        for day in range(4):
            before, troubles = set(api.records), None
            with suppress(RunFailed):
                troubles = project.run().warnings
            with project.load() as workspace:
                is_well = workspace.health("t").well
            story = f"{kind} {seed}, day {day}, polls {polls}: {api.paging}, {troubles}"
            marked = _check(project, api, before, story, is_well=is_well)
            tally[f"records of {kind} lists that two readings skipped"] += marked
            tally[f"runs of {kind} lists"] += 1
            tally[f"runs of {kind} lists that raised an alarm"] += not is_well
            for _ in range(rng.randint(1, 25)):
                api.change()
            world.clock.time += DAY + 3600
    return tally


def _check(project, api, before, story, *, is_well):
    """Gives the number of existing records that were marked."""
    has_table = project.sql("SELECT 1 FROM sqlite_master WHERE name = 't'")
    rows = {row["id"]: row["_deleted_at"] for row in project.rows("t")} if has_table else {}
    lasting, live = before & set(api.records), {id for id in rows if not rows[id]}
    marked = len(lasting & rows.keys() - live)
    assert not marked or api.skips_on_delete, f"existing records were marked: {story}"
    if not is_well:
        return marked
    assert all(id in before or id > max(before, default=0) for id in live), f"no marks: {story}"
    if not _is_unknowable(api):
        assert lasting <= live, f"{len(lasting - live)} records are missing: {story}"
    return marked


def _is_unknowable(api):
    """Each of these is a limit in docs/promises.md."""
    hides_a_cap = api.kind == "capped" and api.paging != "none" and not api.has_total
    may_skip = api.skips_on_delete or (api.busy and api.by_change)
    return hides_a_cap or may_skip
