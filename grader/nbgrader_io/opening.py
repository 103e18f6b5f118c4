"""The way into the record. It is checked and migrated, and takes in outside changes once, at the start."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.course.folder import Course
from grader.course.ignoring import keep_students_out_of_git
from grader.errors import UsageError
from grader.messages import tr
from grader.nbgrader_io import format_1
from grader.nbgrader_io.export_rows import mirrored
from grader.nbgrader_io.import_folders import import_submitted
from grader.nbgrader_io.import_runs import import_graded
from grader.nbgrader_io.renaming import follow_renames
from grader.nbgrader_io.rows import submitted_assignments
from grader.record import format_2
from grader.record.assignment import AssignmentRecord
from grader.record.database import FORMAT, Record, connect
from grader.record.facts import HandIn
from grader.record.grades import StudentGrade
from grader.record.term import Term


@contextmanager
def open_record(course: Course, is_restored: bool = False) -> Iterator[Record]:
    """With `is_restored`, a gradebook that is older than its newest snapshot is accepted from now on."""
    if course.submitted("s", "a").parts[-2:] != ("s", "a"):
        raise UsageError(tr("`grader` needs nbgrader's default CourseDirectory.directory_structure."))
    keep_students_out_of_git(course)
    with connect(course, mirrored, is_restored) as record:
        if record.format() < FORMAT:
            with course.lock():
                if migrate := {1: format_1.migrate, 2: format_2.migrate}.get(record.format()):
                    migrate(record)
        follow_renames(record)
        yield record


@contextmanager
def open_assignment(course: Course, assignment: str) -> Iterator[AssignmentRecord]:
    with open_record(course) as record:
        yield assignment_in(record, assignment)


@contextmanager
def open_term(course: Course) -> Iterator[Term]:
    """All assignments. What others record while it is open is not seen."""
    with open_record(course) as record:
        term = Term(record)
        for assignment in handed_in(record):
            import_changes(term.of(assignment))
        with record.held():
            yield term


def assignment_in(record: Record, assignment: str) -> AssignmentRecord:
    """With slip days, a grade depends on what was handed in for the other assignments too."""
    term = Term(record)
    for name in sorted({assignment, *(handed_in(record) if record.course.settings.slip_days else ())}):
        import_changes(term.of(name))
    return term.of(assignment)


def import_changes(record: AssignmentRecord) -> None:
    """Takes in what people and nbgrader's own tools have changed, in the folders and in the rows."""
    with record.course.lock():
        import_submitted(record)
        import_graded(record)


def read_grades(course: Course, assignment: str) -> list[StudentGrade]:
    with open_assignment(course, assignment) as record:
        return record.grades()


def handed_in(record: Record) -> list[str]:
    """The assignments for which anyone has handed something in."""
    course = record.course
    with record.reading():
        known = {fact.assignment for fact in record.ledger.ever(HandIn)} | submitted_assignments(record.db)
    waiting = {folder.name for folder in course.submitted(".", ".").glob("[!.]*/*")}
    return sorted(known | (waiting & set(course.assignments())))
