"""Checks that name the mistake. Learners use the first four names; docs/exercises.md explains the rest."""

from grader.checks.draw import Draw
from grader.checks.exercise import Case, Chapter, Exercise, Mistake, Trial
from grader.checks.expectations import (
    close,
    compare,
    gives,
    has_shape,
    need_number,
    need_sequence,
    need_tensor,
    raises,
    require,
)
from grader.checks.tutor import check, hint, progress, solved

__all__ = [
    "check", "hint", "progress", "solved",
    "Case", "Chapter", "Draw", "Exercise", "Mistake", "Trial",
    "close", "compare", "gives", "has_shape", "need_number", "need_sequence", "need_tensor",
    "raises", "require",
]  # fmt: skip
