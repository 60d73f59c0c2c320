"""What must wait until every issue that was due has had its say: the rows in doubt are marked, and
the children of parents that have gone or moved are fetched again."""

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
        delivered.undecided.get(table, {}).clear()
        for reason, ids in by_reason.items():
            delivered.mark(table, ids, reason)
    yield delivered.take()


def settle_dropped_links(delivered: DeliveredRows) -> Work[None]:
    """All that a backfill may decide, since it does not read what else is due."""
    deferred = delivered.deferred.get(LINKS, {})
    claims = delivered.claims(LINKS, deferred) if deferred else {}
    for id in (
        id for id, issues in claims.items() if all(it in delivered.dropped for it in issues)
    ):
        delivered.mark(LINKS, [id], deferred.pop(id))
    yield delivered.take()


def _ask_other_ends(coverage: Coverage, delivered: DeliveredRows) -> None:
    """An earlier run may have missed a link only because that end's project was hidden then."""
    if lost := [id for id, reason in delivered.deferred.get(LINKS, {}).items() if reason == GONE]:
        ends = (issue for issues in delivered.claims(LINKS, lost).values() for issue in issues)
        coverage.ledgers.revisit(BitMap64(ends))


def _keeps_link(coverage: Coverage, delivered: DeliveredRows, issue: int, link: str) -> bool:
    """The link's other end has lost it, which need not edit this one. But a link also vanishes
    while the project at this end is hidden."""
    holder = coverage.ledgers.holder(issue)
    if holder and not coverage.is_active(holder):
        holder.roster.revisit(BitMap64([issue]))  # for when it is back
        if not coverage.is_visible(holder):
            return True
    delivered.digests[LINKS].remove(issue, {link})
    return False


def _follow_displaced_parents(coverage: Coverage, delivered: DeliveredRows) -> None:
    """Jira takes the parent off its children, or shows its new key there, and edits none."""
    named = {f"issues:{id}" for id in delivered.displaced}
    children = (
        id for id, made in (delivered.mentions if named else ()) if not named.isdisjoint(made)
    )
    coverage.ledgers.revisit(BitMap64(children))
    delivered.displaced.clear()


def _check_unselected_worklogs(coverage: Coverage, delivered: DeliveredRows) -> None:
    """An issue of a project that is not selected still claims those that have moved from it."""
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
            coverage.ledgers.revisit(BitMap64([issue]))  # it may only be hidden


def _follow_moved_worklogs(coverage: Coverage, delivered: DeliveredRows) -> None:
    """The issue that one has moved to may not show as changed until the index catches up."""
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
        if issue in followed:  # so that it stays, should that issue be unreadable
            delivered.digests[WORKLOGS].amend(issue, {worklog: UNKNOWN})
    deferred |= dict.fromkeys(moved.keys() & lost, LEFT_FILTER)  # unless that issue brings it
