"""What each of Jira's tables should hold, worked out from the sample site and not from its JSON."""

import json
from typing import Any, NamedTuple

from headwater.support import moments

SEVERAL = ["issues", "comments", "worklogs", "changelog", "links", "sprint_issues", "field_history"]
NEVER_BACK = ("issues", "comments", "changelog")  # no version of these rows can come about twice


class Version(NamedTuple):
    issue: int
    keys: tuple[str, ...]  # of the issues that the row names
    values: tuple[Any, ...]


def rows(project, output, table):
    if output == "lake":
        found = project.lines(table)
    elif output == "db":
        exists = project.sql("SELECT 1 FROM sqlite_master WHERE name = ?", table)
        found = project.rows(table) if exists else []
    else:
        import duckdb

        with duckdb.connect(project.folder / "out.duckdb") as db:
            exists = db.sql(f"FROM duckdb_tables() WHERE table_name = '{table}'").fetchall()
            texts = db.sql(f"SELECT to_json(t) FROM {table} t").fetchall() if exists else []
        found = [json.loads(text) for (text,) in texts]
    # Of the fields in `field_history`, only the status is followed.
    return [row for row in found if table != "field_history" or ":status:" in row["id"]]


def version(table, row, cloud):
    def time(text):
        millis = text and moments.to_millis(moments.parse(text))
        return millis if cloud or not millis else millis // 1000 * 1000

    if "fields" in row:
        fields = json.loads(row["fields"]) if isinstance(row["fields"], str) else row["fields"]
        return Version(int(row["id"]), (row["key"],), (fields["summary"], time(fields["updated"])))
    if "issueId" in row:
        return Version(int(row["issueId"]), (row["issueKey"],), (time(row["updated"]),))
    match table:
        case "issues":
            return Version(int(row["id"]), (row["key"],), (row["summary"], time(row["updated_at"])))
        case "links":
            keys = row["source_key"], row["target_key"]
            return Version(int(row["source_id"]), keys, (int(row["target_id"]),))
        case "sprint_issues":
            times = time(row["added_at"]), time(row["removed_at"])
            return Version(int(row["issue_id"]), (), times)
        case "field_history":
            times = time(row["started_at"]), time(row["ended_at"])
            return Version(int(row["issue_id"]), (), (row["value"], *times))
    when = row["created_at" if table == "changelog" else "updated_at"]
    return Version(int(row["issue_id"]), (row["issue_key"],), (time(when),))


def expected(tables, issues, loosely):
    """A link is sure to be there only if both its ends are. `loosely`, one will do."""
    found, ids = {}, {issue.id for issue in issues}
    for issue in issues:
        for table in set(tables) - {"links"}:
            keys = () if table in ("sprint_issues", "field_history") else (issue.key,)
            found |= {
                (table, str(id)): Version(issue.id, keys, values)
                for id, values in _values(table, issue).items()
            }
        for link in issue.links if "links" in tables else ():
            if loosely or {link.source.id, link.target.id} <= ids:
                keys = link.source.key, link.target.key
                found["links", str(link.id)] = Version(link.source.id, keys, (link.target.id,))
    return found


def _values(table, issue):
    """History is replayed forwards here, and worked out backwards by the product."""
    items = [(change, n, item) for change in issue.changes for n, item in enumerate(change.items)]
    if table == "issues":
        return {issue.id: (issue.summary, issue.updated)}
    if table == "changelog":
        return {f"{change.id}:{n}": (change.created,) for change, n, _ in items}
    if table == "field_history":
        moves = [(it.created, item) for it, _, item in items if item.field == "status"]
        names = [
            moves[0][1].before[1] if moves else issue.status,
            *(it.after[1] for _, it in moves),
        ]
        times = [issue.created, *(time for time, _ in moves), None]
        return {f"{issue.id}:status:{n}": (it, *times[n : n + 2]) for n, it in enumerate(names)}
    if table == "sprint_issues":
        stays = []
        for time, item in ((it.created, item) for it, _, item in items if item.field == "Sprint"):
            if item.before[0]:
                stays[-1][2] = time
            if item.after[0]:
                stays.append([item.after[0], time, None])
        earlier = [[stay[0] for stay in stays[:n]].count(it[0]) for n, it in enumerate(stays)]
        pairs = zip(stays, earlier, strict=True)
        return {f"{issue.id}:{stay[0]}:{n}": tuple(stay[1:]) for stay, n in pairs}
    return {child.id: (child.updated,) for child in getattr(issue, table)}
