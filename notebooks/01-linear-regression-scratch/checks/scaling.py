"""standardise: features on one scale."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from grader.checks import Case, Draw, Exercise, Mistake, Trial, close, compare

from .problems import problem


def _either_divisor(value: Any, result: Tensor, rows: int, rtol: float = 1e-3) -> bool:
    """The standard deviation may divide by the number of rows, or by one less."""
    return any(close(value, result * factor, rtol) for factor in (1, (rows / (rows - 1)) ** 0.5))


def _expect_standardised(t: Trial) -> None:
    if not _either_divisor(t.value, t.expected, len(t["X_train"]), rtol=1e-4):
        compare(t.value, t.expected)


def _scaled_like(result: Callable[[Trial], Tensor]) -> Callable[[Trial], bool]:
    return lambda t: _either_divisor(t.value, result(t), len(t["X_train"]))


def _divisors(t: Trial) -> Tensor:
    """What each column was divided by, whatever was subtracted from it."""
    return (t["X"][1:] - t["X"][0]).norm(dim=0) / (t.value[1:] - t.value[0]).norm(dim=0)


def _divides_by(t: Trial, *divisors: Tensor) -> bool:
    return any(close(_divisors(t) / divisor, torch.ones_like(divisor)) for divisor in divisors)


def _subtracts(t: Trial, centre: Tensor) -> bool:
    divisors = _divisors(t)  # They are infinite if all the rows come out alike.
    return bool(divisors.isfinite().all()) and close(t.value, t["X"].sub(centre) / divisors, atol=1e-4)


def _uses_statistics_of(t: Trial, table: Tensor) -> bool:
    if close(t.value, t.expected):
        return False
    return _subtracts(t, table.mean(0)) or _divides_by(t, table.std(0), table.std(0, correction=0))


def _own_statistics(t: Trial) -> bool:
    if len(t["X"]) == 1:
        return bool(t.value.isnan().all() or not t.value.any())
    return _uses_statistics_of(t, t["X"])


def _pooled(t: Trial) -> bool:
    return _either_divisor(t.value, t.fault("pooled"), t["X_train"].numel())


def _by_range(t: Trial) -> bool:
    low, high = t["X_train"].aminmax(dim=0)
    return _divides_by(t, high - low)


def _standardise_cases(d: Draw) -> list[Case]:
    # By hand: the columns' standard deviations are 2 and 10.
    tiny = torch.tensor([[-2.0, 10], [0, -10], [2, 0]]) + d.small(2).abs() * torch.tensor([1, 10])
    units = torch.tensor([1e-2, 1, 1e4])
    return [
        # Times 3, so that the two rows differ in each column.
        Case({"X": tiny[:2] + 3 * d.small(2, 2), "X_train": tiny}),
        Case({"X": (d.normal(7, 3) + 4) * units, "X_train": problem(d, 20, 3)[0] * units}),
        Case({"X": d.uniform(3, 5, 1, 4), "X_train": problem(d, 6, 4)[0] * 3}),
    ]


standardise = Exercise(
    name="standardise",
    cases=_standardise_cases,
    expect=_expect_standardised,
    ready_made=["StandardScaler", "batch_norm", "zscore", "zmap"],
    mistakes=[
        Mistake(
            "own-statistics",
            "New data is shifted or scaled by its own statistics, so the same penguin would get different "
            "features.",
            "The model was trained on one scale. Take the mean and the deviation from X_train only.",
            _own_statistics,
        ),
        Mistake(
            "both-sets",
            "The mean or the deviation is taken from X and X_train together, so new data changes the scale.",
            "The model was trained on one scale. Take the mean and the deviation from X_train only.",
            lambda t: _uses_statistics_of(t, torch.cat([t["X"], t["X_train"]])),
        ),
        Mistake(
            "pooled",
            "One mean and one deviation are taken over the whole table, which mixes the features' units.",
            "Each column needs its own. Along which axis do the examples run?",
            _pooled,
        ),
        Mistake(
            "variance-for-deviation",
            "The columns are divided by their variance instead of their standard deviation.",
            "The divisor must have the units of the feature, so that the result has none.",
            lambda t: _divides_by(t, *(t["X_train"].var(0, correction=k) for k in (0, 1))),
            apart=True,
        ),
        Mistake(
            "not-centred",
            "The columns' means are not subtracted.",
            "A penguin that is average in every way should come out as all zeros.",
            lambda t: _subtracts(t, torch.zeros(1)),
            apart=True,
            implied_by=("brackets", "pooled"),
        ),
        Mistake(
            "not-scaled",
            "The columns are shifted, but they are not divided by their standard deviation.",
            "Afterwards, each column of the training set should have a deviation of 1.",
            lambda t: close(t.value + t["X_train"].mean(0), t["X"]),
        ),
        Mistake(
            "by-range",
            "The columns are scaled by their range, from minimum to maximum, "
            "not by their standard deviation.",
            "Use the mean and the standard deviation of each column.",
            _by_range,
            apart=True,
        ),
        Mistake(
            "mean-deviation",
            "The columns are divided by their mean absolute deviation, not by their standard deviation.",
            "Square the deviations, average them, and take the root.",
            lambda t: _divides_by(t, (t["X_train"] - t["X_train"].mean(0)).abs().mean(0)),
        ),
        Mistake(
            "deviation-from-zero",
            "The deviation is measured from 0, and not from the mean of the column.",
            "Subtract the mean before you square.",
            lambda t: _divides_by(t, t["X_train"].square().mean(0).sqrt()),
        ),
        Mistake(
            "brackets",
            "Only the mean is divided by the deviation, as when brackets are missing: division comes before "
            "subtraction.",
            "Look at your brackets.",
            _scaled_like(lambda t: t["X"] + t.fault("zeros")),
        ),
    ],
    hints=[
        "You need d means and d standard deviations, one for each column of X_train.",
        "mean and std take dim=, the axis that disappears. A row of d numbers broadcasts over the table.",
    ],
)
