"""Without any one of the Jira source's safeguards, a history breaks a promise."""

from headwater.engine.start import Condition
from headwater.sources.jira.client import api, listing
from headwater.sources.jira.sync import (
    audit,
    changes,
    confirm_missing,
    deferred_deletes,
    delivered_rows,
    digests,
    lists,
    renames,
)
from headwater.sources.jira.sync.catalog import Catalog
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.delivered_rows import DeliveredRows, LinkEnds, Reading
from headwater.sources.jira.sync.fetch_issues import FetchResult, IssueFetcher
from headwater.sources.jira.sync.known_name_mismatches import KnownNameMismatches
from headwater.sources.jira.sync.lists import ListTable
from headwater.sources.jira.sync.poll import IssuePoll
from headwater.sources.jira.sync.reader import IssueReader
from headwater.sources.jira.sync.rereads import Rereads
from headwater.sources.jira.sync.roster import Roster
from headwater.sources.jira.tables import shaping, volatile
from headwater.sources.jira.tables.history import Changelog
from headwater.support.values import to_json

from simulation import test_jira_histories as histories
from simulation.sabotages import Sabotage, giving
from simulation.sabotages.conditions import NO_COPY_OF_STATE, NO_INDEX, overlooking

nothing = giving(None)


def from_the_cursor(coverage, ledger):
    return ledger.listed_to


def taking_unreadable_for_gone(self, fetcher, batch, reading):
    return FetchResult(Reading(reading.issues), [])


def by_updated_from_alone(self, facts, *, listed, home=Coverage.home):
    return (
        home(self, facts, listed=listed) if facts.updated >= self.selection.updated_from else None
    )


def every_row(self, table, issue, rows, new, before=None, differing=DeliveredRows._differing):
    return differing(self, table, issue, rows, True, before)


def without_rereading(*args, reread, init=IssuePoll.__init__):
    init(*args, reread=False)


def first_page(api, query, fields):
    yield api.search(query.jql, fields, 5000).issues
    return True


SABOTAGES = [
    # Which issues are held
    Sabotage(histories.test_the_lookback, "stale", (changes, "window_start", from_the_cursor)),
    Sabotage(histories.test_the_ledger_comparison, "surplus", (changes, "miscounted", giving({}))),
    Sabotage(
        histories.test_the_lookup_before_marking,
        "were marked",
        (
            confirm_missing,
            "_look_up",
            giving(confirm_missing._Finding(FetchResult(Reading(), []), set())),
        ),
    ),
    Sabotage(
        histories.test_the_test_of_an_unlisted_issue_by_jql,
        "surplus",
        (confirm_missing, "outside_jql", giving(set())),
    ),
    Sabotage(histories.test_listing_from_key_to_key, "lost", (listing, "_by_key", first_page)),
    Sabotage(
        histories.test_asking_whether_a_project_is_out_of_reach,
        "were marked",
        (Coverage, "out_of_reach", giving([])),
    ),
    Sabotage(
        histories.test_setting_an_unreadable_issue_aside,
        "were marked",
        (IssueFetcher, "answer", taking_unreadable_for_gone),
    ),
    Sabotage(
        histories.test_refusing_an_error_in_a_200,
        "were marked",
        (api, "_reports_failure", giving(False)),
    ),
    # State and tables that have parted
    Sabotage(histories.test_the_audit_after_a_crash, "lost|surplus", (audit, "audit", nothing)),
    Sabotage(
        histories.test_the_audit_of_rows_that_follow_issues,
        "surplus",
        (audit, "_check_children", giving({})),
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_the_audit_of_a_list,
        "surplus",
        (ListTable, "audit", nothing),
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_refilling_one_table,
        "lost",
        (audit, "refill", nothing),
        (audit, "audit", nothing),
    ),
    Sabotage(
        histories.test_refilling_a_table_whose_rows_are_there_and_outdated,
        "stale",
        (audit, "refill", nothing),
    ),
    Sabotage(
        histories.test_marking_what_left_while_a_table_was_out_of_the_pipeline,
        "surplus",
        (audit, "_check_children", giving({})),
    ),
    Sabotage(histories.test_refilling_a_list, "lost", (ListTable, "distrust", nothing)),
    Sabotage(
        histories.test_keeping_rows_from_before_updated_from,
        "were marked",
        (Coverage, "home", by_updated_from_alone),
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_finding_a_project_that_was_hidden_when_state_was_lost,
        "surplus",
        (Coverage, "_place_strays", nothing),
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_delivering_a_backfills_rows_though_they_look_delivered,
        "stale",
        (Roster, "want_again", nothing),
    ),
    # Rows that follow issues
    Sabotage(
        histories.test_the_digests_of_rows,
        "came twice",
        (DeliveredRows, "_differing", every_row),
        NO_INDEX,
    ),
    Sabotage(
        histories.test_going_by_updated_and_not_by_a_clock_in_a_field,
        "came twice",
        (DeliveredRows, "may_show_other", giving(True)),
    ),
    Sabotage(
        histories.test_leaving_signatures_out_of_digests,
        "came twice",
        (digests, "unsigned", to_json),
    ),
    Sabotage(
        histories.test_marking_the_rows_that_an_issue_has_lost,
        "surplus",
        (DeliveredRows, "_lose", nothing),
    ),
    Sabotage(
        histories.test_remembering_what_a_filter_dropped,
        "lost",
        (DeliveredRows, "note_dropped", nothing),
    ),
    Sabotage(
        histories.test_catching_up_when_time_tracking_is_on_again,
        "lost|stale",
        (IssueFetcher, "_note_time_tracking", nothing),
    ),
    Sabotage(
        histories.test_reading_an_issue_again_that_came_without_its_times,
        "stale",
        (Rereads, "make_due", nothing),
    ),
    Sabotage(
        histories.test_reading_an_issue_again_whose_sla_is_running,
        "stale",
        (Rereads, "make_due", nothing),
    ),
    Sabotage(
        histories.test_a_raw_sub_task_following_its_parents_sprint,
        "cried wolf",
        (shaping, "of_shared_sprints", nothing),
    ),
    Sabotage(
        histories.test_following_a_worklog_that_has_moved,
        "were marked",
        (deferred_deletes, "_follow_moved_worklogs", nothing),
    ),
    Sabotage(
        histories.test_checking_the_worklogs_of_projects_that_are_not_selected,
        "surplus",
        (deferred_deletes, "_check_unselected_worklogs", nothing),
    ),
    # Links
    Sabotage(histories.test_waiting_for_a_links_other_end, "lost", (delivered_rows, "SHARED", ())),
    Sabotage(
        histories.test_delivering_a_link_for_one_end_only,
        "came twice",
        (LinkEnds, "_is_due", giving(True)),
        NO_INDEX,
    ),
    Sabotage(
        histories.test_marking_a_link_that_one_end_has_lost,
        "surplus",
        (deferred_deletes, "_keeps_link", giving(True)),
    ),
    Sabotage(
        histories.test_doubting_the_links_of_projects_that_are_not_selected,
        "surplus",
        (audit, "defer_links_of_unselected", nothing),
    ),
    Sabotage(
        histories.test_marking_a_dropped_issues_links_after_a_backfill,
        "surplus",
        (deferred_deletes, "settle_dropped_links", giving(iter(()))),
    ),
    Sabotage(
        histories.test_looking_for_an_issue_that_was_hidden,
        "lost",
        (delivered_rows, "with_lost_issues", lambda before, now: now),
    ),
    # What changes with no edit
    Sabotage(
        histories.test_fetching_the_children_of_a_deleted_epic,
        "stale",
        (
            deferred_deletes,
            "_follow_displaced_parents",
            lambda coverage, delivered: delivered.displaced.clear(),
        ),
    ),
    Sabotage(
        histories.test_fetching_the_subtasks_of_an_issue_that_changed_sprints,
        "stale",
        (DeliveredRows, "may_show_other", giving(False)),
    ),
    Sabotage(
        histories.test_fetching_the_subtasks_of_an_issue_outside_the_filter,
        "stale",
        (renames, "_revisit_subtasks", nothing),
    ),
    Sabotage(
        histories.test_giving_a_subtask_its_parents_stays,
        "lost",
        (IssueReader, "_find_parent_tasks", nothing),
    ),
    Sabotage(
        histories.test_giving_a_subtask_its_former_parents_stays,
        "were marked",
        (Changelog, "_parent_moves", giving(())),
    ),
    Sabotage(
        histories.test_a_sweeps_check_of_former_parents,
        "surplus",
        (renames, "_former_parents", giving((set(), {}))),
    ),
    Sabotage(
        histories.test_a_sweeps_check_of_names, "stale", (renames, "revisit_outdated", nothing)
    ),
    Sabotage(
        histories.test_withdrawing_an_excuse, "stale", (KnownNameMismatches, "withdraw", nothing)
    ),
    # Lists
    Sabotage(histories.test_reading_lists_hourly, "stale", (lists, "HOUR", 10**12)),
    Sabotage(histories.test_reading_lists_in_a_sweep, "stale", (ListTable, "make_due", nothing)),
    Sabotage(
        histories.test_marking_what_a_list_has_lost,
        "surplus",
        (ListTable, "_may_mark", giving(False)),
    ),
    Sabotage(
        histories.test_looking_up_a_sprint_whose_board_is_hidden,
        "lost",
        (Catalog, "look_up", giving({})),
    ),
    # verify and repair
    Sabotage(
        histories.test_verifys_comparison_of_versions,
        "verify missed",
        (IssuePoll, "__init__", without_rereading),
    ),
    Sabotage(
        histories.test_verifys_search_for_surplus_rows, "verify missed", (audit, "audit", nothing)
    ),
    Sabotage(
        histories.test_verifys_comparison_of_a_list,
        "verify missed",
        (ListTable, "distrust", nothing),
    ),
    Sabotage(
        histories.test_verifys_use_of_the_stored_signatures,
        "verify cried wolf",
        (volatile, "unsigned", to_json),
    ),
    Sabotage(
        histories.test_verifys_disregard_of_a_clock_in_a_field,
        "verify cried wolf",
        (volatile, "_without_clock", lambda value: value),
    ),
    Sabotage(
        histories.test_loading_the_history_of_a_table_that_is_added,
        "lost",
        overlooking(Condition.ADDED),
    ),
]
