"""What exports have seen in the LMS of one student's grade, and what that means for their totals."""

import math
from dataclasses import dataclass

from grader.messages import QUOTED, Message, tr
from grader.record.assignment import AssignmentRecord
from grader.record.grades import StudentGrade
from grader.record.sheet_facts import Adopted, Exported, Sighted


@dataclass(frozen=True)
class InLms:
    doubt: Message | None = None  # Why their totals are withheld.
    is_ahead: bool = False  # The LMS has news, so that our own grade is in doubt too.
    points: float | None = None  # Of a grade entered there, which counts in place of ours.

    @property
    def text(self) -> str:
        if self.points is None:
            return str(self.doubt or "")
        return tr("For the term, {points:g} points count, as entered in the LMS.", points=self.points)


def read_in_lms(record: AssignmentRecord, student: str, grade: StudentGrade | None) -> InLms:
    if sighting(record, student):
        doubt = Message.of(
            "The LMS's worksheet showed a hand-in or a deadline in {name} that is not graded yet. Download "
            "the submissions and the worksheet, grade them together, and export {name} to the LMS again.",
            name=record.assignment,
        )
        return InLms(doubt, is_ahead=True)
    theirs, most = next(reversed(record.exports(student)), None), record.terms.most()
    if not (theirs and theirs.kept):
        return InLms()
    if decision := adopted(record, student):
        return InLms(points=(theirs.share or decision.share or 0) * most)
    return InLms(_disagreement(theirs, grade, most, student))


def sighting(record: AssignmentRecord, student: str) -> Sighted | None:
    """The last, unless a worksheet with its rows has been graded since."""
    last = next((fact for fact in reversed(record.about_lms(student)) if isinstance(fact, Sighted)), None)
    if not (last and last.rows):
        return None
    for sheet in (sheet for sheet in record.terms.worksheets if sheet.id > last.id):
        if {row for row in sheet.rows.values() if row.has_files or not row.submitted} >= set(last.rows):
            return None
    return last


def adopted(record: AssignmentRecord, student: str) -> Adopted | None:
    """The decision that the LMS's grade counts. Another grade there ends it, and so does other work."""
    found = None
    for fact in record.about_lms(student):
        if isinstance(fact, Adopted):
            found = None if fact.share is None else fact
        elif isinstance(fact, Exported) and found and not (fact.kept and fact.value == found.value):
            found = None
    return found if found and found.work == work_of(record, student) else None


def work_of(record: AssignmentRecord, student: str) -> str:
    """It changes with any new hand-in, and when another counts."""
    history = record.history(student)
    return f"{history.counted.key}/{len(history.hand_ins)}" if history.counted else ""


def _disagreement(theirs: Exported, grade: StudentGrade | None, most: float, student: str) -> Message | None:
    values = {"value": theirs.value, "name": theirs.assignment, "student": student}
    if grade and grade.score is None:
        return QUOTED(text=grade.why)
    if theirs.share is None:
        return Message.of(
            "The LMS holds another grade than ours for {name}, which cannot count as it stands. Export "
            "{name} to the LMS again and take the step that it names, or first clear the grade there.",
            name=theirs.assignment,
        )
    if grade is None:
        return Message.of(
            "The LMS holds {value:g} for {name}, entered there, and we have no work of theirs. Export {name} "
            "to the LMS again: with --keep {student} to count that grade, or else after clearing it there.",
            **values,
        )
    if math.isclose(grade.score or 0, theirs.share * most, abs_tol=1e-6):
        return None
    return Message.of(
        "The LMS holds {value:g} for {name}, entered there, which differs from ours. Export {name} to the "
        "LMS again: with --keep {student} theirs counts, and with --replace {student} ours.",
        **values,
    )
