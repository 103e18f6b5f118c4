"""Derivations as exercises: the answer takes SymPy symbols and returns one expression per step.

Each step is evaluated at random points, so every equivalent form passes.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sympy
import torch

from grader.checks.codec import Opaque
from grader.checks.exercise import Case, Exercise, Function, Trial, Wrong, as_message
from grader.checks.expectations import Prediction, close, compare, need_sequence
from grader.checks.watching import profiled
from grader.messages import Message

NEEDED_ARGUMENTS = "needed arguments"  # A label of `Trial.fault` that every derivation has.
Oracle = Callable[..., Sequence[Any]]
_OPERATIONS: dict[type, Callable[..., float]] = {
    sympy.Add: lambda *terms: math.fsum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Pow: math.pow,
    sympy.exp: math.exp,
    sympy.log: math.log,
}


def evaluate_steps(*, positive: Sequence[str] = ()) -> Callable[[Function, Case], Any]:
    """A probe. A number becomes a symbol, a flat tensor a column of symbols, and a matrix a matrix."""
    return partial(_evaluate_steps, frozenset(positive))


def _evaluate_steps(positive: frozenset[str], answer: Function, case: Case) -> Any:
    if isinstance(answer, NumericSteps):
        return [_as_value(np.asarray(step, dtype=float)) for step in answer(*case.args)]
    point: dict[str, float] = {}
    arguments = []
    for name, value in case.given.items():
        numbers = np.asarray(value, dtype=float)
        symbols = np.empty(numbers.shape, dtype=object)
        for index in np.ndindex(numbers.shape):
            label = name + "".join(f"_{place + 1}" for place in index)
            symbols[index] = sympy.Symbol(label, **{"positive" if name in positive else "real": True})
            point[label] = float(numbers[index])
        arguments.append(sympy.Matrix(symbols) if numbers.ndim else symbols.item())
    steps = answer(*arguments)
    with profiled(None):  # Only the learner's own calls are watched, and watching SymPy is slow.
        return [_evaluate(step, point) for step in steps] if isinstance(steps, tuple | list) else steps


def derived_once(answer: Function) -> Function:
    """For one check. Its cases differ in their numbers, and mostly not in their symbols."""
    derived: dict[sympy.Tuple, Any] = {}

    def derive(*symbols: Any) -> Any:
        if (key := sympy.Tuple(*symbols)) not in derived:
            derived[key] = answer(*symbols)
        return derived[key]

    return derive


def _evaluate(step: Any, point: dict[str, float]) -> Any:
    if step is None or step is ...:
        return None
    if isinstance(step, list | tuple):
        if len(step) == 1:  # As from solve. Several items are the entries of a vector.
            return Opaque("an object of type {detail}", type(step).__name__)
        step = sympy.Matrix(step)
    if not isinstance(step, int | float | sympy.Expr | sympy.MatrixBase):
        return Opaque("an object of type {detail}", type(step).__name__)
    with suppress(ArithmeticError, LookupError, TypeError, ValueError):
        return _as_value(np.array(_in_floats(sympy.sympify(step), point), dtype=float))
    expression = sympy.sympify(step).doit()
    unknown = sorted(symbol.name for symbol in expression.free_symbols if symbol.name not in point)
    if unknown:
        return Opaque("an expression in the unknown symbol {detail}", unknown[0])
    numbers = {symbol: sympy.Float(point[symbol.name]) for symbol in expression.free_symbols}
    value = expression.xreplace(numbers).evalf()
    try:
        return _as_value(np.array(value, dtype=float))
    except TypeError:
        return Opaque("not a real number")


def _in_floats(expression: Any, point: dict[str, float]) -> Any:
    """Ten times quicker than substituting, for the usual operations. It raises for all that is unusual."""
    if isinstance(expression, sympy.MatrixBase):
        return [[_in_floats(entry, point) for entry in row] for row in expression.tolist()]
    if not expression.args:
        return float(point[expression.name] if expression.is_Symbol else expression)
    value = _OPERATIONS[expression.func](*[_in_floats(operand, point) for operand in expression.args])
    if not 1e-300 < abs(value) < 1e300:  # SymPy's numbers neither overflow nor underflow.
        raise OverflowError
    return value


def _as_value(numbers: np.ndarray) -> Any:
    # On paper a row, a column and a flat vector are the same thing, as are a number and a 1 by 1 matrix.
    return numbers.item() if numbers.size == 1 else torch.from_numpy(numbers.squeeze())


class NumericSteps:
    """Marks a reference that computes each step's value from numbers, so that it holds no formula to copy."""

    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle

    def __call__(self, *args: Any) -> Sequence[Any]:
        return self._oracle(*(arg.double() if isinstance(arg, torch.Tensor) else arg for arg in args))


def steps_in_order(*labels: str) -> Callable[[Trial], None]:
    """An expectation that names the first wrong step."""

    def expect(trial: Trial) -> None:
        steps = need_sequence(trial.value, len(labels))
        for number, (label, yours, wanted) in enumerate(zip(labels, steps, trial.expected, strict=True), 1):
            what = Message.of("step {number} ({label})", number=number, label=as_message(label))
            if yours is None:
                raise Wrong(Message.of("You have not written {step} yet.", step=what), "unfinished")
            try:
                compare(yours, wanted, what, rtol=1e-6, atol=1e-8)
            except Wrong as wrong:
                if number == 1:
                    raise
                evidence = Message.of("{evidence} All before it is right.", evidence=wrong.evidence)
                raise Wrong(evidence, by_shape=wrong.by_shape) from None

    return expect


def step_gives(number: int, *results: Callable[[Trial], Any]) -> Prediction:
    """A mistake known by the value of the first wrong step, counted from 1."""

    def is_right(trial: Trial, steps: int) -> bool:
        return close(trial.value[:steps], trial.expected[:steps], 1e-6, 1e-8)

    def is_given(trial: Trial) -> bool:
        return any(close(trial.value[number - 1], result(trial), 1e-5, 1e-7) for result in results)

    return Prediction(
        lambda trial: is_right(trial, number - 1) and not is_right(trial, number) and is_given(trial),
        lambda trial: is_right(trial, number) and not is_given(trial),
    )


def first_wrong_step(trial: Trial) -> int:
    pairs = enumerate(zip(trial.value, trial.expected, strict=True))
    return next(place for place, (yours, wanted) in pairs if not close(yours, wanted, 1e-6, 1e-8))


def needed_arguments(exercise: Exercise, case: Case, cases: Sequence[Case]) -> list[list[str]]:
    """For each right step, the arguments that it depends on."""
    changed = {name: _changed_steps(exercise, exercise.reference, case, name, cases) for name in case.given}
    steps = range(len(exercise.probe(exercise.reference, case)))
    return [[name for name in case.given if place in changed[name]] for place in steps]


def stray_symbols(exercise: Exercise, answer: Function, failed: Trial, cases: Sequence[Case]) -> str:
    """Names an argument that changes the first wrong step, although the right step does not depend on it."""
    with suppress(Exception):  # The answer may fail in any way on inputs that are mixed like this.
        place = first_wrong_step(failed)
        needed = failed.fault(NEEDED_ARGUMENTS)[place]
        for name in failed.case.given if close(failed.value[place], failed.value[place]) else ():
            if name not in needed and place in _changed_steps(exercise, answer, failed.case, name, cases):
                return name
    return ""


def lost_symbol(exercise: Exercise, answer: Function, failed: Trial, cases: Sequence[Case]) -> str:
    """Names an argument on which the right step depends, and the first wrong step does in no case."""
    with suppress(Exception):
        place = first_wrong_step(failed)
        for name in failed.fault(NEEDED_ARGUMENTS)[place]:
            if not any(place in _changed_steps(exercise, answer, case, name, cases) for case in cases):
                return name
    return ""


def _changed_steps(
    exercise: Exercise, function: Function, case: Case, name: str, cases: Sequence[Case]
) -> set[int]:
    # Values from other cases, since an argument may have to be a whole number or a one-hot label.
    variants = [replace(case, given={**case.given, name: other[name]}) for other in cases]
    before = exercise.probe(function, case)
    return {
        place
        for variant in variants
        for place, step in enumerate(exercise.probe(function, variant))
        if not close(step, before[place], 1e-9, 0)
    }
