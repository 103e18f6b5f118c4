"""From what the teacher gives `grader grade` to facts in the record."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zipfile import is_zipfile

from grader.course import exchange
from grader.course.people import Person, known_as
from grader.course.release import AssignmentSource
from grader.errors import UsageError
from grader.files import scratch_folder
from grader.jobs.groups import note_stand_ins, only_student, set_groups
from grader.lms.class_list import Mention, read_times, read_worksheet
from grader.lms.columns import is_safe
from grader.lms.downloads import collect, group_called, groups_in, with_worksheet
from grader.lms.sheets import Sheet
from grader.notebook.notes import Note
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, HandIn
from grader.record.folders import notice_submitted
from grader.record.handins import repeats
from grader.record.receiving import (
    keep,
    laid_over,
    receive_by_hand,
    receive_download,
    receive_times,
    releases_of,
)
from grader.record.roster import enrol, identify, import_roster
from grader.record.teams import Teams
from grader.submissions.collecting import collect_one
from grader.submissions.model import Submission, Unmatched

_TWICE = Note(
    "Several files or folders of the download could be theirs; graded the last.", True, "whose", True
)
_ALONE = "its name fits {}; grade it alone, with --student"
_MOST_NAMED = 5
_log = logging.getLogger(__name__)


class _Nobodys(Exception):
    """Why a submission fits no one student."""


@dataclass(frozen=True)
class Delivery:
    source: Path | None = None  # Without one: the exchange and submitted/.
    student: str | None = None  # Whose work all of the source is.
    worksheet: Path | None = None
    times: Path | None = None
    encoding: str | None = None  # Of those two.


def take_in(book: AssignmentRecord, master: AssignmentSource, delivery: Delivery) -> Sequence[Unmatched]:
    """All of it is recorded, or none. Returns the files that are nobody's work."""
    course, source, zone = book.course, delivery.source, book.course.settings.time_zone
    submitted = course.submitted(".", ".").resolve()
    if source and source.resolve() == submitted:
        source = None
    if source and (source.resolve().is_relative_to(submitted) or submitted.is_relative_to(source.resolve())):
        raise UsageError(f"{source} overlaps {submitted}. Leave SOURCE out to grade what is there.")
    if delivery.worksheet and (source is None or delivery.student):
        raise UsageError("--worksheet describes the LMS's download: give that as SOURCE, without --student.")
    sheet = read_worksheet(delivery.worksheet, delivery.encoding) if delivery.worksheet else None
    times = read_times(delivery.times, zone, delivery.encoding) if delivery.times else []
    if source is None:
        if exchange.may_hold_work(course, book.assignment):
            for warning in exchange.collect(course, book.assignment):
                _log.warning("%s", warning)
            notice_submitted(book)
        if delivery.times:
            receive_times(book, delivery.times.name, _times_by_team(book, times))
        return ()
    releases = releases_of(course, master)
    with scratch_folder() as workspace:
        if delivery.student:
            submission = collect_one(source, book.assignment, releases, workspace)
            with book.record.transaction():
                student = _named(book, delivery.student)
                emailed = keep(course, submission, student, by_hand=True)
                hand_ins = [laid_over(book.history(student).counted, emailed)]
                receive_by_hand(book, source.name, _with_times(book, hand_ins, _times_by_team(book, times)))
            return ()
        found = collect(source, book.assignment, releases, workspace, book.terms.lms_zone)
        with book.record.transaction():
            is_one_file = source.is_file() and not is_zipfile(source)
            hand_ins, strays = _filed(book, found.submissions, sheet, is_one_file)
            unmatched = sorted([*found.unmatched, *strays], key=lambda each: each.file)
            if not hand_ins:
                files = "".join(f"\n  {each.file!r}: {each.reason}" for each in (strays or unmatched)[:10])
                raise UsageError(f"There are no submissions of {book.assignment} in {source}.{files}")
            by_team = _times_by_team(book, times)
            _remark_on_extensions(book, hand_ins)
            receive_download(book, source.name, _with_times(book, hand_ins, by_team))
            if delivery.times:  # Of work that came another way.
                receive_times(book, delivery.times.name, _for_the_untimed(book, by_team, hand_ins))
            _remark_on_passed_over(book, hand_ins)
    _remark_on_times(book, hand_ins, by_team)
    if not zone and book.terms.lms_zone and any(each.lms and each.time for each in hand_ins):
        _log.warning(
            "Times that name no zone were read in the due date's, %s. If the LMS shows you another, "
            "set c.Grader.time_zone and grade the download again.",
            book.terms.lms_zone,
        )
    if not sheet or not sheet.progress:
        _remark_on_strangers(book, hand_ins)
    return unmatched


def _named(book: AssignmentRecord, text: str) -> str:
    """Without a class list, an id that fits nobody is a new student's."""
    roster = book.roster
    if roster.listed or roster.fitting(text.strip()) or not (text.strip() and is_safe(text.strip())):
        return book.teams.id_of(roster.find(text))
    _log.warning("%r is a new student. If that is a slip, run `grader undo`.", text.strip())
    return text.strip()


def _filed(
    book: AssignmentRecord, submissions: Sequence[Submission], sheet: Sheet | None, is_one_file: bool
) -> tuple[list[HandIn], list[Unmatched]]:
    """Each submission under its student or its group, and the files of those that fit nobody."""
    strays: list[Unmatched] = []
    if sheet and sheet.progress:
        submissions, rowless = with_worksheet(submissions, sheet, book.terms.lms_zone)
        why = f"{sheet.table.file} has no row for it; download that again, with no filter set"
        strays += [Unmatched(file, why) for each in rowless for file in each.delivered]
        _take_worksheet(book, sheet, groups_in(sheet, submissions))
    elif sheet:  # The gradebooks of the other LMSs say only who is in the class.
        import_roster(book.record, sheet.people, sheet.table.file)
    teams, owners = book.teams, []
    student_of = identify(book.record, book.assignment, [each.name for each in submissions])
    for each in submissions:
        try:
            if is_one_file and teams.roster.listed and each.lms and not _account_holder(each, teams):
                # A name such as homework_2027_01_30.ipynb only looks like an LMS's.
                raise _Nobodys(_ALONE.format("nobody on the class list"))
            owners.append((each, _owner(each, teams, student_of)))
        except _Nobodys as why:
            strays += [Unmatched(file, str(why)) for file in each.delivered]
    for each, student in owners:
        if not student.startswith(GROUP):
            enrol(book.record, student, Person(name=each.name or ""))
    book.look_at_class()
    count = Counter(student for _, student in owners)
    return [
        keep(book.course, replace(each, notes=each.notes + (_TWICE,) * (count[student] > 1)), student, False)
        for each, student in owners
    ], strays


def _owner(work: Submission, teams: Teams, student_of: Callable[[str, str, Person], str]) -> str:
    roster, groups = teams.roster, teams.groups()
    if not (work.lms or work.named_by_file):
        return work.student  # nbgrader's exchange goes by the folder's name.
    if work.group:
        return GROUP + work.group
    # A group's files have its name. Canvas adds a member's id, and Moodle's id is the group's.
    if group := group_called(work.name or work.student, groups):
        others = [each for each in roster.fitting(work.student) if teams.group_of(each) != group]
        if others and not work.lms:
            raise _Nobodys(_ALONE.format(f"the group {group} and the student {others[0]}"))
        member = work.lms == "canvas" and _account_holder(work, teams)
        if not (member and teams.group_of(member.student) == group):
            return GROUP + group
    if work.lms:
        called = Person(name=work.name or "")
        student = student_of(work.lms, work.student, called)
        known = roster.people.get(student)
        if work.lms == "moodle" and groups and known and work.name and not known.shares_a_name(called):
            raise _Nobodys("named after no known group or student; add --worksheet")
        return teams.id_of(student)
    if not roster.listed:
        return work.student
    if len(fitting := roster.fitting(work.student)) != 1:
        raise _Nobodys(_ALONE.format(" and ".join(fitting) or "nobody on the class list"))
    return teams.id_of(fitting[0])


def _account_holder(work: Submission, teams: Teams) -> Person | None:
    """The known student whom an LMS's file name means."""
    return teams.roster.directory.owner(work.lms, work.student, known_as(work.lms, work.student, work.name))


def _take_worksheet(book: AssignmentRecord, sheet: Sheet, groups: Mapping[int, str]) -> None:
    """Who is who in this assignment, and in which group."""
    note_stand_ins(book, set(groups.values()))
    student_of = identify(book.record, book.assignment, [each.name for each in sheet.people.values()])
    students = {
        line: student_of(sheet.lms, each.participants[0], each) for line, each in sheet.people.items()
    }
    set_groups(book, {students[line]: group for line, group in groups.items()})


def _times_by_team(book: AssignmentRecord, rows: Sequence[Mention[datetime]]) -> dict[str, datetime]:
    """Under the id of each team's first member. A group handed in when the last of its members did."""
    roster, teams = book.roster, book.teams
    own: dict[str, datetime] = {}
    unknown = []
    for row in rows:
        student = only_student(roster, row)
        if student is None and (group := group_called(row.called, teams.groups())):
            student = GROUP + group
        if student is None:
            unknown.append(row)
        elif own.setdefault(student, row.value) != row.value:
            raise UsageError(f"{row.place}: {student} has another time on an earlier line. Keep one.")
    if unknown:
        place = unknown[0].place
        if not own:
            raise UsageError(
                f"{place}: {unknown[0].called!r} is no student, and nor is anyone else in the file."
            )
        _log.warning(
            "Times of no known student, from %s on: %s", place, _some([each.called for each in unknown])
        )
    return {teams.team(student)[0]: time for student, time in sorted(own.items(), key=lambda each: each[1])}


def _with_times(
    book: AssignmentRecord, hand_ins: Sequence[HandIn], times: Mapping[str, datetime]
) -> list[HandIn]:
    teams = book.teams
    return [
        replace(each, time=time, time_doubt="", is_time_given=True)
        if (time := times.get(teams.team(each.student)[0]))
        else each
        for each in hand_ins
    ]


def _for_the_untimed(
    book: AssignmentRecord, times: Mapping[str, datetime], taken: Sequence[HandIn]
) -> dict[str, datetime]:
    teams = book.teams
    others = times.keys() - {teams.team(each.student)[0] for each in taken}
    return {each: times[each] for each in others if (work := book.history(each).counted) and not work.time}


def _remark_on_passed_over(book: AssignmentRecord, hand_ins: Sequence[HandIn]) -> None:
    teams = book.teams
    counts: dict[str, bool] = defaultdict(bool)
    for each in hand_ins:
        counted = book.history(each.student).counted
        counts[teams.team(each.student)[0]] |= bool(counted and repeats(each, counted))
    if passed_over := [student for student in counts if not counts[student]]:
        _log.warning(
            "Later files count in place of this download's for: %s. --student makes any file count.",
            _some(passed_over),
        )


def _remark_on_extensions(book: AssignmentRecord, hand_ins: Sequence[HandIn]) -> None:
    """Nothing in two worksheets shows which is the newer."""
    due = book.terms.due
    cut = [
        each.student
        for each in hand_ins
        if due and each.due and (old := book.history(each.student).counted)
        if old.due and old.due > max(each.due, due)
    ]
    if cut:
        _log.warning(
            "This worksheet takes back or shortens the extension of: %s. If it is an old one, grade again "
            "with the newest.",
            _some(cut),
        )


def _remark_on_times(
    book: AssignmentRecord, hand_ins: Sequence[HandIn], times: Mapping[str, datetime]
) -> None:
    """A list of times that is older than the download lacks the late resubmissions."""
    teams, due = book.teams, book.terms.due
    given = {each.student: times.get(teams.team(each.student)[0]) for each in hand_ins if each.late}
    if odd := [student for student, time in given.items() if time and due and time <= due]:
        _log.warning("Flagged late by the LMS, but in time by --times, which counts: %s.", _some(odd))


def _remark_on_strangers(book: AssignmentRecord, hand_ins: Sequence[HandIn]) -> None:
    """A download by groups looks like one by students whom the class list does not know."""
    roster, teams = book.roster, book.teams
    listed, odd = set(roster.listed), []
    for each in hand_ins:
        person = roster.people.get(each.student)
        if listed and person and (each.name or each.lms == "blackboard") and not teams.group_of(each.student):
            is_misnamed = person.name and not person.shares_a_name(Person(name=each.name or ""))
            if person not in listed or (is_misnamed and each.lms == "canvas"):
                odd.append(each.name or each.lms_id)
    if odd:
        cure = (
            "add --worksheet"
            if hand_ins[0].lms == "moodle"
            else f"run `grader groups {book.assignment} FILE`"
        )
        _log.warning("Names that the class list does not have: %s. If they are groups, %s.", _some(odd), cure)


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return ", ".join(map(repr, names[:_MOST_NAMED])) + more
