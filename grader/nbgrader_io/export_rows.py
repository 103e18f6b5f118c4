"""Writes the record's grades into nbgrader's rows, in the transaction that changes them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from grader.course.people import Person
from grader.course.release import AssignmentSource
from grader.nbgrader_io.import_rows import Seen, import_rows, read_seen, shown_with, write_seen
from grader.nbgrader_io.rows import AssignmentRows, Rows, rows_for
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP
from grader.record.grades import StudentGrade
from grader.record.roster import enrol


@contextmanager
def mirrored(record: AssignmentRecord, students: Collection[str] | None) -> Iterator[None]:
    """Around a change of these students' facts, or of anyone's. What others wrote is taken in, not lost."""
    with record.record.transaction():
        write = _take_in(record, students)
        yield
        write()


def export_rows(record: AssignmentRecord, students: Collection[str] | None = None) -> list[StudentGrade]:
    """Returns the grades that the rows now show."""
    with record.record.transaction():
        return _take_in(record, students)()


def _take_in(record: AssignmentRecord, students: Collection[str] | None) -> Callable[[], list[StudentGrade]]:
    """Imports these students' rows, and returns the function that writes them again."""
    table = AssignmentRows(record.record.db, record.assignment)
    team = None if students is None else sorted({one for s in students for one in record.teams.team(s)})
    present, seen = table.read(team), read_seen(table.db, record.assignment, team)
    import_rows(record, table, present, seen)

    def write() -> list[StudentGrade]:
        if table.exists and table.due != record.terms.due:
            table.set_due(record.terms.due)
        grades = record.grades(team)
        for grade in grades if table.exists else ():
            _write(record, table, grade, present.get(grade.student), seen.get(grade.student))
        return grades

    return write


def define(record: AssignmentRecord, source: AssignmentSource) -> None:
    """Makes the record and the rows say what the cells and their points are now. Marks stay."""
    table = AssignmentRows(record.record.db, record.assignment)
    with record.record.transaction():
        import_rows(record, table, table.read(), read_seen(table.db, record.assignment, None))
        table.define(record.course.layout.course_id or "default_course", source.with_hidden)
        table.set_due(record.terms.due)
        record.define(source)


def _write(
    record: AssignmentRecord, table: AssignmentRows, grade: StudentGrade, rows: Rows | None, seen: Seen | None
) -> None:
    """While work is outdated, nbgrader still shows its last run, so the rows stay as they are."""
    student, terms = grade.student, record.terms
    if grade.run is None or student.startswith(GROUP):
        return
    wanted = rows_for(grade, has_due_date=terms.due is not None)
    if wanted != rows:
        enrol(record.record, student, Person(name=grade.name))
        wanted = wanted if table.write(student, wanted, rows) else table.read([student])[student]
    if (shown := shown_with(wanted, grade, terms.wordings)) != seen:
        write_seen(table.db, record.assignment, student, shown)


def remove_rows(record: AssignmentRecord, student: str) -> None:
    """Of someone who no longer has any work in the assignment."""
    with record.record.transaction():
        if (table := AssignmentRows(record.record.db, record.assignment)).exists:
            table.remove(student)
        write_seen(table.db, record.assignment, student, None)
