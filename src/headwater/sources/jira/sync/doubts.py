"""What must wait until every issue that was due has had its say: the rows in doubt are marked, and
the children of parents that have gone or moved are fetched again."""

from collections import defaultdict

from pyroaring import BitMap64

from headwater.contracts import GONE, LEFT_FILTER
from headwater.sources.batches import Work
from headwater.sources.jira.client.children import issues_of_worklogs
from headwater.sources.jira.sync.copy import LINKS, WORKLOGS, Copy
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.digests import UNKNOWN
from headwater.sources.jira.sync.intake import Intake
from headwater.sources.jira.sync.suspects import outside_jql


def settle(coverage: Coverage, copy: Copy, intake: Intake) -> Work[None]:
    _ask_other_ends(coverage, copy)
    _check_parked_worklogs(coverage, copy)
    _follow_moved_worklogs(coverage, copy)
    while True:
        _follow_displaced_parents(coverage, copy)
        yield from intake.fetch_due()
        if not copy.displaced:
            break
    for table, doubts in copy.doubts.items():
        claims, by_reason = copy.claims(table, doubts), defaultdict(list)
        for id, reason in doubts.items():
            if table == LINKS and reason == GONE:
                claims[id] = [
                    it for it in claims.get(id, ()) if _keeps_link(coverage, copy, it, id)
                ]
            if all(issue in copy.dropped for issue in claims.get(id, ())):
                by_reason[reason].append(id)
        doubts.clear()
        copy.undecided.get(table, {}).clear()
        for reason, ids in by_reason.items():
            copy.mark(table, ids, reason)
    yield copy.take()


def settle_dropped_links(copy: Copy) -> Work[None]:
    """All that a backfill may decide, since it does not read what else is due."""
    doubts = copy.doubts.get(LINKS, {})
    claims = copy.claims(LINKS, doubts) if doubts else {}
    for id in (id for id, issues in claims.items() if all(it in copy.dropped for it in issues)):
        copy.mark(LINKS, [id], doubts.pop(id))
    yield copy.take()


def _ask_other_ends(coverage: Coverage, copy: Copy) -> None:
    """An earlier run may have missed a link only because that end's project was hidden then."""
    if lost := [id for id, reason in copy.doubts.get(LINKS, {}).items() if reason == GONE]:
        ends = (issue for issues in copy.claims(LINKS, lost).values() for issue in issues)
        coverage.ledgers.revisit(BitMap64(ends))


def _keeps_link(coverage: Coverage, copy: Copy, issue: int, link: str) -> bool:
    """The link's other end has lost it, which need not edit this one. But a link also vanishes
    while the project at this end is hidden."""
    holder = coverage.ledgers.holder(issue)
    if holder and not coverage.is_active(holder):
        holder.roster.revisit(BitMap64([issue]))  # for when it is back
        if not coverage.is_visible(holder):
            return True
    copy.digests[LINKS].remove(issue, {link})
    return False


def _follow_displaced_parents(coverage: Coverage, copy: Copy) -> None:
    """Jira takes the parent off its children, or shows its new key there, and edits none."""
    named = {f"issues:{id}" for id in copy.displaced}
    children = (id for id, made in (copy.mentions if named else ()) if not named.isdisjoint(made))
    coverage.ledgers.revisit(BitMap64(children))
    copy.displaced.clear()


def _check_parked_worklogs(coverage: Coverage, copy: Copy) -> None:
    """An issue of a project that is not selected still claims those that have moved from it."""
    claims = copy.claims(WORKLOGS, copy.doubts[WORKLOGS]) if WORKLOGS in copy.doubts else {}
    selected = coverage.selected_issues()
    parked = [(id, it) for id, issues in claims.items() for it in issues if it not in selected]
    places = issues_of_worklogs(coverage.api, sorted({id for id, _ in parked}))
    for id, issue in parked:
        if places.get(id) != issue:
            copy.digests[WORKLOGS].remove(issue, {id})
            coverage.ledgers.revisit(BitMap64([issue]))  # it may only be hidden


def _follow_moved_worklogs(coverage: Coverage, copy: Copy) -> None:
    """The issue that one has moved to may not show as changed until the index catches up."""
    doubts = copy.doubts.get(WORKLOGS, {})
    lost = {id for id, reason in doubts.items() if reason == GONE}
    moved = issues_of_worklogs(coverage.api, sorted(lost - copy.claims(WORKLOGS, lost).keys()))
    if not moved:
        return
    issues, fetcher = BitMap64(moved.values()), coverage.fetcher()
    strangers = list(issues - coverage.ledgers.held())
    for at in range(0, len(strangers), 100):
        found = fetcher.fetch(strangers[at : at + 100], coverage.selection.fields).found
        outside = outside_jql(coverage, [facts for facts, _ in found.values()])
        for id, (facts, _) in found.items():
            if id not in outside and (home := coverage.home(facts, listed=False)):
                home.roster.want([id])
    unreadable = BitMap64(id for it in coverage.ledgers for id in it.roster.unreadable)
    coverage.ledgers.revisit(issues - unreadable)  # those are tried again anyway
    followed = coverage.selected_issues() - copy.dropped
    for worklog, issue in moved.items():
        if issue in followed:  # so that it stays, should that issue be unreadable
            copy.digests[WORKLOGS].amend(issue, {worklog: UNKNOWN})
    doubts |= dict.fromkeys(moved.keys() & lost, LEFT_FILTER)  # unless that issue brings it
