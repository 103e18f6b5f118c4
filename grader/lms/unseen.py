"""What an LMS may do to an uploaded grade, and no sheet of it shows. Only the teacher can rule it out."""

from collections.abc import Sequence

from grader.lms.sheets import Held
from grader.messages import tr
from grader.record.grades import StudentGrade
from grader.record.terms import Terms

POINTS, LATE_POLICY, NEW_COLUMN, NO_FILES = KINDS = "points", "late-policy", "new-column", "no-files"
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
        NO_FILES: tr(
            "Where the worksheet shows a change of which the download held no file, {lms} has no other work "
            "of theirs, and what was graded counts.",
            lms=lms,
        ),
    }[kind]


def is_pass_fail(cells: Sequence[tuple[Held, Sequence[float]]], full: float) -> bool | None:
    """What a column's cells, each with the values that we exported to it, suggest. None if nothing."""
    grades = [(held, exported) for held, exported in cells if held.kind == "grade"]
    if any(held.text.casefold() in ("complete", "incomplete") for held, _ in grades):
        return True
    if not all(held.equals(0) or held.equals(full) for held, _ in grades):
        return False
    if any(is_completed(held, exported, full) for held, exported in grades):
        return True
    return sum(held.equals(full) and full not in exported for held, exported in grades) > 1 or None


def is_completed(held: Held, exported: Sequence[float], full: float) -> bool:
    """Whether the part mark that we last sent has become full points."""
    is_full = held.equals(full) or held.text.casefold() == "complete"
    return is_full and any(0 < value < full for value in exported[-1:])


def may_be_docked(grade: StudentGrade, terms: Terms) -> bool:
    """Whether the LMS may call it late. It knows nothing of grace, slip days or extensions given here."""
    return bool(terms.policy) and any(
        one.late or (one.time and terms.due and one.time > terms.due and not one.in_time)
        for one in grade.hand_ins
    )
