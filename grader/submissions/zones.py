"""From what a clock showed, and the name of its zone, to UTC."""

import re
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from grader.errors import UsageError

SETTING = 'c.Grader.time_zone (such as "Europe/Paris") in nbgrader_config.py'

_OFFSET = r"(?:UTC|GMT)?(?P<sign>[+-])(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-5][0-9]))?"
_ZONE_AT_END = re.compile(
    rf"(?is)(?P<clock>.*[0-9][:.h][0-9]{{2}}(?: ?[AP]M\b)?|.*[0-9] ?[AP]M\b) ?"
    rf"\(?(?P<zone>{_OFFSET}|[a-z]+(?:/[a-z0-9_+-]+)+|(?![AP]M\b|Uhr|uur)[a-z]{{2,5}}|Z)\)?"
)


def split_zone(text: str) -> tuple[str, str]:
    """`2027-01-29 17:00 PST` gives its clock and `PST`. The zone is empty if there is none."""
    match = _ZONE_AT_END.fullmatch(re.sub(r"(:[0-9]{2})[.,][0-9]+", r"\1", text))
    if match is None:
        return text, ""
    return text[: text.rindex(match["zone"])].rstrip(" ("), match["zone"]


def to_utc(clock: datetime, named: str, zone: str) -> datetime:
    """`named` is the zone that was written beside the time, if any, and `zone` is the course's.

    In the hour that a clock shows twice, the earlier is taken.
    """
    try:
        return clock - _offset(clock, named, zone)
    except OverflowError:
        raise UsageError(f"{clock} is not a time of this era.") from None


def _offset(clock: datetime, named: str, zone: str) -> timedelta:
    if named.upper() in ("UTC", "GMT", "Z"):
        return timedelta()
    if match := re.fullmatch(_OFFSET, named.upper()):
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return -offset if match["sign"] == "-" else offset
    if named and "/" not in named:
        return _abbreviated(clock, named.upper(), zone)
    if not (named or zone):
        raise UsageError(f"the time zone of {clock:%Y-%m-%d %H:%M} is not known. Set {SETTING}.")
    return _zone(named or zone).utcoffset(clock) or timedelta()


def _abbreviated(clock: datetime, name: str, zone: str) -> timedelta:
    if zone:
        home = _zone(zone)
        if offsets := _offsets_called(name, clock, [home]):
            return offsets.pop()
        if name == home.tzname(clock - timedelta(days=182)):
            raise UsageError(f"on {clock:%Y-%m-%d} the time in {zone} is {home.tzname(clock)}, not {name}.")
    offsets = _offsets_called(name, clock, _world())
    if len(offsets) != 1:
        cause = f"{name} is the name of several time zones" if offsets else f"no time zone is called {name}"
        raise UsageError(f"{cause} on {clock:%Y-%m-%d}. Set {SETTING}.")
    return offsets.pop()


def _offsets_called(name: str, clock: datetime, zones: list[ZoneInfo]) -> set[timedelta]:
    moments = [clock.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1)]
    return {each.utcoffset() or timedelta() for each in moments if (each.tzname() or "").upper() == name}


@cache
def _world() -> list[ZoneInfo]:
    # Manila's time is PST too. Unless the course is there, PST is the Pacific's, as in RFC 5322.
    return [ZoneInfo(name) for name in available_timezones() - {"Asia/Manila"}]


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UsageError(f"there is no time zone {name!r}. Name one as in Europe/Paris.") from None
