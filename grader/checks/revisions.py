"""A teacher's changes to an exercise that exists already."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from grader.checks.draw import Draw
from grader.checks.exercise import Case, CheckUnavailable, Exercise
from grader.checks.questions import Inputs, draw_cases
from grader.messages import tr


@dataclass(frozen=True)
class Revision:
    name: str
    apply: Callable[[Exercise], Exercise]
    adds_private_cases: bool = False


def revise(
    name: str,
    /,
    *,
    why: Mapping[str, str] | None = None,
    step: Mapping[str, str] | None = None,
    **fields: Any,
) -> Revision:
    """Changes fields of an exercise. `why` and `step` reword its mistakes, by name.

    revise("ridge", hints=["Look at slide 12 again."], why={"no-half": "The half is missing."})

    With `name=` it makes a new exercise after the model of this one.
    """
    whys, steps = why or {}, step or {}

    def apply(exercise: Exercise) -> Exercise:
        known = [mistake.name for mistake in exercise.mistakes]
        if strays := sorted({*whys, *steps} - set(known)):
            raise CheckUnavailable(
                tr(
                    "{name} has no mistake {stray}. It has: {known}.",
                    name=name,
                    stray=repr(strays[0]),
                    known=str(known),
                )
            )
        mistakes = [
            replace(one, why=whys.get(one.name, one.why), step=steps.get(one.name, one.step))
            for one in exercise.mistakes
        ]
        return replace(exercise, **{"mistakes": mistakes, **fields})

    return Revision(name, apply)


def private_cases(name: str, inputs: Inputs) -> Revision:
    """More cases for an exercise, which only grading runs."""

    def apply(exercise: Exercise) -> Exercise:
        def cases(draw: Draw) -> list[Case]:
            return [
                *exercise.cases(draw),
                *(replace(case, private=True) for case in draw_cases(inputs, draw)),
            ]

        return replace(exercise, cases=cases)

    return Revision(name, apply, adds_private_cases=True)
