"""What a teacher decides at the command line. One `undo` takes back all that one command decided."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import available_timezones

from grader.course.folder import Course
from grader.course.release import load_source
from grader.errors import UsageError
from grader.jobs.groups import note_stand_ins, only_student, unknown_students
from grader.jobs.handback import withdraw_feedback
from grader.lms.class_list import Mention
from grader.lms.columns import is_safe
from grader.messages import tr
from grader.nbgrader_io import renaming
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.export_rows import define, export_rows
from grader.nbgrader_io.opening import handed_in, import_changes, open_assignment, open_record
from grader.nbgrader_io.rows import AssignmentRows
from grader.pages.feedback import write_feedback
from grader.record.enrolment import write_row
from grader.record.facts import (
    Defined,
    Drop,
    Due,
    Excused,
    Extension,
    HandIn,
    Intake,
    Renamed,
    Scored,
    Undone,
)
from grader.record.grades import StudentGrade
from grader.record.roster import Roster, read_listed
from grader.record.settling import settle_all
from grader.record.term import Term


@dataclass(frozen=True)
class TakenBack:
    intake: Intake
    hand_ins: int


def named_assignment(course: Course, name: str) -> str:
    """Like `Course.assignment`, but also one whose source is gone, or whose scores came from elsewhere."""
    with open_record(course) as record:
        return course.assignment(name, Term(record).names)


def set_due(course: Course, assignment: str, time: datetime | None, zone: str = "") -> list[StudentGrade]:
    with open_assignment(course, assignment) as record:
        with record.record.reading():
            has_rows = AssignmentRows(record.record.db, assignment).exists
        if record.has_source and not has_rows:
            define(record, load_source(course, assignment))
        with record.record.deciding("grader due", assignment):
            return record.add(Due(time=time, zone=zone if zone in available_timezones() else ""))


def extend(course: Course, assignment: str, named: str, days: float) -> tuple[str, StudentGrade | None]:
    with open_assignment(course, assignment) as record, record.record.deciding("grader extend", assignment):
        student = record.teams.id_of(record.roster.find(named))
        record.add(Extension(student=student, days=days))
        return student, record.grade_of(student)


def extend_by_table(course: Course, assignment: str, rows: Sequence[Mention[float]], file: str) -> int:
    with open_assignment(course, assignment) as record, record.record.deciding(file, assignment):
        days = _by_student(record.roster, rows)
        record.add(*(Extension(student=student, days=value) for student, value in days.items()))
        return len(days)


def accommodate(course: Course, named: str, days: float) -> str:
    with _whole_term(course) as term:
        student = term.roster.find(named)
        with term.record.deciding("grader accommodate"):
            term.record.add(Extension(student=student, days=days))
        for assignment in handed_in(term.record):
            export_rows(term.of(assignment), [student])
        return student


def excuse(course: Course, assignment: str, named: str, reverse: bool) -> str:
    with open_assignment(course, assignment) as record, record.record.deciding("grader excuse", assignment):
        student = record.teams.id_of(record.roster.find(named))
        record.add(Excused(student=student, reversed=reverse))
        return student


def import_scores(course: Course, name: str, rows: Sequence[Mention[float]], out_of: float, file: str) -> int:
    """Those whom the table does not name keep the score that they have."""
    with _whole_term(course) as term:
        if name in course.assignments() or name in handed_in(term.record) or not (name and is_safe(name)):
            raise UsageError(
                tr("{name!r} is an assignment's name, or cannot be one. Choose another.", name=name)
            )
        with term.record.deciding(file, name):
            scores = _by_student(term.roster, rows)
            term.of(name).append(
                Scored(student=one, score=score, out_of=out_of) for one, score in scores.items()
            )
        return len(scores)


def settle(course: Course, assignment: str, kind: str) -> int:
    with open_assignment(course, assignment) as record, record.record.deciding("grader settle", assignment):
        if not (count := settle_all(record, kind)):
            raise UsageError(
                tr("Nothing in {assignment} waits for `settle {kind}`.", assignment=assignment, kind=kind)
            )
        return count


def rename(course: Course, old: str, new: str) -> None:
    with _whole_term(course) as term:
        known = {*term.names, *term.record.ledger.assignments_with(Defined)}
        if old in course.assignments() or old not in known:
            raise UsageError(
                tr("{old!r} is no assignment whose source is gone. Rename its folder first.", old=old)
            )
        new = course.assignment(new)
        with term.record.deciding("grader rename", new):
            renaming.rename(term.record, old, new)
            record = Term(term.record).of(new)
            note_stand_ins(record, record.teams.groups())  # Under the new name, no groups were known.
        refresh(record)


def drop(course: Course, named: str, reverse: bool) -> str:
    with _whole_term(course) as term:
        student = term.roster.find(named)
        with term.record.deciding("grader drop"):
            term.record.add(Drop(student=student, reversed=reverse))
        for assignment in handed_in(term.record):
            if reverse:
                for grade in refresh(term.of(assignment)):
                    if grade.student in term.roster.ids_of(student):
                        write_feedback(course, grade)
            else:
                for own in term.roster.ids_of(student):
                    withdraw_feedback(course, own, assignment)
        return student


def undo(course: Course, reverse: bool) -> TakenBack:
    """The last command's decisions that stand; or with `reverse`, those that were last taken back."""
    with _whole_term(course) as term:
        record, ledger = term.record, term.record.ledger
        intakes = {fact.id: fact for fact in ledger.ever(Intake)}
        if reverse:
            ids = [fact.target for fact in ledger.ever(Undone) if fact.target in ledger.undone]
        else:
            ids = [number for number in intakes if number not in ledger.undone]
        if not ids:
            raise UsageError(
                tr("Nothing has been undone.") if reverse else tr("There is nothing to take back.")
            )
        intake = intakes[ids[-1]]
        if intake.is_whole_past:
            raise UsageError(
                tr(
                    "The last intake came before this version's record began, so it cannot be taken back. "
                    "`grader grade ASSIGNMENT FILE --student S` puts other files in a student's place."
                )
            )
        facts = [entry.fact for entry in ledger.log if entry.fact and entry.fact.intake == intake.id]
        places = {fact.assignment for fact in facts}
        with record.transaction():
            for fact in facts:
                if isinstance(fact, Renamed) and fact.moved:
                    old, new = (fact.was, fact.assignment) if reverse else (fact.assignment, fact.was)
                    renaming.rename(record, old, new, only=fact.moved)
                    places.add(fact.was)
            term.of(intake.assignment).add(Undone(target=intake.id, reversed=reverse))
            for person in read_listed(record):
                write_row(record, person)
            record.ledger.roster = None
        for assignment in handed_in(record):
            if assignment in places or "" in places:
                refresh(term.of(assignment))
        return TakenBack(intake, sum(isinstance(fact, HandIn) for fact in facts))


@contextmanager
def _whole_term(course: Course) -> Iterator[Term]:
    with course.lock(), open_record(course) as record:
        term = Term(record)
        for assignment in handed_in(record):
            import_changes(term.of(assignment))
        yield term


def _by_student(roster: Roster, rows: Sequence[Mention[float]]) -> Mapping[str, float]:
    values: dict[str, float] = {}
    for row in rows:
        if (student := only_student(roster, row)) is None:
            raise unknown_students([one for one in rows if only_student(roster, one) is None])
        if values.setdefault(student, row.value) != row.value:
            raise UsageError(
                tr(
                    "{place}: {student} has another number on an earlier line. Keep one.",
                    place=row.place,
                    student=student,
                )
            )
    return values
