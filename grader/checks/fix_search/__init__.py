"""Reads a wrong answer's code. A cause is proven when undoing it makes the check pass.

This runs in the student's kernel, after the verdict, and can change nothing but the explanation.
"""

from contextlib import suppress
from dataclasses import astuple, replace
from typing import Any

from grader.checks import codec, guards, side_effects
from grader.checks.derivation import NumericSteps, first_wrong_step, lost_symbol, stray_symbols
from grader.checks.diagnosis import Depth
from grader.checks.draw import Draw
from grader.checks.exercise import Chapter, Exercise
from grader.checks.explanation import Clue
from grader.checks.fix_search.search import Search
from grader.checks.fix_search.source import read_program
from grader.checks.fix_search.tester import OutOfTime, Tester
from grader.checks.judging import Verdict, judge
from grader.checks.mistakes.results import agree
from grader.checks.probing import observe, stand_ins

__all__ = ["examine", "investigate"]


def examine(chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int) -> Verdict:
    """The verdict with its fullest explanation, where the answer and the judge share one process."""
    verdict = judge(exercise, seed, observe(chapter, exercise, namespace, seed))
    if not (depth := verdict.wants_clues):
        return verdict
    clues = investigate(chapter, exercise, namespace, seed, depth)
    if depth not in ("better", "any") and clues and not codec.decode(clues):
        clues = investigate(chapter, exercise, namespace, seed, "line")  # Grading has no time for this.
    return verdict.with_clues(clues)


def investigate(
    chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int, depth: Depth
) -> str:
    """Plain text for `Verdict.with_clues`, about an answer that was judged wrong with this seed."""
    answer: Any = namespace.get(exercise.name)
    with (
        suppress(Exception, OutOfTime),  # The learner's objects can fail in any way.
        guards.borrowed_randomness(seed, namespace),
        guards.torch_defaults(),
        guards.known_good_parts(namespace, stand_ins(chapter, exercise), answer),
        side_effects.left_as_found(namespace, exercise.name),
        side_effects.debugger_held_back(),
        guards.captured_output(),
    ):
        return codec.encode([astuple(clue) for clue in _clues(chapter, exercise, namespace, seed, depth)])
    return ""


def _clues(
    chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int, depth: Depth
) -> list[Clue]:
    cases = [case for case in exercise.cases(Draw(seed)) if not case.private]
    # An earlier answer has its own check. Where nothing stands in for it, this one waits until it is right.
    earlier = {other.name for other in chapter.before(exercise) if other.stands_in}
    tester, code = Tester(exercise, cases), read_program(exercise.name, namespace, earlier)
    code = code and replace(code, arguments=list(cases[0].given))
    if not isinstance(exercise.reference, NumericSteps):
        return Search(tester, depth).clues(code) if code else []
    answer = namespace[exercise.name]
    if depth == "habit" or not (first := tester.attempt(answer)).failure:
        return []
    survey = tester.survey(answer, first)  # Its first failure is the one with the earliest wrong step.
    failure = survey.diagnosis.failures[0] if survey else first.failure
    if depth in ("better", "any") and (stray := stray_symbols(exercise, answer, failure[0], cases)):
        return [Clue("symbol-left-in", stray)]
    with suppress(TypeError, ValueError, StopIteration):  # There may be no list of steps.
        tester.last_step = first_wrong_step(failure[0])
        code = code and code.up_to_step(tester.last_step)
    clues = Search(tester, depth).clues(code) if code else []
    if depth != "any" or clues or not (lost := lost_symbol(exercise, answer, failure[0], cases)):
        return clues
    # A factor of 0 hides every symbol, although they are written.
    return [] if agree(failure[0].value[tester.last_step], 0.0) else [Clue("symbol-missing", lost)]
