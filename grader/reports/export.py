"""Each student's grade as it may be exported, and the plain CSV."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.api import Gradebook

from grader.course.folder import Course
from grader.course.people import Directory, Person
from grader.engine.results import Cell
from grader.errors import UsageError
from grader.gradebook.roster import Roster, read_roster
from grader.gradebook.standings import Standing, late_penalties, standings_in
from grader.lms.spreadsheet import as_text, number, write_table

_COLUMNS = (
    "student,name,assignment,status,score,max_score,auto_score,auto_max,late,late_penalty,"
    "student_number,email,notes"
)


@dataclass(frozen=True)
class Entry:
    """One student in one assignment."""

    person: Person
    assignment: str
    status: str
    max_score: float
    auto_max: float
    score: float | None = None  # Only when the status is `graded`.
    auto_score: float | None = None
    late: bool = False
    late_penalty: float | None = None
    why: str = ""  # Why there is no score.
    notes: tuple[str, ...] = ()
    lms: str | None = None
    lms_id: str = ""
    is_handed_in: bool = True


@dataclass(frozen=True)
class Export:
    """What was written, for the teacher to be told."""

    file: Path
    entries: Sequence[Entry]
    remarks: Sequence[str] = ()


Grades = Mapping[str, Sequence[Entry]]  # By assignment; none is empty.


def export_csv(
    course: Course, to: Path, assignments: Sequence[str] | None = None, autograded_only: bool = False
) -> Export:
    entries = [entry for each in read_grades(course, assignments, autograded_only).values() for entry in each]
    entries.sort(key=lambda entry: (entry.person.student, entry.assignment))
    write_table(to, [_COLUMNS.split(","), *map(_row, entries)])
    return Export(to, entries)


def read_grades(course: Course, assignments: Sequence[str] | None, autograded_only: bool) -> Grades:
    """The whole class in these assignments, or in all that have graded submissions."""
    with course.lock():  # A grader in mid-run has students who only seem to be missing.
        roster = read_roster(course)
        graded = roster.assignments()
        for assignment in assignments or ():
            if assignment not in graded:
                raise UsageError(f"Nothing is graded yet in {assignment}. Run `grader grade {assignment}`.")
        if not graded:
            raise UsageError("Nothing is graded yet. Run `grader grade ASSIGNMENT` first.")
        with course.gradebook() as gradebook:
            return {
                assignment: _entries(course, gradebook, roster, assignment, autograded_only)
                for assignment in assignments or graded
            }


def missing(person: Person, assignment: str, max_score: float, auto_max: float) -> Entry:
    return Entry(
        person, assignment, "missing", max_score, auto_max, why="Handed in nothing.", is_handed_in=False
    )


def _entries(
    course: Course, gradebook: Gradebook, roster: Roster, assignment: str, autograded_only: bool
) -> list[Entry]:
    standings = standings_in(gradebook, course, assignment)
    tests = _test_cells(gradebook, assignment)
    if autograded_only and not tests:
        raise UsageError(f"{assignment} has no test cells. Leave out --autograded-only, or use --assignment.")
    auto_max = sum(tests.values())
    most = auto_max if autograded_only else gradebook.find_assignment(assignment).max_score
    entries = [
        _entry(course, roster.people[standing.student], standing, tests, autograded_only)
        for standing in standings
    ]
    unlisted = set(roster.unlisted)
    strangers = Directory(entry.person for entry in entries if entry.person in unlisted)
    entries = [_with_namesakes(entry, strangers) for entry in entries]
    ungraded = _ungraded(course, assignment, roster, {standing.student for standing in standings})
    for person in ungraded:
        why = f"Handed in but not graded yet: run `grader grade {assignment}`."
        entries.append(Entry(person, assignment, "needs_review", most, auto_max, why=why))
    for person in roster.missing(assignment):
        if person in ungraded:
            continue
        entry = missing(person, assignment, most, auto_max)
        if namesakes := sorted(each.student for each in strangers.with_name_of(person)):
            why = f"The work of {' or '.join(namesakes)} has this name; import a list with the LMS's ids."
            entry = replace(entry, status="needs_review", why=why)
        entries.append(entry)
    return entries


def _with_namesakes(entry: Entry, strangers: Directory) -> Entry:
    others = sorted(each.student for each in strangers.with_name_of(entry.person) - {entry.person})
    note = f"The work of {' and '.join(others)} has the same name."
    return replace(entry, notes=(*entry.notes, note)) if others else entry


def _ungraded(course: Course, assignment: str, roster: Roster, graded: Collection[str]) -> set[Person]:
    folder = course.root / course.layout.submitted_directory
    students = [each.name for each in folder.glob("[!.]*") if each.name not in graded]
    return {
        roster.people.get(student, Person(student, login=student))
        for student in students
        if course.submitted(student, assignment).is_dir()
    }


def _test_cells(gradebook: Gradebook, assignment: str) -> dict[Cell, float]:
    tests = {}
    for notebook in gradebook.find_assignment(assignment).notebooks:
        answers = {cell.name for cell in notebook.solution_cells}
        for cell in notebook.grade_cells:
            if cell.cell_type == "code" and cell.name not in answers:
                tests[notebook.name, cell.name] = cell.max_score
    return tests


def _entry(
    course: Course, person: Person, standing: Standing, tests: Mapping[Cell, float], autograded_only: bool
) -> Entry:
    automatic = {cell: mark for cell, mark in standing.marks.items() if cell in tests}
    if autograded_only:
        penalties = late_penalties(course, standing.student, automatic, standing.seconds_late)
        standing = replace(standing, marks=automatic, penalties=penalties)
    result, status = standing.result, standing.status
    is_scored = status in ("graded", "needs_marking") and all(
        mark.score is not None for mark in automatic.values()
    )
    why = _why(standing)
    return Entry(
        person=person,
        assignment=standing.assignment,
        status=status,
        max_score=standing.max_score,
        auto_max=sum(tests.values()),
        score=standing.points_so_far if status == "graded" else None,
        auto_score=sum(mark.score or 0 for mark in automatic.values()) if is_scored else None,
        late=standing.late,
        late_penalty=sum(standing.penalties.values()) if status == "graded" else None,
        why=why,
        notes=tuple(note for note in result.notes if note not in why) if result else (),
        lms=result.lms if result else None,
        lms_id=(result and result.lms_id) or "",
    )


def _why(standing: Standing) -> str:
    if standing.status == "graded":
        return ""
    if standing.result and standing.result.outdated:
        return f"Grading was cut off before it came to this: run `grader grade {standing.assignment}`."
    if standing.status == "needs_marking":
        waiting = [grade_id for (_, grade_id), mark in standing.marks.items() if mark.awaits_marker]
        return f"No mark yet for {', '.join(waiting)}."
    return " ".join(standing.result.reasons if standing.result else ()) or (
        "Flagged in Formgrader." if standing.status == "needs_review" else "The file could not be read."
    )


def _row(entry: Entry) -> list[str]:
    person = entry.person
    return [
        *map(as_text, (person.student, person.name, entry.assignment)),
        entry.status,
        *map(number, (entry.score, entry.max_score, entry.auto_score, entry.auto_max)),
        "yes" if entry.late else "no",
        number(entry.late_penalty),
        *map(as_text, (person.number, person.email, " ".join((entry.why, *entry.notes)).strip())),
    ]
