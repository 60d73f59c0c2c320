"""Matches the names that a user typed with what Jira lists."""

from collections.abc import Iterable

from headwater.errors import did_you_mean
from headwater.sources.jira.client.values import Json


def matching(value: str, rows: Iterable[Json], *names: str) -> list[Json]:
    """The rows that have `value` under one of these names, in any letter case."""
    wanted = value.strip().casefold()
    return [row for row in rows if any(str(row.get(n, "")).casefold() == wanted for n in names)]


def users_called(value: str, users: list[Json]) -> list[Json]:
    by_id = matching(value, users, "accountId", "name", "key")
    return by_id or matching(value, users, "emailAddress", "displayName")


def not_known(kind: str, value: str, known: Iterable[str]) -> str:
    known = sorted(set(known))
    listed = ", ".join(known[:20]) + (", …" if len(known) > 20 else "")
    hint = did_you_mean(value, known) or (f" It has: {listed}." if known else "")
    return f'Jira shows this account no {kind} "{value}".{hint}'
