"""A time's offset and precision come from its format, however the text happens to end."""

from datetime import timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from headwater.sources.http.settings.watermarks import TimestampState
from headwater.sources.http.watermarks.timestamps import ClockFace, within
from headwater.support import moments

NOW = moments.parse("2027-11-15T23:47:31Z")
DAY = 86400


def is_kept(text, since=None, until=None, **settings):
    state = TimestampState.model_validate({"field": "at"} | settings)
    return bool(within([{"at": text}], since, until, state, lambda _: None))


def test_a_year_at_the_end_of_a_time_is_no_offset(sim, api, world):
    format, zone, records = "%H:%M %d-%m-%Y", "America/New_York", []
    remember = {"timestamp": {"format": format, "timezone": zone, "field": "at"}}
    api.serve(lambda _: {"data": records}, statePersistence=remember)
    sim.run()
    world.clock.time += 600
    local = moments.at(world.clock.time).astimezone(ZoneInfo(zone))
    records.append({"id": 1, "at": local.strftime(format)})
    sim.run()
    assert sim.ids("t") == [1]


@pytest.mark.parametrize("hours", [-12, -5, 0, 14])
@pytest.mark.parametrize(
    "format",
    [
        "%H:%M %d-%m-%Y",
        "%H:%M %d-%m-%y",
        "%T %F",
        "%Y%m%d%H%M",
        "%Y-%m-%d %I %p",
        "%Y-%m-%d %I:%M",
        "%d.%m.%Y %H.%M",
        "%Y:%m:%d",
        "%Y-%m",
        "%Y-%m-01",
        "%Y-%m-%d %H:00:00",
        "%Y-%m-%dT%H%z",
        "%Y-%m-%d %H-%M-00",
        "%d %b %H:%M",
        "%H%M",
    ],
)
def test_a_record_of_this_second_is_kept_in_any_format_and_zone(format, hours):
    text = NOW.astimezone(timezone(timedelta(hours=hours))).strftime(format)
    assert is_kept(text, NOW.timestamp(), NOW.timestamp() + 1, format=format)


@pytest.mark.parametrize(
    ("format", "text", "first", "seconds"),
    [
        ("%Y%m%d %H%M%z", "20271115 0930+0200", "07:30", 60),
        ("%d.%m.%Y %H.%M +0200", "15.11.2027 09.30 +0200", "07:30", 60),
        ("%Y-%m-%d %I %p GMT-5", "2027-11-15 09 AM GMT-5", "14:00", 3600),
        ("%d/%m/%Y %T %Z", "15/11/2027 09:30:00 UTC", "09:30", 1),
        ("%Y-%m-%dT00:00:00Z", "2027-11-15T00:00:00Z", "00:00", DAY),
        ("rfc3339", "2027-11-15T09:30+02:00", "07:30", 60),
        ("rfc3339", "20271115T093000Z", "09:30", 1),
        ("rfc3339", "2027-11-15T09-05:00", "14:00", 3600),
        ("http", "Mon, 15 Nov 2027 09:30:05 EST", "14:30:05", 1),
    ],
)
def test_a_time_with_an_offset_stands_for_just_its_own_span(format, text, first, seconds):
    start = moments.parse(f"2027-11-15T{first}Z").timestamp()
    assert is_kept(text, start + seconds - 1, format=format)
    assert not is_kept(text, start + seconds + 1, format=format)
    assert is_kept(text, until=start + 1, format=format)
    assert not is_kept(text, until=start, format=format)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("rfc3339", "18:47 15-11-2027"),
        ("rfc3339", "2027-11-15-05:00"),
        ("http", "Mon, 15 Nov 2027 18:47:31 -0000"),
        ("%Y%m%d%H%M", "20271115"),
        ("%Y-%m-%d", "1827011200000"),
    ],
)
def test_a_new_record_in_another_format_is_kept(format, text):
    assert is_kept(text, NOW.timestamp(), format=format)


@pytest.mark.parametrize(
    ("format", "zone", "sent"),
    [
        ("%H:%M+0200", None, "01:47+0200"),
        ("%T-05:00", None, "18:47:31-05:00"),
        ("%H%M%S-0330", None, "201731-0330"),
        ("%H:%M+0030", None, "00:17+0030"),
        ("%H:%M GMT-5", None, "18:47 GMT-5"),
        ("%H:%M-0400", "America/New_York", "19:47-0400"),
        ("%H:%MZ", None, "23:47Z"),
        ("%H:%MZ", "America/New_York", "18:47Z"),
        ("%H:%M %Z", "America/New_York", "23:47 UTC"),
    ],
)
def test_a_time_is_sent_in_the_zone_that_its_format_names(format, zone, sent):
    face = ClockFace(TimestampState(format=format, timezone=zone))
    assert face.zone_is_known
    assert face.spell(face.start(NOW.timestamp())) == sent


@pytest.mark.parametrize(
    "format",
    ["%Y-%m-01", "%F %H-%M-00", "%F-00-00", "%F+00:00:00", "%F Zeit %H", "%F %%z", "%H:%M 01-%m"],
)
def test_what_only_looks_like_a_zone_is_none(format):
    assert not ClockFace(TimestampState(format=format)).zone_is_known
