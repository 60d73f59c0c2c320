"""Paging through cursors, and what an edit of one is said to do."""

from support.pipelines import AFTER_ID, SINCE, orders, shop_endpoint
from support.serving import served

EDIT = """query($unit: String!, $key: String, $value: String) {
  previewCursorEdit(unitId: $unit, key: $key, value: $value) {
    repeated steps { key action start fetch changed } } }"""


def steps(api, unit, key=None, value=None, fields=("key", "action", "start")):
    found = api.ask(EDIT, unit=unit, key=key, value=value)["steps"]
    return [tuple(step[name] for name in fields) for step in found]


def test_a_rewind_is_refused_if_the_cursor_has_moved_since_it_was_seen(api):
    api.run("issues")
    value = lambda: api.unit("issues", "cursors { value }")["cursors"][0]["value"]  # noqa: E731
    seen = value()
    api.do("setCursor", "issues", f'key: "ENG", value: "2020-01-01", seen: "{seen}"')
    late = f'setCursor(unitId: "issues", key: "ENG", value: "2025-01-01", seen: "{seen}")'
    assert "moved to 2020-01-01" in api.error(f"mutation {{ {late} {{ queued }} }}", "CONFLICT")
    assert value().startswith("2020-01-01")


def test_what_is_foreseen_of_a_jira_edit_is_what_the_run_does(api, configured):
    api.save("issues", filter={"projectKeys": ["ENG", "OPS"], "updatedFrom": "2020-01-01"})
    api.run("issues")
    api.save("issues", filter={"projectKeys": ["ENG"], "updatedFrom": "2020-01-01"})
    before = configured.state("issues")
    assert [it[:2] for it in steps(api, "issues", "OPS", "2021-01-01")][1] == ("OPS", "keep")
    assert [it[0] for it in steps(api, "issues", "OPS")] == ["ENG"]
    assert steps(api, "issues") == [("ENG", "load", "2020-01-01T00:00:00.000Z")]
    assert steps(api, "issues", "ENG", "2021-01-01", ["changed"])[0] == (5,)
    assert configured.state("issues") == before
    api.do("setCursor", "issues", 'key: "ENG", value: "2021-01-01"')
    assert api.run("issues")["written"] == 5


def test_what_is_foreseen_of_an_http_edit_is_what_the_run_asks_for(sim, shop):
    shop.fill(4)
    both = {"timestamp": SINCE["timestamp"] | {"initial": "2020-01-01", "lookback": 0}} | AFTER_ID
    sim.configure(shop_endpoint(shop), orders=orders(both))
    initial = ("lastTimestamp", "load", "2020-01-01")
    with served(sim) as api:
        api.run("orders")
        assert api.ask(EDIT, unit="orders")["repeated"] == ["orders"]
        assert steps(api, "orders") == steps(api, "orders", "lastTimestamp") == [initial]
        assert steps(api, "orders", "lastID", "2") == [initial, ("lastID", "continue", "2")]
        for mutation, arguments, after in [
            ("setCursor", 'key: "lastID", value: "2"', "2"),
            ("resetCursor", 'key: "lastTimestamp"', None),
        ]:
            api.do(mutation, "orders", arguments)
            shop.requests.clear()
            api.run("orders")
            asked = shop.requests[0].query
            assert (asked["since"][:10], asked.get("after_id")) == ("2020-01-01", after)


def test_the_cursors_of_parents_are_paged_and_searched(sim, shop):
    since = {"timestamp": SINCE["timestamp"] | {"initial": "2021-01-01"}}
    child = {"path": "/customers/{customers.id}/orders", "dataField": "data", "key": "id"}
    children = {"theirs": child | {"statePersistence": since}}
    pipeline = orders({}, "page", "db", "customers", path="/customers", children=children)
    sim.configure(shop_endpoint(shop), customers=pipeline)
    with served(sim) as api:
        api.run("customers")
        page = lambda how: api.unit("customers", f"cursorPage({how}) {{ total cursors {{ key }} }}")  # noqa: E731
        assert len(page("offset: 190")["cursorPage"]["cursors"]) == 10
        key = "customers/12:theirs:lastTimestamp"
        assert page('search: "S/12:"')["cursorPage"] == {"total": 1, "cursors": [{"key": key}]}
        assert steps(api, "customers", key) == [("lastTimestamp", "load", "2021-01-01")]
