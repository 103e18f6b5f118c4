"""What an LMS may do to an uploaded grade, and no sheet of it shows. Only the teacher can rule it out."""

from collections.abc import Collection, Sequence

from grader.lms.sheets import Held
from grader.messages import tr
from grader.record.grades import StudentGrade
from grader.record.terms import Terms

POINTS, LATE_POLICY, NEW_COLUMN = KINDS = "points", "late-policy", "new-column"
FOR_THE_COURSE = POINTS, LATE_POLICY  # These are asked once.


def to_confirm(kind: str, lms: str) -> str:
    return {
        POINTS: tr(
            "The columns in {lms} display Points. A Complete/Incomplete one makes any part mark full points.",
            lms=lms,
        ),
        LATE_POLICY: tr(
            "{lms} deducts nothing for late work. A late policy there would come on top of the course's.",
            lms=lms,
        ),
        NEW_COLUMN: tr(
            "The file is for a new column, and {lms} has none of that title. To fill one that it has, give "
            "its gradebook as the worksheet.",
            lms=lms,
        ),
    }[kind]


def is_pass_fail(cells: Sequence[tuple[Held, Collection[float]]], full: float) -> bool | None:
    """What a column's cells, each with the values that we exported to it, suggest. None if nothing."""
    grades = [(held, exported) for held, exported in cells if held.kind == "grade"]
    if any(held.text.casefold() in ("complete", "incomplete") for held, _ in grades):
        return True
    if not all(held.equals(0) or held.equals(full) for held, _ in grades):
        return False
    return sum(held.equals(full) and full not in exported for held, exported in grades) > 1 or None


def may_be_docked(grade: StudentGrade, terms: Terms) -> bool:
    """Whether the LMS may call it late. It knows nothing of grace, slip days or extensions given here."""
    return bool(terms.policy) and any(
        one.late or (one.time and terms.due and one.time > terms.due and not one.in_time)
        for one in grade.hand_ins
    )
