"""From the results of the failed cases to their causes. It only explains: the verdict stands by then.

A mistake is named only if it fits the first failure and every other failure is explained too.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import torch

from grader.checks.derivation import NumericSteps, first_wrong_step
from grader.checks.exercise import Exercise, Mistake, Trial, Wrong
from grader.checks.expectations import Prediction, all_unmet
from grader.checks.fitting import (
    Basis,
    Failure,
    basis_of,
    fits,
    is_choice,
    is_one_choice,
    matches_by_chance,
    meaning_of,
    named,
    only_counts,
    pins_down,
    reproduces,
    tells,
)
from grader.checks.later_parts import mistake_in_later_part
from grader.checks.mistakes import OBSERVED, RESULTS, STEPS
from grader.checks.mistakes.combined import Modelled
from grader.checks.mistakes.kinds import ClearError, Exact, Witnessed
from grader.checks.mistakes.results import differences
from grader.checks.traits import Trait
from grader.checks.variations import with_one_part_right

Row = dict[Mistake, Basis]
Depth = Literal[  # What the code is still to be searched for.
    "",
    "habit",  # One that lies behind the known mistake.
    "slip",  # One that gave the known mistake's numbers by chance.
    "line",  # That of the known mistake.
    "second",  # A mistake besides the known one.
    "better",  # A cause that is surer than the likely one.
    "any",
]

_SEEN_LAST = ("unfinished", "wrong-gradient", "gradient-not-finite")


@dataclass(frozen=True)
class Diagnosis:
    exercise: Exercise
    failures: Sequence[Failure]
    passed: Sequence[Trial] = ()
    mistake: Mistake | None = None
    basis: Basis = "weak"

    @property
    def is_settled(self) -> bool:
        """Whether the results alone have shown the cause."""
        if self.basis == "typical":
            return self.mistake in self.exercise.mistakes and not self.failures[0][0].seen.error
        return self.basis != "weak"

    @property
    def may_be_chance(self) -> bool:
        """Whether the mistake's numbers were seen in only some of the cases, or have few possible values."""
        is_sometimes_right = bool(self.passed) or self._first_wrong_steps_differ()
        return self.basis == "values" and (is_sometimes_right or is_choice(self.failures[0][0]))

    def _first_wrong_steps_differ(self) -> bool:
        if isinstance(self.exercise.reference, NumericSteps):
            with suppress(TypeError, ValueError, StopIteration):  # There may be no list of steps.
                return len({first_wrong_step(trial) for trial, _ in self.failures}) > 1
        return False

    @cached_property
    def unmet(self) -> list[list[Wrong]]:
        """For each failure, every expectation that it misses, and not only the first."""
        return [all_unmet(self.exercise, trial) for trial, _ in self.failures]

    @cached_property
    def second(self) -> Mistake | None:
        """Another mistake that the results prove, whatever the first one has done to them."""
        others = self._proven_apart(self.mistake) if self.mistake and self.is_settled else ()
        found = next((other for other in others if other != self.mistake), None)
        return found or (self.in_later_part if self.is_settled else None)

    @cached_property
    def in_later_part(self) -> Mistake | None:
        return mistake_in_later_part(self.exercise, [trial for trial, _ in self.failures], self.mistake)

    @cached_property
    def of_later_case(self) -> "Diagnosis | None":
        """The same failures, beginning with one whose expectation has seen a mistake for itself."""
        own = {mistake.name for mistake in self.exercise.mistakes}
        if self.failures[0][0].seen.error:
            return None
        cases = zip(self.failures, self.unmet, strict=True)
        apart = [(trial, wrong) for (trial, _), unmet in cases for wrong in self._apart_among(unmet)]
        failures = sorted([*self.failures, *apart[:1]], key=lambda failure: failure[1].mistake not in own)
        return diagnose(self.exercise, failures, self.passed) if failures[0][1].mistake in own else None

    @cached_property
    def of_first_case(self) -> Mistake | None:
        """The one mistake that gives the very numbers that are shown, though other failures have more."""
        trial = self.failures[0][0]
        fitting = [own for own in self.exercise.mistakes if not own.symptom and reproduces(own, trial)]
        fitting = [own for own in fitting if not self._fits_by_chance(own)]
        return fitting[0] if len(fitting) == 1 and not (only_counts(trial) or is_choice(trial)) else None

    @cached_property
    def depth(self) -> Depth:
        if self.failures[0][1].mistake in ("ready-made", "unfinished"):
            return ""
        if not (self.mistake and self.is_settled):
            return "better" if self.mistake in self.exercise.mistakes else "any"
        if self.mistake.symptom:
            return "better"
        if not self.second and self._may_hide_another(self.mistake):
            return "second"
        if Trait.EFFECT in self.mistake.traits:
            return "line"
        return "slip" if self.may_be_chance else "habit"

    def shows(self, mistake: Mistake) -> int:
        """How many of the failures point to this mistake."""
        return sum(
            mistake.name in (other.mistake for other in (wrong, *unmet))
            or (not wrong.mistake and fits(mistake, trial))
            for (trial, wrong), unmet in zip(self.failures, self.unmet, strict=True)
        )

    def refutes(self, mistake: Mistake) -> bool:
        """Whether some result is right that this mistake would have spoilt."""
        if not isinstance(mistake.when, Prediction):
            return False
        has_steps = isinstance(self.exercise.reference, NumericSteps)
        trials = [*self.passed, *(trial for trial, _ in self.failures if has_steps)]
        refutation = replace(mistake, when=mistake.when.is_refuted_by)
        return any(fits(refutation, trial) for trial in trials)

    def _proven_apart(self, first: Mistake) -> Iterator[Mistake]:
        for (trial, wrong), unmet in zip(self.failures, self.unmet, strict=True):
            # Where one sentence is the evidence for both, they are two readings of one fault.
            shown = self.failures[0][1].evidence.id
            others = (other for other in self._apart_among(unmet) if other.evidence.id != shown)
            cited = (named(self.exercise, other.mistake) for other in others)
            fitting = (own for own in self.exercise.mistakes if own.apart and tells(own, (trial, wrong)))
            fitting = (own for own in fitting if not self._shares_numbers_once(first, own, trial))
            for mistake in (*cited, *fitting):
                if first.name not in mistake.implied_by and not self._fits_by_chance(mistake):
                    yield mistake
            is_formal = wrong.mistake == first.name and (first.apart or first.name == "ready-made")
            if is_formal and any(not other.mistake for other in unmet):  # The numbers are wrong as well.
                fitting = (own for own in self.exercise.mistakes if reproduces(own, trial))
                yield from (own for own in fitting if not (own.symptom or self._fits_by_chance(own)))
            elif not (wrong.mistake or wrong.by_shape) and not fits(first, trial) and not only_counts(trial):
                fitting = (own for own in self.exercise.mistakes if reproduces(own, trial))
                yield from (own for own in fitting if not self._fits_by_chance(own))

    def _fits_by_chance(self, mistake: Mistake) -> bool:
        """Among many pairs of slips, one may well give the numbers of a single case."""
        if self.refutes(mistake):
            return True
        count = sum(fits(mistake, trial) for trial, _ in self.failures)
        return isinstance(mistake, Modelled) and count < min(2, len(self.failures))

    def _apart_among(self, unmet: Sequence[Wrong]) -> Iterator[Wrong]:
        """Those that cite a mistake which no earlier one makes seem present."""
        for place, wrong in enumerate(unmet):
            mistake = named(self.exercise, wrong.mistake) if wrong.mistake else None
            earlier = {other.mistake for other in unmet[:place]}
            if mistake and mistake.apart and earlier.isdisjoint(mistake.implied_by):
                yield wrong

    def _shares_numbers_once(self, first: Mistake, other: Mistake, trial: Trial) -> bool:
        """Whether the other gives the numbers of the first in this case alone, where it may do nothing."""
        cases = [failed for failed, _ in self.failures if reproduces(first, failed)]
        is_once = len(cases) > 1 and sum(fits(other, failed) for failed in cases) == 1
        return is_once and pins_down(first, trial) and pins_down(other, trial)

    def _may_hide_another(self, first: Mistake) -> bool:
        """Whether something is wrong that the mistake does not account for, or that could not be seen."""
        if isinstance(first, Witnessed):
            return True
        if isinstance(first, Exact) and self.basis == "values":  # It gives every wrong part of every case.
            return False
        if isinstance(self.exercise.reference, NumericSteps) and self.basis == "values":
            return not all(fits(first, trial) for trial, _ in self.failures)  # Later steps get no edits.
        if self.basis != "values":
            return any(trial.seen.error or wrong.by_shape for trial, wrong in self.failures)
        return any(
            not fits(first, trial) or any(fits(first, mended) for mended in with_one_part_right(trial))
            for trial, wrong in self.failures
            if not wrong.mistake
        )


def diagnose(exercise: Exercise, failures: Sequence[Failure], passed: Sequence[Trial] = ()) -> Diagnosis:
    # Where values are right by chance, a case fails only on a step that is missing, or on the gradient.
    passing = _SEEN_LAST if any(not wrong.mistake for _, wrong in failures) else ()
    written = [failure for failure in failures if failure[1].mistake not in passing]
    if len(written) < len(failures):
        return diagnose(
            exercise, written, [*passed, *(trial for trial, wrong in failures if wrong.mistake in passing)]
        )
    if isinstance(exercise.reference, NumericSteps):  # A wrong step can be right for one label.
        with suppress(TypeError, ValueError, StopIteration):  # There may be no list of steps.
            failures = sorted(failures, key=lambda failure: first_wrong_step(failure[0]))
    found = Diagnosis(exercise, failures, passed)
    trial, wrong = failures[0]
    if wrong.mistake:
        return replace(found, mistake=named(exercise, wrong.mistake), basis="observed")
    meaning = meaning_of(trial)
    is_clear = isinstance(meaning, ClearError)
    # For each failure, the exercise's own mistakes that fit it, and how well.
    table = [
        {mistake: basis_of(mistake, failure) for mistake in exercise.mistakes if fits(mistake, failure[0])}
        for failure in failures
    ]
    for mistake in sorted(table[0], key=lambda candidate: -sum(candidate in row for row in table)):
        basis = table[0][mistake]
        rest = [(row, failure) for row, failure in zip(table, failures, strict=True) if mistake not in row]
        fitted = [failed for row, (failed, _) in zip(table, failures, strict=True) if mistake in row]
        says_little = is_choice(trial) and (len(fitted) == 1 or all(map(is_one_choice, fitted)))
        by_chance = matches_by_chance(trial) or says_little
        others = [failure for _, failure in rest]
        by_chance |= _is_outnumbered(len(failures), others) and reproduces(mistake, trial)
        if rest and by_chance or basis == "weak" and trial.seen.error or found.refutes(mistake):
            continue
        if all(_explained_otherwise(row, failure, trial, basis) for row, failure in rest):
            return replace(found, mistake=mistake, basis="clear error" if is_clear else basis)
    # No chance gives the very numbers twice, as it may counts. The other failures have a second mistake.
    parts = (wanted for _, wanted in differences(trial.value, trial.expected))
    has_numbers = isinstance(trial.expected, float) or any(isinstance(part, torch.Tensor) for part in parts)
    for mistake in table[0] if has_numbers and not is_choice(trial) else ():
        is_twice = reproduces(mistake, trial) and any(reproduces(mistake, later) for later, _ in failures[1:])
        if is_twice and not found.refutes(mistake):
            return replace(found, mistake=mistake, basis="values")
    if meaning:  # What an error means is true whatever the other cases did.
        return replace(found, mistake=meaning, basis="clear error" if is_clear else "weak")
    general = STEPS if isinstance(exercise.reference, NumericSteps) else RESULTS
    for mistake in OBSERVED if trial.seen.error else (*OBSERVED, *general):
        if Trait.FORM in mistake.traits and not wrong.by_shape:
            continue
        if all(fits(mistake, failed) for failed, _ in failures):
            is_exact = isinstance(mistake, Exact) and not passed
            return replace(found, mistake=mistake, basis="values" if is_exact else "typical")
    return found


def _is_outnumbered(failures: int, others: Sequence[Failure]) -> bool:
    """Whether a mistake gives the numbers of just one case, and several others have other numbers."""
    plain = [trial for trial, wrong in others if not (trial.seen.error or wrong.mistake or wrong.by_shape)]
    return len(plain) == failures - 1 > 1


def _explained_otherwise(row: Row, failure: Failure, first: Trial, basis: Basis) -> bool:
    """Whether a failure that the first one's mistake does not fit is accounted for all the same."""
    trial, wrong = failure
    if wrong.mistake or any(other != "weak" for other in row.values()):
        return True
    if basis == "typical" and _sizes_coincide(trial):
        return True
    if basis == "values" and (row or trial.seen.error):
        return True
    return any(fits(symptom, first) and fits(symptom, trial) for symptom in RESULTS)


def _sizes_coincide(trial: Trial) -> bool:
    """On a square matrix, a single row or a single column, a fault of shape shows in another way."""
    shape = next((given.shape for given in trial.case.args if isinstance(given, torch.Tensor)), ())
    return len(shape) > 1 and (1 in shape or len(set(shape)) < len(shape))
