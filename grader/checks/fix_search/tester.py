"""Runs edited answers on an exercise's cases, and says how far each gets."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch

from grader.checks import codec
from grader.checks.diagnosis import Diagnosis, diagnose
from grader.checks.exercise import Case, Exercise, Observation, Trial, Wrong
from grader.checks.expectations import hold_to_expectation
from grader.checks.fitting import Failure
from grader.checks.judging import consult_reference
from grader.checks.mistakes.results import agree
from grader.checks.probing import run_case
from grader.checks.variations import as_right

# Counts limit the search, so that every machine finds the same cause. This one is for the loops of one run.
_MOST_ROUNDS = 5000
_TRAINING_ROUND = 50  # What one round of a while loop counts for, if it may be a whole epoch.
# Only a very slow answer meets this limit on the thread's own time, and then the search tells nothing.
_SECONDS = 3


class Endless(BaseException):
    """An edit made a loop endless. Not an `Exception`, so that the learner's `except` lets it through."""


class OutOfTime(BaseException):
    """The whole search is given up."""


@dataclass(frozen=True)
class FirstFailure:
    """An answer's first failure, if it has one."""

    failure: Failure | None = None
    passed: int = 0  # How many cases came before it.
    outcome: str = ""  # All that was observed, so equal for attempts that did the same.

    @property
    def error(self) -> str:
        return self.failure[0].seen.error if self.failure else ""

    @property
    def by_shape(self) -> bool:
        return bool(self.failure and self.failure[1].by_shape)

    @property
    def misses_a_value(self) -> bool:
        """Whether the result was compared with the one value that is right, and is another."""
        return bool(self.failure and "yours" in self.failure[1].evidence.params) and not self.by_shape


@dataclass(frozen=True)
class Survey:
    """An answer's failures in all the cases."""

    diagnosis: Diagnosis
    symptoms: frozenset[tuple[int, str]]  # Each unmet expectation, with the place of its case.
    hidden: frozenset[int]  # The cases in which an error or a wrong shape hides the rest.


def pinned(compute: Callable[[], Any]) -> Any:
    """What this gives if torch draws the same numbers in it every time."""
    state = torch.get_rng_state()
    torch.default_generator.manual_seed(0)
    try:
        return compute()
    finally:
        torch.set_rng_state(state)


class Tester:
    """Every run has the same random numbers, so edits are compared on equal luck, in whatever order."""

    def __init__(self, exercise: Exercise, cases: Sequence[Case]) -> None:
        self.exercise = exercise
        self.runs = 0
        self.last_step = 0  # A derivation passes if it is right up to here, though later steps are unwritten.
        self._blanks = [
            Trial(case, Observation(), partial(consult_reference, exercise, case)) for case in cases
        ]
        self._order = list(self._blanks)
        self._judged: dict[tuple[int, int, str], Failure | None] = {}
        self._luck = torch.initial_seed() % 2**31
        self._rounds, self._deadline = 0, time.thread_time() + _SECONDS

    def tick(self, may_be_endless: bool = False) -> None:
        """The edited code calls this in each round of a loop."""
        self._rounds += _TRAINING_ROUND if may_be_endless and self.exercise.trains else 1
        if self._rounds > _MOST_ROUNDS:
            raise Endless
        if time.thread_time() > self._deadline:
            raise OutOfTime

    def varies(self, answer: Any, known: FirstFailure) -> bool:
        """Whether other random numbers change the result of this attempt, by more than rounding."""
        assert known.failure
        trial = known.failure[0]
        again, outcome = self._run(answer, trial, self._luck + 1)
        return outcome != known.outcome and not (again and agree(again[0].value, trial.value))

    def attempt(self, answer: Any, before_each: Callable[[], None] | None = None) -> FirstFailure:
        """Runs the cases up to the first that fails."""
        for place, blank in enumerate(self._order):
            if before_each:
                before_each()
            failure, outcome = self._run(answer, blank)
            if failure:
                return FirstFailure(failure, place, outcome)
        return FirstFailure()

    def focus_on(self, attempt: FirstFailure) -> None:
        """Puts the case first that this attempt failed, as most edits will fail it too."""
        self._order.insert(0, self._order.pop(attempt.passed))

    def survey(self, answer: Any, known: FirstFailure) -> Survey | None:
        """None if the answer passes. `known` is an attempt of this answer, whose case is not run again."""
        assert known.failure
        failures = {}
        for place, blank in enumerate(self._blanks):
            failure = known.failure if blank.case is known.failure[0].case else self._run(answer, blank)[0]
            if failure and failure[1].mistake != "unfinished":
                failures[place] = failure
        if not failures:
            return None
        passed = [as_right(blank) for place, blank in enumerate(self._blanks) if place not in failures]
        diagnosis = diagnose(self.exercise, list(failures.values()), passed)
        unmet = dict(zip(failures, diagnosis.unmet, strict=True))
        symptoms = frozenset((place, wrong.symptom) for place in unmet for wrong in unmet[place])
        hidden = (place for place, (trial, wrong) in failures.items() if trial.seen.error or wrong.by_shape)
        return Survey(diagnosis, symptoms, frozenset(hidden))

    def _run(self, answer: Any, blank: Trial, luck: int | None = None) -> tuple[Failure | None, str]:
        self.runs, self._rounds = self.runs + 1, 0
        self.tick()
        for seed in (torch.default_generator.manual_seed, np.random.seed, random.seed):
            seed(self._luck if luck is None else luck)
        try:
            outcome = codec.encode(vars(run_case(self.exercise, answer, blank.case, [])))
            key = id(blank.case), self.last_step, outcome
            if key not in self._judged:  # Many edits change nothing, or do the same.
                self._judged[key] = self._failure_of(blank, Observation(**codec.decode(outcome)))
            return self._judged[key], outcome
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        return self._failure_of(blank, Observation(error=outcome, line="in the edited code")), outcome

    def _failure_of(self, blank: Trial, seen: Observation) -> Failure | None:
        trial = Trial(blank.case, seen, lambda: blank.wanted)
        try:
            hold_to_expectation(self.exercise, trial)
        except Wrong as wrong:
            if wrong.mistake != "unfinished" or any(
                step is None for step in trial.value[: self.last_step + 1]
            ):
                return trial, wrong
        return None
