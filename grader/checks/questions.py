"""The kinds of question, each one line of a `course_checks.py`. docs/exercises.md shows them.

Where the right answer is left out, it is the solution notebook's. `fields` are those of `Exercise`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.checks.draw import Draw
from grader.checks.exercise import Case, Exercise, Function, Mistake, Trial, Wrong, call, the_solution
from grader.checks.expectations import compare, require
from grader.checks.wording import show
from grader.full_width import narrowed
from grader.messages import Message, tr

# The arguments of one call by name, which are then drawn several times; or a list of calls.
Inputs = Callable[[Draw], Mapping[str, Any] | Sequence[Mapping[str, Any] | Case]]

_DRAWS = 3


def ask_function(name: str, inputs: Inputs, **fields: Any) -> Exercise:
    return Exercise(name=name, cases=partial(draw_cases, inputs), **fields)


def ask_class(name: str, inputs: Inputs, use: Function, **fields: Any) -> Exercise:
    """`use(the_class, *inputs)` puts the class to work, and returns what is compared."""
    return ask_function(name, inputs, kind="class", probe=partial(_use, use), **fields)


def ask_variable(name: str, value: Any = None, **fields: Any) -> Exercise:
    tolerance = {"rtol": fields.get("rtol", Exercise.rtol), "atol": fields.get("atol", Exercise.atol)}
    usual: dict[str, Any] = {
        "probe": _as_data,
        "expect": partial(_expect_value, name, tolerance),
        "cases": _once,
    }
    return Exercise(name=name, kind="variable", reference=_giving(value), **usual | fields)


def ask_number(name: str, value: float | None = None, *, within: float, **fields: Any) -> Exercise:
    # The tiny rtol is for the edge: in binary, 0.4 - 0.3 is more than 0.1.
    return ask_variable(name, value, rtol=1e-9, atol=within, **fields)


def ask_choice(
    name: str, options: Sequence[Any], right: Any = None, why: Mapping[Any, str] | None = None, **fields: Any
) -> Exercise:
    """`why` has the reply to a wrong option, and makes the option a mistake of that name."""
    return _choosing(name, options, right, why or {}, kind="choice", **fields)


def ask_choices(
    name: str, options: Sequence[Any], right: Any = None, why: Mapping[Any, str] | None = None, **fields: Any
) -> Exercise:
    """Any number of options may be right. Each is a case, so `by_case` gives a share for each."""
    return _choosing(name, options, right, why or {}, kind="choices", **fields)


def withheld(name: str, kind: Any, options: Sequence[str]) -> Exercise:
    """What a learner has of a private question: enough to see that there is an answer, in the right form."""
    if options:
        several = kind == "choices"
        form = partial(_expect_options, name, options, several)
        return replace(_choosing(name, options, None, {}, kind=kind), expect=form, access="withheld")
    probe = _as_data if kind == "variable" else _written
    return Exercise(name=name, kind=kind, cases=_once, probe=probe, expect=lambda _: None, access="withheld")


def is_read_plainly(exercise: Exercise) -> bool:
    """Whether it is a value that its withheld form reads in just the same way."""
    return bool(exercise.options) or exercise.probe is _as_data


def draw_cases(inputs: Inputs, draw: Draw) -> list[Case]:
    drawn: Any = inputs(draw)
    calls = [drawn, *(inputs(draw) for _ in range(_DRAWS - 1))] if isinstance(drawn, Mapping) else drawn
    if not (isinstance(calls, list | tuple) and calls and all(isinstance(c, Case | Mapping) for c in calls)):
        raise TypeError(
            tr(
                'Inputs are a dict of arguments, as in lambda draw: {"z": draw.normal(4)}, '
                "or a list of dicts."
            )
        )
    return [one if isinstance(one, Case) else Case(one) for one in calls]


def _once(_: Draw) -> list[Case]:
    return [Case({})]


def _giving(value: Any) -> Function:
    return the_solution if value is None else lambda: value


def _use(use: Function, answer: Function, case: Case) -> Any:
    return use(answer, *case.args)


def _written(answer: Function, _: Case) -> None:
    for part in vars(answer).values() if isinstance(answer, type) else [answer]:
        if "NotImplementedError" in getattr(getattr(part, "__code__", None), "co_names", ()):
            raise NotImplementedError


def _as_data(answer: Function, case: Case) -> Any:
    value = call(answer, case)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    value = value.to_numpy() if hasattr(value, "to_numpy") else value  # A table or a column of pandas.
    return value.tolist() if isinstance(value, np.ndarray) and value.dtype.kind in "OU" else value


def _expect_value(name: str, tolerance: Mapping[str, float], trial: Trial) -> None:
    try:
        compare(trial.value, trial.expected, name, **tolerance)
    except Wrong as wrong:
        if wrong.by_shape:
            raise
        # The usual message has the expected value, which here is the whole answer.
        raise Wrong(
            Message.of(
                "The value of {name} is {value}, which is not right.", name=name, value=show(trial.value)
            )
        ) from None


def _choosing(
    name: str, options: Sequence[Any], right: Any, why: Mapping[Any, str], **fields: Any
) -> Exercise:
    several, known = fields["kind"] == "choices", [_option(option) for option in options]
    keys = [] if right is None else _picked(known, several, right)
    if strays := [option for option in (*keys, *map(_option, why)) if option not in known]:
        raise ValueError(
            tr(
                "{name}: {stray} is not among its options, {known}.",
                name=name,
                stray=repr(strays[0]),
                known=", ".join(known),
            )
        )
    return Exercise(
        name=name,
        options=known,
        cases=lambda _: [Case({}, about=option) for option in known] if several else [Case({})],
        reference=_giving(right),
        probe=partial(_read_choice, known, several),
        expect=partial(_expect_choice, name, known, several),
        mistakes=[Mistake(_option(option), reply, "") for option, reply in why.items()],
        **fields,
    )


def _option(value: Any) -> str:
    return narrowed(str(value)).strip("(). \n").casefold()


def _picked(options: Sequence[str], several: bool, value: Any) -> list[str]:
    """The options that an answer names, however it is typed: "B", "(b)", ["a", "c"], "a, c" or "ac"."""
    if not isinstance(value, list | tuple | set | frozenset):
        text = _option(value)
        if text in options or not several:
            return [text]
        letters = all(len(option) == 1 for option in options)
        value = re.findall(r"\w", text.replace(" and ", "")) if letters else re.split("[,;]", text)
    return sorted(set(map(_option, value)))


def _read_choice(options: Sequence[str], several: bool, answer: Function, _: Case) -> list[str]:
    return _picked(options, several, answer())


def _expect_options(name: str, options: Sequence[str], several: bool, trial: Trial) -> None:
    picked = trial.value
    valid = isinstance(picked, list) and all(
        isinstance(option, str) and option in options for option in picked
    )
    listed = ", ".join(f'"{option}"' for option in options)
    if several:
        require(valid, Message.of("Set {name} to a list of any of {options}.", name=name, options=listed))
    else:
        require(
            valid and len(picked) == 1,
            Message.of("Set {name} to one of {options}.", name=name, options=listed),
        )


def _expect_choice(name: str, options: Sequence[str], several: bool, trial: Trial) -> None:
    _expect_options(name, options, several, trial)
    option = str(trial.case.about) if several else trial.value[0]
    said = ", ".join(f'"{option}"' for option in trial.value)
    evidence = (
        Message.of("You chose {options}, which is not right.", options=said)
        if said
        else "You chose no option, which is not right."
    )
    require((option in trial.value) == (option in trial.expected), evidence, option)
