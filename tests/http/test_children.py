"""Lists inside lists."""

import json

import pytest

from headwater import RunFailed
from headwater.demo.server import Response
from headwater.engine.runner import Runner
from headwater.errors import UsageError
from headwater.sinks.sql.sink import SqlSink
from headwater.support import moments

from support.tracker import SINCE, Tracker, lines, live, nested, rows_of

WAITS = {"when": "parentChanges"}
UNTIMED = {"statePersistence": {}}
NOT_TWO = [
    {"type": "condition", "tables": "projects", "expression": "record.id != 2 || has(record.back)"}
]


@pytest.fixture
def tracker(sim, world):
    tracker = world.transport.add(Tracker(world.clock.now))
    tracker.fill(3, 7, 2)

    def configure(*args, pipeline=None, endpoint=None, root=None, **parts):
        api = {"type": "http", "url": tracker.url, "retries": 0} | (endpoint or {})
        made = nested(*args, root={"deletions": "mark"} | (root or {}), **parts)
        sim.configure({"api": api}, t=made | (pipeline or {}))

    tracker.configure = configure
    configure()
    return tracker


def refusing(tracker, path, status):
    tracker.before = lambda request: Response({}, status) if request.path == path else None


def assert_true(sim, tracker):
    assert live(sim) == tracker.revision_of_each()


def assert_each_once(sim, tracker):
    assert sorted(lines(sim)) == sorted(tracker.revision_of_each().items())


def test_a_poll_finds_the_children_of_unchanged_parents_and_a_new_parents_history(sim, tracker):
    assert sim.run().tables == {"projects": 3, "issues": 21, "notes": 42}
    tracker.put(2, 8), tracker.put(3, 5, 9), tracker.put(4), tracker.put(4, 1, age=10**7)
    tracker.delete(1, 1, 1)
    run = sim.run()
    assert (run.written, run.marked, run.warnings) == (4, 1, [])
    assert_true(sim, tracker)


@pytest.mark.parametrize("settings", [{}, {"root": UNTIMED, "issues": UNTIMED}], ids=str)
def test_files_get_each_version_once(sim, tracker, settings):
    tracker.configure("lake", **settings)
    sim.run()
    tracker.put(2, 8), tracker.put(3, 5, 9)
    sim.run(), sim.run()
    assert_each_once(sim, tracker)


@pytest.mark.parametrize("output", ["db", "lake"])
def test_verify_names_the_descendants_of_a_surplus_parent(sim, tracker, output):
    tracker.configure(output)
    sim.run()
    before = set(tracker.records)
    tracker.delete(2), tracker.delete(3, 4), tracker.delete(1, 1, 1)
    tables = [None, "projects", "issues", "notes"]
    gone = [f"{tables[len(it)]} {'/'.join(map(str, it))}" for it in before - set(tracker.records)]
    found = sim.load().verify("t")
    assert sorted(found.surplus) == sorted(gone) and found.counts == {"surplus": 26}
    assert sim.run(sweep=True).marked == 26 and not sim.load().verify("t")


@pytest.mark.parametrize("named", [0, 100])
def test_verify_counts_each_row_below_a_tombstone_once(sim, api, monkeypatch, named):
    monkeypatch.setattr("headwater.engine.verification.MOST_NAMED", named)
    orders = [{"id": id, "lines": [{"sku": "A"}, {"sku": "B"}]} for id in (1, 2, 3)]
    children = {
        "lines": {"field": "lines", "key": "sku"},
        "parts": {"path": "/items/{t.id}/parts", "dataField": "data", "key": "id"},
    }
    api.serve(
        lambda request: {"data": [{"id": 7}] if "parts" in request.path else orders},
        "db",
        children=children,
        deletedIf="has(record.gone)",
    )
    sim.run()
    orders[1:] = [{"id": 2, "gone": True}]
    assert sim.load().verify("t").counts == {"surplus": 8}


@pytest.mark.parametrize("name", [(2,), (2, 3)])
def test_a_deleted_parent_takes_its_descendants_and_brings_them_back(sim, tracker, name):
    sim.run()
    before = dict(tracker.records)
    tracker.delete(*name)
    assert sim.load().verify("t").surplus
    assert not sim.run(sweep=True).warnings
    assert_true(sim, tracker)
    assert not sim.run().warnings
    assert not [it for it in sim.state("t")["entries"] if it.endswith("issues/2/3")]
    tracker.records = before
    tracker.put(*name)
    sim.run()
    assert_true(sim, tracker)


def test_a_parent_that_only_the_list_drops_keeps_its_children_current(sim, tracker):
    tracker.configure(root={"deletions": "ignore"} | UNTIMED)
    sim.run()
    tracker.before = lambda request: Response([]) if request.path == "/projects" else None
    tracker.put(2, 8), tracker.delete(3)
    run = sim.run()
    assert (run.written, run.marked, run.warnings) == (1, 0, [])


def test_parents_that_a_sweep_may_not_mark_are_still_read(sim, tracker):
    tracker.fill(20, 1, 0)
    sim.run()
    tracker.before = lambda request: Response([]) if request.path == "/projects" else None
    assert "too many to take on trust" in sim.failure(sweep=True)
    tracker.put(15, 2)
    sim.run()
    assert_true(sim, tracker)


def test_in_files_a_parent_that_is_gone_is_marked_with_its_children_until_it_is_back(sim, tracker):
    tracker.configure("lake", root=UNTIMED, notes=False)
    sim.run()
    before = dict(tracker.records)
    tracker.delete(2)
    assert sim.run().marked == 1 + 7
    tracker.records = before
    assert sim.run().tables == {"projects": 1, "issues": 7}
    assert sim.run().written == 0 and not sim.load().verify("t")


@pytest.mark.parametrize("status", [403, 404, 500])
@pytest.mark.parametrize("sweep", [False, True])
def test_a_refused_parent_stops_no_other_and_keeps_its_rows(sim, tracker, world, status, sweep):
    sim.run()
    tracker.put(2, 8), tracker.put(3, 8), tracker.delete(3, 1, 1)
    world.clock.time += 5000
    refusing(tracker, "/projects/2/issues", status)
    said = sim.failure(sweep=sweep) if status == 500 else sim.run(sweep=sweep).warnings[0]
    assert "issues for the record with id=2 in projects" in said and str(status) in said
    assert live(sim).keys() == tracker.records.keys() - {(2, 8)}
    refusing(tracker, None, 0)
    sim.run()
    assert_true(sim, tracker)


def test_a_list_that_broke_off_is_not_taken_for_whole_by_the_next_listing(sim, tracker):
    tracker.configure(issues=UNTIMED)
    sim.run()
    tracker.before = lambda r: Response({}, 403) if "after" in r.query and "/2/" in r.path else None
    sim.run()
    refusing(tracker, None, 0)
    assert not sim.run().marked


def test_a_wrong_path_fails_the_run(sim, tracker):
    tracker.configure(issues={"path": "/projects/x{projects.id}/issues"})
    assert "refused for all 3 parents" in sim.failure()


@pytest.mark.parametrize("status", [401, 500])
def test_an_api_that_is_down_is_not_asked_for_every_parent(sim, tracker, status):
    tracker.fill(100, 1, 0)
    tracker.before = lambda request: Response({}, status) if "issues" in request.path else None
    assert str(status) in sim.failure() and len(tracker.requests) < 50
    refusing(tracker, None, 0)
    sim.run()
    assert_true(sim, tracker)


def test_parent_changes_reads_only_those_and_a_sweep_reads_all(sim, tracker):
    tracker.configure(notes=WAITS)
    sim.run()
    tracker.put(1, 2), tracker.delete(1, 2, 1), tracker.delete(3, 3, 1), tracker.asked()
    assert sim.run().marked == 1
    assert [path for path in tracker.asked() if "notes" in path] == ["/projects/1/issues/2/notes"]
    assert sim.run().requests == 4
    assert sim.run(sweep=True).marked == 1
    assert_true(sim, tracker)


def test_a_changed_parent_is_owed_its_reading_until_it_has_had_it(sim, tracker, world):
    tracker.configure(notes=WAITS)
    sim.run()
    tracker.put(1, 2), tracker.put(1, 2, 3)
    refusing(tracker, "/projects/1/issues/2/notes", 403)
    world.clock.time += 5000
    sim.run()
    refusing(tracker, None, 0)
    sim.run()
    assert_true(sim, tracker)


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("notes", [{}, WAITS], ids=str)
def test_time_limited_runs_add_up(sim, tracker, output, notes):
    tracker.latency = 1
    limits = {"pipeline": {"timeLimit": "4s"}, "endpoint": {"concurrency": 2}}
    tracker.configure(output, notes=notes, **limits)
    for sweep in [False, True][: 1 + (output == "db")]:
        runs = [sim.run(sweep=sweep)]
        while runs[-1].status == "stopped" and len(runs) < 30:
            runs.append(sim.run())
        assert runs[-1].status == "succeeded" and len(runs) > 4
        (assert_true if output == "db" else assert_each_once)(sim, tracker)
        tracker.delete(1, 1, 1), tracker.delete(1, 4), tracker.delete(3, 7, 2)


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("untimed", [{}, UNTIMED], ids=str)
def test_a_child_that_is_added_loads_its_history_alone(sim, tracker, output, untimed):
    filters = {"pipeline": {"filters": NOT_TWO}, "root": untimed}
    tracker.configure(output, issues=False, **filters)
    sim.run()
    tracker.configure(output, notes=False, **filters)
    assert sim.run().tables == {"projects": 0, "issues": 14}
    tracker.configure(output, notes=WAITS | {"query": {"v": "{projects.revision}"}}, **filters)
    assert sim.run().tables == {"projects": 0, "issues": 0, "notes": 28}
    assert not [path for path in tracker.asked() if "projects/2" in path]


def test_an_emptied_child_is_filled_again_alone(sim, tracker):
    sim.run()
    sim.sql("DELETE FROM issues")
    assert sim.run().tables == {"projects": 0, "issues": 21, "notes": 0}


def test_a_parent_that_a_filter_drops_takes_its_children_until_it_is_back(sim, tracker):
    tracker.configure(pipeline={"filters": NOT_TWO})
    for back in (False, True, False, True):
        tracker.put(2, **{"back": True} if back else {})
        sim.run(), sim.run()
        assert live(sim).keys() == {it for it in tracker.records if back or it[0] != 2}


def test_a_parent_that_was_set_aside_is_read_once_it_has_its_row(sim, tracker):
    sim.sql("CREATE TABLE projects (id INTEGER PRIMARY KEY CHECK (id != 2))")
    sim.run(), sim.run()
    mend = "UPDATE sqlite_schema SET sql = replace(sql, 'id != 2', 'true')"
    sim.script(f"PRAGMA writable_schema = ON; {mend}")
    sim.run(retry=True)
    tracker.put(2, 8)
    sim.run()
    assert_true(sim, tracker)


def test_a_parents_tombstone_marks_its_descendants(sim, tracker):
    tracker.configure(root={"deletedField": "gone"})
    sim.run()
    tracker.put(2, gone=True), tracker.asked()
    assert sim.run().marked == 22
    assert not [path for path in tracker.asked() if "projects/2" in path]


def test_a_single_child_needs_no_key(sim, api):
    child = {"path": "/items/{t.id}", "single": True}
    answer = lambda r: {"data": [{"id": 1}]} if r.path == "/items" else {"seen": len(api.requests)}  # noqa: E731
    api.serve(answer, "db", children={"details": child})
    sim.run(), sim.run()
    assert [(row["_t_id"], row["seen"]) for row in sim.rows("details")] == [(1, 4)]


def test_a_parents_value_stays_text(sim, api):
    odd = "../a b?c=d&e#f'\"é"
    parents = [{"id": n, "slug": it} for n, it in enumerate([odd, "..", "", None, {}, "{t.id}"])]
    body = {"id": "{t.id}", "q": 'find(slug: "{t.slug}")', "where": "slug eq '{t.slug}'"}
    child = {"path": "/items/{t.slug}/parts", "query": {"s": "{t.slug}"}, "body": body}
    api.serve(lambda r: [] if r.body else {"data": parents}, children={"parts": child})
    assert len(sim.run().warnings) == 4
    _, first, last = api.requests
    assert first.path == "/items/..%2Fa%20b%3Fc%3Dd%26e%23f%27%22%C3%A9/parts"
    assert (first.query, last.query) == ({"s": odd}, {"s": "{t.id}"})
    assert first.json == {
        "id": 0,
        "q": 'find(slug: "../a b?c=d&e#f\'\\"é")',
        "where": "slug eq '../a b?c=d&e#f''\"é'",
    }


def test_a_dry_run_reaches_every_table_in_few_requests(sim, tracker):
    tracker.fill(300, 2, 1)
    tracker.page_size = 100
    tracker.configure(pipeline={"filters": NOT_TWO})
    samples = sim.load().samples("t")
    assert [len(records) for records in samples.values()] == [10, 10, 10]
    assert all(it["_projects_id"] != 2 for it in samples["issues"] + samples["notes"])
    assert len(tracker.requests) < 100 and not sim.state("t")


def test_one_parents_state_can_be_shown_moved_and_reset(sim, tracker):
    tracker.configure("lake", notes={"statePersistence": SINCE})
    sim.run()
    shown = sim.cli("state", "show", "--parent", "projects/2")
    assert "issues" in shown and "lastTimestamp" in shown and "projects/1" not in shown
    sim.cli("state", "set", "t", "--parent", "projects/2", "--timestamp", "2020-01-01")
    assert sim.run().tables == {"projects": 0, "issues": 7, "notes": 0}
    sim.cli("state", "reset", "t", "--parent", "projects/3")
    assert sim.run().tables == {"projects": 0, "issues": 7, "notes": 14}
    with pytest.raises(UsageError, match="Did you mean projects/3"):
        sim.load().state.reset("t", "project/3")


def test_a_backfill_covers_the_children_that_can_ask_by_time(sim, tracker, world):
    tracker.configure("lake")
    sim.run()
    cursors = sim.load().state.cursors("t")
    world.clock.time += 1000
    assert sim.run(since="2020-01-01").tables == {"projects": 3, "issues": 21, "notes": 0}
    assert sim.load().state.cursors("t") == cursors


def test_a_quiet_run_changes_no_entry_of_a_parent_with_no_watermarks(sim, tracker, world):
    tracker.configure(root=UNTIMED, issues=UNTIMED)
    sim.run()
    entries, rows = sim.state("t")["entries"], rows_of(sim)
    world.clock.time += 1000
    sim.run()
    assert (sim.state("t")["entries"], rows_of(sim)) == (entries, rows)


@pytest.mark.parametrize("emptied", [["projects"], ["issues"], ["projects", "issues"]])
def test_a_sweep_marks_the_descendants_of_a_deleted_parent_that_has_no_row(sim, tracker, emptied):
    sim.run()
    tracker.delete(2)
    tracker.delete(1, 4)
    for table in emptied:
        sim.sql(f"DELETE FROM {table}")
    sim.run(sweep=True)
    assert_true(sim, tracker)


def test_the_children_of_dropped_parents_left_the_filter_and_are_not_gone(sim, tracker):
    tracker.configure(issues=UNTIMED)
    sim.run()
    only_one = [{"type": "condition", "tables": "projects", "expression": "record.id == 1"}]
    tracker.configure(issues=UNTIMED, pipeline={"filters": only_one})
    sim.run()
    assert {name[0] for name in live(sim)} == {1}
    assert {row["_deleted_reason"] for row in rows_of(sim)} == {None, "left_filter"}


@pytest.mark.parametrize("backfills", [False, True])
def test_a_run_that_dies_after_dropping_a_parent_leaves_no_child_live(
    sim, tracker, monkeypatch, backfills
):
    kept = [{"type": "condition", "tables": "projects", "expression": "!has(record.hidden)"}]
    tracker.configure(root=UNTIMED, pipeline={"filters": kept})
    sim.run()
    tracker.put(2, hidden=True)
    write = SqlSink.write
    with monkeypatch.context() as patch:
        patch.setattr(SqlSink, "write", lambda sink, rows: (write(sink, rows), sink.flush(), 1 / 0))
        with pytest.raises(RunFailed):
            sim.run()
    assert (2,) not in live(sim) and (2, 1) in live(sim)
    if backfills:
        tracker.asked()
        sim.run(since="2020-01-01")
        assert {path.split("/")[2] for path in tracker.asked()} == {"1", "3"}
    sim.run()
    assert {name[0] for name in live(sim)} == {1, 3}


def test_the_children_of_a_parent_that_is_set_aside_are_not_gone(sim, tracker, world):
    failing = [{"type": "set", "tables": "projects", "fields": {"n": "1 / (record.id - 2)"}}]
    tracker.configure(issues=UNTIMED, pipeline={"filters": failing})
    assert sim.run().set_aside == 1
    assert not sim.run().marked and (2, 1, 1) in live(sim)


def test_a_refused_list_keeps_its_descendants_though_its_table_was_emptied(sim, tracker):
    sim.run()
    sim.sql("DELETE FROM issues")
    tracker.refused = (2,)
    assert [sim.run(sweep=True).marked for _ in range(2)] == [0, 0]


@pytest.fixture
def looked_at(monkeypatch):
    """Gets each key that is read from a table, and each record that is compared with one."""
    seen, live_rows, compare = [], SqlSink.live_rows, SqlSink.compare

    def reading(*args):
        rows = list(live_rows(*args))
        seen.extend(rows)
        return iter(rows)

    monkeypatch.setattr(SqlSink, "live_rows", reading)
    monkeypatch.setattr(SqlSink, "compare", lambda it, new: seen.extend(new) or compare(it, new))
    return seen


@pytest.mark.parametrize("notes", [WAITS, {"statePersistence": SINCE}], ids=str)
def test_a_quiet_poll_reads_no_rows(sim, tracker, world, looked_at, notes):
    tracker.configure(notes=notes)
    for new in (4, 5):
        world.clock.time += 5000
        sim.run()
        looked_at.clear()
        assert sim.run().written == 0 and not looked_at
        tracker.put(new), tracker.put(new, 1), tracker.put(new, 1, 1), tracker.put(1)


def test_a_changed_parent_has_only_its_own_rows_read(sim, tracker, looked_at):
    tracker.configure(notes=WAITS)
    sim.run()
    tracker.put(1, 2), tracker.delete(1, 2, 1), looked_at.clear()
    assert sim.run().marked == 1
    assert sorted(it for it in looked_at if isinstance(it, tuple)) == [(1, 2, 1), (1, 2, 2)]


@pytest.mark.parametrize(("notes", "is_trusted"), [(42, True), (43, False)])
def test_what_a_changed_parent_lacks_is_weighed_against_the_whole_table(
    sim, tracker, notes, is_trusted
):
    tracker.configure(notes=WAITS)
    tracker.put(1, 8)
    for note in range(notes):
        tracker.put(1, 8, note)
    sim.run()
    tracker.delete(1, 8), tracker.put(1, 8)
    if is_trusted:
        assert sim.run().marked == notes
    else:
        assert "43 of the 85 live rows" in sim.failure()


def test_a_sweep_forgets_a_parent_whose_row_was_deleted_by_hand(sim, tracker):
    tracker.configure(notes=False, root={"deletions": "ignore"})
    sim.run()
    tracker.put(1), sim.run(), sim.run()
    tracker.delete(2), sim.sql("DELETE FROM projects WHERE id = 2"), tracker.asked()
    sim.run(sweep=True)
    assert not [path for path in tracker.asked() if "projects/2" in path]


def test_a_parent_that_is_marked_for_an_earlier_runs_listing_is_not_read_again(
    sim, tracker, monkeypatch
):
    def stopping(runner, batch, deliver=Runner._deliver):
        deliver(runner, batch)
        listing = runner._inventories["projects"].listing
        if listing and listing.reach == "whole":
            runner._session.context.stop.request()

    tracker.configure(notes=False)
    sim.run()
    tracker.delete(2)
    sim.load().state.reset("t", "lastTimestamp")
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_deliver", stopping)
        assert sim.run().status == "stopped"
    assert sim.run().marked == 8
    tracker.asked(), sim.run()
    assert not [path for path in tracker.asked() if "projects/2" in path]


SPOILT = {"type": "set", "tables": "projects", "fields": {"n": "has(record.bad) ? 1 / 0 : 1"}}


def children(sim, output="db"):
    """The latest revision of each live issue and note."""
    latest = live(sim) if output == "db" else dict(lines(sim))
    return {name: revision for name, revision in latest.items() if revision and name[1:]}


def listed_children(tracker):
    return {name: it for name, it in tracker.revision_of_each().items() if name[1:]}


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("limit", [{}, {"timeLimit": "1s"}], ids=str)
def test_a_set_aside_parents_children_stay_current_until_it_is_gone(
    sim, tracker, world, output, limit
):
    tracker.fill(12, 1, 1)
    tracker.put(2, bad=True, age=9000)
    tracker.configure(output, pipeline={"filters": [SPOILT]})
    assert sim.run().set_aside == 1
    for issue in (8, 9):
        world.clock.time += 5000
        tracker.put(2, issue), tracker.put(2, 1, issue)
        sim.run()
        assert children(sim, output) == listed_children(tracker)
    tracker.delete(2)
    tracker.latency = 1
    tracker.configure(output, pipeline={"filters": [SPOILT]} | limit)
    runs = [sim.run(sweep=True)]
    while runs[-1].status == "stopped" and len(runs) < 200:
        runs.append(sim.run())
    assert children(sim, output) == listed_children(tracker)


@pytest.mark.parametrize(("output", "root"), [("lake", {}), ("db", UNTIMED)], ids=str)
def test_a_set_aside_parent_that_is_then_dropped_takes_its_children(sim, tracker, output, root):
    kept = {"type": "condition", "tables": "projects", "expression": "!has(record.hidden)"}
    tracker.put(2, bad=True)
    tracker.configure(output, root=root, notes=False, pipeline={"filters": [kept, SPOILT]})
    sim.run()
    assert (2, 1) in children(sim, output)
    tracker.put(2, hidden=True)
    sim.run()
    assert {name[0] for name in children(sim, output)} == {1, 3}


def signing(tracker):
    """Gives each project a field that differs in each reply."""

    def sign(request):
        for name, record in tracker.records.items():
            if not name[1:]:
                record["url"] = f"{tracker.clock()}"

    tracker.before = sign


UNSIGNED = {"type": "remove", "tables": "projects", "fields": ["url"]}


@pytest.mark.parametrize("output", ["db", "lake"])
def test_a_field_that_a_filter_removes_is_no_change_of_a_parent(sim, tracker, world, output):
    signing(tracker)
    settings = {"root": UNTIMED, "issues": WAITS, "notes": False}
    tracker.configure(output, **settings, pipeline={"filters": [UNSIGNED]})
    sim.run()
    for changed in ([], [2], []):
        world.clock.time += 1000
        for id in changed:
            tracker.put(id)
        tracker.asked(), sim.run()
        assert tracker.asked() == ["/projects", *(f"/projects/{id}/issues" for id in changed)]


def test_a_field_that_a_filter_adds_is_no_change_of_a_parent(sim, tracker, world):
    tracker.page_size = 100
    lookup = {"type": "lookup", "tables": "projects", "endpoint": "api", "into": "issues"}
    filters = [lookup | {"path": "/projects/{id}/issues"}]
    tracker.configure(root=UNTIMED, issues=WAITS, notes=False, pipeline={"filters": filters})
    sim.run()
    tracker.put(1, 1)
    assert sim.run().tables == {"projects": 1, "issues": 0}


def test_a_version_from_before_the_filters_reads_no_list_again(sim, tracker, world):
    """Version 0.2.0 stored only that one."""
    tracker.configure(root=UNTIMED, issues=WAITS, notes=False, pipeline={"filters": [UNSIGNED]})
    for id in (1, 2, 3):
        tracker.put(id, url="the same")
    sim.run()
    state = sim.state("t")
    parents = [it for name, it in state["entries"].items() if name.startswith("http:parent:")]
    assert len([parent.pop("filteredVersion") for parent in parents]) == 3
    sim.state_path("t").write_text(json.dumps(state))
    tracker.asked(), sim.run()
    assert tracker.asked() == ["/projects"]
    signing(tracker), sim.run()
    assert tracker.asked() == ["/projects"]


@pytest.mark.parametrize("backfill", [False, True])
def test_the_values_of_a_parent_that_only_the_table_knows_come_from_the_api(
    sim, tracker, world, backfill
):
    tracker.configure(notes=False, issues={"query": {"v": "{projects.revision}"}})
    sim.run()
    tracker.put(4, age=9000), tracker.put(4, 1)
    sim.sql("INSERT INTO projects (id, revision) VALUES (4, -1)")
    state = sim.state("t")
    del state["entries"]["http:agreement"]  # as after a crash
    sim.state_path("t").write_text(json.dumps(state))
    span = {"since": moments.at(world.clock.time - 1000)} if backfill else {}
    assert not sim.run(**span).warnings and (4, 1) in live(sim)
    sent = [it.query["v"] for it in tracker.requests if it.path == "/projects/4/issues"]
    assert sent == [str(tracker.records[4,]["revision"])]


@pytest.mark.parametrize("limit", [{}, {"timeLimit": "1s"}], ids=str)
def test_a_parent_that_only_the_second_reading_finds_gets_its_children(sim, tracker, limit):
    tracker.fill(12, 1, 1)
    sim.run()
    tracker.put(7, 2, age=9000), tracker.delete(7, 1, 1), tracker.delete(9), tracker.asked()
    slipped = tracker.records.pop((7,))

    def is_start(request):
        return not request.query or request.query == {"since": "1970-01-03T00:00:00Z"}

    def second_reading_has_it(request):
        starts = [it for it in tracker.requests if it.path == "/projects" and is_start(it)]
        if len(starts) == 2:
            tracker.records[7,] = slipped

    tracker.before, tracker.latency = second_reading_has_it, 1
    tracker.configure(pipeline=limit)
    runs = [sim.run(sweep=True)]
    while runs[-1].status == "stopped" and len(runs) < 200:
        runs.append(sim.run())
    assert (7,) in tracker.records
    assert_true(sim, tracker)


@pytest.mark.parametrize("sweep", [False, True])
def test_only_the_lists_that_lack_a_row_are_read_again(sim, tracker, sweep):
    tracker.configure(issues=UNTIMED, notes=False)
    sim.run()
    tracker.delete(2, 3), tracker.asked()
    assert sim.run(sweep=sweep).marked == 1
    asked = tracker.asked()
    assert [asked.count(f"/projects/{id}/issues") for id in (1, 2, 3)] == [2, 4, 2]


def test_a_list_that_is_refused_in_its_second_reading_keeps_its_rows(sim, tracker):
    tracker.configure(issues=UNTIMED, notes=False)
    sim.run()
    tracker.delete(2, 3), tracker.delete(3, 3), tracker.asked()

    def refuse(request):
        count = [it.path for it in tracker.requests].count("/projects/2/issues")
        return Response({}, 403) if request.path == "/projects/2/issues" and count > 2 else None

    tracker.before = refuse
    assert sim.run().marked == 1 and (2, 3) in live(sim)
