"""From the failed cases to their cause. It only explains: the verdict has been reached by then.

A mistake is stated as a fact only if it fits the first failure and every other failure is explained too.
Anything less is worded as a guess.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import torch

from grader.checks import codec
from grader.checks.causes import CAUSES, SLIPS
from grader.checks.derivation import STEP_MISTAKES, NumericSteps
from grader.checks.exercise import Exercise, Mistake, Text, Trial, Wrong
from grader.checks.expectations import need_number
from grader.checks.explained_errors import CLEAR_ERRORS, EXPLAINED_ERRORS, VAGUE_ERRORS
from grader.checks.general_mistakes import OBSERVED_MISTAKES, RESULT_MISTAKES, agree
from grader.checks.wording import describe

Failure = tuple[Trial, Wrong]
# On what a mistake rests: numbers that it reproduces, the expectation's own finding, an error with only one
# cause, a shape or an error that is typical of it, or a test that arbitrary numbers or errors pass too.
Basis = Literal["values", "observed", "clear error", "typical", "weak"]
Row = dict[Mistake, Basis]

_MAX_LINE = 200
_MAX_CLUES = 4000


@dataclass(frozen=True)
class Clue:
    """An edit of the learner's code that made the check pass, or, if not `proven`, a suspicious line."""

    cause: str
    line: str
    proven: bool


@dataclass(frozen=True)
class Diagnosis:
    exercise: Exercise
    failures: Sequence[Failure]
    passes_some: bool = False
    mistake: Mistake | None = None
    basis: Basis = "weak"
    guess: Mistake | None = None
    clues: Sequence[Clue] = ()

    @property
    def repairs(self) -> list[Clue]:
        return [clue for clue in self.clues if clue.proven]

    @property
    def _stands(self) -> bool:
        """Whether the mistake found from the results is still to be told beside the repairs."""
        if not self.repairs or self.basis == "observed":
            return True
        slip = any(clue.cause in SLIPS for clue in self.repairs)
        if self.basis == "values":  # Unless it may have matched by chance, on the few cases that failed.
            return not (slip and self.passes_some)
        return not slip and self.basis == "typical" and not self.failures[0][0].seen.error

    @property
    def is_settled(self) -> bool:
        """Whether the results alone have shown the cause."""
        if self.basis == "typical":
            return self.mistake in self.exercise.mistakes and not self.failures[0][0].seen.error
        return self.basis != "weak"

    @property
    def cause(self) -> Mistake | None:
        return self.mistake if self._stands else CAUSES[self.repairs[0].cause]

    @property
    def causes(self) -> tuple[Mistake, ...]:
        return (self.cause, *(CAUSES[clue.cause] for clue in self.repairs[1:])) if self.cause else ()

    def with_clues(self, text: str) -> "Diagnosis":
        """Clues come from the student's kernel. They can only choose among our texts, and quote a line."""
        try:
            found = codec.decode(text[:_MAX_CLUES])[:2]
            clues = [Clue(cause, line[:_MAX_LINE], proven is True) for cause, line, proven in found]
            known = all(clue.cause in CAUSES and isinstance(clue.line, str) for clue in clues)
        except (codec.Garbled, TypeError, ValueError, KeyError, IndexError):
            return self
        return replace(self, clues=clues) if known else self

    def lines(self) -> tuple[Text, ...]:
        """What happened, why, and the next step."""
        trial, wrong = self.failures[0]
        lines: list[Text] = [describe(trial.case, wrong.by_shape or bool(trial.seen.error)), wrong.evidence]
        quoted = [clue.line.replace("»", "").replace("«", "") for clue in self.repairs]
        if trial.seen.line and trial.seen.line not in quoted:
            lines.append(f"The line was: {trial.seen.line[:_MAX_LINE]}")
        mistake = self.mistake if self._stands else None
        advice = [mistake.why, mistake.step] if mistake else []
        for place, clue in enumerate(self.repairs):
            cause = CAUSES[clue.cause]
            lead = "A second cause is here" if place else "The cause is here"
            told = self.is_settled and cause.name not in SLIPS
            if mistake and not place and (told or cause.name == mistake.name):
                advice.insert(0, f"{lead}: {clue.line}")
            else:
                advice[1:] = advice[1:] if place else []
                advice += [f"{lead}: {clue.line}", cause.why, cause.step]
        if not self.repairs and self.basis not in ("values", "clear error"):
            advice += self._guesses()
        if not advice:
            name = self.exercise.name
            advice = [
                f'Call your function on such an input and follow it line by line, or run hint("{name}").'
            ]
        if not self.cause and trial.seen.printed.strip():
            advice.append(f"Your code printed: {textwrap.shorten(trial.seen.printed, _MAX_LINE)}")
        return (*lines, *filter(None, advice))

    def _guesses(self) -> list[str]:
        if self.clues:
            cause = CAUSES[self.clues[0].cause]
            if self.mistake and cause.name == self.mistake.name:  # It has been explained already.
                return [f"This line may be the cause: {self.clues[0].line}"]
            return [f"This line may be the cause: {self.clues[0].line}", cause.why, cause.step]
        return (
            [f"A guess, which the check could not confirm: {self.guess.why}", self.guess.step]
            if self.guess
            else []
        )


def diagnose(exercise: Exercise, failures: Sequence[Failure], passes_some: bool = False) -> Diagnosis:
    # In a derivation, a case in which the written steps happen to be right fails on the missing ones.
    written = [failure for failure in failures if failure[1].mistake != "unfinished"]
    if written and len(written) < len(failures):
        return diagnose(exercise, written, passes_some=True)
    found = Diagnosis(exercise, failures, passes_some)
    trial, wrong = failures[0]
    if wrong.mistake:
        return replace(found, mistake=_cited(exercise, wrong), basis="observed")
    meaning = _meaning(trial)
    # For each failure, the exercise's own mistakes that fit it, and how well.
    table = [
        {mistake: basis_of(mistake, failure) for mistake in exercise.mistakes if fits(mistake, failure[0])}
        for failure in failures
    ]
    for mistake in sorted(table[0], key=lambda each: -sum(each in row for row in table)):
        basis = table[0][mistake]
        rest = [(row, failure) for row, failure in zip(table, failures, strict=True) if mistake not in row]
        if rest and _matches_by_chance(trial) or basis == "weak" and trial.seen.error:
            continue
        if all(_explained_otherwise(row, failure, trial, basis) for row, failure in rest):
            return replace(found, mistake=mistake, basis="clear error" if meaning in CLEAR_ERRORS else basis)
    found = replace(found, guess=_best_guess(exercise, failures, table))
    if trial.seen.error:
        # What an error means is true whatever the other cases did.
        return replace(found, mistake=meaning, basis="clear error" if meaning in CLEAR_ERRORS else "weak")
    general = STEP_MISTAKES if isinstance(exercise.reference, NumericSteps) else RESULT_MISTAKES
    for mistake in (*OBSERVED_MISTAKES, *general):
        if all(fits(mistake, each) for each, _ in failures):
            return replace(found, mistake=mistake, basis="typical")
    return found


def _best_guess(exercise: Exercise, failures: Sequence[Failure], table: Sequence[Row]) -> Mistake | None:
    """What fits the first failure or most of the others, or else what an expectation found in another."""
    first = failures[0][0]
    counts = Counter(mistake for row in table for mistake in row)
    for mistake, count in counts.most_common():
        if (mistake in table[0] and not _matches_by_chance(first)) or 2 * count >= len(table):
            return mistake
    cited = (_cited(exercise, wrong) for _, wrong in failures if wrong.mistake and not first.seen.error)
    return next(cited, None)


def _cited(exercise: Exercise, wrong: Wrong) -> Mistake:
    known = (*exercise.mistakes, *OBSERVED_MISTAKES, *EXPLAINED_ERRORS, *RESULT_MISTAKES, *CAUSES.values())
    return {mistake.name: mistake for mistake in reversed(known)}[wrong.mistake]


def _meaning(trial: Trial) -> Mistake | None:
    return next((each for each in EXPLAINED_ERRORS if fits(each, trial)), None) if trial.seen.error else None


def _matches_by_chance(trial: Trial) -> bool:
    """A small count has so few possible values that one case proves nothing."""
    try:
        return need_number(trial.value).is_integer() and isinstance(trial.expected, int)
    except Wrong:
        return False


def _explained_otherwise(row: Row, failure: Failure, first: Trial, basis: Basis) -> bool:
    """Whether a failure that the first one's mistake does not fit is accounted for all the same."""
    trial, wrong = failure
    if wrong.mistake or any(other != "weak" for other in row.values()):
        return True
    if basis == "typical" and _sizes_coincide(trial):
        return True
    if basis == "values" and (row or trial.seen.error):
        return True
    return any(fits(symptom, first) and fits(symptom, trial) for symptom in RESULT_MISTAKES)


def _sizes_coincide(trial: Trial) -> bool:
    """On a square matrix, a single row or a single column, a fault of shape shows in another way."""
    shape = next((each.shape for each in trial.case.args if isinstance(each, torch.Tensor)), ())
    return len(shape) > 1 and (1 in shape or len(set(shape)) < len(shape))


def fits(mistake: Mistake, trial: Trial) -> bool:
    # A wrong answer can return anything, and a test that cannot even be applied to it does not fit.
    # The audit shows that each test does fit its own specimen.
    try:
        return bool(mistake.when and mistake.when(trial))
    except Exception:
        return False


def basis_of(mistake: Mistake, failure: Failure) -> Basis:
    """How much it says that the mistake fits this failure."""
    trial, wrong = failure
    if trial.seen.error:
        seen = replace(trial.seen, error=re.sub(r"(?<!dimension )\b\d+", "77", trial.seen.error))
    else:
        seen = replace(trial.seen, value=_scrambled(trial.value, trial.expected))
    if not fits(mistake, Trial(trial.case, seen, lambda: trial.wanted)):
        return "typical" if trial.seen.error else "values"
    if trial.seen.error:
        return "weak" if _meaning(trial) in VAGUE_ERRORS else "typical"
    return "typical" if wrong.by_shape else "weak"


def _scrambled(value: Any, expected: Any) -> Any:
    """The same kinds and shapes, with arbitrary numbers wherever the value is wrong."""
    if isinstance(value, dict):
        return {
            key: _scrambled(each, expected.get(key) if isinstance(expected, dict) else None)
            for key, each in value.items()
        }
    if isinstance(value, list):
        alike = isinstance(expected, list) and len(expected) == len(value)
        return list(map(_scrambled, value, expected if alike else [None] * len(value)))
    if isinstance(value, torch.Tensor):
        noise = (7.3 + 5.9 * torch.arange(1, value.numel() + 1).sin()).reshape(value.shape)
        if isinstance(expected, torch.Tensor) and expected.shape == value.shape:
            return torch.where(value.double().isclose(expected.double(), 1e-4, 1e-7), value, noise)
        return noise
    return 12.26 if isinstance(value, int | float) and not agree(value, expected) else value
