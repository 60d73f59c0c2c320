"""The questions of `headwater init jira`."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import typer

from headwater.cli.common import print_table, say_error
from headwater.cli.init_env import EnvFile
from headwater.config.check import check
from headwater.config.document import Document
from headwater.config.variables import escape
from headwater.engine.connections import Connections, World
from headwater.errors import HeadwaterError, RequestError
from headwater.sources.jira import SiteDirectory, not_known

GATEWAY = "https://api.atlassian.com/ex/jira/"
TRIES = 3

_CONFIG = """\
# yaml-language-server: $schema=headwater.schema.json
endpoints:
  jira:
    type: jira
    url: {url}
    auth: {auth}
  db: {{type: sqlite, path: jira.db}}

pipelines:
  jira:
    schedule: "*/5 * * * *" # followed by `headwater serve`
    input:
      endpoint: jira
      datasets: all # or a list, such as [issues, comments, sprints]. Each gets a table
      filter: # also statuses, assigneeIds, updatedFrom, labels, issueTypes, jql
        projectKeys: {keys} # none: all that the account can browse, new ones too
    output: {{endpoint: db}}
"""


def interview(path: Path, world: World | None = None) -> str:
    """Gives the config's text, and puts the token in the .env beside `path`."""
    for left in reversed(range(TRIES)):
        url = typer.prompt("Jira's address, such as example.atlassian.net").strip()
        email = typer.prompt(
            "Account email (Data Center: leave empty)", "", show_default=False
        ).strip()
        kind = "API token" if email else "Personal access token"
        token = typer.prompt(kind, hide_input=sys.stdin.isatty()).strip()
        try:
            site = _Site(path, email, token, world or World())
            url, projects = site.sign_in(url if "://" in url else f"https://{url}")
            break
        except HeadwaterError as error:
            if not left or not sys.stdin.isatty():
                raise
            say_error(str(error))
    keys = _choose(projects)
    env = EnvFile(path)
    auth = _auth(email, env.refer("JIRA_TOKEN", token))
    env.save()
    spelled = ", ".join(f"{name}: {json.dumps(value)}" for name, value in auth.items())
    return _CONFIG.format(url=json.dumps(escape(url)), auth=f"{{{spelled}}}", keys=json.dumps(keys))


def _auth(email: str, secret: str) -> dict[str, str]:
    if email:
        return {"type": "basic", "username": escape(email), "password": secret}
    return {"type": "bearer", "token": secret}


class _Site:
    def __init__(self, path: Path, email: str, token: str, world: World) -> None:
        self._path, self._auth, self._world = path, _auth(email, escape(token)), world

    def sign_in(self, url: str) -> tuple[str, dict[str, str]]:
        """The URL that works, and the names of the projects by key."""
        with self._connect(url) as connections:
            client = connections.context.http("jira")
            url = client.endpoint.url
            try:
                return url, SiteDirectory("jira", connections.context).projects()
            except RequestError as error:
                if error.status != 401 or not url.lower().endswith(".atlassian.net"):
                    raise
                # A scoped token, or a service account's, works only at the gateway.
                tenant = client.request("GET", "_edge/tenant_info").json()
                if not isinstance(tenant, dict) or not tenant.get("cloudId"):
                    raise
        return self.sign_in(GATEWAY + re.sub(r"[^\w-]", "", str(tenant["cloudId"])))

    def _connect(self, url: str) -> Connections:
        endpoint: dict[str, Any] = {"type": "jira", "url": escape(url), "auth": self._auth}
        config = check(Document(self._path, {"endpoints": {"jira": endpoint | {"retries": 1}}}))
        return Connections(config, self._world, say_error)


def _choose(projects: dict[str, str]) -> list[str]:
    print(f"Signed in. This account can browse {len(projects)} projects.")
    print_table(["key", "name"], sorted(projects.items()), "  ")
    while True:
        typed = typer.prompt("Keys of the projects to sync", "all")
        keys = list(dict.fromkeys(re.findall(r"[^\s,;]+", typed.upper())))
        if typed.strip() == "all" or (keys == ["ALL"] and "ALL" not in projects):
            return []
        if not (unknown := [key for key in keys if key not in projects]):
            return keys
        for key in unknown:
            say_error(not_known("project", key, projects))
