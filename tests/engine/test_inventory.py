"""Files and HTTP outputs are swept and verified, by an index of what they were given."""

import json
import shutil
from itertools import count

import pytest

from headwater.demo.server import Response, SampleServer
from headwater.engine import index_storage, stored_index
from headwater.errors import HeadwaterError, StateUnavailable
from headwater.support import keys

from support.pipelines import orders, shop_endpoint

DAY = 86400


class Copy:
    """The pipeline `orders`, into files or to a receiver that drops a repeated Idempotency-Key."""

    def __init__(self, sim, shop, world, output):
        self.sim, self.shop, self.output, self.clock = sim, shop, output, world.clock
        self.receiver = world.transport.add(SampleServer(world.clock.now))
        self.runtime, self.endpoints = None, {}
        shop.fill(30)

    def configure(self, remember=None, filters=(), **input):
        pipeline = orders(*[remember] * (remember is not None), **{"deletions": "mark"} | input)
        if pipeline["input"]["deletions"] is None:
            del pipeline["input"]["deletions"]
        if self.output == "http":
            pipeline["output"] = {"endpoint": "to"}
        endpoints = shop_endpoint(self.shop) | self.endpoints
        endpoints["to"] = {"type": "http", "url": self.receiver.url, "retries": 0}
        self.sim.configure(endpoints, self.runtime, orders=pipeline | {"filters": list(filters)})

    def records(self):
        if self.output == "files":
            return self.sim.lines("orders")
        taken = {}
        for request in self.receiver.requests:
            taken.setdefault(request.headers["Idempotency-Key"], request.json)
        return [record for body in taken.values() for record in body]

    def live(self):
        latest = {it["id"]: it for it in self.records()}
        return {id: it for id, it in latest.items() if "_deleted_at" not in it}

    def drift(self):
        """No poll sees any of these three."""
        self.shop.delete(7)
        self.shop.add(31, 9000)
        self.shop.orders[9] = self.shop.orders[9] | {"status": "changed without its time"}

    def verify(self):
        return self.sim.load().verify("orders")

    @property
    def index_folder(self):
        return self.sim.state_path("orders").with_name(".orders.index")


@pytest.fixture(params=["files", "http"])
def copy(request, sim, shop, world):
    copy = Copy(sim, shop, world, request.param)
    copy.configure()
    return copy


@pytest.fixture
def sent(sim, shop, world):
    return Copy(sim, shop, world, "http")


@pytest.mark.parametrize("store", ["files", "postgres"])
def test_a_sweep_delivers_just_what_polls_missed(copy, request, store):
    if store == "postgres":
        copy.endpoints = {
            "ops": {"type": "postgres", "url": request.getfixturevalue("postgres_url")}
        }
        copy.runtime = {"state": "ops"}
        copy.configure()
    copy.sim.run()
    copy.drift()
    found = copy.verify()
    assert (found.missing, found.stale, found.surplus) == (["31"], ["9"], ["7"]) and found.delivered
    copy.clock.time += DAY
    run = copy.sim.run()
    assert (run.kind, run.written, run.marked) == ("sweep", 2, 1)
    assert copy.live() == copy.shop.orders and len(copy.records()) == 33
    assert {"id": 7, "_deleted_reason": "gone"}.items() <= copy.records()[-1].items()
    assert copy.sim.run(sweep=True).written == 0 and not copy.verify()


def test_a_receiver_gets_marks_only_once_the_input_asks_for_them(sent):
    sent.configure(deletions=None)
    sent.sim.run()
    for id in (7, 8):
        sent.shop.delete(id)
        run = sent.sim.run(sweep=True)
        assert run.marked == 0 and ["`deletions: mark`" in it for it in run.warnings] == [True] * (
            id == 7
        )
    assert len(sent.records()) == 30 and not sent.verify()
    sent.configure()
    assert sent.sim.run(sweep=True).marked == 2 and sent.live() == sent.shop.orders


def test_a_record_that_a_filter_now_drops_is_marked_once(copy):
    copy.shop.edit(3, status="cancelled")
    copy.configure(filters=[{"type": "condition", "expression": "record.status != 'cancelled'"}])
    copy.sim.run()
    copy.shop.edit(4, status="cancelled")
    copy.sim.run(), copy.sim.run(sweep=True)
    marks = [(it["id"], it["_deleted_reason"]) for it in copy.records() if "_deleted_at" in it]
    assert marks == [(4, "left_filter")]


def test_a_reload_delivers_only_what_differs_and_a_reset_delivers_everything(copy):
    copy.sim.run()
    copy.drift()
    copy.configure(headers={"User-Agent": "ours"})
    if copy.output == "http":
        assert "--sweep" in copy.sim.failure()
    run = copy.sim.run(sweep=copy.output == "http")
    assert (run.written, run.marked) == (2, 1)
    copy.shop.delete(8)
    copy.sim.load().state.reset("orders")
    run = copy.sim.run()
    assert (run.written, run.marked, len(copy.records())) == (29, 1, 63)


def test_after_state_keep_no_sweep_sends_the_history_again(copy):
    copy.sim.run()
    copy.configure(filters=[{"type": "set", "fields": {"edition": "2"}}])
    copy.sim.load().state.keep("orders")
    copy.clock.time += 3600
    copy.shop.edit(3, status="edited")
    copy.shop.delete(7)
    run = copy.sim.run(sweep=True)
    assert (run.written, run.marked) == (1, 1) and copy.live()[3]["edition"] == 2
    assert copy.sim.run(sweep=True).written == 0


@pytest.mark.parametrize("change", ["filters", "query"])
def test_state_keep_sends_only_the_changes_of_a_list_that_is_read_whole(copy, change):
    copy.configure({})
    copy.sim.run()
    changed = {"filters": [{"type": "remove", "fields": ["total"]}], "query": {"region": "eu"}}
    copy.configure({}, **{change: changed[change]})
    copy.sim.load().state.keep("orders")
    copy.shop.edit(3, status="edited")
    assert copy.verify().stale == ["3"]
    assert [copy.sim.run().written for _ in range(2)] == [1, 0]


def test_a_new_format_gets_every_record(sim, shop):
    shop.fill(5)
    for format in ("jsonl", "csv"):
        lake = {"lake": {"type": "files", "path": "lake", "format": format}}
        sim.configure(shop_endpoint(shop) | lake, orders=orders())
        assert sim.run().written == 5


def test_equal_records_that_lack_their_key_are_each_delivered_once(sim, library):
    library.configure("authors", to="lake")
    library.page, twin = 2, {"v": "click"}
    library.add("authors", twin, {"id": 1}, {"id": 2}, twin, twin)
    assert sim.run().written == 5
    library.add("authors", twin)
    assert [sim.run(sweep=it).written for it in (False, True)] == [1, 0]
    library.add("authors", twin)
    assert sim.load().verify("p").counts == {"missing": 1} and sim.run(sweep=True).written == 1


def test_a_damaged_index_is_noticed_before_a_sweep_repeats_anything(sent):
    sent.configure()
    sent.sim.run()
    shutil.rmtree(sent.index_folder / "cache")
    for segment in sent.index_folder.glob("index.*"):
        segment.write_bytes(b"damaged")
    run = sent.sim.run(sweep=True)
    assert run.written == 0 and "damaged" in run.warnings[0] and not sent.verify()


def test_an_empty_list_teaches_nothing(sent):
    sent.configure()
    sent.sim.run()
    shutil.rmtree(sent.index_folder)
    sent.shop.before = lambda _: Response({"data": [], "meta": {"total": 0}})
    assert "lists no record" in sent.sim.run(sweep=True).warnings[-1]
    sent.shop.before = lambda _: None
    assert sent.sim.run(sweep=True).written == 0 and not sent.verify()


def test_learning_keeps_every_version_that_the_list_holds(sim, library):
    lake = {"lake": {"type": "files", "path": "lake", "format": "csv"}}
    library.configure("authors", to="lake", endpoints=lake)
    library.page = 2
    library.add("authors", *({"id": n % 3, "v": n} for n in range(9)))
    sim.run()
    for segment in sim.folder.glob("**/index.*"):
        segment.unlink()
    assert sim.run(sweep=True).written == 0


def test_runs_that_keep_failing_to_send_leave_few_blobs(sent):
    sent.configure()
    sent.receiver.before = lambda _: Response({}, 503)
    for _ in range(12):
        sent.sim.failure()
    assert len(list(sent.index_folder.glob("index.*"))) <= 8


def test_a_removed_field_that_differs_in_each_reply_is_no_change(copy):
    copy.configure({}, [{"type": "remove", "fields": ["signature"]}])
    for number in range(3):
        for order in copy.shop.orders.values():
            order["signature"] = number
        copy.sim.run()
    assert len(copy.records()) == 30


@pytest.mark.parametrize("key", ["id", []])
def test_a_value_that_changes_back_is_delivered_each_time(copy, key):
    copy.configure({}, key=key, deletions=None)
    order = copy.shop.orders[1]
    for order["status"] in ["open", "closed"] * 2:
        copy.sim.run()
    assert [it["status"] for it in copy.records() if it["id"] == 1] == ["open", "closed"] * 2


@pytest.mark.parametrize("then", ["stays", "changes back", "is deleted"])
def test_a_request_whose_reply_was_lost_is_put_right(sent, then):
    sent.configure({})
    sent.sim.run()
    id = 31 if then == "is deleted" else 1
    before, sent.receiver.before = dict(sent.shop.orders), lambda _: Response({}, 503)
    sent.shop.add(id, status="edited")
    sent.sim.failure()
    sent.receiver.before = lambda _: None
    assert sent.live()[id]["status"] == "edited"
    if then == "changes back":
        sent.shop.orders[id] = before[id]
    elif then == "is deleted":
        sent.shop.delete(id)
    sent.sim.run()
    assert sent.live() == sent.shop.orders
    assert len(sent.records()) == 31 + (then != "stays")  # a rerun keeps its Idempotency-Key


def test_a_record_that_the_receiver_refused_does_not_count_as_delivered(sent):
    sent.configure()
    sent.receiver.before = lambda it: (
        Response({}, 422) if {"id": 5}.items() <= it.json[0].items() or len(it.json) > 1 else None
    )
    assert sent.sim.run().set_aside == 1 and sent.verify().missing == ["5"]
    sent.receiver.before = lambda _: None
    assert sent.sim.run(sweep=True).written == 1 and not sent.verify()


def test_a_list_with_several_versions_of_each_key_repeats_none(sim, library):
    library.configure("authors", to="lake")
    library.page = 2
    library.add("authors", *({"id": n % 3, "v": n} for n in range(12)))
    sim.run()
    library.add("authors", {"id": 0, "v": 12})
    assert [sim.run(sweep=it).written for it in (False, True, True)] == [1, 0, 0]


@pytest.mark.parametrize("id", ["007", 2**70, 1.5, "a\0b\1", "a/b", "\ud800"])
def test_a_mark_spells_its_key_as_the_record_did(sim, library, id):
    library.configure("authors", to="lake")
    library.add("authors", {"id": id}, {"id": 7})
    sim.run()
    library.delete("authors", id=id)
    assert sim.run(sweep=True).marked == 1
    first, *_, last = sim.lines("authors")
    assert last["id"] == first["id"] and "_deleted_at" in last


@pytest.mark.parametrize("damage", ["deleted", "garbage", "stale"])
def test_the_cache_is_made_again_from_the_log(copy, damage):
    copy.sim.run()
    [cache] = (copy.index_folder / "cache").iterdir()
    stale = cache.read_bytes()
    copy.drift()
    copy.sim.run(sweep=True)
    cache.unlink()
    if damage != "deleted":
        cache.write_bytes(stale if damage == "stale" else b"garbage" * 2000)
    run = copy.sim.run(sweep=True)
    assert (run.written, run.marked, run.warnings) == (0, 0, [])


def test_a_lost_index_is_learnt_again_and_repeats_nothing(copy):
    copy.sim.run()
    shutil.rmtree(copy.index_folder)
    for blob in copy.sim.folder.glob("lake/.orders.headwater.d/index.*"):
        blob.unlink()
    copy.clock.time += 3600
    copy.shop.edit(3, status="edited")
    run = copy.sim.run()
    assert run.written == 1 and "missing or damaged" in run.warnings[0]
    with pytest.raises(HeadwaterError, match="--sweep"):
        copy.verify()
    copy.drift()
    run = copy.sim.run(sweep=True)
    # Parts say what they hold. A receiver cannot, so all that is listed is taken as delivered.
    assert (run.written, run.marked) == ((2, 1) if copy.output == "files" else (0, 0))
    copy.shop.delete(8)
    assert copy.sim.run(sweep=True).marked == 1 and not copy.verify()


def test_parts_that_readers_took_away_are_not_delivered_again(sim, shop, world):
    copy = Copy(sim, shop, world, "files")
    copy.configure()
    sim.run()
    shutil.rmtree(copy.index_folder)
    for path in [*sim.folder.glob("lake/*/index.*"), *sim.folder.glob("lake/orders/*")]:
        path.unlink()
    shop.edit(3, status="edited")
    assert [sim.run(sweep=it).written for it in (False, True, True)] == [1, 0, 0]


def test_learning_goes_on_after_a_time_limit_and_loses_no_edit(sent):
    sent.configure()
    sent.sim.run()
    shutil.rmtree(sent.index_folder)
    config = json.loads(sent.sim.path.read_text())
    config["pipelines"]["orders"]["timeLimit"] = "5s"
    sent.sim.path.write_text(json.dumps(config))
    sent.shop.max_limit, sent.shop.latency, ids = 3, 1, count(30, -1)

    def edit_what_is_yet_to_be_learnt(request):
        if "since" not in request.query and (id := next(ids)) > 26:
            sent.shop.edit(id, status="edited")

    sent.clock.time += 3600
    sent.shop.before = edit_what_is_yet_to_be_learnt
    assert sent.sim.run(sweep=True).status == "stopped"
    for _ in range(14):
        sent.sim.run()
    assert sent.live() == sent.shop.orders and len(sent.records()) == 34 and not sent.verify()


def test_an_index_that_cannot_be_written_stops_no_run(sent, monkeypatch):
    def full(*_):
        raise StateUnavailable("The disk is full")

    sent.configure()
    with monkeypatch.context() as patch:
        patch.setattr("headwater.support.files.BlobFolder.put", full)
        run = sent.sim.run()
        assert sent.sim.run(sweep=True).requests < 10  # it learns once, and gives the sweep up
    assert run.written == 30 and "The disk is full" in run.warnings[0]
    assert sent.sim.run(sweep=True).written == 0


@pytest.mark.parametrize("deletions", ["mark", "ignore"])
def test_many_polls_leave_a_short_log(copy, monkeypatch, deletions):
    monkeypatch.setattr(stored_index, "_SPARE_ENTRIES", 0)
    copy.configure({}, deletions=deletions)
    for number in range(60):
        for id in range(1, 11):
            copy.shop.edit(id, status=f"edit {number}")
        copy.sim.run()
    index = copy.sim.state("orders")["tables"].popitem()[1]["index"]
    segments = list(copy.index_folder.glob("index.*"))
    entries = [
        it
        for path in segments
        for some in index_storage.entries_in(path.read_bytes())
        for it in some
    ]
    assert len(index["segments"]) <= 5 and len(entries) < 300
    shutil.rmtree(copy.index_folder / "cache")
    assert copy.sim.run().written == 0


def test_a_quiet_poll_neither_opens_nor_rewrites_the_index(copy, monkeypatch):
    copy.sim.run()
    copy.sim.run()
    stored = {it: it.stat().st_mtime_ns for it in copy.sim.folder.glob("**/index.*")}
    monkeypatch.delattr(index_storage.IndexCache, "_open")
    copy.clock.time += 3600
    assert copy.sim.run().written == 0
    assert stored and {it: it.stat().st_mtime_ns for it in stored} == stored


@pytest.mark.parametrize("values", [("x/y", "z"), ("x", "y/z"), ('"x', 'y"'), ("a\0", "\1b")])
def test_keys_of_several_values_are_told_apart(values):
    assert keys.unpack(keys.pack(values)) == list(values)
    assert keys.parse(keys.display(values)) == list(values)


@pytest.mark.parametrize("output", ["db", "lake"])
def test_verify_counts_two_keys_that_read_alike_as_two(sim, library, output):
    library.configure("authors books", to=output)
    library.add("books", {"author": 1, "id": 1})
    sim.run()
    library.add("books", {"author": "x/y", "id": "z"}, {"author": "x", "id": "y/z"})
    assert sim.load().verify("p").missing == ['books "x/y"/z', 'books x/"y/z"']


def test_verify_names_the_fields_that_differ_most_often(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(output="db"))
    sim.run()
    sim.sql("UPDATE orders SET status = 'edited'")
    sim.sql("UPDATE orders SET total = -1 WHERE id = 2")
    assert list(sim.load().verify("orders").fields.items()) == [("status", 5), ("total", 1)]
