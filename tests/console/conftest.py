"""Chromium, a sample Jira, and a server whose console every test signs in to."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from headwater.demo.jira import SampleJira
from headwater.demo.shop import SampleShop
from headwater.server.app import CONSOLE

from support.serving import TOKEN, served

PATIENCE = 30_000  # milliseconds; only a failing test waits this long

CONFIG = """\
endpoints:
  jira:
    type: jira
    url: {jira.url}
    auth: {{type: basic, username: {jira.email}, password: {jira.token}}}
  shop: {{type: http, url: "{shop.url}"}}
  db: {{type: sqlite, path: out.db}}
  lake: {{type: files, path: lake}}

pipelines:
  # Feeds the delivery report.
  issues:
    input:
      endpoint: jira
      filter: {filter}
    output: {{endpoint: db, table: issues}}
  orders:
    input: {{endpoint: shop, path: /api/orders, dataField: data, key: id}}
    output: {{endpoint: db, table: orders}}
"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH (on Debian: apt-get install chromium)")
    if not (CONSOLE / "index.html").exists():
        pytest.skip("The console is not built. In console/, run: npm ci && npm run build")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a broken security policy or a request to another host."""
    # A zone far from UTC, so that a picker that mixed the two up would show.
    with browser.new_context(timezone_id="Asia/Tokyo", reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        page, faults, origins = context.new_page(), [], set()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        context.on("request", lambda request: origins.add(request.url.split("/")[2]))
        yield page
        assert faults == []
        assert origins == {page.url.split("/")[2]}


@pytest.fixture
def jira():
    """ENG has 3 issues Done and 2 In Progress, OPS has 4 and 1, and both have some To Do."""
    with SampleJira() as sample:
        for key, done, begun in (("ENG", 3, 2), ("OPS", 4, 1)):
            sample.site.fill(key, done, status="Done")
            sample.site.fill(key, begun, status="In Progress")
            sample.site.fill(key, 6)
        yield sample


@pytest.fixture
def shop():
    with SampleShop() as sample:
        sample.fill(7)
        yield sample


@pytest.fixture
def visit(page, project, jira, shop):
    """Starts a server with this Jira filter and `more` pipelines, and opens a route once `before`
    has had the API's client. Gives that client."""
    with ExitStack() as stack:

        def visit(route, filter="{projectKeys: [ENG]}", signed_in=True, more="", before=None):
            project.path.write_text(CONFIG.format(jira=jira, shop=shop, filter=filter) + more)
            api = stack.enter_context(served(project))
            if before:
                before(api)
            if signed_in:
                page.request.post(f"{api.url}/signin", data={"token": TOKEN})
            page.goto(f"{api.url}/#/{route}")
            return api

        yield visit
