"""How the first wrong step of a derivation differs from the right one."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from typing import Any

import numpy as np
import torch

from grader.checks.derivation import first_wrong_step
from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import close
from grader.checks.mistakes.kinds import Exact


def _step_is(test: Callable[[Any, Any, Trial], Any]) -> Callable[[Trial], bool]:
    """Fits if `test(yours, expected, trial)` holds of the first wrong step."""

    def fits(trial: Trial) -> bool:
        place = first_wrong_step(trial)
        yours, wanted = (
            torch.as_tensor(steps[place], dtype=torch.float64) for steps in (trial.value, trial.expected)
        )
        return bool(test(yours, wanted, trial))

    return fits


def _step_has_type(*names: str) -> Callable[[Trial], bool]:
    return lambda trial: trial.value[first_wrong_step(trial)].detail in names


def _matches_any(found: torch.Tensor, candidates: Iterable[float]) -> bool:
    """Whether every entry is the same one of the candidates."""
    entries = found.flatten().tolist()
    return any(all(math.isclose(entry, number, rel_tol=1e-7) for entry in entries) for number in candidates)


def _symbols(trial: Trial) -> Iterator[float]:
    for value in trial.case.args:
        yield from (number for number in np.ravel(value).tolist() if number not in (0, 1))


_CONSTANTS = [2, 3, 4, math.sqrt(2), math.pi, 2 * math.pi, math.sqrt(math.pi), math.sqrt(2 * math.pi)]


def _powers(numbers: Iterable[float], *powers: float) -> list[float]:
    return [abs(number) ** power for number in numbers for power in powers]


def _terms(trial: Trial) -> list[float]:
    logarithms = [math.log(number) for number in (*_symbols(trial), *_CONSTANTS) if number > 0]
    pairs = permutations(_symbols(trial), 2)
    products = [one * abs(other) ** power for one, other in pairs for power in (1, -1, -2)]
    products += [count * logarithm for count in _symbols(trial) for logarithm in logarithms]
    return [
        abs(number) * factor
        for number in (1, *_symbols(trial), *logarithms, *products)
        for factor in (0.5, 1, 2)
    ]


def _factors(trial: Trial) -> list[float]:
    constants = [1, *_powers(_CONSTANTS, 1, -1)]
    return [
        number * constant
        for number in _powers(_symbols(trial), 0.5, -0.5, 1, -1, 2, -2)
        for constant in constants
    ]


def is_off_by_factor(trial: Trial) -> bool:
    """Whether the first wrong step differs by a plain factor, which it may have from the step before."""
    factors = [-1, *_powers(_CONSTANTS, 1, -1), *_factors(trial)]
    return _step_is(lambda yours, wanted, _: _matches_any(yours / wanted, factors))(trial)


STEPS = (
    Exact(
        "step-in-container",
        "The step is a list, a set or a dict of solutions, as solve gives, and not one expression.",
        "Take the one solution out of it.",
        _step_has_type("list", "tuple", "dict", "FiniteSet"),
    ),
    Exact(
        "step-as-equation",
        "The step is a whole equation, where only an expression is asked for.",
        "Return the side of the equation that holds the formula.",
        _step_has_type("Equality"),
    ),
    Mistake(
        "step-shape",
        "The step has the wrong shape, as when a number, a row, a column and a matrix are confused.",
        "Write the shape under each factor. A row times a column is a number; a column times a row is a "
        "matrix.",
        _step_is(lambda yours, wanted, _: yours.shape != wanted.shape),
    ),
    Mistake(
        "step-sign",
        "The step is right except for its sign.",
        "Is a minus sign lost or added? If you solved an equation with two roots, which one is possible?",
        _step_is(lambda yours, wanted, _: _matches_any(yours / wanted, [-1])),
    ),
    Mistake(
        "step-inverted",
        "The step is the reciprocal of the right one: its numerator and denominator have changed places.",
        "Solve for it again, one operation at a time.",
        _step_is(lambda yours, wanted, _: _matches_any(yours * wanted, [1])),
    ),
    Mistake(
        "step-constant-factor",
        "The step is right except for a constant factor, such as 2 or 2π.",
        "Follow each constant from the step before, into and out of each root and square.",
        _step_is(lambda yours, wanted, _: _matches_any(yours / wanted, _powers(_CONSTANTS, 1, -1))),
    ),
    Mistake(
        "step-symbol-factor",
        "The step is right except for a factor that holds a power of one symbol.",
        "Compare each factor above and below the line, with its root or power.",
        _step_is(lambda yours, wanted, t: _matches_any(yours / wanted, _factors(t))),
    ),
    Mistake(
        "step-term",
        "The step differs from the right one by a single term, as when one is missing, is one too many, or "
        "has a wrong sign or factor.",
        "Compare it with the step before, term by term.",
        _step_is(lambda yours, wanted, t: _matches_any((yours - wanted).abs(), _terms(t))),
    ),
    Mistake(
        "step-repeated",
        "The step is the same as an earlier one, so the work that it asks for is not done.",
        "Read again what this step adds.",
        _step_is(
            lambda yours, _, t: any(close(yours, value, 1e-9, 0) for value in t.value[: first_wrong_step(t)])
        ),
    ),
    Mistake(
        "own-symbol",
        "The step contains a symbol that is not one of the arguments.",
        "Use the symbols that the function is given, and make no new ones.",
        lambda t: "unknown symbol" in t.value[first_wrong_step(t)].description,
    ),
)
