"""What `headwater demo` shows. Every figure is read back from the runs and the tables."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from typing import Any

from headwater.demo.jira import SampleJira, churn, populate
from headwater.demo.shop import SampleShop
from headwater.errors import HeadwaterError
from headwater.workspace import load

_CONFIG = """\
endpoints:
  shop:
    type: http
    url: {shop.url}/api
  jira:
    type: jira
    url: {jira.url}
    auth: {{type: basic, username: {jira.email}, password: "${{SAMPLE_JIRA_TOKEN}}"}}
  db: {{type: sqlite, path: demo.db}}
  lake: {{type: files, path: lake, format: jsonl}}

pipelines:
  jira:
    schedule: "* * * * *"
    input:
      endpoint: jira
      datasets: all
      filter:
        projectKeys: [{projects}]
    output: {{endpoint: db}}

  changelog:
    schedule: "*/5 * * * *"
    input: {{endpoint: jira, dataset: changelog}}
    output: {{endpoint: lake, table: changelog}}

  orders:
    schedule: "* * * * *"
    input:
      endpoint: shop
      path: /orders
      dataField: data
      key: id
      pagination: {{type: cursor, param: cursor, nextField: meta.next}}
      statePersistence:
        timestamp: {{enabled: true, queryParam: since}}
    output: {{endpoint: db, table: orders}}
"""
_FIRST_PROJECTS, _MORE_PROJECTS = "ENG, OPS", "ENG, OPS, WEB"
_VELOCITY = Path(__file__).with_name("velocity.sql")  # a link to the example; a wheel has its text
_BOARD, _SPRINTS_SHOWN = "Engineering", 6


@contextmanager
def samples() -> Iterator[tuple[SampleShop, SampleJira]]:
    with SampleShop() as shop, SampleJira() as jira:
        shop.keep_requests = jira.keep_requests = 0
        shop.fill(5000)
        populate(jira.site)
        yield shop, jira


def _configure(folder: Path, shop: SampleShop, jira: SampleJira, projects: str) -> Path:
    (folder / ".env").write_text(f"SAMPLE_JIRA_TOKEN={jira.token}\n")
    path = folder / "headwater.yaml"
    path.write_text(_CONFIG.format(shop=shop, jira=jira, projects=projects))
    return path


def walk(folder: Path, shop: SampleShop, jira: SampleJira) -> None:
    path = _configure(folder, shop, jira, _FIRST_PROJECTS)

    print(f"A sample shop with {len(shop.orders):,} orders, into SQLite")
    _sync(path, "orders", "First run")
    for id in (7, 42, 1234):
        shop.edit(id, status="cancelled")
    for _ in range(2):
        shop.add(status="open", total=19.99)
    _sync(path, "orders", "3 orders edited, 2 placed")
    _sync(path, "orders", "Nothing changed")

    print(f"\nA sample Jira with {len(jira.site.issues):,} issues, into SQLite: all its tables")
    _sync(path, "jira", "The projects ENG and OPS")
    before = set(jira.fetched)
    jira.fetched.clear()
    _configure(folder, shop, jira, _MORE_PROJECTS)
    _sync(path, "jira", "WEB added to the filter")
    again = len(before & set(jira.fetched))
    print(f"    Jira served {len(jira.fetched):,} issues for that, {again} of them a second time.")
    waiting = (
        it for it in jira.site.issues.values() if (it.project, it.status) == ("OPS", "To Do")
    )
    jira.site.edit(next(waiting), status="Cancelled")
    jira.site.edit(next(waiting), project="WEB")
    jira.site.delete(next(waiting))
    _sync(path, "jira", "1 cancelled, 1 moved, 1 deleted")
    _sync(path, "jira", "Nothing changed")
    with load(path) as workspace:
        if found := workspace.verify("jira"):
            raise HeadwaterError(f"The tables differ from the sample Jira: {found}")
    print(f"    `verify` finds all {found.checked:,} live rows equal to Jira's answer.")

    _show_velocity(path)


def _sync(path: Path, name: str, title: str) -> None:
    with load(path) as workspace:
        run = workspace.run(name, trigger="cli")
    table = "issues" if name == "jira" else name
    [(live,)] = _ask(path, f"SELECT count(*) FROM {table} WHERE _deleted_at IS NULL")
    print(
        f"  {title:31} {run.written:6,} written {run.marked:2} marked  "
        f"{run.requests:2} requests  {run.duration:.2f} s  {live:5,} {table}"
    )


def _show_velocity(path: Path) -> None:
    rows = _ask(path, _VELOCITY.read_text(encoding="utf-8"))
    sprints = [row[1:] for row in rows if row[0] == _BOARD][-_SPRINTS_SHOWN:]
    print(f"\nHow much does {_BOARD} finish in a sprint? (examples/jira-queries/velocity.sql)")
    print(f"  {'Story points':14}{'committed':>11}{'added':>11}{'completed':>11}  carried over")
    for name, committed, added, completed, carried in sprints:
        print(f"  {name:14}{committed:11g}{added:11g}{completed:11g}{carried:14g}")
    average = sum(completed for _, _, _, completed, _ in sprints) / len(sprints)
    print(f"  Its velocity over these {len(sprints)} sprints is {average:.0f} points.")


def _ask(path: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(path.with_name("demo.db"))) as db:
        return db.execute(query).fetchall()


@contextmanager
def live(folder: Path, shop: SampleShop, jira: SampleJira) -> Iterator[Path]:
    """A config over samples that keep changing, with a few runs behind it."""
    path = _configure(folder, shop, jira, _FIRST_PROJECTS)
    rng, over = Random(), threading.Event()

    def change() -> None:
        churn(jira.site, rng)
        with shop.lock:  # someone may be deleting orders
            shop.edit(
                rng.choice([*shop.orders]), status=rng.choice(["paid", "shipped", "refunded"])
            )

    def keep_changing() -> None:
        """In a burst just before each minute's runs. In between, a verify can prove a copy true."""
        while not over.wait((55 - time.time()) % 60 or 60):
            for _ in range(rng.randint(5, 30)):
                change()

    with load(path) as workspace:
        for _ in range(5):
            for name in workspace.config.pipelines:
                workspace.run(name, trigger="cli")
            for _ in range(rng.randint(5, 40)):
                change()
    jira.latency, shop.latency = 0.15, 0.05  # slow enough to watch
    threading.Thread(target=keep_changing, daemon=True).start()
    try:
        yield path
    finally:
        over.set()
