"""Whether a known mistake fits one failed case, and how much that says."""

import re
import warnings
from typing import Literal

import torch

from grader.checks.exercise import Exercise, Mistake, Trial, Wrong
from grader.checks.expectations import need_number
from grader.checks.mistakes import CATALOGUE, ERRORS
from grader.checks.mistakes.kinds import Witnessed
from grader.checks.mistakes.results import differences
from grader.checks.variations import arbitrary, seen_as, with_numbers, with_other_entries

Failure = tuple[Trial, Wrong]
# On what a mistake rests: numbers that it reproduces, the expectation's own finding, an error with only one
# cause, a shape or an error that is typical of it, or a test that arbitrary numbers or errors pass too.
Basis = Literal["values", "observed", "clear error", "typical", "weak"]
# So many slips end in these errors that a test which fits one says little.
_VAGUE_ERROR = re.compile(
    "shapes cannot be multiplied|[sS]ize mismatch|core dimension|must match the (size|existing size)"
    "|match the broadcast shape|not be broadcast|is invalid for input of size|out of bounds"
    "|[iI]ndex out of range|Class values must be smaller|NoneType|does not require grad"
)


def named(exercise: Exercise, name: str) -> Mistake:
    """The exercise's own mistake of this name, or else the catalogue's."""
    return next((own for own in exercise.mistakes if own.name == name), None) or CATALOGUE[name]


def meaning_of(trial: Trial) -> Mistake | None:
    """The catalogue's entry for the error that the trial ended in."""
    return next((entry for entry in ERRORS if fits(entry, trial)), None) if trial.seen.error else None


def fits(mistake: Mistake, trial: Trial) -> bool:
    # A wrong answer can return anything, and a test that cannot even be applied to it does not fit.
    # The audit shows that each test does fit its own sample answer.
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(mistake.when and mistake.when(trial))
    except Exception:
        return False


def basis_of(mistake: Mistake, failure: Failure) -> Basis:
    """How much it says that the mistake fits this failure."""
    trial, wrong = failure
    if isinstance(mistake, Witnessed):
        return "observed"
    if trial.seen.error:
        altered = seen_as(trial, error=re.sub(r"(?<!dimension )\b\d+", "77", trial.seen.error))
    else:
        altered = seen_as(trial, value=with_numbers(trial.value, trial.expected, arbitrary))
    if not fits(mistake, altered):
        return "typical" if trial.seen.error else "values"
    if trial.seen.error:
        return "weak" if _VAGUE_ERROR.search(trial.seen.error) and not meaning_of(trial) else "typical"
    return "typical" if wrong.by_shape else "weak"


def reproduces(mistake: Mistake, trial: Trial) -> bool:
    """Whether the mistake gives these very numbers: it fits them, but not numbers that are a little off."""
    if trial.seen.error or not fits(mistake, trial) or matches_by_chance(trial):
        return False
    nearby = seen_as(
        trial, value=with_numbers(trial.value, trial.expected, lambda wrong: wrong * 1.07 + 0.03)
    )
    return not fits(mistake, nearby)


def pins_down(mistake: Mistake, trial: Trial) -> bool:
    """Whether the mistake gives a whole quantity: it would not fit with any of its wrong entries changed."""
    if not reproduces(mistake, trial):
        return False
    for yours, wanted in differences(trial.value, trial.expected):
        if not (isinstance(yours, torch.Tensor) and yours.shape == getattr(wanted, "shape", None)):
            return True
        if not any(fits(mistake, other) for other in with_other_entries(trial, yours, wanted)):
            return True
    return False


def tells(mistake: Mistake, failure: Failure) -> bool:
    """Whether the mistake fits the failure, and would not fit the right result or any vague error too."""
    trial, _ = failure
    if not fits(mistake, trial):
        return False
    if trial.seen.error:
        return basis_of(mistake, failure) != "weak"
    return not fits(mistake, seen_as(trial, value=trial.expected))


def matches_by_chance(trial: Trial) -> bool:
    """A small count has so few possible values that one case proves nothing."""
    try:
        return need_number(trial.value).is_integer() and isinstance(trial.expected, int)
    except Wrong:
        return False


def is_choice(trial: Trial) -> bool:
    """Whether the result is a row of positions or decisions, which can easily match by chance."""
    if isinstance(wanted := trial.expected, torch.Tensor):
        return wanted.ndim == 1 and not wanted.is_floating_point()
    return isinstance(wanted, list) and all(type(place) is int for place in wanted)


def is_one_choice(trial: Trial) -> bool:
    """Whether the result has the same entry everywhere, as many mistakes make it."""
    return isinstance(trial.value, torch.Tensor) and len(trial.value.unique()) == 1


def only_counts(trial: Trial) -> bool:
    """Whether all that is wrong is whole numbers, which one mistake can give as well as another."""
    wrong = (yours for yours, _ in differences(trial.value, trial.expected))
    return all(isinstance(yours, int | float) and float(yours).is_integer() for yours in wrong)
