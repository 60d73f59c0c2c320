"""What the owner of a copy does to it: reloads, backfills, restores, edits by hand, and repairs."""

from collections import Counter
from itertools import count

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from headwater.errors import HeadwaterError
from headwater.support import moments

from support.simulation.copying import CopyingHistory, as_name, batches, in_order, runs
from support.simulation.history import FAULTS
from support.simulation.oracle import Excuse, Fate, Row, differences
from support.simulation.shop import LIES

DAMAGED_STATE = b'{"version": 2, "tables": 7}\n'
DAMAGE = ["delete", "edit", "add", "mark", "unmark", "empty", "drop"]
EDITS = {
    "edit": {"revision": "-1"},
    "mark": {"_deleted_at": "'2027-01-01'", "_deleted_reason": "'gone'"},
    "unmark": {"_deleted_at": "NULL", "_deleted_reason": "NULL"},
}

filters = st.tuples(st.sampled_from([False, False, True]), st.sampled_from([None, None, 1, 2]))
one_run = runs.map(lambda troubles: troubles[0])
damages = st.tuples(st.sampled_from([*DAMAGE, "delete", "edit", "add"]), st.integers(0, 60))
faults = st.lists(st.tuples(st.integers(0, 12), st.sampled_from([*FAULTS, *LIES])), max_size=1)


class TendedHistory(CopyingHistory):
    """A subclass also gives `changed_between(start, end)`: the names that a backfill must bring."""

    by_time = sends_until = False

    def start(self, output):
        super().start(output)
        self.strays = count(9000)  # IDs of rows that are added by hand

    @rule(filters=filters, trouble=one_run, back=st.booleans())
    def change_the_filters(self, filters, trouble, back):
        earlier = self.dropping, self.edition
        self.choose_filters(filters)
        self.tally["reloads"] += filters != earlier
        self.run(trouble)
        if back:
            self.choose_filters(earlier)

    @rule(how=st.sampled_from(["reset", "delete", "damage"]), trouble=one_run)
    def lose_the_state(self, how, trouble):
        path = self.project.state_path("p")
        if how == "reset":
            self.reset()
        elif path.exists():
            self.disk.put(path, DAMAGED_STATE if how == "damage" else None)
            self._lose_what_was_sent()
        self.tally["reloads"] += 1
        self.run(trouble)

    @rule(what=st.sampled_from(["tables", "state"]), batch=batches, trouble=one_run)
    def restore_a_backup(self, what, batch, trouble):
        of_tables = what == "tables" and self.store
        state = self.project.state_path("p")
        if restore := self.store.back_up() if of_tables else self.disk.back_up(state):
            self.change_and_run_into_trouble(batch, [trouble])
            restore()
            self._lose_what_was_sent()
            self.tally["restores"] += 1

    @precondition(lambda self: self.store and not self.in_tables)
    @rule(batch=batches, trouble=one_run)
    def have_hidden_parts_cleaned_up(self, batch, trouble):
        self.change_and_run_into_trouble(batch, [trouble])
        for part in self.project.folder.glob("lake/*/.*.tmp"):
            self.disk.put(part, None)
            self.tally["lost parts"] += 1

    def _lose_what_was_sent(self):
        """Every other output carries a copy of state."""
        self.state_was_lost = True
        if self.output == "hook":
            self.oracle.forget(row.name for row in self.delivered())

    @precondition(lambda self: self.by_time)
    @rule(
        back=st.sampled_from([500, 20_000, 150_000]),
        ends=st.booleans(),
        trouble=one_run,
        again=st.booleans(),  # if it does not finish
    )
    def backfill(self, back, ends, trouble, again=True):
        now = int(self.clock.time)
        start, end = now - back, now - back // 2 if ends and self.sends_until else None
        span = {"since": moments.at(start), "until": end and moments.at(end)}
        watermark = self.state_in_force().get("lastTimestamp")
        due, earlier = self.changed_between(start, end or now), Counter(self.delivered())
        before, self.may_repeat = self.expected(), True
        if not (good := self.run(trouble, **span)):
            earlier &= Counter(self.delivered())  # a crash takes what a failed run had not synced
            good = again and self.run(**span)
        assert self.state_in_force().get("lastTimestamp") == watermark, "a watermark has moved"
        if good:
            self.tally["backfills"] += 1
            got = Counter(self.delivered()) - (Counter() if self.in_tables else earlier)
            for name, wanted in self.expected().items():
                if name in due and wanted == before[name] and not isinstance(wanted, Fate):
                    assert got[Row(name, wanted, None)], f"{name} is lost to the backfill"

    @precondition(lambda self: self.in_tables)
    @rule(damages=st.lists(damages, min_size=1, max_size=4), repair=st.booleans())
    def damage_by_hand(self, damages, repair):
        for kind, pick in damages:
            if names := in_order(row.name for row in self.delivered()):
                self._damage(kind, names[pick % len(names)])
        if repair:
            self.verify()
            self.run_calmly(repair=True)
            self.assert_true_copy()
            self.verify()
            self.tally["repairs"] += 1

    def _damage(self, kind, name):
        if kind == "add":
            name = (*name[:-1], next(self.strays))
        columns = [*self.key_columns[: len(name) - 1], "id"]
        table = self.table_names[len(name) - 1]
        key = {column: f"'{id}'" for column, id in zip(columns, name, strict=True)}
        row = " AND ".join(map(" = ".join, key.items()))
        match kind:
            case "add":
                self.store.insert(table, key | EDITS["edit"])
            case "delete":
                self.store.delete(table, row)
            case "empty":
                self.store.delete(table)
            case "drop":
                self.store.drop(table)
            case _ if EDITS[kind].keys() <= self.store.rows(table)[0].keys():
                self.store.update(table, EDITS[kind], row)
        if kind not in ("empty", "drop"):  # the next run must notice those
            self.oracle.excuse([name], Excuse.LOST | Excuse.MARKED)
        self.tally["edits by hand"] += 1

    @precondition(lambda self: self.store)
    @rule(faults=faults)
    def verify(self, faults=()):
        """At any time it names just what differs, and writes nothing. After a fault it may fail."""
        self.settle()
        before = Counter(self.delivered()), self.project.state("p")
        try:
            with self.interfering(faults):
                found = self.workspace(self.endpoints, self.pipeline).verify("p")
        except HeadwaterError as error:
            lacks_index = self.state_was_lost and "has no index" in str(error)
            assert faults or lacks_index or self.may_fail(str(error)), error
            return
        finally:
            after = Counter(self.delivered()), self.project.state("p")
            assert after == before, "verify has written"
        expected = self.expected()
        said = {
            name: kind
            for kind in ("missing", "stale", "surplus")
            for name in (as_name(it.split()[-1].split("/")) for it in getattr(found, kind))
            if expected.get(name) is not Fate.OPTIONAL
        }
        wanted = differences(self.delivered(), self.as_verify_sees(expected))
        assert said == wanted, f"verify is wrong about {said.items() ^ wanted.items()}"
        self.tally["verifies"] += 1

    def as_verify_sees(self, expected):
        return expected
