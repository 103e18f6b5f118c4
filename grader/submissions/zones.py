"""From what a clock showed, and the name of its zone, to UTC."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from grader.errors import UsageError
from grader.messages import Message
from grader.submissions import wordings

ZONES_APART = timedelta(hours=18)  # A zip is dated by the server's clock, and a worksheet by the teacher's.
_OFFSET = r"(?:UTC|GMT)?(?P<sign>[+-])(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-5][0-9]))?"
_ZONE_AT_END = re.compile(
    rf"(?is)(?P<clock>.*[0-9][:.h][0-9]{{2}}(?::[0-9]{{2}}[.,][0-9]+)?(?: ?[AP]M\b)?|.*[0-9] ?[AP]M\b) ?"
    rf"\(?(?P<zone>{_OFFSET}|[a-z]+(?:/[a-z0-9_+-]+)+|(?![AP]M\b|Uhr|uur)[a-z]{{2,5}}|Z)\)?"
)
# Besides the course's own zone, those whose abbreviations people take for granted.
_WELL_KNOWN = ("America/New_York", "America/Denver", "America/Los_Angeles", "Europe/Paris")


class BadTime(UsageError):
    """A time cannot be read. The record keeps `message` as the doubt about a hand-in's time."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def split_zone(text: str) -> tuple[str, str]:
    """`2027-01-29 17:00 PST` gives its clock and `PST`. The zone is empty if there is none."""
    match = _ZONE_AT_END.fullmatch(text)
    return (match["clock"], match["zone"]) if match else (text, "")


def to_utc(clock: datetime, named: str, zone: str) -> datetime:
    """Converts a clock's time. `named` is the zone written beside it, if any, and `zone` is the course's.

    In the hour that a clock shows twice, the earlier is taken.
    """
    try:
        return clock - _offset(clock, named, zone)
    except OverflowError:
        raise BadTime(wordings.NOT_A_TIME(text=str(clock))) from None


def _offset(clock: datetime, named: str, zone: str) -> timedelta:
    if named.upper() in ("UTC", "GMT", "Z"):
        return timedelta()
    if match := re.fullmatch(_OFFSET, named.upper()):
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return -offset if match["sign"] == "-" else offset
    if not (named or zone):
        raise BadTime(wordings.NO_ZONE(time=f"{clock:%Y-%m-%d %H:%M:%S}".removesuffix(":00")))
    if not named or "/" in named:
        return _zone(named or zone).utcoffset(clock) or timedelta()
    for place in filter(None, (zone, *_WELL_KNOWN)):
        for fold in (0, 1):
            moment = clock.replace(tzinfo=_zone(place), fold=fold)
            if moment.tzname() == named.upper():
                return moment.utcoffset() or timedelta()
    raise BadTime(wordings.ABBREVIATION(zone=named, day=f"{clock:%Y-%m-%d}"))


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise BadTime(wordings.UNKNOWN_ZONE(zone=name)) from None
