"""What a sheet about one assignment shows that was not known when the work was graded."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from grader.lms.downloads import came_after, latest_due
from grader.lms.sheets import Progress
from grader.lms.times import parse_time, read_clock
from grader.messages import tr
from grader.record.facts import HandIn
from grader.record.grades import StudentGrade
from grader.record.handins import is_older
from grader.record.terms import Terms
from grader.submissions.wordings import NO_ZONE
from grader.submissions.zones import BadTime


def news_in(rows: Sequence[Progress], grade: StudentGrade, terms: Terms, day_first: bool | None) -> str:
    """Why the grade may be out of date, if it may. `rows` are the student's, or their group's."""
    hand_in = grade.hand_in
    # The sheet describes the last attempt, which is not the one that counts if it is past the cut-off.
    is_draft = hand_in.draft or any(one.draft and is_older(hand_in, one) for one in grade.hand_ins)
    if (states := [row.unfinished for row in rows if row.unfinished]) and not (is_draft or hand_in.by_hand):
        news = tr("The worksheet says {state!r}.", state=states[0])
    elif any(_is_newer(row, grade.hand_ins, terms.lms_zone, day_first) for row in rows if row.submitted):
        news = tr("The worksheet shows a later hand-in than the one that was graded.")
    elif _has_another_deadline(rows, hand_in, terms, day_first):
        news = tr("The worksheet shows another deadline than the one that was counted.")
    else:
        return ""
    return f"{news} {tr('Download the submissions again, and grade them with this worksheet.')}"


def _is_newer(row: Progress, hand_ins: Sequence[HandIn], zone: str, day_first: bool | None) -> bool:
    last = hand_ins[-1]
    with suppress(BadTime):
        if last.time_doubt and last.time_doubt.id == NO_ZONE.id:  # Two clocks compare without their zone.
            return read_clock(row.submitted, day_first) > read_clock(last.time_doubt.params["time"])
        shown, times = (
            parse_time(row.submitted, zone, day_first),
            [sent.time for sent in hand_ins if sent.time],
        )
        if times and shown <= max(times):
            return False
        # A time that the teacher gave may differ from the LMS's on purpose.
        if (times and not (last.is_time_given or last.is_time_corrected)) or last.at < shown < datetime.now(
            UTC
        ).replace(tzinfo=None):
            return True
    zip_date = max(sent.sequence for sent in hand_ins)
    if zip_date and not any(
        sent.time for sent in hand_ins
    ):  # Grading with the worksheet settles a false alarm.
        return came_after(row, zip_date, day_first, by=timedelta())
    return came_after(row, zip_date or int(f"{last.at:%Y%m%d%H%M%S}"), day_first)


def _has_another_deadline(
    rows: Sequence[Progress], hand_in: HandIn, terms: Terms, day_first: bool | None
) -> bool:
    """Whether the sheet's deadline differs in a way that can change the grade."""
    if not (terms.policy and terms.due and hand_in.time):
        return False
    try:
        shown = max(latest_due(rows, terms.lms_zone, day_first), terms.due)
    except BadTime:
        return hand_in.time > terms.due and not hand_in.time_doubt
    counted = max(hand_in.due or terms.due, terms.due)
    return shown != counted and hand_in.time > min(shown, counted)
