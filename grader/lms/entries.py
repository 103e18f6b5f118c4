"""Each student's grade as it may leave the course. Exports, feedback and reports all count these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.course.people import Directory, Person
from grader.errors import UsageError
from grader.messages import tr
from grader.record.assignment import AssignmentRecord
from grader.record.grades import StudentGrade, tests_only
from grader.record.terms import Terms


@dataclass(frozen=True)
class Entry:
    """One student in one assignment."""

    person: Person
    assignment: str
    status: str  # The grade's, or `missing`, or `excused`.
    max_score: float
    auto_max: float
    score: float | None = None  # Only when the status is `graded`.
    auto_score: float | None = None
    late: bool = False
    late_penalty: float | None = None
    why: str = ""  # Why there is no score.
    notes: tuple[str, ...] = ()
    grade: StudentGrade | None = None  # None if they handed in nothing.
    participant: str = ""  # Their id in an LMS that numbers the students afresh in each assignment.
    group: str = ""  # The one that they are in now, whichever handed their work in.


def entries_of(record: AssignmentRecord, autograded_only: bool = False) -> list[Entry]:
    """Everyone in the class, whether they handed in or not."""
    grades, terms, roster, teams = record.grades(), record.terms, record.roster, record.teams
    if autograded_only and terms.questions and all(question.kind != "test" for question in terms.questions):
        raise UsageError(
            tr(
                "{name} has no test cells. Leave out --autograded-only, or use --assignment.",
                name=terms.assignment,
            )
        )
    entries = [
        _entry(terms, roster.people.get(grade.student, Person(grade.student)), grade, autograded_only)
        for grade in grades
    ]
    unlisted = set(roster.unlisted)
    strangers = Directory(entry.person for entry in entries if entry.person in unlisted)
    for person in roster.missing([grade.student for grade in grades]):
        entries.append(missing(person, terms, autograded_only, list(strangers.with_name_of(person))))
    for place, entry in enumerate(entries):
        if record.is_excused(entry.person.student):
            entry = replace(entry, status="excused", score=None, late_penalty=None, why=tr("Excused."))
        entries[place] = replace(
            entry,
            participant=roster.participants.get((entry.person, terms.assignment), ""),
            group=teams.group_of(entry.person.student),
        )
    return entries


def missing(person: Person, terms: Terms, autograded_only: bool, namesakes: Sequence[Person] = ()) -> Entry:
    """`namesakes` handed in work under ids that the class list lacks."""
    status, why = "missing", tr("Handed in nothing.")
    if namesakes:
        ids = ", ".join(sorted(namesake.student for namesake in namesakes))
        status = "needs_review"
        why = tr("The work of {ids} has this name; import a list with the LMS's ids.", ids=ids)
    return Entry(person, terms.assignment, status, terms.most(autograded_only), terms.most(True), why=why)


def _entry(terms: Terms, person: Person, grade: StudentGrade, autograded_only: bool) -> Entry:
    tested = tests_only(terms, grade)
    grade = tested if autograded_only else grade
    is_tested = tested.status == "graded" and grade.status in ("graded", "needs_marking")
    return Entry(
        person=person,
        assignment=grade.assignment,
        status=grade.status,
        max_score=grade.max_score,
        auto_max=tested.max_score,
        score=grade.score,
        auto_score=sum(score.points or 0 for score in tested.graded_scores) if is_tested else None,
        late=grade.lateness.is_late,
        late_penalty=sum(grade.penalties.values()) if grade.status == "graded" else None,
        why=grade.why,
        notes=tuple(note.text for note in grade.notes if note.text not in grade.why),
        grade=grade,
    )
