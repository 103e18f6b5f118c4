"""From what the teacher gives `grader grade` to facts in the record."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zipfile import is_zipfile

from grader.course import exchange
from grader.course.people import Person
from grader.course.release import AssignmentSource
from grader.errors import UsageError
from grader.files import scratch_folder, sha256
from grader.jobs.filing import file_under_owners, note_strays
from grader.jobs.groups import only_student, unknown_students
from grader.lms.class_list import Mention, read_times, read_worksheet
from grader.lms.columns import is_safe
from grader.lms.downloads import collect, group_called
from grader.messages import tr
from grader.nbgrader_io.import_folders import import_submitted
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, HandIn, Stray
from grader.record.handins import repeats
from grader.record.receiving import (
    keep,
    laid_over,
    receive_by_hand,
    receive_download,
    receive_times,
    releases_of,
)
from grader.record.roster import enrol
from grader.submissions.collecting import collect_one
from grader.submissions.model import Unmatched

_MOST_NAMED = 5
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    source: Path | None = None  # Without one: the exchange and submitted/.
    student: str | None = None  # Whose work all of the source is.
    worksheet: Path | None = None
    times: Path | None = None
    encoding: str | None = None  # Of those two.
    is_new: bool = False  # The teacher says that `student` is no slip for a known one.


def take_in(record: AssignmentRecord, source: AssignmentSource, delivery: Delivery) -> Sequence[Unmatched]:
    """All of it is recorded, or none. Returns the files that were not graded. Hold the course's lock."""
    course, place, assignment = record.course, delivery.source, record.assignment
    submitted = course.submitted(".", ".").resolve()
    if place and place.resolve() == submitted:
        place = None
    if place and (place.resolve().is_relative_to(submitted) or submitted.is_relative_to(place.resolve())):
        raise UsageError(
            tr(
                "{source} overlaps {submitted}. Leave SOURCE out to grade what is there.",
                source=place,
                submitted=submitted,
            )
        )
    if delivery.worksheet and (place is None or delivery.student):
        raise UsageError(
            tr("--worksheet describes the LMS's download: give that as SOURCE, without --student.")
        )
    sheet = read_worksheet(delivery.worksheet, delivery.encoding) if delivery.worksheet else None
    rows = read_times(delivery.times, course.settings.time_zone, delivery.encoding) if delivery.times else []
    if place is None:
        if exchange.may_hold_work(course, assignment):
            for warning in exchange.collect(course, assignment):
                _log.warning("%s", warning)
            import_submitted(record)
        if delivery.times:
            with record.record.deciding(delivery.times.name, assignment, goes_on=True):
                receive_times(record, delivery.times.name, _times_by_student(record, rows))
        return ()
    releases = releases_of(course, source)
    with scratch_folder() as workspace:
        if delivery.student:
            submission = collect_one(place, assignment, releases, workspace)
            with record.record.deciding(place.name, assignment):
                student = _named(record, delivery.student, delivery.is_new)
                _require_known_groups(record)
                emailed = laid_over(record.history(student).counted, keep(course, submission, student, True))
                emailed = replace(emailed, given_file=sha256(place.read_bytes()) if place.is_file() else "")
                receive_by_hand(
                    record,
                    place.name,
                    _with_times(record, [emailed], _times_by_student(record, rows, [emailed])),
                )
            return ()
        found = collect(place, assignment, releases, workspace, record.terms.lms_zone)
        with record.record.deciding(place.name, assignment):
            is_one_file = place.is_file() and not is_zipfile(place)
            hand_ins, nobodys = file_under_owners(record, found.submissions, sheet, is_one_file)
            nobodys |= {
                file: Stray(file=file.file, digest=file.digest) for file in found.unmatched if file.is_nobodys
            }
            unmatched = sorted({*found.unmatched, *nobodys}, key=lambda file: file.file)
            if not hand_ins:
                none = tr(
                    "There are no submissions of {assignment} in {source}.",
                    assignment=assignment,
                    source=place,
                )
                raise UsageError(
                    "\n  ".join([none, *(f"{one.file!r}: {one.reason}" for one in unmatched[:10])])
                )
            hand_ins = [replace(one, place=sha256(bytes(place.resolve()))[:16]) for one in hand_ins]
            times = _times_by_student(record, rows, hand_ins)
            receive_download(record, place.name, _with_times(record, hand_ins, times))
            note_strays(record, list(nobodys.values()))
            taken = {member for hand_in in hand_ins for member in record.teams.members(hand_in.student)}
            others = {one: time for one, time in times.items() if not taken & set(record.teams.members(one))}
            receive_times(record, place.name, others)
            _remark_on_passed_over(record, hand_ins)
    if not sheet or not sheet.progress:
        _remark_on_strangers(record, hand_ins)
    return unmatched


def _named(record: AssignmentRecord, text: str, is_new: bool) -> str:
    """Without a class list, an id that fits nobody is a new student's, unless it may be a slip."""
    roster, text = record.roster, text.strip()
    if roster.listed or roster.fitting(text) or not (text and is_safe(text)):
        return record.teams.id_of(roster.find(text))
    if any(roster.work.values()) and not is_new:
        raise roster.unknown(text, tr("If this is a new student, add --new."))
    enrol(record.record, text, Person())
    return text


def _require_known_groups(record: AssignmentRecord) -> None:
    if doubted := record.teams.in_doubt():
        raise UsageError(
            tr(
                "Nothing shows whether the last worksheet has the newest groups of {students}, so it is not "
                "known who shares this work. Give today's groups with `grader groups {assignment} FILE`, "
                "and then this file again.",
                students=_some(sorted(doubted)),
                assignment=record.assignment,
            )
        )


def _times_by_student(
    record: AssignmentRecord, rows: Sequence[Mention[datetime]], new: Sequence[HandIn] = ()
) -> dict[str, datetime]:
    """Rows that fit nobody are passed over once all work, with the `new`, has a row."""
    roster, teams, groups = record.roster, record.teams, record.teams.groups()
    times: dict[str, datetime] = {}
    unknown = []
    for row in rows:
        student = only_student(roster, row)
        if student is None and (group := group_called(row.called, groups)):
            student = GROUP + group
        if student is None:
            unknown.append(row)
        elif times.setdefault(teams.id_of(student), row.value) != row.value:
            raise UsageError(
                tr(
                    "{place}: {student} has another time on an earlier line. Keep one.",
                    place=row.place,
                    student=student,
                )
            )
    if unknown:
        named = {member for student in times for member in teams.members(student)}
        with_work = {*(one.student for one in new), *(grade.student for grade in record.grades())}
        if any(named.isdisjoint(teams.members(student)) for student in with_work):
            raise unknown_students(unknown)
    return times


def _with_times(
    record: AssignmentRecord, hand_ins: Sequence[HandIn], times: Mapping[str, datetime]
) -> list[HandIn]:
    """A group handed in when the last of its members did."""
    teams = record.teams
    latest = {teams.members(one)[0]: time for one, time in sorted(times.items(), key=lambda pair: pair[1])}
    return [
        replace(hand_in, time=time, read_in="", time_doubt=None, is_time_given=True)
        if (time := latest.get(teams.members(hand_in.student)[0]))
        else hand_in
        for hand_in in hand_ins
    ]


def _remark_on_passed_over(record: AssignmentRecord, hand_ins: Sequence[HandIn]) -> None:
    counts: dict[str, bool] = defaultdict(bool)
    for hand_in in hand_ins:
        counted = record.history(hand_in.student).counted
        counts[record.teams.members(hand_in.student)[0]] |= bool(counted and repeats(hand_in, counted))
    if passed_over := [student for student in counts if not counts[student]]:
        _log.warning(
            "%s",
            tr(
                "Other files count in place of this download's for: {names}. --student makes any file count.",
                names=_some(passed_over),
            ),
        )


def _remark_on_strangers(record: AssignmentRecord, hand_ins: Sequence[HandIn]) -> None:
    """A download by groups looks like one by students whom the class list does not know."""
    roster, teams = record.roster, record.teams
    listed, odd = set(roster.listed), []
    for hand_in in hand_ins if listed else ():
        person = roster.people.get(hand_in.student)
        if hand_in.lms and person and (hand_in.name or person.login) and not teams.group_of(person.student):
            is_misnamed = person.name and hand_in.name and not person.shares_a_name(Person(name=hand_in.name))
            if is_misnamed or person not in listed:
                odd.append(hand_in.name or hand_in.lms_id)
    if odd:
        _log.warning(
            "%s",
            tr(
                "Names that the class list does not have: {names}. If they are groups, add a --worksheet "
                "that has them, or run `grader groups {assignment} FILE`.",
                names=_some(odd),
                assignment=record.assignment,
            ),
        )


def _some(names: Sequence[str]) -> str:
    return ", ".join([*map(repr, names[:_MOST_NAMED]), *(["..."] if names[_MOST_NAMED:] else [])])
