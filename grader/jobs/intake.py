"""From what the teacher gives `grader grade` to facts in the record."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from zipfile import is_zipfile

from grader.course import exchange
from grader.course.people import Person, known_as, squashed
from grader.course.release import AssignmentSource
from grader.errors import UsageError
from grader.files import scratch_folder, sha256
from grader.jobs.groups import note_stand_ins, only_student, set_groups
from grader.lms.class_list import Mention, read_times, read_worksheet
from grader.lms.columns import is_safe
from grader.lms.downloads import collect, group_called, groups_in, with_worksheet
from grader.lms.sheets import Sheet
from grader.messages import tr
from grader.nbgrader_io.import_folders import import_submitted
from grader.notebook.notes import Note
from grader.record import wordings
from grader.record.assignment import AssignmentRecord
from grader.record.enrolment import identify, import_roster, recheck
from grader.record.facts import GROUP, HandIn, Stray
from grader.record.handins import repeats
from grader.record.receiving import (
    keep,
    laid_over,
    receive_attempts,
    receive_by_hand,
    receive_download,
    receive_times,
    releases_of,
)
from grader.record.roster import Roster, enrol
from grader.record.teams import Teams
from grader.submissions.collecting import collect_one
from grader.submissions.model import Submission, Unmatched

_MOST_NAMED = 5
_log = logging.getLogger(__name__)


class _Nobodys(Exception):
    """Why a submission fits no one student, and then the students whom it may fit."""


@dataclass(frozen=True)
class Delivery:
    source: Path | None = None  # Without one: the exchange and submitted/.
    student: str | None = None  # Whose work all of the source is.
    worksheet: Path | None = None
    times: Path | None = None
    encoding: str | None = None  # Of those two.


def take_in(record: AssignmentRecord, source: AssignmentSource, delivery: Delivery) -> Sequence[Unmatched]:
    """All of it is recorded, or none. Returns the files that were not graded. Hold the course's lock."""
    course, place, assignment = record.course, delivery.source, record.assignment
    submitted = course.submitted(".", ".").resolve()
    if place and place.resolve() == submitted:
        place = None
    if place and (place.resolve().is_relative_to(submitted) or submitted.is_relative_to(place.resolve())):
        overlap = "{source} overlaps {submitted}. Leave SOURCE out to grade what is there."
        raise UsageError(tr(overlap, source=place, submitted=submitted))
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
                student = _named(record, delivery.student)
                emailed = laid_over(record.history(student).counted, keep(course, submission, student, True))
                receive_by_hand(
                    record, place.name, _with_times(record, [emailed], _times_by_student(record, rows))
                )
            return ()
        found = collect(place, assignment, releases, workspace, record.terms.lms_zone)
        with record.record.deciding(place.name, assignment):
            is_one_file = place.is_file() and not is_zipfile(place)
            hand_ins, nobodys = _filed(record, found.submissions, sheet, is_one_file)
            nobodys |= {file: Stray(file=file.file) for file in found.unmatched if file.is_nobodys}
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
            times = _times_by_student(record, rows)
            receive_download(record, place.name, _with_times(record, hand_ins, times))
            _note_strays(record, list(nobodys.values()))
            taken = {member for hand_in in hand_ins for member in record.teams.members(hand_in.student)}
            others = {one: time for one, time in times.items() if not taken & set(record.teams.members(one))}
            receive_times(record, place.name, others)
            _remark_on_passed_over(record, hand_ins)
    if not sheet or not sheet.progress:
        _remark_on_strangers(record, hand_ins)
    return unmatched


def _named(record: AssignmentRecord, text: str) -> str:
    """Without a class list, an id that fits nobody is a new student's."""
    roster, text = record.roster, text.strip()
    if roster.listed or roster.fitting(text) or not (text and is_safe(text)):
        return record.teams.id_of(roster.find(text))
    _log.warning(
        "%s", tr("{student!r} is a new student. If that is a slip, run `grader undo`.", student=text)
    )
    enrol(record.record, text, Person())
    return text


def _filed(
    record: AssignmentRecord, submissions: Sequence[Submission], sheet: Sheet | None, is_one_file: bool
) -> tuple[list[HandIn], dict[Unmatched, Stray]]:
    """Each submission under its student or its group, and the files of those that fit nobody."""
    nobodys: dict[Unmatched, Stray] = {}

    def set_apart(work: Submission, why: str, *suspects: str) -> None:
        digests = tuple(sorted(sha256(file.path.read_bytes()) for file in work.notebooks.values()))
        for file in work.delivered:
            nobodys[Unmatched(file, why, True)] = Stray(file=file, notebooks=digests, suspects=suspects)

    if sheet and sheet.progress:
        submissions, rowless = with_worksheet(submissions, sheet, record.terms.lms_zone)
        why = tr("{sheet} has no row for it; download that again, with no filter set", sheet=sheet.table.file)
        for work in rowless:
            set_apart(work, why)
        _take_worksheet(record, sheet, groups_in(sheet, submissions))
    elif sheet:  # The gradebooks of the other LMSs say only who is in the class.
        import_roster(record.record, sheet.people, sheet.table.file)
    teams, owners = record.teams, []
    groups = teams.groups()
    student_of = identify(record.record, record.assignment, [work.name for work in submissions])
    for work in submissions:
        try:
            if is_one_file and teams.roster.listed and work.lms and not _account_holder(work, teams):
                raise _Nobodys(
                    _fits_nobody()
                )  # A name such as homework_2027_01_30.ipynb only looks like an LMS's.
            owners.append((work, *_owner(work, teams, groups, student_of)))
        except _Nobodys as why:
            set_apart(work, *why.args)
    for work, student, _ in owners:
        if not student.startswith(GROUP):
            enrol(record.record, student, Person(name=work.name or ""))
    doubts = _doubts_about_names(record, [(work, student) for work, student, _ in owners])
    hand_ins = [
        replace(
            keep(record.course, replace(work, notes=(*work.notes, *doubts[student])), student, False),
            group=group,
        )
        for work, student, group in owners
    ]
    # An earlier attempt counts where the last is past the cut-off.
    attempts = [
        replace(keep(record.course, past, student, False), group=group)
        for work, student, group in owners
        for past in work.earlier
    ]
    receive_attempts(record, attempts)
    return hand_ins, nobodys


def _owner(
    work: Submission,
    teams: Teams,
    groups: Mapping[str, object],
    student_of: Callable[[str, str, Person], str],
) -> tuple[str, str]:
    """The id to file it under, and the group that it is named after."""
    roster = teams.roster
    if not (work.lms or work.named_by_file):
        return work.student, ""  # nbgrader's exchange goes by the folder's name.
    if work.group:
        return GROUP + work.group, ""
    # A group's files have its name. Canvas adds a member's id, and Moodle's id is the group's.
    if group := group_called(work.name or work.student, groups):
        others = [student for student in roster.fitting(work.student) if teams.group_of(student) != group]
        if others and not work.lms:
            both = "its name fits the group {group} and the student {student}; grade it alone, with --student"
            raise _Nobodys(tr(both, group=group, student=others[0]))
        member = work.lms == "canvas" and _account_holder(work, teams)
        if not (member and teams.group_of(member.student) == group):
            return GROUP + group, ""
    if work.lms:
        called = Person(name=work.name or "")
        student = student_of(work.lms, work.student, called)
        known = roster.people.get(student)
        if work.lms == "moodle" and groups and known and work.name and not known.shares_a_name(called):
            raise _Nobodys(tr("named after no known group or student; add --worksheet"))
        return teams.id_of(student), group or ""
    if not roster.listed:
        return work.student, ""
    if len(fitting := roster.fitting(work.student)) == 1:
        return teams.id_of(fitting[0]), ""
    several = tr("its name fits {students}; grade it alone, with --student", students=", ".join(fitting))
    raise _Nobodys(several if fitting else _fits_nobody(), *fitting)


def _fits_nobody() -> str:
    return tr("its name fits nobody on the class list; grade it alone, with --student")


def _doubts_about_names(
    record: AssignmentRecord, owners: Sequence[tuple[Submission, str]]
) -> dict[str, list[Note]]:
    """Where two files may be one student's: `ada.ipynb` and `Ada Lee.ipynb`, or `ada` and `ada_final`."""
    doubts = defaultdict(list)
    for student, count in Counter(student for _, student in owners).items():
        if count > 1:
            doubts[student].append(Note(wordings.SEVERAL_FILES(), True, "whose", True))
    if record.roster.listed:
        return doubts
    known = defaultdict(set)
    for student, work in record.roster.work.items():
        if record.assignment in work:
            known[_words(student)].add(student)
    named = sorted({student for work, student in owners if work.named_by_file})
    for student in named:
        known[_words(student)].add(student)
    for student in named:
        words = _words(student)
        for other in sorted({one for part in _parts(words) for one in known.get(part, ())} - {student}):
            note = Note(wordings.SIMILAR_NAME(student=other, other=student), True, "whose", True)
            doubts[student].append(note)
            doubts[other].append(note)
    return doubts


def _note_strays(record: AssignmentRecord, strays: Sequence[Stray]) -> None:
    """A file that has a student's id or name in its own may be their later work."""
    known = {stray.subject for stray in record.record.ledger.standing(Stray, record.assignment)}
    record.append(
        replace(stray, suspects=stray.suspects or _named_in(stray.file, record.roster))
        for stray in strays
        if stray.subject not in known
    )


def _named_in(file: str, roster: Roster) -> tuple[str, ...]:
    # A lone digit, as in "hw (2)", is no sign of the student 2.
    texts = {" ".join(part) for part in _parts(_words(str(PurePosixPath(file).with_suffix(""))))}
    return tuple(sorted({student for text in texts if len(text) > 1 for student in roster.fitting(text)}))


def _words(name: str) -> tuple[str, ...]:
    return tuple(squashed(word) for word in re.findall(r"[^\W_]+", name))


def _parts(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    """Every run of up to four of them."""
    return {words[start : start + length] for start in range(len(words)) for length in range(1, 5)} | {words}


def _account_holder(work: Submission, teams: Teams) -> Person | None:
    """The known student whom an LMS's file name means."""
    return teams.roster.directory.owner(work.lms, work.student, known_as(work.lms, work.student, work.name))


def _take_worksheet(record: AssignmentRecord, sheet: Sheet, groups: Mapping[int, str]) -> None:
    """Who is who in this assignment, and in which group."""
    note_stand_ins(record, set(groups.values()))
    recheck(record.record, sheet.people.values())
    student_of = identify(record.record, record.assignment, [one.name for one in sheet.people.values()])
    students = {line: student_of(sheet.lms, one.participants[0], one) for line, one in sheet.people.items()}
    set_groups(record, {students[line]: group for line, group in groups.items()})


def _times_by_student(record: AssignmentRecord, rows: Sequence[Mention[datetime]]) -> dict[str, datetime]:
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
            twice = "{place}: {student} has another time on an earlier line. Keep one."
            raise UsageError(tr(twice, place=row.place, student=student))
    if unknown and not times:
        nobody = "{place}: {called!r} is no student, and nor is anyone else in the file."
        raise UsageError(tr(nobody, place=unknown[0].place, called=unknown[0].called))
    if unknown:  # Work that is left without a time is withheld, if the time matters.
        names = _some([row.called for row in unknown])
        _log.warning(
            "%s",
            tr("Times of no known student, from {place} on: {names}", place=unknown[0].place, names=names),
        )
    return times


def _with_times(
    record: AssignmentRecord, hand_ins: Sequence[HandIn], times: Mapping[str, datetime]
) -> list[HandIn]:
    """A group handed in when the last of its members did."""
    teams = record.teams
    latest = {teams.members(one)[0]: time for one, time in sorted(times.items(), key=lambda pair: pair[1])}
    return [
        replace(hand_in, time=time, time_doubt=None, is_time_given=True)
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
        remark = "Other files count in place of this download's for: {names}. --student makes any file count."
        _log.warning("%s", tr(remark, names=_some(passed_over)))


def _remark_on_strangers(record: AssignmentRecord, hand_ins: Sequence[HandIn]) -> None:
    """A download by groups looks like one by students whom the class list does not know."""
    roster, teams = record.roster, record.teams
    listed, odd = set(roster.listed), []
    for hand_in in hand_ins:
        person = roster.people.get(hand_in.student)
        if (
            listed
            and person
            and (hand_in.name or hand_in.lms == "blackboard")
            and not teams.group_of(person.student)
        ):
            is_misnamed = person.name and not person.shares_a_name(Person(name=hand_in.name or ""))
            if person not in listed or (is_misnamed and hand_in.lms == "canvas"):
                odd.append(hand_in.name or hand_in.lms_id)
    if odd:
        remark = (
            "Names that the class list does not have: {names}. If they are groups, add --worksheet."
            if hand_ins[0].lms == "moodle"
            else "Names that the class list does not have: {names}. If they are groups, run "
            "`grader groups {assignment} FILE`."
        )
        _log.warning("%s", tr(remark, names=_some(odd), assignment=record.assignment))


def _some(names: Sequence[str]) -> str:
    return ", ".join([*map(repr, names[:_MOST_NAMED]), *(["..."] if names[_MOST_NAMED:] else [])])
