"""What waits for an earlier exercise: a check that has no stand-in for it, and a cell that builds on it."""

import linecache
from collections.abc import Sequence
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from grader.checks.code_names import names_in
from grader.checks.exercise import Chapter, Exercise
from grader.checks.guards import Namespace
from grader.checks.judging import Verdict, judge
from grader.checks.probing import observe
from grader.checks.references import RecordedDraws
from grader.messages import Message, tr

_cell_that_defines: dict[str, str] = {}


def unless_waiting(
    verdict: Verdict, chapter: Chapter, exercise: Exercise, namespace: Namespace, seed: int
) -> Verdict:
    """A failure says nothing of an answer that calls an earlier wrong one, for which nothing stands in."""
    if verdict.state in ("right", "recorded"):
        return verdict
    answer = namespace.get(exercise.name)
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    called = {
        name
        for part in parts
        if isinstance(part, FunctionType)
        for name in _read_by(part.__code__, namespace)
    }
    for earlier in chapter.before(exercise):
        # In grading the reference stands in for these, so only here do they hold a check up.
        lacks_stand_in = (
            earlier.stands_in and not earlier.substitute and isinstance(earlier.cases, RecordedDraws)
        )
        if not (lacks_stand_in and earlier.name in called):
            continue
        if earlier.name not in namespace:
            why = Message.of(
                "This answer calls {name}, which is not defined. Run its cell, or copy it here from the "
                "notebook that has it.",
                name=earlier.name,
            )
            return Verdict("waiting", (why,))
        if not judge(earlier, seed, observe(chapter, earlier, namespace, seed)).passed:
            why = Message.of(
                "This answer calls {name}, which is not right yet. Solve that first, then check again.",
                name=earlier.name,
            )
            return Verdict("waiting", (why, Message.of("In grading, a mistake there costs no points here.")))
        if _takes_number_for_tensor(verdict, chapter, exercise, earlier.name, namespace, seed):
            why = Message.of(
                "Your {name} returns a Python number, which is right, but this answer uses it as a tensor. "
                "Make the two fit together, then check again.",
                name=earlier.name,
            )
            return Verdict("waiting", (*verdict.texts[1:2], why))
    return verdict


def _takes_number_for_tensor(
    verdict: Verdict, chapter: Chapter, exercise: Exercise, earlier: str, namespace: Namespace, seed: int
) -> bool:
    """Whether the answer passes with another right form of the earlier result, as it may in grading."""
    if not (verdict.diagnosis and verdict.diagnosis.failures[0][0].seen.error.startswith("AttributeError")):
        return False
    theirs = namespace[earlier]

    def with_numpy_number(*args: Any, **options: Any) -> Any:
        result = theirs(*args, **options)
        return np.asarray(result)[()] if isinstance(result, int | float) else result

    namespace[earlier] = with_numpy_number
    try:
        return judge(exercise, seed, observe(chapter, exercise, namespace, seed)).passed
    finally:
        namespace[earlier] = theirs


def define_given(exercises: Sequence[Exercise], namespace: Namespace) -> None:
    """Runs the code that the release supplies for those that the teacher has deleted."""
    for exercise in exercises:
        if exercise.name not in namespace and exercise.given:
            exec(exercise.given, namespace)


def note_waiting(frame: FrameType) -> None:
    lines = (line.strip() for line in linecache.getlines(frame.f_code.co_filename))
    beginning = next(filter(None, lines), "")[:60]
    for name in names_in(frame.f_code, "STORE_NAME"):
        _cell_that_defines.setdefault(name, beginning)


def earlier_cell_needed(frame: FrameType) -> str:
    """What to run first, if this cell reads a variable of one that was still waiting when it last ran."""
    missing = _read_by(frame.f_code, frame.f_globals) - {
        *frame.f_globals,
        *names_in(frame.f_code, "STORE_NAME"),
    }
    for name, beginning in _cell_that_defines.items():
        if name in missing:
            return tr(
                "This cell needs {name}, from a cell above that was waiting too. It begins `{beginning}`.\n"
                "Run that cell again and then this one, or choose Run > Run All Above Selected Cell.",
                name=name,
                beginning=beginning,
            )
    return ""


def _read_by(code: CodeType, namespace: Namespace) -> set[str]:
    """The global names that the code reads, itself or through the notebook's functions."""
    found: set[str] = set()
    pending = [code]
    while pending:
        for name in set(names_in(pending.pop(), "LOAD_NAME", "LOAD_GLOBAL")) - found:
            found.add(name)
            value = namespace.get(name)
            if isinstance(value, FunctionType) and value.__globals__ is namespace:
                pending.append(value.__code__)
    return found
