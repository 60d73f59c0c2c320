"""The made-up company's history."""

from itertools import pairwise

import pytest

from headwater.demo.jira import SampleJira, populate

NOW = 1_800_000_000


def populated(now=NOW, cloud=True, **options):
    site = SampleJira(cloud, lambda: now).site
    populate(site, **options)
    return site


@pytest.mark.parametrize("cloud", [True, False])
def test_it_runs_forwards_and_has_every_kind_of_work(cloud):
    site = populated(cloud=cloud)
    issues = list(site.issues.values())
    assert len(issues) == 1500
    assert all(a.created <= b.created for a, b in pairwise(issues))
    assert max(issue.updated for issue in issues) < NOW * 1000
    states = [sprint.state for sprint in site.boards[1].sprints]
    assert states == ["closed"] * 12 + ["active", "future"]
    items = [item for issue in issues for change in issue.changes for item in change.items]
    moves = [(item.before[0], item.after[0]) for item in items if item.field == "Sprint"]
    assert any(before and after.startswith(f"{before}, ") for before, after in moves)  # carried
    assert any(before and not after for before, after in moves)  # removed
    assert any(it.own_sprints and it.own_sprints[0].start < it.created for it in issues)  # added
    assert any(it.flagged and not it.resolution for it in issues)
    for name in (
        "epic",
        "links",
        "fix_versions",
        "affects_versions",
        "worklogs",
        "security",
        "due",
    ):
        assert any(getattr(issue, name) for issue in issues), name


def test_a_seed_gives_the_same_work_on_any_day():
    def work(**options):
        issues = populated(count=200, **options).issues.values()
        return [(it.key, it.status, it.time_spent, len(it.sprints)) for it in issues]

    assert work() == work(now=NOW + 3.4 * 86_400) != work(seed=1)
