"""Each student's grade as it may be exported, and the plain CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.folder import Course
from grader.course.people import Directory, Person
from grader.errors import UsageError
from grader.gradebook.book import Book
from grader.gradebook.opening import book_of, handed_in, open_record
from grader.gradebook.standings import Standing, Terms, tests_only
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
    standing: Standing | None = None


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
    with course.lock(), open_record(course) as record:
        books = [book_of(record, assignment) for assignment in assignments or handed_in(record)]
        grades = {book.assignment: entries_of(book, autograded_only) for book in books}
    grades = {name: entries for name, entries in grades.items() if any(each.standing for each in entries)}
    for assignment in set(assignments or ()) - grades.keys():
        raise UsageError(f"Nothing is graded yet in {assignment}. Run `grader grade {assignment}`.")
    if not grades:
        raise UsageError("Nothing is graded yet. Run `grader grade ASSIGNMENT` first.")
    return grades


def missing(person: Person, assignment: str, max_score: float, auto_max: float) -> Entry:
    return Entry(
        person, assignment, "missing", max_score, auto_max, why="Handed in nothing.", is_handed_in=False
    )


def entries_of(book: Book, autograded_only: bool = False) -> list[Entry]:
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
    return entries


def _with_namesakes(entry: Entry, strangers: Directory) -> Entry:
    others = sorted(each.student for each in strangers.with_name_of(entry.person) - {entry.person})
    note = f"The work of {' and '.join(others)} has the same name."
    return replace(entry, notes=(*entry.notes, note)) if others else entry


def _entry(terms: Terms, person: Person, standing: Standing, autograded_only: bool) -> Entry:
    tested = tests_only(terms, standing)
    standing = tested if autograded_only else standing
    auto_score = (
        sum(score.points or 0 for score in tested.graded_scores) if tested.status == "graded" else None
    )
    return Entry(
        person=person,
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
        lms=standing.hand_in.lms,
        lms_id=standing.hand_in.lms_id,
        standing=standing,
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
