"""How late a hand-in is, and what that costs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from grader.course.folder import Course
from grader.course.settings import setting_error
from grader.layout import CONFIG_FILE
from grader.messages import Message
from grader.record.facts import HandIn
from grader.submissions.wordings import NO_ZONE

DAY = 86_400
LATENESS_KINDS = ("lateness", "untimed", "times-disagree", "zone")  # Of reviews.


@dataclass(frozen=True)
class Policy:
    percent_per_day: float = 0
    plugin: Callable[[str, float, float], float | None] | None = None  # nbgrader's: student, score, seconds.
    zone: str = ""  # In which times are shown.
    grace_minutes: float = 0
    cutoff_days: float | None = None
    slip_days: int = 0

    def __bool__(self) -> bool:
        """Whether lateness can cost anything."""
        return bool(self.percent_per_day or self.plugin) or self.cutoff_days is not None


@dataclass(frozen=True)
class OwnDeadline:
    """The one that the LMS gives a student, or their group."""

    due: datetime | None = None
    longest: datetime | None = None  # That any worksheet gave.
    doubt: Message | None = None  # Why `due` is a guess, or is not known.


@dataclass(frozen=True)
class Lateness:
    seconds: float = 0
    is_late: bool = False
    lines: tuple[Message, ...] = ()  # For the student: how late it is, and what follows from that.
    doubt: Message | None = None  # For the teacher, if the cost depends on what is not known,
    doubt_kind: str = "lateness"  # and the kind of that review.
    is_cut_off: bool = False
    slip_days: int = 0  # Spent on it.

    @property
    def days(self) -> int:
        """Each one that is begun counts."""
        return math.ceil(self.seconds / DAY)

    @property
    def text(self) -> str:
        return " ".join(map(str, self.lines))


def clock(time: datetime, zone: str) -> str:
    """A time of the record, as the course's clocks showed it."""
    return f"{local_time(time, zone):%Y-%m-%d %H:%M %Z}"


def read_policy(course: Course) -> Policy:
    step, settings = AssignLatePenalties(config=course.config), course.settings
    step.init_plugin()
    policy = Policy(
        settings.late_percent_per_day,
        None,
        settings.time_zone,
        settings.grace_minutes,
        settings.cutoff_days,
        settings.slip_days,
    )
    if type(step.plugin_inst) is LateSubmissionPlugin and step.plugin_inst.penalty_method == "none":
        return policy
    if policy.percent_per_day:
        both = Message.of(
            "There is both c.Grader.late_percent_per_day and a late policy of nbgrader's. Keep one."
        )
        raise setting_error(course.root / CONFIG_FILE, "late_percent_per_day", both)
    return replace(policy, plugin=step.plugin_inst.late_submission_penalty)


def days_after(time: datetime, days: float, zone: str) -> datetime:
    """In days of the calendar, so that a change of the clocks does not move the end of an extension."""
    if not days:  # Adding even 0 days would move a time in the hour that a clock shows twice.
        return time
    return (local_time(time, zone) + timedelta(days=days)).astimezone(UTC).replace(tzinfo=None)


def judge_lateness(
    hand_in: HandIn, due: datetime | None, extension: float, own: OwnDeadline, policy: Policy, zone: str
) -> Lateness:
    def at(time: datetime, own_due: datetime | None = own.due) -> Lateness:
        assert due
        return _by_clock(time, due, max(days_after(due, extension, zone), own_due or due), policy, zone)

    if hand_in.time and due:
        found = at(hand_in.time)
    elif hand_in.late:
        found = _by_flag(hand_in, extension, policy)
    else:
        found = Lateness()
    if not (policy and due) or found.doubt:
        return found
    if hand_in.is_time_inherited and at(hand_in.at).days > found.days:
        return _doubting(found, "untimed", _REPLACED)
    # Whatever came with it, work that was here before the deadline is in time.
    was_here = not at(hand_in.first_at or hand_in.at).is_late
    if hand_in.time is None and was_here:
        return found
    if hand_in.time_doubt and hand_in.time_doubt.id == NO_ZONE.id and hand_in.time is None:
        return _doubting(found, "zone", _NO_ZONE)
    if hand_in.read_in not in ("", policy.zone) and (found.is_late or not was_here):
        return _doubting(found, "zone", zone_doubt(hand_in.read_in))
    if hand_in.time_doubt:
        return replace(
            found,
            doubt=(
                Message.of("{doubt} Or settle the review to keep this one.", doubt=hand_in.time_doubt)
                if hand_in.time
                else Message.of(
                    "It is not known whether this is late. {doubt} Or settle it as in time.",
                    doubt=hand_in.time_doubt,
                )
            ),
        )
    if hand_in.time is None:
        return found if hand_in.in_time else _doubting(found, "untimed", _UNTIMED)
    if hand_in.in_time and found.is_late:
        return _doubting(found, "times-disagree", _NOT_FLAGGED)
    # A time that is given to the minute may hide the seconds by which it is late.
    if hand_in.late and hand_in.time <= due - timedelta(minutes=1) and not hand_in.is_time_corrected:
        return _doubting(found, "times-disagree", _FLAGGED)
    if own.doubt and at(hand_in.time, None).is_late:
        return _doubting(found, "zone", own.doubt)
    if own.longest and at(hand_in.time, own.longest).days < found.days:
        return _doubting(found, "times-disagree", _SHORTENED)
    return found


def zone_doubt(read_in: str) -> Message:
    return Message.of(
        "The LMS's time names no zone, and was read as {zone}. Set c.Grader.time_zone to the zone that "
        "the LMS shows; if that is another, grade the download again.",
        zone=read_in,
    )


def with_slip_days(lateness: Lateness, left: int) -> Lateness:
    """Spends what it can of those that are `left`."""
    if not lateness.days or lateness.is_cut_off:
        return lateness
    spent = min(lateness.days, left)
    if spent:
        line = Message.of(
            "Slip days spent on it, each of which makes a late day free: {spent}. Left after it: {left}.",
            spent=spent,
            left=left - spent,
        )
    else:
        line = Message.of("No slip day was left for it.")
    return replace(lateness, slip_days=spent, lines=(*lateness.lines, line))


def penalties(
    policy: Policy, student: str, lateness: Lateness, earned: Mapping[str, float], most: float
) -> dict[str, float]:
    """By notebook, as nbgrader keeps them. None is more than the notebook earned."""
    if lateness.is_cut_off:
        return dict(earned)
    if lateness.days == lateness.slip_days:
        return {}
    if policy.plugin:
        seconds = lateness.seconds - lateness.slip_days * DAY
        return {
            notebook: min(max(policy.plugin(student, score, seconds) or 0, 0), max(score, 0))
            for notebook, score in earned.items()
        }
    total = sum(earned.values())
    cost = min(most * policy.percent_per_day / 100 * (lateness.days - lateness.slip_days), total)
    return {notebook: cost * score / total for notebook, score in earned.items()} if cost > 0 else {}


_UNTIMED = Message.of(
    "It is not known when this was handed in. Give the times with --times, or Moodle's with --worksheet, "
    "or settle the review to count it as in time."
)
_NO_ZONE = Message.of(
    "The LMS's time names no zone. Set c.Grader.time_zone to the zone that the LMS shows, and grade the "
    "download again. Or settle the review to count it as in time."
)
_REPLACED = Message.of(
    "This file came after the deadline, in place of one that could be read. Give its time with --times, "
    "or settle the review to count it as handed in when that one was."
)
_NOT_FLAGGED = Message.of(
    "The time that was given is late, but the LMS does not flag this as late, so the student may have a "
    "later deadline there. Give it with `grader extend`, or settle the review to count it as late."
)
_FLAGGED = Message.of(
    "The LMS flags this as late, but the time that was given is in time, and may be an earlier hand-in's. "
    "Correct it with --times, or settle the review to count it as in time."
)
_SHORTENED = Message.of(
    "An earlier worksheet gave this student a later deadline than the last one did. Grade again with the "
    "newest, or settle the review to go by the last."
)


def _doubting(lateness: Lateness, kind: str, doubt: Message) -> Lateness:
    return replace(lateness, doubt=doubt, doubt_kind=kind)


def _by_clock(time: datetime, due: datetime, deadline: datetime, policy: Policy, zone: str) -> Lateness:
    seconds = (time - deadline).total_seconds()
    if seconds <= 0:
        return Lateness()
    extension = (local_time(deadline, zone) - local_time(due, zone)) / timedelta(days=1)
    values = {"time": clock(time, policy.zone), "due": clock(deadline, policy.zone), "days": extension}
    if not extension:
        times = Message.of("Handed in {time}; due {due}.", **values)
    elif extension == 1:
        times = Message.of("Handed in {time}; due {due}, which includes an extension of 1 day.", **values)
    else:
        times = Message.of(
            "Handed in {time}; due {due}, which includes an extension of {days:g} days.", **values
        )
    if seconds <= (grace := policy.grace_minutes) * 60:
        in_time = Message.of(
            "That is within the {minutes:g} minutes of grace, and so in time.", minutes=grace
        )
        return Lateness(lines=(times, in_time))
    if policy.cutoff_days is not None and time > (end := days_after(deadline, policy.cutoff_days, zone)):
        cut_off = Message.of("Work that came after {end} earns nothing.", end=clock(end, policy.zone))
        return Lateness(seconds, True, (times, cut_off), is_cut_off=True)
    return Lateness(seconds, True, (times, _days_late(math.ceil(seconds / DAY))))


def _by_flag(hand_in: HandIn, extension: float, policy: Policy) -> Lateness:
    seconds, flagged = max(1 - extension, 0) * DAY, Message.of("The LMS flags this as late.")
    if not policy:
        return Lateness(0, bool(seconds), (flagged,) if seconds else ())
    doubt = (
        Message.of(
            "The LMS flags this as late, but the assignment has no due date. Set it with `grader "
            "due`, or settle the review to count it as one day past the due date."
        )
        if hand_in.time
        else Message.of(
            "The LMS flags this as late, but gave no time. Give the times with --times, or settle "
            "the review to count it as one day past the due date."
        )
    )
    if not seconds:
        return Lateness(doubt=doubt)
    return Lateness(seconds, True, (flagged, _days_late(1)), doubt, is_cut_off=policy.cutoff_days == 0)


def _days_late(days: int) -> Message:
    return (
        Message.of("That counts as 1 day late.")
        if days == 1
        else Message.of("That counts as {days} days late.", days=days)
    )


def local_time(time: datetime, zone: str) -> datetime:
    return time.replace(tzinfo=UTC).astimezone(ZoneInfo(zone) if zone else UTC)
