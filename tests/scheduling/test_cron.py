"""Ticks across daylight-saving changes."""

from datetime import timedelta

import pytest

from headwater.support.cron import Cron
from headwater.support.moments import parse


@pytest.mark.parametrize(
    ("expression", "start", "ticks"),
    [
        # Berlin skips 02:00 to 03:00 on 29 March 2026, and has it twice on 25 October.
        ("0 9 * * *", "03-27 12:00", ["03-28 08:00", "03-29 07:00"]),
        ("30 2 * * *", "03-28 12:00", ["03-29 01:00", "03-30 00:30"]),
        ("30 2 * * *", "10-24 12:00", ["10-25 00:30", "10-26 01:30"]),
        ("30 2 * * *", "10-25 01:15", ["10-26 01:30"]),
        ("30 * * * *", "10-25 00:00", ["10-25 00:30", "10-25 01:30", "10-25 02:30"]),
        ("30 * * * *", "03-29 00:00", ["03-29 00:30", "03-29 01:30"]),
    ],
)
def test_a_tick_is_neither_skipped_nor_doubled(expression, start, ticks):
    cron, moment = Cron(expression, "Europe/Berlin"), parse(f"2026-{start}")
    for tick in ticks:
        moment = cron.after(moment)
        assert moment == parse(f"2026-{tick}")
        assert cron.latest(moment) == cron.latest(moment + timedelta(minutes=50)) == moment


def test_the_latest_tick_of_a_rare_schedule_is_found():
    assert Cron("0 0 29 2 *", "UTC").latest(parse("2027-06-01")) == parse("2024-02-29")
