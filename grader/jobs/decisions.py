"""What a teacher decides: due dates, extensions, drops, and taking an intake back. Each can be reversed."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import available_timezones

from grader.course.folder import Course
from grader.course.release import load_source
from grader.errors import UsageError
from grader.pages.feedback import write_feedback
from grader.pages.handback import withdraw_feedback
from grader.record import folders
from grader.record.facts import Drop, Due, Extension, HandIn, Intake, Undone, undone
from grader.record.grades import StudentGrade
from grader.record.opening import book_of, handed_in, open_book, open_record
from grader.record.roster import read_roster

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TakenBack:
    intake: Intake
    hand_ins: int
    standings: Sequence[StudentGrade]


def set_due(course: Course, assignment: str, time: datetime | None, zone: str = "") -> list[StudentGrade]:
    with open_book(course, assignment) as book, book.record.transaction():
        if not book.rows.exists:
            book.define(load_source(course, assignment))
        book.standings()
        book.rows.set_due(time)
        book.append([Due(time=time, zone=zone if zone in available_timezones() else "")])
        return book.standings()


def extend(course: Course, assignment: str, named: str, days: float) -> tuple[str, StudentGrade | None]:
    with open_book(course, assignment) as book:
        student = book.teams.id_of(book.roster.find(named))
        book.add(Extension(student=student, days=days))
        return student, book.standing(student)


def drop(course: Course, named: str, reverse: bool) -> str:
    with course.lock(), open_record(course) as record:
        books = [book_of(record, assignment) for assignment in handed_in(record)]
        roster = read_roster(record)
        student = roster.find(named)
        person = roster.people[student]
        ids = [each for each, own in roster.people.items() if own == person]
        record.add(Drop(student=student, reversed=reverse))
        for book in books:
            if reverse:
                for standing in (each for each in folders.refresh(book) if each.student in ids):
                    write_feedback(course, standing)
            else:
                for each in ids:
                    withdraw_feedback(course, each, book.assignment)
        if not reverse and person in roster.unlisted and person.participants and not person.email:
            _log.warning(
                "Moodle renumbers them in each assignment: `grader roster FILE` keeps them out of all."
            )
        return student


def undo(course: Course, reverse: bool) -> TakenBack:
    """The last intake that stands; or with `reverse`, the one that was last taken back."""
    with course.lock(), open_record(course) as record:
        books = {assignment: book_of(record, assignment) for assignment in handed_in(record)}
        facts = record.read(kinds=[Intake, Undone])
        intakes, taken_back = {fact.id: fact for fact in facts if isinstance(fact, Intake)}, undone(facts)
        if reverse:
            ids = [fact.intake for fact in facts if isinstance(fact, Undone) and fact.intake in taken_back]
        else:
            ids = [each for each in intakes if each not in taken_back]
        if not ids:
            raise UsageError("Nothing has been undone." if reverse else "There is no intake to take back.")
        intake = intakes[ids[-1]]
        if intake.is_whole_past:
            raise UsageError(
                "The last intake came before this version's record began, so it cannot be taken back. "
                "`grader grade ASSIGNMENT FILE --student S` puts other files in a student's place."
            )
        book = books.get(intake.assignment) or book_of(record, intake.assignment)
        book.add(Undone(intake=intake.id, reversed=reverse))
        hand_ins = [fact for fact in record.read(book.assignment, [HandIn]) if isinstance(fact, HandIn)]
        return TakenBack(intake, sum(each.intake == intake.id for each in hand_ins), folders.refresh(book))
