"""Without any one of the checks on a reply or a page, a history loses records."""

from importlib import import_module

from msgspec.structs import replace

from headwater.filters.lookup import LookupFilter
from headwater.net.client import HttpClient
from headwater.sources.http import shapes
from headwater.sources.http.paging import anchors, stretches
from headwater.sources.http.paging.by_token import _Trail
from headwater.sources.http.paging.pages import Pages
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.seams import Pass
from headwater.sources.http.paging.versions import Versions
from headwater.sources.http.paging.witness import Witness

from support.simulation.aiming import at, breaks, giving, polling
from support.simulation.copying import TOO_LATE

by_token = import_module("headwater.sources.http.paging.by_token")  # a function hides its name

ADD, DELETE_A_READ_ORDER = ("add", 0, 0), ("delete", 0, 0)
# Its pages are read once. What changed lately fits on one, and a late commit lands before the last.
LONG = polling(output="lake", paging="page", cap=12, size=61)
# One stretch. An order that commits too late to be among those changed lately still lands last.
OLD = polling(output="lake", paging="page", cap=12, size=61, apart=2 * TOO_LATE)
ADD_AN_OLD_ORDER = ("add", 0, TOO_LATE)


# Replies that lie


@breaks("is lost", polling(), (shapes, "refuse_failure", giving(None)))
def test_errors_in_a_200(history):
    history.run(at(0, "error in a 200"))


@breaks("is lost", polling(), (shapes, "refuse_failure", giving(None)))
def test_a_denial_of_success_beside_some_records(history):
    history.run(at(0, "half of it failed"))


@breaks("is stale", polling(looks_up=True), (LookupFilter, "_check", giving(None)))
def test_errors_in_a_lookups_200(history, moment):
    history.run(at(moment, "error in a 200"))


@breaks("is lost", polling(), (_Trail, "_refuse_signs", giving(None)))
def test_a_flag_that_says_there_is_more(history):
    history.run(at(0, "no next page"))


@breaks("is lost", polling(paging="unconfigured"), (_Trail, "_refuse_signs", giving(None)))
def test_a_total_above_an_only_page(history):
    history.run(at(0, "only a total"))


@breaks("is lost", polling(paging="page", totals=False), (Positions, "_sign", giving(None)))
def test_an_empty_page_before_the_total(history):
    history.run(at(0, "empty too early"))


@breaks("is lost", polling(), (by_token, "refuse_false_end", giving(None)))
def test_a_204_after_a_page_that_said_there_is_more(history):
    history.run(at(1, "no content"))


@breaks(
    "is lost",
    polling(paging="link header"),
    (Pages, "went_without_credentials", giving(False)),
)
def test_an_empty_page_from_another_origin(history):
    history.run(at(0, "link to a mirror"))


@breaks("is lost", polling(paging="scroll"), (_Trail, "may_be_scroll", False))
def test_never_asking_a_scroll_twice(history):
    history.run(at(1, "lost on the way"))


@breaks(
    "came twice",
    polling(output="lake", paging="offset", signed=True),
    (Versions, "learn", giving(None)),
)
def test_joining_pages_whose_urls_are_signed(history):
    history.poll_calmly()


# Statuses that end a list


def taking_304_for_the_end(self, position=None, url=None, *, first=False, real=Pages.fetch):
    is_conditional = "If-Modified-Since" in self._headers
    return real(self, position, url, first=first or is_conditional)


@breaks("is lost", polling(watermark="if modified"), (Pages, "fetch", taking_304_for_the_end))
def test_reading_on_past_a_page_that_is_not_modified(history):
    history.poll_calmly()
    history.change([ADD])


def forgetting_the_304(self, *args, real=Pages.fetch, **options):
    page, self.was_not_modified = real(self, *args, **options), False
    return page


@breaks(
    "came twice",
    polling(watermark="if modified", output="lake"),
    (Pages, "fetch", forgetting_the_304),
)
def test_keeping_the_digests_of_a_list_that_is_not_modified(history):
    for _ in range(3):
        history.poll_calmly()
        history.change_and_wait([], 1000)
    history.change([ADD])


def taking_any_304(self, *args, tolerate=(), real=HttpClient.request, **options):
    return real(self, *args, tolerate=[*tolerate, 304], **options)


@breaks("is lost", polling(), (HttpClient, "request", taking_any_304))
def test_a_304_that_was_not_asked_for(history):
    history.run(at(0, "not modified"))


def forgetting_the_status(self, *args, real=Pages.fetch, **options):
    page, self.had_no_first_page = real(self, *args, **options), False
    return page


def as_if_narrowed(self, *args, narrowed, real=Pages.__init__, **options):
    real(self, *args, narrowed=True, **options)


@breaks("is lost", polling(paging="page, 404"), (Pages, "fetch", forgetting_the_status))
def test_moving_no_watermark_after_a_first_page_of_404(history):
    history.poll_calmly()
    history.change_and_wait([ADD], 1000)
    history.lose_the_path_for_a_run(sweep=False)


@breaks(
    "were marked",
    polling(paging="page, 404", watermark="windows", size=5),
    (Pages, "fetch", forgetting_the_status),
)
def test_marking_nothing_when_every_window_is_a_404(history):
    history.poll_calmly()
    history.lose_the_path_for_a_run(sweep=True)


@breaks(
    "is lost",
    polling(paging="page, 404"),
    (Pages, "__init__", as_if_narrowed),
    (Pages, "fetch", forgetting_the_status),
    each_is_enough=True,
)
def test_failing_when_the_whole_list_is_a_404(history):
    history.lose_the_path_for_a_run(sweep=False)


# Lists that shift


def trusting(self, position):
    page = self._positions.fetch(position)
    before, self.previous = getattr(self, "previous", []), page.records
    return page, before, page.records


@breaks(
    "is lost",
    polling(paging="offset", totals=False),
    (Pass, "_fetch_with_before", trusting),
)
def test_the_check_of_seams(history):
    history.run(at(1, DELETE_A_READ_ORDER))


@breaks(
    "is lost",
    polling(paging="page", totals=None, size=30),
    (stretches, "_unmoved", lambda _, first, second: first),
)
def test_comparing_two_readings_of_a_page(history, moment):
    history.run(at(moment, DELETE_A_READ_ORDER))


@breaks("is lost", LONG, (Witness, "versions", giving([])))
def test_asking_what_changed_lately(history, moment):
    history.run(at(moment, ("delete and add", 0, 240)))


@breaks("is lost", OLD, (anchors, "alike", giving(True)))
def test_reading_the_anchor_of_a_stretch_again(history, moment):
    """The total stays. The anchor's only order goes, or its coming twice would be a sign too."""
    history.run(at(moment, DELETE_A_READ_ORDER, ("delete", -1, 0), *[ADD_AN_OLD_ORDER] * 2))


def never_shifted(self, real=Pass.outcome):
    return replace(real(self), shifted=False)


@breaks(
    "were marked",
    polling(paging="offset", totals=False, watermark="id", newest_first=True),
    (Pass, "outcome", never_shifted),
)
def test_reading_a_shifted_list_again_before_marking(history):
    history.poll_calmly()
    history.run(at(2, ("edit", 0, 0)), sweep=True)
