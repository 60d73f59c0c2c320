"""An output carries a copy of state, and records one owner."""

import json
import re
import shutil
import uuid
import zlib

import psycopg
import pytest

from headwater.demo.server import Response, SampleServer
from headwater.demo.shop import SampleShop
from headwater.errors import HeadwaterError
from headwater.sinks.files.sink import FilesSink
from headwater.state.files import FileLease

from support.pipelines import AFTER_ID, follow, live, orders, shop_endpoint
from support.project import Project

OUTPUTS = ["sqlite", "duckdb", "postgres", "delta", "files", "s3", "warehouse"]


@pytest.fixture(params=OUTPUTS)
def out(request, sim):
    """An endpoint that means the same place from any folder."""
    if request.param == "postgres":
        return {"type": "postgres", "url": request.getfixturevalue("postgres_url")}
    if request.param == "s3":
        return request.getfixturevalue("bucket").endpoint("files")
    if request.param == "warehouse":
        url = request.getfixturevalue("mariadb_url")
        return {"type": "warehouse", "destination": "mysql", "credentials": url}
    return {"type": request.param, "path": str(sim.folder / "out")}


@pytest.fixture
def other(sim):
    """A second config, with state of its own."""
    (sim.folder / "other").mkdir()
    return Project(sim.folder / "other", sim.world)


def configure(project, shop, out, name="orders", adopt=False, **input):
    pipeline = orders(output="out", **input)
    pipeline["output"]["adopt"] = adopt
    project.configure(shop_endpoint(shop) | {"out": out}, **{name: pipeline})


def lose_the_disk(project):
    shutil.rmtree(project.folder / ".headwater")


def test_a_machine_with_no_lasting_disk_goes_on_from_the_output(sim, shop, out):
    shop.fill(20)
    configure(sim, shop, out)
    sim.run()
    for id in (21, 22):
        lose_the_disk(sim)
        shop.add(id)
        assert sim.load().plan("orders").steps[0].action == "continue"
        run = sim.run()
        assert (run.written, run.requests, run.warnings) == (1, 1, [])
    lose_the_disk(sim)
    shop.delete(7)
    run = sim.run(sweep=True)
    assert (run.written, run.marked) == (0, 1)


@pytest.mark.parametrize("before", [False, True], ids=["lost after", "lost before and after"])
@pytest.mark.parametrize("edit", ["reset", "set"])
def test_the_copy_never_undoes_an_edit(sim, shop, out, edit, before):
    shop.fill(20)
    configure(sim, shop, out)
    sim.run()
    if before:
        lose_the_disk(sim)
    state = sim.load().state
    state.reset("orders") if edit == "reset" else state.set("orders", "lastTimestamp", "2001-01-01")
    lose_the_disk(sim)
    run = sim.run()
    assert run.read == 20 and (run.written == 20 or (edit, out["type"]) != (edit, "files"))
    assert sim.run().written == 0


def test_an_edit_that_cannot_reach_the_output_counts_all_the_same(sim, shop, other, caplog):
    shop.fill(5)
    out = {"type": "sqlite", "path": "${PLACE}/out.db"}
    for project in (sim, other):
        (project.folder / ".env").write_text(f"PLACE={sim.folder}")
        configure(project, shop, out)
        shop.add()
        project.run()
    (sim.folder / ".env").unlink()
    sim.load().state.set("orders", "lastTimestamp", "2001-01-01")
    assert "The next run will update the copy" in caplog.text
    (sim.folder / ".env").write_text(f"PLACE={sim.folder}")
    assert sim.run().read == 7


def test_the_copy_holds_no_secret_and_no_record_that_is_set_aside(sim, shop):
    shop.fill(5)
    shop.token = "a-token-of-the-shop"
    shop.edit(2, total="a private value")
    pipeline = orders()
    pipeline["output"]["columns"] = {"total": "decimal"}
    sim.configure(
        shop_endpoint(shop, auth={"type": "bearer", "token": shop.token}), orders=pipeline
    )
    assert sim.run().set_aside == 1 and "a private value" in str(sim.state("orders"))
    [blob] = sim.folder.glob("lake/.orders.headwater.d/state.*")
    copy = zlib.decompress(blob.read_bytes()).decode()
    assert json.loads(copy)["rejects"] and "private" not in copy and shop.token not in copy
    lose_the_disk(sim)
    assert [it.key for it in sim.load().state.rejects("orders")] == [{"id": 2}]
    assert sim.load().state.cursors("orders") and "Exported" in sim.cli(
        "state", "export", "out.json"
    )
    shop.orders[2]["total"] = 5
    assert sim.run(retry=True).written == 1 and not sim.load().state.rejects("orders")


def test_a_credential_that_the_server_put_in_a_link_is_stored_nowhere(sim, shop):
    def answer(request):
        if request.query.get("page") == "2":
            return Response({}, 404) if is_down else Response({"data": [{"id": 2}]})
        link = f"{shop.url}/api/orders?page=2&access_token=issued-by-the-server"
        return Response({"data": [{"id": 1}], "links": {"next": link}})

    shop.before, is_down = answer, True
    auth = {"type": "bearer", "token": "a-token-of-the-shop"}
    sim.configure(shop_endpoint(shop, auth=auth), orders=orders(paging="link in the body"))
    sim.failure()
    [blob] = sim.folder.glob("lake/.orders.headwater.d/state.*")
    assert "issued-by" not in zlib.decompress(blob.read_bytes()).decode() + str(sim.state("orders"))
    lose_the_disk(sim)
    is_down = False
    shop.requests.clear()
    assert sim.run().requests == 1 + 2  # two look for old records
    assert "issued-by" in str(shop.requests[0].query) and sim.ids("orders") == [1, 2]


def test_imported_state_counts_though_the_copy_is_newer(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID, key=[]))
    sim.run()
    sim.cli("state", "export", "state.json")
    shop.add()
    sim.run()
    sim.cli("state", "import", "state.json", "--force")
    assert sim.run().written == 1


def test_state_that_an_earlier_release_wrote_since_counts(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID, key=[]))
    sim.run()
    shop.add()
    state = sim.state("orders") | {"version": 2, "lastID": "6", "updatedAt": "2999-01-01T00:00:00Z"}
    sim.state_path("orders").write_text(json.dumps(state | {"revision": 0, "entries": {}}))
    assert sim.run().written == 0


def test_a_reset_of_a_renamed_pipeline_outlasts_the_disk(sim, shop, out):
    shop.fill(5)
    configure(sim, shop, out)
    sim.run()
    configure(sim, shop, out, "sales")
    sim.load().state.reset("sales")
    lose_the_disk(sim)
    assert sim.run().read == 5


def test_a_reset_counts_though_the_copy_is_of_another_address(sim, shop):
    out = {"type": "files", "path": "lake"}
    shop.fill(5)
    configure(sim, shop, out)
    sim.run()
    lose_the_disk(sim)
    configure(sim, shop, out, query={"region": "eu"})
    sim.load().state.reset("orders")
    configure(sim, shop, out, adopt=True, query={"region": "eu"})
    assert sim.run().written == 5


def test_a_user_who_may_not_read_the_copy_can_verify(sim, shop, postgres_url):
    shop.fill(5)
    configure(sim, shop, {"type": "postgres", "url": postgres_url})
    sim.run()
    reader = f"reader_{uuid.uuid4().hex}"
    with psycopg.connect(postgres_url, autocommit=True) as db:
        db.execute(f"CREATE ROLE {reader} LOGIN PASSWORD 'secret-word'")
        db.execute(f"GRANT SELECT ON orders, _headwater_tables TO {reader}")
    url = re.sub(r"//([^@/]*@)?", f"//{reader}:secret-word@", postgres_url, count=1)
    configure(sim, shop, {"type": "postgres", "url": url})
    assert sim.load().verify("orders").checked == 5


def test_files_that_were_restored_get_just_what_they_lack(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders())
    sim.run()
    shutil.copytree(sim.folder / "lake", sim.folder / "backup")
    for id in (6, 7):
        shop.add(id)
        sim.run()
        sim.world.clock.time += 3600
    shutil.rmtree(sim.folder / "lake")
    shutil.move(sim.folder / "backup", sim.folder / "lake")
    assert "restored" in sim.run().warnings[0] and sim.ids("orders") == list(range(1, 8))


# ---- One owner


@pytest.mark.parametrize("differs", ["url", "query", "header"])
def test_two_configs_with_one_pipeline_name_do_not_share_a_table(sim, shop, other, out, differs):
    second = sim.world.transport.add(SampleShop(sim.world.clock.now)) if differs == "url" else shop
    shop.fill(5), second.fill(3)
    input = {"query": {"query": {"region": "us"}}, "header": {"headers": {"X-Shop": "us"}}}
    configure(sim, shop, out)
    configure(other, second, out, **input.get(differs, {}))
    sim.run()
    assert "from another source address" in other.failure()
    assert not sim.run().warnings and not sim.load().verify("orders")
    configure(other, second, out, adopt=True, **input.get(differs, {}))
    other.run(sweep=True)
    assert not other.load().verify("orders")
    if out["type"] == "warehouse":  # which is looked at only when there is something to write
        shop.add()
    assert "adopt: true" in sim.failure()


def test_two_jira_sites_do_not_share_a_table(sim, other, jira, cloud):
    database = {"type": "sqlite", "path": str(sim.folder / "out.db")}
    for project, site in ((sim, jira), (other, cloud)):
        site.site.fill("ENG", 2)
        pipeline = {"input": {"endpoint": "jira"}, "output": {"endpoint": "db", "table": "issues"}}
        project.configure({"jira": site.endpoint(), "db": database}, issues=pipeline)
    sim.run()
    assert "adopt: true" in other.failure()


def test_a_config_that_differs_only_in_its_jira_filter_is_noticed_by_the_first(sim, other, cloud):
    cloud.site.fill("ENG", 2), cloud.site.fill("OPS", 2)
    for project, key in ((sim, "ENG"), (other, "OPS")):
        source = {"endpoint": "jira", "filter": {"projectKeys": [key]}}
        pipeline = {"input": source, "output": {"endpoint": "db", "table": "issues"}}
        database = {"type": "sqlite", "path": str(sim.folder / "out.db")}
        project.configure({"jira": cloud.endpoint(), "db": database}, issues=pipeline)
        project.run()
    assert "another filter" in sim.failure() and len(live(sim)) == 4


@pytest.mark.parametrize("to", ["db", "lake"])
def test_a_copy_that_a_new_order_of_tables_left_behind_is_no_backup(sim, library, to):
    for number, shelves in enumerate(2 * ["authors visits", "visits authors"]):
        library.add("authors", {"id": number})
        library.add("visits", {"n": number})
        library.configure(shelves, to)
        run = sim.run()
        assert (run.written, run.warnings) == (2, [])


def test_a_pipeline_whose_address_changes_keeps_its_table(sim, shop, out):
    shop.fill(5)
    configure(sim, shop, out)
    sim.run()
    configure(sim, shop, out, query={"region": "eu"})
    run = sim.run()
    assert "query setting changed" in run.warnings[0] and run.written == 0


@pytest.mark.parametrize("recorded", [True, False], ids=["owner recorded", "as 0.2.0 left it"])
def test_a_table_does_not_pass_from_one_dataset_to_another(sim, cloud, recorded):
    cloud.site.fill("ENG", 3)
    follow(sim, cloud, input={"mode": "cdm", "datasets": ["issues"]})
    sim.run()
    before = sim.rows("issues")
    if not recorded:
        sim.sql("DROP TABLE _headwater_blobs")
    follow(sim, cloud, input={"mode": "cdm", "datasets": ["statuses"]})
    assert "The rows are the pipeline's issues" in sim.failure() and sim.rows("issues") == before


@pytest.mark.parametrize("has_disk", [True, False])
def test_a_renamed_pipeline_takes_over_its_state_and_table(sim, shop, out, has_disk):
    shop.fill(5)
    configure(sim, shop, out)
    sim.run()
    if not has_disk:
        lose_the_disk(sim)
    configure(sim, shop, out, "sales")
    shop.add()
    run = sim.run()
    assert run.written == 1 and "state of orders" in run.warnings[0]
    assert len(sim.load().runs("sales")) == 1 + has_disk and not sim.load().state.orphans()
    assert not sim.run().warnings


@pytest.mark.parametrize("store", ["files", "postgres"])
@pytest.mark.parametrize("endpoint", ["shop", "another_account"])
def test_a_renamed_pipeline_sends_nothing_again(sim, shop, request, store, endpoint):
    receiver = sim.world.transport.add(SampleServer(sim.world.clock.now))
    shop.fill(5)
    endpoints = shop_endpoint(shop) | {"to": {"type": "http", "url": receiver.url}}
    endpoints["another_account"], runtime = endpoints["shop"], None
    if store == "postgres":
        endpoints["ops"] = {"type": "postgres", "url": request.getfixturevalue("postgres_url")}
        runtime = {"state": "ops"}
    sim.configure(endpoints, runtime, orders=orders() | {"output": {"endpoint": "to"}})
    sim.run()
    pipeline = orders(endpoint=endpoint) | {"output": {"endpoint": "to"}}
    sim.configure(endpoints, runtime, sales=pipeline)
    assert sim.run(sweep=True).written == (0 if endpoint == "shop" else 5)


def test_a_renamed_jira_pipeline_fetches_nothing_again(sim, jira):
    jira.site.fill("ENG", 3)
    follow(sim, jira)
    sim.run()
    sim.path.write_text(sim.path.read_text().replace('{"issues": {', '{"tickets": {'))
    jira.fetched.clear()
    assert sim.run("tickets").written == 0 and not jira.fetched


# ---- A hidden part that vanishes


@pytest.mark.parametrize("key", ["id", []])
@pytest.mark.parametrize("moment", ["flush", "publish", "the next run"])
def test_a_hidden_part_that_vanishes_is_fetched_again(sim, shop, monkeypatch, moment, key):
    def clean_up():
        [part] = sim.folder.glob("lake/orders/.*.tmp")
        part.unlink()

    def interfering(sink):
        if moment == "the next run":
            raise HeadwaterError("The power went.")
        clean_up()
        return real(sink)

    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(key=key))
    sim.run()
    shop.add(6)
    real = getattr(FilesSink, method := "flush" if moment == "flush" else "publish")
    with monkeypatch.context() as patch:
        patch.setattr(FilesSink, method, interfering)
        sim.failure()
    if moment == "the next run":
        clean_up()
    assert not key or sim.load().verify("orders").missing == ["6"]
    sim.run()
    # With no key, a part that state had passed can only be made good by loading all again.
    repeated = [] if key or moment == "flush" else [1, 2, 3, 4, 5]
    assert sim.ids("orders") == sorted([1, 2, 3, 4, 5, 6, *repeated])


def test_a_part_that_a_reader_took_is_not_fetched_again(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders())
    sim.run()
    for part in sim.folder.glob("lake/orders/*"):
        part.unlink()
    run = sim.run()
    assert (run.written, run.warnings) == (0, [])


def test_a_crash_between_the_copy_and_the_state_store_repeats_nothing(sim, shop, out, monkeypatch):
    def dying(lease, document, changed=None, save=FileLease.save):
        if document.writing is None:
            raise HeadwaterError("The power went.")
        save(lease, document, changed)

    shop.fill(5)
    configure(sim, shop, out, key=[])
    with monkeypatch.context() as patch:
        patch.setattr(FileLease, "save", dying)
        sim.failure()
    run = sim.run()
    assert (run.written, run.warnings) == (0, [])


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_verify_calls_no_record_stale_that_parts_tell_only_the_key_of(sim, shop, format):
    shop.fill(5)
    configure(sim, shop, {"type": "files", "path": "out", "format": format})
    sim.run()
    shutil.rmtree(sim.folder / ".headwater")
    shutil.rmtree(sim.folder / "out/.orders.headwater.d")
    with pytest.raises(HeadwaterError, match="cannot be verified yet"):
        sim.load().verify("orders")
    sim.run(sweep=True)
    assert not sim.load().verify("orders")
