"""The sources that the samples were read from. A test replays their history to go on from there.

Each has `fill()`, and `change(step)` for steps 1 to 3: an add, an edit and a delete. The samples
hold digests of these records, so never change what a source serves.
"""

import json
from datetime import UTC, datetime

from headwater.demo.jira import SampleJira
from headwater.demo.server import Response, SampleServer

from support import tracker

START = 1_800_000_000.0
DAY = 86400
RECENTLY = 60  # within `lookback`, so the next poll is served the change again and must drop it
BAD = 2  # the ID of the order that is set aside
EDITED = (3, 4, 1)  # the order that each step edits


def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Orders(SampleServer):
    """One flat list in the order of its IDs, with a record every 8 hours."""

    tables = ("orders",)

    def __init__(self, now, count, total):
        super().__init__(now)
        self.count, self.total = count, total
        self.records, self.revisions, self.has_ended = {}, 0, False
        self.served, self.changed = set(), set()

    def endpoint(self):
        return {"type": "http", "url": self.url, "concurrency": 2}

    def put(self, id, age=RECENTLY, **fields):
        self.revisions += 1
        self.changed.add(("orders", id))
        usual = {"quantity": id, "price": id + 0.5, "tags": ["a", "é"], "note": None}
        updated = stamp(self.clock() - age)
        self.records[id] = {"id": id, "revision": self.revisions, "updated": updated}
        self.records[id] |= usual | fields

    def fill(self):
        for id in range(1, self.count + 1):
            fields = {"quantity": "many"} if id == BAD else {}
            self.put(id, age=(self.count + 1 - id) * DAY / 3 + 1800, **fields)

    def change(self, step):
        self.put(self.count + step)
        self.put(EDITED[step - 1], note="Edited")
        del self.records[self.count - step]

    def answer(self, request):
        asked = request.query
        listed = [
            record
            for id, record in sorted(self.records.items())
            if asked.get("since", "") <= record["updated"] <= asked.get("until", "9")
            and id > int(asked.get("after_id", 0))
        ]
        rest = [it for it in listed if it["id"] > int(asked.get("cursor", "c0")[1:])]
        rest = rest[(int(asked.get("page", 1)) - 1) * 2 :]
        body = {"data": rest[:2]}
        if self.total:
            body["total"] = len(listed)
        if "page" not in asked:
            body["next"] = f"c{rest[1]['id']}" if rest[2:] else None
        # After its last page, a first load looks at the first page again for hidden old records.
        is_look = self.has_ended and "cursor" not in asked and asked.get("since", "") < "1971"
        self.served |= set() if is_look else {("orders", it["id"]) for it in body["data"]}
        self.has_ended |= "cursor" in asked and not rest[2:]
        return Response(body)

    def key(self, table, row):
        return table, int(row["id"])

    def version(self, row):
        return int(row["revision"])

    def versions(self):
        good = [it for it in self.records.values() if it["quantity"] != "many"]
        return {("orders", it["id"]): it["revision"] for it in good}


class Projects(tracker.Tracker):
    """Three levels. An issue changes with its notes, as `when: parentChanges` needs."""

    tables = tracker.TABLES

    def __init__(self, now):
        super().__init__(now)
        self.page_size = 2
        self.served, self.changed = set(), set()

    def endpoint(self):
        return {"type": "http", "url": self.url, "concurrency": 2}

    def fill(self):
        super().fill(projects=3, issues=3, notes=2)

    def change(self, step):
        for name in [(step, 1), (step, 1, 1), (step, 4), (step, 4, 1), (3 + step,)]:
            self.put(*name, age=RECENTLY)
        self.delete(step, 1, 2)
        self.delete(step, 2)
        self.changed |= {self._key(it) for it in self.records if it[:2] in [(step, 1), (step, 4)]}
        self.changed.add(self._key((3 + step,)))

    def answer(self, request):
        reply = super().answer(request)
        if reply.status == 200:
            parent = [int(part) for part in request.path.split("/")[2::2]]
            self.served |= {self._key((*parent, it["id"])) for it in reply.body}
        return reply

    def _key(self, name):
        return self.tables[len(name) - 1], *name

    def key(self, table, row):
        return table, *map(int, tracker.name_of(row))

    def version(self, row):
        return int(row["revision"])

    def versions(self):
        return {self._key(name): it for name, it in self.revision_of_each().items()}


class Jira(SampleJira):
    """A site with a row for every dataset. `more` issues make a load take several requests."""

    def __init__(self, now, tables, cloud, more):
        super().__init__(cloud, now)
        self.tables, self.more, self.changed = tables, more, set()
        self.attaching = False  # the release's sample site had no such field

    def endpoint(self):
        return super().endpoint() | {"concurrency": 1}

    @property
    def served(self):
        return {("issues", str(id)) for id in self.fetched}

    def fill(self):
        site = self.site
        sprint = site.add_sprint(site.add_board("ENG"))
        self.issues = site.fill("ENG", 6, components=["API"], fix_versions=["1.0"])
        for issue in self.issues:
            site.edit(issue, 9000, sprint=sprint, status="In Progress")
            site.comment(issue, "Hello", 8000)
            site.log_work(issue, 60, 7000)
        site.link(*self.issues[:2], age=6000)
        if self.more:
            site.fill("ENG", self.more)

    def change(self, step):
        edited, deleted = self.issues[step - 1], self.issues[-step]
        added = self.site.add("ENG", RECENTLY)
        self.site.edit(edited, RECENTLY + 1, summary=f"Edit {step}")
        self.site.comment(edited, f"Comment {step}", RECENTLY)
        self.site.delete(deleted)
        self.changed |= {("issues", str(it.id)) for it in (added, edited)}

    def key(self, table, row):
        return table, str(row["id"])

    def version(self, row):
        return json.dumps({k: v for k, v in row.items() if not k.startswith("_")}, sort_keys=True)
