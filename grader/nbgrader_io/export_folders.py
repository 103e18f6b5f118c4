"""Makes submitted/ and autograded/ show what the record says."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from grader.course.release import AssignmentSource, load_source
from grader.files import remove
from grader.nbgrader_io import labels
from grader.nbgrader_io.export_rows import export_rows, remove_rows
from grader.nbgrader_io.import_folders import student_folders
from grader.nbgrader_io.import_rows import students_seen
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP
from grader.record.grades import StudentGrade
from grader.submissions.store import Lost


def refresh(record: AssignmentRecord, students: Collection[str] | None = None) -> list[StudentGrade]:
    """Brings the rows and the folders up to date, everyone's or these students', without running anything."""
    with record.course.lock():
        grades = refresh_class(record, students)
        if record.has_source and any(grade.run for grade in grades):
            refresh_autograded(record, load_source(record.course, record.assignment), grades)
    return grades


# For the rest, hold the course's lock.


def refresh_class(record: AssignmentRecord, students: Collection[str] | None = None) -> list[StudentGrade]:
    """The rows and submitted/, and the folders of those who no longer have any work."""
    grades = export_rows(record, students)
    _clear_withdrawn(record, grades, students)
    refresh_submitted(record, grades)
    return grades


def refresh_submitted(record: AssignmentRecord, grades: Iterable[StudentGrade]) -> None:
    course, secret = record.course, record.course.secret()
    for grade in _with_folders(grades):
        folder, hand_in = course.submitted(grade.student, record.assignment), grade.hand_in
        shown = record.found_intact.pop(grade.student, None)
        if not shown and (label := labels.labelled(folder, secret)):
            shown = label[0]
        has_time = (folder / labels.TIMESTAMP_FILE).exists() or not hand_in.time
        if not (shown and has_time and (shown.key, shown.time) == (hand_in.key, hand_in.time)):
            with suppress(Lost):  # Grading says so.
                labels.write_submitted(course, folder, hand_in, secret)


def refresh_autograded(
    record: AssignmentRecord, source: AssignmentSource, grades: Iterable[StudentGrade]
) -> list[StudentGrade]:
    """Returns those whose folder cannot be rebuilt without running them again."""
    lost = []
    for grade in _with_folders(grades):
        folder = record.course.autograded(grade.student, record.assignment)
        if grade.run and not labels.shows(folder, grade.hand_in, grade.run):
            try:
                labels.write_autograded(record.course, folder, source, grade.hand_in, grade.run)
            except Lost:
                lost.append(grade)
    return lost


def _clear_withdrawn(
    record: AssignmentRecord, grades: Sequence[StudentGrade], among: Collection[str] | None
) -> None:
    """Someone whose every hand-in is undone, or turned out to be another's, has no folder."""
    course, secret = record.course, record.course.secret()
    with record.record.reading():
        had_rows = students_seen(record.record.db, record.assignment)
    others = {*had_rows, *student_folders(record)} - {grade.student for grade in grades}
    if among is not None:
        others &= set(among)
    for student in others - record.roster.dropped:
        folder = course.submitted(student, record.assignment)
        if student in had_rows or labels.labelled(folder, secret):
            labels.set_aside(course, folder, secret)
            for view in (course.submitted, course.autograded, course.feedback):
                remove(view(student, record.assignment))
                with suppress(OSError):
                    view(student, record.assignment).parent.rmdir()
            remove_rows(record, student)


def _with_folders(grades: Iterable[StudentGrade]) -> list[StudentGrade]:
    return [grade for grade in grades if not grade.student.startswith(GROUP)]
