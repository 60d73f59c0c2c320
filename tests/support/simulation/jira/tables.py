"""The rows that each table should hold, worked out from the sample site and not from its JSON.

A row is its cells, each under its path. Times are milliseconds.
"""

from collections import Counter
from math import inf

from headwater.demo.jira.fields import SYSTEM

NAMES = {"status", "status_category", "priority", "components", "fix_versions", "sprint_id"}
NAMES |= {"assignee_id", "assignee_name", "author_name", "value", "value_id"}
NAMES |= {"fields.status.name", "author.displayName", "type", "resolution", "author_id"}
"""Cells that can change with no edit of their issue."""

RUN_MILLIS = 600_000  # longer than a good run takes


def rows_of_issue(table, issue, site, raw, lineage):
    if table == "issues":
        return {issue.id: _raw_issue(issue) if raw else _issue(issue, site)}
    if table == "sprint_issues":
        return _stays(issue, site, lineage)
    if table == "field_history":
        return _history(issue, site)
    if table == "slas":
        return _cycles(issue, site)
    if table == "attachments":
        return {it.id: _attachment(it, issue, site, raw) for it in issue.attachments}
    names = ["issue_id", "issue_key", "author_name", "{}_at"]
    names = ["issueId", "issueKey", "author.displayName", "{}"] if raw else names

    def row(child, time):
        values = str(issue.id), issue.key, site.users[child.author].display_name
        paths = [name.format(time) for name in names]
        return dict(zip(paths, (*values, getattr(child, time)), strict=True))

    if table != "changelog":
        return {it.id: row(it, "updated") for it in getattr(issue, table)}
    if raw:
        return {it.id: row(it, "created") for it in issue.changes}
    return {
        f"{it.id}:{n}": row(it, "created") for it in issue.changes for n in range(len(it.items))
    }


def link_row(link, raw):
    names = ["inwardIssue.", "outwardIssue."] if raw else ["source_", "target_"]
    ends = list(zip(names, (link.source, link.target), strict=True))
    return {f"{at}id": str(it.id) for at, it in ends} | {f"{at}key": it.key for at, it in ends}


def _raw_issue(issue):
    fields = {"summary": issue.summary, "updated": issue.updated, "status.name": issue.status}
    return {"key": issue.key} | {f"fields.{name}": value for name, value in fields.items()}


def _issue(issue, site):
    assignee = site.users.get(issue.assignee)
    sprints = sorted(issue.sprints, key=lambda it: (it.state != "closed", it.completed or 0))
    return {
        "key": issue.key,
        "summary": issue.summary,
        "updated_at": issue.updated,
        "status": issue.status,
        "status_category": issue.state.category,
        "priority": issue.priority,
        "type": issue.type,
        "resolution": issue.resolution,
        "flagged": issue.flagged,
        "time_spent_seconds": issue.time_spent,
        "assignee_id": assignee and assignee.id,
        "assignee_name": assignee and assignee.display_name,
        "parent_id": _parent_id(issue, site),
        "sprint_id": str(sprints[-1].id) if sprints else None,
        "components": [it.name for it in issue.components],
        "fix_versions": [it.name for it in issue.fix_versions],
    }


def _attachment(it, issue, site, raw):
    author, cells = site.users[it.author], {"filename": it.filename, "size": it.size}
    if raw:
        return cells | {"issueKey": issue.key, "author.displayName": author.display_name}
    return cells | {"issue_id": str(issue.id), "author_id": author.id, "created_at": it.created}


def _cycles(issue, site):
    """An issue that has left the project shows none. `breached` is left out at its very moment."""
    rows, now = {}, round(site.clock() * 1000)
    for n, cycle in enumerate(it for it in issue.cycles if it.sla.home is issue.home):
        row = rows[f"{issue.id}:{cycle.sla.field_id}:{n}"] = {
            "started_at": cycle.start,
            "stopped_at": cycle.stop,
            "breach_at": cycle.due,
            "paused": not cycle.stop and issue.flagged,
            "elapsed_seconds": cycle.stop and cycle.counted // 1000,
        }
        if cycle.since is None:
            row["breached"] = cycle.counted > cycle.sla.goal
        elif not 0 <= now - cycle.due < RUN_MILLIS:
            row["breached"] = now > cycle.due
    return rows


def _items(issue, field):
    return [(it.created, item) for it in issue.changes for item in it.items if item.field == field]


def _history(issue, site):
    """It is replayed forwards here, and worked out backwards by the product."""

    def user(key):
        return site.find_user(key).id

    rows, assignee = {}, site.users.get(issue.assignee)
    current = {
        "status": issue.state.id,
        "assignee": assignee and assignee.key,
        "story_points": None,
    }
    current |= {
        it: site.names[it].get(getattr(issue, it)) for it in ("priority", "type", "resolution")
    }
    for field, now in current.items():
        moves = _items(issue, "issuetype" if field == "type" else field)
        ids = [moves[0][1].before[0] if moves else now, *(item.after[0] for _, item in moves)]
        times = [issue.created, *(time for time, _ in moves), None]
        for n, id in enumerate(ids):
            row = {
                "value_id": id and (user if field == "assignee" else str)(id),
                "started_at": times[n],
                "ended_at": times[n + 1],
            }
            rows[f"{issue.id}:{field}:{n}"] = row
        if field == "status":
            row["value"] = issue.status
    return rows | _parents(issue, site)


def _parents(issue, site):
    """A parent that is deleted leaves no item. If an item set it, its stay ends at `updated`."""
    now, ids, times = issue.parent and str(issue.parent.id), [], [issue.created]
    nameless = set()  # Data Center logs a sub-task's move by keys, which may lead nowhere now
    for change in issue.changes:
        items = [it for it in change.items if it.field in ("Epic Link", "Parent", "Parent Issue")]
        if not items:
            continue
        old = next(filter(None, (it.before[0] for it in items)), None)
        new = next(filter(None, (it.after[0] for it in items)), None)
        if items[0].field == "Parent Issue":
            nameless |= set() if site.cloud or site.find(old) else {len(times) - 1}
            old, new = _id_of(old, site), _id_of(new, site)
        ids, times = [*(ids or [old]), new], [*times, change.created]
    ids = ids or [now]
    if ids[-1] and not now:
        ids, times = [*ids, None], [*times, issue.updated]
    stays = [
        {"value_id": id, "started_at": start, "ended_at": end}
        for id, start, end in zip(ids, times, [*times[1:], None], strict=True)
    ]
    stays[-1]["value_id"] = _parent_id(issue, site)
    for n in nameless:
        stays[n]["value_id"] = None
    return {f"{issue.id}:parent:{n}": stay for n, stay in enumerate(stays)}


def _id_of(key, site):
    project, _, number = key.rpartition("-")
    return str(site.find_project(project).issue_ids[int(number) - 1])


def _parent_id(issue, site):
    """Data Center names an epic by its key, which leads nowhere while that is hidden."""
    return (
        str(issue.parent.id) if issue.parent and (site.cloud or site.shows(issue.parent)) else None
    )


def _stays(issue, site, lineage):
    """It goes by the simulation's own notes of who was whose sub-task, and not by any item."""
    stays = []
    for start, end, parent in _eras(issue, lineage):
        leader = parent or issue
        if leader.id not in site.issues or not site.shows(leader):
            continue
        at_the_move = {it[0]: it for it in stays if it[2] == start}
        for sprint, added, removed in _own_stays(leader, site, lineage):
            if added >= end or (removed <= start and (parent or start > issue.created)):
                continue
            if added <= start and sprint in at_the_move:
                at_the_move.pop(sprint)[2] = min(removed, end)
            else:
                stays.append([sprint, max(added, start), min(removed, end)])
    rows, earlier = {}, Counter()
    for sprint, added, removed in stays:
        times = {"added_at": added, "removed_at": None if removed == inf else removed}
        rows[f"{issue.id}:{sprint}:{earlier[sprint]}"] = {"sprint_id": sprint} | times
        earlier[sprint] += 1
    return rows


def _eras(issue, lineage):
    notes = lineage[issue.id]
    ends = [*(time for time, _ in notes[1:]), inf]
    return [(start, end, it) for (start, it), end in zip(notes, ends, strict=True) if start < end]


def _own_stays(issue, site, lineage):
    """A stated limit: of a time that ended in a conversion, only its Sprint items are known."""
    for start, end in ((a, b) for a, b, parent in _eras(issue, lineage) if not parent):
        items = [(time, it) for time, it in _items(issue, "Sprint") if start <= time <= end]
        unchanged = {str(it.id) for it in issue.sprints if end == inf}
        inside = dict.fromkeys(_sprints(items[0][1].before) if items else unchanged, start)
        for time, item in items:
            before, after = _sprints(item.before), _sprints(item.after)
            yield from ((id, inside.pop(id), time) for id in before - after)
            inside |= dict.fromkeys(after - before, time)
        # A deleted sprint leaves no item, and a hidden one looks the same.
        yield from ((id, added, end) for id, added in inside.items() if _shows_sprint(site, id))


def _shows_sprint(site, id):
    if not (sprint := site.sprints.get(int(id))):
        return False
    is_on_board = sprint.origin.visible and sprint.origin.home.key not in site.hidden
    return is_on_board or any(sprint in it.sprints for it in site.issues.values() if site.shows(it))


def _sprints(side):
    return set(side[0].split(", ")) - {""}


def rows_of_list(table, site, projects, raw):
    """What Jira lists for these projects."""
    boards = [it for it in site.boards.values() if it.visible and it.home in projects]
    match table:
        case "projects":
            return {it.id: {"key": it.key, "name": it.name} for it in projects}
        case "users":
            name = "displayName" if raw else "name"
            return {
                it.id: {name: it.display_name, "active": it.active} for it in site.users.values()
            }
        case "statuses":
            category = "statusCategory.key" if raw else "category"
            statuses = (it for namesakes in site.statuses.values() for it in namesakes)
            return {it.id: {"name": it.name, category: it.category} for it in statuses}
        case "fields":
            return {id: {"name": it.name} for id, it in (SYSTEM | site.fields).items()}
        case "issue_types" | "priorities" | "resolutions":
            ids = site.types if table == "issue_types" else getattr(site, table)
            return {id: {"name": name} for name, id in ids.items()}
        case "boards":
            return {it.id: {"name": it.name, "type": it.type} for it in boards}
        case "sprints":
            return {it.id: sprint_row(it) for board in boards for it in board.sprints}
    return {
        it.id: {"project" if raw else "project_key": home.key, "name": it.name}
        | ({"released": it.released} if table == "versions" else {})
        for home in projects
        for it in getattr(home, table)
    }


def sprint_row(sprint):
    return {"name": sprint.name, "state": sprint.state}
