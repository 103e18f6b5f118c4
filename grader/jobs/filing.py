"""Whose each submission of a download is: a student's, a group's or nobody's."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.course.people import PER_ASSIGNMENT, Person, known_as, squashed
from grader.files import sha256
from grader.jobs.groups import note_stand_ins, set_groups
from grader.lms.downloads import group_called, groups_in, with_worksheet
from grader.lms.sheets import Sheet
from grader.lms.systems import SYSTEMS
from grader.messages import tr
from grader.notebook.notes import Note
from grader.record import wordings
from grader.record.assignment import AssignmentRecord
from grader.record.enrolment import identify, import_roster, recheck
from grader.record.facts import GROUP, HandIn, Stray
from grader.record.receiving import keep, receive_attempts, receive_worksheet
from grader.record.roster import Roster, enrol
from grader.record.sheet_facts import Worksheet
from grader.record.teams import Teams
from grader.submissions.model import Submission, Unmatched


class _Nobodys(Exception):
    """Why a submission fits no one student, and then the students whom it may fit."""


def file_under_owners(
    record: AssignmentRecord, submissions: Sequence[Submission], sheet: Sheet | None, is_one_file: bool
) -> tuple[list[HandIn], dict[Unmatched, Stray]]:
    """Each submission under its student or its group, and the files of those that fit nobody."""
    nobodys: dict[Unmatched, Stray] = {}

    def set_apart(work: Submission, why: str, *suspects: str) -> None:
        digests = tuple(sorted(sha256(file.path.read_bytes()) for file in work.notebooks.values()))
        for file in work.delivered:
            nobodys[Unmatched(file, why, True)] = Stray(file=file, notebooks=digests, suspects=suspects)

    if sheet and sheet.progress:
        submissions, rowless, shown = with_worksheet(submissions, sheet, record.terms.lms_zone)
        why = tr("{sheet} has no row for it; download that again, with no filter set", sheet=sheet.table.file)
        for work in rowless:
            set_apart(work, why)
        _take_worksheet(record, sheet, shown, groups_in(sheet, submissions))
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
    # A group's files have its name. The id beside it is the group's own, or else a member's.
    if group := group_called(work.name or work.student, groups):
        others = [student for student in roster.fitting(work.student) if teams.group_of(student) != group]
        if others and not work.lms:
            raise _Nobodys(
                tr(
                    "its name fits the group {group} and the student {student}; grade it alone, with "
                    "--student",
                    group=group,
                    student=others[0],
                )
            )
        member = work.lms and SYSTEMS[work.lms].NAMES_UPLOADER and _account_holder(work, teams)
        if not (member and teams.group_of(member.student) == group):
            return GROUP + group, ""
    if work.lms:
        called = Person(name=work.name or "")
        student = student_of(work.lms, work.student, called)
        known = roster.people.get(student)
        if work.lms in PER_ASSIGNMENT and groups and known and work.name and not known.shares_a_name(called):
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


def note_strays(record: AssignmentRecord, strays: Sequence[Stray]) -> None:
    """A file that has a student's id or name in its own may be their later work. The release is no work."""
    known = {stray.subject for stray in record.record.ledger.standing(Stray, record.assignment)}
    blanks = {sha256(file.read_bytes()) for file in record.course.release(record.assignment).glob("*.ipynb")}
    record.append(
        replace(stray, suspects=stray.suspects or _named_in(stray.file, record.roster))
        for stray in strays
        if known.isdisjoint([stray.subject, replace(stray, digest="").subject])
        and not blanks.issuperset(stray.notebooks or [stray.digest])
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


def _take_worksheet(
    record: AssignmentRecord, sheet: Sheet, shown: Worksheet, groups: Mapping[int, str]
) -> None:
    """Who is who in this assignment, in which group, and with which deadline."""
    note_stand_ins(record, set(groups.values()))
    recheck(record.record, sheet.people.values())
    student_of = identify(record.record, record.assignment, [one.name for one in sheet.people.values()])
    students = {line: student_of(sheet.lms, one.participants[0], one) for line, one in sheet.people.items()}
    set_groups(record, {students[line]: group for line, group in groups.items()}, sheet=shown)
    receive_worksheet(record, shown)
