"""Deletes that must wait until every issue that was due has been read.

A link is on two issues, and a worklog can move to another issue. So such a row is marked only
if no issue still has it. The children of deleted or moved parents are fetched again here too.
"""

from collections import defaultdict

from pyroaring import BitMap64

from headwater.contracts import GONE, LEFT_FILTER
from headwater.sources.batches import Work
from headwater.sources.jira.client.children import issues_of_worklogs
from headwater.sources.jira.sync.confirm_missing import outside_jql
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.delivered_rows import LINKS, WORKLOGS, DeliveredRows
from headwater.sources.jira.sync.digests import UNKNOWN
from headwater.sources.jira.sync.fetch_issues import IssueFetcher


def settle(coverage: Coverage, delivered: DeliveredRows, issue_fetcher: IssueFetcher) -> Work[None]:
    _ask_other_ends(coverage, delivered)
    _check_unselected_worklogs(coverage, delivered)
    _follow_moved_worklogs(coverage, delivered)
    while True:
        _follow_displaced_parents(coverage, delivered)
        yield from issue_fetcher.fetch_due()
        if not delivered.displaced:
            break
    for table, deferred in delivered.deferred.items():
        claims, by_reason = delivered.claims(table, deferred), defaultdict(list)
        for id, reason in deferred.items():
            if table == LINKS and reason == GONE:
                claims[id] = [
                    it for it in claims.get(id, ()) if _keeps_link(coverage, delivered, it, id)
                ]
            if all(issue in delivered.dropped for issue in claims.get(id, ())):
                by_reason[reason].append(id)
        deferred.clear()
        for reason, ids in by_reason.items():
            delivered.mark(table, ids, reason)
    yield delivered.take()


def settle_dropped_links(delivered: DeliveredRows) -> Work[None]:
    """A backfill reads only its span, so it marks only the links of issues that filters drop."""
    deferred = delivered.deferred.get(LINKS, {})
    claims = delivered.claims(LINKS, deferred) if deferred else {}
    for id in (
        id for id, issues in claims.items() if all(it in delivered.dropped for it in issues)
    ):
        delivered.mark(LINKS, [id], deferred.pop(id))
    yield delivered.take()


def _ask_other_ends(coverage: Coverage, delivered: DeliveredRows) -> None:
    """Fetches the other end of each lost link. That end's project may only have been hidden."""
    if lost := [id for id, reason in delivered.deferred.get(LINKS, {}).items() if reason == GONE]:
        ends = (issue for issues in delivered.claims(LINKS, lost).values() for issue in issues)
        coverage.ledgers.revisit(BitMap64(ends))


def _keeps_link(coverage: Coverage, delivered: DeliveredRows, issue: int, link: str) -> bool:
    """Whether `issue` keeps a link that the other end no longer shows.

    Removing a link need not edit both ends, so one end is usually proof enough. But the link also
    vanishes from the other end while the project of `issue` is hidden.
    """
    holder = coverage.ledgers.holder(issue)
    if holder and not coverage.is_active(holder):
        holder.roster.revisit(BitMap64([issue]))  # once its project is selected again
        if not coverage.is_visible(holder):
            return True
    delivered.digests[LINKS].remove(issue, {link})
    return False


def _follow_displaced_parents(coverage: Coverage, delivered: DeliveredRows) -> None:
    """Deleting or moving a parent changes its children's rows, and edits none of the children."""
    if not delivered.displaced:
        return
    named = {f"{kind}:{id}" for id in delivered.displaced for kind in ("issues", "+parents")}
    children = (id for id, made in delivered.mentions if not named.isdisjoint(made))
    coverage.ledgers.revisit(BitMap64(children))
    delivered.displaced.clear()


def _check_unselected_worklogs(coverage: Coverage, delivered: DeliveredRows) -> None:
    """An issue of an unselected project is not read, so its digests may name moved worklogs."""
    claims = (
        delivered.claims(WORKLOGS, delivered.deferred[WORKLOGS])
        if WORKLOGS in delivered.deferred
        else {}
    )
    selected = coverage.selected_issues()
    unselected = [(id, it) for id, issues in claims.items() for it in issues if it not in selected]
    places = issues_of_worklogs(coverage.api, sorted({id for id, _ in unselected}))
    for id, issue in unselected:
        if places.get(id) != issue:
            delivered.digests[WORKLOGS].remove(issue, {id})
            coverage.ledgers.revisit(BitMap64([issue]))  # the worklog may only be hidden


def _follow_moved_worklogs(coverage: Coverage, delivered: DeliveredRows) -> None:
    """Fetches the issue that a worklog has moved to, since search may not show that edit yet."""
    deferred = delivered.deferred.get(WORKLOGS, {})
    lost = {id for id, reason in deferred.items() if reason == GONE}
    moved = issues_of_worklogs(coverage.api, sorted(lost - delivered.claims(WORKLOGS, lost).keys()))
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
    followed = coverage.selected_issues() - delivered.dropped
    for worklog, issue in moved.items():
        if issue in followed:  # the worklog then stays, even if that issue is unreadable
            delivered.digests[WORKLOGS].amend(issue, {worklog: UNKNOWN})
    deferred |= dict.fromkeys(moved.keys() & lost, LEFT_FILTER)  # unless that issue brings it
