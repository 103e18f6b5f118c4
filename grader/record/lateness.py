"""How late a hand-in is, and what that costs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from grader.course.folder import Course
from grader.course.settings import CONFIG_FILE
from grader.errors import UsageError
from grader.record.facts import HandIn

DAY = 86_400


@dataclass(frozen=True)
class Policy:
    percent_per_day: float = 0
    plugin: Callable[[str, float, float], float | None] | None = None  # nbgrader's: student, score, seconds.
    zone: str = ""  # In which times are shown.

    def __bool__(self) -> bool:
        return bool(self.percent_per_day or self.plugin)


@dataclass(frozen=True)
class Lateness:
    seconds: float = 0
    is_late: bool = False
    text: str = ""  # For the student, if it is late.
    doubt: str = ""  # For the teacher, if the cost depends on a time that is not known.


def clock(time: datetime, zone: str) -> str:
    """A time of the record, as the course's clocks showed it."""
    return f"{_local(time, zone):%Y-%m-%d %H:%M %Z}"


def _local(time: datetime, zone: str) -> datetime:
    return time.replace(tzinfo=UTC).astimezone(ZoneInfo(zone) if zone else UTC)


def read_policy(course: Course) -> Policy:
    step = AssignLatePenalties(config=course.config)
    step.init_plugin()
    plugin, percent = step.plugin_inst, course.settings.late_percent_per_day
    if type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none":
        return Policy(percent, zone=course.settings.time_zone)
    if percent:
        raise UsageError(
            f"{CONFIG_FILE} has both c.Grader.late_percent_per_day and a late policy of nbgrader's. Keep one."
        )
    return Policy(plugin=plugin.late_submission_penalty, zone=course.settings.time_zone)


def judge_lateness(
    hand_in: HandIn, due: datetime | None, extension: float, policy: Policy, zone: str
) -> Lateness:
    """An extension is in days of the calendar in `zone`, so a change of the clocks does not move its end."""
    if hand_in.time and hand_in.time_doubt and due and policy:
        by_time = judge_lateness(replace(hand_in, time_doubt=""), due, extension, policy, zone)
        return replace(by_time, doubt=f"{hand_in.time_doubt} Or settle the review to keep this one.")
    if hand_in.time and due:
        start = _local(due, zone)
        # Adding even 0 days would move a due date in the hour that a clock shows twice.
        ours = (start + timedelta(days=extension)).astimezone(UTC).replace(tzinfo=None) if extension else due
        deadline = max(ours, hand_in.due or due)
        extension = (_local(deadline, zone) - start) / timedelta(days=1)
        seconds = (hand_in.time - deadline).total_seconds()
        if seconds <= 0:
            return Lateness()
        extended = f", which includes an extension of {_days(extension)}" * bool(extension)
        times = f"Handed in {clock(hand_in.time, policy.zone)}; due {clock(deadline, policy.zone)}{extended}."
        return Lateness(seconds, True, f"{times} That counts as {_days(math.ceil(seconds / DAY))} late.")
    if hand_in.late:
        seconds = max(1 - extension, 0) * DAY
        taken = "one day late" if seconds else "in time, for the extension"
        lacking = "the assignment has no due date" if hand_in.time else "gave no time"
        cure = "Set it with `grader due`" if hand_in.time else "Give the times with --times"
        doubt = (
            f"The LMS flags this as late, but {lacking}. {cure}, or settle the review to count it as {taken}."
        )
        text = "The LMS flags this as late." + " That counts as 1 day late." * bool(policy and seconds)
        return Lateness(
            seconds if policy else 0, bool(seconds), text if seconds else "", doubt * bool(policy)
        )
    # Moodle's download says nothing of lateness, so the lack of a flag does not mean that it came in time.
    unknown = (hand_in.lms == "moodle") * "Moodle's download has no times: add --worksheet."
    if hand_in.time_doubt:
        unknown = hand_in.time_doubt + " Then grade the download again." * bool(hand_in.lms)
    if due and policy and unknown:
        return Lateness(doubt=f"It is not known whether this is late. {unknown} Or settle it as in time.")
    return Lateness()


def penalties(
    policy: Policy, student: str, seconds: float, earned: Mapping[str, float], most: float
) -> dict[str, float]:
    """By notebook, as nbgrader keeps them. None is more than the notebook earned."""
    if not seconds:
        return {}
    if policy.plugin:
        return {
            notebook: min(max(policy.plugin(student, score, seconds) or 0, 0), max(score, 0))
            for notebook, score in earned.items()
        }
    total = sum(earned.values())
    cost = min(most * policy.percent_per_day / 100 * math.ceil(seconds / DAY), total)
    return {notebook: cost * score / total for notebook, score in earned.items()} if cost > 0 else {}


def _days(count: float) -> str:
    return f"{count:g} day{'s' * (count != 1)}"
