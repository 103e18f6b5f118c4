"""How flexible a model is: polynomial features, and the two parts of its error."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Exercise,
    Mistake,
    Trial,
    close,
    compare,
    gives,
    need_tensor,
)


def _expect_powers(t: Trial) -> None:
    compare(t.value, t.expected)
    need_tensor(t.value, dtype=t["x"].dtype)


def _with_ones(t: Trial) -> Tensor:
    return torch.nn.functional.pad(t.expected, (1, 0), value=1)


def _holds_powers(t: Trial) -> bool:
    """Whether x itself is one of the columns that lie along the result's middle axis."""
    return any(close(column, t["x"]) for column in t.value.unbind(1))


polynomial_features = Exercise(
    name="polynomial_features",
    cases=lambda d: [
        Case({"x": d.small(2, 1), "degree": 3}),
        Case({"x": d.uniform(-1.2, 1.2, 7, 1).double(), "degree": d.integer(8, 12)}),
        Case({"x": d.small(3, 1), "degree": 1}),
        Case({"x": d.small(1, 1), "degree": 2}),
    ],
    expect=_expect_powers,
    mistakes=[
        Mistake(
            "column-of-ones",
            "The first column is x to the power 0, which is all ones. The model's bias does that job.",
            "Begin with the power 1.",
            gives(_with_ones),
        ),
        Mistake(
            "powers-from-zero",
            "The powers run from 0 to degree - 1, so each is one too low.",
            "range and torch.arange begin at 0 unless told otherwise, and stop before their end.",
            gives(lambda t: _with_ones(t)[:, :-1]),
        ),
        Mistake(
            "highest-power-missing",
            "The powers stop at degree - 1.",
            "range and torch.arange stop before their end.",
            gives(lambda t: t.expected[:, :-1]),
        ),
        Mistake(
            "multiples",
            "The columns are x, 2x, 3x and so on. A weighted sum of those is still a straight line.",
            "Write a power with **.",
            gives(lambda t: t["x"] * torch.ones_like(t.expected).cumsum(1)),
        ),
        Mistake(
            "highest-first",
            "The columns are right, but in the reverse order.",
            "The first column is x itself.",
            gives(lambda t: t.expected.flip(1)),
        ),
        Mistake(
            "joined-along-rows",
            "The powers are put below each other, in one long column.",
            "Each power is a feature, so it needs a column of its own. Which dim joins columns?",
            gives(lambda t: t.expected.T.reshape(-1, 1)),
        ),
        Mistake(
            "extra-axis",
            "The numbers are right, but the result has three axes.",
            "x is a column already, and torch.stack adds an axis where torch.cat does not.",
            lambda t: t.value.ndim == 3 and close(t.value.flatten(1), t.expected),
        ),
        Mistake(
            "columns-stacked",
            "Each power is a column already, and they are joined along a new axis, which makes three.",
            "torch.stack adds an axis where torch.cat does not.",
            lambda t: t.value.ndim == 3 and t.value.numel() != t.expected.numel() and _holds_powers(t),
        ),
        Mistake(
            "dtype",
            "The result does not have the dtype of x. High powers need the precision of float64.",
            "Compute the result from x itself, or give any tensor that you create dtype=x.dtype.",
        ),
    ],
    hints=[
        "Column j, counted from 1, is x to the power j.",
        "Make a list of columns and join them, or let a column and a row of exponents broadcast.",
    ],
)


def _bias_is(*results: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: any(close(t.value, [f(t), t.expected[1]]) for f in results)


def _variance_is(*results: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: any(close(t.value, [t.expected[0], f(t)]) for f in results)


def _offsets(t: Trial) -> Tensor:
    return (t["predictions"] - t["truth"]).mean(0)


bias_and_variance = Exercise(
    name="bias_and_variance",
    returns=("the squared bias", "the variance"),
    core=False,
    cases=lambda d: [
        Case(
            {
                "predictions": torch.tensor([[1.0, 9], [3, 2], [8, 7]]) + d.integer(0, 3),
                "truth": torch.tensor([-2.0, 12]),
            }
        ),
        Case({"predictions": d.normal(6, 9, sd=2) + d.normal(9, sd=3), "truth": d.normal(9)}),
    ],
    mistakes=[
        Mistake(
            "swapped",
            "The two numbers are right, but in the other order.",
            "Return the squared bias first.",
            gives(lambda t: t.expected[::-1]),
        ),
        Mistake(
            "sample-variance",
            "The variance divides by the number of runs minus 1, which is the default of torch.var.",
            "Here it is a plain mean over the runs. Write it out, or pass correction=0.",
            _variance_is(lambda t: t.expected[1] * len(t["predictions"]) / (len(t["predictions"]) - 1)),
        ),
        Mistake(
            "whole-error",
            "One of your two numbers is the whole error: it compares each single run with the truth.",
            "The bias compares the average model with the truth; the variance, each run with that average.",
            lambda t: _bias_is(lambda t: sum(t.expected))(t) or _variance_is(lambda t: sum(t.expected))(t),
        ),
        Mistake(
            "squared-too-late",
            "The bias is averaged over the points before it is squared, so errors of opposite sign cancel.",
            "Square at each point, and then average.",
            _bias_is(lambda t: _offsets(t).mean() ** 2),
        ),
        Mistake(
            "bias-not-squared",
            "The first number is the bias itself, or its size, and not its square.",
            "Only the squared bias and the variance add up to the error.",
            _bias_is(
                lambda t: _offsets(t).mean(),
                lambda t: _offsets(t).abs().mean(),
                lambda t: t.expected[0] ** 0.5,
            ),
        ),
        Mistake(
            "variance-over-points",
            "The variance includes how the predictions differ from one point to the next.",
            "It should measure only how the runs differ at the same point. Which axis holds the runs?",
            _variance_is(
                *(lambda t, k=k: t["predictions"].var(correction=k) for k in (0, 1)),
                *(lambda t, k=k: t["predictions"].var(1, correction=k).mean() for k in (0, 1)),
            ),
        ),
    ],
    hints=[
        "First find the average model: one number for each of the m points.",
        "The squared bias compares that average with the truth. The variance compares each run with it.",
    ],
)
