"""Reads a wrong answer's code. A cause is proven when undoing it makes the check pass.

This runs in the student's kernel, after the verdict, and can change nothing but the explanation.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial
from typing import Any

from grader.checks import codec, guards
from grader.checks.derivation import NumericSteps, first_wrong_step, stray_symbols
from grader.checks.diagnosis import Clue, Diagnosis
from grader.checks.draw import Draw
from grader.checks.exercise import Chapter, Exercise, Observation, Trial, Wrong
from grader.checks.fix_search.program import read_program
from grader.checks.fix_search.search import Attempt, Search
from grader.checks.general_mistakes import differences
from grader.checks.judging import Verdict, consult_reference, hold_to_expectation, judge
from grader.checks.probing import observe, run_case, stand_ins

__all__ = ["examine", "investigate"]


def examine(chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int) -> Verdict:
    """The verdict with its fullest explanation, where the answer and the judge share one process."""
    verdict = judge(exercise, seed, observe(chapter, exercise, namespace, seed))
    return verdict.with_clues(_clues_or_none(chapter, verdict.diagnosis, namespace, seed))


def investigate(chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int) -> str:
    """Plain text for `Verdict.with_clues`, about an answer that was judged wrong with this seed."""
    verdict = judge(exercise, seed, observe(chapter, exercise, namespace, seed))
    return _clues_or_none(chapter, verdict.diagnosis, namespace, seed)


def _clues_or_none(
    chapter: Chapter, diagnosis: Diagnosis | None, namespace: guards.Namespace, seed: int
) -> str:
    # The learner's objects can fail in any way, and the verdict is complete without clues.
    with suppress(Exception):
        return _clues(chapter, diagnosis, namespace, seed)
    return ""


def _clues(chapter: Chapter, diagnosis: Diagnosis | None, namespace: guards.Namespace, seed: int) -> str:
    if diagnosis is None or diagnosis.basis == "clear error":
        return ""
    if diagnosis.failures[0][1].mistake in ("ready-made", "unfinished"):
        return ""
    exercise = diagnosis.exercise
    answer: Any = namespace.get(exercise.name)
    with (
        guards.borrowed_randomness(seed, namespace),
        guards.torch_defaults(),
        guards.known_good_parts(namespace, stand_ins(chapter, exercise), answer),
        guards.captured_output(),
    ):
        cases = [case for case in exercise.cases(Draw(seed)) if not case.private]
        trials = [Trial(case, Observation(), partial(consult_reference, exercise, case)) for case in cases]
        derived = isinstance(exercise.reference, NumericSteps) and diagnosis.basis != "values"
        if derived and (stray := stray_symbols(exercise, answer, diagnosis.failures[0][0], cases)):
            found = [Clue("symbol-left-in", stray, proven=True)]
        elif code := read_program(exercise.name, namespace):
            step = 0
            if isinstance(exercise.reference, NumericSteps):
                with suppress(TypeError, ValueError, StopIteration):  # There may be no list of steps.
                    code = code.up_to_step(step := first_wrong_step(diagnosis.failures[0][0]))
            code = replace(code, arguments=list(cases[0].given))
            named = diagnosis.is_settled or diagnosis.mistake in exercise.mistakes
            found = Search(_Tester(exercise, trials, step), diagnosis.is_settled, pairs=not named).clues(code)
        else:
            found = []
    return codec.encode([astuple(clue) for clue in found])


class _Tester:
    """Runs edited answers on the cases. A failing case goes first, as it will mostly fail again."""

    def __init__(self, exercise: Exercise, trials: Sequence[Trial], step: int) -> None:
        """A derivation passes if it is right up to this step, though later ones are not written."""
        self._exercise, self._trials, self._step = exercise, list(trials), step

    def __call__(self, answer: Any, focus: bool = False) -> Attempt:
        for place, blank in enumerate(self._trials):
            if attempt := self._failure(answer, blank, len(self._trials) - place):
                if focus:
                    self._trials.insert(0, self._trials.pop(place))
                return attempt
        return Attempt((0,))

    def _failure(self, answer: Any, blank: Trial, left: int) -> Attempt | None:
        try:
            seen = run_case(self._exercise, answer, blank.case, [])
        except Exception as error:
            return Attempt((left, 3), f"{type(error).__name__}: {error}")
        trial = Trial(blank.case, Observation(**codec.decode(codec.encode(vars(seen)))), lambda: blank.wanted)
        try:
            hold_to_expectation(self._exercise, trial)
        except Wrong as wrong:
            if wrong.mistake != "unfinished" or any(each is None for each in trial.value[: self._step + 1]):
                parts = sum(1 for _ in differences(trial.value, trial.expected))
                return Attempt((left, 1 + wrong.by_shape, parts), by_shape=wrong.by_shape)
        return None
