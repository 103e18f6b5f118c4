"""Ending a review, and taking that back."""

from grader.engine.results import Cell
from grader.record.assignment import AssignmentRecord
from grader.record.doubts import NOBODYS, RENAMED, doubts_about_missing
from grader.record.facts import Mark, Settled
from grader.record.grades import StudentGrade
from grader.record.terms import Reason


def settle_all(record: AssignmentRecord, kind: str, who: str = "", cell: Cell | None = None) -> int:
    """Accepts the grade as it is shown, for everyone who has a review of this kind. Returns how many."""
    with record.record.transaction():
        found = {
            (grade.student, reason.subject)
            for grade in record.grades()
            for reason in grade.reasons
            if reason.kind == kind != NOBODYS and reason.subject and cell in (None, reason.cell)
        }
        found |= {("", doubt.subject) for doubt in doubts_about_missing(record) if kind == NOBODYS}
        found |= {("", old) for old in record.terms.maybe_was if kind == RENAMED}
        record.add(
            *(Settled(student=whose, who=who, kind=kind, subject=about) for whose, about in sorted(found))
        )
        return len({student or subject for student, subject in found})


def keep_marks(record: AssignmentRecord, cell: Cell, who: str = "") -> int:
    """The question was only reworded, so all its marks hold."""
    return settle_all(record, "reworded", who, cell)


def reopen(record: AssignmentRecord, grade: StudentGrade, reason: Reason, who: str = "") -> None:
    """For one of `grade.settled`."""
    record.add(
        Settled(student=grade.student, who=who, kind=reason.kind, subject=reason.subject, reversed=True)
    )


def drop_override(record: AssignmentRecord, grade: StudentGrade, cell: Cell, who: str = "") -> None:
    """The test's own score counts again."""
    score = grade.scores[cell]
    record.add(
        Mark(student=grade.student, who=who, cell=cell, answer=score.answer, out_of=score.question.points)
    )
