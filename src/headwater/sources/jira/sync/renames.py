"""A sweep's check of the names in the rows. Renaming or deleting a thing edits no issue."""

from collections import defaultdict

from pyroaring import BitMap64

from headwater.errors import RequestError
from headwater.sources.batches import gather
from headwater.sources.jira.client.fetching import Fetched
from headwater.sources.jira.client.id_lookups import IssueIds
from headwater.sources.jira.client.values import Facts, Json, expected_shape
from headwater.sources.jira.sync import changes
from headwater.sources.jira.sync.catalog import Catalog
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.delivered_rows import DeliveredRows
from headwater.sources.jira.sync.known_name_mismatches import Mismatches
from headwater.sources.jira.tables import mentions
from headwater.sources.jira.tables.datasets import OF_EACH_PROJECT
from headwater.sources.jira.tables.mentions import ABSENT, ONLY_ITS_ID
from headwater.support.groups import in_groups

_ASKED = ["updated", "subtasks"]


def revisit_outdated(coverage: Coverage, delivered: DeliveredRows, catalog: Catalog) -> None:
    """Has just those issues fetched again whose rows show a thing otherwise than its list does."""
    shown: dict[tuple[str, int], BitMap64] = defaultdict(BitMap64)
    for issue, made in delivered.mentions:
        for mention, digest in made.items():
            shown[mention.removeprefix("+"), digest].add(issue)
    ids: dict[str, set[str]] = defaultdict(set)
    for kind, id in (mentions.split(mention) for mention, _ in shown):
        ids[kind].add(id)
    current = {kind: _current(coverage, catalog, kind, its) for kind, its in ids.items()}
    selected = coverage.selected_issues()
    mismatches: Mismatches = {}
    for (mention, digest), issues in shown.items():
        kind, id = mentions.split(mention)
        is_back = (kind, digest) == ("issues", ABSENT) and id.isdecimal() and int(id) in selected
        now = ONLY_ITS_ID if is_back else current[kind].get(id, digest)
        if now == digest or (digest == ONLY_ITS_ID and now != ABSENT):
            continue
        if kind in OF_EACH_PROJECT:  # the lists of the other projects were not read
            issues &= selected
        if digest == ABSENT:  # if the issues still lack it, that was an edit of theirs
            for issue in issues:
                delivered.mentions.remove(issue, {f"+{mention}"})
        elif issues:
            mismatches.setdefault((mention, now), []).append(digest)
        if not delivered.known_mismatches.cover(mention, digest, now):
            coverage.ledgers.revisit(issues)
    delivered.known_mismatches.mismatches = mismatches


def _current(coverage: Coverage, catalog: Catalog, kind: str, ids: set[str]) -> dict[str, int]:
    """The digest of each, less those of which nothing can be said."""
    try:
        if kind == "issues":
            ids, things = _issues(coverage, ids)
        elif kind == "parents":
            ids, things = _former_parents(coverage, ids)
        else:
            things = catalog.listed(kind).items
            things = things | catalog.look_up(kind, ids - things.keys())
    except RequestError as error:  # the sweep's other work matters more
        coverage.api.context.warn(
            f"This sweep could not check for renamed {kind.replace('_', ' ')}, so issues keep the "
            f"names that they were read with. {error}"
        )
        return {}
    with expected_shape(f"list of {kind}"):
        return {id: mentions.digest(kind, things[id]) if id in things else ABSENT for id in ids}


def _issues(coverage: Coverage, named: set[str]) -> tuple[set[str], dict[str, Json]]:
    """Parents and linked issues. Those that a selected project holds are followed anyway."""
    ids = BitMap64(int(id) for id in named if id.isdecimal()) - coverage.selected_issues()
    answers = _fetch(coverage, ids, _ASKED)
    unsure = {id for answer in answers for id in answer.unreadable}
    found = {str(id): issue for answer in answers for id, (_, issue) in answer.found.items()}
    for facts, issue in (it for answer in answers for it in answer.found.values()):
        _revisit_subtasks(coverage, facts, issue)
    return {str(id) for id in ids if id not in unsure}, found


def _former_parents(coverage: Coverage, named: set[str]) -> tuple[set[str], dict[str, Json]]:
    """Nothing in these leads to the sub-tasks that they once had, so all are looked at."""
    api, issue_ids = coverage.api, IssueIds(coverage.api)
    keys = sorted(it for it in named if not it.isdecimal())
    issue_ids.learn(keys)
    found = dict(zip(keys, gather(keys, issue_ids.of, api.width, api.context), strict=True))
    ids = {name: int(id) for name in named if (id := found.get(name, name))}
    answers = _fetch(coverage, BitMap64(ids.values()), ["updated"])
    unsure = {id for answer in answers for id in answer.unreadable}
    issues = {id: issue for answer in answers for id, (_, issue) in answer.found.items()}
    sure = {name for name in named if ids.get(name) not in unsure}
    return sure, {name: issues[id] for name, id in ids.items() if id in issues}


def _fetch(coverage: Coverage, ids: BitMap64, fields: list[str]) -> list[Fetched]:
    api, fetcher, groups = coverage.api, coverage.fetcher(), in_groups(ids, 100)
    return gather(groups, lambda it: fetcher.fetch(it, fields), api.width, api.context)


def _revisit_subtasks(coverage: Coverage, facts: Facts, parent: Json) -> None:
    """A parent outside the filter that has been edited may have taken them to another sprint."""
    ledger = coverage.ledger_of(facts.project, facts.key)
    if ledger and (facts.updated or 0) >= changes.window_start(coverage, ledger):
        with expected_shape("list of sub-tasks"):
            subtasks = BitMap64(int(it["id"]) for it in parent["fields"].get("subtasks") or ())
        coverage.ledgers.revisit(subtasks)
