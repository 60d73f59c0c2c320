"""What one reading of a list has shown, and the verdict that follows from it.

    Proved      The distinct keys reach the API's own total.
    Plausible   The API says that there is no more, and nothing contradicts it.
    Doubtful    The length looks like a cap, the key is not unique, or the order is not stable.
    Cut         A total, a flag or a further request shows that more records exist.

Rows may be marked only after the first two. A doubtful list is delivered, and a cut one fails.
"""

from enum import Enum, auto

from msgspec import Struct

MOST_READINGS = 3
_ROUND = 50  # an API's cap is a multiple of this


class Evidence(Struct, kw_only=True):
    request: str = ""  # the last one, for messages
    read: int = 0  # records, counting those that came again
    distinct: int = 0  # keys. Each record that has no key counts as one
    length: int = 0  # places in the list, from its start to its last record
    page_size: int = 0  # of the largest page
    order: bytes = b""  # a digest of the keys, as they came

    # What the API says of the list. A total may change from page to page.
    least_total: int | None = None
    most_total: int = 0
    total_place: str = ""
    more: str | None = None  # an error that says what shows more records, and how to read them
    ignored: str | None = None  # if the second page equalled the first: a sentence that says so

    is_full_page: bool = False  # one page is all, it is full, and nothing says that the list ends
    forced_end: str | None = None  # why `endOn` may have taken a cap for the end of the list
    may_be_cut: bool = False  # a sign of more that counts only if rows are missing too
    has_clashes: bool = False  # different records have one key
    has_ties: bool = False  # records came twice or changed places, though nobody edited them
    has_gaps: bool = False  # after a shift, the reading did not find its place again
    shifted: bool = False  # the list changed during the reading
    is_restless: bool = False  # it shifted at many of its seams

    # Beside the reading before.
    readings: int = 1
    is_steady: bool = False  # both had the same keys in the same order
    only_earlier: int = 0  # keys that only the reading before had
    is_comparable: bool = True  # false if the keys of the two cannot be compared


class Completeness(Enum):
    PROVED = auto()
    PLAUSIBLE = auto()
    DOUBTFUL = auto()
    CUT = auto()


class Doubt(Enum):
    """Each with its remedy."""

    CAP = (
        "Set `pagination` from the API's documentation. If this one reply is the whole list, set "
        "`pagination: {type: none}`."
    )
    END = (
        "If the API stops there, ask for less at a time with `timestamp.window`, or with a filter."
    )
    KEY = (
        "Add fields to `key` until the key is unique. If the API lists several versions of one "
        "record, set `listsVersions: true`."
    )
    ORDER = "Ask the API for a stable sort order, such as by ID."


class Verdict(Struct, frozen=True):
    completeness: Completeness
    reason: str = ""  # for a doubtful or a cut list
    doubt: Doubt | None = None


def judge(it: Evidence) -> Verdict:
    if it.more:
        return Verdict(Completeness.CUT, it.more)
    is_proved = reaches_total(it) and (it.is_steady or not it.shifted) and not it.is_full_page
    again = f", in each of {it.readings} readings" * (it.readings > 1)
    if it.has_ties and not is_proved:
        return _doubtful(Doubt.ORDER, f"the list has no stable order{again}")
    if it.has_gaps and not is_proved:
        return _doubtful(Doubt.ORDER, f"the list kept shifting between pages{again}")
    if _falls_short(it) and it.read < (it.least_total or 0):
        return Verdict(Completeness.CUT, _shortfall(it))
    if it.has_clashes:
        return _doubtful(
            Doubt.KEY, "different records have the same key, and only the last is kept"
        )
    if _falls_short(it):
        counts = f"{it.total_place} counts {it.least_total:,} records"
        return _doubtful(Doubt.ORDER, f"{counts}, and only {it.distinct:,} different records came")
    if it.is_full_page:
        full = f"the only reply has {it.length:,} records, as a full page would"
        return _doubtful(Doubt.CAP, f"{full}, and no way to ask for more was found")
    if it.forced_end and not is_proved:
        return _doubtful(Doubt.END, it.forced_end)
    return Verdict(Completeness.PROVED if is_proved else Completeness.PLAUSIBLE)


def is_worth_another_reading(it: Evidence) -> bool:
    """Whether the trouble may come from changes to the list, and not from the API or the config."""
    if it.is_steady or it.readings >= MOST_READINGS:
        return False
    verdict = judge(it)
    if verdict.completeness is Completeness.CUT:
        return it.shifted or (not it.more and not it.ignored and _is_a_little_short(it))
    return verdict.doubt is Doubt.ORDER or (it.is_restless and it.readings == 1)


def may_have_changed_since_a_stop(it: Evidence) -> bool:
    """For a reading that took several runs. Between runs, any number of records may have moved."""
    return judge(it).completeness is Completeness.CUT and not (it.more or it.ignored)


def looks_capped(it: Evidence, longest: int) -> bool:
    """For a list that lacks live rows. `longest` is the most that the table's lists ever had."""
    has_total = it.most_total >= it.length
    is_round = it.length % 1000 == 0 and not has_total
    return it.length >= max(longest, 1) and (is_round or it.may_be_cut)


def _doubtful(doubt: Doubt, reason: str) -> Verdict:
    return Verdict(Completeness.DOUBTFUL, reason, doubt)


def reaches_total(it: Evidence) -> bool:
    """A total below the count proves nothing: it may be capped, or count only its own page."""
    return it.least_total is not None and it.least_total <= it.distinct <= it.most_total


def _falls_short(it: Evidence) -> bool:
    """A record that is deleted or moved during a reading is in the total, and may not be read.

    The reading before shows such records. If there is none to compare with, a small shortfall
    passes, unless the list ends where a cap would be.
    """
    lacking = (it.least_total or 0) - it.distinct
    if lacking <= 0 or it.is_steady or it.ignored or it.distinct % _ROUND == 0:
        return lacking > 0
    return lacking > it.only_earlier if it.is_comparable else not _is_a_little_short(it)


def _is_a_little_short(it: Evidence) -> bool:
    return (it.least_total or 0) - it.distinct <= max(it.page_size, it.distinct // 10)


def _shortfall(it: Evidence) -> str:
    advice = it.ignored or (
        "Check `pagination` against the API's documentation. If the API stops there, ask for less "
        "at a time with `timestamp.window`."
    )
    ends_on_full_page = it.distinct > it.page_size > 1 and not it.distinct % it.page_size
    if not (it.ignored or ends_on_full_page) and (it.distinct % _ROUND or not it.distinct):
        advice += (
            " If the total counts records that this account cannot see, add `totalField: false` "
            "to `pagination`."
        )
    return (
        f"{it.request} ends the list after {it.distinct:,} record{'s' * (it.distinct != 1)}, but "
        f"{it.total_place} counts {it.least_total:,} records. The rest would be missed. {advice}"
    )
