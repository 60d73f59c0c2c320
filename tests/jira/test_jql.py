"""The filter's `jql`, which only Jira's search can test an issue with."""

import pytest

from headwater.errors import ConfigError

from support.pipelines import assert_copy, fetched, follow, ids, reasons


def test_it_narrows_the_rest_and_a_change_of_it_backfills_and_marks(sim, jira):
    site = jira.site
    api, web = site.fill("ENG", 2, components=["API"]), site.fill("ENG", 3, components=["Web"])
    site.fill("OPS", 1, labels=["x"])
    follow(sim, jira, projectKeys=["ENG"], jql="component = API OR labels = x")
    assert fetched(sim, jira) == ids(api)
    follow(sim, jira, projectKeys=["ENG"], jql="component = Web")
    [step] = sim.load().plan("issues").steps
    assert (step.fetch, step.mark) == (3, 2) and len(sim.load().verify("issues").surplus) == 2
    assert fetched(sim, jira) == ids(web)
    assert reasons(sim) == dict.fromkeys(ids(api), "left_filter")
    follow(sim, jira, projectKeys=["ENG"], jql=" ")
    assert fetched(sim, jira) == ids(api)


def test_an_issue_that_leaves_it_is_marked_and_one_that_only_search_lacks_is_not(sim, jira):
    site = jira.site
    leaving, deleted, archived, staying = site.fill("ENG", 4, priority="High")
    follow(sim, jira, jql="priority = High")
    sim.run()
    site.edit(leaving, priority="Low"), site.delete(deleted), site.archive(archived)
    sim.run()
    assert reasons(sim) == {leaving.id: "left_filter", deleted.id: "gone"}
    assert not sim.load().verify("issues")
    sim.sql("UPDATE issues SET _deleted_at = NULL WHERE id = ?", str(leaving.id))
    assert sim.load().repair("issues").surplus == [str(leaving.id)]
    assert_copy(sim, [archived, staying])


@pytest.mark.parametrize("reconcile", [True, False])
def test_a_value_that_jira_does_not_know_fails_the_run_and_marks_nothing(sim, jira, reconcile):
    issues = jira.site.fill("ENG", 3, components=["API"])
    follow(sim, jira, input={"reconcile": reconcile}, jql="component = API")
    sim.run()
    jira.site.component("ENG", "API").name = "Interface"
    assert "'API' does not exist" in sim.failure()
    assert_copy(sim, issues)


@pytest.mark.parametrize(
    ("jql", "said"),
    [
        ("labels = a) OR (labels = b", "closes a bracket"),
        ("(labels = a", "does not close"),
        ('labels = "a) OR (b', "never closed"),
        (r'labels = "a\" OR (x = ")" OR y = "', "closes a bracket|never closed"),
        (r"labels = a\( OR b = c) OR (d = \)", "backslash"),
        ("labels = a Order\n by created", "ORDER BY"),
        pytest.param("a" * 50_001, "limit of 50,000", id="long"),
    ],
)
def test_text_that_would_leave_its_brackets_is_a_config_error(sim, cloud, jql, said):
    follow(sim, cloud, jql=jql)
    with pytest.raises(ConfigError, match=said):
        sim.load()


def test_brackets_and_order_by_inside_quotation_marks_are_text(sim, jira):
    wanted = jira.site.fill("ENG", 1, labels=["it's) order by ("])
    jira.site.fill("ENG", 1)
    follow(sim, jira, jql="""labels = "it's) order by (" OR labels = '"'\n""")
    sim.run()
    assert_copy(sim, wanted)
