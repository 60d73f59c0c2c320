"""The jobs of compare.py: for each a server, headwater's input, and the rows that must arrive."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from harness import issue_input, order_input

from headwater.demo.jira import SampleJira, populate
from headwater.demo.server import Response, SampleServer
from headwater.demo.shop import SampleShop
from headwater.support import moments

LATENCY, JIRA_LATENCY = 0.1, 0.15  # seconds a request
PAGE, CHILDREN, WEEKS = 100, 20, 48
CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next"}


class Work(NamedTuple):
    source: tuple  # headwater's endpoint and input
    rows: dict  # by table; the input's own comes first
    arguments: tuple = ()  # for dlt


class Job(NamedTuple):
    title: str
    count: int
    server: Callable
    prepare: Callable
    engines: tuple = ("DuckDB",)
    runs: int = 1  # into the same database; the last is timed


class Ledger(SampleServer):
    """Orders that can be asked for between two times, each with a list of payments."""

    def fill(self, count):
        self.first = int(time.time()) - WEEKS * 7 * 86_400
        gap = (WEEKS * 7 - 1) * 86_400 // count
        self.times = [self.first + 1 + number * gap for number in range(count)]
        orders = SampleShop().fill(count)
        self.orders = [
            order | {"updated_at": stamp(at)} for order, at in zip(orders, self.times, strict=True)
        ]

    def answer(self, request):
        if request.path.endswith("/payments"):
            first = int(request.path.split("/")[-2]) * CHILDREN
            payments = [{"id": first + n, "amount": n + 0.5} for n in range(CHILDREN)]
            return Response({"data": payments, "next": None})
        since, until = (
            moments.parse(request.query.get(name, default)).timestamp()
            for name, default in [("since", "2000-01-01"), ("until", "2200-01-01")]
        )
        start = int(request.query.get("cursor", bisect_left(self.times, since)))
        end = bisect_right(self.times, until)
        stop = min(start + PAGE, end)
        return Response({"data": self.orders[start:stop], "next": stop if stop < end else None})

    def source(self, **input):
        usual = {"path": "/orders", "dataField": "data", "key": "id", "pagination": CURSOR}
        return {"type": "http", "url": f"{self.url}/api"}, usual | input


def stamp(seconds):
    return moments.rfc3339(moments.at(seconds))


def orders(shop, count):
    shop.fill(count)
    return Work(order_input(shop), {"orders": count})


def pages(shop, count):
    work = orders(shop, count)
    shop.max_limit, shop.latency = PAGE, LATENCY
    paging = {"type": "page", "param": "page", "firstPage": 1, "totalField": "meta.total"}
    work.source[1]["pagination"] = paging
    return work


def children(ledger, count):
    ledger.fill(count)
    ledger.latency = LATENCY
    payments = {"path": "/orders/{orders.id}/payments", "dataField": "data", "key": "id"}
    source = ledger.source(children={"payments": payments | {"pagination": CURSOR}})
    return Work(source, {"orders": count, "payments": count * CHILDREN})


def windows(ledger, count):
    ledger.fill(count)
    ledger.latency = LATENCY
    timestamp = {"queryParam": "since", "untilParam": "until", "window": "7d"}
    remember = {"timestamp": timestamp | {"initial": stamp(ledger.first)}}
    return Work(ledger.source(statePersistence=remember), {"orders": count}, (str(ledger.first),))


def issues(jira, count):
    for number in range(10):
        jira.site.fill(f"P{number}", count // 10)
    jira.body_size, jira.latency = 9000, JIRA_LATENCY
    return Work(issue_input(jira), {"issues": count // 10 * 10}, (jira.email, jira.token))


def whole_jira(jira, count):
    populate(jira.site, count=count)
    jira.body_size, jira.latency = 9000, JIRA_LATENCY
    found = jira.site.issues.values()
    rows = {
        "issues": len(found),
        "comments": sum(len(it.comments) for it in found),
        "worklogs": sum(len(it.worklogs) for it in found),
        "changelog": sum(len(change.items) for it in found for change in it.changes),
        "projects": len(jira.site.projects),
    }
    return Work((jira.endpoint(), {"datasets": "all"}), rows, (jira.email, jira.token))


BOTH = ("DuckDB", "PostgreSQL")
BY_HAND = ", dlt in parallel by hand"
JOBS = {
    "pages": Job("{:,} records by page number", 10_000, SampleShop, pages),
    "pages-by-hand": Job("{:,} records by page number" + BY_HAND, 10_000, SampleShop, pages),
    "children": Job("The children of {:,} parents", 1000, Ledger, children),
    "windows": Job("A backfill of {:,} records", 20_000, Ledger, windows),
    "windows-by-hand": Job("A backfill of {:,} records" + BY_HAND, 20_000, Ledger, windows),
    "jira": Job("All of Jira, with {:,} issues", 5000, SampleJira, whole_jira),
    "issues": Job("{:,} Jira issues", 20_000, SampleJira, issues, BOTH),
    "orders": Job("{:,} HTTP records", 200_000, SampleShop, orders, BOTH),
    "quiet": Job("A poll that finds nothing", 2000, SampleShop, orders, BOTH, runs=2),
}
