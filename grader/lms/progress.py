"""What a sheet about one assignment shows that was not known when the work was graded.

A row that `grade` has taken in with its files is no news, so grading with the sheet ends each doubt here.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.lms.downloads import came_after, rows_in
from grader.lms.entries import Entry
from grader.lms.sheets import Progress, Sheet
from grader.lms.times import parse_time, read_clock
from grader.messages import tr
from grader.record.database import now
from grader.record.facts import HandIn
from grader.record.grades import StudentGrade
from grader.record.handins import clock_of, is_older
from grader.record.lateness import days_after
from grader.record.sheet_facts import WorksheetRow
from grader.record.terms import Terms
from grader.record.worksheets import own_deadline
from grader.submissions.zones import ZONES_APART, BadTime


@dataclass(frozen=True)
class News:
    why: str
    rows: tuple[WorksheetRow, ...]  # That show it.
    is_lacking: bool = False  # A download has lacked that work already.


def news_in(sheet: Sheet, terms: Terms, entries: Mapping[int, Entry]) -> Iterator[tuple[int, News]]:
    """For each line whose entry may be out of date."""
    day_first, shown, groups = sheet.day_first(), rows_in(sheet), defaultdict(list)
    known = {line: rows[-1] for line in shown if (rows := terms.rows_of(sheet.people[line].participants[0]))}
    # Whether a download held the files, for the rows whose hand-in is as it was then.
    seen = {line: row.has_files for line, row in known.items() if _work_in(row) == _work_in(shown[line])}
    for line, row in shown.items():
        groups[row.group].append(line)
    work = {grade.group: grade for entry in entries.values() if (grade := entry.grade) and grade.group}
    lines = {entry.person.student: line for line, entry in entries.items()}
    cure = tr("Download the submissions and the worksheet again, and grade them together.")
    for line in entries.keys() & shown.keys():
        row, entry = shown[line], entries[line]
        if grade := entry.grade:
            # A row shows the work of the group that they are in now, whichever work counts for them.
            described = grade if grade.group == row.group else work.get(row.group, grade)
            own = [one for one in (groups[row.group] if described.group else [line]) if not seen.get(one)]
            why = _about_work([sheet.progress[one] for one in own], described, terms, day_first)
            owners = sorted({line, *(lines[one] for one in grade.hand_in.team if one in lines)})
        else:
            is_sent = sheet.progress[line].submitted and line not in seen
            why = tr("The worksheet shows a hand-in that no download has held.") if is_sent else ""
            own, owners = [line], groups[row.group] if entry.group else [line]
        before = [known.get(one, WorksheetRow()) for one in owners]
        if _has_another_deadline([shown[one] for one in owners], before, grade, terms):
            why = tr("The worksheet shows another deadline than the one that was counted.")
            instead = tr("If there are none to download, give the deadline with `grader extend`.")
            yield line, News(f"{why} {cure} {instead}", tuple(shown[one] for one in owners))
        elif why:
            yield (
                line,
                News(f"{why} {cure}", tuple(shown[one] for one in own), all(one in seen for one in own)),
            )


def _work_in(row: WorksheetRow) -> object:
    return row.submitted, row.is_unfinished


def _due_in(row: WorksheetRow) -> object:
    return row.due, row.due_zone, row.due_doubt


def _about_work(rows: Sequence[Progress], grade: StudentGrade, terms: Terms, day_first: bool | None) -> str:
    """`rows` are the student's, or their group's."""
    hand_in = grade.hand_in
    # The sheet describes the last attempt, which is not the one that counts if it is past the cut-off.
    is_draft = hand_in.draft or any(one.draft and is_older(hand_in, one) for one in grade.hand_ins)
    if (states := [row.unfinished for row in rows if row.unfinished]) and not (is_draft or hand_in.by_hand):
        return tr("The worksheet says {state!r}.", state=states[0])
    # A file by hand outdates earlier attempts only if it earns something.
    earning = "" if grade.lateness.is_cut_off else hand_in.key
    sent = [one for one in grade.hand_ins if not one.by_hand or one.key == earning]
    if any(not sent or _is_newer(row, sent, terms.lms_zone, day_first) for row in rows if row.submitted):
        return tr("The worksheet shows a later hand-in than the one that was graded.")
    return ""


def _is_newer(row: Progress, hand_ins: Sequence[HandIn], zone: str, day_first: bool | None) -> bool:
    last, times = hand_ins[-1], [sent.time for sent in hand_ins if sent.time]
    with suppress(BadTime):
        if not last.time and (clock := clock_of(last)):  # Two clocks compare without their zone.
            return read_clock(row.submitted, day_first) > clock
        shown = parse_time(row.submitted, zone, day_first)
        if times and shown <= max(times):
            return False
        # A time that the teacher gave may differ from the LMS's on purpose.
        if (times and not (last.is_time_given or last.is_time_corrected)) or last.at < shown < now():
            return True
    zip_date = max(sent.sequence for sent in hand_ins)
    if zip_date and not times:  # Grading with the worksheet settles a false alarm.
        return came_after(row, zip_date, day_first, by=timedelta())
    return came_after(row, zip_date or int(f"{last.at:%Y%m%d%H%M%S}"), day_first)


def _has_another_deadline(
    rows: Sequence[WorksheetRow], before: Sequence[WorksheetRow], grade: StudentGrade | None, terms: Terms
) -> bool:
    """Whether it can change the grade, which attempt counts, or whether missing work is due yet."""
    if not terms.due or list(map(_due_in, rows)) == list(map(_due_in, before)):
        return False
    new, old = (own_deadline(terms, [[row] for row in some], ()) for some in (rows, before))
    given = days_after(terms.due, grade.extension if grade else 0, terms.lms_zone)
    shown, counted = (max(due or given, given) for due in (new.due, grade.own_due if grade else old.due))
    is_unread = bool(new.doubt and not new.due)
    if not grade:
        return is_unread or (shown != counted and max(shown, counted) > now() - ZONES_APART)
    last = max((sent.time for sent in grade.hand_ins if sent.time and terms.policy), default=datetime.min)
    return last > given if new.doubt else shown != counted and last > min(shown, counted)
