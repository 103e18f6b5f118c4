"""Times as people type them and as an LMS writes them, in any language."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from grader.submissions import wordings
from grader.submissions.zones import BadTime, split_zone, to_utc

_MAX_LENGTH = 100
_IN_NUMBERS = re.compile(r"(?<![0-9./-])([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})(?![0-9])")


def parse_time(text: str, zone: str, day_first: bool | None = None) -> datetime:
    """The time in naive UTC. `zone` is that of a time that names none; `day_first` is for 01/02/2027."""
    return to_utc(*split_time(text, day_first), zone)


def split_time(text: str, day_first: bool | None = None) -> tuple[datetime, str]:
    """The clock, and any zone that is named beside it."""
    text = " ".join(text.split())
    if len(text) > _MAX_LENGTH:
        raise BadTime(wordings.NOT_A_TIME(text=f"{text[:30]}…"))
    clock, named = split_zone(text)
    return read_clock(clock, day_first), named


@lru_cache(maxsize=4096)  # A worksheet's times are read at several steps, and its due date in every row.
def read_clock(text: str, day_first: bool | None = None) -> datetime:
    """A date and a time of day, with no zone."""
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9:.]+", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if "midnight" in text.lower():
        raise BadTime(wordings.MIDNIGHT(text=text))
    found = _parser().get_date_data(_IN_NUMBERS.sub(lambda date: _year_first(date, day_first), text))
    if found.date_obj is None or found.date_obj.tzinfo:
        raise BadTime(wordings.NOT_A_TIME(text=text))
    if found.period != "time":
        raise BadTime(wordings.NO_TIME_OF_DAY(text=text))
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
        raise BadTime(wordings.DAY_OR_MONTH(text=date[0]))
    day, month = (first, second) if day_first else (second, first)
    return f"{year if len(year) == 4 else '20' + year}-{month:02}-{day:02}"


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser  # Slow to import, and most times do without it.

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    return DateDataParser(settings={**settings, "DATE_ORDER": "DMY"}, try_previous_locales=True)
