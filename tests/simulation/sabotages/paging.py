"""Without any one of the checks on a reply or a page, a history loses records."""

from headwater.filters.lookup import LookupFilter
from headwater.net.client import HttpClient
from headwater.sources.http import shapes
from headwater.sources.http.paging import by_token, prefetch
from headwater.sources.http.paging.by_position import Pass
from headwater.sources.http.paging.by_token import _Trail
from headwater.sources.http.paging.ends import Totals
from headwater.sources.http.paging.identity import RecordVersions
from headwater.sources.http.paging.pages import Pages

from simulation import test_paging_histories as histories
from simulation.sabotages import Sabotage, giving
from simulation.sabotages.conditions import NO_INDEX, NO_SECOND_LOOK


def taking_304_for_the_end(self, position=None, url=None, *, first=False, real=Pages.fetch):
    is_conditional = "If-Modified-Since" in self._headers
    return real(self, position, url, first=first or is_conditional)


def forgetting_the_304(self, *args, real=Pages.fetch, **options):
    page, self.was_not_modified = real(self, *args, **options), False
    return page


def taking_any_304(self, *args, empty_on=None, real=HttpClient.request, **options):
    return real(self, *args, empty_on=[*(empty_on or ()), 304], **options)


def forgetting_the_status(self, *args, real=Pages.fetch, **options):
    page, self.had_no_first_page = real(self, *args, **options), False
    return page


def as_if_narrowed(self, *args, narrowed, real=Pages.__init__, **options):
    real(self, *args, narrowed=True, **options)


def trusting(self, position):
    page = self._positions.fetch(position)
    before, self.previous = getattr(self, "previous", []), page.records
    return page, before, page.records


def never_shifted(self, earlier, real=Pass.evidence):
    evidence = real(self, earlier)
    evidence.shifted = evidence.is_restless = False
    return evidence


SABOTAGES = [
    # Replies that lie
    Sabotage(
        histories.test_errors_in_a_200,
        "is lost",
        NO_SECOND_LOOK,
        (shapes, "refuse_failure", giving(None)),
    ),
    Sabotage(
        histories.test_a_denial_of_success_beside_some_records,
        "is lost",
        NO_SECOND_LOOK,
        (shapes, "refuse_failure", giving(None)),
    ),
    Sabotage(
        histories.test_errors_in_a_lookups_200, "is stale", (LookupFilter, "_check", giving(None))
    ),
    Sabotage(
        histories.test_a_flag_that_says_there_is_more,
        "is lost",
        NO_SECOND_LOOK,
        (_Trail, "_sign_of_more", giving(None)),
    ),
    Sabotage(
        histories.test_a_total_above_an_only_page,
        "is lost",
        NO_SECOND_LOOK,
        (_Trail, "_sign_of_more", giving(None)),
        (Totals, "add_to", giving(None)),
        each_is_enough=True,
    ),
    Sabotage(
        histories.test_an_empty_page_before_the_total,
        "is lost",
        NO_SECOND_LOOK,
        (Totals, "note", giving(None)),
    ),
    Sabotage(
        histories.test_a_204_after_a_page_that_said_there_is_more,
        "is lost",
        NO_SECOND_LOOK,
        (by_token, "false_end", giving(None)),
    ),
    Sabotage(
        histories.test_an_empty_page_from_another_origin,
        "is lost",
        NO_SECOND_LOOK,
        (Pages, "went_without_credentials", giving(False)),
    ),
    Sabotage(
        histories.test_never_asking_a_scroll_twice, "is lost", (_Trail, "may_be_scroll", False)
    ),
    Sabotage(
        histories.test_joining_pages_whose_urls_are_signed,
        "came twice",
        (RecordVersions, "learn", giving(None)),
    ),
    # Statuses that end a list
    Sabotage(
        histories.test_reading_on_past_a_page_that_is_not_modified,
        "is lost",
        (Pages, "fetch", taking_304_for_the_end),
    ),
    Sabotage(
        histories.test_keeping_the_digests_of_a_list_that_is_not_modified,
        "came twice",
        (Pages, "fetch", forgetting_the_304),
        NO_INDEX,
    ),
    Sabotage(
        histories.test_a_304_that_was_not_asked_for,
        "is lost",
        NO_SECOND_LOOK,
        (HttpClient, "request", taking_any_304),
    ),
    Sabotage(
        histories.test_moving_no_watermark_after_a_first_page_of_404,
        "is lost",
        (Pages, "fetch", forgetting_the_status),
    ),
    Sabotage(
        histories.test_marking_nothing_when_every_window_is_a_404,
        "were marked",
        (Pages, "fetch", forgetting_the_status),
    ),
    Sabotage(
        histories.test_failing_when_the_whole_list_is_a_404,
        "is lost",
        (Pages, "__init__", as_if_narrowed),
        (Pages, "fetch", forgetting_the_status),
        each_is_enough=True,
    ),
    # Lists that shift
    Sabotage(histories.test_the_check_of_seams, "is lost", (Pass, "_fetch_with_before", trusting)),
    Sabotage(
        histories.test_comparing_two_readings_of_a_page,
        "is lost",
        (prefetch, "_unmoved", lambda _, first, second: first),
    ),
    Sabotage(
        histories.test_asking_what_changed_lately,
        "is lost",
        (prefetch, "recent_versions", giving([])),
    ),
    Sabotage(
        histories.test_reading_the_anchor_of_a_stretch_again,
        "is lost",
        (prefetch, "alike", giving(True)),
    ),
    Sabotage(
        histories.test_reading_a_shifted_list_again_before_marking,
        "were marked",
        (Pass, "evidence", never_shifted),
    ),
]
