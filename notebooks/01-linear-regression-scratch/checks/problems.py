"""Small regression problems to check with, and how a (weights, bias) result is compared."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from grader.checks import Draw, Trial, close, compare, need_sequence

from .ready_made import Pair, predict


def problem(draw: Draw, rows: int, columns: int) -> Pair:
    """Features and a column of noisy labels, well conditioned on every seed.

    Up to the rounding that keeps messages short, the features are uncorrelated with variance 1. Neither
    they nor the labels are centred, which would hide mistakes with the bias.
    """
    basis, _ = np.linalg.qr(np.c_[np.ones(rows), draw.rng.normal(size=(rows, columns))])
    X = torch.tensor(basis[:, 1:] * rows**0.5, dtype=torch.float32) + draw.uniform(0.5, 0.8, columns)
    y = predict(X, draw.uniform(1, 3, columns, 1), draw.number(2, 4)) + draw.uniform(-0.5, 0.5, rows, 1)
    return X.round(decimals=1), y.round(decimals=1)


def weights_and_bias(first: str, second: str, rtol: float = 1e-4) -> Callable[[Trial], None]:
    """Expects a column and one number of any kind, under these names."""

    def expect(trial: Trial) -> None:
        (column, number), (weights, bias) = need_sequence(trial.value, 2), trial.expected
        # One tolerance for both: a bias near zero carries the rounding error of the weights.
        atol = rtol * max(1.0, weights.abs().max().item(), abs(bias.item()))
        compare(column, weights, first, 0, atol)
        compare(number, bias.item(), second, 0, atol)

    return expect


def is_pair(value: Any, pair: Pair) -> bool:
    return close(value, [pair[0], pair[1].item()], atol=1e-4)


def gives_pair(result: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda trial: is_pair(trial.value, result(trial))
