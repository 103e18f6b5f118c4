"""The one function from a student's outcomes to their final grade. It is pure, and counts in fractions."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal

from grader.course.settings import Category
from grader.messages import Message

State = Literal["graded", "missing", "excused", "not_due", "withheld"]


@dataclass(frozen=True)
class WorkResult:
    """One student in one assignment. Only work that is graded or missing has a score."""

    state: State
    out_of: float
    score: float | None = None
    why: Message | None = None  # Why it is withheld.
    is_late: bool = False


@dataclass(frozen=True)
class Final:
    categories: Mapping[str, float | None]  # In percent. None if it is withheld, or nothing in it counts.
    dropped: tuple[str, ...]  # The assignments that were the lowest.
    percent: float | None
    letter: str
    withheld: tuple[str, ...]  # The assignments for which there is no `percent`.
    so_far: float | None  # The same from what is known, leaving those out.


def missing_work(
    assignment: str,
    out_of: float,
    deadline: datetime | None,
    now: datetime,
    has_work: bool,
    doubt: Message | None,
) -> WorkResult:
    """Of a student who handed in nothing. `has_work`: whether anyone did. `doubt`: why some may be theirs."""
    if (deadline and now <= deadline) or not (deadline or has_work):
        return WorkResult("not_due", out_of)
    if not deadline:
        doubt = Message.of(
            "They have no work in {assignment}, which has no due date. Set one with `grader due`.",
            assignment=assignment,
        )
    elif not has_work:
        doubt = Message.of(
            "Nobody has any work in {assignment} yet. Run `grader grade {assignment} SOURCE`.",
            assignment=assignment,
        )
    return WorkResult("withheld", out_of, why=doubt) if doubt else WorkResult("missing", out_of, 0)


def final_grade(
    categories: Mapping[str, Category], letters: Mapping[str, float], work: Mapping[str, WorkResult]
) -> Final:
    """A category is the mean of its percentages. One in which nothing counts leaves its weight to the rest.

    Without categories, it is the share of all points.
    """
    counted = {name: one for name, one in work.items() if one.score is not None and one.out_of}
    weighed = {name for category in categories.values() if category.weight for name in category.assignments}
    unknown = [name for name, one in work.items() if one.state == "withheld"]
    withheld = tuple(name for name in unknown if name in weighed or not categories)
    means: dict[str, float | None] = dict.fromkeys(categories)
    dropped: list[str] = []
    earned = most = Fraction(0)
    for title, category in categories.items():
        shares = sorted(
            (100 * _exact(counted[name].score) / _exact(counted[name].out_of), name)
            for name in category.assignments
            if name in counted
        )
        if shares:
            lowest = min(category.drop_lowest, len(shares) - 1)
            mean = sum(share for share, _ in shares[lowest:]) / Fraction(len(shares) - lowest)
            dropped += [name for _, name in shares[:lowest]]
            means[title] = None if set(unknown) & set(category.assignments) else float(mean)
            earned, most = earned + _exact(category.weight) * mean, most + _exact(category.weight)
    for outcome in () if categories else counted.values():
        earned, most = earned + 100 * _exact(outcome.score), most + _exact(outcome.out_of)
    so_far = float(earned / most) if most else None
    if withheld or not most:
        return Final(means, tuple(dropped), None, "", withheld, so_far)
    reached = [
        letter for letter, lowest_percent in letters.items() if earned / most >= _exact(lowest_percent)
    ]
    return Final(means, tuple(dropped), so_far, max(reached, key=letters.__getitem__, default=""), (), so_far)


def _exact(number: float | None) -> Fraction:
    """What the decimal number means: 0.1 is a tenth, so that 90% is not a hair below an A."""
    return Fraction(round((number or 0) * 10**9), 10**9)
