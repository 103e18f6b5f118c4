from datetime import datetime

import pytest

from grader.errors import UsageError
from grader.lms.times import is_day_first, parse_time


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2027-02-03 16:00 UTC", ""),
        ("2027-02-03 16:00 utc", "Asia/Tokyo"),
        ("2027-02-03T16:00:00.000Z", ""),
        ("2027-02-03T11:00:00-05:00", ""),
        ("2027-02-03 21:30:00.000000 +0530", ""),
        ("2027-02-03 13:00:00.000000 -03", ""),
        ("2027-02-03 17:00 GMT+1", ""),
        ("2027-02-03 17:00", "Europe/Paris"),
        ("2027/02/03 17:00 Europe/Paris", ""),
        ("2027-02-03 17:00 (CET)", ""),
        ("2027-02-03 08:00:00.000000 PST", ""),
        ("2027-02-04 00:00 PST", "Asia/Manila"),
        ("2027-02-04 00:00 CST", "Asia/Shanghai"),
        ("2027-02-03 10:00 CST", "America/Chicago"),
        ("Feb 3, 2027 at 11am EST", "Europe/Paris"),
        ("Wednesday, 3 February 2027, 5:00\u202fPM", "Europe/Paris"),
        ("mercredi 3 février 2027, 17:00", "Europe/Paris"),
        ("3.2.2027 17:00 Uhr", "Europe/Berlin"),
        ("2027年02月4日 星期四 00:00", "Asia/Shanghai"),
    ],
)
def test_one_moment_however_it_is_written(text, zone):
    assert parse_time(text, zone) == datetime(2027, 2, 3, 16)


def test_an_abbreviation_tells_the_two_halves_of_a_repeated_hour_apart():
    times = [parse_time(f"2026-11-01 01:30 {name}", "America/Los_Angeles") for name in ("PDT", "PST", "")]
    assert [each.hour for each in times] == [8, 9, 8]


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("2027-02-03 17:00", "", "c.Grader.time_zone"),
        ("2027-02-03 17:00 CST", "", "CST is not the name of the course"),
        ("2027-02-03 17:00 XYZ", "UTC", "XYZ is not the name"),
        ("2027-07-03 17:00 EST", "America/New_York", "EST is not the name .* on 2027-07-03"),
        ("2027-02-03 17:00", "Paris", "no time zone 'Paris'"),
        ("03/02/2027 17:00", "UTC", "which number is the day"),
        ("27-02-03 17:00", "UTC", "which number is the day"),
        ("2027-02-03", "UTC", "no time of day"),
        ("3 Feb 2027 midnight", "UTC", "start or the end"),
        ("2027-02-30 17:00", "UTC", "not a date"),
        ("3 February 17:00", "UTC", "with its year"),
    ],
)
def test_a_time_that_is_not_plain_is_refused_with_the_cause(text, zone, cause):
    with pytest.raises(UsageError, match=cause):
        parse_time(text, zone)


@pytest.mark.parametrize(("other", "month"), [("1/29/27 9:00", 3), ("29/01/2027 9:00", 2)])
def test_a_plain_date_settles_the_others_in_its_column(other, month):
    assert parse_time("03/02/2027 17:00", "UTC", is_day_first([other, "", "03/02/2027"])).month == month
