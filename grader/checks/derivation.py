"""Derivations as exercises: the answer takes SymPy symbols and returns one expression per step.

Each step is evaluated at random points, so every equivalent form passes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import sympy
import torch

from grader.checks.exercise import Case, Function, Trial, Wrong
from grader.checks.expectations import close, compare, need_sequence, require
from grader.checks.guards import profiled
from grader.checks.plain import Opaque
from grader.checks.wording import kind_of

Oracle = Callable[..., Sequence[Any]]


def evaluate_steps(*, positive: Sequence[str] = ()) -> Callable[[Function, Case], Any]:
    """A probe. A number becomes a symbol, a flat tensor a column of symbols, and a matrix a matrix."""
    return partial(_evaluate_steps, frozenset(positive))


def _evaluate_steps(positive: frozenset[str], answer: Function, case: Case) -> Any:
    if isinstance(answer, NumericSteps):
        return [_as_value(np.asarray(step, dtype=float)) for step in answer(*case.args)]
    point: dict[str, sympy.Float] = {}
    arguments = []
    for name, value in case.given.items():
        numbers = np.asarray(value, dtype=float)
        symbols = np.empty(numbers.shape, dtype=object)
        for index in np.ndindex(numbers.shape):
            label = name + "".join(f"_{place + 1}" for place in index)
            symbols[index] = sympy.Symbol(label, **{"positive" if name in positive else "real": True})
            point[label] = sympy.Float(numbers[index])
        arguments.append(sympy.Matrix(symbols) if numbers.ndim else symbols.item())
    steps = answer(*arguments)
    with profiled(None):  # Only the learner's own calls are watched, and watching SymPy is slow.
        return [_evaluate(step, point) for step in steps] if isinstance(steps, tuple | list) else steps


def _evaluate(step: Any, point: dict[str, sympy.Float]) -> Any:
    if step is None or step is ...:
        return None
    if isinstance(step, list | tuple):
        step = sympy.Matrix(step)
    if not isinstance(step, int | float | sympy.Expr | sympy.MatrixBase):
        return Opaque(kind_of(step))
    expression = sympy.sympify(step).doit()
    unknown = sorted(symbol.name for symbol in expression.free_symbols if symbol.name not in point)
    if unknown:
        return Opaque(f"an expression in the unknown symbol {unknown[0]}")
    value = expression.xreplace({symbol: point[symbol.name] for symbol in expression.free_symbols}).evalf()
    try:
        return _as_value(np.array(value, dtype=float))
    except TypeError:
        return Opaque("not a real number")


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
            what = f"step {number} ({label})"
            require(yours is not None, f"{what} is not written yet")
            try:
                compare(yours, wanted, what, rtol=1e-6, atol=1e-8)
            except Wrong as wrong:
                earlier = ["", "; step 1 is right", "; the steps before it are right"][min(number - 1, 2)]
                raise Wrong(wrong.evidence + earlier) from None

    return expect


def step_gives(number: int, result: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    """A mistake known by the value of the first wrong step, counted from 1."""

    def fits(trial: Trial) -> bool:
        before = number - 1
        return (
            close(trial.value[:before], trial.expected[:before], 1e-6, 1e-8)
            and not close(trial.value[before], trial.expected[before], 1e-6, 1e-8)
            and close(trial.value[before], result(trial), 1e-5, 1e-7)
        )

    return fits
