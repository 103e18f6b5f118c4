"""Each student's grade as it may be exported, and the plain tables."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from grader.course.folder import Course
from grader.course.people import Directory, Person
from grader.errors import UsageError
from grader.lms.spreadsheet import as_text, number, write_table
from grader.record.assignment import AssignmentRecord
from grader.record.grades import StudentGrade, Terms, remarks_on_lateness, tests_only
from grader.record.opening import book_of, handed_in, open_record

_COLUMNS = (
    "student,name,assignment,status,score,max_score,auto_score,auto_max,late,late_penalty,"
    "student_number,email,notes,group,late_reason"
)
_TOTALS = "total,max_total,missing,withheld"
_log = logging.getLogger(__name__)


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
    standing: StudentGrade | None = None  # None if they handed in nothing.
    participant: str = ""  # Moodle's id of them in this assignment.
    lms_zone: str = ""


@dataclass(frozen=True)
class Export:
    """What was written, for the teacher to be told."""

    file: Path
    entries: Sequence[Entry]
    remarks: Sequence[str] = ()


Grades = Mapping[str, Sequence[Entry]]  # By assignment; none is empty.


def export_csv(
    course: Course,
    to: Path,
    assignments: Sequence[str] | None = None,
    autograded_only: bool = False,
    by_exercise: bool = False,
) -> Export:
    """A row for each student and assignment; `by_exercise` adds a column for each question."""
    entries = [entry for each in read_grades(course, assignments, autograded_only).values() for entry in each]
    points = [_points(entry) if by_exercise else {} for entry in entries]
    questions = list(dict.fromkeys(question for each in points for question in each))
    rows = [
        [*_row(entry), *(number(own.get(question)) for question in questions)]
        for entry, own in sorted(zip(entries, points, strict=True), key=lambda each: _place(each[0]))
    ]
    write_table(to, [[*_COLUMNS.split(","), *map(as_text, questions)], *rows])
    return Export(to, sorted(entries, key=_place))


def export_totals(
    course: Course, to: Path, assignments: Sequence[str] | None = None, autograded_only: bool = False
) -> Export:
    """A row for each student. Missing work adds nothing; a grade that is withheld withholds the total."""
    grades = read_grades(course, assignments, autograded_only)
    entries = sorted((entry for each in grades.values() for entry in each), key=_place)
    most = sum(each[0].max_score for each in grades.values())
    rows = [["student", "name", "student_number", "email", *map(as_text, grades), *_TOTALS.split(",")]]
    handed = {name: Directory(each.person for each in own if each.standing) for name, own in grades.items()}
    split = 0
    for person, found in groupby(entries, key=lambda entry: entry.person):
        own = {entry.assignment: entry for entry in found}
        # Someone who is known only by Moodle's number has another, and another row, in each assignment.
        elsewhere = [name for name in grades if name not in own and _may_be_among(person, handed[name])]
        split += bool(elsewhere)
        blank = [name for name in grades if name not in own or own[name].score is None]
        waiting = [
            name for name in blank if name in elsewhere or (name in own and own[name].status != "missing")
        ]
        absent = [name for name in blank if name not in waiting]
        scores = [own[name].score if name in own else None for name in grades]
        total = None if waiting or len(absent) == len(grades) else sum(filter(None, scores))
        rows.append(
            [
                *map(as_text, (person.student, person.name, person.number, person.email)),
                *map(number, (*scores, total, most)),
                *(as_text(", ".join(names)) for names in (absent, waiting)),
            ]
        )
    write_table(to, rows)
    remark = f"{split} rows have no total, as a student may have several. `grader roster FILE` joins them."
    return Export(to, entries, [remark] * bool(split))


def _may_be_among(person: Person, others: Directory) -> bool:
    return not person.name or bool(others.with_name_of(person))


def read_grades(course: Course, assignments: Sequence[str] | None, autograded_only: bool) -> Grades:
    """The whole class in these assignments, or in all that have graded submissions."""
    with course.lock(), open_record(course) as record:
        books = [book_of(record, assignment) for assignment in assignments or handed_in(record)]
        grades = {book.assignment: entries_of(book, autograded_only) for book in books}
        for book in books:
            standings = [entry.standing for entry in grades[book.assignment] if entry.standing]
            for remark in remarks_on_lateness(book.terms, standings):
                _log.warning("%s", remark)
    grades = {name: entries for name, entries in grades.items() if any(each.standing for each in entries)}
    for assignment in set(assignments or ()) - grades.keys():
        raise UsageError(f"Nothing is graded yet in {assignment}. Run `grader grade {assignment}`.")
    if not grades:
        raise UsageError("Nothing is graded yet. Run `grader grade ASSIGNMENT` first.")
    return grades


def missing(person: Person, assignment: str, max_score: float, auto_max: float) -> Entry:
    return Entry(person, assignment, "missing", max_score, auto_max, why="Handed in nothing.")


def entries_of(book: AssignmentRecord, autograded_only: bool = False) -> list[Entry]:
    """Everyone in the class, whether they handed in or not."""
    standings, terms, roster, assignment = book.standings(), book.terms, book.roster, book.assignment
    if autograded_only and terms.questions and not any(each.kind == "test" for each in terms.questions):
        raise UsageError(f"{assignment} has no test cells. Leave out --autograded-only, or use --assignment.")
    auto_max, most = terms.most(tests_only=True), terms.most(autograded_only)
    entries = [
        _entry(terms, roster.people.get(each.student, Person(each.student)), each, autograded_only)
        for each in standings
    ]
    unlisted = set(roster.unlisted)
    strangers = Directory(entry.person for entry in entries if entry.person in unlisted)
    entries = [_with_namesakes(entry, strangers) for entry in entries]
    for person in roster.missing([standing.student for standing in standings]):
        entry = missing(person, assignment, most, auto_max)
        if namesakes := sorted(each.student for each in strangers.with_name_of(person)):
            why = f"The work of {' or '.join(namesakes)} has this name; import a list with the LMS's ids."
            entry = replace(entry, status="needs_review", why=why)
        entries.append(entry)
    return [
        replace(each, participant=roster.participants.get((each.person, assignment), "")) for each in entries
    ]


def _with_namesakes(entry: Entry, strangers: Directory) -> Entry:
    others = sorted(each.student for each in strangers.with_name_of(entry.person) - {entry.person})
    note = f"The work of {' and '.join(others)} has the same name."
    return replace(entry, notes=(*entry.notes, note)) if others else entry


def _entry(terms: Terms, person: Person, standing: StudentGrade, autograded_only: bool) -> Entry:
    tested = tests_only(terms, standing)
    standing = tested if autograded_only else standing
    auto_score = (
        sum(score.points or 0 for score in tested.graded_scores) if tested.status == "graded" else None
    )
    return Entry(
        person=person,
        lms_zone=terms.lms_zone,
        assignment=standing.assignment,
        status=standing.status,
        max_score=standing.max_score,
        auto_max=tested.max_score,
        score=standing.score,
        auto_score=auto_score if standing.status in ("graded", "needs_marking") else None,
        late=standing.lateness.is_late,
        late_penalty=sum(standing.penalties.values()) if standing.status == "graded" else None,
        why=standing.why,
        notes=tuple(note.text for note in standing.notes if note.text not in standing.why),
        standing=standing,
    )


def _place(entry: Entry) -> tuple[str, str]:
    return entry.person.student, entry.assignment


def _points(entry: Entry) -> dict[str, float | None]:
    """By heading, before any late penalty. They are withheld for a review, as the grade is."""
    scores = entry.standing.graded_scores if entry.standing else []
    uses = Counter([*_COLUMNS.split(","), *(score.question.cell[1] for score in scores)])
    is_shown = entry.status in ("graded", "needs_marking")
    return {
        cell[1] if uses[cell[1]] == 1 else "/".join(cell): score.points if is_shown else None
        for score in scores
        for cell in [score.question.cell]
    }


def _row(entry: Entry) -> list[str]:
    person, standing = entry.person, entry.standing
    return [
        *map(as_text, (person.student, person.name, entry.assignment)),
        entry.status,
        *map(number, (entry.score, entry.max_score, entry.auto_score, entry.auto_max)),
        "yes" if entry.late else "no",
        number(entry.late_penalty),
        *map(as_text, (person.number, person.email, " ".join((entry.why, *entry.notes)).strip())),
        *map(as_text, (standing.group, standing.lateness.text) if standing else ("", "")),
    ]
