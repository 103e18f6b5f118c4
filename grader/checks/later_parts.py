"""Finds a second mistake in a result that has several parts, such as the steps of a derivation."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import torch

from grader.checks.derivation import NumericSteps, first_wrong_step
from grader.checks.exercise import Exercise, Mistake, Trial
from grader.checks.fitting import fits, named, reproduces
from grader.checks.mistakes.combined import Modelled, slips_by_part
from grader.checks.mistakes.results import agree
from grader.checks.mistakes.steps import is_off_by_factor
from grader.checks.variations import seen_as


def mistake_in_later_part(
    exercise: Exercise, failed: Sequence[Trial], first: Mistake | None
) -> Mistake | None:
    """A known mistake in a later part of the result than the first wrong one, and not carried on."""
    found = [_in_later_parts(exercise, trial) for trial in failed]
    for place in sorted({place for row in found for place in row}):
        # For one value of a label many formulas agree, so it must fit wherever that part is wrong.
        rows = [row[place] for row in found if place in row]
        for own in rows[0] if len(rows) >= min(2, len(found)) else ():
            is_echo = first and first.name in (own.name, *own.implied_by)
            if not is_echo and all(own in row for row in rows):
                return own
    return None


def _in_later_parts(exercise: Exercise, trial: Trial) -> dict[int, list[Mistake]]:
    """For the place of each wrong part after the first, the mistakes that are new in it."""
    is_modelled = any(isinstance(own, Modelled) for own in exercise.mistakes)
    slips = slips_by_part(trial) if is_modelled else {}
    found = {place: [named(exercise, name) for name in slips[place]] for place in list(slips)[1:]}
    if isinstance(exercise.reference, NumericSteps):
        with suppress(TypeError, ValueError, StopIteration, IndexError):  # There may be no list of steps.
            for place in range(first_wrong_step(trial) + 1, len(trial.expected)):
                is_explained = slips.get(place) and slips.get(place - 1)
                if not (is_explained or agree(trial.value[place], trial.expected[place])):
                    found[place] = _in_step_alone(exercise, trial, place)
    return {place: [own for own in row if not fits(own, trial)] for place, row in found.items()}


def _in_step_alone(exercise: Exercise, trial: Trial, place: int) -> list[Mistake]:
    mended = seen_as(trial, value=[*trial.expected[:place], *trial.value[place:]])
    follows_wrong = not agree(trial.value[place - 1], trial.expected[place - 1])
    is_alike = np.shape(trial.value[place]) == np.shape(trial.expected[place])
    if follows_wrong and is_alike and (is_off_by_factor(mended) or _carried_on(trial, place)):
        return []
    return [own for own in exercise.mistakes if reproduces(own, mended)]


def _carried_on(trial: Trial, place: int) -> bool:
    """Whether this step is off by the same factor as the one before, as when it follows from it."""
    steps = zip(trial.value[place - 1 : place + 1], trial.expected[place - 1 : place + 1], strict=True)
    with suppress(TypeError, ValueError, RuntimeError):  # A step may be no number, or of another shape.
        one, other = (torch.as_tensor(yours) / torch.as_tensor(wanted) for yours, wanted in steps)
        return bool(torch.isclose(other.double(), one.double().mean(), rtol=1e-4).all())
    return False
