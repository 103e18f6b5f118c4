"""Times as people type them and as an LMS writes them, in any language."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from grader.errors import UsageError
from grader.submissions.zones import split_zone, to_utc

_EXAMPLE = "2027-01-29 17:00"
_MAX_LENGTH = 100
_IN_NUMBERS = re.compile(r"(?<![0-9./-])([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})(?![0-9])")


def parse_time(text: str, zone: str, day_first: bool | None = None) -> datetime:
    """Naive UTC. `zone` is that of a time that names none, and `day_first` says how to read 01/02/2027."""
    text = " ".join(text.split())
    if len(text) > _MAX_LENGTH:
        raise UsageError(f"{text[:30]!r}... is too long to be a time. Write it as in {_EXAMPLE}.")
    clock, named = split_zone(text)
    return to_utc(read_clock(clock, day_first), named, zone)


def read_clock(text: str, day_first: bool | None = None) -> datetime:
    """A date and a time of day, with no zone."""
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9:.]+", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if "midnight" in text.lower():
        raise UsageError(f"{text!r} could be the start or the end of that day. Write 00:00 or 23:59.")
    found = _parser().get_date_data(_IN_NUMBERS.sub(lambda date: _year_first(date, day_first), text))
    if found.date_obj is None or found.date_obj.tzinfo:
        raise UsageError(f"{text!r} is not a date with its year and a time. Write it as in {_EXAMPLE}.")
    if found.period != "time":
        raise UsageError(f"{text!r} has no time of day. Write it as in {_EXAMPLE}.")
    return found.date_obj


def is_day_first(texts: Iterable[str]) -> bool | None:
    """What a column's plain dates, such as 29/01/2027, show about its ambiguous ones."""
    dates = [date for text in texts if (date := _IN_NUMBERS.search(text))]
    shown = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
    return shown.pop() if len(shown) == 1 else None


def _year_first(date: re.Match[str], day_first: bool | None) -> str:
    first, separator, second, year = int(date[1]), date[2], int(date[3]), date[4]
    if first > 12 or second > 12 or first == second or separator == ".":
        day_first = second <= 12
    if day_first is None or (separator == "-" and len(year) == 2):
        raise UsageError(f"{date[0]} does not show which number is the day. Write it as in {_EXAMPLE}.")
    day, month = (first, second) if day_first else (second, first)
    return f"{'20' * (len(year) == 2)}{year}-{month:02}-{day:02}"


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser  # Slow to import, and most times do without it.

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    return DateDataParser(settings={**settings, "DATE_ORDER": "DMY"}, try_previous_locales=True)
