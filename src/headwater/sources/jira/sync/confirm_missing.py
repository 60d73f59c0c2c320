"""Looks up each delivered issue that search did not list, and marks it only if it has left."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from pyroaring import BitMap64

from headwater.contracts import GONE, LEFT_FILTER
from headwater.sources.batches import Work
from headwater.sources.jira.client import jql, listing
from headwater.sources.jira.client.fetching import Fetcher
from headwater.sources.jira.client.jql import JqlQuery
from headwater.sources.jira.client.values import Facts
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.delivered_rows import IssueRows, Reading
from headwater.sources.jira.sync.fetch_issues import (
    Batch,
    FetchResult,
    IssueFetcher,
    batches,
    ids_of,
)
from headwater.sources.jira.sync.ledger import Ledger


class _Finding(NamedTuple):
    answer: FetchResult
    outside_jql: BitMap64


def confirm(
    coverage: Coverage, issue_fetcher: IssueFetcher, suspects: Iterable[tuple[Ledger, BitMap64]]
) -> Work[None]:
    look_up = partial(_look_up, coverage, issue_fetcher, coverage.fetcher())
    return issue_fetcher.each(batches(suspects), look_up, partial(_decide, coverage, issue_fetcher))


def outside_jql(coverage: Coverage, issues: Iterable[Facts]) -> BitMap64:
    """The issues that are in the search index, and that the user's `jql` does not match."""
    own_jql, api = coverage.selection.own_jql, coverage.api
    homes = {it.id: home for it in issues if own_jql and (home := coverage.home(it, listed=False))}
    if not homes:
        return BitMap64()
    projects = tuple({home.project_id or 0 for home in homes.values()})
    indexed = JqlQuery(f"project in ({jql.listed(projects)})", projects)
    matching = indexed.narrowed(f"({own_jql})")
    doubtful = BitMap64(homes) - listing.among(api, matching, homes)
    doubtful = listing.among(api, indexed, doubtful)
    return doubtful - listing.among(api, matching, doubtful)  # the index may have lacked it briefly


def _look_up(
    coverage: Coverage, issue_fetcher: IssueFetcher, fetcher: Fetcher, batch: Batch
) -> _Finding:
    fetched = fetcher.fetch(ids_of(batch), coverage.selection.fields)
    issues = {id: IssueRows(facts) for id, (facts, _) in fetched.found.items()}
    outside = outside_jql(coverage, [issue.facts for issue in issues.values()])
    return _Finding(
        issue_fetcher.answer(fetcher, batch, Reading(issues, fetched.unreadable)), outside
    )


def _decide(
    coverage: Coverage, issue_fetcher: IssueFetcher, batch: Batch, finding: _Finding
) -> None:
    for ledger, id, issue in issue_fetcher.outcomes(batch, finding.answer):
        home = issue and id not in finding.outside_jql and coverage.home(issue.facts, listed=False)
        if not issue or not home:
            issue_fetcher.retire(ledger, id, LEFT_FILTER if issue else GONE)
        elif home is not ledger or issue_fetcher.is_news(ledger, issue.facts):
            home.roster.want([id])
        elif not ledger.roster.awaits(id) and not _is_fresh(coverage, issue.facts):
            ledger.roster.keep_unlisted(id)
    for ledger, id in batch:
        if id in finding.answer.reading.unreadable:
            ledger.roster.keep_unlisted(id)


def _is_fresh(coverage: Coverage, facts: Facts) -> bool:
    """Whether the search index may only be behind, so that the next poll should look again."""
    return (facts.updated or 0) >= coverage.api.began - coverage.lookback
