"""How flexible a model is: polynomial features, and the two parts of its error."""

import torch
from torch import Tensor

from grader.checks import (
    Case,
    Exercise,
    Mistake,
    Modelled,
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
            "The columns are in the reverse order.",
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
            "The result has three axes, as when the powers are stacked along a new one or x is given one "
            "more.",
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
            "Give any tensor that you create dtype=x.dtype, and convert none to another dtype.",
            apart=True,
        ),
        Mistake(
            "one-power-only",
            "The result holds only the highest power.",
            "Each power from 1 to degree needs a column of its own.",
            lambda t: t["degree"] > 1 and close(t.value, t.expected[:, -1:].expand_as(t.value)),
            symptom=True,
        ),
        Mistake(
            "squared-each-time",
            "Each column is the square of the one before, so the powers are 1, 2, 4, 8 and so on.",
            "From one column to the next, multiply by x.",
            gives(lambda t: t["x"] ** 2 ** torch.arange(t["degree"])),
        ),
        Mistake(
            "powers-jumbled",
            "The powers are laid end to end and then reshaped, which mixes rows and columns.",
            "Each power is a feature, so it needs a column of its own. Which dim joins columns?",
            gives(lambda t: t.expected.T.reshape(t.expected.shape)),
            implied_by=("joined-along-rows",),
        ),
        Mistake(
            "powers-added",
            "The powers are added up into one column.",
            "Each power from 1 to degree needs a column of its own.",
            gives(lambda t: t.expected.sum(1, keepdim=True)),
        ),
        Mistake(
            "powers-from-two",
            "The powers run from 2 to degree + 1, so each is one too high.",
            "The first column is x itself.",
            gives(lambda t: t.expected * t["x"]),
        ),
    ],
    hints=[
        "Column j, counted from 1, is x to the power j.",
        "Make a list of columns and join them, or let a column and a row of exponents broadcast.",
    ],
)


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
        Modelled(
            "swapped",
            "The two numbers have changed places.",
            "Return the squared bias first.",
        ),
        Modelled(
            "sample-variance",
            "The variance divides by the number of runs minus 1, which is the default of torch.var.",
            "Here it is a plain mean over the runs. Write it out, or pass correction=0.",
        ),
        Modelled(
            "whole-error",
            "One of your two numbers is the whole error: it compares each single run with the truth.",
            "The bias compares the average model with the truth; the variance, each run with that average.",
            implied_by=("reduced-too-early",),
        ),
        Modelled(
            "squared-too-late",
            "The bias is averaged over the points before it is squared, so errors of opposite sign cancel.",
            "Square at each point, and then average.",
        ),
        Modelled(
            "bias-not-squared",
            "You give the bias itself, or its size, and not its square.",
            "Only the squared bias and the variance add up to the error.",
        ),
        Modelled(
            "variance-over-points",
            "The variance includes how the predictions differ from one point to the next.",
            "It should measure only how the runs differ at the same point. Which axis holds the runs?",
        ),
        Modelled(
            "deviation-for-variance",
            "You give a standard deviation, and not its square.",
            "The variance is the mean of the squared distances, with no root.",
        ),
        Modelled(
            "variance-of-average",
            "Your variance is how much the average model differs from one point to the next.",
            "It should measure only how the runs differ at the same point. Which axis holds the runs?",
        ),
        Modelled(
            "summed-over-points",
            "The values at the points are added up, where their mean is asked for.",
            "Divide by the number of points.",
        ),
    ],
    hints=[
        "First find the average model: one number for each of the m points.",
        "The squared bias compares that average with the truth. The variance compares each run with it.",
    ],
)
