"""The way into the record: it is checked, migrated if need be, and told what changed in the folders."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.course.folder import Course
from grader.errors import UsageError
from grader.record.assignment import AssignmentRecord
from grader.record.database import Record, connect
from grader.record.facts import HandIn
from grader.record.folders import notice_submitted
from grader.record.grades import StudentGrade
from grader.record.migration import migrate
from grader.record.rows import submitted_assignments
from grader.record.stock import notice_rows


@contextmanager
def open_record(course: Course) -> Iterator[Record]:
    if course.submitted("s", "a").parts[-2:] != ("s", "a"):
        raise UsageError("`grader` needs nbgrader's default CourseDirectory.directory_structure.")
    with connect(course) as record:
        if not record.has_tables():
            with course.lock():
                migrate(record)
        yield record


@contextmanager
def open_book(course: Course, assignment: str) -> Iterator[AssignmentRecord]:
    """For a command: it waits for any other, since a grader in mid-run has students who only seem missing."""
    with course.lock(), open_record(course) as record:
        yield book_of(record, assignment)


def book_of(record: Record, assignment: str) -> AssignmentRecord:
    """Hold the course's lock."""
    book = AssignmentRecord(record, assignment)
    notice_folders(book)
    return book


def notice_folders(book: AssignmentRecord) -> None:
    """Hold the course's lock."""
    notice_submitted(book)
    notice_rows(book)


def read_standings(course: Course, assignment: str) -> list[StudentGrade]:
    with open_book(course, assignment) as book:
        return book.standings()


def handed_in(record: Record) -> list[str]:
    """The assignments for which anyone has handed something in."""
    course = record.course
    with record.transaction():
        known = {fact.assignment for fact in record.read(kinds=[HandIn])} | submitted_assignments(record.db)
    waiting = {folder.name for folder in course.submitted(".", ".").glob("[!.]*/*")}
    return sorted(known | (waiting & set(course.assignments())))
